//! Laws about many heaps that are no xor of Grundy values, such as that of misère Nim.
//!
//! Such a law is a formula about a few tallies of the heaps: an xor, a sum modulo a number, a count up to a limit. A
//! move changes each tally by what it changes in one heap. The tallies that some list of heaps can have are the
//! closure of zero under adding a heap, which automata compute. So "some heap has a winning move" needs no lemma: the
//! tallies of a won position must lie outside the closure under the heaps that have none.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_reader::Clause;
use lastmove_terms::{
    Assignment, Binder, Decider, Factor, Formula, Function, Knowledge, Notation, Rewrite, Set, Symbolic, Term, Var,
};

use crate::Unproved;
use crate::heaps::{folded, is_index, is_item, of_one};
use crate::model::Model;
use crate::obligation::{NO_MOVE_LEFT, NO_WINNING_MOVE};

const MOST_TALLIES: usize = 4;
/// The largest modulus or count that a law may mention.
const LARGEST: i128 = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Total {
    Xor,
    Modulo(i128),
    /// Of heaps whose term is 1 rather than 0. It stops at this limit, one above the last count that the law can tell
    /// from larger ones, so that the law is still known once a heap is taken away.
    Count(i128),
}

#[derive(Clone, Debug, PartialEq)]
struct HeapTally {
    kind: Total,
    /// What one heap, which is word 0, adds.
    each: Term,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tallies {
    tallies: Vec<HeapTally>,
    /// Word i + 1 is tally i.
    wins: Formula,
}

impl HeapTally {
    fn add(&self, total: Term, heap: &Term) -> Term {
        let each = self.each.at(std::slice::from_ref(heap));
        match self.kind {
            Total::Xor => total.binary(Function::Xor, each),
            Total::Modulo(modulus) => (total + each).modulo(modulus),
            Total::Count(limit) => (total + each).binary(Function::Min, limit),
        }
    }

    /// The tally once the heap that is word 0 has become these parts.
    fn after(&self, total: &Term, parts: &[Vec<Term>]) -> Term {
        let new = parts.iter().map(|part| self.each.at(part));
        match self.kind {
            Total::Xor => {
                new.fold(total.binary(Function::Xor, &self.each), |total, each| total.binary(Function::Xor, each))
            }
            Total::Modulo(modulus) => new.fold(total - &self.each, |total, each| total + each).modulo(modulus),
            Total::Count(_) => new.fold(total - &self.each, |total, each| total + each),
        }
    }
}

/// Finds the tallies in a formula about a sequence whose length is word 0.
struct TallyFinder(Vec<HeapTally>);

impl TallyFinder {
    fn word(&mut self, kind: Total, each: Term) -> Term {
        let same = |tally: &HeapTally| {
            tally.each == each
                && (tally.kind == kind || matches!((tally.kind, kind), (Total::Count(_), Total::Count(_))))
        };
        let at = self.0.iter().position(same).unwrap_or_else(|| {
            self.0.push(HeapTally { kind, each: each.clone() });
            self.0.len() - 1
        });
        if let (Total::Count(limit), Total::Count(needed)) = (&mut self.0[at].kind, kind) {
            *limit = needed.max(*limit);
        }
        Term::field(at + 1)
    }

    fn some(&mut self, test: Formula) -> Formula {
        Formula::ge(self.word(Total::Count(2), test.into()), 1)
    }

    /// What each heap adds to a term that is made of sums over all heaps and of their number, apart from its offset.
    fn summand(term: &Term) -> Option<Term> {
        let each = |factor: &Factor| match factor {
            Factor::Var(Var(0)) => Some(1.into()),
            Factor::Fold(Function::Add, fold) => folded(fold, 0),
            _ => None,
        };
        term.parts().iter().try_fold(Term::from(0), |sum, (factor, times)| Some(sum + each(factor)? * *times))
    }

    fn residue(&mut self, sum: &Term, modulus: &Term) -> Option<Term> {
        let modulus = modulus.as_constant().filter(|modulus| (2..=LARGEST).contains(modulus))?;
        Some((self.word(Total::Modulo(modulus), Self::summand(sum)?.modulo(modulus)) + sum.offset()).modulo(modulus))
    }

