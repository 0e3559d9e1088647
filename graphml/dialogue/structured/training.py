"""Training: every stage is fitted to what the stages before it say out of fold."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from argatlas.graphml.dialogue.methods import FORMAT, STRUCTURED, TASK
from argatlas.graphml.dialogue.metric import NONE, Labelling, mean_scores, score_nodeset
from argatlas.graphml.dialogue.nodeset import Nodeset, gold, is_annotated
from argatlas.graphml.dialogue.plain import as_transcript
from argatlas.graphml.dialogue.structured import argument_map
from argatlas.graphml.dialogue.structured.card import card
from argatlas.graphml.dialogue.structured.dialogue import is_plain
from argatlas.graphml.dialogue.structured.learner import (
    FOLDS,
    UNKNOWN,
    Floats,
    Learner,
    Recipe,
    Rows,
    Trees,
)
from argatlas.graphml.dialogue.structured.model import MAX_TOKENS, MODES, by_nodeset, prepare
from argatlas.graphml.dialogue.structured.stages import ASSERTING, Analysis, analyse
from argatlas.graphml.dialogue.structured.truth import FIXED, Truth
from argatlas.graphml.encoder import Encoder
from argatlas.graphml.folder import check_destination, save_folder
from argatlas.model import InputError, Layer, Progress, Role, silent

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

#: Chosen by cross-validation on the training part of QT30.
RECIPES = {
    "matching": Recipe((Trees(200, 15),)),
    "rematching": Recipe((Trees(100, 10),)),
    "forces": Recipe((Trees(80, 8, 0.1), Trees(130, 8, 0.1, random=True))),
    "near": Recipe((Trees(150, 12, 0.06), Trees(250, 16, random=True)), 40),
    "far": Recipe((Trees(60, 6),)),
    "linking": Recipe((Trees(60, 6),)),
    "anchors": Recipe((Trees(50, 8, 0.12),)),
    "reactions": Recipe((Trees(50, 6, 0.1),)),
}
#: An illocution with a smaller share of a stage's cases is taken for a slip of the annotator.
_RARE = 0.0008


def train(
    layers: Sequence[Layer],
    out: Path,
    *,
    encoder: str | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Fit a model to annotations and review decisions, save it in `out`, and return a report."""
    check_destination(out, TASK)
    name = encoder or ENCODER
    name = str(Path(name).resolve()) if Path(name).is_dir() else name
    embedder = Encoder(name, MAX_TOKENS)
    chosen = _usable(layers)
    plain = [is_plain(Nodeset.of(layer)) for layer in chosen]
    nodesets = [layer for layer, own in zip(chosen, plain, strict=True) if not own]
    transcripts = [layer for layer, own in zip(chosen, plain, strict=True) if own]
    transcripts += [
        replace(as_transcript(layer), decisions=layer.decisions)
        for layer in nodesets
        if is_annotated(layer)[1]
    ]
    files, labels, scores = {}, {}, {}
    for mode, own in ((False, nodesets), (True, transcripts)):
        trainer = _Trainer(MODES[mode], own or chosen, embedder, seed, progress)
        analyse(trainer.analyses, mode and bool(own), trainer)
        labels[MODES[mode]], scores[MODES[mode]] = trainer.labels, trainer.scores()
        files.update(trainer.files)
    report = {
        "method": STRUCTURED,
        "encoder": name,
        "seed": seed,
        "documents": len(chosen),
        "left_out": len(layers) - len(chosen),
        "relations": sum(p.kind == "relation" for x in chosen for p in gold(x, decided=True)),
        "cross_validation": scores,
    }
    settings = {"method": STRUCTURED, "encoder": name, "seed": seed, "labels": labels}
    save_folder(out, TASK, FORMAT, settings, files, card(report))
    return report


