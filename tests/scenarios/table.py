"""The scenarios. Each value was worked out from the fixture's C source.

A program runs one library's scenarios in this order, on the safe layer unless a step says "raw", and prints
`name=value|value|...` in UTF-8 for each. Steps use C names without `kit_`, and each step that ends in `?`
gives one value:

- A number is in decimal, unsigned where C's is; a floating-point one has two decimals.
- A boolean is `true` or `false`, an absent value `none`, and a call that returns nothing `ok`.
- A list, bytes, a record or several outputs are their parts with commas between them.
- An enum member or flag is its C value.
- The package's error is `error:CODE:MESSAGE`.
- `refused` is any exception, error value or panic that the safe layer raises without calling C.
- `thrown` is the exception or panic that a callback raised with the text `boom`, surfacing from the call.

Each kit scenario runs in a manager of its own, or a block. After closing that, the program prints
`name.live=N` with what `kit_live` gives, which must be 0. `store(1, 2)` is `store_open("s")`, then
`store_put` of each number. `box(n)` is `box_new(n)`. In Rust, to close is to drop.
"""

from dataclasses import dataclass, field

# The compiler refuses the steps, so nothing is left to check when the program runs.
REJECTED = "rejected"
# The language has no such thing, and prints nothing.
INAPPLICABLE = None


@dataclass(frozen=True)
class Scenario:
    name: str
    steps: str
    values: str
    instead: dict = field(default_factory=dict)

    def expected(self, language):
        return self.instead.get(language, self.values)


def _(name, steps, values, **instead):
    return Scenario(name, steps, values, instead)


VALUES = (
    _("init", "starts()? add(2, 3)? add(-7, 3)? starts()?", "1|5|-4|1"),
    _("scalars", "mix(-1, -300, 5000000000, 0.5, 0.25, true)?", "4999999700.75"),
    _("unsigned", "flip8(5)? flip16(5)? flip32(5)? flip64(5)? flip8(250)? flip32(4294967290)?",
      "250|65530|4294967290|18446744073709551610|5|5"),
    _("truth", "exactly_one(true, false)? exactly_one(true, true)?", "true|false"),
    _("defaults", "scale(4, 3, true)? scale(4)? greet()? color_name()?",
      "-12|40|hello, nobody|blue", rust=INAPPLICABLE),
    _("outputs", "divide(17, 5)? split(-2.75)? bump(40, 2)? scale(4, 3, true)?", "3,2|-0.75|42|-12"),
    _("conditions", "divide(1, 0)? prime(4)? prime(5)? prime(-1)?", "refused|11|refused|refused"),
    _("declared", "config_swap(8)? config_swap(0)? config_round(-1.5)? clamp(12, 0, 9)?", "0|8|-2|9"),
    _("table", 'table_triple(14)? table_measure("four")?', "42|4"),
    _("layers", "risky_looking()? b = box(6); raw kit_box_value(asRaw(b))? p = intoRaw(b); live()? "
      "box_value(fromRaw(p))?", "1|6|1|6"),
    _("enums", "next_color(RED)? u = next_color(BLUE); u? next_color(u)? color_name(GREEN)? color_name(u)? "
      "unit_symbol(IN_INCHES)?", "1|6|7|green|refused|in"),
    _("flags", "m = toggle_write(READ and RUN); m? m has WRITE? toggle_write(m)?", "7|true|5"),
    _("text", 'length("grüß 𝄞")? length("")? length of 100000 "é"? length("a\\0b")? count_zeros("a\\0b\\0")?',
      "11|0|200000|refused|2"),
    _("text_results", 'spell(1)? spell(2)? greet("hé", "Zoë")? greet("hi", none)? shout("añb")? '
      "a = decimal(12); b = decimal(34); a? b?", "one|none|hé, Zoë|hi, nobody|AñB|12|34"),
    _("utf16", 'count_units("é𝄞")? wide_text()?', "3|é𝄞"),
    _("text_lists", 'join(["a", "é", ""])? join([])? poles()?', "a+é+||north,south"),
    _("size_query", "stars(3)? stars(0)? the length of stars(5000)? primes()?", "***||5000|2,3,5,7,11"),
    _("arrays", "sum([1, -2, 2147483647, 4])? sum([])? sum_floats([0.5, 1.25])? sum_to_zero([4, 5])? "
      "sum_bytes([1, 255])?", "2147483650|0|1.75|9|256"),
    _("lengths", "sum_three([1, 2, 3])? dot([1, 2], [3, 4])? dot([1, 2], [3])? trace([1, 2, 3, 4], 2)? "
      "trace([1, 2, 3], 2)?", "6|11.00|refused|5.00|refused"),
    _("buffers", "b = 3 bytes; fill(b, 254); b? squares(2)? squares(9)? countdown(3)? countdown(0)?",
      "254,255,0|1,4|1,4,9,16|3,2,1|"),
)  # fmt: skip

