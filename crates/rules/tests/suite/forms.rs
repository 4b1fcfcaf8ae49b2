//! Small sets and short sequences have forms and code of their own. Each is checked here against plain Rust, on both
//! sides of its limit.

use std::collections::BTreeSet;

use fastrand::Rng;
use lastmove_game::{Budget, Position, Value};
use lastmove_rules::{Game, Machine};

fn machine(text: &str) -> Machine {
    Game::from_text(text).unwrap().machine(&Budget::unlimited()).unwrap()
}

/// Checks the moves, in any order, and that their keys are those of the same positions when they are given.
fn check_moves(machine: &mut Machine, position: Vec<Value>, expected: Vec<Vec<Value>>) {
    let position = Position(position);
    let (key, (_, moves)) = (machine.key(&position).unwrap(), machine.moves(&position, usize::MAX).unwrap());
    assert_eq!(machine.position(&key).unwrap(), position);
    let keys = Vec::from_iter(moves.iter().map(|sum| machine.key(&sum[0]).unwrap()));
    let (_, written) = machine.key_moves(&key, usize::MAX).unwrap();
    assert_eq!(Vec::from_iter((0..written.count()).map(|part| written.key(part))), keys);
    let listed = moves.iter().map(|sum| sum[0].0.clone()).collect();
    let [listed, expected] = [listed, expected].map(|mut positions: Vec<_>| {
        positions.sort();
        positions.dedup();
        positions
    });
    assert_eq!(listed, expected, "from {position}");
}

fn set(members: &BTreeSet<i64>) -> Value {
    Value::Set(members.iter().copied().map(Value::Int).collect())
}

fn random_set(rng: &mut Rng) -> BTreeSet<i64> {
    let members = rng.choice([0..4, 0..64, 56..66, -1..20]).unwrap();
    (0..rng.usize(..24)).map(|_| rng.i64(members.clone())).collect()
}

#[test]
fn sets_behave_alike_in_both_forms() {
    let mut machine = machine(
        "
def moves(a: frozenset[int], b: frozenset[int]):
    yield a | b, a & b
    yield a - b, a ^ b
    yield {x for x in a if x in b}, {len(a), 100 + (a <= b), 200 + (True in a) + (2.0 in a), 300 + (not a)}
    c = set(a)
    for x in b:
        c.add(x + 1)
        c.discard(x - 1)
    yield c, {1000 * i + x for i, x in enumerate(c)}
    c ^= b
    c.add('letter')
    c.remove('letter')
    yield c, b
",
    );
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let (a, b) = (random_set(&mut rng), random_set(&mut rng));
        let has = |member| i64::from(a.contains(&member));
        let facts =
            [a.len() as i64, 100 + i64::from(a.is_subset(&b)), 200 + has(1) + has(2), 300 + i64::from(a.is_empty())];
        let mut c = a.clone();
        for x in &b {
            c.insert(x + 1);
            c.remove(&(x - 1));
        }
        let expected = [
            [&a | &b, &a & &b],
            [&a - &b, &a ^ &b],
            [&a & &b, facts.into()],
            [c.clone(), c.iter().zip(0..).map(|(x, i)| 1000 * i + x).collect()],
            [&c ^ &b, b.clone()],
        ];
        let expected = expected.iter().map(|fields| fields.iter().map(set).collect()).collect();
        check_moves(&mut machine, vec![set(&a), set(&b)], expected);
    }
}

#[test]
fn no_key_of_a_set_is_a_prefix_of_another() {
    let (mut machine, mut rng) = (machine("def moves(a: frozenset[int]): yield a"), Rng::with_seed(2));
    let sets = BTreeSet::from_iter((0..2000).map(|_| random_set(&mut rng)));
    let mut keys = Vec::from_iter(sets.iter().map(|a| machine.key(&Position(vec![set(a)])).unwrap()));
    keys.sort();
    assert!(keys.array_windows().all(|[first, second]| !second.starts_with(first)));
}

#[test]
fn copies_of_a_row_have_its_items() {
    let mut machine = machine(
        "
def moves(row: tuple[int, ...]):
    items = list(row)
    before = tuple(items)
    items.append(7)
    yield before
    yield tuple(items)
    twin = items.copy()
    items[0] = 300
    yield tuple(twin[::-1] + items[:3] + twin[-2:])
    yield row[:2] + row[2:][::-1]
",
    );
    let (tuple, mut rng) =
        (|items: &[i64]| vec![Value::Tuple(items.iter().copied().map(Value::Int).collect())], Rng::with_seed(3));
    for length in (0..70).cycle().take(300) {
        let most = rng.choice([5, 250]).unwrap();
        let row = Vec::from_iter((0..length).map(|_| rng.i64(0..most)));
        let (twin, mut turned) = ([&row[..], &[7]].concat(), row.clone());
        turned[length.min(2)..].reverse();
        let changed = [300].iter().chain(&twin[1..]).take(3);
        let joined = Vec::from_iter(twin.iter().rev().chain(changed).chain(&twin[length.max(1) - 1..]).copied());
        check_moves(&mut machine, tuple(&row), [&row, &twin, &joined, &turned].map(|row| tuple(row)).into());
    }
}

#[test]
fn strings_are_compared_joined_and_cut() {
    let mut machine = machine(
        "
def moves(s: str):
    yield s[::-1]
    yield ''.join(list(s) + ['<>'])
    for i in range(len(s)):
        if s[i : i + 2] == 'aé' or '' != s[i + 1 :] == 'b':
            yield s[:i] + '-' + s[i + 1 :]
            cells = list(s)
            cells[i] = '字'
            yield ''.join(cells)
",
    );
    let mut rng = Rng::with_seed(4);
    for length in (0..70).cycle().take(300) {
        let letters = &['a', 'b', 'é', '字'][..rng.usize(2..=4)];
        let s = Vec::from_iter((0..length).map(|_| *rng.choice(letters).unwrap()));
        let mut expected = vec![String::from_iter(s.iter().rev()), String::from_iter(&s) + "<>"];
        for i in (0..length).filter(|&i| s[i..].starts_with(&['a', 'é']) || s[i + 1..] == ['b']) {
            expected.extend(['-', '字'].map(|new| String::from_iter([&s[..i], &[new], &s[i + 1..]].concat())));
        }
        let expected = expected.into_iter().map(|text| vec![Value::Str(text)]).collect();
        check_moves(&mut machine, vec![Value::Str(String::from_iter(s))], expected);
    }
}
