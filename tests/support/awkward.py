"""The `edges` library, with more to strain Scala and Clojure: their names, and their limits of size."""

from tests.support import ROOT
from tests.support.hosted import build_java

EDGES = ROOT / "tests/fixtures/edges"
WIDE = 23
MEMBERS = 1500
FUNCTIONS = 1300

COMMENT = r'Text: "quoted" \n \u0022 $HOME ${x} [[link]] {{{ @param ~(boom) #_ é / * ) ]'

_NUMBERS = {"i8": "int8_t", "i16": "int16_t", "i64": "int64_t", "f32": "float", "f64": "double"}
_PARAMETERS = ", ".join(f"int p{n}" for n in range(WIDE))
_SUM = " + ".join(f"{n + 1} * p{n}" for n in range(WIDE))

_TYPES = f"""
#include "edges.h"
typedef struct edge_array edge_array;
typedef struct edge_option {{ int copy, type, product_arity; }} edge_option;
typedef enum edge_big {{ {", ".join(f"EDGE_BIG_M{n}" for n in range(MEMBERS))} }} edge_big;
typedef enum edge_bits {{ EDGE_BITS_NONE = 0, EDGE_BITS_A = 1, EDGE_BITS_B = 2, EDGE_BITS_AB = 3 }} edge_bits;
typedef int (*edge_wide)({_PARAMETERS});
"""

_FUNCTIONS = {
    f"/** {COMMENT} */ int edge_int(int given, int val)": "return given - val;",
    "int edge_let(int let, int fn, int jvm, int as_java)": "return let + fn + jvm + as_java;",
    "int edge_nil(int nil)": "return nil;",
    "int edge_close(int x)": "return x + 1;",
    "int edge_when(void)": "return 7;",
    '__attribute__((deprecated("use \\"int\\""))) int edge_old(void)': "return 8;",
    "float edge_same(float value)": "return value;",
    f"int edge_weighted({_PARAMETERS})": f"return {_SUM};",
    "int edge_call_wide(edge_wide wide)": f"return wide({', '.join(map(str, range(WIDE)))});",
    "edge_big edge_next_big(edge_big big)": "return big + 1;",
    "edge_bits edge_same_bits(edge_bits bits)": "return bits;",
    "edge_option edge_turn(edge_option o)": "return (edge_option){o.type, o.product_arity, o.copy};",
    "edge_array *edge_array_new(int manager)": "return (edge_array *)edge_object_new(manager);",
    "void edge_array_free(edge_array *array)": "edge_object_free((edge_object *)array);",
    "int edge_array_eq(edge_array *array, int type)": "return array ? type : 0;",
    "int edge_array_times(edge_array *array, int by)": "return array ? by * 2 : 0;",
    "double edge_array_scale(edge_array *array, double by)": "return array ? by / 2 : 0;",
    **{
        f"{ctype} edge_via_{name}({ctype} (*change)({ctype}), {ctype} x)": "return change(x);"
        for name, ctype in _NUMBERS.items()
    },
    **{f"{ctype} edge_minus_{name}({ctype} x)": "return -x;" for name, ctype in _NUMBERS.items()},
    **{f"int edge_f{n}(int x)": f"return x + {n};" for n in range(FUNCTIONS)},
}

_RULES = f"""
edge_array_new.result = {{ owned = true }}
edge_array_times.operator = "*"
edge_array_scale.operator = "*"
"edge_via_*".params.change = {{ lifetime = "call" }}
edge_call_wide.params.wide = {{ lifetime = "call" }}
edge_weighted.params.p{WIDE - 1} = {{ default = 100 }}

[handles.edge_array]
free = "edge_array_free"

[enums.edge_bits]
flags = true

[java]
package = "org.type.edges"
"""


def awkward(once):
    """The folder that `build_java` fills for this library."""

    def build(folder):
        contract = (EDGES / "bindgen.toml").read_text("utf-8")
        contract = contract.replace('"edges.h"]', '"edges.h", "more.h"]').replace(
            '"edges.c"]', '"edges.c", "more.c"]'
        )
        files = {
            **{name: (EDGES / name).read_text("utf-8") for name in ("edges.h", "edges.c")},
            "more.h": _TYPES.replace('#include "edges.h"', "") + "".join(f"{head};\n" for head in _FUNCTIONS),
            "more.c": _TYPES + "".join(f"{head} {{ {body} }}\n" for head, body in _FUNCTIONS.items()),
            "bindgen.toml": contract + _RULES,
        }
        for name, text in files.items():
            (folder / name).write_text(text, "utf-8")
        build_java(folder, folder / "bindgen.toml")

    return once("hosted-awkward", build)
