"""Fails if Rust files import each other in a circle, or a lower layer imports a higher one."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# For each crate, its layers from the top down. Those on one line don't use each other.
LAYERS = {
    "src/bin/sim/main.rs": ["command", "job viewer", "board no_effect status", "console signals"],
    "src/lib.rs": [
        "python",
        "study",
        "simulation",
        "coordinator format render",
        "rule",
        "grid text",
        "os",
        "cancel wording",
        "error",
    ],
    "worker/src/lib.rs": ["serve", "step", "protocol", "band", "halo kernel", "model os trace"],
}

Module = tuple[str, ...]


def expand(tree: str) -> Iterator[str]:
    """The paths in `a::{b, c::{d, e}}`."""
    head, brace, rest = tree.partition("{")
    if not brace:
        yield head.split(" as ")[0].strip()
        return
    depth, start = 0, 0
    for at, letter in enumerate(rest):
        depth += {"{": 1, "}": -1}.get(letter, 0)
        if depth < 0 or (letter, depth) == (",", 0):
            if rest[start:at].strip():
                yield from (head.strip() + path for path in expand(rest[start:at].strip()))
            start = at + 1


class Crate:
    def __init__(self, root: Path) -> None:
        self.sources: dict[Module, str] = {}
        for file in sorted(root.parent.rglob("*.rs")):
            parts = file.relative_to(root.parent).with_suffix("").parts
            if parts[0] != "bin":
                parts = tuple("system" if part == "linux" else part for part in parts)
                module = () if file == root else tuple(part for part in parts if part != "mod")
                self.sources[module] = re.sub(r"//.*", "", file.read_text()).split("#[cfg(test)]")[0]

    def paths(self, module: Module) -> Iterator[list[str]]:
        text = self.sources[module]
        for tree in re.findall(r"\buse ([^;]+);", text):
            yield from (path.split("::") for path in expand(tree))
        for path in re.findall(r"\b(?:crate|super)(?:::\w+)+", re.sub(r"\buse [^;]+;", "", text)):
            yield path.split("::")

    def home(self, module: Module, path: list[str]) -> Module | None:
        """The file that defines what `path` names, past any re-exports."""
        if path[0] == "crate":
            module, path = (), path[1:]
        elif path[0] != "super" and (*module, path[0]) not in self.sources:
            return None
        while path and (path[0] == "super" or (*module, path[0]) in self.sources):
            module, path = module[:-1] if path[0] == "super" else (*module, path[0]), path[1:]
        for tree in re.findall(r"\bpub(?:\(\w+\))? use ([^;]+);", self.sources[module]):
            for export in (export.split("::") for export in expand(tree)):
                if export[-1:] == path[:1]:
                    return self.home(module, export) or module
        return module


def faults(root: str, layers: list[str]) -> Iterator[str]:
    crate = Crate(Path(root))
    uses = {
        module: {crate.home(module, path) or module for path in crate.paths(module)} - {module}
        for module in crate.sources
        if module
    }
    depth = {name: number for number, line in enumerate(layers) for name in line.split()}
    for module, used in uses.items():
        for other in used:
            if other[0] != module[0] and depth[other[0]] <= depth[module[0]]:
                yield f"{'::'.join(module)} uses {'::'.join(other)}, which is not below it"
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as circle:
        yield "a circle: " + " <- ".join("::".join(module) for module in circle.args[1])


def main() -> None:
    found = [f"{root}: {fault}" for root, layers in LAYERS.items() for fault in faults(root, layers)]
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
