// The radar's keys. A decision shows at once, and is taken back on screen if the server refuses it.
import { byId, format, pageData } from "./dom.js";
import { listenForKeys } from "./keys.js";
import { postJson } from "./requests.js";
import { typeFinder } from "./type-finder.js";

const setup = pageData("setup");
const rows = [...document.querySelectorAll(".find")];
const undoable = [];
let current = rows[0];
// One request after another, so that an undo cannot overtake what it undoes.
let requests = Promise.resolve();

function setBadge(row, name, text, tone) {
  Object.assign(row.querySelector(`.${name}`), { textContent: text, className: `badge ${name} ${tone}` });
}

function draw(row) {
  const { emerging, type, predicted } = row.dataset;
  const states = { emerging: [gettext("Confirmed"), "good"], not_emerging: [gettext("Dismissed"), ""] };
  setBadge(row, "find-state", ...(states[emerging] ?? ["", ""]));
  if (type) setBadge(row, "find-type", `✓ ${setup.types.find(({ name }) => name === type)?.label ?? "–"}`, "good");
  else setBadge(row, "find-type", predicted, "accent");
}

function select(row, focus = true) {
  if (!row) return;
  current.classList.remove("current");
  current = row;
  row.classList.add("current");
  if (focus) row.focus();
}

const move = (by) => select(rows[rows.indexOf(current) + by]);

function send(row, body, onSaved, onRefused) {
  requests = requests.then(async () => {
    const response = await postJson(`${setup.api}${row.dataset.entity}/`, body, { keepalive: true }).catch(() => null);
    if (response?.ok) return onSaved?.();
    const reason = (await response?.json().catch(() => null))?.message ?? gettext("The server cannot be reached.");
    onRefused?.();
    return setBadge(row, "find-state", format(gettext("Not saved. %(reason)s"), { reason }), "bad");
  });
}

function decide(row, question, label) {
  const before = row.dataset[question];
  const show = (value) => ((row.dataset[question] = value), draw(row));
  show(label);
  send(row, { [question]: label }, null, () => show(before));
  return () => (decide(row, question, before), select(row));
}

const actions = {
  confirm: () => (undoable.push(decide(current, "emerging", "emerging")), move(1)),
  dismiss: () => (undoable.push(decide(current, "emerging", "not_emerging")), move(1)),
  retype() {
    const finder = typeFinder(setup.types, (type) => {
      byId("retype").close();
      undoable.push(decide(current, "type", type));
      select(current);
    });
    byId("retype-title").textContent = current.querySelector("h3").textContent;
    byId("finder").replaceChildren(finder.element);
    byId("retype").showModal();
  },
  send() {
    const row = current, campaign = byId("campaign");
    if (!campaign) return;
    const text = format(gettext("Sent to “%(name)s”"), { name: campaign.selectedOptions[0].text });
    send(row, { campaign: Number(campaign.value) }, () => setBadge(row, "find-state", text, "accent"));
    move(1);
  },
  undo: () => undoable.pop()?.(),
};

const shortcuts = [
  { keys: ["j", "ArrowDown"], run: () => move(1), repeats: true },
  { keys: ["k", "ArrowUp"], run: () => move(-1), repeats: true },
  { keys: ["Enter"], run: () => current.querySelector("h3 a").click() },
  { keys: ["/"], run: () => byId("id_q").select() },
];
if (byId("undo")) {
  const keys = { y: actions.confirm, n: actions.dismiss, t: actions.retype, s: actions.send, u: actions.undo };
  shortcuts.push(...Object.entries(keys).map(([key, run]) => ({ keys: [key], run })));
  byId("undo").addEventListener("click", actions.undo);
}
listenForKeys(() => (document.querySelector("dialog[open]") ? [] : shortcuts));

for (const row of rows) {
  draw(row);
  row.addEventListener("click", (event) => {
    select(row, false);
    actions[event.target.closest("[data-do]")?.dataset.do]?.();
  });
}
select(current, false);
byId("show-digest").addEventListener("click", () => byId("digest").showModal());
byId("copy").addEventListener("click", async () => {
  const text = byId("digest").querySelector("textarea");
  text.select(); // Over plain HTTP a page has no clipboard, and Ctrl-C does the rest.
  await navigator.clipboard?.writeText(text.value).then(() => (byId("copy").textContent = gettext("Copied")));
});
