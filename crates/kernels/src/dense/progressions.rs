//! Rules whose loops yield arithmetic progressions, such as `n - k for k in range(1, n // 2 + 1)`.
//!
//! The ends of each loop are worked out from the rules as logic, and its moves are then a strided walk over the
//! table, which is several times quicker than having them listed.

use std::ops::Range;

use lastmove_game::Kind;
use lastmove_reader::{Clause, Rules};
use lastmove_rules::Game;
use lastmove_terms::{Assignment, Formula, Set, Symbolic, Term, Var};
use smallvec::SmallVec;

use crate::grid::{Grid, Words};

/// With more, evaluating the clauses costs more than running the rules.
const MOST_CLAUSES: usize = 16;

pub struct Progressions {
    /// Where the game is not over and the rules do not fail.
    usual: Formula,
    loops: Vec<Loop>,
}

/// `slope * j + intercept`, in round `j` of a loop. The intercept depends only on the position.
struct Affine {
    slope: i128,
    intercept: Term,
}

struct Loop {
    /// What does not depend on the round.
    guard: Formula,
    /// A round yields a move if none of these is negative.
    bounds: Vec<Affine>,
    /// The fields of each part that the move leaves.
    target: Vec<Affine>,
}

/// The moves of one loop from one position.
pub struct Progression {
    pub count: usize,
    /// For each of one or two parts, its first index in the grid and the step to the next, which wraps.
    pub walks: SmallVec<[(usize, usize); 2]>,
    first: Words,
    step: Words,
}

impl Progression {
    /// The indices that it leads to, if they are neighbours.
    pub fn as_range(&self) -> Option<Range<usize>> {
        match self.walks[..] {
            [(first, _)] if self.count == 1 => Some(first..first + 1),
            [(first, 1)] => Some(first..first + self.count),
            [(first, usize::MAX)] => Some(first + 1 - self.count..first + 1),
            _ => None,
        }
    }

    /// The fields of the parts that a move leaves.
    pub fn words(&self, round: usize) -> impl Iterator<Item = i64> {
        self.first.iter().zip(&self.step).map(move |(first, step)| first + round as i64 * step)
    }
}

impl Progressions {
    /// `None` unless every `yield` is of this kind.
    pub fn read(game: &Game) -> Option<Self> {
        if game.fields().iter().any(|field| field.kind != Kind::Int) {
            return None;
        }
        let fields = game.fields().len();
        let rules = Rules::read(game.program()).ok().filter(|rules| rules.clauses.len() <= MOST_CLAUSES)?;
        let natural = Formula::all((0..fields).map(|field| Formula::ge(Term::field(field), 0)));
        let safe = || !Formula::any(rules.failures.iter().map(|failure| failure.when.clone()));
        let usual = !rules.over() & if rules.possible_failure(&natural).is_none() { natural } else { safe() };
        let most_parts = if game.misere() { 1 } else { 2 };
        let read = |clause: &Clause| Loop::read(clause).filter(|_| (1..=most_parts).contains(&clause.parts.len()));
        Some(Self { usual, loops: rules.clauses.iter().map(read).collect::<Option<_>>()? })
    }

    /// All the moves of a position, unless it is unusual or one of them leaves the grid.
    pub fn at(&self, position: &[i64], grid: &Grid) -> Option<SmallVec<[Progression; 4]>> {
        let mut at = Assignment::new(&position.iter().copied().map(i128::from).collect::<SmallVec<[_; 4]>>());
        // A condition that needs a long search is left to the compiled rules.
        at.fuel = 16;
        if !at.holds(&self.usual)? {
            return None;
        }
        let mut all = SmallVec::new();
        for each in &self.loops {
            let (first, count) = each.rounds(&mut at)?;
            if count > 0 {
                all.push(each.progression(&mut at, first, count, grid)?);
            }
        }
        Some(all)
    }
}

impl Loop {
    fn read(clause: &Clause) -> Option<Self> {
        let round = Var::fresh();
        let (var, value, conditions) = match &clause.binders[..] {
            [] => (round, round.into(), Formula::le(round, 0)),
            [binder] => {
                let Set::Range { start, stop, step } = &binder.set else { return None };
                let before = |stop| Formula::gt((stop - binder.term()) * step.signum(), 0);
                (binder.var, Term::from(round) * *step + start, stop.as_ref().map_or(Formula::TRUE, before))
            }
            _ => return None,
        };
        let affine = |term: &Term| {
            let slope = term.coefficient(round);
            Some(Affine { slope, intercept: term - Term::from(round) * slope })
                .filter(|line| !line.intercept.mentions(round))
        };
        let conditions = (conditions & clause.guard.clone()).substitute(var, &value);
        let (bounds, guard): (Vec<_>, Vec<_>) =
            conditions.conjuncts().iter().cloned().partition(|part| part.mentions(round));
        let bound = |bound: &Formula| if let Formula::NonNegative(term) = bound { affine(term) } else { None };
        let target = clause.parts.iter().flatten().map(|field| affine(&field.substitute(var, &value)));
        Some(Self {
            guard: Formula::all(guard),
            bounds: bounds.iter().map(bound).collect::<Option<_>>()?,
            target: target.collect::<Option<_>>()?,
        })
    }

    /// The first round that yields a move, and how many do.
    fn rounds(&self, at: &mut Assignment) -> Option<(i64, i64)> {
        if !at.holds(&self.guard)? {
            return Some((0, 0));
        }
        let (mut first, mut last) = (0, i64::MAX);
        for bound in &self.bounds {
            let intercept = i64::try_from(at.term(&bound.intercept)?).ok()?;
            let rounds = intercept.checked_div_euclid(bound.slope.abs().try_into().ok()?)?;
            if bound.slope > 0 { first = first.max(rounds.checked_neg()?) } else { last = last.min(rounds) }
        }
        Some((first, last.checked_sub(first)?.checked_add(1)?))
    }

    /// A grid is convex, so it holds a progression if it holds both ends.
    fn progression(&self, at: &mut Assignment, first: i64, count: i64, grid: &Grid) -> Option<Progression> {
        let (mut start, mut step, mut end) = (Words::new(), Words::new(), Words::new());
        for field in &self.target {
            let slope = i64::try_from(field.slope).ok()?;
            let word = i64::try_from(at.term(&field.intercept)?).ok()?.checked_add(slope.checked_mul(first)?)?;
            start.push(word);
            step.push(slope);
            end.push(word.checked_add(slope.checked_mul(count - 1)?)?);
        }
        let walk = |(start, end): (&[i64], &[i64])| {
            let (start, end) = (grid.index(start)?, grid.index(end)?);
            Some((start, (end as i64 - start as i64).checked_div(count - 1).unwrap_or(0) as usize))
        };
        let walks = start.chunks(grid.fields()).zip(end.chunks(grid.fields())).map(walk).collect::<Option<_>>()?;
        Some(Progression { count: count.try_into().ok()?, walks, first: start, step })
    }
}
