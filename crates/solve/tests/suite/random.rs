//! Seeded games on random graphs, against a solver that is plainly right.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use itertools::Itertools;
use lastmove_game::Outcome::{self, Draw, Loss, Win};
use lastmove_game::{Answer, Error, Sum};
use lastmove_solve::{LineEnd, line};

use crate::{compile, heaps, searcher};

type Parts = Vec<i64>;

#[derive(Clone)]
struct Graph {
    moves: Vec<Vec<Parts>>,
    results: Vec<Option<Outcome>>,
    misere: bool,
    splits: bool,
    /// A position at which the rules fail.
    broken: Option<usize>,
}

impl Graph {
    /// Loops stay inside a block of four positions and splits go to lower blocks, so sums stay finite.
    fn random(rng: &mut Rng) -> Self {
        let (splits, loops, states) = (rng.bool(), rng.bool(), rng.u8(..3) == 0);
        let mut play = |n: i64| match rng.u8(..8) {
            0 if splits => vec![],
            1..4 if splits && n >= 4 => vec![rng.i64(0..n / 4 * 4), rng.i64(0..4)],
            4 if loops => vec![if splits { n / 4 * 4 + rng.i64(0..4) } else { rng.i64(0..24) }],
            _ => vec![rng.i64((n - 5).max(0)..n)],
        };
        let len = if splits { 12 } else { 24 };
        let mut moves: Vec<Vec<_>> = (0..len).map(|n| (0..3 * n.min(1)).map(|_| play(n)).collect()).collect();
        moves.iter_mut().for_each(|moves| moves.truncate(rng.usize(1..5)));
        let results = (0..len).map(|_| [Win, Loss, Draw].get(rng.usize(..20)).copied().filter(|_| states)).collect();
        Self { moves, results, misere: rng.u8(..4) == 0, splits, broken: None }
    }

    fn python(&self) -> String {
        let moves = format!("{:?}", self.moves);
        let results = self.results.iter().map(|result| result.map_or("None".into(), |o| format!("'{}'", o.name())));
        let result = format!("RESULTS = [{}]\ndef result(n):\n    return RESULTS[n]\n", results.format(", "));
        format!(
            "MISERE = {}\nMOVES = {moves}\n{}def moves(n):\n    assert n != {}\n    for parts in MOVES[n]:\n        yield {}",
            if self.misere { "True" } else { "False" },
            if self.results.iter().any(Option::is_some) { &result } else { "" },
            self.broken.map_or(-1, |n| n as i64),
            if self.splits { "split(*parts)" } else { "parts[0]" },
        )
    }

    fn options(&self, n: i64) -> &[Parts] {
        if self.results[n as usize].is_some() { &[] } else { &self.moves[n as usize] }
    }

    fn grundy(&self, parts: &[i64], known: &mut BTreeMap<i64, Option<u64>>) -> Option<u64> {
        let mut of_part = |n: i64| {
            if let Some(&value) = known.get(&n) {
                return value;
            }
            known.insert(n, None);
            let values: Option<Vec<_>> = self.options(n).iter().map(|parts| self.grundy(parts, known)).collect();
            let values = values.filter(|_| matches!(self.results[n as usize], None | Some(Loss)))?;
            known.insert(n, (0..).find(|value| !values.contains(value)));
            known[&n]
        };
        parts.iter().try_fold(0, |sum, &n| Some(sum ^ of_part(n)?)).filter(|_| !self.misere)
    }

    fn successors(&self, sum: &[i64]) -> BTreeSet<Parts> {
        let after =
            |at: usize, parts: &Parts| [&sum[..at], parts, &sum[at + 1..]].concat().into_iter().sorted().collect();
        (0..sum.len()).flat_map(|at| self.options(sum[at]).iter().map(move |parts| after(at, parts))).collect()
    }

