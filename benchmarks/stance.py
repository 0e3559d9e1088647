"""Makes the default classifier, and measures it. See docs/reference/classify.md.

python benchmarks/stance.py train WORK    adapters into WORK, and the model into WORK/default
python benchmarks/stance.py left_out WORK each dev table, without its source in training
python benchmarks/stance.py sources       the dev tables through ingest and predict, and totals
python benchmarks/stance.py ablation      what each part earns

ARGATLAS_TEST_DATA names the folder that holds corpora/.
"""

import argparse
import csv
import json
import os
import random
import tempfile
from dataclasses import asdict, replace
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np

import argatlas
from argatlas.graphml.stance import CON, PRO, examples
from argatlas.graphml.stance.measures import calibration_error, mean_recall
from argatlas.graphml.stance.share import weigh
from argatlas.ingest import registry
from argatlas.ingest.base import ReadOptions
from argatlas.ingest.finding.sources import discover
from argatlas.model import Layer, Link, LinkType, Node, Role

SOURCES = ("argkp", "perspectrum", "decidim", "iac")
CORPORA = Path(os.environ.get("ARGATLAS_TEST_DATA", ""), "corpora")
#: For each source, `Source.each_side` and `between`: in the two passes of the default adapter, and
#: in the one pass of an adapter that leaves a source out.
FIRST, SECOND, BRIEF = (
    {name: size for name, size in zip((*SOURCES, "trees"), sizes, strict=True) if size}
    for sizes in (
        [(500, 250), (1200, 500), (1500, 0), (1900, 0), (170, 0)],
        [(400, 300), (3600, 900), None, (3500, 0), (1000, 0)],
        [(250, 100), (500, 200), (300, 0), (300, 0), (250, 0)],
    )
)


@cache
def layers(path):
    readings = (registry.read(file, ReadOptions()) for file in discover([CORPORA / path]))
    return [layer for reading in readings if reading for layer in reading.layers]


def table(name, split):
    return examples.replies(layers(f"stance/{name}-{split}.csv"))


def forest(name, replies):
    """Replies as a labelled discussion, in which a parent that answers nothing is an Idea."""
    labels = {reply.parent: "Idea" for reply in replies} | {r.text: r.stance for r in replies}
    ids = {text: str(number) for number, text in enumerate(labels)}
    nodes = [Node(ids[text], "post", Role.POST, text, {"label": y}) for text, y in labels.items()]
    links = [Link(ids[r.text], ids[r.parent], LinkType.REPLIES_TO) for r in replies]
    return Layer(name, "discussion", "posts", nodes, links)


def forums():
    """Discussions of other shapes than IBIS maps: flat threads, lone replies and deep trees."""
    rng, found = random.Random(0), []
    for name in SOURCES:
        threads, each = (200, 1) if name == "iac" else (5, 12)
        drawn = rng.sample(layers(f"stance/{name}-train.csv"), threads)
        found.append(forest(name, [r for one in drawn for r in examples.replies([one])[:each]]))
    trees = []
    for reply in examples.trees():
        if not trees or reply.parent not in {text for r in trees[-1] for text in r[:2]}:
            trees.append([])
        trees[-1].append(reply)
    return found + [forest(f"tree-{number}", tree) for number, tree in enumerate(trees[::4])]


def training_sources(sizes):
    from argatlas.graphml.stance.training import Source

    given = {name: table(name, "train") for name in SOURCES}
    # These are so few that each may be shown twice.
    given["decidim"] += [reply for reply in given["decidim"] if reply.stance == CON]
    given["trees"] = examples.trees() * 2
    return [Source(given[name], *size) for name, size in sizes.items()]


def rehearsal(start):
    """Decidim's pairs with the labels that `start` gives them.

    Its few Cons are known by heart after one pass, so true labels would only teach a lean to Pro.
    """
    from scipy.special import softmax

    from argatlas.graphml.pair_encoder import PairEncoder
    from argatlas.graphml.pair_training import Example

    pairs = [reply[:2] for reply in balanced(table("decidim", "train"), 350)]
    labels = softmax(PairEncoder(start).logits(pairs), axis=1).tolist()
    return [Example(pair, label, weight=2) for pair, label in zip(pairs, labels, strict=True)]


def adapter(path, sizes, start=None, **changes):
    """The adapter at `path`, which is trained unless it is there."""
    from argatlas.graphml.pair_encoder import Adapter
    from argatlas.graphml.pair_training import train_adapter
    from argatlas.graphml.stance.training import READ_TOKENS, TRAINING, mixture

    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        training = replace(TRAINING, **changes)
        shown = mixture(training_sources(sizes), training.seed)
        shown += rehearsal(start) if start else []
        path.write_bytes(train_adapter(shown, training, start=start).to_bytes())
    return replace(Adapter.from_bytes(path.read_bytes()), max_tokens=READ_TOKENS)


