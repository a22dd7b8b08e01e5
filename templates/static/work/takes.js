// A task's recordings on the phone, before Submit: what is wrong with one, and keeping the good ones.

// Each draft has a database of its own name, so `forget` deletes its recordings with it.
function withTakes(form, mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`draft:${form.dataset.task}`, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore("takes");
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("takes", mode, { durability: "strict" });
      const request = use(transaction.objectStore("takes"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close();
    };
  }).catch(() => null);
}

// After a restore, the draft's address may belong to another task. A preview keeps nothing.
const takeKey = ({ form, name }) => `${(form.elements.task || {}).value} ${name}`;
const readTake = async (input) => input.form.dataset.task && withTakes(input.form, "readonly", (takes) => takes.get(takeKey(input)));
const keepTake = async (input, take) => input.form.dataset.task && withTakes(input.form, "readwrite", (takes) => takes.put(take, takeKey(input)));

// Enough to know a file again. crypto.subtle needs https.
function checksum(bytes) {
  let sum = 2166136261;
  for (const byte of new Uint8Array(bytes)) sum = Math.imul(sum ^ byte, 16777619);
  return `${bytes.byteLength}:${sum}`;
}

// As lib/media/sound.py decides it. What this browser cannot decode is left to the server.
async function problemWithSound(bytes, rules) {
  const decode = (resolve, reject) => new OfflineAudioContext(1, 1, rules.RATE).decodeAudioData(bytes.slice(0)).then(resolve, reject);
  const sound = await new Promise(decode).catch(() => null);
  if (!sound) return bytes.byteLength < 1000 ? "short" : "";
  if (sound.duration > rules.MAX_SECONDS + 1) return "long";
  if (sound.duration < rules.SHORTEST) return "short";
  const channels = Array.from({ length: sound.numberOfChannels }, (_, n) => sound.getChannelData(n));
  const [size, levels] = [Math.round(rules.WINDOW * sound.sampleRate), []];
  for (let start = 0; start + size <= sound.length; start += size) {
    let [sum, squares] = [0, 0];
    for (let n = start; n < start + size; n++) {
      let sample = 0;
      for (const channel of channels) sample += channel[n] / Math.sqrt(channels.length);
      sum += sample;
      squares += sample * sample;
    }
    levels.push(10 * Math.log10(Math.max(0, squares / size - (sum / size) ** 2) + 1e-12));
  }
  levels.sort((a, b) => a - b);
  const [level, floor] = [levels[levels.length - rules.LOUD_WINDOWS], levels[Math.floor(levels.length / 10)]];
  if (level < (level - floor < rules.STEADY_RANGE ? rules.STEADY_SILENT : rules.SILENT)) return "silent";
  return levels.filter((each) => each > level - rules.SPEECH_RANGE).length * rules.WINDOW < rules.SHORTEST_SPEECH ? "short" : "";
}

// The checksums of what this phone has submitted, each with its task.
const usedTakes = {
  elsewhere: (sum, task) => (recall("takes") || []).some((used) => used[0] === sum && used[1] !== task),
  add: (sums, task) => task && keep("takes", [...sums.map((sum) => [sum, task]), ...(recall("takes") || []).filter((used) => used[1] !== task)].slice(0, 1000)),
};
