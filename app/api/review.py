"""Reviewing predictions, and labelling posts."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

from argatlas.api.base import Operations
from argatlas.api.querying import Querying
from argatlas.cypher import decisions
from argatlas.model import IBIS_LABELS, Decision, Layer, Prediction, Role, UsageError

if TYPE_CHECKING:
    import pandas as pd

KINDS = ("relation", "illocution", "post")
#: What a dialogue model calls the absence of a relation or an illocution.
_NONE = "none"
_LABELS = {"relation": ("RA", "CA", "MA"), "illocution": (), "post": IBIS_LABELS}


class ReviewOptions(TypedDict, total=False):
    """What a decision on a prediction takes."""

    #: Needed where several layers of the document have a prediction of that id.
    layer: str | None
    #: The run that the prediction is from. Another run may give its id to another prediction.
    run: str
    #: Who decides, for the record.
    reviewer: str


class Review(Operations):
    """Decisions belong to a document, and outlast its runs and changes to its layers."""

    def queue(
        self,
        corpus: str,
        document: str | None = None,
        *,
        layer: str | None = None,
        kind: str | None = None,
        limit: int = 50,
    ) -> pd.DataFrame:
        """The latest predictions that nobody has decided on, the least certain first."""
        if kind not in (None, *KINDS):
            raise UsageError(f"The kind is one of {', '.join(KINDS)}, not {kind!r}.")
        return self._reading.query(
            "review_queue", corpus=corpus, document=document, layer=layer, kind=kind, limit=limit
        )

    def accept(
        self, corpus: str, document: str, prediction: str, **options: Unpack[ReviewOptions]
    ) -> str:
        """Confirm a prediction, and return the decision's id."""
        return self._decide(corpus, document, prediction, "accept", "", options)

    def reject(
        self, corpus: str, document: str, prediction: str, **options: Unpack[ReviewOptions]
    ) -> str:
        """Record that a prediction's label is wrong, and return the decision's id."""
        return self._decide(corpus, document, prediction, "reject", "", options)

    def relabel(
        self,
        corpus: str,
        document: str,
        prediction: str,
        label: str,
        **options: Unpack[ReviewOptions],
    ) -> str:
        """Give a prediction's nodes another label, and return the decision's id.

        Its own label accepts it, and `none` rejects it.
        """
        return self._decide(corpus, document, prediction, "relabel", label, options)

    def label(
        self,
        corpus: str,
        document: str,
        post: str,
        label: str,
        *,
        layer: str | None = None,
        reviewer: str = "",
    ) -> str:
        """Label a post, with or without a prediction, and return the decision's id."""
        found = list(self._pull_predicted(corpus, "latest", ["discussion"], layer, [document]))
        if len(found) > 1:
            raise _several(document, (content for content, _ in found))
        content, predictions = found[0]
        label = _spelled(label, _known_labels("post", content, predictions or ()))
        decision = Decision("post", (str(post),), (), "relabel", label)
        return self._save(corpus, content, decision, reviewer)

    def undo(self, corpus: str, document: str, decision: str) -> None:
        """Remove a decision, orphaned or not. Its prediction returns to the queue."""
        self._select(corpus, None, None, [document])
        for row in self._rows("review_decisions", corpus=corpus, document=document):
            if row["decision"] == decision:
                ends = tuple(row["source_ids"]), tuple(row["target_ids"])
                made = Decision(row["kind"], *ends, row["verdict"], row["label"])
                decisions.forget(self._store, corpus, document, row["layer"], [made])
                return
        raise UsageError(
            f"{document!r} has no decision {decision!r}. `argatlas review list` shows them."
        )

    def decisions(
        self,
        corpus: str,
        document: str | None = None,
        *,
        layer: str | None = None,
        orphaned: bool | None = None,
    ) -> pd.DataFrame:
        """Decisions, the newest first. One is `orphaned` while its nodes are gone or changed."""
        return self._reading.query(
            "review_decisions", corpus=corpus, document=document, layer=layer, orphaned=orphaned
        )

    def export(self, corpus: str, out: str | os.PathLike[str]) -> int:
        """Write all decisions of a corpus to a .csv or .json file, and return their number."""
        path = Path(out)
        if path.suffix.lower() not in (".csv", ".json"):
            raise UsageError(f"{path} must end in .csv or .json.")
        table = self.decisions(corpus)
        if path.suffix.lower() == ".csv":
            data = self._reading.to_csv(table)
        else:
            data = json.dumps(table.to_dict("records"), indent=2, ensure_ascii=False).encode()
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return len(table)

    @property
    def _reading(self) -> Querying:
        return Querying(self._target, self._progress)

    def _decide(
        self,
        corpus: str,
        document: str,
        prediction: str,
        verdict: Literal["accept", "reject", "relabel"],
        label: str,
        options: ReviewOptions,
    ) -> str:
        if unknown := options.keys() - ReviewOptions.__annotations__.keys():
            raise UsageError(f"There is no option {min(unknown)!r}.")
        content, by_id = self._find(corpus, document, str(prediction), options)
        chosen = by_id[str(prediction)]
        targets: tuple[str, ...] = () if chosen.target is None else (chosen.target,)
        if chosen.targets_prediction:
            relation = by_id[str(chosen.target)]
            targets = (*sorted(relation.sources), str(relation.target))
        decision = Decision(chosen.kind, chosen.sources, targets, verdict, chosen.label)
        if verdict == "relabel":
            label = _spelled(label, [*_known_labels(chosen.kind, content, by_id.values()), _NONE])
            if label in (_NONE, chosen.label):
                decision = replace(decision, verdict="reject" if label == _NONE else "accept")
            else:
                decision = replace(decision, label=label)
        return self._save(corpus, content, decision, options.get("reviewer", ""))

    def _find(
        self, corpus: str, document: str, prediction: str, options: ReviewOptions
    ) -> tuple[Layer, dict[str, Prediction]]:
        """The layer that has this prediction, and all its predictions by id."""
        run, layer = options.get("run") or "latest", options.get("layer")
        found = [
            (content, {p.id: p for p in predictions or ()})
            for content, predictions in self._pull_predicted(corpus, run, None, layer, [document])
            if any(p.id == prediction for p in predictions or ())
        ]
        if not found:
            raise UsageError(
                f"{document!r} has no prediction {prediction!r}. See `argatlas review queue`."
            )
        if len(found) > 1:
            raise _several(document, (content for content, _ in found))
        content = found[0][0]
        if run != "latest" and content != next(
            self._pull(self._select(corpus, None, content.name, [document]))
        ):
            raise UsageError(f"{document!r} has changed since run {run}. Predict again first.")
        return found[0]

    def _save(self, corpus: str, layer: Layer, decision: Decision, reviewer: str) -> str:
        decisions.save(self._store, corpus, layer.document, layer.name, [decision], reviewer)
        subject = (decision.kind, list(decision.sources), list(decision.targets))
        stored = self._rows(
            "review_decisions", corpus=corpus, document=layer.document, layer=layer.name
        )
        ids = (
            r["decision"]
            for r in stored
            if (r["kind"], r["source_ids"], r["target_ids"]) == subject
        )
        return str(next(ids, ""))


def _known_labels(kind: str, layer: Layer, predictions: Iterable[Prediction]) -> list[str]:
    """The labels of this kind that argatlas, the annotation or the model knows."""
    labels = list(_LABELS[kind])
    for prediction in predictions:
        if prediction.kind == kind:
            labels += [prediction.label, *prediction.probabilities]
    for node in layer.nodes:
        if kind == "post" and "label" in node.properties:
            labels.append(str(node.properties["label"]))
        elif kind == "illocution" and node.role is Role.ILLOCUTION:
            labels.append(node.text)
    return [label for label in dict.fromkeys(labels) if label and label != _NONE]


def _spelled(label: str, known: list[str]) -> str:
    for candidate in known:
        if candidate.casefold() == " ".join(label.split()).casefold():
            return candidate
    raise UsageError(f"There is no label {label!r} here. Choose from: {', '.join(known)}.")


def _several(document: str, layers: Iterable[Layer]) -> UsageError:
    names = ", ".join(layer.name for layer in layers)
    return UsageError(f"{document!r} has several such layers. Name one with --layer: {names}.")
