//! The decider on the formulas of random games.

use itertools::iproduct;
use lastmove_game::Budget;
use lastmove_reader::Rules;
use lastmove_rules::Game;
use lastmove_terms::{Assignment, Decider, Formula, Term};

use crate::random::{Writer, rounds};

#[test]
fn approximations_err_only_in_their_direction() {
    let mut compared = 0;
    for seed in 0..rounds(150) {
        let text = Writer::new(seed, false).game();
        let Ok(rules) = Rules::read(Game::from_text(&text).unwrap().program()) else { continue };
        for clause in rules.clauses.iter().take(3) {
            let formula = clause.exists(Formula::divides(3, &clause.parts[0][0]));
            let mut decider = Decider::new(&Budget::unlimited());
            decider.work = 200_000;
            let wide = decider.widen(&formula).unwrap_or(Formula::TRUE);
            let narrow = decider.narrow(&formula).map_or(Formula::FALSE, |(automaton, vars)| {
                Formula::accepts(&automaton, vars.into_iter().map(Term::from))
            });
            for (a, b) in iproduct!(-4..20, [-3, 0, 1, 6]) {
                let at = |formula| Assignment::new(&[a, b]).holds(formula);
                let Some(truth) = at(&formula) else { continue };
                assert_eq!(at(if truth { &wide } else { &narrow }), Some(truth), "seed {seed} at {a}, {b}:\n{text}");
            }
            compared += usize::from(wide != Formula::TRUE && narrow != Formula::FALSE);
        }
    }
    assert!(compared > 40, "only {compared} formulas were compared");
}
