// Sends waiting answers when the signal returns, and opens the task page when there is none.
// offline.js fills the caches: one for each task page, under that page's address.
addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("sync", (event) => event.waitUntil(store.all().then((tasks) => sendEach(tasks.filter(isWaiting)))));

// The network if it answers soon and is ours, or else what was kept.
async function fresh(request, kept, seconds, isGood) {
  if (!kept) return fetch(request);
  const slow = new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  const reply = await Promise.race([fetch(request).catch(() => null), slow]);
  return reply && isGood(reply) ? reply : kept;
}

// Any of a worker's addresses leads to their tasks, and an open link to those used last.
async function taskPage(path) {
  const [, home = "/w/"] = /^(\/w\/[^/]+\/)/.exec(path) || [];
  const [campaign = ""] = /\/c\/\w+\//.exec(path) || [];
  const tasks = (await store.all()).filter(({ page }) => page.startsWith(home) && page.includes(campaign));
  const asked = (task) => Number(path === task.page || path === `${home}${parseInt(task.name)}/`);
  for (const { page } of tasks.sort((a, b) => asked(b) - asked(a) || b.time - a.time)) {
    const kept = await caches.match(page);
    if (kept) return kept;
  }
  return caches.match(path);
}

addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname, searchParams } = new URL(request.url);
  if (request.method !== "GET") return;
  if (request.mode === "navigate" && /^\/[wcs]\//.test(pathname)) {
    const isGood = (reply) => reply.type === "opaqueredirect" || isOurs(reply);
    event.respondWith(taskPage(pathname).then((kept) => fresh(request, kept, 8, isGood)));
  } else if (searchParams.has("v") && /^\/(static\/work\/|\w+\.js)/.test(pathname)) {
    event.respondWith(caches.match(request).then((kept) => kept || fetch(request)));
  } else if (/^\/(static\/work|c)\//.test(pathname)) {
    event.respondWith(caches.match(request, { ignoreSearch: true }).then((kept) => fresh(request, kept, 3, ({ ok }) => ok)));
  }
});
