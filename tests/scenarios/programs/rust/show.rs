//! Values as the table of scenarios writes them.

pub trait Show {
    fn show(&self) -> String;
}

macro_rules! displayed {
    ($format:literal: $($type:ty),*) => {$(
        impl Show for $type {
            fn show(&self) -> String {
                format!($format, self)
            }
        }
    )*};
}
displayed!("{}": bool, i16, i32, i64, u8, u16, u32, u64, usize, &str, String);
displayed!("{:.2}": f32, f64);

impl Show for () {
    fn show(&self) -> String {
        "ok".into()
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self) -> String {
        self.as_ref().map_or("none".into(), T::show)
    }
}

impl<T: Show> Show for Vec<T> {
    fn show(&self) -> String {
        self.iter().map(T::show).collect::<Vec<_>>().join(",")
    }
}

/// The values, each shown before the next is evaluated, with a separator between them.
#[macro_export]
macro_rules! joined {
    ($separator:literal: $($value:expr),* $(,)?) => {
        [$({ $crate::show::Show::show(&$value) }),*].join($separator)
    };
}
