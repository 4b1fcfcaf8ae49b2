//! Seeded random game files, in the many ways that moves can be written.

use fastrand::Rng;

/// How many seeds to try. `LASTMOVE_ROUNDS` asks for a longer run.
pub fn rounds(usual: u64) -> u64 {
    std::env::var("LASTMOVE_ROUNDS").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(usual)
}

pub struct Writer {
    rng: Rng,
    /// Whether every move lowers a field and keeps it natural, and most arithmetic is linear.
    tame: bool,
    fields: Vec<String>,
    numbers: Vec<String>,
    made: usize,
}

impl Writer {
    pub fn new(seed: u64, tame: bool) -> Self {
        let mut rng = Rng::with_seed(seed);
        let fields: Vec<String> =
            ["a", "b"][..1 + usize::from(rng.u8(..3) == 0)].iter().map(|&name| name.into()).collect();
        Self { rng, tame, numbers: fields.clone(), fields, made: 0 }
    }

    /// One of the templates, with `N` a number, `T` a test, `K` a small constant, `V` a variable and `I` an iterable.
    fn fill(&mut self, templates: &[&str], depth: u8) -> String {
        let template = templates[self.rng.usize(..templates.len())];
        let part = |letter| match letter {
            'N' => self.number(depth.saturating_sub(1)),
            'T' => self.test(depth.saturating_sub(1)),
            'I' => self.iterable(depth.saturating_sub(1)),
            'K' => self.rng.u8(1..6).to_string(),
            'V' => self.numbers[self.rng.usize(self.numbers.len().saturating_sub(3)..self.numbers.len())].clone(),
            other => other.to_string(),
        };
        template.chars().map(part).collect()
    }

    fn number(&mut self, depth: u8) -> String {
        let linear = [
            "V",
            "K",
            "(N + N)",
            "(N - N)",
            "(N // K)",
            "(N % K)",
            "min(N, N)",
            "max(N, N)",
            "(N if T else N)",
            "(N & K)",
            "(K * V)",
        ];
        let wild = [
            "(V * V % 7)",
            "(N // V)",
            "(N % V)",
            "abs(N)",
            "isqrt(N)",
            "(N ^ N)",
            "(N).bit_length()",
            "len(list(I))",
            "sum(I)",
            "max(I, default=K)",
            "min(I)",
            "(K, V, K)[N]",
            "list(I)[-1]",
            "(T)",
            "helper(N)",
            "list(I).count(N)",
            "((N, N) < (V, K))",
            "([V, K] >= [N, K, K][:K])",
            "reduce(xor, I)",
            "table.get(N, N)",
            "(table.get(N) or K)",
            "int('3011'[N])",
            "int(str(N)[-1])",
            "(N % 2 ** (N).bit_length())",
        ];
        match depth {
            0 => self.fill(&["V", "V", "K"], 0),
            _ if self.tame || self.rng.bool() => self.fill(&linear, depth),
            _ => self.fill(&wild, depth),
        }
    }

    fn test(&mut self, depth: u8) -> String {
        match depth {
            0 => self.fill(&["V < K", "V > V", "V % K == 0", "V == K", "V <= V", "V % 2"], 0),
            _ => self.fill(
                &[
                    "N < N",
                    "N >= N",
                    "N != N",
                    "(T and T)",
                    "(T or T)",
                    "not T",
                    "N in (K, K)",
                    "N in I",
                    "K <= N < N",
                    "any(x > N for x in I)",
                    "all(x % K for x in I)",
                ],
                depth,
            ),
        }
    }

    fn iterable(&mut self, depth: u8) -> String {
        let plain = [
            "range(1, N + 1)",
            "range(K)",
            "range(N, 0, -1)",
            "range(K, N, K)",
            "(K, K, N)",
            "[K, K]",
            "divisors(V)",
            "divisors(V)[:-1]",
            "{K, K, V}",
        ];
        let wild = [
            "range(N, N, V)",
            "[x + K for x in I if x != N]",
            "list(I)[K:]",
            "list(I)[::-1]",
            "sorted(I)",
            "range(N)[N:N]",
            "prime_factors(V)",
            "[K] + list(I)",
            "divisors(V)[1:-1]",
            "(K, V, K)[:N]",
            "[x * y for x in I for y in range(2)]",
            "set(I)",
            "range(N)[N:N:-K]",
            "range(1, N, 2)[N::K]",
            "(K, V, K, V)[N:N:-2]",
            "[K, V, K][:N:2]",
            "range(N)[::-1]",
            "[int(c) for c in str(V)]",
            "(set(I) - set(I))",
            "(frozenset(I) & {K, V})",
            "set(I).union(list(I))",
            "table",
            "table.values()",
            "edited(list(I), N)",
            "thinned(set(I), N)",
        ];
        if self.tame || depth == 0 || self.rng.bool() { self.fill(&plain, depth) } else { self.fill(&wild, depth) }
    }

    fn fresh(&mut self) -> String {
        self.made += 1;
        format!("v{}", self.made)
    }

    fn target(&mut self, emit: &str) -> Vec<String> {
        let (by, at, mut fields) = (self.number(1), self.rng.usize(..self.fields.len()), self.fields.clone());
        let guard = format!("if 0 < {by} <= {}:", fields[at]);
        fields[at] += &format!(" - {by}");
        let line = format!("{emit}(({}))", fields.join(", "));
        if self.tame { vec![guard, format!("    {line}")] } else { vec![line] }
    }

