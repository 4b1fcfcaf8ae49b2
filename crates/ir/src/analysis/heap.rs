//! What lists, sets, dicts, iterators, functions and cells hold.
//!
//! All the objects that one operation makes are one [`Object`], whose contents are whatever is ever put in any of
//! them. Two objects become one when a value can be either (Steensgaard's analysis), so a change through one name is
//! seen through every other, and each variable has one type of items. An object that gets where nothing is known
//! becomes one with [`Object::UNKNOWN`].

use std::collections::HashMap;
use std::sync::Arc;

use cranelift_entity::{PrimaryMap, entity_impl};

use super::types::{Items, Type};
use crate::{Interval, Tag, Tags, Temp};

/// A type that has grown in this many passes is widened.
const PATIENCE: u8 = 2;
/// Limits on what one type spells out: strings, places of a record, types in all, and tuples within tuples.
const MOST_TEXTS: usize = 64;
const LONGEST_RECORD: usize = 16;
const LARGEST: usize = 200;
const DEEPEST: usize = 4;

/// Objects that may be the same. Values with different ones never share their contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Object(u32);
entity_impl!(Object);

impl Object {
    pub(super) const UNKNOWN: Self = Self(0);
}

/// A type that holds for a whole run, and grows from one pass over the program to the next.
#[derive(Clone, Default)]
pub(super) struct Slot {
    pub ty: Type,
    growths: u8,
    last_growth: u32,
}

/// A fact about an object, which is noted as soon as it may hold.
#[derive(Clone, Copy)]
pub(super) enum Trait {
    /// It changes after the module has run.
    Changed,
    Resized,
    /// It is a dict that is no counter.
    Plain,
    Counter,
    DefaultDict,
    /// It can be reached from a variable of the module, or from a function or generator that is a value.
    Lasting,
}

/// The two halves of an object's contents.
#[derive(Clone, Copy)]
pub(super) enum Half {
    /// The members of a set, and the keys of a dict.
    Keys,
    /// The items of a list or an iterator, the values of a dict, the results of a function, and what is in a cell.
    Values,
}

#[derive(Clone, Default)]
struct Contents {
    merged_into: Option<Object>,
    halves: [Slot; 2],
    traits: u8,
}

#[derive(Clone)]
pub(super) struct Heap {
    objects: PrimaryMap<Object, Contents>,
    /// The objects that each operation makes.
    sites: HashMap<(Temp, u8), Object>,
    pass: u32,
    has_grown: bool,
}

impl Heap {
    pub fn new() -> Self {
        let anything = || Slot { ty: Type::any(), ..Slot::default() };
        let unknown = Contents { merged_into: None, halves: [anything(), anything()], traits: u8::MAX };
        Self { objects: [unknown].into_iter().collect(), sites: HashMap::new(), pass: 1, has_grown: false }
    }

    /// Ends a pass, and says whether anything grew in it.
    pub fn end_pass(&mut self) -> bool {
        self.pass += 1;
        std::mem::take(&mut self.has_grown)
    }

    pub fn ask_for_another_pass(&mut self) {
        self.has_grown = true;
    }

    pub fn root(&self, mut object: Object) -> Object {
        while let Some(next) = self.objects[object].merged_into {
            object = next;
        }
        object
    }

    /// A new object, which holds nothing yet.
    pub fn fresh(&mut self, tags: impl Into<Tags>) -> Type {
        Type { object: self.objects.push(Contents::default()), ..Type::from(tags.into()) }
    }

    /// The object with this number among those that the definition of `temp` makes.
    pub fn made_at(&mut self, temp: Temp, number: u8, tags: impl Into<Tags>) -> Type {
        let object = *self.sites.entry((temp, number)).or_insert_with(|| self.objects.push(Contents::default()));
        Type { object, ..Type::from(tags.into()) }.tidied()
    }

    pub fn has(&self, ty: &Type, fact: Trait) -> bool {
        ty.may_be(Tags::OBJECT) && self.objects[self.root(ty.object)].traits >> fact as u8 & 1 == 1
    }

    pub fn note(&mut self, ty: &Type, fact: Trait) {
        if ty.may_be(Tags::OBJECT) && !self.has(ty, fact) {
            let root = self.root(ty.object);
            self.objects[root].traits |= 1 << fact as u8;
            self.has_grown |= !matches!(fact, Trait::Changed | Trait::Lasting);
        }
    }

