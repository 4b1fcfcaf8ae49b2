//! Pipes and signals.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Command, Stdio};

use crate::program::lastmove;

/// Whether the process was there to be signalled.
fn signal(name: &str, process: u32) -> bool {
    Command::new("sh").args(["-c", &format!("kill -{name} {process}")]).output().unwrap().status.success()
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    for format in ["text", "json", "csv", "bfile"] {
        let mut program = lastmove(&format!("table divisor 1..1e15 --format {format}"));
        let mut child = program.command.spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
        let ending = child.wait_with_output().unwrap();
        assert_eq!((ending.status.code(), ending.stderr), (Some(0), Vec::new()), "{format}");
    }
}

#[test]
fn ctrl_c_keeps_whole_rows() {
    let mut program = lastmove("table divisor 1..1e15 --format bfile");
    let mut child = program.command.spawn().unwrap();
    let (mut out, mut rows) = (BufReader::new(child.stdout.take().unwrap()), String::new());
    out.read_line(&mut rows).unwrap();
    assert!(signal("INT", child.id()));
    out.read_to_string(&mut rows).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(3));
    assert!(rows.ends_with('\n') && rows.lines().zip(1..).all(|(row, n)| row == format!("{n} {}", 1 - n % 2)));
}

#[test]
fn a_pipe_is_answered_line_by_line_and_ctrl_c_ends_the_wait() {
    let mut program = lastmove("solve divisor --positions -");
    let mut child = program.command.stdin(Stdio::piped()).spawn().unwrap();
    let (mut questions, mut answers) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for (question, answer) in [("5", "loss     5"), ("6", "win      6")] {
        writeln!(questions, "{question}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    assert!(signal("INT", child.id()));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn a_stress_run_that_is_terminated_or_quit_takes_its_solution_with_it() {
    for name in ["TERM", "QUIT"] {
        let mut program =
            lastmove("stress divisor --timeout 60 -- sh -c 'echo $$ >pid.new; mv pid.new pid; exec sleep 60'");
        let (mut child, pid) = (program.command.spawn().unwrap(), program.folder.path().join("pid"));
        while !pid.exists() {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        assert!(signal(name, child.id()));
        assert_eq!(child.wait().unwrap().code(), Some(3), "{name}");
        assert!(!signal("0", std::fs::read_to_string(pid).unwrap().trim().parse().unwrap()), "{name}");
    }
}
