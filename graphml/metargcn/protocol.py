"""Who is held out, and which labels are hidden (Ding and Ito, section 5.1)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import networkx as nx
import torch
from torch import Tensor

from argatlas.graphml.metargcn.discussion import UNKNOWN, heading
from argatlas.model import InputError, Layer

ROTATIONS = 5
MAX_FOLDS = 20


def folds(layers: Sequence[Layer]) -> list[list[int]]:
    """The indices of the layers that are held out together.

    Layers of one document stay together. So do discussions that open with the same post, since
    one would teach the other's answers, unless that leaves nothing to train on.
    """
    groups = _connected(layers, by_roots=True)
    if len(groups) < 2:
        groups = _connected(layers, by_roots=False)
    if len(groups) < 2:
        raise InputError(
            "Leaving one discussion out takes at least two with labels, and there is one. "
            "Ingest more, or name a trained model to evaluate."
        )
    dealt = (groups[start::MAX_FOLDS] for start in range(min(len(groups), MAX_FOLDS)))
    return [[index for group in hand for index in group] for hand in dealt]


def rotate(labels: Tensor, random: torch.Generator) -> tuple[Tensor, list[Tensor]]:
    """The rotation in which each post is a query, and each rotation's support rows, shuffled."""
    known = (labels != UNKNOWN).nonzero().flatten()
    known = known[torch.randperm(len(known), generator=random)]
    rotation = torch.zeros_like(labels).index_copy(0, known, torch.arange(len(known)) % ROTATIONS)
    others = [known[rotation[known] != turn] for turn in range(ROTATIONS)]
    return rotation, [rows[torch.randperm(len(rows), generator=random)] for rows in others]


def reveal(labels: Tensor, rows: Tensor) -> Tensor:
    """The labels with all but these rows hidden."""
    return torch.full_like(labels, UNKNOWN).index_copy(0, rows, labels[rows])


def _connected(layers: Sequence[Layer], by_roots: bool) -> list[list[int]]:
    sharing = defaultdict(list)
    for index, layer in enumerate(layers):
        sharing["document", layer.document].append(index)
        parents, replies = layer.successors(), layer.predecessors()
        for node in layer.nodes if by_roots else ():
            if node.id in replies and node.id not in parents and node.text.strip():
                sharing["root", heading(node.text).casefold()].append(index)
    related: nx.Graph[int] = nx.Graph()
    for indices in sharing.values():
        nx.add_path(related, indices)
    return sorted(sorted(group) for group in nx.connected_components(related))
