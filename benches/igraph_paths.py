"""Prints the seconds that igraph takes for the shortest paths of some pairs, and their hops."""

import sys
import time
from pathlib import Path

import igraph  # type: ignore


def read_pairs(path: str) -> list[tuple[int, int]]:
    rows = (line.split() for line in Path(path).read_text().splitlines())
    return [(int(a), int(b)) for a, b in rows]


def main(links_file: str, pairs_file: str) -> None:
    graph = igraph.Graph(edges=read_pairs(links_file))
    pairs = read_pairs(pairs_file)
    started = time.perf_counter()
    hops = sum(len(graph.get_shortest_path(a, b)) - 1 for a, b in pairs)
    print(time.perf_counter() - started, hops)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
