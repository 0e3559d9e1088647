import shutil

import huggingface_hub
import numpy as np
import pytest
import torch
from deliberations import TINY_ENCODER

from argatlas.graphml.encoder import Encoder, locate
from argatlas.model import ModelError

TEXTS = ["a much longer text than the others", "short", "", "short", "x" * 50 + " y" * 5000]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ARGATLAS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_vector_is_the_mean_over_tokens_whatever_shares_its_batch():
    encoder = Encoder(str(TINY_ENCODER), cache=False)
    vectors = encoder.embed(TEXTS)
    tokenizer, network = encoder._loaded
    for text, vector in zip(TEXTS, vectors, strict=True):
        tokens = tokenizer(text, truncation=True, max_length=128, return_tensors="pt")
        with torch.no_grad():
            alone = network(**tokens.to(network.device)).last_hidden_state[0].mean(0)
        np.testing.assert_allclose(vector, alone.cpu(), atol=1e-5)
    assert encoder.embed([]).shape == (0, 16)


def test_known_texts_need_no_transformer_and_a_damaged_cache_changes_nothing(cache):
    first = Encoder(str(TINY_ENCODER)).embed(TEXTS)
    second = Encoder(str(TINY_ENCODER))
    np.testing.assert_array_equal(second.embed(TEXTS), first)
    assert "_loaded" not in vars(second)
    assert not np.allclose(Encoder(str(TINY_ENCODER), max_tokens=4).embed(TEXTS), first)
    for file in cache.rglob("*.sqlite"):
        file.write_bytes(b"no database" * 100)
    np.testing.assert_array_equal(Encoder(str(TINY_ENCODER)).embed(TEXTS), first)


def test_pickled_weights_are_refused(tmp_path):
    folder = shutil.copytree(TINY_ENCODER, tmp_path / "pickled")
    (folder / "model.safetensors").unlink()
    torch.save({}, folder / "pytorch_model.bin")
    with pytest.raises(ModelError, match="safetensors weights"):
        Encoder(str(folder)).embed(["a"])


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(ModelError, match="is no folder"):
        Encoder(str(tmp_path / "gone")).embed(["a"])


def test_a_downloaded_encoder_is_found_without_the_hub(tmp_path, monkeypatch):
    repository = tmp_path / "models--someone--tiny"
    snapshot = shutil.copytree(TINY_ENCODER, repository / "snapshots" / ("0" * 40))
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    assert locate("someone/tiny") == snapshot
