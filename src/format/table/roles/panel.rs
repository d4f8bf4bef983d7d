//! The roles in a panel, which has a column for each time or for each subject.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::Roles;
use super::ask::Ask;
use crate::error::Result;
use crate::format::table::declared::Role;
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::times;
use crate::format::table::vocabulary::Meaning::*;

/// A column for each time, as in `id,2019,2020`, or for each subject, as in `time,ann,bob`.
pub(super) fn of<'a>(frame: &Frame<'a>) -> Result<Option<Roles<'a>>> {
    let (dated, others): (Vec<Column>, Vec<Column>) =
        frame.columns.iter().partition(|&&column| times::is_label(column.name()));
    let counts = frame.headed(&[Count]);
    let roles = Roles::default().with(Role::Count, counts.first().copied());
    let alike = with_shared_states(frame);
    let is_timed = others.iter().any(|own| own.meaning == Time && !own.is_among(&alike));
    let has_odd_wave = alike.iter().any(|own| !own.is_among(&dated));
    if alike.len() > 2 && has_odd_wave && !is_timed {
        return about_order(frame, &roles, alike);
    } else if dated.len() > 1 && others.iter().all(|own| !matches!(own.meaning, State | Time)) {
        let times = times::of_headings(dated.iter().map(Column::name));
        let Some(times) = times.filter(|_| counts.len() < 2 && may_be_steps(frame, &dated)) else {
            return about_order(frame, &roles, dated);
        };
        let mut steps: Vec<_> = times.into_iter().zip(dated).collect();
        steps.sort_by(|a, b| a.0.value.total_cmp(&b.0.value));
        let roles = roles.with(Role::Steps, steps.into_iter().map(|(_, column)| column));
        let may_count =
            |own: &Column| own.place > 0 && own.meaning == Unknown && frame.is_whole(*own);
        return match roles.spares(frame).into_iter().find(may_count).filter(|_| counts.is_empty()) {
            None => Ok(Some(roles)),
            Some(spare) => Ask::new(frame, format!("{spare} may count the walks"))
                .roles(roles.with(Role::Count, [spare]), "if it does")
                .roles(roles, "if each line counts once")
                .refuse(),
        };
    }
    let columns = frame.past_index(3);
    let (time, subjects) = (columns[0], &columns[1..]);
    let are_subjects = subjects.len() > 1 && subjects.iter().all(|own| own.meaning == Unknown);
    let is_panel = time.meaning == Time
        && are_subjects
        && frame.is_unique(&[time])
        && share_names(frame, subjects);
    Ok(is_panel.then(|| Roles::of([(Role::Time, time)]).with(Role::State, subjects.to_vec())))
}

/// Offers the order that the headings suggest, or else that of the file.
fn about_order<'a, T>(
    frame: &Frame<'a>,
    roles: &Roles<'a>,
    mut steps: Vec<Column<'a>>,
) -> Result<T> {
    if steps.iter().all(|own| times::month(own.name()).is_some()) {
        steps.sort_by_key(|own| times::month(own.name()));
    }
    steps.sort_by_key(|own| Reverse(times::lag(own.name())));
    Ask::new(frame, "the headings do not say in which order the steps come")
        .roles(roles.with(Role::Steps, steps), "if that is it, oldest first")
        .roles("id=COLUMN,state=COLUMN", "if only one column holds the state")
        .refuse()
}

/// The columns that may hold states, and most of whose names come in another such column too.
fn with_shared_states<'a>(frame: &Frame<'a>) -> Vec<Column<'a>> {
    let may_hold_states = |own: &Column| match own.meaning {
        State | From | To | Unknown => own.may_be_names(),
        Time => own.is_text() || times::is_label(own.name()),
        _ => false,
    };
    let columns: Vec<_> = frame.past_index(3).into_iter().filter(may_hold_states).collect();
    let shared = columns.iter().zip(foreign_names(frame, &columns));
    shared.filter(|(_, [foreign, all])| 2 * foreign <= *all).map(|(&own, _)| own).collect()
}

/// Whether each column has a name that the next one has too.
pub(super) fn share_names(frame: &Frame, columns: &[Column]) -> bool {
    columns.windows(2).all(|two| {
        let names: HashSet<_> = frame.cells(two[0]).collect();
        frame.cells(two[1]).any(|name| names.contains(name))
    })
}

/// Whether these can be the successive states of walks. Ids and times cannot, since most of their
/// values come in no other column.
pub(super) fn may_be_steps(frame: &Frame, columns: &[Column]) -> bool {
    foreign_names(frame, columns).iter().all(|&[foreign, all]| foreign < 3 || 2 * foreign <= all)
}

/// For each column, how many of its names come in none of the others, and how many it has.
fn foreign_names(frame: &Frame, columns: &[Column]) -> Vec<[usize; 2]> {
    let names: Vec<HashSet<_>> = columns.iter().map(|&own| frame.sample(own).collect()).collect();
    let mut columns_with = HashMap::<_, usize>::new();
    names.iter().flatten().for_each(|name| *columns_with.entry(name).or_default() += 1);
    let foreign = |own: &HashSet<&str>| own.iter().filter(|name| columns_with[name] == 1).count();
    names.iter().map(|own| [foreign(own), own.len()]).collect()
}
