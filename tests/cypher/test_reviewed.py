"""The rule in Cypher against the resolver, on random layers, predictions and decisions."""

import json
import random
import re
from dataclasses import dataclass
from importlib.resources import files

import pytest
from debates import rows
from nodesets import layer_of

from argatlas import Decision, Prediction
from argatlas.cypher import decisions
from argatlas.cypher.compose import composed
from argatlas.cypher.library import named_queries
from argatlas.model import resolve
from argatlas.workers.base import Outcome, Worker

CASES = 40
RELATIONS, POSTS = ["RA", "CA", "MA"], ["Issue", "Idea", "Pro", "Con"]
ILLOCUTIONS = ["Arguing", "Disagreeing", "Asserting"]
SPEECH_ACTS = [*ILLOCUTIONS, *["Pure Questioning"] * 3]
CLAIMS = ["I0", "I1", "I2"]


def ends(dice):
    """Few claims, so that the file, the model and the person often speak of the same ones."""
    target, *sources = dice.sample(CLAIMS, dice.choice([2, 2, 2, 3]))
    return tuple(sorted(sources)), target


def random_nodeset(name, dice):
    nodes, edges = [("T", "TA", "")], [("L0", "T"), ("T", "L1")]
    for n, claim in enumerate(CLAIMS):
        nodes += [(claim, "I", f"{name} {n}"), (f"L{n}", "L", f"S{n} : {name} {n}")]
        nodes += [(f"Y{n}", "YA", dice.choice(SPEECH_ACTS))]
        edges += [(f"L{n}", f"Y{n}"), (f"Y{n}", claim)]
    for k in range(dice.randrange(5)):
        sources, target = ends(dice)
        nodes += [(f"S{k}", dice.choice(RELATIONS), ""), (f"A{k}", "YA", dice.choice(ILLOCUTIONS))]
        edges += [(source, f"S{k}") for source in sources]
        edges += [(f"S{k}", target), ("T", f"A{k}"), (f"A{k}", f"S{k}")]
    return json.dumps(
        {
            "nodes": [{"nodeID": id, "type": kind, "text": text} for id, kind, text in nodes],
            "edges": [{"fromID": source, "toID": target} for source, target in edges],
        }
    )


def random_table(dice):
    lines = [
        f"p{n},{f'p{dice.randrange(n)}' if n else ''},post {n},{dice.choice([*POSTS, '', '', ''])}"
        for n in range(6)
    ]
    return "\n".join(["id,parent,text,label", *lines])


def random_kialo(dice):
    first, second, again = (dice.choice(["Pro", "Con"]) for _ in range(3))
    return (
        f"Discussion Title: T\n\n1. One.\n\n1.1. {first}: Two.\n\n1.2. {second}: Three.\n\n"
        f"1.2.1. {again}: -> See 1.1.\n"
    )


@dataclass
class RandomRelations(Worker):
    task = "dialogue"
    kinds = ("iat",)

    def compute(self, layers):
        found = (self._predict(layer, random.Random(layer.document)) for layer in layers)
        return [Outcome([prediction.as_finding() for prediction in some]) for some in found]

    def _predict(self, layer, dice):
        for k in range(dice.randrange(5)):
            yield Prediction(f"r{k}", "relation", dice.choice(RELATIONS), 0.5, *ends(dice))
            label = dice.choice(ILLOCUTIONS)
            yield Prediction(f"a{k}", "illocution", label, 0.25, ("T",), f"r{k}", True)
        yield Prediction("y", "illocution", dice.choice(SPEECH_ACTS), 0.75, ("L0",), "I0")


class RandomLabels(RandomRelations):
    task = "classify"
    kinds = ("discussion",)

    def _predict(self, layer, dice):
        for post in layer.nodes:
            label, unclear = dice.choice(POSTS), dice.random() < 0.3
            yield Prediction(post.id, "post", label, 0.5, (post.id,), unclear=unclear)


def random_decision(layer, dice):
    verdict = dice.choice(["accept", "reject", "reject", "relabel"])
    if layer.kind == "discussion":
        return Decision("post", (dice.choice(layer.nodes).id,), (), verdict, dice.choice(POSTS))
    sources, target = ends(dice)
    if dice.random() < 0.6:
        return Decision("relation", sources, (target,), verdict, dice.choice(RELATIONS))
    subject = dice.choice([(("T",), (*sources, target))] * 3 + [(("L0",), ("I0",))])
    return Decision("illocution", *subject, verdict, dice.choice(ILLOCUTIONS))


