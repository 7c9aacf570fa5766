"""Signs that a function frees an argument, takes it over, or keeps a pointer to it.

A handle argument needs no rule, so such a function would be safe unless the draft said otherwise.
"""

import re
from collections.abc import Mapping

from bindgen.contract.draft import prose
from bindgen.contract.draft import vocabulary as v
from bindgen.contract.draft.guess import Sheet, Values
from bindgen.contract.draft.handles import Handle
from bindgen.contract.draft.survey import Call, Value, is_byte, is_number
from bindgen.contract.draft.types import Types
from bindgen.model import ctype as c

_TAKEN = (
    "Frees_ptr",
    "Post_invalid",
    "Post_ptr_invalid",
    "ownership_takes",
    "cf_consumed",
    "ns_consumed",
    "os_consumed",
)
_ENDS = v.among("shutdown terminate term quit exit finish end done")
_ASKS = v.among("get is has size version")
_OPENS = v.among("open load save input source reset continue")
_TAKES = v.among("take steal snatch adopt give consume move own owned transfer into")
_MOVES = v.among("move into consume")
_OWNS = re.compile(
    r"(?i)_*(?:(?:take|transfer)_?)?own(?:s|ed|ership)?(?:_|$)"
    r"|(?:auto_?)?(?:free|close)_?(?:src|dst|io|it|me)?$"
)
_COPYING = v.among("copy dup add append write update put insert push")
_PRECAUTION = "Nothing says that C copies it, so it is kept with the handle"
_LAZY = v.among("parser reader lexer scanner tokenizer iterator iter stream cursor view source input")
_CONTENT = v.among("input source src text json xml buf buffer mem memory str string content")


def is_implicit(types: Types, call: Call) -> bool:
    """Whether the draft has the package call it, and so keeps it from the package's users."""
    first = call.params[0] if call.params else None
    handle, struct = (types.handles.of(first.type), types.structs.of(first.target)) if first else (None, None)
    return bool((handle and call in (handle.free, handle.retain)) or (struct and struct.implicit is call))


def check_freeing(types: Types, call: Call, sheet: Sheet) -> None:
    arguments = types.handles.arguments(call)
    if not call.params:
        ends = call.has(v.FREES | _ENDS) or (call.has(v.EMPTIES) and call.has(("static", "global", "all")))
        if ends and not call.result.target and not call.has(_ASKS):
            sheet.distrust("it may free what the whole library uses, under handles that are open")
        return
    said = _of_arguments(types, call)
    marked = next(((value, mark) for value in call.params if (mark := value.mark(*_TAKEN))), None)
    value, quote = (arguments[0][0] if arguments else None), ""
    if marked:
        value, quote = marked[0], marked[1].written
        doubt = "an annotation says that it frees or takes over an argument"
    elif call.has(v.FREES) or (arguments and _may_end(types, call, arguments)):
        doubt = "its name suggests that it frees an argument, which would then be freed twice"
    elif any(each.target for each in call.params) and (
        (quote := prose.saying(prose.TAKES_OVER, said)) or _may_take(types, call)
    ):
        value = arguments[-1][0] if arguments else None
        doubt = "it may take over an argument, which would then be freed twice"
    elif any(not each.const for each, _ in arguments) and (quote := prose.saying(prose.FREES_IT, said)):
        doubt = "its comment speaks of freeing, and may mean an argument"
    elif arguments and _reads_lent_memory(call, arguments[0][1]):
        value, doubt = None, "it may trust a length of memory that another function lends"
    elif arguments and _restarts(types, call, arguments[0][1]):
        value, doubt = None, "it may prepare memory of the caller's, whose size C trusts"
    elif (
        len(call.params) == len(arguments) == 1
        and call.words[-1:]
        and call.words[-1] in v.RETAINS
        and not call.result.target
    ):
        value, doubt = None, "it may add a reference that nothing would release"
    else:
        return
    sheet.distrust(doubt, quote)
    if value and types.handles.of(value.type):
        sheet.guess(value.position, doubt, consumed="always")


def _is_property(call: Call, verb: str) -> bool:
    """Whether a verb is only the end of a noun, as in `get_line_join`."""
    before = call.words[: call.words.index(verb)]
    return "get" in before[:-1] and "and" not in before and verb not in v.DESTRUCTORS


def _may_take(types: Types, call: Call) -> bool:
    """By its name, by a switch such as `take_ownership`, or as it may close another's stream."""
    pointers, arguments = [each for each in call.params if each.target], types.handles.arguments(call)
    verb = call.has(_TAKES)
    moves = verb in _MOVES and verb != call.words[-1] and len(pointers) == 1 and not call.result.target
    if (verb and not moves) or any(is_number(each.type) and _OWNS.match(each.name) for each in call.params):
        return True
    if len({each for _, each in arguments}) < 2 or call.has(("dump", "print")):
        return False
    streams = (each for value, each in arguments if each.words & v.STREAMS and not value.const)
    return any(each.free and each.free.has(("close",)) and each.words - set(call.words) for each in streams)


