"""Which texts the model runs on together."""

from collections.abc import Iterator

BATCH_TOKENS = 512


def batches(lengths: list[int]) -> Iterator[list[int]]:
    """Groups the places of similar lengths, so that a batch has little padding and a bounded size."""
    batch: list[int] = []
    for at in sorted(range(len(lengths)), key=lambda at: lengths[at]):
        if batch and (len(batch) + 1) * lengths[at] > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch
