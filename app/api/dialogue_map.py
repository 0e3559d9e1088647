"""One dialogue, for reading."""

from __future__ import annotations

from typing import TYPE_CHECKING

from argatlas.api.base import Operations, frame
from argatlas.model import UsageError

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = {
    "locutions": ("id", "speaker", "words", "start"),
    "propositions": ("id", "text", "locution", "anchor"),
    "illocutions": ("origin", "locution", "proposition", "label", "score"),
    "relations": ("origin", "id", "label", "sources", "target", "score", "illocution"),
    "difference": ("source", "target", "gold", "predicted", "score", "outcome"),
}


class Mapping(Operations):
    def map(
        self,
        corpus: str,
        document: str,
        *,
        layer: str | None = None,
        run: str = "latest",
        min_score: float = 0.0,
    ) -> dict[str, pd.DataFrame]:
        """A dialogue's `locutions` as spoken, its `propositions`, `illocutions` and `relations`.

        The `origin` of the last two is `gold` or `predicted`; predictions below `min_score` are
        left out. A proposition's `anchor` says what gave its `locution`: a `gold` or `predicted`
        illocution, that it is `derived` from it, or only their `words`.

        `difference` has a row for each related pair of propositions, whose `outcome` is
        `agreed`, `other label`, `missed` or `added`. With a run's id, the dialogue is as that run
        read it; one that the run did not read is as it is now, without predictions.
        """
        from argatlas.graphml.dialogue import argument_map

        refs = self._select(corpus, ["iat"], layer, [document])
        if len(refs) > 1:
            names = ", ".join(ref.name for ref in refs)
            raise UsageError(f"{document!r} has several layers. Name one of: {names}.")
        pulled = list(self._pull_predicted(corpus, run, ["iat"], refs[0].name, [document]))
        content, predictions = pulled[-1] if pulled else (next(self._pull(refs)), None)
        locutions = argument_map.transcript(content)
        # A proposition keeps its place in the transcript, however unsure the model is of that.
        acts = argument_map.illocutions(content, predictions or [])
        propositions = argument_map.propositions(content, locutions, acts)
        kept = [p for p in predictions or () if p.score >= min_score]
        relations = argument_map.relations(content, kept)
        tables = {
            "locutions": locutions,
            "propositions": propositions,
            "illocutions": [a for a in acts if a["score"] is None or a["score"] >= min_score],
            "relations": relations,
            "difference": argument_map.difference(relations, propositions),
        }
        return {name: frame(rows, _COLUMNS[name]) for name, rows in tables.items()}
