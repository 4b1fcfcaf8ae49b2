//! One step of an argument, for a command line or a page to lay out.

use std::fmt;

use itertools::Itertools;

/// A titled paragraph, perhaps with a list after it. Python in the text stands between backticks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// Such as "Why play ends".
    pub title: &'static str,
    /// Sentences, not wrapped. It is empty where the list says all.
    pub text: String,
    pub items: Vec<String>,
}

impl Section {
    pub fn new(title: &'static str, text: impl Into<String>) -> Self {
        Self { title, text: text.into(), items: Vec::new() }
    }

    #[must_use]
    pub fn listing(self, items: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { items: items.into_iter().map_into().collect(), ..self }
    }
}

/// As plain text: the title, a colon and the paragraph, and then a line for each item.
impl fmt::Display for Section {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paragraph = (!self.text.is_empty()).then(|| self.text.clone());
        let items = self.items.iter().map(|item| format!("- {item}"));
        write!(f, "{}: {}", self.title, paragraph.into_iter().chain(items).format("\n"))
    }
}
