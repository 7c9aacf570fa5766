//! Prints the logits of the pictures in a file of floats.

use resnet::{Fixed, Model, TensorView};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let bytes = std::fs::read(std::env::args().nth(1).ok_or("name a file")?)?;
    let floats: Vec<f32> = bytes.chunks(4).map(|b| f32::from_ne_bytes([b[0], b[1], b[2], b[3]])).collect();
    let shape = (floats.len() / (3 * 224 * 224), Fixed::<3>, Fixed::<224>, Fixed::<224>);
    for logit in Model::new()?.run(TensorView::new(&floats, shape)?)?.logits.as_slice() {
        print!("{logit} ");
    }
    Ok(())
}
