//! Loads the model by name, and reads the held-out digits. Usage: predict DATA ZOO

use std::env;
use std::path::Path;

use ndcore::{Error, ModelZoo, NDArray, Predictor, Result};

fn main() -> Result<()> {
    let [_, data, zoo] = &Vec::from_iter(env::args_os())[..] else {
        return Err(Error::other("usage: predict DATA ZOO"));
    };
    let predictor = Predictor::of(
        ModelZoo::open(zoo)?.load("digits")?,
        |context, pixels: &[f32]| context.normalize(&NDArray::from_slice(pixels, [1, 8, 8])?),
        |context, scores| {
            let label = &context.labels()[scores.argmax()?.to_int()? as usize];
            Ok((label.clone(), scores.max()?.to_float()?))
        },
    )?;
    let pixels = NDArray::load(Path::new(data).join("test-images.npy"))?.to_vec::<f32>()?;
    for (label, probability) in predictor.batch_predict(pixels.chunks(8 * 8), 64)? {
        println!("{label} {probability:.6}");
    }
    Ok(())
}
