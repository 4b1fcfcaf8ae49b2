//! Why a law is believed.

use lastmove_game::{Budget, Limit};
use lastmove_prover::{Proof, Section};

/// A proof, or an account of how far a law was checked.
#[derive(Clone, Debug)]
pub struct Evidence {
    /// Whether it is proved for every question. Otherwise it is only checked.
    pub proved: bool,
    /// The questions that it covers, such as `for every n >= 1` or `on every n up to 100,000`, if there are any.
    pub extent: Option<String>,
    /// The steps of the proof; or how the law was checked, and what stopped the proof.
    pub sections: Vec<Section>,
}

impl Evidence {
    pub(crate) fn of(proof: &Proof, budget: &Budget) -> Self {
        Self { proved: true, extent: Some(proof.domain()), sections: proof.sections(budget) }
    }

    /// The evidence for a claim when a limit came before any question was settled.
    pub fn unchecked(limit: Limit) -> Self {
        let stopped = Section::new("Stopped", format!("No question was settled, because {limit}."));
        Self { proved: false, extent: None, sections: vec![stopped] }
    }

    /// Says that a limit, and not the prover, had the last word.
    pub(crate) fn note_stop(&mut self, limit: Limit) {
        let text = format!("The work ended early because {limit}. A full run may prove or refute the law.");
        self.sections.push(Section::new("Stopped", text));
    }

    /// `proved` or `checked`.
    pub fn status(&self) -> &'static str {
        if self.proved { "proved" } else { "checked" }
    }

    /// Such as `proved for every n >= 1`, or `checked on every n up to 100,000; not proved`.
    pub fn scope(&self) -> String {
        match &self.extent {
            Some(extent) if self.proved => format!("proved {extent}"),
            Some(extent) => format!("checked {extent}; not proved"),
            None => "neither proved nor checked".to_owned(),
        }
    }

    /// Each section as plain text.
    pub fn steps(&self) -> Vec<String> {
        self.sections.iter().map(Section::to_string).collect()
    }
}
