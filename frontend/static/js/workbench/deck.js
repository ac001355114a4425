// The items in the browser: the one on screen first, then those loaded ahead, and what can be undone.

const UNDO_DEPTH = 50;

export class Deck {
  items = [];
  #done = [];

  get current() {
    return this.items[0];
  }

  get leased() {
    return this.items.filter((item) => !item.revisited).map((item) => item.id);
  }

  // Take in the server's reply. `asked` are the ids that it was told about; `answered` those still in the outbox.
  update(hand, asked, answered) {
    // The item on screen stays, whatever has happened to its lease.
    this.items = this.items.filter((item, index) => index === 0 || !asked.includes(item.id) || hand.held.includes(item.id));
    const known = new Set([...answered, ...this.items.map((item) => item.id)]);
    this.items.push(...hand.items.filter((item) => !known.has(item.id)));
  }

  putFirst(item) {
    this.items = [item, ...this.items.filter((other) => other.id !== item.id)];
  }

  // Take the current item off the screen with this reply.
  finish(reply) {
    const item = this.items.shift();
    this.#done = this.#done.filter((step) => step.item.id !== item.id).slice(-UNDO_DEPTH);
    if (!item.practice) this.#done.push({ item, before: item.revisited ? item.answer : null });
    item.answer = reply;
  }

  // Bring the last item back. Returns it with the reply that it had before, if it had one.
  back() {
    const step = this.#done.pop();
    if (step) this.putFirst(step.item);
    return step;
  }
}
