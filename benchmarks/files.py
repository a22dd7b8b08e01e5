"""Time the import of a catalogue the size of TGIF, and its export in every format.

    python benchmarks/files.py [--scale 10]

It works in a temporary CROWD_HOME. To measure PostgreSQL, set DATABASE_URL to an empty database.
"""

import argparse
import hashlib
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
# One in nine pivots has three descriptions, which makes TGIF's 125,782 rows.
PIVOTS, THRICE = 102_068, 11_857
LETTERS = {"en": "abcdefghijklmnoprstuw", "hi": "कखगचजटडतदनपबमयरलवसह"}
FORMATS = ("csv", "jsonl", "parquet", "xlsx", "text", "tmx", "release")


def make(path: Path, language: str, scale: int) -> None:
    chance = random.Random(0)
    words = ["".join(chance.choices(LETTERS[language], k=4)) for _ in range(300)]
    with path.open("w", encoding="utf-8") as file:
        for number in range(PIVOTS * scale):
            name = hashlib.sha256(str(number).encode()).hexdigest()
            for _ in range(3 if language == "en" and number < THRICE * scale else 1):
                sentence = " ".join(chance.choices(words, k=11))
                file.write(f"https://gifs.invalid/{name}.gif\t{sentence}\n")


def measure(label: str, home: str, *words: str) -> None:
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, MANAGE, *words],
        cwd=home,
        env=os.environ | {"CROWD_HOME": home},
        stderr=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label:20} {wall:6.1f} s {cpu:6.1f} s CPU {usage.ru_maxrss // 1024:5} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=int, default=1)
    parser.add_argument("--formats", nargs="*", default=FORMATS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for language in LETTERS:
            make(Path(home, f"{language}.tsv"), language, options.scale)
        Path(home, "one.tsv").write_text("one.gif\n")
        measure("first start", home, "import_pivots", "one.tsv")
        measure("import_pivots", home, "import_pivots", "en.tsv")
        measure("import_pivots again", home, "import_pivots", "en.tsv")
        measure("import_sentences", home, "import_sentences", "hi.tsv", "--lang=hi")
        for name in options.formats:
            flags = ["--pair=hi-en", f"--format={name}", f"--output=out/{name}"]
            measure(f"export {name}", home, "export_corpus", *flags)


if __name__ == "__main__":
    main()
