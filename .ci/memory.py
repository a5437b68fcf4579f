"""Compares each kind's estimate of its memory with the measured peak, at a size and at about ten times that.

Usage: memory.py CUBENET
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

# An estimate may be this many times too low or too high, beyond the slack that any run needs.
FACTOR = 2.0
SLACK = 32 << 20
UNITS = {"KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
GATHER = 'kind="collective"; collective="all-gather"; '
CASES = {
    'kind="atape"; topology="hc:n={}"; k="all"; details=false': (15, 18),
    'kind="atape"; topology="hhc:m=3"; grouping="random"; schedule="planned"; k={}': (128, 400),
    'kind="atape"; topology="hhc:m=3"; grouping="random"; schedule="matched"; k={}': (128, 400),
    'kind="atape"; topology="hhc:m=3"; schedule="shift"; bytes=1; k={}': (100, 316),
    'kind="atape"; topology="hhc:m=2"; schedule="matched"; demand="{}.csv"': (50_000, 500_000),
    GATHER + 'topology="hc:n=11"; algorithm="ring"; k={}': (400, 1265),
    GATHER + 'topology="hc:n=12"; algorithm="bruck"; k={}': (1024, 3240),
    GATHER + 'topology="mesh:k={},n=2"': (15, 27),
    GATHER + 'topology="hc:n={}"': (15, 18),
    'kind="collective"; collective="all-to-all"; topology="hhc:m=2"; parts={}': (4, 40),
    'kind="program"; topology="hc:n=18"; grid=[64,64,{}]; phase=[{{halo=8}}]': (4, 40),
    'kind="packets"; topology="hc:n={}"; load=0.02; warmup_cycles=20; measure_cycles=20': (13, 16),
    'kind="jobs"; topology="hc:n=8"; allocator="buddy"; workload="poisson:jobs={}"': (
        200_000,
        2_000_000,
    ),
    'kind="properties"; topology="hhc:n={}"': (15, 18),
    'kind="stretch"; topology="hhc:m=4"; pairs={}': (100_000, 1_000_000),
    'kind="disjoint"; topology="hhc:n={}"; samples=2; paths=2': (15, 18),
    'kind="search"; topology="hc:n={}"; algorithm="buddy"; dimension=2': (9, 12),
    'kind="recognition"; topology="hc:n={}"; allocator="gray"; dimension=2': (7, 9),
}


def estimate(command: list[str]) -> float:
    done = subprocess.run([*command, "--memory", "1B"], capture_output=True, text=True, check=False)
    found = re.search(r"needs about (\S+) (\S+) of memory", done.stderr)
    return float(found[1]) * UNITS[found[2]] if found else 0.0


def peak(command: list[str]) -> float:
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as child:
        errors = child.stderr.read() if child.stderr else ""
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed:\n{errors}")
    return usage.ru_maxrss * 1024


def main(cubenet: str) -> None:
    wrong = 0
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "e.toml")
        command = [cubenet, "run", str(file), "--out", f"{folder}/out", "--no-plots", "--fresh"]
        for keys, sizes in CASES.items():
            for size in sizes:
                Path(folder, f"{size}.csv").write_text(f"source,destination,count\n0,5,{size}\n")
                file.write_text(keys.format(size).replace("; ", "\n"))
                measured, told = peak(command), estimate(command)
                is_true = measured <= FACTOR * told + SLACK and told <= FACTOR * measured + SLACK
                wrong += not is_true
                verdict = "" if is_true else "WRONG "
                print(
                    f"{verdict}{told / 1e6:.0f} MB told, {measured / 1e6:.0f} measured: {keys.format(size)}"
                )
    sys.exit(1 if wrong else 0)


if __name__ == "__main__":
    main(sys.argv[1])
