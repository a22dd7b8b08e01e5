// Spells a word typed in Latin letters in an Indic script. Sanscript converts letter by letter, but
// people type by ear ("ladka" for लड़का), so common words that sound alike are offered first.
/* global Sanscript */

const SCHEMES = {
  Beng: "bengali", Deva: "devanagari", Gujr: "gujarati", Guru: "gurmukhi", Knda: "kannada",
  Mlym: "malayalam", Orya: "oriya", Taml: "tamil", Telu: "telugu",
};
const ROMAN = "itrans_dravidian";
const LONG = [[/aa+/g, "A"], [/ee|ii/g, "I"], [/oo|uu/g, "U"], [/w/g, "v"]];

// Each list rewrites a word as one letter a sound: `typed` from the keys, `known` from ITRANS.
// `literal` turns the keys into ITRANS. `near` prices a typed sound against a known one.
const NORTH = {
  plain: [[/[डढ]\u093c/g, "ऱ"], [/\u093c/g, ""], [/ॉ/g, "ॊ"], [/ऑ/g, "ऒ"]],
  known: [
    [/RRi/g, "ri"], [/j~n/g, "gy"], [/\.N|~N|~n/g, "M"], [/Ch/g, "chh"], [/ch/g, "c"], [/o/g, "Q"],
    [/[TDNSLHEO]/g, (letter) => letter.toLowerCase()], [/(..)a$/, "$1"],
  ],
  typed: [...LONG, [/ein$/, "en"], [/ch/g, "C"], [/c(?![cC])k?|q/g, "k"], [/C/g, "c"], [/z/g, "j"], [/f/g, "ph"], [/x/g, "ks"]],
  literal: [
    ...LONG, [/(.)a$/, "$1A"], [/([^a])i$/, "$1I"], [/e/g, "E"], [/o/g, "O"], [/c(?![ch])k?|q/g, "k"],
    [/([aiuAIUEO])n(?=[kgcjTDtds])/g, "$1M"],
  ],
  near: { aA: 0.1, iI: 0, uU: 0.05, nM: 0, mM: 0, dR: 0, rR: 0.1, oQ: 0, aQ: 0.1, ea: 0.5 },
  silent: { a: 0.1, M: 0.15, h: 0.35, y: 0.4 },
  outline: [[/[aeiouAEIOUQhynmM]/g, ""], [/[rR]/g, "d"]],
};
const TAMIL = {
  plain: [],
  known: [
    [/gh/g, "k"], [/jh|Sh|sh|j/g, "s"], [/Dh/g, "t"], [/dh/g, "x"], [/bh/g, "p"], [/zh/g, "z"],
    [/~N|~n|n2|N/g, "n"], [/[LR]/g, (letter) => letter.toLowerCase()], [/H/g, ""],
  ],
  typed: [
    ...LONG, [/Ai/g, "Ay"], [/ae/g, "E"], [/n[dt]r/g, "nr"], [/t+r/g, "rr"], [/[td]?[td]h/g, (s) => "x".repeat(s.length - 1)],
    [/d/g, "t"], [/[gq]/g, "k"], [/[bf]/g, "p"], [/[cs]h|[cj]/g, "s"], [/zh/g, "z"],
  ],
  literal: [
    ...LONG, [/Ai/g, "Ay"], [/ae/g, "E"], [/n[dt]r/g, "n2R"], [/t+r/g, "RR"], [/n[td]h/g, "@#"], [/[td]?[td]h/g, (s) => "#".repeat(s.length - 1)],
    [/n[td]/g, "NT"], [/[tdD]/g, "T"], [/n[gk]/g, "~Nk"], [/nj|nch/g, "~@ch"], [/(.)n(?!2)/g, "$1n2"], [/n2n(?!2)/g, "n2n2"],
    [/s(?=[aeiouAEIOU])/g, "ch"], [/f/g, "p"], [/c(?![ch])k?|q/g, "k"], [/z(?!h)/g, "zh"], [/#/g, "t"], [/@/g, "n"],
  ],
  near: { aA: 0.2, iI: 0.2, uU: 0.2, eE: 0.1, oO: 0.1, IE: 0.3, UO: 0.3, tx: 0.3, lz: 0.4, hk: 0.4 },
  silent: { y: 0.4, k: 0.7 },
  outline: [[/[aeiouAEIOUhykn]/g, ""], [/x/g, "t"], [/z/g, "l"]],
};
// Descriptions are in the present tense, which word lists have for few Tamil verbs. Such a verb is
// found by its -um form and given its ending back.
const PRESENT = /^(.{2,}?)(k?)[kg]ir(a[td]hu|a+n|a+l|a+r|a+r[kg]al)$/;
const PERSONS = { atu: "து", adu: "து", an: "ான்", al: "ாள்", ar: "ார்", arkal: "ார்கள்", argal: "ார்கள்" };
const VOWEL = /[aeiouAEIOUQ]/;
const RARITY = 0.07; // the price of being e times further down the list
const FURTHEST = 1.35; // past this, the letters as typed are the better guess

const rewrite = (text, rules) => rules.reduce((s, [from, to]) => s.replace(from, to), text);

export function speller(script, words) {
  const scheme = SCHEMES[script];
  const sounds = script === "Taml" ? TAMIL : NORTH;
  const known = (word) => rewrite(Sanscript.t(rewrite(word, sounds.plain), scheme, ROMAN), sounds.known);
  const outline = (heard) => rewrite(heard, sounds.outline).replace(/(.)\1+/g, "$1");
  const initial = (heard) => (VOWEL.test(heard[0]) ? "a" : outline(heard[0]) || heard[0]);

  // Romanising the whole list would freeze a cheap phone, so each initial waits for its first use.
  const initials = new Map([...new Set(words.map((w) => w[0]))].map((c) => [c, initial(known(c))]));
  const shelves = new Map();
  function shelf(first) {
    if (!shelves.has(first)) {
      const entries = [];
      words.forEach((word, rank) => {
        if (initials.get(word[0]) !== first) return;
        const heard = known(word);
        entries.push({ word, heard, outline: outline(heard), rarity: RARITY * Math.log(rank + 5) });
      });
      shelves.set(first, entries);
    }
    return shelves.get(first);
  }

  function literal(keys) {
    const roman = rewrite(keys, sounds.literal);
    // Speakers of the northern languages drop a word's last inherent vowel.
    const options = { syncope: !["Taml", "Knda", "Mlym", "Telu"].includes(script) };
    return Sanscript.t(roman, ROMAN, scheme, options).replace(/[A-Za-z]/g, "").normalize("NFC");
  }

  function present(keys) {
    const [, stem, strong, person] = PRESENT.exec(keys) || [];
    if (!stem) return [];
    const ending = "கிற" + PERSONS[person.replace("h", "").replace(/a+/, "a")];
    return alike(strong ? `${stem}kkum` : `${stem.replace(/u$/, "")}um`)
      .filter(({ word }) => word.endsWith(strong ? "க்கும்" : "ும்"))
      .map(({ word, cost }) => {
        const root = strong ? word.slice(0, -4) : word.slice(0, -3) + (stem.endsWith("u") ? "ு" : "்");
        return { word: root + ending, cost };
      });
  }

  function alike(keys) {
    const heard = rewrite(keys, sounds.typed);
    const shape = outline(heard);
    return shelf(initial(heard))
      .filter((entry) => entry.outline === shape && Math.abs(entry.heard.length - heard.length) < 5)
      .map((entry) => ({ word: entry.word, cost: distance(heard, entry.heard, sounds) + entry.rarity }))
      .filter((entry) => entry.cost < 2 * FURTHEST);
  }

  return function spell(typed) {
    // Phones capitalise a first letter unasked; a later capital picks a letter, as in "paDa".
    const keys = /[a-z]/.test(typed) ? typed[0].toLowerCase() + typed.slice(1) : typed.toLowerCase();
    const found = [...alike(keys.toLowerCase()), ...(script === "Taml" ? present(keys) : [])];
    found.push({ word: literal(keys), cost: /[A-Z]/.test(keys) ? 0 : FURTHEST + keys.length / 50 });
    found.sort((a, b) => a.cost - b.cost);
    return [...new Set(found.map((entry) => entry.word))].filter(Boolean).slice(0, 4);
  };
}

// Edit distance, priced by the slips that people make when they spell by ear.
function distance(typed, known, { near, silent }) {
  const gap = (text, i, price) => (text[i] === text[i - 1] ? 0.3 : price || (VOWEL.test(text[i]) ? 0.8 : 1.5));
  const left = (j) => gap(known, j, silent[known[j]]);
  const added = (i) => gap(typed, i, "hy".includes(typed[i]) && 0.5);
  let row = [0];
  for (let j = 0; j < known.length; j++) row.push(row[j] + left(j));
  for (let i = 0; i < typed.length; i++) {
    const next = [row[0] + added(i)];
    for (let j = 0; j < known.length; j++) {
      const pair = typed[i] + known[j];
      let swap = VOWEL.test(typed[i]) && VOWEL.test(known[j]) ? 0.8 : 1.5;
      if (pair in near) swap = near[pair];
      if (typed[i] === known[j]) swap = 0;
      next.push(Math.min(row[j] + swap, row[j + 1] + added(i), next[j] + left(j)));
    }
    row = next;
  }
  return row[known.length];
}
