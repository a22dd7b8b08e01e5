// Playing: one sound at a time, by big buttons, and for a transcriber by key too.
document.addEventListener("play", ({ target }) => target.matches("audio") && all("audio").forEach((other) => other !== target && other.pause()), true);

function playFromStart(audio, speed = 1) {
  if (audio.error) audio.load(); // The signal may be back.
  [audio.currentTime, audio.playbackRate] = [0, speed];
  audio.play().catch(({ name }) => name !== "AbortError" && (audio.controls = true));
}

function playButton(audio, label) {
  const button = make("button", { type: "button", className: "round play" });
  button.setAttribute("aria-label", label);
  button.onclick = () => (audio.paused ? playFromStart(audio) : audio.pause());
  audio.onplay = audio.onpause = audio.onemptied = () => button.classList.toggle("stop", !audio.paused);
  audio.controls = false;
  return button;
}

function startPlayers(form) {
  for (const player of form ? all(".player:not([data-ready])", form) : []) {
    const [audio, buttons, progress] = ["audio", ".pair", "progress"].map((each) => one(each, player));
    const box = one("textarea", player.parentNode);
    [player.dataset.ready, audio.controls, buttons.hidden, progress.hidden] = ["", false, false, false];
    audio.ontimeupdate = () => (progress.value = audio.currentTime / audio.duration || 0);
    for (const button of all("button", buttons)) {
      button.onmousedown = (event) => event.preventDefault(); // The phone's keyboard stays up.
      button.onclick = () => playFromStart(audio, Number(button.dataset.speed));
    }
    // Enter moves to the next box, and so plays the next recording.
    box.addEventListener("focus", () => !box.value && !audio.played.length && playFromStart(audio));
  }
}

// By the key's place, which is the same in every keyboard layout.
document.addEventListener("keydown", (event) => {
  const place = { KeyR: 0, KeyS: 1 }[event.code];
  const buttons = all(".player button", event.target.closest(".row") || document);
  if (!event.altKey || event.ctrlKey || event.metaKey || !buttons[place]) return;
  event.preventDefault();
  buttons[place].click();
});

for (const aloud of all("[data-aloud]")) aloud.prepend(playButton(one("audio", aloud), aloud.dataset.aloud));
onTask(startPlayers);
startPlayers(one("[data-task]"));
