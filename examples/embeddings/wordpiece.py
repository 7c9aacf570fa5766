"""BERT's uncased tokenizer. This is ordinary Python, and knows nothing of bindgen."""

import unicodedata
from collections.abc import Iterable

SPECIAL_TOKENS = ("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]")
LONGEST_WORD = 100
IDEOGRAPHS = (
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xF900, 0xFAFF),
    (0x20000, 0x2A6DF),
    (0x2A700, 0x2B81F),
    (0x2B920, 0x2CEAF),
    (0x2F800, 0x2FA1F),
)


def is_ideograph(char: str) -> bool:
    code = ord(char)
    return code >= 0x3400 and any(first <= code <= last for first, last in IDEOGRAPHS)


def is_control(char: str) -> bool:
    if char in "\t\n\r":
        return False
    return char == "\ufffd" or unicodedata.category(char) in ("Cc", "Cf", "Co")


def is_punctuation(char: str) -> bool:
    """All of ASCII's symbols count, though Unicode has other names for some, such as `$`."""
    code = ord(char)
    if code < 128:
        return 33 <= code <= 47 or 58 <= code <= 64 or 91 <= code <= 96 or 123 <= code <= 126
    return unicodedata.category(char).startswith("P")


def clean(text: str) -> str:
    """Drops control characters and accents, and puts the rest in lower case."""
    text = "".join([char for char in text if not is_control(char)])
    text = "".join(
        [char for char in unicodedata.normalize("NFD", text) if unicodedata.category(char) != "Mn"]
    )
    # `lower` alone would give a word's last sigma its final form.
    return text.replace("Σ", "\N{GREEK SMALL LETTER SIGMA}").lower()


def split_words(text: str) -> list[str]:
    """Splits at white space. Each punctuation mark and ideograph is a word of its own."""
    words = []
    for chunk in text.split():
        start = 0
        for at, char in enumerate(chunk):
            if is_punctuation(char) or is_ideograph(char):
                if start < at:
                    words.append(chunk[start:at])
                words.append(char)
                start = at + 1
        if start < len(chunk):
            words.append(chunk[start:])
    return words


def split_special(text: str) -> list[str]:
    """Cuts the text so that each special token in it is a part of its own."""
    parts, start = [], 0
    at = text.find("[")
    while at >= 0:
        for token in SPECIAL_TOKENS:
            if text.startswith(token, at):
                parts += [text[start:at], token]
                start = at + len(token)
        at = text.find("[", at + 1)
    parts.append(text[start:])
    return parts


class Tokenizer:
    def __init__(self, vocabulary: Iterable[str], max_length: int) -> None:
        """A token's id is its place in `vocabulary`. One that starts with ## continues a word."""
        self.ids = {token: number for number, token in enumerate(vocabulary)}
        self.endings = {token[2:]: number for token, number in self.ids.items() if token.startswith("##")}
        self.max_length = max_length

    def encode(self, text: str) -> list[int]:
        """The ids of [CLS], as many of the text's tokens as fit in `max_length`, and [SEP]."""
        ids = [self.ids["[CLS]"]]
        for part in split_special(text):
            if part in SPECIAL_TOKENS:
                ids.append(self.ids[part])
                continue
            for word in split_words(clean(part)):
                if len(ids) >= self.max_length:
                    break
                ids.extend(self.pieces(word))
        return [*ids[: self.max_length - 1], self.ids["[SEP]"]]

    def encode_all(self, texts: list[str]) -> list[list[int]]:
        return [self.encode(text) for text in texts]

    def pieces(self, word: str) -> list[int]:
        """Takes the longest known piece again and again. A word that this cannot spell is [UNK]."""
        if len(word) > LONGEST_WORD:
            return [self.ids["[UNK]"]]
        pieces, start = [], 0
        while start < len(word):
            known = self.endings if start else self.ids
            for end in range(len(word), start, -1):
                piece = known.get(word[start:end])
                if piece is not None:
                    break
            else:
                return [self.ids["[UNK]"]]
            pieces.append(piece)
            start = end
        return pieces
