// Builds elements. Children are nodes or text, never markup, so what a player typed stays text.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

/**
 * `h("a", {class: "button", href, onclick, style: {"--hue": 20}}, "Play", child)`.
 * Attributes and children that are null, undefined or false are left out.
 */
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);

/** Replaces an element's children, taking them as `h` does. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (!isPresent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    // The content security policy forbids a style attribute, and allows this.
    else if (name === "style") Object.entries(value).forEach((pair) => element.style.setProperty(...pair));
    else element.setAttribute(name, value === true ? "" : value);
  }
  show(element, children);
  return element;
}
