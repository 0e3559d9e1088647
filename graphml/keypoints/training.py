"""Tuning a sentence encoder so that posts that make one point lie together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from argatlas.graphml import low_rank
from argatlas.graphml.encoder import pool
from argatlas.graphml.int8 import input_ranges
from argatlas.graphml.keypoints.coded import UNLABELLED, Coded
from argatlas.graphml.keypoints.model import linears
from argatlas.graphml.precision import mixed_precision
from argatlas.model import Progress, silent

_MASKED = -1e4


@dataclass(frozen=True, slots=True)
class Recipe:
    epochs: int = 2
    learning_rate: float = 1.5e-3
    rank: int = 16
    #: A step takes this many posts from each of this many sides.
    posts_per_side: int = 32
    sides_per_step: int = 2
    #: The share of a side's mean that is taken from its vectors.
    centring: float = 1.0
    #: Cosines are multiplied by this before the softmax.
    sharpness: float = 10.0
    #: The cosine that stands for "none of the key points".
    no_match: float = 0.3
    #: The weight of the loss among posts, beside that between posts and key points.
    among_posts: float = 1.0
    max_tokens: int = 48
    seed: int = 0


def fit(
    tokenizer: Any,
    network: Any,
    pooling: str,
    sides: Sequence[Coded],
    recipe: Recipe,
    progress: Progress = silent,
    stage: str = "Training",
) -> dict[str, Tensor]:
    """Train low-rank updates (Hu et al. 2022) of the linear layers, inside `network`.

    Returns `LAYER.up` and `LAYER.down`, whose product is added to that layer's weight. The word
    embeddings stay as they are, so other languages stay aligned with that of the training.
    """
    torch.manual_seed(recipe.seed)
    network.requires_grad_(False)
    updates = low_rank.attach(linears(network), recipe.rank)
    tokens = [
        tokenizer([*side.posts, *side.key_points], truncation=True, max_length=recipe.max_tokens)[
            "input_ids"
        ]
        for side in sides
    ]
    steps = list(_steps(sides, recipe))
    trained = list(updates.values())
    optimiser = torch.optim.AdamW(trained, recipe.learning_rate, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.1 * len(steps)), 1 - step / len(steps))
    )
    network.train()
    for done, step in enumerate(steps):
        progress(stage, done, len(steps))
        texts = [
            [tokens[side][row] for row in rows] + tokens[side][len(sides[side].posts) :]
            for side, rows in step
        ]
        vectors = _embed(tokenizer, network, pooling, [text for own in texts for text in own])
        losses = [
            _loss(own, torch.from_numpy(sides[side].labels[rows]).to(own.device), recipe)
            for (side, rows), own in zip(step, vectors.split(list(map(len, texts))), strict=True)
        ]
        optimiser.zero_grad()
        torch.stack(losses).mean().backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimiser.step()
        schedule.step()
    progress(stage, len(steps), len(steps))
    network.eval()
    return {name: weight.detach().half().cpu() for name, weight in updates.items()}


def _embed(tokenizer: Any, network: Any, pooling: str, texts: list[list[int]]) -> Tensor:
    on_gpu = network.device.type == "cuda"
    order = torch.tensor(list(map(len, texts))).argsort(stable=True)
    vectors = []
    # Padding costs a CPU as much as text does, so it takes texts of a like length together.
    for rows in order.split(len(texts) if on_gpu else 24):
        batch = tokenizer.pad({"input_ids": [texts[row] for row in rows]}, return_tensors="pt")
        batch = batch.to(network.device)
        with mixed_precision(network.device):
            states = network(**batch).last_hidden_state
        vectors.append(pool(states.float(), batch["attention_mask"], pooling))
    return torch.cat(vectors)[order.argsort()]


def _steps(sides: Sequence[Coded], recipe: Recipe) -> Iterator[list[tuple[int, list[int]]]]:
    """For each step, some sides by their number, each with the rows of some of its posts."""
    random = np.random.default_rng(recipe.seed)
    for _ in range(recipe.epochs):
        parts = [
            (number, rows.tolist())
            for number, side in enumerate(sides)
            for rows in np.array_split(
                random.permutation(len(side.posts)), -(-len(side.posts) // recipe.posts_per_side)
            )
        ]
        shuffled = (parts[index] for index in random.permutation(len(parts)))
        while step := list(islice(shuffled, recipe.sides_per_step)):
            yield step


def _loss(vectors: Tensor, labels: Tensor, recipe: Recipe) -> Tensor:
    """`vectors` are those of the posts of one side, and then those of its key points."""
    vectors = functional.normalize(vectors)
    vectors = functional.normalize(vectors - recipe.centring * vectors[: len(labels)].mean(0))
    posts, key_points = vectors[: len(labels)], vectors[len(labels) :]
    matches = labels == 1
    matched = matches.any(1, keepdim=True)

    # Each post chooses among the key points and "none". A pair with no label takes no part.
    cosines = (posts @ key_points.T).masked_fill(labels == UNLABELLED, _MASKED)
    choices = torch.cat([cosines, torch.full_like(cosines[:, :1], recipe.no_match)], 1)
    matching = _cross_entropy(recipe.sharpness * choices, torch.cat([matches, ~matched], 1))

    # Each post chooses those with its key point among the others (Khosla et al. 2020).
    itself = torch.eye(len(posts), dtype=torch.bool, device=posts.device)
    alike = (matches.float() @ matches.float().T > 0) & ~itself
    cosines = (posts @ posts.T).masked_fill(itself, _MASKED)
    return matching + recipe.among_posts * _cross_entropy(recipe.sharpness * cosines, alike)


def _cross_entropy(logits: Tensor, right: Tensor) -> Tensor:
    """The mean over the rows that have a right choice."""
    rows = -(logits.log_softmax(1) * right).sum(1) / right.sum(1).clamp(min=1)
    return rows.sum() / right.any(1).sum().clamp(min=1)


@torch.no_grad()
def ranges(
    tokenizer: Any, network: Any, pooling: str, updates: dict[str, Tensor], posts: Sequence[str]
) -> dict[str, Tensor]:
    """`LAYER.ranges`, the largest size of each input on these posts, for `Int8Linear`."""
    for name, linear in linears(network).items():
        linear.weight.addmm_(*(updates[f"{name}.{p}"].to(linear.weight) for p in ("up", "down")))
    tokens = tokenizer(list(posts), truncation=True, max_length=128)["input_ids"]
    found = input_ranges(linears(network), partial(_embed, tokenizer, network, pooling, tokens))
    return {name: sizes.half().cpu() for name, sizes in found.items()}
