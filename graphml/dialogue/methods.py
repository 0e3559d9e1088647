"""The dialogue methods by name: how each is trained, and which one a model folder holds.

A method's module is imported only when it is used, because it may bring torch with it.
"""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

from argatlas.graphml.folder import ModelFolder, open_folder
from argatlas.model import Layer, ModelError, Prediction, Progress, UsageError, silent

TASK = "dialogue"
#: The newest format of a dialogue model's folder, whatever its method.
FORMAT = 1
STRUCTURED = "structured"
TWO_STAGE = "two-stage"
DEFAULT_FOLDER = Path(__file__).with_name("default")


class Model(Protocol):
    def predict(self, layers: Sequence[Layer]) -> list[list[Prediction]]:
        """The relations and illocutions of each layer, from its L, I and TA nodes alone."""


def open_model(path: str | Path | None = None) -> ModelFolder:
    """Check the folder of a model, by default the one that ships, without loading it."""
    folder = open_folder(DEFAULT_FOLDER if path is None else Path(path), TASK, FORMAT)
    if (method := folder.settings.get("method")) not in (STRUCTURED, TWO_STAGE):
        raise ModelError(
            f"The model in {folder.path} has the method {method!r}, which this argatlas does not "
            "know. Upgrade argatlas."
        )
    return folder


def load(folder: ModelFolder) -> Model:
    if folder.settings["method"] == TWO_STAGE:
        from argatlas.graphml.dialogue.two_stage import Pipeline

        return Pipeline(folder)
    from argatlas.graphml.dialogue import structured

    return structured.load(folder.path)


def check(method: str, options: dict[str, Any]) -> None:
    """Raise `UsageError` for an unknown method, or options that it does not take."""
    from argatlas.graphml.dialogue.two_stage_settings import Settings

    if method not in (STRUCTURED, TWO_STAGE):
        raise UsageError(f"There is no method {method!r}. Give {STRUCTURED} or {TWO_STAGE}.")
    if method == STRUCTURED and (foreign := options.keys() - {"encoder", "seed"}):
        raise UsageError(f"The option {min(foreign)!r} needs the method {TWO_STAGE}.")
    Settings.of(**options)


def train(
    layers: Sequence[Layer],
    out: Path,
    method: str,
    options: dict[str, Any],
    progress: Progress = silent,
) -> dict[str, Any]:
    """Train a model into `out`, and return the method's own report."""
    check(method, options)
    if method == TWO_STAGE:
        from argatlas.graphml.dialogue import two_stage_settings, two_stage_training

        settings = two_stage_settings.Settings.of(**options)
        return two_stage_training.train(layers, out, settings, progress)
    from argatlas.graphml.dialogue import structured

    return structured.train(layers, out, progress=progress, **options)
