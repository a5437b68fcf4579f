"""Networks, machines and single exchanges, against networkx and known counts."""

import itertools

import cubenet
import networkx
import numpy
import pandas
import pytest

HHC = cubenet.Network("hhc:m=2")


@pytest.mark.filterwarnings("ignore::cubenet.Note")
@pytest.mark.parametrize(
    "topology", ["hhc:m=2", {"kind": "hc", "n": 4, "faulty_nodes": [3]}, "fat-tree:k=2,n=3"]
)
def test_distances_and_routes_agree_with_networkx(topology):
    network = cubenet.Network(topology)
    graph = network.to_networkx()
    sources, destinations = zip(*itertools.product(graph, repeat=2))
    known = dict(networkx.shortest_path_length(graph))
    distances = [known[a][b] for a, b in zip(sources, destinations)]
    assert network.distances(sources, numpy.array(destinations)) == distances
    paths = network.routes(sources, destinations, "shortest")
    assert [len(path) - 1 for path in paths] == distances
    assert all(networkx.is_path(graph, path) for path in paths)
    assert all(set(network.neighbors(node)) == set(graph[node]) for node in graph)

    again = cubenet.Network.from_networkx(graph)
    back = again.to_networkx()
    assert dict(back.nodes(data="switch")) == dict(graph.nodes(data="switch"))
    assert set(map(frozenset, back.edges)) == set(map(frozenset, graph.edges))


def test_a_graph_of_networkx_runs_in_experiments():
    network = cubenet.Network.from_networkx(networkx.petersen_graph())
    results = cubenet.run({"kind": "properties", "topology": network}).results
    assert (results["topology"], results["diameter"]) == (["Petersen Graph"], [2])
    assert network.collective("all-gather").steps == 3


@pytest.mark.filterwarnings("ignore::cubenet.Note")
def test_a_graph_keeps_its_names_numbers_and_speeds():
    load = cubenet.Network.from_networkx
    ring = networkx.cycle_graph(4)
    networkx.set_edge_attributes(ring, numpy.float64(12.5e9), "bandwidth")
    ring[3][0]["bandwidth"] = 1.25e9
    assert load(ring).collective("all-gather", algorithm="ring", link_latency=0).seconds == 0.0024
    star = load(networkx.Graph([(1, 2), (1, 3), (1, 4), (4, 5)]))
    assert (star.route(2, 5), star.labels) == ([2, 1, 4, 5], [1, 2, 3, 4, 5])
    assert star.exchange(star.allocate(2, lambda free, k: free[-k:])).hops == 2
    grid = load(networkx.grid_2d_graph(2, 3))
    assert (grid.distance((0, 0), (1, 2)), grid.labels[1]) == (3, (0, 1))
    doubled = load(networkx.MultiGraph([("a", "b"), ("a", "b")]), simplify=True)
    assert doubled.to_networkx().edges[0, 1]["lanes"] == 2


@pytest.mark.filterwarnings("ignore::cubenet.Note")
@pytest.mark.parametrize("topology", ["hhc:m=2", "mesh:k=4,n=2,bandwidths=1e9,4e9"])
def test_a_round_trip_changes_no_result(topology):
    def measures(network):
        keys = {"router": "shortest", "external_bandwidth": "2.5 GB/s"}
        exchange = network.exchange(range(16), **keys)
        return exchange.collisions, exchange.collisions_external, exchange.seconds

    network = cubenet.Network(topology)
    assert measures(cubenet.Network.from_networkx(network.to_networkx())) == measures(network)


def test_a_graph_that_is_no_network_is_refused():
    lonely = networkx.path_graph(3)
    lonely.add_node(3)
    doubled = networkx.MultiGraph([(0, 1), (0, 1)])
    for graph in (lonely, doubled, networkx.DiGraph([(0, 1)]), networkx.Graph()):
        with pytest.raises(cubenet.InputError):
            cubenet.Network.from_networkx(graph)


def test_a_machine_gives_each_processor_once():
    machine = HHC.machine("gcs", busy="0-3")
    groups = list(iter(lambda: machine.allocate(8), None))
    assert (len(set().union(*groups)), machine.free) == (56, 4)
    machine.release(reversed(groups[2]))
    assert machine.allocate(8) == groups[2]
    with pytest.raises(cubenet.InputError):
        machine.release([0, 1])


def test_an_exchange_has_its_schedule_proof_and_verdict():
    block = HHC.exchange(range(16))
    assert (block.collisions, block.verdict["ok"], block.proof) == (32, False, None)
    assert len(block.schedule["path"]) == 240
    assert HHC.exchange(HHC.allocate(8, "gcs")).collisions == 0
    best = HHC.exchange([0, 9, 18], [5, 40, 63], schedule="optimized")
    assert best.verdict["ok"] and best.verdict["clocks_proved"] == best.clocks_proved
    assert list(best.proof) == ["from", "to", "weight"]


def test_a_collective_has_its_time_and_verdict():
    cube = cubenet.Network("hc:n=3")
    cast = cube.collective("broadcast", algorithm="binomial", bytes="1 KB", link_bandwidth=1e9)
    assert (cast.seconds, cast.verdict["ok"]) == (6e-6, True)
    assert set(cube.collective("reduce", [6, 1, 2]).schedule["action"]) == {"add"}


def test_wrong_arguments_raise_typed_errors():
    for call in (
        lambda: cubenet.Network("hhc:m=9"),
        lambda: cubenet.Network({"kind": "hc", "n": [2, 3]}),
        lambda: cubenet.Network("hhc:m=5").to_networkx(),
        lambda: HHC.neighbors(-1),
        lambda: HHC.route(0, 64),
        lambda: HHC.route(0, 1, "e-cub"),
        lambda: HHC.distances([0], [1, 2]),
        lambda: HHC.allocate(-1),
        lambda: HHC.exchange([1, 1]),
        lambda: HHC.exchange(frozenset([1, 2])),
        lambda: HHC.exchange(pandas.DataFrame([[4, 8]])),
        lambda: HHC.exchange([0, 1], faulty_nodes=[2]),
        lambda: HHC.machine(busy=[True, False]),
        lambda: HHC.machine(busy=numpy.array([True, False])),
        lambda: HHC.exchange([0, 1], schedule=["xor", "shift"]),
    ):
        with pytest.raises(cubenet.InputError):
            call()
    with pytest.raises(cubenet.RefusedError):
        cubenet.Network({"kind": "hc", "n": 2, "faulty_nodes": [1, 2]}).route(0, 3)


def test_disjoint_paths_are_as_many_as_networkx_finds():
    network = cubenet.Network({"kind": "hhc", "m": 2, "faulty_nodes": [1]})
    for end in (3, 20, 61):
        found = network.disjoint_paths(0, end, minimize="longest")
        assert len(found.paths) == networkx.node_connectivity(network.to_networkx(), 0, end)
    assert network.disjoint_paths(0, [20, 40, 61]).cut == [2, 4]
