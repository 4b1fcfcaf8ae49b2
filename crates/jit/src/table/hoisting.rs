//! Takes checks out of a counted loop.
//!
//! In `for k in range(1, a + 1): yield a - k, b`, the position must lie in the table. But `a - k` only falls, so it is
//! on its axis in every round if it is in the first and in the last. The check is made for those two, before the loop.
//!
//! That a word moves one way is known from its *slope*: by how much it can change from one round to the next. The
//! counter's is 1 or -1, and that of a word from before the loop is 0. A load from the rules' data at a fixed address is
//! fixed too, since a [lean](super::lean) pass changes none. Loads and checks leave the loop in their order, so each is
//! still guarded by the checks before it.

use std::collections::HashMap;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::{Block, Function, Inst, InstBuilder, InstructionData, Opcode};
use cranelift_frontend::FunctionBuilder;
use lastmove_ir::Interval;

use crate::emitter::Word;

/// With this and at most 2^31 rounds, no word goes all the way round 64 bits.
const STEEPEST: i64 = 1 << 30;

/// A loop that is being written.
pub struct Hoisting {
    /// The loop's blocks are this one, and all that are made after it.
    head: Block,
    counter: Word,
    /// `None` for a word that may go both ways.
    slopes: HashMap<Word, Option<Interval>>,
    taken: Vec<Taken>,
}

/// What is done before the loop, and not in it.
#[derive(Clone, Copy)]
enum Taken {
    Word(Word),
    /// The condition has this truth in the first round and in the last.
    Check(Word, bool),
    /// One of the words is the greater in both rounds.
    Apart([Word; 2]),
}

fn fixed() -> Interval {
    Interval::exactly(0)
}

fn one_way(slope: Interval) -> Option<Interval> {
    let ways = [Interval::new(0, STEEPEST), Interval::new(-STEEPEST, 0)];
    ways.into_iter().any(|way| slope.is_within(way)).then_some(slope)
}

fn definition(function: &Function, word: Word) -> Option<Inst> {
    function.dfg.value_def(function.dfg.resolve_aliases(word)).inst()
}

pub fn constant(function: &Function, word: Word) -> Option<i64> {
    match function.dfg.insts[definition(function, word)?] {
        InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } => Some(imm.bits()),
        _ => None,
    }
}

/// By how much `word` is greater than `base`, if it is plainly their sum or difference with a constant.
pub fn offset(function: &Function, word: Word, base: Word) -> Option<i64> {
    let inst = definition(function, word)?;
    let &[a, b] = function.dfg.inst_args(inst) else { return None };
    let amount = constant(function, b).filter(|_| function.dfg.resolve_aliases(a) == base)?;
    match function.dfg.insts[inst].opcode() {
        Opcode::Iadd | Opcode::SaddOverflow => Some(amount),
        Opcode::Isub | Opcode::SsubOverflow => amount.checked_neg(),
        _ => None,
    }
}

/// Whether the condition compares some bits of a word with a constant.
pub fn is_test_of_bits(function: &Function, condition: Word) -> bool {
    let Some((_, [bits, other])) = comparison(function, condition) else { return false };
    let is_and = definition(function, bits).is_some_and(|inst| function.dfg.insts[inst].opcode() == Opcode::Band);
    is_and && constant(function, other).is_some()
}

/// The comparison that is true exactly where `condition` is not zero.
fn comparison(function: &Function, condition: Word) -> Option<(IntCC, [Word; 2])> {
    match function.dfg.insts[definition(function, condition)?] {
        InstructionData::Unary { opcode: Opcode::Uextend, arg } => comparison(function, arg),
        InstructionData::IntCompare { cond, args: [a, b], .. } => {
            match (cond, comparison(function, a).filter(|_| constant(function, b) == Some(0))) {
                (IntCC::NotEqual, Some(inner)) => Some(inner),
                (IntCC::Equal, Some((inner, words))) => Some((inner.complement(), words)),
                _ => Some((cond, [a, b])),
            }
        }
        _ => None,
    }
}

impl Hoisting {
    /// `counter` is a parameter of `head`, and changes by `step` in each round.
    pub fn new(head: Block, counter: Word, step: i64) -> Self {
        Self { head, counter, slopes: HashMap::from([(counter, Some(Interval::exactly(step)))]), taken: Vec::new() }
    }

