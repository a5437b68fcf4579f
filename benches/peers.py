"""Times a package on a network: igraph's shortest paths, networkx's disjoint paths, or HiGHS's flow.

Prints the seconds, and the hops, the number of paths or the throughput.
"""

import importlib
import sys
import time
from pathlib import Path
from typing import Any


def read_pairs(path: str) -> list[tuple[int, int]]:
    rows = (line.split() for line in Path(path).read_text().splitlines())
    return [(int(a), int(b)) for a, b in rows]


def time_flow(highspy: Any, links: list[tuple[int, int]]) -> None:
    """The linear program has a flow for each source, and is timed after it has been built."""
    program, arcs = highspy.Highs(), links + [(b, a) for a, b in links]
    program.silent()
    program.setOptionValue("solver", "ipm")
    around: dict[int, list[int]] = {a: [b for c, b in arcs if c == a] for a, _ in arcs}
    flow = {(source, arc): program.addVariable() for source in around for arc in arcs}
    load = program.addVariable(obj=1)
    for arc in arcs:
        program.addConstr(program.qsum(flow[source, arc] for source in around) <= load)
    for source in around:
        for node in around.keys() - {source}:
            stays = (flow[source, (to, node)] - flow[source, (node, to)] for to in around[node])
            program.addConstr(program.qsum(stays) == 1)
    started = time.perf_counter()
    program.run()
    print(time.perf_counter() - started, (len(around) - 1) / program.val(load))


def main(name: str, links_file: str, pairs_file: str) -> None:
    package = importlib.import_module(name)
    links, pairs = read_pairs(links_file), read_pairs(pairs_file)
    if name == "highspy":
        return time_flow(package, links)
    graph = package.Graph(edges=links) if name == "igraph" else package.Graph(links)
    started = time.perf_counter()
    if name == "igraph":
        total = sum(len(graph.get_shortest_path(a, b)) - 1 for a, b in pairs)
    else:
        total = sum(len(list(package.node_disjoint_paths(graph, a, b))) for a, b in pairs)
    print(time.perf_counter() - started, total)


if __name__ == "__main__":
    main(*sys.argv[1:])
