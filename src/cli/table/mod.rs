//! `lastmove table`

mod bfile;
mod grid;
mod summary;

use std::io::Write;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use lastmove_game::{Error, Field, Kind, Limit, Outcome};
use lastmove_plot::Wrap;
use lastmove_session::{Basis, Region, Session, Topic, axes};

use super::exit::Failure;
use super::options::{EngineArgs, GoalArgs};
use super::rows::{Csv, Json, Rows, Text};
use super::{Console, Exit, Result, advice};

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
    #[command(flatten)]
    goal: GoalArgs,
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

pub fn run(args: Args, console: &Console) -> Result<Exit> {
    args.plot.as_deref().map(lastmove_plot::Format::of).transpose()?;
    if args.summary && args.format == Format::Bfile {
        return Err(Failure::input("a summary is not a sequence, so it has no b-file"));
    }
    if args.summary && args.engine.game.is_family() {
        return summary::sweep(&args, console);
    }
    let mut session = console.session(&args.engine)?;
    let (game, region) = (session.game(), session.region(&args.ranges, args.size)?);
    // A loss is a matter of the opening, whatever else the file's `answer` says.
    let topic = if args.losses { Topic::of_opening } else { Topic::of }(game, args.goal.goal())?;
    if let Some(alphabets) = region.spelling(game.question()) {
        console.note(format!("Strings are spelt with {alphabets}. A range such as alphabet=xyz chooses another."));
    }
    let basis = if args.summary {
        summary::write(&session.summary(&region, args.goal.goal())?, args.format, console.output())
    } else if let Some(path) = &args.plot {
        draw(&args, path, &region, topic, &mut session, console)
    } else {
        let mut rows = rows(&args, &region, topic, &session, console)?;
        tabulate(&args, &region, topic, &mut session, &mut *rows)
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
            let advice = advice::after(limit, &session);
            console.note(format!("The rest of the table is unknown: {limit}.\n{advice}"));
            return Ok(Exit::Unsettled);
        }
        Err(failure) => return Err(failure),
    }
    Ok(Exit::Done)
}

fn rows(args: &Args, region: &Region, topic: Topic, session: &Session, console: &Console) -> Result<Box<dyn Rows>> {
    let (fields, out) = (session.game().question(), console.output());
    let (extents, axes) = (region.words(fields), axes(fields, region));
    Ok(match (args.format, axes.as_deref()) {
        (Format::Json, _) => Box::new(Json::new(out, topic)),
        (Format::Csv, _) => Box::new(Csv::new(out, fields, topic)?),
        (Format::Bfile, Some([axis])) => Box::new(bfile::Bfile::new(out, axis.index, topic, args.losses)),
        (Format::Bfile, _) => {
            return Err(Failure::input(
                "a b-file needs one integer field to vary; fix any other at one value, as in k=3",
            ));
        }
        (Format::Text, Some([down, across])) if !args.losses && grid::fits(down, across) => {
            Box::new(grid::Grid::new(out, down, across, topic, session.budget()))
        }
        (Format::Text, _) => {
            let width = |(field, values): (&Field, RangeInclusive<i64>)| match field.kind {
                Kind::Bool => "False".len(),
                _ => values.start().to_string().len().max(values.end().to_string().len()),
            };
            let widths = extents.map(|extents| fields.iter().zip(extents).map(width).collect());
            Box::new(Text::new(out, widths, topic).with_header(fields)?)
        }
    })
}

/// The file is written only once the table is whole.
fn draw(
    args: &Args,
    path: &Path,
    region: &Region,
    topic: Topic,
    session: &mut Session,
    console: &Console,
) -> Result<Option<Basis>> {
    let wrap = args.wrap.map(|width| width.map_or(Wrap::Detect, |width| Wrap::Width(width.get())));
    let (plot, basis) = session.plot(region, topic, wrap)?;
    plot.save(path)?;
    let mut out = console.output();
    writeln!(out, "Wrote {}", path.display())?;
    out.flush()?;
    Ok(basis)
}

/// Returns the least sure basis, or `None` if there was no position.
fn tabulate(
    args: &Args,
    region: &Region,
    topic: Topic,
    session: &mut Session,
    rows: &mut dyn Rows,
) -> Result<Option<Basis>> {
    let basis = session.table(region, topic, |question, verdict| {
        if args.losses && verdict.outcome() != Some(Outcome::Loss) {
            return Ok(());
        }
        rows.row(question, Some(&verdict))
    });
    // The rows so far are printed whatever stopped the table.
    rows.flush()?;
    let basis = basis?;
    rows.finish()?;
    Ok(basis)
}
