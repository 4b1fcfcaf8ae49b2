//! Games on many heaps that are a sum of games on one.
//!
//! If each move replaces one heap, in a way that depends on that heap alone, the position is the sum of its heaps and
//! the Sprague-Grundy theorem applies. The rules for one heap have the heap where the sequence's length was.

use lastmove_game::{Budget, Kind};
use lastmove_ir::{Entry, Program};
use lastmove_reader::{
    Clause, Container, Event, ItemOrder, Items, Obstacle, Piece, RuleFailure, Rules, SequenceField, SymbolicValue,
    WordLayout, fields_of, push_words, read_moves, words_of,
};
use lastmove_terms::{
    Binder, Factor, Formula, Function, Knowledge, Rewrite, Scoped, Set, Symbolic, Term, Var, is_theorem,
};

/// What a clause for one heap does to the whole sequence, in terms of its length and its items.
#[derive(Clone, Debug)]
pub struct Rebuilding {
    /// The index of the heap that is played in.
    pub index: Var,
    /// Runs of heaps, as comprehensions.
    pub runs: Vec<(Vec<Binder>, Formula, Term)>,
    /// Whether the runs are in the order of the new sequence, or that does not matter.
    pub ordered: bool,
}

/// The number of heaps, in a formula that is otherwise about one.
pub const LENGTH: Var = Var(u32::MAX as u64);

pub fn is_item(factor: &Factor) -> bool {
    factor.as_applied(Function::Item).is_some()
}

fn item(index: impl Into<Term>) -> Factor {
    Factor::Apply(Function::Item, [index.into()].into())
}

/// Whether the binder goes through all indices of the sequence whose length is `word`.
pub fn is_index(binder: &Binder, word: usize) -> bool {
    binder.set == Set::range(0, Term::field(word))
}

/// Something about the heap at `index`, said of one heap, if it depends on nothing else of the sequence.
pub fn of_one<T: Symbolic>(about: &T, index: Var, word: usize) -> Option<T> {
    let heap = Var::fresh();
    let about = about.replace(&[(item(index), heap.into())]);
    let alone = !about.has(is_item) && !about.mentions(index) && !about.mentions(Var(word as u64));
    alone.then(|| about.substitute(heap, Term::field(word)))
}

/// A condition on one heap that some heap meets if the sequence has this failure.
///
/// That is the failure itself where it speaks of one item only: at a given index, or at one that it says exists.
/// Otherwise it is what the failure says apart from the items.
pub fn failure_of_one(failure: &RuleFailure, word: usize) -> RuleFailure {
    let items: Vec<&Factor> = failure.when.factors().into_iter().filter(|factor| is_item(factor)).collect();
    let binds_item = |var: &Var| items.iter().any(|&item| Term::from(item.clone()).mentions(*var));
    let indices: Vec<Var> = failure.when.bound().into_iter().filter(binds_item).collect();
    let one_heap = items.len() <= 1 && indices.len() <= 1 && indices.iter().all(|&var| asserts(&failure.when, var));
    let kept = failure.when.conjuncts().iter().filter(|part| one_heap || !part.has(is_item));
    let when = Formula::all(kept.cloned()).substitute(Var(word as u64), LENGTH).rewrite(&mut AsHeap(word));
    RuleFailure { when, ..failure.clone() }
}

/// Whether the formula says that a value of `var` exists, under no negation and inside no term.
fn asserts(formula: &Formula, var: Var) -> bool {
    match formula {
        Formula::All(parts) | Formula::Any(parts) => parts.iter().any(|part| asserts(part, var)),
        Formula::Exists(search) => search.binder.var == var || asserts(&search.body, var),
        _ => false,
    }
}

struct AsHeap(usize);

impl Rewrite for AsHeap {
    fn factor(&mut self, factor: &Factor) -> Term {
        if is_item(factor) { Term::field(self.0) } else { factor.descend(self) }
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        formula.descend(self)
    }
}

