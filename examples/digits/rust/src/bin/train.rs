//! Trains a network on the digits, and publishes it. Usage: train DATA ZOO

use std::path::Path;
use std::{env, io};

use ndcore::{
    Activation, Block, CachedOp, Error, Loss, Model, NDArray, Optimizer, Result, Trainer,
};

fn main() -> Result<()> {
    let [_, data, zoo] = &Vec::from_iter(env::args_os())[..] else {
        return Err(Error::other("usage: train DATA ZOO"));
    };
    let load = |name: &str| NDArray::load(Path::new(data).join(format!("{name}.npy")));

    let images = load("train-images")?;
    let (mean, std) = (images.mean()?.to_float()?, images.std()?.to_float()?);
    let x = ((images - mean)? / std)?;

    let convolution = |channels| Block::conv2d_with(channels, 3, 1, 1, 1, 1, true);
    let network = Block::sequential(&[
        &convolution(16)?,
        &Block::batch_norm()?,
        &Block::activation(Activation::Relu)?,
        &convolution(32)?,
        &Block::activation(Activation::Relu)?,
        &Block::max_pool(2)?,
        &Block::flatten()?,
        &Block::dropout(0.25)?,
        &Block::dense(10)?,
    ])?;
    let adam = Optimizer::adam_with(0.003, 0.9, 0.999, 1e-8, 0.0)?;
    let trainer = Trainer::new_with(&network, Loss::CrossEntropy, &adam, 1)?;
    let mut progress = ndcore::progress_printer(io::stderr());
    trainer.fit_with(
        &x,
        &load("train-labels")?,
        15,
        32,
        true,
        Some(&mut progress),
    )?;

    let unseen = ((load("test-images")? - mean)? / std)?;
    let held_out = trainer.evaluate(&unseen, &load("test-labels")?)?;
    println!("held-out accuracy {:.4}", held_out.accuracy);

    let classifier = Block::sequential(&[&network, &Block::activation(Activation::Softmax)?])?;
    let graph = CachedOp::new(&classifier, &[&x.get(":2")?])?;
    let labels = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
    Model::new_with(
        "digits",
        "1.0",
        "image-classification",
        &graph,
        &labels,
        &[mean],
        &[std],
    )?
    .publish(zoo)
}
