// Paints the controls that ui/components/controls.py describes, and sends their changes as events.
// A control shows its last unacknowledged change if it has one, and otherwise the server's value.
import { createElement, setText } from "../../viewer/static/dom.js";

/**
 * @typedef {Record<string, any>} Spec The fields of a `Control` in Python.
 * @typedef {{node: HTMLElement, show?: (text: string, spec: Spec) => void}} View
 * @typedef {{send: (event: any) => void, getPending: (...types: string[]) => any[]}} Events
 * @typedef {(spec: Spec, enter: (text: string) => void, events: Events) => View} ViewFactory
 */

/** @type {Record<string, number>} */
const ARROW_KEY_OFFSETS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** @param {string} name */
const createIcon = (name) => createElement("span", { class: "pg-icon", "aria-hidden": "true", "data-icon": name });

/** @type {(attributes: Record<string, any>, ...children: (Node | string)[]) => HTMLButtonElement} */
const createButton = (attributes, ...children) => createElement("button", { type: "button", ...attributes }, ...children);

/** @type {(spec: Spec, ...children: Node[]) => HTMLElement} */
const createField = (spec, ...children) =>
  createElement("div", { class: "pg-field" }, createElement("span", { class: "pg-field-label" }, spec.label), ...children);

/** @type {ViewFactory} */
function createTextField(spec, enter) {
  let shownText = "";
  const input = createElement("input", { type: "text", "aria-label": spec.label, placeholder: spec.placeholder, autocomplete: "off" });
  input.addEventListener("change", () => enter((shownText = input.value)));
  /** @param {number} sign */
  const createStepButton = (sign) => {
    const symbol = sign < 0 ? "−" : "+";
    const onclick = () => enter(String(Math.min(Math.max((Number(input.value) || 0) + sign * spec.step, spec.minimum), spec.maximum)));
    return createButton({ "aria-label": `${spec.label} ${symbol}${spec.step}`, onclick }, symbol);
  };
  const buttons = spec.step ? [createStepButton(-1), createStepButton(1)] : [];
  return {
    node: createField(spec, createElement("div", { class: "pg-text-box" }, input, ...buttons)),
    show(text) {
      const isBeingTyped = document.activeElement === input && input.value !== shownText;
      if (!isBeingTyped) input.value = shownText = text;
    },
  };
}

/** @type {ViewFactory} */
function createRangeField(spec, enter) {
  let isDragged = false;
  const output = createElement("output");
  /** @param {number} value */
  const showValue = (value) => setText(output, `${Number((value * spec.scale).toPrecision(6))}${spec.suffix}`);
  const input = createElement("input", { type: "range", "aria-label": spec.label, min: spec.minimum, max: spec.maximum, step: spec.step });
  input.addEventListener("input", () => showValue(input.valueAsNumber));
  input.addEventListener("change", () => enter(input.valueAsNumber === spec.empty_value ? "" : input.value));
  input.addEventListener("pointerdown", () => (isDragged = true));
  for (const type of ["pointerup", "pointercancel", "blur"]) input.addEventListener(type, () => (isDragged = false));
  return {
    node: createField(spec, createElement("div", { class: "pg-range-box" }, input, output)),
    show(text) {
      if (isDragged) return;
      input.value = text || spec.empty_value;
      showValue(Number(text || spec.empty_value));
    },
  };
}

/** @type {ViewFactory} */
function createCheckbox(spec, enter) {
  const input = createElement("input", { type: "checkbox" });
  input.addEventListener("change", () => enter(input.checked ? spec.checked_text : spec.unchecked_text));
  return {
    node: createElement("label", { class: "pg-checkbox" }, input, spec.label),
    show: (text) => (input.checked = text === spec.checked_text),
  };
}

