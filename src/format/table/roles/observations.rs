//! The roles in a table of observations: moves, paths, a panel or a log.

use std::collections::HashMap;

use super::ask::{self, Ask};
use super::panel::{self, may_be_steps, share_names};
use super::{Roles, edges};
use crate::chain::builder::Options;
use crate::error::Result;
use crate::format::table::declared::Role;
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::outline::header::is_path;
use crate::format::table::spelling::{is_number, roughly};
use crate::format::table::times;
use crate::format::table::vocabulary::{self, Meaning::*};

pub(in crate::format::table) fn of<'a>(frame: &Frame<'a>, options: Options) -> Result<Roles<'a>> {
    let columns = frame.past_index(2);
    let names = columns.iter().map(|column| column.name());
    if columns.iter().all(|own| own.heading.is_none()) || vocabulary::are_counting(names) {
        return unheaded(frame, options);
    }
    // Beside a `state`, a `source` of other names is no earlier state.
    let is_move = |ends: &Roles| {
        let ends: Vec<_> = ends.columns().collect();
        ends.iter().all(|end| end.meaning != State) || share_names(frame, &ends)
    };
    if let Some(ends) = edges::headed_ends(frame).filter(is_move) {
        return edges::with_weights(frame, &ends, options);
    }
    let paths = match (&frame.headed(&[Path])[..], &columns[..]) {
        (&[path], _) => Some(path),
        ([], [first, ..]) if first.meaning == Unknown => {
            Some(*first).filter(|&own| frame.cells(own).any(is_path))
        }
        _ => None,
    };
    if let Some(path) = paths {
        return of_paths(frame, path);
    }
    if let Some(panel) = panel::of(frame)? {
        return Ok(panel);
    }
    let are_names = |two: &[Column]| two.iter().all(Column::is_text) && share_names(frame, two);
    let is_counted = |last: &Column| last.meaning.is_weight() || are_names(&columns[..2]);
    let ends = edges::placed_ends(frame).filter(|_| frame.headed(&[Id]).is_empty());
    match ends.filter(|ends| columns.last().is_some_and(is_counted) && is_move(ends)) {
        Some(ends) => edges::with_weights(frame, &ends, options),
        None => of_log(frame),
    }
}

/// Without headings, only a layout's columns in their order will do, and only if no other fits.
fn unheaded<'a>(frame: &Frame<'a>, options: Options) -> Result<Roles<'a>> {
    let columns = frame.past_index(1);
    let in_order = |roles: &[Role]| Roles::of(roles.iter().copied().zip(columns.iter().copied()));
    let has_paths = frame.sample(columns[0]).any(is_path);
    if columns.len() == 1 {
        let roles = in_order(&[if has_paths { Role::Path } else { Role::State }]);
        let mut spares = roles.spares(frame).into_iter().filter(|_| !has_paths);
        return spares.try_for_each(|spare| check_spare(frame, &roles, spare)).map(|()| roles);
    }
    let is_even = frame.body.len() > 1 && frame.body.iter().all(|row| row.len() >= columns.len());
    let are = |at: usize, test: fn(&str) -> bool| frame.sample(columns[at]).all(test);
    let is_unlike =
        |at: usize| is_even && (are(at, times::is_date) || are(at, is_number) != are(0, is_number));
    let is_mixed = (0..columns.len()).any(is_unlike);
    let (mut readings, walks) = (Vec::new(), in_order(&[Role::Path]));
    if !has_paths && !is_mixed && (frame.body.len() == 1 || may_be_steps(frame, &columns)) {
        readings.push((walks.clone(), "if each line is a walk"));
    }
    if is_even && columns.len() == 2 && frame.is_unique(&columns[..1]) && are(0, times::is_time) {
        readings.push((in_order(&[Role::Time, Role::State]), "if it is a series"));
    }
    if is_even && columns.len() == 3 && are(1, times::is_time) && frame.is_unique(&columns[..2]) {
        readings.push((in_order(&[Role::Id, Role::Time, Role::State]), "if it is a log"));
    }
    if is_even && columns.len() == 3 && frame.is_whole(columns[2]) && !is_unlike(1) {
        readings.push((in_order(&[Role::From, Role::To, Role::Count]), "if it counts moves"));
    }
    if let [(only, _)] = &readings[..] {
        let ends = only.with(Role::Count, []);
        return if ends.get(Role::To).is_some() {
            edges::with_weights(frame, &ends, options)
        } else {
            Ok(only.clone())
        };
    }
    let mut ask = Ask::new(frame, "no headings say what the columns hold");
    if readings.is_empty() {
        ask = ask
            .roles(in_order(&[Role::Id, Role::Path]), "if each line is an id and a walk")
            .roles(walks, "if it is a walk")
            .roles("id=COLUMN,time=COLUMN,state=COLUMN", "for a log")
            .roles("path=COLUMN,endings=COLUMN:COLUMN", "for paths with counts");
    }
    readings.into_iter().fold(ask, |ask, (roles, when)| ask.roles(roles, when)).refuse()
}

