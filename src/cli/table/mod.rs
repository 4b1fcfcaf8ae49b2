//! `lastmove table`

mod bfile;
mod grid;
mod picture;

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::{ControlFlow, RangeInclusive};
use std::path::PathBuf;

use itertools::Itertools;
use lastmove_game::{Bounds, Error, Field, Goal, Kind, Limit, Outcome};
use lastmove_laws::{Basis, Engine};
use lastmove_solve::{Region, Summary};

use super::exit::Failure;
use super::options::EngineArgs;
use super::rows::{Csv, Json, Rows, Text};
use super::streams::Output;
use super::{Console, Exit, Result, question};

/// Tabulate the small cases of a game
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lastmove table divisor 1..8
  lastmove table wythoff a=0..20 b=0..20 --grundy
  lastmove table leaves --size 6 --losses
  lastmove table 0.77 0..300 --grundy --plot kayles.png")]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// Values of the fields, both ends included: 1..8, a=0..20, k=3, 'len(heaps)=1..4' or alphabet=a-c
    #[arg(value_name = "RANGE")]
    ranges: Vec<String>,
    /// Every position up to this size: length, largest number, or nodes of a tree
    #[arg(long, value_name = "N")]
    size: Option<u64>,
    /// Give Grundy values too
    #[arg(long)]
    grundy: bool,
    /// Only the positions that the player to move loses
    #[arg(long)]
    losses: bool,
    /// Counts in place of rows
    #[arg(long, conflicts_with_all = ["losses", "plot"])]
    summary: bool,
    /// Draw the table into a .png or .svg file in place of printing it
    #[arg(long, value_name = "FILE", conflicts_with = "format")]
    plot: Option<PathBuf>,
    /// Draw one field as a strip wrapped at WIDTH, or without WIDTH at its period
    #[arg(long, value_name = "WIDTH", requires = "plot")]
    wrap: Option<Option<NonZeroUsize>>,
    /// How to print the table
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Args {
    fn goal(&self) -> Goal {
        Goal::grundy_if(self.grundy)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// Columns, or a grid for two fields
    #[default]
    Text,
    /// One object a line
    Json,
    /// For a spreadsheet
    Csv,
    /// For the OEIS: an index and a term on each line
    Bfile,
}

/// An integer field that takes more than one value in the table.
struct Axis {
    index: usize,
    name: String,
    values: RangeInclusive<i64>,
}

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.plot.as_deref().map(lastmove_plot::Format::of).transpose()?;
    let mut engine = console.engine(&args.engine)?;
    let game = engine.game();
    let region = Region { bounds: Bounds::parse(&args.ranges, game.question())?, size: args.size };
    let region = region.or_default(game, engine.budget())?;
    if let Some(alphabets) = region.spelling(game.question()) {
        console.note(format!("Strings are spelt with {alphabets}. A range such as alphabet=xyz chooses another."));
    }
    let basis = if args.summary {
        summarise(&args, &region, &mut engine, console.output())
    } else {
        let mut rows = rows(&args, &region, &engine, console)?;
        tabulate(&args, &region, &mut engine, &mut *rows)
    };
    match basis {
        Ok(None) => console.note("No position in this range is valid."),
        Ok(Some(Basis::Trusted)) => console.note("This table rests on a law that is trusted, not proved."),
        Ok(Some(_)) => {}
        Err(Failure::Game(Error::Limit(limit @ Limit::Candidates))) => {
            console.note(format!("The table is not known to be whole: {limit}. Narrower ranges leave fewer."));
            return Ok(Exit::Unsettled);
        }
        Err(Failure::Game(Error::Limit(limit))) if limit != Limit::Interrupt => {
            let advice = question::advice(limit, &engine);
            console.note(format!("The rest of the table is unknown: {limit}.\n{advice}"));
            return Ok(Exit::Unsettled);
        }
        Err(failure) => return Err(failure),
    }
    Ok(Exit::Done)
}

