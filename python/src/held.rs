//! Copies of the caller's arrays, so that the work needs nothing of Python's.

use hedgewalk::{Host, InMemoryTable, Values};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// What stands in place of a file.
#[derive(Debug, FromPyObject)]
pub enum Given {
    Bytes(PyBackedBytes),
    Matrix(usize, Array<u32>, Array<u32>, Column),
    Table(Vec<String>, Vec<Column>),
}

#[derive(Debug, FromPyObject)]
pub enum Column {
    Doubles(Array<f64>),
    Singles(Array<f32>),
    Integers(Array<i64>),
    Dates(Array<i64>, Array<i32>),
    Words(Array<u32>, Vec<String>),
}

#[derive(Debug)]
pub struct Array<T>(Vec<T>);

impl<T: Element + Default> FromPyObject<'_, '_> for Array<T> {
    type Error = PyErr;

    fn extract(array: Borrowed<PyAny>) -> PyResult<Self> {
        let buffer = PyBuffer::get(&array)?;
        let mut copy = crate::memory::room_for(buffer.item_count())?;
        copy.resize(buffer.item_count(), T::default());
        buffer.copy_to_slice(array.py(), &mut copy).map(|()| Self(copy))
    }
}

impl From<Column> for Values {
    fn from(column: Column) -> Self {
        match column {
            Column::Doubles(values) => Self::Doubles(values.0),
            Column::Singles(values) => Self::Singles(values.0),
            Column::Integers(values) => Self::Integers(values.0),
            Column::Dates(instants, offsets) => Self::Dates(instants.0, offsets.0),
            Column::Words(places, words) => Self::Words(places.0, words),
        }
    }
}

impl Given {
    pub fn onto(self, host: Host, name: String) -> Host {
        let held = match self {
            Self::Bytes(bytes) => return host.with_file(name, bytes),
            Self::Matrix(count, Array(rows), Array(columns), values) => {
                InMemoryTable::Matrix { count, rows, columns, values: values.into() }
            }
            Self::Table(headings, columns) => InMemoryTable::Table {
                headings,
                columns: columns.into_iter().map(Values::from).collect(),
            },
        };
        host.holding(name, held)
    }
}
