"""Replays converted schedules in SimGrid, and compares its time with cubenet's `seconds`.

Usage: simgrid.py CUBENET
"""

import csv
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TOLERANCE = 0.02
SPEEDS = """
trace = true
link_bandwidth = "25 GB/s"
link_latency = "1 us"
"""
SLOW = """
external_bandwidth = "5 GB/s"
external_latency = "2 us"
overhead = "300 ns"
"""
# On an HHC and under e-cube with scattered ranks, the routed schedules contend for links.
EXPERIMENTS = [
    """kind = "collective"
    topology = "hhc:m=2"
    collective = ["broadcast", "gather", "all-reduce", "all-to-all"]
    algorithm = ["ring", "recursive-doubling", "binomial", "bruck", "pairwise", "synthesized"]
    grouping = "random"
    k = 21
    bytes = "100 KB"
    """
    + SLOW,
    """kind = "collective"
    topology = ["hhc:m=2", "fat-tree:k=4,n=2", "torus:k=5,n=2"]
    collective = "all-gather"
    algorithm = ["bruck", "synthesized"]
    parts = [1, 2]
    bytes = "8 KB"
    """,
    """kind = "collective"
    topology = ["hhc:m=2", "fat-tree:k=4,n=2"]
    collective = ["broadcast", "reduce", "all-to-all"]
    algorithm = ["mpich", "synthesized"]
    k = 12
    mapping = "random"
    bytes = "30 KB"
    injection_bandwidth = "30 GB/s"
    overhead = "100 ns"
    """,
    """kind = "atape"
    topology = "hhc:m=2"
    schedule = ["xor", "matched", "planned"]
    k = 16
    tasks = 4
    bytes = ["4 KB", "1 MB"]
    """,
    """kind = "collective"
    topology = [
        "torus:sides=3,2,4,bandwidths=50e9,10e9,3e9,latencies=2e-7,1e-6,3e-6",
        "fat-tree:k=2,n=3,bandwidths=40e9,25e9,7e9",
    ]
    collective = ["all-gather", "all-to-all"]
    algorithm = ["bruck", "synthesized"]
    bytes = "100 KB"
    parts = 1
    """,
]
PROGRAMS = Path(__file__).parent.parent / "experiments" / "programs.toml"
PROGRAM_CHANGES = [
    f"--set={change}"
    for change in ["trace=true", "topology=dual-cube:m=3", "mapping=given", "repeat=2"]
]


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def replayed_seconds(cubenet: str, topology: str, trace: Path, folder: Path) -> float:
    run(cubenet, "convert", topology, trace, "--format", "simgrid", "--out", folder)
    log = run("sh", folder / "replay.sh")
    times = re.findall(r"^(\S+) Simulation time", log, re.MULTILINE)
    return float(times[-1])


def main(cubenet: str) -> None:
    errors = []
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, f"{number}.toml") for number in range(len(EXPERIMENTS))]
        for file, text in zip(files, EXPERIMENTS, strict=True):
            file.write_text(text + SPEEDS)
        for file in [*files, PROGRAMS]:
            results, changes = Path(name, file.stem), PROGRAM_CHANGES if file == PROGRAMS else []
            run(cubenet, "run", file, "--out", results, "--no-plots", *changes)
            with (results / "results.csv").open() as table:
                rows = [row for row in csv.DictReader(table) if row["status"] == "ok"]
            for row in rows:
                trace, folder = results / row["trace_file"], Path(name, "replay")
                # A label writes a list as [3 2 4], and the command line as 3,2,4.
                topology = re.sub(r"[][]", "", row["topology"]).replace(" ", ",")
                theirs = replayed_seconds(cubenet, topology, trace, folder)
                errors.append(abs(theirs / float(row["seconds"]) - 1))
                if errors[-1] > TOLERANCE:
                    sys.exit(f"SimGrid takes {theirs} seconds for {row}")
    print(f"{len(errors)} schedules, and SimGrid differs by at most {max(errors):.2%}")


if __name__ == "__main__":
    main(sys.argv[1])
