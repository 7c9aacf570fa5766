import inspect

import pytest
import shop

pipeline = shop.Pipeline()
tea, odd = pipeline.parse(texts=["茶", "-", "a\0b"])
assert odd == shop.Order([shop.Line("a\0b", 3)], shop.Size.LARGE, "a\0b", None, 3)
assert pipeline.bill(tea) == (16.0, "€")
assert list(pipeline.positions(["z", "a", "z"]).items()) == [("z", [0, 2]), ("a", [1])]
assert pipeline.stocked({"a": 1, "b": 2}, {2}) == {"b"}
assert (pipeline.find([[], [7]], 7), pipeline.find([], None)) == (1, None)
assert pipeline.chunks(b"abc", 2) == [b"ab", b"c"]
assert str(inspect.getdoc(pipeline.bill)).startswith("The sum to pay.")
assert inspect.signature(pipeline.bill).parameters["currency"].default == "€"
assert shop.Till(["tea"], start=10).taken == 10

with pytest.raises(KeyError) as caught:
    pipeline.bill(odd)
assert isinstance(caught.value, shop.NotForSale)
assert (caught.value.message, caught.value.file, caught.value.line) == (repr("a\0b"), "prices.py", 12)
print("done")
