//! `lookup`: a column of a table, such as the mortality by age.

use std::collections::BTreeMap;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Amount, Span};
use crate::error::{Error, Result};
use crate::number::Fraction;

/// Each row's first cell and its value, ascending. There is at least one.
#[derive(Debug, PartialEq)]
pub(crate) struct Column(pub(crate) Vec<(Fraction, Fraction)>);

impl Column {
    /// The value in the row with the greatest first cell that is at most `key`.
    pub(super) fn at(&self, key: &Amount) -> Result<Amount> {
        let (mut below, mut above) = (0, self.0.len());
        while below < above {
            let middle = (below + above) / 2;
            match Amount::from(self.0[middle].0.clone()).compare(key)?.is_le() {
                true => below = middle + 1,
                false => above = middle,
            }
        }
        let row = below.checked_sub(1).ok_or_else(|| {
            Error::invalid(format!(
                "this looks up {}, but the table begins at {}",
                key.shown(),
                self.0[0].0
            ))
        })?;
        Ok(self.0[row].1.clone().into())
    }
}

type Read = dyn Fn(&Path, &str) -> Result<Column> + Send + Sync + RefUnwindSafe;
type Known = BTreeMap<(PathBuf, String), Arc<Column>>;

/// Reads each column once. By default there are no files.
#[derive(Clone, Default)]
pub(crate) struct Lookups {
    read: Option<Arc<Read>>,
    known: Arc<Mutex<Known>>,
}

impl Lookups {
    pub(crate) fn new(
        read: impl Fn(&Path, &str) -> Result<Column> + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self { read: Some(Arc::new(read)), known: Arc::default() }
    }

    /// The file is sought beside the one that names it.
    pub(super) fn column(&self, file: &Span, heading: &Span) -> Result<Arc<Column>> {
        let Some(read) = &self.read else { return Err(file.invalid("no file can be read here")) };
        let folder = file.file().and_then(Path::parent).unwrap_or(Path::new(""));
        let key = (folder.join(file.text()), heading.text().to_owned());
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(column) = known().get(&key) {
            return Ok(Arc::clone(column));
        }
        let column = Arc::new(read(&key.0, &key.1).map_err(|error| file.invalid(error.message()))?);
        known().insert(key, Arc::clone(&column));
        Ok(column)
    }
}

impl fmt::Debug for Lookups {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("lookups")
    }
}
