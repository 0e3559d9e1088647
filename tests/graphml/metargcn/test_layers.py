"""The batched layers and the decoder, each against a plain counterpart."""

from itertools import product

import pytest
import torch
from deliberations import deliberation, tiny_encoder
from graphs import discussion
from torch.func import functional_call

from argatlas.graphml.metargcn.batch import Batch
from argatlas.graphml.metargcn.decoding import PatternField
from argatlas.graphml.metargcn.features import Featuriser, cue_directions
from argatlas.graphml.metargcn.geometric import GCNConv, RGCNConv
from argatlas.graphml.metargcn.layers import TaskGCNConv, TaskRGCNConv
from argatlas.graphml.metargcn.plan import Plan
from argatlas.graphml.patterns import load_pattern
from argatlas.model import IBIS_LABELS

TREE = discussion("q a>q b>q c>a d>c")


def graph(method, layer):
    plan, encoder = Plan(), tiny_encoder()
    made = Featuriser(
        encoder, plan.pattern_of(method), plan.recipe(method), cue_directions(encoder)
    )
    return made.graph(layer)


@pytest.mark.parametrize("width", [5, 600])
@pytest.mark.parametrize("method", ["gcn", "paper", "argatlas"])
def test_each_task_gets_what_the_stock_layer_gives_with_its_weights(method, width):
    torch.manual_seed(0)
    layers = [deliberation("park", 12), discussion("a b c"), discussion("q a>q b>q c>a>b d>c>q")]
    graphs = [graph(method, layer) for layer in layers]
    batch, features = Batch(graphs), graphs[0].x.size(1)
    assert len(batch.tile_task) > batch.tasks
    if method == "gcn":
        stock, ours = GCNConv(features, width), TaskGCNConv(features, width)
        edges = [(torch.cat([g.links, g.links.flip(0)], 1),) for g in graphs]
    else:
        stock, ours = RGCNConv(features, width, 8), TaskRGCNConv(features, width, 8)
        edges = [(g.edge_index, g.edge_type) for g in graphs]
    weights = {name: torch.randn(3, *w.shape) for name, w in stock.named_parameters()}
    together = batch.unpack(functional_call(ours, weights, (batch.x, batch)))
    for task, found in enumerate(together):
        own = {name: weight[task] for name, weight in weights.items()}
        expected = functional_call(stock, own, (graphs[task].x, *edges[task]))
        torch.testing.assert_close(found, expected, atol=1e-4, rtol=1e-4)


def test_in_the_papers_method_a_post_hears_from_its_parent_by_the_predicted_type():
    found = graph("paper", deliberation("park", 1))
    types = [load_pattern("ibis").links[number] for number in found.edge_type]
    assert found.edge_index.tolist() == [[0, 1, 1], [1, 2, 3]]
    assert types == [("Idea", "Issue"), ("Pro", "Idea"), ("Pro", "Idea")]


def test_beliefs_on_a_tree_are_the_exact_marginals_given_the_other_posts_labels():
    torch.manual_seed(0)
    tree = graph("paper", TREE)
    field = PatternField(load_pattern("ibis-nested"), IBIS_LABELS, rounds=4)
    scores, pairs, support = torch.randn(5, 4), torch.randn(4, 4), torch.tensor([-1, -1, 1, 3, -1])
    beliefs = functional_call(field, {"pairs": pairs[None]}, (scores, Batch([tree]), support))

    every = torch.tensor(list(product(range(4), repeat=5)))
    reply, parent = tree.links
    weight = scores[range(5), every].sum(1)
    weight = (weight + (pairs + field.penalty)[every[:, reply], every[:, parent]].sum(1)).exp()
    for post in range(5):
        agrees = ((every == support) | (support < 0) | (torch.arange(5) == post)).all(1)
        marginal = torch.bincount(every[agrees, post], weight[agrees])
        torch.testing.assert_close(beliefs[post].softmax(0), marginal / marginal.sum())


def test_the_pattern_overrules_a_mild_preference():
    field = PatternField(load_pattern("ibis"), IBIS_LABELS, rounds=2)
    batch = Batch([graph("paper", discussion("q a>q"))])
    prefers_pro = torch.tensor([[0.0, 0, 0, 0], [0, 0, 3, 0]])
    given = (prefers_pro, batch, torch.tensor([0, -1]))
    beliefs = functional_call(field, {"pairs": torch.zeros(1, 4, 4)}, given)
    assert IBIS_LABELS[beliefs[1].argmax()] == "Idea"
