"""`argatlas align`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import argatlas
from argatlas.cli import output
from argatlas.cli.options import Corpus, Json
from argatlas.model import UsageError

if TYPE_CHECKING:
    from argatlas.api.alignment_run import AlignmentRun

_SHOWN = 8


def align(
    corpus: Corpus,
    max_segments: Annotated[
        int | None,
        typer.Option(
            min=2, help="The most segments in a subgraph. By default no bound, if that fits."
        ),
    ] = None,
    min_support: Annotated[int, typer.Option(min=1, help="Leave out pairs of fewer texts.")] = 1,
    lattice: Annotated[
        bool, typer.Option("--lattice", help="Also count the full concept lattice.")
    ] = False,
    relation_map: Annotated[
        Path | None,
        typer.Option(help="A table (relation, class), JSON or TOML file of coarser classes."),
    ] = None,
    arg_layer: Annotated[str, typer.Option(help="The name of the ARG layers.")] = "arg",
    rst_layer: Annotated[str, typer.Option(help="The name of the RST layers.")] = "rst",
    out: Annotated[
        Path | None,
        typer.Option(help="A folder for the context (cxt, CSV), poset (DOT, SVG) and all tables."),
    ] = None,
    run: Annotated[
        str | None, typer.Option(help="Show or export a stored run, by its id or `latest`.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Align the ARG and RST layers of a corpus and build their AOC-poset."""
    settings = (max_segments, min_support, lattice, relation_map, arg_layer, rst_layer)
    if run is not None and settings != (None, 1, False, None, "arg", "rst"):
        raise UsageError("--run shows a stored run as it is, so it takes only --out and --json.")
    if out is not None and out.exists() and not out.is_dir():
        raise UsageError(f"{out} is a file. Give --out a folder.")
    with argatlas.connect() as atlas:
        if run is not None:
            found = atlas.alignment.open(corpus, run)
        else:
            found = atlas.alignment.run(
                corpus,
                max_segments=max_segments,
                min_support=min_support,
                lattice=lattice,
                relation_map=relation_map,
                arg_layer=arg_layer,
                rst_layer=rst_layer,
            )
        exported = {"files": [], "warnings": []} if out is None else found.export(out)
        warnings = found.summary["warnings"] + exported["warnings"]
        if stale := found.summary["stale"]:
            warnings.append(f"{stale} of the run's texts have changed since. Align them again.")
        skipped = [f"{s['document']} is left out: {s['reason']}" for s in found.summary["skipped"]]
        output.warn(warnings + skipped)
        if as_json:
            output.print_json(found.summary | {"warnings": warnings, "files": exported["files"]})
            return
        _print_counts(found)
        _print_findings(found)
    if out is not None:
        output.say(f"\nWrote {len(exported['files'])} files to {out}.")
    else:
        output.say(
            "\nAll tables and the poset: add --run latest --out FOLDER, or open the dashboard."
        )


def _print_counts(run: AlignmentRun) -> None:
    from argatlas.graphml.alignment.context import CASES

    s = run.summary
    bound = f"up to {s['max_segments']} segments" if s["max_segments"] else "no bound on segments"
    least = f"; those in fewer than {s['min_support']} are left out" * (s["min_support"] > 1)
    output.print_fields(
        {
            "Run": run.id,
            "Texts": f"{s['texts']:,}"
            + f", and {len(s['skipped']):,} left out" * bool(s["skipped"]),
            "Subgraphs": f"{s['arg_subgraphs']:,} ARG, {s['rst_subgraphs']:,} RST ({bound})",
            "Singletons": f"{s['arg_singletons']:,} ARG, {s['rst_singletons']:,} RST",
            "Pairs": f"{s['pairs']:,} ({s['pairs_support_gt_1']:,} in several texts{least})",
            "AOC-poset": f"{s['aoc_concepts']:,} concepts, {s['aoc_cover_edges']:,} cover edges",
            "Full lattice": s["lattice_concepts"] and f"{s['lattice_concepts']:,} concepts",
        }
    )
    output.say("\nPairs by the texts with the ARG shape (A), the RST shape (R) and the pair (P)")
    output.print_table({"case": c, "texts": CASES[c], "pairs": n} for c, n in s["cases"].items())


def _print_findings(run: AlignmentRun) -> None:
    output.say("\nThe most frequent pairs")
    columns = ["pair", "arg_form", "rst_form", "case", "support", "arg_to_rst", "rst_to_arg"]
    output.print_table(run.pairs().head(_SHOWN)[columns], "None.")
    output.say("\nThe most frequent ARG against RST relations")
    output.print_table(run.relations().head(_SHOWN).fillna("(none)"), "None.")
    implications = run.implications(min_support=2)
    for aligned, title in ((True, "Always aligned"), (False, "Other implications")):
        rows = implications[implications["aligned"] == aligned].head(_SHOWN // 2)
        if len(rows):
            output.say(f"\n{title}")
        for row in rows.to_dict("records"):
            output.say(f"- {row['sentence']}\n  {row['document']}: {row['text']}")
    alike = run.alike()
    groups = alike[alike["alike_in"] == "both"]["documents"]
    if len(groups):
        output.say("\nAnnotated alike in both layers")
    for documents in groups.head(_SHOWN):
        output.say(f"- {', '.join(documents[:_SHOWN])}{', …' * (len(documents) > _SHOWN)}")
