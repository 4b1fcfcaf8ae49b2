//! Writes `page/messages.d.ts` from the Rust types, and tests that the file is current.

use std::collections::BTreeMap;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use crate::{contest, opening, outline, refusal, standing, table, verdict};

const HEAD: &str = "\
// What the page and its server say to each other. Numbers from a game travel as text, since they may not fit a double.
// Generated from the types in ../src by `MESSAGES=overwrite cargo test -p lastmove-web messages`.
";

/// What each request holds beside the rules' `source` and `misere`.
#[derive(TS)]
#[expect(dead_code)]
struct Questions {
    outline: outline::Details,
    table: table::Details,
    opening: opening::Details,
    explain: standing::Details,
    reply: standing::At,
    r#move: standing::Typed,
    find: verdict::Details,
    prove: verdict::Details,
    sample: contest::Sample,
    export: contest::Order,
}

#[derive(TS)]
#[expect(dead_code)]
struct Answers {
    outline: outline::Outline,
    table: table::Table,
    opening: String,
    explain: standing::Solution,
    reply: Option<standing::Move>,
    r#move: standing::Move,
    find: verdict::Verdict,
    prove: verdict::Verdict,
    sample: contest::SampleReport,
    export: contest::Submission,
}

/// The declarations of the types visited and of all that they mention, by name.
struct Declarations {
    config: Config,
    found: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type of our own has a path.
        if T::output_path().is_some() {
            let declaration = format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            if self.found.insert(T::ident(&self.config), declaration).is_none() {
                T::visit_dependencies(self);
            }
        }
    }
}

#[test]
fn the_declarations_are_current() {
    let mut declarations = Declarations { config: Config::new().with_large_int("number"), found: BTreeMap::new() };
    declarations.visit::<Questions>();
    declarations.visit::<Answers>();
    declarations.visit::<outline::BuiltIn>();
    declarations.visit::<refusal::Refusal>();
    let text = declarations.found.into_values().fold(HEAD.to_owned(), |text, next| text + &next);
    let text: String = text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("page/messages.d.ts");
    if std::env::var("MESSAGES").is_ok_and(|mode| mode == "overwrite") {
        std::fs::write(&path, &text).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    assert!(committed.lines().eq(text.lines()), "messages.d.ts is out of date: run this test with MESSAGES=overwrite");
}
