//! Sharing memory with other libraries through DLPack 1.x. The structs are those of its C header.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use super::check;
use crate::{NDArray, Result, rt, sys};

/// In `flags`: the elements must not be changed.
pub const READ_ONLY: u64 = 1;
/// In `flags`: the elements are a copy that was made for this tensor.
pub const IS_COPIED: u64 = 2;

/// A version of DLPack. Only `deleter` may be used where `major` is not 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct DLPackVersion {
    pub major: u32,
    pub minor: u32,
}

/// Where the elements are. The CPU's `device_type` is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct DLDevice {
    pub device_type: i32,
    pub device_id: i32,
}

/// An element type. `code` is 0 for signed, 1 for unsigned, 2 for float, 5 for complex and 6 for bool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct DLDataType {
    pub code: u8,
    pub bits: u8,
    pub lanes: u16,
}

/// The elements and their layout. `strides` count elements.
#[derive(Debug)]
#[repr(C)]
pub struct DLTensor {
    pub data: *mut c_void,
    pub device: DLDevice,
    pub ndim: i32,
    pub dtype: DLDataType,
    pub shape: *mut i64,
    pub strides: *mut i64,
    pub byte_offset: u64,
}

/// A tensor that is lent until its `deleter` is called.
#[derive(Debug)]
#[repr(C)]
pub struct DLManagedTensorVersioned {
    pub version: DLPackVersion,
    pub manager_ctx: *mut c_void,
    pub deleter: Option<unsafe extern "C" fn(*mut DLManagedTensorVersioned)>,
    pub flags: u64,
    pub dl_tensor: DLTensor,
}

/// The owner of a [`DLManagedTensorVersioned`], which calls its deleter when dropped.
#[derive(Debug)]
pub struct ManagedTensor(NonNull<DLManagedTensorVersioned>);

// SAFETY: `from_raw` asks for a deleter that any thread may call, as ndcore's is.
unsafe impl Send for ManagedTensor {}

impl ManagedTensor {
    /// Takes over another library's tensor. Panics if it is null.
    ///
    /// # Safety
    ///
    /// It must have no other owner, and describe memory that is valid until its deleter is called, which
    /// any thread may do. Unless it is [`READ_ONLY`], Rust must hold no reference to that memory.
    pub unsafe fn from_raw(tensor: *mut DLManagedTensorVersioned) -> Self {
        Self(NonNull::new(tensor).expect("a DLPack tensor is not null"))
    }

    /// The tensor, which this still answers for.
    pub fn as_raw(&self) -> *mut DLManagedTensorVersioned {
        self.0.as_ptr()
    }

    /// Gives the tensor to another library, which must call its deleter once.
    pub fn into_raw(self) -> *mut DLManagedTensorVersioned {
        ManuallyDrop::new(self).as_raw()
    }
}

impl Drop for ManagedTensor {
    fn drop(&mut self) {
        // SAFETY: this is the only owner, and every version has its deleter in this place.
        unsafe {
            if let Some(deleter) = (*self.as_raw()).deleter {
                deleter(self.as_raw());
            }
        }
    }
}

impl NDArray {
    /// Lends the elements, with no copy. They live until the tensor's deleter is called.
    pub fn to_dlpack(&self) -> Result<ManagedTensor> {
        self.to_dlpack_with(false)
    }

    /// Lends the elements, or a copy of them.
    pub fn to_dlpack_with(&self, copy: bool) -> Result<ManagedTensor> {
        let mut tensor = ptr::null_mut();
        // SAFETY: both pointers are valid.
        check(unsafe { sys::nd_to_dlpack(self.as_raw(), copy, &raw mut tensor) })?;
        rt::non_null(tensor.cast()).map(ManagedTensor)
    }

    /// An array over a tensor's elements, which are copied only if they must be.
    pub fn from_dlpack(tensor: ManagedTensor) -> Result<Self> {
        Self::from_dlpack_with(tensor, None)
    }

    /// The same, copying always or never. The tensor's deleter is called once, even if this fails.
    pub fn from_dlpack_with(tensor: ManagedTensor, copy: Option<bool>) -> Result<Self> {
        let copy = copy.as_ref().map_or(ptr::null(), ptr::from_ref);
        let mut array = ptr::null_mut();
        // SAFETY: the tensor is valid, and ndcore takes it over only on success.
        unsafe {
            check(sys::nd_from_dlpack(
                tensor.as_raw().cast(),
                copy,
                &raw mut array,
            ))?;
            tensor.into_raw();
            Ok(Self::from_raw(array))
        }
    }
}
