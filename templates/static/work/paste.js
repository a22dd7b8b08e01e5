// Marks sentences that were mostly pasted. Keyboards and input methods fire no paste event, and
// the few typing tools that do go through the clipboard send a syllable or a word at a time.
// A whole sentence in one input event gets a weaker mark: Gboard's clipboard does that, and so does dictation.
{
  const arrived = new WeakMap();
  let moved = "";
  const squeeze = (text) => text.replace(/\s/g, "");
  const markOf = (box) => box.type === "textarea" && box.form && box.form.elements[box.name.replace(/.*-/, "pasted-")];

  function notice(box, text, how) {
    // Moving one's own words about the page is editing.
    if (text.length >= 12 && !/^[^\s\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]+$/.test(text) && text !== moved.trim()) {
      arrived.set(box, { text, how });
    }
  }

  for (const type of ["copy", "cut", "dragstart"]) {
    addEventListener(type, ({ target: box }) => {
      const mark = markOf(box);
      if (mark && !mark.value) moved = box.value.slice(box.selectionStart, box.selectionEnd);
    });
  }
  for (const type of ["paste", "drop"]) {
    addEventListener(type, (event) => notice(event.target, (event.clipboardData || event.dataTransfer).getData("text").trim(), "1"));
  }
  // A mark from a draft, or from before the page came back with a mistake.
  addEventListener("focusin", ({ target: box }) => {
    const mark = markOf(box);
    if (mark && mark.value && !arrived.has(box)) arrived.set(box, { text: box.value, how: mark.value });
  });
  // Captured, so that the mark is set before the draft is saved.
  addEventListener(
    "input",
    ({ target: box, inputType, data }) => {
      const mark = markOf(box);
      if (!mark) return;
      if (inputType === "insertText" && data && mark.value !== "1") notice(box, data.trim(), "at once");
      if (!arrived.has(box)) return;
      const { text, how } = arrived.get(box);
      const kept = text.split(/\s+/).filter((word) => box.value.includes(word));
      mark.value = 2 * kept.join("").length > squeeze(box.value).length ? how : "";
    },
    true,
  );
}
