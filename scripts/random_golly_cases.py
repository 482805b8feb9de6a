"""Random patterns under random rules of each of Golly's families, on each kind of grid.

Every function draws from the `dice` that it is given, so a seed always makes the same case.
"""

import base64
import random
from collections.abc import Callable
from dataclasses import dataclass

# These are Hensel's letters for 0 to 4 live neighbours. A count of 8 - n has the same letters as n.
HENSEL_LETTERS = ["", "ce", "aceikn", "aceijknqry", "aceijknqrtwyz"]

# Each kind of grid has a suffix, which goes at the end of the rule's name.
GRIDS = {
    "plane": "",
    "dead": ":P{width},{height}",
    "torus": ":T{width},{height}",
    "row tube": ":T0,{height}",
    "column tube": ":T{width},0",
    "row strip": ":P0,{height}",
    "column strip": ":P{width},0",
    "shifted width": ":T{width}{shift:+},{height}",
    "shifted height": ":T{width},{height}{shift:+}",
    "Klein width": ":K{width}*{twist},{height}",
    "Klein height": ":K{width},{height}*{twist}",
    "cross-surface": ":C{width},{height}",
    "sphere": ":S{width}",
}


@dataclass(frozen=True)
class Neighbourhood:
    """A neighbourhood that a rule table can have."""

    neighbours: int
    # Every neighbourhood has "none" and "permute" besides these.
    symmetries: list[str]


