//! The two things that make a law true: that no move does what the law forbids, and that some move does what it needs.
//!
//! The first is a statement about one move and a few tallies. The second needs a place in the list. Small positions show
//! which [`Witness`] finds a good one: for Nim, an item that has the highest bit of the xor. It is then enough to refute
//! that the position is won and yet no move wins at the places that those witnesses find.

use std::collections::HashMap;

use itertools::Itertools;
use lastmove_game::Span;
use lastmove_terms::{Assignment, Decider, Factor, Formula, Symbolic, Term, Var};

use super::digits::choices_in;
use super::game::State;
use super::sample::with_few_columns;
use super::step::{Goal, Step};
use super::subsets::{self, Plan};
use super::tally::INDEX;
use super::weakening::Region;
use super::witness::Witness;
use crate::Unproved;
use crate::heaps::LENGTH;
use crate::unproved::Result;

/// The most places that one move is made at, and the most picks in a strategy.
const MOST_INDICES: usize = 2;
const MOST_PICKS: usize = 6;
/// How many positions each plan is tried on.
const PLANNED: usize = 60;

/// Where to move.
#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    /// Each witness finds one more item, and the move's indices lie `offset` after theirs.
    Items { witnesses: Vec<Witness>, offset: i128 },
    /// The step with this number is made with `cuts` for its indices. In those, [`INDEX`] is what the witness finds.
    Stretch { step: usize, witness: Option<Box<Witness>>, cuts: Vec<Term> },
    /// Something is chosen for every item.
    Subset(Box<Plan>),
    /// Every move does, and there is one.
    Any,
}

impl Pick {
    pub fn plan(&self) -> Option<&Plan> {
        if let Self::Subset(plan) = self { Some(plan) } else { None }
    }

    /// A fixed place often succeeds by accident in short lists.
    fn is_general(&self) -> bool {
        let is_fixed = |witness: &Witness| matches!(witness, Witness::At(_)) && !witness.is_at_a_field();
        match self {
            Self::Items { witnesses, .. } => !witnesses.iter().any(is_fixed),
            Self::Stretch { witness, .. } => !witness.as_deref().is_some_and(is_fixed),
            Self::Subset(_) | Self::Any => true,
        }
    }
}

pub struct Induction<'a> {
    pub region: &'a Region,
    pub steps: &'a [Step],
    pub decider: &'a mut Decider,
}

/// A small position, and the indices of each move from it that meets the goal.
struct Example {
    state: State,
    /// One that cuts a stretch comes with the number of its step.
    good_moves: Vec<(Option<usize>, Vec<i128>)>,
}

/// What the witnesses find in the examples.
struct Trials {
    examples: Vec<Example>,
    /// For each witness and each number of chosen indices: that [`Trials::tried`] is all that it finds, if anything.
    lemmas: Vec<Vec<Formula>>,
    chosen: [Var; MOST_INDICES],
    tried: Var,
    found: HashMap<(usize, usize, Vec<i128>), Vec<i128>>,
}

impl Trials {
    fn new(examples: Vec<Example>, witnesses: &[Witness]) -> Self {
        let (chosen, tried) = ([(); MOST_INDICES].map(|()| Var::fresh()), Var::fresh());
        let lemma = |witness: &Witness, count: usize| {
            with_few_columns(&witness.finds(&chosen.map(Term::from)[..count], |index| Formula::equal(index, tried)))
        };
        let lemmas = witnesses.iter().map(|it| (0..MOST_INDICES).map(|count| lemma(it, count)).collect()).collect();
        Self { examples, lemmas, chosen, tried, found: HashMap::new() }
    }

    /// The indices that a witness may find. There are none where its premise fails.
    fn found(&mut self, example: usize, witness: usize, chosen: &[i128]) -> Vec<i128> {
        let find = || {
            let state = &self.examples[example].state;
            let mut at = state.assignment();
            self.chosen.iter().zip(chosen).for_each(|(&var, &index)| at.set(var, index));
            let mut holds = |index: &i128| {
                at.set(self.tried, *index);
                at.holds(&self.lemmas[witness][chosen.len()]) == Some(true)
            };
            if holds(&-1) { Vec::new() } else { (0..state.items.len() as i128).filter(holds).collect() }
        };
        self.found.entry((example, witness, chosen.to_vec())).or_insert_with(find).clone()
    }

