"""What comments say, in the phrases that C headers use."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass


def _phrases(*choices: str) -> re.Pattern[str]:
    return re.compile(r"\b(?:" + "|".join(choices) + ")", re.IGNORECASE)


_FREED = r"(?:freed|free'd|released|closed|destroyed|deleted|disposed|deallocated)"
_FREE = r"(?:free|release|close|destroy|delete|dispose|deallocate)"
_NOT = r"(?:not|cannot|never|[a-z]+n't|no need to)\b\W?"
_MUST = r"(?:must|should|needs? to|has to|have to|shall|is to)"
_CALLER = r"(?:caller|user|application)"
_NOT_CALLER = r"(?!caller|user|application|function)"

CALLER_FREES = _phrases(
    rf"{_MUST} (?:\w+ly |later |always )?(?:be (?:\w+ly )?{_FREED}|{_FREE}\b)",
    rf"(?:owned by|belongs to) (?:the )?{_CALLER}",
    rf"{_CALLER} (?:\w+ )?(?:owns|frees|releases|takes ownership)",
    rf"(?:responsible for|(?:responsibility|up to) (?:\w+ ){{0,3}}to) (?:freeing|releasing|closing|{_FREE})",
    rf"(?:call|use) \W?\w*{_FREE}\w*\W* (?:on it |to {_FREE}|when)",
    rf"{_FREE} (?:it |them |this |the \w+ )?(?:after use )?(?:with|using|by calling|via)\b",
    r"new(?:ly)?[ -]allocated|malloc(?:\(\)|')?ed\b|new reference(?: to\b|\W*$)|transfer full",
)
NEGATED = _phrases(_NOT)
BORROWED = _phrases(
    rf"{_NOT} (?:\w+ ){{0,4}}?(?:{_FREED}|{_FREE}\b)",
    rf"(?:owned|managed|freed|released|destroyed) (?:\w+ly )?(?:\w+ )?(?:by|with) (?:the|its) {_NOT_CALLER}",
    rf"owned internally|belongs to (?!the {_CALLER})|borrowed|weak (?:pointer|reference)|transfer none",
    r"(?:valid|lives?) (?:only )?(?:until|as long as|for the life|while)|only valid",
    r"internal (?:pointer|buffer|data\b|storage)|static(?:ally)?\b|thread.local|singleton",
    r"\w*no_?copy\b|no (?:memory )?allocations?\b",
    rf"automatically {_FREED}|(?<!must be )(?<!should be ){_FREED} (?:automatically|when the)",
    r"(?<!caller )(?<!user )(?:owns|keeps|retains) (?:it\b|the (?:returned|result|new)|ownership)",
)
TAKES_OVER = _phrases(
    r"(?<!caller )(?:takes?|taking|assumes?|transfers?|acquires?|passes|gives? up) (?:over |the )*ownership",
    r"ownership (?:\S+ ){0,6}?(?:transferred|passe[sd]|taken|moves)",
    r"takes over|steals?\b|stolen|consumes\b(?! (?:\S+ ){0,2}(?:block|input|bytes|data))|adopts\b|now owns",
    rf"(?:is|are|will be|becomes?) (?:then |now )?(?:consumed(?: on| even|\W*$)|owned by (?!the {_CALLER}))",
)
FREES_IT = _phrases(
    r"(?:frees|releases|destroys|deallocates|disposes|closes|reallocates|invalidates(?! any| previous))\b",
    rf"(?:is|are|will be|gets|and) (?:also |then |always |\w+ly )?(?:{_FREED}|invalidated)",
    r"and (?:also |then )?(?:free|destroy|release|close|deallocate|dispose)\b",
    r"^(?:free|release|close|destroy|dispose|deallocate)\b",
    rf"{_NOT} (?:be )?(?:used?|valid) (?:\w+ )?(?:again|after|any ?more)",
    r"no longer (?:be )?(?:valid|used|usable)|becomes? invalid",
)
KEPT = _phrases(
    r"(?:remains?|stays?|kept|be|is) (?:\w+ )?(?:valid|alive|available|accessible|allocated|present|around)"
    r" (?:\w+ ){0,2}?(?:until|for|as long|while|during|through)",
    rf"{_MUST} (?:\w+ )?(?:remain\b|stay\b|persist|live\b|exist (?:for|until|as))|outlives?|outlast",
    rf"{_NOT} (?:be |make |take )?(?:an? )?(?:internal |own )?(?:cop(?:y|ied)|duplicated?)",
    r"no copy|without copying|zero.copy|by reference|borrows|(?:life ?time|lifespan) of|asynchronous",
    r"(?:keeps?|stores?|holds?|retains?|saves?|remembers?) (?:on to |only |just |an? |the |this |that )*"
    r"(?:\w+ )?(?:pointer|reference|address)",
    r"(?:pointer|reference|address|buffer|string) (?:\w+ )?(?:is|are|will be) (?:\w+ )?"
    r"(?:kept|stored|retained|saved|held|borrowed)",
    r"(?:is|are|only|just|merely) (?:referenced|retained|borrowed)",
    rf"{_NOT} (?:be )?(?:{_FREED}|{_FREE}) (?:\w+ ){{0,3}}?(?:until|while|before|as long)",
    r"(?:must|should) be (?:a )?(?:static|string literal)",
)
COPIED = _phrases(
    r"(?:is|are|be|gets?) (?:\w+ly |also |then )?(?:copied|duplicated)|copies\b",
    r"(?:makes?|takes?|keeps?|stores?) (?:a|an|its own) (?:\w+ )?copy|a copy (?:of (?:\w+ ){1,3})?is made",
    r"(?:can|may) be (?:freed|released) (?:after|immediately|as soon)",
)
NULLABLE = _phrases(
    r"(?:may|can|could) (?:also )?be \W?null|or \W?null\b|optional\b|nullable",
    r"(?:if|if not|if non|pass|use)\W+null\b|null\W? (?:for|to|if|means)\b",
)
NOT_NULL = _phrases(rf"(?<!if )(?:{_NOT} (?:be )?\W?null|non.null)")
WRITTEN = _phrases(
    r"out\b|output|result|receives|filled|populated|(?:stored|written|returned)\b",
    r"(?:to|will|which|that) (?:store|receive|hold|fill|populate|write|return|contain)",
    r"(?:pointer|location|place|address) (?:\w+ ){0,2}?(?:where|in which|into which)",
)
READ_AND_WRITTEN = _phrases(
    r"in\W{0,3}out\b|(?:on|upon) (?:entry|input)|(?:is|be) (?:updated|advanced|modified)"
)
MANY = _phrases(r"arrays?\b|list of|vector|buffer|elements|at least \d|matrix")
DURING_CALL = _phrases(
    r"(?:for|on|with|over) (?:each|every|all)\b|before (?:\w+ ){1,2}returns",
    r"synchronously|during th(?:e|is) call",
)
LATER = _phrases(
    r"later\b|asynchronous|whenever|register|background|(?:another|worker|separate|multiple) threads?"
)

_TAG = re.compile(
    r"[@\\](param|returns?|retval|result|brief|note|see|sa|warning|deprecated)\b(\[[^\]]*\])?"
    r"|^[ \t]*@(\w+):|^[ \t]*(Returns?):",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n")
_MAX_SENTENCE = 600


def sentences(text: str) -> list[str]:
    split = (" ".join(each.split())[:_MAX_SENTENCE] for each in _SENTENCE_END.split(text))
    return [each for each in split if each]


def saying(phrases: re.Pattern[str], texts: Iterable[str]) -> str:
    """The first of these sentences that has one of the phrases."""
    return next((each for each in texts if phrases.search(each)), "")


@dataclass(frozen=True)
class Doc:
    """A comment's sentences: the general ones, each parameter's, and those about the result."""

    general: list[str]
    params: dict[str, list[str]]
    returns: list[str]

    @property
    def whole(self) -> list[str]:
        return [*self.general, *(each for texts in self.params.values() for each in texts), *self.returns]


def read(comment: str) -> Doc:
    tags = list(_TAG.finditer(comment))
    doc = Doc(sentences(comment[: tags[0].start()] if tags else comment), defaultdict(list), [])
    for tag, end in zip(tags, [*(each.start() for each in tags[1:]), len(comment)], strict=False):
        text = comment[tag.end() : end].strip()
        if tag[1] == "param" and (named := re.match(r"\W*(\w+)\W?(.*)", text, re.DOTALL)):
            doc.params[named[1]] += sentences(f"{tag[2] or ''} {named[2]}")
        elif tag[3]:
            doc.params[tag[3]] += sentences(text)
        elif tag[4] or (tag[1] or "").startswith("re"):
            doc.returns.extend(sentences(text))
        elif tag[1] not in ("see", "sa"):
            doc.general.extend(sentences(text))
    if not doc.returns:
        doc.returns.extend(each for each in doc.general if re.search(r"\b[Rr]eturn", each))
    return doc


def mentions(comments: Iterable[str], names: Collection[str]) -> dict[str, list[str]]:
    """For each name, the sentences of any comment that write it as a call."""
    found: dict[str, list[str]] = defaultdict(list)
    for sentence in (each for comment in comments if "()" in comment for each in sentences(comment)):
        for name in dict.fromkeys(re.findall(r"(\w+)\(\)", sentence)):
            if name in names:
                found[name].append(sentence)
    return found
