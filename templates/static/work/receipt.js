// Reloading a marketplace's page restarts its frame. Starting again with the same receipt
// returns to the same visit, with its draft or its finished answers.
try {
  const input = document.querySelector("[data-turn]");
  const key = `draft:turn:${input.dataset.turn}`;
  input.value = (JSON.parse(localStorage.getItem(key)) || {}).receipt || input.value;
  localStorage.setItem(key, JSON.stringify({ receipt: input.value, time: Date.now() }));
} catch (error) {
  // Without storage, a reload starts a new visit.
}
