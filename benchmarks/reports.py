"""Time import_ratings, report and export_ratings on random judgements.

python benchmarks/reports.py 1000 1000000
"""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

MANAGE = Path(__file__).resolve().parent.parent / "manage.py"
GRADES = ["Bad", "Acceptable", "Good", "Excellent"]


def rate(n: int) -> str:
    return f"{n // 10},w{n % 997},c{n // 2 % 5},{random.randint(1, 5)}"


def compare(n: int) -> str:
    return f"{n // 3},w{n % 997},{random.randint(-3, 3)},{','.join(random.choices(GRADES, k=2))}"


def grade(n: int) -> str:
    return f"{n // 6},w{n % 997},c{n // 3 % 2},{random.choice(GRADES)}"


KINDS: dict[str, tuple[str, Callable[[int], str]]] = {
    "rate": ("item,worker,condition,score", rate),
    "compare": ("item,worker,preference,grade_a,grade_b", compare),
    "grade": ("item,worker,condition,grade", grade),
}


def run(home: str, *words: str) -> str:
    """The command's processor time and peak memory."""
    settings = {"CROWD_HOME": home, "CROWD_ENV_FILE": os.devnull, "PATH": os.environ["PATH"]}
    command = [sys.executable, str(MANAGE), *words]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=settings, stdout=quiet, stderr=quiet)
    _, status, used = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    return f"{used.ru_utime + used.ru_stime:.1f} s, {used.ru_maxrss // 1024} MB"


def main() -> None:
    random.seed(0)
    print("| Judgements | Kind | import_ratings | report | export_ratings |\n|--:|---|--:|--:|--:|")
    for size in map(int, sys.argv[1:] or ["1000", "1000000"]):
        with tempfile.TemporaryDirectory() as home:
            run(home, "sample_size", "--gain", "5")  # makes the database
            for kind, (header, row) in KINDS.items():
                path = Path(home, f"{kind}.csv")
                with path.open("w") as file:
                    file.write(f"{header}\n")
                    file.writelines(f"{row(n)}\n" for n in range(size))
                times = [run(home, "import_ratings", str(path), "--task", kind, "--name", kind)]
                times += [run(home, command, kind) for command in ("report", "export_ratings")]
                print(f"| {size:,} | {kind} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