    /// Whether these cuts make a good move, whichever item the witness finds.
    fn cuts_well(&mut self, example: usize, step: usize, witness: Option<usize>, cuts: &[Term]) -> bool {
        let found = witness.map_or(vec![0], |witness| self.found(example, witness, &[]));
        let Example { state, good_moves } = &self.examples[example];
        let is_good = |index: &i128| {
            let mut at = Assignment::new(&[]);
            at.set(LENGTH, state.items.len() as i128);
            at.set(INDEX, *index);
            at.terms(cuts).is_some_and(|cuts| good_moves.contains(&(Some(step), cuts)))
        };
        !found.is_empty() && found.iter().all(is_good)
    }

    /// Whether there is a good move, whichever items the witnesses find.
    fn succeeds(&mut self, example: usize, witnesses: &[usize], offset: i128, chosen: &[i128]) -> bool {
        let is_chosen = |(stretch, indices): &(Option<usize>, Vec<i128>)| {
            stretch.is_none() && indices.iter().all(|index| chosen.contains(&(index - offset)))
        };
        if self.examples[example].good_moves.iter().any(is_chosen) {
            return true;
        }
        let [witness, later @ ..] = witnesses else { return false };
        let found = self.found(example, *witness, chosen);
        !found.is_empty()
            && found.iter().all(|&index| self.succeeds(example, later, offset, &[chosen, &[index]].concat()))
    }
}

