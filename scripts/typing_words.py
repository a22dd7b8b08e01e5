"""Write the word lists behind phonetic typing. Needs `pip install wordfreq==3.1.1`."""

import unicodedata
from pathlib import Path

import regex
from wordfreq import top_n_list

FOLDER = Path(__file__).resolve().parent.parent / "templates/static/work/typing"
LISTS = {"hi": ("Devanagari", 25_000), "ta": ("Tamil", 50_000)}
CREDIT = """\
# Words by falling frequency, cut from the data of wordfreq 3.1.1 by Robyn Speer
# (https://github.com/rspeer/wordfreq lists its sources: Wikipedia, OpenSubtitles and others).
# This file is licensed CC BY-SA 4.0: https://creativecommons.org/licenses/by-sa/4.0/
"""

for tag, (script, size) in LISTS.items():
    spelt = regex.compile(rf"(?=\p{{L}})(?:(?=\p{{{script}}})[\p{{L}}\p{{M}}])+")
    words = [unicodedata.normalize("NFC", w) for w in top_n_list(tag, 10**6) if spelt.fullmatch(w)]
    (FOLDER / f"{tag}.txt").write_text(CREDIT + "\n".join(words[:size]) + "\n", "utf-8")
