//! What a judge prints for a question.

use lastmove_game::{Answer, Goal, Position, Result};
use lastmove_rules::{Entry, Question, Request};

use super::Engine;

/// What a call of `solve` costs a counted budget, even where its answer is known.
const STEPS_A_SOLVE: u64 = 400;

impl Engine {
    /// The lines that a judge prints for one case: those of the file's `answer`, or else the score or the winner's name.
    /// It is an `Error::Input` if `valid` refuses the question. [`Engine::basis`] then says what the lines rest on.
    pub fn printed(&mut self, question: &Position) -> Result<Vec<String>> {
        if !self.game().has(Entry::Answer) {
            let Answer { outcome, score, .. } = self.noting_basis(question, Goal::Wins)?;
            let score = score.filter(|_| self.game().prints_score());
            return Ok(vec![score.map_or_else(|| self.game().player(outcome).to_owned(), |score| score.to_string())]);
        }
        self.solver.check_valid(question)?;
        // `answer` has a machine of its own, since it waits in `solve` while the solver runs the rules.
        let mut machine = self.answering.take().map_or_else(|| self.game().machine(&self.budget), Ok)?;
        let held = &self.solver.machine().hold(question)?;
        let mut case = Case { question, held, is_open: false, was_searched: false, opening: Vec::new() };
        let lines = machine.answer(held, &mut |request| case.solve(self, request));
        self.answering = Some(machine);
        lines
    }

    fn noting_basis(&mut self, question: &Position, goal: Goal) -> Result<Answer> {
        let (answer, basis) = self.answer(question, goal)?;
        self.basis = self.basis.max(basis);
        Ok(answer)
    }
}

/// One run of `answer`.
struct Case<'a> {
    question: &'a Position,
    held: &'a Question,
    /// Whether the solver has been put on the question's board.
    is_open: bool,
    /// Whether the last position that was asked about is also the last that the solver has searched.
    was_searched: bool,
    /// What is known of the opening, which can be too large to look up again for each line.
    opening: Vec<(Goal, Answer)>,
}

impl Case<'_> {
    fn solve(&mut self, engine: &mut Engine, request: Request<'_>) -> Result<Answer> {
        engine.budget.spend(STEPS_A_SOLVE);
        let Request { position, goal, unchanged } = request;
        let Some(sum) = position else { return self.solve_opening(engine, goal) };
        if !self.is_open {
            engine.solver.open_held(self.held)?;
            self.is_open = true;
        }
        if self.was_searched
            && let Some(answer) = engine.solver.answer_like_latest(sum, goal, unchanged)
        {
            return answer;
        }
        let answer = lastmove_solve::answer(engine, sum, goal)?;
        self.was_searched = !engine.has_law(Goal::Wins);
        Ok(answer)
    }

    fn solve_opening(&mut self, engine: &mut Engine, goal: Goal) -> Result<Answer> {
        if let Some(&(_, answer)) = self.opening.iter().find(|(asked, _)| *asked == goal) {
            return Ok(answer);
        }
        self.was_searched = false;
        let answer = engine.noting_basis(self.question, goal)?;
        self.opening.push((goal, answer));
        Ok(answer)
    }
}
