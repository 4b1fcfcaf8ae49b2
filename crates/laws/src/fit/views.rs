//! Enumerates the [grammar](super::grammar) by cost, on a sample of the table.
//!
//! Two views that agree on the sample count as one, as do two folds. That still leaves tens of thousands of features,
//! so only the cheapest go on to the fit, with those that a [`Screen`] finds to say something of the target.

use hashbrown::{HashMap, HashSet};
use itertools::Itertools;
use lastmove_game::{Budget, Limit};

use super::grammar::{Items, Step, StepKind};
use super::screen::Screen;
use super::terms::{Terms, fingerprint, is_moderate};
use super::{Effort, Features, Fit, FitTable};
use crate::Goal;
use crate::expr::{Evaluated, Expr, NamesInSight};

/// Steps and folds are evaluated on this name, which stands for a view whose items are known.
const KNOWN: &str = "<view>";
/// The cheapest of this many views take further steps and every fold. The others take only the plainest folds.
const PARENTS_ONE_IN: usize = 6;
pub const PLAIN_FOLD: u32 = 2;
/// The digits and primes of integers get only this share of the views.
const EXPANSIONS_ONE_IN: usize = 5;
/// No view or feature costs more.
const MOST_COST: u32 = 18;

#[derive(Clone)]
pub struct View {
    pub fit: Fit,
    pub items: Items,
    /// The kinds of the steps that made it.
    taken: Vec<StepKind>,
}

impl View {
    pub fn new(fit: Fit, items: Items) -> Self {
        Self { fit, items, taken: Vec::new() }
    }

    fn then(&self, step: &Step) -> Self {
        let taken = self.taken.iter().copied().chain([step.kind]).collect();
        Self { fit: self.fit.then(step.cost, &step.build), items: step.gives, taken }
    }
}

/// A view with its items in each row of the sample.
struct TabulatedView {
    view: View,
    rows: Vec<Evaluated>,
}

enum Origin<'a> {
    Source(&'a View),
    /// A parent, and a step with what it makes of [`KNOWN`].
    Step(usize, &'a Expr, &'a Step),
}

impl FitTable {
    fn values(&mut self, expr: &Expr) -> Option<Vec<Evaluated>> {
        self.rows.iter_mut().map(|scope| expr.value(scope)).collect()
    }

    pub(super) fn numbers(&mut self, expr: &Expr) -> Option<Vec<i64>> {
        self.values(expr)?.iter().map(|value| value.int().filter(|&n| is_moderate(n))).collect()
    }

    /// The value of `built` in each row, where [`KNOWN`] is this view.
    fn after<T>(&mut self, view: &[Evaluated], built: &Expr, read: impl Fn(Evaluated) -> Option<T>) -> Option<Vec<T>> {
        let of_row = |(scope, items): (&mut NamesInSight, &Evaluated)| {
            scope.last_mut()?.1 = items.clone();
            read(built.value(scope)?)
        };
        self.rows.iter_mut().zip(view).map(of_row).collect()
    }
}

/// How many views to make, and how many of the cheapest features to pass on without screening.
fn limits(effort: Effort) -> (usize, usize) {
    match effort {
        Effort::Glance => (9, 90),
        Effort::Thorough => (900, 260),
        Effort::Exhaustive => (7000, 120),
    }
}

