"""What a sentence must be to be accepted. The form and check_sentences share these rules."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

import regex

from annotations.lib.errors import Refused
from annotations.lib.languages import script_class
from annotations.lib.text import tokens

UNSPACED_SCRIPTS = {
    *("Bali", "Hanb", "Hani", "Hans", "Hant", "Hira", "Hrkt", "Java", "Jpan", "Kana", "Khmr"),
    *("Lana", "Laoo", "Mymr", "Tale", "Talu", "Tavt", "Thai", "Tibt", "Yiii"),
}
# Apostrophes, joiners and tone marks belong to no script, so they count neither for nor against.
SCRIPT_LETTER = regex.compile(r"(?V1)[[\p{L}\p{M}]--\p{Common}--\p{Inherited}]")
CHARACTER = regex.compile(r"[\p{L}\p{N}]")
WORD_GAP = regex.compile(r"[\s\u1361]+")  # Ethiopic may part its words with ፡
NOT_SPELLING = regex.compile(r"[^\p{L}\p{M}\p{N}']")
LATIN_WORD = regex.compile(r"\p{Latin}+")
BORROWED_LETTERS = {"words": 5, "characters": 2}  # the most that one word in Latin letters weighs
# Languages pair their quotation marks in every order. A single one may also be an apostrophe.
QUOTED = regex.compile(
    r"""["“”„«»‹›].*?["“”«»‹›]|[(（「『《‘‚].*?[)）」』》’‘](?!\p{Ll})"""
    r"""|(?<![\p{Ll}\p{Lu}])['’].*?['’](?!\p{Ll})"""
)
# A full stop ends a sentence only before a space; the other marks need none. Unicode also lists
# the commas of Burmese, Javanese and Balinese.
SENTENCE_END = regex.compile(r"(?<!\.)\. (?!\p{Nd})|(?![.၊꧈᭞])[\p{Sentence_Terminal}|]")
# Marks that may well stand inside a sentence.
IN_DOUBT = regex.compile(
    r"[!?؟]+(?= ?[\p{Ll}\p{Lo},–—])"  # speech without quotation marks, and no capital after it
    r"|(?<= [¡¿]?\p{Lu}\p{L}*)[!?]+"  # a shout or a title: Mamma Mia!
    r"|(?<=\b(?:\p{Lu}\p{Ll}{1,4}|\p{Ll}{2}))\.(?= \p{Lu}\p{Ll}{4})"  # before a name: Avda. Madrid
    r"|(?<=\b\p{L}{1,3})۔(?=\p{L}{1,3}\b)"  # between Urdu initials
)
# Before a full stop: initials, a number, a word with no vowel or a street. In an Indic script, a
# Latin letter's name, such as em or ar, or one syllable.
SHORTENED = regex.compile(
    r"\S*\.\S+|\p{Lu}\p{Ll}?|\p{Nd}+|[B-DF-HJ-NP-TV-XZb-df-hj-np-tv-xzś][b-df-hj-np-tv-xzł]+"
    r"|\p{L}+str|[एआএআએઆਏਐਆଏଆஎஆఎఆಎಆഎആ]\p{L}[्্੍્୍்్್്]?"
    r"|(?!(?:है|हैं|हो|था|थी|थीं|थे|छ|છે|ਹੈ|ਸੀ|না)$)(?:\p{L}[्্੍્୍்్್്])*\p{L}\p{M}*"
)
# Titles and the like that the pattern misses. They serve every language, besides its own list.
ABBREVIATIONS = (
    *("prof", "ca", "etc", "dra", "sra", "srta", "ing", "dott", "doç", "mevr", "mme", "mlle"),
    *("capt", "col", "gen", "rev", "gov", "ave", "ul", "bijv", "ул", "пр", "св", "проф"),
    *("univ", "corp", "inc", "assoc", "apt", "tp", "вул", "пер", "פרופ"),
    *("श्रीमती", "उदा", "ശ്രീമതി", "പ്രൊഫ", "അഡ്വ", "ഉദാ", "శ్రీమతి", "ప్రొఫె", "ఉదా"),
    *("ಶ್ರೀಮತಿ", "ಉದಾ", "શ્રીમતી", "মোসা", "ดร", "ผศ", "รศ"),
)
SHORTEST_SENTENCE = {"words": 2, "characters": 4}


@dataclass(frozen=True)
class Rules:
    script: str = "Latn"  # or several, with spaces between
    min_script_share: float = 0.5  # of the letters: leaves room for a borrowed word or two
    unit: str = "words"  # or "characters", for scripts written without spaces
    min_length: int = 2  # in many languages a subject and a verb are two words
    max_length: int = 50
    max_characters: int = 500
    one_sentence: bool = True
    abbreviations: tuple[str, ...] = ()  # words whose full stop ends no sentence
    allow_digits: bool = True
    allow_repeats: bool = False

    def __post_init__(self) -> None:
        if isinstance(self.abbreviations, list):  # as JSON and TOML give it
            object.__setattr__(self, "abbreviations", tuple(map(str, self.abbreviations)))
        if isinstance(self.script, list | str):
            codes = self.script if isinstance(self.script, list) else [self.script]
            listed = " ".join(map(str, codes)).replace(",", " ").title().split()
            object.__setattr__(self, "script", " ".join(dict.fromkeys(listed)))
        for rule in fields(self):
            value, kind = getattr(self, rule.name), type(rule.default)
            if type(value) is not kind and (type(value), kind) != (int, float):
                raise Refused(f"The rule {rule.name} is {value!r}; give it as {rule.default!r} is.")
        script_class(self.script)
        if self.unit not in SHORTEST_SENTENCE:
            raise Refused(f"The rule unit is {self.unit!r}; make it 'words' or 'characters'.")
        if not 0 <= self.min_script_share <= 1:
            raise Refused("The rule min_script_share must be from 0 to 1.")
        if not 0 < self.min_length <= self.max_length <= self.max_characters:
            raise Refused(
                f"The shortest length, {self.min_length}, must be at least 1 and no more than the "
                f"longest, {self.max_length}. That must be no more than the most characters, "
                f"{self.max_characters}.",
                field="min_length" if self.max_length <= self.max_characters else "max_length",
            )

    @classmethod
    def for_script(cls, script: str) -> "Rules":
        """Return the rules of a language that has no preset."""
        if script in UNSPACED_SCRIPTS:
            least = 3 if script_share("字", script) else 5  # one such character can be a word
            return cls(script=script, unit="characters", min_length=least, max_length=250)
        return cls(script=script)


@dataclass(frozen=True)
class Problem:
    # empty, script, short, long, sentences, digits, repetitive or repeat
    code: str
    params: dict[str, Any] = field(default_factory=dict)


def check(text: str, rules: Rules, earlier: Iterable[str] = ()) -> list[Problem]:
    """Return what is wrong with a cleaned sentence. `earlier` is the rest of its task."""
    if len(text) > rules.max_characters:
        limit = {"limit": rules.max_characters, "count": len(text), "unit": "characters"}
        return [Problem("long", limit)]
    if not CHARACTER.search(text):
        return [Problem("empty")]
    if script_share(_weighed(text, rules), rules.script) < rules.min_script_share:
        # Lengths mean little in another script, and one message is enough to act on.
        return [Problem("script", {"script": rules.script})]

    problems = []
    units = _units(text, rules)
    size = {"count": len(units), "unit": rules.unit}
    if len(units) < rules.min_length:
        problems.append(Problem("short", {"limit": rules.min_length, **size}))
    elif len(units) > rules.max_length:
        problems.append(Problem("long", {"limit": rules.max_length, **size}))
    elif len(units) > 2 and len(set(units)) <= min(len(units) // 3, 3):
        problems.append(Problem("repetitive"))
    if rules.one_sentence and _has_two_sentences(text, rules):
        problems.append(Problem("sentences"))
    if not rules.allow_digits and any(map(str.isdecimal, text)):
        problems.append(Problem("digits"))
    if not rules.allow_repeats and _spelling(text) in map(_spelling, earlier):
        problems.append(Problem("repeat"))
    return problems


def loosened(usual: Rules, source: str) -> Rules:
    """The source decides a translation's length and form, so the rules give way to it."""
    return replace(
        usual,
        min_length=min(usual.min_length, max(1, len(tokens(source)) // 3)),
        max_length=max(usual.max_length, len(source)),
        max_characters=max(usual.max_characters, 4 * len(source)),
        one_sentence=False,
        allow_digits=True,
    )


def script_share(text: str, script: str) -> float:
    """Return the share of the text's letters that are in the script; 0 if it has none."""
    letters = "".join(SCRIPT_LETTER.findall(text))
    return len(_script_pattern(script).findall(letters)) / len(letters) if letters else 0


def written_in(text: str, scripts: str) -> str:
    """Return the one of these scripts that has most of the text's letters."""
    return max(scripts.split(), key=lambda script: script_share(text, script))


@lru_cache
def _script_pattern(script: str) -> regex.Pattern[str]:
    return regex.compile(script_class(script))


def _weighed(text: str, rules: Rules) -> str:
    """Cut borrowed words short: "PlayStation" has more letters than a whole Chinese sentence."""
    if script_share("a", rules.script):
        return text
    return LATIN_WORD.sub(lambda word: word[0][: BORROWED_LETTERS[rules.unit]], text)


def _units(text: str, rules: Rules) -> list[str]:
    """Words are parted by spaces alone, so an apostrophe or a joiner never makes two of one."""
    if rules.unit == "characters":
        return CHARACTER.findall(text)
    return [word for word in WORD_GAP.split(text.casefold()) if CHARACTER.search(word)]


def _spelling(text: str) -> str:
    folded = unicodedata.normalize("NFC", text).casefold().replace("’", "'")
    return NOT_SPELLING.sub("", folded)


def _has_two_sentences(text: str, rules: Rules) -> bool:
    """Only where that is plain: a refusal stops honest work, and a miss does little harm."""
    text = IN_DOUBT.sub("", QUOTED.sub(" Quote", text))
    abbreviations = {word.casefold().rstrip(".") for word in (*ABBREVIATIONS, *rules.abbreviations)}
    cuts = [0]
    for end in SENTENCE_END.finditer(text):
        word = text[: end.start()].rpartition(" ")[2]
        shortened = word.casefold() in abbreviations or SHORTENED.fullmatch(word)
        # Someone who starts with a capital would start a second sentence with one too.
        goes_on = text[0].isupper() and text[end.end() :][:1].islower()
        if not (end[0] == ". " and (shortened or goes_on)):
            cuts.append(end.end())
    # Spelt-out initials ("टी. वी.") leave one-word pieces, so both neighbours must be longer.
    sizes = [len(_units(text[a:b], rules)) for a, b in pairwise([*cuts, len(text)])]
    return any(min(pair) >= SHORTEST_SENTENCE[rules.unit] for pair in pairwise(filter(None, sizes)))
