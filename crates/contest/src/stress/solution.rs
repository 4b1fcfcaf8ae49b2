//! Runs someone's program on one input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use lastmove_game::{Budget, Error, Result};
use wait_timeout::ChildExt;

use super::process::Process;
use crate::Shell;

const POLL: Duration = Duration::from_millis(5);
/// How far past the length of the right answer an output may go.
const SPARE_OUTPUT: u64 = 1 << 20;
/// Debugging prints go to standard error, so it is allowed more.
const MOST_ERRORS: u64 = 64 << 20;
/// How much of the end of standard error is kept.
const ERRORS_KEPT: u64 = 2000;

/// A program that reads a judge's input and prints its answer.
#[derive(Clone, Debug)]
pub struct Solution {
    pub program: OsString,
    pub arguments: Vec<OsString>,
    /// How long one run may take.
    pub timeout: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub struct Run {
    pub ending: Ending,
    pub output: String,
    pub errors: String,
}

impl Solution {
    /// The command as this system's shell reads it.
    pub fn command_line(&self) -> String {
        let words: Vec<_> =
            [&self.program].into_iter().chain(&self.arguments).map(|word| word.to_string_lossy()).collect();
        Shell::NATIVE.command(&words)
    }

    /// The same, with a file as its input.
    pub fn reading(&self, path: &Path) -> String {
        Shell::NATIVE.reading(&self.command_line(), &path.to_string_lossy())
    }

    /// The streams are files, as on most judges. Unlike pipes, they cannot fill or be held open by a stray process.
    pub(crate) fn run(&self, input: &str, answer_len: usize, budget: &Budget) -> Result<Run> {
        let failed = |error: io::Error| Error::Input(format!("cannot run {}: {error}", self.command_line()));
        let [mut stdin, mut stdout, mut stderr] = streams().map_err(failed)?;
        stdin.write_all(input.as_bytes()).and_then(|()| stdin.rewind()).map_err(failed)?;
        let mut process = self.start(stdin, &stdout, &stderr).map_err(failed)?;

        let (began, most_output) = (Instant::now(), answer_len as u64 + SPARE_OUTPUT);
        let exceeds = |file: &File, most| file.metadata().is_ok_and(|metadata| metadata.len() > most);
        let ending = loop {
            let status = process.child.wait_timeout(POLL).map_err(failed)?;
            budget.check()?;
            match status {
                _ if exceeds(&stdout, most_output) || exceeds(&stderr, MOST_ERRORS) => break Ending::Flooded,
                Some(status) => break Ending::Exited(status),
                None if began.elapsed() > self.timeout => break Ending::TimedOut,
                None => {}
            }
        };
        drop(process);
        let errors_from = stderr.metadata().map_err(failed)?.len().saturating_sub(ERRORS_KEPT);
        let output = text(&mut stdout, 0, most_output).map_err(failed)?;
        Ok(Run { ending, output, errors: text(&mut stderr, errors_from, ERRORS_KEPT).map_err(failed)? })
    }

    fn start(&self, stdin: File, stdout: &File, stderr: &File) -> io::Result<Process> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        Process::start(&mut command)
    }
}

fn streams() -> io::Result<[File; 3]> {
    Ok([tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?])
}

fn text(file: &mut File, from: u64, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(io::SeekFrom::Start(from))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