    fn block(&mut self, depth: u8, in_loop: bool, emit: &str) -> Vec<String> {
        let known = self.numbers.len();
        let lines: Vec<_> = (0..self.rng.u8(1..4)).flat_map(|_| self.statement(depth, in_loop, emit)).collect();
        self.numbers.truncate(known);
        lines.into_iter().map(|line| format!("    {line}")).collect()
    }

    fn with(&mut self, name: &str, head: Vec<String>, depth: u8, emit: &str) -> Vec<String> {
        self.numbers.push(name.into());
        let body = self.block(depth - 1, true, emit);
        self.numbers.pop();
        [head, body].concat()
    }

    fn statement(&mut self, depth: u8, in_loop: bool, emit: &str) -> Vec<String> {
        let name = self.fresh();
        let assigned: Vec<String> = self.numbers.iter().filter(|name| name.starts_with('w')).cloned().collect();
        match self.rng.u8(..if depth == 0 { 6 } else { 13 }) {
            3 if in_loop => vec![format!("if {}:", self.test(1)), self.fill(&["    break", "    continue"], 0)],
            3 if emit == "yield " => vec![format!("if {}:", self.test(1)), "    return".into()],
            4 => {
                let line = format!("w{name} = {}", self.fill(&["N", "N", "N", "T"], 3));
                self.numbers.push(format!("w{name}"));
                vec![line]
            }
            5 if let Some(name) = self.rng.choice(assigned) => {
                let changes = ["+= K", "+= V", "^= V", "= N", "*= 2", "//= 2", "= max(#, V)", "= # or T", "= # and T"];
                vec![format!("{name} {}", self.fill(&changes, 1).replace('#', &name))]
            }
            2 if !self.tame && emit != "yield " && self.rng.bool() => {
                let edits =
                    ["out.pop()", "out.reverse()", "out[0] = out[-1]", "del out[N]", "out = out[K:]", "out += out"];
                vec![format!("if out and {}:", self.test(0)), format!("    {}", self.fill(&edits, 1))]
            }
            6 => [vec![format!("if {}:", self.test(2))], self.block(depth - 1, in_loop, emit)].concat(),
            7 => {
                let then = [vec![format!("if {}:", self.test(1))], self.block(depth - 1, in_loop, emit)].concat();
                [then, vec!["else:".into()], self.block(depth - 1, in_loop, emit)].concat()
            }
            8 | 9 => {
                let head = vec![format!("for {name} in {}:", self.iterable(2))];
                let mut lines = self.with(&name, head, depth, emit);
                if self.rng.u8(..5) == 0 {
                    lines.extend(["else:".into()].into_iter().chain(self.block(0, in_loop, emit)));
                }
                lines
            }
            10 => {
                let (first, step) = (self.fill(&["K"], 0), self.fill(&["+= K", "*= 2", "*= 3"], 0));
                let head = vec![
                    format!("{name} = {first}"),
                    format!("while {name} <= {}:", self.fields[0]),
                    format!("    {name} {step}"),
                ];
                let lines = self.with(&name, head, depth, emit);
                self.numbers.push(name);
                lines
            }
            11 => {
                let stop = format!(
                    "    if {} > {}: break",
                    self.fill(&["#", "# * #", "2 ** #"], 0).replace('#', &name),
                    self.fields[0]
                );
                let head = vec![format!("for {name} in count({}):", self.fill(&["K", "1, 2"], 0)), stop];
                self.with(&name, head, depth, emit)
            }
            12 => {
                let head = vec![format!("for {name}, _ in enumerate({}):", self.iterable(1))];
                self.with(&name, head, depth, emit)
            }
            _ => self.target(emit),
        }
    }

    pub fn game(mut self) -> String {
        let (fields, listed) = (self.fields.join(", "), self.rng.u8(..3) == 0);
        let mut lines = vec![
            "from functools import reduce\nfrom itertools import count\nfrom math import isqrt\nfrom operator import xor".into(),
            "from lastmove import LOSE, WIN, divisors, prime_factors".into(),
            "def helper(n):\n    for d in range(2, n):\n        if n % d == 0:\n            return d\n    return n".into(),
            "def edited(a, x):\n    a.reverse()\n    if x % 2:\n        a.remove(x)\n    return a".into(),
            "def thinned(s, x):\n    if x % 2:\n        s.discard(x)\n    s |= {x // 2}\n    return s".into(),
            "table = {3: 1, 1: 4, 2: 0}".into(),
        ];
        match self.rng.u8(..8) {
            0 => lines.push("MISERE = True".into()),
            1 => lines.push(format!(
                "def result({fields}):\n    if {}:\n        return {}",
                self.test(1),
                ["WIN", "LOSE"][self.rng.usize(..2)]
            )),
            _ => {}
        }
        lines.push(format!("def moves({fields}):\n    out = []"));
        lines.extend(self.block(2, false, if listed { "out.append" } else { "yield " }));
        lines.push(if listed { "    return out" } else { "    yield from out" }.into());
        lines.join("\n") + "\n"
    }
}
