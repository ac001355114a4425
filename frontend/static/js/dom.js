// Building elements. Strings always become text nodes, so nothing that a user wrote is parsed as markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const el = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const byId = (id) => document.getElementById(id);

export const pageData = (id) => JSON.parse(byId(id).textContent);

export const keyHint = (key) => el("kbd", { "aria-hidden": "true" }, key);

export const button = (text, key, onclick, className = "") =>
  el("button", { type: "button", class: className, onclick }, text, key && keyHint(key));

export const format = (template, values) => interpolate(template, values, true);

// A model is never quite certain, so its rounding must not say so.
export const percent = (share) => (share < 0.01 ? "<1%" : share > 0.99 ? ">99%" : `${Math.round(share * 100)}%`);
