use fastrand::Rng;

use super::*;
use crate::{Kind, Tree, Value};

fn fields(kinds: &[Kind]) -> Vec<Field> {
    let names = ["first", "second", "third"];
    kinds.iter().zip(names).map(|(kind, name)| Field { name: name.into(), kind: kind.clone() }).collect()
}

fn read(text: &str, kinds: &[Kind]) -> String {
    position(text, &fields(kinds)).map_or_else(|error| error.to_string(), |position| position.to_string())
}

fn pairs() -> Kind {
    Kind::Set(Box::new(Kind::Record(vec![Kind::Int, Kind::Int])))
}

#[test]
fn integers_are_exact_and_follow_python() {
    let cases = [
        ("10**18+1", 1_000_000_000_000_000_001),
        ("1e18 + 1", 1_000_000_000_000_000_001),
        ("1.25E+3", 1250),
        ("2**63 - 1", i64::MAX),
        ("-2**63", i64::MIN),
        ("2**3**2", 512),
        ("-7 // 2", -4),
        ("7 % -2", -1),
        ("10 - 3 - 2", 5),
        ("1 << 4 + 1", 32),
        ("(1 + 2) * 3 >> 1", 4),
        ("0xff + 0b11 + 1_000", 1258),
    ];
    for (text, value) in cases {
        assert_eq!(integer(text), Ok(value), "{text}");
    }
}

#[test]
fn typed_forms_mean_their_python_form() {
    use Kind::{Bool, Heaps, Int, Str};
    let row = Kind::Sequence(Box::new(Int));
    let cases: &[(&[Kind], &str, &[&str])] = &[
        (
            &[Int, Int],
            "(3, -5)",
            &["3 -5", "3,-5", "(3, -5),", "second=-5 first=3", "first = 3, -5", "[1 + 2, -5]", "(4-1) -5"],
        ),
        (
            &[Heaps],
            "(3, 4, 5)",
            &["5 3 4", "5, 4, 3,", "[5 4 3]", "first=3,4,5", "Heaps(range(5, 2, -1))", "(1+2) 4 5"],
        ),
        (&[Heaps], "(7,)", &["7", "(7)", "[7]"]),
        (&[row], "(6, 6, 1)", &["6 6 1", "(6,) * 2 + (1,)"]),
        (&[Heaps, Int], "((1, 2), 3)", &["2 1 second=3", "(1, 2) 3", "(1, 2), 3", "second=3 1 2"]),
        (&[Str], "'a=b +'", &["a=b +", "\"a=b\\x20+\"", "first=a=b +"]),
        (&[Str], "'(())'", &["(())", "'(' * 2 + '))'"]),
        (&[Str, Bool], "('++-+', True)", &["++-+ true", "++-+, 1", "'++-+' second=True"]),
        (&[pairs()], "frozenset({(1, 2), (3, 4)})", &["3-4 1-2 1-2", "(1, 2) (3, 4)", "{(3, 4), (1, 2)}"]),
        (&[pairs()], "frozenset()", &["set()", "{}", "[]"]),
        (&[Kind::Record(vec![Int, Str])], "(1, 'x')", &["1 x", "1, 'x'"]),
        (
            &[Kind::Tree],
            "Tree([(2, 1), (1, 3)], root=2)",
            &["1-2 1-3 root=2", "root=2, 1-2, 3-1", "[(1,2),(1,3)] root=2"],
        ),
        (&[Kind::Tree], "Tree([], root=1)", &["root=1", "Tree([])", "[]"]),
        (&[Kind::Tree, Int], "(Tree([(1, 2)], root=1), 4)", &["1-2 4", "1-2 root=1 second=4", "Tree([(2, 1)], 1), 4"]),
    ];
    for (kinds, python, typed) in cases {
        for text in typed.iter().chain([python]) {
            assert_eq!(read(text, kinds), *python, "{text}");
        }
    }
}

