//! Guesses an automaton from a table.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::dfa::alphabet;
use crate::{Automaton, Numeration};

/// Guesses the automaton of a set of tuples of natural numbers from its members with at most `digits` digits.
///
/// Two prefixes are taken for one state when their sub-tables agree as far as the table goes (Trakhtenbrot and
/// Barzdin). The guess stands only if it is far smaller than the table, every state shows with digits to spare
/// and the whole table then matches. It is still a guess: prove it before trusting it.
pub fn learn(
    numeration: Numeration,
    arity: usize,
    digits: usize,
    member: impl Fn(&[i64]) -> bool,
) -> Option<Arc<Automaton>> {
    let letters = alphabet(numeration, arity).ok()?;
    let mut table = TruthTable { numeration, letters: &letters, member, names: HashMap::new(), rows: Vec::new() };
    let cells = numeration.weights().nth(digits)?.checked_pow(arity as u32)?;
    let root = table.name(&vec![(0, 0); arity], 0, digits);

    // A state is the name of its sub-table, with the number of digits that this still covers.
    let mut states = vec![(root, digits)];
    let mut known: HashMap<(u32, usize), usize> = HashMap::new();
    let mut next: Vec<Vec<usize>> = Vec::new();
    table.register(root, digits, 0, &mut known);
    while let Some(&(name, depth)) = states.get(next.len()) {
        if depth < 2 || (states.len() * letters.len() * 16) as i128 > cells {
            return None;
        }
        let row = (0..letters.len()).map(|letter| {
            let child = table.rows[name as usize].1[letter];
            known.get(&(child, depth - 1)).copied().unwrap_or_else(|| {
                table.register(child, depth - 1, states.len(), &mut known);
                states.push((child, depth - 1));
                states.len() - 1
            })
        });
        next.push(row.collect());
    }

    let accepts = |state: usize| table.rows[states[state].0 as usize].0;
    let (mut seen, mut waiting) = (hashbrown::HashSet::new(), vec![(root, 0)]);
    while let Some((name, state)) = waiting.pop() {
        let (holds, children) = &table.rows[name as usize];
        if *holds != accepts(state) {
            return None;
        }
        waiting.extend(children.iter().copied().zip(next[state].iter().copied()).filter(|&pair| seen.insert(pair)));
    }
    let letter = |digits: &[u8]| digits.iter().rev().fold(0, |sum, &d| sum * numeration.radix() + usize::from(d));
    let step = |&state: &usize, digits: &[u8]| next[state][letter(digits)];
    (next[0][0] == 0).then(|| Automaton::of_naturals(numeration, arity, 0, step, |&state| accepts(state)))
}

/// The tree of digit prefixes, in which equal subtrees share a name.
struct TruthTable<'a, F> {
    numeration: Numeration,
    letters: &'a [Vec<u8>],
    member: F,
    names: HashMap<(bool, Vec<u32>), u32>,
    /// For each name, whether the prefix itself is a member, and the names of its children.
    rows: Vec<(bool, Vec<u32>)>,
}

impl<F: Fn(&[i64]) -> bool> TruthTable<'_, F> {
    fn intern(&mut self, row: (bool, Vec<u32>)) -> u32 {
        *self.names.entry(row).or_insert_with_key(|row| {
            self.rows.push(row.clone());
            self.rows.len() as u32 - 1
        })
    }

    /// Names the subtree of `depth` digits below a prefix. Each track of it is a pair that adds up to its value: the
    /// second holds the digits moved one place down in Zeckendorf's system, and is zero in a base.
    fn name(&mut self, prefix: &[(i64, i64)], last: usize, depth: usize) -> u32 {
        let holds = (self.member)(&prefix.iter().map(|(high, low)| high + low).collect::<Vec<_>>());
        let (numeration, letters) = (self.numeration, if depth == 0 { &[] } else { self.letters });
        let extend = |(&(high, low), &digit): (&(i64, i64), &u8)| match numeration {
            Numeration::Base(base) => (high * i64::from(base) + i64::from(digit), 0),
            Numeration::Zeckendorf => (high + low + i64::from(digit), high),
        };
        let children = letters.iter().enumerate().map(|(letter, digits)| match numeration {
            Numeration::Zeckendorf if letter & last != 0 => self.empty(depth - 1),
            _ => self.name(&prefix.iter().zip(digits).map(extend).collect::<Vec<_>>(), letter, depth - 1),
        });
        let children = children.collect();
        self.intern((holds, children))
    }

    fn empty(&mut self, depth: usize) -> u32 {
        let children = if depth == 0 { Vec::new() } else { vec![self.empty(depth - 1); self.letters.len()] };
        self.intern((false, children))
    }

    /// The name of a subtree without its deepest level.
    fn shortened(&mut self, name: u32, memo: &mut HashMap<u32, u32>) -> u32 {
        if let Some(&known) = memo.get(&name) {
            return known;
        }
        let (holds, mut children) = self.rows[name as usize].clone();
        children.retain(|&child| !self.rows[child as usize].1.is_empty());
        let children = children.into_iter().map(|child| self.shortened(child, memo)).collect();
        let short = self.intern((holds, children));
        memo.insert(name, short);
        short
    }

    /// Files `state` under its sub-table at every depth, unless an earlier state is there.
    fn register(&mut self, mut name: u32, depth: usize, state: usize, known: &mut HashMap<(u32, usize), usize>) {
        let mut memo = HashMap::new();
        for depth in (1..=depth).rev() {
            known.entry((name, depth)).or_insert(state);
            name = self.shortened(name, &mut memo);
        }
    }
}
