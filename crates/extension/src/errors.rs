//! Errors as exceptions.

use lastmove::{Error, Fault, Source};
use pyo3::prelude::*;

pyo3::import_exception!(lastmove._errors, InputError);
pyo3::import_exception!(lastmove._errors, LimitError);
pyo3::import_exception!(lastmove._errors, RulesError);

/// A file, the number of a line in it, and that line.
pub type Place = (String, usize, String);

/// The text that faults refer to.
pub struct Origin {
    pub source: Source,
    /// Where the text was put together from functions: the place that each line has come from, if any.
    pub places: Vec<Option<Place>>,
}

impl Origin {
    pub fn exception(&self, error: Error) -> PyErr {
        match error {
            Error::Limit(limit) => LimitError::new_err(limit.to_string()),
            Error::Input(cause) => InputError::new_err(cause),
            Error::Rules(fault) => match self.place(&fault) {
                Some((file, line, _)) => RulesError::new_err((self.traced(&fault), file.clone(), *line)),
                None => {
                    let rendered = self.source.render(&fault, false);
                    let text = rendered.strip_prefix("error: ").unwrap_or(&rendered).to_owned();
                    let line = self.line(&fault).filter(|_| self.places.is_empty());
                    RulesError::new_err((text, line.map(|_| self.source.name().to_owned()), line))
                }
            },
        }
    }

    /// The rules that are read from a recursion lie past the end of the text.
    fn line(&self, fault: &Fault) -> Option<usize> {
        let is_inside = !fault.span.is_nowhere() && fault.span.start as usize <= self.source.text().len();
        is_inside.then(|| self.source.line(fault.span))
    }

    fn place(&self, fault: &Fault) -> Option<&Place> {
        self.places.get(self.line(fault)? - 1)?.as_ref()
    }

    /// A fault as a traceback shows one.
    fn traced(&self, fault: &Fault) -> String {
        let lines = [
            Some(fault.message.clone()),
            self.place(fault).map(|(file, line, code)| format!("  File \"{file}\", line {line}\n    {code}")),
            fault.call.as_ref().map(|call| format!("note: while running {call}")),
            fault.help.as_ref().map(|help| format!("help: {help}")),
        ];
        let others = fault.others.iter().map(|other| format!("\n{}", self.traced(other)));
        Vec::from_iter(lines.into_iter().flatten().chain(others)).join("\n")
    }
}
