"""`argatlas standing`."""

from typing import Annotated

import typer

import argatlas
from argatlas.cli import options, output


def standing(
    corpus: options.Corpus,
    predicted: Annotated[
        bool, typer.Option("--predicted", help="Take the attacks from the latest predictions.")
    ] = False,
    layer: options.LayerName = None,
    documents: options.Documents = None,
    changed: options.Changed = False,
    jobs: options.Jobs = 1,
    scheduler: options.Scheduler = None,
    as_json: options.Json = False,
) -> None:
    """Label claims as in, out or undecided. `argatlas query standing` lists the labels."""
    with argatlas.connect() as atlas:
        report = atlas.standing.run(
            corpus,
            predicted=predicted,
            layer=layer,
            documents=documents,
            changed=changed,
            jobs=jobs,
            scheduler=scheduler,
        )
    output.report_run(report, as_json)
