"""Python functions as plugins, and long calls."""

import multiprocessing
import signal
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import cubenet
import pytest

CUBE = cubenet.Network("hc:n=4")
LONG = {"kind": "packets", "topology": "hc:n=8", "load": 0.3}


@pytest.fixture
def ctrl_c():
    """A shell starts its background jobs with Ctrl-C ignored, and Python then leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


def lowest_bit_first(source, destination):
    path = [source]
    while path[-1] != destination:
        differing = path[-1] ^ destination
        path.append(path[-1] ^ (differing & -differing))
    return path


def shifts(sources, destinations):
    k = len(sources)
    return [[(rank + shift) % k for rank in range(k)] for shift in range(k)]


def test_functions_give_the_numbers_of_the_built_in_plugins():
    keys = {"kind": "atape", "topology": CUBE, "k": 6, "tasks": 2}
    own = {"router": lowest_bit_first, "schedule": shifts, "grouping": lambda free, k: free[:k]}
    mine = cubenet.run({**keys, **own}).results
    tasks = [{"sources": range(6)}, {"sources": range(6, 12)}]
    known = {"kind": "atape", "topology": CUBE, "router": "e-cube", "schedule": "shift"}
    theirs = cubenet.run({**known, "task": tasks}).results
    assert all(mine[name] == theirs[name] for name in ("collisions", "hops", "clocks"))
    assert mine["router"] == ["lowest-bit-first"]


def test_a_function_may_call_back():
    assert CUBE.exchange(range(16), router=lambda a, b: CUBE.route(a, b)).collisions == 0


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"router": lambda a, b: [a, b]}, "leaves the links"),
        ({"router": lambda a, b: [a]}, "at its ends"),
        ({"schedule": lambda a, b: shifts(a, b)[:-1]}, "never"),
        ({"schedule": lambda a, b: [[0]]}, "each of the 4 sources"),
        ({"grouping": lambda free, k: [0] * k}, "0"),
        ({"grouping": lambda free, k: free[:1]}, "1 processors for a request of 4"),
    ],
)
def test_a_wrong_answer_is_caught(keys, message):
    with pytest.raises(cubenet.Error, match=message):
        cubenet.run({"kind": "atape", "topology": CUBE, "k": 4, **keys})


def test_an_exception_reaches_the_caller_with_its_traceback():
    def broken(*arguments):
        raise KeyError("mine")

    for call in (
        lambda: CUBE.route(0, 1, broken),
        lambda: CUBE.allocate(2, broken),
        lambda: CUBE.exchange([0, 1], schedule=broken),
        lambda: cubenet.run({"kind": "stretch", "topology": CUBE, "router": broken}),
    ):
        with pytest.raises(KeyError, match="mine") as raised:
            call()
        assert traceback.extract_tb(raised.tb)[-1].name == "broken"


def test_a_long_call_shows_progress_and_stops_at_ctrl_c(ctrl_c):
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0:
            ctrl_c()

    with pytest.raises(KeyboardInterrupt):
        cubenet.run({**LONG, "measure_cycles": 500_000}, "out", progress=progress)
    assert 0 < shares[-1] < 1
    assert cubenet.run({**LONG, "measure_cycles": 100}, "out").results["status"] == ["ok"]


def test_functions_run_on_the_thread_of_the_caller_where_ctrl_c_reaches_them(ctrl_c):
    def interrupted(free, k):
        assert threading.current_thread() is threading.main_thread()
        with ThreadPoolExecutor(4) as others:
            assert list(others.map(hops, [2, 4])) == [2, 16]
        ctrl_c()

    with pytest.raises(KeyboardInterrupt):
        cubenet.run({"kind": "atape", "topology": CUBE, "k": [2, 4], "grouping": interrupted})


def hops(k):
    return CUBE.exchange(range(k)).hops


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own():
    assert hops(2) == 2
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map_async(hops, [4]).get(60) == [16]
