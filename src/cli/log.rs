//! `--verbose`: the libraries' `tracing` events, on standard error. Without it nothing is set up, and an event costs one
//! load.

use std::fmt;
use std::io;
use std::sync::Arc;
use std::time::Instant;

use tracing::Level;
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::FormatTime;

use super::activity::Activity;

/// The time since the log began.
struct Elapsed(Instant);

impl FormatTime for Elapsed {
    fn format_time(&self, out: &mut Writer<'_>) -> fmt::Result {
        write!(out, "[{:7.3} s]", self.0.elapsed().as_secs_f64())
    }
}

pub fn start(activity: Arc<Activity>) {
    let stderr = move || {
        activity.clear_progress();
        io::stderr()
    };
    let lines = tracing_subscriber::fmt().with_writer(stderr).with_timer(Elapsed(Instant::now()));
    // It fails only if a log has been started already.
    let _ =
        lines.with_max_level(Level::INFO).with_level(false).with_target(false).log_internal_errors(false).try_init();
}
