//! Standard input and output, which share the terminal with the progress line.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Read, Stdout, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use lastmove_game::Limit;

use super::activity::Activity;
use super::exit::{Failure, Result};

pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// Standard output: in large blocks, but line by line on a terminal.
pub struct Output {
    buffer: BufWriter<AutoStream<Stdout>>,
    /// Present on a terminal.
    screen: Option<Arc<Activity>>,
    colour: bool,
}

impl Output {
    pub fn new(activity: Arc<Activity>) -> Self {
        let stdout = io::stdout();
        let colour = AutoStream::choice(&stdout) != ColorChoice::Never;
        let screen = stdout.is_terminal().then_some(activity);
        // Without colour nothing is painted, so the bytes can pass unread.
        let stream = AutoStream::new(stdout, if colour { ColorChoice::Always } else { ColorChoice::AlwaysAnsi });
        Self { buffer: BufWriter::with_capacity(if screen.is_some() { 0 } else { 1 << 16 }, stream), screen, colour }
    }

    /// [`Output::paint`] for a line that is being put together.
    pub fn push_painted(&self, line: &mut Vec<u8>, style: Style, text: &str) {
        if self.colour {
            line.extend_from_slice(self.paint(style, text).to_string().as_bytes());
        } else {
            line.extend_from_slice(text.as_bytes());
        }
    }

    /// `text` in `style`, where colour is wanted.
    pub fn paint<T: Display>(&self, style: Style, text: T) -> impl Display + use<T> {
        let style = if self.colour { style } else { Style::new() };
        std::fmt::from_fn(move |f| {
            write!(f, "{}", style.render())?;
            text.fmt(f)?;
            write!(f, "{}", style.render_reset())
        })
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if let Some(screen) = &self.screen {
            screen.clear_progress();
        }
        self.buffer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.buffer.flush()
    }
}

/// A file or standard input, neither buffered nor decoded.
pub struct Input {
    name: String,
    bytes: Box<dyn Read + Send>,
    activity: Arc<Activity>,
}

impl Input {
    pub fn open(path: &Path, activity: Arc<Activity>) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { name: "standard input".into(), bytes: Box::new(io::stdin()), activity });
        }
        let name = path.display().to_string();
        let file = File::open(path).map_err(|error| Failure::input(format!("cannot read {name}: {error}")))?;
        Ok(Self { name, bytes: Box::new(file), activity })
    }

    /// Leaves the reading to another thread, so that one can tell whether a read would wait.
    pub fn in_blocks(self) -> Result<Blocks> {
        let (Self { name, mut bytes, activity }, (sender, receiver)) = (self, mpsc::sync_channel(1));
        let read = move || {
            let mut buffer = vec![0; 1 << 16];
            loop {
                let block = bytes.read(&mut buffer).map(|length| buffer[..length].to_vec());
                let is_last = !block.as_ref().is_ok_and(|block| !block.is_empty());
                if sender.send(block).is_err() || is_last {
                    return;
                }
            }
        };
        thread::Builder::new().stack_size(64 << 10).spawn(read).or(Err(Limit::Memory))?;
        Ok(Blocks { name, receiver, activity })
    }
}

/// An input as it arrives. An empty block is its end.
pub struct Blocks {
    pub name: String,
    receiver: Receiver<io::Result<Vec<u8>>>,
    activity: Arc<Activity>,
}

impl Blocks {
    /// The next block, unless it takes longer than `patience`.
    pub fn next(&self, patience: Duration) -> Result<Option<Vec<u8>>> {
        let block = self.activity.wait(|| self.receiver.recv_timeout(patience)).ok().transpose();
        block.map_err(|error| Failure::input(format!("cannot read {}: {error}", self.name)))
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.activity.wait(|| self.bytes.read(buffer))
    }
}