    /// The outcome and the length of perfect play. `None` if a `result` can arise inside a sum.
    fn solve(&self, start: &[i64]) -> Option<(Outcome, usize)> {
        let (ending, mut graph, mut waiting) = (Outcome::of(self.misere), BTreeMap::new(), vec![start.to_vec()]);
        while let Some(sum) = waiting.pop() {
            if sum.len() > 1 && sum.iter().any(|&n| self.results[n as usize].is_some_and(|stated| stated != ending)) {
                return None;
            }
            graph.entry(sum).or_insert_with_key(|sum| {
                waiting.extend(self.successors(sum));
                self.successors(sum)
            });
        }
        let mut known = BTreeMap::new();
        for length in 0.. {
            let is = |sum: &Parts, outcome| known.get(sum).is_some_and(|&(found, _)| found == outcome);
            let judge = |(sum, next): (&Parts, &BTreeSet<Parts>)| match sum[..] {
                [only] if next.is_empty() => Some(self.results[only as usize].unwrap_or(ending)),
                _ if next.is_empty() => Some(ending),
                _ if next.iter().any(|sum| is(sum, Loss)) => Some(Win),
                _ => next.iter().all(|sum| is(sum, Win)).then_some(Loss),
            };
            let open = graph.iter().filter(|(sum, _)| !known.contains_key(*sum));
            let found = open.filter_map(|node| Some((node.0.clone(), (judge(node)?, length)))).collect_vec();
            if found.is_empty() {
                break;
            }
            known.extend(found);
        }
        Some(known.get(start).copied().unwrap_or((Draw, 0)))
    }
}

fn parts(sum: &Sum) -> Parts {
    sum.iter().flat_map(|part| part.words().unwrap()).sorted().collect()
}

#[test]
fn answers_and_lines_agree_with_a_plain_solver() {
    let mut outcomes = Vec::new();
    for seed in 0..250 {
        let mut rng = Rng::with_seed(seed);
        let graph = Graph::random(&mut rng);
        let mut solver = searcher(&compile(&graph.python()), 1);
        for _ in 0..12 {
            let count = if rng.u8(..4) == 0 { rng.usize(..3) } else { 1 };
            let start = (0..count).map(|_| rng.i64(0..graph.moves.len() as i64)).sorted().collect_vec();
            let (sum, case) = (heaps(&start), format!("{start:?} in seed {seed}\n{}", graph.python()));
            if rng.u8(..3) == 0 {
                assert_eq!(solver.sum_grundy(&sum), Ok(graph.grundy(&start, &mut BTreeMap::new())), "{case}");
            }
            let measured = rng.bool().then(|| solver.sum_remoteness(&sum));
            let found = solver.sum_outcome(&sum);
            let Some((outcome, length)) = graph.solve(&start) else {
                assert!(matches!(found, Ok(_) | Err(Error::Rules(_))), "{case}");
                continue;
            };
            assert_eq!(found, Ok(outcome), "{case}");
            if let Some(measured) = measured {
                let remoteness = (outcome != Draw).then_some(length as u64);
                assert_eq!(measured, Ok(Answer { remoteness, ..outcome.into() }), "{case}");
            }
            outcomes.push(outcome);
            let line = line(&mut solver, &sum, 1000).unwrap();
            let played = [&sum].into_iter().chain(line.moves.iter().map(|play| &play.to)).map(parts);
            assert!(played.tuple_windows().all(|(from, to)| graph.successors(&from).contains(&to)), "{case}");
            match outcome {
                Draw => assert!(matches!(line.end, LineEnd::Repeats(_) | LineEnd::Over(Draw)), "{case}"),
                _ => {
                    let last = if length % 2 == 0 { outcome } else { outcome.opposite() };
                    assert_eq!((line.moves.len(), line.end), (length, LineEnd::Over(last)), "{case}");
                }
            }
        }
    }
    assert!([Win, Loss, Draw].iter().all(|outcome| outcomes.iter().counts()[outcome] > 200));
}

#[test]
fn a_failure_is_reported_exactly_when_it_could_change_the_answer() {
    let (mut avoided, mut reported) = (0, 0);
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut graph = Graph::random(&mut rng);
        if graph.splits {
            continue;
        }
        let broken = rng.usize(..8);
        (graph.broken, graph.results[broken]) = (Some(broken), None);
        let mut solver = searcher(&compile(&graph.python()), 1);
        for n in (0..12).map(|_| rng.i64(0..24)) {
            let possible = [Win, Loss, Draw].map(|outcome| {
                let mut mended = graph.clone();
                mended.results[broken] = Some(outcome);
                mended.solve(&[n]).unwrap().0
            });
            match solver.sum_outcome(&heaps(&[n])) {
                Ok(outcome) => {
                    assert_eq!(possible, [outcome; 3], "{n} in seed {seed}");
                    avoided += 1;
                }
                Err(error) => {
                    assert!(matches!(error, Error::Rules(_)) && possible[2] == Draw, "{n} in seed {seed}: {error}");
                    reported += 1;
                }
            }
        }
    }
    assert!(avoided > 200 && reported > 200);
}
