// The review queue from the keyboard. With nothing ticked, a verdict is on the outlined card.
const queue = document.querySelector("[data-queue]");
const cards = [...queue.querySelectorAll("[data-assignment]")];
const tick = (card) => card.querySelector("[name=chosen]");
let at = 0;

function go(to, scroll = true) {
  cards[at].classList.remove("current");
  at = Math.max(0, Math.min(to, cards.length - 1));
  cards[at].classList.add("current");
  if (scroll) {
    cards[at].focus({ preventScroll: true });
    cards[at].scrollIntoView();
  }
}

const press = (verdict) => queue.querySelector(`[name=verdict][value=${verdict}]`)?.click();
const KEYS = {
  j: () => go(at + 1),
  k: () => go(at - 1),
  x: () => tick(cards[at]).click(),
  "*": () => queue.querySelector("[data-all]").click(),
  a: () => press("approve"),
  e: () => press("exclude"),
  r: () => queue.elements.reason.focus(),
};

if (queue.elements.reason) {
  // After a verdict the page comes back, and the outline stays where it was.
  const place = Number(sessionStorage.getItem("review-place"));
  sessionStorage.removeItem("review-place");
  go(place, place > 0);
  cards.forEach((card, n) => card.addEventListener("click", () => go(n, false)));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") return go(at);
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
    if (!cards.some((card) => tick(card).checked)) {
      tick(cards[at]).checked = true;
      sessionStorage.setItem("review-place", at);
    }
  });
}
