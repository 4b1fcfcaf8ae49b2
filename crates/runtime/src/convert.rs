//! Between run-time values and the values that the rest of lastmove uses.

use std::sync::Arc;

use lastmove_game::{self as game, Field, Kind, Outcome, Position};
use lastmove_ir::{Const, Data};

use crate::format::fail_about;
use crate::tree::Tree;
use crate::{Context, Result, Tag, Value, iterator, key};

/// A constant with more values than this, or nested deeper, is not copied for the IR's readers.
const LARGEST_DATA: usize = 10_000;
const DEEPEST_DATA: usize = 16;

impl Context {
    /// Appends the fields of `position` to `slots`. It fails if they are not of the kinds that generated code
    /// has been promised.
    pub fn load(&mut self, fields: &[Field], position: &Position, slots: &mut Vec<Value>) -> Result<()> {
        self.check_width(fields, position.len())?;
        for (field, value) in fields.iter().zip(position.iter()) {
            slots.push(self.load_value(&field.kind, value)?);
        }
        Ok(())
    }

    /// The same for a key.
    #[inline]
    pub fn load_key(&mut self, fields: &[Field], key: &[u8], slots: &mut Vec<Value>) -> Result<()> {
        let mut rest = key;
        for field in fields {
            slots.push(key::read(self, &field.kind, &mut rest)?);
        }
        if let [Field { kind: Kind::Heaps | Kind::Sequence(_) | Kind::Str, .. }] = fields {
            self.note_parent(slots[0], key);
        }
        Ok(())
    }

    pub(crate) fn check_width(&mut self, fields: &[Field], given: usize) -> Result<()> {
        if given != fields.len() {
            return self.fail(format!("the position has {given} fields, not {}", fields.len()));
        }
        Ok(())
    }

    pub(crate) fn load_value(&mut self, kind: &Kind, value: &game::Value) -> Result {
        let items = match (kind, value) {
            (Kind::Int, _) if let Some(n) = value.word() => return Ok(n.into()),
            (Kind::Bool, _) if let Some(n @ 0..=1) = value.word() => return Ok((n == 1).into()),
            (Kind::Str, game::Value::Str(text)) => return Ok(self.arena.text(text)?),
            (Kind::Tree, game::Value::Tree(tree)) => return Tree::given(self, tree),
            (Kind::Record(kinds), game::Value::Tuple(items)) if kinds.len() == items.len() => items,
            (Kind::Heaps | Kind::Sequence(_), game::Value::Tuple(items)) | (Kind::Set(_), game::Value::Set(items)) => {
                items
            }
            _ => {
                return self.fail(format!("{} is not of the type {kind}", crate::format::abridged(&value.to_string())));
            }
        };
        let loaded = self.arena.slice(items.len(), std::iter::repeat(Value::NONE))?;
        for (at, (slot, item)) in loaded.iter_mut().zip(items).enumerate() {
            *slot = match (kind.item_at(at), item) {
                (Kind::Int, &game::Value::Int(n)) => n.into(),
                (kind, _) => self.load_value(kind, item)?,
            };
        }
        match kind {
            // By way of its key, so that a set is iterated in one order however it arrives.
            Kind::Set(_) => {
                let (set, mut writer) = (key::frozenset(self, loaded)?, key::Writer::new(self.budget.reservation()));
                writer.value(self, &Field { name: String::new(), kind: kind.clone() }, kind, &set)?;
                return key::read(self, kind, &mut writer.bytes());
            }
            Kind::Heaps => loaded.sort_unstable_by_key(|heap| heap.int()),
            _ => {}
        }
        Ok(Value::of_tuple(loaded))
    }

