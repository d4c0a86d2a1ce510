// The entry point from bridge.py. Streamlit calls it on every change of data, so instances are kept.
import { EventQueue } from "./event_queue.js";

const instances = new WeakMap();
// By key, so that unacknowledged events outlive a remount.
const queues = new Map();
// Even a cached import() resolves only after Streamlit's rendering, so each is called once.
const modules = new Map();

/** Returns the instance of the class that `data.component` names as "path.js#Class". */
export async function mount({ parentElement, data: bytes, setStateValue }) {
  const data = JSON.parse(new TextDecoder().decode(bytes));
  const [path, className] = data.component.split("#");
  if (!modules.has(path)) modules.set(path, import(new URL(`../../${path}`, import.meta.url).href));
  const module = await modules.get(path);
  if (!queues.has(data.key)) queues.set(data.key, new EventQueue());
  const queue = queues.get(data.key);
  if (!instances.has(parentElement)) instances.set(parentElement, new module[className](parentElement, queue, data));
  const instance = instances.get(parentElement);
  queue.connect(setStateValue, data.ack);
  instance.update(data);
  return instance;
}
