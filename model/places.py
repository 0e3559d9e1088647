"""Where argatlas keeps what it can make or fetch again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """The folder of downloads and cached embeddings. All homes share it."""
    return Path(os.environ.get("ARGATLAS_CACHE") or user_cache_path("argatlas"))
