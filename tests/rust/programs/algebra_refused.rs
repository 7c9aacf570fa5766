//! Tensors and operands of the wrong type.

use algebra::{Fixed, Model, Result, Tensor, TensorView, Vector, tensor};

fn types(model: &Model, vector: &Vector) -> Result<()> {
    let (floats, doubles) = ([0.0_f32; 6], [0.0_f64; 6]);
    let mask = [true, true];
    model.run(TensorView::new(&floats, (2, Fixed::<3>))?, mask)?;
    model.run(TensorView::new(&doubles, (2, Fixed::<3>))?, mask)?; // error: E0277
    model.run(TensorView::new(&floats, (6,))?, mask)?; // error: E0277
    model.run(TensorView::new(&floats, (3, Fixed::<2>))?, mask)?; // error: E0277
    model.run(TensorView::new(&floats, (2, 3))?, mask)?; // error: E0277
    model.run([[0.0_f32; 4]; 2], mask)?; // error: E0277
    let outputs = model.run([[0.0; 3]; 2], mask)?;
    let _: Tensor<i64, (usize, Fixed<3>)> = outputs.found; // error: E0308
    tensor::accumulate(&mut TensorView::new(&[0], (1,))?, [1, 2])?; // error: E0277
    vector.add("1")?; // error: E0277
    vector.take_with(1.5)?; // error: E0277
    Ok(())
}

fn main() {
    let _ = types;
}