    pub fn read(&self, ty: &Type, half: Half) -> Type {
        if ty.may_be(Tags::OBJECT) {
            self.objects[self.root(ty.object)].halves[half as usize].ty.clone()
        } else {
            Type::NEVER
        }
    }

    pub fn write(&mut self, ty: &Type, half: Half, new: &Type) {
        if !ty.may_be(Tags::OBJECT) {
            return;
        }
        // Growing the slot can merge its object with another, or write to it.
        loop {
            let root = self.root(ty.object);
            let before = self.objects[root].halves[half as usize].clone();
            let mut slot = before.clone();
            self.grow(&mut slot, new);
            if self.root(root) == root && self.objects[root].halves[half as usize].ty == before.ty {
                return self.objects[root].halves[half as usize] = slot;
            }
        }
    }

    pub fn grow(&mut self, slot: &mut Slot, new: &Type) {
        let grown = self.combine(&slot.ty, new, slot.growths > PATIENCE);
        if grown != slot.ty {
            slot.growths = slot.growths.saturating_add((slot.last_growth != self.pass).into());
            (slot.ty, slot.last_growth, self.has_grown) = (grown, self.pass, true);
        }
    }

    fn unite(&mut self, a: Object, b: Object) {
        let (a, b) = (self.root(a), self.root(b));
        if a == b {
            return;
        }
        let (kept, gone) = (a.min(b), a.max(b));
        let gone =
            std::mem::replace(&mut self.objects[gone], Contents { merged_into: Some(kept), ..Contents::default() });
        self.objects[kept].traits |= gone.traits;
        self.has_grown = true;
        let both = Type { object: kept, ..Tag::Dict.into() };
        for (half, slot) in [Half::Keys, Half::Values].into_iter().zip(gone.halves) {
            stacker::maybe_grow(64 << 10, 1 << 20, || self.write(&both, half, &slot.ty));
        }
    }

    /// Gives up knowing anything of the objects in a value.
    pub fn lose(&mut self, ty: &Type) {
        self.unite(ty.object, Object::UNKNOWN);
        ty.items.iter().flat_map(|items| items.types()).for_each(|item| self.lose(item));
    }

    pub fn join(&mut self, a: &Type, b: &Type) -> Type {
        self.combine(a, b, false)
    }

