use ledger::{ErrorKind, Report, Tensor};

fn main() -> ledger::Result<()> {
    let totals = ledger::totals(&[("z\0é", &[1, 2]), ("a", &[])]);
    assert_eq!(totals, [("z\0é".into(), 3, Some(1.5)), ("a".into(), 0, None)]);

    let grid = Tensor::new(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0], (2, 3))?;
    let report = Report {
        book: vec![("z".into(), vec![1, 2]), ("a".into(), vec![])],
        years: vec![1999, 2000],
        grid: grid.clone(),
        best: totals[0].clone(),
    };
    assert_eq!(ledger::copy(&report)?, report);
    assert_eq!(ledger::sum([[21.0]], &[grid.view()], None), 42.0);
    assert_eq!(ledger::sum(&grid, &[], Some(grid.view())), 42.0);
    assert_eq!(ledger::count(&[7, 8], ("x", 3, None)), 9);

    let error = ledger::fail(3).unwrap_err();
    assert_eq!(error.kind().parent(), Some(ErrorKind::KeyError));
    assert!(error.kind().is_a(ErrorKind::LookupError));
    assert_eq!((error.type_name(), error.file(), error.line()), (Some("Missing"), Some("books.py"), Some(12)));
    let error = ledger::fail(2).unwrap_err();
    assert!(!error.kind().is_a(ErrorKind::Overdrawn) && error.file().is_none() && error.line().is_none());
    println!("done");
    Ok(())
}
