//! The limits of `docs/limits.md`, just under and just over, and a disk that is full.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::program::{Program, lastmove};

const SEQUENCE: &str = "def moves(t: tuple[int, ...]): pass";

/// The same run with half a gigabyte of address space.
fn confined(program: Program) -> Program {
    confined_to(500_000, program)
}

fn confined_to(kilobytes: usize, mut program: Program) -> Program {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v {kilobytes} && exec \"$@\""), "sh"]).arg(program.command.get_program());
    shell.args(program.command.get_args()).current_dir(&program.folder);
    program.command = shell;
    program
}

/// `run(limit)` must succeed, and `run(limit + 1)` must be refused with a message that holds `cause`.
#[track_caller]
fn is_the_limit(limit: usize, cause: &str, run: impl Fn(usize) -> Program) {
    let settings: &[fn(Program) -> Program] =
        if cfg!(target_os = "linux") { &[|plain| plain, confined] } else { &[|plain| plain] };
    for setting in settings {
        setting(run(limit)).out();
        setting(run(limit + 1)).assert_refused(cause);
    }
}

fn solving(position: &str, game: String) -> Program {
    lastmove("solve g.py --search --positions p").file("g.py", game).file("p", position)
}

#[test]
fn game_files() {
    let rules = "def moves(n):\n    pass\n";
    is_the_limit(1 << 20, "1 MiB", |size| solving("1", rules.to_owned() + &"#".repeat(size - rules.len())));
    is_the_limit(200, "200 deep", |depth| {
        solving("1", format!("{rules}    {}n{}", "[".repeat(depth), "]".repeat(depth)))
    });
    is_the_limit(64, "1 to 64", |count| {
        let names: Vec<_> = (0..count).map(|at| format!("f{at}")).collect();
        solving(&"0 ".repeat(count), format!("def moves({}): pass", names.join(", ")))
    });
    is_the_limit(32, "too large", |depth| {
        solving("()", format!("def moves(t: {}int{}): pass", "tuple[".repeat(depth), ", ...]".repeat(depth)))
    });
}

#[test]
fn positions() {
    let over = |position: String| solving(&position, "def moves(n): pass".into());
    is_the_limit(0, "2**63 - 1", |more| over(format!("2**63 - 1 + {more}")));
    is_the_limit(0, "2**63 - 1", |more| over(format!("-2**63 - {more}")));
    is_the_limit(99, "100", |depth| over(format!("{}1{}", "(".repeat(depth), ")".repeat(depth))));
}

#[test]
fn a_line_of_positions() {
    is_the_limit(64 << 20, "line 1 of p: the line is longer than 64 MiB", |length| {
        solving(&format!("1{}\r\n", " ".repeat(length - 1)), "def moves(n): pass".into())
    });
}

#[test]
fn items_that_are_made() {
    let cause = "more than 4194304 items";
    is_the_limit(1 << 22, cause, |count| solving(&format!("'a' * {count}"), "def moves(s: str): pass".into()));
    let ranged = |count: usize| solving(&format!("range({count})"), SEQUENCE.into());
    assert!(ranged(1 << 22).out().ends_with(", 4194303)\n"));
    ranged((1 << 22) + 1).assert_refused(cause);
}

#[test]
#[cfg(target_os = "linux")]
fn a_position_that_memory_cannot_hold_is_unknown() {
    let tree = "from lastmove import Tree\ndef moves(t: Tree): pass";
    for (game, first, large) in [
        (SEQUENCE, "1", "[1] * 2**22".to_owned()),
        (SEQUENCE, "1", "range(2**22)".to_owned()),
        (SEQUENCE, "1", "1 ".repeat(1 << 21)),
        (SEQUENCE, "1", " ".repeat(40 << 20)),
        ("def moves(t: tuple[str, ...]): pass", "a", "a ".repeat(1 << 21)),
        (tree, "1-2", "1-2 ".repeat(1 << 20)),
    ] {
        let ran = confined_to(100_000, solving(&format!("{first}\n{large}\n"), game.into())).run();
        assert_eq!((ran.code, ran.out.lines().count()), (3, 1), "{}: {}", &large[..10], ran.err);
        assert!(ran.err.contains("line 2 of p on: the memory limit"), "{}", ran.err);
    }
    assert_eq!(confined_to(100_000, lastmove("solve nim [1]*2**22")).run().code, 3);
}

