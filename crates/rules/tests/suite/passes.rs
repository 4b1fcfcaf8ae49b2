//! The passes make spellings converge, and change nothing that a game means.

use std::collections::BTreeSet;

use lastmove_game::{Budget, Position, Sum};
use lastmove_ir::{Entry, Expr, Op, Program, Stmt};
use lastmove_jit::{Compiled, Machine};
use lastmove_python::translate;

const HEADER: &str = "\
from itertools import chain
from lastmove import split
STEPS = [1, 3]
WAYS = ((0, 1), (2, -1))
LOG = [0]
def near(v):
    found = []
    for d in STEPS:
        if v >= d:
            found.append(v - d)
    return found
def pair(v):
    if v % 2:
        return v, 1
    return 2, v
def moves(a, b):
";

fn as_written(body: &str) -> Program {
    let text = HEADER.to_owned() + &body.lines().map(|line| format!("    {line}\n")).collect::<String>();
    let module = translate(&text, &[], None).unwrap_or_else(|error| panic!("{error:?} in\n{body}")).program;
    let globals = Machine::globals(&Compiled::new(module), &Budget::unlimited()).unwrap();
    translate(&text, &[], Some(globals)).unwrap_or_else(|error| panic!("{error:?} in\n{body}")).program
}

/// The moves from some positions, or `None` for each at which the rules fail.
fn listings(program: Program) -> Vec<Option<BTreeSet<Sum>>> {
    let mut machine = Machine::new(&Compiled::new(program), &Budget::unlimited()).unwrap();
    let mut list =
        |fields: [i64; 2]| Some(machine.moves(&Position::ints(&fields), usize::MAX).ok()?.1.into_iter().collect());
    [[0, 0], [1, 2], [2, 1], [3, 3], [4, 0], [5, -1]].map(&mut list).into()
}

/// Whether `moves` builds nothing but the moves that it yields.
fn is_plain(program: &Program) -> bool {
    let statements = program.statements(Entry::Moves);
    let moves =
        statements.iter().filter(|stmt| matches!(stmt, Stmt::Yield(..) | Stmt::Let(_, Expr::Op(Op::Split, _), _)));
    let is_yielded = |temp| moves.clone().flat_map(|stmt| stmt.atoms()).any(|atom| atom.temp() == Some(temp));
    statements.iter().all(|stmt| match stmt {
        Stmt::Let(temp, Expr::Op(Op::Tuple, _), _) => is_yielded(*temp),
        Stmt::Let(_, Expr::Op(op, _), _) => {
            !matches!(op, Op::List | Op::ToList | Op::ToSet | Op::Cell | Op::Format | Op::Iter | Op::Unpack)
        }
        _ => !matches!(stmt, Stmt::Let(_, Expr::Function(..), _)),
    })
}

#[test]
fn the_usual_spellings_become_plain_loops() {
    for body in [
        "found = []\nfor k in range(a):\n  found.append((k, b))\nif b > 2: return found\nfound += [(a, k) for k in range(b)]\nreturn found",
        "found = set()\nfor k in range(a):\n  found.add((k // 2, b))\nreturn list(found | {(0, 0)})",
        "left = [(k, b) for k in range(a)]\nright = [(a, k) for k in range(b)]\nreturn left + right",
        "c = a + 1\nleft = ((k, c) for k in range(a))\nright = ((c, k) for k in range(b))\nreturn chain(left, right)",
        "for v in near(a):\n  for w in near(b):\n    yield v, w",
        "yield sum([k * k for k in range(a)]), b",
        "for da, db in WAYS:\n  yield a - da, b - db",
        "for at in range(2):\n  yield a - STEPS[at], b - WAYS[at][1]",
        "x, y = pair(a)\nyield y, x",
        "return {split((k, b), (a, k)) for k in range(a) if k % 2}",
        "return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]",
        "yield sum(x * y for x, y in zip(range(a), STEPS)), 0",
        "yield bin(a).count('1'), bin(b)[2:].count('1')",
    ] {
        let (before, after) = (as_written(body), as_written(body).optimised());
        assert!(is_plain(&after), "{body}\n{after}");
        assert_eq!(listings(before), listings(after), "{body}");
    }
}

