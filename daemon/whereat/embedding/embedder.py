"""Runs an ONNX embedding model on the CPU."""

import functools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from whereat.embedding.model import ModelFiles, ModelSettings, damaged, digest, verify
from whereat.protocol.errors import WhereatError

Vectors = NDArray[np.float32]

# Larger batches are slower, and the runtime's arena keeps the memory of the largest.
_BATCH_TOKENS = 256
_MOST_CHARACTERS_A_TOKEN = 16


class Embedder:
    """Turns texts into unit vectors. Several threads may use one at once."""

    def __init__(self, files: ModelFiles, settings: ModelSettings, threads: int = 1) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        verify(files, settings)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.inter_op_num_threads = 1
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        reading = files.tokenizer
        # Both libraries raise plain `Exception` for a file that they cannot read.
        try:
            self._tokenizer = _tokenizer(reading, digest(reading), settings.max_tokens)
            reading = files.network
            self._session = onnxruntime.InferenceSession(str(reading), options, ["CPUExecutionProvider"])
        except Exception as error:
            raise damaged(reading, settings, str(error).strip().rstrip(".")) from error
        self._settings = settings
        self._inputs = [each.name for each in self._session.get_inputs()]
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self.dimension = self._measure()

    def embed_query(self, text: str) -> Vectors:
        vector: Vectors = self._run([self._encode(self._settings.query_prefix + text)])[0]
        return vector

    def embed(self, texts: Sequence[str]) -> Vectors:
        encoded = [self._encode(self._settings.document_prefix + text) for text in texts]
        vectors = np.empty((len(texts), self.dimension), np.float32)
        for batch in _batches([len(ids) for ids in encoded]):
            vectors[batch] = self._run([encoded[index] for index in batch])
        return vectors

    def knows(self, word: str) -> bool:
        """Whether a word is one token of the vocabulary, as most that are in common use are."""
        return len(self._encode(f"a {word}")) == len(self._encode("a")) + 1

    def _measure(self) -> int:
        name, wanted = self._settings.name, self._settings.dimension
        try:
            found = len(self.embed_query("dimension"))
        except Exception as error:
            raise WhereatError(
                "no_model",
                f"{name} does not run as a text embedding model: {error}",
                "Choose one whose inputs are input_ids, attention_mask and, if any, token_type_ids.",
            ) from error
        if found < wanted:
            raise WhereatError(
                "no_model",
                f"{name} gives {found} dimensions, not {wanted}.",
                "Remove `dimension` under [model], or lower it.",
            )
        return found

    def _encode(self, text: str) -> list[int]:
        start = text[: self._settings.max_tokens * _MOST_CHARACTERS_A_TOKEN]
        return self._tokenizer.encode(start.encode(errors="replace").decode()).ids or [0]

    def _run(self, encoded: list[list[int]]) -> Vectors:
        lengths = np.array([len(each) for each in encoded])
        positions = np.arange(lengths.max())
        mask = positions < lengths[:, None]
        ids = np.zeros(mask.shape, np.int64)
        ids[mask] = np.concatenate(encoded)
        feeds = {
            "input_ids": ids,
            "attention_mask": mask.astype(np.int64),
            "token_type_ids": np.zeros_like(ids),
            "position_ids": positions * mask,
        }
        (states,) = self._session.run([self._output], {name: feeds[name] for name in self._inputs})
        if states.ndim == 3:
            if self._settings.pooling == "mean":
                states = (mask[:, None, :].astype(np.float32) @ states)[:, 0]
            else:
                states = states[np.arange(len(ids)), 0 if self._settings.pooling == "cls" else lengths - 1]
        vectors: Vectors = states[:, : self._settings.dimension or None].astype(np.float32)
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        return vectors


@functools.lru_cache(1)
def _tokenizer(file: Path, _digest: str, max_tokens: int) -> Any:
    """It outlasts its embedder, since it takes as long to load as the network, and a sixth of the memory."""
    import tokenizers

    tokenizer = tokenizers.Tokenizer.from_file(str(file))
    tokenizer.padding = None
    tokenizer.truncation = tokenizers.Truncation(max_length=max_tokens)
    return tokenizer.compile()


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Indexes of texts of like length, so that little of a batch is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
