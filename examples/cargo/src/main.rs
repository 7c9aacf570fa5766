//! Prints the mean of its arguments.

use meter::Meter;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let meter = Meter::new()?;
    for argument in std::env::args().skip(1) {
        meter.add(argument.parse()?);
    }
    println!("{}", meter.mean());
    Ok(())
}
