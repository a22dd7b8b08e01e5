// The task page of a worker who came by link. Submit puts the answers in the phone's store and shows
// the next task, which is there already. One request then delivers them and fetches another.
const panel = one("[data-phone]");
const phone = {
  page: panel && panel.dataset.phone,
  tasks: [], // this worker's in this campaign, as last read
  others: [],
  current: null, // on the screen
  submitted: null, // the latest, on this visit
  orders: {}, // more, offline and give_back, until the server has heard them
  heard: {}, // and then until the page has acted on them
  total: null,
  recount: false, // the service worker may have delivered answers meanwhile
  trouble: "", // why the last request failed
  notice: "", // what came of the last order
};
// The server gives an untouched task to someone else after three minutes. Work that is done
// sooner than this needs no request of its own to say that it has begun.
const TELL_AFTER = 60 * 1000;
const draftOf = ({ page, name }) => draftKey(`${page.split("/")[4]}:${parseInt(name)}`);
const homeOf = (page) => page.replace(/c\/\w+\/tasks\/$/, "");
const isOpen = ({ state }) => state === "todo" || state === "fix";
let [touched, told, tellAt, lastTurn, talking, due] = [false, false, 0, Promise.resolve(), false, false];
let shownMedia = [];

// Replies and taps change the same things, so they take turns.
const inTurn = (step) => (lastTurn = lastTurn.catch(() => {}).then(step));
const isBegun = (task) => Boolean(recall(draftOf(task))) || (touched && task.key === (phone.current || {}).key);

async function reread() {
  const tasks = await store.all();
  phone.tasks = tasks.filter(({ page }) => page === phone.page);
  phone.others = tasks.filter(({ page }) => page !== phone.page);
  lasts = await store.lasts();
}

function show(task) {
  const parsed = make("template", { innerHTML: task ? task.html : "" }).content;
  shownMedia.splice(0).forEach(URL.revokeObjectURL);
  for (const media of all("[src]", parsed)) {
    const kept = (task.media || {})[media.getAttribute("src")];
    if (kept) shownMedia.push((media.src = URL.createObjectURL(kept)));
  }
  one("[data-answers]").textContent = "";
  one("[data-answers]").append(parsed);
  phone.current = task;
  [touched, told, tellAt] = [Boolean(task) && Boolean(recall(draftOf(task))), false, Date.now() + TELL_AFTER];
  if (task && !task.offline) timeNote.hide();
  else timeNote.show(task ? task.note : "", task && task.received);
  history.replaceState(null, "", task ? `${homeOf(task.page)}${parseInt(task.name)}/` : phone.page);
  scrollTo(0, 0);
  if (task) announceTask();
}

// A refused task comes first, unless that would interrupt someone.
function showBest() {
  const { current, tasks } = phone;
  const now = current && tasks.find(({ key }) => key === current.key);
  const refused = tasks.find(({ state }) => state === "fix");
  const stays = now && isOpen(now) && (!refused || now.state === "fix" || touched);
  const best = stays ? now : refused || tasks.filter(isOpen).find(isBegun) || tasks.find(isOpen) || null;
  const changed = stays ? parseInt(now.shape) !== parseInt(current.shape) : best || current;
  if (changed) show(best);
  else phone.current = best;
  showTaskList();
  return Boolean(changed && best);
}

function submit(event) {
  event.preventDefault();
  const [form, task] = [event.target, phone.current];
  if (form.sending || !passesRules(form)) return;
  form.sending = true;
  const answers = { state: "waiting", fields: [...new FormData(form)], seconds: secondsWorked(), time: Date.now() };
  inTurn(async () => {
    await store.change(task.key, (now) => ({ ...task, ...now, ...answers }));
    await reread();
    Object.assign(phone, { submitted: task, notice: "" });
    phone.orders.more = !task.offline;
    for (const readBack of all("main > .paid-to")) readBack.remove();
    showBest();
    talk();
  });
}

function question() {
  const { current, tasks, orders, heard } = phone;
  const unsent = tasks.filter(({ state }) => isOpen({ state }) || state === "waiting");
  const ahead = current ? !current.offline && tasks.filter(isOpen).length < 2 : heard.more && !heard.stop;
  return {
    have: unsent.map(({ name, shape }) => `${name}:${shape}`).join(" ") || " ",
    showing: current && current.name,
    working: current && touched && timeNote.name !== "kept" && "1",
    more: (ahead || orders.more) && !orders.give_back && "1",
    offline: orders.offline && "1",
    total: (phone.total === null || phone.recount) && "1",
    give_back: orders.give_back,
  };
}

