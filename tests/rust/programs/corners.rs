use std::path::Path;
use std::sync::Arc;

use corners::*;

fn handles() -> Result<()> {
    let (one, two) = (Node::new(1)?, Node::new(2)?);
    let mut view = one.view(&[&two, &two], Some(&two))?;
    assert_eq!((view.number(), one.view(&[], None)?.number()), (7, 1));
    view.set(9);
    assert_eq!(view.number(), 9);

    assert_eq!(Node::new(4)?.finish()?.number(), 5);
    assert_eq!(Node::new(-4)?.finish().unwrap_err().handle.number(), -4);

    let mut tree = Node::new(10)?.tree_of()?;
    tree.take(Some(Node::new(5)?));
    tree.take(None);
    assert_eq!((tree.total(), tree.first().unwrap().number()), (15, 10));
    assert!(Tree::new()?.first().is_none());
    // The pointer is not `const`, so another call could change what a slice of it showed.
    let cells: Vec<i32> = tree.cells();
    assert_eq!(cells, [0, 0]);
    let both = tree.both()?;
    assert_eq!((both.first.number(), both.name), (10, "oak"));
    assert_eq!(tree.word().collect::<Result<Vec<String>>>()?, ["a", "b"]);
    Ok(())
}

fn callbacks() {
    let seen = visit(|mut one, cells, out, note, words| {
        one.grow();
        cells.iter_mut().for_each(|cell| cell.grow());
        out[1] = 4;
        assert_eq!((note, words), (None, &["a".to_owned(), "\u{fffd}".to_owned()][..]));
    });
    assert_eq!(seen, 34);
    assert_eq!(chain(|x| x + 1, |x| 10 * x), 20);
    assert_eq!(make(Some(&mut |index: usize| Node::new(index as i32).ok())), 4);
    assert_eq!((make(Some(&mut |_| None)), make(None)), (-1, -1));
}

fn structs() -> Result<()> {
    let corners = vec![ShapeCorners { x: 1, y: 2 }, ShapeCorners { x: 3, y: 4 }];
    let shape = Shape { tag: 1, lit: false, depth: 7, corners, matrix: [1.0, 2.0, 3.0, 4.0], id: [1, 2, 3], size: 8 };
    let flipped = flip(&shape)?;
    assert_eq!((flipped.lit, flipped.depth, flipped.size), (true, -7, 9));
    assert_eq!((flipped.corners[1].y, flipped.matrix, flipped.id), (5, [1.0, 2.0, 6.0, 4.0], [1, 2, 4]));
    let crowded = Shape { corners: shape.corners.repeat(2), ..shape.clone() };
    assert_eq!(flip(&crowded).unwrap_err().kind(), ErrorKind::InvalidArgument);

    let mut buffer = [0; 2];
    assert_eq!((fill(Some(&mut buffer), Some(3), Some(&shape))?, buffer), (9, [3, 3]));
    assert_eq!(fill(None, None, None)?, 0);

    let (node, out, file) = (&Node::new(100)?, &vec![0], Path::new("é"));
    let job = Job { words: &["a", "bcd"], node, out, file, hook: Arc::new(|number| 2 * number) };
    assert_eq!(submit(&Job { words: &[], ..job.clone() }).unwrap_err().code(), Some(1));
    assert_eq!(Arc::strong_count(&job.hook), 1);
    submit(&job)?;
    assert_eq!((Arc::strong_count(&job.hook), out[0]), (2, 0));
    assert_eq!((run(1), Arc::strong_count(&job.hook)), (212, 1));
    Ok(())
}

fn main() -> Result<()> {
    let option = CornersOption { self_: 1, r#type: 0, some: 0 };
    assert_eq!(echo(Answer::SAME, 0, option, 1), Answer::Unknown);
    assert_eq!(echo(Answer::None, 7, option, 1), Answer::Unnamed(9));
    assert_eq!(sys::NEVER().map(|function| function as usize), Some(usize::MAX));
    handles()?;
    callbacks();
    structs()
}
