"""Patterns: a set of labels and the pairs of them that a link may join (Ding and Ito, def. 3)."""

from __future__ import annotations

import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from argatlas.model import InputError, LimitError, Node, Role, UsageError

#: The labels of a link's source and target. In a discussion: of the reply, and of its parent.
Pair: TypeAlias = tuple[str, str]

BUILTIN = ("ibis", "ibis-nested", "arg", "iat")
MAX_PATTERN_BYTES = 1_000_000
_KEYS = ("name", "description", "kind", "labels", "links")


@dataclass(frozen=True)
class Pattern:
    """The labels and the allowed links, in the order of the file. Links may form cycles."""

    name: str
    labels: tuple[str, ...]
    links: tuple[Pair, ...]
    #: The kind of layer that it describes, or "" for any.
    kind: str = ""
    description: str = ""

    @cached_property
    def _allowed(self) -> frozenset[Pair]:
        return frozenset((source.casefold(), target.casefold()) for source, target in self.links)

    def allows(self, source: str, target: str) -> bool:
        """Whether a link may join these labels, in whatever letter case."""
        return (source.casefold(), target.casefold()) in self._allowed

    def as_dict(self) -> dict[str, Any]:
        """The pattern as JSON values, which `from_dict` reads."""
        return {
            "name": self.name,
            "description": self.description,
            "kind": self.kind,
            "labels": list(self.labels),
            "links": [list(pair) for pair in self.links],
        }

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "pattern") -> Pattern:
        """Check and read the keys of a pattern file. `labels` defaults to those in `links`."""
        content = {str(key).casefold(): value for key, value in content.items()}
        if unknown := [key for key in content if key not in _KEYS]:
            raise InputError(f"the key {unknown[0]!r} is unknown. Use {', '.join(_KEYS)}.")
        for key in ("name", "description", "kind"):
            if not isinstance(content.get(key, ""), str):
                raise InputError(f"{key} must be text in quotes.")
        links = _links(content.get("links"))
        used = [label for pair in links for label in pair]
        listed = content.get("labels", used)
        if not isinstance(listed, list | tuple) or not all(map(_is_label, listed)):
            raise InputError('labels must be a list of names, such as ["Issue", "Idea"].')
        spelling: dict[str, str] = {}
        for label in listed:
            spelling.setdefault(label.casefold(), label)
        if unlisted := [label for label in used if label.casefold() not in spelling]:
            raise InputError(
                f"links names {unlisted[0]!r}, which is not in labels. Add it, or correct the link."
            )
        pairs = ((spelling[source.casefold()], spelling[t.casefold()]) for source, t in links)
        return cls(
            name=content.get("name") or name,
            labels=tuple(spelling.values()),
            links=tuple(dict.fromkeys(pairs)),
            kind=content.get("kind", "").casefold(),
            description=content.get("description", ""),
        )

    def as_toml(self, comments: Mapping[Pair, str] | None = None) -> str:
        """The text of a pattern file, with a comment after any of its links."""
        heading = {"name": self.name, "description": self.description, "kind": self.kind}
        lines = [f"{key} = {_toml(value)}" for key, value in heading.items() if value]
        lines += [f"labels = {_toml(self.labels)}", "", "# [from, to]", "links = ["]
        for pair in self.links:
            comment = f"  # {comments[pair]}" if comments and pair in comments else ""
            lines.append(f"    {_toml(pair)},{comment}")
        return "\n".join([*lines, "]", ""])


def load_pattern(pattern: str | PathLike[str]) -> Pattern:
    """A built-in pattern by its name, or a TOML file by its path.

    >>> load_pattern("ibis").allows("Pro", "Idea")
    True
    """
    if isinstance(pattern, str) and pattern.casefold() in BUILTIN:
        name = pattern.casefold()
        text = (files(__package__) / "builtin" / f"{name}.toml").read_text(encoding="utf-8")
        return Pattern.from_dict(tomllib.loads(text), name)
    path = Path(pattern).expanduser()
    try:
        if path.stat().st_size > MAX_PATTERN_BYTES:
            raise LimitError(f"a pattern file may have {MAX_PATTERN_BYTES:,} bytes at most.")
        return Pattern.from_dict(tomllib.loads(path.read_text(encoding="utf-8-sig")), path.stem)
    except OSError as error:
        raise UsageError(
            f"The pattern {str(pattern)!r} cannot be read: {error.strerror}. "
            f"Name a TOML file, or one of {', '.join(BUILTIN)}."
        ) from None
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: byte {error.start} is not UTF-8. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not TOML: {error}. Correct it there.") from None
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None


def label_of(node: Node) -> str | None:
    """What patterns call a node: its `label`, or else its type. A post may have none."""
    if label := node.properties.get("label"):
        return str(label)
    return None if node.role is Role.POST else node.type or None


def _is_label(value: Any) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _links(given: Any) -> list[Pair]:
    example = 'such as links = [["Idea", "Issue"], ["Pro", "Idea"]]'
    if not isinstance(given, list | tuple):
        raise InputError(f"links must be a list of [from, to] pairs, {example}.")
    for number, pair in enumerate(given, 1):
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and all(map(_is_label, pair))):
            raise InputError(f"link {number} is {pair!r}. Give [from, to] pairs, {example}.")
    return [(source, target) for source, target in given]


def _toml(value: str | tuple[str, ...]) -> str:
    # JSON's strings and arrays are TOML's, except that TOML wants DEL escaped too.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