ERRORS = (
    _("status", "status_fail(0)? status_fail(1)? status_fail(77)? status_keep(0)? status_echo(2)? "
      "status_plain(2)?", "ok|error:1:invalid|error:77:unknown|0|2|2"),
    _("error_kinds", "status_fail(2) is Busy? status_fail(3) is Missing? status_fail(1) is Busy?",
      "true|true|false"),
    _("last_error", 'parse("42")? parse("é")? box_value(box_parse("7"))? box_parse("x")? root(17)? root(-1)?',
      "42|error:1:not a number: é|7|error:1:not a number: x|4|error:1:negative"),
    _("error_outputs", "halve(8)? halve(7)? check_even(2)? check_even(3)? attempt(0)? attempt(9)?",
      "4|error:1:invalid|ok|error:1:3 is odd|ok|error:9:fault 9"),
    _("errno", 'file_size("/dev/null")? the code of the error of file_size("/no/such/é")?', "0|2"),
    _("handle_message", 'store_open("")? live()? s = store(1, 2, 3, 4); store_put(s, 5)?',
      "error:1:a store needs a name|0|error:2:s is full"),
    _("answers", "s = store(7, -1); store_get(s, 0)? store_get(s, 2)? c = cursor_open(s); cursor_step(c)? "
      "cursor_step(c)? cursor_step(c)?", "7|none|true|error:1:negative row|false"),
    _("iterator", "all of cursor_next(cursor_open(store(3, 1, 2)))? the same of store()? "
      "the same of store(3, -1)?", "3,1,2||error:1:negative row"),
)  # fmt: skip

STRUCTS = (
    _("plain_struct", "point_scale({2, 1.25}, 3)?", "6,3.75"),
    _("record_in", 'recipe_describe({"pie", "hot", [1, 2], {5, 0}, "XYZ"})? '
      'recipe_describe({"", none, [], {0, 0}, ""})? the first again, with the code "TOOLONG"?',
      "pie/hot/3/5/XYZ|/-/0/0/|refused"),
    _("record_out", "r = recipe_load(); live()? r.title? r.note? r.amounts? r.origin? r.code?",
      "0|soup|none|2,3,4|1,2.50|AB"),
    _("options", 'options_describe(the defaults)? the same with height 5 and title "é"? '
      "the defaults with adjust = x -> x + 1?", "untitled:80x24|é:80x5|untitled:81x24"),
    _("slices", "slice_sum([1, 255])? slice_sum([])? slice_sample()?", "256|0|1,2,250"),
    _("cursors", "source = [1, 2, 3, 4, 5]; sink = 3 bytes; pump(sink, source)? sink's bytes? "
      "source's position? sink = 3 bytes; pump(sink, source)? sink's position? source's position?",
      "2|2,3,4|3|0|2|5"),
    _("union", "token_describe(token_sample(n))? for n = 0, 1, 2; token_sample(9) fails? "
      'token_describe(the word "é")?', "nothing|number:2.5|word:hi|true|word:é"),
)  # fmt: skip

HANDLES = (
    _("handles", "b = box(5); box_value(box_copy(b))? box_value(box_same(b))? box_value_or(b, 1)? "
      "box_value_or(none, 1)? box_equal(b, b)? box_value(box_zero())?", "5|5|5|1|true|0"),
    _("operators", "a = box(5); b = box(2); with operators where there are any: box_value(a + b)? "
      "box_value(-a)? a[2]? a[32]?", "7|-5|1|refused"),
    _("handle_lists", "total([box(1), box(2)])? total([])? box_value of each of box_neighbours(box(5))?",
      "3|0|4,6"),
    _("consumed", "a = box(1); box_absorb(a, box(2))? box_value(a)? box_absorb(a, box(-1))? live()?",
      "ok|3|error:1:invalid|1"),
    _("consumed_on_success", "a = box(1); box_try_absorb(a, box(2))? n = box(-1); box_try_absorb(a, n)? "
      "box_value(n, which Rust gets back with the error)? live()?", "ok|error:1:invalid|-1|2"),
    _("use_after_consume", "a = box(1); b = box(2); box_absorb(a, b); box_value(b)? box_absorb(a, a)?",
      "refused|refused", rust=REJECTED),
    _("references", "s = store(); a = store_atom(s); atom_references(a)? close s; atom_references(a)? "
      "atomic_add(a, 3)?", "2|1|3"),
    _("retained", 'b = box(4); s = store(); store_watch(s, b); store_adopt(s, box(6)); store_label(s, "é"); '
      'length("other text"); store_describe(s)? w = window_new([1, 2, 3]); sum([7, 8, 9]); window_sum(w)?',
      "é/4/6|6"),
    _("borrowed", "s = store(); store_put_box(box(12), s); c = cursor_open(s); cursor_step(c); "
      "cursor_row(c)? box_value(cursor_box(c))? cursor_step(c); cursor_box(c)? t = cursor_store(c); "
      "close c; store_name(t)? box_value(store_lid(s))?", "49,50|12|none|s|99"),
    _("fields", 'p = person_new("Zoë", 30); p.name? p.age? p.home?', "Zoë|30|3,4.50"),
    _("allocated", "t = tally_init(10); tally_add(t, 1)? move t into a list; tally_add(t, 2)?", "11|13"),
)  # fmt: skip

