//! A game restricted to the ranges of a problem.

use lastmove_game::{Bounds, Budget, Kind, Place, Result};
use lastmove_ir::Entry;

use crate::Game;

impl Game {
    /// This game with a `valid` that accepts only the questions within `bounds`, so that laws speak of those alone.
    pub fn within(&self, bounds: &Bounds, budget: &Budget) -> Result<Self> {
        let fields = self.question();
        if bounds.conditions(fields).is_empty() {
            return Ok(self.clone());
        }
        let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
        let (names, mut bounds) = (names.join(", "), bounds.clone());
        if self.has(Entry::Valid) {
            // A default is evaluated before the name is bound again, so it is the file's own function.
            let conditions = bounds.conditions(fields).join(" and ");
            let text = format!("def valid({names}, *, valid=valid):\n    return {conditions} and valid({names})\n");
            return self.with_appended(&text, budget);
        }
        // Without `valid`, integers start from 0.
        for place in Place::all(fields).iter().filter(|place| *place.kind(fields) == Kind::Int) {
            bounds.at_mut(place).values.get_or_insert(0..=i64::MAX);
        }
        self.with_appended(
            &format!("def valid({names}):\n    return {}\n", bounds.conditions(fields).join(" and ")),
            budget,
        )
    }
}
