// Drawing, erasing and picking. Plotly reports no clicks on empty space, so this canvas covers it.
/** @import { Host, HostEvent, Point, Tool } from "./types" */
import { getRoundedValue, resetCanvas } from "./axes.js";
import { createElement } from "./dom.js";
import { suspendDrawing } from "./plot.js";
import { createColorResolver } from "./theme.js";

const POINT_SPACING_PX = 18;
const POINT_RADIUS_PX = 5.5;
const ERASER_RADIUS_PX = 16;
const ERASER_SPACING_PX = 4;

export class PointerLayer {
  /** @type {Tool} */
  #tool = { mode: "none" };
  /**
   * A touch keeps its events in `buffer` until it ends, because a second finger cancels it.
   * @type {{id: string, pointerId: number, pixel?: Point, buffer: HostEvent[] | null, end: Function} | null}
   */
  #stroke = null;
  #host;
  #plot;

  /**
   * @param {Host} host
   * @param {import("./plot.js").Plot} plot
   */
  constructor(host, plot) {
    this.#host = host;
    this.#plot = plot;
    this.node = createElement("canvas", {
      class: "pg-pointer",
      onpointerdown: (event) => this.#startStroke(event),
      onpointermove: (event) => this.#extendStroke(event),
      onpointerup: (event) => this.#commitStroke(event),
      onlostpointercapture: (event) => event.pointerId === this.#stroke?.pointerId && this.endStroke(),
    });
  }

  /** @param {Tool} tool */
  setTool(tool) {
    this.#tool = tool;
    this.node.dataset.mode = tool.mode;
  }

  /** Paints the edits that the figure does not show yet. */
  paint() {
    const { axes } = this.#plot;
    if (!axes) return;
    const context = resetCanvas(this.node, axes);
    const toPixel = ([x, y]) => /** @type {Point} */ ([axes.x.toPixel(x), axes.y.toPixel(y)]);
    const background = createColorResolver(this.node, this.#host)(this.#host.style.background);
    Object.assign(context, { lineCap: "round", lineWidth: 2 * ERASER_RADIUS_PX, strokeStyle: background });
    for (const event of [...this.#host.getPending("draw", "erase"), ...(this.#stroke?.buffer ?? [])]) {
      context.beginPath();
      if (event.type === "draw") {
        context.fillStyle = event.color;
        context.arc(...toPixel(event.point), POINT_RADIUS_PX, 0, 2 * Math.PI);
        context.fill();
      } else if (event.type === "erase") {
        for (const point of [event.path[0], ...event.path]) context.lineTo(...toPixel(point));
        context.stroke();
      }
    }
  }

  /** Discards any buffered events. */
  endStroke() {
    this.#stroke?.end();
    this.#stroke = null;
    this.paint();
  }

  #startStroke(event) {
    if (!event.isPrimary) return this.endStroke();
    if (event.button !== 0 || this.#tool.mode === "none" || !this.#plot.axes) return;
    this.endStroke();
    this.node.setPointerCapture(event.pointerId);
    const ended = new Promise((end) => {
      const buffer = event.pointerType === "touch" ? [] : null;
      this.#stroke = { id: Math.random().toString(36).slice(2), pointerId: event.pointerId, buffer, end };
    });
    if (this.#tool.mode !== "pick") suspendDrawing(ended);
    this.#extendStroke(event);
  }

  #commitStroke(event) {
    if (event.pointerId !== this.#stroke?.pointerId) return;
    if (this.#tool.mode === "erase") this.#extendStroke(event);
    for (const buffered of this.#stroke.buffer ?? []) this.#host.send(buffered);
    this.endStroke();
  }

  #extendStroke({ pointerId, clientX, clientY, type }) {
    const stroke = this.#stroke;
    if (pointerId !== stroke?.pointerId) return;
    const box = this.node.getBoundingClientRect();
    /** @type {Point} */
    const pixel = [clientX - box.left, clientY - box.top];
    const previous = stroke.pixel;
    const distance = previous ? Math.hypot(pixel[0] - previous[0], pixel[1] - previous[1]) : Infinity;
    const { x, y } = this.#plot.axes;
    const { mode, label, color } = this.#tool;
    let event;
    if (mode === "erase") {
      if (!distance || (distance < ERASER_SPACING_PX && type !== "pointerup")) return;
      const path = [previous, pixel].filter(Boolean).map((each) => [x.toValue(each[0]), y.toValue(each[1])]);
      const radius = [x, y].map((axis) => Math.abs(axis.toValue(ERASER_RADIUS_PX) - axis.toValue(0)));
      event = { type: "erase", path, radius, stroke: stroke.id };
    } else {
      const isInside = pixel[0] >= 0 && pixel[1] >= 0 && pixel[0] <= box.width && pixel[1] <= box.height;
      if (!isInside || distance < POINT_SPACING_PX) return;
      const point = [getRoundedValue(x, pixel[0]), getRoundedValue(y, pixel[1])];
      event = { type: mode, point, label, color, stroke: stroke.id };
    }
    stroke.pixel = pixel;
    if (stroke.buffer) stroke.buffer.push(event);
    else this.#host.send(event);
    this.paint();
  }
}