async function take(reply, asked, sent) {
  if (reply.sent && reply.sent.state === "sent") forget(draftOf(sent));
  phone.submitted = phone.submitted || sent; // Its receipt may ask for a payee.
  if ("total" in reply) phone.total = reply.total;
  else if (phone.total !== null && reply.sent) phone.total += reply.sent.earned || 0;
  for (const given of reply.tasks || []) await keepTask(given);
  await reread();
  if (phone.tasks.some((task) => isWaiting(task) && (reply.tasks || []).some(({ name }) => name === task.name))) due = true;
  for (const task of phone.tasks.filter(({ name }) => (reply.gone || []).includes(name))) {
    if (!isBegun(task)) await store.change(task.key, (now) => (now && now.state === "todo" ? null : now));
  }
  await reread();
  const another = showBest();
  if (phone.current && reply.showing === phone.current.name) {
    timeNote.show(reply.time);
    // The note is at the top, and they may be writing far below it.
    if (timeNote.name === "gone" && asked.working) one("[data-time]").scrollIntoView();
  } else if (phone.current && !phone.current.offline && (another || (touched && !asked.working && timeNote.name === ""))) due = true;
  if (reply.unknown) timeNote.sayLate(panel.dataset.late);
}

// The server says that this task is unanswered.
function keepTask({ name, time, ...given }) {
  const task = { ...given, name, page: phone.page, key: phone.page + name, note: time, received: Date.now(), time: Date.now() };
  return store.change(task.key, (now) => {
    if (!now) return { ...task, state: "todo" };
    // It has been restored from a backup, or spoke before the answers came. A repeat does no harm.
    if (!isOpen(now)) return { ...now, state: "waiting" };
    if (now.state === "todo" || parseInt(now.shape) !== parseInt(task.shape)) return { ...now, ...task };
    // A refusal's messages are worth more than a fresh copy.
    return { ...now, ...task, html: now.html };
  });
}

async function round() {
  // Another tab may have finished the task on this one's screen.
  await inTurn(() => reread().then(showBest));
  const { orders } = phone;
  let answered;
  const ask = async (task) => {
    const [asked, heardOrders] = [question(), { ...orders }];
    const reply = await exchange(phone.page, task, Object.entries(asked).filter(([, value]) => value));
    for (const name of Object.keys(heardOrders)) if (orders[name] === heardOrders[name]) delete orders[name];
    Object.assign(phone.heard, heardOrders);
    [phone.trouble, answered] = ["", true];
    await inTurn(() => take(reply, asked, task));
    if (asked.working) told = true;
  };
  const waiting = phone.tasks.filter(isWaiting);
  const failure = await sendEach(waiting, ask).catch((error) => error);
  if (failure && !failure.status) throw failure;
  if (!answered) await ask();
  afterOrders(phone.heard);
  phone.heard = {};
  keepMedia();
  if (failure) throw failure;
  phone.recount = false;
  await sendEach(phone.others.filter(isWaiting));
}

// Talks to the server until there is nothing more to say.
async function talk() {
  due = true;
  if (talking) return dispatchEvent(new Event("online"));
  talking = true;
  await patiently(async () => {
    while (due) {
      due = false;
      await round().catch((error) => {
        due = true;
        phone.trouble = error.status === 500 ? "failed" : "waiting";
        if (Date.now() > timeNote.ends) timeNote.sayLate(panel.dataset.late);
        sendInBackground();
        showTaskList();
        throw error;
      });
    }
    talking = false;
    return true;
  });
}

function atWork() {
  if (!touched || timeNote.name === "renewable") told = false;
  touched = true;
  checkTime();
}

function checkTime(leaving) {
  const mustTell = timeNote.name === "renewable" || (timeNote.name === "untouched" && (leaving || Date.now() >= tellAt));
  if (!talking && ((touched && !told && mustTell) || Date.now() > timeNote.ends)) talk();
}

async function startPhone() {
  const [holder, form] = [one("[data-answers]"), one("[data-task]")];
  holder.addEventListener("submit", submit);
  // The second of a double tap would land on the next task.
  holder.addEventListener("click", (event) => event.detail > 1 && !touched && event.target.matches(".button") && event.preventDefault());
  holder.addEventListener("input", atWork);
  holder.addEventListener("focusin", ({ target }) => target.matches("textarea, input") && atWork());
  onTask((form) => (form.dataset.script = ""));
  if (form) {
    const name = `${form.dataset.task.split(":")[1]}-${form.elements.task.value}`;
    const shape = String(all(".row", form).length);
    phone.current = { key: phone.page + name, page: phone.page, name, shape, html: holder.innerHTML, state: "todo", time: Date.now() };
    announceTask();
    touched = Boolean(recall(draftOf(phone.current)));
    timeNote.show();
  }
  await inTurn(async () => {
    const opened = phone.current;
    if (opened) await keepTask({ name: opened.name, shape: opened.shape, html: opened.html, time: one("[data-time]").innerHTML });
    await tidyStore();
    await reread();
    const kept = opened && phone.tasks.find(({ key }) => key === opened.key);
    if (kept && kept.state === "fix") show(kept);
    showBest();
  });
  if (document.readyState !== "complete") await new Promise((loaded) => (addEventListener("load", loaded), setTimeout(loaded, 3000)));
  talk();
  setInterval(checkTime, 5000);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return talk();
    checkTime(true);
    sendInBackground();
  });
}
