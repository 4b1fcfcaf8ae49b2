//! `table --plot`

use std::io::Write;
use std::path::{Path, PathBuf};

use lastmove_game::{Bounds, Position};
use lastmove_laws::Engine;
use lastmove_plot::{Cell, Plot, Wrap};

use super::{Args, Axis, PIN};
use crate::cli::Result;
use crate::cli::exit::Failure;
use crate::cli::rows::{Rows, Verdict};
use crate::cli::streams::Output;

/// The file is written only once the table is whole.
pub struct Picture {
    plot: Plot,
    fields: Vec<usize>,
    path: PathBuf,
    out: Output,
}

impl Picture {
    pub fn new(args: &Args, path: &Path, axes: &[Axis], engine: &Engine, out: Output) -> Result<Self> {
        let settings = engine.game().settings();
        let mut title = engine.game().source().name().to_owned() + if settings.misere { ", misère" } else { "" };
        let fields = engine.game().question();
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
            [only] => Plot::sequence(&title, axis(only), wrap, engine.budget())?,
            [across, up] if wrap.is_none() => Plot::map(&title, axis(across), axis(up)),
            [_, _] => return Err(Failure::input(format!("--wrap needs one integer field{PIN}"))),
            _ => return Err(Failure::input(format!("a plot needs one or two integer fields{PIN}"))),
        };
        Ok(Self { plot, fields: axes.iter().map(|axis| axis.index).collect(), path: path.into(), out })
    }
}

impl Rows for Picture {
    fn row(&mut self, question: &Position, verdict: Verdict) -> Result<()> {
        let mut place = [0; 2];
        for (word, &field) in place.iter_mut().zip(&self.fields) {
            *word = question[field].word().unwrap_or_default();
        }
        let cell = verdict.map(|(answer, _)| answer.grundy.map_or(Cell::Outcome(answer.outcome), Cell::Value));
        self.plot.set(&place[..self.fields.len()], cell.unwrap_or(Cell::Unknown));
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
