"""Random rules that mix every statement and every kind of coordinate."""

import re
from typing import NamedTuple

from .kinds import KINDS

HEADINGS = [
    *[["number"]] * 5,
    *[["number", "number"]] * 2,
    ["number", "number", "number"],
    *[["heaps"]] * 2,
    ["heaps", "number"],
    ["set"],
    ["number", "set"],
    *[["coins"]] * 2,
    ["coins", "number"],
    ["graph"],
]
CONDITIONS = [
    "~ == $",
    "~ == 1 + $",
    "~ > $",
    "~ % 2 == 0",
    "~ mod 3 == 1",
    "1 <= ~ <= 1 + $",
    "~ in {1, 2 + $}",
    "~ not in 1..$",
    "is_prime(~) or ~ == $",
    "~ > 1 and not is_square(~)",
    "(~ > 1 implies ~ & 1 == 1)",
    "half(~) == most",
    "any(~ == z << 1 for z in 1..2)",
]
RARE_CONDITIONS = ["~ == 1 + $", "~ == 2 + $", "~ % 4 == 3", "~ == most and ~ > 0"]
NAMES = {"number": "xyw", "heaps": "hhh", "set": "sss", "coins": "ccc", "graph": "GGG"}


class Heading(NamedTuple):
    name: str
    coordinates: list
    """The name and the kind of each."""
    given: int
    symmetric: bool


