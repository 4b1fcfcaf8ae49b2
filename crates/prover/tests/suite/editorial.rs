//! The text of proofs.

use lastmove_game::Budget;
use lastmove_rules::Entry;

use crate::{game, prove};

fn text(file: &str) -> String {
    let proof = prove(&game(file), Entry::Wins).unwrap();
    let sections = proof.sections(&Budget::unlimited()).into_iter().map(|section| format!("{section}\n"));
    format!("{}\n{}", proof.domain(), sections.collect::<String>())
}

fn says(file: &str, phrases: &[&str]) {
    let text = text(file);
    for phrase in phrases {
        assert!(text.contains(phrase), "`{phrase}` is missing from:\n{text}");
    }
}

#[test]
fn a_proof_names_its_domain_move_measure_and_lemmas() {
    let file = "def valid(n): return n >= 1\ndef moves(n): return [n - d for d in divisors(n) if d < n]\ndef wins(n): return n % 2 == 0";
    says(
        file,
        &[
            "for every n >= 1\n",
            "`n % 2 == 0`",
            "move to `n - 1`",
            "lowers `n`",
            "change `n` by an odd amount",
            "an odd number has only odd divisors",
        ],
    );
    assert!(!text(file).contains("power of two"));
}

#[test]
fn a_heap_has_one_name() {
    let nim = "def start(a: Heaps): return split(*a)\ndef moves(n): return range(n)\ndef wins(a): return functools.reduce(operator.xor, a, 0) != 0";
    says(nim, &["heaps h >= 0", "each heap `h` the value `h`", "lowers `h`"]);
}

#[test]
fn a_winning_move_is_a_formula() {
    says("def moves(n): return range(max(n - 9, 0), n)\ndef wins(n): return n % 10 > 0", &["move to `n - n % 10`"]);
    let nim = "def moves(a, b): return [(x, b) for x in range(a)] + [(a, y) for y in range(b)]\ndef wins(a, b): return a != b";
    says(nim, &["the first of these that is legal", "`(b, b)`", "`(a, a)`", "lowers `a + b`"]);
    assert!(!text(nim).contains("Lemmas"));
}

#[test]
fn a_proof_says_what_each_move_does_to_the_law() {
    let leaves = "def moves(t: Tree): return [END if v == t.root else t.remove(v) for v in t.leaves()]\ndef wins(t): return t.degree(t.root) <= 1 or len(t) % 2 == 0";
    says(
        leaves,
        &[
            "ends the game needs `t.degree(t.root) <= 1`",
            "lowers `len(t)` by 1",
            "the root must keep 2 neighbours",
            "there is one unless every other node is a child of the root",
            "the root has at least 3 neighbours",
        ],
    );
    let letters = "def moves(s: str): return [s[:i] + 'b' + s[i + 1:] for i in range(len(s)) if s[i] == 'a']\ndef wins(s): return s.count('a') % 2 == 1";
    says(letters, &["`C` is the number of letters with `s[i] == 'a'`", "Replacing `s[i]` by `'b'` lowers `C` by 1"]);
}
