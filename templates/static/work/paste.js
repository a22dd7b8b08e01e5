// Marks sentences that were mostly pasted. Keyboards and input methods fire no paste event, and
// the few typing tools that do go through the clipboard send a syllable or a word at a time.
(() => {
  const pasted = new WeakMap();
  let moved = "";
  const squeeze = (text) => text.replace(/\s/g, "");

  for (const type of ["copy", "cut", "dragstart"]) {
    addEventListener(type, ({ target: box }) => {
      if (box.matches?.("textarea") && !pasted.get(box)) {
        moved = box.value.slice(box.selectionStart, box.selectionEnd);
      }
    });
  }
  for (const type of ["paste", "drop"]) {
    addEventListener(type, (event) => {
      const text = (event.clipboardData || event.dataTransfer).getData("text").trim();
      // Moving one's own words about the page is editing.
      if (text.length >= 12 && !/^[^\s\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]+$/.test(text) && text !== moved.trim()) {
        pasted.set(event.target, text);
      }
    });
  }
  addEventListener("input", ({ target: box }) => {
    if (!pasted.has(box) || !box.form) return;
    const name = box.name.replace(/.*-/, "pasted-");
    const mark =
      box.form.elements[name] ||
      box.form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name }));
    const kept = pasted.get(box).split(/\s+/).filter((word) => box.value.includes(word));
    mark.value = 2 * kept.join("").length > squeeze(box.value).length ? "1" : "";
  });
})();
