//! Prints the five likeliest labels for a file of raw RGB bytes. The arguments are FILE HEIGHT WIDTH.

use classifier::{Pipeline, TensorView};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, height, width] = &arguments[..] else {
        return Err("give FILE HEIGHT WIDTH".into());
    };
    let shape: (usize, usize, usize) = (height.parse()?, width.parse()?, 3);
    let pixels = std::fs::read(file)?;
    for guess in Pipeline::new()?.classify(TensorView::new(&pixels, shape)?)? {
        println!("{} {}", guess.probability, guess.label);
    }
    Ok(())
}
