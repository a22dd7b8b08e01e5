// Having everything on the phone before it is needed: clips, the page itself, and a service worker.
let background; // a registration that can send answers after the page has closed
let fetchingMedia = Promise.resolve(true);

function register(scope) {
  const active = (registration) =>
    new Promise((resolve) => {
      const check = () => (registration.active ? resolve(registration) : setTimeout(check, 50));
      check();
    });
  return navigator.serviceWorker.register("/service-worker.js", { scope }).then(active);
}

// Asked only when the page cannot send, or each task would be sent twice.
function sendInBackground() {
  if (!(background && phone.tasks.some(isWaiting))) return;
  phone.recount = true;
  background.sync.register("send").catch(() => {});
}

async function fetchOurs(address) {
  const reply = await fetch(address, { signal: within(300) });
  if (!reply.ok || (/html/.test(reply.headers.get("Content-Type")) && !isOurs(reply))) throw reply;
  return reply;
}

// Resolves to whether every unfinished task has its clips.
function keepMedia() {
  const keepFor = async ({ key, html, media = {} }) => {
    const addresses = all("[src]", make("template", { innerHTML: html }).content).map((each) => each.getAttribute("src"));
    const missing = addresses.filter((address) => !media[address]);
    // A file that the server has lost must not hold up the rest. A tunnel that is down says 404 too.
    const unlessLost = (error) => (error.status === 404 ? fetchOurs(phone.page).then(() => null) : Promise.reject(error));
    const blobs = await Promise.all(missing.map((address) => fetchOurs(address).then((reply) => reply.blob(), unlessLost)));
    const added = Object.assign({}, ...missing.map((address, n) => ({ [address]: blobs[n] })));
    if (missing.length) await store.change(key, (now) => now && (now.state === "sent" ? now : { ...now, media: { ...now.media, ...added } }));
  };
  fetchingMedia = fetchingMedia.then(async () => {
    let whole = true;
    await inTurn(reread);
    // The page has loaded the clips of the task that it shows, which matter again only offline.
    for (const task of phone.tasks.filter((task) => isOpen(task) && (task.offline || task.key !== (phone.current || {}).key))) {
      await keepFor(task).catch(() => (whole = false));
    }
    await inTurn(reread);
    panel.dataset.stocked = whole ? phone.tasks.filter(isOpen).length : "";
    return whole;
  });
  return fetchingMedia;
}

// The page goes in last, so that what it needs is always there.
async function keepPage() {
  await register("/");
  const [page, cache] = await Promise.all([fetchOurs(phone.page), caches.open(phone.page)]);
  const parsed = new DOMParser().parseFromString(await page.clone().text(), "text/html");
  const named = ({ attributes }) => [...attributes].filter(({ name }) => /^src$|-urls?$/.test(name));
  const files = [
    ...all("link[rel=stylesheet]", parsed).map((link) => link.getAttribute("href")),
    ...[].concat(...all("*", parsed).map(named)).map(({ value }) => value),
  ].join(" ").split(/\s+/).filter(Boolean);
  await Promise.all(files.map(async (file) => cache.put(file, await fetchOurs(file))));
  await cache.put(phone.page, page);
  const wanted = [phone.page, ...files].map((file) => new URL(file, location).href);
  for (const request of await cache.keys()) if (!wanted.includes(request.url)) cache.delete(request);
  return true;
}

async function getReady() {
  const say = (notice) => ((phone.notice = notice), showTaskList());
  if (!phone.tasks.some((task) => task.offline && isOpen(task))) return say("none");
  for (const { key, state } of phone.tasks) if (state === "sent") await store.change(key, () => null);
  // Its form may differ offline.
  await inTurn(() => phone.current && !touched && show(phone.current));
  if (navigator.storage && navigator.storage.persist) navigator.storage.persist();
  // Without https there is no service worker. The page comes first, in case the signal goes.
  const reopens = navigator.serviceWorker && (await register("/").catch(() => null)) && (await patiently(keepPage));
  await patiently(keepMedia);
  say(reopens && lasts ? "ready" : "readyIfOpen");
}

// Answers that have not been sent are never dropped.
async function tidyStore() {
  for (const task of await store.all()) {
    const age = Date.now() - task.time;
    const brief = task.state === "sent" || (task.state === "todo" && age > HOUR && !recall(draftOf(task)));
    const isShown = task.key === (phone.current || {}).key;
    if (!isUnsent(task) && !isShown && (age > KEPT_FOR || (brief && !task.offline))) await store.change(task.key, () => null);
    else if (task.again) await store.change(task.key, (now) => now && { ...now, state: "waiting", again: false });
    if (task.state === "sent") forget(draftOf(task));
  }
}

async function forgetTasks(home) {
  for (const task of await store.all()) {
    if (!task.page.startsWith(home) || isUnsent(task)) continue;
    await store.change(task.key, () => null);
    forget(draftOf(task));
  }
  if (window.caches) for (const page of await caches.keys()) if (page.startsWith(home)) caches.delete(page);
}

// With no signal, an open link shows whoever worked last.
function offerOtherPeople() {
  const pages = new Set(phone.others.filter((task) => task.offline && isOpen(task)).map(({ page }) => page));
  for (const page of pages) {
    const person = people.all().find(({ home }) => home === homeOf(page));
    if (!person || page.startsWith(homeOf(phone.page))) continue;
    const textContent = `${panel.dataset.iAm} ${person.nickname || person.name}`;
    part("other-people").append(make("a", { className: "link", href: page, textContent }));
  }
  showTaskList();
}

function startOffline() {
  addEventListener("beforeinstallprompt", (event) => {
    if (!part("install")) return;
    event.preventDefault();
    Object.assign(part("install"), { hidden: false, onclick: () => (event.prompt(), (part("install").hidden = true)) });
  });
  offerOtherPeople();
  if (!navigator.serviceWorker) return;
  // No page has this scope, so workers who stay online never wait for a service worker to wake.
  register("/w/send/").then((registration) => ((background = registration.sync && registration), showTaskList()), () => {});
  // Finishes a download that was cut short, and follows an upgrade of the server.
  if (phone.tasks.some((task) => task.offline && isOpen(task))) keepPage().catch(() => {});
}

// Any other worker page sends what is waiting, and leads to what is unfinished.
async function sendFromAnyPage() {
  const home = document.body.dataset.remember;
  const point = async () => {
    const left = (await store.all()).find((task) => task.page.startsWith(home) && task.state !== "sent" && (task.offline || task.state !== "todo"));
    Object.assign(one("[data-kept]"), { href: left ? left.page : "", hidden: !left });
  };
  await tidyStore();
  await point();
  await patiently(async () => (await sendEach((await store.all()).filter(isWaiting)), true));
  await point();
}
