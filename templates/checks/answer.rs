//! Measures what `sys` declares, and prints the answers.

use std::ffi::CStr;
use std::ops::Range;

pub trait Shown: Copy {
    fn shown(self) -> String;
}

macro_rules! shown {
    ($value:ident => $text:expr, for $($type:ty),*) => {$(
        impl Shown for $type {
            fn shown(self) -> String {
                let $value = self;
                $text
            }
        }
    )*};
}
shown!(it => it.to_string(), for i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, &str);
shown!(it => u8::from(it).to_string(), for bool);
shown!(it => format!("real:{}", f64::from(it).to_bits()), for f32, f64);
shown!(it => text(it.to_bytes()), for &CStr);

impl<const N: usize> Shown for &[u8; N] {
    fn shown(self) -> String {
        text(self.strip_suffix(&[0]).unwrap_or(self))
    }
}

impl<T> Shown for *const T {
    fn shown(self) -> String {
        self.addr().to_string()
    }
}

impl<T> Shown for *mut T {
    fn shown(self) -> String {
        self.addr().to_string()
    }
}

fn text(bytes: &[u8]) -> String {
    bytes.iter().fold("text:".into(), |text, byte| text + &format!("{byte:02x}"))
}

pub fn say(item: usize, aspect: &str, value: impl Shown) {
    println!("{item}\t{aspect}\t{}", value.shown());
}

pub fn present(item: usize) {
    say(item, "binding", "present");
}

pub fn reserve(size: usize, align: usize) -> *mut u8 {
    let block = vec![0_u8; size + align].leak().as_mut_ptr();
    block.wrapping_add(block.align_offset(align))
}

pub fn layout<T>(item: usize) {
    say(item, "size", size_of::<T>());
    say(item, "alignment", align_of::<T>());
}

pub fn field<T>(item: usize, base: *mut u8, member: *mut T) {
    say(item, "offset", member.addr() - base.addr());
    say(item, "size", size_of::<T>());
}

/// `holder` has the accessors. It may lie unaligned in a packed record, so they work on a copy.
pub unsafe fn bit_field<T, V: Shown + PartialEq>(
    item: usize,
    base: *mut u8,
    window: Range<usize>,
    holder: *mut T,
    get: fn(&T) -> V,
    set: fn(&mut T, V),
) {
    let copy = reserve(size_of::<T>(), align_of::<T>());
    let read = || unsafe {
        if holder.is_aligned() {
            return get(&*holder);
        }
        copy.copy_from(holder.cast(), size_of::<T>());
        get(&*copy.cast())
    };
    let write = |value| unsafe {
        copy.copy_from(holder.cast(), size_of::<T>());
        set(&mut *copy.cast(), value);
        copy.copy_to(holder.cast(), size_of::<T>());
    };
    let fill = |byte| unsafe { base.add(window.start).write_bytes(byte, window.len()) };
    let positions = |is_set: &dyn Fn(*mut u8, u8) -> bool| {
        let bits = 8 * window.start..8 * window.end;
        let found = bits.filter(|bit| is_set(base.wrapping_add(bit / 8), 1 << (bit % 8)));
        found.fold(String::from("bits:"), |text, bit| text + &format!("{bit},"))
    };

    fill(0xFF);
    let ones = read();
    fill(0);
    let zero = read();
    say(item, "value of all ones", ones);
    let seen = positions(&|byte, mask| unsafe {
        *byte = mask;
        let value = read();
        *byte = 0;
        value != zero
    });
    say(item, "bits read", seen.as_str());
    for (background, value) in [(0, ones), (0xFF, zero)] {
        fill(background);
        write(value);
        let changed = positions(&|byte, mask| unsafe { (*byte ^ background) & mask != 0 });
        say(item, "bits written", changed.as_str());
    }
}
