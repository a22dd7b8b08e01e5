// One big button for each item. A recording goes into the item's file input, so it is sent, or
// queued, like any other answer. Without a microphone, the button opens the phone's own recorder.
const BITS_A_SECOND = 24000;
let microphone = Boolean(navigator.mediaDevices && window.MediaRecorder);
let recording = null; // { stop }, from the press until it has been judged

function startRecording(row, seconds) {
  const mine = (recording = { stop: () => (mine.stopped = true) });
  const record = async () => {
    for (const audio of all("audio")) audio.pause();
    const stream = await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
    const context = new AudioContext();
    try {
      if (mine.stopped) return null;
      const analyser = context.createAnalyser();
      context.createMediaStreamSource(stream).connect(analyser);
      const recorder = new MediaRecorder(stream, { audioBitsPerSecond: BITS_A_SECOND });
      const [samples, began, parts] = [new Uint8Array(analyser.fftSize), performance.now(), []];
      mine.stop = () => recorder.state === "recording" && recorder.stop();
      const ticking = setInterval(() => {
        analyser.getByteTimeDomainData(samples);
        row.meter.value = Math.sqrt((Math.max(...samples) - 128) / 127);
        if (performance.now() - began > 1000 * seconds || !row.box.isConnected) mine.stop();
      }, 80);
      recorder.ondataavailable = ({ data }) => parts.push(data);
      recorder.onstart = () => row.show("recording");
      await new Promise((stopped) => ((recorder.onstop = stopped), recorder.start()));
      clearInterval(ticking);
      return new Blob(parts, { type: (parts[0] || {}).type });
    } finally {
      for (const track of stream.getTracks()) track.stop();
      context.close();
    }
  };
  const refused = () => ((microphone = false), row.complain("microphone"), null);
  record()
    .catch(refused)
    .then((blob) => blob && row.box.isConnected && row.offer(blob))
    .finally(() => ((recording = null), row.show()));
}

function recorderRow(box, rows, words, rules) {
  const [input, mark, label] = ["[type=file]", "[data-answer]", "label"].map((each) => one(each, box));
  const player = one("audio", box) || box.appendChild(make("audio"));
  const button = make("button", { type: "button", className: "round record" });
  const listen = playButton(player, words.listen);
  const row = { box, input, mark, meter: make("meter", { hidden: true }), take: null };
  label.replaceWith(button, listen);
  row.meter.setAttribute("aria-hidden", "true");
  input.before(row.meter);
  input.hidden = true;

  row.show = (state = mark.value ? "done" : "empty") => {
    box.dataset.state = state;
    button.setAttribute("aria-label", { empty: words.record, done: words.again, recording: words.stop }[state]);
    [listen.hidden, row.meter.hidden] = [state !== "done", state !== "recording"];
    lead(input.form, rows);
  };
  row.complain = (problem) => {
    for (const old of all(".error", box)) old.remove();
    box.dataset.problem = problem;
    if (!problem) return;
    const error = make("p", { className: "error", textContent: rules.messages[problem] || words.noMicrophone });
    error.setAttribute("role", "alert");
    box.append(error);
  };
  const fill = () => {
    const chosen = new DataTransfer();
    if (row.take) chosen.items.add(new File([row.take.bytes], "recording", { type: row.take.type }));
    input.files = chosen.files;
  };
  const use = (take) => {
    [row.take, mark.value] = [take, "new"];
    fill();
    if (player.src.startsWith("blob:")) URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(input.files[0]);
    row.complain("");
    row.show();
    mark.dispatchEvent(new Event("change", { bubbles: true }));
  };
  // A bad one leaves the earlier good one in its place.
  row.offer = async (file) => {
    const others = rows.filter((other) => other !== row && other.take).map(({ take }) => take);
    const room = others.reduce((left, { bytes }) => left - bytes.byteLength, rules.MAX_TASK_BYTES);
    let take;
    const judge = async () => {
      if (file.size > Math.min(room, rules.MAX_BYTES)) return "large";
      // A copy, since a phone's file may be gone by the time that there is signal.
      const bytes = await new Response(file).arrayBuffer();
      take = { bytes, type: file.type, sum: checksum(bytes) };
      const problem = await problemWithSound(bytes, rules);
      const isUsed = others.some(({ sum }) => sum === take.sum) || usedTakes.elsewhere(take.sum, input.form.dataset.task);
      return problem || (isUsed ? "repeat" : "");
    };
    const problem = await judge().catch(() => "unreadable");
    if (!problem) return keepTake(input, take).then(() => use(take));
    row.complain(problem);
    if (navigator.vibrate) navigator.vibrate([80, 60, 80]);
  };

  input.addEventListener("change", () => {
    const [file] = input.files;
    if (file) row.offer(file);
    fill();
  });
  button.onclick = () => {
    mark.dispatchEvent(new Event("input", { bubbles: true })); // Work has begun.
    if (recording) recording.stop();
    else if (microphone) startRecording(row, rules.MAX_SECONDS);
    else input.click();
  };
  // On a page that came back, the one that was refused must be made again, and no other.
  readTake(input).then((take) => {
    if (take && !row.take && !(take.sent && box.dataset.problem)) use(take);
  });
  return row;
}

const isMissing = ({ box, mark }) => !mark.value && !one("[data-skip]:checked", box.closest(".row"));

// For someone who cannot read, the next button to press is the one that beckons.
function lead(form, rows) {
  const next = rows.find(isMissing);
  for (const row of rows) row.box.classList.toggle("next", row === next && !recording);
  one(".bar .button", form).classList.toggle("next", !next && !recording);
}

function canFillInputs() {
  try {
    return Boolean(new DataTransfer());
  } catch (error) {
    return false;
  }
}

function startRecorders(form) {
  const tools = one("[data-recording-rules]");
  if (!form || form.rows || !tools || !canFillInputs()) return;
  const rows = (form.rows = []);
  const rules = JSON.parse(tools.dataset.recordingRules);
  for (const box of all(".recorder", form)) rows.push(recorderRow(box, rows, tools.dataset, rules));
  for (const row of rows) row.show();
  form.addEventListener("change", () => lead(form, rows));
}

// Before the page's own handlers, which send or queue the form.
function checkRecordings(event) {
  const form = event.target;
  if (!form.rows) return;
  const hold = () => (event.preventDefault(), event.stopImmediatePropagation());
  if (recording) return hold(), recording.stop();
  const missing = form.rows.filter(isMissing);
  if (missing.length) {
    hold();
    for (const row of missing) if (!one(".error", row.box)) row.complain("empty");
    missing[0].box.closest(".row").scrollIntoView();
    return one("button", missing[0].box).focus({ preventScroll: true });
  }
  for (const { input, box } of form.rows) input.disabled = Boolean(one("[data-skip]:checked", box.closest(".row")));
  const sent = form.rows.filter(({ take, input }) => take && !input.disabled);
  for (const { input, take } of sent) keepTake(input, { ...take, sent: true });
  usedTakes.add(sent.map(({ take }) => take.sum), form.dataset.task);
}

document.addEventListener("submit", checkRecordings, true);
document.addEventListener("visibilitychange", () => document.hidden && recording && recording.stop());
onTask(startRecorders);
startRecorders(one("[data-task]"));
