//! `table --summary`

use std::io::Write;

use itertools::Itertools;
use lastmove_game::Goal;
use lastmove_session::{Basis, Region, Session, Summary};

use super::Format;
use crate::cli::exit::Failure;
use crate::cli::streams::Output;
use crate::cli::{Result, json};

/// Returns the least sure basis, or `None` if there was no position.
pub fn write(
    session: &mut Session,
    region: &Region,
    goal: Goal,
    format: Format,
    mut out: Output,
) -> Result<Option<Basis>> {
    if format == Format::Bfile {
        return Err(Failure::input("a summary is not a sequence, so it has no b-file"));
    }
    let (summary, basis) = session.summary(region, goal)?;
    let entries = entries(&summary, if session.game().scores() { Goal::Score } else { goal });
    let text = |number: Option<i128>, absent: &str| number.map_or(absent.into(), |number| number.to_string());
    match format {
        Format::Json => {
            let mut line = Vec::new();
            for (index, &(name, number)) in entries.iter().enumerate() {
                line.push(if index == 0 { b'{' } else { b',' });
                json::push_entry(&mut line, name, number);
            }
            out.write_all(&line)?;
            writeln!(out, "}}")?;
        }
        Format::Csv => {
            writeln!(out, "{}", entries.iter().map(|&(name, _)| name).join(","))?;
            writeln!(out, "{}", entries.iter().map(|&(_, number)| text(number, "")).join(","))?;
        }
        _ => {
            let width = entries.iter().map(|(name, _)| name.len()).fold("positions  ".len(), usize::max);
            for &(name, number) in &entries {
                writeln!(out, "{:width$} {}", name.replace('_', " "), text(number, "none"))?;
            }
        }
    }
    out.flush()?;
    Ok((summary.positions > 0).then_some(basis))
}

fn entries(summary: &Summary, goal: Goal) -> Vec<(&'static str, Option<i128>)> {
    let Summary { positions, wins, losses, draws, .. } = *summary;
    let counts = [("positions", positions), ("wins", wins), ("losses", losses), ("draws", draws)];
    let mut entries = counts.map(|(name, count)| (name, Some(count.into()))).to_vec();
    match goal {
        Goal::Wins => {}
        Goal::Grundy => entries.extend([
            ("grundy_sum", summary.grundy_sum.try_into().ok()),
            ("grundy_max", summary.grundy_max.map(i128::from)),
        ]),
        Goal::Score => entries.extend([
            ("score_sum", Some(summary.score_sum)),
            ("score_min", summary.score_min.map(i128::from)),
            ("score_max", summary.score_max.map(i128::from)),
        ]),
        Goal::Remoteness => entries.extend([
            ("remoteness_sum", summary.remoteness_sum.try_into().ok()),
            ("remoteness_max", summary.remoteness_max.map(i128::from)),
        ]),
    }
    entries
}
