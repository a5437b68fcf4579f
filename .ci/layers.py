"""Checks that the modules of each crate import each other in one direction only, and that the
crates use each other as docs/architecture.md says.

Among the children of every module, an import of one by another is an edge, and a cycle is an error.
A name that a parent re-exports counts for the child that defines it.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import tomllib

Module = tuple[str, ...]
PATH = re.compile(r"\b(?:crate|super|self)::(?:\w+::)*(?:\w+|\{[^;]*\}(?=;))")
REEXPORT = re.compile(r"^pub(?:\(\w+\))? use (?:self::)?([^;]+);", re.MULTILINE)


def code(file: Path) -> str:
    """The text of a file without its comments and its tests."""
    text = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
    return re.sub(r"//.*", "", text)


def leaves(tree: str) -> Iterator[Module]:
    """The paths of a `use` tree such as `a::{b, c::d}`."""
    prefixes: list[Module] = [()]
    path: Module = ()
    for token in [*re.findall(r"\w+|[{},]", re.sub(r" as \w+", "", tree)), ","]:
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in "},":
            path += (token,)
            continue
        elif path:
            yield prefixes[-1] + path
        if token == "}":
            prefixes.pop()
        path = ()


def absolute(module: Module, path: Module) -> Module:
    while path and path[0] in ("crate", "super", "self"):
        module = {"crate": (), "super": module[:-1], "self": module}[path[0]]
        path = path[1:]
    return module + path


def cycles(root: Path) -> Iterator[str]:
    modules: dict[Module, str] = {}
    for file in root.rglob("*.rs"):
        parts = file.relative_to(root).with_suffix("").parts
        modules[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = code(file)
    defined = {
        (*module, path[-1]): absolute(module, path)
        for module, text in modules.items()
        for tree in REEXPORT.findall(text)
        for path in leaves(tree)
    }
    graph: defaultdict[Module, set[Module]] = defaultdict(set)
    for module, text in modules.items():
        for path in (path for tree in PATH.findall(text) for path in leaves(tree)):
            target = absolute(module, path)
            for length in range(1, len(target) + 1):
                target = defined.get(target[:length], target[:length]) + target[length:]
            for depth, (ours, theirs) in enumerate(zip(module, target, strict=False), 1):
                if ours != theirs:
                    if target[:depth] in modules:
                        graph[module[:depth]].add(target[:depth])
                    break
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        yield f"{root}: " + " <- ".join("::".join(module) for module in error.args[1])


def undeclared_uses() -> Iterator[str]:
    """Compares each crate's dependencies with the table in docs/architecture.md."""
    table = Path("docs/architecture.md").read_text().split("## The crates")[1].split("\n## ")[0]
    above: set[str] = set()
    for crate, uses in re.findall(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$", table):
        manifest = Path("Cargo.toml" if crate == "cli" else f"crates/{crate}/Cargo.toml")
        needs = tomllib.loads(manifest.read_text())["dependencies"]
        found = {name.removeprefix("cubenet-") for name in needs if name.startswith("cubenet-")}
        if not found <= above or uses != " any above " and found != set(re.findall(r"\w+", uses)):
            yield f"docs/architecture.md: {crate} uses {', '.join(sorted(found))}"
        above.add(crate)


def main() -> None:
    roots = [lib.parent for lib in sorted(Path("crates").rglob("lib.rs"))]
    problems = [cycle for root in roots for cycle in cycles(root)]
    problems += undeclared_uses()
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
