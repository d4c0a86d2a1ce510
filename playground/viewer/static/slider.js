// A slider with a play button. It reports each move, and the release that ends a run of moves.
/** @import { SliderSpec } from "./types" */
import { createButton, createElement, setLabel, setText } from "./dom.js";

const RELEASE_DEBOUNCE_MS = 150; // so that a held arrow key counts as one change
const PLAY_DURATION_MS = 7000;
const MAX_PLAY_INTERVAL_MS = 600;

/** In units of a digit's width, of which a CJK character takes two. */
const getDisplayWidth = (text) => text.replace(/\p{Script=Han}/gu, "00").length;

export class Slider {
  /** @type {SliderSpec} */
  spec;
  #isDragged = false;
  #isTextEdited = false;
  #playTimer = 0;
  #releaseTimer = 0;
  #callbacks;
  #name = createElement("span", { class: "pg-slider-name" });
  #playButton = createButton("pg-play", () => this.#togglePlay());
  #backButton = createButton("pg-step-back", () => this.#moveTo(this.index - 1));
  #forwardButton = createButton("pg-step-forward", () => this.#moveTo(this.index + 1));
  #range = createElement("input", {
    ...{ type: "range", min: 0, step: 1 },
    oninput: () => this.#moveTo(this.index),
    onpointerdown: () => this.#startDrag(),
  });
  #value;

  /**
   * @param {SliderSpec} spec
   * @param {{onMove(): void, onRelease(): void, onType(text: string): void}} callbacks
   */
  constructor({ placement, has_text_input }, callbacks) {
    this.#callbacks = callbacks;
    this.#value = has_text_input
      ? createElement("input", {
          ...{ type: "text", spellcheck: false, autocomplete: "off" },
          oninput: () => (this.#isTextEdited = true),
          onkeydown: (event) => event.key === "Enter" && !event.isComposing && this.#submitText(),
          onblur: () => this.#submitText(),
        })
      : createElement("output", { "aria-hidden": true }); // the range announces its value
    const steps = [this.#backButton, this.#forwardButton];
    const buttons = { primary: [this.#playButton], chart: [this.#playButton, ...steps] }[placement] ?? [];
    const parts = placement === "hidden" ? [] : [...buttons, this.#name, this.#value, this.#range];
    this.node = createElement("div", { class: "pg-slider", "data-placement": placement }, ...parts);
  }

  get index() {
    return Number(this.#range.value);
  }

  /** The name and the displayed value. */
  get caption() {
    return `${this.spec.short_name || this.spec.name} = ${this.#range.getAttribute("aria-valuetext")}`;
  }

  get isInUse() {
    return Boolean(this.#isDragged || this.#playTimer || this.#releaseTimer);
  }

  /** @param {SliderSpec} spec */
  update(spec, text) {
    this.spec = spec;
    this.#range.max = String(spec.labels.length - 1);
    this.#range.setAttribute("aria-label", spec.name);
    this.#range.title = this.#value.title = spec.help;
    if (spec.has_text_input) this.#value.setAttribute("aria-label", text.type_value);
    setText(this.#name, spec.short_name || `${spec.name} =`);
    setLabel(this.#playButton, spec.play_label);
    setLabel(this.#backButton, text.step_back);
    setLabel(this.#forwardButton, text.step_forward);
    const labelLength = Math.max(...[spec.value_label, ...spec.labels].map(getDisplayWidth));
    this.node.style.setProperty("--pg-label-length", String(Math.min(labelLength, 10)));
  }

  resetToSpec() {
    this.stop();
    this.#display(this.spec.index, this.spec.value_label);
  }

  /** Ends playback and any debounce, without a release. */
  stop() {
    clearInterval(this.#playTimer);
    clearTimeout(this.#releaseTimer);
    this.#playTimer = this.#releaseTimer = 0;
    this.#playButton.setAttribute("aria-pressed", "false");
  }

  #display(index, label = "") {
    this.#range.value = String(index);
    const text = label || this.spec.labels[this.index];
    this.#range.setAttribute("aria-valuetext", text);
    this.#range.style.setProperty("--pg-filled", `${(100 * this.index) / Math.max(Number(this.#range.max), 1)}%`);
    // Assigning `value` would replace the text node of an output element.
    if (!this.spec.has_text_input) setText(this.#value, text);
    else if (!this.#isTextEdited && this.#value.value !== text) this.#value.value = text;
  }

  #submitText() {
    if (!this.#isTextEdited) return;
    this.#isTextEdited = false;
    this.#callbacks.onType(this.#value.value);
  }

  #moveTo(index) {
    this.stop();
    this.#display(index);
    this.#debounceRelease(RELEASE_DEBOUNCE_MS);
    this.#callbacks.onMove();
  }

  #startDrag() {
    this.stop();
    this.#isDragged = true;
    const controller = new AbortController();
    const endDrag = () => {
      controller.abort();
      this.#isDragged = false;
      this.#debounceRelease(0);
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, endDrag, { signal: controller.signal });
  }

  #debounceRelease(delay) {
    clearTimeout(this.#releaseTimer);
    this.#releaseTimer = setTimeout(() => {
      this.#releaseTimer = 0;
      if (!this.isInUse) this.#callbacks.onRelease();
    }, delay);
  }

  #togglePlay() {
    const wasPlaying = this.#playTimer;
    this.stop();
    if (wasPlaying) return this.#debounceRelease(0);
    const lastIndex = Number(this.#range.max);
    const advance = () => {
      this.#display(this.index === lastIndex ? 0 : this.index + 1);
      this.#callbacks.onMove();
      if (this.index === lastIndex) this.#togglePlay();
    };
    this.#playTimer = setInterval(advance, Math.min(PLAY_DURATION_MS / lastIndex, MAX_PLAY_INTERVAL_MS));
    this.#playButton.setAttribute("aria-pressed", "true");
    advance();
  }
}
