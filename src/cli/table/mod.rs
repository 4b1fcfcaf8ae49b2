//! `lastmove table`

mod bfile;
mod grid;
mod picture;
mod summary;

use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use lastmove_game::{Error, Field, Kind, Limit, Outcome};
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
    let mut session = console.session(&args.engine)?;
    let (game, region) = (session.game(), session.region(&args.ranges, args.size)?);
    // A loss is a matter of the opening, whatever else the file's `answer` says.
    let topic = if args.losses { Topic::of_opening } else { Topic::of }(game, args.goal.goal())?;
    if let Some(alphabets) = region.spelling(game.question()) {
        console.note(format!("Strings are spelt with {alphabets}. A range such as alphabet=xyz chooses another."));
    }
    let basis = if args.summary {
        summary::write(&mut session, &region, args.goal.goal(), args.format, console.output())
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
    Ok(match (&args.plot, args.format, axes.as_deref()) {
        (Some(path), _, axes) => {
            Box::new(picture::Picture::new(args, path, axes.unwrap_or_default(), topic, session, out)?)
        }
        (_, Format::Json, _) => Box::new(Json::new(out, topic)),
        (_, Format::Csv, _) => Box::new(Csv::new(out, fields, topic)?),
        (_, Format::Bfile, Some([axis])) => Box::new(bfile::Bfile::new(out, axis.index, topic, args.losses)),
        (_, Format::Bfile, _) => return Err(Failure::input(format!("a b-file needs one integer field{PIN}"))),
        (_, Format::Text, Some([down, across])) if !args.losses && grid::fits(down, across) => {
            Box::new(grid::Grid::new(out, down, across, topic, session.budget()))
        }
        (_, Format::Text, _) => {
            let width = |(field, values): (&Field, RangeInclusive<i64>)| match field.kind {
                Kind::Bool => "False".len(),
                _ => values.start().to_string().len().max(values.end().to_string().len()),
            };
            let widths = extents.map(|extents| fields.iter().zip(extents).map(width).collect());
            Box::new(Text::new(out, widths, topic).with_header(fields)?)
        }
    })
}

const PIN: &str = " to vary; fix any other at one value, as in k=3";

/// Returns the least sure basis, or `None` if there was no position.
fn tabulate(
    args: &Args,
    region: &Region,
    topic: Topic,
    session: &mut Session,
    rows: &mut dyn Rows,
) -> Result<Option<Basis>> {
    let only_losses = args.losses && args.plot.is_none();
    let basis = session.table(region, topic, |question, verdict| {
        if only_losses && verdict.outcome() != Some(Outcome::Loss) {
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
