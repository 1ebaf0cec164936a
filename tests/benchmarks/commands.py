"""The command line, from start to exit, on the embedded default."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.engine import DATA
from tests.benchmarks.measuring import row, table, timed
from tests.csv_files import write_csv
from tests.processes.console import CHECKOUT
from tests.processes.programs import Program, free_port
from tests.processes.sites import PINGJIAO, clean_environment, is_healthy

# A child's peak memory starts at its parent's, so a small process starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def ratings_file(path, rows, teachings):
    random = np.random.default_rng(rows)
    teaching = random.integers(teachings, size=rows)
    mood = random.normal(4.2, 0.4, teachings)[teaching] + random.normal(0, 0.6, rows)
    answers = (mood[:, None] + random.normal(0, 0.5, (rows, 20))).round().clip(1, 5).astype(int)
    header = ["teacher", "section", *(f"Q{n}" for n in range(1, 21))]
    path.write_bytes(
        write_csv(header, np.column_stack([teaching // 5, teaching, answers]).tolist())
    )
    return path


def roster_file(path, rows):
    header = ["Department", "Course name", "Section", "Teacher ID", "Teacher name"]
    lines = (
        (f"D{s % 24}", f"Course {s // 4}", f"C{s}", f"T{s % 700}", f"Teacher {s % 700}", f"S{p}", p)
        for s, p in ((n // 25, n * 7919 % 10_007) for n in range(rows))
    )
    path.write_bytes(write_csv([*header, "Student ID", "Student name"], list(lines)))
    return path


def measure(work, env, *arguments, turns=1):
    command = [sys.executable, "-c", LAUNCHER, *PINGJIAO, *map(str, arguments)]
    outputs = (subprocess.check_output(command, env=env, cwd=CHECKOUT) for _ in range(turns))
    seconds, kb = min(tuple(map(float, output.split())) for output in outputs)
    row(work, f"{seconds:.2f} s", f"{kb / 1024:.0f} MB")


def start_demo(work, env, folder):
    port = free_port()
    demo = Program(
        [*PINGJIAO, "demo", "--port", port],
        folder / "demo.log",
        lambda: is_healthy(f"http://127.0.0.1:{port}"),
        env=env,
        cwd=CHECKOUT,
    )
    try:
        row(work, f"{timed(demo.start):.1f} s", "")
    finally:
        demo.stop()


def main():
    table("Command", "Time", "Peak memory")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        env = clean_environment(PINGJIAO_HOME=folder / "home")
        rated = ("--items", "Q*", "--scale", "five-grade")
        small = ratings_file(folder / "small.csv", 25, 25)
        large = ratings_file(folder / "large.csv", 300_000, 10_000)
        measure("`--help`", env, "--help", turns=5)
        measure("`analyze`, 25 rows", env, "analyze", small, *rated, turns=3)
        if DATA.is_dir():
            real = (DATA / "turkiye.csv", *rated, "--group", "instr,class", "--json")
            measure("`analyze`, 5,820 real ballots", env, "analyze", *real, turns=3)
        grouped = (*rated, "--group", "teacher,section", "--json")
        measure("`analyze`, 300,000 ballots", env, "analyze", large, *grouped, turns=2)
        measure("`migrate`, a new site", env, "migrate")
        roster = roster_file(folder / "roster.csv", 50_000)
        measure("`import-roster`, 50,000 enrolments", env, "import-roster", roster, "--term", "T")
        columns = ("--teacher", "teacher", "--section", "section", *rated)
        measure("`import-ratings`, 300,000 ballots", env, "import-ratings", large, *columns)
        measure("`backup` of that site", env, "backup", folder / "backup")
        elsewhere = clean_environment(PINGJIAO_HOME=folder / "elsewhere")
        measure("`restore`", elsewhere, "restore", folder / "backup")
        start_demo("`demo`, first start", env, folder)
        start_demo("`demo`, later starts", env, folder)
