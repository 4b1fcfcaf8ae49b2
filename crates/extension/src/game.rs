//! A compiled game, and all that can be asked of it. A `goal` is the name of a [`Goal`].

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::time::Duration;

use bytesize::ByteSize;
use lastmove::plot::{Format, Wrap};
use lastmove::session::{self, Options, Region, Request, Restate, Topic, read_sum};
use lastmove::{Bounds, Budget, Entry, Error, Goal, Result, Session, Settings, Source, Sum};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::calls::{Sessions, watched};
use crate::errors::{InputError, Origin, Place};
use crate::rows::Rows;
use crate::{laws, values};

static DEFAULT_MEMORY: LazyLock<usize> = LazyLock::new(session::default_memory);

/// Python's `Recipe`.
#[derive(FromPyObject)]
struct Recipe {
    name: String,
    text: String,
    places: Vec<Option<Place>>,
    constants: Vec<(String, String)>,
    misere: bool,
    search: bool,
    trust: bool,
    time: Option<f64>,
    memory: Option<String>,
    threads: Option<i64>,
}

/// Ranges as they are typed, and a size.
type Extent = (Vec<String>, Option<u64>);

#[pyclass(frozen, module = "lastmove._native")]
pub struct Game {
    sessions: Sessions,
    origin: Origin,
    time: Option<Duration>,
}

fn goal_named(name: &str) -> Goal {
    [Goal::Grundy, Goal::Score, Goal::Remoteness].into_iter().find(|goal| goal.name() == name).unwrap_or(Goal::Wins)
}

fn question(session: &Session, text: &str) -> Result<Sum> {
    read_sum(text, session.game().question(), session.budget().memory_limit())
}

fn region(session: &Session, (ranges, size): &Extent) -> Result<Region> {
    session.region(ranges, *size)
}

impl Recipe {
    fn time(&self) -> PyResult<Option<Duration>> {
        let duration = |seconds: f64| Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
        let refusal = || InputError::new_err("`time` must be a positive number of seconds");
        self.time.map(|seconds| duration(seconds).ok_or_else(refusal)).transpose()
    }

    fn memory(&self) -> PyResult<usize> {
        let bytes = |size: &str| usize::try_from(size.parse::<ByteSize>().ok()?.as_u64()).ok();
        let bytes = self.memory.as_deref().map_or_else(|| Some(*DEFAULT_MEMORY), bytes);
        let refusal = || InputError::new_err("`memory` must be a number of bytes, or a size such as '4GiB'");
        Ok(bytes.ok_or_else(refusal)?.min(lastmove::cli::room()))
    }

    fn options(&self) -> PyResult<Options> {
        let count = |threads| usize::try_from(threads).ok().filter(|count| (1..=session::MOST_THREADS).contains(count));
        let refusal = || InputError::new_err(format!("`threads` must be from 1 to {}", session::MOST_THREADS));
        let threads = self.threads.map(|threads| count(threads).ok_or_else(refusal)).transpose()?;
        Ok(Options { search_only: self.search, trust: self.trust, threads })
    }
}

impl Game {
    fn game(&self) -> &lastmove::Game {
        &self.sessions.game
    }

    fn checked<T>(&self, result: Result<T>) -> PyResult<T> {
        result.map_err(|error| self.origin.exception(error))
    }

    fn run<T: Send>(&self, py: Python<'_>, work: impl FnOnce(&mut Session) -> Result<T> + Send) -> PyResult<T> {
        self.checked(self.sessions.run(py, self.time, work)?)
    }

    /// For work on laws, which needs no session.
    fn inquire<T: Send>(
        &self,
        py: Python<'_>,
        ranges: &[String],
        work: impl FnOnce(&Bounds, &Budget) -> Result<T> + Send,
    ) -> PyResult<T> {
        let budget = self.sessions.budget.slice(self.time);
        self.checked(watched(py, &budget, || work(&Bounds::parse(ranges, self.game().question())?, &budget))?)
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python<'_>, recipe: Recipe) -> PyResult<Self> {
        let (time, options, budget) = (recipe.time()?, recipe.options()?, Budget::new(None, recipe.memory()?));
        let origin = Origin { source: Source::new(&recipe.name, &recipe.text), places: recipe.places };
        let (settings, slice) = (Settings { constants: recipe.constants, misere: recipe.misere }, budget.slice(time));
        let game = watched(py, &slice, || lastmove::Game::compile(origin.source.clone(), &settings, &slice))?;
        let game = game.map_err(|error| origin.exception(error))?;
        Ok(Self { sessions: Sessions::new(game, options, budget), origin, time })
    }