CALLBACKS = (
    _("callbacks", "fold(3, x -> x * x)? twice(x -> x * 3, 2)? compose(x -> x + 1, x -> x * 10, 4)? "
      "ask(() -> (4, 2))? on_thread(x -> x + 1, 8)?", "14|18|50|42|9"),
    _("reentry", 'fold(2, x -> fold(3, y -> x * y * length("ab")))? twice(x -> twice(y -> y + 1, x), 0)?',
      "36|4"),
    _("lent", "store_visit(store(4, 5), (name, values, box) -> { name? values? box_value(box)? true })?",
      "s|4,5|2|true"),
    _("once", "defer(x -> x + 1)? defer(x -> 0)? collect garbage; run_deferred(4)? run_deferred(4)?",
      "ok|error:2:busy|5|0"),
    _("forever", 'set_logger(line -> line?); collect garbage; log("é"); set_logger(line -> "2" + line?); '
      'log("b"); set_logger(none); log("c")', "é|2b"),
    _("held", "t = task_new(x -> x * 2); s = store(); store_listen(s, x -> { x? 0 }); collect garbage; "
      "store_put(s, 7); store_listen(s, none); store_put(s, 8); task_run(t, 21)?", "7|42"),
    _("destroyed", "s = store(); store_hook(s, 0, x -> x + 1); store_hook_or_drop(s, 1, x -> x * 2); "
      "collect garbage; store_fire(s, 3)? store_hook(s, 0, x -> x); store_fire(s, 3)? "
      "store_hook(s, 2, x -> x)? store_hook_or_drop(s, 2, x -> x)?",
      "8|6|error:1:no such slot|error:1:no such slot"),
)  # fmt: skip

# The six memory rules. Rust's arena has no tree and no scopes: its handles end with their blocks.
MEMORY = (
    # 1. Ownership
    _("close_order", "m = a manager; box(1) in m; box(2) in a child of m; box(3) in m; record(); close m; "
      "recorded()?", "box2,box3,box1", rust=INAPPLICABLE),
    _("dependents_first", "s = store(); c = cursor_open(s) in another manager; b = box(2); box_shadow(b); "
      "record(); close s; close b; close s; recorded()? cursor_step(c)?",
      "cursor,box99,atom,store,box20,box2|refused", rust=REJECTED),
    _("retainer_first", "s = store(); b = box(4); store_watch(s, b); record(); close b; recorded()?",
      "box99,atom,store,box4", rust=REJECTED),
    _("failing_destructor", "m = a manager; box(1), fuse_new(2) and box(3) in m; record(); close m (in Rust: "
      "drop box 3, call the fuse's close, drop box 1)? recorded()?", "error:2:busy|box3,fuse,box1"),
    # 2. Results
    _("results", "a = box(1); in a scope: { box_add(a, a); live()? }; live()? m = a child manager; "
      "b = box(2) in m; box_add(a, b); close m; live()?", "2|1|1", rust=INAPPLICABLE),
    # 3. Escape
    _("escape", "in a scope: { box(1); b = ret(box(2)) }; box_value(b)? the function form of scope returns "
      "[box(3), box(4)] after box(5); total of those? live()?", "2|7|3", rust=INAPPLICABLE),
    _("escape_dependent", "in a scope: { s = store(); ret(cursor_open(s))? }", "refused", rust=REJECTED),
    # 4. No crash
    _("use_after_close", "b = box(1); close b; close b; box_value(b)? total([b])? s = store(); "
      "l = store_lid(s); close s; box_value(l)?", "refused|refused|refused", rust=REJECTED),
    _("stale_borrow", "c = cursor_open(store(1, 2)); cursor_step(c); b = cursor_box(c); cursor_step(c); "
      "box_value(b)?", "refused", rust=REJECTED),
    _("stale_loan", "store_visit(store(), (_, _, box) -> { keep box; true }); box_value(that box)?",
      "refused", rust=REJECTED),
    _("exclusive", "s = store(1); store_visit(s, _ -> { store_get(s, 0)? store_clear(s)? true }); "
      "store_clear(s)?", "1|refused|ok", rust=REJECTED),
    _("close_in_callback", "s = store(); store_visit(s, _ -> { close s; live()? true }); live()?",
      "7|0", rust=REJECTED),
    _("close_in_flight", "s = store(1); a thread calls store_wait(s); await_waiter(); close s; live()? "
      "wake(); what the thread got? live()?", "4|1|0", rust=REJECTED),
    _("one_thread_at_a_time", "s = store(1); c = cursor_open(s); a thread calls store_wait(s); "
      "await_waiter(); store_put(s, 2)? cursor_step(c)? store_interrupt(s)? what the thread got?",
      "refused|refused|ok|1", rust=REJECTED),
    _("confined", "p = pen_new(); pen_stroke(p)? on another thread, pen_stroke(p)? pen_stroke(p)?",
      "1|refused|2", rust=REJECTED),
    _("across_threads", "b = box(3); on another thread, box_value(b)? a = atom_new(); four threads at once "
      "each call atomic_add(a, 1) 1000 times; atomic_add(a, 0)?", "3|4000"),
    # 5. Backstop
    _("backstop", "detach and forget box(1), and a task_new(x -> x); collect garbage until live() is 0, for "
      "up to 30 seconds; live()?", "0"),
    # 6. Callbacks
    _("throwing", "fold(3, x -> throw)? last_mapped()? twice(x -> throw, 1)? evaluate(call -> throw)? "
      'last_error() contains "boom"? evaluate(call -> call_answer(call, 6))?',
      "thrown|-1|thrown|thrown|true|6"),
    _("released", "Each of these gives whether its function was released (dropped, or collected within 30 "
      "seconds): fold(1, f)? defer(f), run_deferred(0)? store_hook(s, 2, f), which fails? the same of "
      "store_hook_or_drop? store_hook(s, 0, f), then another? store_listen(s, f), then none? "
      "task_new(f), then close it?", "true|true|true|true|true|true|true"),
)  # fmt: skip

