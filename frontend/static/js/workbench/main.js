// The workbench. An answer goes to the outbox and the next item appears at once; the network follows behind.
import { button, byId, el, format, pageData } from "../dom.js";
import { digits, listenForKeys } from "../keys.js";
import { getJson } from "../requests.js";
import { Connection } from "./connection.js";
import { Deck } from "./deck.js";
import { historyShortcuts, showHelp, showHistory } from "./dialogs.js";
import * as emerging from "./emerging.js";
import * as firstDay from "./first-day.js";
import { dismissAll, emptyReason, showStatus, tell } from "./notices.js";
import * as notability from "./notability.js";
import { Outbox } from "./outbox.js";
import * as type from "./type.js";

const POLL = 10_000, RENEW = 5 * 60_000, LONGEST_SECONDS = 86_400;
const KINDS = {
  emerging: [emerging.emerging, emerging.labelText],
  post: [emerging.singlePost, emerging.labelText],
  first_day: [firstDay.firstDay, firstDay.labelText],
  notability: [notability.notability, notability.labelText],
  type: [type.type, type.labelText],
};

const setup = pageData("setup");
const [buildView, describe] = KINDS[setup.kind];
const labelText = (label) => describe(label, setup);
const deck = new Deck(), outbox = new Outbox(setup.outbox);
const connection = new Connection({
  url: `${setup.api}queue/`,
  username: setup.user,
  outbox,
  have: () => deck.leased,
  onHand,
  onStatus: (status) => showStatus(status, outbox.entries().length),
});
let view = null, lastHand = null, shownAt = 0, hiddenAt = 0, lastKeyAt = 0;
let practiceKey = null; // Set while a practice answer's feedback is awaited or on screen.

function badges(item) {
  const order = item.blind ? gettext("Blind: date order, no suggestions") : item.order === "date" && gettext("Date order: no ranking yet");
  const earlier = item.answer?.label && format(gettext("You answered: %(label)s"), { label: labelText(item.answer.label) });
  return [
    item.practice && el("span", { class: "badge warn" }, gettext("Practice")),
    item.second_round && el("span", { class: "badge warn" }, gettext("Second round: the other assessor differed")),
    earlier && el("span", { class: "badge warn" }, earlier),
    order && el("span", { class: "badge" }, order),
    view.badge,
  ].filter(Boolean);
}

function render() {
  const item = deck.current;
  view = item ? buildView(item, { setup, answer: (reply) => finish({ move: "answer", ...reply }) }) : null;
  practiceKey = null;
  byId("feedback").hidden = true;
  byId("item").hidden = !item;
  byId("empty").hidden = Boolean(item);
  byId("answered").textContent = setup.answered;
  if (!item) {
    [byId("empty-title").textContent, byId("empty-text").textContent] = emptyReason(lastHand, lastHand?.held.length || outbox.entries().length);
    return;
  }
  byId("item").dataset.item = item.id;
  byId("name").textContent = item.name;
  byId("question").textContent = view.question;
  byId("aliases").textContent = item.aliases.join(" · ");
  byId("badges").replaceChildren(...badges(item));
  byId("body").replaceChildren(view.body);
  byId("actions").replaceChildren(...view.actions);
  byId("note").value = item.answer?.note ?? "";
  byId("note").hidden = !byId("note").value;
  byId("flag").setAttribute("aria-pressed", Boolean(item.answer?.flag));
  byId("item").focus({ preventScroll: true });
  if (scrollY > 0) scrollTo(0, 0);
  shownAt = performance.now();
}

function send(item, reply, seconds) {
  const key = outbox.add({ item: item.id, revision: item.revision++, guideline_version: setup.guideline, seconds, ...reply }, item.name);
  connection.syncIn(0);
  return key;
}

function finish(choice) {
  const item = deck.current;
  if (!item || practiceKey) return;
  const reply = { ...choice, note: byId("note").value, flag: byId("flag").ariaPressed === "true" };
  const key = send(item, reply, Math.min(LONGEST_SECONDS, Math.round(performance.now() - shownAt) / 1000));
  setup.answered += item.second_round ? 0 : (reply.move === "answer") - Boolean(item.revisited && item.answer?.label);
  deck.finish(reply);
  if (!item.practice || reply.move !== "answer") return render();
  practiceKey = key;
  showFeedback("", gettext("Checking your answer…"));
  byId("actions").replaceChildren(button(gettext("Continue"), "↵", render, "primary"));
  byId("item").focus({ preventScroll: true });
}

function showFeedback(kind, ...content) {
  Object.assign(byId("feedback"), { hidden: false, className: `notice ${kind}` }).replaceChildren(...content);
}

function undo() {
  const step = practiceKey ? null : deck.back();
  if (!step) return;
  const { item, before } = step;
  // Undoing a revision restores the reply before it. Undoing a first reply withdraws it.
  const restores = Boolean(before) && before.move !== "undo";
  const { skip_reason, ...rest } = restores ? before : { move: "undo" };
  setup.answered += Boolean(rest.label) - Boolean(item.answer.label);
  send(item, skip_reason ? { ...rest, skip_reason } : rest);
  Object.assign(item, { revisited: restores, answer: restores ? before : item.answer });
  render();
}

