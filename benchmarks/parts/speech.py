"""Uploading, checking and exporting recordings, at 100 and 10,000. Needs speech/ in the data."""

import io
import re
import time
from pathlib import Path
from statistics import mean, median
from typing import Any

import av
import requests

from annotations.lib.media import sound
from benchmarks import data, samples
from benchmarks.bench import Bench, Installation, show
from benchmarks.processes import HOST

UPLOADED, A_TASK = 100, 5


def run(bench: Bench) -> None:
    folder = data.folder("speech")
    if not (paths := sorted(folder.glob("*/*.mp3")) if folder else []):
        print("Left out: it needs speech/ in TEST_DATA_DIR.")
        return
    decoded = [sound.decode(path.read_bytes()) for path in paths]
    # At another loudness it is another recording.
    clips = [_opus(decoded[n % len(decoded)] * (1 - n / 500)) for n in range(UPLOADED)]
    for number, clip in enumerate(clips[: len(paths)]):
        (bench.folder / "clips").mkdir(exist_ok=True)
        (bench.folder / f"clips/{number}").write_bytes(clip)
    began = time.process_time()
    seconds = mean(sound.check(clip).seconds for clip in clips)
    cost = 1000 * (time.process_time() - began) / len(clips)
    size = mean(map(len, clips)) / 1000
    print(f"A clip: {seconds:.1f} s, {size:.0f} kB, and {cost:.0f} ms of CPU to check.\n")
    sizes = (UPLOADED, UPLOADED + bench.size(9_900))
    show([_measure(bench, db, size, clips) for db in bench.databases for size in sizes])


def _measure(bench: Bench, database: str, size: int, clips: list[bytes]) -> dict[str, Any]:
    site = bench.install(database)
    site.crowd("import_pivots", samples.catalogue(site.home / "catalogue.tsv", "en", size))
    site.python("-m", "benchmarks.spoken", bench.folder / "clips", size - UPLOADED)
    site.settings["CROWD_SYNC_SECONDS"] = "3600"
    site.crowd("sync_hits")
    uploads = _upload(site, clips)
    costs = {
        "sync": site.crowd("sync_hits"),
        "check_data": site.crowd("check_data"),
        "export": site.crowd("export_recordings", "--lang", "hi", "--output", "out"),
    }
    written = sum(path.stat().st_size for path in Path(site.home, "out").rglob("*.flac"))
    return {
        "database": database,
        "recordings": size,
        "upload of a task, ms": 1000 * median(uploads),
        **{f"{name}, s": cost.seconds for name, cost in costs.items()},
        **{f"{name}, CPU s": cost.cpu for name, cost in costs.items()},
        "written, MB": written / 1e6,
    }


def _upload(site: Installation, clips: list[bytes]) -> list[float]:
    """From sending a task's form to the reply that it is stored."""
    [(code,)] = site.sql("SELECT code FROM annotations_campaign")
    times = []
    with site.serving() as (port, _), requests.Session() as session:
        for start in range(0, len(clips), A_TASK):
            welcome = session.get(f"http://{HOST}:{port}/c/{code}/")
            [visit] = re.findall(r'name="visit" value="(\w+)"', welcome.text)
            task = session.post(welcome.url, {"visit": visit})
            files = {f"recording-{n + 1}": clips[start + n] for n in range(A_TASK)}
            began = time.perf_counter()
            if session.post(task.url, files=files, allow_redirects=False).status_code != 303:
                raise SystemExit("A task's recordings were refused.")
            times.append(time.perf_counter() - began)
    return times


def _opus(said: "sound.Samples") -> bytes:
    """As the task page records it."""
    file = io.BytesIO()
    with av.open(file, "w", "webm", {"write_crc32": "0"}) as out:
        out.metadata["title"] = "0123456789"
        stream: Any = out.add_stream("libopus", 48_000, layout="mono", bit_rate=24_000)
        frame = av.AudioFrame.from_ndarray(said[None], "flt", "mono")
        frame.rate, frame.pts = sound.RATE, 0
        out.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()
