"""The model card that training writes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from argatlas.graphml.dialogue.metric import KEYS


def card(report: Mapping[str, Any]) -> str:
    rows = [
        " | ".join([mode, *("-" if own[key] is None else f"{own[key]:.1f}" for key in KEYS)])
        for mode, own in report["cross_validation"].items()
    ]
    table = "\n".join(
        f"| {row} |" for row in [" | ".join(["Input", *KEYS]), "--- |" * 6 + " ---", *rows]
    )
    return f"""# Dialogue model

It finds inferences, conflicts, rephrases and illocutions (Inference Anchoring Theory) from the
locutions, propositions and transitions of a dialogue. Its cue words are English.

- Method: `{report["method"]}`, over the encoder `{report["encoder"]}`, which is not in this folder.
- Data: {report["documents"]:,} documents with {report["relations"]:,} relations.
- Made by `argatlas dialogue train --corpus CORPUS --out DIR --seed {report["seed"]}`.
- Used by `argatlas dialogue predict --corpus CORPUS --model DIR`.

The DialAM-2024 scores in cross-validation on that data:

{table}

The folder holds phrases of up to three words that occur four times or more in the training texts.
"""
