// The key help and the history of one's own answers.
import { button, byId, el } from "../dom.js";
import { getJson } from "../requests.js";

const KEY_NAMES = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc", " ": "␣" };

export function showHelp(shortcuts) {
  const keyNames = (keys) =>
    keys[0] === "1" && keys.length > 1 ? [`1–${keys.at(-1)}`] : keys.map((key) => KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  const rows = shortcuts
    .filter(({ keys, help }) => help && keys.length)
    .flatMap(({ keys, help }) => [el("dt", { class: "row" }, keyNames(keys).map((name) => el("kbd", {}, name))), el("dd", {}, help)]);
  byId("help-keys").replaceChildren(...rows);
  byId("help").showModal();
}

export async function showHistory(url, labelText, open) {
  const list = byId("history-list");
  const standings = { skipped: gettext("Skipped"), undone: gettext("Undone") };
  const row = (entry) =>
    el(
      "button",
      { type: "button", class: "quiet history-row", onclick: () => (byId("history").close(), open(entry.item)) },
      el("strong", {}, entry.name),
      el("span", { class: "muted" }, entry.label ? labelText(entry.label) : (standings[entry.standing] ?? ""), entry.flag && " ⚑"),
    );
  async function load(from) {
    const page = await getJson(from);
    list.lastChild.remove();
    if (!page) return list.append(el("p", { class: "notice error" }, gettext("The history could not be loaded.")));
    const rows = page.results.map(row);
    list.append(...rows);
    if (page.next) list.append(button(gettext("Show more"), null, () => load(url + new URL(page.next).search)));
    if (!list.children.length) list.append(el("p", { class: "muted" }, gettext("You have not answered anything here yet.")));
    rows[0]?.focus();
  }
  list.replaceChildren(el("p", { class: "muted" }, gettext("Loading…")));
  byId("history").showModal();
  await load(url);
}

export const historyShortcuts = [
  { keys: ["ArrowDown", "j"], run: () => document.activeElement.nextElementSibling?.focus(), repeats: true },
  { keys: ["ArrowUp", "k"], run: () => document.activeElement.previousElementSibling?.focus(), repeats: true },
];