/// What `valid` says of each heap and of the other fields, as far as that is evident.
pub fn valid_of_one(valid: &Formula, layout: &WordLayout) -> Formula {
    let Some(SequenceField { field, word }) = layout.sequence else { return valid.clone() };
    let each = |part: &Formula| match part {
        Formula::Not(inner) if let Formula::Exists(search) = &**inner => {
            of_one(&!&search.body, search.binder.var, word).filter(|_| is_index(&search.binder, word))
        }
        // `Heaps` are sorted.
        Formula::NonNegative(term) if layout.fields[field].kind == Kind::Heaps && term.parts() == [(item(0), 1)] => {
            Some(Formula::ge(Term::field(word) + term.offset(), 0))
        }
        Formula::NonNegative(term)
            if let [
                (Factor::Fold(Function::Min, fold), times @ 1) | (Factor::Fold(Function::Max, fold), times @ -1),
            ] = term.parts() =>
        {
            Some(Formula::ge(folded(fold, word)? * *times + term.offset(), 0))
        }
        _ => of_one(part, Var::fresh(), word),
    };
    Formula::all(valid.conjuncts().iter().filter_map(each))
}

/// The term for one heap, if `fold` is a fold over all heaps.
pub fn folded(fold: &Scoped<Term>, word: usize) -> Option<Term> {
    of_one(&fold.body, fold.binder.var, word).filter(|_| is_index(&fold.binder, word))
}

/// The position that one heap opens, if `start` yields a `split` with one for each heap.
pub fn opening(
    start: &Event<SymbolicValue>,
    board: &[Term],
    question: &WordLayout,
    layout: &WordLayout,
) -> Option<Vec<Term>> {
    let (SymbolicValue::Items(items), SequenceField { word, .. }) = (&start.what, question.sequence?) else {
        return None;
    };
    let [Piece { binders, guard: Formula::Constant(true), value }] = &items.pieces[..] else { return None };
    let [index] = &binders[..] else { return None };
    if items.class != Container::Split || start.guard != Formula::TRUE || !is_index(index, word) {
        return None;
    }
    words_of(value, layout)?.iter().chain(board).map(|term| of_one(term, index.var, word)).collect()
}

/// The rules for one heap, and for each clause what it does to the sequence.
pub struct OneHeap {
    pub rules: Rules,
    pub rebuildings: Vec<Rebuilding>,
    /// Whether a move can drop other heaps that are empty. Those must then have no moves.
    pub drops_zeros: bool,
}

pub fn read(program: &Program, layout: &WordLayout, budget: &Budget) -> Result<OneHeap, Obstacle> {
    let SequenceField { field, word } = layout.sequence.unwrap_or_default();
    if program.entry(Entry::Result).is_some() {
        return Err(Obstacle::because("`result` can end play in all heaps at once"));
    }
    let moves = read_moves(program, layout)?;
    let failures = moves.failures.into_iter().map(|event| failure_of_one(&event.into(), word)).collect();
    let mut rules = Rules::without_result(Vec::new(), failures, moves.names);
    let mut one = Reduction { layout, field, word, budget, rebuildings: Vec::new(), drops_zeros: false };
    for event in &moves.yields {
        let tangled =
            || Obstacle::new(event.span, "this move is not evidently a move in one heap, whatever the others are");
        for (case, position) in event.what.cases().ok_or_else(tangled)? {
            rules.clauses.extend(one.clauses(event, event.guard.clone() & case, &position).ok_or_else(tangled)?);
        }
    }
    Ok(OneHeap { rules, rebuildings: one.rebuildings, drops_zeros: one.drops_zeros })
}

struct Reduction<'a> {
    layout: &'a WordLayout,
    field: usize,
    word: usize,
    budget: &'a Budget,
    rebuildings: Vec<Rebuilding>,
    drops_zeros: bool,
}

