"""The embeddings example on `tokenizers` and ONNX Runtime: pipeline_peer.py MODEL TOKENIZER THREADS."""

import runpy
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
import tokenizers
from numpy.typing import NDArray

batches = runpy.run_path(str(Path(__file__).parents[1] / "examples/embeddings/batching.py"))["batches"]


class Peer:
    def __init__(self, model: str, tokenizer: str, threads: int) -> None:
        tokenizers.set_max_threads(threads)
        configured = tokenizers.Tokenizer.from_file(tokenizer)
        configured.padding, configured.truncation = None, tokenizers.Truncation(256)
        self.tokenizer = configured.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(model, options)

    def embed(self, texts: list[str]) -> NDArray[np.float32]:
        rows = [each.ids for each in self.tokenizer.encode_batch(texts)]
        vectors = np.empty((len(rows), 384), np.float32)
        for batch in batches([len(row) for row in rows]):
            ids = np.zeros((len(batch), len(rows[batch[-1]])), np.int64)
            mask = np.zeros_like(ids)
            for at, row in enumerate(rows[place] for place in batch):
                ids[at, : len(row)], mask[at, : len(row)] = row, 1
            feeds = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            (hidden,) = self.session.run(None, feeds)
            weights = mask[:, :, None].astype(np.float32)
            means = (hidden * weights).sum(axis=1) / weights.sum(axis=1)
            vectors[batch] = means / np.linalg.norm(means, axis=1, keepdims=True)
        return vectors


def main(model: str, tokenizer: str, threads: str) -> None:
    peer = Peer(model, tokenizer, int(threads))
    for request in sys.stdin:
        file, size, *saved = request.rstrip("\n").split("\t")
        texts, start = Path(file).read_text("utf-8").splitlines(), time.perf_counter()
        vectors = [peer.embed(texts[at : at + int(size)]) for at in range(0, len(texts), int(size))]
        seconds = time.perf_counter() - start
        if saved:
            np.concatenate(vectors).astype(">f4").tofile(saved[0])
        print(seconds, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
