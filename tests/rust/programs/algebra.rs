//! Conversions, operators, short forms, modules, tensors and data, on the algebra fixture.

use algebra::{ErrorKind, Fixed, Model, Result, Side, Tensor, TensorView, TensorViewMut, Vector};
use algebra::{Workspace, bf16, f16, stats, tensor};

fn values(result: Result<Vector>) -> Vec<f64> {
    result.unwrap().values()
}

fn numbers_are_operands() -> Result<()> {
    let a = Vector::new(&[1.0, 2.0])?;
    assert_eq!(values(a.add(1)), [2.0, 3.0]);
    assert_eq!(values(a.add(true)), [2.0, 3.0]);
    assert_eq!(values(a.times(2.5_f32)), [2.5, 5.0]);
    assert_eq!(values(a.multiply((3.0, 4.0))), [3.0, 8.0]);
    assert_eq!(values(a.multiply(u64::MAX)), [2f64.powi(64), 2f64.powi(65)]);
    assert_eq!(values(a.add(&a)), [2.0, 4.0]);
    assert_eq!(a.add(f64::NAN).unwrap_err().message(), "not a number");
    assert_eq!(values(a.clip_with(1.5, None)), [1.5, 2.0]);
    assert_eq!(
        values(a.clip_with(None, Some(&Vector::of(&[0])?))),
        [0.0, 0.0]
    );
    Workspace::scope(|workspace| -> Result<()> {
        let b = workspace.attach(a.negative()?);
        assert_eq!(values(a.subtract(b)), [2.0, 4.0]);
        Ok(())
    })
}

fn operators() -> Result<()> {
    let mut a = Vector::new(&[1.0, 2.0])?;
    assert_eq!(values(&a + 1.0), [2.0, 3.0]);
    assert_eq!((10 - &a)?.values(), [9.0, 8.0]);
    assert_eq!((0.5 * (&a + &a)?)?.values(), [1.0, 2.0]);
    assert_eq!(values(&a + &a * 2), [3.0, 6.0]);
    assert_eq!((-(&a * 3)?)?.values(), [-3.0, -6.0]);
    assert_eq!((&a + &a * f64::NAN).unwrap_err().kind(), ErrorKind::Value);
    a += 1;
    a *= Vector::of(&[2, 3])?;
    assert_eq!(a.values(), [4.0, 9.0]);
    let mismatch = std::panic::catch_unwind(move || a += Vector::of(&[1, 2, 3]));
    let message = mismatch.unwrap_err().downcast::<String>().unwrap();
    assert_eq!(*message, "the sizes differ");
    Ok(())
}

fn defaults_and_lists() -> Result<()> {
    let a = Vector::of(&[1, -2, 4])?;
    assert_eq!(a.sum()?, 3.0);
    assert_eq!(a.sum_with(2, None)?, 4.0);
    assert_eq!(a.sum_with([0, 2], Some(0.5))?, 5.5);
    assert_eq!(a.sum_with([], None)?, 0.0);
    assert_eq!(a.sum_with(None, None)?, 3.0);
    assert_eq!(values(a.take()), [-2.0, 4.0]);
    assert_eq!(values(a.take_with(vec![2, 0])), [4.0, 1.0]);
    assert_eq!(values(a.scale()), [2.0, -4.0, 8.0]);
    assert_eq!(values(a.clip()), a.values());
    assert_eq!((a.end()?, a.end_with(Side::Right, None)?), (-2.0, 4.0));
    assert_eq!(Vector::concat(&[&a, &a])?.size(), 6);
    assert_eq!((stats::mean(&a)?, stats::sum(&a)?), (1.0, 7.0));
    assert_eq!(stats::bounds(&a)?.high, 4.0);
    Ok(())
}

fn model(weights: [f32; 3]) -> Result<()> {
    let model = Model::new()?;
    let rows = vec![1.0, 0.0, 0.0, 0.0, -1.0, 0.0, 5.0, 5.0, -5.0];
    let x = TensorView::new(&rows, (3, Fixed))?;
    let outputs = model.run(x, [true, true, false])?;
    assert_eq!(outputs.scores.as_slice(), [weights[0], -weights[1], 0.0]);
    let found: Tensor<i64, (usize, Fixed<2>)> = outputs.found;
    assert_eq!((found.sizes(), found[[1, 0]]), ([2, 2], 2));
    assert_eq!(found.into_data(), [1, 1, 2, 2]);
    assert_eq!(
        model.total()?.total[[]],
        f64::from(weights.iter().sum::<f32>())
    );

    let none = model.run(Vec::<[f32; 3]>::new(), [])?;
    assert_eq!((none.scores.sizes(), none.found.sizes()), ([0], [0, 2]));
    let failed = model.run([[0.0, f32::NAN, 0.0]], [true]).unwrap_err();
    assert_eq!(failed.message(), "not a number");
    println!("{}", model.run(x, [true]).unwrap_err());
    Ok(())
}

fn tensors() -> Result<()> {
    let a = Tensor::new(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], (2, 3))?;
    let product = tensor::matmul(&a, [[1.0], [0.0], [-1.0]])?;
    assert_eq!(product, Tensor::new(vec![-2.0, -2.0], (2, 1))?);
    let refused = tensor::matmul(&a, &a).unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::InvalidArgument);
    println!("{refused}");
    println!("{}", a.reshape((Fixed::<4>,)).unwrap_err());
    assert!(TensorView::<u8, _>::new(&[], (1 << 32, 1 << 32)).is_err());

    let mut sums = [10, 20];
    tensor::accumulate(&mut TensorViewMut::new(&mut sums, (2,))?, [1, 2, 3, 4])?;
    assert_eq!(sums, [13, 27]);
    assert!(tensor::accumulate(&mut TensorViewMut::new(&mut sums, (2,))?, [1, 2, 3]).is_err());

    assert_eq!(tensor::eye(2)?.as_slice(), [1, 0, 0, 1]);
    for size in [-1, 1 << 31, 1 << 40] {
        assert_eq!(
            tensor::eye(size).unwrap_err().kind(),
            ErrorKind::InvalidArgument
        );
    }
    assert_eq!(
        tensor::narrow([1.5], Tensor::scalar(2.0))?[[0]],
        bf16::from_f32(3.0)
    );
    assert_eq!(
        tensor::signs([f16::ONE, f16::NEG_ZERO])?.as_slice(),
        [false, true]
    );
    Ok(())
}

fn main() -> Result<()> {
    let weights: Vec<f32> = std::env::args()
        .skip(1)
        .map(|each| each.parse().unwrap())
        .collect();
    numbers_are_operands()?;
    operators()?;
    defaults_and_lists()?;
    model(weights.try_into().unwrap())?;
    tensors()?;
    assert_eq!(algebra::live(), 0);
    Ok(())
}
