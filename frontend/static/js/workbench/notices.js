// What the workbench tells its user besides the item: the state of saving, refusals, and why the queue is empty.
import { button, byId, el, format } from "../dom.js";

export function showStatus(status, waiting) {
  const texts = {
    saved: gettext("All saved"),
    saving: gettext("Saving…"),
    offline: gettext("Offline"),
    "logged-out": gettext("Logged out"),
  };
  const failing = status === "offline" || status === "logged-out";
  Object.assign(byId("status"), { textContent: texts[status], className: `badge ${failing ? "bad" : ""}` });
  byId("offline").hidden = status !== "offline";
  byId("logged-out").hidden = status !== "logged-out";
  const text = format(gettext("Answers waiting in this browser: %(count)s."), { count: waiting });
  for (const place of document.querySelectorAll(".waiting-count")) place.textContent = text;
}

export function tell(kind, text, action) {
  const dismiss = button(gettext("Dismiss"), null, () => notice.remove(), "compact quiet");
  const notice = el("p", { class: `notice ${kind} row spread`, role: "alert" }, el("span", {}, text), el("span", { class: "row" }, action, dismiss));
  byId("notices").append(notice);
}

export function dismissAll() {
  byId("notices").replaceChildren();
}

export function emptyReason(hand, unsent) {
  if (!hand || unsent) return [gettext("Loading…"), ""];
  if (hand.state === "paused") return [gettext("This campaign is paused"), gettext("It goes on here as soon as an admin resumes it.")];
  if (hand.state === "closed") return [gettext("This campaign is closed"), gettext("Thank you for your work.")];
  if (!hand.waiting) return [gettext("You are done"), gettext("Nothing is left for you in this campaign. Thank you.")];
  return [
    gettext("Nothing is free just now"),
    gettext("Other people hold the remaining items, or they are homographs whose first day you must answer first. This page keeps checking."),
  ];
}
