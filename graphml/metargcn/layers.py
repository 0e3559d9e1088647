"""torch-geometric's layers, with the same parameters, applied to a batch of tasks at once.

They are called through `torch.func.functional_call`, with a leading dimension of tasks on every
parameter.
"""

from __future__ import annotations

import torch
from torch import Tensor, nn

from argatlas.graphml.metargcn.batch import Batch
from argatlas.graphml.metargcn.geometric import GCNConv, RGCNConv


class TaskLinear(nn.Linear):
    def forward(self, x: Tensor, batch: Batch) -> Tensor:  # type: ignore[override]
        return batch.linear(x, self.weight.mT, self.bias)


class TaskRGCNConv(RGCNConv):  # type: ignore[misc]
    """h'_i = W_0 h_i + sum over r and j in Sou_r(i) of W_r h_j / c_ir (Ding and Ito, eq. 6).

    The stock layer aggregates and then transforms, once for each relation. This one transforms
    for all relations in one product, and then aggregates once, in the narrower output space.
    """

    def forward(self, x: Tensor, batch: Batch) -> Tensor:
        weight = torch.cat([*self.weight.unbind(1), self.root], dim=2)
        out = batch.linear(x, weight).view(batch.rows, self.num_relations + 1, -1)
        bias: Tensor = self.bias.index_select(0, batch.task)
        return batch.propagate(out) + out[:, -1] + bias


class TaskGCNConv(GCNConv):  # type: ignore[misc]
    """Kipf and Welling's layer. The batch's edges hold the loops and the normalisation."""

    def forward(self, x: Tensor, batch: Batch) -> Tensor:
        bias: Tensor = self.bias.index_select(0, batch.task)
        return batch.propagate(batch.linear(x, self.lin.weight.mT).unsqueeze(1)) + bias
