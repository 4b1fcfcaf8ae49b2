//! Writes a game's law as a program to submit.
//!
//! Every law is Python, whether it was found or is the game file's own `wins`. [`excerpt`] cuts out the part of a
//! module that `wins` needs. That is the Python export as it stands, and the input of the translation to C++.
//! A program gives the answers that the law gives in lastmove, or stops, or is not written.

mod board;
mod cpp;
mod domain;
mod excerpt;
mod names;
mod python;
mod snippets;
mod variables;

use std::collections::HashSet;

use itertools::Itertools;
use lastmove_contest::Layout;
use lastmove_game::{Bounds, Budget, Error, Result, check_room_for_stack};
use lastmove_laws::{Evidence, Finding, Goal, Judgement, Section, find, prove};
use lastmove_rules::{Entry, Game};
use textwrap::{Options, WordSplitter};

use excerpt::Module;

/// The translation recurses over the law's expressions, which can be as deep as their text is long.
const STACK_PER_BYTE: usize = 8 << 10;
const LARGEST_STACK: usize = 256 << 20;
const COMMENT_WIDTH: usize = 100;

/// The error says what cannot be translated.
type Translation<T> = Result<T, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// C++17, for GCC or Clang.
    Cpp,
    Python,
}

/// A law that says who wins, and the reason to believe it.
#[derive(Clone, Debug)]
pub struct Claim {
    /// A Python module that defines `wins`, or `None` for the game file's own.
    pub source: Option<String>,
    pub evidence: Evidence,
    /// Whether `valid` may accept negative heaps, of which the period that proves the law says nothing.
    pub omits_negatives: bool,
}

/// What [`export`] came to.
#[derive(Clone, Debug)]
pub enum Export {
    Program(String),
    /// The best law is only checked, and was not trusted.
    Unproved(Evidence),
    /// The law does not tell draws from losses.
    Draws,
    NoLaw,
}

/// Exports the game file's `wins` if it can be proved, or else a law that is found and proved. With `trust`, one
/// that is only checked will do. `bounds` let C++ use narrower integers.
pub fn export(game: &Game, language: Language, bounds: &Bounds, trust: bool, budget: &Budget) -> Result<Export> {
    check_prints_a_name(game)?;
    let write = |claim: &Claim| program(game, claim, language, bounds, budget).map(Export::Program);
    let mut claims = Vec::new();
    if game.has(Entry::Wins)
        && check_needs_no_board(game).is_ok()
        && let Judgement::Holds(evidence) = prove(game, None, Goal::Wins, budget)?
    {
        claims.push(Claim { source: None, evidence, omits_negatives: false });
    }
    if let Some(Ok(program)) = claims.first().filter(|own| own.evidence.proved).map(write) {
        return Ok(program);
    }
    let finding = find(game, Goal::Wins, budget)?;
    let may_draw = match &finding {
        Finding::Law(law) => law.may_draw,
        Finding::Nothing(clues) => clues.may_draw,
    };
    match finding {
        Finding::Law(law) if law.draws => return Ok(Export::Draws),
        // Only a proved law may stand in for the file's own, which is the one that `judge --trust` answers by.
        Finding::Law(law) if law.evidence.proved || claims.is_empty() => {
            claims.push(Claim {
                source: Some(law.source),
                evidence: law.evidence,
                omits_negatives: law.omits_negatives,
            });
        }
        _ if claims.is_empty() => budget.check()?,
        _ => {}
    }
    // A proof also shows that there is no draw.
    if claims.iter().any(|claim| claim.evidence.proved) {
        claims.retain(|claim| claim.evidence.proved);
    } else if may_draw {
        return Ok(Export::Draws);
    }
    match claims.pop() {
        Some(claim) if claim.evidence.proved || trust => write(&claim),
        Some(claim) => Ok(Export::Unproved(claim.evidence)),
        None => check_needs_no_board(game).map(|()| Export::NoLaw),
    }
}

fn check_prints_a_name(game: &Game) -> Result<()> {
    let cause = if game.has(Entry::Answer) {
        "its `answer` says what is printed"
    } else if game.scores() {
        "it is played for points"
    } else {
        return Ok(());
    };
    Err(Error::Input(format!("cannot export this game: {cause}, and a program only says who wins, by a law")))
}