NEIGHBOURHOODS = {
    "Moore": Neighbourhood(
        8, ["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"]
    ),
    "vonNeumann": Neighbourhood(4, ["rotate4", "rotate4reflect", "reflect_horizontal"]),
    "hexagonal": Neighbourhood(6, ["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    "oneDimensional": Neighbourhood(2, ["reflect"]),
}


@dataclass(frozen=True)
class Rule:
    """A rule, under the name that a pattern's header gives."""

    name: str
    states: int
    # This is the text of its .rule file, if it needs one.
    file: str = ""
    range: int = 1


def random_counts(dice: random.Random, least: int, most: int, chance: float) -> str:
    """A list of neighbour counts such as "236", in which each count appears with the given `chance`."""
    counts = ""
    for count in range(least, most + 1):
        if dice.random() < chance:
            counts += str(count)
    return counts


def with_random_states(dice: random.Random, born: str, survives: str, ending: str = "") -> Rule:
    """A Life-like rule with these lists, or a Generations rule."""
    states = dice.choice([2, 2, 2, 3, 5, 30, 256])
    if states == 2:
        return Rule(f"B{born}/S{survives}{ending}", states)
    return Rule(f"{survives}/{born}/{states}{ending}", states)


def life_like(dice: random.Random) -> Rule:
    ending, neighbours = dice.choice([("", 8), ("", 8), ("V", 4), ("H", 6)])
    born = random_counts(dice, 1, neighbours, chance=0.4)
    survives = random_counts(dice, 0, neighbours, chance=0.4)
    return with_random_states(dice, born, survives, ending)


def hensel_counts(dice: random.Random, least: int) -> str:
    """A list of neighbour counts with Hensel's letters, such as "2-a3ce4"."""
    counts = ""
    for count in range(least, 9):
        letters = ""
        for letter in HENSEL_LETTERS[min(count, 8 - count)]:
            if dice.random() < 0.4:
                letters += letter
        if dice.random() < 0.6:
            counts += str(count)
            if letters:
                counts += dice.choice(["", "-"]) + letters
    return counts


def hensel(dice: random.Random) -> Rule:
    born = hensel_counts(dice, least=1)
    survives = hensel_counts(dice, least=0)
    return with_random_states(dice, born, survives)


def map_name(dice: random.Random, *, has_b0: bool) -> str:
    """A MAP rule: one bit for each arrangement of a cell and its 8, 6 or 4 neighbours."""
    byte_count = dice.choice([64, 16, 4])
    bits = bytearray(dice.randbytes(byte_count))
    # The very first bit says whether empty space comes to life.
    if has_b0:
        bits[0] |= 0b1000_0000
    else:
        bits[0] &= 0b0111_1111
    return "MAP" + base64.b64encode(bits).decode().rstrip("=")


def map_rule(dice: random.Random) -> Rule:
    states = dice.choice([2, 2, 4])
    name = map_name(dice, has_b0=False)
    if states > 2:
        name += f"/{states}"
    return Rule(name, states)


def b0(dice: random.Random) -> Rule:
    """A rule under which empty space comes to life."""
    born = random_counts(dice, 1, 8, chance=0.5)
    survives = random_counts(dice, 1, 8, chance=0.5)
    names = [f"B0{born}/S{survives}", map_name(dice, has_b0=True)]
    return Rule(dice.choice(names), states=2)


def wolfram(dice: random.Random) -> Rule:
    return Rule(f"W{2 * dice.randrange(128)}", states=2)


def history(_dice: random.Random) -> Rule:
    """Golly 3.3 has only this one rule of the family."""
    return Rule("LifeHistory", states=7)


def von_neumann(dice: random.Random) -> Rule:
    return dice.choice([Rule("JvN29", 29), Rule("Nobili32", 32), Rule("Hutton32", 32)])


def random_interval(dice: random.Random, neighbours: int) -> str:
    """An interval of counts such as "34..58", around a third of the `neighbours`."""
    least = dice.randint(1, neighbours // 3)
    most = dice.randint(neighbours // 3, 2 * neighbours // 3)
    return f"{least}..{most}"


def larger_than_life(dice: random.Random) -> Rule:
    radius = dice.choice([1, 2, 3, 5, 7, 12])
    shape = dice.choice("MNC")
    # In this notation, 0 states means 2.
    states = dice.choice([0, 0, 3, 40])
    # A diamond has this many neighbours, a circle a few more, and a square twice as many.
    neighbours = 2 * radius * (radius + 1)
    if shape == "M":
        neighbours *= 2
    survives = random_interval(dice, neighbours)
    born = random_interval(dice, neighbours)
    counts_itself = dice.randint(0, 1)
    name = f"R{radius},C{states},M{counts_itself},S{survives},B{born},N{shape}"
    return Rule(name, max(states, 2), range=radius)


def small_table(dice: random.Random) -> Rule:
    neighbourhood = dice.choice(list(NEIGHBOURHOODS))
    symmetry = dice.choice(["none", "permute", *NEIGHBOURHOODS[neighbourhood].symmetries])
    return table(dice, neighbourhood, symmetry, states=dice.randint(2, 4), line_count=dice.randint(3, 12))


def large_table(dice: random.Random) -> Rule:
    """A table whose decision diagram would be too large, so that sim runs it case by case."""
    choices = [("hexagonal", "permute")]
    for symmetry in NEIGHBOURHOODS["Moore"].symmetries:
        choices.append(("Moore", symmetry))
    neighbourhood, symmetry = dice.choice(choices)
    return table(dice, neighbourhood, symmetry, states=dice.randint(10, 14), line_count=30)


def variable_line(dice: random.Random, name: str, states: int) -> str:
    """A line such as "var a={2,0,1}". Most variables have all the states, so that lines often match."""
    if dice.random() < 0.7:
        size = states
    else:
        size = dice.randint(1, states)
    members = ",".join(str(state) for state in dice.sample(range(states), size))
    return f"var {name}={{{members}}}"


def state_or_repeat(dice: random.Random, states: int, items: list[str]) -> str:
    """Either a state's number, or one of the `items` that the line has already."""
    state = str(dice.randrange(states))
    repeat = dice.choice(items)
    return dice.choice([state, repeat])


def transition_line(dice: random.Random, variables: list[str], neighbours: int, states: int) -> str:
    """A line that lists a cell, its neighbours and its new state."""
    items = dice.sample(variables, neighbours + 1)
    for place in dice.sample(range(len(items)), dice.randint(1, 3)):
        items[place] = state_or_repeat(dice, states, items)
    new_state = state_or_repeat(dice, states, items)
    return ",".join([*items, new_state])


def table(dice: random.Random, neighbourhood: str, symmetry: str, states: int, line_count: int) -> Rule:
    neighbours = NEIGHBOURHOODS[neighbourhood].neighbours
    lines = [
        "@RULE Random",
        "@TABLE",
        f"n_states:{states}",
        f"neighborhood:{neighbourhood}",
        f"symmetries:{symmetry}",
    ]
    variables = dice.sample("abcdefghijklMNOPQRS", 14)
    for name in variables:
        lines.append(variable_line(dice, name, states))
    # Empty space has to stay empty.
    lines.append(",".join(["0"] * (neighbours + 2)))
    for _ in range(line_count):
        lines.append(transition_line(dice, variables, neighbours, states))
    return Rule("Random", states, file="\n".join(lines) + "\n")


def tree(dice: random.Random) -> Rule:
    """A decision tree with one level for each neighbour, and one for the cell itself."""
    states = dice.randint(2, 6)
    neighbours = dice.choice([4, 8])
    nodes_per_level = dice.randint(2, 6)
    root_level = neighbours + 1

    # A node is written as its level, and then a child for each state.
    nodes: list[str] = []
    # The children at level 1 are states. At higher levels they are the nodes of the level below.
    possible_children = range(states)
    for level in range(1, root_level + 1):
        first_of_level = len(nodes)
        node_count = 1 if level == root_level else nodes_per_level
        for index in range(node_count):
            children = dice.choices(possible_children, k=states)
            if index == 0:
                # Empty space has to stay empty.
                children[0] = possible_children[0]
            nodes.append(" ".join(str(number) for number in [level, *children]))
        possible_children = range(first_of_level, len(nodes))

    settings = [f"num_states={states}", f"num_neighbors={neighbours}", f"num_nodes={len(nodes)}"]
    lines = ["@RULE Random", "@TREE", *settings, *nodes]
    return Rule("Random", states, file="\n".join(lines) + "\n")


FAMILIES: dict[str, Callable[[random.Random], Rule]] = {
    "Life-like": life_like,
    "Hensel": hensel,
    "MAP": map_rule,
    "Wolfram": wolfram,
    "History": history,
    "von Neumann": von_neumann,
    "small table": small_table,
    "large table": large_table,
    "tree": tree,
    "Larger than Life": larger_than_life,
    "B0": b0,
}


def is_comparable(family: str, grid: str) -> bool:
    """Whether sim and Golly should agree on this family of rules, on this kind of grid."""
    if family == "Larger than Life":
        # Golly has no other grids for it.
        return grid in ("plane", "dead", "torus")
    if family == "B0":
        # On a bounded grid, we run B0 as it is written and Golly doesn't.
        return grid == "plane"
    return True


def rle_tag(state: int, states: int) -> str:
    """How RLE writes `state`. With many states, A to X are 1 to 24, pA to pX are 25 to 48, and so on."""
    if states == 2:
        return "o" if state == 1 else "b"
    if state == 0:
        return "."
    group, index = divmod(state - 1, 24)
    letter = chr(ord("A") + index)
    if group == 0:
        return letter
    return chr(ord("p") + group - 1) + letter


def states_to_draw_from(rule: Rule) -> list[int]:
    """All the states, with extra copies of 0 and 1.

    Generations rules and long ranges get the most copies, as they count only cells in state 1.
    """
    is_generations = not rule.name[0].isalpha()
    copies = rule.states if is_generations or rule.range > 1 else 1
    return [0, 1] * copies + list(range(rule.states))


def pattern(dice: random.Random, rule: Rule, grid: str) -> str:
    """A random pattern as RLE. It nearly fills a bounded grid, so that the edges matter from the start."""
    # Golly would enlarge a grid that is under twice the range.
    shortest_side = 2 * rule.range
    grid_width = dice.randint(shortest_side, shortest_side + dice.choice([10, 90]))
    if grid == "sphere":
        grid_height = grid_width
    else:
        grid_height = dice.randint(shortest_side, shortest_side + 30)
    shift = dice.choice([-1, 1]) * dice.randint(1, 50)
    twist = dice.choice(["", "+1"])
    suffix = GRIDS[grid].format(width=grid_width, height=grid_height, shift=shift, twist=twist)

    width = grid_width - dice.randint(0, 1)
    height = grid_height - dice.randint(0, 1)
    states = states_to_draw_from(rule)
    rows = []
    for _ in range(height):
        cells = dice.choices(states, k=width)
        rows.append("".join(rle_tag(state, rule.states) for state in cells))
    return f"x = {width}, y = {height}, rule = {rule.name}{suffix}\n" + "$\n".join(rows) + "!\n"
