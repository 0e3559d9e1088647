"""Edge types from structure alone (Ding and Ito, eq. 5). No label and no link type is read."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable

from argatlas.graphml.patterns.depth import TOPIC, depths, topic_depths
from argatlas.graphml.patterns.pattern import Pair, Pattern
from argatlas.graphml.patterns.representation import represent
from argatlas.model import Layer, UsageError


def predict_edge_types(
    layer: Layer, pattern: Pattern, *, probabilistic: bool = False
) -> list[dict[Pair, float]]:
    """For each of `layer.links`, the links of the pattern that it may be, with probabilities.

    The probabilistic form shares the probability evenly among the types that fit equally well,
    such as (Pro, Idea) and (Con, Idea). The deterministic form gives it all to one: the type
    whose usual depth is nearest, and of those the first in the pattern.
    """
    if layer.links and not pattern.links:
        raise UsageError(f"The pattern {pattern.name!r} has no links, so it gives no edge types.")
    depth = pattern_depths(layer, pattern)
    levels = [(depth[link.source], depth[link.target]) for link in layer.links]
    fits = _best_fits(set(levels), max(depth.values(), default=0), pattern)
    if probabilistic:
        return [dict.fromkeys(fits[level], 1 / len(fits[level])) for level in levels]
    return [{fits[level][0]: 1.0} for level in levels]


def pattern_depths(layer: Layer, pattern: Pattern) -> dict[str, int]:
    """Depths as the pattern counts them: from the Topic if it has one, or else from the roots."""
    has_topic = TOPIC.casefold() in map(str.casefold, pattern.labels)
    return topic_depths(layer) if has_topic else depths(layer)


def _best_fits(
    levels: Iterable[tuple[int, int]], deepest: int, pattern: Pattern
) -> dict[tuple[int, int], list[Pair]]:
    """For each pair of levels, the pattern's links whose compressed labels differ least from it.

    Levels and labels have different names, so only the distances in two compressed labels can be
    compared. Level k has the distances 0..k above it and 0..deepest-k below. The elements that
    differ above count first, since the root is the one place where graph and pattern are known
    to meet. Below, only the graph's elements count: a graph may lack the pattern's lower labels.
    """
    compressed = represent(pattern)
    roots = [label for label in pattern.labels if len(compressed[label].above) == 1]
    # Through a cycle a label also stands at depths beyond the shortest, which is all that its
    # compressed label records.
    walks = _walk_lengths(roots or pattern.labels, pattern, deepest + len(pattern.labels))
    usual = {label: min(walks[label], default=0) for label in pattern.labels}
    heights = {
        label: max(map(max, filter(None, _walk_lengths([label], pattern, deepest).values())))
        for label in pattern.labels
    }

    def differences(level: tuple[int, int], pair: Pair) -> tuple[int, int]:
        ends = list(zip(level, pair, strict=True))
        above = sum(_gap(depth, walks[label]) for depth, label in ends)
        below = sum(max(0, deepest - depth - heights[label]) for depth, label in ends)
        return above, below

    fits = {}
    for level in levels:
        cost = {pair: differences(level, pair) for pair in pattern.links}
        least = min(cost.values())
        fits[level] = sorted(
            (pair for pair in pattern.links if cost[pair] == least),
            key=lambda p: abs(usual[p[0]] - level[0]) + abs(usual[p[1]] - level[1]),
        )
    return fits


def _walk_lengths(starts: Iterable[str], pattern: Pattern, longest: int) -> dict[str, list[int]]:
    """For each label, the numbers of links, up to `longest`, at which it can be below `starts`."""
    lengths: dict[str, list[int]] = {label: [] for label in pattern.labels}
    level = set(starts)
    for length in range(longest + 1):
        if not level:
            break
        for label in level:
            lengths[label].append(length)
        level = {source for source, target in pattern.links if target in level}
    return lengths


def _gap(depth: int, possible: list[int]) -> int:
    """How far `depth` is from the nearest of the sorted depths in `possible`."""
    index = bisect_left(possible, depth)
    return min((abs(depth - near) for near in possible[max(index - 1, 0) : index + 1]), default=0)