    /// Takes out a load that every round makes, if its address is fixed.
    pub fn take_load(&mut self, function: &Function, loaded: Word, address: Word) {
        if self.is_fixed(function, address) {
            self.slopes.insert(loaded, Some(fixed()));
            self.take_word(loaded);
        }
    }

    /// Whether the word is the same in every round.
    pub fn is_fixed(&mut self, function: &Function, word: Word) -> bool {
        self.slope(function, word) == Some(fixed())
    }

    /// Has a fixed word computed before the loop, so that it can be used there.
    pub fn take_word(&mut self, word: Word) {
        self.taken.push(Taken::Word(word));
    }

    /// Takes on the check that `condition` has this `truth` in every round, if the two ends can tell.
    pub fn take_check(&mut self, function: &Function, condition: Word, truth: bool) -> bool {
        let check = self.check(function, condition, truth);
        self.taken.extend(check);
        check.is_some()
    }

    /// The truth that `condition` has in all rounds but a few, if it asks whether a moving word is at one place.
    pub fn usual_truth(&mut self, function: &Function, condition: Word) -> Option<bool> {
        let (kind @ (IntCC::Equal | IntCC::NotEqual), words) = comparison(function, condition)? else { return None };
        (self.gap(function, words)? != fixed()).then_some(kind == IntCC::NotEqual)
    }

    fn check(&mut self, function: &Function, condition: Word, truth: bool) -> Option<Taken> {
        use IntCC::*;
        let at_both_ends = Taken::Check(condition, truth);
        if self.is_fixed(function, condition) {
            return Some(at_both_ends);
        }
        let Some((kind, words)) = comparison(function, condition) else {
            let &[result, overflows] = function.dfg.inst_results(definition(function, condition)?) else { return None };
            return self.slope(function, result).filter(|_| condition == overflows && !truth).map(|_| at_both_ends);
        };
        self.gap(function, words)?;
        match if truth { kind } else { kind.complement() } {
            SignedLessThan | SignedLessThanOrEqual | SignedGreaterThan | SignedGreaterThanOrEqual => Some(at_both_ends),
            // The bound is a length or a constant, so the words below it are one stretch.
            UnsignedLessThan | UnsignedLessThanOrEqual => {
                (self.slope(function, words[1])? == fixed()).then_some(at_both_ends)
            }
            NotEqual => Some(Taken::Apart(words)),
            _ => None,
        }
    }

    /// The slope of the difference of two words.
    fn gap(&mut self, function: &Function, [a, b]: [Word; 2]) -> Option<Interval> {
        one_way(self.slope(function, a)?.minus(self.slope(function, b)?))
    }

    fn slope(&mut self, function: &Function, word: Word) -> Option<Interval> {
        let word = function.dfg.resolve_aliases(word);
        if let Some(&known) = self.slopes.get(&word) {
            return known;
        }
        let slope = match definition(function, word) {
            _ if !self.holds(function, word) => Some(fixed()),
            Some(inst) => self.slope_of_result(function, inst, word).and_then(one_way),
            None => None,
        };
        self.slopes.insert(word, slope);
        slope
    }

    fn slope_of_result(&mut self, function: &Function, inst: Inst, result: Word) -> Option<Interval> {
        use Opcode::*;
        let (opcode, operands) = (function.dfg.insts[inst].opcode(), function.dfg.inst_args(inst));
        let factor = operands.get(1).and_then(|&operand| constant(function, operand));
        let is_pure = !(opcode.can_load() || opcode.can_trap() || opcode.is_call() || opcode.other_side_effects());
        let is_unchanging = function.dfg.insts[inst].memflags_data(&function.dfg).is_some_and(|flags| flags.can_move());
        if !(is_pure || is_unchanging || matches!((opcode, factor), (Udiv | Urem, Some(1..)))) {
            return None;
        }
        let slopes: Vec<_> = operands.iter().map(|&operand| self.slope(function, operand)).collect::<Option<_>>()?;
        if slopes.iter().all(|&slope| slope == fixed()) {
            return Some(fixed());
        }
        let divided = |slope: Interval, divisor: i64| {
            let down = |slope: Interval| slope.floor_div(Interval::exactly(divisor));
            down(slope).join(down(slope.negated()).negated())
        };
        Some(match (opcode, &slopes[..], factor) {
            _ if result != function.dfg.first_result(inst) => return None,
            (Iadd | SaddOverflow, &[a, b], _) => a.plus(b),
            (Isub | SsubOverflow, &[a, b], _) => a.minus(b),
            (Ineg, &[a], _) => a.negated(),
            (Smin | Smax, &[a, b], _) => a.join(b),
            (Imul | SmulOverflow, &[a, _], Some(factor)) => a.times(Interval::exactly(factor)),
            (Imul | SmulOverflow, &[_, b], None) => b.times(Interval::exactly(constant(function, operands[0])?)),
            (Ishl, &[a, _], Some(count @ 0..30)) => a.times(Interval::exactly(1 << count)),
            (Sshr, &[a, _], Some(count @ 0..63)) => divided(a, 1 << count),
            // Only natural numbers are divided so.
            (Udiv, &[a, _], Some(divisor)) => divided(a, divisor),
            _ => return None,
        })
    }

