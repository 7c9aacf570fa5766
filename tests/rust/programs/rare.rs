use rare::{Count, ErrorKind, Fixed, RareTensor, Result, Tensor, r#type, types_};

fn main() -> Result<()> {
    let mut x = RareTensor::of(1.5)?;
    x += true;
    assert_eq!(((&x - 2)?, (10 - &x)?, (0.5 - x)?), (0.5, 7.5, -2.0));
    let two = Count::new(2)?;
    assert_eq!(((&two << true)?, (3 << &two)?), (4, 12));
    assert_eq!(
        (&two << 256).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
    assert_eq!(types_::mix()?, 4.0 + 2.0 - 1.0 + 1.0 + 1.0 + 256.0 - 0.5);
    assert_eq!(types_::blend()?, types_::mix()?);

    let outputs = r#type::run([2, 0], [5, 7])?;
    assert_eq!(
        (outputs.r#fn.sizes(), outputs.code.as_slice()),
        ([2], &[0, 7][..])
    );
    assert_eq!(r#type::run([0], [1])?.r#fn.sizes(), [0]);
    assert_eq!(
        r#type::run([-1], [1]).unwrap_err().kind(),
        ErrorKind::InvalidResult
    );
    assert_eq!(
        r#type::run([9], [1]).unwrap_err().kind(),
        ErrorKind::Library
    );

    let o = Fixed::<1>;
    let deep = Tensor::new(
        vec![false, true],
        (o, o, o, o, o, o, o, o, o, o, o, o, o, Fixed::<2>),
    )?;
    assert_eq!(r#type::deep(deep)?.as_slice(), [0.0, 1.0]);
    Ok(())
}
