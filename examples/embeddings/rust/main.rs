//! Prints the embedding of each line of a file.

use embeddings::Pipeline;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::fs::read_to_string(std::env::args().nth(1).ok_or("give a file")?)?;
    let texts: Vec<&str> = text.lines().collect();
    let vectors = Pipeline::new_with(2)?.embed(&texts)?;
    for row in vectors.as_slice().chunks(384) {
        println!("{row:?}");
    }
    Ok(())
}
