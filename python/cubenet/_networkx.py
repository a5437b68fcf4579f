"""Graphs of networkx, to and from the node-link JSON that the readers take."""

import json
import math
from numbers import Integral
from typing import Any


def _plain(value: Any) -> Any:
    """What JSON can hold. NumPy's numbers become Python's, and anything else becomes text."""
    value = value.item() if hasattr(value, "item") and not hasattr(value, "__len__") else value
    is_kept = isinstance(value, int | None) or isinstance(value, float) and math.isfinite(value)
    return value if is_kept else str(value)


def node_link(graph: Any) -> tuple[str, dict[str, Any]]:
    """The JSON, and the graph's node for each id. Whole numbers are listed in ascending order."""
    nodes = sorted(graph) if all(isinstance(node, Integral) for node in graph) else list(graph)

    def plain(attributes: dict[Any, Any]) -> dict[str, Any]:
        return {str(key): _plain(value) for key, value in attributes.items()}

    def described(attributes: dict[Any, Any]) -> dict[str, Any]:
        # A reader would take numbers in these for the nodes' own, but here the ids are.
        pairs = plain(attributes).items()
        return {
            key: it for key, it in pairs if key not in ("name", "label") or not str(it).isdigit()
        }

    document = {
        "directed": graph.is_directed(),
        "nodes": [{**described(graph.nodes[node]), "id": str(node)} for node in nodes],
        "links": [
            {**plain(data), "source": str(one), "target": str(other)}
            for one, other, data in graph.edges(data=True)
        ],
    }
    return json.dumps(document), {str(node): node for node in nodes}


def by_address(nodes: dict[str, Any], addresses: list[int | None]) -> list[Any]:
    """The nodes that have an address, in that order."""
    placed = {
        at: node for node, at in zip(nodes.values(), addresses, strict=True) if at is not None
    }
    return [placed[address] for address in sorted(placed)]


def graph_of(text: bytes) -> Any:
    """Every node gets the attribute `switch`, and every link `external`."""
    import networkx  # type: ignore

    document = json.loads(text)
    graph = networkx.Graph(**document["graph"])
    for node in document["nodes"]:
        graph.add_node(node.pop("id"), **{"switch": False, **node})
    for link in document["edges"]:
        graph.add_edge(link.pop("source"), link.pop("target"), **{"external": False, **link})
    return graph
