"""The claims of a layer, and the attacks among them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from argatlas.graphml.grounded import Attack
from argatlas.model import Layer, Prediction, Role

KINDS = ("iat", "discussion", "arg")


def annotated(layer: Layer) -> tuple[list[str], list[Attack]]:
    """The claims and attacks of the annotation, with the labels that people gave to posts."""
    if layer.kind == "discussion":
        return _of_discussion(layer, ())
    return _of_arg(layer) if layer.kind == "arg" else _of_dialogue(layer)


def predicted(layer: Layer, predictions: Sequence[Prediction]) -> tuple[list[str], list[Attack]]:
    """The same by predictions, as people have reviewed them.

    In a dialogue they take the place of the annotated conflicts. In a discussion they fill in the
    labels that are missing.
    """
    if layer.kind == "discussion":
        return _of_discussion(layer, predictions)
    decisions = [d for d in layer.decisions if d.kind == "relation"]
    overruled = {
        (d.sources, d.targets[0]) for d in decisions if d.verdict != "reject" or d.label == "CA"
    }
    conflicts = [
        (p.sources, str(p.target))
        for p in predictions
        if p.kind == "relation" and p.label == "CA" and (p.sources, p.target) not in overruled
    ]
    conflicts += [
        (d.sources, d.targets[0]) for d in decisions if d.verdict != "reject" and d.label == "CA"
    ]
    return _having(layer, Role.PROPOSITION), [Attack(*conflict) for conflict in conflicts]


def post_labels(layer: Layer, predictions: Iterable[Prediction] = ()) -> dict[str, str]:
    """Each post's label, in lower case: a person's, or else the file's, or else the model's."""
    rejected = {(d.sources, d.label) for d in layer.decisions if d.verdict == "reject"}
    labels = {p.sources[0]: p.label for p in predictions if (p.sources, p.label) not in rejected}
    labels |= {n.id: str(n.properties["label"]) for n in layer.nodes if "label" in n.properties}
    labels |= {d.sources[0]: d.label for d in layer.decisions if d.verdict != "reject"}
    return {post: label.lower() for post, label in labels.items()}


def _having(layer: Layer, role: Role) -> list[str]:
    return [node.id for node in layer.nodes if node.role is role]


def _of_dialogue(layer: Layer) -> tuple[list[str], list[Attack]]:
    before, after = layer.predecessors(), layer.successors()
    claims = _having(layer, Role.PROPOSITION)
    # An illocution that anchors a conflict, or a conflict that undercuts it, is no premise of it.
    premises = set(claims)
    sources = {c: [s for s in before[c] if s in premises] for c in _having(layer, Role.CONFLICT)}
    return claims, _attacks(sources, after)


def _of_arg(layer: Layer) -> tuple[list[str], list[Attack]]:
    before, after = layer.predecessors(), layer.successors()
    labels = {n.id: n.properties.get("label") for n in layer.nodes if n.role is Role.RELATION}
    claims = _having(layer, Role.UNIT)
    units = set(claims)
    sources = {}
    for relation in (name for name, label in labels.items() if label in ("reb", "und")):
        # A unit that is added to a relation is a further, linked premise of it.
        parts = [relation]
        for part in parts:
            parts += [n for n in before[part] if labels.get(n) == "add" and n not in parts]
        sources[relation] = [unit for part in parts for unit in before[part] if unit in units]
    return claims, _attacks(sources, after)


def _attacks(sources: dict[str, list[str]], after: defaultdict[str, list[str]]) -> list[Attack]:
    """A relation has a standing of its own only where it is attacked."""
    attacked = {target for name, some in sources.items() if some for target in after[name]}
    return [
        Attack(tuple(some), target, name if name in attacked else None)
        for name, some in sources.items()
        if some
        for target in after[name]
    ]


def _of_discussion(
    layer: Layer, predictions: Iterable[Prediction]
) -> tuple[list[str], list[Attack]]:
    labels = post_labels(layer, predictions)
    decided = {d.sources[0] for d in layer.decisions if d.verdict != "reject"}
    attacks = []
    for link in layer.links:
        # Kialo can put a claim in a second place with another stance, which is then on the link.
        stance = "" if link.source in decided else str(link.properties.get("stance", "")).lower()
        if (stance or labels.get(link.source)) == "con":
            attacks.append(Attack((link.source,), link.target))
    return [post for post in _having(layer, Role.POST) if labels.get(post) != "issue"], attacks