    /// Whether the word is defined in the loop.
    fn holds(&self, function: &Function, word: Word) -> bool {
        let block = match definition(function, word) {
            Some(inst) => function.layout.inst_block(inst),
            None => Some(function.dfg.value_def(word).unwrap_block()),
        };
        block >= Some(self.head)
    }

    /// Writes all that has been taken out, for a loop whose counter has these `ends`. `fail_if` is given each condition
    /// under which the loop must not run, and must leave the builder where the code goes on.
    pub fn write(self, b: &mut FunctionBuilder, ends: [Word; 2], mut fail_if: impl FnMut(&mut FunctionBuilder, Word)) {
        let mut rounds = ends.map(|end| HashMap::from([(self.counter, end)]));
        let mut moved = HashMap::new();
        for &taken in &self.taken {
            let mut at_ends = |b: &mut _, word| rounds.each_mut().map(|round| self.copy(b, word, round, &mut moved));
            match taken {
                Taken::Word(word) => _ = at_ends(b, word),
                Taken::Check(condition, truth) => {
                    let conditions = at_ends(b, condition);
                    for &condition in &conditions[usize::from(conditions[0] == conditions[1])..] {
                        let fails = if truth { b.ins().icmp_imm_u(IntCC::Equal, condition, 0) } else { condition };
                        fail_if(b, fails);
                    }
                }
                Taken::Apart(words) => {
                    let [x, y] = words.map(|word| at_ends(b, word));
                    let [above, below] = [IntCC::SignedGreaterThan, IntCC::SignedLessThan].map(|order| {
                        let [first, last] = [0, 1].map(|end| b.ins().icmp(order, x[end], y[end]));
                        b.ins().band(first, last)
                    });
                    let meet = b.ins().icmp(IntCC::Equal, above, below);
                    fail_if(b, meet);
                }
            }
        }
    }

    /// The word as it is in one `round`, computed where the builder is. A fixed word is `moved` there, and not copied.
    fn copy(
        &self,
        b: &mut FunctionBuilder,
        word: Word,
        round: &mut HashMap<Word, Word>,
        moved: &mut HashMap<Word, Word>,
    ) -> Word {
        let word = b.func.dfg.resolve_aliases(word);
        if let Some(&copy) = round.get(&word).or(moved.get(&word)) {
            return copy;
        }
        let Some(inst) = definition(b.func, word).filter(|_| self.holds(b.func, word)) else { return word };
        let operands = b.func.dfg.inst_args(inst).to_vec();
        let copies = Vec::from_iter(operands.iter().map(|&operand| self.copy(b, operand, round, moved)));
        let is_fixed =
            operands.iter().zip(&copies).all(|(&operand, &copy)| b.func.dfg.resolve_aliases(operand) == copy);
        let (placed, known) = if is_fixed {
            b.func.layout.remove_inst(inst);
            (inst, moved)
        } else {
            (b.func.dfg.clone_inst(inst), round)
        };
        b.func.dfg.inst_args_mut(placed).copy_from_slice(&copies);
        b.ensure_inserted_block();
        let block = b.current_block().expect("the builder is in a block");
        b.func.layout.append_inst(placed, block);
        let results = |inst| b.func.dfg.inst_results(inst).iter().copied();
        known.extend(results(inst).zip(results(placed)));
        known[&word]
    }
}
