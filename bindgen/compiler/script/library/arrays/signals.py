"""Windows, and the Fourier transform of real signals."""

import math
from typing import Any

import numpy as np

from bindgen.compiler.script.library.declare import implements
from bindgen.compiler.script.library.lacking import lacks

# Signals, so that their passes stay in the cache.
_AT_ONCE = 32


def _cosines(size: int, constant: float, first: float, second: float) -> Any:
    if size < 2:
        return np.ones(max(size, 0))
    angles = np.pi * np.arange(1 - size, size, 2) / (size - 1)
    return constant + first * np.cos(angles) + second * np.cos(2 * angles)


@implements(np.hanning)
def hanning(size: int, /) -> Any:
    return _cosines(size, 0.5, 0.5, 0.0)


@implements(np.hamming)
def hamming(size: int, /) -> Any:
    return _cosines(size, 0.54, 0.46, 0.0)


@implements(np.blackman)
def blackman(size: int, /) -> Any:
    return _cosines(size, 0.42, 0.5, 0.08)


@implements(np.fft.rfftfreq)
def frequencies(n: int, d: float = 1.0) -> Any:
    return np.arange(n // 2 + 1) * (1.0 / (n * d))


class ComplexArray:
    """It can be indexed and taken apart, but takes no arithmetic."""

    def __init__(self, real: Any, imag: Any) -> None:
        self.real, self.imag = real, imag

    def _revived_(self) -> object:
        return self.real + self.imag * 1j

    def __abs__(self) -> Any:
        return np.hypot(self.real, self.imag)

    def __len__(self) -> int:
        return len(self.real)

    def __getitem__(self, key: Any) -> "ComplexArray":
        return ComplexArray(self.real[key], self.imag[key])

    @property
    def T(self) -> "ComplexArray":
        return ComplexArray(self.real.T, self.imag.T)

    @property
    def shape(self) -> Any:
        return self.real.shape


lacks(ComplexArray, np.ndarray)


def _transformed(rows: Any) -> tuple[Any, Any]:
    """Of each column. A pass makes `done` frequencies of each of `left` interleaved signals, of fewer."""
    size, count = rows.shape
    real, imag, done = rows.reshape(1, size, count), np.zeros((1, size, count)), 1
    while done < size:
        factor = next(each for each in range(2, size + 1) if size // done % each == 0)
        left = size // done // factor
        new_real, new_imag = np.zeros((factor, done, left, count)), np.zeros((factor, done, left, count))
        for part in range(factor):
            angles = np.arange(factor * done).reshape(factor, done, 1, 1) * part % (factor * done)
            cos, sin = (
                np.cos(angles * (math.tau / (factor * done))),
                np.sin(angles * (math.tau / (factor * done))),
            )
            x, y = real[:, part * left : (part + 1) * left], imag[:, part * left : (part + 1) * left]
            new_real += x * cos + y * sin
            new_imag += y * cos - x * sin
        done *= factor
        real, imag = new_real.reshape(done, left, count), new_imag.reshape(done, left, count)
    return real[:, 0], imag[:, 0]


@implements(np.fft.rfft)
def rfft(a: Any, n: int | None = None, axis: int = -1) -> ComplexArray:
    signals = np.swapaxes(a, 0, axis)
    size = len(signals) if n is None else n
    if size < 1:
        raise ValueError(f"Invalid number of FFT data points ({size}) specified.")
    rows = np.zeros((size, *signals.shape[1:]))
    rows[: len(signals)] = signals[:size]
    rows = rows.reshape(size, rows.size // size)
    single = signals.dtype == np.float32 or signals.dtype == np.float16
    both = np.empty((2, size // 2 + 1, rows.shape[1]), np.float32 if single else np.float64)
    for at in range(0, rows.shape[1], _AT_ONCE):
        real, imag = _transformed(rows[:, at : at + _AT_ONCE])
        both[0, :, at : at + _AT_ONCE], both[1, :, at : at + _AT_ONCE] = (
            real[: size // 2 + 1],
            imag[: size // 2 + 1],
        )
    shaped = both.reshape(2, size // 2 + 1, *signals.shape[1:])
    return ComplexArray(np.swapaxes(shaped[0], 0, axis), np.swapaxes(shaped[1], 0, axis))


@implements(np.real)
def real_part(val: Any) -> Any:
    return val.real if isinstance(val, ComplexArray) else val


@implements(np.imag)
def imaginary_part(val: ComplexArray) -> Any:
    return val.imag


@implements(np.absolute)
def magnitude(x: ComplexArray, /) -> Any:
    return abs(x)