#[test]
#[cfg(target_os = "linux")]
fn rules_that_memory_cannot_compile_are_unknown() {
    let cases: String = (1..20_000).map(|n| format!("    if n == {n}: yield {}\n", n - 1)).collect();
    for kilobytes in [100_000, 500_000] {
        let ran = confined_to(kilobytes, solving("5", format!("def moves(n):\n{cases}"))).run();
        assert_eq!(ran.code, 3, "{}", ran.err);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_moves_of_a_large_position_are_listed_as_far_as_memory_allows() {
    assert!(confined(lastmove("solve nim [1]*20001")).out().contains("is a win"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_search_that_runs_out_of_address_space_is_unknown() {
    for kilobytes in [100_000, 260_000, 330_000] {
        let endless = lastmove("solve g.py 1 --search").file("g.py", "def moves(n):\n    yield n + 1\n");
        assert_eq!(confined_to(kilobytes, endless).run().out, "1 is unknown: the memory limit was reached.\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn every_command_works_in_little_address_space() {
    for arguments in [
        "solve chomp 7 7 7 7 7 7 7 --grundy",
        "table wythoff 0..300 0..300 --summary --search",
        "table wythoff --plot map.png",
        "find divisor",
        "prove bachet",
        "export leaves --lang cpp",
        "gen divisor --out cases",
        "solve bachet 5 --set K=1..9",
    ] {
        for (kilobytes, threads) in [(100_000, 2), (330_000, 64)] {
            confined_to(kilobytes, lastmove(&format!("{arguments} --threads {threads}"))).out();
        }
    }
}

#[test]
fn a_family() {
    // The largest would take minutes, so its first row must do.
    let mut largest = lastmove("solve bachet 5 --set K=1..1000000");
    let mut child = largest.command.spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(first.starts_with("K=1 ") && child.wait().unwrap().success(), "{first}");
    lastmove("solve bachet 5 --set K=0..1000000").assert_refused("1 to 1000000 games");
}

#[test]
fn layouts() {
    let judged = |layout: String, input: String| {
        let rules = format!("TEST_COUNT = False\nINPUT = '{layout}'\ndef moves(g: tuple[str, ...]): pass");
        lastmove("judge g.py in --search").file("g.py", rules).file("in", input)
    };
    is_the_limit(1000, "1000", |rows| judged("{n} {m} {g:n,m}".into(), format!("{rows} 0")));
    is_the_limit(200, "200", |bytes| judged(format!("{{n}} {{g:n +{}0}}", " ".repeat(bytes - 4)), "1 a".into()));
    is_the_limit(64, "64", |slots| {
        judged((0..slots).map(|slot| format!("{{n{slot}}} ")).collect::<String>() + "{g:n0}", "0 ".repeat(slots))
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_graph_is_given_memory_for_its_edges_alone() {
    let rules = "from lastmove import Dag\ndef start(n, arrows: Dag): return 0\ndef moves(v): pass";
    let judged = |input| confined(lastmove("judge g.py in --search").file("g.py", rules).file("in", input));
    assert_eq!(judged("1\n9223372036854775807 1\n1 2").out(), "Second\n");
    judged("1\n2 1000000000\n1 2").assert_refused("ends");
    judged("1\n2 1000000001\n1 2").assert_refused("from 0 to 1000000000");
}

#[test]
#[cfg(target_os = "linux")]
fn a_board_or_an_answer_that_memory_cannot_hold_is_unknown() {
    for rules in [
        "def start(n):\n    global board\n    board = [0] * n\n    return 1\ndef moves(v): return board[:v]",
        "def moves(n): pass\ndef answer(n): return 'LW'[solve().wins] * n",
        "def moves(n): pass\ndef answer(n):\n    for _ in range(n): yield 'LW'[solve().wins] * 100",
    ] {
        let judged = |size: &str| {
            let program = lastmove("judge g.py in --search").file("g.py", format!("from lastmove import *\n{rules}"));
            confined_to(150_000, program.file("in", format!("1\n{size}"))).run()
        };
        assert_eq!(judged("10000").code, 0, "{rules}");
        let large = judged("1000000000");
        assert!(large.code == 3 && large.out.is_empty() && large.err.contains("memory limit"), "{}", large.err);
    }
}

#[test]
fn shorthand() {
    is_the_limit(10_000, "10", |digits| lastmove(&format!("show 0.{}", "3".repeat(digits))));
}

#[test]
fn a_tree_is_not_given_memory_before_its_edges_come() {
    let judged = |size: usize| confined(lastmove("judge leaves in").file("in", format!("1\n{size} 1\n1 2\n")));
    if cfg!(target_os = "linux") {
        judged(1_000_000_000).assert_refused("ends");
        judged(1_000_000_001).assert_refused("1000000000");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for arguments in ["table divisor 1..8", "solve divisor 6", "find divisor", "export divisor --lang cpp", "list"] {
        let mut program = lastmove(arguments);
        program.command.stdout(std::fs::File::create("/dev/full").unwrap());
        program.assert_refused("No space left");
    }
}
