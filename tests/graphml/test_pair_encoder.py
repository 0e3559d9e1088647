from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from argatlas.graphml import deberta
from argatlas.graphml.int8 import Int8Linear, has_int8
from argatlas.graphml.pair_encoder import Adapter, PairEncoder
from argatlas.graphml.pair_training import Example, Training, train_adapter
from argatlas.model import ModelError

TINY = Path(__file__).parents[1] / "fixtures" / "tiny-encoder"
PAIRS = [(head, tail) for head in ("a b", "c d e", "f") for tail in ("y y", "n n n n")]


@pytest.fixture(scope="module")
def adapter():
    examples = [Example(pair, "yes" if "y" in pair[1] else "no") for pair in PAIRS]
    training = Training(str(TINY), ("yes", "no"), rank=4, epochs=40, learning_rate=0.03)
    return Adapter.from_bytes(train_adapter(examples, training).to_bytes())


def test_a_saved_adapter_gives_the_labels_that_it_learnt_in_eight_bits_too(adapter):
    exact = PairEncoder(adapter, cache=False, exact=True).logits(PAIRS)
    assert exact.argmax(1).tolist() == [0, 1] * 3
    assert PairEncoder(adapter, cache=False).logits(PAIRS) == pytest.approx(exact, abs=0.1)


def test_training_goes_on_from_an_adapter(adapter):
    idle = Training(str(TINY), ("yes", "no"), rank=4, epochs=1, learning_rate=0, seed=1)
    again = train_adapter([Example(pair, "no") for pair in PAIRS], idle, start=adapter)
    before, after = (
        PairEncoder(a, cache=False, exact=True).logits(PAIRS) for a in (adapter, again)
    )
    assert after == pytest.approx(before, abs=1e-4)


def test_a_cached_pair_needs_no_network(adapter, tmp_path, monkeypatch):
    monkeypatch.setenv("ARGATLAS_CACHE", str(tmp_path))
    stages = []
    first = PairEncoder(adapter).logits(PAIRS, lambda *stage: stages.append(stage[1:]))
    again = PairEncoder(adapter)
    assert np.array_equal(again.logits(PAIRS[::-1]), first[::-1])
    assert "_network" not in vars(again)
    assert stages == [(0, 6), (6, 6)]
    assert again.logits([]).shape == (0, 2)


def test_an_adapter_of_another_encoder_is_refused(adapter):
    weights = {name.replace("bert.", "other."): each for name, each in adapter.weights.items()}
    other = Adapter(adapter.encoder, adapter.labels, adapter.max_tokens, weights)
    with pytest.raises(ModelError, match="trained on another encoder"):
        PairEncoder(other, cache=False).logits(PAIRS)
    with pytest.raises(ModelError, match="no adapter"):
        Adapter.from_bytes(b"not safetensors")


@pytest.mark.parametrize("tokens", [1, 2, 7, 30])
def test_the_quick_way_through_deberta_equals_the_stock_one(tokens):
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        **{"vocab_size": 20, "hidden_size": 16, "pooler_hidden_size": 16, "intermediate_size": 8},
        **{"num_hidden_layers": 2, "num_attention_heads": 2, "initializer_range": 0.5},
        **{"relative_attention": True, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]},
        **{"position_buckets": 8, "max_position_embeddings": 32, "norm_rel_ebd": "layer_norm"},
    )
    network = transformers.DebertaV2ForSequenceClassification(config).eval()
    mask = (torch.arange(tokens) <= torch.tensor([[tokens], [tokens // 2], [0]])).long()
    batch = {"input_ids": torch.randint(1, 20, (3, tokens)), "attention_mask": mask}
    assert deberta.is_deberta_v3(config)
    found = deberta.logits(network, batch, deberta.positions(network, 30))
    assert torch.allclose(found, network(**batch).logits, atol=1e-4)


@pytest.mark.skipif(not has_int8(), reason="needs an x86 processor")
def test_eight_bits_survive_a_huge_input_and_do_not_depend_on_the_batch():
    torch.manual_seed(0)
    linear, x = torch.nn.Linear(64, 32), torch.randn(40, 64)
    x[:, 3] = 100
    quick = Int8Linear(linear, x.abs().amax(0))
    assert (quick(x) - linear(x)).abs().mean() < 0.03
    assert torch.allclose(quick(x[:1]), quick(x)[:1], atol=1e-5)
