// A Plotly figure with a download button, and an optional cursor that follows a slider.
import { alignToPlotArea } from "./axes.js";
import { createBox, setOptionalText } from "./dom.js";
import { createDownloadButton, downloadImage } from "./image_export.js";
import { Plot } from "./plot.js";

const MIN_IMAGE_SIZE = { width: 720, height: 480 };

export class Chart {
  // Not a Plotly shape, because moving one redraws the figure.
  #cursor = createBox("cursor");
  #message = createBox("chart-message");
  #coordinate = null;
  #host;

  /** @param {import("./types").Host} host */
  constructor(host, name, downloadLabel) {
    this.#host = host;
    this.#cursor.hidden = this.#message.hidden = true;
    this.plot = new Plot(host, () => this.setCursor(this.#coordinate));
    const button = createDownloadButton(downloadLabel, () => this.#download(name));
    this.node = createBox("figure", this.#cursor, this.plot.node, this.#message, button);
  }

  /** Puts the cursor at the x `coordinate`, or hides it for null. */
  setCursor(coordinate) {
    this.#coordinate = coordinate;
    const axes = coordinate != null && this.plot.isDrawn && this.plot.axes;
    this.#cursor.hidden = !axes;
    if (!axes) return;
    alignToPlotArea(this.#cursor, axes);
    this.#cursor.style.backgroundPositionX = `${axes.x.toPixel(coordinate) - 1}px`;
  }

  setMessage(text) {
    setOptionalText(this.#message, text);
  }

  destroy() {
    this.plot.destroy();
    this.node.remove();
  }

  #download(name) {
    if (!this.plot.json) return;
    const figure = JSON.parse(this.plot.json);
    const { layout } = figure;
    const camera = /** @type {any} */ (this.plot.node).layout?.scene?.camera;
    if (camera) layout.scene.camera = camera;
    if (this.#coordinate != null) {
      const ends = { x0: this.#coordinate, x1: this.#coordinate, y0: 0, y1: 1, yref: "paper" };
      const line = { color: this.#host.style.foreground, width: 2 };
      layout.shapes = [...(layout.shapes ?? []), { type: "line", ...ends, line, opacity: 0.6 }];
    }
    const width = Math.max(this.node.clientWidth, MIN_IMAGE_SIZE.width);
    const height = Math.max(this.node.clientHeight, MIN_IMAGE_SIZE.height);
    downloadImage(this.#host, [{ figure }], { name, width, height });
  }
}
