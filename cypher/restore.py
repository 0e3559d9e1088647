"""Checking a backup, and loading it."""

from __future__ import annotations

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from argatlas.cypher import backup, corpora, keys, schema
from argatlas.cypher.store import Row, Store, Transaction, rows
from argatlas.model import InputError, Progress, StoreError, UsageError

_BATCH = 10_000
#: Above the largest record that the limits of ingest allow.
_LINE_CHARACTERS = 2**29

_BEGIN = """
MERGE (corpus:Argatlas {key: $key})
SET corpus:Corpus, corpus.name = $name, corpus.state = 'restoring'
"""
# A batch that was committed just before its connection dropped finds its number taken.
_CLAIM_BATCH = """
MATCH (corpus:Argatlas {key: $key}) WHERE coalesce(corpus.restored, -1) <> $batch
SET corpus.restored = $batch RETURN true AS claimed
"""
_CREATE = {
    "nodes": """
UNWIND $rows AS row
CREATE (node:$(row.labels)) SET node = row.properties
RETURN count(*) AS count
""",
    "relationships": """
UNWIND $rows AS row
MATCH (source:Argatlas {key: row.from})
MATCH (target:Argatlas {key: row.to})
CREATE (source)-[link:$(row.type)]->(target) SET link = row.properties
RETURN count(*) AS count
""",
}
_FINISH = "MATCH (corpus:Argatlas {key: $key}) REMOVE corpus.state, corpus.restored"


@dataclass
class Contents:
    """The numbers of nodes and relationships of each corpus in a sound backup."""

    counts: dict[str, Counter[str]] = field(default_factory=dict)


def check(path: Path, progress: Progress) -> Contents:
    """Read the whole file. Raises `InputError` unless all of it can be restored."""
    contents = Contents()
    progress("Checking the backup", 0, 1)
    for name, records in groupby(_records(path), key=lambda item: item[0]):
        if name in contents.counts:
            raise _damaged(path, f"corpus {name!r} is in it twice")
        counts = contents.counts[name] = Counter()
        prefix = keys.corpus(name)
        present: set[int] = set()  # Hashes of keys, which take a third of their memory.
        for _, kind, record in records:
            if kind == "nodes":
                key = record["properties"].get("key")
                sound = isinstance(key, str) and key.startswith(prefix) and hash(key) not in present
                sound = sound and "Argatlas" in record["labels"] and not counts["relationships"]
                present.add(hash(str(key)))
            else:
                sound = hash(record["from"]) in present and hash(record["to"]) in present
            if not sound:
                raise _damaged(path, f"a record does not belong to corpus {name!r}")
            counts[kind] += 1
    progress("Checking the backup", 1, 1)
    return contents


def load(
    store: Store,
    path: Path,
    contents: Contents,
    names: Sequence[str],
    overwrite: bool,
    progress: Progress,
) -> dict[str, Any]:
    """Restore corpora one by one. Each is marked as not whole until its last batch is in."""
    if unknown := [name for name in names if name not in contents.counts]:
        raise UsageError(f"{path} has no corpus {unknown[0]!r}: {', '.join(contents.counts)}.")
    names = names or list(contents.counts)
    taken = [name for name in names if corpora.state(store, name) == "ready"]
    if taken and not overwrite:
        raise UsageError(
            f"The store already has {', '.join(map(repr, taken))}, and nothing was restored. "
            "Give --overwrite to replace, or --corpus to restore only the others."
        )
    totals = sum((contents.counts[name] for name in names), Counter())
    done = 0
    for name, records in groupby(_records(path), key=lambda item: item[0]):
        if name not in names:
            continue
        key = keys.corpus(name)
        corpora.delete(store, name)
        store.write(_BEGIN, key=key, name=name)
        for kind, of_kind in groupby(records, key=lambda item: item[1]):
            while batch := [record for _, _, record in islice(of_kind, _BATCH)]:
                new = [r for r in batch if kind != "nodes" or r["properties"]["key"] != key]
                store.transact(partial(_write, key=key, number=done, kind=kind, batch=new))
                done += len(batch)
                progress("Restoring", done, totals.total())
        store.write(_FINISH, key=key)
    counts = {kind: totals[kind] for kind in _CREATE}
    return {"file": str(path), "corpora": list(names), **counts, "replaced": taken}


def _write(tx: Transaction, key: str, number: int, kind: str, batch: list[Row]) -> None:
    claimed = rows(tx, _CLAIM_BATCH, key=key, batch=number)
    if claimed and rows(tx, _CREATE[kind], rows=batch)[0]["count"] != len(batch):
        raise StoreError("The corpus was changed while it was restored. Restore it again.")


def _records(path: Path) -> Iterator[tuple[str, str, Row]]:
    """Corpus, kind and content of each record. Raises where the file is not sound."""
    try:
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as text:
            lines = map(json.loads, iter(partial(text.readline, _LINE_CHARACTERS), ""))
            _check_header(path, next(lines, None))
            name, totals = None, dict.fromkeys(_CREATE, 0)
            for record in lines:
                match record:
                    case {"labels": [*_], "properties": dict()} if name is not None:
                        kind = "nodes"
                    case {"type": str(), "from": str(), "to": str(), "properties": dict()} if (
                        name is not None
                    ):
                        kind = "relationships"
                    case {"corpus": str()}:
                        name = record["corpus"]
                        continue
                    case {"end": counted} if counted == totals and not text.read(1):
                        return
                    case _:
                        raise _damaged(path, "its records do not add up")
                totals[kind] += 1
                yield name, kind, record
        raise _damaged(path, "its end is missing")
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError) as error:
        raise _damaged(path, str(error)) from error
    except OSError as error:
        raise InputError(f"Cannot read the backup {path}: {error.strerror}.") from error


def _check_header(path: Path, header: object) -> None:
    match header:
        case {"format": backup.FORMAT, "version": int(version), "schema": int(schema_version)}:
            if version > backup.VERSION or schema_version > schema.current_version():
                raise InputError(f"{path} was written by a later argatlas. Upgrade argatlas.")
        case _:
            raise _damaged(path, "it has no header")


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is damaged or is no backup of argatlas: {cause}. Use another copy.")
