use shop::{ErrorKind, Line, Order, Pipeline, Size, Till};

fn values(shop: &Pipeline) -> shop::Result<()> {
    let orders: Vec<Order> = shop.parse(&["茶", "-", "a\0b"])?;
    let lines = vec![Line { name: "a\0b".into(), amount: 3 }];
    let note = Some("a\0b".into());
    assert_eq!(orders[1], Order { lines, size: Size::Large, note, tip: None, pieces: 3 });
    assert_eq!(shop.parse_with(&["-"], Size::Small, Some(&[]))?.len(), 1);
    assert_eq!(shop.bill(&orders[0])?, (16.0, "€".into()));
    assert_eq!(shop.positions(&["z", "a", "z"])?, [("z".into(), vec![0, 2]), ("a".into(), vec![1])]);
    assert_eq!(shop.stocked(&[("a", 1), ("b", 2)], &[2])?, ["b"]);
    assert_eq!((shop.find(&[&[], &[7]], Some(7))?, shop.find(&[], None)?), (Some(1), None));
    assert_eq!(shop.chunks(b"abc", 2)?, [&b"ab"[..], b"c"]);
    let error = shop.bill(&orders[1]).unwrap_err();
    assert!(error.kind() == ErrorKind::NotForSale && error.kind().is_a(ErrorKind::LookupError));
    assert_eq!((error.message(), error.file(), error.line()), (r"'a\x00b'", Some("prices.py"), Some(12)));
    Ok(())
}

fn main() -> shop::Result<()> {
    let (shop, till) = (Pipeline::new()?, Till::new(&["tea"])?);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| values(&shop).and_then(|()| till.sell("tea")).unwrap());
        }
    });
    assert_eq!(till.taken()?, 12);
    println!("done");
    Ok(())
}
