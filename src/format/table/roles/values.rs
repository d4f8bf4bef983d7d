//! The roles in a table of rewards or of starts.

use super::ask::{self, Ask};
use super::{Roles, edges};
use crate::error::{Error, Result};
use crate::format::table::declared::Role;
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::vocabulary::Meaning::*;

/// A state or two ends, and every column of values. Only rewards may have `several`.
pub(in crate::format::table) fn of<'a>(
    frame: &Frame<'a>,
    several: bool,
    is_state: &dyn Fn(&str) -> bool,
) -> Result<Roles<'a>> {
    frame.check_rows(0)?;
    let actions =
        edges::action_column(frame).filter(|_| several && frame.grid.declared.has_actions);
    let keys = keys(frame, is_state)?.with(Role::Action, actions);
    let is_value = |column: &Column| {
        !keys.has(*column)
            && !matches!(column.meaning, Index | Id | State)
            && !frame.grid.filtered.contains(&column.place)
            && (column.meaning.is_number() || !column.is_text())
    };
    let mut values: Vec<_> = frame.columns.iter().copied().filter(is_value).collect();
    // The chances beside the rewards of transitions are none, and a cost is no weight of a start.
    let is_other = |column: &Column| match several {
        true => keys.get(Role::To).is_some() && matches!(column.meaning, Chance | Rate | Count),
        false => column.meaning == Amount,
    };
    if !values.iter().all(is_other) {
        values.retain(|column| !is_other(column));
    }
    if !several && values.iter().any(|column| column.meaning.is_weight()) {
        values.retain(|column| column.meaning.is_weight());
    }
    let are_named = values.iter().all(|column| column.heading.is_some() && !column.is_twin);
    match values[..] {
        // A damaged column is named where its cells are read.
        [] if frame.columns.len() > keys.columns().count() => {
            values.extend(frame.columns.iter().rfind(|column| !keys.has(**column)));
        }
        [_] => {}
        [_, _, ..] if several && are_named => {}
        [] => {
            let fault = "it has only one column; put each state's name before its value";
            return Err(Error::invalid(fault).at_line(frame.first_line()));
        }
        _ => {
            let example = keys.with(Role::Value, values.last().copied());
            return Ask::new(frame, ask::each_may_hold(&values, "values"))
                .roles(example, "or the like")
                .refuse();
        }
    }
    let roles = keys.with(Role::Value, values);
    check_repeats(frame, &roles).map(|()| roles)
}

/// The column of the states, or the two of a transition's ends.
fn keys<'a>(frame: &Frame<'a>, is_state: &dyn Fn(&str) -> bool) -> Result<Roles<'a>> {
    let columns = frame.past_index(2);
    let states = frame.headed(&[State]);
    let names_states = |column: Column| frame.sample(column).any(is_state);
    let state = states.iter().find(|column| column.is_headed("state"));
    let state = state.or(states.iter().find(|&&own| names_states(own))).or(states.first());
    let as_states = Roles::of([(Role::State, *state.unwrap_or(&columns[0]))]);
    let [from, to, .., last] = columns[..] else { return Ok(as_states) };
    let is_whole = |ends: &Roles| {
        // Beside a column of states, `source` may as well head citations.
        ends.columns().all(|end| (end.is_text() && state.is_none()) || names_states(end))
            && state.is_none_or(|&own| ends.has(own))
    };
    if let Some(ends) = edges::headed_ends(frame).filter(is_whole) {
        return Ok(ends);
    }
    let ends = Roles::of([(Role::From, from), (Role::To, to)]);
    let may_be_end = |column: Column| {
        matches!(column.meaning, State | Unknown) && frame.sample(column).all(is_state)
    };
    match (may_be_end(from) && may_be_end(to), to.heading) {
        (_, None) if !last.is_text() && (columns.len() == 3 || to.is_text()) => Ok(ends),
        (true, _) if to.is_text() || states.len() == 2 => Ok(ends),
        (true, _) if state.is_none() => Ask::new(frame, format!("{to} may hold targets or values"))
            .roles(ends.with(Role::Value, [last]), "for transitions")
            .roles(as_states.with(Role::Value, columns[1..].to_vec()), "for states")
            .refuse(),
        _ => Ok(as_states),
    }
}

/// A state that comes again beside another strategy is no mistake to be deleted.
fn check_repeats(frame: &Frame, roles: &Roles) -> Result<()> {
    let may_part = |column: &&Column| match column.meaning {
        Group | Time => !column.is_among(&roles.all(Role::Action)),
        meaning => meaning != Index && !roles.has(**column) && roles.get(Role::State).is_some(),
    };
    let tells_apart = |column: &&Column| {
        let [from, to] = roles.keys();
        !frame.fixes([from, to, roles.get(Role::Action)], **column)
    };
    frame.columns.iter().filter(may_part).find(tells_apart).map_or(Ok(()), |&column| {
        Ask::new(frame, format!("{column} sets several lines of one state apart"))
            .lines(column)
            .roles(roles, "to add them up")
            .refuse()
    })
}
