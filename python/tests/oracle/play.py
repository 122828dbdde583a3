"""The moves and the winner of a whole sum, from the definitions alone."""

import graphlib
from collections import defaultdict

MOST_POSITIONS = 600
OVER = (False, ())


class TooLarge(Exception):
    """There are too many positions to play them all."""


class Play:
    """A position is whether a reply is entailed in the first part, and the parts' numbers."""

    def __init__(self, rules):
        self.rules, self.parts, self.numbers, self.graph = rules, [], {}, {}

    def live(self, parts):
        """The numbers of the parts that have a move. The others can never matter."""
        for part in parts:
            if part not in self.numbers:
                self.numbers[part] = [len(self.parts)] if self.rules.options(part) else []
                self.parts.append(part)
        return [number for part in parts for number in self.numbers[part]]

    def position(self, parts, entailed=False, others=()):
        first = self.live(parts[:entailed])
        if entailed and not first:
            return OVER
        return entailed, (*first, *sorted([*self.live(parts[entailed:]), *others]))

    def moves(self, position):
        """The kind and the result of each move."""
        if position not in self.graph:
            entailed, numbers = position
            self.graph[position] = {
                (kind, self.position(to, kind == "entailing", numbers[:i] + numbers[i + 1 :]))
                for i, number in enumerate(numbers[:1] if entailed else numbers)
                for kind, to in self.rules.options(self.parts[number])
            }
        return self.graph[position]

    def outcomes(self, starts, misere, most=MOST_POSITIONS):
        """P, N or D for each position that can be reached, working back from the ends."""
        sources, reached, pending = defaultdict(list), set(starts), list(set(starts))
        for position in pending:
            for kind, to in self.moves(position):
                sources[to].append((kind, position))
                if to not in reached:
                    reached.add(to)
                    pending.append(to)
            if len(reached) > most or len(position[1]) ** 3 > most:
                raise TooLarge
        hopes = {position: len(self.moves(position)) for position in reached}
        decided = [position for position in reached if not hopes[position]]
        outcomes = dict.fromkeys(reached, "D") | dict.fromkeys(decided, "N" if misere else "P")
        for position in decided:
            for kind, source in sources[position]:
                hopes[source] -= 1
                is_won = wins(kind, outcomes[position])
                if outcomes[source] == "D" and (is_won or not hopes[source]):
                    outcomes[source] = "N" if is_won else "P"
                    decided.append(source)
        return outcomes

    def lacks_theory(self, parts, entailed):
        """Whether play in these parts has both a cycle and a move that changes the order of play,
        which the manual says may be refused."""
        followers, kinds, pending = {}, set(), list(parts)
        for part in pending:
            if part not in followers:
                kinds |= {kind for kind, _ in self.rules.options(part)}
                followers[part] = {after for _, to in self.rules.options(part) for after in to}
                pending += followers[part]
        try:
            graphlib.TopologicalSorter(followers).prepare()
        except graphlib.CycleError:
            return entailed or kinds != {"ordinary"}
        return False


def wins(kind, outcome):
    """Whether a move wins, given the outcome for whoever moves next."""
    return outcome == ("N" if kind == "carry-on" else "P")
