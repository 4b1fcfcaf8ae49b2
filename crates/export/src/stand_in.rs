//! Lets a law answer the `solve()` in a file's `answer`.
//!
//! An `answer` such as `f"Alice {solve().score}"` only words what a law of the opening says. So the game is replaced
//! by a *stand-in* that is over as it starts, with the result that the law gives. A solver for that runs the file's own
//! `answer`, and has nothing to search.

use std::slice;

use itertools::Itertools;
use lastmove_game::{Budget, Error, Result};
use lastmove_ir::{Entry, Expr, Op, Stmt, Tag, Types};
use lastmove_laws::Subject;
use lastmove_rules::{Game, Settings, Source};

use crate::excerpt::Module;
use crate::names::Names;
use crate::{Claim, Translation, board, fresh, words};

/// Whether a law of `subject` tells the file's `answer` all that it asks of the game.
pub fn suffices(game: &Game, subject: Subject) -> bool {
    let (program, types) = (game.program(), Types::of(game.program()));
    let is_told = |part: &str| matches!(part, "wins" | "outcome") || part == "score" && subject == Subject::SCORE;
    let asks_no_more = |stmt: &&Stmt| match stmt {
        Stmt::Let(temp, Expr::Op(Op::Solve, _), _) => {
            let parts = types.operand(*temp, 1).texts();
            types.operand(*temp, 0).must_be(Tag::None) && parts.is_some_and(|it| it.iter().all(|part| is_told(part)))
        }
        _ => true,
    };
    let reads_no_rules = |module: Module| {
        let used = words(&module.excerpt(&[Entry::Answer.name()]).code);
        [Entry::Start, Entry::Moves, Entry::Result].iter().all(|entry| !used.contains(entry.name()))
    };
    program.statements(Entry::Answer).iter().all(asks_no_more)
        && board::used_by(program, Entry::Answer).is_none()
        && Module::parse(game.source().text(), Some(game)).is_ok_and(reads_no_rules)
}

/// The stand-in of a game for whose `answer` this law [suffices].
pub fn of(game: &Game, claim: &Claim, budget: &Budget) -> Result<Game> {
    let rules = rules(game, claim).map_err(|cause| Error::Input(format!("cannot export this law: {cause}")))?;
    // The law already speaks of the play that was asked for, so its result must not be turned round for misère again.
    let settings = Settings { constants: game.overrides().constants.clone(), misere: false };
    Game::compile(Source::new(game.source().name(), &format!("{}\n{rules}", game.source().text())), &settings, budget)
}

/// The Python that follows the game file, and replaces its rules.
fn rules(game: &Game, claim: &Claim) -> Translation<String> {
    let (file, source) = (game.source().text(), claim.source.as_deref().unwrap_or_default());
    let mut taken = words(&format!("{file}\n{source}"));
    let [law, gain] = ["law", "gain"].map(|wanted| fresh(wanted, &mut taken));
    let values = game.question().iter().map(|field| fresh(&field.name, &mut taken)).join(", ");

    // The law's own functions are nested, so that they replace none of the file's.
    let (imports, definitions): (Vec<_>, Vec<_>) = source.lines().partition(|line| line.starts_with("from "));
    let nested = textwrap::indent(definitions.join("\n").trim(), "    ");
    let definition = format!("def {law}({values}):\n{nested}\n    return {}({values})\n", claim.subject.name());
    if claim.source.is_some() {
        check_not_redefined(file, &definition)?;
    }

    let names = game.question().iter().map(|field| &field.name).join(", ");
    let fields = game.question().iter().join(", ");
    let (opening, ending) = match claim.subject {
        Subject::WINS => (format!("1 if {law}({names}) else -1"), "'win' if value > 0 else 'loss'".to_owned()),
        Subject::Outcome => (format!("{law}({names})"), "('loss', 'draw', 'win')[value + 1]".to_owned()),
        _ => (format!("{law}({names})"), format!("{gain}(value)")),
    };
    Ok([
        imports.into_iter().chain([format!("from lastmove import Heaps, Tree, gain as {gain}\n").as_str()]).join("\n"),
        definition,
        format!("def start({fields}):\n    return {opening}\n"),
        format!("def result(value: int):\n    return {ending}\n"),
        "def moves(value: int):\n    return []\n".to_owned(),
    ]
    .join("\n\n"))
}

/// The file must not give a meaning of its own to a builtin or an import that the law uses.
fn check_not_redefined(file: &str, law: &str) -> Translation<()> {
    let (file, law) = (Module::parse(file, None)?, Module::parse(law, None)?);
    let used = Names::of(&law.body).read;
    let own = file.body.iter().filter(|stmt| !stmt.is_import_from_stmt());
    match own.flat_map(|stmt| Names::of(slice::from_ref(stmt)).stored).filter(|name| used.contains(name)).min() {
        Some(name) => Err(format!("it uses `{name}`, which the file defines too; give the file's another name")),
        None => Ok(()),
    }
}
