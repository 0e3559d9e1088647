"""Choosing one bound on the size of subgraphs for all texts, before any is enumerated."""

from __future__ import annotations

from collections.abc import Sequence

from argatlas.graphml.alignment.subgraphs import count_by_size
from argatlas.graphml.alignment.trees import Forest
from argatlas.model import LimitError, UsageError

#: Subgraphs of both layers in the whole corpus: the most that a run takes on by itself, and the
#: most that it takes on when told to.
DEFAULT_SUBGRAPHS = 200_000
MAX_SUBGRAPHS = 1_000_000
#: A subgraph of more segments than this costs as much as several.
_LARGE = 20


def choose_bound(forests: Sequence[Forest], max_segments: int | None) -> int | None:
    """`max_segments` if it fits; else no bound if that fits, or the largest one that does."""
    longest = max(2, *(forest.segments for forest in forests))
    if max_segments is not None and max_segments < 2:
        raise UsageError("--max-segments must be 2 or more: a subgraph has two segments at least.")
    if max_segments is None:
        fitting, _ = _largest_fitting(forests, longest, DEFAULT_SUBGRAPHS)
        if fitting == longest:
            return None
        if fitting >= 2:
            return fitting
    wanted = min(max_segments or 2, longest)
    fitting, count = _largest_fitting(forests, wanted, MAX_SUBGRAPHS)
    if fitting == wanted:
        return max_segments or 2
    remedy = f"Use --max-segments {fitting} or less" if fitting >= 2 else "Split the corpus"
    raise LimitError(
        f"The texts have {count:,} valid subgraphs of up to {fitting + 1} segments, more than a "
        f"run can hold ({MAX_SUBGRAPHS:,}, and fewer if they are large). {remedy}."
    )


def _largest_fitting(forests: Sequence[Forest], most: int, limit: int) -> tuple[int, int]:
    """The largest bound up to `most` within `limit`, and the count at the first that is not."""
    horizon = 16
    while True:
        horizon = min(horizon, most)
        counts = zip(*(count_by_size(forest, horizon) for forest in forests), strict=True)
        total = cost = 0
        for size, count in enumerate(map(sum, counts)):
            total += count
            cost += count * (1 + (size - 1) // _LARGE)
            if cost > limit:
                return size - 1, total
        if horizon == most:
            return most, total
        horizon *= 2
