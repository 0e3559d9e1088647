"""Labelling the unlabelled posts of each discussion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from argatlas.graphml.metargcn import TASK, open_model
from argatlas.model import Layer
from argatlas.workers.base import Outcome, Worker

if TYPE_CHECKING:
    from argatlas.graphml.metargcn.classifier import Classifier


@dataclass
class ClassifyWorker(Worker):
    task = TASK
    reads_decisions = True
    batch_size = 10

    #: None for the default model, wherever it is installed.
    folder: str | None = None
    encoder: str | None = None
    steps: int = 100
    ignore_labels: bool = False

    @property
    def kinds(self) -> tuple[str, ...]:
        return ("discussion",)

    @property
    def model(self) -> str:
        return open_model(self.folder).name

    def compute(self, layers: Sequence[Layer]) -> list[Outcome]:
        found = (self._classifier.predict(each, self.steps, self.ignore_labels) for each in layers)
        return [
            Outcome([prediction.as_finding() for prediction in predictions], warnings)
            for predictions, warnings in found
        ]

    @cached_property
    def _classifier(self) -> Classifier:
        from argatlas.graphml.metargcn.classifier import Classifier

        return Classifier.load(open_model(self.folder), self.encoder)
