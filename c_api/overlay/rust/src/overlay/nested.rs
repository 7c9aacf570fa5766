use super::Element;
use crate::{Error, ErrorKind, NDArray, Result};

/// An [`Element`], or arrays, slices and vectors of them to any depth.
pub trait Nested {
    /// What is innermost.
    type Element: Element;

    /// Appends the shape that the first items have. Where there are none, a vector's length is 0.
    #[doc(hidden)]
    fn measure(first: Option<&Self>, shape: &mut Vec<i64>);

    /// Appends the elements, or gives nothing if they do not have this shape.
    #[doc(hidden)]
    fn gather(&self, shape: &[i64], elements: &mut Vec<Self::Element>) -> Option<()>;
}

/// An array with a copy of these numbers, such as `array([[1.0, 2.0], [3.0, 4.0]])`.
///
/// Its data type is that of the Rust type, so integer literals give `Int32`.
pub fn array<N: Nested>(nested: N) -> Result<NDArray> {
    let (mut shape, mut elements) = (Vec::new(), Vec::new());
    N::measure(Some(&nested), &mut shape);
    if nested.gather(&shape, &mut elements).is_none() {
        let message = format!("array: not every row fits the shape {shape:?} of the first");
        return Err(Error::new(ErrorKind::Shape, None, message));
    }
    NDArray::from_slice(&elements, shape)
}

/// A blanket impl for every `Element` would overlap with the one for references.
macro_rules! leaves {
    ($($element:ty),*) => {$(
        impl Nested for $element {
            type Element = Self;

            fn measure(_: Option<&Self>, _: &mut Vec<i64>) {}

            #[inline]
            fn gather(&self, _: &[i64], elements: &mut Vec<Self>) -> Option<()> {
                elements.push(*self);
                Some(())
            }
        }
    )*};
}

leaves!(bool, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64);
leaves!(super::Complex<f32>, super::Complex<f64>);

macro_rules! lists {
    ($([$($generics:tt)*] $list:ty, $least:expr;)*) => {$(
        impl<T: Nested, $($generics)*> Nested for $list {
            type Element = T::Element;

            fn measure(first: Option<&Self>, shape: &mut Vec<i64>) {
                shape.push(first.map_or($least, |list| list.len()) as i64);
                T::measure(first.and_then(|list| list.first()), shape);
            }

            fn gather(&self, shape: &[i64], elements: &mut Vec<T::Element>) -> Option<()> {
                let (length, rest) = shape.split_first()?;
                (self.len() as i64 == *length).then_some(())?;
                self.iter().try_for_each(|item| item.gather(rest, elements))
            }
        }
    )*};
}

lists! {
    [] [T], 0;
    [] Vec<T>, 0;
    [const N: usize] [T; N], N;
}

impl<T: Nested + ?Sized> Nested for &T {
    type Element = T::Element;

    fn measure(first: Option<&Self>, shape: &mut Vec<i64>) {
        T::measure(first.copied(), shape);
    }

    fn gather(&self, shape: &[i64], elements: &mut Vec<T::Element>) -> Option<()> {
        T::gather(self, shape, elements)
    }
}
