// Between a word as it is written and its sounds: a bare consonant or a full vowel for each, so that
// endings join by concatenation. Unicode lays out the Indic scripts alike, so the sounds of all of
// them are held as Devanagari letters.
const BLOCKS = { Deva: 0x900, Beng: 0x980, Guru: 0xa00, Gujr: 0xa80, Orya: 0xb00, Taml: 0xb80, Telu: 0xc00, Knda: 0xc80, Mlym: 0xd00 };
export const CONSONANT = "[\u0915-\u0939\u0958-\u095f]";
export const VOWEL = "[\u0905-\u0914]";
const DOTTED = "कखगजडढफय"; // with a dot below, these are U+0958 onwards
const TO_SIGN = 0x38; // from a vowel to its sign

const pattern = (source, flags) => new RegExp(source.replace(/C/g, CONSONANT).replace(/V/g, VOWEL), flags);
const moved = (letter, by) => String.fromCharCode(letter.charCodeAt(0) + by);
const SYLLABLE = pattern("(C)(\u093c?)([\u093e-\u094d]?)", "g");
const SOUNDED = pattern("(C)(V?)", "g");

// Sequences of sounds that no word has.
const NOWHERE = "(.)\\1\\1|^(C)\\2|(C)\\3(?![यरव]|V)|C{5}|(^|C|[ँंः])[ँं]|Vअ";
const IMPOSSIBLE = {
  Taml: pattern(`${NOWHERE}|(C)\\5(?!V)|^[ङणऩऴ]|^[यरऱलळ]C|^(?![सष])C(?![रलळवयष])C|ः($|ः|V)`),
  other: pattern(`${NOWHERE}|C{3}(?![यर])C|^[ङञ\u095c\u095d]|(^|C|[ँंः])ः`),
};
// Where a script departs from the common layout.
const OWN_WAYS = {
  Beng: [[/([\u0985-\u0994\u09be-\u09cc])য(?!়)/g, "$1য়"], [/ং(?=[তদ])/g, "ন্"]],
  Guru: [[/(.)੍(?=\1)/g, "ੱ"], [/੍(?![ਰਵਹ])/g, ""], [/([ਅਕ-ਹਿੁੂ])ਂ/g, "$1ੰ"]],
  Knda: [[/([^್])ಮ್$/, "$1ಂ"]],
  Mlym: [[/([^്])മ്$/, "$1ം"], [/ന്$/, "ൻ"], [/ണ്$/, "ൺ"], [/ര്$/, "ർ"], [/ല്$/, "ൽ"], [/ള്$/, "ൾ"]],
  Telu: [[/([^్])మ్$/, "$1ం"]],
};

export function alphabet(script) {
  const offset = BLOCKS[script] - BLOCKS.Deva;
  const own = new RegExp(`[${moved("\u0900", offset)}-${moved("\u097f", offset)}]`, "g");
  const common = (text) => (offset ? text.replace(own, (letter) => moved(letter, -offset)) : text);
  const native = (text) => text.replace(/[\u0900-\u097f]/g, (letter) => moved(letter, offset));

  function sounds(text) {
    return common(text).replace(SYLLABLE, (_, consonant, dot, sign) => {
      const sound = dot && DOTTED.includes(consonant) ? moved("\u0958", DOTTED.indexOf(consonant)) : consonant;
      return sound + (sign === "्" ? "" : sign ? moved(sign, -TO_SIGN) : "अ");
    });
  }

  function written(heard) {
    const text = heard.replace(SOUNDED, (_, consonant, vowel) => consonant + (vowel === "अ" ? "" : vowel ? moved(vowel, TO_SIGN) : "्"));
    return (OWN_WAYS[script] || []).reduce((word, [from, to]) => word.replace(from, to), native(text)).normalize("NFC");
  }

  return {
    common,
    sounds,
    written,
    has: (sound) => /[\p{L}\p{M}]/u.test(native(sound)),
    possible: (heard) => !(IMPOSSIBLE[script] || IMPOSSIBLE.other).test(heard),
  };
}
