//! Writes a game's solution as a program to submit: a law, or the rules and a solver.
//!
//! C++ is written from the typed IR. Python is the user's own text, of which [`excerpt`] cuts out the part that is
//! needed. A program gives the answers that lastmove gives, or stops, or is not written.

mod board;
mod cpp;
mod domain;
mod excerpt;
mod header;
mod law;
mod names;
mod plan;
mod python;
mod snippets;
mod stand_in;
mod trial;
mod variables;

use std::collections::HashSet;

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::{Bounds, Budget, Error, Fault, Result, Span, check_room_for_stack};
use lastmove_laws::{Evidence, Subject};
use lastmove_rules::{Entry, Game};

use domain::Domain;
pub use law::Claim;
use plan::Plan;
pub use trial::{Cost, Reach};

/// Python's text is walked by recursion, and its expressions can be as deep as it is long.
const STACK_PER_BYTE: usize = 8 << 10;
const LARGEST_STACK: usize = 256 << 20;
/// Codeforces takes no longer source.
const LONGEST_CPP: usize = 64 << 10;

/// The error says what cannot be translated.
type Translation<T> = Result<T, String>;

/// Something in the game file that cannot be written.
struct Refusal {
    span: Span,
    cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C++17, for GCC or Clang.
    Cpp,
    Python,
}

/// What the user will settle for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Leeway {
    /// A law that is only checked.
    pub trust: bool,
    /// A solver that does not reach the limits.
    pub insist: bool,
}

/// What [`export`] came to.
#[derive(Clone, Debug)]
pub enum Export {
    Law(String),
    /// The rules and a solver, and how far that gets.
    Solver(String, Reach),
    /// Search does not reach the limits. There may be a law that is only checked.
    OutOfReach(Reach, Option<Evidence>),
}

/// Exports the first of these that there is: a proved law, a solver that reaches `bounds`, a checked law that is
/// trusted, and a solver that could not be tried or is insisted on.
pub fn export(game: &Game, language: Language, bounds: &Bounds, leeway: Leeway, budget: &Budget) -> Result<Export> {
    let write = |claim: &Claim| program(game, claim, language, bounds, budget).map(Export::Law);
    let mut failure = None;
    let mut proved = |claim: &Claim| write(claim).map_err(|error| failure = Some(error)).ok();
    let mut checked = match law::best(game, &mut proved, budget)? {
        law::Best::Written(program) => return Ok(program),
        law::Best::Checked(claim) => claim,
    };
    let reach = trial::reach(game, &Layout::of(game)?, bounds, budget)?;
    if matches!(reach, Reach::Short { .. }) {
        // Only a law will do, and one may hold within the ranges alone. A formula is also checked at their ends.
        checked = match law::best(&game.within(bounds, budget)?, &mut proved, budget)? {
            law::Best::Written(program) => return Ok(program),
            law::Best::Checked(claim) => claim,
        };
    }
    let solver = || solver(game, language, &reach).map(|program| Export::Solver(program, reach.clone()));
    match (&reach, checked.as_ref().filter(|_| leeway.trust)) {
        (Reach::Fits(_), Some(claim)) => solver().or_else(|_| write(claim)),
        (_, Some(claim)) => write(claim),
        // Where only a law could do, what is wrong with the law is what the user needs to hear.
        (Reach::Short { .. } | Reach::Untried(_), _) if let Some(error) = failure.take_if(|_| !leeway.insist) => {
            Err(error)
        }
        (Reach::Short { .. }, _) if !leeway.insist => {
            Ok(Export::OutOfReach(reach, checked.map(|claim| claim.evidence)))
        }
        _ => solver(),
    }
}

/// The program that reads the game's input and applies `claim`, which is taken as it is.
pub fn program(game: &Game, claim: &Claim, language: Language, bounds: &Bounds, budget: &Budget) -> Result<String> {
    if claim.source.is_none() {
        law::check_needs_no_board(game, claim.subject)?;
    }
    let (layout, header) = (Layout::of(game)?, header::of_law(game, claim));
    let refused = |cause| Error::Input(format!("cannot export this law: {cause}"));
    let domains = domain::of(game, claim, bounds).map_err(refused)?;
    if game.has(Entry::Answer) && claim.subject != Subject::Answer {
        let stand_in = stand_in::of(game, claim, budget)?;
        return searching(&stand_in, &Plan::of(stand_in.program()), language, header, &layout, &domains, false);
    }
    match language {
        Language::Python => {
            let length = game.source().text().len() + claim.source.as_ref().map_or(0, String::len);
            let code = with_stack_for(length, || python::law(game, claim, &layout, &domains).map_err(refused))?;
            Ok(header::comment("#", header) + &code)
        }
        Language::Cpp => {
            let (compiled, entry) = claim.compiled(game, budget)?;
            let written = cpp::law(game, compiled.program(), entry, &layout, &domains);
            finished(header, written, claim.source.is_none())
        }
    }
}

/// The program that reads the game's input and searches its rules.
pub fn solver(game: &Game, language: Language, reach: &Reach) -> Result<String> {
    let plan = Plan { outgrows_a_word: reach.outgrows_a_word(), ..Plan::of(game.program()) };
    searching(game, &plan, language, header::of_search(game, reach), &Layout::of(game)?, &[], true)
}

/// `is_own` says that the rules are those of the game file.
fn searching(
    game: &Game,
    plan: &Plan,
    language: Language,
    header: Vec<String>,
    layout: &Layout,
    domains: &[Domain],
    is_own: bool,
) -> Result<String> {
    match language {
        Language::Python => {
            let refused = |cause| Error::Input(format!("cannot export these rules: {cause}"));
            let code = with_stack_for(game.source().text().len(), || {
                python::search(game, plan, layout, domains).map_err(refused)
            })?;
            Ok(header::comment("#", header) + &code)
        }
        Language::Cpp => finished(header, cpp::search(game, plan, layout, domains), is_own),
    }
}

fn with_stack_for(length: usize, write: impl FnOnce() -> Result<String>) -> Result<String> {
    let stack = ((1 << 20) + STACK_PER_BYTE * length).min(LARGEST_STACK);
    check_room_for_stack(stack)?;
    stacker::maybe_grow(stack, stack, write)
}

/// The whole C++ file, or one error with all that was refused. `is_own` says that the places are in the game file.
fn finished(mut header: Vec<String>, written: cpp::Source, is_own: bool) -> Result<String> {
    let (notes, code) = written.map_err(|refusals| {
        let fault = |Refusal { span, cause }| {
            Fault::new(if is_own { span } else { Span::default() }, format!("cannot write this in C++: {cause}"))
        };
        let distinct = refusals.into_iter().unique_by(|refusal| (refusal.span.start, refusal.cause.clone()));
        let mut faults = distinct.sorted_by_key(|refusal| refusal.span.start).map(fault).collect_vec();
        let first = faults.remove(0).help("write it another way, or use --lang python");
        Error::from(Fault { others: faults, ..first })
    })?;
    header.extend([String::new()].into_iter().chain(notes));
    let program = header::comment("//", header) + &code;
    if program.len() > LONGEST_CPP {
        let size = program.len() >> 10;
        return Err(Error::Input(format!("the C++ would take {size} KB, and judges take 64; use --lang python")));
    }
    Ok(program)
}

/// `wanted`, with a number after it if it is in `taken`, to which it is then added.
fn fresh(wanted: &str, taken: &mut HashSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{wanted}{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

/// Every word of `text` that could be a name.
fn words(text: &str) -> HashSet<String> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect()
}
