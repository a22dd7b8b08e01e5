"""Languages by BCP 47 tag or by name, described from CLDR and the IANA registry."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import regex

from annotations.lib.errors import Refused

if TYPE_CHECKING:
    import langcodes

LONGEST_TAG = 35
LONGEST_NAME = 100
NOT_LANGUAGES = {None, "mis", "mul", "und", "zxx"}
# ISO 15924 codes that stand for a mix or a style of Unicode's scripts.
UNICODE_SCRIPTS = {
    "Aran": ["Arab"],
    "Cyrs": ["Cyrl"],
    "Hanb": ["Hani", "Bopo"],
    "Hans": ["Hani"],
    "Hant": ["Hani"],
    "Hrkt": ["Hira", "Kana"],
    "Jpan": ["Hani", "Hira", "Kana"],
    "Kore": ["Hang", "Hani"],
    "Latf": ["Latn"],
    "Latg": ["Latn"],
    "Syre": ["Syrc"],
    "Syrj": ["Syrc"],
    "Syrn": ["Syrc"],
}
# Data sets write these for a language's usual script, as in kor_Hang.
SAME_SCRIPT = {"Aran": "Arab", "Hang": "Kore", "Hani": "Hans"}
USUAL_NAMES = {"Bangla": "Bengali"}  # where CLDR's English name is not the one that people type
RIGHT_TO_LEFT_BLOCKS = (range(0x590, 0x900), range(0x10800, 0x11000), range(0x1E800, 0x1F000))


@dataclass(frozen=True)
class Language:
    tag: str
    script: str  # ISO 15924, as "Deva"
    direction: str  # "ltr" or "rtl"

    # The tables of names are slow to load, and most commands need none.
    @cached_property
    def name(self) -> str:
        return name_of(self.tag)

    @cached_property
    def native_name(self) -> str:
        from babel import Locale, localedata

        code = self.tag.partition("-")[0]
        locales = filter(localedata.exists, (f"{code}_{self.script}", code))
        names = (Locale.parse(locale).languages.get(code) for locale in locales)
        return next(filter(None, names), None) or self.name

    def name_in(self, tag: str) -> str:
        """For someone who reads that language, and perhaps not this one's script."""
        from babel import Locale, localedata

        reader, code = tag.partition("-")[0], self.tag.partition("-")[0]
        known = reader != code and localedata.exists(reader)
        return (known and Locale.parse(reader).languages.get(code)) or self.native_name


def name_of(tag: str) -> str:
    """Return the language's name in English, or its tag if it has none."""
    import langcodes

    name = langcodes.Language.get(tag).display_name()
    first, gap, rest = name.partition(" ")
    return tag if "Unknown language" in name else USUAL_NAMES.get(first, first) + gap + rest


@lru_cache(maxsize=256)
def likely_country(tag: str) -> str:
    """Where most of the language's speakers live, as "IN"; "" if CLDR does not say."""
    from babel.core import get_global

    language, *subtags = tag.split("-")
    likely = get_global("likely_subtags").get(language, "").split("_")[1:]
    return next((part for part in (*subtags, *likely) if regex.fullmatch("[A-Z]{2}", part)), "")


@lru_cache(maxsize=256)
def resolve(tag_or_name: str) -> Language:
    """Return the language for a tag ("ta", "pa-Arab", "hin") or a name ("Tamil", "தமிழ்").

    All its spellings give one tag: hin_Deva is hi, swh is sw, and Mandarin is zh.
    """
    found = next(iter(_readings(tag_or_name)), None)
    if found is None:
        raise Refused(
            f"{tag_or_name[:LONGEST_NAME]!r} is not a language that is known here. Give a BCP 47 "
            "tag such as ta or pa-Arab, or a name such as Tamil."
        )
    tag, script = found
    if script is None:
        raise Refused(f"CLDR names no script for {tag}. Add it to the tag, as in {tag}-Latn.")
    return Language(tag, script, _direction(script))


def is_named(text: str, tag: str, *, exactly: bool = False) -> bool:
    """Whether the text is any code or name of the language, in any language.

    Unless `exactly`, a region makes no difference: Portuguese names pt-BR. A script always does.
    """
    wanted = resolve(tag)
    return any(
        found == wanted.tag
        or (not exactly and (_base(found), script) == (_base(wanted.tag), wanted.script))
        for found, script in _readings(text)
    )


def lineage(tag: str) -> list[str]:
    """Return the tags whose files serve this one: en and en-GB, but not hi for hi-Latn."""
    base = _base(tag)
    try:
        return [base, tag] if base != tag and resolve(base).script == resolve(tag).script else [tag]
    except Refused:  # the bare language has no script, as with qaa-Deva
        return [tag]


