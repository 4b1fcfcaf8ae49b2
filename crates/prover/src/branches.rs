//! Games on a tree, whose law gives each node a value from those of its children.
//!
//! Such a law is proved for one node, by induction on the size of the tree. The children's values are a list, so the
//! prover of lists does the work, with these moves:
//!
//! - Where a move removes any node with all below it, it removes a child or is made inside one. Since the law is true of
//!   the child, a move inside it gives it some other value, and can give it every smaller one.
//! - Where a move goes down to a child, the law must call the node won exactly when it calls some child lost.

use std::collections::{BTreeSet, HashMap};

use lastmove_game::{Budget, Kind, Position, Span, Sum, Tree, Value};
use lastmove_ir::{Entry, Program};
use lastmove_reader::{Behaviour, Event, SymbolicValue, TreePart, WordLayout, read, read_moves};
use lastmove_rules::{Game, Machine};
use lastmove_terms::{Binder, Decider, Factor, Formula, Lemma, Notation, Set, Symbolic, Term, Var, small_trees};

use crate::claim::{Assertion, Reading};
use crate::editorial::and_list;
use crate::heaps::{LENGTH, is_item};
use crate::lists::game::{Move, Run, State, Target};
use crate::lists::induction::{Induction, Pick};
use crate::lists::sample::Sampler;
use crate::lists::step::Step;
use crate::lists::tally::{ByTally, INDEX, Tally, indices, item};
use crate::lists::tallying::tallied;
use crate::lists::weakening::Region;
use crate::lists::witness::Witness;
use crate::lists::wording::Wording;
use crate::lists::{EXAMPLES, is_natural, values};
use crate::obligation::{MISERE_VALUES, NEGATIVE_VALUE};
use crate::play::Play;
use crate::sample::{agree, machine};
use crate::unproved::Result;
use crate::{Section, Unproved};

/// The size of the trees on which a proved law is compared with the compiled rules.
const COMPARED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
enum TreeMove {
    /// Removes any node but the root, with all below it.
    Prune,
    /// Keeps only the tree below one child of the root.
    Descend,
}

pub struct TreeProver {
    moves: TreeMove,
    misere: bool,
    /// The word of the question that is its root's degree.
    degree: Var,
    machine: Machine,
    budget: Budget,
}

#[derive(Debug)]
pub struct TreeProof {
    moves: TreeMove,
    /// A node's value, in terms of its children's.
    value: Term,
    tallied: Term,
    /// Whether a value of zero means that the player to move wins.
    zero_wins: bool,
    picks: Vec<Pick>,
    spelling: String,
    pub lemmas: BTreeSet<Lemma>,
}

/// The layout in which `entry` reads its tree by the branches.
pub fn layout(program: &Program, entry: Entry) -> Result<WordLayout, lastmove_reader::Obstacle> {
    Ok(WordLayout { by_branches: true, ..WordLayout::of(program, entry)? })
}

/// The one thing that a function yields, if it cannot fail and has no condition.
fn only_yield(behaviour: &Behaviour) -> Option<&Event<SymbolicValue>> {
    let is_plain = behaviour.failures.is_empty() && behaviour.node_value.is_none() && behaviour.board.is_empty();
    let [event] = &behaviour.yields[..] else { return None };
    (is_plain && event.guard == Formula::TRUE).then_some(event)
}

fn read_tree_move(program: &Program) -> Option<TreeMove> {
    let position = layout(program, Entry::Moves).ok()?;
    let is_one_tree = matches!(&position.fields[..], [only] if only.kind == Kind::Tree) && position.board.is_empty();
    if !is_one_tree || program.entry(Entry::Result).is_some() {
        return None;
    }
    if let Some(start) = read(program, Entry::Start, &layout(program, Entry::Start).ok()?).ok()? {
        only_yield(&start)
            .filter(|it| it.binders.is_empty() && matches!(it.what, SymbolicValue::Branch(TreePart::Whole, _)))?;
    }
    let moves = read_moves(program, &position).ok()?;
    let Event { binders, what: SymbolicValue::Branch(part, place), .. } = only_yield(&moves)? else { return None };
    let (kind, count) = match part {
        TreePart::Pruned => (TreeMove::Prune, Term::field(0) - 1),
        TreePart::Subtree => (TreeMove::Descend, Term::field(1)),
        _ => return None,
    };
    matches!(&binders[..], [each] if each.set == Set::range(0, count) && each.term() == *place).then_some(kind)
}

