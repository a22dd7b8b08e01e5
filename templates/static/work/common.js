// The scripts only improve pages that already work as plain forms.
// They are served as one file, in one scope: see templatetags/scripts.py.
const one = (selector, root = document) => root.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const HOUR = 3600 * 1000;
const KEPT_FOR = 40 * 24 * HOUR; // longer than tasks can be taken offline

// Each task's form is new, but the page around it may stay.
const onTask = (prepare) => document.addEventListener("task-shown", () => prepare(one("[data-task]")));
const announceTask = () => document.dispatchEvent(new Event("task-shown"));

// Storage throws in some frames and private windows; the page then simply forgets.
const safely = (use) => {
  try {
    return use(localStorage);
  } catch (error) {
    return null;
  }
};
const recall = (key) => safely((storage) => JSON.parse(storage.getItem(key)));
const keep = (key, value) => safely((storage) => storage.setItem(key, JSON.stringify(value)));
// A draft's recordings are in a database of its name: see takes.js.
const forget = (key) => safely((storage) => storage.getItem(key) && (storage.removeItem(key), indexedDB.deleteDatabase(key)));

// A signal that ends a request.
function within(seconds) {
  const stop = new AbortController();
  setTimeout(() => stop.abort(), 1000 * seconds);
  return stop.signal;
}

// Try until it works: soon at first, and at once when the phone says that it is back online.
async function patiently(attempt) {
  for (let wait = 2000; ; wait = Math.min(2 * wait, 30000)) {
    const result = await attempt().catch(() => null);
    if (result) return result;
    await new Promise((again) => {
      setTimeout(again, wait);
      addEventListener("online", again, { once: true });
    });
  }
}

// A tunnel or a Wi-Fi login page answers too, when our server cannot.
const isOurs = (reply) => reply.headers.has("X-Worker-Page") && reply.status < 500;

// Posts [name, value] pairs, and gives a large upload time at 16 kbit/s.
function post(address, fields, options) {
  const size = fields.reduce((sum, [, value]) => sum + (value.size || 0), 0);
  const body = size ? new FormData() : new URLSearchParams();
  for (const [name, value] of fields) if (value.size !== 0) body.append(name, value);
  return fetch(address, { method: "POST", body, signal: within(30 + size / 2000), ...options });
}
