//! The fields of Python's `Finding` and `Judgement`.

use lastmove::session::{Evidence, Finding, Found, Judgement, Tried};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::values;

pub fn finding(py: Python<'_>, Found { finding, stopped }: Found) -> PyResult<Bound<'_, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("stopped", stopped.map(|limit| limit.to_string()))?;
    match finding {
        Finding::Nothing(clues) => {
            fields.set_item("status", "none")?;
            fields.set_item("scope", clues.summary)?;
            fields.set_item(
                "steps",
                Vec::from_iter(clues.lines.iter().map(|(label, line)| format!("{label}: {line}"))),
            )?;
        }
        Finding::Law(law) => {
            add_evidence(&fields, &law.evidence)?;
            fields.set_item("lead", law.lead())?;
            fields.set_item("formula", law.formula.to_string())?;
            fields.set_item("source", law.source)?;
            fields.set_item("period", law.period.map(|it| it.period))?;
            fields.set_item("preperiod", law.period.map(|it| it.preperiod))?;
            fields.set_item("saltus", law.period.map(|it| it.saltus))?;
        }
    }
    Ok(fields)
}

pub fn judgement(py: Python<'_>, Tried { judgement, .. }: Tried) -> PyResult<Bound<'_, PyDict>> {
    let fields = PyDict::new(py);
    match judgement {
        Judgement::Holds(evidence) => add_evidence(&fields, &evidence)?,
        Judgement::Refuted(refutation) => {
            fields.set_item("status", "refuted")?;
            fields.set_item("scope", format!("refuted at {}", refutation.counterexample))?;
            fields.set_item("counterexample", values::position(py, &refutation.counterexample)?)?;
            fields.set_item("steps", Vec::from_iter(refutation.steps.into_iter().chain(refutation.hint)))?;
        }
    }
    Ok(fields)
}

fn add_evidence(fields: &Bound<'_, PyDict>, evidence: &Evidence) -> PyResult<()> {
    fields.set_item("status", evidence.status())?;
    fields.set_item("scope", evidence.scope())?;
    fields.set_item("steps", evidence.steps())
}
