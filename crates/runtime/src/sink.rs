//! Where the moves that the rules yield are collected.

use lastmove_game::{Budget, Field, Kind, Position, Reservation, Sum, are_words};

use crate::key::{self, KeyMoves};
use crate::points::points_and_position;
use crate::{Context, Result, Status, Tag, Value};

/// The most parts in a move that generated code writes itself.
pub const WIDEST_MOVE: usize = 4;

/// How moves are collected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// The fields, which are all words, one after another. In a game that splits each move begins with its number
    /// of parts, and in a game for points with that and then its points. Generated code writes these itself while
    /// there is room.
    Words,
    Keys,
    Sums,
}

#[repr(C)]
pub struct Sink {
    /// Where generated code writes the next word, and how many more moves it may write.
    pub next_word: *mut i64,
    pub room: usize,
    /// Taken out while a move is written, which needs the context too.
    lists: Option<Box<Lists>>,
}

/// A position of one field whose key can be written straight from the pieces that a move joins.
#[derive(Clone, Copy)]
enum Row {
    Integers { sorted: bool },
    Text,
}

impl Row {
    fn of(fields: &[Field]) -> Option<Self> {
        match fields {
            [Field { kind: Kind::Str, .. }] => Some(Self::Text),
            [Field { kind: Kind::Heaps, .. }] => Some(Self::Integers { sorted: true }),
            [Field { kind: Kind::Sequence(item), .. }] if **item == Kind::Int => Some(Self::Integers { sorted: false }),
            _ => None,
        }
    }
}

struct Lists {
    fields: Vec<Field>,
    are_words: bool,
    row: Option<Row>,
    /// Whether a move may leave anything but one position, so that its parts are counted.
    splits: bool,
    scores: bool,
    form: Form,
    /// How many more moves are wanted, not counting those that there is room for.
    wanted: usize,
    words: Vec<i64>,
    keys: KeyMoves,
    sums: Vec<Sum>,
    memory: Reservation,
    /// The estimated size of `sums`.
    sums_memory: Reservation,
}

impl Sink {
    pub fn new(fields: Vec<Field>, splits: bool, scores: bool, budget: &Budget) -> Self {
        let splits = splits || scores;
        let keys = KeyMoves::new(splits, budget);
        let (memory, sums_memory) = (budget.reservation(), budget.reservation());
        let lists = Lists {
            are_words: are_words(&fields),
            row: Row::of(&fields),
            fields,
            splits,
            scores,
            form: Form::Keys,
            wanted: 0,
            words: Vec::new(),
            keys,
            sums: Vec::new(),
            memory,
            sums_memory,
        };
        Self { next_word: std::ptr::null_mut(), room: 0, lists: Some(Box::new(lists)) }
    }

    #[inline]
    fn lists(&mut self) -> &mut Lists {
        self.lists.as_mut().expect("no move is being written")
    }

    /// How many bytes of keys there are, and how many moves as positions.
    pub(crate) fn written(&mut self) -> (usize, usize) {
        let lists = self.lists();
        (lists.keys.writer.length, lists.sums.len())
    }

    /// Lets generated code write as many moves as surely fit.
    #[inline]
    fn lend_words(&mut self) {
        let lists = self.lists();
        let widest = if lists.splits { 1 + WIDEST_MOVE * lists.fields.len() } else { lists.fields.len() };
        let room = lists.wanted.min((lists.words.capacity() - lists.words.len()) >> widest.next_power_of_two().ilog2());
        lists.wanted -= room;
        self.next_word = lists.words.as_mut_ptr().wrapping_add(lists.words.len());
        self.room = room;
    }

    /// Takes account of what generated code has written.
    #[inline]
    fn reclaim_words(&mut self) {
        let (end, unused) = (self.next_word as usize, std::mem::take(&mut self.room));
        let lists = self.lists();
        lists.wanted += unused;
        // SAFETY: generated code has written every word up to `next_word`, inside the room that it was lent.
        unsafe { lists.words.set_len((end - lists.words.as_ptr() as usize) / size_of::<i64>()) };
    }
}

