"""Low-rank updates of frozen linear layers (Hu et al., "LoRA")."""

from __future__ import annotations

from collections.abc import Mapping

import torch
from torch import Tensor, nn


def attach(linears: Mapping[str, nn.Linear], rank: int) -> dict[str, Tensor]:
    """Add up · down to each weight, without the cost of that weight's gradient.

    Returns what is to be trained: `NAME.up`, which starts at zero, and `NAME.down`.
    """
    return {
        f"{name}.{part}": matrix
        for name, linear in linears.items()
        for part, matrix in zip(("up", "down"), _attach(linear, rank), strict=True)
    }


def _attach(linear: nn.Linear, rank: int) -> tuple[Tensor, Tensor]:
    outputs, inputs = linear.weight.shape
    up = linear.weight.new_zeros(outputs, rank).requires_grad_()
    down = linear.weight.new_empty(rank, inputs).normal_(std=inputs**-0.5).requires_grad_()

    def add(_: nn.Module, x: tuple[Tensor], y: Tensor) -> Tensor:
        return torch.addmm(y.flatten(0, -2), x[0].flatten(0, -2) @ down.T, up.T).view_as(y)

    linear.register_forward_hook(add)
    return up, down
