// How people type each sound. A row gives the sound, then its keys, the usual one first.
//   a/2     the price of these keys, in nats: they are e² times less likely than the usual ones
//   _       no key at all
//   a$ n>k  only at the end of the word; only before one of these keys
//   ह+अ     only after that sound. C is any consonant, V any vowel, and ^ the start of the word
// A capital picks one letter, as in ITRANS.
import { CONSONANT, VOWEL } from "./letters.js";

const COMMON = `
  इ i e/3 ee/3.5 y/3 | ई ee ii I i$ i/0.5 y$/1.5 e/4 ea/3 | उ u oo/3 o/3.5 | ऊ oo uu U u/0.5 o/3.5 | ऋ ri ru/2
  ऐ ai e/1.5 ae/1.5 ei/1.5 ay/2 a/3 | औ au ou/0.5 o/1.5 aw/2 ow/2 | ं n>kgcjtdsz m>pb M | ः h _/3
  क k c/4.5 q/2 ck/2 | ख kh k/3 | ग g gh/4 | घ gh g/3 | ङ n>gk | च ch c>c c/2.5 chh/3 | छ chh ch/0.8
  ज j z/1.2 g>y/0.5 | झ jh j/3 z/3 | ञ n>cj ny/1 | ज+ञ y | ट t T th/4 | ठ th Th t/2.5 | ड d D | ढ dh Dh d/3 | ण n N
  त t th/3 | थ th t/3 | द d dh/4 | ध dh d/3 | न n | प p | फ ph f | ब b v/4.5 | भ bh b/3 | म m
  य y | र r | ल l | ळ l L | व v w b/4.5 | श sh s/2 | ष sh Sh s/2 | स s sh/3.5 c>ei/3
  ह h/2 | V+ह h | ^+ह h | [नमलँं]+ह h
  क+ख h/0.8 | च+छ h _/0.7 | ट+ठ h/0.8 | ड+ढ h/0.8 | त+थ h/0.8 | द+ध h/0.8`;
// These languages drop the vowel that is built into a consonant, and chat drops more.
const NORTH = `${COMMON}
  अ a e>h/0.3 e/3.5 u/4 o/4 aa/5 | C+अ _$ _/0.5 | ह+अ e/0.7 | आ aa A a$ a/0.6 | C+आ _/5.5 | C+इ _/3.5 | C+ई _$/3.5 | C+उ _/4
  V+ई yi/0.3 y/2 | V+इ yi/1 | ए e E ei/1 ey/2 ae/2 ay/2.5 ai/3 a/4.5 | C+ए _$/2 _/4.5 | V+ए ye/0.3 y$/3 | C+ऐ _$/1.5 _>n/2
  ऑ o a/1.5 au/1.5 aw/1.5 | ओ o O oo/3 u/4.5 | V+ओ yo/1.5 w/3 | C+ओ _$/5
  \u0958 q k/1.5 | \u0959 kh/1.5 | \u095a g/1.5 gh/2 | \u095b z j/1.2 | \u095c d D R r/1 | \u095d dh Dh rh/0.7 d/2 r/3 | \u095e f/0.7 ph/2
  ं n/0.5 m/3 _$/0.7 _/2 | ँ n/0.5 _$/0.7 _/1.5 | C+ई i$/-0.1 | V+य i$/1 e$/2.5 _>ie/1.2 | इ+य _/1.5 | [आँं]+व o/1.5 u/2 on$/1.5 | V+ह _$/3.5`;
const SOUTH = `${COMMON}
  अ a | आ aa A a/0.8 | ऎ e | ए E ae e/0.5 | ऒ o | ओ O oa o/0.5 | त th | द dh/1 | ऴ zh | ऱ R r/1`;
