//! Which column of a list holds what.
//!
//! A column gets its role from the user, from a heading that plainly names it, or from its place
//! in a table that has just the columns of one layout. Its cells can rule a role out, but never
//! give it one. Where that leaves two readings, [`ask`] refuses the table and names the settings.

pub(super) mod ask;
pub(super) mod edges;
pub(super) mod filter;
pub(super) mod observations;
mod panel;
pub(super) mod values;

use std::fmt;

use super::declared::Role;
use super::outline::frame::{Column, Frame};
use crate::error::{Error, Result};
use crate::format::words;
use crate::message::{Message, quoted};

/// The columns that are read, each with its role. A role may take several.
#[derive(Clone, Default)]
pub(in crate::format) struct Roles<'a> {
    columns: Vec<(Role, Column<'a>)>,
    /// The user gave them, so nothing about them is asked.
    pub(super) are_declared: bool,
}

impl<'a> Roles<'a> {
    pub(super) fn of(columns: impl IntoIterator<Item = (Role, Column<'a>)>) -> Self {
        Self { columns: columns.into_iter().collect(), are_declared: false }
    }

    /// Those that the user has named, if any.
    pub(super) fn declared(frame: &Frame<'a>) -> Result<Option<Self>> {
        let declared = &frame.grid.declared;
        let mut roles = Self { columns: Vec::new(), are_declared: true };
        for (role, headings) in declared.roles()? {
            let takes_several =
                matches!(role, Role::Id | Role::Time | Role::State | Role::Steps | Role::Endings)
                    || frame.grid.has_values;
            let is_list = takes_several && find(frame, &headings).is_none();
            for name in headings.split(|c| c == ':' && is_list).map(str::trim) {
                // A text that is read line by line has one column.
                let name = if name == "line" && frame.columns.len() == 1 { "1" } else { name };
                let column = find(frame, name).ok_or_else(|| ask::no_column(frame, name))?;
                if roles.has(column) {
                    let fault = format!(" gives {} two roles; keep one", quoted(name));
                    return Err(Error::usage(Message::of("{columns}").and(fault)));
                }
                roles.columns.push((role, column));
            }
        }
        Ok(declared.columns.is_some().then_some(roles))
    }

    pub(super) fn with(&self, role: Role, columns: impl IntoIterator<Item = Column<'a>>) -> Self {
        let mut roles = self.clone();
        roles.columns.retain(|(own, _)| *own != role);
        roles.columns.extend(columns.into_iter().map(|column| (role, column)));
        roles
    }

    pub(super) fn all(&self, role: Role) -> Vec<Column<'a>> {
        self.columns.iter().filter(|(own, _)| *own == role).map(|&(_, column)| column).collect()
    }

    pub(super) fn get(&self, role: Role) -> Option<Column<'a>> {
        self.columns.iter().find(|(own, _)| *own == role).map(|&(_, column)| column)
    }

    /// The column of a list's numbers, whatever they are.
    pub(super) fn weight(&self) -> Option<Column<'a>> {
        self.get(Role::Count).or(self.get(Role::Value)).or(self.get(Role::Mean))
    }

    /// The columns that say what a line is about: its source or its state, and its target.
    pub(super) fn keys(&self) -> [Option<Column<'a>>; 2] {
        [self.get(Role::From).or(self.get(Role::State)), self.get(Role::To)]
    }

    pub(super) fn end_places(&self) -> [usize; 2] {
        [Role::From, Role::To].map(|role| self.get(role).map_or(0, |column| column.place))
    }

    /// Whether two lines agree in all of these columns.
    pub(super) fn are_repeated(&self, frame: &Frame) -> bool {
        !frame.is_unique(&self.columns().collect::<Vec<_>>())
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = Column<'a>> + Clone {
        self.columns.iter().map(|&(_, column)| column)
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.columns().any(|own| own.place == column.place)
    }

    /// The columns that have no role, and that the user has not chosen lines by.
    pub(super) fn others(&self, frame: &Frame<'a>) -> Vec<Column<'a>> {
        let is_other = |own: &Column| !self.has(*own) && !frame.grid.filtered.contains(&own.place);
        frame.columns.iter().copied().filter(is_other).collect()
    }

    /// The same, without those that are alike on every line and so tell no lines apart.
    pub(super) fn spares(&self, frame: &Frame<'a>) -> Vec<Column<'a>> {
        self.others(frame).into_iter().filter(|&own| frame.varies(own)).collect()
    }

    /// Whether they are all of `needed`, and perhaps some of `optional`.
    pub(super) fn are(&self, needed: &[Role], optional: &[Role]) -> bool {
        needed.iter().all(|&role| self.get(role).is_some())
            && self.columns.iter().all(|(role, _)| needed.contains(role) || optional.contains(role))
    }
}

/// As the setting takes them.
impl fmt::Display for Roles<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut columns = self.columns.clone();
        columns.sort_by_key(|&(role, _)| role);
        let pairs = columns.chunk_by(|one, next| one.0 == next.0).map(|same| {
            let names: Vec<_> = same.iter().map(|(_, column)| column.key()).collect();
            format!("{}={}", same[0].0, names.join(":"))
        });
        f.write_str(&pairs.collect::<Vec<_>>().join(","))
    }
}

/// The column with this heading, in any letter case, or else at this position from 1.
fn find<'a>(frame: &Frame<'a>, name: &str) -> Option<Column<'a>> {
    let columns = || frame.columns.iter().copied();
    let lower = name.to_lowercase();
    columns()
        .find(|column| column.heading == Some(name))
        .or_else(|| columns().find(|own| own.heading.is_some_and(|h| h.to_lowercase() == lower)))
        .or_else(|| columns().find(|column| words::integer(name) == Some(column.place + 1)))
}
