// What the server answers. The structures of the same names in ../src define them.
// Numbers from a game travel as text, since they may not fit a double.

export type Outcome = "win" | "loss" | "draw";

export interface BuiltIn {
  name: string;
  text: string;
}

export interface Outline {
  title: string;
  fields: { name: string; kind: string }[];
  wins: boolean;
  grundy: boolean;
}

export interface Fault {
  /** In UTF-16 units, as the editor counts. */
  range: [number, number] | null;
  help: string | null;
  call: string | null;
}

export interface Refusal {
  message: string;
  fault: Fault | null;
}

export interface TreeNode {
  label: string;
  /** An index of an earlier node. The root is first and is its own parent. */
  parent: number;
}

export interface Heap {
  name: string | null;
  size: number;
}

export interface Picture {
  text: string;
  tree?: TreeNode[];
  heaps?: Heap[];
  unordered: boolean;
}

export interface Row {
  picture: Picture;
  at?: string[];
  outcome: Outcome;
  grundy?: string;
}

export interface Table {
  rows: Row[];
  /** The names of the one or two integer fields that place each row, or none. */
  axes: string[];
  size: number | null;
  period: number | null;
  unfinished: string | null;
}

/** What to click for a move: a tree's node, or the stone above the `left` that stay in a heap. */
export interface Target {
  part: number;
  node?: string;
  heap?: number;
  left?: number;
}

export interface Move {
  description: string;
  text: string;
  parts: string[];
}

export interface Choice extends Move {
  /** For the player who makes the move. */
  outcome: Outcome | null;
  grundy: string | null;
  reply: Move | null;
  targets: Target[];
}

export interface Standing {
  text: string;
  parts: Picture[];
  outcome: Outcome;
  grundy: string | null;
  basis: string;
  choices: Choice[];
  cut: boolean;
}

export interface Verdict {
  status: "proved" | "checked" | "refuted" | "none";
  formula: string | null;
  scope: string;
  steps: string[];
  source: string | null;
  counterexample: string | null;
}

export interface Answers {
  outline: Outline;
  table: Table;
  explain: Standing;
  reply: Move | null;
  opening: string;
  find: Verdict;
  prove: Verdict;
}
