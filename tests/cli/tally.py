"""A small library for the commands to work on, and ways to compare what they write."""

from tests.support.java import write_files

HEADER = """\
#include "start.h"
/** Adds two numbers. */
int tally_add(int a, int b);
int tally_start(void);
int tally_sum(const int *values, int count);
static inline int tally_twice(int a) { return tally_add(a, a); }
"""
SOURCE = """\
#include <assert.h>
#include "tally.h"
int tally_add(int a, int b) { return a + b; }
int tally_start(void) { return TALLY_START; }
int tally_sum(const int *values, int count) {
    assert(count >= 0);
    return count ? *values + tally_sum(values + 1, count - 1) : 0;
}
"""
CONTRACT = 'name = "tally"\nheaders = ["tally.h"]\nsources = ["tally.c"]\n'
MAIN = """\
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.out.print(tally.raw.C.tally_twice(21) + " " + tally.raw.C.tally_start());
    }
}
"""


def write_tally(folder):
    files = {"tally.h": HEADER, "start.h": "#define TALLY_START 7\n", "tally.c": SOURCE}
    return write_files(folder, {**files, "bindgen.toml": CONTRACT})


def contents(folder):
    """Every file's bytes, by its relative path."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def snapshot(folder):
    """Equal snapshots mean that no file or folder was added, removed or rewritten."""
    times = {path: path.is_file() and path.stat().st_mtime_ns for path in folder.rglob("*")}
    return times, contents(folder)