    pub fn join_all<'t>(&mut self, types: impl IntoIterator<Item = &'t Type>) -> Type {
        // The rows of a table are one type many times over.
        let mut last = None;
        let is_new = |&ty: &&'t Type| last.replace(ty).is_none_or(|last| last != ty);
        types.into_iter().filter(is_new).fold(Type::NEVER, |all, ty| self.join(&all, ty))
    }

    /// A type that holds both. It is equal to `a` if that holds `b`.
    pub fn combine(&mut self, a: &Type, b: &Type, widens: bool) -> Type {
        if a.is_never() || b.is_never() {
            return if b.is_never() { a } else { b }.clone();
        }
        if a.tags == b.tags && a.tags == Tag::Int.into() && !widens {
            return Type::integer(a.values.join(b.values));
        }
        let hull = if widens { Interval::widen } else { Interval::join };
        let only = |tags: Tags| [(a, b), (b, a)].into_iter().find(|(_, other)| !other.may_be(tags)).map(|pair| pair.0);
        let object = only(Tags::OBJECT).map_or(a.object, |one| one.object);
        if only(Tags::OBJECT).is_none() {
            self.unite(a.object, b.object);
        }
        let items = match only(Tags::FIXED) {
            Some(one) => one.items.clone(),
            None => self.combine_items(a, b, widens),
        };
        let texts = match only(Tag::Str.into()) {
            Some(one) => one.texts.clone(),
            None => match a.texts.as_ref().zip(b.texts.as_ref()) {
                Some((ours, theirs)) if theirs.iter().all(|text| ours.contains(text)) => Some(ours.clone()),
                both => both.and_then(|(ours, theirs)| few_texts(ours.iter().chain(&**theirs).cloned())),
            },
        };
        let (values, length) = (hull(a.values, b.values), hull(a.length, b.length));
        let witness = a.witness.clone().filter(|_| a.witness == b.witness);
        Type { tags: a.tags | b.tags, values, length, texts, items, object, witness }.tidied()
    }

    fn combine_items(&mut self, a: &Type, b: &Type, widens: bool) -> Option<Arc<Items>> {
        let Some((ours, theirs)) = a.items.as_ref().zip(b.items.as_ref()) else {
            [a, b]
                .into_iter()
                .flat_map(|ty| &ty.items)
                .flat_map(|items| items.types())
                .for_each(|item| self.lose(item));
            return None;
        };
        Some(match (&**ours, &**theirs) {
            _ if Arc::ptr_eq(ours, theirs) => ours.clone(),
            (Items::Record(ours), Items::Record(theirs)) if ours.len() == theirs.len() => {
                Items::Record(ours.iter().zip(theirs).map(|(a, b)| self.combine(a, b, widens)).collect()).into()
            }
            _ => {
                let (ours, theirs) = (self.join_all(ours.types()), self.join_all(theirs.types()));
                Items::Each(self.combine(&ours, &theirs, widens)).into()
            }
        })
    }

    /// A tuple or a split with just these items.
    pub fn record(&mut self, tag: Tag, items: Vec<Type>) -> Type {
        let length = Interval::exactly(items.len() as i64);
        let ty = Type { items: Some(Items::Record(items).into()), ..Type::from(tag).sized(length) };
        let (items, (size, depth)) = (ty.record().unwrap_or_default(), ty.size_and_depth());
        if items.len() <= LONGEST_RECORD && size <= LARGEST && depth <= DEEPEST {
            return ty;
        }
        let item = self.join_all(items);
        self.row(tag, item, length)
    }

    /// A tuple, split, range or tree whose items are all of one type.
    pub fn row(&mut self, tag: Tag, item: Type, length: Interval) -> Type {
        let (ty, (size, depth)) = (Type::from(tag).sized(length), item.size_and_depth());
        if size < LARGEST && depth < DEEPEST {
            return Type { items: Some(Items::Each(item).into()), ..ty }.tidied();
        }
        self.lose(&item);
        ty
    }

    /// The types that together hold what looping over a value gives, or the labels of a tree.
    pub fn item_types(&self, of: &Type) -> Vec<Type> {
        let mut types = Vec::new();
        if of.may_be(Tags::FIXED) {
            types.extend(of.items.as_ref().map_or(vec![Type::any()], |items| items.types().to_vec()));
        }
        if of.may_be(Tag::Str) {
            let letters = |texts: &[Arc<str>]| {
                few_texts(texts.iter().flat_map(|text| text.chars()).map(|letter| letter.to_string().into()))
            };
            types.push(Type { texts: of.texts().and_then(letters), ..Type::text(Interval::exactly(1)) }.tidied());
        }
        types.push(self.read(&of.only(Tags::TABLE), Half::Keys));
        types.push(self.read(&of.only(Tags::of(&[Tag::List, Tag::Deque, Tag::View, Tag::Iterator])), Half::Values));
        types
    }

    pub fn item(&mut self, of: &Type) -> Type {
        let types = self.item_types(of);
        self.join_all(&types)
    }

    /// What `len` can give.
    pub fn length(&self, of: &Type) -> Interval {
        match of {
            _ if of.may_be(Tag::Range) => Interval::new(0, i64::MAX),
            _ if self.has(of, Trait::Resized) || !of.must_be(Tags::SIZED) => Interval::LENGTH,
            _ => of.length,
        }
    }

    /// Every object that a value is or holds, at any depth.
    pub fn reachable(&self, from: &Type) -> Vec<Type> {
        let (mut found, mut waiting) = (Vec::<Type>::new(), vec![from]);
        while let Some(ty) = waiting.pop() {
            let (root, anything) = (self.root(ty.object), &self.objects[Object::UNKNOWN].halves[0].ty);
            let is_new = !found.iter().any(|seen| seen.object == root && ty.only(Tags::OBJECT).must_be(seen.tags));
            if !is_new && std::ptr::eq(ty, anything) {
                continue;
            }
            match &ty.items {
                Some(items) => waiting.extend(items.types()),
                None => waiting.extend(ty.may_be(Tags::FIXED).then_some(anything)),
            }
            if ty.may_be(Tags::OBJECT) && is_new {
                found.push(Type { object: root, ..ty.tags.only(Tags::OBJECT).into() });
                waiting.extend(self.objects[root].halves.iter().map(|slot| &slot.ty));
            }
        }
        found
    }
}

fn few_texts(texts: impl Iterator<Item = Arc<str>>) -> Option<Arc<[Arc<str>]>> {
    let distinct: std::collections::BTreeSet<_> = texts.collect();
    (distinct.len() <= MOST_TEXTS).then(|| distinct.into_iter().collect())
}
