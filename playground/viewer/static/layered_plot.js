// The main plot: a canvas with the frames, Plotly's axes and points above it, and the pointer layer.
/** @import { ColormapEntry, Frame, Host, Snapshot, Tool } from "./types" */
import { alignToPlotArea, getRoundedValue, resetCanvas } from "./axes.js";
import { createBox, createButton, createElement, setOptionalText, setText } from "./dom.js";
import { convertToPlotly, getColormapLabelAt, paintFrame, paintMarkers } from "./frames.js";
import { Plot } from "./plot.js";
import { PointerLayer } from "./pointer.js";
import { createColorResolver } from "./theme.js";

const NARROW_WIDTH_PX = 520;
const FULL_MARKER_WIDTH_PX = 480;

/** Gives a narrow plot the width of its color bar, and smaller markers. */
function adaptToWidth({ data, layout }) {
  if (layout.width >= NARROW_WIDTH_PX) return { data, layout };
  for (const { marker } of data) {
    if (typeof marker?.size === "number") marker.size *= Math.min(layout.width / FULL_MARKER_WIDTH_PX, 1);
  }
  layout.margin.r = 8;
  return { data: data.filter(({ marker }) => !marker?.colorbar), layout };
}

export class LayeredPlot {
  #canvas = createElement("canvas", { class: "pg-frame", role: "img" });
  #overlayText = createBox("overlay-text");
  #hoverText = createBox("hover-text");
  #resetButton = createButton("pg-reset-zoom", () => this.#resetZoom());
  #labels = createBox("labels", this.#overlayText, this.#hoverText, this.#resetButton);
  /** @type {Frame | null} */
  #frame = null;
  /** @type {Frame | null} */
  #pinnedFrame = null;
  /** @type {ColormapEntry[]} */
  #colormap = [];
  #hasLocalZoom = false;
  #resolveColor;
  #host;
  #plot;
  #pointer;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#hoverText.hidden = true;
    this.#plot = new Plot(host, () => this.#align());
    this.#plot.adaptFigure = adaptToWidth;
    this.#plot.listeners = {
      plotly_relayouting: () => this.#align(),
      plotly_relayout: () => this.#sendZoom(),
      plotly_doubleclick: () => this.#resetZoom(),
    };
    this.#pointer = new PointerLayer(host, this.#plot);
    this.node = createBox("layered-plot", this.#canvas, this.#plot.node, this.#pointer.node, this.#labels);
    this.node.addEventListener("pointermove", (event) => this.#showHoverText(event));
    this.node.addEventListener("pointerleave", () => setOptionalText(this.#hoverText, ""));
  }

  /**
   * @param {import("./types").ViewerSpec} spec
   * @param {Frame | null} pinnedFrame
   */
  update({ figure, colormap, font_scale, is_zoomed, pointer_mode, text }, pinnedFrame = null) {
    // If the host rejected or reset a local zoom, `figure` is unchanged and Plot.draw would skip it.
    const mustRestoreAxes = this.#hasLocalZoom && !this.#host.getPending("zoom").length;
    if (mustRestoreAxes) this.#hasLocalZoom = false;
    this.#colormap = colormap;
    this.#pinnedFrame = pinnedFrame;
    this.#resolveColor = createColorResolver(this.node, this.#host);
    this.#canvas.setAttribute("aria-label", text.plot);
    this.#resetButton.hidden = !is_zoomed;
    setText(this.#resetButton, text.reset_zoom);
    this.#plot.fontScale = font_scale;
    this.#plot.isZoomable = pointer_mode === "zoom";
    this.#plot.draw(figure, mustRestoreAxes);
    this.#pointer.paint();
  }

  /** @param {Tool} tool */
  setTool(tool) {
    this.#pointer.setTool(tool);
  }

  /** @param {Snapshot} snapshot */
  renderSnapshot({ frame, overlay_text }) {
    this.#frame = frame;
    setOptionalText(this.#overlayText, overlay_text);
    this.#paint();
  }

  /** Returns one Plotly figure of all the layers, with the colors that Python sent. */
  getFigure() {
    const { data, layout } = JSON.parse(this.#plot.json);
    const layers = [this.#frame, this.#pinnedFrame].filter(Boolean).map(convertToPlotly);
    const { x, y } = this.#plot.axes;
    Object.assign(layout.xaxis, { range: x.range });
    Object.assign(layout.yaxis, { range: y.range });
    layout.images = layers.flatMap(({ images }) => images);
    return { data: [...layers.flatMap(({ traces }) => traces), ...data], layout };
  }

  destroy() {
    this.#pointer.endStroke();
    this.#plot.destroy();
  }

  #paint() {
    const { axes } = this.#plot;
    if (!axes) return;
    const context = resetCanvas(this.#canvas, axes);
    for (const frame of [this.#frame, this.#pinnedFrame]) {
      if (frame) paintFrame(context, axes, frame, this.#resolveColor);
    }
    if (!this.#plot.isDrawn) paintMarkers(context, axes, this.#plot.getFigure().data);
  }

  #align() {
    const { axes } = this.#plot;
    if (!axes) return;
    alignToPlotArea(this.#labels, axes);
    this.#paint();
    this.#pointer.paint();
  }

  #sendZoom() {
    const { x, y } = this.#plot.axes;
    this.#hasLocalZoom = true;
    this.#host.send({ type: "zoom", bounds: [...x.range, ...y.range] });
  }

  #resetZoom() {
    if (!this.#resetButton.hidden) this.#host.send({ type: "zoom", bounds: null });
  }

  #showHoverText({ clientX, clientY, buttons }) {
    const box = this.#canvas.getBoundingClientRect();
    const [left, top] = [clientX - box.left, clientY - box.top];
    const isInside = left >= 0 && top >= 0 && left <= box.width && top <= box.height;
    const axes = isInside && !buttons && this.#frame?.image && this.#plot.axes;
    if (!axes) return setOptionalText(this.#hoverText, "");
    const [x, y] = [getRoundedValue(axes.x, left), getRoundedValue(axes.y, top)];
    const hasOneInput = this.#frame.image.bitmap.height === 2;
    const label = getColormapLabelAt(this.#frame, this.#colormap, x, y);
    setOptionalText(this.#hoverText, label && `${hasOneInput ? x : `(${x}, ${y})`}: ${label}`);
  }
}