impl Lists {
    /// The value of each field in a part of a move.
    #[inline]
    fn fields_of<'a>(&self, cx: &mut Context, part: &'a Value) -> Result<&'a [Value]> {
        let count = self.fields.len();
        match part.items() {
            _ if count == 1 => Ok(std::slice::from_ref(part)),
            // A list is copied, since reading a field can run a generator.
            Some(items) if items.len() == count => {
                Ok(if part.is(Tag::Tuple) { items } else { cx.arena.copy(items)? })
            }
            items => {
                let given = items.map_or(part.kind().to_owned(), |items| format!("{} values", items.len()));
                let names: Vec<_> = self.fields.iter().map(|field| field.name.as_str()).collect();
                cx.fail_with(
                    format!("a position has {count} fields, but this is {given}"),
                    format!("give a value for each of {}", names.join(", ")),
                )
            }
        }
    }

    #[inline]
    fn add_key(&mut self, cx: &mut Context, values: &[Value]) -> Result<()> {
        if !self.keys.writer.usual(&self.fields, values)? {
            for (field, value) in self.fields.iter().zip(values) {
                self.keys.writer.value(cx, field, &field.kind, value)?;
            }
        }
        self.end_key()
    }

    /// Adds a move to one position whose key is quickly written, and says whether it is such a move.
    #[inline]
    fn add_usual_key(&mut self, yielded: &Value) -> Result<bool> {
        let values = if self.fields.len() == 1 { Some(std::slice::from_ref(yielded)) } else { yielded.tuple() };
        let suits = self.form == Form::Keys && self.wanted > 0;
        let Some(values) = values.filter(|values| suits && values.len() == self.fields.len()) else { return Ok(false) };
        if !self.keys.writer.usual(&self.fields, values)? {
            return Ok(false);
        }
        self.wanted -= 1;
        self.end_key().and_then(|()| self.end_move(0)).map(|()| true)
    }

    #[inline]
    fn end_key(&mut self) -> Result<()> {
        self.memory.make_room(&mut self.keys.keys, 1)?;
        self.keys.keys.push(self.keys.writer.length);
        Ok(())
    }

    #[inline]
    fn end_move(&mut self, points: i64) -> Result<()> {
        if let Some(moves) = &mut self.keys.moves {
            self.memory.make_room(moves, 1)?;
            moves.push(self.keys.keys.len() - 1);
        }
        if self.scores {
            self.memory.make_room(&mut self.keys.points, 1)?;
            self.keys.points.push(points);
        }
        Ok(())
    }

    #[inline]
    fn add(&mut self, cx: &mut Context, yielded: &Value) -> Result<()> {
        let (points, parts) = match self.scores {
            true => points_and_position(yielded),
            false => (0, yielded.split().unwrap_or(std::slice::from_ref(yielded))),
        };
        match self.form {
            Form::Words => {
                self.memory.make_room(&mut self.words, 64 + parts.len() * self.fields.len())?;
                self.words.extend(self.splits.then_some(parts.len() as i64));
                self.words.extend(self.scores.then_some(points));
                for part in parts {
                    for (&value, field) in self.fields_of(cx, part)?.iter().zip(&self.fields) {
                        self.words.push(key::word(cx, field, &field.kind, value)?);
                    }
                }
            }
            Form::Keys => {
                for part in parts {
                    let values = self.fields_of(cx, part)?;
                    self.add_key(cx, values)?;
                }
                self.end_move(points)?;
            }
            Form::Sums => {
                let sum = parts.iter().map(|part| self.position(cx, part)).collect::<Result<_>>()?;
                self.sums_memory.make_room(&mut self.sums, 1)?;
                self.sums.push(Sum(sum));
                self.end_move(points)?;
            }
        }
        Ok(())
    }

    /// Adds the key of each position in the words.
    fn spell_words(&mut self) -> Result<()> {
        let (width, mut at) = (self.fields.len(), 0);
        self.memory.make_room(&mut self.keys.keys, self.words.len() / width)?;
        if !self.splits {
            return self.keys.writer.rows(&self.words, width, &mut self.keys.keys);
        }
        while let Some(&parts) = self.words.get(at) {
            let points = if self.scores { self.words[at + 1] } else { 0 };
            let start = at + 1 + usize::from(self.scores);
            at = start + parts as usize * width;
            self.keys.writer.rows(&self.words[start..at], width, &mut self.keys.keys)?;
            self.end_move(points)?;
        }
        Ok(())
    }

    fn position(&mut self, cx: &mut Context, part: &Value) -> Result<Position> {
        let values = self.fields_of(cx, part)?.iter().enumerate();
        values.map(|(at, &value)| self.field_value(cx, at, value)).collect::<Result<_>>().map(Position)
    }

    fn field_value(&mut self, cx: &mut Context, at: usize, value: Value) -> Result<lastmove_game::Value> {
        /// What a byte of key can take as a `Position`, at worst.
        const GROWTH: usize = 64;
        let field = &self.fields[at];
        let is_lazy = value.is(Tag::Iterator) && field.kind == Kind::Heaps;
        let value = if is_lazy { crate::sequence::to_tuple(cx, value)? } else { value };
        // Writing the key checks the value's type.
        self.keys.writer.length = 0;
        self.keys.writer.value(cx, field, &field.kind, &value)?;
        self.sums_memory.resize(self.sums_memory.bytes() + GROWTH * self.keys.writer.length)?;
        cx.unload(&field.kind, value)
    }
}

