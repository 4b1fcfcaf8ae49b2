//! `judge`, `stress`, `gen`, `export` and `new`. The work itself is tested in its own crate.

use std::env;

use crate::program::{lastmove, path};

const LEAVES: &str = "6\n3 1\n2 1\n3 1\n3 2\n1 2\n1 3\n4 2\n1 2\n2 3\n3 4\n1 1\n2 2\n1 2\n5 3\n1 2\n2 3\n3 4\n4 5\n";
const WINNERS: &str = "Ashish\nAyush\nAyush\nAyush\nAyush\nAshish\n";
const TAKE_TWO: &str = "def moves(n):\n    yield from range(max(n - 2, 0), n)\n";

#[test]
fn the_founding_games_are_judged() {
    assert_eq!(lastmove("judge leaves").input(LEAVES).out(), WINNERS);
    assert_eq!(lastmove("judge divisor in").file("in", "3\n1\n2\n9223372036854775807").out(), "BOB\nALICE\nBOB\n");
    lastmove("judge divisor").input("1\n0\n").assert_refused("case 1, line 2: ");
}

#[test]
fn input_is_read_as_people_save_it() {
    let utf16 = format!("\u{feff}{LEAVES}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts =
        [LEAVES.replace('\n', "\r\n"), format!("\u{feff}\n{LEAVES}\n"), LEAVES.trim().replace(['\n', ' '], "\t")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(lastmove("judge leaves").input(bytes).out(), WINNERS);
    }
}

#[test]
fn a_sample_that_differs_gets_the_change_that_would_match() {
    let compare = |rules: &str, answer: &str| {
        lastmove("judge g.py --expect out").file("g.py", rules).file("out", answer).input("4\n1\n2\n3\n4\n").run()
    };
    assert_eq!(compare(TAKE_TWO, "First\r\nFirst\r\nSecond\r\nFirst").code, 0);
    for (rules, answer, hint) in [
        ("", "Second\nSecond\nFirst\nSecond\n", "swapped: PLAYERS = ('Second', 'First')"),
        ("", "Second\nFirst\nFirst\nSecond\n", "under misère play: MISERE = True"),
        ("", "First\nSecond\nSecond\nFirst\n", "under misère play with the players swapped"),
        ("MISERE = True\n", "First\nFirst\nSecond\nFirst\n", "under normal play: MISERE = False"),
        ("", "Ann wins\nAnn wins\nBo wins\nAnn wins\n", "PLAYERS = ('Ann wins', 'Bo wins')"),
        ("", "FIRST\nFIRST\nSECOND\nFIRST\n", "only in upper and lower case"),
        ("", "First\nFirst\nFirst\nFirst\n", "Case 3 of 4, at line 4:\n    3\n"),
    ] {
        let ran = compare(&format!("{rules}{TAKE_TWO}"), answer);
        assert!(ran.code == 1 && ran.out.contains(hint), "{}{}", ran.out, ran.err);
    }
}

#[test]
fn a_sample_that_is_partly_beyond_search_is_compared_as_far_as_it_can_be() {
    let rules = format!("OUTPUT = '{{case}}: {{answer}}'\n{TAKE_TWO}    if n == 99: yield len([0] * 10**12)\n");
    let compare = |answer: &str| {
        let program = lastmove("judge g.py --expect out --search --memory 200M").file("g.py", &rules);
        program.file("out", answer).input("4\n1\n2\n99\n3\n").run()
    };
    let partly = compare("1: First\n2: First\n3: First\n4: Second\n");
    let report = "The rules match part of the sample: 3 of 4 cases.\nMatched       cases 1-2, 4\n\
                  Not reached   case 3: the memory limit was reached\n";
    assert_eq!((partly.code, &*partly.out), (3, report));
    let renamed = compare("1: Ann\n2: Ann\n3: Ann\n4: Bo\n");
    assert!(renamed.code == 1 && renamed.out.contains("PLAYERS = ('Ann', 'Bo')"), "{}", renamed.out);
}

#[test]
fn the_starters_for_a_board_and_for_points_run_and_so_do_their_commented_answers() {
    for (option, input, plain, answered) in [
        ("--board", "2\n3 2 1\n1 2\n2 3\n2 2 1\n1 2\n2 1\n", "Second\nDraw\n", "LWL\nLL\n"),
        ("--points", "2\n4\n4 5 1 3\n3\n1 9 1\n", "3\n-7\n", "8\n2\n"),
    ] {
        let written = lastmove(&format!("new mine {option}")).run();
        let starter = std::fs::read_to_string(written.folder.path().join("mine.py")).unwrap();
        let example = written.out.lines().nth(1).unwrap().replace("lastmove", "");
        assert_eq!(lastmove(&example).file("mine.py", &starter).run().code, 0, "{example}");
        assert_eq!(lastmove("judge mine.py").file("mine.py", &starter).input(input).out(), plain);
        let with_answer = starter.replace("# def answer", "from lastmove import solve\ndef answer");
        let with_answer = with_answer.replace("#     return", "    return");
        assert_eq!(lastmove("judge mine.py").file("mine.py", with_answer).input(input).out(), answered);
    }
}

#[test]
fn export_writes_a_solver_where_search_reaches_the_limits() {
    let rules =
        "from lastmove import *\ndef moves(n): return [n - 1] * (n > 0)\ndef answer(n): return 'ab'[solve().wins] * 2";
    let export = |arguments| lastmove(arguments).file("g.py", rules).run();
    let near = export("export g.py n=1..100");
    assert!(near.code == 0 && near.err.contains("search takes about 0.1 s") && near.out.contains("searched("));
    let far = export("export g.py n=1..1e18 --memory 100M");
    assert!(far.code == 3 && far.err.contains("search does not reach n = ") && far.out.is_empty(), "{}", far.err);
    assert_eq!(export("export g.py n=1..1e18 --memory 100M --insist").code, 0);
    assert!(export("export g.py").err.contains("no ranges were given"));
}

#[test]
fn stress_reports_in_json() {
    let stress = |rules: &str| {
        let mut program = lastmove("stress divisor --runs 3 --format json --").file("g.py", rules);
        program.command.args([&path(), "judge", "g.py", "--trust"]);
        let ran = program.run();
        (ran.code, serde_json::from_str::<serde_json::Value>(&ran.out).unwrap())
    };
    let (code, report) = stress(&format!("PLAYERS = ('ALICE', 'BOB')\n{TAKE_TWO}"));
    assert_eq!((code, &report["status"], &report["input"]), (1, &"failed".into(), &"1\n1\n".into()));
}

#[test]
fn a_solution_that_is_missing_or_has_no_question_is_refused() {
    lastmove("stress divisor -- ./missing").assert_refused("cannot run ./missing");
    lastmove("stress divisor n=-5..0 -- ./missing").assert_refused("no valid question");
}

#[test]
fn files_are_overwritten_only_by_force() {
    for (command, name) in
        [("gen divisor --out .", "20-large.out"), ("new mine", "mine.py"), ("export divisor --out a.cpp", "a.cpp")]
    {
        let refused = lastmove(command).file(name, "mine").run();
        assert!(refused.code == 2 && refused.folder.path().read_dir().unwrap().count() == 1, "{}", refused.err);
        let forced = lastmove(&format!("{command} --force")).file(name, "mine").run();
        assert!(
            forced.code == 0 && std::fs::read(forced.folder.path().join(name)).unwrap() != b"mine",
            "{}",
            forced.err
        );
    }
}

#[test]
fn nothing_is_written_if_one_path_cannot_be() {
    let program = lastmove("gen divisor --out . --force");
    std::fs::create_dir(program.folder.path().join("20-large.out")).unwrap();
    let ran = program.run();
    assert!(ran.code == 2 && ran.folder.path().read_dir().unwrap().count() == 1, "{}", ran.err);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use crate::program::{lastmove, path};

    const WRITERS: [&str; 2] = ["export divisor --force --out a.svg", "table divisor 1..9 --plot a.svg"];

    #[test]
    fn a_link_is_followed_and_its_file_keeps_its_permissions() {
        for command in WRITERS {
            let program = lastmove(command).file("real", "mine");
            let [link, real] = ["a.svg", "real"].map(|name| program.folder.path().join(name));
            fs::set_permissions(&real, Permissions::from_mode(0o600)).and_then(|()| symlink("real", &link)).unwrap();
            let ran = program.run();
            assert!(ran.code == 0 && link.is_symlink() && fs::read(&real).unwrap() != b"mine", "{}", ran.err);
            assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o600);
        }
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let program = lastmove("export divisor --out pipe");
        let pipe = program.folder.path().join("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
        assert_eq!(program.out(), "");
        assert_eq!(reader.join().unwrap(), lastmove("export divisor").out());
    }

    #[test]
    fn a_write_that_fails_leaves_the_old_file() {
        for command in WRITERS {
            let mut program = lastmove("").file("a.svg", "mine");
            program.command = Command::new("sh");
            let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {command}");
            program.command.args(["-c", &script, &path()]).current_dir(&program.folder);
            let ran = program.run();
            assert!(ran.code == 2 && ran.err.contains("cannot write a.svg"), "{}", ran.err);
            assert_eq!(ran.folder.path().read_dir().unwrap().count(), 1);
            assert_eq!(fs::read(ran.folder.path().join("a.svg")).unwrap(), b"mine");
        }
    }
}

#[test]
#[cfg(windows)]
fn a_solution_that_times_out_is_ended_with_all_that_it_started() {
    use std::os::windows::fs::OpenOptionsExt;

    // The script's own child never ends, and holds a file open for as long as it lives.
    let script = format!("@\"{}\" serve --port 0 >>held\r\n", std::path::absolute(path()).unwrap().display());
    let stress = lastmove("stress divisor n=1..1 --cases 1 --timeout 3 -- cmd /c solution.bat");
    let ran = stress.file("solution.bat", script).run();
    let held = ran.folder.path().join("held");
    assert!(ran.code == 1 && std::fs::read_to_string(&held).unwrap().contains("Open http"), "{}{}", ran.out, ran.err);

    // Windows ends the processes of a job soon after it is closed, not at once.
    let is_free = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        std::fs::File::options().write(true).share_mode(0).open(&held).is_ok()
    };
    assert!((0..300).any(is_free), "the solution's child outlived it");
}

