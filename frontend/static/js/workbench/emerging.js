// "Emerging or not": mark the posts that introduce the entity. A single post is the same question with no marks.
import { button, el, format, keyHint, percent } from "../dom.js";
import { digits } from "../keys.js";
import { postList } from "../posts.js";

export const labelText = (label) => (label === "emerging" ? gettext("Emerging") : gettext("Not emerging"));

function leaning({ suggestions: [best] }) {
  const text = best && format(gettext("The model suggests: %(label)s, %(p)s"), { label: labelText(best.label), p: percent(best.p) });
  return best && el("span", { class: "badge accent" }, text);
}

export function singlePost(item, { answer }) {
  const list = postList(item.posts);
  list.classList.add("single");
  const yes = () => answer({ label: "emerging" }), no = () => answer({ label: "not_emerging" });
  return {
    question: gettext("Does the writer assume that readers do not know it yet?"),
    badge: leaning(item),
    body: list,
    actions: [button(gettext("Emerging"), "Y", yes, "primary"), button(gettext("Not emerging"), "N", no)],
    shortcuts: [
      { keys: ["y"], help: gettext("Emerging"), run: yes },
      { keys: ["n"], help: gettext("Not emerging"), run: no },
    ],
  };
}

export function emerging(item, { answer }) {
  const marked = new Set(item.answer?.marked);
  let current = 0;
  const pick = (post, index) => {
    const label = format(gettext("Mark post %(number)s"), { number: index + 1 });
    const box = el("input", { type: "checkbox", "aria-label": label, tabindex: "-1" });
    return { before: el("span", { class: "post-pick" }, box, index < 9 && keyHint(index + 1)) };
  };
  const list = postList(item.posts, pick);
  const rows = [...list.children];
  const yesButton = button("", "Y", () => yes(), "primary");
  const yesText = yesButton.insertBefore(document.createTextNode(""), yesButton.firstChild);

  function draw() {
    rows.forEach((row, index) => {
      const isMarked = marked.has(item.posts[index].key);
      row.classList.toggle("current", index === current);
      row.classList.toggle("marked", isMarked);
      row.querySelector("input").checked = isMarked;
    });
    yesText.data = marked.size
      ? format(gettext("Emerging: %(count)s marked"), { count: marked.size })
      : format(gettext("Emerging: mark post %(number)s"), { number: current + 1 });
    yesButton.disabled = !rows.length;
  }
  function move(index) {
    current = Math.max(0, Math.min(rows.length - 1, index));
    rows[current]?.scrollIntoView({ block: "nearest" });
    draw();
  }
  function toggle(index) {
    const key = item.posts[index]?.key;
    if (key && !marked.delete(key)) marked.add(key);
    move(index);
  }
  const yes = () => rows.length && answer({ label: "emerging", marked: marked.size ? [...marked] : [item.posts[current].key] });
  const no = () => answer({ label: "not_emerging", marked: [] });
  const clicked = (index) => (event) => !event.target.closest("a") && getSelection().isCollapsed && toggle(index);
  rows.forEach((row, index) => row.addEventListener("click", clicked(index)));
  draw();
  return {
    question: gettext("Mark the posts that introduce it to readers who do not know it yet."),
    badge: leaning(item),
    body: list,
    actions: [yesButton, button(gettext("Not emerging"), "N", no)],
    shortcuts: [
      { keys: ["y"], help: gettext("Emerging, with the marked posts or else the current one"), run: yes },
      { keys: ["Enter"], help: gettext("Emerging, with the marked posts"), run: () => marked.size && yes() },
      { keys: ["n"], help: gettext("Not emerging"), run: no },
      { keys: [" ", "x"], help: gettext("Mark or unmark the current post"), run: () => toggle(current) },
      { keys: digits(rows.length), help: gettext("Mark or unmark that post"), run: (key) => toggle(key - 1) },
      { keys: ["ArrowDown", "j"], help: gettext("Next post"), run: () => move(current + 1), repeats: true },
      { keys: ["ArrowUp", "k"], help: gettext("Previous post"), run: () => move(current - 1), repeats: true },
    ],
  };
}
