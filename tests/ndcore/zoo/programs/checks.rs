//! Recording, closures as blocks, and predictors. Usage: checks ZOO

use ndcore::{
    Block, CachedOp, Error, ErrorKind, GradientCollector, Model, ModelZoo, NDArray, Predictor,
    Result, Translator, TranslatorContext, array, autograd,
};

fn recording() -> Result<()> {
    let x = array([1.0, 2.0])?;
    x.attach_grad()?;
    {
        let collector = GradientCollector::new();
        {
            let _paused = GradientCollector::pause();
            assert!(!(&x * &x)?.is_tracked()?);
        }
        assert!(autograd::is_training());
        collector.backward(&(&x * &x)?)?;
    }
    assert!(!autograd::is_recording() && !autograd::is_training());
    assert_eq!(x.grad()?.to_vec::<f64>()?, [2.0, 4.0]);
    Ok(())
}

fn closures() -> Result<()> {
    let x = array([[1.0, 2.0]])?;
    let graph = CachedOp::of(|x| (x * x)? + 1.0, &x)?;
    assert_eq!(
        graph
            .forward(&array([[3.0, 4.0], [0.0, 1.0]])?)?
            .to_vec::<f64>()?,
        [10.0, 17.0, 1.0, 2.0]
    );

    let gain = Block::of_call(|call| call.input()? * call.parameter("gain", 2)?)?;
    gain.set_parameter("gain", &array([10.0, 100.0])?)?;
    assert_eq!(gain.forward(&x)?.to_vec::<f64>()?, [10.0, 200.0]);

    let refusing = Block::sequential(&[&Block::of(|_| Err(Error::other("too cold")))?])?;
    let error = refusing.forward(&x).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Value && error.message().ends_with("too cold"),
        "{error}"
    );
    let error = Block::of(|x| x.reshape([5]))?.forward(&x).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Shape && error.message().contains("reshape"),
        "{error}"
    );
    let error = Block::of(|x| x.abs())?.forward_all(&[&x, &x]).unwrap_err();
    assert!(
        error.message().contains("takes 1 input, and was given 2"),
        "{error}"
    );
    Ok(())
}

struct Pairs;

impl Translator<(f64, f64), f64> for Pairs {
    fn process_input(&self, _: &TranslatorContext, input: &(f64, f64)) -> Result<Vec<NDArray>> {
        Ok(vec![array([input.0])?, array([input.1])?])
    }

    fn process_output(&self, _: &TranslatorContext, outputs: &[NDArray]) -> Result<f64> {
        outputs[0].to_float()
    }
}

fn predictors() -> Result<()> {
    let (block, x) = (
        Block::of_call(|call| call.input()? - call.input_with(1)?)?,
        array([[1.0]])?,
    );
    let graph = CachedOp::new(&block, &[&x, &x.copy()?])?;
    let predictor = Predictor::new(Model::new("minus", "1", "sums", &graph)?, Pairs)?;
    let pairs = Vec::from_iter((0..5).map(|i| (3.0 * f64::from(i), f64::from(i))));
    std::thread::scope(|scope| {
        for size in 1..4 {
            let (predictor, pairs) = (&predictor, &pairs);
            scope.spawn(move || {
                assert_eq!(
                    predictor.batch_predict(pairs, size),
                    Ok(vec![0.0, 2.0, 4.0, 6.0, 8.0])
                )
            });
        }
    });
    assert_eq!(
        predictor.batch_predict(&pairs, 0).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
    Ok(())
}

fn main() -> Result<()> {
    recording()?;
    closures()?;
    predictors()?;
    let listed =
        ModelZoo::open(std::env::args().nth(1).unwrap())?.list_with(None, None, Some("colour"))?;
    assert_eq!(
        Vec::from_iter(listed.iter().map(|each| &each.version)),
        ["1.10", "1.9"]
    );
    println!("{} bytes are in use", ndcore::memory_in_use());
    Ok(())
}
