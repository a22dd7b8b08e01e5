// Offers phonetic typing, which is loaded only when it is used.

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

onTask((form) => one("[data-typing]") && offerTyping(form, one("[data-typing]")));
