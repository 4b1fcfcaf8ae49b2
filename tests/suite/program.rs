//! Runs the program in a folder of its own.

use std::fs::File;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// A run that is being set up.
pub struct Program {
    pub command: Command,
    pub folder: TempDir,
}

/// What a run left behind.
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
    pub folder: TempDir,
}

/// The program under test. `LASTMOVE` can name another, such as a script that runs it in an emulator.
pub fn path() -> String {
    std::env::var("LASTMOVE").unwrap_or_else(|_| env!("CARGO_BIN_EXE_lastmove").into())
}

/// The program with these arguments, split as a shell splits them.
pub fn lastmove(arguments: &str) -> Program {
    let folder = TempDir::new().unwrap();
    let mut command = Command::new(path());
    command.args(shlex::split(arguments).unwrap()).current_dir(&folder).env_remove("CLICOLOR_FORCE");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    Program { command, folder }
}

impl Program {
    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        std::fs::write(self.folder.path().join(name), content).unwrap();
        self
    }

    pub fn input(self, content: impl AsRef<[u8]>) -> Self {
        let mut program = self.file("stdin", content);
        program.command.stdin(File::open(program.folder.path().join("stdin")).unwrap());
        program
    }

    pub fn run(mut self) -> Ran {
        let output = self.command.output().unwrap();
        let (out, err) = (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
        Ran { code: output.status.code().expect("no signal"), out, err, folder: self.folder }
    }

    /// The output of a run that succeeds with nothing on standard error.
    #[track_caller]
    pub fn out(self) -> String {
        let ran = self.run();
        assert_eq!((ran.code, ran.err.as_str()), (0, ""), "{}", ran.out);
        ran.out
    }

    /// The objects that a successful run prints with `--format json`.
    #[track_caller]
    pub fn json(mut self) -> Vec<Value> {
        self.command.args(["--format", "json"]);
        self.out().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts that the run is refused with a message that holds `cause`.
    #[track_caller]
    pub fn assert_refused(self, cause: &str) {
        let ran = self.run();
        assert!(ran.code == 2 && ran.err.contains(cause), "exit {}: {}", ran.code, ran.err);
    }
}

/// The values of one key, with a space between them.
pub fn column(objects: &[Value], key: &str) -> String {
    let text = |object: &Value| object[key].as_str().map_or_else(|| object[key].to_string(), String::from);
    objects.iter().map(text).collect::<Vec<_>>().join(" ")
}

#[track_caller]
pub fn assert_in_order(out: &str, pieces: &[&str]) {
    pieces.iter().fold(out, |rest, piece| rest.split_once(piece).unwrap_or_else(|| panic!("no `{piece}` in {out}")).1);
}
