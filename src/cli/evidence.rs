//! Prints a law and the reasons to believe it.

use std::io::{self, Write};

use lastmove_session::{Evidence, Section, Subject};

use super::streams::{DOUBTFUL, GOOD, Output, STRONG};

const WIDTH: usize = 100;

pub fn write_statement(out: &mut Output, subject: Subject, formula: &str) -> io::Result<()> {
    writeln!(out, "{}\n", subject.lead())?;
    write_wrapped(out, "    ", "    ", &out.paint(STRONG, formula).to_string())?;
    writeln!(out)
}

pub fn write_evidence(out: &mut Output, evidence: &Evidence) -> io::Result<()> {
    let mut scope = evidence.scope();
    scope.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    writeln!(out, "{}", out.paint(if evidence.proved { GOOD } else { DOUBTFUL }, scope + "."))?;
    for Section { title, text, items } in &evidence.sections {
        writeln!(out, "\n{}", out.paint(STRONG, title))?;
        if !text.is_empty() {
            write_wrapped(out, "  ", "  ", text)?;
        }
        items.iter().try_for_each(|item| write_wrapped(out, "  - ", "    ", item))?;
    }
    Ok(())
}

pub fn write_wrapped(out: &mut Output, first: &str, later: &str, text: &str) -> io::Result<()> {
    let options = textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(later);
    writeln!(out, "{}", textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation)))
}
