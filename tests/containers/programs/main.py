import pickle

import ledger
import numpy as np
import pytest

book = {"z\0é": [1, 2], "a": []}
totals = ledger.totals(book)
assert totals == [("z\0é", 3, 1.5), ("a", 0, None)]

grid = np.arange(1, 7, dtype=np.float32).reshape(3, 2).T
copy = ledger.copy(ledger.Report(book, {1999, 2000}, grid, totals[0]))
assert (list(copy.book.items()), copy.years, copy.best) == (list(book.items()), {1999, 2000}, totals[0])
assert copy.grid.tolist() == grid.tolist()
assert ledger.sum(grid, [grid, grid[:0]]) == ledger.sum(grid, [], grid) == 42
assert ledger.count({7, 8}, ("x", 3, None)) == 9

with pytest.raises(TypeError, match="must be a mapping"):
    ledger.totals(["ab"])  # type: ignore[arg-type]
with pytest.raises(KeyError) as caught:
    ledger.fail(3)
error = pickle.loads(pickle.dumps(caught.value))
assert isinstance(error, ledger.Overdrawn)
assert isinstance(error, ledger.LookupError)
assert (error.message, error.type_name, error.file, error.line) == ("no such page", "Missing", "books.py", 12)
print("done")
