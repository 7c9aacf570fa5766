"""Seeded lines that a tokenizer could get wrong."""

import random
import unicodedata

from benchmarks.texts import sentences

KINDS = (
    ("The", "QUICK", "unaffable", "tokenization", "isn't", "e-mail", "U.S.A.", "3.14", "$5", "a^b", "xqzvw"),
    ("café", "cafe\u0301", "ÅNGSTRÖM", "naïve", "İstanbul", "Straße", "Łódź", "Việt", "ǅ", "ﬁne", "½"),
    ("ΟΔΟΣ", "λόγος", "Привет", "йод", "שָׁלוֹם", "مَرْحَبًا", "हिन्दी", "ภาษาไทย"),
    (
        "日本語",
        "中文。",
        "ひらがな",
        "ガギグ",
        "한국어",
        "ｶﾀｶﾅ",
        "\U00020bb7",
        "\uf900",
        "\U0002f800",
        "a中b",
    ),
    ("🙂", "👩\u200d👩\u200d👧", "👍🏽", "🇯🇵", "❤\ufe0f", "ok🎉", "1\ufe0f\u20e3"),
    ("\0", "\a", "\x1b[0m", "\x1c", "\x7f", "\x85", "\xad", "\u200b", "\ufeff", "\ufffd", "\ue000", "\v"),
    (
        "[SEP]",
        "[CLS]",
        "[MASK]",
        "[PAD]",
        "[UNK]",
        "[sep]",
        "[SEP",
        "[[SEP]]",
        "[S\0EP]",
        "##ing",
        "[unused1]",
    ),
    ("“so”", "—", "…", "¿qué?", "«ja»", "€", "©", "\u037e", "\u1fef", "≠"),
)
GAPS = (" ", " ", " ", "", "  ", "\t", "\xa0", "\u2028", "\u3000")
EDGES = ("", " ", "\0", "\u0301", "a" * 100, "a" * 101, "é" * 100, "x" * 100_000, "[SEP]" * 300, "中" * 1000)


def varied():
    """No line holds a line break, so a file can have one a line."""
    chance = random.Random(0)

    def line(words):
        return "".join(chance.choice(chance.choice(KINDS)) + chance.choice(GAPS) for _ in range(words))

    lines = [*EDGES, *sentences(100), *(line(chance.randint(1, 10)) for _ in range(900))]
    lines += [*("word " * count + "unaffable" for count in range(251, 255)), line(300), line(50_000)]
    chance.shuffle(lines)
    return lines


def characters():
    """Each character of Unicode 3.2 whose category has not changed since, inside a word."""
    old = ((char, unicodedata.ucd_3_2_0.category(char)) for char in map(chr, range(0xF0000)))
    return [
        f"a{char}b" for char, kind in old if kind not in ("Cn", "Cs") and kind == unicodedata.category(char)
    ]
