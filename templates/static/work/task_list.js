// The card above the task: earnings, what became of the last answers, and each task on this phone.
const part = (name) => one(`[data-${name}]`, panel);
const setHtml = (element, html) => element.html !== html && (element.innerHTML = element.html = html);
let lasts = false; // whether the store outlives the page

const drop = (tasks) =>
  inTurn(async () => {
    for (const { key } of tasks) await store.change(key, () => null);
    await reread();
    showBest();
  });

function entry(task, number) {
  const words = panel.dataset;
  const item = make("li");
  item.dataset.state = task.state;
  const label = `${number}. ${words[task.state === "sent" ? "sentLabel" : task.state]}`;
  const onclick = () => inTurn(() => (show(task), showTaskList(), talk(), null));
  const isShown = task.key === (phone.current || {}).key;
  item.append(isOpen(task) && !isShown ? make("button", { type: "button", className: "link", textContent: label, onclick }) : make("b", { textContent: label }));
  if (isShown) item.setAttribute("aria-current", "true");
  const told = make("template", { innerHTML: isOpen(task) || isWaiting(task) ? "" : task.html }).content;
  item.append(...(task.state === "sent" ? all(".sent > :not(:first-child), .sent > .error", told) : told.children));
  if (task.state === "lost") {
    for (const [name, text] of task.fields) if (name.startsWith("text-") && text) item.append(make("p", { className: "shown", dir: "auto", textContent: text }));
    if (!task.again) item.append(make("button", { type: "button", className: "link", textContent: words.remove, onclick: () => drop([task]) }));
  }
  return item;
}

function status() {
  const [words, sending] = [panel.dataset, one("[data-answers]").dataset];
  const { tasks, trouble, orders, notice } = phone;
  const has = (state) => tasks.some((task) => task.state === state && task.key !== (phone.current || {}).key);
  if (has("waiting")) return trouble === "waiting" && lasts && background ? words.keptHere : sending[trouble || "sending"];
  if (trouble && (orders.offline || orders.give_back || (orders.more && !phone.current))) return words.noSignal;
  return words[notice] || (has("fix") ? words.fix : has("lost") ? words.lost : "");
}

function showTaskList() {
  const { tasks, current, submitted, total } = phone;
  const { currency, most } = panel.dataset;
  const top = () => one("[data-answers]").getBoundingClientRect().top;
  const before = top();
  const sum = one(".total", panel);
  sum.hidden = !(currency && (total || (total === 0 && submitted)));
  if (!sum.hidden) one("b", sum).textContent = total.toLocaleString(document.documentElement.lang, { style: "currency", currency });
  const last = submitted && tasks.find(({ key, state }) => key === submitted.key && state === "sent");
  setHtml(part("receipt"), last ? last.html : "");
  all("[data-own-link]", panel).forEach(keepLink);
  part("status").textContent = status();

  const away = tasks.filter(({ offline }) => offline);
  const troubled = tasks.some((task) => ["fix", "lost"].includes(task.state) && task.key !== (current || {}).key);
  const list = part("list");
  list.hidden = !(away.length || troubled || (phone.trouble && tasks.some(isWaiting)));
  if (troubled || !current) list.open = true;
  else if (list.wasOpened) list.open = false;
  list.wasOpened = troubled || !current;
  one("span", list).textContent = `(${tasks.filter((task) => !isOpen(task)).length}/${tasks.length})`;
  one("ol", list).textContent = "";
  if (!list.hidden) one("ol", list).append(...tasks.map((task, n) => entry(task, n + 1)));

  const unbegun = (task) => task.state === "todo" && !isBegun(task);
  part("give-back").hidden = !away.some(unbegun);
  part("more").hidden = Boolean(current) || tasks.some(isWaiting);
  part("stop").hidden = !(submitted && current && !current.offline);
  if (part("take")) part("take").hidden = !lasts || away.filter(isOpen).length > most / 2 || phone.notice === "loading";
  panel.hidden = false;
  panel.hidden = !panel.innerText.trim();
  // A receipt that comes late must not push away the box that they are writing in.
  if (one("[data-answers]").contains(document.activeElement)) scrollBy(0, top() - before);
}

// What follows once the server has heard an order.
function afterOrders({ more, offline, stop, explain }) {
  const { tasks, current, submitted, page } = phone;
  const finished = !current && tasks.every(({ state }) => state === "sent");
  if (offline) getReady();
  else if (stop) location.assign(`${homeOf(page)}?stay`);
  else if (explain && !current) location.assign(page.replace(/tasks\/$/, ""));
  else if (more && finished && submitted) location.assign(`${homeOf(page)}${parseInt(submitted.name)}/?saved`);
}

function order(orders, notice = "") {
  Object.assign(phone.orders, orders);
  phone.notice = notice;
  showTaskList();
  talk();
}

function startTaskList() {
  const unbegun = (away) => phone.tasks.filter((task) => task.state === "todo" && Boolean(task.offline) === away && !recall(draftOf(task)));
  // They are dropped first, so that nobody works on a task that the server may have given away.
  const giveBack = (tasks, orders) => drop(tasks).then(() => order({ give_back: tasks.map(({ name }) => name).join(" ") || " ", ...orders }));
  // A task that they leave because its pay has gone would come back after every Submit.
  one("#more-time").onsubmit = (event) => {
    if (timeNote.name !== "gone") return;
    event.preventDefault();
    event.target.action = one("[data-time] button").formAction;
    drop([phone.current]).then(() => event.target.submit());
  };
  part("more").onclick = () => order({ more: true, explain: true });
  part("stop").onclick = () => giveBack(unbegun(false), { stop: true });
  part("give-back").onclick = () => giveBack(unbegun(true));
  if (part("take")) part("take").onclick = () => order({ offline: true }, "loading");
  // Only a service worker can send once the page has gone.
  addEventListener("beforeunload", (event) => phone.tasks.some(isWaiting) && !(lasts && background) && event.preventDefault());
}
