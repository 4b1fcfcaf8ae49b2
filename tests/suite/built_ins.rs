//! The built-in games against search, their plain rules and published values.

use lastmove::catalog::{self, BUILT_INS};
use lastmove::solve::Questions;
use lastmove::{Budget, Entry, Game, Goal, Outcome, Region, Settings, Solver};

use crate::program::{column, lastmove};

fn open(name: &str) -> Game {
    Game::compile(catalog::named(name).unwrap(), &Settings::default(), &Budget::unlimited()).unwrap()
}

/// Holds the laws that the file states against search, and returns the number of questions.
fn check_laws(name: &str, region: &Region, most: usize) -> usize {
    let (game, budget) = (open(name), Budget::unlimited());
    let (mut solver, mut machine) = (Solver::new(&game, &budget).unwrap(), game.machine(&budget).unwrap());
    let questions = Questions::smallest_first(&game, region, &budget).unwrap().take(most).map(Result::unwrap);
    let check = |question: &_| {
        let answer = solver.answer(question, Goal::grundy_if(game.has(Entry::Grundy))).unwrap();
        if game.has(Entry::Wins) {
            assert_eq!(Outcome::of(machine.wins(question).unwrap()), answer.outcome, "{name} {question}");
        }
        if game.has(Entry::Grundy) {
            assert_eq!(Some(machine.grundy(question).unwrap()), answer.grundy, "{name} {question}");
        }
    };
    questions.inspect(check).count()
}

#[test]
fn the_founding_laws_agree_with_search() {
    assert_eq!(check_laws("divisor", &Region::up_to(100_000), usize::MAX), 100_000);
    assert_eq!(check_laws("leaves", &Region::up_to(14), usize::MAX), 53_272);
}

#[test]
fn every_stated_law_agrees_with_search() {
    for name in BUILT_INS.iter().map(|built_in| built_in.name) {
        if open(name).has(Entry::Wins) || open(name).has(Entry::Grundy) {
            assert_eq!(check_laws(name, &Region::default(), 200), 200, "{name}");
        }
    }
}

#[test]
fn every_game_names_its_source_and_answers_its_example() {
    let manual = include_str!("../../docs/built-in-games.md");
    for built_in in BUILT_INS {
        let (name, example) = (built_in.name, built_in.example);
        assert!(built_in.text.contains("\nSource: ") && manual.contains(&format!("`{name} {example}`")), "{name}");
        assert_eq!(lastmove(&format!("solve {name} {example}")).json()[0]["complete"], true, "{name}");
    }
}

#[test]
fn a_changed_game_loses_its_mark() {
    let is_proved = |settings: Settings, ending: &str| {
        let text = format!("{}{ending}", catalog::named("divisor").unwrap().text());
        let game = Game::compile(lastmove::Source::new("divisor", &text), &settings, &Budget::unlimited()).unwrap();
        catalog::is_proved(&game, Entry::Wins)
    };
    assert!(is_proved(Settings::default(), ""));
    assert!(!is_proved(Settings::default(), "MISERE = True\n"));
    assert!(!is_proved(Settings { misere: true, ..Settings::default() }, ""));
}

#[test]
fn shorthand_is_the_game_that_it_names() {
    let values = |game: &str| column(&lastmove(&format!("table {game} 0..80 --grundy --search")).json(), "grundy");
    assert!(values("0.77").starts_with("0 1 2 3 1 4 3 2 1 4 2 6 "));
    assert!(values("4.0").starts_with("0 0 1 0 1 0 "));
    for (shorthand, name) in
        [("0.77", "kayles"), ("0.137", "dawsons-chess"), ("subtract:1..3", "bachet"), ("0.333", "bachet")]
    {
        assert_eq!(values(shorthand), values(name), "{shorthand}");
    }
}

#[test]
fn cram_with_its_regions_and_symmetries_is_plain_cram() {
    let plain = "
def start(rows, columns):
    return frozenset((r, c) for r in range(rows) for c in range(columns))

def moves(free: frozenset[tuple[int, int]]):
    for r, c in free:
        for other in ((r + 1, c), (r, c + 1)):
            if other in free:
                yield free - {(r, c), other}
";
    let values = |game: &str| lastmove(&format!("table {game} 1..4 1..5 --grundy --search")).file("g.py", plain).json();
    assert_eq!(values("cram"), values("g.py"));
}

#[test]
fn tic_tac_toe_is_a_draw() {
    assert_eq!(column(&lastmove("solve tic-tac-toe .........").json(), "outcome"), "draw");
}

#[test]
fn the_games_on_a_board_give_the_answers_of_small_cases() {
    let judged = |name: &str, input: &str| lastmove(&format!("judge {name}")).input(input).out();
    // A path of two arrows, a triangle, and a triangle with a way out.
    let graphs = "3\n3 2 1\n1 2\n2 3\n3 3 1\n1 2\n2 3\n3 1\n4 4 1\n1 2\n2 3\n3 1\n3 4\n";
    assert_eq!(judged("graph-token", graphs), "Second\nDraw\nFirst\n");
    assert_eq!(judged("geography", graphs), "Second\nSecond\nFirst\n");
    assert_eq!(judged("stick-game", "12 2\n1 2\n"), "WWLWWLWWLWWL\n");
}

#[test]
fn the_games_for_points_give_the_scores_of_small_cases() {
    let judged = |arguments: &str, input: &str| lastmove(&format!("judge {arguments}")).input(input).out();
    assert_eq!(judged("coins-in-a-row", "3\n0\n3\n1 9 1\n4\n2 9 1 1\n"), "0\n-7\n7\n");
    assert_eq!(judged("cards-from-the-top", "2\n4\n1 2 3 7\n4\n1 2 3 -9\n"), "-1\n15\n");
    assert_eq!(judged("cards-from-the-top --set K=1", "1\n3\n5 1 2\n"), "6\n");
    assert_eq!(judged("dots-and-boxes", "3\n1 1\n1 2\n2 2\n"), "-1\n0\n2\n");
}
