"""Checks cubenet's files against networkx, HiGHS and a JSON Schema. Takes the binary's path."""

import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import pairwise, permutations
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import highspy
import jsonschema  # type: ignore
import networkx as nx  # type: ignore
import tomllib


def cubenet(*arguments: str) -> str:
    done = subprocess.run([sys.argv[1], *arguments], check=True, capture_output=True, text=True)
    return done.stdout


def check_same(graph: Any, topology: str) -> None:
    facts = json.loads(cubenet("topology", topology, "--json"))
    found = [facts[key] for key in ("nodes", "links", "diameter")]
    assert found == [len(graph), graph.number_of_edges(), nx.diameter(graph)], topology
    assert abs(facts["mean_distance"] - nx.average_shortest_path_length(graph)) < 1e-9, topology


def networkx_reads_the_exports(folder: Path) -> None:
    for topology in ("hhc:m=2", "hhc:n=8", "dual-cube:m=3", "topologies/ccc-896.toml"):
        for name in ("edges", "graphml"):
            (folder / name).write_text(cubenet("export", topology, "--format", name))
        graph = nx.read_edgelist(folder / "edges", nodetype=int)
        assert nx.utils.edges_equal(graph.edges, nx.read_graphml(folder / "graphml", int).edges)
        check_same(graph, topology)
        gml = nx.parse_gml(cubenet("export", topology, "--format", "gml"), destringizer=int)
        node_link = json.loads(cubenet("export", topology, "--format", "node-link"))
        graph6 = nx.from_graph6_bytes(cubenet("export", topology, "--format", "graph6").encode())
        for other in (gml, nx.node_link_graph(node_link), graph6):
            assert nx.utils.edges_equal(graph.edges, other.edges), topology


def cubenet_reads_what_networkx_writes(folder: Path) -> None:
    file = folder / "graph"
    for graph in (nx.petersen_graph(), nx.hypercube_graph(4), nx.karate_club_graph()):
        for delimiter in " ,\t":
            nx.write_edgelist(graph, file, delimiter=delimiter)
            check_same(graph, f"edges:file={file}")
        for form in (graph, graph.to_directed()):
            nx.write_graphml(form, file)
            check_same(graph, f"graphml:file={file}")
            file.write_text(json.dumps(nx.node_link_data(form)))
            check_same(graph, f"node-link:file={file}")
            nx.write_gml(form, file, stringizer=str)
            check_same(graph, f"gml:file={file}")
        nx.write_graph6(graph, file)
        check_same(graph, f"graph6:file={file}")


def least_congestion(graph: Any, messages: list[tuple[int, int]]) -> float:
    """The least load on the busiest directed link, if messages could be split over any paths."""
    program: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    program.silent()
    sources = sorted({source for source, _ in messages})
    flow = {(source, link): program.addVariable() for source in sources for link in graph.edges}
    congestion = program.addVariable()
    for link in graph.edges:
        capacity = graph.edges[link].get("lanes", 1)
        program.addConstr(sum(flow[source, link] for source in sources) <= capacity * congestion)
    for source in sources:
        for node in set(graph) - {source}:
            stays = sum(flow[source, (to, node)] - flow[source, (node, to)] for to in graph[node])
            program.addConstr(stays == messages.count((source, node)))
    program.minimize(congestion)
    return float(program.val(congestion))


def proofs_reach_the_linear_program(folder: Path) -> None:
    (folder / "e.toml").write_text(
        'kind = "atape"\ntopology = ["hhc:m=2", "hc:n=6"]\nschedule = "planned"\nprove = true\n'
        'grouping = ["block", "random"]\nk = [8, 24]\ndestinations = ["same", "paired"]\n'
        "trace = true\n"
    )
    cubenet("run", str(folder / "e.toml"), "--out", str(folder / "out"))
    for row in csv.DictReader((folder / "out/results.csv").open()):
        links = cubenet("export", row["topology"], "--format", "edges").splitlines()
        graph = nx.parse_edgelist(links, nodetype=int).to_directed()
        trace = csv.DictReader((folder / "out" / row["trace_file"]).open())
        messages = [(int(sent["source"]), int(sent["destination"])) for sent in trace]
        assert int(row["clocks_proved"]) >= 0.98 * least_congestion(graph, messages), row


def least_load_on_shortest_paths(graph: Any, processors: range) -> float:
    """The least load on the busiest directed link when all send to all, split over shortest paths."""
    program: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    program.silent()
    congestion = program.addVariable()
    on_link: dict[tuple[int, int], list[Any]] = {}
    for end in processors:
        distance = nx.shortest_path_length(graph, end)
        closer = [(a, b) for a in graph for b in graph[a] if distance[b] < distance[a]]
        flow = {link: program.addVariable() for link in closer}
        for node in set(graph) - {end}:
            leaves = sum(flow.get((node, to), 0) - flow.get((to, node), 0) for to in graph[node])
            program.addConstr(leaves == int(node in processors))
        for link, messages in flow.items():
            on_link.setdefault(link, []).append(messages)
    for flows in on_link.values():
        program.addConstr(sum(flows) <= congestion)
    program.minimize(congestion)
    return float(program.val(congestion))


