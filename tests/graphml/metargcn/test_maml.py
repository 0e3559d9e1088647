from dataclasses import replace

import pytest
import torch
from deliberations import deliberations, tiny_encoder

from argatlas.graphml.metargcn import maml
from argatlas.graphml.metargcn.batch import Batch
from argatlas.graphml.metargcn.discussion import labelled
from argatlas.graphml.metargcn.features import Featuriser, cue_directions
from argatlas.graphml.metargcn.networks import build_network
from argatlas.graphml.metargcn.plan import Plan


class Problem:
    """Three tasks in double precision, at random weights."""

    def __init__(self, method, **changes):
        torch.manual_seed(0)
        self.recipe = replace(Plan().recipe(method), inner_steps=2, **changes)
        pattern, encoder = Plan().pattern_of(method), tiny_encoder()
        made = Featuriser(encoder, pattern, self.recipe, cue_directions(encoder))
        layers, known = labelled(deliberations(), pattern)
        self.graphs = [made.graph(layer) for layer in layers]
        self.labels = [torch.tensor(each.labels) for each in known]
        self.batch = Batch(
            [replace(g, x=g.x.double(), wording=g.wording.double()) for g in self.graphs]
        )
        random = torch.Generator().manual_seed(0)
        halves = [maml.split(labels, self.recipe, random) for labels in self.labels]
        self.support, self.query = (self.batch.pack(half) for half in zip(*halves, strict=True))
        self.network = build_network(self.batch.x.size(1), pattern, self.recipe, 0)
        self.meta = {
            name: (0.2 * torch.randn(weight.shape, dtype=torch.double)).requires_grad_()
            for name, weight in self.network.named_parameters()
        }

    def loss(self, meta):
        return maml.meta_loss(self.network, meta, self.batch, self.support, self.query, self.recipe)

    def gradient(self):
        slopes = torch.autograd.grad(self.loss(self.meta), list(self.meta.values()))
        return dict(zip(self.meta, slopes, strict=True))


@pytest.mark.parametrize("method", ["meta-gcn", "paper", "argatlas"])
def test_the_meta_gradient_agrees_with_finite_differences(method):
    problem = Problem(method)
    second, first = problem.gradient(), Problem(method, first_order=True).gradient()
    for name, weight in problem.meta.items():
        step = 1e-7 * torch.randn_like(weight)
        above, below = (problem.loss(problem.meta | {name: weight + s}) for s in (step, -step))
        difference = pytest.approx((above - below).item() / 2, rel=1e-4, abs=0)
        assert (second[name] * step).sum().item() == difference, name
        assert (first[name] * step).sum().item() != difference, name


def test_the_first_order_gradient_is_the_query_gradient_at_the_adapted_weights():
    problem = Problem("paper", first_order=True)
    network, batch, support = problem.network, problem.batch, problem.support
    steps = maml.inner_loop(
        network, maml.for_tasks(problem.meta, 3), batch, support, problem.recipe
    )
    *_, adapted = (next(steps) for _ in range(3))
    at_adapted = torch.func.grad(
        lambda w: maml.summed_loss(maml.score(network, w, batch, support), problem.query)
    )(adapted)
    queries = (problem.query >= 0).sum()
    for name, slope in problem.gradient().items():
        torch.testing.assert_close(slope, at_adapted[name].sum(0) / queries)


@pytest.mark.parametrize("method", ["paper", "argatlas"])
def test_support_sets_in_one_batch_do_not_meet_and_zero_steps_read_none(method):
    problem = Problem(method)
    problem.network.load_state_dict(problem.meta)
    labels = problem.labels[0]
    supports = [labels.where(torch.arange(10) % 2 == parity, -1) for parity in (0, 1)]

    def adapted(supports):
        return maml.adapt(problem.network, problem.graphs[0], supports, [0, 3], problem.recipe)

    together = adapted(supports)
    torch.testing.assert_close(together[3][1], adapted(supports[1:])[3][0], atol=1e-4, rtol=1e-4)
    assert not torch.allclose(*together[3], atol=1e-2)
    torch.testing.assert_close(*together[0])


@pytest.mark.parametrize("labels", [[2], [0, -1, 1], [0, 1, 2, 3] * 5])
def test_a_split_shares_out_the_known_labels_and_leaves_a_query(labels):
    labels = torch.tensor(labels)
    support, query = maml.split(labels, Plan().recipe("paper"), torch.Generator().manual_seed(0))
    assert torch.equal(torch.maximum(support, query), labels)
    assert (torch.minimum(support, query) == -1).all()
    assert (support >= 0).sum() == 4 * (labels >= 0).sum() // 5
