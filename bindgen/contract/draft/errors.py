"""How the library reports failure, and which functions do."""

import re
from collections import Counter
from functools import cached_property

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.guess import FUNCTION, RESULT, Section, Sheet, Values
from bindgen.contract.draft.survey import Call, is_character, is_integer, is_number, record_of
from bindgen.contract.draft.types import Types
from bindgen.model import ctype as c
from bindgen.model.header import Constant

_OK = re.compile(r"(?:^|_|(?<=[a-z])(?=[A-Z]))(?i:ok|okay|success|succeeded|no_?err(?:or)?|err(?:or)?_none)$")
_FAULT = re.compile(r"ERR|FAIL|FATAL|INVALID|NOMEM|NOT_?FOUND")
_END = re.compile(r"\b[A-Z]\w*_(?:ITEROVER|DONE|END|EOF|NO_MORE\w*|STOP_ITERATION)\b")
_STATUS_TYPES = v.among("status error err errors result res code ret rc errno retcode return")
_QUESTIONS = v.among("is has can exists contains equal equals matches")
_ACTIONS = v.among(
    "set add open create init initialize bind exec append insert remove reset load save update"
)
_ACTIONS |= v.among("prepare connect flush enable register push start begin configure sync")
_AMOUNTS = v.among(
    "count size length len num bytes index step next read write version sizeof cmp compare get"
)
_FAILS = re.compile(r"\b(?:error|fail|success)|\bE[A-Z]{4,}\b", re.IGNORECASE)
_WHEN = r"(?:on|for|if|upon|indicates|means|in case of) (?:\w+ ){0,3}?"
_ZERO_IS_GOOD = re.compile(
    rf"(?<![-\w])(?:0|zero)\W+(?:{_WHEN}(?:success|ok\b|no error)|or (?:an? )?(?:error|-1|negative))"
    r"|success\w*\W+(?:returns? |is |with )(?:0|zero)\b",
    re.IGNORECASE,
)
_ONE_IS_GOOD = re.compile(
    rf"(?<![-\w])(?:(?:1|true|non.?zero)\W+{_WHEN}succe"
    r"|(?:0|zero|false) (?:on|for|upon) (?:an? )?(?:err|fail)|false in case of)",
    re.IGNORECASE,
)
_ANY_IS_BAD = re.compile(rf"non.?zero (?:error|(?:value )?{_WHEN}(?:error|fail))", re.IGNORECASE)
_NEGATIVE = re.compile(r"(?<![\w)])-1\b|negative|< ?0|less than (?:0|zero)", re.IGNORECASE)
_POSITIVE = re.compile(r"(?<![-\w])1\b|\b(?:positive|true|number of)\b|> ?0", re.IGNORECASE)
_AMOUNT = re.compile(r"\b(?:number|count|length|size|index|position|amount|bytes|level|id)\b", re.IGNORECASE)
_TESTS = ("iserror", "iserr", "failed")
_ORDERS = v.among("cmp compare strcmp ncmp")
_MESSAGE = re.compile(
    r"strerror|err(?:or)?_?(?:str|msg|message|name|text|desc)|_error$"
    r"|(?:status|result|code)_?(?:to_?)?(?:str|message|name|text)"
)