    /// `term >= 0`, for a count or an extreme against a constant.
    fn non_negative(&mut self, term: &Term) -> Option<Formula> {
        let (factor, bound) = match term.parts() {
            [(_, -1)] => return self.non_negative(&(-term - 1)).map(|opposite| !opposite),
            [(factor, 1)] => (factor, -term.offset()),
            _ => return None,
        };
        match factor {
            Factor::Fold(function @ (Function::Min | Function::Max), fold) => {
                let reaches = Formula::ge(folded(fold, 0)?, bound);
                Some(match (function, bound > 0) {
                    (Function::Max, true) => self.some(reaches),
                    (Function::Max, false) => self.some(reaches) | !self.some(Formula::TRUE),
                    (_, true) => !self.some(!reaches) & self.some(Formula::TRUE),
                    (_, false) => !self.some(!reaches),
                })
            }
            _ => {
                let each = Self::summand(&factor.clone().into()).filter(|_| bound <= LARGEST)?;
                let is_bit = Knowledge::default().shows(&(Formula::ge(&each, 0) & Formula::le(&each, 1)));
                is_bit.then(|| Formula::ge(self.word(Total::Count(bound.max(1) + 1), each), bound))
            }
        }
    }
}

impl Rewrite for TallyFinder {
    fn factor(&mut self, factor: &Factor) -> Term {
        let found = match factor {
            Factor::Fold(Function::Xor, fold) => folded(fold, 0).map(|each| self.word(Total::Xor, each)),
            Factor::Apply(Function::Mod, pair) => self.residue(&pair[0], &pair[1]),
            _ => None,
        };
        found.unwrap_or_else(|| factor.descend(self))
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        let found = match formula {
            Formula::Exists(search) if is_index(&search.binder, 0) => {
                of_one(&search.body, search.binder.var, 0).map(|test| self.some(test))
            }
            Formula::Divides(modulus, sum) => self.residue(sum, modulus).map(|residue| Formula::equal(residue, 0)),
            Formula::NonNegative(term) => self.non_negative(term),
            Formula::Zero(term) => self.non_negative(term).and_then(|above| Some(above & self.non_negative(&-term)?)),
            _ => None,
        };
        found.unwrap_or_else(|| formula.descend(self))
    }
}

impl Tallies {
    /// `wins` is about a position that is a sequence and nothing else.
    pub fn read(wins: &Formula) -> Option<Self> {
        let mut finder = TallyFinder(Vec::new());
        let wins = wins.rewrite(&mut finder);
        let whole = !wins.mentions(Var(0)) && !wins.has(is_item);
        // A tally that mentions the variable of a loop around it would be a different one in each round.
        let is_fixed = |HeapTally { each, .. }: &HeapTally| {
            let bound = each.bound();
            !each.has(|factor| matches!(factor, Factor::Var(var) if *var != Var(0) && !bound.contains(var)))
        };
        (whole && finder.0.len() <= MOST_TALLIES && finder.0.iter().all(is_fixed))
            .then_some(Self { tallies: finder.0, wins })
    }

    /// This law, but with the given outcome where there are no heaps.
    pub fn except_empty(&self, wins: bool) -> Self {
        let mut finder = TallyFinder(self.tallies.clone());
        let wins = Formula::choose(finder.some(Formula::TRUE), self.wins.clone(), Formula::Constant(wins));
        Self { tallies: finder.0, wins }
    }

    /// The law with a letter for each tally, and what each letter is. `heap` is the name of one heap.
    pub fn in_letters(&self, heap: &str) -> (String, Vec<String>) {
        let mut names = HashMap::from([(Var(0), heap.to_owned())]);
        names.extend((1..).map(Var).zip(["A", "B", "C", "D", "E"].map(String::from)));
        let notation = Notation(&names);
        let meaning = |(at, HeapTally { kind, each }): (usize, &HeapTally)| {
            let term =
                each.as_applied(Function::Mod).filter(|_| matches!(kind, Total::Modulo(_))).map_or(each, |it| &it[0]);
            let total = match (kind, Formula::unequal(each, 0)) {
                (Total::Xor, _) => format!("the xor of all `{}`", notation.term(term)),
                (_, Formula::Constant(true)) => "the number of heaps".to_owned(),
                (Total::Count(_), test) => format!("the number of heaps with `{}`", notation.formula(&test)),
                (Total::Modulo(_), _) => format!("the sum of all `{}`", notation.term(term)),
            };
            let modulus = if let Total::Modulo(modulus) = kind { format!(" modulo {modulus}") } else { String::new() };
            format!("`{}` is {total}{modulus}", notation.term(&Term::field(at + 1)))
        };
        (notation.formula(&self.wins), self.tallies.iter().enumerate().map(meaning).collect())
    }

    fn wins_at(&self, totals: impl IntoIterator<Item = Term>) -> Formula {
        self.wins.at(&[Term::field(0)].into_iter().chain(totals).collect_vec())
    }

    pub fn wins(&self, heaps: &[Vec<Term>]) -> Formula {
        self.wins_at(
            self.tallies.iter().map(|tally| heaps.iter().fold(0.into(), |total, heap| tally.add(total, &heap[0]))),
        )
    }

    /// That the player to move wins once the heap that is word 0 has become `parts`.
    pub fn wins_after(&self, totals: &[Term], parts: &[Vec<Term>]) -> Formula {
        self.wins_at(self.tallies.iter().zip(totals).map(|(tally, total)| tally.after(total, parts)))
    }