impl Reduction<'_> {
    fn clauses(
        &mut self,
        event: &Event<SymbolicValue>,
        guard: Formula,
        position: &SymbolicValue,
    ) -> Option<Vec<Clause>> {
        let (word, fields) = (self.word, fields_of(position, self.layout)?);
        let mut words = Vec::new();
        for (at, (field, value)) in self.layout.fields.iter().zip(&fields).enumerate() {
            let kept = SymbolicValue::Int(Term::field(word));
            let (kind, value) = if at == self.field { (&Kind::Int, &kept) } else { (&field.kind, *value) };
            push_words(kind, value, &mut words)?;
        }
        let SymbolicValue::Items(heaps) = fields[self.field] else { return None };
        let sequence = matches!(heaps.class, Container::Tuple | Container::List) && heaps.order < ItemOrder::Loose;
        let same = |(at, word): (usize, &Term)| {
            Knowledge::of([&self.layout.shape]).shows(&Formula::equal(word, Term::field(at)))
        };
        if !sequence || !words.iter().enumerate().all(same) {
            return None;
        }

        let at = event.binders.iter().position(|binder| is_index(binder, word))?;
        let (index, mut others) = (&event.binders[at], event.binders.clone());
        others.remove(at);
        for other in &mut others {
            other.set = of_one(&other.set, index.var, word)?;
        }
        let known = Knowledge::of([&index.constraint()]);
        let guard = of_one(&known.simplify(&guard), index.var, word)?;
        let new = self.replacements(heaps, index, &known)?;

        let run = |piece: &Piece| Some((piece.binders.clone(), piece.guard.clone(), piece.value.term()?));
        let ordered = heaps.order == ItemOrder::Exact || self.layout.fields[self.field].kind == Kind::Heaps;
        let rebuilding =
            Rebuilding { index: index.var, runs: heaps.pieces.iter().map(run).collect::<Option<_>>()?, ordered };
        let mut clauses = Vec::new();
        for (case, new) in SymbolicValue::from(Items { pieces: new, ..**heaps }).cases()? {
            let SymbolicValue::Items(new) = new else { return None };
            let part = |heap: &&SymbolicValue| {
                let mut words = self.layout.terms();
                words[word] = heap.term()?;
                Some(words)
            };
            let parts = new.listed()?.iter().map(part).collect::<Option<_>>()?;
            clauses.push(Clause::new(others.clone(), guard.clone() & case, parts, event.span));
            self.rebuildings.push(rebuilding.clone());
        }
        Some(clauses)
    }

    /// The heaps that take the place of the one at `index`, if every other heap is kept once.
    fn replacements(&mut self, heaps: &Items, index: &Binder, known: &Knowledge) -> Option<Vec<Piece>> {
        let (other, [played, kept]) = (Binder::fresh(index.set.clone()), [(); 2].map(|()| Var::fresh()));
        let (mut new, mut copies, mut faithful) = (Vec::new(), Term::from(0), Formula::TRUE);
        for piece in &heaps.pieces {
            let (mut present, mut heap) = (piece.guard.clone(), piece.value.term()?);
            match &piece.binders[..] {
                [] => {}
                [each @ Binder { set: Set::Range { stop: Some(_), .. }, .. }] => {
                    present = each.constraint() & present;
                    let items = [(item(index.var), played.into()), (item(other.var), kept.into())];
                    let there = present.substitute(each.var, other.var).replace(&items);
                    let same = Formula::equal(heap.substitute(each.var, other.var).replace(&items), kept);
                    (copies, faithful) = (copies + there.clone(), faithful & there.implies(same));
                    (present, heap) = (present.substitute(each.var, index.var), heap.substitute(each.var, index.var));
                }
                _ => return None,
            }
            let guard = of_one(&known.simplify(&present), index.var, self.word)?;
            if guard != Formula::FALSE {
                let heap = of_one(&known.simplify(&heap), index.var, self.word)?;
                new.push(Piece { guard, ..SymbolicValue::Int(heap).into() });
            }
        }
        let given = index.constraint() & Formula::unequal(other.var, index.var) & Formula::ge(kept, 0);
        let once = Formula::equal(&copies, other.constraint());
        let holds = |count: Formula| is_theorem(&given.implies(faithful.clone() & count), self.budget);
        if !holds(once.clone()) {
            if !holds(once | (Formula::equal(kept, 0) & Formula::equal(&copies, 0))) {
                return None;
            }
            self.drops_zeros = true;
        }
        Some(new)
    }
}
