//! Tables of observations. Each becomes a chain whose weights are the counts of its moves.

mod log;
mod missing;
mod rates;
mod step;
mod tally;
mod walks;

use std::collections::HashSet;

use self::missing::Missing;
use super::cells::{Grid, GridRow, MARKS, has_mark, in_text};
use super::declared::{Declared, Role};
use super::outline::frame::Frame;
use super::outline::header::is_path;
use super::outline::leftovers;
use super::roles::Roles;
use super::vocabulary::{self, Meaning};
use super::{spelling, times};
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::{Account, words};
use crate::message::{Message, Warning, and_more, counted, listed, quoted};
use crate::number::{Number, Wide};

/// A row of fewer moves is a handful.
const HANDFUL: f64 = 10.0;
/// The most words that a name is taken to have.
const LONGEST_NAME: usize = 3;

/// The cells of a text that may have no number, so that blanks may lie within its names.
pub(in crate::format) fn grid_of_text(
    text: &str,
    declared: &Declared,
    account: &mut Account,
) -> Result<Grid> {
    let lines = words::lines(text).map(|(_, line)| line).filter(|line| !line.starts_with('#'));
    let first: Vec<_> = lines.take(50).collect();
    let is_common = |&mark: &u8| {
        2 * first.iter().filter(|line| line.as_bytes().contains(&mark)).count() > first.len()
    };
    let mark = MARKS
        .into_iter()
        .find(is_common)
        .or(first.iter().any(|line| is_path(line)).then_some(b','));
    let is_plain = !first.iter().any(|line| has_mark(line));
    let is_one_column = mark.is_none() && is_plain && has_whole_lines(&first, declared)?;
    in_text(text, mark.or(is_one_column.then_some(b'\t')), account)
}

/// Whether each of these lines is one state, whatever blanks it has.
fn has_whole_lines(lines: &[&str], declared: &Declared) -> Result<bool> {
    let words: Vec<Vec<_>> = lines.iter().map(|line| line.split_whitespace().collect()).collect();
    let is_headed = words
        .first()
        .is_some_and(|own| own.len() == 1 && vocabulary::meaning(own[0]) == Meaning::State);
    let has_lone_word = words.iter().any(|own| own.len() == 1);
    match &declared.roles()?[..] {
        [(Role::State, column)] => return Ok(has_lone_word || column == "line"),
        [] if words.len() < 2 => return Ok(false),
        [] if !is_headed => {}
        roles => return Ok(roles.is_empty()),
    }
    // In walks, some state that ends one line also comes earlier in a line.
    let last: HashSet<_> = words.iter().filter_map(|own| own.last()).collect();
    let is_chained =
        words.iter().any(|own| own[..own.len() - 1].iter().any(|word| last.contains(word)));
    let is_table = words.iter().all(|own| own.len() == words[0].len() && own.len() > 1)
        && (words.iter().flatten().any(|word| times::is_time(word))
            || vocabulary::meaning(words[0][0]) != Meaning::Unknown);
    let longest = words.iter().map(Vec::len).max().unwrap_or(0);
    if !(2..=LONGEST_NAME).contains(&longest)
        || is_chained
        || is_table
        || lines.iter().all(|line| spelling::is_number(line))
    {
        return Ok(false);
    }
    Err(Error::invalid(
        "this is ambiguous: blanks may part the states of a walk, or lie within names; add \
         {columns=state=line} if each line is one state, or {columns=path=1} if it is a walk",
    ))
}

/// The chain of a log, or of a walk on each line.
pub(super) fn chain(frame: &Frame, roles: &Roles) -> Result<(Chain, Account)> {
    let mut account = Account::default();
    let aside = [Role::Id, Role::Time, Role::Count, Role::Endings];
    let is_one_subject_each = roles.all(Role::State).len() < 2 || roles.get(Role::Id).is_none();
    let (tally, dated) = if roles.are(&[Role::State], &aside[..2]) && is_one_subject_each {
        log::tally(frame, roles, &mut account)?
    } else if [&[Role::From, Role::To][..], &[Role::Steps], &[Role::Path]]
        .iter()
        .any(|own| roles.are(own, &aside))
    {
        (walks::tally(frame, roles, &mut account)?, None)
    } else {
        return Err(Error::usage(
            "{columns} takes state, with any id and time, for a log; or from and to, steps or path, \
             with any count, for moves and walks",
        ));
    };
    account.took(
        frame.header.map_or("without a header".to_owned(), |_| format!("from the columns {roles}")),
    );
    leftovers::record_lines(frame.grid, frame.header, &frame.body, &|_| false, &mut account)?;
    let headings = frame.headings();
    let is_spilled =
        |place| roles.get(Role::Path).is_some() && headings.iter().all(|own| own.0 != place);
    let is_taken = |place| roles.columns().any(|column| column.place == place) || is_spilled(place);
    leftovers::record_columns(frame.grid, &headings, &frame.body, is_taken, &mut account);
    let chain = match dated {
        Some(dated) => dated.fit(tally, roles, &frame.grid.declared, &mut account),
        None => tally.into_chain(roles, &mut account),
    }?;
    Ok((chain, account))
}

