//! Yielded moves. A move of integers is written straight into the caller's list, with no call and no allocation.

use std::collections::{HashMap, HashSet};

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::Variable;
use lastmove_game::{Kind, are_words};
use lastmove_ir::{Atom, Const, Expr, Function, Op, Stmt, Tags, Temp, walk};
use lastmove_runtime::{Service, Status, Tag, Value, WIDEST_MOVE, offsets};

use crate::emitter::{Emitter, Operand, Result, VALUE_SIZE, Word};

/// The list of moves, while it is kept in registers.
#[derive(Clone, Copy)]
pub struct Words {
    next: Variable,
    room: Variable,
    /// Each move begins with its number of parts.
    counted: bool,
}

impl Words {
    /// Each variable, and where the runtime keeps it.
    fn places(self) -> [(Variable, i32); 2] {
        [(self.next, offsets::NEXT_WORD), (self.room, offsets::ROOM)]
    }
}

impl<'a> Emitter<'a> {
    /// Prepares the entry `moves`. Tuples, splits, gains and sums that are only yielded are put off until the yield, which
    /// seldom needs to build them.
    pub fn defer_moves(&mut self, function: &'a Function) {
        let (mut uses, mut definitions, mut wanted) = (HashMap::new(), HashMap::new(), Vec::new());
        walk(&function.body, &mut |stmt| {
            for atom in stmt.atoms() {
                if let Atom::Temp(temp) = atom {
                    *uses.entry(temp).or_insert(0) += 1;
                }
            }
            match stmt {
                Stmt::Let(temp, Expr::Op(op, atoms), span) => _ = definitions.insert(temp, (*op, &atoms[..], *span)),
                Stmt::Yield(atom, _) => wanted.push((atom, atom)),
                _ => {}
            }
        });
        let mut unchanged = HashSet::new();
        self.find_unchanged_lists(&function.body, &mut unchanged);
        walk(&function.body, &mut |stmt| {
            stmt.blocks().into_iter().for_each(|block| self.find_unchanged_lists(block, &mut unchanged));
        });
        while let Some((atom, yielded)) = wanted.pop() {
            let Atom::Temp(temp) = atom else { continue };
            let Some(&(op, atoms, span)) = definitions.get(temp).filter(|_| uses[temp] == 1) else { continue };
            let all = |tag: Tag| atoms.iter().all(|atom| self.tags(atom).single() == Some(tag));
            if matches!(op, Op::Tuple | Op::Split | Op::Gain) || op == Op::Add && (all(Tag::Tuple) || all(Tag::Str)) {
                self.state.deferred.insert(*temp, (op, atoms, span));
                wanted.extend(atoms.iter().map(|atom| (atom, yielded)));
            } else if yielded.temp().is_some_and(|yielded| unchanged.contains(&(*temp, yielded))) {
                self.state.deferred.insert(*temp, (Op::Seal, atoms, span));
            }
        }
    }

    /// Finds each `tuple(list)` whose list cannot change until the next yield has been read, with what that yields.
    /// Such a tuple needs no copy.
    fn find_unchanged_lists(&self, block: &[Stmt], found: &mut HashSet<(Temp, Temp)>) {
        let is_number = |atom: &Atom| self.tags(atom).must_be(Tags::INTEGER);
        let is_list = |atoms: &[Atom]| matches!(atoms, [list] if self.tags(list).single() == Some(Tag::List));
        let mut tuples = Vec::new();
        for stmt in block {
            match stmt {
                Stmt::Let(temp, Expr::Op(Op::ToTuple, atoms), _) if is_list(atoms) => tuples.push(*temp),
                Stmt::Let(_, Expr::Load(_) | Expr::Op(Op::Tuple | Op::Split | Op::Gain, _), _) => {}
                Stmt::Let(_, Expr::Op(_, atoms), _) if atoms.iter().all(is_number) => {}
                Stmt::Yield(Atom::Temp(yielded), _) if !tuples.is_empty() => {
                    // Reading a move runs any generator that is in it.
                    let objects = self.types.objects_within(self.types.temp(*yielded));
                    if !objects.iter().any(|object| object.may_be(Tag::Iterator)) {
                        found.extend(tuples.iter().map(|&tuple| (tuple, *yielded)));
                    }
                    tuples.clear();
                }
                _ => tuples.clear(),
            }
        }
    }

