// A zoomable bar chart of posts per day. Days are merged into bars of a few pixels, so any span draws quickly.
import { svg } from "./dom.js";

const DAY = 86_400_000;
const HEIGHT = 132, TOP = 30, BASE = 112, BAR_PIXELS = 4, NARROWEST = 14, DRAG_PIXELS = 5;

const dayNumber = (day) => Date.parse(day) / DAY;
const dayName = (number) => new Date(number * DAY).toISOString().slice(0, 10);

export class Timeline {
  // `days` is an ordered list of [day, posts]; `read` is a live set of days; `pins` are {day, text}.
  constructor({ days, read, pins, onSelect }) {
    Object.assign(this, { read, pins, onSelect });
    this.days = days.map(([day, posts]) => ({ day, posts, number: dayNumber(day) }));
    const first = this.days[0].number, last = this.days.at(-1).number + 1;
    const margin = Math.max((NARROWEST - (last - first)) / 2, (last - first) * 0.01);
    this.whole = { from: first - margin, span: last - first + 2 * margin };
    this.view = this.whole;
    this.element = svg("svg", { role: "img", "aria-label": gettext("Posts per day") });
    this.#followPointer();
    // This fires before the first paint, so the chart needs no width until then.
    new ResizeObserver(([{ contentRect }]) => {
      this.width = contentRect.width;
      this.draw();
    }).observe(this.element);
  }

  select(day) {
    this.selected = dayNumber(day);
    const { from, span } = this.view;
    if (this.selected < from || this.selected + 1 > from + span) this.#show(this.selected - span / 2, span);
    else this.draw();
  }

  zoom(factor, centre = this.selected + 0.5) {
    const span = Math.min(this.whole.span, Math.max(NARROWEST, this.view.span / factor));
    this.#show(centre - ((centre - this.view.from) * span) / this.view.span, span);
  }

  #show(from, span) {
    this.view = { from: Math.max(this.whole.from, Math.min(from, this.whole.from + this.whole.span - span)), span };
    this.draw();
  }

  #x = (number) => ((number - this.view.from) / this.view.span) * this.width;

  #numberAt = (event) =>
    this.view.from + ((event.clientX - this.element.getBoundingClientRect().left) / this.width) * this.view.span;

  #followPointer() {
    let press = null;
    this.element.addEventListener("pointerdown", (event) => {
      press = { x: event.clientX, from: this.view.from, dragged: false };
      this.element.setPointerCapture(event.pointerId);
    });
    this.element.addEventListener("pointermove", (event) => {
      if (!press || !event.buttons) return;
      press.dragged ||= Math.abs(event.clientX - press.x) > DRAG_PIXELS;
      if (press.dragged) this.#show(press.from - ((event.clientX - press.x) / this.width) * this.view.span, this.view.span);
    });
    this.element.addEventListener("pointerup", (event) => {
      if (press && !press.dragged) {
        const at = this.#numberAt(event) - 0.5;
        this.onSelect(this.days.reduce((a, b) => (Math.abs(b.number - at) < Math.abs(a.number - at) ? b : a)).day);
      }
      press = null;
    });
    // A trackpad's pinch arrives as a wheel with Ctrl. A plain wheel still scrolls the page.
    const pinch = (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, this.#numberAt(event));
    };
    this.element.addEventListener("wheel", pinch, { passive: false });
  }

  #bars(daysPerBar) {
    const bars = new Map();
    for (const { day, posts, number } of this.days) {
      if (number + 1 < this.view.from || number > this.view.from + this.view.span) continue;
      const start = Math.floor(number / daysPerBar) * daysPerBar;
      const bar = bars.get(start) ?? { start, first: day, posts: 0, read: true };
      bars.set(start, { ...bar, last: day, posts: bar.posts + posts, read: bar.read && this.read.has(day) });
    }
    return [...bars.values()];
  }

  #ticks() {
    const { from, span } = this.view;
    const daysPerTick = (span * 95) / this.width;
    const numbers = Array.from({ length: Math.ceil(span) }, (_, index) => Math.ceil(from) + index);
    if (daysPerTick < 20) return numbers.filter((n) => n % Math.ceil(daysPerTick) === 0).map((n) => [n, dayName(n)]);
    const step = [1, 2, 3, 6, 12, 24, 60, 120].find((months) => months * 30 >= daysPerTick) ?? 600;
    const starts = (date) => date.getUTCDate() === 1 && (date.getUTCFullYear() * 12 + date.getUTCMonth()) % step === 0;
    return numbers.filter((n) => starts(new Date(n * DAY))).map((n) => [n, dayName(n).slice(0, step < 12 ? 7 : 4)]);
  }

  #pin({ day, text }, index) {
    const x = this.#x(dayNumber(day) + 0.5), y = 13 + (index % 2) * 13, flipped = x > this.width * 0.75;
    return [
      svg("line", { class: "pin-line", x1: x, x2: x, y1: y - 8, y2: BASE }),
      svg("text", { class: "pin", x: x + (flipped ? -4 : 4), y, "text-anchor": flipped ? "end" : "start" }, text),
    ];
  }

  draw() {
    if (!this.width) return;
    const dayWidth = this.width / this.view.span;
    const daysPerBar = Math.ceil(BAR_PIXELS / dayWidth);
    const bars = this.#bars(daysPerBar);
    const highest = Math.max(4, ...bars.map((bar) => bar.posts));
    const barElement = ({ start, first, last, posts, read }) => {
      // The square root keeps a day of one post visible beside a day of thousands.
      const height = Math.max(5, (BASE - TOP) * Math.sqrt(posts / highest));
      const selected = this.selected >= start && this.selected < start + daysPerBar;
      const shape = { x: this.#x(start), y: BASE - height, width: daysPerBar * dayWidth - 1, height, rx: 1 };
      const title = svg("title", {}, `${first === last ? first : `${first} – ${last}`}: ${posts}`);
      return svg("rect", { class: `bar${read ? " read" : ""}${selected ? " selected" : ""}`, ...shape }, title);
    };
    const cursorWidth = Math.max(dayWidth, 10);
    this.element.replaceChildren(
      ...this.#ticks().flatMap(([number, text]) => [
        svg("line", { class: "tick", x1: this.#x(number), x2: this.#x(number), y1: 0, y2: HEIGHT }),
        svg("text", { x: this.#x(number) + 4, y: HEIGHT - 6 }, text),
      ]),
      svg("rect", { class: "cursor", x: this.#x(this.selected + 0.5) - cursorWidth / 2, width: cursorWidth, height: BASE }),
      ...this.pins.flatMap((pin, index) => this.#pin(pin, index)),
      ...bars.map(barElement),
    );
  }
}
