//! The contest problems in `tests/problems`, from their input to their output.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::program::lastmove;

#[test]
fn judge_prints_each_problems_output() {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/problems").read_dir().unwrap();
    let folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    assert!(!folders.is_empty());
    for folder in folders {
        let rules = fs::read(folder.join("game.py")).unwrap();
        let problem: Value = serde_json::from_slice(&fs::read(folder.join("problem.json")).unwrap()).unwrap();
        for run in problem["runs"].as_array().unwrap() {
            let judge = lastmove("judge game.py --threads 2").file("game.py", &rules);
            assert_eq!(judge.input(run["input"].as_str().unwrap()).out(), run["output"], "{}", folder.display());
        }
    }
}
