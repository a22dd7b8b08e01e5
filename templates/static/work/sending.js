// Delivering the answers that wait on this phone. The server stores a repeat once, so every page
// and the service worker may try. views/phone.py is the other side.

// Throws if nothing came of it; the error's `status` is that of any reply.
async function exchange(page, task, asked = []) {
  const answers = task ? [...task.fields, ["answers", task.name], ["seconds", task.seconds]] : [];
  const response = await post(`${page}send/`, [...answers, ...asked]);
  if (!isOurs(response)) throw Object.assign(new Error("Not delivered."), { status: response.status });
  // The server does not know the link, perhaps only because it has the wrong data just now.
  const reply = response.ok ? await response.json() : { unknown: true, sent: { state: "lost", html: "", again: true } };
  if (task) {
    const done = reply.sent.state === "sent" ? { media: {} } : {};
    const isIt = (now) => now && now.time === task.time && now.state === task.state;
    await store.change(task.key, (now) => (isIt(now) ? { ...now, again: false, ...reply.sent, ...done, time: now.time } : now));
  }
  return reply;
}

// One task that the server fails on must not hold up the rest.
async function sendEach(tasks, send = (task) => exchange(task.page, task)) {
  let failure;
  for (const task of tasks) {
    await send(task).catch((error) => {
      if (!error.status) throw error;
      failure = error;
    });
  }
  if (failure) throw failure;
}

const isWaiting = ({ state }) => state === "waiting";
const isUnsent = (task) => isWaiting(task) || task.state === "fix" || task.again;
