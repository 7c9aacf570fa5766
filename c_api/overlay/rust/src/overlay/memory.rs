//! Elements into and out of arrays, with and without a copy.

use std::ffi::c_void;
use std::{ptr, slice};

use super::{Element, check};
use crate::{DataType, Error, ErrorKind, NDArray, OneOrMany, Result, rt, sys};

impl NDArray {
    /// An array with a copy of `elements`, which are in row-major order.
    pub fn from_slice<T: Element>(elements: &[T], shape: impl OneOrMany<i64>) -> Result<Self> {
        // SAFETY: no element type has padding.
        let bytes =
            unsafe { slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) };
        Self::from_bytes(bytes, shape, T::DTYPE)
    }

    /// An array that takes over a vector, with no copy.
    pub fn from_vec<T: Element>(mut elements: Vec<T>, shape: impl OneOrMany<i64>) -> Result<Self> {
        let memory = ptr::slice_from_raw_parts_mut(elements.as_mut_ptr(), elements.len());
        // SAFETY: moving a vector leaves its elements where they are.
        unsafe {
            over_owner(
                Box::into_raw(Box::new(elements)),
                memory,
                shape.list(),
                false,
            )
        }
    }

    /// A read-only array over what `owner` holds, such as an `Arc<[T]>`, with no copy.
    ///
    /// `owner` is dropped with the last view of the array, on any thread.
    pub fn from_shared<T, O>(owner: O, shape: impl OneOrMany<i64>) -> Result<Self>
    where
        T: Element,
        O: AsRef<[T]> + Send + 'static,
    {
        let (shape, owner) = (shape.list(), Box::into_raw(Box::new(owner)));
        // SAFETY: the owner is not moved or used again until it is dropped, so it stays borrowed.
        unsafe {
            over_owner(
                owner,
                ptr::from_ref((*owner).as_ref()).cast_mut(),
                shape,
                true,
            )
        }
    }

    /// A read-only array over a slice, with no copy.
    ///
    /// # Safety
    ///
    /// The slice must stay valid and unchanged while the array, or any view of it, is in use. Results
    /// such as those of `reshape` and `get` are views, and no lifetime ties them to the slice.
    pub unsafe fn borrow_slice<T: Element>(
        elements: &[T],
        shape: impl OneOrMany<i64>,
    ) -> Result<Self> {
        let memory = ptr::from_ref(elements).cast_mut();
        unsafe { over(memory, shape.list(), true, None, ptr::null_mut()) }
    }

    /// An array that reads and writes a slice, with no copy.
    ///
    /// # Safety
    ///
    /// The slice must stay valid and otherwise unused while the array, or any view of it, is in use.
    pub unsafe fn borrow_slice_mut<T: Element>(
        elements: &mut [T],
        shape: impl OneOrMany<i64>,
    ) -> Result<Self> {
        unsafe { over(elements, shape.list(), false, None, ptr::null_mut()) }
    }

    /// A copy of the elements, in row-major order. `T` must be the array's data type.
    pub fn to_vec<T: Element>(&self) -> Result<Vec<T>> {
        let count = self.count_of::<T>("to_vec")?;
        let mut elements = Vec::<T>::new();
        elements.try_reserve_exact(count).map_err(|_| {
            let message = format!("to_vec: there is no memory for {count} elements");
            Error::new(ErrorKind::Memory, None, message)
        })?;
        let (first, size) = (elements.as_mut_ptr().cast::<u8>(), count * size_of::<T>());
        // SAFETY: the call fills the room. Any bytes are a number, and booleans are made 0 or 1.
        unsafe {
            check(sys::nd_to_bytes(self.as_raw(), first.cast(), size))?;
            if T::DTYPE == DataType::Bool {
                let bytes = slice::from_raw_parts_mut(first, size);
                bytes
                    .iter_mut()
                    .for_each(|byte| *byte = u8::from(*byte != 0));
            }
            elements.set_len(count);
        }
        Ok(elements)
    }

    /// The elements of a contiguous array, with no copy. `T` must be its data type.
    ///
    /// # Safety
    ///
    /// Nothing may write to them while the slice lives. Rust cannot check that: `set` and the in-place
    /// functions need only `&self`, and clones, views and DLPack tensors reach the same memory. Booleans
    /// that came as raw bytes must be 0 or 1.
    pub unsafe fn as_slice<T: Element>(&self) -> Result<&[T]> {
        let (first, count) = self.extent("as_slice")?;
        unsafe { rt::view(first, count) }
    }

    /// The same, to change them. The array must not be read-only.
    ///
    /// # Safety
    ///
    /// As for [`as_slice`](Self::as_slice), and nothing else may read them either.
    pub unsafe fn as_mut_slice<T: Element>(&mut self) -> Result<&mut [T]> {
        if self.is_readonly()? {
            let message = "as_mut_slice: the array is read-only".into();
            return Err(Error::new(ErrorKind::Buffer, None, message));
        }
        let (first, count) = self.extent("as_mut_slice")?;
        unsafe { rt::view_mut(first, count) }
    }

    fn count_of<T: Element>(&self, function: &str) -> Result<usize> {
        let (found, wanted) = (self.dtype()?, T::DTYPE);
        if found != wanted {
            let message =
                format!("{function}: the array holds {found:?}, not {wanted:?}; use astype");
            return Err(Error::new(ErrorKind::Type, None, message));
        }
        rt::count(self.size()?, usize::MAX)
    }

    fn extent<T: Element>(&self, function: &str) -> Result<(*const T, usize)> {
        let count = self.count_of::<T>(function)?;
        if !self.is_contiguous()? {
            let message = format!("{function}: the array is not contiguous; use copy or to_vec");
            return Err(Error::new(ErrorKind::Buffer, None, message));
        }
        let mut first = ptr::null_mut();
        // SAFETY: both pointers are valid.
        check(unsafe { sys::nd_get_data(self.as_raw(), &raw mut first) })?;
        Ok((first.cast_const().cast(), count))
    }
}

/// An array over `memory`, which lasts until the box `owner` is dropped. On failure that happens here.
unsafe fn over_owner<T: Element, O>(
    owner: *mut O,
    memory: *mut [T],
    shape: &[i64],
    readonly: bool,
) -> Result<NDArray> {
    unsafe extern "C" fn release<O>(owner: *mut c_void) {
        drop(unsafe { Box::from_raw(owner.cast::<O>()) });
    }
    let made = unsafe { over(memory, shape, readonly, Some(release::<O>), owner.cast()) };
    made.inspect_err(|_| unsafe { release::<O>(owner.cast()) })
}

unsafe fn over<T: Element>(
    memory: *mut [T],
    shape: &[i64],
    readonly: bool,
    release: sys::nd_release,
    context: *mut c_void,
) -> Result<NDArray> {
    let product = |total: usize, size: &i64| total.checked_mul(usize::try_from(*size).ok()?);
    if shape.iter().try_fold(1, product) != Some(memory.len()) {
        let message = format!("{} elements do not make the shape {shape:?}", memory.len());
        return Err(Error::new(ErrorKind::Shape, None, message));
    }
    let mut array = ptr::null_mut();
    unsafe {
        check(sys::nd_from_memory(
            memory.cast(),
            shape.as_ptr(),
            shape.len(),
            ptr::null(),
            T::DTYPE.to_raw(),
            readonly,
            release,
            context,
            &raw mut array,
        ))?;
        Ok(NDArray::from_raw(array))
    }
}
