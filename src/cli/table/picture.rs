//! `table --plot`

use std::io::Write;
use std::path::{Path, PathBuf};

use lastmove_game::{Bounds, Goal, Position};
use lastmove_plot::{Cell, Plot, Quantity, Wrap};
use lastmove_session::{Axis, Session, Topic, Verdict};

use super::{Args, PIN};
use crate::cli::Result;
use crate::cli::exit::Failure;
use crate::cli::rows::Rows;
use crate::cli::streams::Output;

/// The file is written only once the table is whole.
pub struct Picture {
    plot: Plot,
    topic: Topic,
    fields: Vec<usize>,
    path: PathBuf,
    out: Output,
}

impl Picture {
    pub fn new(args: &Args, path: &Path, axes: &[Axis], topic: Topic, session: &Session, out: Output) -> Result<Self> {
        let settings = session.game().settings();
        let mut title = session.game().source().name().to_owned() + if settings.misere { ", misère" } else { "" };
        let fields = session.game().question();
        let bounds = Bounds::parse(&args.ranges, fields)?;
        let fixed = fields.iter().enumerate().filter_map(|(at, field)| {
            let range = bounds.field(at).values.as_ref().filter(|range| range.start() == range.end())?;
            Some((field.name.clone(), range.start().to_string()))
        });
        for (name, value) in settings.constants.iter().cloned().chain(fixed) {
            title += &format!(", {name} = {value}");
        }
        let axis = |axis: &Axis| lastmove_plot::Axis::new(&axis.name, axis.values.clone());
        let wrap = args.wrap.map(|width| width.map_or(Wrap::Detect, |width| Wrap::Width(width.get())));
        let plot = match axes {
            [only] => Plot::sequence(&title, axis(only), wrap, session.budget())?,
            [across, up] if wrap.is_none() => Plot::map(&title, axis(across), axis(up)),
            [_, _] => return Err(Failure::input(format!("--wrap needs one integer field{PIN}"))),
            _ => return Err(Failure::input(format!("a plot needs one or two integer fields{PIN}"))),
        };
        let plot = plot.showing(match topic {
            Topic::Opening(Goal::Wins | Goal::Grundy) => Quantity::Grundy,
            Topic::Opening(Goal::Score) => Quantity::Score,
            Topic::Opening(Goal::Remoteness) => Quantity::Remoteness,
            Topic::Printed => Quantity::Answer,
        });
        Ok(Self { plot, topic, fields: axes.iter().map(|axis| axis.index).collect(), path: path.into(), out })
    }
}

impl Rows for Picture {
    fn row(&mut self, question: &Position, verdict: Option<&Verdict>) -> Result<()> {
        let mut place = [0; 2];
        for (word, &field) in place.iter_mut().zip(&self.fields) {
            *word = question[field].word().unwrap_or_default();
        }
        let refuse = |why| Failure::input(format!("cannot plot {question}: {why}"));
        let cell = match verdict.map(|verdict| (verdict.number(self.topic), verdict.outcome())) {
            Some((Some(number), _)) => Cell::Value(number.try_into().map_err(|_| refuse("its number is too large"))?),
            Some((None, Some(outcome))) => Cell::Outcome(outcome),
            Some((None, None)) => return Err(refuse("its answer is not one integer")),
            None => Cell::Unknown,
        };
        self.plot.set(&place[..self.fields.len()], cell);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.plot.save(&self.path)?;
        writeln!(self.out, "Wrote {}", self.path.display())?;
        Ok(self.out.flush()?)
    }
}
