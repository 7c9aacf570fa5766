import math

import pytest

from bindgen.model import ctype as c
from bindgen.model.header import Compiled
from bindgen.parse import constants, macros
from tests.parse.support import disagreements, read, reasons

GOOD = {
    "((uint16_t)-2)": 65534,
    "(~0ULL)": 2**64 - 1,
    "BIT(31)": 2**31,
    "INT64_MIN": -(2**63),
    "((signed char)200)": -56,
    "(-((__int128)1 << 100) - 1)": -(2**100) - 1,
    "(~(unsigned __int128)0)": 2**128 - 1,
    "';'": 59,
    "((_Bool)7)": 1,
    "sizeof(struct pair)": 16,
    "offsetof(struct pair, b)": 8,
    "((enum side)1)": 1,
    "1 + \\\n 2 /* ( */": 3,
    "(3 / 2.0f)": 1.5,
    "0.1f": 0.10000000149011612,
    "2.5L": 2.5,
    "(-HUGE_VALL)": -math.inf,
    "INFINITY": math.inf,
    r'"a\0b" "\xff\n\\u0041\"{"': b'a\0b\xff\n\\u0041"{',
    '("grüß")': "grüß".encode(),
    '""': b"",
    "((release)-1)": 2**64 - 1,
    "NULL": 0,
    "((struct pair *)8)": 8,
}
BAD = {
    **dict.fromkeys(
        [
            *("{", "}", "(1", "1)", "OPEN", "1, 2", "{0}", "do { } while (0)", "return 1;", "int", "extern"),
            *("struct pair", "f()", "f", "table", "nothing", "1 / 0", "(f(), 1)", "BIT", "'", "BIT(1, 2)"),
            *("GLUE(<, %)", "BIT(" * 150 + "1" + ")" * 150, '_Pragma("GCC poison AFTER")'),
        ],
        macros.NOT_CONSTANT,
    ),
    **dict.fromkeys(["__LINE__", "__DATE__", "QUOTE(__LINE__)", "HERE"], macros.VARIES),
    **dict.fromkeys(["(" * 3000 + "1" + ")" * 3000, "!" * 20_000 + "1"], macros.TOO_DEEP),
    "": macros.EMPTY,
    'L"wide"': constants.WIDE_STRING,
    "1e4000L": constants.OUT_OF_RANGE,
    "1e-4000L": constants.OUT_OF_RANGE,
    "2.0i": constants.NOT_SCALAR,
    "1\n#undef BAD": constants.UNDEFINED,
}
PRELUDE = """
#include <math.h>
#include <stddef.h>
#include <stdint.h>
struct pair { int a; double b; };
enum side { LEFT };
typedef void (*release)(void *);
extern int table[2];
int f(void);
#define BIT(n) (1u << (n))
#define GLUE(a, b) a##b
#define TEXT(x) #x
#define QUOTE(x) TEXT(x)
#define OPEN (
#define HERE __LINE__
"""


def test_macros_have_the_values_and_types_that_gcc_gives(tmp_path):
    defines = "".join(f"#define M{index} {body}\n" for index, body in enumerate(GOOD))
    header = read(tmp_path, f"{PRELUDE}{defines}#define NONE NAN\n#define FREE ((release)0)\n")
    assert {body: header.constants[f"M{index}"].value for index, body in enumerate(GOOD)} == GOOD
    assert math.isnan(header.constants["NONE"].value)
    assert header.constants["FREE"].type.name == "release"
    assert reasons(header)["BIT"] == macros.FUNCTION_LIKE
    assert disagreements(header, tmp_path) == []


@pytest.mark.parametrize("body", BAD, ids=lambda body: body[:20])
def test_a_bad_macro_is_skipped_and_spoils_no_other(tmp_path, body):
    header = read(
        tmp_path, f"{PRELUDE}#define BEFORE 1\n#define BAD {body}\n#define AFTER 2\n#define LAST f()\n"
    )
    assert reasons(header)["BAD"] == BAD[body]
    assert {name: each.value for name, each in header.constants.items()} == {
        "LEFT": 0,
        "BEFORE": 1,
        "AFTER": 2,
    }


def test_a_macro_that_doubles_again_and_again_is_not_expanded(tmp_path):
    header = read(
        tmp_path, "#define M0 1\n" + "".join(f"#define M{i + 1} (M{i} + M{i})\n" for i in range(60))
    )
    assert header.constants["M8"].value == 256
    assert reasons(header)["M60"] == macros.TOO_LONG


def test_static_constants(tmp_path):
    text = """
        static const unsigned long long BIG = 1ULL << 63;
        static const float HALF = 0.5;
        static const int ROW[2] = {1, 2};
        static const char *const NAME = "x";
        static int counter = 3;
    """
    header = read(tmp_path, text)
    assert {name: each.value for name, each in header.constants.items()} == {"BIG": 2**63, "HALF": 0.5}
    assert [each.linkage for each in header.variables.values()] == [
        *map(Compiled, ("ROW", "NAME", "counter"))
    ]


def test_enums_of_any_width_and_macros_of_the_same_name(tmp_path):
    text = """
        enum wide { BELOW = -1, ABOVE = 0x100000000 };
        enum full { ALL = ~0ULL };
        enum __attribute__((packed)) tiny { TINY = 200, COUNT };
        typedef unsigned char wide;
        enum { TWICE = 7 };
        #define TWICE TWICE
        #define COUNT (COUNT - 1)
    """
    header = read(tmp_path, text)
    found = {name: (each.value, each.enum) for name, each in header.constants.items()}
    assert found == {
        "BELOW": (-1, "wide"),
        "ABOVE": (2**32, "wide"),
        "ALL": (2**64 - 1, "full"),
        "TINY": (200, "tiny"),
        "TWICE": (7, None),
        "COUNT": (200, None),
    }
    assert header.enums["tiny"].members == ("TINY",)
    assert header.typedefs["wide"].type == c.Int("unsigned char", 1, False)
    assert disagreements(header, tmp_path) == []