async function revisit(id) {
  const item = await getJson(`${setup.api}items/${id}/`);
  if (!item) return tell("error", gettext("The item could not be loaded."));
  deck.putFirst({ ...item, revisited: true });
  render();
}

function leave() {
  dismissAll();
  if (!deck.current?.revisited || practiceKey) return;
  deck.items.shift();
  render();
}

function onReceipt(receipt, { name, answer }) {
  if (receipt.error) {
    const text = gettext("Your answer to “%(name)s” (%(label)s) was not saved. %(reason)s");
    const label = answer.label ? labelText(answer.label) : "–";
    tell("error", format(text, { name, label, reason: receipt.error.message }), button(gettext("Open the item"), null, () => revisit(receipt.item), "compact"));
  } else if (receipt.late && answer.move !== "undo") {
    tell("warning", format(gettext("Your answer to “%(name)s” is kept but not counted: the item no longer took answers."), { name }));
  }
  if (receipt.key === practiceKey && receipt.feedback) {
    const { correct, label, note } = receipt.feedback;
    const verdict = correct ? gettext("Right.") : format(gettext("Not quite. The answer is: %(label)s."), { label: labelText(label) });
    showFeedback(correct ? "success" : "warning", el("strong", {}, verdict), " ", note);
  }
}

function onHand(hand, sent, asked) {
  lastHand = hand;
  hand.receipts.forEach((receipt, index) => onReceipt(receipt, sent[index]));
  deck.update(hand, asked, outbox.entries().map((entry) => entry.answer.item));
  if (!view) render();
  if (!deck.current && hand.state !== "closed") connection.syncIn(POLL);
  if (hand.guideline_version > setup.guideline) loadGuideline();
}

async function loadGuideline() {
  const guideline = await getJson(`${setup.api}guideline/`);
  if (!(guideline?.version > setup.guideline)) return;
  setup.guideline = byId("guideline-version").textContent = guideline.version;
  byId("guideline-text").innerHTML = guideline.html; // Rendered by the server, with any HTML in it escaped.
  byId("guideline").open = true;
  tell("", gettext("The guideline has changed. Please read it again."));
}

const onItem = (run) => () => view && !practiceKey && run();
const tools = {
  undo,
  skip: onItem(() => byId("skip-dialog").showModal()),
  "add-note": onItem(() => Object.assign(byId("note"), { hidden: false }).focus()),
  flag: onItem(() => byId("flag").setAttribute("aria-pressed", byId("flag").ariaPressed !== "true")),
  "show-history": () => showHistory(`${setup.api}answers/`, labelText, revisit),
  "show-help": () => showHelp([...(view?.shortcuts ?? []), ...commonShortcuts]),
};
const commonShortcuts = [
  { keys: ["u"], help: gettext("Undo"), run: tools.undo },
  { keys: ["s"], help: gettext("Skip, with a reason"), run: tools.skip },
  { keys: ["c"], help: gettext("Write a note; Esc leaves the box"), run: tools["add-note"] },
  { keys: ["f"], help: gettext("Flag for the adjudicator"), run: tools.flag },
  { keys: ["h"], help: gettext("Your earlier answers"), run: tools["show-history"] },
  { keys: ["g"], help: gettext("Show or hide the guideline"), run: () => (byId("guideline").open = !byId("guideline").open) },
  { keys: ["Escape"], help: gettext("Dismiss messages, and leave an earlier answer as it is"), run: leave },
  { keys: ["?"], help: gettext("These keys"), run: tools["show-help"] },
];
const skipButtons = [...document.querySelectorAll("#skip-dialog [data-reason]")];

for (const [id, run] of Object.entries(tools)) byId(id).addEventListener("click", run);
for (const choice of skipButtons) {
  choice.addEventListener("click", () => (byId("skip-dialog").close(), finish({ move: "skip", skip_reason: choice.dataset.reason })));
}
listenForKeys(() => {
  lastKeyAt = performance.now();
  if (byId("skip-dialog").open) return [{ keys: digits(skipButtons.length), run: (key) => skipButtons[key - 1].click() }];
  if (byId("history").open) return historyShortcuts;
  if (byId("help").open) return [{ keys: ["?"], run: () => byId("help").close() }];
  return [...(practiceKey ? [{ keys: ["Enter"], run: render }] : (view?.shortcuts ?? [])), ...commonShortcuts];
});
// Time in another tab is not time on the item.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) hiddenAt = performance.now();
  else shownAt += performance.now() - Math.max(hiddenAt, shownAt);
});
// Someone who is reading keeps their leases. Someone who has walked away loses them.
setInterval(() => performance.now() - lastKeyAt < RENEW && connection.sync(), RENEW);
render();
connection.sync();
