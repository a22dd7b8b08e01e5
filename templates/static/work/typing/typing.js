// Phonetic typing in the sentence boxes. Only Latin letters are ever replaced, and never while the
// phone's keyboard is composing them.
const LATIN = /[A-Za-z]+/g;
const LETTER = /[\p{L}\p{M}]/u;

function loadScript(src) {
  return new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
}

async function loadWords(address) {
  if (!address) return [];
  const reply = await fetch(address);
  if (!reply.ok) throw new Error(`The word list gave ${reply.status}.`);
  return (await reply.text()).split(/\r?\n/).filter((line) => line && line[0] !== "#");
}

export async function start(form, panel) {
  const [{ speller }, words] = await Promise.all([
    import(`./phonetic.js${new URL(import.meta.url).search}`),
    loadWords(panel.dataset.words),
    loadScript(new URL("sanscript/sanscript.js", import.meta.url)),
  ]);
  const spell = speller(panel.dataset.script, words);
  const toggle = panel.querySelector("input");
  const typedAs = new Map(); // each converted word's keys, for offering its other spellings
  const chosen = new Map(); // the worker's last choice for some keys, which may be to keep them
  const strips = new Map();

  const spellings = (keys) => [...new Set([chosen.get(keys), ...spell(keys), keys])].filter(Boolean);
  function best(keys) {
    const [word] = spellings(keys);
    typedAs.set(word, keys);
    return word;
  }

  function wordAt(box, position) {
    let [from, to] = [position, position];
    while (from && LETTER.test(box.value[from - 1])) from--;
    while (to < box.value.length && LETTER.test(box.value[to])) to++;
    const text = box.value.slice(from, to);
    return { from, to, text, latin: /^[A-Za-z]{1,40}$/.test(text) };
  }

  function replace(box, { from, to }, text) {
    const caret = box.selectionStart;
    box.setRangeText(text, from, to);
    const moved = caret < from ? caret : Math.max(caret, to) + text.length - (to - from);
    if (document.activeElement === box) box.setSelectionRange(moved, moved);
    box.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function convert(box, position) {
    const word = wordAt(box, position);
    if (toggle.checked && word.latin) replace(box, word, best(word.text));
  }

  function suggest(box) {
    const caret = box.selectionStart;
    let word = wordAt(box, caret);
    if (!word.text && caret) word = wordAt(box, caret - 1);
    const keys = word.latin ? toggle.checked && word.text : typedAs.get(word.text);
    const buttons = (keys ? spellings(keys) : []).map((text) => {
      const button = Object.assign(document.createElement("button"), { type: "button", textContent: text });
      button.onclick = () => {
        chosen.set(keys, text);
        typedAs.set(text, keys);
        box.focus();
        const now = wordAt(box, word.from);
        if (now.text) replace(box, now, now.to === box.value.length ? `${text} ` : text);
      };
      return button;
    });
    const strip = strips.get(box);
    strip.textContent = "";
    strip.append(...buttons);
  }

  function attach(box) {
    const strip = Object.assign(document.createElement("div"), { className: "spellings" });
    strip.onmousedown = (event) => event.preventDefault(); // the keyboard stays up
    strips.set(box, strip);
    box.after(strip);
    let composing = false;
    const afterTyping = () => {
      const caret = box.selectionStart;
      if (!composing && caret && !LETTER.test(box.value[caret - 1])) convert(box, caret - 1);
    };
    box.addEventListener("compositionstart", () => (composing = true));
    box.addEventListener("compositionend", () => {
      composing = false;
      setTimeout(afterTyping);
    });
    box.addEventListener("input", (event) => {
      if (event.inputType === "insertText") afterTyping();
      suggest(box);
    });
    box.addEventListener("click", () => suggest(box));
    box.addEventListener("keyup", () => suggest(box));
    box.parentNode.addEventListener("focusout", ({ relatedTarget }) => {
      const staying = relatedTarget === box || strip.contains(relatedTarget) || !document.hasFocus();
      if (!staying) convert(box, box.selectionStart);
    });
  }

  function follow() {
    for (const [box, strip] of strips) {
      // Autocorrect would turn the keys into English words before they could be converted.
      box.spellcheck = !toggle.checked;
      box.setAttribute("autocorrect", toggle.checked ? "off" : "on");
      box.setAttribute("autocapitalize", toggle.checked ? "off" : "sentences");
      strip.hidden = !toggle.checked;
    }
  }

  form.querySelectorAll("textarea").forEach(attach);
  toggle.addEventListener("change", follow);
  follow();
  // On an iPhone a tapped button leaves the focus, and so the last word, where it was.
  const finish = () => strips.has(document.activeElement) && convert(document.activeElement, document.activeElement.selectionStart);
  form.addEventListener("submit", finish, true);

  return {
    convertAll(box) {
      const strip = strips.get(box);
      replace(box, { from: 0, to: box.value.length }, box.value.replace(LATIN, best));
      strip.hidden = false;
      if (!box.parentNode.querySelector(".hint")) {
        const hint = Object.assign(document.createElement("p"), { className: "hint", role: "status" });
        strip.after(hint);
        hint.textContent = panel.dataset.check;
      }
      box.focus();
      suggest(box);
    },
  };
}
