"""Writing a corpus to files."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from argatlas.api.base import Operations
from argatlas.cypher.latest import PREDICTING
from argatlas.cypher.layers import LayerRef
from argatlas.ingest import registry
from argatlas.ingest.base import Writing
from argatlas.ingest.writing.output import Output
from argatlas.ingest.writing.reviewed import as_reviewed, judgements
from argatlas.model import InputError, Layer, Prediction, UsageError, resolve
from argatlas.words import counted


@dataclass(slots=True)
class ExportReport:
    """What an export wrote, and what it could not."""

    #: How many documents were written, with one layer or more.
    documents: int = 0
    files: list[str] = field(default_factory=list)
    #: Layers passed over: those of a kind that the format cannot hold, or without predictions.
    skipped: int = 0
    #: What the format cannot hold, and in how many layers it occurred.
    losses: dict[str, int] = field(default_factory=dict)
    #: `document` and `error` of each layer that could not be written.
    failed: list[dict[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class Exporting(Operations):
    def export(
        self,
        corpus: str,
        format: str,
        out: str | os.PathLike[str],
        *,
        run: str | None = None,
        layer: str | None = None,
        documents: Sequence[str] | None = None,
        reviewed: bool = False,
        unused_columns: bool = True,
    ) -> ExportReport:
        """Write each document to a file of its name.

        Where a document has several layers to write, each file's name also has that of its layer.

        Parameters
        ----------
        corpus
            The corpus's name.
        format
            A format that can be written, such as `aif` or `posts`.
        out
            The folder.
        run
            A run's id or `"latest"`: the files get its predictions, as the model made them.
        layer, documents
            Only layers of this name, and only these documents.
        reviewed
            Write the graph that holds after file, model and person.
        unused_columns
            False leaves out the columns of a user's table that argatlas only keeps.

        Returns
        -------
        ExportReport
            The files, and what the format could not hold.

        Examples
        --------
        >>> atlas.export(discussions, "posts", tmp, run="latest", reviewed=True).documents
        4
        """
        target = registry.writable(format)
        output = Output(Path(out).expanduser())
        names = [documents] if isinstance(documents, str) else documents or None
        stored = self._select(corpus, None, layer, names)
        refs = [ref for ref in stored if ref.kind in target.kinds]
        report = ExportReport(skipped=len(stored) - len(refs))
        if not refs:
            raise UsageError(registry.cannot_hold(target.name, stored[0].kind))
        layers_in = Counter(ref.document for ref in refs)
        losses: Counter[str] = Counter()
        done: set[str] = set()
        seen = decided = 0
        with output:
            for content, predictions in self._to_export(corpus, refs, run, target, layer, names):
                # Annotations among the predicted files would be scored as if they were predictions.
                if run and predictions is None and not reviewed:
                    continue
                seen += 1
                decided += bool(content.decisions)
                if content.kind == "discussion" and not unused_columns:
                    content = _without_unused_columns(content)
                try:
                    writing = _write(target, content, predictions, reviewed)
                except InputError as error:
                    report.failed.append({"document": content.document, "error": str(error)})
                    continue
                name = content.document + (f".{content.name}" * (layers_in[content.document] > 1))
                if target.pooled:
                    output.extend(writing.files)
                elif (stem := output.add(name, writing.files)) != name:
                    report.warnings.append(f"{name!r} is written under the name {stem!r}")
                losses.update(set(writing.losses))
                done.add(content.document)
        if not seen:
            raise UsageError(
                f"There are no predictions ({run}) for these documents of {corpus!r}. "
                "Run `argatlas dialogue predict` or `classify predict`, or leave out --run."
            )
        if seen < len(refs):
            report.skipped += len(refs) - seen
            report.warnings.append(
                f"left out {counted(len(refs) - seen, 'layer')} without predictions"
            )
        if decided and not reviewed:
            report.warnings.append(
                f"people's decisions on {counted(decided, 'layer')} are not in these files; "
                "--reviewed writes the graph that holds"
            )
        report.documents, report.losses = len(done), dict(sorted(losses.items()))
        report.files = [str(path) for path in output.paths]
        return report

    def _to_export(
        self,
        corpus: str,
        refs: Sequence[LayerRef],
        run: str | None,
        target: registry.Format,
        layer: str | None,
        documents: Sequence[str] | None,
    ) -> Iterator[tuple[Layer, list[Prediction] | None]]:
        if run is None:
            return ((content, None) for content in self._pull(refs))
        if run != "latest" and (task := self._run(run, corpus)["task"]) not in PREDICTING:
            raise UsageError(f"Run {run} is of the task {task}, which makes no predictions.")
        return self._pull_predicted(corpus, run, target.kinds, layer, documents)


def _write(
    target: registry.Format, layer: Layer, predictions: list[Prediction] | None, reviewed: bool
) -> Writing:
    if not reviewed:
        return registry.write(target.name, layer, predictions)
    graph = resolve(layer, predictions)
    # The pooled tables list predictions apart, and there what holds takes their place.
    listed = judgements(graph) if target.pooled and predictions is not None else None
    return registry.write(target.name, as_reviewed(graph), listed)


def _without_unused_columns(layer: Layer) -> Layer:
    nodes = [replace(node, extra={}) for node in layer.nodes]
    links = [replace(link, extra={}) for link in layer.links]
    return replace(layer, nodes=nodes, links=links, extra={})
