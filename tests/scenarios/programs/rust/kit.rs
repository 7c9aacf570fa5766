mod show;

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};
use std::thread;

use kit::*;
use show::Show;

impl<T: Show, E: std::borrow::Borrow<Error>> Show for Result<T, E> {
    fn show(&self) -> String {
        match self.as_ref().map_err(E::borrow) {
            Ok(value) => value.show(),
            Err(error) if error.kind() == ErrorKind::InvalidArgument => "refused".into(),
            Err(error) => format!("error:{}:{error}", error.code().unwrap()),
        }
    }
}

impl Show for Point {
    fn show(&self) -> String {
        joined!(",": self.x, self.y)
    }
}

static SHOWN: Mutex<Vec<String>> = Mutex::new(Vec::new());

macro_rules! show {
    ($($value:expr),* $(,)?) => {{$(
        let shown = Show::show(&$value);
        SHOWN.lock().unwrap().push(shown);
    )*}};
}

macro_rules! scenarios {
    ($($name:ident $steps:block)*) => {$(
        (|| -> Result<()> {
            $steps;
            Ok(())
        })()
        .expect(stringify!($name));
        let shown = std::mem::take(&mut *SHOWN.lock().unwrap()).join("|");
        println!("{0}={shown}\n{0}.live={1}", stringify!($name), live());
    )*};
}

fn boxed(value: i32) -> KitBox {
    KitBox::new(value).unwrap()
}

fn store<'a>(values: &[i32]) -> Store<'a> {
    let store = Store::open("s").unwrap();
    values.iter().for_each(|value| store.put(*value).unwrap());
    store
}

fn thrown<T>(steps: impl FnOnce() -> T) -> &'static str {
    match catch_unwind(AssertUnwindSafe(steps)) {
        Err(payload) if payload.downcast_ref() == Some(&"boom") => "thrown",
        _ => "not thrown",
    }
}

/// A function, and a test of whether it has been dropped.
fn watched() -> (impl Fn(i32) -> i32 + Send + 'static, impl Fn() -> bool) {
    let witness = Arc::new(0);
    let weak = Arc::downgrade(&witness);
    (move |x| x + *witness, move || weak.strong_count() == 0)
}

fn values() {
    scenarios! {
        init { show!(starts(), add(2, 3), add(-7, 3), starts()) }
        scalars { show!(mix(-1, -300, 5_000_000_000, 0.5, 0.25, true)) }
        unsigned { show!(flip8(5), flip16(5), flip32(5), flip64(5), flip8(250), flip32(4_294_967_290)) }
        truth { show!(exactly_one(true, false), exactly_one(true, true)) }
        outputs {
            let DivideResult { quotient, remainder } = divide(17, 5)?;
            show!(vec![quotient, remainder], split(-2.75), bump(40, 2), scale(4, 3, true))
        }
        conditions { show!(divide(1, 0).map(drop), prime(4), prime(5), prime(-1)) }
        declared { show!(config_swap(8), config_swap(0), config_round(-1.5), clamp(12, 0, 9)) }
        table { show!(table_triple(14), table_measure("four")) }
        layers {
            let b = boxed(6);
            show!(risky_looking(), unsafe { sys::kit_box_value(b.as_raw()) });
            let p = b.into_raw();
            show!(live(), unsafe { KitBox::from_raw(p) }.value())
        }
        enums {
            let u = next_color(Color::Blue);
            assert_eq!((next_color(Color::Red), u), (Color::Green, Color::Unknown(6)));
            show!(next_color(Color::Red).to_raw(), u.to_raw(), next_color(u).to_raw());
            show!(color_name(Color::Green), color_name(u), unit_symbol(Measure::InInches))
        }
        flags {
            let m = toggle_write(Mode::READ | Mode::RUN);
            show!(m.bits(), m.contains(Mode::WRITE), toggle_write(m).bits())
        }
        text {
            show!(length("grüß 𝄞"), length(""), length(&"é".repeat(100_000)), length("a\0b"));
            show!(count_zeros("a\0b\0"))
        }
        text_results {
            show!(spell(1), spell(2), greet("hé", Some("Zoë")), greet("hi", None), shout("añb"));
            let (a, b) = (decimal(12), decimal(34));
            show!(a, b)
        }
        utf16 { show!(count_units("é𝄞"), wide_text()) }
        text_lists { show!(join(&["a", "é", ""]), join(&[]), poles()) }
        size_query { show!(stars(3), stars(0), stars(5000).len(), primes()) }
        arrays {
            show!(sum(&[1, -2, i32::MAX, 4]), sum(&[]), sum_floats(&[0.5, 1.25]), sum_to_zero(&[4, 5]));
            show!(sum_bytes(&[1, 255]))
        }
        lengths {
            show!(sum_three(&[1, 2, 3]), dot(&[1.0, 2.0], &[3.0, 4.0]), dot(&[1.0, 2.0], &[3.0]));
            show!(trace(&[1.0, 2.0, 3.0, 4.0], 2), trace(&[1.0, 2.0, 3.0], 2))
        }
        buffers {
            let mut b = vec![0; 3];
            fill(&mut b, 254);
            show!(b, squares(2), squares(9), countdown(3), countdown(0))
        }
    }
}

