//! Copies of the caller's arrays, so that the work needs nothing of Python's.

use hedgewalk::{Host, InMemoryTable, Values};
use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

/// What stands in place of a file.
#[derive(Debug, FromPyObject)]
pub enum Given {
    Bytes(PyBackedBytes),
    Matrix(usize, PyBuffer<u32>, PyBuffer<u32>, Column),
    Table(Vec<String>, Vec<Column>),
    Chain(
        Vec<String>,
        Vec<(usize, String)>,
        PyBuffer<u32>,
        PyBuffer<u32>,
        Column,
        Named<Vec<usize>>,
        Named<Column>,
    ),
}

type Named<T> = Vec<(String, T)>;

#[derive(Debug, FromPyObject)]
pub enum Column {
    Doubles(PyBuffer<f64>),
    Singles(PyBuffer<f32>),
    Integers(PyBuffer<i64>),
    Dates(PyBuffer<i64>, PyBuffer<i32>),
    Words(PyBuffer<u32>, Vec<String>),
}

/// It comes after the extraction, which would turn a `MemoryError` into a `TypeError`.
fn copy<T: Element + Default>(py: Python, buffer: PyBuffer<T>) -> PyResult<Vec<T>> {
    let mut copy = crate::memory::room_for(buffer.item_count())?;
    copy.resize(buffer.item_count(), T::default());
    buffer.copy_to_slice(py, &mut copy).map(|()| copy)
}

impl Column {
    fn copied(self, py: Python) -> PyResult<Values> {
        Ok(match self {
            Self::Doubles(values) => Values::Doubles(copy(py, values)?),
            Self::Singles(values) => Values::Singles(copy(py, values)?),
            Self::Integers(values) => Values::Integers(copy(py, values)?),
            Self::Dates(instants, offsets) => {
                Values::Dates(copy(py, instants)?, copy(py, offsets)?)
            }
            Self::Words(places, words) => Values::Words(copy(py, places)?, words),
        })
    }
}

/// What is given, in memory of our own.
pub enum Copied {
    Bytes(PyBackedBytes),
    Table(InMemoryTable),
}

impl Given {
    pub fn copied(self, py: Python) -> PyResult<Copied> {
        Ok(match self {
            Self::Bytes(bytes) => Copied::Bytes(bytes),
            Self::Matrix(count, rows, columns, values) => Copied::Table(InMemoryTable::Matrix {
                count,
                rows: copy(py, rows)?,
                columns: copy(py, columns)?,
                values: values.copied(py)?,
            }),
            Self::Chain(names, choices, rows, columns, values, labels, rewards) => {
                let rewards = rewards.into_iter().map(|(name, own)| Ok((name, own.copied(py)?)));
                Copied::Table(InMemoryTable::Chain {
                    names,
                    choices,
                    rows: copy(py, rows)?,
                    columns: copy(py, columns)?,
                    values: values.copied(py)?,
                    labels,
                    rewards: rewards.collect::<PyResult<_>>()?,
                })
            }
            Self::Table(headings, columns) => Copied::Table(InMemoryTable::Table {
                headings,
                columns: columns.into_iter().map(|own| own.copied(py)).collect::<PyResult<_>>()?,
            }),
        })
    }
}

impl Copied {
    pub fn onto(self, host: Host, name: String) -> Host {
        match self {
            Self::Bytes(bytes) => host.with_file(name, bytes),
            Self::Table(table) => host.holding(name, table),
        }
    }
}
