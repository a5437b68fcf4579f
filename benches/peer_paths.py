"""Times a package on some pairs: igraph's shortest paths, or networkx's disjoint paths.

Prints the seconds, and the hops or the number of paths.
"""

import importlib
import sys
import time
from pathlib import Path


def read_pairs(path: str) -> list[tuple[int, int]]:
    rows = (line.split() for line in Path(path).read_text().splitlines())
    return [(int(a), int(b)) for a, b in rows]


def main(name: str, links_file: str, pairs_file: str) -> None:
    package = importlib.import_module(name)
    links, pairs = read_pairs(links_file), read_pairs(pairs_file)
    graph = package.Graph(edges=links) if name == "igraph" else package.Graph(links)
    started = time.perf_counter()
    if name == "igraph":
        total = sum(len(graph.get_shortest_path(a, b)) - 1 for a, b in pairs)
    else:
        total = sum(len(list(package.node_disjoint_paths(graph, a, b))) for a, b in pairs)
    print(time.perf_counter() - started, total)


if __name__ == "__main__":
    main(*sys.argv[1:])
