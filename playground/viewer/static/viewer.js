// The viewer. It paints the current snapshot, or the one under the slider that the user has moved.
/** @import { ChartData, Host, SliderSpec, Snapshot, ViewerSpec } from "./types" */
import { Chart } from "./chart.js";
import { createBox, createElement, reconcileChildren, setOptionalText, setText } from "./dom.js";
import { decodeSeries } from "./frames.js";
import { createDownloadButton, downloadImage } from "./image_export.js";
import { LayeredPlot } from "./layered_plot.js";
import { ReadoutList, TableView } from "./readouts.js";
import { Slider } from "./slider.js";
import { SnapshotStore } from "./snapshot_store.js";
import { createColorResolver } from "./theme.js";
import { Toolbar } from "./toolbar.js";

/**
 * `isAwaitingHost` holds from an event of the slider until a spec reflects it.
 * @typedef {{slider: Slider, chart: Chart | null, isAwaitingHost: boolean}} Control
 */

async function decodeSnapshot(json) {
  return json ? (await decodeSeries(JSON.parse(json)))[0] : null;
}

/** Returns the badge of the slider's value. Between two stops, both must have the same one. */
function getBadge(badges, { index, value_label, cursor_coordinate, cursor_coordinates }) {
  if (!value_label) return badges[index];
  const neighbor = badges[index + (cursor_coordinate > cursor_coordinates[index] ? 1 : -1)];
  return neighbor?.[0] === badges[index]?.[0] ? neighbor : null;
}

export class Viewer {
  /** @type {ViewerSpec} */
  #spec;
  /** @type {ViewerSpec | null} */
  #latestSpec = null;
  /** @type {Map<string, Control>} By slider id. */
  #controls = new Map();
  /** @type {Control | null} The slider whose stop replaces the current snapshot. */
  #active = null;
  /** @type {Control | null} Also set by a touch, which does not move the focus. */
  #focused = null;
  /** @type {Snapshot} */
  #current;
  /** @type {Snapshot | null} */
  #painted = null;
  /** @type {Snapshot | null} */
  #pinned = null;
  /** @type {LayeredPlot | null} */
  #pinnedPlot = null;
  #dataAttributes = {};
  #readouts = new ReadoutList();
  #pinnedReadouts = new ReadoutList();
  #table = new TableView();
  #plotTitle = createBox("plot-title");
  #pinnedTitle = createBox("plot-title");
  #pinnedColumn = createBox("column", this.#pinnedTitle, this.#pinnedReadouts.node);
  #side = createBox("side");
  #primarySliders = createBox("primary-sliders");
  #secondarySliders = createBox("secondary-sliders");
  #badge = createElement("span", { class: "pg-badge" });
  #status = createElement("span", { class: "pg-status", role: "status" });
  #equation = createBox("equation");
  #pinLabel = createBox("pin-label");
  #footer = createBox("footer", createBox("verdict", this.#badge, this.#status), this.#equation, this.#pinLabel);
  #downloadButton = null;
  #resolveColor;
  #host;
  #store;
  #plot;
  #toolbar;
  #column;

