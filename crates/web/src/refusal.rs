//! What the page is told in place of an answer.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use lastmove_game::Error;
use lastmove_rules::Source;
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Refusal {
    #[serde(skip)]
    status: StatusCode,
    message: String,
    fault: Option<Box<Fault>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Fault {
    /// In UTF-16 units, as the editor counts.
    range: Option<[usize; 2]>,
    help: Option<String>,
    call: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), fault: None }
    }

    pub fn of(error: Error, source: &Source) -> Self {
        let status = StatusCode::UNPROCESSABLE_ENTITY;
        match error {
            Error::Limit(limit) => Self::new(status, format!("unknown: {limit}")),
            Error::Input(message) => Self::new(status, message),
            Error::Rules(fault) => {
                let lastmove_game::Fault { message, span, help, call, .. } = *fault;
                let units = |offset: u32| Some(source.text().get(..offset as usize)?.encode_utf16().count());
                let range = units(span.start).zip(units(span.end)).filter(|_| !span.is_nowhere()).map(Into::into);
                Self { status, message, fault: Some(Box::new(Fault { range, help, call })) }
            }
        }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, Json(self)).into_response()
    }
}
