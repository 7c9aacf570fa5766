"""Runs kit scenarios, and turns their failures into values."""

from concurrent.futures import ThreadPoolExecutor

import kit
from showing import show


class Boom(Exception):
    pass


def throw(*_):
    raise Boom("boom")


def attempt(function, *arguments):
    try:
        value = function(*arguments)
    except kit.KitError as error:
        return f"error:{error.code}:{error.message}"
    except (kit.HandleError, ValueError):
        return "refused"
    except Boom:
        return "thrown"
    return "ok" if value is None else value


def caught(function, *arguments):
    try:
        function(*arguments)
    except kit.KitError as error:
        return error
    return None


def elsewhere(function, *arguments):
    """Starts a call on another thread, and gives its future."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(attempt, function, *arguments)
    pool.shutdown(wait=False)
    return future


def store(*numbers):
    made = kit.Store.open("s")
    for number in numbers:
        made.put(number)
    return made


def scenario(steps):
    """Runs a generator of values at once, in a scope of its own."""
    with kit.Manager() as base, base.scope() as manager:
        show(steps.__name__, *steps(manager))
    show(f"{steps.__name__}.live", kit.live())
