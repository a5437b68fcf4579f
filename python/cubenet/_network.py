"""A network, and a machine that gives out its processors."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from . import _native, _networkx
from ._errors import InputError, RunError
from ._measurement import Measurement
from ._progress import shown, warn

Node = int | str
"""A node's number or name, or text such as "0b101". Its number is its address, unless its file
or graph gave it another."""
Nodes = Iterable[Node] | str
"""Nodes in order, or text such as "0,3,8-15"."""
Router = str | Callable[[int, int], Iterable[int] | None]
"""A name, or a function from a source and a destination to the nodes of the path, ends included."""
Allocator = str | Callable[[list[int], int], Iterable[int] | None]
"""A name, or a function from the free processors and a size to a group in rank order, or None."""
Schedule = str | Callable[[list[int], list[int]], Iterable[Iterable[int | None]]]
"""A name, or a function from the sources and the destinations to rounds. A round has, for each
source, the rank of the destination that it sends to, or None."""


@dataclass(frozen=True)
class DisjointPaths:
    """Paths that share no node but a common end."""

    paths: list[list[int]]
    longest: int | None
    """The hops of the longest path."""
    longest_bound: int | None
    """No set of as many paths has a shorter longest one."""
    cut: list[int] | None
    """If there are too few paths, the nodes that every path must pass."""


def _ordered(nodes: Nodes) -> Nodes:
    return sorted(nodes, key=str) if isinstance(nodes, set | frozenset) else nodes


class Machine:
    """The processors of a network under one allocator. `Network.machine` makes one.

    It serves one thread at a time.
    """

    def __init__(self, network: "Network", allocator: Allocator, busy: Nodes, seed: int) -> None:
        busy = network._native.numbers(_ordered(busy))
        self._machine = _native.Machine(network._native, allocator, busy, seed)
        self._arguments = (network, allocator, busy, seed)
        # Each request with its answer, or None with a group that was released.
        self._history: list[tuple[int | None, list[int] | None]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Machine, self._arguments, self._history

    def __setstate__(self, history: list[tuple[int | None, list[int] | None]]) -> None:
        # An allocator may keep lists or draw at random, so its state is that of its whole history.
        for size, group in history:
            if size is None:
                self.release(group or [])
            elif self.allocate(size) != group:
                raise RunError("the allocator gave other groups when the machine was unpickled")

    @property
    def free(self) -> int:
        """The number of free processors."""
        return self._machine.free

    def allocate(self, size: int) -> list[int] | None:
        """Takes a group of at least `size` processors, in rank order. None if there is no room."""
        group = self._machine.allocate(size)
        self._history.append((size, group and list(group)))
        return group

    def release(self, group: Nodes) -> None:
        """Gives back a group that `allocate` gave."""
        nodes = self._arguments[0]._native.numbers(_ordered(group))
        self._machine.release(nodes)
        self._history.append((None, nodes))


class Network:
    """A network, from a shorthand such as "hhc:m=3", a file, or a dict with a topology's keys."""

    def __init__(self, topology: str | PathLike[str] | Mapping[str, Any]) -> None:
        given = dict(topology) if isinstance(topology, Mapping) else topology
        self._native = _native.Network(given)
        self.labels: list[Any] | None = None
        """If it came from networkx, the graph's node at each address."""
        warn(self._native.notes)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_native": self._native.source}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        keys, files = json.loads(state["_native"]["keys"]), state["_native"]["files"]
        # The readers take paths, so the bytes that were loaded become files again for a moment.
        with TemporaryDirectory() as folder:
            for key, name in keys.items():
                if isinstance(name, str) and name in files:
                    keys[key] = Path(folder, name)
                    keys[key].parent.mkdir(exist_ok=True)
                    keys[key].write_bytes(files[name])
            self._native = _native.Network(keys)

    @classmethod
    def from_networkx(cls, graph: Any, name: str | None = None, **keys: Any) -> "Network":
        """Takes a connected graph, with its nodes' names or numbers and these attributes.

        A node may have `switch`, `cluster` and `name`, and a link `bandwidth`, `latency` and
        `external`. `keys` are those of an imported file, such as `simplify` or `bandwidth_unit`.
        """
        text, labels = _networkx.node_link(graph)
        # Text that looks like a number is a name, since networkx tells the two apart.
        keys = {"names": any(not isinstance(label, Integral) for label in graph), **keys}
        with TemporaryDirectory() as folder:
            file = Path(folder, "graph")
            file.write_text(text, encoding="utf-8")
            name = name or graph.name or "graph"
            try:
                network = cls({"kind": "node-link", "file": file, "name": str(name), **keys})
            except InputError as error:
                raise InputError(str(error).replace(str(file), "the graph")) from None
        network.labels = _networkx.by_address(labels, network._native.addresses(list(labels)))
        return network

    def to_networkx(self) -> Any:
        """A `networkx.Graph` of the working nodes, by number, with all that `from_networkx` reads."""
        return _networkx.graph_of(self._native.node_link())

    @property
    def name(self) -> str:
        """What results and figures call it."""
        return self._native.name

    @property
    def nodes(self) -> int:
        """The number of nodes. Their addresses count from 0."""
        return self._native.nodes

    @property
    def processors(self) -> int:
        """The number of processors. The nodes after them are switches."""
        return self._native.processors

    def neighbors(self, node: Node) -> list[int]:
        """The nodes that a node has working links to, in the order of its ports."""
        return self._native.neighbors(node)

    def distance(self, source: Node, destination: Node) -> int | None:
        """The links on a shortest path, or None if faults leave no path."""
        return self.distances([source], [destination])[0]

    def distances(self, sources: Nodes, destinations: Nodes) -> list[int | None]:
        """The distance from each source to the destination at the same place."""
        with shown() as progress:
            return self._native.distances(sources, destinations, progress)

    def route(self, source: Node, destination: Node, router: Router | None = None) -> list[int]:
        """The nodes of a path, both ends included. The default router is the network's usual one."""
        return self.routes([source], [destination], router)[0]

    def routes(
        self, sources: Nodes, destinations: Nodes, router: Router | None = None
    ) -> list[list[int]]:
        """The path from each source to the destination at the same place."""
        with shown() as progress:
            return self._native.routes(sources, destinations, router, progress)

    def disjoint_paths(
        self,
        sources: Node | Nodes,
        destinations: Node | Nodes,
        *,
        pairwise: bool = False,
        minimize: str = "total",
    ) -> DisjointPaths:
        """As `cubenet route --disjoint`. Either end is a node or a list; `minimize` may be "longest"."""
        if minimize not in ("total", "longest"):
            raise InputError('`minimize` is "total" or "longest"')
        ends = [end if isinstance(end, Iterable) else [end] for end in (sources, destinations)]
        paths, bound, cut = self._native.disjoint_paths(
            ends[0], ends[1], pairwise, minimize == "longest"
        )
        return DisjointPaths(paths, max((len(it) - 1 for it in paths), default=None), bound, cut)

    def machine(self, allocator: Allocator = "block", busy: Nodes = (), seed: int = 1) -> Machine:
        """A machine on which all processors but the `busy` ones are free."""
        return Machine(self, allocator, busy, seed)

    def allocate(
        self, size: int, allocator: Allocator = "block", busy: Nodes = (), seed: int = 1
    ) -> list[int] | None:
        """The first group that such a `machine` would give."""
        return self.machine(allocator, busy, seed).allocate(size)

    def exchange(
        self,
        sources: Nodes,
        destinations: Nodes | None = None,
        schedule: Schedule | None = None,
        router: Router | None = None,
        **keys: Any,
    ) -> Measurement:
        """Lets each source send to each destination, which by default are the sources.

        `keys` are those of an `atape` experiment, such as `collision_model`, `prove` or `bytes`.
        """
        task = {"sources": self._listed(sources), "destinations": self._listed(destinations)}
        own = {"kind": "atape", "task": [task], "schedule": schedule, "router": router}
        return Measurement(self, dict(**own, **{"details": False, **keys}))

    def collective(
        self, collective: str, ranks: Nodes | None = None, algorithm: str | None = None, **keys: Any
    ) -> Measurement:
        """Runs a collective such as "all-reduce" among some processors, by default all.

        `keys` are those of a `collective` experiment, such as `bytes` or `link_bandwidth`.
        """
        task = None if ranks is None else [{"sources": self._listed(ranks)}]
        own = {"kind": "collective", "collective": collective, "task": task, "algorithm": algorithm}
        return Measurement(self, dict(**own, **keys))

    def _listed(self, nodes: Nodes | None) -> list[int] | None:
        return None if nodes is None else self._native.numbers(nodes)

    def _as_topology(self) -> object:
        return self._native.as_topology()

    def __repr__(self) -> str:
        return f"<cubenet.Network {self.name}>"
