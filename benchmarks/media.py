"""Time frames, videos and selection.

python benchmarks/media.py FOLDER_OF_GIFS [COPIES]
"""

import csv
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MANAGE = [sys.executable, str(Path(__file__).resolve().parent.parent / "manage.py")]
PLAIN_LOOP = """
import pathlib, sys, imageio.v3 as iio
for path in pathlib.Path(sys.argv[1]).iterdir():
    frames = list(iio.imiter(path))
    iio.imwrite(f"{sys.argv[2]}/{path.stem}.png", frames[len(frames) // 2])
"""
TGIF_ROWS = 125_782


def timed(label: str, command: list, home: Path) -> tuple[float, float]:
    """Seconds on the clock and on the cores, start-up included."""

    def cpu() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, start = cpu(), time.perf_counter()
    env = os.environ | {"CROWD_HOME": str(home), "CROWD_ENV_FILE": os.devnull, "DATABASE_URL": ""}
    subprocess.run(command, env=env, check=True, capture_output=True)
    took = time.perf_counter() - start, cpu() - before
    if label:
        print(f"{label:<44}{took[0]:7.2f} s{took[1]:8.2f} s of CPU")
    return took


def media(originals: list[Path], copies: int, scratch: Path) -> None:
    gifs, plain, home = scratch / "gifs", scratch / "plain", scratch / "media-home"
    gifs.mkdir()
    plain.mkdir()
    for copy in range(copies):
        for path in originals:
            shutil.copyfile(path, gifs / f"{copy}-{path.name}")
    print(f"{len(originals)} GIFs, {copies} times each; {os.cpu_count()} cores")
    timed("", [*MANAGE, "import_pivots", gifs], home)
    slow = timed(
        "imageio, reading every frame", [sys.executable, "-c", PLAIN_LOOP, gifs, plain], home
    )
    fast = timed("extract_frames", [*MANAGE, "extract_frames", "--output", scratch / "out"], home)
    print(f"  {slow[0] / fast[0]:.1f} times as fast, on {slow[1] / fast[1]:.1f} times less CPU")
    timed("fetch_media", [*MANAGE, "fetch_media", "--limit", str(len(originals))], home)
    weight = sum(path.stat().st_size for path in originals)
    for suffix in ("mp4", "jpg"):
        light = sum(path.stat().st_size for path in home.rglob(f"*.{suffix}"))
        print(
            f"  {suffix}: {light / len(originals) / 1000:.0f} kB each, {light / weight:.1%} of GIFs"
        )


def selection(scratch: Path) -> None:
    catalogue, home, rng = scratch / "big.csv", scratch / "big-home", random.Random(0)
    words = [f"word{number}" for number in range(40)]
    with catalogue.open("w", newline="") as file:
        rows = ([f"{n // 3}.gif", " ".join(rng.choices(words, k=10))] for n in range(TGIF_ROWS))
        csv.writer(file).writerows([["pivot", "description"], *rows])
    print(f"{TGIF_ROWS:,} made-up rows, three to a pivot, without media")
    timed("", [*MANAGE, "import_pivots", catalogue], home)
    for command in ("select_pivots --top 2500 --hold-out 500", "export_pivots"):
        timed(command, [*MANAGE, *command.split()], home)


if __name__ == "__main__":
    if len(sys.argv) < 2 or not (found := sorted(Path(sys.argv[1]).glob("*.gif"))):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        media(found, int(sys.argv[2]) if sys.argv[2:] else 20, Path(folder))
        selection(Path(folder))