/// The moves of a node's list of values: removing one, or else replacing it by a member of `new` other than itself.
fn pruning(new: impl Fn(Term) -> Set, budget: &Budget) -> Result<Vec<Step>> {
    let child = Binder::fresh(indices());
    let value = Binder::fresh(new(item(child.var)));
    let stretch = |start: Term, stop: Term| {
        let index = Binder::fresh(Set::range(start, stop));
        Run { value: item(index.var), guard: Formula::TRUE, binders: vec![index] }
    };
    let kept = vec![stretch(0.into(), child.term()), stretch(child.term() + 1, LENGTH.into())];
    let replaced =
        [kept.clone(), vec![Run { binders: Vec::new(), guard: Formula::TRUE, value: value.term() }]].concat();
    let differs = Formula::unequal(value.var, item(child.var));
    let moves = [(vec![child.clone()], Formula::TRUE, kept), (vec![child, value], differs, replaced)];
    let step = |(binders, guard, runs)| {
        let target = Some(Target { words: vec![0.into()], runs, is_sorted: true });
        Step::read(&Move { binders, guard, target, span: Span::default() }, &Formula::TRUE, budget)
    };
    moves.into_iter().map(step).collect()
}

impl TreeProver {
    pub fn new(game: &Game, budget: &Budget) -> Result<Self> {
        let (moves, tree) = (read_tree_move(game.program()), WordLayout::new(game.question())?.tree);
        let (moves, tree) = moves.zip(tree).ok_or_else(|| {
            Unproved::because(
                "a law that folds a tree is proved only where a move removes any node, or goes down to any child",
            )
        })?;
        let (misere, degree) = (game.misere(), Var(tree as u64 + 1));
        Ok(Self { moves, misere, degree, machine: machine(game, budget)?, budget: budget.clone() })
    }

    pub fn prove(&mut self, claim: &Reading, spelling: &str) -> Result<TreeProof> {
        let value = claim.node_value.as_ref().map(|value| value.substitute(self.degree, LENGTH));
        let value = value.ok_or_else(|| Unproved::because("the law gives no value to each node"))?;
        let folded = tallied(&value, &self.budget);
        let rest = folded.rewrite(&mut ByTally(|_: &Tally| Var::fresh().into()));
        let is_word = |factor: &Factor| matches!(factor, Factor::Var(var) if *var < INDEX);
        if rest.has(is_item) || folded.has(is_word) || !Tally::all_in(&folded).iter().all(Tally::is_symmetric) {
            return Err(Unproved::because(
                "a node's value is not made of sums, counts, xors and extremes of its children's",
            ));
        }

        let (mut decider, nowhere) = (Decider::new(&self.budget), Span::default());
        let region = Region { facts: Formula::TRUE, everywhere: vec![is_natural()], is_sorted: false };
        region.exclude(&Formula::lt(&folded, 0), nowhere, NEGATIVE_VALUE, &mut decider)?;
        let (zero_wins, picks) = match self.moves {
            TreeMove::Prune => (false, self.by_pruning(&folded, &region, &mut decider)?),
            TreeMove::Descend => (self.by_descent(&folded, &region, &mut decider)?, Vec::new()),
        };

        let own = |formula: &Formula| tallied(&formula.substitute(self.degree, LENGTH), &self.budget);
        let differs = match &claim.law {
            Assertion::Grundy(_) if self.moves == TreeMove::Descend => {
                return Err(Unproved::because("of a walk down a tree, the prover can show only who wins"));
            }
            Assertion::Grundy(claimed) => own(&Formula::unequal(claimed, &value)),
            law => own(&law.winning()).iff(&Formula::equal(&folded, 0).iff(&Formula::Constant(!zero_wins))),
        };
        region.exclude(
            &differs,
            nowhere,
            "the prover cannot show that the claim agrees with the root's value",
            &mut decider,
        )?;
        for failure in &claim.failures {
            region.exclude(&own(&failure.when), failure.span, &failure.obstacle().reason, &mut decider)?;
        }
        let (moves, spelling, lemmas) = (self.moves, spelling.into(), decider.lemmas);
        let proof = TreeProof { moves, value, tallied: folded, zero_wins, picks, spelling, lemmas };
        self.compare(&proof).map(|()| proof)
    }

    fn by_pruning(&self, value: &Term, region: &Region, decider: &mut Decider) -> Result<Vec<Pick>> {
        if self.misere {
            return Err(Unproved::because(MISERE_VALUES));
        }
        let possible = pruning(|_| Set::Range { start: 0.into(), stop: None, step: 1 }, &self.budget)?;
        let sure = pruning(|old| Set::range(0, old), &self.budget)?;
        let (other, sampler) =
            (Term::field(1), Sampler { words: 1, list_word: 0, alphabet: (0..8).collect(), longest: 4 });
        let witnesses = Witness::suggested_by(&[Formula::unequal(value, 0)], &other);
        let mut induction = Induction { region, steps: &possible, decider };
        values(&mut induction, &sure, &Formula::TRUE, value, &other, &witnesses, &sampler.states(region, EXAMPLES))
    }

