//! As client.py.

use std::path::Path;
use std::time::Duration;

use ndcore::{ModelZoo, Predictor, Result, array};

fn predict(location: &str, cache: &Path) -> Result<String> {
    let timeout = Duration::from_millis(if location.contains("stalled") {
        300
    } else {
        60_000
    });
    let predictor = Predictor::of(
        ModelZoo::open_with(location, Some(cache), timeout)?.load("strongest")?,
        |context, pixel: &[f32; 3]| context.normalize(&array(*pixel)?),
        |context, scores| {
            let label = &context.labels()[scores.argmax()?.to_int()? as usize];
            Ok(format!("{label} {}", scores.max()?.to_float()?))
        },
    )?;
    predictor.predict(&[0.0, 256.0, 128.0])
}

fn main() {
    let arguments = Vec::from_iter(std::env::args());
    for (number, location) in arguments[2..].iter().enumerate() {
        match predict(location, &Path::new(&arguments[1]).join(number.to_string())) {
            Ok(prediction) => println!("{prediction}"),
            Err(error) => println!("{:?}: {error}", error.kind()),
        }
    }
}
