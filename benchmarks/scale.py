"""Ten times QT30 against QT30: time, memory and query latency."""

import random
from statistics import median

from harness import copies, load_and_check, own_server, qt30_train, seconds

from argatlas.cypher.library import named_queries

ROUNDS = 3


def latency(atlas, corpus):
    """Median milliseconds of each per-document read, over the same 100 documents, once warm."""
    stems = random.Random(0).sample(sorted(file.stem for file in qt30_train().iterdir()), 100)
    reads = {"layer": lambda name: atlas.corpora.layer(corpus, name)}
    for query in named_queries().values():
        required = {p.name for p in query.parameters if p.required} - {"document"}
        if required == {"corpus"} and any(p.name == "document" for p in query.parameters):
            reads[query.name] = lambda name, query=query.name: atlas._rows(
                query, corpus=corpus, document=name
            )
    reads["violations"] = lambda name: atlas.patterns.violations(corpus, "iat", documents=[name])
    rounds = [
        {label: median(seconds(read, f"{s}-0") for s in stems) for label, read in reads.items()}
        for _ in range(ROUNDS)
    ]
    return {label: 1000 * min(times[label] for times in rounds) for label in reads}


def main():
    with own_server() as (atlas, scratch):
        one, ten = copies(scratch / "one", 1), copies(scratch / "ten", 10)
        load_and_check(one, "warm-up")
        # Until Java has compiled the hot paths, the small store would seem the slower.
        for _ in range(2):
            latency(atlas, "warm-up")
        atlas.corpora.delete("warm-up")
        small, small_reads = load_and_check(one, "one"), latency(atlas, "one")
        large, large_reads = load_and_check(ten, "ten"), latency(atlas, "ten")
        for name, (time, memory) in small.items():
            time_10, memory_10 = large[name]
            print(
                f"{name}: {time:.1f} s to {time_10:.1f} s ({time_10 / time:.1f}), "
                f"{memory:.0f} MB to {memory_10:.0f} MB ({memory_10 / memory:.2f})"
            )
        for name, before in small_reads.items():
            after = large_reads[name]
            print(f"{name}: {before:.1f} ms to {after:.1f} ms ({after / before:.2f})")

        nodes = atlas.corpora.list()["nodes"].sum()
        atlas.db.stop()
        store = scratch / "home" / "neo4j" / "data" / "databases" / "neo4j"
        size = sum(file.stat().st_size for file in store.rglob("*") if file.is_file())
        print(f"store: {size / 1e6:.0f} MB for {nodes:,} nodes ({size / nodes:.0f} bytes each)")


if __name__ == "__main__":
    main()
