// Keyboard shortcuts that keep out of the way of typing.

// While an input method composes Japanese, keys belong to it. Safari reports the last one only as code 229.
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

function belongsToControl(event) {
  const control = event.target;
  if (control.matches("textarea, select, input:not([type=checkbox])")) return true;
  if (event.key === " ") return control.matches("button, summary, input");
  return event.key === "Enter" && control.matches("button, summary, a");
}

// A shortcut is {keys, help, run, repeats}. Only those that repeat fire while their key is held down.
export function listenForKeys(currentShortcuts) {
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || isComposing(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (belongsToControl(event)) {
      if (event.key === "Escape") event.target.blur();
      return;
    }
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const shortcut = currentShortcuts().find((candidate) => candidate.keys.includes(key));
    if (!shortcut) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.run(key);
  });
}

export const digits = (count) => Array.from({ length: Math.min(count, 9) }, (_, index) => String(index + 1));