    /// The field with this value, which is known to be of its kind.
    pub fn unload(&mut self, kind: &Kind, value: Value) -> Result<game::Value> {
        if let Some(tree) = value.tree() {
            let nodes = tree.nodes(self)?;
            // Labels are kept if they are sure to be distinct as numbers.
            let alike = nodes.iter().all(|node| node.label.words()[0] == tree.root.words()[0]);
            let labels = nodes.iter().map(|node| node.label.data() as i64);
            let labels = (alike && matches!(tree.root.tag(), Tag::Node | Tag::Int)).then(|| labels.collect());
            return Ok(game::Value::Tree(game::Tree::from_parents(
                nodes.iter().map(|node| node.parent).collect(),
                labels,
            )));
        }
        match (kind, value.int(), value.text()) {
            (Kind::Bool, Some(n), _) => return Ok(game::Value::Bool(n != 0)),
            (_, Some(n), _) => return Ok(game::Value::Int(n)),
            (.., Some(text)) => return Ok(game::Value::Str(String::from_iter(text))),
            _ => {}
        }
        let items = iterator::all(self, value)?.iter().enumerate();
        Ok(kind.collect(items.map(|(at, &item)| self.unload(kind.item_at(at), item)).collect::<Result<_>>()?))
    }

    /// What `result` returned.
    #[inline]
    pub fn outcome(&mut self, value: Value) -> Result<Option<Outcome>> {
        let named =
            |outcome: &Outcome| value.text().is_some_and(|text| text.iter().copied().eq(outcome.name().chars()));
        if value.is(Tag::None) {
            return Ok(None);
        }
        if self.scores() {
            let points = self.stated_points(value)?;
            self.set_final_points(points);
            return Ok(Some(Outcome::of_score(points)));
        }
        match [Outcome::Win, Outcome::Loss, Outcome::Draw].into_iter().find(named) {
            None => fail_about(self, value, "was returned, but `result` must return WIN, LOSE, DRAW or None"),
            outcome => Ok(outcome),
        }
    }

    /// What `valid`, `wins` or `grundy` returned.
    #[inline]
    pub fn natural(&mut self, value: Value) -> Result<u64> {
        match value.int().map_or_else(|| u64::try_from(value.big()?).ok(), |n| u64::try_from(n).ok()) {
            Some(n) => Ok(n),
            None => fail_about(self, value, "was returned, but a Grundy value is an int from 0 to 2**64 - 1"),
        }
    }

    /// A copy of `value`, if it is plain data and not too large.
    pub fn data(&mut self, value: Value) -> Option<Data> {
        self.copy_data(value, &mut { LARGEST_DATA }, DEEPEST_DATA)
    }

    fn copy_data(&mut self, value: Value, left: &mut usize, depth: usize) -> Option<Data> {
        *left = left.checked_sub(1)?;
        let collection = match value.tag() {
            Tag::Tuple => Data::Tuple,
            Tag::List | Tag::Dict => Data::List,
            Tag::Set | Tag::FrozenSet => Data::Set,
            Tag::Range => return value.range().map(|range| Data::Range(range.start, range.stop, range.step)),
            _ => return constant(value).map(Data::Const),
        };
        let mut copy = |cx: &mut Self, item| cx.copy_data(item, left, depth.checked_sub(1)?);
        if let Some(dict) = value.dict() {
            let pairs = dict.entries().map(|(key, value)| copy(self, key).zip(copy(self, value)));
            let is_plain = matches!(dict.missing, crate::table::Missing::Fail);
            return pairs.collect::<Option<_>>().filter(|_| is_plain).map(Data::Dict);
        }
        iterator::all(self, value).ok()?.iter().map(|&item| copy(self, item)).collect::<Option<_>>().map(collection)
    }
}

fn constant(value: Value) -> Option<Const> {
    Some(match value.tag() {
        Tag::None => Const::None,
        Tag::Bool => Const::Bool(value.int()? != 0),
        Tag::Int => Const::Int(value.int()?),
        Tag::Big => Const::Big(Arc::new(value.big()?)),
        Tag::Float => Const::Float(value.float()?),
        Tag::Op => Const::Op(value.op()?),
        _ => Const::Str(String::from_iter(value.text().filter(|text| text.len() <= LARGEST_DATA)?).into()),
    })
}
