//! What a file's `answer` needs: `solve`, which asks whoever called it, and the lines that it prints.

use std::ptr::NonNull;
use std::sync::{Arc, LazyLock};

use lastmove_game::{self as game, Answer, Field, Goal, Kind, Outcome, Position, Sum, are_words};

use crate::sink::Form;
use crate::{Context, Result, Status, Tag, Value, collection, format, iterator};

const PARTS: [&str; 5] = ["wins", "outcome", "grundy", "score", "remoteness"];
/// The name of each outcome, so that a million calls of `solve` do not each leave a copy.
static OUTCOMES: LazyLock<[Vec<char>; 3]> =
    LazyLock::new(|| [Outcome::Win, Outcome::Loss, Outcome::Draw].map(|outcome| outcome.name().chars().collect()));

/// One part of a solution that `answer` reads.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// `None` for the opening.
    pub position: Option<&'a Sum>,
    pub goal: Goal,
    /// A bit for each field that is known to be as in the position asked about before.
    pub unchanged: u64,
}

/// Answers the calls of `solve`.
pub type Solve<'a> = dyn FnMut(Request<'_>) -> game::Result<Answer> + 'a;

/// The caller of `answer`, for as long as that runs.
pub(crate) struct Caller {
    solve: NonNull<Solve<'static>>,
    fields: Arc<[Field]>,
    /// The name of a variable that the rules read, if `answer` may change it.
    endangered: Option<String>,
    /// The position last asked about and, if it has one part, the values that its fields were made from.
    latest: (Sum, &'static [Value]),
    has_asked_of_opening: bool,
}

impl Context {
    /// Sends the file's calls of `solve`, on positions with these fields, to `solve`. If there is an `endangered`
    /// variable, they fail once `answer` has changed the module's data.
    ///
    /// # Safety
    /// `solve` must stay alive, and not be used otherwise, until [`Context::take_back_solve`].
    pub unsafe fn lend_solve(&mut self, fields: &[Field], endangered: Option<&str>, solve: &mut Solve<'_>) {
        // SAFETY: only the lifetime changes, and the caller promises what it stood for.
        let solve = unsafe { std::mem::transmute::<NonNull<Solve<'_>>, NonNull<Solve<'static>>>(solve.into()) };
        self.caller = Some(Caller {
            solve,
            fields: fields.into(),
            endangered: endangered.map(str::to_owned),
            latest: Default::default(),
            has_asked_of_opening: false,
        });
    }

    pub fn take_back_solve(&mut self) {
        self.caller = None;
    }

    /// Whether `answer` has left anything in the module's data that the next question must not find. What it has
    /// cached of the opening is one such thing.
    pub fn has_leftovers(&self) -> bool {
        self.mid_change || self.caller.as_ref().is_some_and(|caller| caller.has_asked_of_opening)
    }

    /// The lines that a judge prints for what `answer` returned: one, or one for each item of an iterator.
    pub fn lines(&mut self, answer: Value) -> Result<Vec<String>> {
        let (mut lines, mut memory) = (Vec::new(), self.budget.reservation());
        let mut print = |cx: &mut Self, value| {
            let line = line(cx, value)?;
            memory.resize(memory.bytes() + line.len())?;
            memory.make_room(&mut lines, 1)?;
            lines.push(line);
            Ok(())
        };
        match answer.tag() {
            Tag::Iterator => iterator::each(self, answer, print)?,
            _ => print(self, answer)?,
        }
        Ok(lines)
    }
}

/// A list or a tuple is printed with spaces between its items.
fn line(cx: &mut Context, value: Value) -> Result<String> {
    let mut line = String::new();
    for (at, &item) in value.items().unwrap_or(&[value]).iter().enumerate() {
        if at > 0 {
            line.push(' ');
        }
        line.extend(format::str(cx, item)?.text().unwrap_or_default());
    }
    Ok(line)
}

fn caller(cx: &mut Context) -> Result<&mut Caller> {
    if cx.caller.is_none() {
        let help = "the rules say which moves there are, and lastmove works out who wins";
        return cx.fail_with("only `answer` may call `solve`", help);
    }
    cx.caller.as_mut().ok_or(Status::Failed)
}

/// `position`, with a copy of each list and set in it, so that it stays as it was when `solve` was called. What is no
/// position is left for [`solve`] to complain of.
pub(crate) fn freeze(cx: &mut Context, position: Value) -> Result {
    if position.is(Tag::None) {
        return cx.fail_with("`solve` is given None", "give it a position, or nothing for the opening");
    }
    if cx.scores() && position.split().is_some_and(|gain| !gain.is_empty()) {
        let help = "give it the position that the move leaves; the move is worth its points less that score";
        return cx.fail_with("`solve` takes a position, not a gain", help);
    }
    let fields = caller(cx)?.fields.clone();
    let freeze_part = |cx: &mut Context, _, part: Value| match (&fields[..], part.items()) {
        ([only], _) => freeze_field(cx, &only.kind, part),
        _ if part.is(Tag::Tuple) && are_words(&fields) => Ok(part),
        (_, Some(values)) if values.len() == fields.len() => {
            copy_each(cx, values, |cx, at, value| freeze_field(cx, &fields[at].kind, value)).map(Value::of_tuple)
        }
        _ => Ok(part),
    };
    match position.split() {
        Some(parts) => copy_each(cx, parts, freeze_part).map(Value::of_split),
        None => freeze_part(cx, 0, position),
    }
}

fn freeze_field(cx: &mut Context, kind: &Kind, value: Value) -> Result {
    let is_flat = kind.item().is_some_and(|item| item.is_word() || *item == Kind::Str);
    match (kind, value.tag()) {
        (_, Tag::Set) | (Kind::Set(_), Tag::List | Tag::View) => collection::new_set(cx, Tag::FrozenSet, Some(value)),
        (_, Tag::Tuple) if is_flat => Ok(value),
        (Kind::Record(kinds), _) if value.items().is_none_or(|items| items.len() != kinds.len()) => Ok(value),
        (Kind::Heaps, Tag::Iterator)
        | (Kind::Heaps | Kind::Sequence(_) | Kind::Record(_), Tag::Tuple | Tag::List | Tag::Deque | Tag::View) => {
            let items = iterator::all(cx, value)?;
            copy_each(cx, items, |cx, at, item| freeze_field(cx, kind.item_at(at), item)).map(Value::of_tuple)
        }
        _ => Ok(value),
    }
}

fn copy_each(
    cx: &mut Context,
    items: &[Value],
    copy: impl Fn(&mut Context, usize, Value) -> Result,
) -> Result<&'static [Value]> {
    let copies = cx.arena.copy(items)?;
    for (at, item) in copies.iter_mut().enumerate() {
        *item = copy(cx, at, *item)?;
    }
    Ok(copies)
}

