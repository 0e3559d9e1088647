"""The named queries of `queries/`.

A file begins with comment lines: what the query answers, and then a line for each parameter,
`// $name: meaning` or, with a default in JSON, `// $name = 20: meaning`.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import Any

from argatlas.model import UsageError

_PARAMETER = re.compile(r"\$(\w+)(?: = (.+?))?: (.+)")


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    description: str
    required: bool
    default: Any = None


@dataclass(frozen=True, slots=True)
class NamedQuery:
    name: str
    description: str
    parameters: tuple[Parameter, ...]
    cypher: str

    def arguments(self, given: dict[str, Any]) -> dict[str, Any]:
        """The given values with the defaults filled in."""
        names = [parameter.name for parameter in self.parameters]
        if unknown := sorted(given.keys() - set(names)):
            raise UsageError(f"{self.name} has no parameter {unknown[0]}: {', '.join(names)}.")
        for parameter in self.parameters:
            if parameter.required and parameter.name not in given:
                raise UsageError(f"{self.name} needs {parameter.name}: {parameter.description}")
        return {p.name: given.get(p.name, p.default) for p in self.parameters}


@cache
def named_queries() -> dict[str, NamedQuery]:
    scripts = sorted(files("argatlas.cypher").joinpath("queries").iterdir(), key=str)
    parsed = [_parse(s.name.removesuffix(".cypher"), s.read_text("utf-8")) for s in scripts]
    return {query.name: query for query in parsed}


def _parse(name: str, cypher: str) -> NamedQuery:
    description, parameters = [], []
    for line in takewhile(lambda line: line.startswith("//"), cypher.splitlines()):
        comment = line[2:].strip()
        if found := _PARAMETER.fullmatch(comment):
            default = json.loads(found[2]) if found[2] else None
            parameters.append(Parameter(found[1], found[3], not found[2], default))
        elif comment:
            description.append(comment)
    return NamedQuery(name, " ".join(description), tuple(parameters), cypher)
