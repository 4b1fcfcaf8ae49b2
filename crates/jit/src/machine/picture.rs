//! A file's `show`.

use lastmove_game::{Position, Result};
use lastmove_ir::{Const, Data, Entry};

use super::Machine;
use super::call::Input;

impl Machine {
    /// What `show` returns for a position, as one text. `None` if that is neither text nor a list of lines.
    pub fn show(&mut self, position: &Position) -> Result<Option<String>> {
        let shown =
            self.call(Entry::Show, Input::Position(position), None, |context, value| Ok(context.data(value)))?;
        let text = |data: &Data| if let Data::Const(Const::Str(text)) = data { Some(text.to_string()) } else { None };
        Ok(shown.flatten().and_then(|data| match &data {
            Data::List(lines) | Data::Tuple(lines) => {
                Some(lines.iter().map(text).collect::<Option<Vec<_>>>()?.join("\n"))
            }
            _ => text(&data),
        }))
    }
}
