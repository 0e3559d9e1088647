"""Labelling the posts of a discussion with a meta-learned RGCN (Ding and Ito, section 4.2)."""

from pathlib import Path

from argatlas.graphml.folder import ModelFolder, open_folder

TASK = "classify"
#: Of model folders. It also fixes the features, so a change to them needs a new format.
FORMAT = 1
DEFAULT_FOLDER = Path(__file__).parent / "default"


def open_model(path: str | Path | None) -> ModelFolder:
    """The checked folder of a model, or of the default one. It needs no torch."""
    return open_folder(DEFAULT_FOLDER if path is None else Path(path), TASK, FORMAT)