def _reads_lent_memory(call: Call, handle: Handle) -> bool:
    """As `parse_buffer(parser, length)` does after `get_buffer(parser, length)`."""
    if call.words[-1:] != ("buffer",) or any(each.target for each in (call.result, *call.params[1:])):
        return False
    lent = (each.result for each, _ in handle.takers if each.words[-1:] == ("buffer",))
    sized = any(each.is_length for each in call.params)
    return sized and any(is_byte(each.target) and not each.const for each in lent)


def _restarts(types: Types, call: Call, handle: Handle) -> bool:
    """An `init` of a hidden struct whose size depends on its settings, as a `size` function shows."""
    if not handle.opaque or not call.has(v.STARTS) or handle.rest(call, v.STARTS):
        return False
    names = {each.name for each in call.params if is_number(each.type)} - {""}
    return any(
        each.has(("size", "sizeof")) and each.params and names >= {param.name for param in each.params}
        for each in types.survey.calls.values()
    )


def _gives(types: Types, call: Call) -> bool:
    return bool(call.result.target) or any(
        each.target and not each.const and not types.handles.of(each.type) for each in call.params
    )


def _may_end(types: Types, call: Call, arguments: list[tuple[Value, Handle]]) -> bool:
    """Verbs such as `delete` end a handle when nothing else in the call could be their object."""
    handle = arguments[0][1]
    verbs = v.MAY_FREE | (frozenset() if handle.free else v.EMPTIES)
    if not (verb := call.has(verbs)) or _is_property(call, verb):
        return False
    if len(call.params) == 1:
        rest = handle.rest(call, verbs)
        # The type may go by another noun, which its `free` function shares.
        freed = (handle.rest(each, v.FREES) for each, _ in handle.takers if each.has(v.FREES))
        return verb == call.words[-1] or not rest or verb in v.DESTRUCTORS or rest in freed
    is_noun = verb in types.handles.nouns
    has_object = any(each.const and not types.handles.of(each.type) for each in call.params)
    return (
        not is_noun
        and not has_object
        and verb != "put"
        and not handle.rest(call, verbs)
        and verb == call.words[-1]
    )


def check_keeping(types: Types, call: Call, sheet: Sheet) -> None:
    arguments = types.handles.arguments(call)
    makes = any(each.values.get("owned") for each in sheet.guesses.values())
    carriers = {guess.values.get("user_data") for guess in sheet.guesses.values()}
    holder = arguments[0][0] if arguments else None
    keeper = "result" if makes else holder and holder.key
    for value in call.params:
        rule, handle = sheet.values(value.position), types.handles.of(value.type)
        if not value.target or c.callee_of(value.type) or value.mark("noescape") or value.key in carriers:
            continue
        if (
            rule.keys() & {"out", "consumed"}
            or (handle and makes)
            or not (rule or handle or types.structs.of(value.target))
        ):
            continue
        if value is holder:
            if len(arguments) == 1 and _installs(call):
                sheet.distrust("C may keep the handle after it has been closed")
            continue
        about = [each for each in call.about(value) if not _of_result(call, each, value)]
        copied = [each for each in about if prose.COPIED.search(each) and not prose.KEPT.search(each)]
        mark = value.mark("ownership_holds")
        quote = mark.written if mark else prose.saying(prose.KEPT, about)
        released = any(
            value.name and re.search(rf"{value.name}\W+(?:can|may) be (?:freed|released)", each)
            for each in copied
        )
        if released and not mark:
            continue
        usual = not quote and not copied and _may_keep(types, call, sheet, value, makes)
        if usual and value.const and makes and _can_keep_input(types, call, rule):
            sheet.amend(value.position, _PRECAUTION, retained_by="result")
        elif quote or usual:
            sheet.distrust("C may keep a pointer to an argument, which would be freed too early", quote)
            if keeper:
                sheet.amend(value.position, "C may keep it", retained_by=keeper)
        elif not copied and not makes and _is_stored_text(types, call, rule):
            sheet.amend(value.position, _PRECAUTION, retained_by=keeper)


def _can_keep_input(types: Types, call: Call, rule: Values) -> bool:
    """Whether to keep what is parsed with what is made of it, which is right whether or not C needs that."""
    made = types.handles.of(call.result.type)
    eager = call.has(v.EAGER) and not call.has(v.SHARES) and not _is_lazy(types, call)
    return bool(eager and "bytes" in rule and made and not made.retain)


