// What any task's form gains: a draft, the time worked, progress marks, and Enter to move on.
const draftKey = (task) => `draft:${task || location.href}`;
const isExcused = (row) => Boolean(one("[value=cant_tell]:checked, [data-skip]:checked", row));
let secondsWorked = () => 0; // on the task that is shown

function keepDraft(form) {
  const key = draftKey(form.dataset.task);
  const inputs = all("textarea, input[type=radio], input[type=checkbox], [name^=pasted-]", form);
  const task = form.elements.task && form.elements.task.value;
  let [answers, seconds] = [{}, 0];
  const load = () => {
    const draft = recall(key);
    // After a restore, this address may belong to another task.
    if (draft && (draft.task || task) === task) ({ answers = {}, seconds = 0 } = draft);
    for (const input of inputs.filter(({ name }) => name in answers)) {
      if (/radio|checkbox/.test(input.type)) input.checked = input.value === answers[input.name];
      else input.value = answers[input.name];
    }
    for (const reason of all("[data-skip]:checked", form)) reason.closest("details").open = true;
  };
  load();

  // Only time on the screen is work.
  let [since, visible] = [performance.now(), !document.hidden];
  secondsWorked = () => {
    if (visible) seconds += (performance.now() - since) / 1000;
    [since, visible] = [performance.now(), !document.hidden];
    return seconds;
  };
  const save = () => {
    for (const { type, name, value, checked } of inputs) if (type !== "radio" || checked) answers[name] = type === "checkbox" && !checked ? "" : value;
    keep(key, { answers, task, seconds: secondsWorked(), time: Date.now() });
  };
  document.onvisibilitychange = () => {
    secondsWorked();
    // They may have written more in another tab.
    if (form.isConnected && recall(key)) document.hidden ? save() : load();
  };
  for (const type of ["input", "change", "submit"]) form.addEventListener(type, save);
}

function dropDrafts() {
  const receipt = one("[data-sent]");
  if (receipt) forget(draftKey(receipt.dataset.sent));
  for (const key of safely(Object.keys) || []) {
    if (key.startsWith("draft:") && Date.now() - (recall(key) || {}).time > KEPT_FOR) forget(key);
  }
}

const questionsOf = (row) => all("textarea, .scale input[type=radio], [data-answer]", row);

function showProgress(form) {
  const rows = all(".row", form);
  const progress = make("div", { className: "progress" });
  progress.setAttribute("aria-hidden", "true");
  progress.append(...rows.map(() => make("i")));
  const answered = (input) => !input.hasAttribute("aria-invalid") && form.elements[input.name].value.trim();
  const update = ({ target }) => {
    // The message stays to be read, but no longer accuses text that has changed.
    for (const input of all(`[name="${target.name}"][aria-invalid]`, form)) input.removeAttribute("aria-invalid");
    for (const error of all(`[id="${target.name}_error"]`, form)) error.classList.add("edited");
    rows.forEach((row, n) => progress.children[n].classList.toggle("done", isExcused(row) || questionsOf(row).every(answered)));
  };
  form.addEventListener("input", update);
  form.addEventListener("change", update);
  update({ target: {} });
  one(".bar", form).prepend(progress);
}

// A sentence has no line breaks, so Enter moves on.
function enterMovesOn(form) {
  const boxes = all("textarea", form);
  form.addEventListener("beforeinput", (event) => {
    if (!/^insert(LineBreak|Paragraph)$/.test(event.inputType) || event.isComposing) return;
    event.preventDefault();
    const choice = one(".scale input", event.target.closest(".row"));
    if (choice) return choice.focus();
    const next = boxes[boxes.indexOf(event.target) + 1];
    (next || one(".bar .button", form)).focus();
    if (next) next.closest(".row").scrollIntoView();
  });
}

dropDrafts();
onTask((form) => {
  keepDraft(form);
  showProgress(form);
  enterMovesOn(form);
  if (one(".summary")) one(".summary").focus();
});
