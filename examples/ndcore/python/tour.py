"""A short tour of ndcore. It prints the same numbers in each language."""

import ndcore as xp


def show(label: str, array: xp.NDArray) -> None:
    print(label, *(f"{value:.6f}" for value in array.flatten().tolist()))


a = xp.asarray([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
b = 2 * a + xp.asarray([10, 20, 30])
show("broadcast", b)
show("indexed", b[1:, ::2])
show("sums", b.sum(axis=0))

xp.random.seed(7)
noise = xp.random.normal(3)
show("noise", noise)
show("solved", xp.linalg.solve(a, noise))
show("spectrum", abs(xp.fft.fft(b[0])))
