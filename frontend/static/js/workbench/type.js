// "Type": accept a predicted type, or find another in the tree.
import { button, el, keyHint, percent } from "../dom.js";
import { digits } from "../keys.js";
import { postList } from "../posts.js";
import { typeFinder } from "../type-finder.js";

const NO_TYPE = "no_type";

export const labelText = (label, setup) =>
  label === NO_TYPE ? gettext("No type fits") : (setup.types.find(({ name }) => name === label)?.label ?? label);

export function type(item, { answer, setup }) {
  const choose = (label) => answer({ label });
  const accept = (index) => item.suggestions[index] && choose(item.suggestions[index].label);
  const finder = typeFinder(setup.types, choose);
  const suggestion = ({ label, p }, index) => {
    const known = setup.types.find(({ name }) => name === label);
    const text = el("span", {}, el("strong", {}, known?.label ?? label), el("span", { class: "muted small" }, `${known?.coarse ?? ""} · ${percent(p)}`));
    return el("button", { type: "button", title: document.documentElement.lang === "en" && known?.description, onclick: () => accept(index) }, keyHint(index + 1), text);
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