def balanced_paths_come_near_the_linear_program(folder: Path) -> None:
    def built(topology: str, dead: int = 0, shuffled: bool = False) -> Any:
        links = cubenet("export", topology, "--format", "edges").splitlines()
        graph, draws = nx.parse_edgelist(links, nodetype=int), random.Random(1)
        between_routers = [link for link in graph.edges if min(len(graph[end]) for end in link) > 1]
        graph.remove_edges_from(draws.sample(between_routers, dead))
        labels = draws.sample(range(64), 64) if shuffled else []
        return nx.relabel_nodes(graph, dict(enumerate(labels)))

    (folder / "e.toml").write_text(
        'kind = "atape"\ntopology = "edges:file=net.edges,processors=64"\nrouter = "balanced"\n'
        'k = "all"\ntrace = true\nplot = []\n'
    )
    ratios = []
    for name, graph in {
        "6-cube": built("hc:n=6"),
        "6-cube, shuffled": built("hc:n=6", shuffled=True),
        "HHC, shuffled": built("hhc:m=2", shuffled=True),
        "HHC, 8 dead links": built("hhc:m=2", dead=8),
        "torus, 1 dead link": built("torus:k=8,n=2", dead=1),
        "fat tree, 1 dead link": built("fat-tree:k=4,n=3", dead=1),
        "random 4-regular graph": nx.random_regular_graph(4, 64, seed=1),
    }.items():
        nx.write_edgelist(graph, folder / "net.edges", data=False)
        cubenet("run", str(folder / "e.toml"), "--out", str(folder / "balanced"))
        trace = csv.DictReader((folder / "balanced/traces/point-0000.csv").open())
        loads = Counter(link for sent in trace for link in pairwise(sent["path"].split()))
        busiest, least = max(loads.values()), least_load_on_shortest_paths(graph, range(64))
        print(f"{name}: the busiest link has {busiest} messages, and at least {least:.1f}")
        ratios.append(busiest / least)
    assert max(ratios) <= 1.25 and geometric_mean(ratios) <= 1.12, ratios


def throughput_comes_near_the_linear_program(folder: Path) -> None:
    (folder / "e.toml").write_text('kind = "properties"\ntopology = "net.graphml"\n')
    graphs = [nx.random_regular_graph(degree, 24, seed=degree) for degree in (3, 4, 7)]
    graphs += [nx.connected_watts_strogatz_graph(30, 4, 0.2, seed=seed) for seed in (1, 2)]
    graphs += [nx.barabasi_albert_graph(28, links, seed=1) for links in (2, 3)]
    graphs += [nx.karate_club_graph(), nx.grid_2d_graph(5, 6), nx.florentine_families_graph()]
    draw, gaps = random.Random(1), []
    for number, graph in enumerate(map(nx.convert_node_labels_to_integers, graphs)):
        for link in graph.edges:
            graph.edges[link]["lanes"] = draw.choice([1, 4, 10]) if number % 2 else 1
        nx.write_graphml(graph, folder / "net.graphml")
        cubenet("run", str(folder / "e.toml"), "--out", str(folder / "flow"), "--no-plots")
        (row,) = csv.DictReader((folder / "flow/results.csv").open())
        pairs = list(permutations(graph, 2))
        best = (len(graph) - 1) / least_congestion(graph.to_directed(), pairs)
        rate, bound = float(row["throughput"]), float(row["throughput_bound"])
        assert 0.97 * best < rate < 1.000001 * best < 1.000002 * bound, (number, row, best)
        gaps.append(1 - rate / best)
    print(f"throughput lies at most {max(gaps):.2%} below the linear program")


def the_schema_takes_the_shipped_files_and_no_typo() -> None:
    validator = jsonschema.Draft7Validator(json.loads(cubenet("list", "--schema")))
    for path in [*Path("experiments").glob("*.toml"), *Path("topologies").glob("*.toml")]:
        document = tomllib.loads(path.read_text())
        assert validator.is_valid(document), path
        errors = list(validator.iter_errors({**document, "gruoping": "gcs"}))
        assert len(errors) == 1 and "gruoping" in errors[0].message, path
    assert validator.is_valid({"plot": [{"x": "k", "y": "clocks"}]})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        networkx_reads_the_exports(Path(scratch))
        cubenet_reads_what_networkx_writes(Path(scratch))
        proofs_reach_the_linear_program(Path(scratch))
        balanced_paths_come_near_the_linear_program(Path(scratch))
        throughput_comes_near_the_linear_program(Path(scratch))
    the_schema_takes_the_shipped_files_and_no_typo()
    print("networkx, HiGHS and the schema agree with cubenet")
