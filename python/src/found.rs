//! A report, whose parts become Python objects only when they are asked for.

use std::sync::Arc;

use ciborium::Value;
use hedgewalk::Remedy;
use hedgewalk::report::Report;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString};

use crate::work;

#[pyclass(frozen)]
#[derive(Debug)]
pub struct Found {
    report: Arc<Report>,
    /// What its JSON has, but with each figure as bytes.
    fields: Vec<(Value, Value)>,
    kept: Option<Arc<[u8]>>,
    /// Each with whether it is only a note.
    #[pyo3(get)]
    warnings: Vec<(String, bool)>,
}

impl Found {
    pub fn new(report: Report, kept: Option<Arc<[u8]>>) -> Self {
        let fields = Value::serialized(&report).ok().and_then(|value| value.into_map().ok());
        Self {
            fields: fields.expect("a report is a map"),
            report: report.into(),
            kept,
            warnings: Vec::new(),
        }
    }

    pub fn with_warnings(self, spell: impl Fn(Remedy) -> String) -> Self {
        let warnings =
            self.report.warnings().iter().map(|own| (own.spelled(&spell), own.is_note()));
        let failures = self.report.failures().into_iter().map(|own| (own.spelled(&spell), false));
        Self { warnings: warnings.chain(failures).collect(), ..self }
    }

    /// The text of a large table takes much memory, so it is work like any other.
    fn written<'py>(
        &self,
        py: Python<'py>,
        write: impl FnOnce(&Report) -> String + Send + 'static,
    ) -> PyResult<Bound<'py, PyString>> {
        let report = Arc::clone(&self.report);
        let text = work::interruptibly(py, 1, move |_| write(&report))?;
        PyString::from_bytes(py, text.as_bytes())
    }
}

#[pymethods]
impl Found {
    fn names(&self) -> Vec<&str> {
        self.fields.iter().filter_map(|(key, _)| key.as_text()).collect()
    }

    fn __getitem__<'py>(&self, py: Python<'py>, key: &str) -> PyResult<Bound<'py, PyAny>> {
        let field = self.fields.iter().find(|(known, _)| known.as_text() == Some(key));
        object(py, &field.ok_or_else(|| PyKeyError::new_err(key.to_owned()))?.1)
    }

    /// With so many significant digits. 0 stands for the usual number, and `None` for all.
    fn text<'py>(&self, py: Python<'py>, digits: Option<usize>) -> PyResult<Bound<'py, PyString>> {
        self.written(py, move |report| match digits {
            Some(0) => format!("{report}"),
            Some(digits) => format!("{report:.digits$}"),
            None => format!("{report:#}"),
        })
    }

    fn json<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        self.written(py, |report| serde_json::to_string(report).expect("a report's keys are text"))
    }

    #[getter]
    fn kept(&self) -> Option<&[u8]> {
        self.kept.as_deref()
    }

    #[getter]
    fn disagrees(&self) -> bool {
        self.report.disagrees()
    }
}

fn object<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Bool(truth) => truth.into_bound_py_any(py),
        Value::Integer(whole) => i128::from(*whole).into_bound_py_any(py),
        Value::Float(double) => double.into_bound_py_any(py),
        // PyO3's plainer constructors panic if Python has no memory.
        Value::Text(text) => Ok(PyString::from_bytes(py, text.as_bytes())?.into_any()),
        Value::Bytes(figure) => {
            let bytes = PyBytes::new_with(py, figure.len(), |bytes| {
                bytes.copy_from_slice(figure);
                Ok(())
            });
            Ok(bytes?.into_any())
        }
        Value::Array(items) => {
            let list = py.get_type::<PyList>().call0()?.cast_into::<PyList>()?;
            items.iter().try_for_each(|item| list.append(object(py, item)?))?;
            Ok(list.into_any())
        }
        Value::Map(entries) => {
            py.check_signals()?;
            let map = py.get_type::<PyDict>().call0()?.cast_into::<PyDict>()?;
            for (key, value) in entries {
                map.set_item(object(py, key)?, object(py, value)?)?;
            }
            Ok(map.into_any())
        }
        _ => Ok(py.None().into_bound(py)),
    }
}