impl Context {
    /// Empties the lists, for at most `limit` moves.
    #[inline]
    pub fn begin_moves(&mut self, form: Form, limit: usize) {
        if self.rounds_allowed.is_some() {
            self.charge_moves();
        }
        self.sink.room = 0;
        let lists = self.sink.lists();
        // Words are the quickest way to keys too.
        lists.form = if form == Form::Keys && lists.are_words { Form::Words } else { form };
        lists.wanted = limit;
        lists.keys.writer.length = 0;
        lists.keys.keys.truncate(1);
        lists.keys.moves.iter_mut().for_each(|moves| moves.truncate(1));
        lists.keys.points.clear();
        lists.keys.writer.forget_parent();
        match lists.form {
            Form::Words => {
                lists.words.clear();
                self.sink.lend_words();
            }
            Form::Keys => {}
            Form::Sums => lists.sums.clear(),
        }
    }

    #[inline]
    fn write_move(&mut self, write: impl FnOnce(&mut Lists, &mut Self) -> Result<()>) -> Result<()> {
        let mut lists = self.sink.lists.take().ok_or(Status::Failed)?;
        let written = lists.wanted.checked_sub(1).ok_or(Status::Cut).and_then(|wanted| {
            lists.wanted = wanted;
            write(&mut lists, self)
        });
        self.sink.lists = Some(lists);
        self.mid_change &= written.is_ok();
        written
    }

    /// Adds what the rules yielded.
    #[inline]
    pub(crate) fn add_move(&mut self, yielded: &Value) -> Result<()> {
        if self.sink.lists().add_usual_key(yielded)? { Ok(()) } else { self.add_any_move(yielded) }
    }

    #[inline(never)]
    fn add_any_move(&mut self, yielded: &Value) -> Result<()> {
        let in_words = self.sink.lists().form == Form::Words;
        if in_words {
            self.sink.reclaim_words();
        }
        let written = self.write_move(|lists, cx| lists.add(cx, yielded));
        if in_words {
            self.sink.lend_words();
        }
        written
    }

