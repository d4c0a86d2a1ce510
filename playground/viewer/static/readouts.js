// The numbers beside the plot. Elements are reused, because they change on every frame of a drag.
/** @import { Readout, Table } from "./types" */
import { createBox, createElement, setOptionalText, setText } from "./dom.js";

function resizeChildren(parent, count, createChild) {
  if (parent.children.length !== count) parent.replaceChildren(...Array.from({ length: count }, createChild));
}

export class ReadoutList {
  node = createBox("readouts");

  /**
   * @param {Readout[]} readouts
   * @param {Readout[]} pinned Each is shown under the readout of the same name.
   */
  render(readouts, resolveColor, pinned = []) {
    const createReadout = () => {
      const createSpan = (name) => createElement("span", { class: `pg-${name}` });
      const parts = [createSpan("name"), createElement("b"), createSpan("detail")];
      return createBox("readout", ...parts, createSpan("pinned-value"), createSpan("pinned-detail"));
    };
    resizeChildren(this.node, readouts.length, createReadout);
    readouts.forEach(([name, value, detail, color], i) => {
      const node = /** @type {HTMLElement} */ (this.node.children[i]);
      const [, pinnedValue = "", pinnedDetail = "", , hasScores] = pinned.find((each) => each[0] === name) ?? [];
      node.style.borderColor = resolveColor(color);
      // Whether the row is shown must not depend on the slider, or a drag resizes the charts.
      const texts = [name, value, detail, pinnedValue, hasScores ? pinnedDetail : ""];
      texts.forEach((text, j) => setOptionalText(node.children[j], text));
    });
  }
}

export class TableView {
  #caption = createElement("b");
  #body = createElement("tbody");
  #footer = createElement("span");
  node = createBox("table", this.#caption, createElement("table", {}, this.#body), this.#footer);

  /** @param {Table | null} table */
  render(table) {
    this.node.hidden = !table;
    if (!table) return;
    const [caption, rows, footer] = table;
    setText(this.#caption, caption);
    setText(this.#footer, footer);
    resizeChildren(this.#body, rows.length, () => createElement("tr"));
    rows.forEach((cells, i) => {
      const row = this.#body.children[i];
      resizeChildren(row, cells.length, (_, j) => createElement(i && j ? "td" : "th"));
      cells.forEach((text, j) => setText(row.children[j], text));
    });
  }
}
