use lastmove_game::{Budget, Place, Result};
use lastmove_ir::Bounds;
use lastmove_rules::{Entry, Game};

use super::domain::{Domain, Scope};
use super::{CROWD, Questions, Region};

/// All the questions of a game. Reading `valid` for bounds takes a while, so this keeps them for many listings.
pub struct Space<'a> {
    pub game: &'a Game,
    pub budget: &'a Budget,
    /// For each field, bounds that hold whenever `valid` accepts the question.
    valid: Vec<Bounds>,
}

impl<'a> Space<'a> {
    pub fn new(game: &'a Game, budget: &'a Budget) -> Self {
        Self { game, budget, valid: Bounds::of_question(game.program()) }
    }

    /// Whether `valid` accepts only a few strings here, which the rules spell out.
    pub fn is_named(&self, place: &Place) -> bool {
        place.path.iter().fold(&self.valid[place.field], |bounds, &part| &bounds.items[part]).texts.is_some()
    }

    /// The values of each field in a region that has its alphabets.
    pub fn domains(&self, region: &Region) -> Vec<Domain> {
        let scope = Scope { size: region.size, signed: self.game.has(Entry::Valid) };
        let fields = self.game.question().iter().zip(&self.valid).enumerate();
        fields.map(|(at, (field, valid))| Domain::new(&field.kind, valid, region.bounds.field(at), scope)).collect()
    }

    /// The questions of a region that has its alphabets, smallest first.
    pub fn list(&self, region: &Region) -> Result<Questions> {
        Questions::by_size(self.game, self.domains(region), CROWD, self.budget)
    }
}
