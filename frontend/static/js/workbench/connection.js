// The one conversation with the server: hand in what waits in the outbox, and lease the next items.
import { postJson } from "../requests.js";

const LEASES = 8, BATCH = 100, PARTING_BATCH = 10, LONGEST_PAUSE = 5000, TIMEOUT = 20_000;

export class Connection {
  #busy = false;
  #again = false;
  #failures = 0;
  #timer;

  // `have` lists the items already here. `onStatus` gets "saved", "saving", "offline" or "logged-out".
  constructor({ url, username, outbox, have, onHand, onStatus }) {
    Object.assign(this, { url, username, outbox, have, onHand, onStatus });
    addEventListener("online", () => this.sync());
    addEventListener("pageshow", (event) => event.persisted && this.sync());
    // Give the unused items back, so that others need not wait for the leases to expire.
    addEventListener("pagehide", () => this.#post(outbox.entries().slice(0, PARTING_BATCH), { count: 0 }, { keepalive: true }).catch(() => {}));
    addEventListener("beforeunload", (event) => outbox.atRisk && event.preventDefault());
  }

  #post(entries, turn, options) {
    return postJson(this.url, { username: this.username, answers: entries.map((entry) => entry.answer), ...turn }, options);
  }

  syncIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.sync(), milliseconds);
  }

  async sync() {
    this.#again = this.#busy;
    if (this.#busy) return;
    this.#busy = true;
    clearTimeout(this.#timer);
    const waiting = this.outbox.entries(), entries = waiting.slice(0, BATCH), have = this.have().slice(0, LEASES);
    if (entries.length && !this.#failures) this.onStatus("saving");
    let hand, status;
    try {
      const response = await this.#post(entries, { count: LEASES, have }, { signal: AbortSignal.timeout(TIMEOUT) });
      if (response.ok) hand = await response.json();
      status = response.status;
    } catch {
      // No reply. Sending again is safe, because each answer carries its own key.
    }
    this.#busy = false;
    if (!hand) {
      this.onStatus([401, 403, 404].includes(status) ? "logged-out" : "offline");
      return this.syncIn(Math.min(LONGEST_PAUSE, 500 * 2 ** this.#failures++));
    }
    this.#failures = 0;
    for (const receipt of hand.receipts) this.outbox.remove(receipt.key);
    this.onHand(hand, entries, have);
    if (this.#again || waiting.length > BATCH) return this.sync();
    this.onStatus("saved");
  }
}