KIT = (*VALUES, *ERRORS, *STRUCTS, *HANDLES, *CALLBACKS, *MEMORY)

# Constructs of C that generators get wrong. These steps use the raw layer unless they say "safe".
CONSTRUCTS = (
    _("constants", "CASE_CAST? CASE_ALL_BITS? CASE_TOP? CASE_RATIO? CASE_TEXT?",
      '65534|18446744073709551615|2147483648|1.50|say "grüß" \\u0041 */'),
    _("enumerators", "CASE_BELOW? CASE_ABOVE? CASE_TWICE? CASE_READ? CASE_ALSO_READ?", "-1|4294967296|7|1|1"),
    _("bit_fields", "the size of case_bits? the fields of case_make_bits()? the size of case_span? "
      "the fields of case_make_span()?", "8|-3,32767,200,true|9|2,9223372036854775807"),
    _("layouts", "the size of case_tight? case_pair's alignment? case_line's size and alignment? the sizes "
      "of case_tail, case_views, case_left and case_right?", "17|8|64,64|8,2,16,8"),
    _("members", "a case_tail with the items 1.5 and 2.5: its second item? a case_views with r = 1 and "
      "g = 2: both? a case_left with inner.x = -2: that? a case_right with inner.x = 0.5: that?",
      "2.50|513|-2|0.50"),
    # Java's raw layer has no name for a typedef of an integer, and so no size to print for it.
    _("packing", "the size of the typedef case_mode? a zeroed case_tight with pair.a = 7: its byte 1? "
      "a zeroed case_line with value = 9: its byte 1?", "1|7|9",
      java="7|9", scala="7|9", clojure="7|9"),
    _("long_double", "case_half(3)?", "1.50"),
    _("calls", 'case_next({whole = 41}).whole? case_sum_row({1, 2, 3})? case_get_chooser()(true, "")(5)? '
      "case_sum_doubles(2, 1.5f, 2.25)?", "42|6|-5|3.75"),
    _("names", "case_pasted()? case_renamed()? case_keywords(1, 2, 3, 4, 5, 6)? getValue()? get_value()? "
      "case_inline(2)? case_table[2]?", "11|2|21|1|2|6|5"),
    _("safe_values", "safe: case_scale({2, 1.5}, 2)? case_not(true)? case_high_byte()?", "4,3.00|false|250"),
    _("not_exported", "case_not_exported() fails (in Rust, linking it does) and names the symbol?", "true"),
)  # fmt: skip

LIBRARIES = {"kit": KIT, "constructs": CONSTRUCTS}
