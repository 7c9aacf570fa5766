"""The check of `make soak` must find a leak, and name its kind."""

import re

import pytest

from tests.support import ROOT
from tests.support.java import javac, run_main, write_files

LEAKY = """
import java.nio.ByteBuffer;
import java.util.*;

class Leaky {
    public static void main(String[] arguments) throws Exception {
        ndcore.NDManager manager = ndcore.NDManager.newBaseManager();
        List<Object> kept = new ArrayList<>();
        boolean nd = arguments[0].equals("array");
        System.exit(Soak.run(0, () -> kept.add(nd ? manager.ones(1) : ByteBuffer.allocateDirect(2 << 20))));
    }
}
"""


@pytest.mark.parametrize(
    ("leak", "expected"),
    [("array", {"Native, in use": "grows"}), ("buffer", {"Native, in use": "flat", "Resident": "grows"})],
)
def test_a_planted_leak_fails_the_soak(once, jar, leak, expected):
    def build(folder):
        write_files(folder, {"Leaky.java": LEAKY})
        javac(folder, folder / "Leaky.java", ROOT / "benchmarks/java/Soak.java", classpath=[jar])

    path = [jar, once("ndcore-soak", build)]
    done = run_main("Leaky", leak, classpath=path, name="ndcore", transport="ffm", status=1)
    assert dict(re.findall(r"(.+): (flat|grows)", done.stdout)).items() >= expected.items(), done.stderr