/// The folds of views that are worth fitting. In an exhaustive fit, all of them also go into `library`.
pub fn features(
    features: &Features,
    mut sample: FitTable,
    goal: Goal,
    effort: Effort,
    library: &mut Terms,
    budget: &Budget,
) -> Result<Vec<Fit>, Limit> {
    let Features { grammar, found: numbers, sources, expansions, .. } = features;
    let ((most_views, most_cheap), known) = (limits(effort), Expr::name(KNOWN));
    let (sources, most_views) = match sources[..] {
        [] if effort == Effort::Exhaustive => (expansions, most_views / EXPANSIONS_ONE_IN),
        [] => return Ok(Vec::new()),
        _ => (sources, most_views),
    };
    let most_views = most_views + sources.len();
    let most_parents = sources.len().max(most_views / PARENTS_ONE_IN);
    let folds =
        Items::ALL.map(|items| grammar.folds(items).into_iter().map(|fold| ((fold.build)(&known), fold)).collect_vec());
    let steps =
        Items::ALL.map(|items| grammar.steps(items).into_iter().map(|step| ((step.build)(&known), step)).collect_vec());
    sample.rows.iter_mut().for_each(|scope| scope.push((KNOWN.into(), Evaluated::Int(0))));

    let plainest = sources.iter().take(2).flat_map(|source| {
        let plain = folds[source.items as usize].iter().take(2);
        plain.map(|(_, fold)| source.fit.then(fold.cost, &fold.build))
    });
    let yardsticks = numbers.iter().cloned().chain(plainest).sorted_by_key(|fit| fit.cost);
    let mut screen = Screen::new(sample.target.clone(), goal, yardsticks.filter_map(|fit| sample.numbers(&fit.expr)));

    let (mut parents, mut seen_views) = (Vec::<TabulatedView>::new(), HashSet::new());
    let (mut cheap, mut costs_seen) = (Vec::new(), HashMap::new());
    for cost in 0..=MOST_COST {
        let starts = sources.iter().filter(|source| source.fit.cost == cost).map(Origin::Source);
        let continued = (0..parents.len()).flat_map(|at| {
            let View { fit, items, taken } = &parents[at].view;
            let is_due = move |(_, step): &&(Expr, Step)| fit.cost + step.cost == cost && !taken.contains(&step.kind);
            steps[*items as usize].iter().filter(is_due).map(move |(built, step)| Origin::Step(at, built, step))
        });
        for origin in starts.chain(continued).collect_vec() {
            budget.check()?;
            let tabulated = match origin {
                Origin::Source(source) => {
                    sample.values(&source.fit.expr).map(|rows| TabulatedView { view: source.clone(), rows })
                }
                Origin::Step(..) if seen_views.len() >= most_views => break,
                Origin::Step(at, built, step) => {
                    let TabulatedView { view, rows } = &parents[at];
                    sample.after(rows, built, Some).map(|rows| TabulatedView { view: view.then(step), rows })
                }
            };
            let is_new = |it: &TabulatedView| seen_views.insert((it.view.items, fingerprint(&it.rows)));
            let Some(TabulatedView { view, rows }) = tabulated.filter(is_new) else { continue };
            let is_parent = parents.len() < most_parents || view.taken.is_empty();

            for (built, fold) in
                folds[view.items as usize].iter().filter(|(_, fold)| is_parent || fold.cost <= PLAIN_FOLD)
            {
                let (cost, feature) = (cost + fold.cost, || view.fit.then(fold.cost, &fold.build));
                if features.leaves_out(feature) {
                    continue;
                }
                // A glance has no time to tabulate them all, and the fit takes only as many as it needs.
                if effort == Effort::Glance {
                    cheap.push(feature());
                    continue;
                }
                let column = sample.after(&rows, built, |value| value.int().filter(|&n| is_moderate(n)));
                let Some(column) = column.filter(|column| !column.iter().all_equal()) else { continue };
                let least = costs_seen.entry(fingerprint(&column)).or_insert(u32::MAX);
                // What a source's own folds agree on may be an accident of the sample.
                if cost < *least || view.taken.is_empty() {
                    *least = cost.min(*least);
                    screen.offer(&column, cost, feature);
                    cheap.extend(is_parent.then(feature));
                    if effort == Effort::Exhaustive {
                        library.offer(feature(), column)?;
                    }
                }
            }
            parents.extend(is_parent.then_some(TabulatedView { view, rows }));
        }
    }
    cheap.sort_by_key(|feature| feature.cost);
    cheap.truncate(most_cheap + 10 * sources.len());
    cheap.extend(screen.chosen(effort));
    Ok(cheap)
}
