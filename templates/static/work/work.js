// Everything here only improves pages that already work as plain forms.
(() => {
  const one = (selector, root = document) => root.querySelector(selector);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const WEEK = 7 * 24 * 3600 * 1000;

  // Storage throws in some frames and private windows; the page then simply forgets.
  const safely = (use) => {
    try {
      return use(localStorage);
    } catch (error) {
      return null;
    }
  };
  const recall = (key) => safely((store) => JSON.parse(store.getItem(key)));
  const keep = (key, value) => safely((store) => store.setItem(key, JSON.stringify(value)));
  const forget = (key) => safely((store) => store.removeItem(key));

  function rememberWorker() {
    if (document.body.dataset.remember) keep("worker", document.body.dataset.remember);
    const home = recall("worker");
    if (!home) return;
    if (one("[data-notice=bad_link]") && location.pathname.startsWith(home)) forget("worker");
    const form = one("[data-open-link]");
    if (!form) return;
    const note = one("[data-returning]");
    form.action = `${home}c/${form.dataset.openLink}/`;
    const link = Object.assign(one("[data-home]"), { href: home });
    note.hidden = link.hidden = false;
    one("button", note).onclick = () => {
      forget("worker");
      form.removeAttribute("action");
      note.hidden = link.hidden = true;
      one(".button", form).focus();
    };
  }

  function play(video) {
    const original = one("a", video.parentNode);
    const fallBack = () => {
      if (!original) return (video.controls = true);
      const { width, height } = video;
      const alt = video.getAttribute("aria-label");
      video.replaceWith(Object.assign(new Image(), { src: original.href, width, height, alt }));
      original.remove();
    };
    if (original) original.onclick = (event) => (event.preventDefault(), fallBack());
    video.onerror = fallBack;
    if (video.error) return fallBack();
    video.onclick = () => (video.controls = true);
    // Power saving forbids autoplay. A play button costs less data than the GIF.
    Promise.resolve(video.play()).catch((error) => {
      if (error.name === "NotAllowedError") video.controls = true;
    });
  }

  function keepDraft(form) {
    const key = `draft:${form.dataset.task || location.href}`;
    const inputs = all("textarea, input[type=radio]", form);
    const { answers = {} } = recall(key) || {};
    for (const input of inputs.filter(({ name }) => name in answers)) {
      if (input.type === "radio") input.checked = input.value === answers[input.name];
      else input.value = answers[input.name];
    }
    const save = () => {
      for (const input of inputs) if (input.type !== "radio" || input.checked) answers[input.name] = input.value;
      keep(key, { answers, time: Date.now() });
    };
    form.addEventListener("input", save);
    form.addEventListener("change", save);
  }

  function dropDrafts() {
    const receipt = one("[data-sent]");
    if (receipt) forget(`draft:${receipt.dataset.sent}`);
    for (const key of safely(Object.keys) || []) {
      if (key.startsWith("draft:") && Date.now() - (recall(key) || {}).time > WEEK) forget(key);
    }
  }

  function showProgress(form) {
    const marks = all(".progress i", form);
    const answered = (input) => !input.hasAttribute("aria-invalid") && form.elements[input.name].value.trim();
    const update = ({ target }) => {
      // The message stays to be read, but no longer accuses text that has changed.
      for (const input of all(`[name="${target.name}"][aria-invalid]`, form)) input.removeAttribute("aria-invalid");
      for (const error of all(`[id="${target.name}_error"]`, form)) error.classList.add("edited");
      all(".row", form).forEach((row, n) => {
        marks[n].classList.toggle("done", all("textarea, input[type=radio]", row).every(answered));
      });
    };
    form.addEventListener("input", update);
    form.addEventListener("change", update);
    update({ target: {} });
    one(".progress", form).hidden = false;
  }

  // A sentence has no line breaks, so Enter moves on.
  function enterMovesOn(form) {
    const boxes = all("textarea", form);
    form.addEventListener("beforeinput", (event) => {
      if (!/^insert(LineBreak|Paragraph)$/.test(event.inputType) || event.isComposing) return;
      event.preventDefault();
      const next = boxes[boxes.indexOf(event.target) + 1];
      (next || one(".bar .button", form)).focus();
      if (next) next.closest(".row").scrollIntoView();
    });
  }

  // Leaving the page on a dead connection would show the browser's error, so the answers go first,
  // until they arrive. The server stores a repeated submission once.
  function sendPatiently(form) {
    const status = one(".status", form);
    let busy = false;
    const arrived = async () => {
      const stop = new AbortController();
      setTimeout(() => stop.abort(), 30000);
      const body = new URLSearchParams(new FormData(form));
      const request = fetch(form.action, { method: "POST", body, redirect: "manual", signal: stop.signal });
      return request.then((reply) => reply.status < 500, () => false);
    };
    form.addEventListener("submit", async (event) => {
      if (!window.AbortController) return;
      event.preventDefault();
      if (busy) return dispatchEvent(new Event("online"));
      busy = true;
      status.textContent = status.dataset.sending;
      for (let wait = 2000; !(await arrived()); wait = Math.min(2 * wait, 30000)) {
        status.textContent = status.dataset.waiting;
        await new Promise((again) => {
          setTimeout(again, wait);
          addEventListener("online", again, { once: true });
        });
      }
      busy = false;
      form.submit();
    });
    addEventListener("pageshow", () => (status.textContent = ""));
  }

  function offerTyping(form, panel) {
    const toggle = one("input", panel);
    let loading;
    let attempts = 0;
    const load = async () => {
      // A browser remembers a failed import, so a retry needs another address.
      const address = panel.dataset.typing + (attempts ? `?${attempts}` : "");
      loading = loading || import(address).then((module) => module.start(form, panel));
      const typing = await loading.catch(() => null);
      one("p", panel).textContent = typing ? "" : panel.dataset.failed;
      if (!typing) [loading, toggle.checked, attempts] = [null, false, attempts + 1];
      return typing;
    };
    toggle.onchange = () => {
      keep("typing", toggle.checked);
      if (toggle.checked) load();
    };
    toggle.checked = Boolean(recall("typing"));
    if (toggle.checked) load();
    panel.hidden = false;

    for (const box of all("textarea", form)) {
      const offer = Object.assign(document.createElement("button"), { type: "button", className: "convert" });
      offer.textContent = panel.dataset.convert;
      offer.onclick = async () => {
        const typing = await load();
        if (typing) typing.convertAll(box);
        else panel.scrollIntoView();
      };
      const update = () => (offer.hidden = !isRomanised(box.value));
      box.addEventListener("input", update);
      box.parentNode.append(offer);
      update();
    }
  }

  // English would convert too, into nonsense that passes for the right script.
  function isRomanised(text) {
    const words = text.toLowerCase().split(/[\s.,!?]+/).filter(Boolean);
    const latin = words.filter((word) => /^[a-z]+$/.test(word));
    const english = latin.filter((word) => /^(an?|the|is|are|and|with|of|on|in|at|his|her|two|.{2,}ing)$/.test(word));
    return latin.length > 1 && 2 * latin.length >= words.length && 3 * english.length < latin.length;
  }

  rememberWorker();
  dropDrafts();
  all("video").forEach(play);
  const task = one("[data-task]");
  if (task) {
    keepDraft(task);
    showProgress(task);
    enterMovesOn(task);
    sendPatiently(task);
    if (one("[data-typing]")) offerTyping(task, one("[data-typing]"));
  }
  if (one("form[data-auto]")) one("form[data-auto]").submit();
})();
