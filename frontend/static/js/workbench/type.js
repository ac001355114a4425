// "Type": accept a predicted type, or find another in the tree.
import { button, el, keyHint, percent } from "../dom.js";
import { digits, isComposing } from "../keys.js";
import { postList } from "../posts.js";

const NO_TYPE = "no_type";
const plain = (text) => text.normalize("NFKC").toLowerCase();

export const labelText = (label, setup) =>
  label === NO_TYPE ? gettext("No type fits") : (setup.types.find(({ name }) => name === label)?.label ?? label);

// The best matches first: the whole label, its start, anywhere in a name, then the coarse type and the description.
function matches(types, query) {
  const words = plain(query).trim();
  const rank = (type) => {
    const names = [plain(type.label), plain(type.name)];
    const tests = [
      names.includes(words),
      names.some((name) => name.startsWith(words)),
      plain(`${type.name} ${type.words}`).includes(words),
      plain(`${type.coarse} ${type.description}`).includes(words),
    ];
    return tests.indexOf(true);
  };
  const ranked = types.map((type) => [rank(type), type]).filter(([place]) => place >= 0);
  return ranked.sort((a, b) => a[0] - b[0]).map(([, type]) => type);
}

function typeFinder(types, choose) {
  const label = gettext("Find a type in the tree");
  const list = el("ul", { id: "type-options", class: "type-options", role: "listbox", "aria-label": label, tabindex: "0", hidden: true });
  const box = el("input", {
    type: "search",
    role: "combobox",
    placeholder: `${label} ( / )`,
    autocomplete: "off",
    "aria-label": label,
    "aria-controls": list.id,
    "aria-expanded": "false",
  });
  let found = [], active = 0;
  function highlight(index) {
    list.children[active]?.setAttribute("aria-selected", "false");
    active = Math.max(0, Math.min(found.length - 1, index));
    list.children[active]?.setAttribute("aria-selected", "true");
    list.children[active]?.scrollIntoView({ block: "nearest" });
    box.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  }
  function show(open) {
    found = open ? matches(types, box.value) : [];
    const option = (type, index) =>
      el("li", { id: `type-${index}`, role: "option", onclick: () => choose(type.name) }, type.label, el("span", { class: "muted small" }, type.coarse));
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    box.setAttribute("aria-expanded", String(!list.hidden));
    highlight(0);
  }
  box.addEventListener("focus", () => show(true));
  box.addEventListener("input", () => show(true));
  box.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // A click must not blur the box first.
  box.addEventListener("keydown", (event) => {
    const run = {
      ArrowDown: () => highlight(active + 1),
      ArrowUp: () => highlight(active - 1),
      Enter: () => found[active] && !event.repeat && choose(found[active].name),
    }[event.key];
    if (!run || isComposing(event)) return;
    event.preventDefault();
    run();
  });
  return { box, element: el("div", { class: "type-finder" }, box, list) };
}

export function type(item, { answer, setup }) {
  const choose = (label) => answer({ label });
  const accept = (index) => item.suggestions[index] && choose(item.suggestions[index].label);
  const finder = typeFinder(setup.types, choose);
  const suggestion = ({ label, p }, index) => {
    const known = setup.types.find(({ name }) => name === label);
    const text = el("span", {}, el("strong", {}, known?.label ?? label), el("span", { class: "muted small" }, `${known?.coarse ?? ""} · ${percent(p)}`));
    return el("button", { type: "button", title: known?.description, onclick: () => accept(index) }, keyHint(index + 1), text);
  };
  const best = item.suggestions[0];
  return {
    question: gettext("What kind of thing is it?"),
    body: el(
      "div",
      { class: "stack" },
      best && el("div", { class: "type-suggestions" }, item.suggestions.map(suggestion)),
      finder.element,
      postList(item.posts),
    ),
    actions: [
      best
        ? button(labelText(best.label, setup), "↵", () => accept(0), "primary")
        : button(gettext("Find a type"), "/", () => finder.box.focus(), "primary"),
      button(gettext("No type fits"), "0", () => choose(NO_TYPE)),
    ],
    shortcuts: [
      { keys: ["Enter"], help: gettext("Accept the first suggestion"), run: () => (best ? accept(0) : finder.box.focus()) },
      { keys: digits(item.suggestions.length), help: gettext("Accept that suggestion"), run: (key) => accept(key - 1) },
      { keys: ["/", "t"], help: gettext("Find a type in the tree"), run: () => finder.box.focus() },
      { keys: ["0"], help: gettext("No type fits"), run: () => choose(NO_TYPE) },
    ],
  };
}