@pytest.fixture(scope="module")
def documents(atlas, module_corpus, tmp_path_factory):
    folder, dice = tmp_path_factory.mktemp("random"), random.Random(11)
    for case in range(CASES):
        (folder / f"n{case}.json").write_text(random_nodeset(f"case {case}", dice))
        if case % 4 == 0:
            (folder / f"t{case}.csv").write_text(random_table(dice))
        if case % 8 == 0:
            (folder / f"k{case}.txt").write_text(random_kialo(dice))
    texts = files("argatlas") / "examples" / "texts"
    assert not atlas.ingest([folder, str(texts / "cash.xml")], module_corpus).failed
    layers = list(atlas._pull(atlas._select(module_corpus)))
    for worker in (RandomRelations(), RandomLabels()):
        names = [layer.document for layer in layers if layer.kind in worker.kinds]
        atlas._work(module_corpus, worker, documents=names[2:])
    for layer in layers[1:]:
        for size in (dice.randrange(7), dice.randrange(3)):
            made = [random_decision(layer, dice) for _ in range(size)]
            # Decisions of one step have one time, and so no order between the kinds.
            made = [d for d in made if d.kind == made[0].kind]
            if made:
                decisions.save(atlas._store, module_corpus, layer.document, layer.name, made)
    return list(atlas._pull_predicted(module_corpus))


def graphs(documents, predicted):
    for layer, predictions in documents:
        asked = {None: predictions, True: predictions or [], False: None}[predicted]
        yield layer.document, resolve(layer, asked)


@pytest.mark.parametrize("predicted", [None, True, False])
def test_the_query_relations_equals_the_resolver(atlas, module_corpus, documents, predicted):
    found = atlas.query("relations", corpus=module_corpus, predicted=predicted)
    expected = [
        (name, r.id, r.label, r.origin, list(r.sources), r.target)
        for name, graph in graphs(documents, predicted)
        for r in graph.relations
    ]
    assert sorted(rows(found, "document id label origin source_ids target_id")) == sorted(expected)
    assert set(found["origin"]) >= {"file", "person"}


@pytest.mark.parametrize("predicted", [None, True, False])
def test_the_query_illocutions_equals_the_resolver(atlas, module_corpus, documents, predicted):
    found = atlas.query("illocutions", corpus=module_corpus, predicted=predicted)
    expected = [
        (name, act.id, act.label, act.origin, act.sources[0])
        for name, graph in graphs(documents, predicted)
        for act in graph.illocutions
    ]
    assert sorted(rows(found, "document id label origin source_id")) == sorted(expected)
    assert "Restating" in set(found["label"])


@pytest.mark.parametrize("predicted", [True, False])
def test_the_unanswered_questions_equal_the_resolvers(atlas, module_corpus, documents, predicted):
    found = atlas.query(
        "questions_unanswered", corpus=module_corpus, predicted=predicted, limit=1000
    )
    asked, answered = set(), set()
    for name, graph in graphs(documents, predicted):
        asked |= {(name, a.target) for a in graph.illocutions if a.label == "Pure Questioning"}
        answered |= {(name, a.target) for a in graph.illocutions if a.label == "Disagreeing"}
        answered |= {(name, r.target) for r in graph.relations if r.label in ("MA", "CA")}
    assert sorted(rows(found, "document id")) == sorted(asked - answered)
    assert asked & answered
    assert asked - answered


def test_the_queue_holds_what_the_model_alone_stands_for(atlas, module_corpus, documents):
    queue = atlas.review.queue(module_corpus, limit=10_000)
    expected = [
        (name, each.id)
        for name, graph in graphs(documents, True)
        for each in (*graph.relations, *graph.illocutions)
        if each.origin == "model" and graph.layer.kind == "iat"
    ]
    assert sorted(rows(queue[queue["kind"] != "post"], "document prediction")) == sorted(expected)
    assert atlas.review.waiting(module_corpus) == len(queue)


@pytest.mark.parametrize("reviewed_run", ["latest", None])
def test_a_reviewed_export_loads_as_the_graph_that_holds(
    atlas, module_corpus, documents, tmp_path, reviewed_run
):
    def content(graph):
        relations = [(r.label, r.sources, r.target) for r in graph.relations]
        return sorted(relations), sorted((a.label, graph.subject(a)) for a in graph.illocutions)

    atlas.export(module_corpus, "aif", tmp_path, run=reviewed_run, reviewed=True)
    for name, graph in graphs(documents, None if reviewed_run else False):
        if graph.layer.kind == "iat":
            loaded = layer_of(json.loads((tmp_path / f"{name}.json").read_bytes()))
            assert content(resolve(loaded)) == content(graph)


@pytest.mark.parametrize("query", named_queries().values(), ids=list(named_queries()))
def test_a_query_has_fresh_copies_of_its_fragments_and_no_rule_of_its_own(query):
    assert query.cypher == composed(query.cypher)
    own = re.sub(r"(?ms)^ *// >>> (\w+).*?// <<< \1$", "", query.cypher)
    assert "$document IS NULL RETURN document" not in own
    assert ".verdict" not in own or query.name.startswith("review_")
