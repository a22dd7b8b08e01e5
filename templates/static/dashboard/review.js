// The review queue from the keyboard. With nothing ticked, a verdict is on the outlined card.
const queue = document.querySelector("[data-queue]");
const cards = [...queue.querySelectorAll("[data-assignment]")];
const tick = (card) => card.querySelector("[name=chosen]");
let at = -1; // no card

function go(to, scroll = true) {
  cards[at]?.classList.remove("current");
  at = Math.max(0, Math.min(to, cards.length - 1));
  cards[at].classList.add("current");
  if (scroll) {
    cards[at].focus({ preventScroll: true });
    cards[at].scrollIntoView();
  }
}

function press(verdict) {
  queue.elements.reason.value = ""; // It was typed for a rejection that was not made.
  queue.querySelector(`[name=verdict][value=${verdict}]`)?.click();
}

// Plays these one after another, in place of whatever is playing.
function play([audio, ...rest]) {
  for (const each of queue.querySelectorAll("audio")) {
    each.pause();
    each.onended = null;
  }
  if (!audio) return;
  Object.assign(audio, { currentTime: 0, onended: () => play(rest) });
  audio.play().catch(() => {});
}
const sounds = (root = cards[Math.max(at, 0)]) => [...(root?.querySelectorAll("audio") ?? [])];
const soundsOf = (n) => sounds(cards[Math.max(at, 0)]?.querySelectorAll(".answer")[n] ?? null);

const KEYS = {
  ...Object.fromEntries([..."123456789"].map((key, n) => [key, () => play(soundsOf(n))])),
  p: () => play(sounds(queue).some((audio) => !audio.paused) ? [] : sounds()),
  j: () => go(at + 1),
  k: () => go(at - 1),
  x: () => cards[at] && tick(cards[at]).click(),
  "*": () => queue.querySelector("[data-all]").click(),
  a: () => press("approve"),
  e: () => press("exclude"),
  r: () => queue.elements.reason.focus(),
};

// After a verdict the page comes back, and the outline stays where it was.
const place = sessionStorage.getItem("review-place");
sessionStorage.removeItem("review-place");

if (queue.elements.reason) {
  if (place > 0) document.querySelector(".messages")?.classList.add("floating");
  // Work that is decided already must be picked first, so a stray key changes nothing.
  if (queue.dataset.queue === "held" || (place && cards[place])) go(Number(place), place > 0);
  cards.forEach((card, n) => card.addEventListener("click", () => go(n, false)));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      queue.elements.reason.value = "";
      return cards[at] ? go(at) : queue.elements.reason.blur();
    }
    const typing = event.target.matches("input:not([type=checkbox]), select, textarea");
    const held = event.repeat && !"jk".includes(event.key);
    if (typing || held || event.ctrlKey || event.metaKey || event.altKey || !KEYS[event.key]) return;
    event.preventDefault();
    KEYS[event.key]();
  });
  // Enter on a tick box would otherwise press the first button, which rejects.
  queue.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("[type=checkbox]")) event.preventDefault();
  });
  queue.addEventListener("submit", (event) => {
    if (event.submitter.value === "reject" && !queue.elements.reason.value.trim()) {
      event.preventDefault();
      return queue.elements.reason.focus();
    }
    if (cards[at] && !cards.some((card) => tick(card).checked)) {
      tick(cards[at]).checked = true;
      sessionStorage.setItem("review-place", at);
    }
  });
}
