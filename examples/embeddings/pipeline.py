"""Sentence embeddings: WordPiece, MiniLM, mean pooling and normalising.

    bindgen compile pipeline.py:embed --name embeddings --lang java,scala,clojure,rust

The model comes from the Hugging Face hub, unless MINILM names a folder with vocab.txt and onnx/model.onnx.
"""

import os
from pathlib import Path

import numpy as np
from batching import batches
from wordpiece import Tokenizer

import bindgen

MAX_TOKENS = 256
WIDTH = 384

Matrix = np.ndarray[tuple[int, int], np.dtype[np.float32]]


def find(name: str) -> Path:
    if folder := os.environ.get("MINILM"):
        return Path(folder, name)
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download("Xenova/all-MiniLM-L6-v2", name))


tokenizer = Tokenizer(find("vocab.txt").read_text("utf-8").splitlines(), MAX_TOKENS)
minilm = bindgen.op(find("onnx/model.onnx"))


def tokenize(texts: list[str]) -> list[list[int]]:
    """Each text's token ids, from [CLS] to [SEP]. There are at most 256."""
    return tokenizer.encode_all(texts)


def embed_batch(rows: list[list[int]]) -> Matrix:
    ids = np.zeros((len(rows), max(len(row) for row in rows)), np.int64)
    mask = np.zeros_like(ids)
    for at, row in enumerate(rows):
        ids[at, : len(row)] = row
        mask[at, : len(row)] = 1
    hidden = minilm(input_ids=ids, attention_mask=mask, token_type_ids=np.zeros_like(ids))
    weights = mask[:, :, None].astype(np.float32)
    means = (hidden * weights).sum(axis=1) / weights.sum(axis=1)
    return means / np.linalg.norm(means, axis=1, keepdims=True)


def embed(texts: list[str]) -> Matrix:
    """A row of 384 numbers for each text. Rows have length 1, so the product of two is their similarity."""
    rows = tokenize(texts)
    vectors = np.zeros((len(texts), WIDTH), np.float32)
    for batch in batches([len(row) for row in rows]):
        vectors[batch] = embed_batch([rows[at] for at in batch])
    return vectors
