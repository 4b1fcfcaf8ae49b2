//! Laws of scores, and of what `answer` prints.

use lastmove_game::Position;
use lastmove_laws::{Finding, Judgement, Subject, prove};
use lastmove_rules::Game;

use crate::{TAKE_THREE, budget, compile, find, is_proved};

/// Each move takes one stone, which costs a point. So the score is -1 from an odd heap, and 0 from an even one.
const PAY_ONE: &str = "from lastmove import gain\ndef moves(n):\n    if n > 0: yield gain(-1, n - 1)\n";

fn answering(answer: &str) -> Game {
    compile(&format!("from lastmove import solve\n{TAKE_THREE}def answer(n):\n    return {answer}\n"))
}

fn judged(game: &Game, claim: Option<&str>) -> Judgement {
    prove(game, claim, Subject::claimed(game, claim, &budget()), &budget()).unwrap()
}

#[test]
fn a_claimed_score_is_proved_or_gets_its_least_counterexample() {
    let game = compile(&format!("{PAY_ONE}def score(n):\n    return -(n % 2)"));
    assert!(is_proved(&judged(&game, None)));

    let Judgement::Refuted(refutation) = judged(&game, Some("score(n) + (n >= 37)")) else { panic!() };
    assert_eq!(refutation.counterexample, Position::ints(&[37]));
    assert_eq!(refutation.steps[..2], ["At n = 37 the claim gives 0.", "The score there is -1."]);

    let Judgement::Refuted(refutation) = judged(&game, Some("n % 2")) else { panic!() };
    assert!(refutation.hint.unwrap().contains("wrong sign"));
}

#[test]
fn a_claim_that_is_a_truth_value_says_who_wins() {
    let subject = |game: &Game, claim| Subject::claimed(game, Some(claim), &budget());
    let (points, counting) = (compile(PAY_ONE), answering("int(solve().wins)"));
    assert_eq!([subject(&points, "n % 2 == 1"), subject(&points, "n % 2")], [Subject::WINS, Subject::SCORE]);
    assert_eq!([subject(&counting, "n > 0 and n < 4"), subject(&counting, "n")], [Subject::WINS, Subject::Answer]);
    assert_eq!(subject(&compile(TAKE_THREE), "n % 4"), Subject::WINS);
}

#[test]
fn a_score_is_proved_where_start_adds_a_turn() {
    for (turn, first, other) in [("turn: bool", "True", "not turn"), ("turn", "1", "1 - turn")] {
        let game = compile(&format!(
            "from lastmove import gain
def start(n):
    return n, {first}
def moves(n, {turn}):
    if n >= 1: yield gain(2 if turn else 1, (n - 1, {other}))"
        ));
        assert!(is_proved(&judged(&game, Some("n // 2 + n % 2 * 2"))));
        let Judgement::Refuted(refutation) = judged(&game, Some("n // 2 + n % 2 * 2 + (n == 10**15)")) else {
            panic!()
        };
        assert_eq!(refutation.counterexample, Position::ints(&[10_i64.pow(15)]));
    }
}

#[test]
fn a_negative_term_is_written_with_a_minus() {
    let game =
        compile("from lastmove import gain\ndef moves(n, c):\n    if n > 0: yield gain(-c if n % 3 == 2 else c)");
    let law = find(&game, Subject::SCORE).unwrap();
    assert!(law.evidence.proved && law.formula.to_string().contains("-c"), "{}", law.formula);
}

#[test]
fn a_score_on_a_board_gets_its_formula() {
    let game = compile(
        "from lastmove import gain
def start(a: tuple[int, ...]):
    global cards
    cards = a
    return 0
def moves(i):
    if i < len(cards): yield gain(cards[i] if i % 2 == 0 else -cards[i], i + 1)",
    );
    let law = find(&game, Subject::sought(&game, &budget())).unwrap();
    assert_eq!((law.source.as_str(), law.evidence.proved), ("def score(a):\n    return sum(a)\n", false));
}

#[test]
fn an_integer_answer_gets_its_formula() {
    let game = answering("sum(not solve(k).wins for k in range(1, n + 1))");
    let law = find(&game, Subject::sought(&game, &budget())).unwrap();
    assert_eq!((law.subject, law.evidence.proved), (Subject::Answer, false));
    assert_eq!(law.formula.to_string(), "n // 4");

    let Judgement::Refuted(refutation) = judged(&game, Some("-(-n // 4)")) else { panic!() };
    assert_eq!(refutation.steps, ["At n = 1 the claim gives 1.", "The file's `answer` prints 0 there."]);
}

#[test]
fn an_answer_that_is_no_integer_gets_none_and_says_why() {
    let game = answering("'Alice' if solve().wins else 'Bob'");
    let Finding::Nothing(clues) = lastmove_laws::find(&game, Subject::Answer, &budget()).unwrap() else { panic!() };
    assert!(clues.summary.starts_with("At n = 0 the file's `answer` does not print one integer"), "{}", clues.summary);

    let law = find(&game, Subject::sought(&game, &budget())).unwrap();
    assert!(law.subject == Subject::WINS && law.evidence.sections.iter().any(|section| section.title == "The answer"));
}
