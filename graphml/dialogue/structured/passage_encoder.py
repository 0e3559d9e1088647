"""The cross-encoder for transcripts: a transformer that reads a passage and labels all its pairs.

Reading each pair apart would cost several times as much, and would hide what was said between.
With h the mean and the first of a unit's token states, and l the `layout` of a pair:

    a, b = A h_earlier, B h_later
    pair = W gelu(V [a, b, a * b, L l])
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from argatlas.graphml.dialogue.structured import passages, transformer
from argatlas.graphml.dialogue.structured.passages import Passage, Script
from argatlas.graphml.dialogue.structured.readings import PAIR_OUTPUTS, UNIT_OUTPUTS, Reading
from argatlas.graphml.dialogue.structured.units import Units
from argatlas.graphml.int8 import Int8Linear, has_int8, input_ranges
from argatlas.graphml.precision import mixed_precision
from argatlas.model import ModelError, Progress, silent

_WIDTH = 256
_LAYOUT_WIDTH = 64
_PASSAGES_AT_ONCE = {"cpu": 1, "cuda": 32}


@dataclass(frozen=True, slots=True)
class Shape:
    """What a model's folder records, beside the trained weights."""

    encoder: str
    #: How many of the encoder's layers are kept, from the bottom.
    layers: int = 12
    #: Of the low-rank adapters (Hu et al., 2022).
    rank: int = 16


class PassageEncoder(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.tokenizer, self.network = transformer.load(shape.encoder, shape.layers)
        self.most_tokens = min(passages.PASSAGE_TOKENS, self.network.most_tokens // 8 * 8)
        width = 2 * self.network.width
        self.norm = nn.Sequential(nn.LayerNorm(width), nn.Dropout(0.1))
        self.earlier, self.later = nn.Linear(width, _WIDTH), nn.Linear(width, _WIDTH)
        self.layout = nn.Linear(passages.LAYOUT, _LAYOUT_WIDTH)
        self.pair = nn.Sequential(
            nn.Linear(3 * _WIDTH + _LAYOUT_WIDTH, _WIDTH),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(_WIDTH, PAIR_OUTPUTS),
        )
        self.unit = nn.Linear(width, UNIT_OUTPUTS)
        self.device = transformer.device()

    @classmethod
    def untrained(cls, shape: Shape) -> PassageEncoder:
        model = cls(shape)
        for linear in model.network.linears().values():
            linear.adapt(shape.rank)
        return model.to(model.device)

    @classmethod
    def trained(
        cls, shape: Shape, weights: Mapping[str, NDArray[Any]], exact: bool = False
    ) -> PassageEncoder:
        """For prediction. Unless `exact`, an x86 processor multiplies in eight bits."""
        model = cls(shape)
        left = {name: torch.tensor(array).float() for name, array in weights.items()}
        linears = model.network.linears()
        try:
            ranges = {name: left.pop(f"network.{name}.ranges") for name in linears}
            for name, linear in linears.items():
                linear.merge(left.pop(f"network.{name}.up"), left.pop(f"network.{name}.down"))
            for name, tensor in left.items():
                model.get_parameter(name).data.copy_(tensor)
        except (KeyError, AttributeError, RuntimeError) as error:
            raise ModelError(
                f"The saved weights do not fit the encoder {shape.encoder!r}, which has changed "
                "since training. Restore that encoder, or train the model anew."
            ) from error
        model.to(model.device).network.fix_positions()
        if not exact and model.device.type == "cpu" and has_int8():
            for name, sizes in ranges.items():
                quantised = Int8Linear(cast("nn.Linear", linears.pop(name)), sizes)
                model.network.set_submodule(name, quantised)
        return model

    def ranges(self, transcripts: Sequence[Units]) -> dict[str, Tensor]:
        """The largest size of each linear layer's inputs in these, which `trained` needs."""
        linears = {f"network.{name}": linear for name, linear in self.network.linears().items()}
        return input_ranges(linears, partial(self.read, transcripts))

    def learnt(self) -> dict[str, nn.Parameter]:
        """The parameters that training changes."""
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    def script(self, units: Units) -> Script:
        return Script(units, self.tokenizer, self.most_tokens)

    def forward(self, batch: Sequence[tuple[Units, Passage]]) -> tuple[Tensor, Tensor]:
        """The logits of all passages' units [units, outputs] and pairs [pairs, outputs]."""
        ids, mask = transformer.padded([passage.tokens for _, passage in batch], self.device)
        length = ids.size(1)
        spans: list[tuple[int, int]] = []
        ends, layouts = [], []
        for row, (units, passage) in enumerate(batch):
            pairs = np.array(passage.pairs())
            ends.append(pairs + len(spans))
            layouts.append(passages.layout(units, *(pairs + passage.first)))
            spans += [(row * length + start, row * length + end) for start, end in passage.spans]
        (start, end), (earlier, later), layout = (
            torch.as_tensor(array).to(self.device, non_blocking=True)
            for array in (np.array(spans).T, np.hstack(ends), np.vstack(layouts))
        )
        with mixed_precision(self.device):
            states = self.network(ids, mask)
        states = states.float().flatten(0, 1)
        place = torch.arange(len(states), device=self.device)
        within = (start[:, None] <= place) & (place < end[:, None])
        h = self.norm(torch.cat([(within / (end - start)[:, None]) @ states, states[start]], 1))
        a, b = self.earlier(h)[earlier], self.later(h)[later]
        return self.unit(h), self.pair(torch.cat([a, b, a * b, 4 * self.layout(layout)], 1))

    def read(self, transcripts: Sequence[Units], progress: Progress = silent) -> list[Reading]:
        """Each transcript's logits, averaged where passages overlap."""
        readings = [Reading.empty(len(units)) for units in transcripts]
        work = [(n, p) for n, own in enumerate(transcripts) for p in self.script(own).passages()]
        work.sort(key=lambda item: -len(item[1].tokens))
        size = _PASSAGES_AT_ONCE[self.device.type]
        self.eval()
        # Attention weights that are nearly zero slow a CPU by a third.
        torch.set_flush_denormal(True)
        try:
            for done in range(0, len(work), size):
                batch = work[done : done + size]
                with torch.inference_mode():
                    logits = self([(transcripts[n], passage) for n, passage in batch])
                of_units, of_pairs = (own.cpu().numpy() for own in logits)
                for n, passage in batch:
                    count, pairs = len(passage.spans), len(passage.pairs()[0])
                    readings[n].add(passage, of_units[:count], of_pairs[:pairs])
                    of_units, of_pairs = of_units[count:], of_pairs[pairs:]
                progress("Reading passages", done + len(batch), len(work))
        finally:
            torch.set_flush_denormal(False)
        return readings
