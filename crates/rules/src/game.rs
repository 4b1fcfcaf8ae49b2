//! A compiled game file, and what its settings say.

use std::sync::Arc;

use lastmove_game::{Budget, Fault, Field, Outcome, Result, Span};
use lastmove_ir::{Const, Data, Entry, Program, Tag, Types};
use lastmove_jit::{Compiled, Machine, Question};
use lastmove_python::{translate, translate_for_proof, translate_with_show};

use crate::{Overrides, Settings, Source};

/// A compiled game file. Clones are cheap, and can be sent to other threads.
#[derive(Clone)]
pub struct Game {
    loaded: Arc<Loaded>,
    compiled: Arc<Compiled>,
    /// The question whose board the rules are played on.
    board: Option<Question>,
}

struct Loaded {
    source: Source,
    settings: Settings,
    overrides: Overrides,
    doc: String,
    misere: bool,
    players: Option<[String; 3]>,
    input: Option<String>,
    test_count: bool,
}

/// Reads the module constant `name`, which should look like `example`.
fn constant<T>(program: &Program, name: &str, example: &str, read: fn(&Data) -> Option<T>) -> Result<Option<T>> {
    let Some(global) = program.globals.iter().find(|global| global.name == name) else { return Ok(None) };
    let refuse = || {
        let fault = Fault::new(Span::default(), format!("`{name}` does not have a value of the right kind"));
        fault.help(format!("write `{name} = {example}`")).into()
    };
    global.value.as_ref().and_then(read).map(Some).ok_or_else(refuse)
}

fn flag(data: &Data) -> Option<bool> {
    match *data {
        Data::Const(Const::Bool(flag)) => Some(flag),
        Data::Const(Const::Int(n @ (0 | 1))) => Some(n == 1),
        _ => None,
    }
}

fn text(data: &Data) -> Option<String> {
    match data {
        Data::Const(Const::Str(text)) => Some(text.to_string()),
        Data::Const(Const::Int(n)) => Some(n.to_string()),
        _ => None,
    }
}

fn players(data: &Data) -> Option<[String; 3]> {
    let (Data::Tuple(names) | Data::List(names)) = data else { return None };
    let mut names = names.iter().map(text).collect::<Option<Vec<_>>>()?;
    names.extend((names.len() == 2).then(|| "Draw".to_owned()));
    names.try_into().ok()
}

