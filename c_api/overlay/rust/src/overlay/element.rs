use crate::DataType;

/// A complex number, laid out as in C.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Complex<T> {
    /// The real part.
    pub re: T,
    /// The imaginary part.
    pub im: T,
}

pub trait Sealed {}

/// The Rust type of one of the 13 data types.
pub trait Element: Copy + Send + Sync + Sealed + 'static {
    /// That data type.
    const DTYPE: DataType;
}

macro_rules! elements {
    ($($element:ty => $dtype:ident,)*) => {$(
        impl Sealed for $element {}

        impl Element for $element {
            const DTYPE: DataType = DataType::$dtype;
        }
    )*};
}

elements! {
    bool => Bool,
    i8 => Int8,
    i16 => Int16,
    i32 => Int32,
    i64 => Int64,
    u8 => Uint8,
    u16 => Uint16,
    u32 => Uint32,
    u64 => Uint64,
    f32 => Float32,
    f64 => Float64,
    Complex<f32> => Complex64,
    Complex<f64> => Complex128,
}
