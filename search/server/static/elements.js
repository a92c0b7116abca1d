// What every part of the page makes its elements with.

export const KINDS = { resource: "Guide", operation: "Operation", error: "Error" };
export const byId = (id) => document.getElementById(id);
export const figure = (number) => number.toLocaleString("en");

export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** One part of a bar. */
export function segment(className, size) {
  const node = element("span", className);
  node.style.flexGrow = size;
  return node;
}
