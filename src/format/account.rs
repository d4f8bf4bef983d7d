//! What a reader took from a file, and what it left out.

use std::fmt;

use super::Template;
use crate::error::{Error, ErrorKind};
use crate::maze::Rule;
use crate::message::{Warning, listed};
use crate::records::Estimate;

/// It prints as one line, such as `a matrix of 3 states, as text with commas; left out line 1`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Account {
    taken: Vec<String>,
    left_out: Vec<String>,
    /// The code page that a text seemed to be in, if it was no Unicode.
    pub(super) code_page: Option<&'static str>,
    pub(crate) warnings: Vec<Warning>,
    /// The guests that a maze admits at once, and the rule of its game, where the file tells.
    pub(crate) capacity: Option<u32>,
    pub(crate) rule: Option<Rule>,
    /// The states that the reading added for observed walks to end in.
    pub(super) endings: Vec<usize>,
    /// The headings by which lines were chosen, and those that the table lacks, with the error.
    pub(crate) matched: Vec<String>,
    pub(crate) unmatched: Vec<(String, String)>,
    /// What a table with formulas holds. The chain that came with it has only its states.
    pub(super) template: Option<Template>,
    /// How sure the rates are, if they were fitted.
    pub(crate) estimate: Option<Estimate>,
}

impl Account {
    /// What the file is. It goes before all details.
    pub(super) fn is(&mut self, kind: impl Into<String>) {
        self.taken.insert(0, kind.into());
    }

    /// A detail of how it was understood.
    pub(super) fn took(&mut self, detail: impl Into<String>) {
        self.taken.push(detail.into());
    }

    pub(super) fn left_out(&mut self, part: impl Into<String>) {
        self.left_out.push(part.into());
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        self.warnings.push(warning);
    }

    /// A code page is told from the letters, and a wrong one may be the cause of any fault.
    pub(crate) fn explained(&self, error: Error) -> Error {
        let Some(name) = self.code_page.filter(|_| error.kind() == ErrorKind::Invalid) else {
            return error;
        };
        error.reworded(|fault| fault.and(format!("; if it is not in {name}, save it as UTF-8")))
    }

    /// Goes on with the account of a reading that has been chosen among several.
    pub(super) fn append(&mut self, mut other: Self) {
        other.taken.append(&mut self.taken);
        self.taken = other.taken;
        self.left_out.extend(other.left_out);
        self.warnings.extend(other.warnings);
        self.endings.extend(other.endings);
        self.matched.extend(other.matched);
        self.unmatched.extend(other.unmatched);
        self.estimate = other.estimate.or(self.estimate.take());
        self.template = other.template.or(self.template.take());
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut line = self.taken.join(", ");
        if !self.left_out.is_empty() {
            line += &format!("; left out {}", listed(self.left_out.iter().cloned()));
        }
        f.write_str(&line.replace(['\n', '\r'], " "))
    }
}