/// Beside the paths, a column counts either all walks of its path or those with one ending.
fn of_paths<'a>(frame: &Frame<'a>, path: Column<'a>) -> Result<Roles<'a>> {
    let headed = || frame.columns.iter().copied().filter(|own| own.heading.is_some());
    let endings: Vec<_> = headed().filter(|own| vocabulary::is_outcome(own.name())).collect();
    let roles = Roles::of([(Role::Path, path)]).with(Role::Endings, endings.clone());
    let number =
        |column: &Column, line: usize| frame.body[line].get(column.place).and_then(roughly);
    let is_their_sum = |column: &Column| {
        let sum = |line| endings.iter().filter_map(|own| number(own, line)).sum();
        !endings.is_empty()
            && (0..frame.body.len()).all(|line| number(column, line) == Some(sum(line)))
    };
    let may_count = |own: &Column| {
        let is_whole = own.meaning == Unknown && frame.sample(*own).any(is_number);
        !roles.has(*own) && (matches!(own.meaning, Count | Total) || is_whole) && !is_their_sum(own)
    };
    match headed().filter(may_count).collect::<Vec<_>>()[..] {
        [] => Ok(roles),
        [only] if only.meaning != Unknown && endings.is_empty() => {
            Ok(roles.with(Role::Count, [only]))
        }
        ref spares => {
            let with_total = roles.with(Role::Endings, [&endings, &spares[1..]].concat());
            Ask::new(frame, format!("{} may count all walks, or those with one ending", spares[0]))
                .roles(with_total.with(Role::Count, [spares[0]]), "for all")
                .roles(roles.with(Role::Endings, [&endings, spares].concat()), "for an ending")
                .refuse()
        }
    }
}

fn of_log<'a>(frame: &Frame<'a>) -> Result<Roles<'a>> {
    let id = only(frame, &frame.headed(&[Id]), Role::Id)?;
    let mut states = frame.headed(&[State]);
    if states.is_empty() {
        states = frame.headed(&[To]);
    }
    let roles =
        Roles::default().with(Role::Id, id).with(Role::State, only(frame, &states, Role::State)?);
    let time =
        if states.is_empty() { time(frame, id).unwrap_or_default() } else { time(frame, id)? };
    let roles = by_place(frame, roles.with(Role::Time, time));
    if roles.get(Role::State).is_none() {
        let steps = frame.past_index(1).into_iter().filter(|own| own.meaning == Unknown);
        let panel = roles.with(Role::Time, []).with(Role::Steps, steps);
        let is_panel = panel.all(Role::Steps).len() > 1;
        let panel = if is_panel { panel.to_string() } else { "steps=COLUMN:COLUMN".into() };
        let log = format!("{roles},state=COLUMN");
        return Ask::new(frame, "no heading says which column holds the state")
            .roles(log.trim_start_matches(','), "for a log, with any id and time")
            .roles(panel, "for a walk on each line, oldest first")
            .roles("from=COLUMN,to=COLUMN", "for a move on each line")
            .refuse();
    }
    roles.spares(frame).into_iter().try_for_each(|spare| check_spare(frame, &roles, spare))?;
    Ok(roles)
}