impl Game {
    /// Compiles the file and runs its module.
    pub fn compile(source: Source, settings: &Settings, budget: &Budget) -> Result<Self> {
        let (source, note) = source.with_rules()?;
        let (mut rules, overrides) = settings.translate(&source, translate, budget)?;
        rules.program.notes.extend(note);
        let (program, names) = (&rules.program, constant(&rules.program, "PLAYERS", r#"("Alice", "Bob")"#, players)?);
        let misere = constant(program, "MISERE", "True", flag)?.unwrap_or(false) || settings.misere;
        if misere && program.scores {
            let fault = Fault::new(Span::default(), "a game for points has no misère form: its score says who wins");
            return Err(fault.help("to play for the fewest points, negate those in each `gain`").into());
        }
        let loaded = Loaded {
            misere,
            players: names,
            input: constant(program, "INPUT", r#""{n} {k}""#, text)?,
            test_count: constant(program, "TEST_COUNT", "False", flag)?.unwrap_or(true),
            doc: rules.doc,
            settings: settings.clone(),
            overrides,
            source,
        };
        Ok(Self { loaded: Arc::new(loaded), compiled: Compiled::new(rules.program.optimised()), board: None })
    }

    /// A machine for [`Machine::show`], if the file has such a function. It is compiled apart from the rules, which
    /// nothing in it can then affect. It is an `Error::Rules` if it cannot be compiled, or never returns text.
    pub fn picture_machine(&self, budget: &Budget) -> Result<Option<Machine>> {
        if !self.program().has_show {
            return Ok(None);
        }
        let (rules, _) = self.settings().translate(self.source(), translate_with_show, budget)?;
        let program = rules.program.optimised();
        let (show, types) = (program.entries[&Entry::Show], Types::of(&program));
        if ![Tag::Str, Tag::List, Tag::Tuple].into_iter().any(|tag| types.returned(show).may_be(tag)) {
            return Err(Fault::new(program.functions[show.index()].span, "it returns no text").into());
        }
        Machine::new(&Compiled::new(program), budget).map(Some)
    }

    /// The rules as [`translate_for_proof`] gives them, if the file uses what it writes differently.
    pub fn program_for_proof(&self, budget: &Budget) -> Result<Option<Program>> {
        if !["product", "combinations"].iter().any(|name| self.source().text().contains(name)) {
            return Ok(None);
        }
        let (rules, _) = self.settings().translate(self.source(), translate_for_proof, budget)?;
        Ok(Some(rules.program.optimised()))
    }

    /// Compiles `text` with default settings and no limits.
    pub fn from_text(text: &str) -> Result<Self> {
        Self::compile(Source::new("game.py", text), &Settings::default(), &Budget::unlimited())
    }

    /// This game with Python appended to its file, typically a new `wins` or `grundy` and its imports.
    pub fn with_appended(&self, python: &str, budget: &Budget) -> Result<Self> {
        let text = format!("{}\n{python}", self.source().text());
        Self::compile(Source::new(self.source().name(), &text), self.settings(), budget)
    }

    pub fn source(&self) -> &Source {
        &self.loaded.source
    }

    pub fn settings(&self) -> &Settings {
        &self.loaded.settings
    }

    /// How the rules that are played differ from the text of the file.
    pub fn overrides(&self) -> &Overrides {
        &self.loaded.overrides
    }

    /// The module's docstring, or nothing.
    pub fn doc(&self) -> &str {
        &self.loaded.doc
    }

    /// What the user should be told about the file, such as a function that was passed over.
    pub fn notes(&self) -> &[String] {
        &self.program().notes
    }

    pub fn program(&self) -> &Program {
        self.compiled.program()
    }

    /// The IR that the rules were compiled to, with the type of each value.
    pub fn listing(&self) -> String {
        self.program().to_string()
    }

    /// The parameters of `moves`.
    pub fn fields(&self) -> &[Field] {
        &self.program().fields
    }

    /// The parameters of `start`, or of `moves` where there is none.
    pub fn question(&self) -> &[Field] {
        &self.program().question
    }

    pub fn has(&self, entry: Entry) -> bool {
        self.program().entries.contains_key(&entry)
    }

    /// Whether a move or an opening can be anything but exactly one position: the file uses `split` or `END`.
    pub fn splits(&self) -> bool {
        self.compiled.splits()
    }

    /// Whether the rules show that all play ends: see [`Program::is_seen_to_end`].
    pub fn is_seen_to_end(&self) -> bool {
        self.compiled.is_seen_to_end()
    }

    /// Whether the game is played for points: its rules call `gain`.
    pub fn scores(&self) -> bool {
        self.program().scores
    }

    pub fn misere(&self) -> bool {
        self.loaded.misere
    }

    /// Whether a judge prints the score: the game is for points, and the file sets no `PLAYERS`.
    pub fn prints_score(&self) -> bool {
        self.scores() && self.loaded.players.is_none()
    }

    /// What a judge prints when the first player has this outcome.
    pub fn player(&self, outcome: Outcome) -> &str {
        let named = self.loaded.players.as_ref().map(|names| names.each_ref().map(String::as_str));
        let [first, second, draw] = named.unwrap_or(["First", "Second", "Draw"]);
        match outcome {
            Outcome::Win => first,
            Outcome::Loss => second,
            Outcome::Draw => draw,
        }
    }

    /// The file's `INPUT`.
    pub fn input(&self) -> Option<&str> {
        self.loaded.input.as_deref()
    }

    /// The file's `TEST_COUNT`.
    pub fn test_count(&self) -> bool {
        self.loaded.test_count
    }

    /// This game on a board that [`Machine::board`] has given. All its machines play on that board.
    #[must_use]
    pub fn on_board(&self, board: Option<Question>) -> Self {
        Self { board, ..self.clone() }
    }

    pub fn board(&self) -> Option<&Question> {
        self.board.as_ref()
    }

    /// The same rules of play with the fields that no move changes on the board: see [`Program::narrowed`].
    #[must_use]
    pub fn narrowed(&self) -> Self {
        Self { compiled: self.compiled.narrowed(self.board.is_some()).clone(), ..self.on_board(None) }
    }

    /// A machine to run the rules on one thread. It may run the module again, so keep it for many calls.
    pub fn machine(&self, budget: &Budget) -> Result<Machine> {
        let mut machine = Machine::new(&self.compiled, budget)?;
        machine.set_board(self.board.clone());
        Ok(machine)
    }
}
