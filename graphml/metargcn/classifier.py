"""A trained model: how it is made, saved and loaded, and how it labels a discussion."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from torch import Tensor, nn

from argatlas.graphml.encoder import Encoder
from argatlas.graphml.folder import ModelFolder, damaged, save_folder
from argatlas.graphml.metargcn import FORMAT, TASK
from argatlas.graphml.metargcn.batch import Graph
from argatlas.graphml.metargcn.card import model_card
from argatlas.graphml.metargcn.discussion import UNKNOWN, Known, labelled, post_labels
from argatlas.graphml.metargcn.features import Featuriser, cue_directions
from argatlas.graphml.metargcn.maml import adapt, meta_train
from argatlas.graphml.metargcn.misfit import misfits
from argatlas.graphml.metargcn.networks import build_network
from argatlas.graphml.metargcn.recipe import Recipe
from argatlas.graphml.patterns import Pattern, pattern_depths
from argatlas.model import InputError, Layer, ModelError, Prediction, Progress, silent

_WEIGHTS = "weights.safetensors"


@dataclass
class Classifier:
    featuriser: Featuriser
    network: nn.Module
    #: The number of columns of `Graph.x`.
    features: int
    #: What it was trained on, as JSON values.
    training: dict[str, Any]

    @property
    def labels(self) -> tuple[str, ...]:
        return post_labels(self.featuriser.pattern)

    @classmethod
    def train(
        cls,
        layers: Sequence[Layer],
        recipe: Recipe,
        pattern: Pattern,
        encoder: Encoder,
        seed: int = 0,
        progress: Progress = silent,
    ) -> Classifier:
        names = post_labels(pattern)
        layers, known = labelled(layers, pattern)
        featuriser = Featuriser(encoder, pattern, recipe, cue_directions(encoder))
        views: list[list[Graph]] = []
        for layer in layers:
            progress("Preparing discussions", len(views), len(layers))
            views.append(featuriser.views(layer, seed))
        features = views[0][0].x.size(1)
        network = build_network(features, pattern, recipe, seed)
        labels = [torch.tensor(each.labels) for each in known]
        loss = meta_train(network, views, labels, recipe, seed, progress)
        counts = Counter(label for each in known for label in each.labels)
        training = {
            "seed": seed,
            "discussions": len(layers),
            "labels": {name: counts[number] for number, name in enumerate(names)},
            "loss": round(loss, 4),
            "deepest": max(max(pattern_depths(layer, pattern).values()) for layer in layers),
            "digests": sorted(map(_digest, layers)),
        }
        return cls(featuriser, network, features, training)

    def save(self, path: Path) -> ModelFolder:
        featuriser = self.featuriser
        settings = {
            "encoder": featuriser.encoder.portable_name,
            "features": self.features,
            "pattern": featuriser.pattern.as_dict(),
            "recipe": asdict(featuriser.recipe),
            "training": self.training,
        }
        weights = {**self.network.state_dict(), "cues": featuriser.cues}
        data = safetensors.torch.save({name: w.cpu().contiguous() for name, w in weights.items()})
        return save_folder(path, TASK, FORMAT, settings, {_WEIGHTS: data}, model_card(settings))

    @classmethod
    def load(cls, folder: ModelFolder, encoder: str | None = None) -> Classifier:
        """`encoder` is another place of the model's own encoder, such as a local copy."""
        settings = folder.settings
        try:
            recipe = Recipe(**settings["recipe"])
            pattern = Pattern.from_dict(settings["pattern"])
            weights = safetensors.torch.load(folder.read(_WEIGHTS))
            embedder = Encoder(encoder or settings["encoder"])
            featuriser = Featuriser(embedder, pattern, recipe, weights.pop("cues"))
            network = build_network(settings["features"], pattern, recipe, seed=0)
            network.load_state_dict(weights)
            return cls(featuriser, network, settings["features"], settings["training"])
        except (
            KeyError,
            TypeError,
            RuntimeError,
            InputError,
            safetensors.SafetensorError,
        ) as error:
            raise damaged(folder.path, "its settings and its weights do not agree") from error

    def has_seen(self, layer: Layer) -> bool:
        return _digest(layer) in self.training["digests"]

    def graph(self, layer: Layer) -> Graph:
        encoder, expected = self.featuriser.encoder, self.featuriser.cues.size(1) - 1
        if (found := encoder.embed([""]).shape[1]) != expected:
            raise ModelError(
                f"The encoder {encoder.name!r} gives {found} dimensions, and the model was trained "
                f"on {expected}. Give the encoder that its manifest names."
            )
        return self.featuriser.graph(layer)

    def predict(
        self, layer: Layer, steps: int, ignore_labels: bool = False
    ) -> tuple[list[Prediction], list[str]]:
        """A prediction for each post without a label, and warnings.

        The model first adapts, for `steps` steps, to the labels that there are. With
        `ignore_labels` every post counts as unlabelled.
        """
        known = Known.of(layer, self.labels)
        if ignore_labels:
            known = Known([UNKNOWN] * len(layer.nodes))
        support = torch.tensor(known.labels)
        rows = [r for r, y in enumerate(known.labels) if y == UNKNOWN and r not in known.foreign]
        predictions = []
        if rows:
            steps = steps if (support != UNKNOWN).any() else 0
            recipe = self.featuriser.recipe
            [scores] = adapt(self.network, self.graph(layer), [support], [steps], recipe)[steps]
            for rejected in known.rejected:
                scores[rejected] = -torch.inf
            rows = [row for row in rows if scores[row].isfinite().any()]
            predictions = [self._prediction(layer.nodes[row].id, scores[row]) for row in rows]
        pattern, deepest = self.featuriser.pattern, self.training["deepest"]
        return predictions, misfits(layer, pattern, deepest, known, predictions)

    def _prediction(self, post: str, scores: Tensor) -> Prediction:
        probabilities = dict(zip(self.labels, scores.softmax(0).tolist(), strict=True))
        label = self.labels[int(scores.argmax())]
        return Prediction(
            post, "post", label, probabilities[label], (post,), probabilities=probabilities
        )


def _digest(layer: Layer) -> str:
    texts = sorted(node.text for node in layer.nodes)
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:12]
