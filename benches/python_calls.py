"""Prints the speed of the installed Python package, beside python-igraph."""

import random
import timeit

import cubenet
import igraph  # type: ignore


def main() -> None:
    network, draw = cubenet.Network("hhc:m=3"), random.Random(1)
    groups = iter([draw.sample(range(2048), 16) for _ in range(5000)])
    scoring = timeit.repeat(lambda: network.exchange(next(groups)).collisions, number=1000)
    print(f"an exchange of 16 under xor: {min(scoring):.3f} ms")

    sources, destinations = (draw.choices(range(2048), k=100_000) for _ in range(2))
    graph = igraph.Graph(edges=list(network.to_networkx().edges))

    def ours() -> list[list[int]]:
        return cubenet.Network("hhc:m=3").routes(sources, destinations, "shortest")

    def theirs() -> list[list[int]]:
        return [graph.get_shortest_path(a, b) for a, b in zip(sources, destinations)]

    assert list(map(len, ours())) == list(map(len, theirs()))
    # With the garbage collector on, as a user has it.
    fast = min(timeit.repeat(ours, "gc.enable()", number=1))
    slow = timeit.timeit(theirs, "gc.enable()", number=1)
    print(f"100,000 paths: {fast * 1e3:.0f} ms against {slow:.1f} s, {slow / fast:.0f} times")


if __name__ == "__main__":
    main()
