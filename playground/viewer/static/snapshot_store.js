// Fetches a viewer's series and charts one at a time, and caches the most recently used.
/** @import { Host, Progress, Resource } from "./types" */
import { waitForPaint } from "./dom.js";
import { decodeSeries } from "./frames.js";

export const MAX_ENTRY_COUNT = 24;
// A run of quick changes supersedes the low-priority requests before the server starts on them.
const LOW_PRIORITY_DELAY_MS = 200;

export class SnapshotStore {
  /** @type {Progress | null} */
  progress = null;
  /** @type {Map<string, {value?: any, error?: string}>} In order of use, least recent first. */
  #entries = new Map();
  /** @type {Set<string>} The ids whose requests failed since the last `request`. */
  #unreachable = new Set();
  /** @type {Resource[]} */
  #resources = [];
  /** @type {{id: string, controller: AbortController} | null} */
  #loading = null;
  #urgentCount = 0;
  #lowPriorityTime = 0;
  #host;
  #onChange;

  /** @param {Host} host */
  constructor(host, onChange) {
    this.#host = host;
    this.#onChange = onChange;
  }

  get size() {
    return this.#entries.size;
  }

  get isComplete() {
    return this.#resources.every(({ id }) => this.#entries.has(id));
  }

  /** Returns the snapshots of a series or the data of a chart, if loaded. */
  get(resource) {
    return this.#entries.get(resource?.id)?.value;
  }

  getError(resource) {
    return this.#entries.get(resource?.id)?.error;
  }

  isUnreachable(resource) {
    return this.#unreachable.has(resource?.id);
  }

  /**
   * Loads `urgent` and then `others`, and cancels a request for anything else.
   * @param {Resource[]} urgent
   * @param {Resource[]} others
   */
  request(urgent, others = []) {
    this.#resources = [...urgent, ...others];
    this.#urgentCount = urgent.length;
    this.#lowPriorityTime = performance.now() + LOW_PRIORITY_DELAY_MS;
    this.#unreachable.clear();
    for (const { id } of this.#resources) {
      if (this.#entries.has(id)) this.#store(id, this.#entries.get(id));
    }
    if (!this.#resources.some(({ id }) => id === this.#loading?.id)) this.#cancel();
    this.#loadNext();
  }

  /** Loads `resource` before all others, because the user is waiting for it. */
  prioritize(resource) {
    if (!resource || this.#entries.has(resource.id) || this.#resources[0] === resource) return;
    this.#resources = [resource, ...this.#resources.filter(({ id }) => id !== resource.id)];
    this.#urgentCount++;
    if (this.#loading?.id !== resource.id) this.#cancel();
    this.#loadNext();
  }

  #cancel() {
    this.#loading?.controller.abort();
    this.#loading = this.progress = null;
  }

  #store(id, entry) {
    this.#entries.delete(id);
    this.#entries.set(id, entry);
    if (this.#entries.size > MAX_ENTRY_COUNT) this.#entries.delete(this.#entries.keys().next().value);
  }

  async #loadNext() {
    const index = this.#resources.findIndex(({ id }) => !this.#entries.has(id) && !this.#unreachable.has(id));
    if (this.#loading || index < 0) return;
    const resource = this.#resources[index];
    const controller = new AbortController();
    this.#loading = { id: resource.id, controller };
    const delay = index < this.#urgentCount ? 0 : this.#lowPriorityTime - performance.now();
    await (delay > 0 ? new Promise((resolve) => setTimeout(resolve, delay)) : waitForPaint());
    try {
      this.#store(resource.id, await this.#load(resource, controller.signal));
    } catch {
      if (!controller.signal.aborted) this.#unreachable.add(resource.id);
    }
    if (controller.signal.aborted) return;
    this.#loading = this.progress = null;
    this.#onChange();
    this.#loadNext();
  }

  /** @param {Resource} resource */
  async #load({ json, url }, signal) {
    signal.throwIfAborted();
    const onProgress = (progress) => {
      this.progress = progress;
      this.#onChange();
    };
    const { result, error } = json
      ? { result: JSON.parse(json), error: "" }
      : await this.#host.fetchResource(url, signal, onProgress);
    if (error) return { error };
    return { value: result.snapshots ? await decodeSeries(result) : result };
  }
}
