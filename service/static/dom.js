// Elements are built from nodes and strings, never from markup, so any text is safe to pass.

export const html = (tag, ...rest) => fill(document.createElement(tag), ...rest);
export const svg = (tag, ...rest) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...rest);

// An attribute whose value is a function listens for the event of that name.
function fill(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return element;
}

// Runs `redraw`, then gives the focus to the element that took over the focused one's `data-focus`.
export function keepingFocus(scope, redraw) {
  const name = scope.contains(document.activeElement) ? document.activeElement.dataset.focus : undefined;
  redraw();
  if (name !== undefined) scope.querySelector(`[data-focus="${name}"]`)?.focus({ preventScroll: true });
}

export function bar(share) {
  const element = html("span", { class: "bar", "aria-hidden": "true" });
  element.style.setProperty("--share", Math.max(0, share));
  return element;
}

export const figure = (score) => html("span", { class: "figure" }, score.toFixed(3));
