"""Random patterns under random rules of each of Golly's families, on each kind of grid."""

import base64
import random
from collections.abc import Callable
from dataclasses import dataclass

HENSEL = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]
# For each neighbourhood of a table, its number of neighbours and its own symmetries.
LAYOUTS = {
    "Moore": (8, ["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"]),
    "vonNeumann": (4, ["rotate4", "rotate4reflect", "reflect_horizontal"]),
    "hexagonal": (6, ["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    "oneDimensional": (2, ["reflect"]),
}
GRIDS = {
    "plane": "",
    "dead": ":P{w},{h}",
    "torus": ":T{w},{h}",
    "row tube": ":T0,{h}",
    "column tube": ":T{w},0",
    "row strip": ":P0,{h}",
    "column strip": ":P{w},0",
    "shifted width": ":T{w}{shift:+},{h}",
    "shifted height": ":T{w},{h}{shift:+}",
    "Klein width": ":K{w}*{twist},{h}",
    "Klein height": ":K{w},{h}*{twist}",
    "cross-surface": ":C{w},{h}",
    "sphere": ":S{w}",
}


@dataclass
class Rule:
    name: str
    states: int
    # The text of its .rule file, if it needs one.
    file: str = ""
    range: int = 1


def with_states(dice: random.Random, born: str, survives: str, window: str = "") -> Rule:
    states = dice.choice([2, 2, 2, 3, 5, 30, 256])
    return Rule(
        f"B{born}/S{survives}{window}" if states == 2 else f"{survives}/{born}/{states}{window}", states
    )


def life_like(dice: random.Random) -> Rule:
    window, most = dice.choice([("", 8), ("", 8), ("V", 4), ("H", 6)])
    born, survives = (
        "".join(str(n) for n in range(least, most + 1) if dice.random() < 0.4) for least in (1, 0)
    )
    return with_states(dice, born, survives, window)


def hensel(dice: random.Random) -> Rule:
    def counts(least: int) -> str:
        text = ""
        for count in range(least, 9):
            letters = "".join(letter for letter in HENSEL[min(count, 8 - count)] if dice.random() < 0.4)
            if dice.random() < 0.6:
                text += f"{count}{dice.choice(['', '-']) if letters else ''}{letters}"
        return text

    return with_states(dice, counts(1), counts(0))


def random_map(dice: random.Random, first_bit: int) -> str:
    table = bytearray(dice.randbytes(dice.choice([64, 16, 4])))
    table[0] = table[0] & 0x7F | first_bit << 7
    return "MAP" + base64.b64encode(table).decode().rstrip("=")


def map_rule(dice: random.Random) -> Rule:
    states = dice.choice([2, 2, 4])
    return Rule(random_map(dice, 0) + (f"/{states}" if states > 2 else ""), states)


def b0(dice: random.Random) -> Rule:
    born, survives = ("".join(str(n) for n in range(1, 9) if dice.random() < 0.5) for _ in "BS")
    return Rule(dice.choice([f"B0{born}/S{survives}", random_map(dice, 1)]), 2)


def larger_than_life(dice: random.Random) -> Rule:
    reach, shape, states = dice.choice([1, 2, 3, 5, 7, 12]), dice.choice("MNC"), dice.choice([0, 0, 3, 40])
    cells = 2 * reach * (reach + 1) * (2 if shape == "M" else 1)
    survives, born = (
        f"{dice.randint(1, cells // 3)}..{dice.randint(cells // 3, 2 * cells // 3)}" for _ in "SB"
    )
    return Rule(
        f"R{reach},C{states},M{dice.randint(0, 1)},S{survives},B{born},N{shape}", max(states, 2), "", reach
    )


def small_table(dice: random.Random) -> Rule:
    layout = dice.choice(list(LAYOUTS))
    symmetry = dice.choice(["none", "permute", *LAYOUTS[layout][1]])
    return table(dice, layout, symmetry, states=dice.randint(2, 4), length=dice.randint(3, 12))


def large_table(dice: random.Random) -> Rule:
    """Its decision diagram is too large, so it runs case by case."""
    layout, symmetry = dice.choice(
        [("hexagonal", "permute"), *(("Moore", name) for name in LAYOUTS["Moore"][1])]
    )
    return table(dice, layout, symmetry, states=dice.randint(10, 14), length=30)


def table(dice: random.Random, layout: str, symmetry: str, states: int, length: int) -> Rule:
    neighbours = LAYOUTS[layout][0]
    lines = [f"@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{layout}\nsymmetries:{symmetry}"]
    names = dice.sample("abcdefghijklMNOPQRS", 14)
    for name in names:
        members = dice.sample(range(states), states if dice.random() < 0.7 else dice.randint(1, states))
        lines.append(f"var {name}={{{','.join(map(str, members))}}}")
    # Empty space has to stay empty.
    lines.append(",".join("0" * (neighbours + 2)))
    for _ in range(length):
        items = dice.sample(names, neighbours + 1)
        for place in dice.sample(range(neighbours + 1), dice.randint(1, 3)):
            items[place] = dice.choice([str(dice.randrange(states)), dice.choice(items)])
        lines.append(",".join([*items, dice.choice([str(dice.randrange(states)), dice.choice(items)])]))
    return Rule("Random", states, "\n".join(lines) + "\n")


def tree(dice: random.Random) -> Rule:
    states, neighbours, width = dice.randint(2, 6), dice.choice([4, 8]), dice.randint(2, 6)
    nodes: list[list[int]] = []
    below = range(states)
    for level in range(1, neighbours + 2):
        first = len(nodes)
        nodes += [[level, *dice.choices(below, k=states)] for _ in range(1 if level > neighbours else width)]
        # Empty space has to stay empty.
        nodes[first][1] = below[0]
        below = range(first, len(nodes))
    head = f"@RULE Random\n@TREE\nnum_states={states}\nnum_neighbors={neighbours}\nnum_nodes={len(nodes)}\n"
    return Rule("Random", states, head + "".join(" ".join(map(str, node)) + "\n" for node in nodes))


FAMILIES: dict[str, Callable[[random.Random], Rule]] = {
    "Life-like": life_like,
    "Hensel": hensel,
    "MAP": map_rule,
    "Wolfram": lambda dice: Rule(f"W{2 * dice.randrange(128)}", 2),
    "History": lambda dice: Rule("LifeHistory", 7),
    "von Neumann": lambda dice: dice.choice([Rule("JvN29", 29), Rule("Nobili32", 32), Rule("Hutton32", 32)]),
    "small table": small_table,
    "large table": large_table,
    "tree": tree,
    "Larger than Life": larger_than_life,
    "B0": b0,
}


def is_comparable(family: str, grid: str) -> bool:
    """Golly has few grids for Larger than Life, and on a bounded one we run B0 literally and it doesn't."""
    return grid in {"Larger than Life": ["plane", "dead", "torus"], "B0": ["plane"]}.get(family, GRIDS)


def tag(state: int, states: int) -> str:
    if states == 2:
        return "bo"[state]
    high, low = divmod(state - 1, 24)
    return "." if state == 0 else ("" if high == 0 else chr(ord("o") + high)) + chr(ord("A") + low)


def pattern(dice: random.Random, rule: Rule, grid: str) -> str:
    """As RLE. It nearly fills a bounded grid, so that the edges matter from the start."""
    width = dice.randint(2 * rule.range, 2 * rule.range + dice.choice([10, 90]))
    height = width if grid == "sphere" else dice.randint(2 * rule.range, 2 * rule.range + 30)
    shift, twist = dice.choice([-1, 1]) * dice.randint(1, 50), dice.choice(["", "+1"])
    suffix = GRIDS[grid].format(w=width, h=height, shift=shift, twist=twist)
    width, height = width - dice.randint(0, 1), height - dice.randint(0, 1)
    states = [0, 1] * (1 if rule.name[0].isalpha() and rule.range == 1 else rule.states) + [
        *range(rule.states)
    ]
    rows = [
        "".join(tag(state, rule.states) for state in dice.choices(states, k=width)) for _ in range(height)
    ]
    return f"x = {width}, y = {height}, rule = {rule.name}{suffix}\n" + "$\n".join(rows) + "!\n"