    #[getter]
    fn fields(&self) -> Vec<(String, String)> {
        self.game().question().iter().map(|field| (field.name.clone(), field.kind.to_string())).collect()
    }

    #[getter]
    fn source(&self) -> &str {
        self.game().source().text()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.game().notes().to_vec()
    }

    #[getter]
    fn has_answer(&self) -> bool {
        self.game().has(Entry::Answer)
    }

    /// The outcome, the goal's number and the basis.
    fn solve(&self, py: Python<'_>, text: &str, goal: &str) -> PyResult<(Option<&str>, Option<i128>, &str)> {
        let goal = goal_named(goal);
        if goal == Goal::Score && !self.game().scores() {
            return self.checked(Err(Error::Input("only a game for points has a score".into())));
        }
        let topic = self.checked(Topic::of_opening(self.game(), goal))?;
        let ask = |session: &mut Session| session.ask_sum(&question(session, text)?, topic);
        let verdict = self.checked(self.sessions.ask(py, self.time, topic, ask)?)?;
        Ok((verdict.outcome().map(|outcome| outcome.name()), verdict.number(topic), verdict.basis.name()))
    }

    /// The lines of the file's `answer`, and the basis.
    fn answer(&self, py: Python<'_>, text: &str) -> PyResult<(Vec<String>, &str)> {
        let ask = |session: &mut Session| session.ask_sum(&question(session, text)?, Topic::Printed);
        let verdict = self.checked(self.sessions.ask(py, self.time, Topic::Printed, ask)?)?;
        Ok((verdict.printed.unwrap_or_default(), verdict.basis.name()))
    }

    /// Where the winning moves lead, whether those are all, and the basis.
    fn winning_moves<'py>(&self, py: Python<'py>, text: &str) -> PyResult<(Vec<Bound<'py, PyAny>>, bool, &str)> {
        let request = Request { restate: Restate::Sorted, ..Request::default() };
        let solution = self.run(py, |session| session.solve_sum(&question(session, text)?, &request))?;
        let moves = solution.winning_moves().map(|play| values::sum(py, &play.to)).collect::<PyResult<_>>()?;
        Ok((moves, solution.has_all_winning_moves(), solution.verdict.basis.name()))
    }

    fn table<'py>(&self, py: Python<'py>, extent: Extent, goal: &str) -> PyResult<Bound<'py, PyDict>> {
        let topic = self.checked(Topic::of(self.game(), goal_named(goal)))?;
        self.run(py, |session| Rows::of(session, &region(session, &extent)?, topic))?.into_fields(py)
    }

    fn summary<'py>(&self, py: Python<'py>, extent: Extent, goal: &str) -> PyResult<Bound<'py, PyDict>> {
        let counts = self.run(py, |session| session.summary(&region(session, &extent)?, goal_named(goal)))?;
        let fields = PyDict::new(py);
        counts.entries().into_iter().try_for_each(|(name, number)| fields.set_item(name, number))?;
        fields.set_item("basis", counts.basis.name())?;
        fields.set_item("stopped", counts.stopped.map(|limit| limit.to_string()))?;
        Ok(fields)
    }

    /// A `wrap` of 0 asks for the period.
    fn plot<'py>(
        &self,
        py: Python<'py>,
        extent: Extent,
        goal: &str,
        wrap: Option<usize>,
        is_svg: bool,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let topic = self.checked(Topic::of(self.game(), goal_named(goal)))?;
        let wrap = wrap.map(|width| NonZeroUsize::new(width).map_or(Wrap::Detect, |width| Wrap::Width(width.get())));
        let format = if is_svg { Format::Svg } else { Format::Png };
        let picture =
            self.run(py, |session| session.plot(&region(session, &extent)?, topic, wrap)?.0.render(format))?;
        Ok(PyBytes::new(py, &picture))
    }

    fn find<'py>(&self, py: Python<'py>, ranges: Vec<String>, goal: Option<&str>) -> PyResult<Bound<'py, PyDict>> {
        let goal = goal.map(goal_named);
        laws::finding(
            py,
            self.inquire(py, &ranges, |bounds, budget| session::find_within(self.game(), bounds, goal, budget))?,
        )
    }

    fn prove<'py>(
        &self,
        py: Python<'py>,
        claim: Option<&str>,
        ranges: Vec<String>,
        goal: Option<&str>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let prove = |bounds: &Bounds, budget: &Budget| {
            session::prove(&self.game().within(bounds, budget)?, claim, goal.map(goal_named), budget)
        };
        laws::judgement(py, self.inquire(py, &ranges, prove)?)
    }
}
