"""A crate whose headers come from folders far apart, as the ONNX Runtime example's do."""

from tests.support import rust


def test_the_crate_names_no_folder_above_those_that_it_needs(tmp_path):
    headers = {
        "private_one/project/own.h": "#include <far.h>\nstatic inline int own(void) { return FAR + 1; }\n",
        "private_two/sdk/include/far.h": '#include "../detail/near.h"\n#define FAR (NEAR * 2)\n',
        "private_two/sdk/detail/near.h": "#define NEAR 20\n",
    }
    for name, text in headers.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    source = (tmp_path / "private_one/project/own.h", "-I", tmp_path / "private_two/sdk/include")
    crate = rust.generate(tmp_path, *source, "--name", "own", "--library", "z")
    assert "private_" not in (crate / "build.rs").read_text() + str(
        [each.relative_to(crate) for each in crate.rglob("*")]
    )
    assert rust.run_program(tmp_path / "app", crate, 'fn main() { println!("{}", own::own()); }') == "41\n"