const TAMIL = `
  அ a u/6 e/5 | ஆ aa A a$/0.1 a/0.5 ah$/0.5 | இ i y$/2 e/3.5 ee/4 u/5.5 | ஈ ee ii I i/1.2 e/2.5 ea/3
  உ u oo/4 o/4.5 | C+உ _>r/1.5 _/4 | C+இ _>r/1.3 | ஊ oo uu U u/1 o/3.5 | எ e a/4.5 | ^+எ ye/0.7 | ^+ஏ ye/0.5 yae/0.5 yea/1
  ஏ e/0.1 ae E ea/1.5 ee/2 ey/2 ay/2.5 a/4.5 | ஐ ai a>iy/1 ei/1.5 ay/2 ey/3 i/3.5 | ஒ o | ஓ o/0.1 O oa/1 oo/1.5 | ஔ au ou ow
  க k/0.6 g k>k h/2.5 c/3 kh/3 gh/3 q/3 | ^+க k g/0.7 | [கடறஸ]+க k | ங n>gk ng>gk/1 ng/1.5 | ஜ j z/2 g/3.5
  ச s ch/0.4 c>c t>c/1 c/2 sh/2.5 j/3.5 | ச+ச ch | ஞ+ச j | ஞ n>jcs gn nj/1 ny/1 n/2.5 | ட d t/0.8 t>t T D dh/4.5 th/4.5 | [ட^]+ட t
  த th dh t>t/0.3 d/2 t/2 | ண n N | ந n | ன n | ப p/0.2 b/0.3 f/1.5 ph/2 bh/2 | ஃ _>fp h/2 k/2 | ம m
  ய y yi$/2 | V+ய i/0.4 _>i/0.5 | [இஈஐ]+ய _/1 | ர r | ற r R t>r tt>r | [னணற]+ற dr tr | ல l | ள l L | ழ zh z/1 l/1.8
  வ v w | [உஊ]+வ _/2.5 | ஷ sh s/2.5 | ஸ s c/2.5 z/2.5 | ஹ h`;

// `double` prices one key for a doubled consonant. `unusual` sounds lose ties if there is no word list.
const FAMILIES = {
  north: { rows: NORTH, double: 1, endsInVowel: true, unusual: "ऋऑँःङञटठडढणळष\u0958\u0959\u095a\u095b\u095c\u095d\u095e" },
  south: { rows: SOUTH, double: 1.5, unusual: "ऋःङञटठडढणळषथऱ" },
  tamil: { rows: TAMIL, double: 0.2, unusual: "ःणळऱऩस" },
};
const FAMILY = { Taml: "tamil", Knda: "south", Mlym: "south", Telu: "south" };
// Bengali and Odia have no v, and their built-in vowel is an o.
const EXTRA = { Beng: "भ v | ब w/1 | C+अ o/0.2 | \u095f y/1", Orya: "भ v/0.5 | C+अ a$ o/1" };
const VOICED = /(g|dh?|b)$/; // keys that tell of a single consonant
const IS_CONSONANT = new RegExp(CONSONANT);

function parse(row) {
  const [head, ...ways] = row.trim().split(" ");
  const [sound, after] = head.split("+").reverse();
  const before = after && new RegExp({ C: CONSONANT, V: VOWEL, "^": "\\^" }[after] || after);
  return ways.map((way) => {
    const [, keys, end, next, price] = /^_?([a-z]*)(\$?)(?:>([a-z]+))?(?:\/(.+))?$/i.exec(way);
    return { sound, before, keys, end, next, price: Number(price || 0) };
  });
}

export function keyboard(script, letters) {
  const family = FAMILIES[FAMILY[script] || "north"];
  const rows = letters.common(`${family.rows}|${EXTRA[script] || ""}`).split(/[|\n]/);
  const rules = new Map();
  for (const rule of [].concat(...rows.filter((row) => row.trim()).map(parse))) {
    if (letters.has(rule.sound)) rules.set(rule.sound, [...(rules.get(rule.sound) || []), rule]);
  }

  // Each way in which the keys from `at` could give the sound: [keys used, price].
  function ways(keys, at, previous, sound) {
    const found = [];
    for (const rule of rules.get(sound) || []) {
      if (!keys.startsWith(rule.keys, at) || (rule.before && !rule.before.test(previous))) continue;
      const next = keys[at + rule.keys.length];
      if ((rule.end && next) || (rule.next && !(next && rule.next.includes(next)))) continue;
      const spoken = family.endsInVowel && sound === "अ" && rule.keys && !next; // a last "a" is nearly always आ
      found.push([rule.keys.length, rule.price + (spoken ? 3 : 0)]);
    }
    if (sound === previous && IS_CONSONANT.test(sound)) {
      const single = script === "Taml" && (VOICED.test(keys.slice(0, at)) || !/[कचटतपऱ]/.test(sound));
      found.push([0, family.double + (single ? 2.3 : 0)]);
    }
    return found;
  }

  return {
    ways,
    sounds: [...rules.keys()],
    unusual: family.unusual,
    mayEnd: (sound) => !(family.endsInVowel && IS_CONSONANT.test(sound)),
    // Keys that would give these sounds, as loose as people type them, so that they give others too.
    keysOf(heard) {
      const spoken = family.endsInVowel ? heard.replace(/(.)अ$/, "$1") : heard;
      const keys = [...spoken].map((sound) => (rules.has(sound) ? rules.get(sound).find(({ before }) => !before).keys : "")).join("");
      return keys.toLowerCase().replace(/aa/g, "a").replace(/ee/g, "i").replace(/oo/g, "u");
    },
  };
}
