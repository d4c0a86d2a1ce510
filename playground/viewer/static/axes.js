// The geometry of a plot area, and the elements that are layered over it.
/** @import { Axes, Axis } from "./types" */

/** @returns {Axis} */
function createLinearAxis(offset, length, range, isVertical) {
  const [start, end] = isVertical ? [range[1], range[0]] : range;
  return {
    offset,
    length,
    range,
    toPixel: (value) => ((value - start) / (end - start)) * length,
    toValue: (pixel) => start + (pixel / length) * (end - start),
  };
}

/**
 * Returns the axes that Plotly will give `layout`, or null if it has no fixed linear ranges.
 * @returns {Axes | null}
 */
export function estimateAxes({ margin, xaxis, yaxis, width, height }) {
  if (![xaxis, yaxis].every((axis) => axis?.range && axis.type !== "log")) return null;
  const available = [width - margin.l - margin.r, height - margin.t - margin.b];
  const spans = [xaxis, yaxis].map(({ range }) => Math.abs(range[1] - range[0]));
  const scale = Math.min(available[0] / spans[0], available[1] / spans[1]);
  const [xLength, yLength] = yaxis.scaleanchor ? spans.map((span) => span * scale) : available;
  return {
    x: createLinearAxis(margin.l + (available[0] - xLength) / 2, xLength, xaxis.range, false),
    y: createLinearAxis(margin.t + (available[1] - yLength) / 2, yLength, yaxis.range, true),
  };
}

/**
 * @param {HTMLElement} node
 * @param {Axes} axes
 */
export function alignToPlotArea(node, { x, y }) {
  const box = { left: x.offset, top: y.offset, width: x.length, height: y.length };
  for (const [name, value] of Object.entries(box)) node.style[name] = `${value}px`;
}

/**
 * Aligns and clears `canvas`, and returns its context, scaled to CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Axes} axes
 */
export function resetCanvas(canvas, axes) {
  alignToPlotArea(canvas, axes);
  const [width, height] = [axes.x, axes.y].map((axis) => Math.round(axis.length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.reset();
  context.scale(width / axes.x.length, height / axes.y.length);
  return context;
}

/**
 * Returns the value at `pixel`, rounded to the resolution of one pixel.
 * @param {Axis} axis
 */
export function getRoundedValue(axis, pixel) {
  const decimalCount = Math.ceil(-Math.log10(Math.abs(axis.toValue(1) - axis.toValue(0))));
  return Number(axis.toValue(pixel).toFixed(Math.min(Math.max(decimalCount, 0), 100)));
}