fn errors() {
    scenarios! {
        status {
            show!(status_fail(0), status_fail(1), status_fail(77), status_keep(0), status_echo(2));
            show!(status_plain(2))
        }
        error_kinds {
            let kind = |code| status_fail(code).unwrap_err().kind();
            show!(kind(2) == ErrorKind::Busy, kind(3) == ErrorKind::Missing, kind(1) == ErrorKind::Busy)
        }
        last_error {
            show!(parse("42"), parse("é"), KitBox::parse("7")?.value(), KitBox::parse("x").map(drop));
            show!(root(17), root(-1))
        }
        error_outputs { show!(halve(8), halve(7), check_even(2), check_even(3), attempt(0), attempt(9)) }
        errno { show!(file_size("/dev/null"), file_size("/no/such/é").unwrap_err().code()) }
        handle_message { show!(Store::open("").map(drop), live(), store(&[1, 2, 3, 4]).put(5)) }
        answers {
            let s = store(&[7, -1]);
            let mut c = s.cursor_open()?;
            show!(s.get(0), s.get(2), c.step(), c.step(), c.step())
        }
        iterator {
            for values in [&[3, 1, 2][..], &[], &[3, -1]] {
                show!(store(values).cursor_open()?.next().collect::<Result<Vec<_>>>())
            }
        }
    }
}

fn structs() {
    scenarios! {
        plain_struct { show!(point_scale(Point { x: 2, y: 1.25 }, 3)) }
        record_in {
            let (title, code, origin) = (String::new(), String::new(), Point { x: 0, y: 0.0 });
            let empty = Dish { title, note: None, amounts: vec![], origin, code };
            let (title, note, origin) = ("pie".into(), Some("hot".into()), Point { x: 5, y: 0.0 });
            let pie = Dish { title, note, amounts: vec![1, 2], origin, code: "XYZ".into() };
            show!(recipe_describe(&pie), recipe_describe(&empty));
            show!(recipe_describe(&Dish { code: "TOOLONG".into(), ..pie }))
        }
        record_out {
            let r = recipe_load();
            show!(live(), r.title, r.note, r.amounts, r.origin, r.code)
        }
        options {
            show!(options_describe(&Options::default()));
            show!(options_describe(&Options { height: 5, title: Some("é"), ..Options::default() }));
            show!(options_describe(&Options { adjust: Some(&|x| x + 1), ..Options::default() }))
        }
        slices { show!(slice_sum(&[1, 255]), slice_sum(&[]), slice_sample()) }
        cursors {
            let (mut source, mut sink) = (Cursor::new([1, 2, 3, 4, 5]), Cursor::new(vec![0; 3]));
            show!(pump(&mut sink, &mut source), *sink.get_ref(), source.position());
            sink.set_position(0);
            show!(pump(&mut sink, &mut source), sink.position(), source.position())
        }
        union {
            for which in 0..3 {
                show!(token_describe(&token_sample(which)?))
            }
            show!(token_sample(9).is_err(), token_describe(&Token { content: TokenContent::Word("é".into()) }))
        }
    }
}