/// Without the counted moves that lack an end, as the last line of each subject does.
pub(super) fn without_gaps<'a>(mut frame: Frame<'a>, roles: &Roles<'a>) -> Result<Frame<'a>> {
    let missing = Missing::among(ends(&frame, roles), frame.grid)?;
    let places = roles.end_places();
    let is_gap = |cell: Option<&str>| cell.is_some() && missing.seen(cell).is_none();
    let has_gap = |row: &GridRow| places.iter().any(|&place| is_gap(row.get(place)));
    if let Some(first) = frame.body.iter().find(|row| has_gap(row)) {
        let gap = format!("line {} has a move with a missing end, which is left out", first.line());
        frame.warnings.push(Warning::new(gap));
        frame.body.retain(|row| !has_gap(row));
    }
    match frame.body.is_empty() {
        true => Err(Error::invalid("no move has both its ends; name its states with {missing}")),
        false => Ok(frame),
    }
}

/// Among counts that are not said to be observations, a missing end would pass for a state.
pub(super) fn check_no_gaps(frame: &Frame, roles: &Roles) -> Result<()> {
    let Some(word) = ends(frame, roles).find(|text| spelling::is_void(text)) else { return Ok(()) };
    let doubt = format!("this is ambiguous: {} may say that nothing was seen; add ", quoted(word));
    let gap = Message::from(doubt).then("{observed} ").setting("missing", word);
    let counted = roles.with(Role::Value, []).with(Role::Count, roles.weight());
    Err(Error::invalid(gap.and(" if so, or ").setting("columns", counted).and(" if it is a state")))
}

fn ends<'a>(frame: &Frame<'a>, roles: &Roles) -> impl Iterator<Item = &'a str> + Clone {
    let places = roles.end_places();
    frame.body.iter().flat_map(move |row| places.map(|place| row.get(place))).flatten()
}

/// Holds any chain's weights to being counts, and warns of what would mislead.
pub(in crate::format) fn check_counts(chain: &Chain, account: &mut Account) -> Result<()> {
    if chain.has_rates {
        return Err(Error::invalid(
            "this model has rates, and no observations; {!solve} takes it without {observed}",
        ));
    }
    let is_count =
        |weight: &Number| weight.bulk() < 100 && weight.to_fraction().denominator().is_one();
    let name = |state| quoted(&chain.name(state));
    if let Some((from, to, weight)) = chain.weights.entries().find(|(.., weight)| !is_count(weight))
    {
        let (from, to, weight) = (name(from), name(to), weight.shown());
        return Err(Error::invalid(format!("{weight} from {from} to {to} is no count of moves"))
            .advise("give whole numbers; {!solve} takes chances without {observed}"));
    }
    let states = || 0..chain.state_count();
    let is_added = |state: &usize| account.endings.contains(state);
    let stuck = states().filter(|state| chain.is_absorbing(*state) && !is_added(state));
    let stuck = listed(stuck.map(name));
    if !stuck.is_empty() {
        account.warn(Warning::new(format!(
            "no move out of {stuck} was seen, so a walk ends there; if only the records end there, \
             the figures mislead"
        )));
    }
    let thin = listed(states().filter(|&state| !chain.is_absorbing(state)).filter_map(|state| {
        let moves = Some(chain.total::<Wide>(state).to_f64()).filter(|&moves| moves < HANDFUL)?;
        Some(format!("{} ({})", name(state), counted(moves.round() as usize, "move")))
    }));
    if !thin.is_empty() {
        account.warn(Warning::new(format!(
            "the chances from {thin} rest on few observations, so standard errors understate the doubt"
        )));
    }
    Ok(())
}

/// A warning about the first of these lines, if there are any.
fn about_lines(lines: &[usize], words: &str) -> Option<Warning> {
    Some(Warning::new(format!("line {}{} {words}", lines.first()?, and_more(lines.len()))))
}
