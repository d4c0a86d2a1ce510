// Events for Python. Each is numbered, and is sent with every message until it is acknowledged.
const THROTTLE_MS = 100; // a higher message rate breaks Streamlit's connection
const NAVIGATION_RESEND_DELAY_MS = 500;

export class EventQueue {
  #client = Math.random().toString(36).slice(2);
  #session = "";
  /** @type {import("../../viewer/static/types").HostEvent[]} */
  #events = [];
  #count = 0;
  #isDirty = false;
  #isThrottled = false;
  #setStateValue;

  constructor() {
    // Streamlit sends no widget state with Back or Forward, which can interrupt the run of an event.
    const resend = () => {
      this.#isDirty ||= this.#events.length > 0;
      this.#flush();
    };
    addEventListener("popstate", () => setTimeout(resend, NAVIGATION_RESEND_DELAY_MS));
  }

  /** Applies the acknowledgement of a run. */
  connect(setStateValue, { session, client, handled }) {
    this.#setStateValue = setStateValue;
    if (client === this.#client) this.#events = this.#events.filter(({ number }) => number > handled);
    // A new session ignores messages to the old one, which may repeat events already handled.
    if (session !== this.#session && this.#events.length) this.#isDirty = true;
    this.#session = session;
    this.#flush();
  }

  send(event) {
    this.#events.push({ ...event, number: ++this.#count });
    this.#isDirty = true;
    this.#flush();
  }

  getPending(...types) {
    return this.#events.filter(({ type }) => types.includes(type));
  }

  #flush() {
    if (this.#isThrottled || !this.#isDirty || !this.#setStateValue) return;
    this.#isDirty = false;
    this.#isThrottled = true;
    this.#setStateValue("queue", { session: this.#session, client: this.#client, events: [...this.#events] });
    setTimeout(() => {
      this.#isThrottled = false;
      this.#flush();
    }, THROTTLE_MS);
  }
}