class Conventions:
    """`sections` holds those that functions have been given so far."""

    def __init__(self, types: Types) -> None:
        self._types, self._calls, self._header = types, types.survey.calls, types.survey.header
        self.sections: dict[str, Section] = {}
        self._names: dict[str, str] = {}

    def guess(self, call: Call, sheet: Sheet) -> None:
        result = call.result.type
        if sheet.values(RESULT).get("owned"):
            self._use(
                sheet,
                "null",
                {"null": True},
                "A function that makes a handle gives NULL when it cannot",
                None,
            )
        elif call in self._explainers or not is_number(result) or isinstance(c.resolved(result), c.Float):
            return
        elif not (self._by_test(call, sheet) or self._by_type(call, sheet)):
            self._by_comment(call, sheet)

    def _use(
        self, sheet: Sheet, wanted: str, values: Values, evidence: str, code: c.CType | None, **more: object
    ) -> None:
        if (name := self._names.get(repr(values))) is None:
            taken = sum(each.startswith(wanted) for each in self.sections)
            name = f"{wanted}{taken + 1}" if taken else wanted
            self._names[repr(values)] = name
            if messages := self._messages(code) if "code" not in values else []:
                values = {
                    **values,
                    "message": messages if len(messages) > 1 else messages[0],
                    "optional": True,
                }
                evidence += ". The functions in `message` are named as giving an error's text"
            self.sections[name] = Section("errors", name, values, evidence)
        why = "Its comment, name or outputs show that it can fail"
        sheet.guess(FUNCTION, why if code else "It makes a handle", errors=name, **more)

    def _by_test(self, call: Call, sheet: Sheet) -> bool:
        """A function such as `is_error(code)` says which results of its parameter's type are failures."""
        for test in self._tests:
            tested, family = test.params[0].type, re.sub(r"(?i)is_?err.*|failed", "", test.name)
            same = tested == call.result.type or (
                call.name.startswith(family)
                and set(c.alias_names(call.result.type)[:1]) & set(c.alias_names(tested))
            )
            if same and not call.has(("sizeof",)) and call.params and test is not call:
                values = {"success": f"!{test.name}(result)", "keep_result": True}
                self._use(
                    sheet,
                    "checked",
                    values,
                    f"`{test.name}` tells errors from other results",
                    call.result.type,
                )
                return True
        return False

    def _by_type(self, call: Call, sheet: Sheet) -> bool:
        result = call.result.type
        plain = c.resolved(result)
        names = [*c.alias_names(result), *([plain.name] if isinstance(plain, c.EnumType) else [])]
        if not any(
            word in _STATUS_TYPES or word.endswith(("code", "status"))
            for name in names
            for word in v.parts(name)
        ):
            return False
        own = (
            [self._header.constants[each] for each in self._header.enums[plain.name].members]
            if isinstance(plain, c.EnumType)
            else self._codes
        )
        good = next((each for each in own if _OK.search(each.name)), None)
        asks = call.words[-1:] and call.words[-1] in _STATUS_TYPES | {"errcode"}
        if good and not asks:
            values = [each.value for each in own if isinstance(each.value, int)]
            if good.value == 0 and min(values) < 0 < max(values) and isinstance(plain, c.EnumType):
                self._use(
                    sheet,
                    "status",
                    {"success": "result >= 0", "keep_result": True},
                    f"`{names[0]}` has `{good.name}`, and negative errors",
                    result,
                )
            else:
                self._use(
                    sheet,
                    "status",
                    {"ok": good.name},
                    f"`{names[0]}` is named as a status, and `{good.name}` as success",
                    result,
                    **self._ending(call, sheet),
                )
        return bool(good)

    def _by_comment(self, call: Call, sheet: Sheet) -> None:
        result, said = call.result.type, call.doc.returns
        integer, good, question = c.resolved(result), self._good, _is_question(call, sheet)
        owes = any(each.values.get("out") and each.is_ownership for each in sheet.guesses.values())
        zero, one = prose.saying(_ZERO_IS_GOOD, said), prose.saying(_ONE_IS_GOOD, said)
        if isinstance(integer, c.Bool) or (one and not zero):
            if not question and not call.has(_AMOUNTS - {"get"}) and (owes or one):
                values = {"success": "result > 0", "keep_result": False}
                more = {"keep_result": True} if prose.saying(_AMOUNT, said) else {}
                self._use(sheet, "truth", values, "Comments say that 1 or true is success", None, **more)
            return
        if not isinstance(integer, c.Int) or not integer.signed or integer.size < 4 or call.has(_ORDERS):
            return
        codes = [self._header.constants.get(word) for each in said for word in re.findall(r"\w+", each)]
        coded = any(
            each is good or (isinstance(each.value, int) and each.value < 0) for each in codes if each
        )
        fails = coded or prose.saying(_FAILS, said)
        negative = prose.saying(_NEGATIVE, said) or (self._negative and not prose.saying(_ANY_IS_BAD, said))
        silent = not c.alias_names(result) and not said and (self._negative or (good and not self._has_true))
        acts = silent and not question and (_gives(sheet) or (call.has(_ACTIONS) and not call.has(_AMOUNTS)))
        if question and integer.name == "int":
            sheet.guess(RESULT, "It is named as a question", boolean=True)
        if negative and (fails or acts or (owes and self._negative)):
            self._by_sign(
                call, sheet, plain=not question and _says_nothing_more(call, sheet, bool(zero or acts))
            )
        elif owes or (not question and (zero or acts or (good and good in codes and not call.has(_AMOUNTS)))):
            evidence = f"`{good.name}` is 0" if good else "0 is success, as comments say or as is usual"
            values = {"ok": good.name if good else 0}
            self._use(sheet, "status", values, evidence, result, **self._ending(call, sheet))

    def _by_sign(self, call: Call, sheet: Sheet, *, plain: bool) -> None:
        """A negative result is an error. Any other is returned, unless it is `plain` success."""
        values: Values = {"success": "result >= 0", "keep_result": False}
        name, evidence = "status", "Comments say that a negative result is an error"
        if self._negative:
            evidence = f"Error codes such as `{self._negative}` are negative"
        elif any("errno" in each for each in call.doc.returns):
            name, evidence, values["code"] = "errno", "Comments say that a failure sets errno", "errno"
        more = self._ending(call, sheet) or ({} if plain else {"keep_result": True})
        self._use(sheet, name, values, evidence, call.result.type, **more)

    def _ending(self, call: Call, sheet: Sheet) -> Values:
        """A `next` function whose comment names the code that ends the iteration."""
        codes = [
            name for each in call.doc.whole for name in _END.findall(each) if name in self._header.constants
        ]
        return {"end": codes[0]} if codes and _gives(sheet) and call.has(("next",)) else {}

    @cached_property
    def _good(self) -> Constant | None:
        """What plain integers give for success, and so no member of an enum that functions give."""
        results = (c.resolved(each.result.type) for each in self._calls.values())
        enums = {each.name for each in results if isinstance(each, c.EnumType)}
        taken = {member for name in enums for member in self._header.enums[name].members}
        good = next((each for each in self._codes if _OK.search(each.name) and each.value == 0), None)
        return good if good and good.name not in taken else None

    @cached_property
    def _has_true(self) -> bool:
        """Whether the library has a name for true, which its plain integers may then mean."""
        return any(name.endswith("_TRUE") for name in self._header.constants)

    @cached_property
    def _codes(self) -> list[Constant]:
        """The integer constants that lie near one that is named as success, or else all of them."""
        numbers = [
            each
            for each in self._header.constants.values()
            if isinstance(each.value, int) and c.integer_of(each.type)
        ]
        good = min(
            (each for each in numbers if _OK.search(each.name) and each.value == 0),
            key=lambda each: len(each.name),
            default=None,
        )
        start = numbers.index(good) if good else 0
        return [good, *numbers[max(0, start - 4) : start + 24]] if good else numbers

    @cached_property
    def _negative(self) -> str:
        """One of the error codes, if most are negative."""
        faults = [each for each in self._codes if _FAULT.search(each.name) and each.value]
        signs = Counter(isinstance(each.value, int) and each.value < 0 for each in faults)
        return (
            next(each.name for each in faults if isinstance(each.value, int) and each.value < 0)
            if signs[True] > signs[False]
            else ""
        )

    @cached_property
    def _tests(self) -> list[Call]:
        named = (
            each
            for each in self._calls.values()
            if "".join(v.parts(each.name)[1:]) in _TESTS or "".join(each.words) in _TESTS
        )
        return [each for each in named if len(each.params) == 1 and is_integer(each.params[0].type)]

    @cached_property
    def _explainers(self) -> list[Call]:
        named = (each for each in self._calls.values() if len(each.params) <= 1)
        return [
            each
            for each in named
            if _MESSAGE.search("_".join(("", *v.parts(each.name)[1:])))
            or set(each.words) == {"error", "last"}
        ]

    def _messages(self, code: c.CType | None) -> list[str]:
        """Expressions for an error's text: from a handle, from the thread, and from the code."""
        found: list[tuple[int, str]] = []
        for call in self._explainers:
            record = self._header.records.get(record_of(call.result.target) or "")
            texts = (
                [each.name for each in self._header.members(record) if each.name in ("message", "msg")]
                if record
                else []
            )
            if texts and not call.params:
                found.append((1, f"{call.name}() ? {call.name}()->{texts[0]} : NULL"))
            elif not is_character(call.result.target) or not (
                call.result.const or call.has(("strerror", "message"))
            ):
                continue
            elif not call.params:
                found.append((1, f"{call.name}()"))
            elif handle := self._types.handles.of(call.params[0].type):
                found.append((0, f"{call.name}({handle.key})"))
            elif code and c.resolved(call.params[0].type) == c.resolved(code):
                found.append((2, f"{call.name}(status)"))
        found.sort(key=lambda each: each[0])
        general = next((index for index, (rank, _) in enumerate(found) if rank), len(found))
        return [text for _, text in found[: general + 1]]


def _gives(sheet: Sheet) -> bool:
    return any(each.values.get("out") for each in sheet.guesses.values())


def _is_question(call: Call, sheet: Sheet) -> bool:
    """`size_is_set` is one, and `set_is_empty` is not."""
    first = call.has(_QUESTIONS | _ACTIONS)
    return first in _QUESTIONS and not _gives(sheet)


def _says_nothing_more(call: Call, sheet: Sheet, zero_is_success: bool) -> bool:
    """Whether a result that is no error is always 0, and so not worth returning."""
    said = call.doc.returns
    fills = any("bytes" in sheet.values(each.position) and not each.const for each in call.params)
    if fills or prose.saying(_POSITIVE, said):
        return False
    starts_with_zero = any(re.match(r"\W*(?:0|zero)\b", each, re.IGNORECASE) for each in said)
    return zero_is_success or (starts_with_zero and not prose.saying(_AMOUNT, said))
