// Spells a word typed in Latin letters in an Indic script. A spelling is ranked by how likely people
// are to type it with these keys, and by how likely the word is after the one before it.
// scripts/typing_words.py describes the word list. `python -m benchmarks phonetic` scores the result.
import { keyboard } from "./keys.js";
import { alphabet } from "./letters.js";
import { anyWord, search, wordTree } from "./search.js";

const OFFERED = 5;
const IN_DESCRIPTIONS = 0.5; // the weight of counted descriptions, beside the language at large
const BY_KEYS = 1.5; // the weight of the keys, since few sentences stand behind the counts
const BY_CHANCE = 0.9; // taken off the count of each pair of words
const SETTLED = 5; // uses for each different word that follows
// Prices, in nats.
const UNLISTED = 4; // for a word that is made up from its sounds
const BORROWED = 0.3; // for typing a word in its English spelling
const BORROWED_UNLISTED = 16; // for such a word, if only its pronunciation is known
const FAR = 4; // of slips: beyond this, even a listed word is a guess
const SURE = 0.7; // the share of the likelihood below which the best spelling is a guess
const HOPELESS = 1e-7; // beside the best spelling
const NO_LIST = { words: {}, english: {}, endings: {}, counts: { words: {}, pairs: {} } };

const add = (map, key, amount) => map.set(key, (map.get(key) || 0) + amount);
const sum = (numbers) => [...numbers].reduce((total, number) => total + number, 0);
// ज़मीन and जमीन are counted as one word, and the keys choose between them.
const undotted = (sounds) => sounds.replace(/[\u0958-\u095b\u095e]/g, (letter) => letter.normalize("NFD")[0]);
// A word says much about the next by its ending alone: a plural verb is followed by हैं.
const contexts = (sounds) => [`-${sounds.slice(-2)}`, sounds];

function tally(sources, letters) {
  const [words, pairs] = [new Map(), new Map()];
  for (const source of sources) {
    // Grammar is not left to a vote: many workers write रहे है for रहे हैं.
    const settled = new Set([...pairs].filter(([, row]) => sum(row.values()) >= SETTLED * row.size).map(([context]) => context));
    for (const [word, count] of Object.entries(source.words)) add(words, letters.sounds(word), count);
    for (const [first, seconds] of Object.entries(source.pairs)) {
      for (const context of contexts(undotted(letters.sounds(first)))) {
        if (settled.has(context)) continue;
        if (!pairs.has(context)) pairs.set(context, new Map());
        for (const [word, count] of Object.entries(seconds)) add(pairs.get(context), undotted(letters.sounds(word)), count);
      }
    }
  }
  return { words, pairs };
}

function chances(bands, counted, letters) {
  const chance = new Map([...counted.keys()].map((sounds) => [sounds, 0]));
  for (const [price, words] of Object.entries(bands)) {
    const share = (1 - IN_DESCRIPTIONS) * Math.exp(-price);
    for (const sounds of letters.sounds(words).split(" ")) chance.set(sounds, share);
  }
  const [plain, total] = [new Map(), sum(counted.values()) + 1000]; // a few counts prove little
  for (const [sounds, count] of counted) add(plain, undotted(sounds), count);
  for (const sounds of chance.keys()) {
    const count = plain.get(undotted(sounds));
    if (count) add(chance, sounds, (IN_DESCRIPTIONS * count) / total);
  }
  return chance;
}

// Endings whose tail is a capital are a class, such as the persons of a verb. Only those may follow
// another ending.
function endingTrees(table, letters) {
  const [trees, classes] = [new Map(), new Map()];
  for (const [tail, endings] of Object.entries(table)) {
    const entries = Object.entries(endings).map(([ending, price]) => ({ sounds: letters.sounds(ending), price }));
    trees.set(letters.sounds(tail), wordTree(entries, classes));
    if (/^[A-Z]$/.test(tail)) classes.set(tail, trees.get(tail));
  }
  return trees;
}

