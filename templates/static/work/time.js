// The note about a task's deadline. `name` is the promise that it makes, and `ends` when it runs out.
const timeNote = {
  name: "",
  ends: Infinity,

  // With no `html`, it reads the note that the page came with.
  show(html, received = Date.now()) {
    const holder = one("[data-time]");
    if (html !== undefined) holder.innerHTML = html;
    holder.classList.remove("unknown");
    const { promise = "", seconds = 0 } = (one("[data-promise]", holder) || { dataset: {} }).dataset;
    this.name = promise;
    this.ends = Number(seconds) ? received + 1000 * seconds + 1000 : Infinity;
    for (const time of all("time", holder)) {
      const moment = new Date(time.dateTime);
      const day = moment - Date.now() > 12 * HOUR ? { day: "numeric", month: "short" } : {};
      time.textContent = moment.toLocaleString(document.documentElement.lang, { ...day, hour: "numeric", minute: "2-digit" });
    }
  },

  // Until the server tells. It keeps its room, so that the page does not jump.
  hide() {
    one("[data-time]").classList.add("unknown");
    [this.name, this.ends] = ["", Infinity];
  },

  // The time is up, and the server cannot be asked what that means.
  sayLate(text) {
    one("[data-time]").textContent = "";
    one("[data-time]").append(make("p", { className: "note", textContent: text }));
  },
};
