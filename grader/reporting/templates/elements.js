// Builds elements, for the site and for review.html. Text is always a text node.

export function getElement(id) {
  return document.getElementById(id);
}

// Return a `tag` element with `properties`. Children that are false, null or "" are left out.
export function createElement(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

export function createButton(label, onclick, properties = {}) {
  return createElement("button", {type: "button", onclick, ...properties}, label);
}

export function createNotice(kind, ...children) {
  return createElement("p", {className: `notice ${kind}`}, ...children);
}

// Replace the children of `container`, and keep the focus on the control with the same name.
export function replaceContent(container, ...children) {
  const focusedName = container.contains(document.activeElement) && document.activeElement.name;
  container.replaceChildren(...children.flat().filter(Boolean));
  if (focusedName) {
    container.querySelector(`[name="${CSS.escape(focusedName)}"]`)?.focus({preventScroll: true});
  }
}