def without(work, name):
    """A reader that has seen nothing of this source."""
    from argatlas.graphml.pair_encoder import PairEncoder

    sizes = {other: size for other, size in BRIEF.items() if other != name}
    return PairEncoder(adapter(work / f"without-{name}.safetensors", sizes))


def balanced(replies, most):
    """As many Pros as Cons."""
    rng = random.Random(0)
    sides = [[reply for reply in replies if reply.stance == side] for side in (PRO, CON)]
    return [reply for side in sides for reply in rng.sample(side, min(most, *map(len, sides)))]


def with_worded_units(layer):
    """A microtext's unit has no text but that of its segments."""
    nodes, parts = layer.by_id(), [link for link in layer.links if link.type is LinkType.PART_OF]

    def text(id):
        return nodes[id].text or " ".join(text(link.source) for link in parts if link.target == id)

    return replace(layer, nodes=[replace(node, text=text(node.id)) for node in layer.nodes])


def unseen():
    """Sources of which training takes nothing."""
    paths = {"microtexts": "microtexts/arg", "us2016": "us2016/train", "ibis": "ibis"}
    worded = {name: map(with_worded_units, layers(path)) for name, path in paths.items()}
    return {
        name: balanced(sorted(set(examples.replies(each))), 150) for name, each in worded.items()
    }


def recall_of(reader, replies):
    log_odds = reader.logits([reply[:2] for reply in replies]) @ [1, 0, -1]
    return round(
        mean_recall([reply.stance for reply in replies], np.where(log_odds > 0, PRO, CON)), 1
    )


def calibration(work):
    """From each source's training table, as read by the adapter that left that source out."""
    from argatlas.graphml.stance.model import Calibration

    drawn = {name: balanced(table(name, "train"), 100) for name in SOURCES}
    logits = [without(work, name).logits([r[:2] for r in each]) for name, each in drawn.items()]
    return Calibration.fit(np.vstack(logits), [r.stance for each in drawn.values() for r in each])


def default_reader(work):
    from argatlas.graphml.pair_encoder import PairEncoder

    first = adapter(work / "first.safetensors", FIRST)
    changes = {"batch_size": 24, "learning_rate": 5e-4, "seed": 1}
    return PairEncoder(adapter(work / "second.safetensors", SECOND, first, **changes))


def train(work):
    from argatlas.graphml.encoder import Encoder
    from argatlas.graphml.metargcn.classifier import Classifier
    from argatlas.graphml.metargcn.plan import Plan
    from argatlas.graphml.stance.model import StanceModel

    reader = default_reader(work)
    settings = {
        "calibration": asdict(calibration(work)),
        "left_out": {name: recall_of(reader, each) for name, each in unseen().items()},
    }
    print(json.dumps(settings), flush=True)
    plan = Plan(epochs=150)
    recipe, pattern = plan.recipe("argatlas"), plan.pattern_of("argatlas")
    discussions, stance = layers("ibis") + forums(), StanceModel(reader, settings)
    Classifier.train(discussions, recipe, pattern, Encoder(), stance=stance).save(work / "default")


def left_out(work):
    from argatlas.graphml.pair_encoder import PairEncoder

    untrained = PairEncoder(adapter(work / "untrained.safetensors", {"trees": (50, 0)}, epochs=0))
    default = default_reader(work)
    for name in SOURCES:
        replies = balanced(table(name, "dev"), 200)
        readers = {"untrained": untrained, "left out": without(work, name), "default": default}
        print(name, {kind: recall_of(each, replies) for kind, each in readers.items()}, flush=True)
    for name, replies in unseen().items():
        readers = {"untrained": untrained, "default": default}
        print(name, {kind: recall_of(each, replies) for kind, each in readers.items()}, flush=True)


