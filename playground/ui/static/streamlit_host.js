// The viewer and the charts as Streamlit components.
/** @import { Host } from "../../viewer/static/types" */
import { Chart } from "../../viewer/static/chart.js";
import { createBox, createButton, createElement } from "../../viewer/static/dom.js";
import { Viewer } from "../../viewer/static/viewer.js";

/** @type {Map<string, Viewer>} By component key. */
const viewers = new Map();
let plotlyPromise;

function loadPlotly() {
  plotlyPromise ??= new Promise((resolve, reject) => {
    const src = new URL("../../viewer/static/plotly.min.js", import.meta.url);
    // Streamlit may later replace window.Plotly with its own copy.
    const onload = () => resolve(window["Plotly"]);
    const onerror = (error) => {
      plotlyPromise = null;
      reject(error);
    };
    document.head.append(createElement("script", { src, onload, onerror }));
  });
  return plotlyPromise;
}

/** Returns the last line of a response from ui/server/deferred.py. The others report progress. */
async function readResult(response, onProgress) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let buffer = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = buffer + lines[0];
    buffer = lines.pop();
    for (const message of lines.map((line) => JSON.parse(line))) {
      if (!("progress" in message)) return message;
      onProgress(message);
    }
  }
  throw new Error("The response ended without a result.");
}

/**
 * @param {import("./event_queue.js").EventQueue} queue
 * @returns {Host}
 */
function createHost(queue, style) {
  let hasRequestedRun = false;
  return {
    style,
    loadPlotly,
    send: (event) => queue.send(event),
    getPending: (...types) => queue.getPending(...types),
    async fetchResource(url, signal, onProgress) {
      const response = await fetch(new URL(url, performance.getEntriesByType("navigation")[0].name), { signal });
      // The session expired or the server restarted. A run registers the URLs again.
      if (response.status === 404 && !hasRequestedRun) queue.send({ type: "rerun" });
      hasRequestedRun = !response.ok;
      if (!response.ok) throw new Error(`GET ${url} returned status ${response.status}.`);
      return readResult(response, onProgress);
    },
  };
}

export class ViewerComponent {
  constructor(parent, queue, { key, style }) {
    this.key = key;
    this.viewer = new Viewer(parent, createHost(queue, style));
    viewers.set(key, this.viewer);
  }

  update({ spec }) {
    this.viewer.update(JSON.parse(spec));
  }

  destroy() {
    this.viewer.destroy();
    if (viewers.get(this.key) === this.viewer) viewers.delete(this.key);
  }
}

export class ChartComponent {
  constructor(parent, queue, { key, style, download_label, is_clickable }) {
    this.chart = new Chart(createHost(queue, style), key, download_label);
    const sendClick = ({ points }) => queue.send({ type: "click", index: points[0].pointIndex });
    if (is_clickable) this.chart.plot.listeners = { plotly_click: sendClick };
    this.chart.node.classList.add("pg-chart");
    this.chart.node.classList.toggle("pg-clickable", is_clickable);
    parent.append(this.chart.node);
  }

  update({ figure, height }) {
    this.chart.node.style.height = height;
    this.chart.plot.scheduleDraw(figure);
  }

  destroy() {
    this.chart.destroy();
  }
}

export class ImageDownloadButtons {
  constructor(parent) {
    this.node = parent.appendChild(createBox("export-controls"));
  }

  update({ viewer, labels }) {
    const createFormatButton = ([format, label]) =>
      createButton("", () => viewers.get(viewer)?.downloadImage(format), label);
    this.node.replaceChildren(...Object.entries(labels).map(createFormatButton));
  }
}
