//! Rust's collections as arrays, shared memory and DLPack.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndcore::dlpack::{
    self, DLDataType, DLDevice, DLManagedTensorVersioned, DLPackVersion, DLTensor, ManagedTensor,
};
use ndcore::{Complex, DataType, Element, ErrorKind, NDArray, Result, array};

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}

fn round_trip<T: Element + PartialEq + std::fmt::Debug>(elements: [T; 2]) -> Result<()> {
    let made = NDArray::from_slice(&elements, [2, 1])?;
    assert_eq!((made.dtype()?, made.shape()?), (T::DTYPE, vec![2, 1]));
    assert_eq!(made.to_vec::<T>()?, elements);
    Ok(())
}

fn copies() -> Result<()> {
    round_trip([true, false])?;
    round_trip([i8::MIN, i8::MAX])?;
    round_trip([u16::MAX, 0])?;
    round_trip([u64::MAX, 1])?;
    round_trip([f32::MIN_POSITIVE, f32::INFINITY])?;
    round_trip([Complex { re: 1.0, im: -2.0 }, Complex::default()])?;
    assert_eq!(array(1.5)?.shape()?, []);
    assert_eq!(array(vec![[[1_u8; 2]; 3]; 4])?.shape()?, [4, 3, 2]);
    assert_eq!(array(Vec::<[f32; 3]>::new())?.shape()?, [0, 3]);
    assert_eq!(
        array([&[1, 2][..], &[3, 4]])?.to_vec::<i32>()?,
        [1, 2, 3, 4]
    );
    assert_eq!(
        kind(array(vec![vec![1, 2], vec![3], vec![4, 5, 6]])),
        Some(ErrorKind::Shape)
    );
    assert_eq!(kind(array([1, 2])?.to_vec::<u32>()), Some(ErrorKind::Type));
    assert_eq!(
        kind(NDArray::from_slice(&[1, 2], 3)),
        Some(ErrorKind::Shape)
    );
    let odd = NDArray::from_bytes(&[0, 7], 2, DataType::Bool)?.to_vec::<bool>()?;
    assert_eq!(odd.into_iter().map(u8::from).collect::<Vec<_>>(), [0, 1]);
    Ok(())
}

fn shared_memory() -> Result<()> {
    let elements = vec![1.0, 2.0, 3.0, 4.0];
    let address = elements.as_ptr();
    let mut owned = NDArray::from_vec(elements, [2, 2])?;
    assert_eq!(unsafe { owned.as_slice::<f64>()? }.as_ptr(), address);
    unsafe { owned.as_mut_slice::<f64>()?[1] = 5.0 };
    let column = owned.get(":, 1")?;
    drop(owned);
    assert_eq!(column.to_vec::<f64>()?, [5.0, 4.0]);
    assert_eq!(
        kind(unsafe { column.as_slice::<f64>() }),
        Some(ErrorKind::Buffer)
    );
    assert_eq!(NDArray::from_vec(Vec::<i16>::new(), [0, 2])?.size()?, 0);

    let owner: Arc<[i32]> = Arc::new([1, 2, 3]);
    assert_eq!(
        kind(NDArray::from_shared(owner.clone(), 4)),
        Some(ErrorKind::Shape)
    );
    assert_eq!(
        kind(NDArray::from_shared(owner.clone(), [-1, -3])),
        Some(ErrorKind::Shape)
    );
    let mut view = NDArray::from_shared(owner.clone(), 3)?.get("1:")?;
    assert_eq!(Arc::strong_count(&owner), 2);
    assert_eq!(kind(view.set("0", 9)), Some(ErrorKind::Buffer));
    assert_eq!(
        kind(unsafe { view.as_mut_slice::<i32>() }),
        Some(ErrorKind::Buffer)
    );
    assert_ne!(
        unsafe { (*view.to_dlpack()?.as_raw()).flags } & dlpack::READ_ONLY,
        0
    );
    drop(view);
    assert_eq!(Arc::strong_count(&owner), 1);

    let mut mine = [1_u8, 2];
    unsafe { NDArray::borrow_slice_mut(&mut mine, 2)? }.set("-1", 9)?;
    assert_eq!(
        unsafe { NDArray::borrow_slice(&mine, 2)? }.to_vec::<u8>()?,
        [1, 9]
    );
    Ok(())
}

static DELETED: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" fn count(_: *mut DLManagedTensorVersioned) {
    DELETED.fetch_add(1, Ordering::Relaxed);
}

fn foreign_tensors() -> Result<()> {
    let (mut elements, mut shape, mut strides) = ([1_i32, 2, 3, 4, 5], [2], [2]);
    let mut tensor = DLManagedTensorVersioned {
        version: DLPackVersion { major: 1, minor: 0 },
        manager_ctx: ptr::null_mut(),
        deleter: Some(count),
        flags: 0,
        dl_tensor: DLTensor {
            data: elements.as_mut_ptr().cast(),
            device: DLDevice {
                device_type: 1,
                device_id: 0,
            },
            ndim: 1,
            dtype: DLDataType {
                code: 0,
                bits: 32,
                lanes: 1,
            },
            shape: shape.as_mut_ptr(),
            strides: strides.as_mut_ptr(),
            byte_offset: 4,
        },
    };
    let taken = NDArray::from_dlpack(unsafe { ManagedTensor::from_raw(&raw mut tensor) })?;
    assert_eq!(taken.to_vec::<i32>()?, [2, 4]);
    let copy = taken.to_dlpack_with(true)?;
    assert_eq!(unsafe { (*copy.as_raw()).flags }, dlpack::IS_COPIED);
    let lent = taken.to_dlpack()?;
    drop(taken);
    assert_eq!(DELETED.load(Ordering::Relaxed), 0);
    drop(lent);
    assert_eq!(DELETED.load(Ordering::Relaxed), 1);

    tensor.dl_tensor.device.device_type = 2;
    assert!(NDArray::from_dlpack(unsafe { ManagedTensor::from_raw(&raw mut tensor) }).is_err());
    assert_eq!(DELETED.load(Ordering::Relaxed), 2);
    Ok(())
}

fn main() -> Result<()> {
    copies()?;
    shared_memory()?;
    foreign_tensors()?;
    assert_eq!(ndcore::memory_in_use(), 0);
    println!("{}", array([[1.5, -2.0], [3.0, 40.25]])?);
    Ok(())
}
