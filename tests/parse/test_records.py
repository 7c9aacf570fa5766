import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bindgen.model import ctype as c
from bindgen.model.library import Sources
from bindgen.parse import parse
from tests.parse.support import INT, disagreements, read

INTEGERS = {"char": 8, "unsigned short": 16, "int": 32, "unsigned long long": 64}
OTHERS = ["float", "double", "long double", "void *", "_Bool", "__int128", "double _Complex"]
ATTRIBUTES = st.sampled_from(["", "", "__attribute__((packed))", "__attribute__((aligned(32)))"])


@st.composite
def random_records(draw):
    names = (f"f{index}" for index in range(10_000))
    earlier = []

    def record(tag, depth):
        members = [f"int {next(names)};"] + [member(depth) for _ in range(draw(st.integers(0, 5)))]
        keyword = draw(st.sampled_from(["struct", "struct", "union"]))
        return f"{keyword} {draw(ATTRIBUTES)} {tag} {{ {' '.join(draw(st.permutations(members)))} }}"

    def member(depth):
        shape = draw(st.sampled_from(["plain", "plain", "bits", "padding", "anonymous", "unnamed"]))
        if shape in ("bits", "padding"):
            integer = draw(st.sampled_from(list(INTEGERS)))
            width = draw(st.integers(shape == "bits", INTEGERS[integer]))
            return f"{integer} {next(names) if shape == 'bits' else ''} : {width};"
        if shape == "plain" or depth == 2:
            bounds = draw(st.sampled_from(["", "", "[3]", "[2][5]"]))
            return f"{draw(st.sampled_from([*INTEGERS, *OTHERS, *earlier]))} {next(names)}{bounds};"
        return f"{record('', depth + 1)} {next(names) if shape == 'unnamed' else ''};"

    lines = []
    for index in range(3):
        lines.append(f"typedef {record(draw(st.sampled_from(['', f'tag{index}'])), 0)} t{index};")
        earlier.append(f"t{index}")
    return "\n".join(lines)


@settings(derandomize=True, deadline=None, max_examples=30, database=None)
@given(random_records())
def test_random_layouts_agree_with_gcc(tmp_path_factory, text):
    folder = tmp_path_factory.mktemp("layout")
    assert disagreements(read(folder, text), folder) == []


@pytest.mark.parametrize("name", ["sqlite3.h", "zstd.h", "signal.h"])
def test_installed_headers_agree_with_gcc(tmp_path, name):
    assert disagreements(parse(Sources((name,))), tmp_path) == []


def test_unnamed_types_have_unique_names_and_spellings_that_gcc_accepts(tmp_path):
    text = """
        struct left { struct { short x; } inner; union { int n; } *choice[2]; enum { ON } state : 2; };
        struct right { struct { double x; } inner; union { struct { char r; } deep; }; struct { int q; }; };
        struct left_inner { char taken[3]; };
        typedef struct { char c[5]; } same;
        struct same { char c[7]; };
        typedef struct { long a[2]; } *handle;
        extern const struct { int a[9]; } settings;
        struct { int a[5]; } *make(int, struct same);
    """
    header = read(tmp_path, text)
    assert {name: each.layout.size for name, each in header.records.items()} == {
        "left": 32,
        "left_inner_2": 2,
        "left_choice": 4,
        "left_inner": 3,
        "same_2": 5,
        "same": 7,
        "right": 16,
        "right_inner": 8,
        "right_anonymous": 1,
        "right_deep": 1,
        "right_anonymous_2": 4,
        "handle_struct": 16,
        "settings_struct": 36,
        "make_struct": 20,
    }
    assert header.constants["ON"].enum == "left_state"
    assert [field.name for field in header.members(header.records["right"])] == ["inner", "deep", "q"]
    assert disagreements(header, tmp_path) == []


def test_alignment_through_typedefs_and_unusual_fields(tmp_path):
    text = """
        #include <stdarg.h>
        typedef int wide_int __attribute__((aligned(16)));
        typedef struct { char c; } line __attribute__((aligned(64)));
        typedef float four __attribute__((vector_size(16)));
        struct opaque;
        #pragma pack(push, 2)
        struct tight { char c; long l; };
        #pragma pack(pop)
        struct all { char c; wide_int i; line l; four v; _Atomic int a; va_list list; int tail[]; };
    """
    header = read(tmp_path, text)
    fields = {field.name: field.type for field in header.records["all"].layout.fields}
    assert (header.align_of(fields["i"]), header.align_of(fields["l"])) == (16, 64)
    assert [c.resolved(fields[name]).kind for name in ("v", "a", "list")] == ["vector", "atomic", "va_list"]
    assert fields["tail"] == c.Array(INT, None)
    assert header.records["opaque"].layout is None
    assert disagreements(header, tmp_path) == []


def test_another_target(tmp_path):
    text = "#include <stddef.h>\nstruct s { char c; long l; };\n#define TOP ((void *)-1)\n#define N (~0UL)\n"
    header = read(tmp_path, text, target="powerpc-linux-gnu")
    assert (header.target.pointer_size, header.target.little_endian) == (4, False)
    assert header.records["s"].layout.size == 8
    assert header.constants["TOP"].value == header.constants["N"].value == 2**32 - 1


def test_a_long_chain_of_pointers(tmp_path):
    text = "".join(f"struct s{i} {{ struct s{i + 1} *next; }};\n" for i in range(3000))
    assert len(read(tmp_path, text, allow=("s0",)).records) == 3001
