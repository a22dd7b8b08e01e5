// Finds the sequences of sounds that some keys could stand for. It walks a graph of places. A place's
// steps() are { sound, to, price }: a step with no sound leads on to a list of endings, and a step
// to nowhere ends the word. Prices are negative log probabilities.
import { CONSONANT } from "./letters.js";

const IN_CLUSTER = new RegExp(`(\\^|${CONSONANT})${CONSONANT}$`);
const BEAM = 50;
const MOST_SLIPS = 8;
const EXTRA_KEY = 3.5; // the price of a doubled key, or of an h or a that is not written

function once(make) {
  let made;
  return () => made || (made = make());
}

// Entries are { sounds, price }. `endings` maps the tail of an entry to the place that has what may
// replace it. A branch is sorted out only when it is first visited, so a cheap phone starts at once.
export function wordTree(entries, endings, depth = 0, paid = 0) {
  return {
    steps: once(() => {
      const [steps, groups] = [[], new Map()];
      for (const entry of entries) {
        const { sounds, price } = entry;
        const ending = sounds.length - depth < 4 && endings.get(sounds.slice(depth));
        if (ending) steps.push({ sound: "", to: ending, price: price - paid });
        const sound = sounds[depth];
        if (!sound) steps.push({ price: price - paid });
        else if (groups.has(sound)) groups.get(sound).push(entry);
        else groups.set(sound, [entry]);
      }
      for (const [sound, group] of groups) {
        // The price of the likeliest word is paid early, so that the beam compares like with like.
        const least = group.reduce((price, entry) => Math.min(price, entry.price), Infinity);
        steps.push({ sound, to: wordTree(group, endings, depth + 1, least), price: least - paid });
      }
      return steps;
    }),
  };
}

// Any sequence of sounds, priced by how often each follows the three before it in the `examples`.
export function anyWord(examples, keyboard) {
  const counts = once(() => {
    const seen = new Map();
    for (const word of examples) {
      const padded = `^^^${word}$`;
      for (let end = 3; end < padded.length; end++) {
        for (let from = end - 3; from <= end; from++) {
          const context = padded.slice(from, end);
          if (!seen.has(context)) seen.set(context, { all: 0 });
          const row = seen.get(context);
          row[padded[end]] = (row[padded[end]] || 0) + 1;
          row.all++;
        }
      }
    }
    return seen;
  });
  const places = new Map();

  function place(context) {
    const steps = once(() => {
      const rows = [3, 2, 1, 0].map((from) => counts().get(context.slice(from))).filter(Boolean);
      const price = (sound) => {
        const unseen = (keyboard.unusual.includes(sound) ? 0.4 : 1) / (rows.length ? 40 : 1.2);
        return -Math.log(rows.reduce((chance, row) => ((row[sound] || 0) + 8 * chance) / (row.all + 8), unseen));
      };
      // No pair of sounds is made up, nor a cluster of consonants.
      const seen = counts().get(context.slice(IN_CLUSTER.test(context) ? 1 : 2)) || {};
      const sounds = keyboard.sounds.filter((sound) => !examples.length || seen[sound]);
      const onward = sounds.map((sound) => ({ sound, to: place(context.slice(1) + sound), price: price(sound) }));
      return keyboard.mayEnd(context[2]) ? [...onward, { price: price("$") }] : onward;
    });
    if (!places.has(context)) places.set(context, { steps });
    return places.get(context);
  }
  return place("^^^");
}

// `starts` are { at, place, sounds, slips, rarity }: `slips` prices the keys, and `rarity` the word.
export function search(keys, starts, keyboard) {
  const waiting = [...keys, ""].map(() => []);
  const found = [];
  for (const start of starts) waiting[start.at].push(start);

  function advance(path, at, unheard) {
    const { sounds, slips } = path;
    const previous = sounds.slice(-1) || "^";
    for (const { sound, to, price } of path.place.steps()) {
      const rarity = path.rarity + price;
      if (!to) {
        if (at === keys.length) found.push({ sounds, slips, rarity });
      } else if (!sound) {
        advance({ place: to, sounds, slips, rarity }, at, unheard);
      } else {
        for (const [used, slip] of keyboard.ways(keys, at, previous, sound)) {
          const next = { place: to, sounds: sounds + sound, slips: slips + slip, rarity };
          if (next.slips < MOST_SLIPS) (used ? waiting[at + used] : unheard).push(next);
        }
      }
    }
  }

  waiting.forEach((arrived, at) => {
    let paths = likeliest(arrived);
    if (at && at < keys.length && (keys[at] === keys[at - 1] || /^(h|a[^aeiou])/.test(keys.slice(at)))) {
      waiting[at + 1].push(...paths.map((path) => ({ ...path, slips: path.slips + EXTRA_KEY })));
    }
    // Up to two sounds in a row may have no key: "h" for हैं.
    for (let round = 0; round < 3; round++) {
      const unheard = [];
      for (const path of paths) advance(path, at, unheard);
      paths = likeliest(unheard);
    }
  });
  return found;
}

function likeliest(paths) {
  const kept = [];
  for (const path of paths.sort((a, b) => a.slips + a.rarity - b.slips - b.rarity)) {
    if (kept.some((other) => other.place === path.place && other.sounds === path.sounds)) continue;
    if (kept.push(path) === BEAM) break;
  }
  return kept;
}
