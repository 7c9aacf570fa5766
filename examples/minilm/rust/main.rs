//! Prints each token's vector. An argument is a batch of token ids, such as 101,7592,102/101,2088,102.

use minilm::{Model, TensorView};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::new_with(2)?;
    for batch in std::env::args().skip(1) {
        let ids: Vec<i64> = batch.split([',', '/']).map(str::parse).collect::<Result<_, _>>()?;
        let mask: Vec<i64> = ids.iter().map(|&id| i64::from(id != 0)).collect();
        let segments = vec![0; ids.len()];
        let rows = batch.split('/').count();
        let shape = (rows, ids.len() / rows);
        let outputs = model.run(
            TensorView::new(&ids, shape)?,
            TensorView::new(&mask, shape)?,
            TensorView::new(&segments, shape)?,
        )?;
        let values: Vec<_> = outputs.last_hidden_state.as_slice().iter().map(f32::to_string).collect();
        println!("{}", values.join(" "));
    }
    Ok(())
}
