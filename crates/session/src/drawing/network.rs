//! A question's graph, and what the fields of a position put on it.
//!
//! Only a question says which of its integers are nodes, and many files do not say even that. So the first few moves
//! from the opening are watched. A field whose every change goes along an edge holds tokens, as does one that starts
//! as the question's `Vertex`. A set that never holds anything but nodes marks those, and so for edges. A wrong guess
//! costs no more than an odd picture: each move is still one that the rules gave.

use std::collections::{BTreeSet, HashSet};

use itertools::{EitherOrBoth, Itertools};
use lastmove_game::{Kind, Position, Structure, Sum, Value};
use lastmove_rules::Game;
use lastmove_solve::Solver;

/// How many positions are watched, and how many moves from each.
const POSITIONS: usize = 24;
const MOVES: usize = 12;
/// Nodes without an edge are left out of a graph with more nodes than this.
const MOST_LISTED: i64 = 1000;

/// The graph that a game is played on.
#[derive(Clone, Debug)]
pub struct Network {
    pub nodes: BTreeSet<i64>,
    pub edges: Vec<Edge>,
    pub directed: bool,
    /// For each field of a position, if it has one.
    pub roles: Vec<Option<Role>>,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub ends: [i64; 2],
    /// What it carries after its ends, such as a weight.
    pub rest: Vec<Value>,
}

/// What a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The node of each token.
    Tokens,
    Nodes,
    Edges,
}

/// A part, and what a move makes of it.
type Step = (Position, Position);

impl Network {
    /// The graph of a question, whose board the solver has. `None` if the game does not seem to be played on one.
    pub(super) fn of(solver: &mut Solver, question: &Position, opening: &Sum) -> Option<Self> {
        let game = solver.game().clone();
        let declared = game.program().structures.graphs().next();
        let first_edges = || game.question().iter().position(|field| holds_edges(&field.kind));
        let field = declared.map(|(field, _)| field).or_else(first_edges)?;
        let edge = |edge: &Value| Edge { ends: ends(edge), rest: edge.items()[2..].to_vec() };
        let edges = question[field].items().iter().map(edge).collect_vec();
        let mut nodes: BTreeSet<_> = edges.iter().flat_map(|edge| edge.ends).collect();
        let listed = declared.filter(|(_, graph)| graph.size(field, question) <= MOST_LISTED);
        nodes.extend(listed.into_iter().flat_map(|(_, graph)| graph.nodes(field, question)));

        let arrows: HashSet<_> = edges.iter().map(|edge| edge.ends).collect();
        let watch = Watch { nodes: &nodes, arrows, opening, steps: first_steps(solver, opening) };
        let vertices = vertices(&game, question);
        let roles = game.fields().iter().enumerate().map(|(at, field)| watch.role(at, &field.kind, &vertices));
        let roles = roles.collect_vec();
        let hops = roles.iter().positions(|&role| role == Some(Role::Tokens)).flat_map(|at| watch.hops(at));
        let hops = hops.collect_vec();
        let directed = match declared {
            Some((_, graph)) => graph.directed,
            // A list of pairs is a graph only if something is seen to move along it.
            None if hops.is_empty() => return None,
            None => hops.iter().all(|hop| watch.arrows.contains(hop)),
        };
        Some(Self { nodes, edges, directed, roles })
    }

    /// The nodes that a field holds, in order: each edge is its two ends.
    pub fn held(&self, position: &Position, field: usize) -> Vec<Vec<i64>> {
        match self.roles[field] {
            Some(Role::Edges) => position[field].items().iter().map(|edge| ends(edge).to_vec()).sorted().collect(),
            Some(_) => integers(&position[field]).into_iter().map(|node| vec![node]).collect(),
            None => Vec::new(),
        }
    }

    /// The nodes at which a move changes something.
    pub(super) fn changes(&self, before: &Position, leaves: &Sum) -> Vec<i64> {
        let changed = (0..self.roles.len()).flat_map(|field| {
            let after = leaves.iter().flat_map(|part| self.held(part, field)).sorted().collect_vec();
            let (lost, gained) = exchange(&self.held(before, field), &after);
            lost.into_iter().chain(gained).flatten()
        });
        changed.sorted().dedup().collect()
    }

    /// Such as `move 2 → 5`, if the move is one token's.
    pub(super) fn describe(&self, before: &Position, leaves: &Sum) -> Option<String> {
        let [after] = &leaves[..] else { return None };
        let tokens = self.roles.iter().positions(|&role| role == Some(Role::Tokens));
        let [from, to] = tokens.filter_map(|field| hop(&before[field], &after[field])).exactly_one().ok()?;
        // Words that leave out a number which the player chooses would fit several moves.
        let is_told = |field: usize| self.roles[field].is_some() || matches!(before[field], Value::Bool(_));
        (0..before.len()).all(|at| is_told(at) || before[at] == after[at]).then(|| format!("move {from} → {to}"))
    }
}

