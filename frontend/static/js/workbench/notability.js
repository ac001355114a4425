// "Notability": should the knowledge base have the entity, or has it got it already?
import { button, el, format, keyHint } from "../dom.js";
import { digits, isComposing } from "../keys.js";
import { postList } from "../posts.js";

const KNOWN_AS = "known:";

export function labelText(label) {
  if (label.startsWith(KNOWN_AS)) return format(gettext("Known as “%(title)s”"), { title: label.slice(KNOWN_AS.length) });
  return label === "notable" ? gettext("Notable") : gettext("Not notable");
}

export function notability(item, { answer }) {
  const yes = () => answer({ label: "notable" }), no = () => answer({ label: "not_notable" });
  const known = (title) => answer({ label: KNOWN_AS + title });
  const entry = ({ title, type, description, created }, index) => {
    const details = el("span", { class: "muted small" }, [type, created].filter(Boolean).join(" · "));
    return el("button", { type: "button", title: description, onclick: () => known(title) }, keyHint(index + 1), el("span", {}, el("strong", {}, title), details));
  };
  const label = gettext("It is in the knowledge base under another title");
  const other = el("input", { type: "text", placeholder: `${label} ( / )`, "aria-label": label, maxlength: 500 });
  other.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || isComposing(event) || !other.value.trim()) return;
    event.preventDefault();
    known(other.value.trim());
  });
  return {
    question: gettext("Should the knowledge base have an entry for it?"),
    body: el(
      "div",
      { class: "stack" },
      el("p", { class: "muted small" }, item.similar.length ? gettext("If it is one of these entries, choose it:") : gettext("The knowledge base has no similar title.")),
      item.similar.length > 0 && el("div", { class: "type-suggestions" }, item.similar.map(entry)),
      other,
      postList(item.posts),
    ),
    actions: [button(gettext("Notable"), "Y", yes, "primary"), button(gettext("Not notable"), "N", no)],
    shortcuts: [
      { keys: ["y"], help: gettext("Notable"), run: yes },
      { keys: ["n"], help: gettext("Not notable"), run: no },
      { keys: digits(item.similar.length), help: gettext("It is that entry"), run: (key) => known(item.similar[key - 1].title) },
      { keys: ["/"], help: label, run: () => other.focus() },
    ],
  };
}
