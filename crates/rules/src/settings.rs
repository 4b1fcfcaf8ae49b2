//! Changes to a game file from outside it, and the translation that obeys them.

use lastmove_game::{Budget, Fault, Outcome, Result, Span};
use lastmove_ir::{Atom, Block, Const, Data, Entry, Expr, Global, Op, Program, Stmt, Temp};
use lastmove_jit::{Compiled, Machine};
use lastmove_python::{Translation, translate};

use crate::Source;

const MISERE: &str = "MISERE";

/// Changes to a game file from outside it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Module constants to replace: each a name and a Python expression.
    pub constants: Vec<(String, String)>,
    /// Sets the file's `MISERE`. Where the rules neither read that nor set it true, they were written for normal play
    /// alone, and the `WIN` and `LOSE` of their `result` change places.
    pub misere: bool,
}

/// What [`Settings`] come to for one file.
#[derive(Clone, Debug)]
pub struct Overrides {
    /// Those of the settings, and `MISERE` if they had to set it.
    pub constants: Vec<(String, String)>,
    /// Whether the `WIN` and `LOSE` that the text of `result` returns change places.
    pub swaps_results: bool,
}

/// [`translate`], or one like it.
type Translate = fn(&str, &[(String, String)], Option<Vec<Global>>) -> Result<Translation>;

impl Settings {
    /// Runs the file's module, and translates the rules with its constants in place.
    pub(crate) fn translate(
        &self,
        source: &Source,
        translate: Translate,
        budget: &Budget,
    ) -> Result<(Translation, Overrides)> {
        let text = source.text();
        let mut constants = self.constants.clone();
        let globals = run_module(text, &constants, budget)?;
        if !self.misere || is_misere(&globals) {
            return Ok((translate(text, &constants, Some(globals))?, Overrides { constants, swaps_results: false }));
        }
        constants.push((MISERE.into(), "True".into()));
        let globals = run_module(text, &constants, budget)?;
        let is_set = is_misere(&globals);
        let is_read = reads_misere(text, &constants, globals.clone())?;
        if is_read && !is_set {
            let fault = Fault::new(Span::default(), "cannot play misère, as the file assigns to `MISERE` again");
            return Err(fault.help("assign to `MISERE` once").into());
        }
        let mut rules = translate(text, &constants, Some(globals))?;
        if !is_read {
            swap_results(&mut rules.program);
        }
        Ok((rules, Overrides { constants, swaps_results: !is_read }))
    }
}

fn run_module(text: &str, constants: &[(String, String)], budget: &Budget) -> Result<Vec<Global>> {
    Machine::globals(&Compiled::new(translate(text, constants, None)?.program), budget)
}

fn is_misere(globals: &[Global]) -> bool {
    let value = globals.iter().find(|global| global.name == MISERE).and_then(|global| global.value.as_ref());
    matches!(value, Some(Data::Const(Const::Bool(true) | Const::Int(1))))
}

/// Whether play can depend on `MISERE`. With its value withheld, each use of it stays in the translation.
fn reads_misere(text: &str, constants: &[(String, String)], mut globals: Vec<Global>) -> Result<bool> {
    globals.iter_mut().filter(|global| global.name == MISERE).for_each(|global| global.value = None);
    let program = translate(text, constants, Some(globals))?.program;
    let is_use =
        |stmt: &Stmt| matches!(stmt, Stmt::Let(_, Expr::Global(id), _) if program.globals[id.index()].name == MISERE);
    let play = [Entry::Module, Entry::Start, Entry::Moves, Entry::Result];
    Ok(play.into_iter().flat_map(|entry| program.statements(entry)).any(is_use))
}

/// Makes `result` return `LOSE` for `WIN`, and `WIN` for `LOSE`.
fn swap_results(program: &mut Program) {
    let Some(id) = program.entries.get(&Entry::Result) else { return };
    let result = &mut program.functions[id.index()];
    swap_returns(&mut result.body, &mut program.temps, result.span);
}

fn swap_returns(block: &mut Block, temps: &mut u32, span: Span) {
    for mut stmt in std::mem::take(block) {
        match &mut stmt {
            Stmt::Return(returned) => {
                for stated in [Outcome::Win, Outcome::Loss] {
                    let test = Temp(*temps);
                    *temps += 1;
                    let swapped = Stmt::Return(Atom::str(stated.opposite().name()));
                    block.push(Stmt::Let(
                        test,
                        Expr::Op(Op::Eq, vec![returned.clone(), Atom::str(stated.name())]),
                        span,
                    ));
                    block.push(Stmt::If(Atom::Temp(test), vec![swapped], Vec::new()));
                }
            }
            other => other.blocks_mut().for_each(|inner| swap_returns(inner, temps, span)),
        }
        block.push(stmt);
    }
}
