//! Ranges and alphabets, in the commands that take them.

use crate::program::lastmove;

/// A move deletes every copy of one letter.
const LETTERS: &str = "
def valid(s: str):
    return all('a' <= c <= 'z' for c in s)
def moves(s: str):
    for c in set(s):
        yield s.replace(c, '')
";

#[test]
fn every_command_names_the_alphabet() {
    let commands = [
        "table g.py s=1..2 --summary",
        "find g.py",
        "gen g.py s=1..4 --tests 4 --out t",
        &format!(
            "stress g.py s=1..4 --runs 2 -- {} judge g.py --search",
            shlex::try_quote(&crate::program::path()).unwrap()
        ),
    ];
    for command in commands {
        let ran = lastmove(&command.replace(" -- ", " --timeout 60 -- ")).file("g.py", LETTERS).run();
        let words = (ran.out + &ran.err).split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains("the alphabet 'a-z'"), "{command}: {words}");
    }
}

#[test]
fn a_table_takes_lengths_and_an_alphabet() {
    let positions = |arguments: &str| {
        let ran = lastmove(&format!("table {arguments} --summary --format csv")).file("g.py", LETTERS).run();
        ran.out.lines().last().unwrap().split(',').next().unwrap().parse::<usize>().unwrap()
    };
    assert_eq!(positions("g.py s=1..2"), 26 + 26 * 26);
    assert_eq!(positions("g.py s=1..2 alphabet=x-z"), 3 + 3 * 3);
    assert_eq!(positions("nim heaps=1..12 'len(heaps)=2' cases=1..5"), 12 * 13 / 2);
}

#[test]
fn find_seeks_the_law_within_the_ranges() {
    let game = "def moves(n, k):\n    for take in range(1, min(n, k) + 1):\n        yield n - take, k";
    let law = &lastmove("find g.py k=3").file("g.py", game).json()[0];
    assert!(law["source"].as_str().unwrap().contains("n % 4 != 0"), "{law}");
    assert_eq!(lastmove("find divisor n=1..1e9").json()[0]["status"], "proved");
}

#[test]
fn gen_leaves_no_test_of_an_earlier_run() {
    let run = |old| lastmove("gen bachet n=0..999 --tests 4 --force --out .").file(old, "1\n").run();
    let refused = run("17-large.out");
    assert!(refused.code == 2 && refused.err.contains("17-large.out"), "{}", refused.err);
    assert_eq!(refused.folder.path().read_dir().unwrap().count(), 1);
    for replaced_or_foreign in ["01-sample.in", "17-mine.in"] {
        assert_eq!(run(replaced_or_foreign).code, 0);
    }
}