  /**
   * @param {Element | ShadowRoot} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    this.#host = host;
    this.#store = new SnapshotStore(host, () => this.#renderResources());
    this.#plot = new LayeredPlot(host);
    this.#toolbar = new Toolbar(host, () => this.#applyTool());
    this.#column = createBox("column", this.#plotTitle, this.#plot.node);
    const plots = createBox("plots", this.#column, this.#pinnedColumn);
    const parts = [this.#toolbar.node, plots, this.#primarySliders, this.#secondarySliders, this.#footer, this.#side];
    this.node = createBox("viewer", createBox("body", ...parts));
    this.node.dataset.testid = "viewer";
    this.node.style.fontFamily = host.style.font_family;
    this.node.hidden = true;
    parent.append(this.node);
  }

  /** @param {ViewerSpec} spec */
  async update(spec) {
    this.#latestSpec = spec;
    // The previous snapshot stays on screen until the new one can be painted.
    const [current, pinned] = await Promise.all([spec.snapshot, spec.pin?.snapshot].map(decodeSnapshot));
    if (this.#latestSpec !== spec) return;
    [this.#spec, this.#current, this.#pinned] = [spec, current, pinned];
    this.node.hidden = false;
    this.node.style.setProperty("--pg-height", spec.height);
    this.node.style.setProperty("--pg-font-scale", String(spec.font_scale));
    this.#equation.dataset.prefix = spec.text.equation;
    this.#resolveColor = createColorResolver(this.node, this.#host);
    this.#downloadButton?.remove();
    this.#downloadButton = createDownloadButton(spec.text.download, () => this.downloadImage("png"));
    this.#plot.node.append(this.#downloadButton);
    this.#toolbar.update(spec.tools, spec.text);
    this.#applyTool();
    this.#reconcileSliders();
    this.#arrangePanels();
    this.#plot.update(spec, spec.pin?.figure ? null : pinned?.frame);
    const [first = [], ...others] = spec.sliders.map(({ series, chart }) => [series, chart].filter(Boolean));
    const isInline = (resource) => resource.json;
    const deferred = others.flat().filter((resource) => !isInline(resource));
    this.#store.request([...others.flat().filter(isInline), ...first], deferred);
    this.#store.prioritize(this.#active?.slider.spec.series);
    this.#renderResources(true);
  }

  /** Downloads what is painted, as "png" or "svg". */
  downloadImage(format) {
    const values = [...this.#controls.values()].map(({ slider }) => slider.caption).join("   ");
    const pinLabel = this.#spec.pin?.label ?? "";
    const captions = [values, this.#painted.status_text, this.#pinnedPlot ? "" : pinLabel];
    const panels = [{ figure: this.#plot.getFigure(), captions }];
    if (this.#pinnedPlot) {
      panels.push({ figure: this.#pinnedPlot.getFigure(), captions: [pinLabel, this.#pinned.status_text] });
    }
    return downloadImage(this.#host, panels, { name: "boundary", format });
  }

  destroy() {
    this.#latestSpec = null;
    this.#store.request([]);
    for (const id of this.#controls.keys()) this.#removeControl(id);
    this.#plot.destroy();
    this.#pinnedPlot?.destroy();
    this.node.remove();
  }

  #applyTool() {
    this.#plot.setTool(this.#toolbar.tool ?? { mode: this.#spec.pointer_mode });
  }

  /** Matches the sliders to the spec, except for one that is in use or whose event is pending. */
  #reconcileSliders() {
    const specs = this.#spec.sliders;
    for (const [id, { slider, chart }] of this.#controls) {
      const spec = specs.find((each) => each.id === id);
      const hasSameLayout = spec?.placement === slider.spec.placement && Boolean(spec.chart) === Boolean(chart);
      if (!hasSameLayout) this.#removeControl(id);
    }
    const pendingIds = this.#host.getPending("change", "type").map((event) => event.slider);
    for (const spec of specs) {
      const control = this.#controls.get(spec.id) ?? this.#addControl(spec);
      const { slider } = control;
      const isUnchanged = slider.spec?.series?.id === spec.series?.id && slider.spec?.index === spec.index;
      const isNew = !slider.spec;
      slider.update(spec, this.#spec.text);
      control.isAwaitingHost = pendingIds.includes(spec.id);
      const keepsPosition = spec.emits_change
        ? slider.isInUse || control.isAwaitingHost
        : isUnchanged && control === this.#active;
      if (keepsPosition && !isNew) continue;
      if (control === this.#active) this.#active = null;
      slider.resetToSpec();
    }
  }

  /** @param {SliderSpec} spec */
  #addControl(spec) {
    const slider = new Slider(spec, {
      onMove: () => this.#activate(control),
      onRelease: () => this.#release(control),
      onType: (text) => this.#sendChange(control, { type: "type", text }),
    });
    const chart = spec.chart && new Chart(this.#host, spec.id, this.#spec.text.download);
    /** @type {Control} */
    const control = { slider, chart, isAwaitingHost: false };
    for (const [type, focused] of Object.entries({ focusin: control, focusout: null })) {
      slider.node.addEventListener(type, () => {
        this.#focused = focused;
        this.#renderTable();
      });
    }
    this.#controls.set(spec.id, control);
    return control;
  }

  #removeControl(id) {
    const control = this.#controls.get(id);
    control.slider.stop();
    control.slider.node.remove();
    control.chart?.destroy();
    this.#controls.delete(id);
    if (this.#active === control) this.#active = null;
    if (this.#focused === control) this.#focused = null;
  }

  #arrangePanels() {
    const { pin, sliders, tools, text } = this.#spec;
    const controls = sliders.map(({ id }) => this.#controls.get(id));
    const getSliderNodes = (placement) =>
      controls.filter(({ slider }) => slider.spec.placement === placement).map(({ slider }) => slider.node);
    const charts = controls.filter(({ chart }) => chart).map(({ chart }) => chart.node);
    // The charts appear with the second drawn class, and the plot must not move under the pointer.
    const hasSide = charts.length > 0 || tools || sliders.some(({ shows_table }) => shows_table);
    const readoutsParent = pin?.figure ? this.#column : hasSide ? this.#side : this.#footer;
    const sideNodes = hasSide ? [...charts, ...getSliderNodes("chart"), this.#table.node] : [];
    if (readoutsParent === this.#side) sideNodes.unshift(this.#readouts.node);
    else if (this.#readouts.node.parentNode !== readoutsParent) readoutsParent.append(this.#readouts.node);
    reconcileChildren(this.#side, sideNodes);
    reconcileChildren(this.#primarySliders, getSliderNodes("primary"));
    reconcileChildren(this.#secondarySliders, getSliderNodes("secondary"));
    this.#primarySliders.classList.toggle("pg-full-width", !this.#secondarySliders.children.length);
    this.#footer.classList.toggle("pg-under-sliders", sliders.length > 0);
    this.node.dataset.layout = pin?.figure ? "comparison" : hasSide ? "side" : "single";
    this.node.style.setProperty("--pg-pin-color", pin?.color ?? "");
    setOptionalText(this.#pinLabel, pin && !pin.figure ? pin.label : "");
    setOptionalText(this.#plotTitle, pin?.figure ? text.current : "");
    this.#pinnedColumn.hidden = !pin?.figure;
    if (pin?.figure) return this.#renderPinnedPlot();
    this.#pinnedPlot?.destroy();
    this.#pinnedPlot?.node.remove();
    this.#pinnedPlot = null;
  }

  #renderPinnedPlot() {
    const { label, figure } = this.#spec.pin;
    if (!this.#pinnedPlot) {
      this.#pinnedPlot = new LayeredPlot({ ...this.#host, getPending: () => [] });
      this.#pinnedPlot.setTool({ mode: "zoom" });
      this.#pinnedTitle.after(this.#pinnedPlot.node);
    }
    setText(this.#pinnedTitle, label);
    this.#pinnedReadouts.render(this.#pinned.readouts, this.#resolveColor);
    this.#pinnedPlot.update({ ...this.#spec, figure, colormap: [], is_zoomed: false, pointer_mode: "none" });
    this.#pinnedPlot.renderSnapshot(this.#pinned);
  }

  /** @param {Control} control */
  #activate(control) {
    const previous = this.#active;
    if (previous && previous !== control) {
      const wasInUse = previous.slider.isInUse;
      previous.slider.stop();
      if (!previous.slider.spec.emits_change) previous.slider.resetToSpec();
      else if (wasInUse) this.#release(previous);
    }
    this.#active = this.#focused = control;
    this.#store.prioritize(control.slider.spec.series);
    this.#render();
  }

  /** @param {Control} control */
  #release(control) {
    if (control !== this.#active) return;
    const { index, spec } = control.slider;
    if (index === spec.index && !spec.value_label && !control.isAwaitingHost) {
      this.#active = null;
      this.#render();
    } else if (spec.emits_change) {
      this.#sendChange(control, { type: "change", value: spec.values[index], index });
    }
  }

  /** @param {Control} control */
  #sendChange(control, event) {
    control.isAwaitingHost = true;
    this.#host.send({ ...event, slider: control.slider.spec.id });
    this.#render();
  }

  #renderResources(isNewSpec = false) {
    const store = this.#store;
    for (const { slider, chart } of this.#controls.values()) {
      if (!chart) continue;
      const resource = slider.spec.chart;
      /** @type {ChartData | undefined} */
      const data = store.get(resource);
      const error = store.getError(resource) ?? (store.isUnreachable(resource) ? this.#spec.text.load_error : "");
      const progress = store.progress && `${store.progress.label} ${Math.round(100 * store.progress.progress)}%`;
      chart.plot.fontScale = this.#spec.font_scale;
      if (data) chart.plot.scheduleDraw(data.figure);
      chart.node.dataset.state = data ? "ready" : error ? "error" : "loading";
      chart.setMessage(data ? "" : error || (resource.url && progress) || "");
    }
    this.node.dataset.ready = String(store.isComplete);
    this.#render(isNewSpec);
  }

  /** Returns the snapshot at the sliders' values, or undefined if it has not been computed. */
  #selectSnapshot() {
    const active = this.#active;
    // Each series holds the other sliders' values fixed, so a change of one outdates the rest.
    if ([...this.#controls.values()].some((each) => each !== active && each.isAwaitingHost)) return undefined;
    return active ? (this.#store.get(active.slider.spec.series)?.[active.slider.index] ?? undefined) : this.#current;
  }

  #render(isNewSpec = false) {
    const selected = this.#selectSnapshot();
    const snapshot = selected ?? (isNewSpec ? this.#current : this.#painted);
    const source = selected ? this.#active : null;
    if (snapshot !== this.#painted || isNewSpec) this.#renderSnapshot(snapshot);
    this.node.dataset.current = String(snapshot === this.#current && Boolean(selected));
    this.node.classList.toggle("pg-stale", !selected);
    this.#renderTable();
    if (selected || isNewSpec) this.#renderAnnotations(snapshot, source);
  }

  #renderTable() {
    const table = this.#focused?.slider.spec.shows_table ? this.#painted.table : null;
    this.#table.render(table);
    this.#side.classList.toggle("pg-has-table", Boolean(table));
  }

  /** @param {Snapshot} snapshot */
  #renderSnapshot(snapshot) {
    this.#painted = snapshot;
    this.#plot.renderSnapshot(snapshot);
    this.#readouts.render(snapshot.readouts, this.#resolveColor, this.#pinnedPlot ? [] : this.#pinned?.readouts);
    setText(this.#status, snapshot.status_text);
    setOptionalText(this.#equation, snapshot.equation);
    this.#status.classList.toggle("pg-warning", snapshot.is_warning);
  }

  /**
   * Sets the cursors, the badge and the data attributes.
   * @param {Snapshot} snapshot
   * @param {Control | null} source The slider to whose series `snapshot` belongs.
   */
  #renderAnnotations(snapshot, source) {
    const changesFit = source?.slider.spec.emits_change && !source.slider.spec.shows_table;
    const attributes = { ...snapshot.data_attributes };
    let badge = null;
    for (const control of this.#controls.values()) {
      const { chart, slider } = control;
      if (!chart) continue;
      const { spec } = slider;
      const isSource = control === source;
      const restCoordinate = spec.cursor_coordinate ?? spec.cursor_coordinates[spec.index];
      chart.setCursor(isSource ? spec.cursor_coordinates[slider.index] : restCoordinate);
      const isOutdated = Boolean(changesFit) && !isSource;
      chart.node.classList.toggle("pg-outdated", isOutdated);
      /** @type {ChartData | undefined} */
      const data = this.#store.get(spec.chart);
      if (!data || isOutdated) continue;
      Object.assign(attributes, data.data_attributes);
      // Badges describe the series, and so not an iterate that is short of the optimum.
      const isOptimum = !snapshot.is_warning || this.#store.get(spec.series)?.[spec.index]?.is_warning;
      if (isSource) badge ??= data.badges[slider.index];
      else if (isOptimum && (!source || source.slider.spec.shows_table)) badge ??= getBadge(data.badges, spec);
    }
    setOptionalText(this.#badge, badge?.[0] ?? "");
    this.#badge.style.setProperty("--pg-badge-color", badge?.[1] ?? "");
    for (const name in this.#dataAttributes) if (!(name in attributes)) delete this.node.dataset[name];
    Object.assign(this.node.dataset, attributes);
    this.#dataAttributes = attributes;
  }
}
