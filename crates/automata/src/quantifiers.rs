//! Rewrites that remove a quantifier, or move it inward, before any automaton is built.

use crate::{Automatic, Connective, Linear, Var};

/// Splitting a disjunction copies the other conjuncts, so it pays only where it sheds tracks.
const FEW_TRACKS: usize = 3;

pub enum Elimination {
    /// An equivalent formula.
    Simpler(Automatic),
    /// No rewrite applies: these variables have to be projected from these conjuncts.
    Left(Vec<Var>, Vec<Automatic>),
}

/// Works on `exists vars: body`.
pub fn eliminate(vars: &[Var], body: &Automatic) -> Elimination {
    let (mut vars, mut parts) = (vars.to_vec(), Vec::new());
    gather(body, &mut vars, &mut parts);
    let close = |parts: Vec<Automatic>| Automatic::exists(vars.iter().copied(), Automatic::all(parts));

    if let Some((var, value)) = parts.iter().find_map(|part| solved(part, &vars, &parts)) {
        let with = |other: Var| (other == var).then(|| value.clone());
        return Elimination::Simpler(close(parts.iter().map(|part| part.substitute(&with)).collect()));
    }
    let tracks = Automatic::all(parts.iter().cloned()).free().len();
    let splits = |part: &Automatic| {
        let cases = disjuncts(part)?;
        let sheds = |case: &Automatic| {
            let (mut vars, mut inner) = (vars.clone(), Vec::new());
            gather(case, &mut vars, &mut inner);
            inner.iter().any(|part| solved(part, &vars, &inner).is_some())
        };
        (parts.len() == 1 || tracks > FEW_TRACKS && cases.iter().all(sheds) && is_widest(part, &parts)).then_some(cases)
    };
    if let Some((at, cases)) = parts.iter().enumerate().find_map(|(at, part)| Some((at, splits(part)?))) {
        let with_case = |case: Automatic| close([&parts[..at], &[case], &parts[at + 1..]].concat());
        return Elimination::Simpler(Automatic::any(cases.into_iter().map(with_case)));
    }
    Elimination::Left(vars, parts)
}

fn is_widest(part: &Automatic, parts: &[Automatic]) -> bool {
    part.free().len() > FEW_TRACKS && parts.iter().all(|other| other.free().len() <= part.free().len())
}

/// Lists the conjuncts of `formula`, and adds the variables of the quantifiers among them to `vars`.
fn gather(formula: &Automatic, vars: &mut Vec<Var>, parts: &mut Vec<Automatic>) {
    match formula.node() {
        Connective::All(inner) => inner.iter().for_each(|part| gather(part, vars, parts)),
        Connective::Not(inner) if let Connective::Any(cases) = inner.node() => {
            cases.iter().for_each(|case| gather(&!case.clone(), vars, parts));
        }
        // A narrow formula is better compiled whole, as it may be met again.
        Connective::Exists(bound, body)
            if parts.is_empty() && formula.free().len() > FEW_TRACKS || has_equation(body, vars) =>
        {
            let fresh: Vec<Var> = bound.iter().map(|_| Var::fresh()).collect();
            let rename = |var| bound.iter().position(|&other| other == var).map(|at| fresh[at].into());
            vars.extend(&fresh);
            gather(&body.substitute(&rename), vars, parts);
        }
        _ => parts.push(formula.clone()),
    }
}

/// Whether a conjunct of `formula` is an equation that gives one of `vars`, in a formula wide enough for that to help.
fn has_equation(formula: &Automatic, vars: &[Var]) -> bool {
    let gives = |part: &Automatic| matches!(part.node(), Connective::Zero(sum) if vars.iter().any(|&var| sum.coefficient(var).abs() == 1));
    formula.free().len() > FEW_TRACKS && matches!(formula.node(), Connective::All(parts) if parts.iter().any(gives))
}

fn disjuncts(formula: &Automatic) -> Option<Vec<Automatic>> {
    match formula.node() {
        Connective::Any(cases) => Some(cases.clone()),
        Connective::Not(inner) if let Connective::All(parts) = inner.node() => {
            Some(parts.iter().map(|part| !part.clone()).collect())
        }
        _ => None,
    }
}

/// One of `vars` and its value, if `part` is an equation that gives it and substitution makes no conjunct harder.
///
/// A variable may always stand for another. A longer sum may replace a variable only in comparisons: in any other
/// atom it would need a track again.
fn solved(part: &Automatic, vars: &[Var], parts: &[Automatic]) -> Option<(Var, Linear)> {
    let Connective::Zero(sum) = part.node() else { return None };
    sum.terms().iter().filter(|(var, times)| times.unsigned_abs() == 1 && vars.contains(var)).find_map(
        |&(var, times)| {
            let value = Linear::from(var) - sum.clone() * times;
            let is_easy = |other: &Automatic| !other.free().contains(&var) || is_comparison(other);
            (!value.overflowed()
                && (value.as_var().is_some() || value.as_constant().is_some() || parts.iter().all(is_easy)))
            .then_some((var, value))
        },
    )
}

fn is_comparison(formula: &Automatic) -> bool {
    match formula.node() {
        Connective::Zero(_) | Connective::NonNegative(_) => true,
        Connective::Not(inner) => is_comparison(inner),
        _ => false,
    }
}