#[test]
fn moves_are_not_yielded_while_the_module_is_half_changed() {
    let body =
        "found = []\nfor k in range(a):\n  LOG.append(k)\n  found.append((len(LOG), b))\n  LOG.pop()\nreturn found";
    let mut machine = Machine::new(&Compiled::new(as_written(body).optimised()), &Budget::unlimited()).unwrap();
    let mut first_move = || machine.moves(&Position::ints(&[3, 0]), 1).unwrap().1;
    assert_eq!(first_move(), [Position::ints(&[2, 0]).into()]);
    assert_eq!(first_move(), [Position::ints(&[2, 0]).into()]);
    assert!(!is_plain(&as_written(body).optimised()));
}

/// Ways to write each kind of thing, in which `<kind>` is a hole. Those without holes come first.
const GRAMMAR: [(&str, usize, &[&str]); 4] = [
    (
        "int",
        6,
        &[
            "a",
            "b",
            "c",
            "v",
            "1",
            "row[0]",
            "(<int> + <int>)",
            "6 // <int>",
            "sum(<ints>)",
            "any(<ints>)",
            "pair(<int>)[0]",
            "WAYS[<int> % 2][1]",
            "len(out)",
        ],
    ),
    (
        "ints",
        4,
        &[
            "STEPS",
            "range(a)",
            "xs",
            "row",
            "near(<int>)",
            "[v - w for v, w in zip(<ints>, <ints>)]",
            "list(reversed(xs))",
            "[<int>, <int>]",
            "(<int>, <int>)",
            "[<int> for v in <ints> if <int>]",
            "(v + <int> for v in <ints>)",
        ],
    ),
    (
        "move",
        3,
        &[
            "(a, c)",
            "row",
            "p",
            "(<int>, <int>)",
            "[<int>, b]",
            "pair(<int>)",
            "split(<move>, <move>)",
            "(<move> if <int> else <move>)",
        ],
    ),
    (
        "line",
        3,
        &[
            "c += 1",
            "row[0] += 1",
            "return out",
            "c = <int>",
            "p = (<int>, <int>)",
            "c, v = p",
            "xs = <ints>",
            "return [<move>]",
            "out.append(<move>)",
            "out.append(<move>)",
            "out += [<move> for v in <ints>]",
            "out.extend(<move> for v in <ints>)",
            "out = [<move>]",
            "if <int>:{}",
            "if <int>:{}\nelse:{}",
            "for v in <ints>:{}",
            "for v in <ints>:{}\n  if <int>: break",
            "ys = <ints>\n<line>\nfor w in ys:\n  out.append((w, <int>)){}",
            "ys = <ints>\nfor w in ys:\n  if <int>: break\n  c += w",
            "zs = []\nfor v in <ints>:\n  zs.append(<int>){}\nfor w in zs:\n  c += w{}",
        ],
    ),
];

fn random(rng: &mut fastrand::Rng, kind: &str, depth: u32) -> String {
    let (_, leaves, choices) = GRAMMAR.iter().find(|(name, ..)| *name == kind).unwrap();
    let mut pieces = choices[rng.usize(..if depth == 0 { *leaves } else { choices.len() })].split('<');
    let (mut text, inner) = (pieces.next().unwrap().to_owned(), depth.saturating_sub(1));
    for (kind, rest) in pieces.filter_map(|piece| piece.split_once('>')) {
        text += &(random(rng, kind, inner) + rest);
    }
    while text.contains("{}") {
        text = text.replacen("{}", &format!("\n{}", random(rng, "line", inner)).replace('\n', "\n  "), 1);
    }
    text
}

/// For a longer run, set `LASTMOVE_SEEDS` to the first seed and the count.
#[test]
fn random_rules_keep_their_moves_and_their_failures() {
    let seeds = std::env::var("LASTMOVE_SEEDS").unwrap_or("0 300".into());
    let (first, count) = seeds.split_once(' ').unwrap();
    let (mut listed, count) = (0, count.parse().unwrap());
    for seed in (first.parse().unwrap()..).take(count) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let lines: Vec<_> = (0..rng.usize(1..5)).map(|_| random(&mut rng, "line", 3)).collect();
        let body = format!(
            "out, c, v, p, row, xs = [], 1, 2, (b, a), [a, b], [b]\n{}\nout.append((c, v))\nreturn out",
            lines.join("\n")
        );
        let (before, after) = (listings(as_written(&body)), as_written(&body).optimised());
        assert_eq!(before, listings(after.clone()), "seed {seed}:\n{body}\n{after}");
        listed += before.iter().flatten().count();
    }
    assert!(listed > 3 * count, "most of the rules fail");
}
