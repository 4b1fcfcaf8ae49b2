//! The `console` examples of the manual. `TRYCMD=overwrite cargo test docs` brings their output up to date.

use std::path::PathBuf;

#[test]
fn the_examples_run_as_shown() {
    // The tutorial needs Python, so it runs among the ignored tests.
    let cases = trycmd::TestCases::new();
    cases.register_bin("lastmove", PathBuf::from(crate::program::path()));
    cases.case("README.md").case("docs/*.md").skip("docs/tutorial.md");
}
