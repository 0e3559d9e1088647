"""A layer without what gives an annotator's work away."""

import random
from dataclasses import replace


def scrambled(layer, seed=0):
    """With new ids, no timestamps and a shuffled order. Also the old id of each new one."""
    rng = random.Random(seed)
    numbers = rng.sample(range(10**6), len(layer.nodes))
    ids = {node.id: str(number) for node, number in zip(layer.nodes, numbers, strict=True)}
    nodes = []
    for node in layer.nodes:
        kept = {k: v for k, v in node.properties.items() if k not in ("timestamp", "start")}
        if "locution" in kept:
            kept["locution"] = ids[kept["locution"]]
        nodes.append(replace(node, id=ids[node.id], properties=kept))
    links = [replace(e, source=ids[e.source], target=ids[e.target]) for e in layer.links]
    rng.shuffle(nodes)
    rng.shuffle(links)
    return replace(layer, nodes=nodes, links=links), {new: old for old, new in ids.items()}
