// The host of the viewer in a saved file or a notebook cell. Every result is in the document.
/** @import { EncodedSeries, Host, ViewerSpec } from "../../viewer/static/types" */
import { createElement, decodeBase64 } from "../../viewer/static/dom.js";
import { Viewer } from "../../viewer/static/viewer.js";

function decompressElement(id) {
  const blob = new Blob([decodeBase64(document.getElementById(id).textContent)]);
  return new Response(blob.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function runEmbeddedPlotly() {
  document.head.append(createElement("script", {}, await decompressElement("plotly")));
  return window["Plotly"];
}

/**
 * Returns a series of the snapshot at each `[series, index]`.
 * @param {[EncodedSeries, number][]} selections
 * @returns {EncodedSeries}
 */
function selectSnapshots(selections) {
  const assets = [];
  const snapshots = selections.map(([series, index]) => {
    const snapshot = series.snapshots[index];
    const copyAsset = (assetIndex) => assets.push(series.assets[assetIndex]) - 1;
    const lines = snapshot.frame.lines.map((line) => ({ ...line, points: copyAsset(line.points) }));
    return { ...snapshot, frame: { ...snapshot.frame, image: copyAsset(snapshot.frame.image), lines } };
  });
  return { snapshots, assets };
}

/** @implements {Host} */
class FileHost {
  #degreeIndex = 0;
  /** @type {number | null} Null for the saved λ, which need not be a stop. */
  #lambdaIndex = null;
  #bounds = null;
  #plotly;
  #content;
  #viewer;

  /** `content` is from `_encode_content` in export/html.py. */
  constructor(content) {
    this.#content = content;
    this.style = content.style;
    this.#viewer = new Viewer(document.querySelector("main"), this);
    this.#readFragment();
    addEventListener("hashchange", () => this.#readFragment());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#update());
  }

  loadPlotly = () => (this.#plotly ??= runEmbeddedPlotly());

  getPending = () => [];

  fetchResource = async (url) => {
    const [kind, index] = url.split("/");
    if (kind === "degree") return { result: selectSnapshots(this.#getColumn(JSON.parse(index))) };
    return { result: this.#content[kind][index] };
  };

  send = (event) => {
    if (event.type === "zoom") this.#bounds = event.bounds;
    else if (event.slider === "lam") this.#lambdaIndex = event.index;
    else if (event.slider === "degree") this.#degreeIndex = event.index;
    this.#update();
    if (event.type === "change") this.#writeFragment();
  };

  /** @returns {[EncodedSeries, number][]} The snapshot of each degree at one λ. */
  #getColumn(lambdaIndex) {
    const { degrees, lambda_series, saved_lambda_series } = this.#content;
    return degrees.map((_, i) => (lambdaIndex === null ? [saved_lambda_series, i] : [lambda_series[i], lambdaIndex]));
  }

  #readFragment() {
    const { degrees, degree, lambdas, lam } = this.#content;
    const parameters = new URLSearchParams(location.hash.slice(1));
    const requestedDegree = Number(parameters.get("degree"));
    this.#degreeIndex = degrees.indexOf(degrees.includes(requestedDegree) ? requestedDegree : degree);
    const requested = Number.parseFloat(parameters.get("lam"));
    const getDistance = (value) => (value === requested ? 0 : Math.abs(Math.log(value / requested)));
    const distances = requested >= 0 && requested !== lam ? lambdas.map(getDistance) : [];
    const nearest = distances.indexOf(Math.min(...distances));
    this.#lambdaIndex = nearest < 0 ? null : nearest;
    this.#update();
  }

  #writeFragment() {
    if (location.protocol === "about:") return; // a notebook cell has no URL
    const { degrees, lambdas, lam } = this.#content;
    const value = lambdas[this.#lambdaIndex] ?? lam;
    history.replaceState(null, "", `#degree=${degrees[this.#degreeIndex]}&lam=${value}`);
  }

  #update() {
    /** @type {ViewerSpec} */
    const spec = structuredClone(this.#content.spec);
    const [degreeIndex, lambdaIndex] = [this.#degreeIndex, this.#lambdaIndex];
    const createResource = (kind, index) => ({ id: `${kind}/${index}`, url: `${kind}/${index}` });
    spec.snapshot = JSON.stringify(selectSnapshots([this.#getColumn(lambdaIndex)[degreeIndex]]));
    for (const slider of spec.sliders) {
      if (slider.id === "degree") {
        Object.assign(slider, { index: degreeIndex, series: createResource("degree", lambdaIndex) });
        continue;
      }
      slider.series &&= createResource("lambda_series", degreeIndex);
      slider.chart &&= createResource("charts", degreeIndex);
      if (lambdaIndex !== null) Object.assign(slider, { index: lambdaIndex, value_label: "", cursor_coordinate: null });
    }
    if (this.#bounds) {
      const zoom = (json) => {
        const figure = JSON.parse(json);
        figure.layout.xaxis.range = this.#bounds.slice(0, 2);
        figure.layout.yaxis.range = this.#bounds.slice(2);
        return JSON.stringify(figure);
      };
      Object.assign(spec, { figure: zoom(spec.figure), is_zoomed: true });
    }
    this.#viewer.update(spec);
  }
}

function fitNotebookFrame() {
  const frame = /** @type {HTMLElement | null} */ (location.protocol === "about:" ? frameElement : null);
  if (frame) new ResizeObserver(() => (frame.style.height = `${document.body.offsetHeight + 1}px`)).observe(document.body);
}

new FileHost(JSON.parse(await decompressElement("content")));
fitNotebookFrame();