/** @type {ViewFactory} */
function createRadioGroup(spec, enter) {
  /** @type {Spec[]} */
  const options = spec.options;
  const isTabList = spec.style === "tabs";
  const buttons = options.map(({ value, label, image, icon }) => {
    const pictures = image ? [createElement("img", { src: image, alt: "" })] : icon ? [createIcon(icon)] : [];
    return createButton({ role: isTabList ? "tab" : "radio", value, onclick: () => enter(value) }, ...pictures, label);
  });
  const group = createElement("div", { class: `pg-${spec.style}`, role: isTabList ? "tablist" : "radiogroup", "aria-label": spec.label }, ...buttons);
  group.addEventListener("keydown", (event) => {
    const offset = ARROW_KEY_OFFSETS[event.key];
    if (!offset || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const next = buttons.at((buttons.findIndex((button) => button === event.target) + offset) % buttons.length);
    next?.focus();
    next?.click();
  });
  return {
    node: spec.show_label ? createField(spec, group) : group,
    show(text, current) {
      // Two groups can share a parameter, so a pending value may belong to the other.
      const value = options.some((option) => option.value === text) ? text : current.text;
      const focusable = buttons.find((button) => button.value === value) ?? buttons[0];
      for (const button of buttons) {
        button.setAttribute(isTabList ? "aria-selected" : "aria-checked", String(button.value === value));
        button.tabIndex = button === focusable ? 0 : -1;
      }
    },
  };
}

/** @type {ViewFactory} */
function createSelect(spec, enter) {
  const select = createElement("select", { "aria-label": spec.label });
  for (const { value, label, disabled_reason } of spec.options) {
    select.add(Object.assign(new Option(label, value), { disabled: Boolean(disabled_reason), title: disabled_reason }));
  }
  select.addEventListener("change", () => enter(select.value));
  return { node: select, show: (text) => select.value !== text && (select.value = text) };
}

/** @type {ViewFactory} */
function createCheckboxGroup(spec, enter) {
  /** @type {Spec[]} */
  const options = spec.options;
  const inputs = options.map(({ value }) => createElement("input", { type: "checkbox", value }));
  const labels = options.map(({ label }, index) => createElement("label", {}, inputs[index], label));
  const group = createElement("div", { class: "pg-checkbox-group", role: "group", "aria-label": spec.label }, ...labels);
  group.addEventListener("change", () => {
    const values = inputs.filter((input) => input.checked).map((input) => input.value);
    enter(values.length === inputs.length ? "" : values.join(",") || spec.none_text);
  });
  return {
    node: createField(spec, group),
    show: (text) => inputs.forEach((input) => (input.checked = !text || text.split(",").includes(input.value))),
  };
}

/** @type {ViewFactory} */
function createActionButton(spec, _enter, events) {
  const onclick = () => events.send({ type: "action", name: spec.action });
  const button = createButton({ class: "pg-button", onclick }, ...(spec.icon ? [createIcon(spec.icon)] : []), spec.label);
  return { node: button };
}

/** @type {ViewFactory} */
function createSection(spec, _enter, events) {
  const toggle = createButton({ "aria-expanded": "false" }, createIcon("chevron_right"), spec.label);
  toggle.addEventListener("click", () => toggle.setAttribute("aria-expanded", String(toggle.getAttribute("aria-expanded") === "false")));
  const node = createElement("section", { class: "pg-section" }, toggle);
  const panel = new ControlPanel(node, events);
  return { node, show: (_text, current) => panel.update({ controls: current.children }) };
}

/** @type {Record<string, ViewFactory>} */
const VIEW_FACTORIES = {
  TextField: createTextField,
  RangeField: createRangeField,
  Checkbox: createCheckbox,
  RadioGroup: createRadioGroup,
  Select: createSelect,
  CheckboxGroup: createCheckboxGroup,
  Button: createActionButton,
  Section: createSection,
  Heading: (spec) => ({ node: createElement("h3", {}, spec.label) }),
};

export class ControlPanel {
  /** @type {Map<string, View & {signature: string}>} */
  views = new Map();
  /** @type {Spec[]} */
  specs = [];
  abortController = new AbortController();

  /** @param {HTMLElement} parent @param {Events} events */
  constructor(parent, events) {
    this.events = events;
    this.root = createElement("div", { class: "pg-panel" });
    parent.append(this.root);
  }

  /** Keep the node of each control whose description is unchanged, and with it the focus. @param {Spec} data */
  update({ controls }) {
    const previous = this.views;
    const focusedId = [...previous].find(([, { node }]) => node.contains(document.activeElement))?.[0];
    this.specs = controls;
    this.views = new Map(this.specs.map((spec) => [getViewId(spec), this.getView(spec, previous.get(getViewId(spec)))]));
    for (const [id, view] of previous) if (this.views.get(id) !== view) view.node.remove();
    [...this.views.values()].forEach(({ node }, index) => {
      if (this.root.children[index] !== node) this.root.insertBefore(node, this.root.children[index] ?? null);
    });
    this.showValues();
    const node = this.views.get(focusedId ?? "")?.node;
    if (node && !node.contains(document.activeElement)) {
      /** @type {HTMLElement} */ (node.querySelector('input, button:not([tabindex="-1"])') ?? node).focus({ preventScroll: true });
    }
  }

  /** @param {Spec} spec @param {View & {signature: string}} [existing] */
  getView(spec, existing) {
    const signature = JSON.stringify({ ...spec, text: null, is_default: null, children: null });
    if (existing?.signature === signature) return existing;
    /** @param {string} text */
    const enter = (text) => {
      this.events.send({ type: "enter", name: spec.id, text });
      this.showValues();
    };
    const view = VIEW_FACTORIES[spec.kind](spec, enter, this.events);
    view.node.dataset.control = spec.id;
    if (spec.help) view.node.title = spec.help;
    return { ...view, signature };
  }

  showValues() {
    const pendingEvents = this.events.getPending("enter");
    for (const spec of this.specs) {
      const view = this.views.get(getViewId(spec));
      view?.node.toggleAttribute("data-default", spec.is_default === true);
      view?.show?.(pendingEvents.findLast(({ name }) => name === spec.id)?.text ?? spec.text, spec);
    }
  }

  destroy() {
    this.abortController.abort();
  }
}

/** @param {Spec} spec */
const getViewId = (spec) => `${spec.kind}/${spec.style}/${spec.id}`;
