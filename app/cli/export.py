"""`argatlas export`."""

from pathlib import Path
from typing import Annotated

import typer

import argatlas
from argatlas.cli import options, output
from argatlas.ingest.registry import WRITABLE
from argatlas.words import counted


def export(
    corpus: options.Corpus,
    format: Annotated[str, typer.Option(help=f"One of: {', '.join(WRITABLE)}.")],
    out: Annotated[Path, typer.Option(help="The folder to write to.")],
    run: Annotated[
        str | None, typer.Option(metavar="ID|latest", help="With this run's predictions.")
    ] = None,
    reviewed: Annotated[
        bool,
        typer.Option("--reviewed", help="The graph that holds after people's decisions."),
    ] = False,
    layer: options.LayerName = None,
    document: options.Documents = None,
    as_json: options.Json = False,
) -> None:
    """Write a corpus to files, with or without predictions."""
    with argatlas.connect() as atlas:
        report = atlas.export(
            corpus, format, out, run=run, layer=layer, documents=document, reviewed=reviewed
        )
    output.warn(report.warnings)
    for loss, layers in report.losses.items():
        output.note(f"not kept in {format} ({layers:,} of the layers): {loss}")
    for failure in report.failed:
        output.note(f"failed: {failure['document']}: {failure['error']}")
    if as_json:
        output.print_json(report)
    else:
        rest = f"; {counted(report.skipped, 'layer')} passed over" if report.skipped else ""
        rest += f"; {len(report.failed):,} failed" if report.failed else ""
        documents = counted(report.documents, "document")
        files = counted(len(report.files), "file")
        output.say(f"Wrote {documents} as {files} in {out}{rest}.")
    if report.failed:
        raise typer.Exit(1)