def _usable(layers: Sequence[Layer]) -> list[Layer]:
    """The layers that teach something, in an order that depends on their content alone.

    QT30 also holds whole episodes, without L-I illocutions, that repeat its other nodesets. They
    would count twice, and stand on both sides of a fold.
    """
    texts = [{n.text for n in layer.nodes if n.role is Role.PROPOSITION} for layer in layers]
    kinds = [is_annotated(layer) for layer in layers]
    known = {text for own, kind in zip(texts, kinds, strict=True) if kind[1] for text in own}
    chosen = [
        layer
        for layer, own, (relations, illocutions) in zip(layers, texts, kinds, strict=True)
        if illocutions or layer.decisions or (relations and 2 * len(own & known) < len(own))
        if Nodeset.of(layer).transitions
    ]
    if not any(p.kind == "relation" for layer in chosen for p in gold(layer, decided=True)):
        raise InputError(
            "There is nothing to learn from: no dialogue has both transitions (TA) and a relation "
            "(RA, CA or MA), annotated or accepted in review. Train on an annotated corpus."
        )
    return sorted(chosen, key=_fingerprint)


def _fingerprint(layer: Layer) -> bytes:
    texts = sorted((node.role, node.text) for node in layer.nodes)
    return hashlib.sha256(ascii(texts).encode()).digest()


@dataclass(slots=True)
class _Trainer:
    """The `Judge` that fits a stage when it is asked, and answers out of fold."""

    mode: str
    layers: Sequence[Layer]
    encoder: Encoder
    seed: int
    progress: Progress
    analyses: list[Analysis] = field(init=False)
    truths: list[Truth] = field(init=False)
    labels: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.analyses = prepare(self.layers, self.encoder, self.progress)
        self.truths = [Truth(*both) for both in zip(self.layers, self.analyses, strict=True)]

    def ask(
        self, stage: str, analyses: Sequence[Analysis], cases: Sequence[tuple[Sequence[Any], Rows]]
    ) -> list[Floats]:
        step, task = list(RECIPES).index(stage), f"Fitting the classifiers for a {self.mode}"
        self.progress(task, step, len(RECIPES))
        answers = [
            truth.answer(stage, case)
            for truth, (own, _) in zip(self.truths, cases, strict=True)
            for case in own
        ]
        names = self.labels[stage] = _classes(stage, answers)
        labels = np.array([names.index(a) if a in names else UNKNOWN for a in answers], dtype=int)
        folds = np.repeat(np.arange(len(cases)) % FOLDS, [len(own) for own, _ in cases])
        rows = Rows.joined([rows for _, rows in cases])
        learner, chances = Learner.fit(rows, labels, folds, len(names), RECIPES[stage], self.seed)
        self.files.update(learner.files(f"{self.mode}/{stage}"))
        self.progress(task, step + 1, len(RECIPES))
        return by_nodeset(chances, cases)

    def settle(self, analyses: Sequence[Analysis]) -> None:
        for analysis, truth in zip(analyses, self.truths, strict=True):
            analysis.classes = [truth.relation(pair) or 0 for pair in analysis.pairs]

    def scores(self) -> dict[str, float | None]:
        """The official scores of the out-of-fold probabilities, on the annotated layers."""
        scores = []
        for layer, analysis, truth in zip(self.layers, self.analyses, self.truths, strict=True):
            if truth.has_relations:
                classes = argument_map.decode_relations(analysis)
                decoded = replace(analysis, classes=classes, links={}, anchors={})
                found = argument_map.predictions(decoded, self.labels)
                scores.append(score_nodeset(truth.known, Labelling.of_predictions(layer, found)))
        return mean_scores(scores)


def _classes(stage: str, answers: Sequence[str | None]) -> list[str]:
    if stage in FIXED:
        return list(FIXED[stage])
    first = ASSERTING if stage == "forces" else NONE
    counts = Counter(answer for answer in answers if answer)
    return [
        first,
        *sorted(k for k, n in counts.items() if k != first and n >= _RARE * len(answers)),
    ]
