// What the page and its server say to each other. Numbers from a game travel as text, since they may not fit a double.
// Generated from the types in ../src by `MESSAGES=overwrite cargo test -p lastmove-web messages`.

export type Answers = { outline: Outline, table: Table, opening: string, explain: Solution, reply: Move | null, move: Move, find: Verdict, prove: Verdict, sample: SampleReport, export: Submission, };

/**
 * A position.
 */
export type At = {
/**
 * As the user writes it, in the fields of `start`. It also gives the board.
 */
question: string,
/**
 * Where play has got to since, as an earlier answer gave it, in the fields of `moves`.
 */
parts?: Array<string>, };

export type BuiltIn = { name: string, text: string, };

export type Case = {
/**
 * Both count from 1.
 */
number: number, line: number, question: string, rules_say: string, };

export type Choice = {
/**
 * For the player who makes the move, as is the score.
 */
outcome: Outcome | null, score: string | null, grundy: string | null, reply: Move | null, targets: Array<Target>,
/**
 * The part that is moved in.
 */
part: number, ways: Array<Way>,
/**
 * Whether each way only takes its cells away.
 */
cuts_out: boolean,
/**
 * On a graph, the nodes at which something changes.
 */
nodes: Array<string>,
/**
 * Where no cells tell the move: what the part becomes.
 */
grids: Array<Array<string>> | null, description: string, text: string, parts: Array<string>,
/**
 * What the move earns, if anything.
 */
points: string | null, };

export type ExplainDetails = { grundy: boolean,
/**
 * Whether losing moves get the reply that beats them.
 */
replies: boolean,
/**
 * As the user writes it, in the fields of `start`. It also gives the board.
 */
question: string,
/**
 * Where play has got to since, as an earlier answer gave it, in the fields of `moves`.
 */
parts?: Array<string>, };

export type Fault = {
/**
 * In UTF-16 units, as the editor counts.
 */
range: [number, number] | null, help: string | null, call: string | null, };

export type Field = { name: string, kind: string, };

export type Formula = {
/**
 * The words that it follows.
 */
lead: string, text: string, };

export type Graph = { nodes: Array<string>, edges: Array<Link>, directed: boolean, layers: Array<Layer>, };

export type Heap = { name: string | null, size: number, };

export type Holds = "tokens" | "nodes" | "edges";

export type Language = "cpp" | "python";

export type LawDetails = { grundy: boolean,
/**
 * Without one, the file's own law is tried.
 */
claim?: string, };

/**
 * What one field holds, over all the parts of a position.
 */
export type Layer = { field: string, holds: Holds,
/**
 * Each is a node, or the two ends of an edge.
 */
items: Array<Array<string>>, };

export type Link = { ends: [string, string],
/**
 * Such as a weight. It may be empty.
 */
label: string, };

/**
 * Where the sample first departs from the rules.
 */
export type Mismatch = {
/**
 * There is none where the sample's answer goes on after the last case.
 */
case: Case | null,
/**
 * Nothing, where it ends too soon.
 */
sample_says: string | null, };

export type Move = { description: string, text: string, parts: Array<string>,
/**
 * What the move earns, if anything.
 */
points: string | null, };

export type OpeningDetails = {
/**
 * Zero prefers a built-in's own example.
 */
seed: number, };

export type Order = { language: Language,
/**
 * The problem's limits, such as `n=1..1e9`.
 */
ranges: Array<string>, };

export type Outcome = "win" | "loss" | "draw";

export type Outline = {
/**
 * The first paragraph of the docstring.
 */
title: string, fields: Array<Field>,
/**
 * Whether the game is played for points.
 */
scores: boolean,
/**
 * The file's names for the first player and the second, if it has any.
 */
players: [string, string] | null,
/**
 * The laws that the file states, of `wins`, `grundy` and `score`.
 */
laws: Array<string>,
/**
 * Such as that a function was passed over.
 */
notes: Array<string>, };

export type OutlineDetails = Record<symbol, never>;

export type Picture = { text: string,
/**
 * The same with the names of its fields, as in `a = 3, b = 5`.
 */
named?: string, grid?: Array<string>, tree?: Array<TreeNode>, heaps?: Array<Heap>,
/**
 * Whether the heaps are sorted afresh after each move.
 */
unordered: boolean, };

/**
 * What the value in a table's row is.
 */
export type Quantity = "grundy" | "score" | "answer";

/**
 * What each request holds beside the rules' `source` and `misere`.
 */
export type Questions = { outline: OutlineDetails, table: TableDetails, opening: OpeningDetails, explain: ExplainDetails, reply: At, move: Typed, find: LawDetails, prove: LawDetails, sample: Sample, export: Order, };

export type Refusal = { message: string, fault: Fault | null, };

export type Row = { picture: Picture, at?: Array<string>,
/**
 * A table of answers has none.
 */
outcome?: Outcome, value?: string, };

export type Sample = { input: string, answer: string, };

export type SampleReport = { cases: number, matched: number,
/**
 * Why some cases were not compared.
 */
unfinished: string | null, mismatch: Mismatch | null,
/**
 * Changes to the rules, each of which would make the sample match.
 */
hints: Array<string>, };

export type Solution = {
/**
 * The lines of the file's `answer`.
 */
printed: Array<string> | null, basis: string,
/**
 * The position as a table would have it, if it is a question.
 */
cell: string | null, notes: Array<string>,
/**
 * Beside an `answer`, there may be no opening.
 */
standing: Standing | null, };

export type Standing = { text: string, parts: Array<Picture>, graph: Graph | null, outcome: Outcome, grundy: string | null, score: string | null, choices: Array<Choice>,
/**
 * Whether there are more moves than `choices`.
 */
cut: boolean, };

export type Status = "proved" | "checked" | "refuted" | "none";

/**
 * A paragraph, and perhaps a list after it. Python stands between backticks.
 */
export type Step = { title: string | null, text: string, items: Array<string>, };

/**
 * Only a proved law or an exact solver is exported.
 */
export type Submission = { "program": string } | { "obstacle": string };

export type Table = { rows: Array<Row>, quantity: Quantity | null,
/**
 * The names of the one or two integer fields that place each row, or none.
 */
axes: Array<string>, size: number | null, period: number | null, spelling: string | null,
/**
 * Why rows are missing.
 */
unfinished: string | null, };

export type TableDetails = { size: number | null, grundy: boolean, };

/**
 * What to click for a move: a tree's node, or the stone above the `left` that stay in a heap.
 */
export type Target = { part: number, node?: string, heap?: number, left?: number, };

export type TreeNode = { label: string,
/**
 * An index of an earlier node. The root is first and is its own parent.
 */
parent: number, };

/**
 * A move as the user has typed it: its description, or the position that it leads to.
 */
export type Typed = { typed: string,
/**
 * As the user writes it, in the fields of `start`. It also gives the board.
 */
question: string,
/**
 * Where play has got to since, as an earlier answer gave it, in the fields of `moves`.
 */
parts?: Array<string>, };

export type Verdict = { status: Status, formula: Formula | null, scope: string, steps: Array<Step>,
/**
 * Python that defines the law, with any helpers that the formula calls.
 */
source: string | null, counterexample: string | null, };

/**
 * One way to make a move on the grid of its part.
 */
export type Way = {
/**
 * The row and column of each cell that changes.
 */
cells: Array<[number, number]>,
/**
 * For each part that is left, the matrix that takes a column and a row of its grid to those of the old one.
 */
placements: Array<[number, number, number, number, number, number]>, };
