// The parts of a lesson page that run in the browser.
import { createElement, setText } from "../../viewer/static/dom.js";

/** @typedef {{send(event: Record<string, unknown>): void}} EventSink */

const FORWARD_KEYS = ["PageDown", "ArrowRight", "ArrowDown"];
const BACKWARD_KEYS = ["PageUp", "ArrowLeft", "ArrowUp"];
const SLIDER_SELECTOR = 'input[type="range"], [role="slider"]';
const TEXT_SELECTOR = 'input:not([type="range"], [type="radio"]), textarea, select, [contenteditable]';
const VIEWER_SELECTOR = '.st-key-lesson [data-testid="viewer"]';

/** Steps through the lesson by keyboard, and links to the model of the painted snapshot. */
export class LessonNavigation {
  /** @type {Record<string, string>[]} One per stop of the slider, or one for all. */
  queries = [];
  isFocusFromPointer = false;
  link = createElement("a", { class: "pg-lesson-link" });
  listeners = new AbortController();
  observer = new MutationObserver(() => this.updateLink());

  /**
   * @param {HTMLElement} parent
   * @param {EventSink} events
   */
  constructor(parent, events) {
    this.events = events;
    parent.append(this.link);
    const options = { signal: this.listeners.signal, capture: true };
    addEventListener("pointerdown", () => (this.isFocusFromPointer = true), options);
    addEventListener("keydown", (event) => this.handleKey(event), options);
    this.link.addEventListener("click", (event) => this.handleClick(event));
    this.observer.observe(document.body, { subtree: true, attributeFilter: ["data-stop"] });
  }

  /** @param {{label: string, queries: Record<string, string>[]}} data */
  update({ label, queries }) {
    this.queries = queries;
    this.link.hidden = !queries.length;
    setText(this.link, label);
    this.updateLink();
  }

  updateLink() {
    const stop = document.querySelector(VIEWER_SELECTOR)?.getAttribute("data-stop");
    this.link.href = `./?${new URLSearchParams(this.queries[Number(stop)] ?? this.queries[0])}`;
  }

  /**
   * Navigates as Forward does, which keeps the session and so the reader's answers.
   * `st.switch_page` would leave a history entry with this path and the playground's query.
   * @param {MouseEvent} event
   */
  handleClick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    history.pushState({}, "", this.link.href);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  /** @param {KeyboardEvent} event */
  handleKey(event) {
    if (event.key === "Tab") this.isFocusFromPointer = false;
    const isForward = FORWARD_KEYS.includes(event.key);
    if (!isForward && !BACKWARD_KEYS.includes(event.key)) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    if (this.isKeyForControl(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) this.events.send({ type: "move", is_forward: isForward });
  }

  /**
   * A presenter who has just dragged a slider or clicked a choice expects the clicker to work.
   * @param {KeyboardEvent} event
   */
  isKeyForControl({ target, key }) {
    if (!(target instanceof Element)) return false;
    const isArrow = key.startsWith("Arrow");
    if (target.closest(SLIDER_SELECTOR)) return isArrow || !this.isFocusFromPointer;
    if (target.closest('[role="radiogroup"]')) return isArrow && !this.isFocusFromPointer;
    return Boolean(target.closest(`${TEXT_SELECTOR}, [role="dialog"], [role="menu"]`));
  }

  destroy() {
    this.listeners.abort();
    this.observer.disconnect();
  }
}

export class CopyButton {
  button = createElement("button", { type: "button", class: "pg-lesson-copy" });

  /** @param {HTMLElement} parent */
  constructor(parent) {
    parent.append(this.button);
  }

  /** @param {{text: string, label: string, copied_label: string}} data */
  update({ text, label, copied_label }) {
    setText(this.button, label);
    this.button.onblur = () => setText(this.button, label);
    this.button.onclick = () => {
      // navigator.clipboard is undefined on plain http, which a classroom server often uses.
      const field = createElement("textarea", { style: "position: fixed; opacity: 0" }, text);
      this.button.after(field);
      field.select();
      const isCopied = document.execCommand("copy");
      field.remove();
      this.button.focus();
      if (isCopied) setText(this.button, copied_label);
    };
  }

  destroy() {
    this.button.remove();
  }
}
