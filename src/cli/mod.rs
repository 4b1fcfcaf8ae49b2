//! The command line. Each command is one file with its `Args` and a `run`.

mod activity;
mod address_space;
mod advice;
mod completions;
mod console;
mod drawing;
mod evidence;
mod exit;
mod export;
mod find;
mod generate;
mod json;
mod judge;
mod lines;
mod list;
mod log;
mod new;
mod options;
mod play;
mod prove;
mod question;
mod rows;
mod serve;
mod show;
mod solve;
mod streams;
mod stress;
mod sweep;
mod table;
mod words;

use std::ffi::OsString;
use std::process;

use clap::{Parser, Subcommand};

pub use address_space::room;
use console::Console;
use exit::{Exit, Result};

const AFTER_HELP: &str = "\
Examples:
  lastmove solve nim 3 4 5       who wins, and with which moves
  lastmove table wythoff         the small cases
  lastmove find divisor          the formula and its proof
  lastmove new mine              a game file to edit

Exit codes: 0 answered, 1 refuted or failed, 2 bad input, 3 not settled.";

#[derive(Parser)]
#[command(name = "lastmove", version, about, after_help = AFTER_HELP, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Solve(solve::Args),
    Table(table::Args),
    Find(find::Args),
    Prove(prove::Args),
    Play(play::Args),
    Serve(serve::Args),
    Judge(judge::Args),
    Stress(stress::Args),
    Gen(generate::Args),
    Export(export::Args),
    New(new::Args),
    List(list::Args),
    Show(show::Args),
    Completions(completions::Args),
}

/// Runs the program and gives its exit code. The first argument is its name, and `again` would start it afresh.
pub fn main(arguments: impl IntoIterator<Item = OsString>, again: Option<process::Command>) -> u8 {
    address_space::share_one_heap(again);
    let command = Cli::parse_from(arguments).command;
    let exit = Console::supervise(|console| match command {
        Command::Solve(args) => solve::run(args, console),
        Command::Table(args) => table::run(args, console),
        Command::Find(args) => find::run(args, console),
        Command::Prove(args) => prove::run(args, console),
        Command::Play(args) => play::run(args, console),
        Command::Serve(args) => serve::run(args, console),
        Command::Judge(args) => judge::run(args, console),
        Command::Stress(args) => stress::run(args, console),
        Command::Gen(args) => generate::run(args, console),
        Command::Export(args) => export::run(args, console),
        Command::New(args) => new::run(args, console),
        Command::List(args) => list::run(args, console),
        Command::Show(args) => show::run(args, console),
        Command::Completions(args) => completions::run(args, console),
    });
    exit as u8
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_is_well_formed_and_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("lastmove {}", command.get_name())), "{}", command.get_name());
        }
    }
}
