// A search box over the type tree, worked by keys or by mouse.
import { el } from "./dom.js";
import { isComposing } from "./keys.js";

const plain = (text) => text.normalize("NFKC").toLowerCase();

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

export function typeFinder(types, choose) {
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
