"""Sentence embeddings from a hub encoder or a local folder, cached by text."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from argatlas.model import ModelError, Progress, silent
from argatlas.model.places import cache_folder

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

# Weights, configuration and vocabulary. Pickles, code and other runtimes' exports stay on the hub.
_FILES = ["model*.safetensors", "*.json", "*.txt", "*.model"]
# Small batches need little padding, and on a CPU they are a fifth faster than ones of 4,096.
_TOKENS_PER_BATCH = 1024
_TEXTS_PER_SAVE = 2048

Vectors = NDArray[np.float32]


def locate(name: str) -> Path:
    """The folder of an encoder: `name` itself, or its download. A cached one needs no network."""
    if Path(name).is_dir():
        return Path(name).resolve()
    import huggingface_hub as hub

    try:
        # The weights are by far the largest file, so a download that was cut short lacks them.
        weights = hub.try_to_load_from_cache(name, "model.safetensors")
        if isinstance(weights, str) and Path(weights).with_name("tokenizer.json").exists():
            return Path(weights).parent
        return Path(hub.snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except Exception as error:  # the hub client lets its HTTP library's errors through
        raise ModelError(
            f"The encoder {name!r} is no folder and cannot be downloaded from the Hugging Face hub "
            f"({_first_line(error)}). Check the name and the connection, or give a local folder."
        ) from error


class Encoder:
    """The mean of a transformer's last layer over the tokens of a text.

    Texts are cut after `max_tokens`. Vectors are not normalised. They are kept in memory and,
    unless `cache` is false, in the user's cache folder under a digest of the text. The transformer
    is loaded only when a text is new.
    """

    def __init__(self, name: str = MULTILINGUAL, max_tokens: int = 128, cache: bool = True) -> None:
        self.name = name
        self.max_tokens = max_tokens
        self.cache = cache
        self._known: dict[str, Vectors] = {}

    def embed(self, texts: Sequence[str], progress: Progress = silent) -> Vectors:
        """One row for each text."""
        if not texts:
            return self.embed([""])[:0]
        wanted = [text for text in dict.fromkeys(texts) if text not in self._known]
        self._recall(wanted)
        new = sorted((text for text in wanted if text not in self._known), key=len)
        for start in range(0, len(new), _TEXTS_PER_SAVE):
            progress("Embedding texts", start, len(new))
            chunk = new[start : start + _TEXTS_PER_SAVE]
            self._known.update(self._compute(chunk))
            self._save(chunk)
        if new:
            progress("Embedding texts", len(new), len(new))
        return np.stack([self._known[text] for text in texts])

    @property
    def portable_name(self) -> str:
        """The name, or the folder's path in a form that holds from any working directory."""
        return str(self.folder) if Path(self.name).is_dir() else self.name

    @cached_property
    def folder(self) -> Path:
        return locate(self.name)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        folder = self.folder
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        safe = {"local_files_only": True, "trust_remote_code": False}
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safe)
            network = transformers.AutoModel.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, **safe
            )
        except Exception as error:  # transformers, tokenizers and safetensors share no base error
            raise ModelError(
                f"The encoder {self.name!r} cannot be loaded from {folder} ({_first_line(error)}). "
                "It needs config.json, a tokenizer and safetensors weights, and no code of its own."
            ) from error
        if tokenizer.pad_token is None:
            tokenizer.pad_token = tokenizer.eos_token
        if network.config.is_encoder_decoder:
            network = network.get_encoder()
        return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def _compute(self, texts: list[str]) -> Iterator[tuple[str, Vectors]]:
        import torch

        tokenizer, network = self._loaded
        limit = min(self.max_tokens, tokenizer.model_max_length)
        # No token is 100 characters long, and tokenising a whole book only to cut it is slow.
        cut = [text[: 100 * limit] for text in texts]
        tokens = tokenizer(cut, truncation=True, max_length=limit)["input_ids"]
        tokens = [ids or [tokenizer.pad_token_id] for ids in tokens]
        order = sorted(range(len(texts)), key=lambda i: -len(tokens[i]))
        while order:
            size = max(1, min(64, _TOKENS_PER_BATCH // len(tokens[order[0]])))
            rows, order = order[:size], order[size:]
            batch = tokenizer.pad({"input_ids": [tokens[i] for i in rows]}, return_tensors="pt")
            batch = batch.to(network.device)
            with torch.inference_mode():
                mask = batch["attention_mask"].unsqueeze(-1)
                means = (network(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)
            yield from zip((texts[i] for i in rows), means.cpu().numpy(), strict=True)

    @cached_property
    def _cache_file(self) -> Path:
        files = sorted(path for path in self.folder.iterdir() if path.is_file())
        stamps = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
        identity = hashlib.sha256(repr((stamps, self.max_tokens)).encode()).hexdigest()[:24]
        return cache_folder() / "embeddings" / f"{identity}.sqlite"

    @contextmanager
    def _table(self) -> Iterator[sqlite3.Connection]:
        self._cache_file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._cache_file, timeout=30)) as table, table:
            table.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            yield table

    def _recall(self, texts: list[str]) -> None:
        if not (self.cache and texts):
            return
        try:
            with self._table() as table:
                for text in texts:
                    found = table.execute("SELECT vector FROM vectors WHERE key = ?", [_key(text)])
                    for (vector,) in found:
                        self._known[text] = np.frombuffer(vector, dtype=np.float32)
        except (sqlite3.Error, OSError):
            self.cache = False  # A damaged or read-only cache costs time, never a result.

    def _save(self, texts: list[str]) -> None:
        if not self.cache:
            return
        rows = [(_key(text), self._known[text].tobytes()) for text in texts]
        try:
            with self._table() as table:
                table.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        except (sqlite3.Error, OSError):
            self.cache = False


def _key(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__