    pub fn totals(&self, heaps: &[Vec<i128>]) -> Option<Vec<i128>> {
        let total = |tally: &HeapTally| {
            let step = tally.add(Term::field(1), &Term::field(0));
            heaps.iter().try_fold(0, |total, heap| Assignment::new(&[heap[0], total]).term(&step))
        };
        self.tallies.iter().map(total).collect()
    }

    pub fn value(&self, heaps: &[Vec<i128>]) -> Option<bool> {
        Assignment::new(&[]).holds(&self.wins_at(self.totals(heaps)?.into_iter().map(Term::from)))
    }

    /// That `totals` are the tallies of a list that `rest` describes by its tallies `vars`, and of the heap.
    fn with_heap(&self, rest: &Formula, vars: &[Var], totals: &[Term], heap: &Term) -> Formula {
        let before = vars.iter().map(|_| Binder::fresh(Set::Integers)).collect_vec();
        let rest =
            rest.replace(&vars.iter().zip(&before).map(|(&var, new)| (Factor::Var(var), new.term())).collect_vec());
        let added = itertools::izip!(&self.tallies, &before, totals)
            .map(|(tally, old, new)| Formula::equal(tally.add(old.term(), heap), new));
        Formula::exists(&before, rest & Formula::all(added))
    }

    /// A formula that holds of the tallies `vars` of every list whose heaps are all `allowed`.
    fn closure(&self, allowed: &Formula, vars: &[Var], decider: &mut Decider) -> Result<Formula, Unproved> {
        let (heap, totals) = (Binder::fresh(Set::Integers), vars.iter().map(|&var| Term::from(var)).collect_vec());
        let allowed = decider.widen(allowed)?.at(&[heap.term()]);
        let mut reached = Formula::all(vars.iter().map(|&var| Formula::equal(var, 0)));
        for _ in 0..4 * LARGEST {
            let longer = allowed.clone() & self.with_heap(&reached, vars, &totals, &heap.term());
            let longer = decider.widen(&Formula::exists(std::slice::from_ref(&heap), longer))?;
            if decider.valid(&longer.implies(reached.clone()))? {
                return Ok(reached);
            }
            reached = decider.widen(&(reached | longer))?;
        }
        Err(Unproved::because("the prover cannot tell which tallies the heaps can have"))
    }

    /// Shows the law for every list of heaps of the domain.
    pub fn discharge(&self, model: &Model, domain: &Formula, decider: &mut Decider) -> Result<(), Unproved> {
        let stuck = |reason: &str| Err(Unproved::because(reason));
        if model.rules.over() != Formula::FALSE {
            return stuck("`result` can end play in all heaps at once");
        } else if model.drops_zeros && self.tallies.iter().any(|tally| tally.each.at(&[0.into()]) != 0.into()) {
            return stuck("the law counts empty heaps, which a move may drop");
        }
        let (vars, heap) = (self.tallies.iter().map(|_| Var::fresh()).collect_vec(), Term::field(0));
        let exactly = |list: &Formula, totals: &[Term]| {
            list.replace(&vars.iter().map(|&var| Factor::Var(var)).zip(totals.iter().cloned()).collect_vec())
        };
        let any_list = self.closure(domain, &vars, decider)?;
        let idle_list = self.closure(&(domain.clone() & !model.can_move()), &vars, decider)?;
        // Each track doubles the alphabet, so the tallies that have few values are taken one value at a time.
        let values = self.tallies.iter().map(|tally| match tally.kind {
            Total::Xor => vec![Term::from(Var::fresh())],
            Total::Modulo(modulus) => (0..modulus).map(Term::from).collect(),
            Total::Count(limit) => (0..=limit).map(Term::from).collect(),
        });
        for totals in values.multi_cartesian_product() {
            let (possible, wins) = (exactly(&any_list, &totals), self.wins_at(totals.clone()));
            let (won, lost) = (possible.clone() & wins.clone(), possible & !wins);
            let to_loss = |clause: &Clause| clause.exists(!self.wins_after(&totals, &clause.parts));
            let winning_move = Formula::any(model.rules.clauses.iter().map(to_loss));
            let with_heap =
                |rest: &Formula, one: Formula| domain.clone() & one & self.with_heap(rest, &vars, &totals, &heap);
            if decider.suspect(&(lost.clone() & with_heap(&any_list, winning_move.clone())))?.is_some() {
                return stuck("a move may lead from a position that the law calls lost to another");
            } else if model.misere && decider.suspect(&(lost & exactly(&idle_list, &totals)))?.is_some() {
                return stuck(NO_MOVE_LEFT);
            } else if decider.suspect(&won)?.is_none() {
                continue;
            }
            let list = self.closure(&(won.clone() & domain.clone() & !&winning_move), &vars, decider)?;
            let stranded =
                if model.misere { with_heap(&list, model.can_move() & !winning_move) } else { exactly(&list, &totals) };
            if decider.suspect(&(won & stranded))?.is_some() {
                return stuck(NO_WINNING_MOVE);
            }
        }
        Ok(())
    }
}
