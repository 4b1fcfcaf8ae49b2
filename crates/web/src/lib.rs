//! The page, and the server that answers it on the loopback address.
//!
//! The server keeps nothing between requests: each brings the text of its rules, and runs on a thread of its own
//! within [`Limits`]. No request names a file.
//!
//! ```no_run
//! let server = lastmove_web::Server::bind(0, lastmove_web::Limits::default())?;
//! println!("http://{}/", server.address());
//! server.run()?;
//! # Ok::<(), std::io::Error>(())
//! ```
#![forbid(unsafe_code)]

mod assets;
mod contest;
mod graph;
mod guard;
mod job;
#[cfg(test)]
mod messages;
mod names;
mod opening;
mod outline;
mod picture;
mod refusal;
mod standing;
mod table;
mod target;
mod verdict;

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Router, middleware};

use job::Workers;

/// What one request may use.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// For the requests that follow each keystroke: compiling and the table.
    pub typing_time: Duration,
    /// For the others: laws, explanations and the engine's moves.
    pub thinking_time: Duration,
    /// In bytes.
    pub memory: usize,
    /// How many requests are worked on at once. The rest wait.
    pub workers: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let (typing_time, thinking_time) = (Duration::from_secs(3), Duration::from_secs(10));
        Self { typing_time, thinking_time, memory: 512 << 20, workers: 4 }
    }
}

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    limits: Limits,
}

impl Server {
    /// Listens on 127.0.0.1. Port 0 takes any that is free.
    pub fn bind(port: u16, limits: Limits) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener, limits })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until the process ends.
    pub fn run(self) -> io::Result<()> {
        let Limits { typing_time, thinking_time, .. } = self.limits;
        let workers = Workers::new(self.limits);
        let routes = Router::new()
            .route("/api/games", get(outline::built_ins))
            .route("/api/outline", workers.route(typing_time, outline::answer))
            .route("/api/table", workers.route(typing_time, table::answer))
            .route("/api/opening", workers.route(typing_time, opening::answer))
            .route("/api/explain", workers.route(thinking_time, standing::solve))
            .route("/api/reply", workers.route(thinking_time, standing::reply))
            .route("/api/move", workers.route(thinking_time, standing::typed))
            .route("/api/find", workers.route(thinking_time, verdict::find))
            .route("/api/prove", workers.route(thinking_time, verdict::prove))
            .route("/api/sample", workers.route(thinking_time, contest::check))
            .route("/api/export", workers.route(thinking_time, contest::export))
            .fallback(get(assets::serve))
            .layer(DefaultBodyLimit::max(job::LARGEST_REQUEST))
            .layer(middleware::from_fn(guard::check));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, routes).await })
    }
}
