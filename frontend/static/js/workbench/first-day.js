// "First day": find the day on which a homograph's new sense first appears.
import { DayBrowser } from "../day-browser.js";
import { button, el, format, percent } from "../dom.js";
import { digits } from "../keys.js";

export const labelText = (label) => (label === "never" ? gettext("Never") : label);

export function firstDay(item, { answer, setup }) {
  const choose = () => answer({ label: browser.day, read: [...browser.read] });
  const never = () => answer({ label: "never", read: [...browser.read] });
  const chosen = el("span");
  const earlier = item.answer?.label;
  const opening = earlier && earlier !== "never" ? earlier : item.day;
  const browser = new DayBrowser({
    url: `${setup.api}items/${item.id}/posts/`,
    days: item.days,
    day: opening,
    firstPage: opening === item.day && { posts: item.posts, next: item.next },
    read: item.answer?.read,
    pins: item.suggestions.map(({ label }, index) => ({ day: label, text: String(index + 1) })),
    onChange: (day) => (chosen.textContent = format(gettext("%(day)s is the first day"), { day })),
  });
  const jump = (index) => browser.open(item.suggestions[index].label);
  const suggestions = item.suggestions.map(({ label, p }, index) => button(`${label} · ${percent(p)}`, index + 1, () => jump(index), "compact"));
  const challenge = () => browser.list(gettext("Earlier posts that might overturn the suggestion"), item.challengers);
  if (item.challengers.length) suggestions.push(button(gettext("Check earlier posts"), "E", challenge, "compact"));
  const type = setup.types.find(({ name }) => name === item.sense.type)?.label ?? item.sense.type;
  const sense = [type, item.sense.description].filter(Boolean).join(" — ");
  return {
    question: gettext("Find the first day on which a post introduces the new sense."),
    body: el(
      "div",
      { class: "stack" },
      sense && el("p", { class: "notice" }, el("strong", {}, gettext("The new sense:")), " ", sense),
      suggestions.length > 0 && el("div", { class: "row" }, el("span", { class: "muted small" }, gettext("The model suggests")), suggestions),
      browser.element,
    ),
    actions: [button(chosen, "↵", choose, "primary"), button(gettext("Never"), "N", never)],
    shortcuts: [
      { keys: ["Enter", "y"], help: gettext("This is the first day"), run: choose },
      { keys: ["n"], help: gettext("The new sense never appears"), run: never },
      { keys: digits(suggestions.length), help: gettext("Open that suggested day"), run: (key) => jump(key - 1) },
      { keys: item.challengers.length ? ["e"] : [], help: gettext("Earlier posts that might overturn the suggestion"), run: challenge },
      ...browser.shortcuts,
    ],
  };
}
