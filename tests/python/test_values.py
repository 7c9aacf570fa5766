"""What is particular to Python's safe layer: buffers, exceptions, enums and hints."""

import copy
import ctypes
import inspect
import pickle
import typing
from array import array

import pytest
from hypothesis import given
from hypothesis import strategies as st


def test_a_buffer_is_written_in_place_and_let_go(kit):
    data = bytearray(6)
    kit.fill(memoryview(data)[2:5], 7)
    data.append(1)
    assert data == bytes([0, 0, 7, 8, 9, 0, 1])


def test_buffers_of_any_kind_and_shape_pass(kit):
    assert kit.sum(array("i", [1, 2, 3])) == 6
    assert kit.sum((ctypes.c_int32 * 2 * 2)((1, 2), (3, 4))) == 10
    assert kit.sum_bytes(array("H", [0x0102])) == 3


@pytest.mark.parametrize(
    ("function", "arguments", "kind", "message"),
    [
        ("sum", [array("f", [1])], TypeError, "must hold int32_t"),
        ("sum", [array("I", [1])], TypeError, "must hold int32_t"),
        ("sum", [b"abcd"], TypeError, "must hold int32_t"),
        ("sum", [(ctypes.c_int32.__ctype_be__ * 1)(1)], TypeError, "must hold int32_t"),
        ("sum", [memoryview(array("i", [1, 2, 3]))[::2]], ValueError, "contiguous"),
        ("sum", [memoryview(bytearray(9))[1:].cast("i")], ValueError, "aligned"),
        ("sum", [None], TypeError, "NoneType"),
        ("sum", [""], TypeError, "not str"),
        ("sum", [[2**31]], OverflowError, "maximum"),
        ("sum_bytes", [(ctypes.py_object * 1)(1)], TypeError, "plain data"),
        ("fill", [b"abc", 0], TypeError, "writable"),
        ("fill", [[1], 0], TypeError, "writable"),
        ("flip8", [256], OverflowError, "256"),
        ("flip8", [1.0], TypeError, "integer"),
        ("length", [b"abc"], TypeError, "must be a str"),
        ("length", ["\ud800"], UnicodeEncodeError, "surrogate"),
        ("join", ["abc"], TypeError, "not one str"),
        ("total", [[1]], TypeError, "must be a Box"),
        ("fold", [1, None], TypeError, "callable"),
        ("fold", [1, lambda _: "text"], TypeError, "integer"),
        ("fold", [1, lambda _: 2**31], OverflowError, "int32_t"),
        ("squares", [-1], OverflowError, "-1"),
    ],
)
def test_a_wrong_argument_is_refused(kit, function, arguments, kind, message):
    with pytest.raises(kind, match=message):
        getattr(kit, function)(*arguments)


@pytest.mark.parametrize("position", [-1, 4])
def test_a_cursor_stays_inside_its_buffer(kit, position):
    with pytest.raises(ValueError, match="outside its 3 bytes"):
        kit.pump(kit.BufferCursor(bytearray(3), position), kit.BufferCursor(b"abc"))


@given(st.lists(st.text(st.characters(min_codepoint=1, codec="utf-8")), max_size=4))
def test_text_survives(kit, words):
    assert kit.join(words) == "+".join(words)
    assert kit.count_units("".join(words)) == len("".join(words).encode("utf-16-le")) // 2


def test_retained_numbers_are_a_copy(kit):
    numbers = array("i", [1, 2])
    with kit.Window.new(numbers) as window:
        numbers[0] = 100
        assert window.sum() == 3


def test_errors_and_unknown_members_can_be_pickled(kit):
    with pytest.raises(kit.BusyError, match=r"^busy \(kit_status_fail gave 2\)$") as raised:
        kit.status_fail(2)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (type(error), error.code, error.message) == (kit.BusyError, 2, "busy")
    unknown = pickle.loads(pickle.dumps(kit.next_color(kit.Color.BLUE)))
    assert (type(unknown), unknown) == (kit.Color, 6)
    assert kit.toggle_write(kit.Mode(64)) == 66


def test_a_handle_cannot_be_forged(kit):
    with pytest.raises(TypeError, match="from_raw"):
        kit.Box()
    with kit.Store.open("s") as store:
        with pytest.raises(TypeError, match="cannot be copied"):
            copy.copy(store)
        pointer = store.cursor_open().into_raw()
        with pytest.raises(TypeError, match="needs the Store"):
            kit.Rows.from_raw(pointer)
        rows = kit.Rows.from_raw(pointer, store)
    assert rows.closed


def test_an_operator_declines_other_types(kit):
    with pytest.raises(TypeError, match="unsupported operand"):
        kit.Box.new(1) + 1


def test_functions_describe_themselves(kit):
    assert str(inspect.signature(kit.scale, eval_str=True)) == (
        "(value: int, times: int = 10, negate: bool = False) -> int"
    )
    assert kit.add.__doc__.startswith("The sum, which wraps.")
    assert kit.divide(7, 2)._asdict() == {"quotient": 3, "remainder": 1}
    assert typing.get_type_hints(kit.Dish)["note"] == str | None
    with pytest.warns(DeprecationWarning, match="use kit_add") as caught:
        kit.plus(1, 2)
    assert caught[0].filename == __file__
