// DOM helpers. Text is always inserted as text nodes, because some of it comes from users.

/**
 * Attributes that start with "on" are event listeners.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} attributes
 * @param {(Node | string)[]} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

/** Returns a div of the class `pg-${name}`. */
export function createBox(name, ...children) {
  return createElement("div", { class: `pg-${name}` }, ...children);
}

export function createButton(className, onclick, ...children) {
  return createElement("button", { type: "button", class: className, onclick }, ...children);
}

/** Reuses the text node, because a new one would force a style recalculation. */
export function setText(node, text) {
  if (node.textContent === text) return;
  if (text && node.firstChild) node.firstChild.data = text;
  else node.textContent = text;
}

/**
 * Sets `text`, and hides `node` while there is none. With `:empty` instead, Chromium would recheck
 * the page's `:has(:empty)` rules on each change of text, at 7 ms a frame.
 */
export function setOptionalText(node, text) {
  setText(node, text);
  node.toggleAttribute("hidden", !text);
}

export function setLabel(node, label) {
  node.title = label;
  node.setAttribute("aria-label", label);
}

/** Makes `nodes` the children of `parent`. Moving a child would end its drag and drop its focus. */
export function reconcileChildren(parent, nodes) {
  for (const child of [...parent.children]) if (!nodes.includes(child)) child.remove();
  nodes.forEach((node, i) => parent.children[i] === node || parent.insertBefore(node, parent.children[i]));
}

export function waitForPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

export function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}
