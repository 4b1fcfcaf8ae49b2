//! Tests of exported programs. Those that need a C++ compiler, Python or `oj` are ignored by plain `cargo test`.

#[path = "../../../contest/tests/suite/fixtures.rs"]
mod fixtures;
mod programs;
mod solvers;

use std::path::Path;
use std::process::Command;

use fixtures::{bounds, command, engine, game};
use lastmove_contest::Solution;
use lastmove_export::Language;

/// Saves a program in `folder`. C++ must compile without a warning, and stops at undefined behaviour.
fn build(source: &str, language: Language, folder: &Path) -> Solution {
    let (text, binary) =
        (folder.join(if language == Language::Cpp { "main.cpp" } else { "main.py" }), folder.join("main"));
    std::fs::write(&text, source).unwrap();
    if language == Language::Python {
        // Isolated, so that nothing but the standard library can be imported.
        return command(&["python3", "-I", "-S", text.to_str().unwrap()]);
    }
    let flags =
        ["-std=c++17", "-Wall", "-Werror", "-fsanitize=undefined", "-fno-sanitize-recover", "-D_GLIBCXX_ASSERTIONS"];
    let compiled = Command::new("c++").args(flags).arg(&text).arg("-o").arg(&binary).output().unwrap();
    assert!(compiled.status.success(), "{}\n{source}", String::from_utf8_lossy(&compiled.stderr));
    command(&[binary.to_str().unwrap()])
}
