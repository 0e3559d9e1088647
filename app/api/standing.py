"""Which claims stand: Dung's grounded labelling."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING, Unpack

from argatlas.api.base import Operations
from argatlas.api.querying import Querying
from argatlas.cypher.layers import LayerRef
from argatlas.model import UsageError
from argatlas.workers import runs
from argatlas.workers.loop import WorkOptions
from argatlas.workers.runs import RunReport
from argatlas.workers.standing import StandingWorker, label
from argatlas.workers.whole import Analysis

if TYPE_CHECKING:
    import pandas as pd


class Standing(Operations):
    def run(
        self, corpus: str, *, predicted: bool = False, **options: Unpack[WorkOptions]
    ) -> RunReport:
        """Label each claim as in, out or undecided, and store the labels with their reasons.

        The attacks are conflicts, cons, rebuttals and undercutters. With `predicted`, they come
        from the latest predictions as reviewed, and the labels are kept beside the others.
        """
        worker = StandingWorker()
        if not predicted:
            return self._work(corpus, worker, **options)
        if options.get("changed") or options.get("scheduler") or options.get("jobs", 1) != 1:
            raise UsageError("--predicted does not go with --changed, --jobs or --scheduler.")
        choice = (("iat", "discussion"), options.get("layer"), options.get("documents"))
        refs: dict[str, LayerRef] = {}
        for ref in self._select(corpus, *choice):
            if refs.setdefault(ref.document, ref) is not ref:
                raise UsageError(f"{ref.document!r} has several layers. Name one with --layer.")
        findings, warnings = {}, []
        for layer, predictions in self._pull_predicted(corpus, "latest", *choice):
            if predictions is None and layer.kind == "iat":
                refs.pop(layer.document, None)
                warnings.append(f"{layer.document}: left out, because it has no predictions")
                continue
            outcome = label(layer, predictions or [])
            findings[layer.document] = outcome.findings
            warnings += [f"{layer.document}: {warning}" for warning in outcome.warnings]
        if not refs:
            raise UsageError("There are no predictions. Run `argatlas dialogue predict` first.")
        read, parameters = list(refs.values()), {"predicted": True}
        run = self._record(
            corpus, Analysis(worker.task, read, parameters, findings=findings, variant="predicted")
        )
        report = runs.report(self._store, run, self._run(run, corpus)["key"], worker.task)
        return dataclasses.replace(report, warnings=warnings)

    def labels(
        self,
        corpus: str,
        document: str | None = None,
        *,
        layer: str | None = None,
        predicted: bool = False,
    ) -> pd.DataFrame:
        """The latest labels, each with the ids of the attackers that explain it."""
        return Querying(self._target, self._progress).query(
            "standing", corpus=corpus, document=document, layer=layer, predicted=predicted
        )

    def explain(
        self,
        corpus: str,
        document: str,
        id: str,
        *,
        layer: str | None = None,
        predicted: bool = False,
    ) -> pd.DataFrame:
        """The chain of attacks behind one node's label: a row for each node and its reason."""
        chain = Querying(self._target, self._progress).query(
            "standing_chain",
            corpus=corpus,
            document=document,
            id=id,
            layer=layer,
            predicted=predicted,
        )
        if chain.empty:
            command = "argatlas standing --predicted" if predicted else "argatlas standing"
            raise UsageError(
                f"Node {id!r} of {document!r} has no standing. Check its id, or run `{command}`."
            )
        return chain