fn handles() {
    scenarios! {
        handles {
            let b = boxed(5);
            show!(b.copy()?.value(), b.same()?.value(), KitBox::value_or(Some(&b), 1), KitBox::value_or(None, 1));
            show!(KitBox::equal(&b, &b), KitBox::zero()?.value())
        }
        operators {
            let (a, b) = (boxed(5), boxed(2));
            show!((&a + &b)?.value(), (-&a)?.value(), a.bit(2), a.bit(32))
        }
        handle_lists {
            show!(total(&[&boxed(1), &boxed(2)]), total(&[]));
            show!(boxed(5).neighbours()?.iter().map(KitBox::value).collect::<Vec<_>>())
        }
        consumed {
            let a = boxed(1);
            show!(a.absorb(boxed(2)), a.value(), a.absorb(boxed(-1)), live())
        }
        consumed_on_success {
            let a = boxed(1);
            show!(a.try_absorb(boxed(2))?);
            let Rejected { error, handle } = a.try_absorb(boxed(-1)).unwrap_err();
            show!(Err::<(), _>(error), handle.value(), live())
        }
        references {
            let s = store(&[]);
            let a = s.atom()?;
            show!(a.references());
            drop(s);
            show!(a.references(), a.add(3))
        }
        retained {
            let b = boxed(4);
            let s = store(&[]);
            s.watch(&b);
            s.adopt(boxed(6));
            s.label(&String::from("é"))?;
            length("other text")?;
            let w = Window::new(&Vec::from([1, 2, 3]))?;
            sum(&[7, 8, 9]);
            show!(s.describe(), w.sum())
        }
        borrowed {
            let s = store(&[]);
            s.put_box(&boxed(12))?;
            let mut c = s.cursor_open()?;
            c.step()?;
            show!(c.row().to_vec(), c.r#box().map(|b| b.value()));
            c.step()?;
            show!(c.r#box().map(|b| b.value()));
            let t = c.store();
            drop(c);
            show!(t.name(), s.lid().value())
        }
        fields {
            let p = Person::new("Zoë", 30)?;
            show!(p.name(), p.age(), p.home())
        }
        allocated {
            let t = Tally::init(10)?;
            show!(t.add(1), Vec::from([t])[0].add(2))
        }
    }
}

fn callbacks() {
    scenarios! {
        callbacks {
            show!(fold(3, |x| x * x), twice(|x| x * 3, 2), compose(|x| x + 1, |x| x * 10, 4));
            show!(ask(|| (4, 2)), on_thread(|x| x + 1, 8))
        }
        reentry {
            show!(fold(2, |x| fold(3, |y| x * y * length("ab").unwrap() as i32)));
            show!(twice(|x| twice(|y| y + 1, x), 0))
        }
        lent {
            store(&[4, 5]).visit(|name, values, b| {
                show!(name, values.to_vec(), b.value(), true);
                true
            })
        }
        once { show!(defer(|x| x + 1), defer(|_| 0), run_deferred(4), run_deferred(4)) }
        forever {
            set_logger(Some(Box::new(|line| show!(line))));
            log("é")?;
            set_logger(Some(Box::new(|line| show!(format!("2{line}")))));
            log("b")?;
            set_logger(None);
            log("c")?
        }
        held {
            let (t, s) = (Task::new(|x| x * 2)?, store(&[]));
            s.listen(Some(Box::new(|x| {
                show!(x);
                0
            })));
            s.put(7)?;
            s.listen(None);
            s.put(8)?;
            show!(t.run(21))
        }
        destroyed {
            let s = store(&[]);
            s.hook(0, |x| x + 1)?;
            s.hook_or_drop(1, |x| x * 2)?;
            show!(s.fire(3));
            s.hook(0, |x| x)?;
            show!(s.fire(3), s.hook(2, |x| x), s.hook_or_drop(2, |x| x))
        }
    }
}

fn memory() {
    scenarios! {
        failing_destructor {
            let (one, fuse, three) = (boxed(1), Fuse::new(2)?, boxed(3));
            record();
            drop(three);
            show!(fuse.close());
            drop(one);
            show!(recorded())
        }
        across_threads {
            let (b, a) = (boxed(3), Counter::new()?);
            show!(thread::spawn(move || b.value()).join().unwrap());
            thread::scope(|scope| {
                for _ in 0..4 {
                    scope.spawn(|| (0..1000).for_each(|_| _ = a.add(1)));
                }
            });
            show!(a.add(0))
        }
        backstop {
            _ = (boxed(1), Task::new(|x| x)?);
            show!(live())
        }
        throwing {
            show!(thrown(|| fold(3, |_| panic!("boom"))), last_mapped(), thrown(|| twice(|_| panic!("boom"), 1)));
            show!(thrown(|| evaluate(|_| panic!("boom"))), last_error().contains("boom"));
            show!(evaluate(|call| call.answer(6)))
        }
        released {
            let s = store(&[]);
            let (f, released) = watched();
            fold(1, f);
            show!(released());
            let (f, released) = watched();
            defer(f)?;
            show!(!released() && run_deferred(0) == 0 && released());
            let (f, released) = watched();
            show!(s.hook(2, f).is_err() && released());
            let (f, released) = watched();
            show!(s.hook_or_drop(2, f).is_err() && released());
            let (f, released) = watched();
            s.hook(0, f)?;
            show!(!released() && s.hook(0, |x| x).is_ok() && released());
            let (f, released) = watched();
            s.listen(Some(Box::new(f)));
            assert!(!released());
            s.listen(None);
            show!(released());
            let (f, released) = watched();
            let t = Task::new(f)?;
            assert!(!released());
            drop(t);
            show!(released())
        }
    }
}

fn main() {
    values();
    errors();
    structs();
    handles();
    callbacks();
    memory();
}
