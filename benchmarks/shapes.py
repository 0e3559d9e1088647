"""Queries, pages and model-free workers on a deep chain, a wide star and a dense graph.

Each shape is a nodeset and, but for the dense one, a discussion. The baseline is the same shape
with a tenth of the links. Give a size to try other than 15,000 links.
"""

import json
import math
import sys
from pathlib import Path

from harness import own_server, seconds

from argatlas.cypher.library import named_queries

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browsing import Tab, chromium, serving

PAGES = {
    "iat": ["overview", "dialogue", "speakers", "claims", "standing"],
    "ibis": ["overview", "discussion", "balance", "claims", "standing"],
}
SHAPES = {
    "chain": lambda links: [(n + 1, n) for n in range(links)],
    "star": lambda links: [(n + 1, 0) for n in range(links)],
    "dense": lambda links: [(a, b) for a in range(math.isqrt(2 * links) + 1) for b in range(a)],
}


def nodeset(pairs):
    nodes, edges = [], []
    for n in sorted({end for pair in pairs for end in pair}):
        nodes += [(f"L{n}", "L", f"Speaker {n % 7} : claim {n}"), (f"I{n}", "I", f"claim {n}")]
        nodes += [(f"Y{n}", "YA", "Asserting" if n % 10 else "Pure Questioning")]
        edges += [(f"L{n}", f"Y{n}"), (f"Y{n}", f"I{n}")]
    for n, (a, b) in enumerate(pairs):
        nodes += [(f"S{n}", "RA" if n % 5 else "CA", "Default"), (f"T{n}", "TA", "Default")]
        edges += [(f"I{a}", f"S{n}"), (f"S{n}", f"I{b}"), (f"L{b}", f"T{n}"), (f"T{n}", f"L{a}")]
    return json.dumps(
        {
            "nodes": [{"nodeID": id, "type": kind, "text": text} for id, kind, text in nodes],
            "edges": [{"fromID": source, "toID": target} for source, target in edges],
        }
    )


def discussion(pairs):
    rows = [f"{a},{b},post {a},{'Pro' if a % 5 else 'Con'},author {a % 7}" for a, b in pairs]
    return "\n".join(["id,parent,text,label,author", "0,,post 0,Idea,author 0", *rows])


def show(tab, page, corpus):
    tab.visit(page, corpus=corpus, document="shape")
    if errors := tab.main.locator(".aa-error").all_inner_texts():
        print(f"The page {page} says: {errors}")


def steps(atlas, tab, corpus, kind):
    first = "I0" if kind == "iat" else "0"
    yield "patterns check", lambda: atlas.patterns.check(corpus, kind)
    yield "patterns compare", lambda: atlas.patterns.classes(corpus)
    yield "standing", lambda: atlas.standing.run(corpus)
    yield (
        "a decision",
        lambda: (
            atlas.review.reject(corpus, "shape", "S1")
            if kind == "iat"
            else atlas.review.label(corpus, "shape", "1", "Con")
        ),
    )
    yield "standing again", lambda: atlas.standing.run(corpus, changed=True)
    known = {"corpus": corpus, "document": "shape", "id": first}
    for query in named_queries().values():
        required = [parameter.name for parameter in query.parameters if parameter.required]
        if "corpus" in required and set(required) <= known.keys():
            given = {name: known[name] for name in required}
            yield query.name, lambda name=query.name, given=given: atlas.query(name, given)
    for page in PAGES[kind]:
        yield f"the page {page}", lambda page=page: show(tab, page, corpus)


def measure(atlas, tab, scratch, kind, pairs):
    corpus = f"shape-{len(list(scratch.iterdir()))}"
    (scratch / corpus).mkdir()
    file = scratch / corpus / ("shape.json" if kind == "iat" else "shape.csv")
    file.write_text(nodeset(pairs) if kind == "iat" else discussion(pairs))
    times = {"ingest": seconds(atlas.ingest, file, corpus)}
    for name, step in steps(atlas, tab, corpus, kind):
        times[name] = seconds(step)
    return times


def main(links=15_000):
    cases = [(shape, kind) for shape in SHAPES for kind in ("iat", "ibis")][:-1]
    with own_server() as (atlas, scratch), serving() as url, chromium() as browser:
        tab = Tab(browser.new_page(), url)
        for kind in ("iat", "ibis"):
            measure(atlas, tab, scratch, kind, SHAPES["chain"](100))
        for shape, kind in cases:
            small, large = (
                measure(atlas, tab, scratch, kind, SHAPES[shape](n)) for n in (links // 10, links)
            )
            for name in sorted(large, key=large.get, reverse=True)[:5]:
                ratio = large[name] / small[name]
                print(f"{shape:<6}{kind:<5}{name:<26}{large[name]:7.2f} s{ratio:7.1f}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