    /// Adds the sum of `pieces`, which are all tuples or all strings, without building it if it can be helped.
    #[inline]
    pub(crate) fn add_joined_move(&mut self, pieces: &[Value]) -> Result<()> {
        let lists = self.sink.lists();
        let written = match (lists.form, lists.wanted, lists.row) {
            (Form::Keys, 1.., Some(Row::Integers { sorted })) => lists.keys.writer.small_integers(pieces, sorted)?,
            (Form::Keys, 1.., Some(Row::Text)) if pieces[0].is(Tag::Str) => {
                lists.keys.writer.characters(pieces).map(|()| true)?
            }
            _ => false,
        };
        if !written {
            return if let [whole] = pieces { self.add_move(whole) } else { self.join_and_add_move(pieces) };
        }
        lists.wanted -= 1;
        lists.end_key().and_then(|()| lists.end_move(0))
    }

    #[inline(never)]
    fn join_and_add_move(&mut self, pieces: &[Value]) -> Result<()> {
        let joined = pieces[1..].iter().try_fold(pieces[0], |all, &piece| crate::operator::add(self, all, piece))?;
        self.add_move(&joined)
    }

    /// Notes that the position's only field is `row`, which was read from `key`.
    #[inline]
    pub(crate) fn note_parent(&mut self, row: Value, key: &[u8]) {
        self.sink.lists().keys.writer.note_parent(row, key);
    }

    /// What the field at this place holds when it is given `value`.
    pub(crate) fn field_value(&mut self, at: usize, value: Value) -> Result<lastmove_game::Value> {
        let mut held = None;
        self.begin_moves(Form::Sums, 1);
        self.write_move(|lists, cx| lists.field_value(cx, at, value).map(|value| held = Some(value)))?;
        self.sums();
        held.ok_or(Status::Failed)
    }

    /// The key of the position with these fields.
    pub fn key_of(&mut self, values: &[Value]) -> Result<Vec<u8>> {
        self.begin_moves(Form::Sums, 1);
        self.write_move(|lists, cx| lists.add_key(cx, values))?;
        Ok(self.sink.lists().keys.key(0).to_vec())
    }

    /// How many words have been written.
    #[inline]
    pub fn word_count(&mut self) -> usize {
        (self.sink.next_word as usize - self.sink.lists().words.as_ptr() as usize) / size_of::<i64>()
    }

    #[inline]
    pub fn word_moves(&mut self) -> &[i64] {
        self.sink.reclaim_words();
        &self.sink.lists().words
    }

    #[inline]
    pub fn key_moves(&mut self) -> Result<&KeyMoves> {
        if self.sink.lists().form == Form::Words {
            self.sink.reclaim_words();
            self.sink.lists().spell_words()?;
        }
        Ok(&self.sink.lists().keys)
    }

    /// Hands over what [`Context::key_moves`] has just given, in exchange for the room of any that `place` held.
    #[inline]
    pub fn take_key_moves(&mut self, place: &mut Option<KeyMoves>) {
        let lists = self.sink.lists();
        std::mem::swap(&mut lists.keys, place.get_or_insert_with(|| KeyMoves::new(lists.splits, &self.budget)));
    }

    pub(crate) fn scores(&mut self) -> bool {
        self.sink.lists().scores
    }

    /// What each move earns in a game for points, unless the moves were collected as words.
    pub fn points(&mut self) -> &[i64] {
        &self.sink.lists().keys.points
    }

    /// The points that `result` last returned.
    pub fn final_points(&mut self) -> i64 {
        self.sink.lists().keys.final_points
    }

    pub(crate) fn set_final_points(&mut self, points: i64) {
        self.sink.lists().keys.final_points = points;
    }

    pub fn sums(&mut self) -> Vec<Sum> {
        let lists = self.sink.lists();
        lists.sums_memory.resize(0).unwrap_or_default();
        std::mem::take(&mut lists.sums)
    }
}
