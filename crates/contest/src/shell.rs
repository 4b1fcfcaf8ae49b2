//! Commands for a user to paste into a shell.

use itertools::Itertools;

/// PowerShell takes the typographic quotes for `'` too.
const QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shell {
    Posix,
    PowerShell,
}

impl Shell {
    /// The usual one on this system.
    pub const NATIVE: Self = if cfg!(windows) { Self::PowerShell } else { Self::Posix };

    /// One argument, in quotes if it needs them.
    pub fn word(self, word: &str) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_./\\:-".contains(c);
        match self {
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into(),
            // PowerShell splits `-a.b` in two.
            Self::PowerShell if !word.is_empty() && !word.starts_with('-') && word.chars().all(is_plain) => word.into(),
            Self::PowerShell => string(word),
        }
    }

    /// A program and its arguments.
    pub(crate) fn command(self, words: &[impl AsRef<str>]) -> String {
        let line = words.iter().map(|word| self.word(word.as_ref())).join(" ");
        // Without `&`, a program in quotes would be a string.
        if self == Self::PowerShell && line.starts_with('\'') { format!("& {line}") } else { line }
    }

    /// Runs `command` on an input that the line itself holds.
    pub(crate) fn feeding(self, command: &str, input: &str) -> String {
        match self {
            Self::Posix => format!("printf '%s\\n' {} | {command}", input.lines().map(|it| self.word(it)).join(" ")),
            Self::PowerShell => format!("@({}) | {command}", input.lines().map(string).join(", ")),
        }
    }

    /// Runs `command` with a file as its input.
    pub(crate) fn reading(self, command: &str, path: &str) -> String {
        match self {
            Self::Posix => format!("{command} < {}", self.word(path)),
            Self::PowerShell => format!("Get-Content -LiteralPath {} | {command}", string(path)),
        }
    }
}

/// A string literal of PowerShell's, in which nothing is expanded.
fn string(text: &str) -> String {
    let doubled = text.chars().flat_map(|c| std::iter::repeat_n(c, if QUOTES.contains(&c) { 2 } else { 1 }));
    format!("'{}'", String::from_iter(doubled))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powershell_gets_no_redirection_and_expands_nothing() {
        let shell = Shell::PowerShell;
        let command = shell.command(&["my dir/a.exe", "b.py", "-x.y", "$HOME", "it's", "’", ""]);
        assert_eq!(command, "& 'my dir/a.exe' b.py '-x.y' '$HOME' 'it''s' '’’' ''");
        assert_eq!(shell.feeding("py a.py", "1\n\n007 $x\n"), "@('1', '', '007 $x') | py a.py");
        assert_eq!(shell.reading("py a.py", "C:\\[1].in"), "Get-Content -LiteralPath 'C:\\[1].in' | py a.py");
    }
}
