"""What the programs print on each platform, worked out from ported.c and each platform's ABI."""

UNIX = "linux-x86_64, linux-aarch64, macos-x86_64 and macos-aarch64"
WINDOWS = "windows-x86_64 and windows-aarch64"

EVERYWHERE = {
    "negate": "7",
    "char": "201",
    "letter": "65281",
    "sum": "281",
    "doubled": "[2, -4, 6]",
    "divide": "-3 -2",
    "entry": "2 -2 66 4026531841 [5, -6] 1.5",
    "bits": "2 -199 31",
    "point": "2 -1",
    "precise.size": "32",
    "halve": "2.5",
    "variadic": "6.75",
    "many": "43208",
    "apply": "-16",
    "errno": "code 33",
    "copy": "text",
    "file": "2",
    "box": "-9",
    "inline": "-42",
}


def lines(platform):
    if platform == "windows-x86_64":
        return EVERYWHERE | {
            **dict.fromkeys(("negate.wide", "letter.wide", "sum.wide"), "refused"),
            **dict.fromkeys(("ones", "ones.constant"), str(2**32 - 1)),
            "separator": "\\",
            "entry.size": "32 24",
            "bits.size": "12",
            "kind": "pipe 2 other",
            "take": "busy 170",
            "wide": "4",
            "window": "42",
            "forks": f"ported_fork_limit is not available on {platform}, only on {UNIX}",
            "page": f"ported_page is not available on {platform}, only on {UNIX}",
            "umask": f"ported_umask is not available on {platform}, only on {UNIX}",
        }
    return EVERYWHERE | {
        **dict.fromkeys(("ones", "ones.constant"), str(2**64 - 1)),
        "negate.wide": str(-(2**40)),
        "letter.wide": str(0x1F601),
        "sum.wide": str(2**40 + 1),
        "separator": "/",
        "entry.size": "56 48",
        "bits.size": "4",
        "kind": "pipe 1 other",
        "take": "busy 16",
        "wide": f"ported_wide_length is not available on {platform}, only on {WINDOWS}",
        "window": f"ported_window_code is not available on {platform}, only on {WINDOWS}",
        "forks": "64",
        "page": "4096",
        "umask": "18",
    }


def printed(output):
    return dict(line.partition("=")[::2] for line in output.splitlines())
