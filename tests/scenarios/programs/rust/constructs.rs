mod show;

use std::alloc::{alloc_zeroed, dealloc};
use std::mem::offset_of;

use constructs::sys::*;

macro_rules! scenario {
    ($name:ident: $($value:expr),* $(,)?) => {
        println!("{}={}", stringify!($name), joined!("|": $($value),*))
    };
}

fn main() {
    let (cast, all, top, ratio): (u16, u64, u32, f32) = (CASE_CAST, CASE_ALL_BITS, CASE_TOP, CASE_RATIO);
    scenario!(constants: cast, all, top, ratio, CASE_TEXT.to_str().unwrap());
    scenario!(enumerators: CASE_BELOW, CASE_ABOVE, CASE_TWICE, CASE_READ, CASE_ALSO_READ);
    assert_eq!((size_of::<case_wide>(), size_of::<case_mode>()), (8, 1));
    assert_eq!((offset_of!(case_tight, pair), offset_of!(case_line, value)), (1, 1));
    scenario!(layouts: size_of::<case_tight>(), align_of::<case_pair>(),
        vec![size_of::<case_line>(), align_of::<case_line>()],
        vec![size_of::<case_tail>(), size_of::<case_views>(), size_of::<case_left>(), size_of::<case_right>()]);
    let pair = constructs::scale(constructs::Pair { a: 2, b: 1.5 }, 2.0);
    scenario!(safe_values: joined!(",": pair.a, pair.b), constructs::not(true), constructs::high_byte());

    unsafe {
        let (bits, span) = (case_make_bits(), case_make_span());
        scenario!(bit_fields: size_of::<case_bits>(), joined!(",": bits.low(), bits.wide(), bits.after, bits.flag),
            size_of::<case_span>(), joined!(",": span.head(), span.body()));

        let layout = case_tail::layout(2).unwrap();
        let tail = alloc_zeroed(layout).cast::<case_tail>();
        (*tail).count = 2;
        (*case_tail::items(tail, 2)).copy_from_slice(&[1.5, 2.5]);
        assert_eq!(case_sum_tail(tail), 4.0);
        let (mut views, mut left, mut right) = (case_views::default(), case_left::default(), case_right::default());
        (views.anon.r, views.anon.g, left.inner.x, right.inner.x) = (1, 2, -2, 0.5);
        scenario!(members: (*case_tail::items(tail, 2))[1], views.anon_2.both, left.inner.x, right.inner.x);
        dealloc(tail.cast(), layout);

        scenario!(calls: case_next(case_either { whole: 41 }).whole, case_sum_row([1, 2, 3].as_ptr()),
            case_get_chooser().unwrap()(true, c"".as_ptr()).unwrap()(5), case_sum_doubles(2, 1.5, 2.25));
        scenario!(names: case_pasted(), case_renamed(), case_keywords(1, 2, 3, 4, 5, 6), getValue(), get_value(),
            case_inline(2), case_table[2]);
        scenario!(long_double: case_half(3.0));

        let (mut tight, mut line) = (case_tight::default(), case_line::default());
        (tight.pair.a, line.value.0) = (7, 9);
        let second_byte = |record: *const u8| *record.add(1);
        scenario!(packing: size_of::<case_mode>(), second_byte((&raw const tight).cast()),
            second_byte((&raw const line).cast()));
    }
}
