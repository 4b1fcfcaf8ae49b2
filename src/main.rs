//! The `lastmove` program.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let again = env::current_exe().ok().map(|program| {
        let mut command = Command::new(program);
        command.args(env::args_os().skip(1));
        command
    });
    lastmove::cli::main(env::args_os(), again).into()
}
