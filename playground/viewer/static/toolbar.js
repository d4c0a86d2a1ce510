// The choice of pointer tool. It is browser state, so it applies to the very next click.
/** @import { Host, Tool, ToolsSpec } from "./types" */
import { createBox, createButton, createElement, reconcileChildren } from "./dom.js";

export class Toolbar {
  node = createBox("toolbar");
  /** @type {Tool["mode"]} */
  #mode = "zoom";
  #label = "";
  /** @type {ToolsSpec | null} */
  #spec = null;
  #host;
  #onChange;
  #text;

  /** @param {Host} host */
  constructor(host, onChange) {
    this.#host = host;
    this.#onChange = onChange;
  }

  /** @returns {Tool | null} */
  get tool() {
    const classes = this.#spec?.classes;
    return classes ? { mode: this.#mode, ...(classes.find(({ label }) => label === this.#label) ?? classes[0]) } : null;
  }

  /** @param {ToolsSpec | null} spec */
  update(spec, text) {
    if (JSON.stringify([spec, text]) === JSON.stringify([this.#spec, this.#text])) return;
    if (spec && spec.starts_drawing !== Boolean(this.#spec?.starts_drawing)) {
      this.#mode = spec.starts_drawing ? "draw" : "zoom";
    }
    this.#spec = spec;
    this.#text = text;
    this.#render();
  }

  #select(mode, label = this.#label) {
    this.#mode = mode;
    this.#label = label;
    this.#render();
    this.#onChange();
  }

  #render() {
    const [spec, text] = [this.#spec, this.#text];
    if (!spec) return this.node.replaceChildren();
    // Buttons are reused, so that a render between a press and its release loses no click.
    const existing = new Map([...this.node.querySelectorAll("button")].map((button) => [button.name, button]));
    const getButton = (name, content, onclick, isPressed) => {
      const button = existing.get(name) ?? Object.assign(createButton("pg-tool", onclick), { name });
      if (button.textContent !== content) button.textContent = content;
      if (isPressed !== undefined) button.setAttribute("aria-pressed", String(isPressed));
      return button;
    };
    const modes = ["zoom", "draw", "erase"].map((mode) =>
      getButton(mode, text[mode], () => this.#select(mode), mode === this.#mode),
    );
    const classes = spec.classes.map(({ label, text: content, color }) => {
      const button = getButton(`class:${label}`, content, () => this.#select("draw", label), label === this.tool.label);
      button.style.setProperty("--pg-class-color", color);
      button.hidden = this.#mode !== "draw";
      return button;
    });
    const actions = ["undo", "clear"].map((type) => {
      const button = getButton(type, text[type], () => this.#host.send({ type }));
      button.disabled = !spec[`can_${type}`];
      button.hidden = button.disabled && this.#mode === "zoom";
      return button;
    });
    [modes, classes, actions].forEach((buttons, i) => {
      const group = this.node.children[i] ?? this.node.appendChild(createElement("div", { role: "group" }));
      reconcileChildren(group, buttons);
    });
    this.node.children[1].setAttribute("aria-label", text.classes);
  }
}
