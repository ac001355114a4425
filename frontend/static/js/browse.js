// The posts and the timeline on an entity's page and on an item's page.
import { DayBrowser } from "./day-browser.js";
import { byId, el, pageData } from "./dom.js";
import { digits, listenForKeys } from "./keys.js";
import { postList } from "./posts.js";

const choices = [...document.querySelectorAll("button[name=choice]")];
const shortcuts = [{ keys: digits(choices.length), run: (key) => choices[key - 1].click() }];

for (const place of document.querySelectorAll(".posts-here")) {
  const badges = (post) => ({ extra: (post.marked_by ?? []).map((name) => el("span", { class: "badge accent" }, `✓ ${name}`)) });
  place.append(postList(JSON.parse(place.firstElementChild.textContent), badges));
}

if (byId("timeline")) {
  const onChange = (day) => {
    const rule = byId("rule-day");
    if (rule) rule.value = rule.querySelector("span").textContent = day;
  };
  const browser = new DayBrowser({ url: byId("timeline").dataset.url, onChange, ...pageData("timeline-data") });
  byId("timeline").append(browser.element);
  shortcuts.push(...browser.shortcuts);
}

listenForKeys(() => shortcuts);