/// What the first moves show.
struct Watch<'a> {
    nodes: &'a BTreeSet<i64>,
    arrows: HashSet<[i64; 2]>,
    opening: &'a Sum,
    steps: Vec<Step>,
}

impl Watch<'_> {
    fn role(&self, field: usize, kind: &Kind, vertices: &[i64]) -> Option<Role> {
        let mut values = self.opening.iter().chain(self.steps.iter().map(|(_, to)| to)).map(|part| &part[field]);
        if holds_edges(kind) {
            return values.flat_map(Value::items).all(|edge| self.is_edge(ends(edge))).then_some(Role::Edges);
        }
        let is_integers = |kinds: &[Kind]| !kinds.is_empty() && kinds.iter().all(|kind| *kind == Kind::Int);
        let is_nodes = |value: &Value| integers(value).iter().all(|node| self.nodes.contains(node));
        if !(*kind == Kind::Int || is_integers(kind.parts())) || !values.all(is_nodes) {
            return None;
        }
        let hops = self.hops(field);
        let start = self.opening.iter().flat_map(|part| integers(&part[field])).collect_vec();
        if !hops.is_empty() && hops.iter().all(|&hop| self.is_edge(hop)) {
            Some(Role::Tokens)
        } else if matches!(kind, Kind::Set(_)) {
            Some(Role::Nodes)
        } else {
            (!start.is_empty() && start.iter().all(|node| vertices.contains(node))).then_some(Role::Tokens)
        }
    }

    fn hops(&self, field: usize) -> Vec<[i64; 2]> {
        self.steps.iter().filter_map(|(from, to)| hop(&from[field], &to[field])).collect()
    }

    fn is_edge(&self, [u, v]: [i64; 2]) -> bool {
        self.arrows.contains(&[u, v]) || self.arrows.contains(&[v, u])
    }
}

/// The moves nearest to the opening. Rules that fail or take too long give fewer.
fn first_steps(solver: &mut Solver, opening: &Sum) -> Vec<Step> {
    let (mut parts, mut steps) = (opening.iter().unique().take(POSITIONS).cloned().collect_vec(), Vec::new());
    let mut watched = 0;
    while let Some(from) = parts.get(watched).cloned()
        && let Ok((_, moves)) = solver.machine().moves(&from, MOVES)
    {
        for to in moves.into_iter().flat_map(|leaves| leaves.0) {
            if parts.len() < POSITIONS && !parts.contains(&to) {
                parts.push(to.clone());
            }
            steps.push((from.clone(), to));
        }
        watched += 1;
    }
    steps
}

/// The integers of a question that are annotated as `Vertex`.
fn vertices(game: &Game, question: &Position) -> Vec<i64> {
    let places = game.program().structures.0.iter().filter(|(_, it)| matches!(it, Structure::Vertex { .. }));
    places.flat_map(|(place, _)| place.values(game.question(), question)).map(Value::measure).collect()
}

fn holds_edges(kind: &Kind) -> bool {
    matches!(kind.item(), Some(Kind::Record(kinds)) if kinds.starts_with(&[Kind::Int, Kind::Int]))
}

fn ends(edge: &Value) -> [i64; 2] {
    [0, 1].map(|end| edge.items()[end].measure())
}

/// An integer, or those of a tuple or set, sorted.
fn integers(value: &Value) -> Vec<i64> {
    value.word().into_iter().chain(value.items().iter().map(Value::measure)).sorted().collect()
}

/// The integer that is replaced and the one that replaces it, if that is all the change.
fn hop(before: &Value, after: &Value) -> Option<[i64; 2]> {
    let (lost, gained) = exchange(&integers(before), &integers(after));
    if let ([from], [to]) = (&lost[..], &gained[..]) { Some([*from, *to]) } else { None }
}

/// What only the first of two sorted lists has, and what only the second has.
fn exchange<T: Ord + Clone>(before: &[T], after: &[T]) -> (Vec<T>, Vec<T>) {
    let unmatched = before.iter().cloned().merge_join_by(after.iter().cloned(), Ord::cmp).filter(|it| !it.is_both());
    let (lost, gained): (Vec<_>, Vec<_>) = unmatched.map(EitherOrBoth::left_and_right).unzip();
    (lost.into_iter().flatten().collect(), gained.into_iter().flatten().collect())
}
