//! A session as a library's user holds it: one for many questions.

use lastmove_game::{Budget, Goal, Limit, Outcome, Position, Sum};
use lastmove_rules::Game;
use lastmove_session::{Advice, Basis, Batch, Match, Options, Request, Session, Side, Topic};

fn session(text: &str, budget: &Budget) -> Session {
    Session::new(&Game::from_text(text).unwrap(), Options::default(), budget).unwrap()
}

const ON_A_BOARD: &str = "def start(n, k):
    global most
    most = k
    return n
def moves(n): return range(max(n - most, 0), n)";

#[test]
fn a_position_is_solved_on_the_board_of_its_own_question() {
    let mut session = session(ON_A_BOARD, &Budget::unlimited());
    let three = || Sum::from(Position::ints(&[3]));
    for (most, outcome) in [(2, Outcome::Loss), (3, Outcome::Win), (2, Outcome::Loss)] {
        let solution = session.solve_reached(&Position::ints(&[9, most]), three(), &Request::default()).unwrap();
        assert_eq!((solution.verdict.outcome(), solution.has_board), (Some(outcome), true));
    }
}

#[test]
fn an_answer_stands_where_its_opening_fails() {
    let text = "from lastmove import solve
def moves(n): return [0] if n == 1 else [1 // (n - 5)] if n else []
def answer(n): return solve(1).wins";
    let solution = session(text, &Budget::unlimited()).solve(&Position::ints(&[5]), &Request::default()).unwrap();
    assert_eq!((solution.verdict.printed, solution.verdict.answer), (Some(vec!["True".into()]), None));
}

#[test]
fn a_limit_leaves_a_question_of_a_batch_unknown_and_an_interruption_ends_the_batch() {
    let ask = |limit| {
        let budget = Budget::unlimited();
        let mut session = session("def moves(n): return [n + 1]", &budget);
        budget.stop(limit);
        let advice = session.advice(limit);
        let mut batch = Batch::new(&mut session, Topic::Opening(Goal::Wins), None);
        (batch.ask(Position::ints(&[1]).into()).map(|()| batch.take().unwrap().1), advice)
    };
    assert_eq!(
        ask(Limit::Time),
        (Ok(Err(Limit::Time)), vec![Advice::MoreTime, Advice::SmallerPositions, Advice::FindLaw])
    );
    assert_eq!(ask(Limit::Interrupt).0, Err(Limit::Interrupt.into()));
}

#[test]
fn a_preview_stops_at_its_cap() {
    let mut session = session("def moves(n): return range(n)", &Budget::unlimited());
    let preview = session.preview(Some(9), Topic::Opening(Goal::Grundy), 4).unwrap();
    assert_eq!((preview.rows.len(), preview.stopped), (4, Some(Limit::Work)));
    assert_eq!((preview.rows[3].1.answer.unwrap().grundy, preview.rows[3].1.basis), (Some(3), Basis::Search));
}

#[test]
fn the_costs_of_the_mistakes_add_up_to_all_that_was_lost() {
    let text = "from lastmove import gain
def moves(n, k):
    for take in range(1, min(n, 3) + 1):
        yield gain((n * take + k) % 7 - 3, (n - take, k))";
    let (budget, mut rng) = (Budget::unlimited(), fastrand::Rng::with_seed(1));
    for first in [Side::User, Side::Computer].repeat(5) {
        let question = Position::ints(&[rng.i64(1..15), rng.i64(0..7)]);
        let mut game = Match::new(session(text, &budget), &question, first, &budget, None).unwrap();
        let best = game.ending().unwrap().lead.unwrap();
        while let Some(random) = rng.choice(game.moves(9).unwrap().1) {
            let play = if game.to_move() == Side::User { random } else { game.best_move().unwrap() };
            game.play(play);
        }
        let mistakes = game.mistakes().unwrap();
        let cost: i128 =
            mistakes.iter().map(|mistake| mistake.before.lead.unwrap() - mistake.after.lead.unwrap()).sum();
        let totals = game.totals().unwrap();
        assert_eq!(totals.user - totals.computer, best - cost, "{question}");
    }
}
