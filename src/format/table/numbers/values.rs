//! A list of values for a chain's states or transitions.

use std::collections::HashMap;

use super::lines::{self, Line};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::{Grid, GridRow};
use crate::format::table::declared::{Declared, Role};
use crate::format::table::formulas;
use crate::format::table::headings::totals::{Sum, not_the_sums};
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::outline::margins;
use crate::format::table::roles::{self, Roles};
use crate::format::table::vocabulary::{self, Meaning};
use crate::language::syntax::Expr;
use crate::message::{Message, Warning, counted};
use crate::number::Number;

/// One line of such a list.
pub(in crate::format) struct Item<'a> {
    pub(in crate::format) line: usize,
    pub(in crate::format) from: &'a str,
    pub(in crate::format) to: Option<&'a str>,
    pub(in crate::format) action: Option<&'a str>,
    pub(in crate::format) value: Number,
    /// What is to be added to that.
    pub(in crate::format) formulas: Vec<&'a Expr>,
    /// Its probability, if the list is one of edges too.
    pub(in crate::format) weight: Option<Number>,
}

/// What was made of one column of values.
pub(crate) struct Values<T> {
    pub(crate) heading: Option<String>,
    /// Whether it is the one to take, if only one is wanted.
    pub(crate) is_best: bool,
    pub(crate) values: T,
}

/// What `collect` makes of each column of values. Only rewards may have `several`.
pub(in crate::format) fn columns_of_values<T>(
    mut grid: Grid,
    declared: &Declared,
    several: bool,
    is_state: &dyn Fn(&str) -> bool,
    account: &mut Account,
    collect: impl Fn(Vec<Item>) -> Result<T>,
) -> Result<Vec<Values<T>>> {
    grid.has_values = true;
    grid.declared = declared.clone();
    roles::filter::apply(&mut grid, account)?;
    if several {
        formulas::mark(&mut grid)?;
    }
    let mut frame = Frame::of(&grid)?;
    let mut roles = match Roles::declared(&frame)? {
        Some(roles) => roles,
        None => roles::values::of(&frame, several, is_state)?,
    };
    let columns = roles.all(Role::Value);
    let optional = if declared.has_actions && several { &[Role::Action][..] } else { &[] };
    let is_list = roles.are(&[Role::State, Role::Value], optional)
        || roles.are(&[Role::From, Role::To, Role::Value], optional);
    if !is_list || roles.all(Role::State).len() > 1 || (columns.len() > 1 && !several) {
        return Err(Error::usage("name its columns like #state=A,value=B or #from=A,to=B,value=C"));
    }
    let best = best(&columns);
    restore(&mut frame, &roles, is_state);
    let lines = lines::of(&frame, &roles, columns.first().copied().filter(|_| columns.len() == 1))?;
    let (mut found, mut taken) = (Vec::new(), Vec::new());
    for &column in &columns {
        let is_best = best == Some(column.place);
        match items(&frame, &roles, &lines, column, is_state, account).and_then(&collect) {
            // Beside the column that the heading points to, a damaged one may be of no interest.
            Err(error) if best.is_some() && !is_best => {
                let left = Message::from(format!("left out the column {column}: "));
                account.warn(Warning::new(left.joined(&error.message())));
            }
            values => {
                let heading = column.heading.map(str::to_owned);
                found.push(Values { heading, is_best, values: values? });
                taken.push(column);
            }
        }
    }
    roles = roles.with(Role::Value, taken);
    let lines: Vec<_> = lines.into_iter().filter(|line| !is_total(line, is_state)).collect();
    lines::account_for(&frame, &roles, &lines, is_state, account)?;
    account.is(format!("a list of {}", counted(lines.len() * found.len(), "value")));
    Ok(found)
}

/// The place of the only column, or of the only one that is headed as the value or the reward.
fn best(columns: &[Column]) -> Option<usize> {
    let is_plain = |own: &&Column| {
        own.meaning == Meaning::Value || own.name().to_lowercase().contains("reward")
    };
    let plain: Vec<_> = columns.iter().filter(is_plain).collect();
    let others: Vec<_> = columns.iter().filter(|own| !own.meaning.is_weight()).collect();
    let only = [plain, others, columns.iter().collect()].into_iter().find(|own| !own.is_empty())?;
    (only.len() == 1).then(|| only[0].place)
}

