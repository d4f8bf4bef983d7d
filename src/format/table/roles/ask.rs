//! The one error of a table that can be read in several ways.

use std::collections::HashSet;

use super::Roles;
use crate::error::Error;
use crate::format::table::outline::frame::{Column, Frame};
use crate::message::{Message, listed, quoted};

/// A doubt, and the settings that would settle it.
pub(in crate::format::table) struct Ask<'f, 'a> {
    frame: &'f Frame<'a>,
    message: Message,
    has_choice: bool,
}

impl<'f, 'a> Ask<'f, 'a> {
    pub(in crate::format::table) fn new(frame: &'f Frame<'a>, doubt: impl AsRef<str>) -> Self {
        let message = format!("this is ambiguous: {}. {}; add ", doubt.as_ref(), headings(frame));
        Self { frame, message: message.into(), has_choice: false }
    }

    /// Offers a setting, followed by words such as `if it counts the moves`.
    pub(in crate::format::table) fn or(mut self, setting: Message, when: &'static str) -> Self {
        let joint = if self.has_choice { ", or " } else { "" };
        self.message = self.message.and(joint).joined(&setting).and(" ").then(when);
        Self { has_choice: true, ..self }
    }

    pub(in crate::format::table) fn roles(self, roles: impl ToString, when: &'static str) -> Self {
        let setting = match self.frame.grid.has_values {
            true => format!("#{} to the file's name", roles.to_string()).into(),
            false => Message::default().setting("columns", roles),
        };
        self.or(setting, when)
    }

    /// Offers to keep the lines with one of a column's values.
    pub(super) fn lines(self, column: Column) -> Self {
        let mut seen = HashSet::new();
        let values: Vec<_> = self.frame.cells(column).filter(|text| seen.insert(*text)).collect();
        let name = column.name().to_lowercase();
        let is_negative = ["cens", "exclu", "invalid", "drop"].iter().any(|own| name.contains(own));
        let chosen = values.iter().find(|text| is_yes(text) != is_negative).or(values.first());
        let chosen = chosen.unwrap_or(&"");
        let setting = Message::default().setting("where", format!("{}={chosen}", column.key()));
        let values = listed(values.iter().map(|text| quoted(text)));
        self.or(setting.and(format!(" (it has {values})")), "to keep only such lines")
    }

    pub(in crate::format::table) fn error(self) -> Error {
        Error::invalid(self.message).at_line(self.frame.first_line())
    }
}

/// A column without a role may mark the lines that count.
pub(super) fn about_a_flag(frame: &Frame, flag: Column, roles: &Roles) -> Error {
    Ask::new(frame, format!("{flag} may say which lines count"))
        .lines(flag)
        .roles(roles, "if all of them do")
        .error()
}

/// Two names that differ only in letter case, blanks or accents.
pub(in crate::format::table) fn about_twins(one: &str, other: &str, roles: &Roles) -> Error {
    let (one, other) = (quoted(one), quoted(other));
    let doubt =
        format!("this is ambiguous: {one} and {other} may be one state; spell them alike, or add ");
    Error::invalid(Message::from(doubt).setting("columns", roles).and(" if they are two"))
}

/// Whether a column holds only answers to a question of yes or no.
pub(super) fn is_flag(frame: &Frame, column: Column) -> bool {
    let is_no =
        |text: &str| matches!(&*text.to_lowercase(), "0" | "0.0" | "false" | "no" | "n" | "f");
    frame.cells(column).all(|text| is_yes(text) || is_no(text))
}

fn is_yes(text: &str) -> bool {
    matches!(&*text.to_lowercase(), "1" | "1.0" | "true" | "yes" | "y" | "t")
}

pub(super) fn no_column(frame: &Frame, name: &str) -> Error {
    let fault = format!("there is no column {}. {}", quoted(name), headings(frame));
    Error::invalid(fault).at_line(frame.first_line())
}

fn headings(frame: &Frame) -> String {
    format!("The columns are {}", listed(frame.columns.iter().map(Column::to_string)))
}
