//! A request's choice of lines. It holds for each of its tables that has the columns.

use crate::error::{Error, Result};
use crate::format::Account;

#[derive(Clone, Default)]
pub(super) struct Filter {
    pub(super) text: Option<String>,
    matched: Vec<String>,
    /// Each heading that some table lacks, with what that table has instead.
    unmatched: Vec<(String, String)>,
}

impl Filter {
    pub(super) fn note(&mut self, account: &Account) {
        self.matched.extend_from_slice(&account.matched);
        self.unmatched.extend_from_slice(&account.unmatched);
    }

    /// Once all tables are read, refuses a heading that none had.
    pub(super) fn check(&self) -> Result<()> {
        match self.unmatched.iter().find(|(heading, _)| !self.matched.contains(heading)) {
            Some((_, fault)) => {
                Err(Error::invalid(fault.clone()).advise("name one of them in {where}"))
            }
            None if self.text.is_some() && self.matched.is_empty() => {
                Err(Error::usage("{where} applies to a table with headings; leave it out"))
            }
            None => Ok(()),
        }
    }
}
