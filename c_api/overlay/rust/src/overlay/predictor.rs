//! A model with what comes before and after it.

use super::failure;
use crate::{Model, NDArray, Result, rt, sys};

/// What a translator works with.
#[derive(Debug)]
pub struct TranslatorContext {
    model: Model,
    labels: Vec<String>,
}

impl TranslatorContext {
    /// The model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The names of its classes.
    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// One sample, less the model's mean and divided by its standard deviation. Axis 0 is the channel.
    pub fn normalize(&self, sample: &NDArray) -> Result<NDArray> {
        self.model.normalize(&sample.get("None")?)?.get("0")
    }
}

/// What comes before and after a model, for one sample. No array here has the batch's axis.
pub trait Translator<I: ?Sized, O>: Send + Sync {
    /// An array for each of the model's inputs.
    fn process_input(&self, context: &TranslatorContext, input: &I) -> Result<Vec<NDArray>>;

    /// The prediction, from an array for each of the model's outputs.
    fn process_output(&self, context: &TranslatorContext, outputs: &[NDArray]) -> Result<O>;
}

struct Closures<B, A>(B, A);

impl<I: ?Sized, O, B, A> Translator<I, O> for Closures<B, A>
where
    B: Fn(&TranslatorContext, &I) -> Result<NDArray> + Send + Sync,
    A: Fn(&TranslatorContext, &NDArray) -> Result<O> + Send + Sync,
{
    fn process_input(&self, context: &TranslatorContext, input: &I) -> Result<Vec<NDArray>> {
        Ok(vec![self.0(context, input)?])
    }

    fn process_output(&self, context: &TranslatorContext, outputs: &[NDArray]) -> Result<O> {
        self.1(context, &outputs[0])
    }
}

/// A model with its translator. Any number of threads may share it.
pub struct Predictor<I: ?Sized, O> {
    context: TranslatorContext,
    translator: Box<dyn Translator<I, O>>,
}

impl<I: ?Sized, O> Predictor<I, O> {
    /// A predictor that owns the model.
    pub fn new(model: Model, translator: impl Translator<I, O> + 'static) -> Result<Self> {
        let labels = model.labels()?;
        Ok(Self {
            context: TranslatorContext { model, labels },
            translator: Box::new(translator),
        })
    }

    /// The same, from closures that give the model one input, and read its first output.
    pub fn of(
        model: Model,
        before: impl Fn(&TranslatorContext, &I) -> Result<NDArray> + Send + Sync + 'static,
        after: impl Fn(&TranslatorContext, &NDArray) -> Result<O> + Send + Sync + 'static,
    ) -> Result<Self> {
        Self::new(model, Closures(before, after))
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.context.model
    }

    /// The prediction for one input.
    pub fn predict(&self, input: &I) -> Result<O> {
        Ok(self.batch_predict([input], 1)?.remove(0))
    }

    /// A prediction for each input. The model runs on up to `batch_size` of them at once.
    pub fn batch_predict<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a I>,
        batch_size: usize,
    ) -> Result<Vec<O>>
    where
        I: 'a,
    {
        if batch_size == 0 {
            return Err(rt::invalid("batch_size must be at least 1"));
        }
        let (context, translator) = (&self.context, &self.translator);
        let mut predictions = Vec::new();
        for batch in inputs.into_iter().collect::<Vec<_>>().chunks(batch_size) {
            let samples = all(batch, |input| translator.process_input(context, input))?;
            let count = samples[0].len();
            let columns = across(samples, count, |found| {
                format!("the translator gave {count} arrays, and then {found}")
            })?;
            let stacked = all(&columns, |column| NDArray::stack(&Vec::from_iter(column)))?;
            let outputs = all(
                &context.model.predict(&Vec::from_iter(&stacked))?,
                NDArray::unstack,
            )?;
            let count = batch.len();
            let rows = across(outputs, count, |found| {
                format!("the batch has {count} samples, and an output of the model has {found}")
            })?;
            predictions.extend(all(&rows, |row| translator.process_output(context, row))?);
        }
        Ok(predictions)
    }
}

fn all<T, R>(items: &[T], function: impl FnMut(&T) -> Result<R>) -> Result<Vec<R>> {
    items.iter().map(function).collect()
}

/// The columns of rows that must each have `length` arrays.
fn across(
    rows: Vec<Vec<NDArray>>,
    length: usize,
    complaint: impl Fn(usize) -> String,
) -> Result<Vec<Vec<NDArray>>> {
    let mut columns = vec![Vec::new(); length];
    for row in rows {
        if row.len() != length {
            return Err(failure(sys::ND_ERROR_SHAPE, complaint(row.len())));
        }
        for (column, array) in columns.iter_mut().zip(row) {
            column.push(array);
        }
    }
    Ok(columns)
}
