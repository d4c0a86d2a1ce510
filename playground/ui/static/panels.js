// The control panels that also listen to the page around them.
import { ControlPanel } from "./controls.js";

/** The history entry that Back or Forward last opened. A change of page remounts the panel. */
let poppedUrl = new URL(location.href);
addEventListener("popstate", () => (poppedUrl = new URL(location.href)));

/** The language switch, which is on every page. It also handles reconnects and late URL writes. */
export class SitePanel extends ControlPanel {
  /** @param {HTMLElement} parent @param {import("./controls.js").Events} events */
  constructor(parent, events) {
    super(parent, events);
    // Streamlit does not rerun an idle page, so a new session would wait for the next click.
    const app = /** @type {HTMLElement} */ (document.querySelector('[data-testid="stApp"]'));
    const observer = new MutationObserver(() => {
      if (app.dataset.testConnectionState === "CONNECTED") events.send({ type: "reconnect" });
    });
    observer.observe(app, { attributeFilter: ["data-test-connection-state"] });
    this.abortController.signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {Record<string, any>} data */
  update(data) {
    super.update(data);
    document.documentElement.lang = data.language; // selects the regional forms of CJK glyphs
    const query = data.history_run?.query;
    const isLatestNavigation = query && [...poppedUrl.searchParams].every(([name, value]) => query[name] === value)
      && Object.keys(query).every((name) => poppedUrl.searchParams.has(name));
    // Every write of an earlier run has arrived by now, and one may have overwritten this entry.
    if (isLatestNavigation && location.search !== poppedUrl.search) history.replaceState(history.state, "", poppedUrl);
  }
}

/** Presentation mode takes the whole screen, and Escape leaves it. */
export class Toolbar extends ControlPanel {
  isPresenting = false;

  /** @param {HTMLElement} parent @param {import("./controls.js").Events} events */
  constructor(parent, events) {
    super(parent, events);
    const { signal } = this.abortController;
    const stopPresenting = () => this.isPresenting && events.send({ type: "action", name: "stop-presenting" });
    this.root.addEventListener("click", ({ target }) => {
      const isStart = !this.isPresenting && /** @type {HTMLElement} */ (target).closest('[data-control="presentation"]');
      if (isStart && document.fullscreenEnabled) document.documentElement.requestFullscreen();
    });
    document.addEventListener("keydown", ({ key }) => key === "Escape" && stopPresenting(), { signal });
    document.addEventListener("fullscreenchange", () => document.fullscreenElement || stopPresenting(), { signal });
  }

  /** @param {Record<string, any>} data */
  update(data) {
    super.update(data);
    const hasStopped = this.isPresenting && !data.is_presenting;
    this.isPresenting = data.is_presenting;
    if (hasStopped && document.fullscreenElement) document.exitFullscreen();
  }
}

const MIN_VISIBLE_VIEW_PIXELS = 40;

/** Requests the open view once the visitor reaches for it, and scrolls to a chosen one. */
export class TabBar extends ControlPanel {
  isRequested = true;

  /** @param {HTMLElement} parent @param {import("./controls.js").Events} events */
  constructor(parent, events) {
    super(parent, events);
    const { signal } = this.abortController;
    for (const type of ["pointerenter", "focusin"]) this.root.addEventListener(type, () => this.requestView());
    this.root.addEventListener("click", () => {
      if (this.root.getBoundingClientRect().top > innerHeight / 2) this.root.scrollIntoView({ behavior: "smooth" });
    });
    /** @param {Event} event */
    const onScroll = ({ target }) => target instanceof Node && target.contains(this.root) && this.requestView();
    document.addEventListener("scroll", onScroll, { capture: true, passive: true, signal });
    addEventListener("resize", () => this.requestViewIfVisible(), { signal });
  }

  /** @param {Record<string, any>} data */
  update(data) {
    super.update(data);
    this.isRequested = data.is_requested || this.events.getPending("action").length > 0;
    // The viewer above may not have its height yet.
    if (!this.isRequested) setTimeout(() => this.requestViewIfVisible(), 1000);
  }

  requestViewIfVisible() {
    if (this.root.isConnected && this.root.getBoundingClientRect().bottom < innerHeight - MIN_VISIBLE_VIEW_PIXELS) this.requestView();
  }

  requestView() {
    if (!this.isRequested) this.events.send({ type: "action", name: "request-tabs" });
    this.isRequested = true;
  }
}
