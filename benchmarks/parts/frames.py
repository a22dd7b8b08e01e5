"""Middle frames, beside an imageio loop that reads every frame; and videos. Needs --gifs."""

import shutil

from benchmarks.bench import Bench, show

COPIES = 20
PLAIN_LOOP = """
import pathlib, sys, imageio.v3 as iio
for path in pathlib.Path(sys.argv[1]).iterdir():
    frames = list(iio.imiter(path))
    iio.imwrite(f"{path.stem}.png", frames[len(frames) // 2])
"""


def run(bench: Bench) -> None:
    if not (originals := sorted(bench.gifs.glob("*.gif")) if bench.gifs else []):
        print("Left out: it needs --gifs.")
        return
    gifs, copies = bench.new_folder(), bench.size(COPIES)
    for copy in range(copies):
        for path in originals:
            shutil.copyfile(path, gifs / f"{copy}-{path.name}")
    costs = {"imageio loop": bench.install("sqlite").python("-c", PLAIN_LOOP, gifs)}
    for database in bench.databases:
        ours = bench.install(database)
        ours.crowd("import_pivots", gifs)
        costs[f"extract_frames, {database}"] = ours.crowd("extract_frames", "--output", "frames")
    print(f"{len(originals)} GIFs, {copies} times each:\n")
    slow = costs["imageio loop"].seconds
    show(
        [
            {"work": work, "s": cost.seconds, "CPU s": cost.cpu, "speed-up": slow / cost.seconds}
            for work, cost in costs.items()
        ]
    )
    seconds = ours.crowd("fetch_media", "--limit", len(originals)).seconds
    weight = sum(path.stat().st_size for path in originals)
    print(f"Videos of the {len(originals)}: {seconds:.1f} s")
    for suffix in ("mp4", "jpg"):
        light = sum(path.stat().st_size for path in ours.home.rglob(f"*.{suffix}"))
        print(f"{suffix}: {light / len(originals) / 1000:.0f} kB, {light / weight:.1%} of the GIFs")
