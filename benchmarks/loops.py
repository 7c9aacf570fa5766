"""Numeric loops. CPython, mypyc and bindgen each run this same source."""

import math
from dataclasses import dataclass


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def longest_collatz(limit: int) -> int:
    longest = 0
    for start in range(1, limit):
        n, steps = start, 0
        while n != 1:
            n = n // 2 if n % 2 == 0 else 3 * n + 1
            steps += 1
        longest = max(longest, steps)
    return longest


def count_primes(limit: int) -> int:
    is_prime = [True] * limit
    count = 0
    for n in range(2, limit):
        if is_prime[n]:
            count += 1
            for multiple in range(n * n, limit, n):
                is_prime[multiple] = False
    return count


def edit_distance(size: int) -> int:
    first = [i * i % 7 for i in range(size)]
    second = [i * i % 11 for i in range(size)]
    previous = list(range(size + 1))
    for i in range(size):
        row = [i + 1] * (size + 1)
        for j in range(size):
            cost = 0 if first[i] == second[j] else 1
            row[j + 1] = min(previous[j] + cost, previous[j + 1] + 1, row[j] + 1)
        previous = row
    return previous[size]


def mandelbrot(size: int) -> int:
    inside = 0
    for row in range(size):
        for column in range(size):
            real, imaginary = 3.0 * column / size - 2.0, 2.0 * row / size - 1.0
            x = y = 0.0
            for _ in range(50):
                x, y = x * x - y * y + real, 2.0 * x * y + imaginary
                if x * x + y * y > 4.0:
                    break
            else:
                inside += 1
    return inside


def matrix_product(size: int) -> float:
    a = [[(i - j) / size for j in range(size)] for i in range(size)]
    b = [[(i + j) / size for j in range(size)] for i in range(size)]
    product = [[0.0] * size for _ in range(size)]
    for i in range(size):
        for j in range(size):
            total = 0.0
            for k in range(size):
                total += a[i][k] * b[k][j]
            product[i][j] = total
    return sum([sum(row) for row in product])


@dataclass
class Body:
    x: float
    y: float
    vx: float
    vy: float
    mass: float


def orbits(steps: int) -> float:
    bodies = [Body(0.0, 0.0, 0.0, 0.0, 1.0)]
    bodies += [Body(float(n), 0.0, 0.0, 1 / math.sqrt(n), 0.001) for n in range(1, 8)]
    for _ in range(steps):
        for body in bodies:
            for other in bodies:
                if other is not body:
                    dx, dy = other.x - body.x, other.y - body.y
                    squared = dx * dx + dy * dy
                    pull = 0.01 * other.mass / (squared * math.sqrt(squared))
                    body.vx += dx * pull
                    body.vy += dy * pull
        for body in bodies:
            body.x += 0.01 * body.vx
            body.y += 0.01 * body.vy
    return bodies[1].x