/// The one column that is headed for a role. Several are as good as one if they pair off, as a
/// name does with its code.
fn only<'a>(frame: &Frame<'a>, headed: &[Column<'a>], role: Role) -> Result<Option<Column<'a>>> {
    let mut headed = headed.to_vec();
    if headed.len() > 1 && headed.iter().any(|&own| frame.varies(own)) {
        headed.retain(|&own| frame.varies(own));
    }
    headed.sort_by_key(|column| !column.is_headed(&role.to_string()));
    if headed.iter().skip(1).all(|&other| frame.pair_off(headed[0], other)) {
        return Ok(headed.first().copied());
    }
    several(frame, &headed, role)
}

fn several<'a, T>(frame: &Frame<'a>, headed: &[Column<'a>], role: Role) -> Result<T> {
    let first = |meaning| frame.headed(&[meaning]).first().copied();
    let others = Roles::default()
        .with(Role::Id, first(Id))
        .with(Role::Time, first(Time))
        .with(Role::State, first(State));
    let mut ask = Ask::among(frame, headed, &role.to_string(), |own| others.with(role, [own]));
    if role == Role::Id {
        ask = ask.roles(others.with(role, headed.to_vec()), "if it takes all of them");
    }
    ask.refuse()
}

/// One column, or two that make one time: a date and a clock, or a year and its part.
fn time<'a>(frame: &Frame<'a>, id: Option<Column<'a>>) -> Result<Vec<Column<'a>>> {
    let mut headed = frame.headed(&[Time]);
    let named = |name| headed.iter().copied().find(|column| column.is_headed(name));
    let part = ["month", "quarter", "week"].into_iter().find_map(named);
    let calendar: Vec<_> = [named("year"), part, named("day")].into_iter().flatten().collect();
    let clock = headed.iter().copied().find(|&column| frame.holds(column, times::is_clock));
    let dates: Vec<_> =
        headed.iter().copied().filter(|&own| frame.holds(own, times::is_date)).collect();
    match (&dates[..], clock) {
        ([], None) if named("year").is_some() && part.is_some() => return Ok(calendar),
        (&[one, other], Some(clock)) => {
            return Ok(vec![if one.place == clock.place { other } else { one }, clock]);
        }
        _ => {}
    }
    // A date of birth is none of the lines, and a month beside its date adds nothing.
    if headed.len() > 1 && headed.iter().any(|&own| !frame.fixes([id], own)) {
        headed.retain(|&own| !frame.fixes([id], own));
    }
    let is_plain = |own: &&Column| {
        let is_finest = headed.iter().all(|&other| frame.fixes([Some(**own)], other));
        (own.is_headed("time") && dates.is_empty()) || (own.is_headed("date") && is_finest)
    };
    match headed.iter().find(is_plain) {
        Some(&plain) => Ok(vec![plain]),
        None if headed.len() < 2 => Ok(headed),
        None => several(frame, &headed, Role::Time),
    }
}

/// In a table of just a log's columns, one whose heading says nothing takes the role that is left.
fn by_place<'a>(frame: &Frame<'a>, roles: Roles<'a>) -> Roles<'a> {
    let columns = frame.past_index(2);
    let layout: &[Role] = match columns.len() {
        1 => &[Role::State],
        2 if roles.get(Role::Id).is_some() => &[Role::Id, Role::State],
        2 => &[Role::Time, Role::State],
        3 => &[Role::Id, Role::Time, Role::State],
        _ => return roles,
    };
    let open: Vec<_> = layout.iter().copied().filter(|&role| roles.get(role).is_none()).collect();
    let is_free = |own: &Column| !roles.has(*own) && matches!(own.meaning, Unknown | Index);
    let free = columns.iter().copied().filter(is_free);
    let mut placed = roles.clone();
    open.iter().zip(free).for_each(|(&role, column)| placed = placed.with(role, [column]));
    let is_in_order = layout
        .iter()
        .zip(&columns)
        .all(|(&role, column)| placed.get(role).is_some_and(|own| own.place == column.place));
    let (id, time) = (placed.get(Role::Id), placed.get(Role::Time));
    let fits = |&role: &Role| match (role, placed.get(role)) {
        (_, None) => false,
        (Role::Time, Some(own)) => frame.holds(own, times::is_date) || rises(frame, id, own),
        (Role::Id, _) => !frame.is_unique(time.as_slice()),
        (_, Some(own)) => own.may_be_names() && !frame.holds(own, times::is_date),
    };
    if (open.len() == 1 || is_in_order) && open.iter().all(fits) { placed } else { roles }
}

/// Whether a column's numbers rise down each subject's lines, so that they order them as they are.
fn rises(frame: &Frame, id: Option<Column>, column: Column) -> bool {
    let mut latest = HashMap::new();
    frame.body.iter().all(|row| {
        let number = row.get(column.place).and_then(roughly);
        let before = latest.insert(id.and_then(|id| row.get(id.place)), number);
        number.is_some() && before.is_none_or(|before| before < number)
    })
}

/// Refuses a column without a role that may be the id, the time, a count or a flag.
fn check_spare<'a>(frame: &Frame<'a>, roles: &Roles<'a>, spare: Column<'a>) -> Result<()> {
    let (id, time) = (roles.get(Role::Id), roles.all(Role::Time));
    let may_be = |role: Role, otherwise| {
        let when = if role == Role::Time { "if it rises with time" } else { "if it does" };
        Ask::new(frame, format!("{spare} may hold the {role}"))
            .roles(roles.with(role, [spare]), when)
            .roles(roles, otherwise)
            .refuse()
    };
    let is_of_subject = || id.is_some() && frame.fixes([id], spare);
    let is_times = || frame.holds(spare, times::is_label);
    match spare.meaning {
        Count => Ask::new(frame, format!("{spare} may count moves"))
            .roles(format!("from=COLUMN,to=COLUMN,count={}", spare.key()), "if it does")
            .roles(roles, "if each line is one observation")
            .refuse(),
        Index if !time.is_empty() || rises(frame, id, spare) => Ok(()),
        _ if ask::is_flag(frame, spare) && !is_of_subject() => {
            ask::about_a_flag(frame, spare, roles)
        }
        Unknown | Index | Amount | MeanTime | From | To
            if time.is_empty() && is_times() && !is_of_subject() =>
        {
            may_be(Role::Time, "if the lines are in order as they stand")
        }
        Unknown | Group | From | To if id.is_none() && spare.may_be_names() => {
            let is_first = time.iter().all(|time| spare.place < time.place);
            if is_first || !frame.is_unique(&time) {
                may_be(Role::Id, "if it is all one series")
            } else {
                Ok(())
            }
        }
        _ => Ok(()),
    }
}
