// Phonetic typing in the sentence boxes. A word is converted when the worker leaves it, and never
// while the phone's keyboard is composing it. Boxes come and go, so the document does the listening.
import { speller } from "./speller.js";

const WORD = /[\p{L}\p{M}]+/gu;
const LATIN = /[A-Za-z]/;
const LONGEST_WORD = 40;
const REMEMBERED = 300; // words

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const isBox = (element) => Boolean(element && element.matches && element.matches("[data-task] textarea"));

function wordsOf(box) {
  const words = [];
  box.value.replace(WORD, (text, from) => words.push({ text, from, to: from + text.length }));
  return words;
}

const wordAt = (box, at) => wordsOf(box).find(({ from, to }) => from <= at && at <= to);
const wordBefore = (box, { from }) => (/([\p{L}\p{M}]+) +$/u.exec(box.value.slice(0, from)) || ["", ""])[1];

function replace(box, { from, to }, text) {
  const caret = box.selectionStart;
  box.setRangeText(text, from, to);
  const moved = caret < from ? caret : Math.max(caret, to) + text.length - (to - from);
  if (document.activeElement === box) box.setSelectionRange(moved, moved);
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

// A map that outlasts a reload, though not the tab: the next person may share this phone.
function lasting(name) {
  const attempt = (use) => {
    try {
      return use(sessionStorage);
    } catch (error) {
      return null;
    }
  };
  const map = new Map(attempt((storage) => JSON.parse(storage.getItem(name))));
  return {
    get: (key) => map.get(key),
    set(key, value) {
      map.delete(key);
      map.set(key, value);
      attempt((storage) => storage.setItem(name, JSON.stringify([...map].slice(-REMEMBERED))));
    },
  };
}

export function start(panel, list, collected) {
  const { script, check } = panel.dataset;
  const spell = speller(script, list, collected);
  const toggle = panel.querySelector("input");
  const typedAs = lasting(`typed:${script}`); // each converted word's keys
  const guesses = lasting(`guesses:${script}`);
  const chosen = new Map(); // the worker's last choice for some keys, which may be to keep them
  const touched = new WeakMap(); // the part of a box that has been typed and not yet converted
  const parts = new WeakMap();
  let composing = false;
  let last = {};

  const placeOf = (box, word) => `${box.form.dataset.task} ${box.name} ${word}`;

  function spellings(box, word, keys) {
    const before = wordBefore(box, word);
    // One key brings several events.
    if (last.keys !== keys || last.before !== before) {
      last = { keys, before, words: [], ...(keys.length <= LONGEST_WORD && spell(keys, before)) };
    }
    const { words, guess } = last;
    return { words: [...new Set([chosen.get(keys), ...words, keys])].filter(Boolean), guess: guess && !chosen.has(keys) };
  }

  // From left to right, so that each word is ranked after the converted one before it.
  function convert(box, wanted) {
    const converts = wordsOf(box).map((word) => LATIN.test(word.text) && wanted(word));
    converts.forEach((yes, n) => {
      if (!yes) return;
      const word = wordsOf(box)[n];
      const { words, guess } = spellings(box, word, word.text);
      typedAs.set(words[0], word.text);
      if (guess) guesses.set(placeOf(box, words[0]), true);
      if (words[0] !== word.text) replace(box, word, words[0]);
    });
  }

  // Converts what has been typed, but for the word that the worker is still in.
  function settle(box, leaving) {
    const range = touched.get(box);
    if (!range || !toggle.checked || (composing && !leaving)) return;
    const isTouched = ({ from, to }) => from <= range.to && to >= range.from;
    const current = !leaving && wordAt(box, box.selectionStart);
    touched.delete(box);
    convert(box, (word) => isTouched(word) && !(current && current.from === word.from));
    if (current && isTouched(current) && LATIN.test(current.text)) touched.set(box, wordAt(box, box.selectionStart));
  }

  function choose(box, word, keys, text) {
    chosen.set(keys, text);
    typedAs.set(text, keys);
    guesses.set(placeOf(box, text), false);
    touched.delete(box);
    box.focus();
    const now = wordAt(box, word.from);
    if (now) replace(box, now, now.to === box.value.length ? `${text} ` : text);
  }

  function offers(box) {
    const word = wordAt(box, box.selectionStart) || wordAt(box, box.selectionStart - 1);
    if (!word || (LATIN.test(word.text) && !toggle.checked)) return [];
    const keys = typedAs.get(word.text) || word.text;
    const { words } = spellings(box, word, keys);
    // With no keys on record, the word's own sounds stand in for them.
    const texts = LATIN.test(word.text) ? words : [...new Set([word.text, ...words])];
    return texts.map((text) => make("button", { type: "button", textContent: text, onclick: () => choose(box, word, keys, text) }));
  }

  function reminders(box, guessed) {
    const visit = ({ to }) => (box.focus(), box.setSelectionRange(to, to), show(box));
    const buttons = guessed.map((word) => make("button", { type: "button", className: "guess", textContent: word.text, onclick: () => visit(word) }));
    return buttons.length ? [make("span", { textContent: check }), ...buttons] : [];
  }

  // A box cannot underline its own words, so an unseen copy of its text lies over it.
  function attach(box) {
    const [strip, copy] = [make("div", { className: "spellings", lang: box.lang }), make("div", { className: "guesses", lang: box.lang })];
    strip.onmousedown = (event) => event.preventDefault(); // the keyboard stays up
    copy.setAttribute("aria-hidden", "true");
    box.after(copy, strip);
    parts.set(box, { strip, copy });
  }

  function show(box, focused = document.activeElement === box) {
    if (!parts.has(box)) attach(box);
    const { strip, copy } = parts.get(box);
    const guessed = wordsOf(box).filter(({ text }) => guesses.get(placeOf(box, text)));
    copy.textContent = "";
    let done = 0;
    for (const { text, from, to } of guessed) {
      copy.append(box.value.slice(done, from), make("u", { textContent: text }));
      done = to;
    }
    copy.append(box.value.slice(done));
    copy.scrollTop = box.scrollTop;

    const buttons = focused && !strip.hidden ? offers(box) : [];
    const content = buttons.length ? buttons : reminders(box, guessed);
    // Replacing a button while a finger is on it would lose the tap.
    const shown = `${box.selectionStart} ${content.map(({ textContent }) => textContent)}`;
    if (strip.dataset.shown === shown) return;
    strip.dataset.shown = shown;
    strip.textContent = "";
    strip.append(...content);
  }

  function follow() {
    for (const box of document.querySelectorAll("[data-task] textarea")) {
      // Autocorrect would turn the keys into English words before they could be converted.
      box.spellcheck = !toggle.checked;
      box.setAttribute("autocorrect", toggle.checked ? "off" : "on");
      box.setAttribute("autocapitalize", toggle.checked ? "off" : "sentences");
      show(box);
      parts.get(box).strip.hidden = !toggle.checked;
    }
  }

  const refresh = (box, leaving) => (settle(box, leaving), show(box, !leaving && document.activeElement === box));
  const listen = (type, handle) => document.addEventListener(type, (event) => isBox(event.target) && handle(event.target, event), true);
  listen("compositionstart", () => (composing = true));
  listen("compositionend", (box) => {
    composing = false;
    setTimeout(() => refresh(box));
  });
  listen("input", (box, { inputType = "", data }) => {
    if (toggle.checked && /^(insert(Composition)?Text|delete)/.test(inputType)) {
      const to = box.selectionStart;
      const earlier = touched.get(box);
      touched.set(box, { from: Math.min(to - (data || "").length, earlier ? earlier.from : to), to });
      settle(box);
    }
    show(box);
  });
  for (const type of ["click", "keyup", "focusin", "scroll"]) listen(type, (box) => refresh(box));
  document.addEventListener("selectionchange", () => isBox(document.activeElement) && refresh(document.activeElement));
  document.addEventListener("focusout", ({ target, relatedTarget }) => {
    const holder = target.closest && target.closest("[data-task] .sentence");
    if (holder && !holder.contains(relatedTarget) && document.hasFocus()) refresh(holder.querySelector("textarea"), true);
  });
  // On an iPhone a tapped button leaves the focus, and so the last word, where it was.
  document.addEventListener("submit", ({ target }) => target.querySelectorAll("textarea").forEach((box) => settle(box, true)), true);
  document.addEventListener("task-shown", () => ((composing = false), follow()));
  toggle.addEventListener("change", follow);
  follow();

  return {
    // For what was typed while these files were loading.
    catchUp(box) {
      touched.set(box, { from: 0, to: box.value.length });
      refresh(box, document.activeElement !== box);
    },
    convertAll(box) {
      parts.get(box).strip.hidden = false;
      convert(box, () => true);
      box.focus();
      show(box);
    },
  };
}
