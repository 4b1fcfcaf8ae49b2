//! Compares sequences and strings whose lengths depend on the position, and looks for one in another.

use lastmove_terms::{Binder, Formula, Set, Term};

use super::{Interpreter, ItemOrder, Items, SymbolicValue};

/// The most items, written out, among which one is looked for.
const MOST_LISTED: usize = 64;

impl Interpreter<'_> {
    /// That two sequences of one type are equal.
    pub(super) fn same_items(&mut self, a: &Items, b: &Items) -> Option<Formula> {
        if a.order != ItemOrder::Exact || b.order != ItemOrder::Exact {
            return None;
        }
        let same_length = self.simplify(&Formula::equal(a.count(), b.count()));
        let same_items = match (a.fixed(), b.fixed()) {
            (Some(a), Some(b)) => {
                Formula::all(a.iter().zip(&b).map(|(a, b)| self.equal(a, b)).collect::<Option<Vec<_>>>()?)
            }
            (Some(_), None) => self.occurs_at(a, b, &0.into())?,
            (None, Some(_)) => self.occurs_at(b, a, &0.into())?,
            (None, None) => {
                let index = Binder::fresh(Set::range(0, self.simplify(&a.count())));
                let same = self.equal(&a.nth(&index.term())?, &b.nth(&index.term())?)?;
                !Formula::exists(&[index], !same)
            }
        };
        Some(same_length & same_items)
    }

    /// That the items of `whole` from `index` on begin with those of `part`, given that there are enough.
    pub(super) fn occurs_at(&mut self, part: &Items, whole: &Items, index: &Term) -> Option<Formula> {
        let same = (0..).zip(part.fixed()?).map(|(at, item)| self.equal(item, &whole.nth(&(index + at))?));
        same.collect::<Option<Vec<_>>>().map(Formula::all)
    }

    /// The indices at which `part` could begin in `whole`, and that it does begin at one.
    pub(super) fn search(&mut self, part: &Items, whole: &Items) -> Option<(Binder, Formula)> {
        let index = Binder::fresh(Set::range(0, self.simplify(&(whole.count() - part.count() + 1))));
        let occurs = self.occurs_at(part, whole, &index.term())?;
        Some((index, occurs))
    }

    /// `whole.index(...)`, or with a value for when the part is `missing`, `whole.find(...)`.
    pub(super) fn index_of(&mut self, part: &Items, whole: &Items, missing: Option<Term>) -> Option<SymbolicValue> {
        let (is_there, first) = match (part.fixed().as_deref(), whole.fixed()) {
            (Some([wanted]), Some(all)) if all.len() <= MOST_LISTED => {
                let tests: Vec<Formula> = all.iter().map(|item| self.equal(item, wanted)).collect::<Option<_>>()?;
                let place =
                    |later, (at, test): (usize, &Formula)| Term::choose(test.clone(), (at as i128).into(), later);
                let first = tests.iter().enumerate().rfold(0.into(), place);
                (Formula::any(tests), first)
            }
            _ => {
                let (index, occurs) = self.search(part, whole)?;
                (Formula::exists(std::slice::from_ref(&index), occurs.clone()), Term::first(index, occurs))
            }
        };
        if let Some(missing) = missing {
            return Some(SymbolicValue::Int(Term::choose(is_there, first, missing)));
        }
        self.fail(!is_there, "look for an item that is missing");
        Some(SymbolicValue::Int(first))
    }

    /// That each item of one collection is in the other.
    pub(super) fn is_subset(&mut self, items: &Items, other: &Items) -> Option<Formula> {
        let strays = items.pieces.iter().map(|piece| {
            let piece = piece.renamed(&[]);
            Some(piece.exists(!self.contains(other, &piece.value)?))
        });
        Some(!Formula::any(strays.collect::<Option<Vec<_>>>()?))
    }

    /// How many different items one run over a range has: those that no earlier one equals.
    pub(super) fn count_different(&mut self, items: &Items) -> Option<Term> {
        let [piece] = &items.pieces[..] else { return None };
        let (mut later, earlier) = (piece.renamed(&[]), piece.renamed(&[]));
        let ([own @ Binder { set: Set::Range { .. }, .. }], [other]) = (&later.binders[..], &earlier.binders[..])
        else {
            return None;
        };
        let repeats = Formula::lt(other.var, own.var) & self.equal(&earlier.value, &later.value)?;
        later.guard = later.guard & !earlier.exists(repeats);
        Some(later.count())
    }
}
