//! A short tour of ndcore. It prints the same numbers in each language.

use ndcore::{DataType, NDArray, Result, array, fft, linalg, random};

fn main() -> Result<()> {
    let a = array([[4.0, 1.0, 2.0], [1.0, 3.0, 0.0], [2.0, 0.0, 5.0]])?;
    let b = ((2.0 * &a)? + array([10.0, 20.0, 30.0])?)?;
    show("broadcast", &b)?;
    show("indexed", &b.get("1:, ::2")?)?;
    show("sums", &b.sum_with(0, DataType::Auto, false)?)?;

    random::seed(7)?;
    let noise = random::normal(3)?;
    show("noise", &noise)?;
    show("solved", &linalg::solve(&a, &noise)?)?;
    show("spectrum", &fft::fft(&b.get("0")?)?.abs()?)
}

fn show(label: &str, array: &NDArray) -> Result<()> {
    print!("{label}");
    for value in array.to_vec::<f64>()? {
        print!(" {value:.6}");
    }
    println!();
    Ok(())
}
