"""Experiments from Python, against the command line."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import cubenet
import numpy
import pandas
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::cubenet.Note")

ATAPE = {"kind": "atape", "topology": "hhc:m=2", "grouping": ["block", "random"], "k": [4, 16]}
KINDS = {
    "atape": {**ATAPE, "replications": 2},
    "collective": {"topology": "hc:n=3", "collective": "all-reduce", "bytes": ["1 KB", "1 MB"]},
    "program": {"topology": "hc:n=3", "phase": [{"halo": "1 KB"}, {"compute": "1 us"}]},
    "stretch": {"topology": "hhc:m=2"},
    "disjoint": {"topology": "hhc:m=2", "samples": 5},
    "recognition": {"topology": "hc:n=4", "allocator": "gray", "dimension": 2},
    "search": {"topology": "hc:n=4", "algorithm": "buddy", "dimension": 2},
    "jobs": {"topology": "hc:n=4", "allocator": "buddy", "workload": "poisson:jobs=50"},
    "properties": {"topology": ["hc:n=3", "dual-cube:m=2"]},
    "packets": {"topology": "hc:n=3", "load": 0.1, "measure_cycles": 200},
}


def write(keys):
    lines = (f"{key} = {json.dumps(keys[key], separators=(', ', ' = '))}\n" for key in keys)
    Path("e.toml").write_text("".join(lines))
    return "e.toml"


def test_every_kind_is_compared(command):
    listed = json.loads(command("list", "--json").stdout)["experiment"]
    assert {kind["name"] for kind in listed} == set(KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_python_and_the_command_line_give_the_same_numbers(kind):
    # .ci/python names the program that cargo built.
    program = os.environ.get("CUBENET", shutil.which("cubenet"))
    keys = {"kind": kind, **KINDS[kind]}
    subprocess.run([program, "run", write(keys), "--out", "out", "--no-plots"], check=True)
    results = cubenet.run(keys)
    for name in ("results", "summary"):
        with open(f"out/{name}.csv") as file:
            rows = list(csv.DictReader(file))
        columns = getattr(results, name)
        assert list(columns) == list(rows[0])
        for column, values in columns.items():
            for value, text in zip(values, (row[column] for row in rows), strict=True):
                if isinstance(value, float):
                    assert value == float(text)
                else:
                    assert text.lower() == ("" if value is None else str(value).lower())
    assert cubenet.open("out").results == results.results


def test_columns_are_typed_and_nothing_is_left_behind():
    frame = pandas.DataFrame(cubenet.run(ATAPE).results)
    kinds = [frame[name].dtype.kind for name in ("collisions", "clocks_over_bound", "trace")]
    assert kinds == ["i", "f", "b"]
    assert frame.query("grouping == 'block'").collisions.tolist() == [0, 32]
    assert os.listdir() == []


def test_a_folder_resumes_but_never_with_a_function_or_another_build():
    assert [cubenet.run(ATAPE, "out").points_reused for _ in range(2)] == [0, 4]
    assert cubenet.run(write(ATAPE), "out", set={"k": range(4, 6)}).points_reused == 2
    lowest = {**ATAPE, "grouping": lambda free, k: free[:k]}
    assert [cubenet.run(lowest, "own").points_reused for _ in range(2)] == [0, 0]

    shutil.copytree(Path(cubenet.__file__).parent, "cubenet")
    script = [
        sys.executable,
        "-c",
        "import cubenet; print(cubenet.run('e.toml', 'b').points_reused)",
    ]
    reused = [subprocess.check_output(script) for _ in range(2)]
    with open(next(Path("cubenet").glob("_native.abi3.*")), "ab") as extension:
        extension.write(b"rebuilt")
    assert [*reused, subprocess.check_output(script)] == [b"0\n", b"4\n", b"0\n"]


def test_figures_are_those_of_the_command_line(command):
    command("run", write(ATAPE), "--out", "out")
    results = cubenet.run(ATAPE)
    for extension in ("svg", "pdf", "png"):
        results.figures["collisions"].save(f"mine.{extension}")
        theirs = Path(f"out/plots/collisions.{extension}")
        assert Path(f"mine.{extension}").read_bytes() == theirs.read_bytes()
    assert "my title" in results.plot(x="k", y="hops", title="my title")._repr_svg_()
    assert set(results.details) == {"by_round", "by_clock", "by_link", "groups"}


def test_bad_input_has_the_message_of_the_command_line(command):
    file = write({**ATAPE, "groupng": "gcs"})
    with pytest.raises(cubenet.InputError) as raised:
        cubenet.run(file)
    assert command("run", file, status=2).stderr == f"error: {raised.value}\n"


def test_odd_values_are_refused_by_name():
    endless = []
    endless.append(endless)
    for value in (endless, object(), {4, 8}, b"4", 2**70, print, iter(int, 1)):
        with pytest.raises(cubenet.InputError, match="`k`"):
            cubenet.run({**ATAPE, "k": value})
    with pytest.raises(cubenet.InputError):
        cubenet.open("nowhere")


def test_a_skipped_point_is_a_warning():
    with pytest.warns(cubenet.Note, match="the network has 64"):
        assert cubenet.run({**ATAPE, "k": [4, 128]}).results["status"][1] == "skipped"


def test_slurm_scripts_call_the_installed_command(command):
    command("slurm", write(ATAPE), "--shards", "2", "--out", "out")
    scripts = "".join(path.read_text() for path in Path().rglob("*.s[bh]*"))
    assert "bin/cubenet" in scripts


def test_results_notice_that_their_folder_has_changed():
    first = cubenet.run(ATAPE, "out")
    cubenet.run({**ATAPE, "k": 8}, "out")
    with pytest.raises(cubenet.InputError, match="a later run"):
        first.plot(x="k", y="hops")


def test_a_program_takes_a_numpy_matrix():
    matrix = numpy.zeros((4, 4))
    matrix[0, 3], matrix[3, 1] = 5000, 2000
    results = cubenet.run({"kind": "program", "topology": "hc:n=2", "phase": [{"matrix": matrix}]})
    assert results.results["hop_bytes"] == [12000]
