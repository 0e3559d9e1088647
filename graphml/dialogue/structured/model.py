"""A trained model, and its folder."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from argatlas.graphml.dialogue.methods import FORMAT, TASK
from argatlas.graphml.dialogue.nodeset import Nodeset
from argatlas.graphml.dialogue.structured import argument_map
from argatlas.graphml.dialogue.structured.dialogue import Dialogue
from argatlas.graphml.dialogue.structured.learner import Floats, Learner, Rows
from argatlas.graphml.dialogue.structured.stages import Analysis, analyse
from argatlas.graphml.encoder import Encoder
from argatlas.graphml.folder import open_folder
from argatlas.model import Layer, Prediction, Progress, silent

#: Annotated nodesets and plain transcripts each have their own classifiers. By `Dialogue.plain`.
MODES = {False: "nodeset", True: "transcript"}
MAX_TOKENS = 64

#: Nodesets are analysed together up to about this many nodes, which bounds the memory.
_NODES_AT_ONCE = 10_000


@dataclass(slots=True)
class Classifiers:
    """The learner of each stage, and the names of its classes."""

    learners: dict[str, Learner]
    labels: dict[str, list[str]]

    def ask(
        self, stage: str, analyses: Sequence[Analysis], cases: Sequence[tuple[Sequence[Any], Rows]]
    ) -> list[Floats]:
        return by_nodeset(self.learners[stage].predict(Rows.joined([r for _, r in cases])), cases)

    def settle(self, analyses: Sequence[Analysis]) -> None:
        for analysis in analyses:
            analysis.classes = argument_map.decode_relations(analysis)


@dataclass(slots=True)
class Model:
    encoder: str
    modes: dict[bool, Classifiers]
    _embedder: Encoder | None = None

    def predict(self, layers: Sequence[Layer]) -> list[list[Prediction]]:
        """The relations and illocutions of each layer, from its L, I and TA nodes alone."""
        self._embedder = self._embedder or Encoder(self.encoder, MAX_TOKENS)
        found: list[list[Prediction]] = []
        for batch in _batches(layers):
            analyses = prepare(batch, self._embedder)
            plain = [analysis.dialogue.plain for analysis in analyses]
            for mode in set(plain):
                alike = [a for a, own in zip(analyses, plain, strict=True) if own == mode]
                analyse(alike, mode, self.modes[mode])
            for analysis, mode in zip(analyses, plain, strict=True):
                found.append(argument_map.predictions(analysis, self.modes[mode].labels))
        return found


def load(path: Path) -> Model:
    folder = open_folder(path, TASK, FORMAT)
    modes = {}
    for plain, mode in MODES.items():
        labels = folder.settings["labels"][mode]
        learners = {s: Learner.read(f"{mode}/{s}", folder.files, folder.read) for s in labels}
        modes[plain] = Classifiers(learners, labels)
    return Model(folder.settings["encoder"], modes)


def prepare(
    layers: Sequence[Layer], encoder: Encoder, progress: Progress = silent
) -> list[Analysis]:
    nodesets = [Nodeset.of(layer) for layer in layers]
    vectors = encoder.embed([p.text for n in nodesets for p in n.propositions], progress)
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    ends = np.cumsum([len(nodeset.propositions) for nodeset in nodesets])[:-1]
    return [
        Analysis(Dialogue(nodeset), own)
        for nodeset, own in zip(nodesets, np.split(vectors, ends), strict=True)
    ]


def by_nodeset(chances: Floats, cases: Sequence[tuple[Sequence[Any], Rows]]) -> list[Floats]:
    return np.split(chances, np.cumsum([len(own) for own, _ in cases])[:-1])


def _batches(layers: Sequence[Layer]) -> Iterator[list[Layer]]:
    batch, size = [], 0
    for layer in layers:
        batch.append(layer)
        size += len(layer.nodes)
        if size >= _NODES_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