/// Takes the rows that may be about a state back from the titles and notes. Among rewards, no row
/// sum would show that one was lost.
fn restore<'a>(frame: &mut Frame<'a>, roles: &Roles, is_state: &dyn Fn(&str) -> bool) {
    let lines = frame.body[0].line()..=frame.body[frame.body.len() - 1].line();
    let is_headed =
        roles.are_declared || roles.all(Role::Value).into_iter().any(lines::is_value_heading);
    let key = roles.keys()[0].unwrap_or_default();
    // In `A,100*p` the second cell only looks like a heading.
    let is_headed = is_headed
        && (roles.are_declared
            || key.meaning != Meaning::Unknown
            || !key.heading.is_some_and(is_state));
    let header = frame.header.filter(|_| is_headed || frame.grid.is_in_memory()).map(GridRow::line);
    let belongs = |row: &GridRow| {
        let is_attached = row.line() == lines.end() + 1 && !margins::is_remark(*row);
        let has_state = || row.get(key.place).is_some_and(is_state);
        lines.contains(&row.line()) || is_attached || (Some(row.line()) != header && has_state())
    };
    let rows = frame.grid.rows().skip(usize::from(frame.grid.starts_with_comment));
    frame.body = rows.filter(belongs).collect();
    frame.header.take_if(|header| header.line() >= frame.body[0].line());
}

fn is_total(line: &Line, is_state: &dyn Fn(&str) -> bool) -> bool {
    vocabulary::is_total(line.from) && !is_state(line.from)
}

/// One column's items, which are all lines but the totals.
fn items<'a>(
    frame: &Frame<'a>,
    roles: &Roles,
    lines: &[Line<'a>],
    column: Column,
    is_state: &dyn Fn(&str) -> bool,
    account: &mut Account,
) -> Result<Vec<Item<'a>>> {
    let is_weight = |own: &&Column| own.meaning.is_weight() && !roles.has(**own);
    let weights = frame.columns.iter().find(is_weight).filter(|_| roles.get(Role::To).is_some());
    let spelling = lines::spelling(frame, column);
    if let Some(blank) = lines.iter().find(|line| line.row.get(column.place).is_none()) {
        let line = blank.row.line();
        account
            .warn(Warning::new(format!("blanks under {column}, as in line {line}, are read as 0")));
    }
    let mut sum = Sum::default();
    let mut items = Vec::<Item>::new();
    // Where the user has named the columns, a state's lines are the items of its cost.
    let mut firsts = HashMap::new();
    for line @ &Line { row, from, to } in lines {
        let number =
            |column: &Column| row.get(column.place).map(|_| row.number(column.place, &spelling));
        let formula = row.formula(column.place);
        let value = number(&column).filter(|_| formula.is_none()).unwrap_or(Ok(Number::ZERO))?;
        let own = Sum::of(&value);
        if is_total(line, is_state) {
            // A line `all` that is no total may be meant for every state, so it is refused.
            if sum.is(own, from) || vocabulary::is_plainly_total(from) {
                let doubt = not_the_sums("the line", from);
                if !sum.is(own, from) && !account.warnings.contains(&doubt) {
                    account.warn(doubt);
                }
                continue;
            }
        }
        sum += own;
        let weight = weights.and_then(number).and_then(Result::ok);
        let action = roles.get(Role::Action).and_then(|own| row.get(own.place));
        let first = *firsts.entry((from, action)).or_insert(items.len());
        match items.get_mut(first).filter(|_| roles.are_declared && to.is_none()) {
            Some(item) => {
                item.value = item.value.plus(&value);
                item.formulas.extend(formula);
            }
            None => items.push(Item {
                line: row.line(),
                from,
                to,
                action,
                value,
                formulas: formula.into_iter().collect(),
                weight,
            }),
        }
    }
    Ok(items)
}