fn check_needs_no_board(game: &Game) -> Result<()> {
    let Some(name) = board::used_by_the_law(game.program()) else { return Ok(()) };
    Err(Error::Input(format!(
        "cannot export this law: `wins` uses `{name}`, which `start` stores; compute it from the parameters of `wins`"
    )))
}

/// The program that reads the game's input and applies `claim`, which is taken as it is.
pub fn program(game: &Game, claim: &Claim, language: Language, bounds: &Bounds, budget: &Budget) -> Result<String> {
    check_prints_a_name(game)?;
    if claim.source.is_none() {
        check_needs_no_board(game)?;
    }
    let layout = Layout::of(game)?;
    let refused = |cause| Error::Input(format!("cannot export this law: {cause}"));
    let length = game.source().text().len() + claim.source.as_ref().map_or(0, String::len);
    let stack = ((1 << 20) + STACK_PER_BYTE * length).min(LARGEST_STACK);
    check_room_for_stack(stack)?;
    stacker::maybe_grow(stack, stack, || {
        let domains = domain::of(game, claim, bounds).map_err(refused)?;
        let text = claim.source.clone().map_or_else(|| excerpt::source(game), Ok).map_err(refused)?;
        let law = Module::parse(&text, claim.source.is_none().then_some(game)).map_err(refused)?;
        let (marker, (notes, code)) = match language {
            Language::Python => {
                ("#", (Vec::new(), python::program(game, &layout, &law.excerpt(false), &domains).map_err(refused)?))
            }
            Language::Cpp => {
                ("//", cpp::program(game, &layout, &law.excerpt(true), &domains, budget).map_err(untranslated)?)
            }
        };
        Ok(comment(marker, header(game, claim, notes)) + &code)
    })
}

fn untranslated(cause: String) -> Error {
    Error::Input(format!("cannot write this law in C++: {cause}; write `wins` another way, or use --lang python"))
}

fn header(game: &Game, claim: &Claim, notes: Vec<String>) -> Vec<String> {
    let Evidence { proved, sections, .. } = &claim.evidence;
    // Python reads an encoding from the first two lines, so no text of the user's goes there.
    let mut lines = vec![
        if *proved {
            "Written by lastmove from a proved law."
        } else {
            "Written by lastmove from a law that is NOT PROVED, only checked."
        }
        .to_owned(),
        String::new(),
    ];
    lines.extend(game.doc().lines().find(|line| !line.trim().is_empty()).map(|line| line.trim().to_owned()));
    lines.extend(game.settings().constants.iter().map(|(name, value)| format!("Here {name} = {value}.")));
    lines.extend(game.settings().misere.then(|| "Here play is misere: whoever cannot move wins.".to_owned()));
    lines.push(format!("The first player wins exactly when `wins` is true: {}.", claim.evidence.scope()));
    for Section { title, text, items } in sections {
        lines.push(format!("- {title}: {text}"));
        lines.extend(items.iter().map(|item| format!("  - {item}")));
    }
    lines.extend((!notes.is_empty()).then(String::new).into_iter().chain(notes));
    lines
}

/// Wraps paragraphs as a comment, from which nothing in them can break out.
fn comment(marker: &str, paragraphs: Vec<String>) -> String {
    let mut comment = String::new();
    for paragraph in paragraphs {
        let margin = if paragraph.starts_with("  ") { "   " } else { " " };
        let hanging = margin.to_owned() + if paragraph.trim_start().starts_with("- ") { "  " } else { "" };
        let options = Options::new(COMMENT_WIDTH - marker.len()).initial_indent(margin).subsequent_indent(&hanging);
        let options = options.break_words(false).word_splitter(WordSplitter::NoHyphenation);
        let text =
            paragraph.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).join(" ");
        for line in textwrap::wrap(&text, options) {
            // In C++ a backslash, or the trigraph for one, would carry the comment on to the next line.
            let stop = if line.ends_with('\\') || line.ends_with("??/") { " ." } else { "" };
            comment.extend([marker, line.trim_end(), stop, "\n"]);
        }
    }
    comment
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