#[test]
fn the_starter_runs_and_so_does_its_commented_law() {
    let starter = std::fs::read_to_string(lastmove("new mine").run().folder.path().join("mine.py")).unwrap();
    let with_law = starter.replace("# def wins", "def wins").replace("#     return n %", "    return n %");
    assert_eq!(lastmove("judge mine.py").file("mine.py", starter).input("2\n4\n5\n").out(), "Second\nFirst\n");
    assert_eq!(lastmove("prove mine.py").file("mine.py", with_law).json()[0]["status"], "proved");
}

#[test]
fn a_law_that_is_only_checked_is_exported_on_trust_and_says_so() {
    let rules =
        "def moves(n):\n    if n > 0 and pow(3, n, n * n + 1) >= 0 and hex(n)[1] == 'x':\n        yield n - 1\n";
    let refused = lastmove("export g.py n=1..1e9 --memory 100M").file("g.py", rules).run();
    assert!(refused.code == 3 && refused.out.is_empty() && refused.err.contains("--trust"), "{}", refused.err);
    assert!(lastmove("export g.py --trust").file("g.py", rules).out().lines().next().unwrap().contains("NOT PROVED"));
}

#[test]
#[ignore = "needs Python"]
fn the_tutorial_runs_as_shown() {
    let folders = env::split_paths(&env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let cat = folders.iter().map(|folder| folder.join("cat")).find(|cat| cat.exists()).unwrap();
    trycmd::TestCases::new().register_bin("cat", cat).case("docs/tutorial.md");
}
