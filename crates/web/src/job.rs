//! Runs each request on a thread of its own, within its limits, for as long as someone waits for the answer.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{MethodRouter, post};
use lastmove_game::{Budget, Limit, Result};
use lastmove_rules::{Game, Settings, Source};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::{Semaphore, oneshot};

use crate::Limits;
use crate::refusal::Refusal;

/// Room for the largest game file, with its line ends and quotes escaped.
pub const LARGEST_REQUEST: usize = 2 * Source::LARGEST;
const LARGEST_ANSWER: usize = 16 << 20;

/// Answers one kind of request about a compiled game.
type Work<Details, Answer> = fn(&Game, Details, &Budget) -> Result<Answer>;

#[derive(Deserialize)]
struct Request<Details> {
    source: String,
    #[serde(default)]
    misere: bool,
    #[serde(flatten)]
    details: Details,
}

#[derive(Clone)]
pub struct Workers {
    free: Arc<Semaphore>,
    memory: usize,
}

/// The page cancels a request by closing its connection. That drops the request's future, and this with it.
struct StopOnDrop(Budget);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop(Limit::Interrupt);
    }
}

impl Workers {
    pub fn new(limits: Limits) -> Self {
        Self { free: Arc::new(Semaphore::new(limits.workers)), memory: limits.memory }
    }

    pub fn route<Details, Answer>(&self, time: Duration, work: Work<Details, Answer>) -> MethodRouter
    where
        Details: DeserializeOwned + Send + 'static,
        Answer: Serialize + 'static,
    {
        let workers = self.clone();
        post(move |request: Result<Json<Request<Details>>, JsonRejection>| async move {
            let Json(request) = request.map_err(|rejection| match rejection.status() {
                status @ StatusCode::PAYLOAD_TOO_LARGE => Refusal::new(status, "the rules are too long for the page"),
                status => Refusal::new(status, rejection.body_text()),
            })?;
            let json = workers.run(time, Box::new(move |budget| answer(request, work, budget))).await?;
            Ok::<_, Refusal>(([(CONTENT_TYPE, "application/json")], json))
        })
    }

    async fn run(self, time: Duration, job: Job) -> Result<Vec<u8>, Refusal> {
        let permit = self.free.acquire_owned().await.map_err(broken)?;
        let budget = Budget::new(Some(time), self.memory);
        let _stop = StopOnDrop(budget.clone());
        let (sender, receiver) = oneshot::channel();
        // The thread holds the permit, so work that is cancelled still counts until it has really ended.
        let work = move || drop((sender.send(job(&budget)), permit));
        thread::Builder::new().stack_size(lastmove_session::STACK).spawn(work).map_err(broken)?;
        receiver.await.map_err(|_| broken("its worker stopped"))?
    }
}

type Job = Box<dyn FnOnce(&Budget) -> Result<Vec<u8>, Refusal> + Send>;

fn answer<D, A: Serialize>(request: Request<D>, work: Work<D, A>, budget: &Budget) -> Result<Vec<u8>, Refusal> {
    let source = Source::new("the rules", &request.source);
    let answer = Game::compile(source.clone(), &Settings { misere: request.misere, ..Settings::default() }, budget)
        .and_then(|game| work(&game, request.details, budget))
        .map_err(|error| Refusal::of(error, &source))?;
    let json = serde_json::to_vec(&answer).map_err(broken)?;
    if json.len() > LARGEST_ANSWER {
        return Err(Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, "the answer is too large for the page"));
    }
    Ok(json)
}

fn broken(cause: impl std::fmt::Display) -> Refusal {
    Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, format!("the request failed inside lastmove: {cause}"))
}
