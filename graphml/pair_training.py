"""Training the adapter of a cross-encoder, on a GPU where there is one."""

from __future__ import annotations

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor, nn

from argatlas.graphml import low_rank
from argatlas.graphml.batching import shuffled_batches
from argatlas.graphml.int8 import input_ranges
from argatlas.graphml.pair_encoder import Adapter, Pair
from argatlas.graphml.pair_network import PairNetwork
from argatlas.graphml.precision import mixed_precision
from argatlas.model import ModelError, Progress, silent

_WARM_UP = 0.08
_BATCHES_PER_SORT = 8
_PAIRS_FOR_RANGES = 64


@dataclass(frozen=True, slots=True)
class Example:
    pair: Pair
    #: A label, or a probability for each label.
    label: str | Sequence[float]
    weight: float = 1.0
    #: How common each label is among examples of this kind. The network then learns only what the
    #: texts add to that (Menon et al., "Long-tail learning via logit adjustment").
    prior: Sequence[float] | None = None


@dataclass(frozen=True, slots=True)
class Training:
    encoder: str
    #: An encoder that has a head for as many labels starts from it, so give them in its order.
    labels: tuple[str, ...]
    max_tokens: int = 192
    rank: int = 16
    #: So many of the lowest layers get no adapter.
    frozen_layers: int = 0
    #: With none, the adapter changes nothing.
    epochs: int = 2
    batch_size: int = 64
    learning_rate: float = 5e-4
    label_smoothing: float = 0.0
    dropout: bool = True
    seed: int = 0


def train_adapter(
    examples: Sequence[Example],
    training: Training,
    progress: Progress = silent,
    start: Adapter | None = None,
) -> Adapter:
    """Minimise the weighted cross-entropy with AdamW, a linear warm-up and a linear decay.

    `start` is an adapter of the same rank and layers to go on from.
    """
    torch.manual_seed(training.seed)
    network = PairNetwork(training.encoder, len(training.labels), training.max_tokens)
    drawn = random.Random(training.seed).sample(examples, min(len(examples), _PAIRS_FOR_RANGES))
    sample = [example.pair for example in drawn]
    ranges = _ranges(network, sample) if training.frozen_layers else {}
    frozen = [name for name in network.linears() if _layer(name) < training.frozen_layers]
    network.quantise({name: ranges[f"{name}.ranges"] for name in frozen})
    trained = _attach(network, training)
    if start:
        for name, weight in trained.items():
            weight.data.copy_(torch.tensor(start.weights[name]))
    rows = network.tokenise([example.pair for example in examples])
    targets = torch.tensor([_target(each, training.labels) for each in examples]).to(network.device)
    weights = torch.tensor([float(each.weight) for each in examples]).to(network.device)
    weights /= weights.mean()
    even = [1.0] * len(training.labels)
    priors = torch.tensor([each.prior or even for each in examples]).log().to(network.device)
    lengths = [len(row["input_ids"]) for row in rows]
    batches = shuffled_batches(
        lengths, training.batch_size, training.epochs, training.seed, _BATCHES_PER_SORT
    )
    optimiser = torch.optim.AdamW(trained.values(), fused=True)
    network.module.train(training.dropout)
    for step, batch in enumerate(batches):
        progress("Training the cross-encoder", step, len(batches))
        done = (step + 0.5) / len(batches)
        share = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        optimiser.param_groups[0]["lr"] = training.learning_rate * share
        chosen = torch.tensor(batch).to(network.device, non_blocking=True)
        with mixed_precision(network.device):
            logits = network.forward([rows[i] for i in batch]) + priors[chosen]
        losses = nn.functional.cross_entropy(
            logits, targets[chosen], reduction="none", label_smoothing=training.label_smoothing
        )
        (losses @ weights[chosen] / training.batch_size).backward()
        nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    network.module.eval()
    progress("Training the cross-encoder", len(batches), len(batches))

    kept = trained | ranges | _ranges(network, sample)
    if not all(weight.isfinite().all() for weight in kept.values()):
        raise ModelError("Training diverged. Give a lower learning rate.")
    arrays = {name: weight.detach().half().cpu().numpy() for name, weight in kept.items()}
    return Adapter(training.encoder, training.labels, training.max_tokens, arrays)


def _attach(network: PairNetwork, training: Training) -> dict[str, Tensor]:
    """Add the low-rank terms, and return what is to be trained by its name in an `Adapter`."""
    trained: dict[str, Tensor] = {
        name: parameter.requires_grad_()
        for name, parameter in network.module.named_parameters()
        if name in network.fresh or name.startswith("classifier.")
    }
    linears = network.linears().items()
    upper = {name: linear for name, linear in linears if _layer(name) >= training.frozen_layers}
    return trained | low_rank.attach(upper, training.rank)


def _layer(name: str) -> int:
    return int(name.partition(".layer.")[2].partition(".")[0])


def _target(example: Example, labels: Sequence[str]) -> list[float]:
    if isinstance(example.label, str):
        hit = labels.index(example.label)
        return [float(number == hit) for number in range(len(labels))]
    return [float(probability) for probability in example.label]


def _ranges(network: PairNetwork, pairs: Sequence[Pair]) -> dict[str, Tensor]:
    return input_ranges(network.linears(), partial(network.score, pairs))
