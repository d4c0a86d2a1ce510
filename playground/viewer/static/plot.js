// A Plotly figure that is redrawn in place when its JSON, its size or the theme changes.
import { estimateAxes } from "./axes.js";
import { createElement, waitForPaint } from "./dom.js";
import { getPlotlyAxes } from "./plotly_adapter.js";
import { createColorResolver, parseFigure } from "./theme.js";

const PLOTLY_CONFIG = {
  displaylogo: false,
  displayModeBar: false,
  doubleClick: false,
  showSendToCloud: false,
  showTips: false,
};

const MAX_NARROW_WIDTH_PX = 720; // as in viewer.css

// One figure is drawn per animation frame, so that several never block a slider or the pointer.
let drawQueue = Promise.resolve();

/** Postpones all queued figures until `promise` settles. */
export function suspendDrawing(promise) {
  drawQueue = drawQueue.then(() => promise);
}

export class Plot {
  node = createElement("div", { class: "pg-plotly" });
  json = "";
  fontScale = 1;
  isZoomable = false;
  /** @type {Record<string, (event: any) => void>} Listeners for Plotly's events. */
  listeners = {};
  /** Changes the parsed figure, whose layout has its size, before it is drawn. */
  adaptFigure = (figure) => figure;
  #host;
  #onLayout;
  #plotly;
  #drawn = { json: "", appearance: "" };
  #isQueued = false;
  #observer = new ResizeObserver(() => this.draw());

  /**
   * @param {import("./types").Host} host
   * @param {() => void} onLayout Called whenever `axes` may have changed.
   */
  constructor(host, onLayout = () => {}) {
    this.#host = host;
    this.#onLayout = onLayout;
    this.#observer.observe(this.node);
  }

  get isDrawn() {
    return Boolean(this.#drawn.json);
  }

  get axes() {
    return getPlotlyAxes(this.node) ?? (this.json ? estimateAxes(this.getFigure().layout) : null);
  }

  getFigure() {
    const resolveColor = createColorResolver(this.node, this.#host);
    const { data, layout } = parseFigure(this.json, resolveColor, this.#getFontScale());
    const size = { width: this.node.clientWidth, height: this.node.clientHeight };
    // Plotly cancels the touch events of a draggable plot, and the page then cannot scroll.
    const canDrag = this.isZoomable && !matchMedia("(pointer: coarse)").matches;
    return this.adaptFigure({ data, layout: { ...layout, ...size, dragmode: canDrag && "zoom" } });
  }

  scheduleDraw(json = this.json) {
    this.json = json;
    if (this.#isQueued || this.#isCurrent()) return;
    this.#isQueued = true;
    this.node.toggleAttribute("data-pending", true);
    drawQueue = drawQueue
      .then(waitForPaint)
      .then(async () => {
        this.#plotly ??= await this.#host.loadPlotly().finally(() => (this.#isQueued = false));
        this.#isQueued = false;
        this.draw();
      })
      .catch(reportError);
  }

  /** Draws synchronously once Plotly has loaded. `force` also discards a local zoom. */
  draw(json = this.json, force = false) {
    this.json = json;
    if (json && !this.#plotly) {
      this.#onLayout();
      this.scheduleDraw();
      return;
    }
    const isVisible = this.node.clientWidth && this.node.clientHeight;
    if (!json || !isVisible) return;
    if (force || !this.#isCurrent()) {
      const isFirstDraw = !this.isDrawn;
      this.#drawn = { json, appearance: this.#getAppearance() };
      const { data, layout } = this.getFigure();
      this.#plotly.react(this.node, data, layout, PLOTLY_CONFIG);
      if (isFirstDraw) this.#addListeners(this.node);
      this.#onLayout();
    }
    this.node.toggleAttribute("data-pending", false);
  }

  destroy() {
    this.json = "";
    this.#observer.disconnect();
    this.#plotly?.purge(this.node);
  }

  #addListeners(emitter) {
    const listeners = { plotly_afterplot: this.#onLayout, ...this.listeners };
    for (const [name, listener] of Object.entries(listeners)) emitter.on(name, listener);
  }

  /** A page can also enlarge its text through the root font size. A phone has room for neither. */
  #getFontScale() {
    const rootScale = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    return innerWidth <= MAX_NARROW_WIDTH_PX ? 1 : this.fontScale * Math.max(rootScale, 1);
  }

  #isCurrent() {
    return this.json === this.#drawn.json && this.#getAppearance() === this.#drawn.appearance;
  }

  #getAppearance() {
    const { node } = this;
    const foreground = createColorResolver(node, this.#host)(this.#host.style.foreground);
    return [node.clientWidth, node.clientHeight, foreground, this.fontScale, this.isZoomable].join();
  }
}
