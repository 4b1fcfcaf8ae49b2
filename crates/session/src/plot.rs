//! A table as a picture.

use lastmove_game::{Error, Goal, Result};
use lastmove_plot::{Cell, Plot, Quantity, Wrap};

use crate::{Axis, Basis, Region, Session, Topic, axes};

impl Session {
    /// Draws the table of a region in which one or two integer fields vary. The basis is as for [`Session::table`].
    pub fn plot(&mut self, region: &Region, topic: Topic, wrap: Option<Wrap>) -> Result<(Plot, Option<Basis>)> {
        let (title, axes) = (self.title(region), axes(self.game().question(), region).unwrap_or_default());
        let axis = |axis: &Axis| lastmove_plot::Axis::new(&axis.name, axis.values.clone());
        let refuse = |need| Err(Error::Input(format!("{need} to vary; fix any other at one value, as in k=3")));
        let plot = match &axes[..] {
            [only] => Plot::sequence(&title, axis(only), wrap, self.budget())?,
            [across, up] if wrap.is_none() => Plot::map(&title, axis(across), axis(up)),
            [_, _] => return refuse("a wrapped strip needs one integer field"),
            _ => return refuse("a plot needs one or two integer fields"),
        };
        let mut plot = plot.showing(match topic {
            Topic::Opening(Goal::Wins | Goal::Grundy) => Quantity::Grundy,
            Topic::Opening(Goal::Score) => Quantity::Score,
            Topic::Opening(Goal::Remoteness) => Quantity::Remoteness,
            Topic::Printed => Quantity::Answer,
        });
        let basis = self.table(region, topic, |question, verdict| -> Result<()> {
            let mut place = [0; 2];
            for (word, axis) in place.iter_mut().zip(&axes) {
                *word = question[axis.index].word().unwrap_or_default();
            }
            let refuse = |why| Error::Input(format!("cannot plot {question}: {why}"));
            let cell = match (verdict.number(topic), verdict.outcome()) {
                (Some(number), _) => Cell::Value(number.try_into().map_err(|_| refuse("its number is too large"))?),
                (None, Some(outcome)) => Cell::Outcome(outcome),
                (None, None) => return Err(refuse("its answer is not one integer")),
            };
            plot.set(&place[..axes.len()], cell);
            Ok(())
        })?;
        Ok((plot, basis))
    }

    /// The game's name, its settings, and the fields that the region fixes.
    fn title(&self, region: &Region) -> String {
        let (game, settings) = (self.game(), self.game().settings());
        let fixed = game.question().iter().enumerate().filter_map(|(at, field)| {
            let range = region.bounds.field(at).values.as_ref().filter(|range| range.start() == range.end())?;
            Some((field.name.clone(), range.start().to_string()))
        });
        let name = game.source().name().to_owned() + if settings.misere { ", misère" } else { "" };
        settings
            .constants
            .iter()
            .cloned()
            .chain(fixed)
            .fold(name, |title, (name, value)| format!("{title}, {name} = {value}"))
    }
}
