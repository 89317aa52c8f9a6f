"""ELMo's bidirectional language model (Peters et al. 2018), from its published options and HDF5 weights."""

from collections.abc import Sequence
from pathlib import Path

import orjson
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from kpe_cli.errors import KpeError, import_extra

_TEXT_START, _TEXT_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)


class BiLm:
    def __init__(self, options: Path, weights: Path, device: torch.device) -> None:
        h5py = import_extra("h5py", "static")
        self._device = device
        self._weights: dict[str, Tensor] = {}

        def keep(name: str, item: object) -> None:
            if isinstance(item, h5py.Dataset):
                self._weights[name] = torch.tensor(item[()], dtype=torch.float32, device=device)

        try:
            settings = orjson.loads(options.read_bytes())
            self._cnn, self._lstm = settings["char_cnn"], settings["lstm"]
            with h5py.File(weights) as file:
                file.visititems(keep)
            self.width = self.layers([["a"]])[0].shape[2]
        except (OSError, ValueError, KeyError, RuntimeError) as error:
            raise KpeError(f"{weights} and {options.name} do not make an ELMo ({error!r:.200})") from error

    @torch.inference_mode()
    def layers(self, texts: Sequence[Sequence[str]]) -> list[Tensor]:
        """For each text: layer, word, then the forward and backward halves. Every text starts from zeros."""
        spelt = [[(_TEXT_START,), *(tuple(word.encode()) for word in words), (_TEXT_END,)] for words in texts]
        rows = {word: row for row, word in enumerate(dict.fromkeys(word for words in spelt for word in words))}
        table = self._embed(list(rows))
        framed = [table[[rows[word] for word in words]] for words in spelt]
        forward = self._direction(0, pad_sequence(framed))
        backward = self._direction(1, pad_sequence([text.flip(0) for text in framed]))
        return [
            torch.cat([forward[:, :length, row], backward[:, :length, row].flip(1)], dim=2)[:, 1:-1]
            for row, length in enumerate(map(len, framed))
        ]

    def _embed(self, words: Sequence[Sequence[int]]) -> Tensor:
        weights, size = self._weights, self._cnn["max_characters_per_token"]
        ids = [([_WORD_START, *word[: size - 2], _WORD_END] + [_PADDING] * size)[:size] for word in words]
        characters = weights["char_embed"][torch.tensor(ids, device=self._device)].transpose(1, 2)
        pooled = [
            torch.conv1d(
                characters, weights[f"CNN/W_cnn_{index}"][0].permute(2, 1, 0), weights[f"CNN/b_cnn_{index}"]
            ).amax(2)
            for index in range(len(self._cnn["filters"]))
        ]
        state = {"relu": torch.relu, "tanh": torch.tanh}[self._cnn["activation"]](torch.cat(pooled, dim=1))
        for index in range(self._cnn["n_highway"]):
            carry, transform = (
                state @ weights[f"CNN_high_{index}/W_{part}"] + weights[f"CNN_high_{index}/b_{part}"]
                for part in ("carry", "transform")
            )
            state = torch.lerp(state, transform.relu(), carry.sigmoid())
        return state @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"]

    def _direction(self, direction: int, inputs: Tensor) -> Tensor:
        layers = [inputs]
        for depth in range(self._lstm["n_layers"]):
            outputs = self._run_cell(f"RNN_{direction}/RNN/MultiRNNCell/Cell{depth}/LSTMCell", layers[-1])
            layers.append(outputs + layers[-1] if depth and self._lstm["use_skip_connections"] else outputs)
        return torch.stack(layers)

    def _run_cell(self, name: str, inputs: Tensor) -> Tensor:
        gates, bias, projection = (self._weights[f"{name}/{part}"] for part in ("W_0", "B", "W_P_0"))
        cell_clip, projection_clip = (self._lstm[key] or torch.inf for key in ("cell_clip", "proj_clip"))
        from_input, from_state = gates[: inputs.shape[2]], gates[inputs.shape[2] :]
        cell, state = (inputs.new_zeros(inputs.shape[1], size) for size in projection.shape)
        states = []
        for step in inputs @ from_input + bias:
            admit, candidate, forget, emit = (step + state @ from_state).chunk(4, dim=1)
            cell = ((forget + 1).sigmoid() * cell + admit.sigmoid() * candidate.tanh()).clamp(-cell_clip, cell_clip)
            state = ((emit.sigmoid() * cell.tanh()) @ projection).clamp(-projection_clip, projection_clip)
            states.append(state)
        return torch.stack(states)
