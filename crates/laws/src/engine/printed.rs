//! What a judge prints for a question.

use lastmove_game::{Answer, Goal, Position, Result, Sum};
use lastmove_rules::Entry;

use super::Engine;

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
        let mut case = Case { question, is_open: false, opening: Vec::new() };
        let lines = machine.answer(question, &mut |sum, goal| case.solve(self, sum, goal));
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
    /// Whether the solver has been put on the question's board.
    is_open: bool,
    /// What is known of the opening, which can be too large to look up again for each line.
    opening: Vec<(Goal, Answer)>,
}

impl Case<'_> {
    /// Answers a call of `solve`, about a position or else the opening.
    fn solve(&mut self, engine: &mut Engine, position: Option<&Sum>, goal: Goal) -> Result<Answer> {
        let Some(sum) = position else { return self.solve_opening(engine, goal) };
        if !self.is_open {
            engine.solver.open(self.question)?;
            self.is_open = true;
        }
        lastmove_solve::answer(engine, sum, goal)
    }

    fn solve_opening(&mut self, engine: &mut Engine, goal: Goal) -> Result<Answer> {
        if let Some(&(_, answer)) = self.opening.iter().find(|(asked, _)| *asked == goal) {
            return Ok(answer);
        }
        let answer = engine.noting_basis(self.question, goal)?;
        self.opening.push((goal, answer));
        Ok(answer)
    }
}
