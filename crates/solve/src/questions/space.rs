//! All the questions of a game, from which each listing is made.

use lastmove_game::{Budget, Extent, Place, Result, Structure};
use lastmove_ir::{Bounds, Interval};
use lastmove_rules::{Entry, Game};

use super::domain::{Domain, Scope};
use super::{CROWD, ENDLESS, Questions, Region};

/// All the questions of a game. Reading `valid` for bounds takes a while, so this keeps them for many listings.
pub struct Space<'a> {
    pub game: &'a Game,
    pub budget: &'a Budget,
    /// For each field, bounds that hold whenever `valid` accepts the question.
    valid: Vec<Bounds>,
}

impl<'a> Space<'a> {
    pub fn new(game: &'a Game, budget: &'a Budget) -> Self {
        let mut valid = Bounds::of_question(game.program());
        // A `valid` that accepts nothing most likely fails, and only asking it will show how.
        let is_impossible = |field: &Bounds| {
            field.measure().is_empty() || !field.length.is_empty() && *field.length.words().start() as u64 >= ENDLESS
        };
        if valid.iter().any(is_impossible) {
            valid = Bounds::widest(game.question(), Interval::WORD);
        }
        Self { game, budget, valid }
    }

    /// Whether `valid` accepts only a few strings here, which the rules spell out.
    pub fn is_named(&self, place: &Place) -> bool {
        place.path.iter().fold(&self.valid[place.field], |bounds, &part| &bounds.items[part]).texts.is_some()
    }

    /// The values of each field in a region that has its alphabets.
    pub fn domains(&self, region: &Region) -> Vec<Domain> {
        let scope = Scope { size: region.size, signed: self.game.has(Entry::Valid) };
        let structures = &self.game.program().structures;
        let domain = |at: usize, extent: &Extent| {
            let domain = Domain::new(&self.game.question()[at].kind, &self.valid[at], extent, scope);
            match structures.at(&Place::of_field(at)) {
                Some(structure) => domain.having(structure, extent, scope),
                None => domain,
            }
        };
        // A node goes as far as its graph does, whatever the size.
        let mut bounds = region.bounds.clone();
        for (place, structure) in &structures.0 {
            if let Structure::Vertex { graph, edges } = *structure {
                let count = graph.count.unwrap_or(edges);
                let last =
                    graph.first.saturating_add(domain(count, bounds.field(count)).measures().end().saturating_sub(1));
                let given = bounds.at(place).values.clone().unwrap_or(graph.first..=last);
                bounds.at_mut(place).values = Some(graph.first.max(*given.start())..=last.min(*given.end()));
            }
        }
        (0..self.valid.len()).map(|at| domain(at, bounds.field(at))).collect()
    }

    /// The questions of a region that has its alphabets, smallest first.
    pub fn list(&self, region: &Region) -> Result<Questions> {
        Questions::by_size(self.game, self.domains(region), CROWD, self.budget)
    }
}
