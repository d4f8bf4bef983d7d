//! The one error of a table that can be read in several ways.

use std::collections::HashSet;

use super::Roles;
use crate::error::{Error, Result};
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::vocabulary;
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

    /// Offers the first few of the columns that may each hold the same thing.
    pub(super) fn among<'c>(
        frame: &'f Frame<'a>,
        columns: &[Column<'c>],
        what: &str,
        with: impl Fn(Column<'c>) -> Roles<'c>,
    ) -> Self {
        let ask = Self::new(frame, each_may_hold(columns, what));
        columns.iter().take(3).fold(ask, |ask, &column| ask.roles(with(column), "for that one"))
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

    pub(in crate::format::table) fn refuse<T>(self) -> Result<T> {
        Err(Error::invalid(self.message).at_line(self.frame.first_line()))
    }
}

pub(super) fn each_may_hold(columns: &[Column], what: &str) -> String {
    format!("each of {} may hold the {what}", listed(columns.iter().map(Column::to_string)))
}

/// A column without a role may mark the lines that count.
pub(super) fn about_a_flag(frame: &Frame, flag: Column, roles: &Roles) -> Result<()> {
    Ask::new(frame, format!("{flag} may say which lines count"))
        .lines(flag)
        .roles(roles, "if all of them do")
        .refuse()
}

/// Refuses two names that differ only in letter case, blanks or accents, if one is in doubt.
pub(in crate::format::table) fn check_twins(
    names: &[String],
    roles: &Roles,
    is_doubtful: impl Fn(usize) -> bool,
) -> Result<()> {
    let mut known = foldhash::HashMap::default();
    for (state, name) in names.iter().enumerate() {
        let twin = vocabulary::skeleton(name).and_then(|skeleton| known.insert(skeleton, state));
        if let Some(twin) = twin.filter(|&twin| is_doubtful(twin) || is_doubtful(state)) {
            let (one, other) = (quoted(&names[twin]), quoted(name));
            let doubt = Message::from(format!(
                "this is ambiguous: {one} and {other} may be one state; spell them alike, or add "
            ));
            return Err(Error::invalid(doubt.setting("columns", roles).and(" if they are two")));
        }
    }
    Ok(())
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