def _of_result(call: Call, sentence: str, value: Value) -> bool:
    named = value.name and re.search(rf"\b{re.escape(value.name)}\b", sentence)
    return (
        not named and bool(call.result.target) and re.search(r"\breturn", sentence, re.IGNORECASE) is not None
    )


def _may_keep(types: Types, call: Call, sheet: Sheet, value: Value, makes: bool) -> bool:
    """Without a comment either way, this goes by what is usual for each kind of argument."""
    rule, stores = sheet.values(value.position), call.has(v.KEEPS)
    if handle := types.handles.of(value.type):
        peer = types.handles.arguments(call)[0][1] is handle
        if value.const and handle.words and all(word.endswith(("options", "opts")) for word in handle.words):
            return bool(call.has(v.KEEPS - _COPYING))
        if value.const or (types.handles.is_context(handle) and not peer):
            return bool(stores)
        return bool(stores or call.has(("new",))) or not call.has(v.READS | v.COPIES)
    if call.has(v.SHARES - types.handles.nouns):
        return True
    if rule.keys() & {"bytes", "length"} or value.count:
        if "items" in rule or types.handles.of(value.target):
            return bool(stores or (makes and "items" not in rule)) and not call.has(v.COPIES)
        if rule.get("string") and not _is_lazy(types, call):
            return False
        sets_up = stores or (types.handles.arguments(call) and call.has(_OPENS))
        return bool(makes or sets_up) and not (value.const and call.has(_COPYING))
    if rule.keys() & {"string", "path"}:
        twin = re.sub(r"(?<![a-z])set(?![a-z])", "copy", call.name)
        if twin != call.name and twin in types.survey.calls:
            return True
        content = value.words & _CONTENT or call.has(_CONTENT) or not value.name
        return bool((makes or stores) and "string" in rule and content) and _is_lazy(types, call)
    struct = types.structs.of(value.target)
    if struct and struct.form == "options":
        return False
    if struct and struct.form != "plain":
        return bool(call.has(v.KEEPS - _COPYING)) or (makes and _is_lazy(types, call))
    return not value.const and bool(call.has(("set", "register", "bind", "attach", "watch", "link")))


def _is_lazy(types: Types, call: Call) -> bool:
    """Whether it sets up something that reads its input bit by bit, in later calls."""
    values = (call.result, *call.params)
    handles = filter(None, (types.handles.of(each.type) or types.handles.of(each.target) for each in values))
    return bool(call.has(_LAZY)) or any(each.words & _LAZY or each.starter for each in handles)


def _of_arguments(types: Types, call: Call) -> list[str]:
    """The sentences that may say what becomes of an argument, and not of what the call gives."""
    subject = re.compile(
        rf"{call.name}\(\)\W* (?:\w+ ){{0,2}}(?:frees|destroys|releases|closes|deallocates)\b"
    )
    said = [each for value in call.params if value.target for each in call.about(value)] + call.result.said
    gives = _gives(types, call)
    return [
        each
        for each in dict.fromkeys([*said, *filter(subject.search, call.mentioned)])
        if not (gives and prose.BORROWED.search(each) and not prose.TAKES_OVER.search(each))
        and not (gives and prose.CALLER_FREES.search(each) and not re.search(r"\b(?:frees|takes)\b", each))
    ]


def _installs(call: Call) -> bool:
    """Whether it is named as giving its one handle to the library as a whole."""
    chooses = call.has(("set", "make", "use")) and call.has(("default", "current", "global", "active"))
    return (
        len(call.params) <= 2
        and bool((chooses and len(call.params) == 1) or call.has(("register", "install")))
        and not any(each.target for each in call.params[1:])
    )


def _is_stored_text(types: Types, call: Call, rule: Values) -> bool:
    """A property or an item. C nearly always copies these, and if it does, keeping one only costs memory."""
    arguments = types.handles.arguments(call)
    if not rule.keys() & {"string", "path"} or len(arguments) != 1 or arguments[0][0].const:
        return False
    handle = arguments[0][1]
    is_property = call.has(("set",)) and len(call.params) == 2
    is_item = call.has(("add", "insert", "register")) and not types.handles.is_context(handle)
    return bool(handle.free and not handle.retain and (is_property or is_item))


def check_emptying(types: Types, sheets: Mapping[str, Sheet]) -> None:
    """To clear or reset a handle may free what has been made in it, as it does in an arena."""
    for made in types.handles.found.values():
        for call, value in made.givers:
            rule = sheets[call.name].values(value.position)
            if sheets[call.name].doubt or "depends_on" not in rule or "retain" in rule:
                continue
            for parent in (each for _, each in types.handles.arguments(call) if each is not made):
                for other, taken in parent.takers:
                    if other.has(v.EMPTIES) and not taken.const and not parent.rest(other, v.EMPTIES):
                        sheets[other.name].distrust(
                            "it may free what other handles, made from this one, point to"
                        )
