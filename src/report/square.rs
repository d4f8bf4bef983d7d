//! A figure from every state to every other, as JSON, text and CSV.

use std::fmt;
use std::iter::once;
use std::path::Path;

use serde::{Serialize, Serializer};

use super::json::Named;
use super::page::Page;
use crate::analysis::Figures;
use crate::chain::Chain;
use crate::format::table_output;
use crate::host::Output;
use crate::number::Quantity;

#[derive(Debug)]
pub(super) struct Square {
    names: Vec<String>,
    rows: Vec<Figures>,
}

impl Square {
    pub(super) fn new(
        chain: &Chain,
        states: impl IntoIterator<Item = usize>,
        rows: Vec<Figures>,
    ) -> Self {
        Self {
            names: states.into_iter().map(|state| chain.name(state).into_owned()).collect(),
            rows,
        }
    }

    fn lines(
        &self,
        cell: impl Fn(&Quantity) -> String + Copy,
    ) -> impl Iterator<Item = Vec<String>> {
        let line = move |(name, row): (&String, &Figures)| {
            once(name.clone()).chain(row.iter().map(cell)).collect()
        };
        self.names.iter().zip(&self.rows).map(line)
    }

    pub(super) fn output(&self, file: &Path) -> Output<'_> {
        let header = once(String::new()).chain(self.names.iter().cloned());
        table_output(file, header, self.lines(|time| format!("{time:#}")))
    }

    pub(super) fn write(&self, title: &str, page: &mut Page) -> fmt::Result {
        let style = page.style;
        writeln!(page, "{title} from each state to each other")?;
        let header = once("from \\ to".to_owned()).chain(self.names.iter().cloned()).collect();
        page.table(
            1,
            &once(header).chain(self.lines(|time| style.brief(time))).collect::<Vec<_>>(),
        )?;
        writeln!(page)
    }
}

/// Rows are named one at a time, since there can be millions of entries.
impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let rows =
            self.rows.iter().map(|row| self.names.iter().cloned().zip(row).collect::<Named<_>>());
        serializer.collect_map(self.names.iter().zip(rows))
    }
}
