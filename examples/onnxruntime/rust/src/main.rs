//! Runs a classifier on rows of numbers: `infer MODEL NUMBER...`. Its outputs are scores and labels.

use onnxruntime::{Environment, ErrorKind, LoggingLevel, SessionOptions, Value};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut words = std::env::args().skip(1);
    let model = words.next().ok_or("usage: infer MODEL NUMBER...")?;
    let numbers: Vec<f32> = words.map(|word| word.parse()).collect::<Result<_, _>>()?;

    let environment = Environment::create(LoggingLevel::Error, "infer")?;
    let options = SessionOptions::create()?;
    options.set_intra_op_num_threads(1)?;
    let session = environment.load(model, &options)?;

    let input = session.input_name(0)?;
    let (scores, labels) = (session.output_name(0)?, session.output_name(1)?);
    let info = session.input_type_info(0)?;
    let declared = info
        .as_tensor()?
        .ok_or("the input is no tensor")?
        .dimensions()?;
    println!("{input} = {declared:?}");

    let (count, width) = (i64::try_from(numbers.len())?, declared[1]);
    let rows = Value::from_floats(&numbers, &[count / width, width])?;
    let results = session.run(None, &[&input], &[&rows], &[&scores, &labels])?;
    println!("shape = {:?}", results[0].info()?.dimensions()?);
    println!("{scores} = {:?}", results[0].floats()?);
    println!("{labels} = {:?}", results[1].longs()?);

    let flat = Value::from_floats(&numbers, &[count])?;
    match session.run(None, &[&input], &[&flat], &[&scores]) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => {
            eprintln!("refused: {}", error.message());
        }
        other => drop(other?),
    }
    Ok(())
}
