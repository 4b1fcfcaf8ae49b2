//! Positions as the Python values that the rules would yield.

use lastmove::{Position, Sum, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyFrozenSet, PyTuple};

pub fn sum<'py>(py: Python<'py>, sum: &Sum) -> PyResult<Bound<'py, PyAny>> {
    match &sum[..] {
        [only] => position(py, only),
        parts => {
            let parts = parts.iter().map(|part| position(py, part)).collect::<PyResult<Vec<_>>>()?;
            py.import("lastmove")?.call_method1("split", PyTuple::new(py, parts)?)
        }
    }
}

pub fn position<'py>(py: Python<'py>, position: &Position) -> PyResult<Bound<'py, PyAny>> {
    match &position[..] {
        [only] => value(py, only),
        fields => PyTuple::new(py, values(py, fields)?).map(Bound::into_any),
    }
}

fn values<'py>(py: Python<'py>, items: &[Value]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    items.iter().map(|item| value(py, item)).collect()
}

fn value<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Int(number) => number.into_bound_py_any(py),
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Str(text) => text.into_bound_py_any(py),
        Value::Tuple(items) => PyTuple::new(py, values(py, items)?).map(Bound::into_any),
        Value::Set(members) => PyFrozenSet::new(py, values(py, members)?).map(Bound::into_any),
        Value::Tree(tree) => {
            py.import("lastmove")?.call_method1("Tree", (Vec::from_iter(tree.edges()), tree.label(tree.root())))
        }
    }
}
