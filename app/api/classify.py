"""Labelling posts as Issue, Idea, Pro or Con: `atlas.classify`."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from argatlas.api.base import Operations, frame
from argatlas.graphml.folder import check_destination
from argatlas.graphml.metargcn import TASK, open_model
from argatlas.graphml.metargcn.discussion import foreign_labels
from argatlas.graphml.metargcn.plan import (
    METHODS,
    SETTINGS,
    STEPS,
    TRAINABLE,
    Plan,
    check_steps,
    choose,
)
from argatlas.graphml.patterns import load_pattern
from argatlas.model import Finding, Tie, ToDocument, UsageError, Value
from argatlas.workers.classify import ClassifyWorker
from argatlas.workers.loop import WorkOptions
from argatlas.workers.runs import RunReport
from argatlas.workers.whole import Analysis

if TYPE_CHECKING:
    import pandas as pd

_KINDS = ("discussion",)


class Classify(Operations):
    def train(
        self,
        corpus: str,
        out: str | PathLike[str],
        *,
        method: str = "argatlas",
        pattern: str | PathLike[str] | None = None,
        encoder: str | PathLike[str] | None = None,
        epochs: int | None = None,
        first_order: bool = False,
        seed: int = 0,
        layer: str | None = None,
        documents: Sequence[str] | None = None,
    ) -> dict[str, Any]:
        """Meta-train a model on the labels of a corpus, people's decisions included, and save it.

        `method` is `argatlas` or `paper`. `pattern` gives the labels, and defaults to `ibis-nested`
        for the one and `ibis` for the other.
        """
        method, *more = choose("method", method, TRAINABLE)
        if more:
            raise UsageError("Train one method at a time.")
        if not 0 <= seed < 2**63:
            raise UsageError(f"The seed must be from 0 to 2**63 - 1, and is {seed}.")
        rules = None if pattern is None else load_pattern(pattern)
        plan = Plan([method], pattern=rules, epochs=epochs, first_order=first_order)
        folder = Path(out).expanduser()
        check_destination(folder, TASK)
        layers = list(self._pull(self._select(corpus, _KINDS, layer, documents)))

        from argatlas.graphml.encoder import MULTILINGUAL, Encoder
        from argatlas.graphml.metargcn.classifier import Classifier

        rules, embedder = plan.pattern_of(method), Encoder(_place(encoder) or MULTILINGUAL)
        model = Classifier.train(layers, plan.recipe(method), rules, embedder, seed, self._progress)
        saved = model.save(folder)
        return {
            "model": saved.name,
            "folder": str(saved.path),
            "method": method,
            "pattern": rules.name,
            **{key: model.training[key] for key in ("discussions", "labels", "loss")},
            "warnings": foreign_labels(layers, rules),
        }

    def predict(
        self,
        corpus: str,
        *,
        model: str | PathLike[str] | None = None,
        steps: int = 100,
        ignore_labels: bool = False,
        encoder: str | PathLike[str] | None = None,
        **options: Unpack[WorkOptions],
    ) -> RunReport:
        """Adapt to each discussion's labels for `steps` steps, and label its other posts.

        With `ignore_labels` the model labels every post and sees no label. `encoder` is a local
        copy of the model's encoder. The report warns of discussions that do not fit the pattern.
        """
        check_steps(steps)
        folder = None if model is None else str(Path(model).expanduser().resolve())
        worker = ClassifyWorker(folder, _place(encoder), steps, ignore_labels)
        return self._work(corpus, worker, **options)

    def predictions(self, corpus: str, document: str | None = None) -> pd.DataFrame:
        """The latest predicted labels, the least certain first."""
        self._select(corpus, _KINDS, documents=None if document is None else [document])
        return self._table("classify_labels", corpus=corpus, document=document)

    def evaluate(
        self,
        corpus: str,
        *,
        methods: str | Sequence[str] | None = None,
        settings: str | Sequence[str] | None = None,
        steps: int | Sequence[int] | None = None,
        seeds: int = 3,
        model: str | PathLike[str] | None = None,
        pattern: str | PathLike[str] | None = None,
        encoder: str | PathLike[str] | None = None,
        epochs: int | None = None,
        first_order: bool = False,
        paper_sizes: bool = False,
        layer: str | None = None,
        documents: Sequence[str] | None = None,
    ) -> pd.DataFrame:
        """Leave one discussion out, and give accuracy and macro F1 from 0 to 100.

        There is a row for each of `methods` (default: all), `settings` (default: `4:1`) and
        `steps` (default: 0, 1, 10 and 100), with the mean over that many `seeds`. A saved `model`
        is evaluated as it is, on all discussions. The rows are also stored, under a run.
        """
        if model is not None and (methods or pattern or epochs or first_order or paper_sizes):
            raise UsageError(
                "A saved model is evaluated as it is. Leave out either the model, or the method, "
                "the pattern and the options of training."
            )
        asked: dict[str, Any] = {
            "methods": choose("method", methods or "all", METHODS),
            "settings": choose("setting", settings or SETTINGS[0], SETTINGS),
            "steps": [steps] if isinstance(steps, int) else sorted(set(steps or STEPS)),
            "pattern": None if pattern is None else load_pattern(pattern),
        }
        plan = Plan(
            **asked, seeds=seeds, epochs=epochs, first_order=first_order, paper_sizes=paper_sizes
        )
        folder = None if model is None else open_model(Path(model).expanduser())
        refs = self._select(corpus, _KINDS, layer, documents)
        layers = list(self._pull(refs))

        from argatlas.graphml.encoder import MULTILINGUAL, Encoder
        from argatlas.graphml.metargcn.classifier import Classifier
        from argatlas.graphml.metargcn.evaluation import Evaluation

        if folder is None:
            evaluation = Evaluation(layers, plan, Encoder(_place(encoder) or MULTILINGUAL))
        else:
            evaluation = Evaluation.of_model(layers, plan, Classifier.load(folder, _place(encoder)))
        for warning in evaluation.warnings:
            warnings.warn(warning, stacklevel=2)
        rows = evaluation.rows(self._progress)
        analysis = Analysis(
            TASK,
            refs,
            parameters=asdict(evaluation.plan) | {"encoder": evaluation.encoder.name},
            shared=[_finding(order, row) for order, row in enumerate(rows)],
            summary={"held_out": evaluation.held_out, "warnings": evaluation.warnings},
            model=folder.name if folder else "",
            evaluation=True,
        )
        run = self._record(corpus, analysis)
        return frame([row | {"run": run} for row in rows])

    def scores(self, corpus: str, run: str | None = None) -> pd.DataFrame:
        """What `evaluate` gave in this run or in the newest. It is empty if there was none."""
        if run is not None:
            self._run(run, corpus)
        scores = self._table("classify_scores", corpus=corpus, run=run)
        scores["per_discussion"] = scores["per_discussion"].map(
            lambda listed: {each["document"]: each["accuracy"] for each in listed}
        )
        return scores


def _place(encoder: str | PathLike[str] | None) -> str | None:
    """A hub name as it is, and a folder as a path that holds for workers and later runs."""
    if encoder is None:
        return None
    folder = Path(encoder).expanduser()
    return str(folder.resolve() if folder.is_dir() else encoder)


def _finding(order: int, row: dict[str, Any]) -> Finding:
    properties: dict[str, Value] = {"order": order}
    properties |= {k: value for k, value in row.items() if isinstance(value, str | int | float)}
    by_document = row["per_discussion"].items()
    ties = [Tie("ON", ToDocument(name), {"accuracy": accuracy}) for name, accuracy in by_document]
    name = f"{row['method']}/{row['setting']}/{row['steps']}"
    return Finding("Score", name, properties, ties)
