//! Which nodes a growing set of edges has joined.

/// Disjoint sets with path halving, which alone makes each step logarithmic on average.
pub struct Pieces(Vec<usize>);

impl Pieces {
    /// The nodes below `len`, each on its own.
    pub fn new(len: usize) -> Self {
        Self((0..len).collect())
    }

    /// The node that stands for the piece of this one.
    pub fn leader(&mut self, mut node: usize) -> usize {
        while self.0[node] != node {
            self.0[node] = self.0[self.0[node]];
            node = self.0[node];
        }
        node
    }

    /// Returns whether they were apart.
    pub fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.leader(u), self.leader(v));
        self.0[u] = v;
        u != v
    }
}
