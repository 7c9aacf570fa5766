"""Prints each token's vector. An argument is a batch of token ids, such as 101,7592,102/101,2088,102."""

import sys

import minilm
import numpy as np

model = minilm.Model(threads=2)
for batch in sys.argv[1:]:
    ids = np.array([row.split(",") for row in batch.split("/")]).astype(np.int64)
    outputs = model.run(input_ids=ids, attention_mask=np.sign(ids), token_type_ids=np.zeros_like(ids))
    print(*outputs.last_hidden_state.ravel())
