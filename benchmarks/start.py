"""`dialogue predict` on ten new turns, where starting up is nearly all of the time.

Give the `argatlas` command of another installation as the baseline. Both use one running server.
"""

import os
import subprocess
import sys
import uuid
from statistics import median

from harness import own_server, seconds

ROUNDS = 5


def main(baseline):
    commands = {"baseline": [baseline], "this": [sys.executable, "-m", "argatlas"]}
    times = {name: [] for name in commands}
    with own_server() as (atlas, scratch):
        connection = atlas._store.connection
        server = os.environ | {"NEO4J_URI": connection.uri, "NEO4J_PASSWORD": connection.password}
        for _ in range(1 + ROUNDS):
            for name, command in commands.items():
                # No cache knows these texts.
                new = uuid.uuid4().hex[:6]
                turns = (f"{'AB'[n % 2]}: Plan {new} would cost {n} million." for n in range(10))
                (file := scratch / "turns.txt").write_text("\n".join(turns))
                atlas.ingest(file, new)
                line = [*command, "dialogue", "predict", "--corpus", new]
                took = seconds(subprocess.run, line, env=server, check=True, capture_output=True)
                times[name].append(took)
    before, now = (median(each[1:]) for each in times.values())
    print(f"{now:.1f} s against {before:.1f} s ({now / before:.2f})")


if __name__ == "__main__":
    main(*sys.argv[1:])
