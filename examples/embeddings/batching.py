"""Which texts the model runs on together."""

from collections.abc import Iterator

BATCH_TOKENS = 512
BATCH_PADDING = 32


def batches(lengths: list[int]) -> Iterator[list[int]]:
    """Groups the places of similar lengths, shortest first. A batch's tokens and padding are bounded."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lambda at: lengths[at]):
        if batch:
            tokens = (len(batch) + 1) * lengths[at]
            padding = len(batch) * (lengths[at] - lengths[batch[0]])
            if tokens > BATCH_TOKENS or padding > BATCH_PADDING:
                yield batch
                batch = []
        batch.append(at)
    if batch:
        yield batch