class Generator:
    def __init__(self, random):
        self.random, self.choice = random, random.choice
        self.headings = [self.heading("g", HEADINGS)]
        # The manual allows a game on a graph only by itself, and with ordinary moves.
        self.on_graph = self.headings[0].coordinates[0][1] == "graph"
        for name in "rt"[: 0 if self.on_graph else self.choice([0, 0, 0, 1, 1, 2])]:
            self.headings.append(self.heading(name, [h for h in HEADINGS if h != ["graph"]]))
        self.cycles = not self.on_graph and self.chance(0.35)
        self.sums = self.chance(0.25 if self.cycles else 0.5)
        self.grows = self.cycles and not self.sums
        self.wins = not self.on_graph and self.chance(0.5 if self.cycles else 0.25)
        self.turns = not self.on_graph and self.chance(0.12 if self.cycles else 0.45)

    def chance(self, share):
        return self.random.random() < share

    def heading(self, name, choices):
        kinds = self.choice(choices)
        coordinates = [(NAMES[kind][i], kind) for i, kind in enumerate(kinds)]
        if kinds != ["graph"] and self.chance(0.3):
            extra = ["number"] * 5 + ["set", "heaps", "coins"]
            coordinates += [
                (letter, self.choice(extra)) for letter in "mo"[: self.choice([1, 1, 2])]
            ]
        may_turn = kinds == ["heaps"] or (len(kinds) > 1 and set(kinds) == {"number"})
        return Heading(name, coordinates, len(kinds), may_turn and self.chance(0.4))

    def fill(self, template, coordinates, name=""):
        def measure(_):
            name, kind = self.choice(coordinates)
            return self.choice(KINDS[kind].measures).replace("@", name)

        text = re.sub("~", measure, template.replace("@", name))
        return re.sub(r"\$", lambda _: str(self.random.randint(0, 2)), text)

    def rules(self):
        word = self.choice(["param", "let"])
        lines = [f"{word} most = {self.random.randint(1, 2)}", "def half(a) = (a + 1) // 2"]
        for game in self.headings:
            lines.append(f"game {game.name}({', '.join(self.declarations(game))}):")
            lines += ["    " + line for line in self.body(game)]
        return "\n".join(lines) + "\n"

    def declarations(self, game):
        for i, (name, kind) in enumerate(game.coordinates):
            text = name if kind == "number" else f"{name}: {kind}"
            if i >= game.given:
                # In a symmetric game the order of the numbers must not matter.
                earlier = game.coordinates[:i]
                if game.symmetric and game.given > 1:
                    total = " + ".join(name for name, _ in earlier[: game.given])
                    earlier = [(f"({total})", "number"), *earlier[game.given :]]
                text += " = " + self.fill(self.choice(KINDS[kind].fresh), earlier)
            yield text

    def body(self, game):
        def fill(template):
            return self.fill(template, game.coordinates)

        groups = [self.move(game, "lower") for _ in range(self.random.randint(1, 3))]
        if self.cycles:
            directions = ["level", "higher", "higher"] if self.grows else ["level"]
            groups.append(self.move(game, self.choice(directions)))
        for share, start in [(0.8 * self.wins, "win if"), (0.15, "end if"), (0.12, "forbid")]:
            if self.chance(share):
                groups.append([fill(f"{start} {self.choice(RARE_CONDITIONS)}")])
        if self.chance(0.12):
            groups.append([fill(self.choice(["require ~ != 1 + $", "require ~ <= 3 + $"]))])
        self.random.shuffle(groups)
        if len(groups) > 1 and self.chance(0.2):
            yes, no = (["    " + line for line in groups.pop()] for _ in range(2))
            groups.append([fill("let b = ~"), fill("if b > $:"), *yes, "else:", *no])
        return ["symmetric"] * game.symmetric + [line for group in groups for line in group]

    def move(self, game, direction):
        """The lines of one statement that moves in one of the given coordinates."""
        index = self.random.randrange(game.given)
        name, kind = game.coordinates[index]
        value, phrases = self.choice(getattr(KINDS[kind], direction))
        values = [name for name, _ in game.coordinates[: game.given]]
        values[index] = value
        pair = [kind for _, kind in game.coordinates[: game.given][index : index + 2]]
        if direction == "lower" and pair == ["number", "number"] and self.chance(0.3):
            values[index + 1] += " - $"
        for name_, kind_ in game.coordinates[game.given :]:
            if self.chance(0.4):
                break
            values.append(self.choice([name_, *KINDS[kind_].fresh]))
        option = self.option(game, ", ".join(values), len(values), direction)
        if self.turns and self.chance(0.45):
            option += self.choice([" again", " entailing"])
        condition = f" if {self.choice(CONDITIONS)}" * self.chance(
            0.35 + 0.4 * (direction != "lower")
        )
        lines = [f"move {option} {phrases}{condition}"]
        if re.findall(r"\b(for|if|let)\b", phrases) == ["for"] and self.chance(0.2):
            lines = [f"{phrases}:", f"    move {option}{condition}"]
        return [self.fill(line, game.coordinates, name) for line in lines]

    def option(self, game, values, count, direction):
        own = f"{game.name}({values})"
        others = self.headings[0 if self.grows else self.headings.index(game) + 1 :]
        other = self.start_of(self.choice(others)) if others and not self.on_graph else None
        if other and len(self.headings) > 1 and self.chance(0.4):
            return self.choice([other, f"{other} if ~ % 2 else {own}"])
        if not self.sums or direction != "lower" or self.chance(0.4):
            return self.choice([own, values if count == 1 else f"({values})"])
        options = ["nothing", f"2 * {own}", f"(~ % 3) * {own}", f"{own} if ~ > $ else nothing"]
        if not self.on_graph:
            beside = self.choice(
                [other or "nim(1)", "nim(~ % 3)", "kayles(1 + $)", "wythoff(1, $)"]
            )
            options += [f"{own} + {beside}", f"{beside} + {own}", beside]
        if len(game.coordinates) == 1 and game.coordinates[0][1] == "number":
            options += [
                f"{game.name}(({values}) // 2) + {game.name}(({values}) // 3)",
                f"sum({game.name}(a - 1) for a in 1..min({values}, 2))",
            ] * 2
        return self.choice(options)

    def start_of(self, game):
        kinds = [KINDS[kind] for _, kind in game.coordinates[: game.given]]
        return f"{game.name}({', '.join(self.choice(kind.fresh) for kind in kinds)})"

    def position(self):
        """The name and the given coordinates of each part, and whether a reply is entailed."""
        # The engines search every order of symmetric numbers, where the oracle plays only one.
        orders = max(game.given if game.symmetric else 1 for game in self.headings)
        count = min(self.choice([1, 1, 1, 2, 2, 3]), 4 - orders)
        parts = []
        for game in [self.headings[0], *self.random.choices(self.headings, k=count - 1)]:
            size = max(2, (8 - 2 * game.given) - count + 1)
            kinds = [KINDS[kind] for _, kind in game.coordinates[: game.given]]
            parts.append((game.name, tuple(kind.draw(self.random, size) for kind in kinds)))
        if self.chance(0.2):
            parts.append(("nim", (self.random.randint(1, 3),)))
        return parts, self.turns and self.chance(0.15)
