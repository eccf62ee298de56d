// Builds elements. Strings only ever become text nodes, so nothing from a screen can be markup.

function build(element, classes, parts) {
  const isOptions = parts[0]?.constructor === Object;
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(isOptions ? parts.shift() : {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, parts);
}

/** `el("p.hint", {title: "…"}, "text", child)`. The options may be left out. */
export function el(selector, ...parts) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  return build(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split(".").filter(Boolean);
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, parts);
}

/** Replaces the children, skipping those that are false, null or undefined. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c !== false && c != null));
  return element;
}

/** Calls `draw` only for a new value, so that polling takes nothing from under a finger. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key !== last) draw(...values);
    last = key;
  };
}

export const percent = (fraction) => `${100 * fraction}%`;
export const clamp = (number, least, most) => Math.min(Math.max(number, least), most);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