def predicted(atlas, name, folder):
    """A dev table's true labels, and the predictions for a copy of it without Pro and Con."""
    with (CORPORA / "stance" / f"{name}-dev.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    true = {(r["discussion"], r["id"]): r["label"] for r in rows if r["label"] in (PRO, CON)}
    with (hidden := Path(folder, f"{name}.csv")).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(r | {"label": ""} if r["label"] in (PRO, CON) else r for r in rows)
    corpus = f"stance-{name}"
    atlas.ingest(hidden, corpus)
    atlas.classify.predict(corpus)
    found = atlas.classify.predictions(corpus)
    atlas.corpora.delete(corpus)
    places = zip(found["document"], found["post"], strict=True)
    found["true"] = [true.get((document.rpartition("/")[2], post)) for document, post in places]
    assert found["true"].count() == len(true)
    return found.dropna(subset="true")


def draws(pro):
    """The rows of 50 posts, 50 times for each true share from 10% to 90%."""
    rng, pros, cons = np.random.default_rng(0), np.flatnonzero(pro), np.flatnonzero(~pro)
    return [
        np.r_[rng.choice(pros, size, replace=False), rng.choice(cons, 50 - size, replace=False)]
        for size in np.repeat(range(5, 50, 5), 50)
    ]


def threads(replies):
    """The rows of each real thread of ten replies or more. A model's errors in one go together."""
    parents = np.array([reply.parent for reply in replies], dtype=object)
    found = (np.flatnonzero(parents == parent) for parent in sorted(set(parents)))
    return [rows for rows in found if len(rows) >= 10]


def totals(groups, log_odds, counted, pro):
    """The mean error of the groups' shares, and their intervals' coverage and width."""
    found = []
    for rows in groups:
        share, low, high = np.mean(weigh(log_odds[rows][counted[rows]].tolist(), [], []), axis=0)
        truth = pro[rows].mean()
        found.append((abs(share - truth), low - 1e-6 <= truth <= high + 1e-6, high - low))
    means = np.mean(found, 0).round(3).tolist() if found else []
    return dict(zip(("groups", "error", "coverage", "width"), [len(found), *means], strict=False))


def sources(_):
    from argatlas.graphml.metargcn.classifier import shipped_stance
    from argatlas.graphml.metargcn.totals import ASIDE_ABOVE

    with argatlas.connect() as atlas, tempfile.TemporaryDirectory() as folder:
        for name in SOURCES:
            found = predicted(atlas, name, folder)
            replies = table(name, "dev")
            log_odds, neither = shipped_stance().read([reply[:2] for reply in replies])
            pro = np.array([reply.stance == PRO for reply in replies])
            figures = {
                "mean_recall": round(mean_recall(found["true"], found["label"]), 1),
                "calibration_error": round(
                    calibration_error(found["score"], found["label"] == found["true"]), 3
                ),
                "unclear": round(found["unclear"].mean(), 3),
                "draws": totals(draws(pro), log_odds, neither <= ASIDE_ABOVE, pro),
                "threads": totals(threads(replies), log_odds, neither <= ASIDE_ABOVE, pro),
            }
            print(name, json.dumps(figures), flush=True)


def ablation(_):
    import torch

    from argatlas.graphml.encoder import Encoder
    from argatlas.graphml.metargcn import evaluation
    from argatlas.graphml.metargcn.classifier import shipped_stance
    from argatlas.graphml.metargcn.features import NEITHER, Featuriser
    from argatlas.graphml.metargcn.plan import Plan
    from argatlas.graphml.patterns import Pattern

    class Unlinked(Featuriser):
        """Only the stance model sees who replies to whom."""

        def graph(self, layer, progress=None):
            stances = super().graph(layer, adapting=False).x[:, : NEITHER + 1]
            alone = Featuriser(self.encoder, self.pattern, self.recipe, self.cues)
            graph = alone.graph(replace(layer, links=[]))
            return replace(graph, x=torch.cat([stances, graph.x], 1))

    class Ablated(evaluation.Evaluation):
        def _featuriser(self, method):
            whole = super()._featuriser("argatlas")
            recipe = replace(whole.recipe, **changes.get(part, {}))
            kind = Unlinked if part == "without the graph" else Featuriser
            return kind(whole.encoder, whole.pattern, recipe, whole.cues, whole.stance)

        def _learner(self, method, layers, seed):
            if method != "logistic":
                return super()._learner(method, layers, seed)
            x = [self._featuriser(method).graph(layer, adapting=False).x for layer in layers]
            return partial(evaluation._fit_logistic, self.plan.steps, len(self.names), x)

    changes = {
        "whole": {},
        "without stance": {},
        "without the graph": {},
        "without meta-learning": {"inner_steps": 0},
        "without the pattern": {"rounds": 0},
        "logistic": {},
    }
    labels = ("Issue", "Idea", "Pro", "Con")
    anything = Pattern("anything", labels, tuple(product(labels, labels)), "discussion")
    encoder, stance = Encoder(), shipped_stance()
    for part in changes:
        method = "logistic" if part == "logistic" else "argatlas"
        pattern = anything if part == "without the pattern" else None
        plan = Plan([method], steps=[0, 1, 100], pattern=pattern)
        reader = None if part == "without stance" else stance
        for row in Ablated(layers("ibis"), plan, encoder, stance=reader).rows():
            measures = ("steps", "accuracy", "mean_recall", "calibration_error")
            print(part, json.dumps({name: row[name] for name in measures}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parts = {part.__name__: part for part in (train, left_out, sources, ablation)}
    parser.add_argument("part", choices=parts)
    parser.add_argument(
        "work", nargs="?", type=Path, default=Path("stance-work"), help="keeps the adapters"
    )
    arguments = parser.parse_args()
    parts[arguments.part](arguments.work)