    /// Prepares to write the list of moves.
    pub fn begin_moves(&mut self, splits: bool) {
        if are_words(&self.program.fields) {
            let [next, room] = [(); 2].map(|()| self.b.declare_var(I64));
            self.state.words = Some(Words { next, room, counted: splits || self.program.scores });
            self.borrow_words();
        }
    }

    /// Takes over the list from the runtime.
    fn borrow_words(&mut self) {
        for (variable, offset) in self.state.words.into_iter().flat_map(Words::places) {
            let word = self.load(self.context, offset);
            self.b.def_var(variable, word);
        }
    }

    /// Tells the runtime how far the list has been written.
    pub fn hand_back_words(&mut self) {
        for (variable, offset) in self.state.words.into_iter().flat_map(Words::places) {
            let word = self.b.use_var(variable);
            self.store(word, self.context, offset);
        }
    }

    /// The operands of `atom`, if it is a deferred `op`.
    fn deferred(&self, op: Op, atom: &Atom) -> Option<&'a [Atom]> {
        let Atom::Temp(temp) = atom else { return None };
        self.state.deferred.get(temp).filter(|deferred| deferred.0 == op).map(|deferred| deferred.1)
    }

    /// The leaves of a tree of deferred `op`s, in order.
    fn flatten(&self, op: Op, atom: &'a Atom) -> Vec<&'a Atom> {
        let (mut leaves, mut waiting) = (Vec::new(), vec![atom]);
        while let Some(atom) = waiting.pop() {
            match self.deferred(op, atom) {
                Some(operands) => waiting.extend(operands.iter().rev()),
                None => leaves.push(atom),
            }
        }
        leaves
    }

    /// The fields of each part of the move, one after another, if they are in plain sight and can be words.
    pub fn fields_in_sight(&self, yielded: &'a Atom) -> Option<Vec<&'a Atom>> {
        let (count, parts) = (self.program.fields.len(), self.flatten(Op::Split, yielded));
        let fields_of = |part: &'a Atom| match count {
            1 => Some(std::slice::from_ref(part)),
            _ => self.deferred(Op::Tuple, part).filter(|fields| fields.len() == count),
        };
        let fields: Vec<_> =
            parts.iter().copied().map(fields_of).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect();
        let are_words = fields.iter().all(|field| self.tags(field).may_be(Tags::WORD));
        (are_words && parts.len() <= WIDEST_MOVE).then_some(fields)
    }

    pub fn add_move(&mut self, yielded: &'a Atom) -> Result {
        let (points, position) = match self.deferred(Op::Gain, yielded) {
            Some([points, position @ ..]) => (points, position.first()),
            _ => (&Atom::Const(Const::Int(0)), Some(yielded)),
        };
        // `start` yields too, but only `moves` takes words in registers.
        let takes_words = self.state.words.is_some() || self.state.table.is_some();
        let in_words = takes_words && self.tags(points).may_be(Tags::WORD);
        let atoms = position.map_or(Some(Vec::new()), |position| self.fields_in_sight(position)).filter(|_| in_words);
        let stored = position.filter(|&position| in_words && atoms.is_none() && self.may_be_stored_position(position));
        if atoms.is_none() && stored.is_none() {
            if self.bail().is_some() {
                self.give_up();
                return Ok(());
            }
            return self.hand_over_move(yielded).map(drop);
        }
        let (atoms, points) = (atoms.unwrap_or_default(), self.atom(points)?);
        let stored = stored.map(|tuple| self.atom(tuple)).transpose()?;
        let fields = atoms.iter().map(|field| self.atom(field)).collect::<Result<Vec<_>>>()?;
        let inline = |this: &mut Self| {
            let fields = stored.map_or(fields, |tuple| this.stored_fields(tuple));
            let (points, words) = (this.require(points, Tags::WORD), this.field_words(&fields));
            match this.state.table {
                Some(table) => {
                    let before = table.fields.iter().cycle().take(words.len()).enumerate();
                    let are_kept = before.map(|(at, &field)| atoms.get(at) == Some(&&Atom::Temp(field)));
                    this.count_move(table, points, &Vec::from_iter(are_kept), &words);
                }
                None => this.write_words(this.state.words?, points.data, &words),
            }
            Some(this.literal(Value::NONE, Tag::None.into()))
        };
        self.guarded(Tag::None.into(), inline, |this| this.hand_over_move(yielded)).map(drop)
    }

    /// Whether it may be a tuple of the fields that was made elsewhere, as in a list of each position's moves.
    fn may_be_stored_position(&self, position: &Atom) -> bool {
        let is_deferred = position.temp().is_some_and(|temp| self.state.deferred.contains_key(&temp));
        self.program.fields.len() > 1 && self.tags(position).may_be(Tag::Tuple) && !is_deferred
    }

    /// The items of such a tuple. Any other value is left to the runtime.
    fn stored_fields(&mut self, tuple: Operand) -> Vec<Operand> {
        let count = self.program.fields.len() as i32;
        let head = i64::from(count) << Value::LENGTH_SHIFT | Tag::Tuple as i64;
        let is_other = self.b.ins().icmp_imm_u(IntCC::NotEqual, tuple.head, head);
        self.give_up_if(is_other);
        (0..count).map(|at| self.load_item(tuple.data, at * VALUE_SIZE, Tags::ANY)).collect()
    }

    /// The word of each field of each part. Any other value is left to the runtime.
    fn field_words(&mut self, fields: &[Operand]) -> Vec<Word> {
        let mut words = Vec::new();
        for (&value, field) in fields.iter().zip(self.program.fields.iter().cycle()) {
            let value = self.require(value, Tags::WORD);
            if field.kind == Kind::Bool && value.ty.may_be(Tag::Int) {
                let is_no_bool = self.b.ins().icmp_imm_u(IntCC::UnsignedGreaterThan, value.data, 1);
                self.give_up_if(is_no_bool);
            }
            words.push(value.data);
        }
        words
    }

    /// Writes a move to the list, where that is not kept in registers.
    pub fn write_words_through(&mut self, splits: bool, points: Word, fields: &[Word]) {
        self.begin_moves(splits);
        self.state.words.into_iter().for_each(|words| self.write_words(words, points, fields));
        self.hand_back_words();
        self.state.words = None;
    }

    fn write_words(&mut self, Words { next, room, counted }: Words, points: Word, fields: &[Word]) {
        let mut words = Vec::from_iter(counted.then(|| self.int((fields.len() / self.program.fields.len()) as i64)));
        words.extend(self.program.scores.then_some(points));
        words.extend(fields);
        let (address, left) = (self.b.use_var(next), self.b.use_var(room));
        let is_full = self.b.ins().icmp_imm_u(IntCC::Equal, left, 0);
        match self.state.table {
            // A call here would cost the table's loop its registers. The ordinary call that follows makes room.
            Some(_) => self.cut_if(is_full),
            None => self.give_up_if(is_full),
        }
        words.iter().zip((0..).step_by(8)).for_each(|(&word, offset)| self.store(word, address, offset));
        let (address, left) =
            (self.b.ins().iadd_imm_u(address, 8 * words.len() as i64), self.b.ins().iadd_imm_s(left, -1));
        self.b.def_var(next, address);
        self.b.def_var(room, left);
    }

    /// Ends the function at a `yield`, where the module's data is whole, if `condition` is not zero.
    pub fn cut_if(&mut self, condition: Word) {
        if let Some(bail) = self.bail() {
            return self.branch_if(condition, bail);
        }
        let (cut, next) = (self.cold_block(), self.next_block());
        self.b.ins().brif(condition, cut, &[], next, &[]);
        self.enter(cut);
        self.set_flag(offsets::MID_CHANGE, false);
        self.fail(Status::Cut);
        self.enter(next);
    }

    fn hand_over_move(&mut self, yielded: &'a Atom) -> Result<Operand> {
        let pieces =
            self.flatten(Op::Add, yielded).into_iter().map(|piece| self.atom(piece)).collect::<Result<Vec<_>>>()?;
        self.hand_back_words();
        if let Some(table) = self.state.table {
            self.note_listed_move(table);
        }
        let service =
            if pieces[0].ty.must_be(Tags::of(&[Tag::Tuple, Tag::Str])) { Service::JoinedMove } else { Service::Move };
        let none = self.native(service.native(), &pieces, Tag::None.into());
        self.borrow_words();
        Ok(none)
    }
}
