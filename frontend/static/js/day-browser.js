// A name's timeline with one day's posts below it, or the results of a search among them.
import { button, el, format } from "./dom.js";
import { isComposing } from "./keys.js";
import { postList } from "./posts.js";
import { getJson } from "./requests.js";
import { Timeline } from "./timeline.js";

const SEARCH_DELAY = 200;
const AHEAD = [1, -1, 2, -2, 3];

export class DayBrowser {
  #pages = new Map();
  #request = 0;

  // `firstPage` holds the posts of `day`, if the page came with them.
  constructor({ url, days, day, firstPage, pins = [], read = [], onChange = () => {} }) {
    Object.assign(this, { url, onChange, read: new Set(read), counts: new Map(days), days: days.map(([name]) => name) });
    if (firstPage) this.#pages.set(`day=${day}`, firstPage);
    this.timeline = new Timeline({ days, pins, read: this.read, onSelect: (chosen) => this.open(chosen) });
    this.search = this.#searchBox();
    this.heading = el("h2", { "aria-live": "polite" });
    this.tally = el("span", { class: "legend read" });
    this.posts = el("div", { class: "stack" });
    const tool = (text, label, run) =>
      el("button", { type: "button", class: "compact", "aria-label": label, title: label, onclick: run }, text);
    this.element = el(
      "div",
      { class: "stack" },
      el(
        "div",
        { class: "timeline" },
        this.timeline.element,
        el(
          "div",
          { class: "row" },
          tool("←", gettext("Previous day with posts"), () => this.step(-1)),
          tool("→", gettext("Next day with posts"), () => this.step(1)),
          tool("+", gettext("Zoom in"), () => this.timeline.zoom(2)),
          tool("−", gettext("Zoom out"), () => this.timeline.zoom(0.5)),
          this.search,
          el("span", { class: "muted small" }, this.tally),
        ),
      ),
      this.heading,
      this.posts,
    );
    this.open(this.days.findLast((known) => known <= day) ?? this.days[0]);
  }

  get shortcuts() {
    const unread = () => this.open(this.days.find((day) => day > this.day && !this.read.has(day)) ?? this.day);
    return [
      { keys: ["ArrowRight", "j"], help: gettext("Next day with posts"), run: () => this.step(1), repeats: true },
      { keys: ["ArrowLeft", "k"], help: gettext("Previous day with posts"), run: () => this.step(-1), repeats: true },
      { keys: ["]"], help: gettext("Next unread day"), run: unread },
      { keys: ["Home"], help: gettext("Earliest day"), run: () => this.open(this.days[0]) },
      { keys: ["End"], help: gettext("Latest day"), run: () => this.open(this.days.at(-1)) },
      { keys: ["+", "="], help: gettext("Zoom in"), run: () => this.timeline.zoom(2), repeats: true },
      { keys: ["-"], help: gettext("Zoom out"), run: () => this.timeline.zoom(0.5), repeats: true },
      { keys: ["/"], help: gettext("Search these posts"), run: () => this.search.select() },
    ];
  }

  step(by) {
    this.open(this.days[this.days.indexOf(this.day) + by] ?? this.day);
  }

  open(day) {
    this.day = day;
    this.timeline.select(day);
    this.onChange(day);
    const count = this.counts.get(day);
    this.heading.replaceChildren(day, " ", el("span", { class: "badge" }, format(ngettext("%(count)s post", "%(count)s posts", count), { count })));
    this.#show({ day }, () => {
      this.read.add(day);
      this.timeline.draw();
      this.tally.textContent = format(gettext("%(read)s of %(days)s days read"), { read: this.read.size, days: this.days.length });
      const index = this.days.indexOf(day);
      for (const near of AHEAD.map((by) => this.days[index + by]).filter(Boolean)) this.#page({ day: near });
    });
  }

  // Show posts from any days, each with a way to its day.
  list(title, posts) {
    this.#request++;
    this.heading.textContent = title;
    this.posts.replaceChildren(postList(posts, this.#dayButton));
    this.posts.querySelector("button")?.focus({ preventScroll: true });
  }

  #dayButton = (post) => ({ extra: button(gettext("Open this day"), null, () => this.open(post.created_at.slice(0, 10)), "compact") });

  #searchBox() {
    let timer;
    const find = () => {
      clearTimeout(timer);
      const q = box.value.trim();
      if (!q) return this.open(this.day);
      this.heading.textContent = format(gettext("Posts with “%(words)s”"), { words: q });
      return this.#show({ q });
    };
    const label = gettext("Search these posts");
    const box = el("input", { type: "search", placeholder: `${label} ( / )`, "aria-label": label, maxlength: 200 });
    box.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(find, SEARCH_DELAY);
    });
    box.addEventListener("keydown", async (event) => {
      if (event.key !== "Enter" || isComposing(event)) return;
      event.preventDefault();
      await find();
      this.posts.querySelector("button")?.focus();
    });
    return box;
  }

  // A page, or a promise of it, or null if it could not be fetched.
  #page(query) {
    const key = new URLSearchParams(query).toString();
    if (!this.#pages.has(key)) {
      const keep = (page) => (page ? this.#pages.set(key, page) : this.#pages.delete(key), page);
      this.#pages.set(key, getJson(`${this.url}?${key}`).then(keep));
    }
    return this.#pages.get(key);
  }

  async #show(query, onShown) {
    const request = ++this.#request;
    let page = this.#page(query);
    if (page instanceof Promise) {
      if (!query.offset) this.posts.replaceChildren(el("p", { class: "muted" }, gettext("Loading…")));
      page = await page;
      if (request !== this.#request) return;
    }
    if (query.offset) this.posts.lastChild.remove();
    else this.posts.replaceChildren();
    if (!page) {
      const again = button(gettext("Try again"), null, () => this.#show(query, onShown), "compact");
      return this.posts.append(el("p", { class: "notice error row" }, gettext("The posts could not be loaded."), again));
    }
    this.posts.append(page.posts.length ? postList(page.posts, query.q ? this.#dayButton : undefined) : el("p", { class: "muted" }, gettext("No post matches.")));
    if (page.next) this.posts.append(button(gettext("Show more"), null, () => this.#show({ ...query, offset: page.next })));
    onShown?.();
  }
}
