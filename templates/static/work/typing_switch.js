// Offers phonetic typing, which is loaded only when it is used: see typing/boxes.js.

function offerTyping(panel) {
  const { scriptUrls, wordsUrl, collectedUrl, englishUrl, convert } = panel.dataset;
  const toggle = one("input", panel);
  const waiting = new Set(); // boxes that were typed in before it had loaded
  const note = make("p", { className: "hint typing-note" }); // the panel may be far above the box
  let typing, loading, english;

  const say = (name) => {
    one("p", panel).textContent = note.textContent = name ? panel.dataset[name] : "";
    one("p", panel).className = name;
  };
  const get = async (address) => {
    const reply = await fetch(address);
    if (!reply.ok) throw new Error(`${address} gave ${reply.status}.`);
    return reply;
  };
  const getJson = async (address) => (await get(address)).json();

  async function fetchAll() {
    const scripts = scriptUrls.split(" ");
    const kept = async () => (await caches.match(collectedUrl)).json();
    const collected = collectedUrl && getJson(collectedUrl).catch(kept).catch(() => null);
    // A browser remembers a failed import until the page is reloaded, but not a failed fetch.
    const [list] = await Promise.all([wordsUrl && getJson(wordsUrl), ...scripts.map(async (script) => (await get(script)).text())]);
    const { start } = await import(scripts[0]);
    // The collection's words only improve the order, so they are not worth a long wait.
    return start(panel, list, await Promise.race([collected, new Promise((late) => setTimeout(late, 3000))]));
  }

  async function load() {
    if (typing) return typing;
    if (!loading) say("loading");
    loading = loading || fetchAll().catch(() => null);
    typing = await loading;
    loading = null;
    say(typing ? "" : "failed");
    if (!typing) return null;
    for (const box of waiting) if (box.isConnected) typing.catchUp(box);
    waiting.clear();
    return typing;
  }

  // English would convert too, into nonsense that passes for the right script.
  async function isRomanised(box) {
    const latin = () => box.value.toLowerCase().match(/[a-z]+(['’][a-z]+)?/g) || [];
    const isMostlyLatin = () => latin().length > 1 && 2 * latin().length >= box.value.trim().split(/\s+/).length;
    if (!isMostlyLatin()) return false;
    english = english || getJson(englishUrl).then(({ beginnings }) => new Set(beginnings.split(" ")));
    const known = await english.catch(() => (english = null));
    const forms = (word) => [word, word.replace(/^(.{3,}?)(e?s|ed|ing)$/, "$1"), word.replace(/^(.{3,})[sd]$/, "$1")];
    const isEnglish = (word) => known && (/['’]/.test(word) || forms(word).some((form) => known.has(form.slice(0, 5))));
    const others = latin().filter((word) => !isEnglish(word)).length;
    return isMostlyLatin() && others >= (others > 1 ? 0.35 : 0.5) * latin().length;
  }

  async function offerToConvert(box) {
    const wanted = !(toggle.checked && waiting.has(box)) && (await isRomanised(box));
    const offer = one(".convert", box.parentNode);
    if (offer && !wanted) offer.remove();
    if (offer || !wanted) return;
    const onclick = async () => {
      box.parentNode.append(note);
      if (await load()) typing.convertAll(box);
    };
    box.parentNode.append(make("button", { type: "button", className: "convert", textContent: convert, onclick }));
  }

  toggle.checked = Boolean(recall("typing"));
  toggle.addEventListener("change", () => {
    keep("typing", toggle.checked);
    waiting.clear();
    if (toggle.checked) load();
    else say("");
  });
  addEventListener("online", () => toggle.checked && load());
  document.addEventListener("input", ({ target: box, data }) => {
    if (!box.matches("[data-task] textarea")) return;
    if (toggle.checked && !typing) {
      waiting.add(box);
      box.parentNode.append(note);
      if (/\s/.test(data || "")) load(); // after a failure, each word tries again
    }
    offerToConvert(box);
  });
  onTask((form) => {
    panel.hidden = false;
    if (toggle.checked) load();
    all("textarea", form).forEach(offerToConvert);
  });
}

if (one("[data-typing]")) offerTyping(one("[data-typing]"));
