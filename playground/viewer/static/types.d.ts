// The JSON that viewer/specs.py and viewer/snapshots.py send, and the interface of a host.

export type Bounds = [left: number, right: number, bottom: number, top: number];
export type Point = [x: number, y: number];
export type Readout = [name: string, value: string, detail: string, color: string, hasScores: boolean];
export type Table = [caption: string, rows: string[][], footer: string];
export type ColormapEntry = [rgba: number[], label: string];

export interface LineStyle {
  color: string;
  width: number;
  dashed: boolean;
  opacity: number;
}

export interface EncodedFrame {
  bounds: Bounds;
  image: number | null;
  lines: (LineStyle & { points: number })[];
}

export interface Frame {
  bounds: Bounds;
  image: { url: string; bitmap: ImageBitmap } | null;
  lines: (LineStyle & { points: { codes: Uint16Array; path: Path2D } })[];
}

export interface Snapshot<F = Frame> {
  frame: F | null;
  readouts: Readout[];
  status_text: string;
  is_warning: boolean;
  equation: string;
  overlay_text: string;
  data_attributes: Record<string, string>;
  table: Table | null;
}

export interface EncodedSeries {
  snapshots: (Snapshot<EncodedFrame> | null)[];
  assets: string[];
}

export interface ChartData {
  figure: string;
  badges: [text: string, color: string][];
  data_attributes: Record<string, string>;
}

/** A series or a chart: inline as `json`, or at a `url` that the host resolves. */
export interface Resource {
  id: string;
  json?: string;
  url?: string;
}

export interface SliderSpec {
  id: string;
  name: string;
  short_name: string;
  help: string;
  play_label: string;
  values: number[];
  labels: string[];
  index: number;
  value_label: string;
  series: Resource | null;
  chart: Resource | null;
  cursor_coordinates: number[];
  cursor_coordinate: number | null;
  emits_change: boolean;
  has_text_input: boolean;
  placement: "primary" | "secondary" | "chart" | "hidden";
  shows_table: boolean;
}

export interface ToolsSpec {
  classes: { label: string; text: string; color: string }[];
  starts_drawing: boolean;
  can_undo: boolean;
  can_clear: boolean;
}

export interface ViewerSpec {
  figure: string;
  snapshot: string;
  sliders: SliderSpec[];
  colormap: ColormapEntry[];
  pointer_mode: "none" | "zoom" | "pick";
  height: string;
  font_scale: number;
  is_zoomed: boolean;
  tools: ToolsSpec | null;
  pin: { label: string; color: string; snapshot: string; figure: string | null } | null;
  text: Record<string, string>;
}

export interface Tool {
  mode: "none" | "zoom" | "pick" | "draw" | "erase";
  label?: string;
  color?: string;
}

export interface Axis {
  offset: number;
  length: number;
  range: number[];
  toPixel(value: number): number;
  toValue(pixel: number): number;
}

export interface Axes {
  x: Axis;
  y: Axis;
}

export interface HostEvent {
  type: string;
  [field: string]: any;
}

export interface Progress {
  progress: number;
  label: string;
}

/** A host also sets the CSS variables that the top of viewer.css lists. */
export interface Host {
  style: { foreground: string; background: string; font_family: string };
  loadPlotly(): Promise<any>;
  /** Resolves to `{result}`, or to `{error}` with a text for the user. */
  fetchResource(
    url: string,
    signal: AbortSignal,
    onProgress: (progress: Progress) => void,
  ): Promise<{ result?: any; error?: string }>;
  send(event: HostEvent): void;
  /** Returns the events of these types that the last spec does not yet reflect. */
  getPending(...types: string[]): HostEvent[];
}
