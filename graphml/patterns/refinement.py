"""Colour refinement over sets of neighbours: the rounds of the PWL test (eq. 9 and 10)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence


class Refinement:
    """The colours of a graph's nodes, which are numbered from 0.

    After r rounds two nodes have the same colour if they had it before, their targets had the
    same set of colours, and so had their sources. Colours are numbered rather than hashed, so
    none collide.

    Recolouring every node in every round takes quadratic time on a long thread. Here the largest
    part of a colour that splits keeps its number, and only the neighbours of the other parts are
    looked at again, as in Hopcroft's algorithm. A node thus changes colour at most log2(n) times.
    """

    def __init__(self, labels: Sequence[str], links: Iterable[tuple[int, int]]) -> None:
        numbers: dict[str, int] = {}
        self.colours = [numbers.setdefault(label, len(numbers)) for label in labels]
        self.targets: list[list[int]] = [[] for _ in labels]
        self.sources: list[list[int]] = [[] for _ in labels]
        for source, target in links:
            self.targets[source].append(target)
            self.sources[target].append(source)
        self.rounds = 0
        self._members: list[set[int]] = [set() for _ in numbers]
        for node, colour in enumerate(self.colours):
            self._members[colour].add(node)
        #: For each node, how many neighbours it has of each sort: 2 * colour, plus 1 for a source.
        self._seen: list[dict[int, int]] = [{} for _ in labels]
        #: The nodes whose colour the last round changed, with their former colour.
        self.moved: dict[int, int | None] = dict.fromkeys(range(len(labels)))

    def refine(self) -> bool:
        """Run one round, and say whether it changed anything."""
        parts: dict[int, dict[frozenset[int], list[int]]] = defaultdict(dict)
        # Nodes of one colour saw the same sets, so they still do if their sets changed alike.
        for node, change in self._spread().items():
            parts[self.colours[node]].setdefault(frozenset(change), []).append(node)
        self.moved = {}
        for colour, by_change in parts.items():
            self._split(colour, list(by_change.values()))
        self.rounds += bool(self.moved)
        return bool(self.moved)

    def _spread(self) -> dict[int, list[int]]:
        """Tell neighbours of the last round's moves. Returns the sorts that each gained or lost."""
        changes = defaultdict(list)
        for node, former in self.moved.items():
            for side, neighbours in enumerate((self.sources[node], self.targets[node])):
                gained = 2 * self.colours[node] + side
                for neighbour in neighbours:
                    seen = self._seen[neighbour]
                    seen[gained] = seen.get(gained, 0) + 1
                    if seen[gained] == 1:
                        changes[neighbour].append(gained)
                    if former is not None:
                        lost = 2 * former + side
                        seen[lost] -= 1
                        if not seen[lost]:
                            del seen[lost]
                            changes[neighbour].append(lost)
        return changes

    def _split(self, colour: int, parts: list[list[int]]) -> None:
        members = self._members[colour]
        unchanged = len(members) - sum(map(len, parts))
        largest = max(parts, key=len)
        if unchanged < len(largest):
            rest = list(members.difference(*parts))
            parts = [part for part in [*parts, rest] if part and part is not largest]
        for part in parts:
            members.difference_update(part)
            for node in part:
                self.colours[node] = len(self._members)
                self.moved[node] = colour
            self._members.append(set(part))
