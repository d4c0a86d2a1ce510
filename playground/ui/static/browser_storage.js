// Keeps the visitor's own data in their browser. Python encodes it, so it is opaque here.
//
// The small manifest is in sessionStorage, which is per tab and survives a reload. Files are in
// IndexedDB, keyed by digest. A new tab starts from the manifest of the last tab that was closed.
import { createElement } from "../../viewer/static/dom.js";

const NAME = "logistic-playground";
const MAX_STORED_FILES = 10;

/** @typedef {{manifest: string, digests: string[]}} TabRecord */
/**
 * @typedef {object} StorageData
 * @property {string} session_id
 * @property {boolean} is_restored
 * @property {number} forget_count
 * @property {string | null} manifest
 * @property {string[]} digests
 * @property {Record<string, string>} files those that this browser has not confirmed
 * @property {string} error_text
 */

/** This tab's files, so that it can store them again if another tab deletes them. */
const files = /** @type {Map<string, string>} */ (new Map());
const channel = new BroadcastChannel(NAME);
let session = { id: "", forgetCount: 0, hasReplied: false };
let queue = Promise.resolve();

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function getResult(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {(store: IDBObjectStore) => Promise<void> | void} action */
async function runTransaction(action) {
  const request = indexedDB.open(NAME, 1);
  request.onupgradeneeded = () => request.result.createObjectStore("files").createIndex("time", "time");
  const database = await getResult(request);
  const transaction = database.transaction("files", "readwrite");
  const completion = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  await Promise.all([action(transaction.objectStore("files")), completion]).finally(() => database.close());
}

function storeFiles() {
  return runTransaction(async (store) => {
    for (const [digest, content] of files) store.put({ content, time: Date.now() }, digest);
    const oldestFirst = await getResult(store.index("time").getAllKeys());
    for (const digest of oldestFirst.slice(0, -MAX_STORED_FILES)) store.delete(digest);
  });
}

/** @param {string[] | null} digests null deletes every file */
async function deleteFiles(digests) {
  await runTransaction((store) => void (digests ? digests.forEach((key) => store.delete(key)) : store.clear()));
  channel.postMessage("deleted");
}

/** @returns {Promise<TabRecord | null>} */
async function loadRecord() {
  const text = sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);
  if (text === localStorage.getItem(NAME)) localStorage.removeItem(NAME); // it has an open tab again
  /** @type {TabRecord | null} */
  const record = JSON.parse(text ?? "null");
  if (text) sessionStorage.setItem(NAME, text);
  const absent = record?.digests.filter((digest) => !files.has(digest)) ?? [];
  if (absent.length) {
    await runTransaction(async (store) => {
      for (const digest of absent) {
        const entry = await getResult(store.get(digest));
        if (entry) files.set(digest, entry.content);
      }
    });
  }
  return record;
}

/** @param {StorageData} data */
async function saveRecord({ manifest, digests, files: received }) {
  const added = Object.keys(received).filter((digest) => !files.has(digest));
  const replaced = [...files.keys()].filter((digest) => !digests.includes(digest));
  for (const digest of added) files.set(digest, received[digest]);
  for (const digest of replaced) files.delete(digest);
  if (added.length) await storeFiles();
  sessionStorage.setItem(NAME, JSON.stringify(manifest && { manifest, digests }));
  if (replaced.length) await deleteFiles(replaced);
}

async function forgetEverything() {
  files.clear();
  sessionStorage.setItem(NAME, "null");
  localStorage.removeItem(NAME);
  await deleteFiles(null);
}

channel.onmessage = () => {
  if (files.size) queue = queue.then(storeFiles).catch(console.warn);
};
addEventListener("pagehide", () => {
  const text = sessionStorage.getItem(NAME);
  if (text && text !== "null") localStorage.setItem(NAME, text);
});
addEventListener("pageshow", () => {
  if (localStorage.getItem(NAME) === sessionStorage.getItem(NAME)) localStorage.removeItem(NAME);
});

export class BrowserStorage {
  /**
   * @param {HTMLElement} parent
   * @param {{send: (event: {type: string} & Record<string, unknown>) => void}} events
   */
  constructor(parent, events) {
    this.events = events;
    this.confirmed = "";
    this.hasSentFiles = false;
    this.node = createElement("div", { class: "pg-storage", role: "alert" });
    parent.append(this.node);
  }

  /** @param {StorageData} data */
  update(data) {
    this.node.dataset.state = "saving";
    const task = (queue = queue
      .then(() => this.synchronize(data))
      .catch((error) => {
        console.warn(error);
        this.node.textContent = data.manifest ? data.error_text : "";
      })
      .then(() => {
        if (queue === task) this.node.dataset.state = session.hasReplied ? "restoring" : "idle";
      }));
  }

  /** @param {StorageData} data */
  async synchronize(data) {
    if (data.session_id !== session.id) session = { id: data.session_id, forgetCount: 0, hasReplied: false };
    if (data.forget_count > session.forgetCount) await forgetEverything();
    session.forgetCount = data.forget_count;
    if (!data.is_restored && (session.hasReplied || (await this.reply(data)))) return;
    if (data.is_restored) session.hasReplied = false;
    const unconfirmed = Object.keys(data.files).join();
    // This also replaces the reply as the component's value, which goes with every rerun.
    if ((unconfirmed && unconfirmed !== this.confirmed) || (data.is_restored && this.hasSentFiles)) {
      this.hasSentFiles = false;
      this.events.send({ type: "stored", digests: data.digests });
    }
    this.confirmed = unconfirmed;
    await saveRecord(data);
  }

  /**
   * Send the stored copy, and return whether there is one. A visitor with no data causes no rerun.
   * @param {StorageData} data
   */
  async reply(data) {
    const record = await loadRecord().catch(() => null);
    if (record || data.manifest) {
      this.events.send({ type: "restore", manifest: record?.manifest ?? null, files: Object.fromEntries(files) });
      this.hasSentFiles = files.size > 0;
      session.hasReplied = true;
    }
    return record !== null;
  }
}
