// Decodes frames, and paints them on a canvas that is aligned with a plot's axes.
/** @import { Axes, ColormapEntry, EncodedSeries, Frame, Snapshot } from "./types" */
import { decodeBase64 } from "./dom.js";

const GAP_CODE = 65535; // as in viewer/snapshots.py
const MAX_CODE = GAP_CODE - 1;

async function decodeAsset(text) {
  if (text.startsWith("data:")) {
    const blob = new Blob([decodeBase64(text.split(",")[1])], { type: "image/png" });
    return { url: text, bitmap: await createImageBitmap(blob) };
  }
  const codes = new Uint16Array(decodeBase64(text).buffer);
  const path = new Path2D();
  for (let i = 0; i < codes.length; i += 2) {
    if (codes[i] === GAP_CODE) continue;
    if (i === 0 || codes[i - 2] === GAP_CODE) path.moveTo(codes[i], codes[i + 1]);
    else path.lineTo(codes[i], codes[i + 1]);
  }
  return { codes, path };
}

/**
 * Returns snapshots that can be painted synchronously.
 * @param {EncodedSeries} series
 * @returns {Promise<(Snapshot | null)[]>}
 */
export async function decodeSeries({ snapshots, assets }) {
  /** @type {any[]} */
  const decoded = await Promise.all(assets.map(decodeAsset));
  const decodeFrame = ({ bounds, image, lines }) => ({
    bounds,
    image: decoded[image] ?? null,
    lines: lines.map((line) => ({ ...line, points: decoded[line.points] })),
  });
  return snapshots.map((each) => each && { ...each, frame: each.frame && decodeFrame(each.frame) });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Axes} axes
 * @param {Frame} frame
 */
export function paintFrame(context, axes, { bounds, image, lines }, resolveColor) {
  const [left, right] = bounds.slice(0, 2).map(axes.x.toPixel);
  const [bottom, top] = bounds.slice(2).map(axes.y.toPixel);
  if (image) {
    // The centers of the outermost pixels lie on the bounds.
    const { width, height } = image.bitmap;
    context.drawImage(image.bitmap, 0.5, 0.5, width - 1, height - 1, left, top, right - left, bottom - top);
  }
  const toPixels = new DOMMatrix([(right - left) / MAX_CODE, 0, 0, (top - bottom) / MAX_CODE, left, bottom]);
  context.save();
  context.lineJoin = "round";
  for (const line of lines) {
    const path = new Path2D();
    path.addPath(line.points.path, toPixels);
    context.strokeStyle = resolveColor(line.color);
    context.lineWidth = line.width;
    context.globalAlpha = line.opacity;
    context.setLineDash(line.dashed ? [9, 6] : []);
    context.stroke(path);
  }
  context.restore();
}

/**
 * Paints the markers of `traces` as circles, to stand in until Plotly has loaded.
 * @param {CanvasRenderingContext2D} context
 * @param {Axes} axes
 */
export function paintMarkers(context, axes, traces) {
  for (const { x, y, marker } of traces) {
    if (!x?.bdata || !y?.bdata || !marker?.line) continue;
    const [xs, ys] = [x, y].map(({ bdata }) => new Float64Array(decodeBase64(bdata).buffer));
    context.fillStyle = marker.color;
    context.strokeStyle = marker.line.color;
    context.lineWidth = marker.line.width;
    xs.forEach((value, i) => {
      context.beginPath();
      context.arc(axes.x.toPixel(value), axes.y.toPixel(ys[i]), marker.size / 2, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    });
  }
}

/**
 * Returns `frame` as Plotly traces and layout images.
 * @param {Frame} frame
 */
export function convertToPlotly({ bounds: [left, right, bottom, top], image, lines }) {
  const decodeAxis = (codes, offset, low, high) =>
    Array.from({ length: codes.length / 2 }, (_, i) => codes[2 * i + offset]).map((code) =>
      code === GAP_CODE ? null : low + (code / MAX_CODE) * (high - low),
    );
  const traces = lines.map(({ points: { codes }, color, width, dashed, opacity }) => ({
    x: decodeAxis(codes, 0, left, right),
    y: decodeAxis(codes, 1, bottom, top),
    mode: "lines",
    line: { color, width, dash: dashed ? "dash" : "solid" },
    opacity,
    showlegend: false,
  }));
  if (!image) return { traces, images: [] };
  const { width, height } = image.bitmap;
  const [cellWidth, cellHeight] = [(right - left) / (width - 1), (top - bottom) / (height - 1)];
  const layoutImage = {
    ...{ source: image.url, xref: "x", yref: "y", sizing: "stretch", layer: "below" },
    ...{ x: left - cellWidth / 2, sizex: cellWidth * width },
    ...{ y: top + cellHeight / 2, sizey: cellHeight * height },
  };
  return { traces, images: [layoutImage] };
}

/**
 * Returns the label of the image's color at (x, y), or "" outside the image.
 * @param {Frame} frame
 * @param {ColormapEntry[]} colormap
 */
export function getColormapLabelAt({ bounds: [left, right, bottom, top], image }, colormap, x, y) {
  if (!image || !colormap.length || x < left || x > right || y < bottom || y > top) return "";
  const column = Math.round(((x - left) / (right - left)) * (image.bitmap.width - 1));
  const row = Math.round(((top - y) / (top - bottom)) * (image.bitmap.height - 1));
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  context.drawImage(image.bitmap, -column, -row);
  const pixel = context.getImageData(0, 0, 1, 1).data;
  // A canvas keeps alpha exactly, but rounds the color of a nearly transparent pixel.
  const getDistance = (/** @type {ColormapEntry} */ [rgba]) =>
    rgba.reduce((sum, value, i) => sum + Math.abs(value - pixel[i]) * (i === 3 ? 1000 : 1), 0);
  return colormap.reduce((best, entry) => (getDistance(entry) < getDistance(best) ? entry : best))[1];
}