@lru_cache(maxsize=256)
def shortest(name: str) -> str:
    """Return the one tag for a file's name or a stored tag, which may be longer, as swh-Latn is."""
    with suppress(Refused):
        return resolve(name).tag if "-" in name or len(name) == 3 else name
    return name


def files_for(tag: str, folders: Iterable[Path], ending: str = "") -> list[Path]:
    """Return what is named for the language under any of its tags; later ones should win."""
    found = []
    for folder in filter(Path.is_dir, folders):
        names = sorted(path.name for path in folder.iterdir() if path.name.endswith(ending))
        own = [name for name in names if shortest(name.removesuffix(ending)) == tag]
        found += [folder / name for name in sorted(own, key=f"{tag}{ending}".__eq__)]
    return found


def script_class(script: str) -> str:
    """Return a character class, for the regex module, of a script or several: "Olck Deva"."""
    names = [name for code in script.split() for name in UNICODE_SCRIPTS.get(code, [code])]
    pattern = "[" + "".join(rf"\p{{scx={name}}}" for name in names) + "]"
    if regex.fullmatch("[A-Z][a-z]{3}( [A-Z][a-z]{3})*", script):
        try:
            return regex.compile(pattern).pattern
        except regex.error:
            pass
    raise Refused(f"Unicode has no script {script!r}. Give an ISO 15924 code such as Deva or Latn.")


def _base(tag: str) -> str:
    return tag.partition("-")[0]


@lru_cache(maxsize=1024)
def _readings(text: str) -> list[tuple[str, str | None]]:
    """The tag and script of each language that the text may mean, the likelier first."""
    if len(text := text.strip()) > LONGEST_NAME:
        return []
    # "Mon" is a language's name, while "mon" is a tag for Mongolian.
    ways = (_by_name, _by_tag) if text.istitle() else (_by_tag, _by_name)
    return [
        _tag_and_script(found)
        for way in ways
        if (found := way(text)) is not None
        and found.language not in NOT_LANGUAGES
        and not str(found).startswith("x-")
    ]


def _tag_and_script(language: "langcodes.Language") -> tuple[str, str | None]:
    """Its tag as CLDR writes it, without a script that goes without saying, and its script."""
    from babel.core import get_global

    language = language.prefer_macrolanguage()
    if not _likely_script(language):  # Babel knows newer codes than langcodes, such as kok for gom
        code = str(language.language)
        newer = get_global("language_aliases").get(code, code)
        language = language.update_dict({"language": newer.partition("_")[0]})
    if language.territory == "001":  # the world, as in Modern Standard Arabic
        language = language.update_dict({"territory": None})
    usual = _likely_script(language)
    script = language.script or usual
    if usual and usual in (script, SAME_SCRIPT.get(str(script))):
        return str(language.update_dict({"script": None})), usual
    return str(language), script


def _by_tag(text: str) -> "langcodes.Language | None":
    import langcodes

    if len(text) > LONGEST_TAG or not text.isascii() or not langcodes.tag_is_valid(text):
        return None
    return langcodes.Language.get(text)


def _by_name(text: str) -> "langcodes.Language | None":
    import langcodes
    from language_data import names, util

    # Exact names only: langcodes.find would read "Malayalm" as Malay.
    for index in ("en", "und"):
        trie = names.load_trie(util.data_filename(f"trie/{index}/name_to_language.marisa"))
        if (key := names.normalize_name(text)) in trie:
            return langcodes.Language.get(names.get_trie_value(trie, key))
    # As name_of writes them: Portuguese (Brazil), Chinese (Traditional).
    name, _, remark = text.removesuffix(")").partition(" (")
    if remark and (found := _by_name(name)):
        for kind in ("territory", "script"):
            trie = names.load_trie(util.data_filename(f"trie/en/name_to_{kind}.marisa"))
            if (key := names.normalize_name(remark)) in trie:
                return found.update_dict({kind: names.get_trie_value(trie, key)})
    return None


def _likely_script(language: "langcodes.Language") -> str | None:
    from babel.core import get_global

    # Babel's table has every language of CLDR; langcodes' guesses Latin for the smaller ones.
    likely = get_global("likely_subtags")
    code = str(language.language)
    full = likely.get(f"{code}_{language.territory}") or likely.get(code)
    return full.split("_")[1] if full else None


def _direction(script: str) -> str:
    candidates = "".join(map(chr, chain(*RIGHT_TO_LEFT_BLOCKS)))
    letter = rf"(?=\p{{L}})(?=\p{{bc=R}}|\p{{bc=AL}}){script_class(script)}"
    return "rtl" if regex.search(letter, candidates) else "ltr"