fn rows(args: &Args, region: &Region, engine: &Engine, console: &Console) -> Result<Box<dyn Rows>> {
    let (fields, out) = (engine.game().question(), console.output());
    let (extents, axes) = (region.words(fields), axes(fields, region));
    Ok(match (&args.plot, args.format, axes.as_deref()) {
        (Some(path), _, axes) => Box::new(picture::Picture::new(args, path, axes.unwrap_or_default(), engine, out)?),
        (_, Format::Json, _) => Box::new(Json::new(out, args.goal())),
        (_, Format::Csv, _) => Box::new(Csv::new(out, fields, args.goal())?),
        (_, Format::Bfile, Some([axis])) => Box::new(bfile::Bfile::new(out, axis.index, args)),
        (_, Format::Bfile, _) => return Err(Failure::input(format!("a b-file needs one integer field{PIN}"))),
        (_, Format::Text, Some([down, across])) if !args.losses && grid::fits(down, across) => {
            Box::new(grid::Grid::new(out, down, across, args.goal(), engine.budget()))
        }
        (_, Format::Text, _) => {
            let width = |(field, values): (&Field, RangeInclusive<i64>)| match field.kind {
                Kind::Bool => "False".len(),
                _ => values.start().to_string().len().max(values.end().to_string().len()),
            };
            let widths = extents.map(|extents| fields.iter().zip(extents).map(width).collect());
            Box::new(Text::new(out, widths, args.goal()).with_header(fields)?)
        }
    })
}

const PIN: &str = " to vary; fix any other at one value, as in k=3";

/// The fields that vary, if those are integers.
fn axes(fields: &[Field], region: &Region) -> Option<Vec<Axis>> {
    let extents = region.words(fields)?.into_iter().enumerate();
    let varying = extents.filter(|(_, values)| values.start() < values.end() || fields.len() == 1);
    let axis = |(index, values): (usize, _)| {
        (fields[index].kind == Kind::Int).then(|| Axis { index, name: fields[index].name.clone(), values })
    };
    varying.map(axis).collect()
}

/// Returns the least sure basis, or `None` if there was no position.
fn tabulate(args: &Args, region: &Region, engine: &mut Engine, rows: &mut dyn Rows) -> Result<Option<Basis>> {
    let only_losses = args.losses && args.plot.is_none();
    let (mut least_sure, mut written) = (None, Ok(()));
    let ending = engine.table(region, args.goal(), |question, answer, basis| {
        least_sure = least_sure.max(Some(basis));
        if (!only_losses || answer.outcome == Outcome::Loss)
            && let Err(failure) = rows.row(question, Some((answer, basis)))
        {
            written = Err(failure);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    });
    // The rows so far are printed whatever stopped the table.
    written.and(rows.flush())?;
    ending?;
    rows.finish()?;
    Ok(least_sure)
}

fn summarise(args: &Args, region: &Region, engine: &mut Engine, mut out: Output) -> Result<Option<Basis>> {
    if args.format == Format::Bfile {
        return Err(Failure::input("a summary is not a sequence, so it has no b-file"));
    }
    let (summary, basis) = engine.summary(region, args.goal())?;
    let Summary { positions, wins, losses, draws, grundy_sum, grundy_max, .. } = summary;
    let counts = [("positions", positions), ("wins", wins), ("losses", losses), ("draws", draws)];
    let mut entries = counts.map(|(name, count)| (name, Some(u128::from(count)))).to_vec();
    if args.grundy {
        entries.extend([("grundy_sum", Some(grundy_sum)), ("grundy_max", grundy_max.map(u128::from))]);
    }
    let shown = |absent: &'static str| {
        entries.iter().map(move |(name, value)| (name, value.map_or(absent.into(), |value| value.to_string())))
    };
    let text = match args.format {
        // A sum may pass 64 bits, which a `serde_json::Value` does not hold.
        Format::Json => format!("{{{}}}", shown("null").map(|(name, value)| format!("\"{name}\":{value}")).join(",")),
        Format::Csv => {
            format!("{}\n{}", shown("").map(|entry| entry.0).join(","), shown("").map(|entry| entry.1).join(","))
        }
        _ => shown("none").map(|(name, value)| format!("{:11} {value}", name.replace('_', " "))).join("\n"),
    };
    writeln!(out, "{text}")?;
    out.flush()?;
    Ok((positions > 0).then_some(basis))
}