// `collected` has the counts of the collection's own words, in the form of `list.counts`.
export function speller(script, list, collected) {
  const { words, english, endings, counts } = list || NO_LIST;
  const letters = alphabet(script);
  const board = keyboard(script, letters);
  const counted = tally(collected ? [counts, collected] : [counts], letters);
  const chance = chances(words, counted.words, letters);
  const tails = endingTrees(endings, letters);
  const listed = wordTree([...chance].map(([sounds, share]) => ({ sounds, price: -Math.log(share) })), tails);
  const unlisted = anyWord(list ? [...chance.keys()].filter((_, n) => n % 3 === 0) : [], board);
  const borrowed = new Map(Object.entries(english));

  // Where to search from after a word in English spelling: at its end, or in its endings ("carla").
  function afterEnglish(keys) {
    const starts = [];
    for (let at = 2; at <= keys.length; at++) {
      const spellings = borrowed.get(keys.slice(0, at));
      if (!spellings || (at < 3 && at < keys.length)) continue;
      for (const [place, sounds] of letters.sounds(spellings).split(" ").entries()) {
        const rarity = chance.has(sounds) ? -Math.log(chance.get(sounds)) : BORROWED_UNLISTED;
        const start = { at, sounds, rarity, slips: BORROWED + 2 * place, sure: chance.has(sounds) };
        const last = sounds.slice(-1);
        const step = tails.has(last) && tails.get(last).steps().find(({ sound }) => sound === last);
        if (at === keys.length) starts.push({ ...start, place: { steps: () => [{ price: 0 }] } });
        else if (step) starts.push({ ...start, place: step.to, rarity: rarity + step.price });
      }
    }
    return starts;
  }

  function candidates(keys) {
    const from = (place, rarity) => [{ at: 0, place, sounds: "", slips: 0, rarity }];
    const loans = afterEnglish(keys);
    const found = new Map();
    const note = (paths, known) => {
      for (const { sounds, slips, rarity } of paths.filter((path) => letters.possible(path.sounds))) {
        const word = found.get(sounds) || { sounds, slips, rarities: new Set(), known: false };
        word.slips = Math.min(word.slips, slips);
        word.rarities.add(rarity.toFixed(3)); // one for each way to build the word
        word.known = word.known || known;
        found.set(sounds, word);
      }
    };
    note(search(keys, [...from(listed, 0), ...loans.filter(({ sure }) => sure)], board), true);
    note(search(keys, loans.filter(({ sure }) => !sure), board), false);
    note(search(keys, from(unlisted, list ? UNLISTED : 3 * UNLISTED), board), false);
    return [...found.values()];
  }

  function likelihood({ sounds, slips, rarities }, previous) {
    let share = sum([...rarities].map((rarity) => Math.exp(-rarity)));
    for (const row of contexts(undotted(previous)).map((context) => counted.pairs.get(context))) {
      // Witten-Bell: the more different words have followed, the likelier is a new one.
      if (!row) continue;
      const seen = Math.max(0, (row.get(undotted(sounds)) || 0) - BY_CHANCE);
      share = (seen + 3 * row.size * share) / (sum(row.values()) + 3 * row.size);
    }
    return share * Math.exp(-BY_KEYS * slips);
  }

  // `typed` may hold letters of the script too: a word that was converted and then changed.
  function keysOf(typed) {
    const keys = typed.replace(/[^A-Za-z]+/g, (part, at) => {
      const sounds = letters.sounds(part);
      return board.keysOf(/^[aeiou]/.test(typed.slice(at + part.length)) ? sounds.replace(/अ$/, "") : sounds);
    });
    // Phones capitalise a first letter unasked; a later capital picks a letter, as in "paDa".
    return /[a-z]/.test(keys) ? keys[0].toLowerCase() + keys.slice(1) : keys.toLowerCase();
  }

  // Returns the spellings, best first, and whether the best is only a guess.
  return function spell(typed, previous = "") {
    const keys = keysOf(typed);
    let found = keys ? candidates(keys) : [];
    if (!found.length && /[A-Z]/.test(keys)) found = candidates(keys.toLowerCase());
    if (keys.includes("x")) found.push(...candidates(keys.toLowerCase().replace(/x/g, "ks")));
    const kept = letters.sounds(typed.replace(/[A-Za-z].*/, "")).replace(/अ$/, "");
    const before = letters.sounds(previous);
    for (const word of found) word.weight = likelihood(word, before) * (word.sounds.startsWith(kept) ? 1 : 0.01);
    found.sort((a, b) => b.weight - a.weight);
    const [best] = found;
    if (!best) return { words: [], guess: true };
    const likely = found.filter(({ weight }) => weight > best.weight * HOPELESS);
    const rivals = found.filter((word) => undotted(word.sounds) !== undotted(best.sounds));
    const share = best.weight / (best.weight + sum(rivals.map(({ weight }) => weight)));
    return {
      words: [...new Set(likely.slice(0, 2 * OFFERED).map(({ sounds }) => letters.written(sounds)))].slice(0, OFFERED),
      guess: !best.known || best.slips > FAR || share < SURE,
    };
  };
}
