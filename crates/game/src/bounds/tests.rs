use super::*;
use crate::notation;

/// `n, turn: bool, pairs: tuple[tuple[int, int], ...], s: str, grid: tuple[str, ...]`
fn fields() -> Vec<Field> {
    let list = |item| Kind::Sequence(Box::new(item));
    let kinds = [Kind::Int, Kind::Bool, list(Kind::Record(vec![Kind::Int; 2])), Kind::Str, list(Kind::Str)];
    ["n", "turn", "pairs", "s", "grid"]
        .iter()
        .zip(kinds)
        .map(|(&name, kind)| Field { name: name.into(), kind })
        .collect()
}

fn parse(ranges: &str) -> crate::Result<Bounds> {
    Bounds::parse(&ranges.split(' ').collect::<Vec<_>>(), &fields())
}

#[test]
fn each_range_keeps_out_what_it_should() {
    let question = notation::position("(5, True, [(1, 20), (3, 40)], 'abc', ['#.', '..'])", &fields()).unwrap();
    let cases = [
        ("n=1..5", "n=1..=4"),
        ("5", "6..1e9"),
        ("5 1", "5 0"),
        ("5 1..40", "5 2..40"),
        ("pairs=1..3 pairs[i][1]=20..40", "pairs=1..40 pairs[i][0]=2..3"),
        ("pairs[i][1]=20..40 pairs=1..3", "pairs[][1]=1..39"),
        ("len(pairs)=2", "len(pairs)=3..9"),
        ("s=3", "len(s)=2"),
        ("grid=2 len(grid[0])=2", "len(grid[i])=1"),
        ("alphabet=a-z alphabet(grid)=.#", "alphabet=a-z"),
        ("alphabet(s)=a..c", "alphabet(s)=ac-"),
        ("sum(n)=..5 sum(len(pairs))=1..2 sum(s)=3", "sum(len(s))=2"),
    ];
    for (wide, narrow) in cases {
        let contains = |ranges| parse(ranges).unwrap().contains(&fields(), &question);
        assert!(contains(wide) && !contains(narrow), "{wide} and {narrow}");
    }
    assert_eq!(parse("cases=1..1e4").unwrap().cases, Some(1..=10_000));
    assert_eq!(parse("pairs[i][0]=1..3 pairs[i][1]=-1..2").unwrap().integers(&fields(), 2), Some(-1..=3));
    assert_eq!(parse("pairs[i][0]=1..3").unwrap().integers(&fields(), 2), None);
}

#[test]
fn a_bad_range_is_told_with_its_cause() {
    let cases = [
        ("n=8..1", "the range is empty"),
        ("n=1 n=2", "`n` has two ranges"),
        ("s=1 len(s)=2", "has two ranges"),
        ("pair=1", "did you mean `pairs`?"),
        ("pairs[0]=1", "write `pairs[i][0]`"),
        ("pairs[i][2]=1", "has 2 parts"),
        ("pairs[i=1", "not closed"),
        ("n[i]=1", "has no items"),
        ("len(n)=1", "no length"),
        ("s=-1..3", "must be from 0"),
        ("s=a..z", "alphabet=a-z"),
        ("alphabet=z-a", "`z` comes after `a`"),
        ("alphabet(n)=ab", "no string"),
        ("sum(pairs)=9", "sum(len(a))"),
        ("cases=0..3", "at least one case"),
        ("2 2 2 2 2 2 2", "too many ranges"),
    ];
    for (ranges, cause) in cases {
        let message = parse(ranges).unwrap_err().to_string();
        assert!(message.contains(cause), "{ranges}: {message}");
    }
}

#[test]
fn the_conditions_are_python() {
    let conditions = parse("n=3 pairs[i][1]=0..1 alphabet(s)=ba").unwrap().conditions(&fields());
    let column = "all(0 <= pairs_item[1] <= 1 for pairs_item in pairs)";
    assert_eq!(conditions, ["n == 3", column, "all(s_item in 'ab' for s_item in s)"]);
}
