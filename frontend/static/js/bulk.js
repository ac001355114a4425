// Bulk review by keyboard. The page is a plain form, so it also works without this.
import { byId } from "./dom.js";
import { listenForKeys } from "./keys.js";

const boxes = [...document.querySelectorAll("[name=struck]")];
let current = 0;
let sent = false;

function move(step) {
  boxes[Math.min(Math.max(current + step, 0), boxes.length - 1)]?.focus();
}

// A second Enter must not send the page again, which would replace what Undo takes back.
document.addEventListener("submit", (event) => {
  if (sent) event.preventDefault();
  sent = true;
});
boxes.forEach((box, index) => box.addEventListener("focus", () => (current = index)));
boxes[0]?.focus({ preventScroll: true });

listenForKeys(() => [
  { keys: ["j", "ArrowDown"], run: () => move(1), repeats: true },
  { keys: ["k", "ArrowUp"], run: () => move(-1), repeats: true },
  { keys: ["x"], run: () => boxes[current]?.click() },
  { keys: ["Enter"], run: () => byId("review")?.requestSubmit() },
  { keys: ["u"], run: () => byId("undo")?.requestSubmit() },
]);
