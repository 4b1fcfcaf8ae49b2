//! The text of a game file.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use encoding_rs_io::DecodeReaderBytesBuilder;
use lastmove_game::{Error, Fault, Result, Span};
use lastmove_python::Reading;

/// UTF-8, from UTF-8 or from UTF-16 with a byte order mark.
pub fn decode(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// The text of a game file, and the name to show in messages about it.
#[derive(Clone, Debug)]
pub struct Source {
    name: Arc<str>,
    text: Arc<str>,
}

impl Source {
    /// The size of the largest game file, in bytes of UTF-8.
    pub const LARGEST: usize = lastmove_python::LARGEST_FILE;

    pub fn new(name: &str, text: &str) -> Self {
        // Python reads every line ending as `\n`, inside string literals too.
        Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n").into() }
    }

    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn read(path: &Path) -> Result<Self> {
        let (name, mut bytes) = (path.display().to_string(), Vec::new());
        // Twice the limit is enough for the compiler to refuse the file, whatever its line endings.
        let enough = 2 * Self::LARGEST + 4;
        File::open(path)
            .and_then(|file| decode(file).take(enough as u64).read_to_end(&mut bytes))
            .map_err(|error| Error::Input(format!("cannot read {name}: {error}")))?;
        let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let source = Self::new(&name, text);
        // A file that is too large may have been cut inside a character.
        if text.len() == bytes.len() || source.text.len() > Self::LARGEST {
            return Ok(source);
        }
        let line = 1 + source.text.matches('\n').count();
        Err(Error::Input(format!("line {line} of {name}: this is not UTF-8; save the file as UTF-8")))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// This file or, if its game is a recursion, the same with the rules appended, and a note that says so.
    pub fn with_rules(&self) -> Result<(Self, Option<String>)> {
        Ok(match lastmove_python::read_recursion(&self.text)? {
            Some(Reading { text, note }) => (Self { name: self.name.clone(), text: text.into() }, Some(note)),
            None => (self.clone(), None),
        })
    }

    /// The line on which `span` starts, counting from 1.
    pub fn line(&self, span: Span) -> usize {
        1 + self.text.bytes().take(span.start as usize).filter(|&byte| byte == b'\n').count()
    }

    /// The message for a fault in this file, with the line shown and the cause underlined.
    pub fn render(&self, fault: &Fault, colour: bool) -> String {
        if fault.span.start as usize > self.text.len()
            && let Ok((whole, Some(_))) = self.with_rules()
        {
            return Self { name: format!("{}, with its rules appended", self.name).into(), ..whole }
                .render(fault, colour);
        }
        let mut report = annotate_snippets::Group::with_title(Level::ERROR.primary_title(&fault.message));
        let range = fault.span.start as usize..fault.span.end as usize;
        if !fault.span.is_nowhere() && self.text.get(range.clone()).is_some() {
            let cause = AnnotationKind::Primary.span(range);
            report = report.element(Snippet::source(self.text()).path(self.name()).annotation(cause));
        } else {
            report = report.element(annotate_snippets::Origin::path(self.name()));
        }
        let call = fault.call.as_ref().map(|call| Level::NOTE.message(format!("while running {call}")));
        let help = fault.help.as_ref().map(|help| Level::HELP.message(help));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        let first = renderer.render(&[report.elements(call).elements(help)]);
        fault.others.iter().fold(first, |all, other| format!("{all}\n\n{}", self.render(other, colour)))
    }
}
