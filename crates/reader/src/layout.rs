//! How the fields of a position become the integer words that formulas speak of.

use std::ops::Range;

use lastmove_game::{Field, Kind, Position, Tree, Value};
use lastmove_ir::{Entry, GlobalId, Program};
use lastmove_terms::{Formula, Term, tree_shape};

use crate::Obstacle;
use crate::interpreter::board_variables;

/// An integer or a truth value is one word, and a record is the words of its items. A tree is its size and its
/// root's degree. A sequence of integers, or a string, is one word: its length. To a proof about one heap at a time,
/// that word is the heap.
#[derive(Clone, Debug, PartialEq)]
pub struct WordLayout {
    pub fields: Vec<Field>,
    /// The Python for each word.
    pub names: Vec<String>,
    /// What holds of the words of every position, by its type.
    pub shape: Formula,
    /// Whether `shape` also bounds the words, so that a loop whose numbers grow fast has a last round.
    pub is_bounded: bool,
    pub sequence: Option<SequenceField>,
    /// The first word of the tree.
    pub tree: Option<usize>,
    /// Whether the tree is read as the list of its root's children, whose items are the values that a recursive
    /// function has there.
    pub by_branches: bool,
    /// The integers that `start` stores. To the rules of play they are the last words, which no move changes.
    /// `start` itself has no words for them.
    pub board: Vec<GlobalId>,
}

/// Which field is the sequence, and which word stands for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SequenceField {
    pub field: usize,
    pub word: usize,
}

impl WordLayout {
    pub fn new(fields: &[Field]) -> Result<Self, Obstacle> {
        let mut layout = Self {
            fields: fields.to_vec(),
            names: Vec::new(),
            shape: Formula::TRUE,
            is_bounded: false,
            sequence: None,
            tree: None,
            by_branches: false,
            board: Vec::new(),
        };
        for (at, field) in fields.iter().enumerate() {
            let (word, alone) = (layout.names.len(), layout.sequence.is_none() && layout.tree.is_none());
            let name = &field.name;
            if alone && [Kind::Heaps, Kind::Str, Kind::Sequence(Box::new(Kind::Int))].contains(&field.kind) {
                layout.sequence = Some(SequenceField { field: at, word });
                layout.names.push(format!("len({name})"));
                layout.know(Formula::ge(Term::field(word), 0));
            } else if alone && field.kind == Kind::Tree {
                layout.tree = Some(word);
                layout.names.extend([format!("len({name})"), format!("{name}.degree({name}.root)")]);
                layout.know(tree_shape(&Term::field(word), &Term::field(word + 1)));
            } else if !layout.add_plain(name.clone(), &field.kind) {
                let reason = format!("the prover cannot reason about the field `{name}: {}`", field.kind);
                return Err(Obstacle::because(reason));
            }
        }
        Ok(layout)
    }

    /// The layout of what `entry` takes, with the board if it makes that or plays on it.
    pub fn of(program: &Program, entry: Entry) -> Result<Self, Obstacle> {
        let mut layout = Self::new(program.parameters(entry))?;
        if matches!(entry, Entry::Start | Entry::Moves | Entry::Result) {
            layout.board = board_variables(program);
        }
        if entry != Entry::Start {
            layout.names.extend(layout.board.iter().map(|id| program.globals[id.index()].name.clone()));
        }
        Ok(layout)
    }

    /// The type of the sequence, if there is one.
    pub fn sequence_kind(&self) -> Option<&Kind> {
        self.sequence.map(|sequence| &self.fields[sequence.field].kind)
    }

    /// How many words of a position are not the board's.
    pub fn own_words(&self) -> usize {
        self.names.len() - self.board.len()
    }

    /// The layout of the positions whose words all lie in `0..limit`.
    #[must_use]
    pub fn below(mut self, limit: i128) -> Self {
        for word in (0..self.names.len()).map(Term::field) {
            self.know(Formula::ge(&word, 0) & Formula::lt(word, limit));
        }
        Self { is_bounded: true, ..self }
    }

    fn know(&mut self, fact: Formula) {
        self.shape = self.shape.clone() & fact;
    }

    fn add_plain(&mut self, name: String, kind: &Kind) -> bool {
        let word = Term::field(self.names.len());
        match kind {
            Kind::Int => {}
            Kind::Bool => self.know(Formula::ge(&word, 0) & Formula::le(word, 1)),
            Kind::Record(items) => {
                return items.iter().enumerate().all(|(at, item)| self.add_plain(format!("{name}[{at}]"), item));
            }
            _ => return false,
        }
        self.names.push(name);
        true
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.names.len()
    }

    pub fn terms(&self) -> Vec<Term> {
        self.indices().map(Term::field).collect()
    }

    /// The words of a position, once for each item of its sequence if it has one. A position does not
    /// know its board, so there are none unless the words of that are given.
    pub fn parts(&self, position: &Position, board: &[i128]) -> Option<Vec<Vec<i128>>> {
        fn push(value: &Value, words: &mut Vec<i128>) -> Option<()> {
            match value {
                Value::Tree(tree) => words.extend([tree.size() as i128, tree.root_degree() as i128]),
                Value::Tuple(items) => items.iter().try_for_each(|item| push(item, words))?,
                _ => words.push(value.word()?.into()),
            }
            Some(())
        }
        let words = |replaced: Option<(usize, &Value)>| {
            let mut words = Vec::new();
            for (at, value) in position.iter().enumerate() {
                push(replaced.filter(|item| item.0 == at).map_or(value, |item| item.1), &mut words)?;
            }
            words.extend_from_slice(board);
            (words.len() == self.names.len()).then_some(words)
        };
        match self.sequence {
            None => Some(vec![words(None)?]),
            Some(SequenceField { field: at, .. }) => match position.get(at)? {
                Value::Tuple(items) => items.iter().map(|item| words(Some((at, item)))).collect(),
                _ => None,
            },
        }
    }

    /// A position with these words: a sequence has one item, and a tree is paths that hang from the root.
    pub fn position(&self, words: &[i128]) -> Option<Position> {
        fn take(kind: &Kind, words: &mut dyn Iterator<Item = &i128>) -> Option<Value> {
            let mut word = || i64::try_from(*words.next()?).ok();
            Some(match kind {
                Kind::Bool => Value::Bool(word()? != 0),
                Kind::Heaps | Kind::Sequence(_) => Value::ints([word()?]),
                Kind::Tree => {
                    let (size, degree) = (u32::try_from(word()?).ok()?, u32::try_from(word()?).ok()?);
                    let parents = (0..size).map(|node| if node <= degree { 0 } else { node - 1 });
                    Value::Tree((1..1 << 20).contains(&size).then(|| Tree::from_parents(parents.collect(), None))?)
                }
                Kind::Record(items) => Value::Tuple(items.iter().map(|item| take(item, words)).collect::<Option<_>>()?),
                _ => Value::Int(word()?),
            })
        }
        let mut words = words.iter();
        self.fields.iter().map(|field| take(&field.kind, &mut words)).collect::<Option<_>>().map(Position)
    }
}