impl Induction<'_> {
    /// Shows that no position of the region satisfies the formula.
    pub fn exclude(&mut self, formula: &Formula, span: Span, reason: &str) -> Result<()> {
        self.region.exclude(formula, span, reason, self.decider)
    }

    /// Shows that no move from where `from` holds meets the goal.
    pub fn avoids(&mut self, from: &Formula, goal: &Goal, reason: &str) -> Result<()> {
        self.steps.iter().try_for_each(|step| {
            self.exclude(&(from.clone() & step.is_legal() & step.may_meet(goal)?), step.rule.span, reason)
        })
    }

    /// Shows that some move from wherever `from` holds meets the goal, and says where to look for it.
    pub fn reaches(
        &mut self,
        from: &Formula,
        goal: &Goal,
        witnesses: &[Witness],
        samples: &[State],
        reason: &str,
    ) -> Result<Vec<Pick>> {
        if self.steps.iter().any(Step::has_choices) {
            return self.reaches_by_plans(from, goal, samples, reason);
        }
        let misses: Vec<(Vec<Var>, Formula)> =
            self.steps.iter().map(|step| step.misses(goal).map(|misses| (step.indices(), misses))).try_collect()?;
        let of_items = self.steps.iter().zip(&misses).filter(|(step, _)| !step.cuts_a_stretch());
        let of_items = of_items.map(|(_, misses)| misses.clone()).collect_vec();
        let fails = |pick: &Pick| match pick {
            Pick::Items { witnesses, offset } => all_miss(&of_items, witnesses, *offset, &[]),
            Pick::Stretch { step, witness, cuts } => {
                let (vars, misses) = &misses[*step];
                let at = |index: &Term| {
                    let cuts = cuts.iter().map(|cut| cut.substitute(INDEX, index));
                    misses.replace(&vars.iter().copied().map(Factor::Var).zip(cuts).collect_vec())
                };
                witness.as_ref().map_or_else(|| at(&0.into()), |witness| witness.finds(&[], at))
            }
            Pick::Subset(_) | Pick::Any => Formula::TRUE,
        };
        let examples = self.examples(from, goal, samples);
        let (mut shown, work) = (Err(Unproved::because(reason)), self.decider.work);
        for picks in self.strategies(examples, witnesses) {
            let stranded = from.clone() & all_miss(&of_items, &[], 0, &[]) & Formula::all(picks.iter().map(fails));
            shown = self.exclude(&stranded, Span::default(), reason).map(|()| picks);
            if !matches!(shown, Err(Unproved::Stuck { .. })) {
                break;
            }
            // The later strategies are less likely, and get less work.
            self.decider.work = work / 4;
        }
        let shown = shown.or_else(|why| self.reaches_by_any(from, goal).map(|()| vec![Pick::Any]).or(Err(why)));
        self.decider.work = work;
        shown
    }

    /// Where no move misses the goal, it is enough that there is one. That there is none says something of every item.
    fn reaches_by_any(&mut self, from: &Formula, goal: &Goal) -> Result<()> {
        self.avoids(from, &goal.opposite(), "")?;
        let stranded = from.clone() & !Formula::any(self.steps.iter().map(Step::is_possible));
        self.region.exclude_by_kinds(&stranded, Span::default(), "", self.decider)
    }

    /// The same by the moves that choose something for every item, and those that have no place in the list.
    fn reaches_by_plans(&mut self, from: &Formula, goal: &Goal, samples: &[State], reason: &str) -> Result<Vec<Pick>> {
        let fixed = self.steps.iter().filter(|step| !step.has_choices() && step.indices().is_empty());
        let from = from.clone() & Formula::all(fixed.map(|step| step.misses(goal)).collect::<Result<Vec<_>>>()?);
        let states = samples.iter().filter(|state| state.assignment().holds(&from) != Some(false)).collect_vec();
        let states = states.iter().copied().step_by(states.len().div_ceil(PLANNED).max(1)).collect_vec();
        let plans = (0..self.steps.len())
            .flat_map(|step| subsets::plans(self.steps, step, goal, &states, self.decider.budget()));
        let candidates = plans.map(|(plan, solved)| (Pick::Subset(plan.into()), solved)).collect_vec();
        // Where a move is only asked for if there is one, some of the positions have none.
        let solvable = candidates.iter().flat_map(|(_, solved)| solved).copied().sorted().dedup().collect();
        let picks = cover(&candidates, solvable).ok_or_else(|| Unproved::because(reason))?;

        let unused = self.steps.iter().map(|step| choices_in(&step.rule)).max().unwrap_or(0);
        let fails =
            picks.iter().filter_map(Pick::plan).zip(unused..).map(|(plan, mark)| plan.fails(self.steps, goal, mark));
        let stranded = from & Formula::all(fails.collect::<Result<Vec<_>>>()?);
        self.region.exclude_by_kinds(&stranded, Span::default(), reason, self.decider).map(|()| picks)
    }

    fn examples(&self, from: &Formula, goal: &Goal, samples: &[State]) -> Vec<Example> {
        let (from, test, mut met) = (with_few_columns(from), with_few_columns(&goal.test), HashMap::new());
        let indices =
            self.steps.iter().map(|step| step.indices().into_iter().map(Term::from).collect_vec()).collect_vec();
        let example = |state: &State| {
            let (mut at, mut good_moves) = (state.assignment(), Vec::new());
            if !at.holds(&from)? {
                return None;
            }
            for (number, (step @ Step { rule, .. }, indices)) in self.steps.iter().zip(&indices).enumerate() {
                let stretch = step.cuts_a_stretch().then_some(number);
                at.for_all(&rule.binders, &with_few_columns(&rule.guard), &mut |at| {
                    let place = (stretch, at.terms(indices)?);
                    let is_good = match &rule.target {
                        _ if good_moves.contains(&place) => false,
                        None => at.holds(&goal.at_end)?,
                        Some(target) => {
                            let mut after = target.state(at)?;
                            after.words.extend_from_slice(&state.words[after.words.len()..]);
                            (*met.entry(after).or_insert_with_key(|after| after.assignment().holds(&test)))?
                        }
                    };
                    good_moves.extend(is_good.then_some(place));
                    Some(())
                })?;
            }
            Some(Example { state: state.clone(), good_moves })
        };
        samples.iter().filter_map(example).collect()
    }

    /// Short lists of picks, of which one succeeds in each example. Those without a fixed place come first.
    fn strategies(&self, examples: Vec<Example>, witnesses: &[Witness]) -> Vec<Vec<Pick>> {
        if examples.iter().any(|example| example.good_moves.is_empty()) {
            return Vec::new();
        }
        let mut trials = Trials::new(examples, witnesses);
        let open = (0..trials.examples.len()).filter(|&it| !trials.succeeds(it, &[], 0, &[])).collect_vec();
        let mut candidates = self.item_picks(&mut trials, &open, witnesses);
        candidates.extend(self.stretch_picks(&mut trials, &open, witnesses));
        let general = candidates.iter().filter(|(pick, _)| pick.is_general()).cloned().collect_vec();
        // The examples may lack a case that needs one more pick.
        let is_plain = |pick: &&Pick| matches!(pick, Pick::Items { witnesses, offset: 0 } if witnesses.len() == 1);
        let plainest = general.iter().map(|(pick, _)| pick).filter(is_plain).take(MOST_PICKS).cloned().collect();
        let covers = [cover(&general, open.clone()), cover(&candidates, open)].into_iter().flatten().dedup();
        let covers = covers.collect_vec();
        if covers.is_empty() { covers } else { [covers, vec![plainest]].concat() }
    }

    /// Picks for the steps that are made at a few items, each with the `open` examples that it solves.
    fn item_picks(&self, trials: &mut Trials, open: &[usize], witnesses: &[Witness]) -> Vec<(Pick, Vec<usize>)> {
        let places = self.steps.iter().filter(|step| !step.cuts_a_stretch()).map(|step| step.indices().len()).max();
        // An item that a field points to may have to be passed over first.
        let passed_over = usize::from(witnesses.iter().any(Witness::is_at_a_field));
        let depth = places.filter(|&places| places > 0).map_or(0, |places| (places + passed_over).min(MOST_INDICES));
        let chains = (1..=depth).flat_map(|length| (0..length).map(|_| 0..witnesses.len()).multi_cartesian_product());
        let mut candidates = Vec::new();
        for (offset, chain) in [0, 1, -1].into_iter().cartesian_product(chains) {
            let solved = open.iter().copied().filter(|&it| trials.succeeds(it, &chain, offset, &[])).collect_vec();
            let is_enough = solved.len() == open.len();
            let chain = chain.iter().map(|&it| witnesses[it].clone()).collect();
            candidates.push((Pick::Items { witnesses: chain, offset }, solved));
            if is_enough && candidates.len() >= witnesses.len() || self.decider.budget().check().is_err() {
                break;
            }
        }
        candidates
    }

    /// The same for the steps that cut a stretch: at an end of the list, or on either side of an item.
    fn stretch_picks(&self, trials: &mut Trials, open: &[usize], witnesses: &[Witness]) -> Vec<(Pick, Vec<usize>)> {
        let (length, found, mut candidates) = (Term::from(LENGTH), Term::from(INDEX), Vec::new());
        let places = [0.into(), length.clone(), 1.into(), length - 1, found.clone(), found + 1];
        for (step, count) in self.steps.iter().map(|step| step.indices().len()).enumerate() {
            if !self.steps[step].cuts_a_stretch() || count > MOST_INDICES {
                continue;
            }
            for cuts in (0..count).map(|_| places.iter().cloned()).multi_cartesian_product() {
                let needs_item = cuts.iter().any(|cut| cut.mentions(INDEX));
                let tried = if needs_item { (0..witnesses.len()).map(Some).collect() } else { vec![None] };
                for witness in tried {
                    let solved =
                        open.iter().copied().filter(|&it| trials.cuts_well(it, step, witness, &cuts)).collect();
                    let witness = witness.map(|it| witnesses[it].clone().into());
                    candidates.push((Pick::Stretch { step, witness, cuts: cuts.clone() }, solved));
                }
            }
        }
        candidates
    }
}

