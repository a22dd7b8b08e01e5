"""Publish 500 HITs to a local sandbox that delays each call by 0.2 s and throttles."""

import sys

from benchmarks import samples
from benchmarks.bench import ROOT, Bench, show
from benchmarks.processes import HOST, free_port, server, timed

HITS, RATE, DELAY = 500, 20, 0.2
PUBLISH = "publish_hits --lang ta --via mturk --per-task 1 --yes"


def run(bench: Bench) -> None:
    ours, port, log = bench.install(bench.databases[0]), free_port(), bench.folder / "calls.log"
    ours.crowd("import_pivots", samples.gifs(ours.home, bench.size(HITS)))
    ours.crowd("fetch_media")
    environment = ours.environment | {"MTURK_ENDPOINT_URL": f"http://{HOST}:{port}"}
    sandbox = [sys.executable, "-m", "benchmarks.distant", port, RATE, DELAY]
    rows = []
    with server(sandbox, port, log, env=environment):
        for command in (PUBLISH, "sync_hits"):
            log.write_text("")
            cost = timed([sys.executable, ROOT / "manage.py", *command.split()], env=environment)
            calls = {how: log.read_text().count(how) for how in ("answered", "throttled")}
            rows.append({"command": command, "s": cost.seconds, **calls})
    show(rows)
