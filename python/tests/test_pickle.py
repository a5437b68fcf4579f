"""Objects that pass between processes, and that outlive their files."""

import multiprocessing
import pickle
from pathlib import Path

import cubenet
import networkx
import pytest

ATAPE = {"kind": "atape", "topology": "hhc:m=2", "k": [4, 16]}


def copy(value):
    return pickle.loads(pickle.dumps(value))


def test_results_come_back_whole_from_a_worker():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        [theirs] = pool.map(cubenet.run, [{**ATAPE, "trace": True}])
    ours = cubenet.run({**ATAPE, "trace": True})
    assert (theirs.results, theirs.details) == (ours.results, ours.details)
    for keys in ({"x": "k", "y": "clocks"}, {"kind": "space-time", "filter": {"k": 4}}):
        assert theirs.plot(**keys)._repr_svg_() == ours.plot(**keys)._repr_svg_()


def test_a_network_is_the_one_that_was_loaded():
    Path("n.edges").write_text("0 1\n1 2\n2 3\n")
    path = cubenet.Network("n.edges")
    Path("n.edges").write_text("0 1\n1 2\n2 3\n3 0\n")
    ring = cubenet.Network("n.edges")
    Path("n.edges").unlink()
    for network, diameter, reused in ((path, 3, 0), (copy(path), 3, 1), (ring, 2, 0)):
        results = cubenet.run({"kind": "properties", "topology": network, "plot": []}, "out")
        assert (results.results["diameter"], results.points_reused) == ([diameter], reused)
        assert network.exchange(range(4), schedule="planned").verdict["ok"]


def test_every_sort_of_network_and_its_measurements_can_be_pickled():
    faulty = {"kind": "hhc", "m": 2, "faulty_links": [[0, 1]]}
    graph = cubenet.Network.from_networkx(networkx.petersen_graph())
    for network in (cubenet.Network("hc:n=3"), cubenet.Network(faulty), graph):
        assert networkx.utils.graphs_equal(copy(network).to_networkx(), network.to_networkx())
        exchange = network.exchange(range(4))
        assert (copy(exchange).row, copy(exchange).verdict) == (exchange.row, exchange.verdict)


def test_a_machine_goes_on_from_where_it_was():
    machine = cubenet.Network("hc:n=5").machine("random", busy={3, 4})
    first, second = machine.allocate(4), machine.allocate(8)
    machine.release(first)
    other = copy(machine)
    assert other.allocate(6) == machine.allocate(6)
    other.release(second)
    assert other.free == 32 - 2 - 6


def test_a_function_that_raises_loses_no_kept_rows():
    cubenet.run(ATAPE, "out")
    with pytest.raises(ZeroDivisionError):
        cubenet.run({**ATAPE, "grouping": lambda free, k: 1 / 0}, "out")
    assert cubenet.run(ATAPE, "out").points_reused == 2


def test_a_bad_answer_names_the_function():
    def mine(_, __):
        return [-1, 2]

    for key in ("router", "grouping", "schedule"):
        with pytest.raises(cubenet.RunError, match=r"`mine` gave \[-1, 2\]"):
            cubenet.run({**ATAPE, key: mine})


def test_text_that_looks_like_a_number_stays_text():
    keys = {"kind": "properties", "topology": {"kind": "hc", "n": 2, "name": "12"}, "plot": []}
    for results in (cubenet.run(keys), cubenet.run(keys, "out"), cubenet.open("out")):
        assert results.results["topology"] == ["12"]
        assert type(results.results["mean_degree"][0]) is float