/// Picks, greedily, that between them solve the open examples. Each candidate comes with those that it solves.
fn cover(candidates: &[(Pick, Vec<usize>)], mut open: Vec<usize>) -> Option<Vec<Pick>> {
    let mut picks = Vec::new();
    while !open.is_empty() {
        let gain = |solved: &[usize]| open.iter().filter(|it| solved.binary_search(it).is_ok()).count();
        let (pick, solved) = candidates.iter().min_by_key(|(_, solved)| std::cmp::Reverse(gain(solved)))?;
        if gain(solved) == 0 || picks.len() == MOST_PICKS {
            return None;
        }
        open.retain(|it| solved.binary_search(it).is_err());
        picks.push(pick.clone());
    }
    Some(picks)
}

/// That no good move is made at the last chosen index and the earlier ones, nor at any that the witnesses add.
fn all_miss(misses: &[(Vec<Var>, Formula)], witnesses: &[Witness], offset: i128, chosen: &[Term]) -> Formula {
    let mut facts = Vec::new();
    for (vars, misses) in misses {
        for indices in chosen.iter().permutations(vars.len()) {
            if chosen.last().is_none_or(|last| indices.contains(&last)) {
                let pairs = vars.iter().zip(indices).map(|(&var, index)| (Factor::Var(var), index + offset));
                facts.push(misses.replace(&pairs.collect_vec()));
            }
        }
    }
    if let [witness, later @ ..] = witnesses {
        let then = |index: &Term| all_miss(misses, later, offset, &[chosen, std::slice::from_ref(index)].concat());
        facts.push(witness.finds(chosen, then));
    }
    Formula::all(facts)
}
