//! Tests of the `lastmove` program, run as a user runs it.

mod answers;
mod built_ins;
mod contest;
mod docs;
mod families;
mod insight;
mod laws;
mod limits;
mod pictures;
mod play;
mod points;
mod problems;
mod program;
mod ranges;
mod recursions;
mod serve;
mod signals;
mod solve;
mod structures;
mod sums;
mod table;
