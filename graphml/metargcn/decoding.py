"""Decoding under the pattern: a conditional random field over the reply links."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from argatlas.graphml.metargcn.batch import Batch
from argatlas.graphml.metargcn.discussion import UNKNOWN
from argatlas.graphml.patterns import Pattern

# Finite, since real maps break their rules and people's labels must stay possible.
_FORBIDDEN = -6.0


class PatternField(nn.Module):
    """Sum-product belief propagation, with a learned score for each pair (reply, parent).

    On a tree the result is the exact marginal given all posts within `rounds` links. A post with
    a known label sends that label, but its own score holds only what the others say of it. The
    loss on a support set is therefore a leave-one-out loss, for the price of one pass.
    """

    penalty: Tensor

    def __init__(self, pattern: Pattern, labels: Sequence[str], rounds: int) -> None:
        super().__init__()
        self.rounds = rounds
        self.pairs = nn.Parameter(torch.zeros(len(labels), len(labels)))
        penalty = [[0.0 if pattern.allows(a, b) else _FORBIDDEN for b in labels] for a in labels]
        self.register_buffer("penalty", torch.tensor(penalty), persistent=False)

    def forward(self, scores: Tensor, batch: Batch, support: Tensor) -> Tensor:
        """Log-marginals up to a constant, from scores [rows, labels] and support [rows]."""
        links = batch.links.size(1)
        # The first half of the messages runs up to parents, the second down to replies.
        sender, receiver = batch.links.flatten(), batch.links.flip(0).flatten()
        affinity = (self.pairs + self.penalty).exp().index_select(0, batch.task[batch.links[0]])
        affinity = torch.cat([affinity, affinity.mT])
        given = support[sender].unsqueeze(1)
        certain = (given == torch.arange(scores.size(1), device=scores.device)).to(scores.dtype)

        messages = torch.zeros_like(certain)
        beliefs = scores
        for _ in range(self.rounds):
            cavity = beliefs.index_select(0, sender) - messages.roll(links, 0)
            sent = torch.where(given == UNKNOWN, cavity.softmax(1), certain)
            messages = (sent.unsqueeze(2) * affinity).sum(1).log()
            beliefs = scores.index_add(0, receiver, messages)
        return beliefs