/// One part of the solution of a frozen position, or of the opening if that is `None`.
pub(crate) fn solve(cx: &mut Context, position: Value, part: Value) -> Result {
    let named = part.text().unwrap_or_default();
    let part = PARTS.into_iter().find(|part| part.chars().eq(named.iter().copied())).unwrap_or_default();
    let goal = match part {
        "wins" | "outcome" => Goal::Wins,
        "grundy" => Goal::Grundy,
        "score" if !cx.scores() => {
            return cx.fail_with("only a game for points has a score", "its moves are `yield gain(points, position)`");
        }
        "score" => Goal::Score,
        "remoteness" if cx.scores() => {
            return cx.fail_with("a game for points has no remoteness", "count the moves in a field, or as points");
        }
        "remoteness" => Goal::Remoteness,
        _ => return cx.fail_with("a solution cannot be called", "read one of its parts, as in `solve().wins`"),
    };
    let answer = ask(cx, position, goal)?;
    let count =
        |cx: &mut Context, count: Option<u64>| count.map_or(Ok(Value::NONE), |n| Ok(cx.arena.big(&n.into())?));
    match goal {
        Goal::Wins if part == "wins" => Ok((answer.outcome == Outcome::Win).into()),
        Goal::Wins => Ok(Value::of_text(&OUTCOMES[answer.outcome as usize])),
        Goal::Grundy => count(cx, answer.grundy),
        Goal::Score => Ok(answer.score.map_or(Value::NONE, Value::from)),
        Goal::Remoteness => count(cx, answer.remoteness),
    }
}

fn ask(cx: &mut Context, position: Value, goal: Goal) -> Result<Answer> {
    if cx.mid_change
        && let Some(name) = caller(cx)?.endangered.take()
    {
        let help = "store the board in `start`, and make what differs between calls of `solve` a field of the position";
        return cx.fail_with(format!("`answer` changes `{name}`, which the rules read"), help);
    }
    let is_opening = position.is(Tag::None);
    let unchanged = if is_opening { 0 } else { read_position(cx, position)? };
    let Caller { solve, latest: (sum, _), has_asked_of_opening, .. } = caller(cx)?;
    *has_asked_of_opening |= is_opening;
    let request = Request { position: (!is_opening).then_some(sum), goal, unchanged };
    // SAFETY: whoever lent it keeps it alive and unused for as long as the context holds it.
    let answer = unsafe { solve.as_mut() }(request);
    answer.or_else(|error| cx.pass_on(error))
}

/// Makes a frozen position the caller's latest, and gives the bit mask of the fields that were in it already. Those
/// are not read again, so `solve((a, i))` for each `i` does not take time for each item of `a`.
fn read_position(cx: &mut Context, position: Value) -> Result<u64> {
    let Caller { fields, latest, .. } = caller(cx)?;
    if let ([Position(held)], Some(n)) = (&mut latest.0.0[..], position.int())
        && let [game::Value::Int(held)] = &mut held[..]
    {
        *held = n;
        return Ok(0);
    }
    let (width, (mut sum, before)) = (fields.len(), std::mem::take(latest));
    let values = position.tuple().filter(|values| values.len() == width && width > 1).unwrap_or_default();
    let mut unchanged = 0;
    if values.is_empty() || before.is_empty() {
        cx.begin_moves(Form::Sums, 1);
        cx.add_move(&position)?;
        sum = cx.sums().pop().unwrap_or_default();
    } else {
        for (at, &value) in values.iter().enumerate() {
            if value.same(before[at]) {
                unchanged |= 1 << at;
            } else if let (game::Value::Int(held), Some(n)) = (&mut sum.0[0].0[at], value.int()) {
                *held = n;
            } else {
                sum.0[0].0[at] = cx.field_value(at, value)?;
            }
        }
    }
    caller(cx)?.latest = (sum, values);
    Ok(unchanged)
}
