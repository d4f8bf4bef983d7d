//! Arrays and data frames that stand in place of files. They serve the Python package, and are no
//! stable interface.

use std::path::Path;
use std::sync::Arc;

use super::Host;
use super::files::key;

/// Numbers that a program holds in memory.
#[derive(Debug)]
pub enum InMemoryTable {
    /// A square matrix whose states are numbered from 0. Entry i is in `rows[i]` and `columns[i]`.
    #[allow(missing_docs, reason = "the variant explains them")]
    Matrix { count: usize, rows: Vec<u32>, columns: Vec<u32>, values: Values },
    /// Such entries between named states, with sets of those and rewards for each. In a decision
    /// process the rows and the rewards are those of the choices, which every state has in turn.
    #[allow(missing_docs, reason = "the variant explains them")]
    Chain {
        names: Vec<String>,
        choices: Vec<(usize, String)>,
        rows: Vec<u32>,
        columns: Vec<u32>,
        values: Values,
        labels: Vec<(String, Vec<usize>)>,
        rewards: Vec<(String, Values)>,
    },
    /// Columns of one length, with a heading for each or for none.
    #[allow(missing_docs, reason = "the variant explains them")]
    Table { headings: Vec<String>, columns: Vec<Values> },
}

/// Values of one type.
#[derive(Debug)]
pub enum Values {
    /// Each stands for the shortest decimal that rounds to it.
    Doubles(Vec<f64>),
    /// Likewise, so that 0.1 is a tenth in either.
    Singles(Vec<f32>),
    /// Whole numbers.
    Integers(Vec<i64>),
    /// Microseconds since 1970 in UTC, where the least is none, and each one's offset in seconds.
    Dates(Vec<i64>, Vec<i32>),
    /// Places in a list of names, or of numbers that no machine type holds. A blank is none.
    Words(Vec<u32>, Vec<String>),
}

impl Values {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Doubles(values) => values.len(),
            Self::Singles(values) => values.len(),
            Self::Integers(values) | Self::Dates(values, _) => values.len(),
            Self::Words(places, _) => places.len(),
        }
    }
}

impl Host {
    /// With `held` in place of the file `name`.
    #[doc(hidden)]
    pub fn holding(self, name: impl AsRef<Path>, held: InMemoryTable) -> Self {
        self.with(|parts| _ = parts.files.held.insert(key(name.as_ref()), Arc::new(held)))
    }

    pub(crate) fn held(&self, path: &Path) -> Option<&InMemoryTable> {
        self.0.files.held.get(&key(path)).map(Arc::as_ref)
    }
}
