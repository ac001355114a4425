// Answers wait here until the server has them. Each has its own storage key, so tabs cannot overwrite each other's.

export class Outbox {
  #unstored = new Map();
  #lastTime = 0;

  constructor(name) {
    this.prefix = `${name}:`;
  }

  add(answer, name) {
    const key = [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const entry = { time: this.#lastTime, name, answer: { ...answer, key } };
    try {
      localStorage.setItem(this.prefix + key, JSON.stringify(entry));
    } catch {
      this.#unstored.set(key, entry); // Storage is full. The answer is still sent while this page is open.
    }
    return key;
  }

  get atRisk() {
    return this.#unstored.size > 0;
  }

  entries() {
    const stored = Object.keys(localStorage).filter((key) => key.startsWith(this.prefix));
    const entries = stored.map((key) => JSON.parse(localStorage.getItem(key))).filter(Boolean);
    return [...entries, ...this.#unstored.values()].sort((a, b) => a.time - b.time);
  }

  remove(key) {
    localStorage.removeItem(this.prefix + key);
    this.#unstored.delete(key);
  }
}