#[test]
fn mistakes_name_the_place_and_the_cause() {
    use Kind::{Heaps, Int};
    let cases: &[(&[Kind], &str, &str)] = &[
        (&[Int], "10^18", "in `10^18`, column 3: write a power with `**`"),
        (&[Int], "2.5", "not a whole number"),
        (&[Int], "2**63", "too large"),
        (&[Int], "9**9**9", "too large"),
        (&[Int], "six", "expected an integer, found `six`"),
        (&[Int], "(3, 5)", "unless it has an annotation such as `tuple[int, ...]`"),
        (&[Int], "3 4", "column 3: this is a value too many: a position is (first: int)"),
        (&[Int, Int], "3", "`second` is missing"),
        (&[Int, Int], "3 secnod=4", "column 3: no field is called `secnod`; did you mean `second`?"),
        (&[Int, Int], "3 first=4", "`first` is given twice"),
        (&[Int, Int], "(1, 2, 3)", "this is a tuple of 3"),
        (&[Heaps], "(1, 2", "this bracket is never closed"),
        (&[Heaps], "(1, 'a')", "column 5: expected an integer, found a string"),
        (&[Heaps], "{1, 1}", "expected heaps"),
        (&[Heaps], "1,000", "cannot start with 0"),
        (&[Heaps], "[1] * 10**12", "more than"),
        (&[Kind::Str], "'abc", "this quote is never closed"),
        (&[Kind::Tree], "1-2 2-3 3-1", "column 9: the edge 3-1 closes a cycle"),
        (&[Kind::Tree], "1 2", "expected an edge such as 1-2"),
        (&[Int], &"(".repeat(100_000), "nested more than 100 deep"),
        (&[Int], &"-".repeat(100_000), "nested more than 100 deep"),
    ];
    for (kinds, text, cause) in cases {
        let message = read(text, kinds);
        assert!(message.contains(cause) && message.len() < 200, "{message}");
    }
}

fn random_kind(rng: &mut Rng, depth: usize) -> Kind {
    match rng.u8(..if depth == 0 { 3 } else { 8 }) {
        0 => Kind::Int,
        1 => Kind::Bool,
        2 => Kind::Str,
        3 => Kind::Heaps,
        4 => Kind::Tree,
        5 => Kind::Sequence(Box::new(random_kind(rng, depth - 1))),
        6 => Kind::Set(Box::new(random_kind(rng, depth - 1))),
        _ => Kind::Record((0..rng.u8(..4)).map(|_| random_kind(rng, depth - 1)).collect()),
    }
}

fn random_char(rng: &mut Rng) -> char {
    rng.choice("(()),,[]{}''\"\\  =--+**/%<^.0012_exua\n\0\u{85}\u{a0}é𝄞".chars().collect::<Vec<_>>()).unwrap()
}

fn random_value(rng: &mut Rng, kind: &Kind) -> Value {
    let size = rng.u32(..4);
    match kind {
        Kind::Int => Value::Int(rng.i64(..) >> rng.u32(..64)),
        Kind::Bool => Value::Bool(rng.bool()),
        Kind::Str => Value::Str((0..size).map(|_| random_char(rng)).collect()),
        Kind::Tree => Value::Tree(Tree::from_parents((0..=size).map(|v| rng.u32(..v.max(1))).collect(), None)),
        Kind::Record(kinds) => Value::Tuple(kinds.iter().map(|kind| random_value(rng, kind)).collect()),
        _ => kind.collect((0..size).map(|_| random_value(rng, kind.item().unwrap())).collect()),
    }
}

/// Set `FUZZ_ROUNDS` for a longer run.
#[test]
fn what_is_printed_reads_back_and_no_text_panics() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..std::env::var("FUZZ_ROUNDS").map_or(10_000, |rounds| rounds.parse().unwrap()) {
        let kinds: Vec<_> = (0..rng.u8(1..4)).map(|_| random_kind(&mut rng, 3)).collect();
        let (fields, value) = (fields(&kinds), Position(kinds.iter().map(|k| random_value(&mut rng, k)).collect()));
        assert_eq!(position(&value.to_string(), &fields).as_ref(), Ok(&value), "{kinds:?}");

        let mut text: Vec<char> = value.to_string().chars().collect();
        for _ in 0..8 {
            let start = rng.usize(..=text.len());
            let end = text.len().min(start + rng.usize(..3));
            text.splice(start..end, (0..rng.u8(..3)).map(|_| random_char(&mut rng)));
            if let Ok(read) = position(&String::from_iter(&text), &fields) {
                assert_eq!(position(&read.to_string(), &fields), Ok(read));
            }
        }
    }
}