    /// Whether it is the nodes of value zero that are won, or the others.
    fn by_descent(&self, value: &Term, region: &Region, decider: &mut Decider) -> Result<bool> {
        for zero_wins in [false, true] {
            let wins = |value: &Term| Formula::equal(value, 0).iff(&Formula::Constant(zero_wins));
            let child = Binder::fresh(indices());
            let escapes =
                tallied(&Formula::exists(std::slice::from_ref(&child), !wins(&item(child.var))), &self.budget);
            let is_won = escapes | (Formula::Constant(self.misere) & Formula::equal(LENGTH, 0));
            if region.excludes(&wins(value).iff(&!is_won), decider)? {
                return Ok(zero_wins);
            }
        }
        Err(Unproved::because("the law may not call a node won exactly when it calls some child lost"))
    }

    /// No proof rests on this. It is there to catch a fault in the reader.
    fn compare(&mut self, proof: &TreeProof) -> Result<()> {
        let mut play = Play::new(&mut self.machine, self.misere);
        small_trees(COMPARED).into_iter().try_for_each(|tree| {
            let (expected, position) = (proof.value_of(&tree), Position(vec![Value::Tree(tree)]));
            agree(&position, || {
                let value = play.value(&position, 0)?;
                Ok(expected == Some(if proof.gives_values() { value } else { value.min(1) }.into()))
            })
        })
    }
}

impl TreeProof {
    pub fn gives_values(&self) -> bool {
        self.moves == TreeMove::Prune
    }

    /// The Grundy value or, for a law of outcomes, 1 for a win and 0 for a loss.
    fn value_of(&self, tree: &Tree) -> Option<i128> {
        let (mut children, mut value) = (vec![Vec::new(); tree.size()], 0);
        for &node in tree.order().iter().rev() {
            let items = std::mem::take(&mut children[node as usize]);
            value = State { words: Vec::new(), items }.assignment().term(&self.value)?;
            children
                .get_mut(tree.parents()[node as usize] as usize)
                .into_iter()
                .for_each(|siblings| siblings.push(value));
        }
        Some(if self.gives_values() { value } else { ((value == 0) == self.zero_wins).into() })
    }

    pub fn value(&self, sum: &Sum) -> Option<i128> {
        let [position] = &sum[..] else { return None };
        let [Value::Tree(tree)] = &position[..] else { return None };
        self.value_of(tree)
    }

    /// The argument, up to the lemmas on integers.
    pub fn sections(&self) -> Vec<Section> {
        let names = [(Notation::SEQUENCE, "value"), (LENGTH, "len(value)"), (INDEX, "i")];
        let names: HashMap<Var, String> = names.into_iter().map(|(var, name)| (var, name.into())).collect();
        let wording = Wording::new(names, &self.tallied, ["child", "children's values"]);
        let definitions = wording.definitions().into_iter().chain(["`value[i]` is the value of child i".into()]);
        let invariant = format!(
            "Give each node the value `{}`, from the leaves up. Here {}. By induction on the size of the tree, take all \
             that follows to be true of the tree below each child.",
            wording.notation().term(&wording.lettered(&self.tallied)),
            and_list(definitions),
        );
        let zero = if self.zero_wins { "zero" } else { "not zero" };
        let (no_escape, winning_move) = match self.moves {
            TreeMove::Prune => (
                "A move removes one child of the root, or is made below one child and so changes its value. Either way the \
                 other children stay as they are, and the root's value changes. So from zero, every move leads to a value \
                 that is not zero."
                    .to_owned(),
                format!(
                    "A child can be removed, or given any smaller value by a move below it. That gives the root every \
                     smaller value, so its value is the Grundy value. Make the move {}.",
                    self.picks.iter().map(|pick| wording.pick(pick, &[])).collect::<Vec<_>>().join(", or else "),
                ),
            ),
            TreeMove::Descend => (
                format!("Call a node winning if its value is {zero}. All children of a losing node are winning, and a move goes to a child."),
                "A winning node that has children has a losing one. Go down to that.".to_owned(),
            ),
        };
        vec![
            Section::new("The invariant", invariant),
            Section::new("Why the loser cannot escape", no_escape),
            Section::new("The winning move", winning_move),
            Section::new("Why play ends", "Every move leaves a smaller tree."),
            Section::new("The question", format!("The claim `{}` says the same as the root's value.", self.spelling)),
        ]
    }
}
