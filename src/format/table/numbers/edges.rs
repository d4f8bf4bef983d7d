//! The chain in a list of edges.

use std::collections::HashMap;

use super::lines::{self, Line};
use super::weights::{self, Weights};
use crate::chain::builder::{Amounts, Options};
use crate::chain::{Chain, Names, Unfolding};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::listing::Listing;
use crate::format::table::declared::Role;
use crate::format::table::headings::totals::Sum;
use crate::format::table::numbering::Numbering;
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::roles::{Roles, ask};
use crate::format::table::spelling::{self, Spelling};
use crate::format::table::vocabulary::{self, Meaning};
use crate::message::{Message, Warning, counted, quoted};

pub(in crate::format) fn chain(
    frame: &Frame,
    roles: &Roles,
    options: Options,
) -> Result<(Chain, Account)> {
    let value = roles.weight();
    let options = options_for(roles, options)?;
    let mut lines = lines::of(frame, roles, value)?;
    let mut account = Account::default();
    account.warnings.clone_from(&frame.warnings);
    let spelling = || lines::spelling(frame, value.unwrap_or_default());
    let (mut weights, mut names) = listed(&lines, value, spelling(), options.transpose)?;
    if let Some(total) = names.iter().find(|name| vocabulary::is_total(name)).cloned()
        && value.is_some_and(|value| are_subtotals(&lines, value, &total, &spelling()))
    {
        lines.retain(|line| line.from != total && line.to != Some(&total));
        (weights, names) = listed(&lines, value, spelling(), options.transpose)?;
        account.warn(Warning::note(format!(
            "the lines with {} are skipped as totals",
            quoted(&total)
        )));
    }
    merge_whole_numbers(&mut weights.listing, &mut names);
    let is_state = |text: &str| names.iter().any(|name| name == text);
    lines::account_for(frame, roles, &lines, &is_state, &mut account)?;
    account.is(format!(
        "a list of {} among {}",
        counted(lines.len(), "edge"),
        counted(names.len(), "state")
    ));
    let actions = roles.get(Role::Action).filter(|&own| !frame.fixes([roles.get(Role::From)], own));
    let actions: Option<Vec<_>> =
        actions.map(|own| lines.iter().map(|line| line.row.get(own.place).unwrap_or("")).collect());
    drop(lines);
    if roles.get(Role::Mean).is_some() {
        weights.invert(&mut account)?;
    }
    weights::check_names(frame.grid, &names)?;
    if options.may_ask {
        check_names(&weights.listing, &names, roles, options)?;
        weights.check_residues(frame.grid, Message::default().setting("columns", roles))?;
    }
    let chain = match actions {
        Some(actions) => process(weights, names, &actions, options, &mut account),
        None => weights.into_chain(names.len(), Names::Listed(names), options, &mut account),
    };
    Ok((chain?, account))
}

/// The lines of a state that have one of the `actions` are one choice.
fn process(
    mut weights: Weights,
    names: Vec<String>,
    actions: &[&str],
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    options.check_for_choices()?;
    let options = Options { are_choices: true, ..options };
    let (mut unfolding, mut known) =
        (Unfolding::new(names.len(), Names::Listed(names)), HashMap::new());
    let lines = weights.listing.entries_mut().zip(actions);
    let choices: Vec<_> = lines
        .map(|(([_, from, _], _), action)| {
            *known.entry((from, action)).or_insert_with(|| unfolding.add(from, action))
        })
        .collect();
    weights.listing.set_sources(&choices);
    let unfolded = weights.into_chain(unfolding.count(), unfolding.names(), options, account)?;
    let process = unfolding.fold(&unfolded);
    if let Some(template) = &mut account.template {
        template.unfolding = Some(unfolding);
    }
    Ok(process)
}

/// What the roles say about the numbers.
fn options_for(roles: &Roles, options: Options) -> Result<Options> {
    let weights = [Role::Value, Role::Count, Role::Mean];
    let optional = [Role::Value, Role::Count, Role::Mean, Role::Action, Role::Id, Role::Time];
    let is_list = roles.are(&[Role::From, Role::To], &optional);
    if roles.get(Role::To).or(roles.get(Role::From)).or(roles.weight()).is_none() {
        return Err(Error::usage("those {columns} hold observations, so add {observed}"));
    } else if !is_list || weights.iter().filter(|&&role| roles.get(role).is_some()).count() > 1 {
        return Err(Error::usage(
            "for a list of edges, {columns} takes from, to and one of value, count and mean",
        ));
    }
    let (are_counts, are_means) =
        (roles.get(Role::Count).is_some(), roles.get(Role::Mean).is_some());
    if roles.are_declared
        && ((are_counts && (options.rates || options.substochastic))
            || (are_means && options.normalize))
    {
        return Err(Error::usage(
            "in {columns}, count goes with {normalize} and mean with {rates}; for other numbers use value",
        ));
    }
    let amounts = match roles.weight().map(|column| column.meaning) {
        None => Amounts::Missing,
        Some(Meaning::Rate) if !roles.are_declared => Amounts::Rates,
        Some(Meaning::Count) => Amounts::Weights,
        Some(_) => Amounts::Unsaid,
    };
    let normalize = options.normalize || are_counts;
    Ok(Options { amounts, normalize, rates: options.rates || are_means, ..options })
}

/// The edges, with their states numbered as they first appear.
fn listed<'a>(
    lines: &[Line<'a>],
    value: Option<Column>,
    spelling: Spelling,
    transposed: bool,
) -> Result<(Weights<'a>, Vec<String>)> {
    let mut weights = Weights::new(spelling);
    let mut states = Numbering::default();
    for &Line { row, from, to } in lines {
        let to = to.unwrap_or(from);
        if transposed {
            states.of(to); // the walk starts at the first source
        }
        let [from, to] = [from, to].map(|name| states.of(name) as usize);
        weights.push(row, value.map(|column| column.place), from, to)?;
    }
    Ok((weights, states.texts.into_iter().map(str::to_owned).collect()))
}

/// Whether each source's line to `total` holds the sum of its other lines, and likewise each line
/// from `total` for its target.
fn are_subtotals(lines: &[Line], value: Column, total: &str, spelling: &Spelling) -> bool {
    let [mut out_of, mut into] = [(); 2].map(|()| HashMap::<&str, [Sum; 2]>::new());
    for &Line { row, from, to } in lines {
        let (Some(to), Ok(value)) = (to, row.number(value.place, spelling)) else { return false };
        out_of.entry(from).or_default()[usize::from(to == total)] += Sum::of(&value);
        into.entry(to).or_default()[usize::from(from == total)] += Sum::of(&value);
    }
    let add_up =
        |sums: &HashMap<_, [Sum; 2]>| sums.values().all(|&[others, own]| others.is(own, total));
    add_up(&out_of)
        && (!out_of.contains_key(total) || add_up(&into))
        && out_of.values().any(|[_, own]| own.value != 0.0 && !own.is_half())
}

/// A program that holds a table as floats writes state 3 as `3.0`, maybe in one column only.
/// Among words, numbers are merged only if one of them is spelled in two ways.
fn merge_whole_numbers(listing: &mut Listing, names: &mut Vec<String>) {
    let is_float =
        |name: &String| name.contains(['.', 'e', 'E']) && spelling::whole_number(name).is_some();
    if !names.iter().any(is_float) {
        return;
    }
    let plain = |name: &String| match spelling::whole_number(name) {
        Some(whole) => Some(whole.to_string()),
        None => (!spelling::is_number(name)).then(|| name.clone()),
    };
    let Some(plain) = names.iter().map(plain).collect::<Option<Vec<_>>>() else { return };
    let mut merged = Numbering::default();
    let states: Vec<_> = plain.iter().map(|name| merged.of(name) as usize).collect();
    let are_whole = names.iter().all(|name| spelling::whole_number(name).is_some());
    if merged.texts.len() < names.len()
        || (are_whole && names.iter().any(|name| name.contains('.')))
    {
        listing.renumber(&states);
        *names = merged.texts.into_iter().map(str::to_owned).collect();
    }
}

/// A misspelt target or a failed formula would become an absorbing state, and no row sum would show
/// it. Among rates or counts, nor would one show a misspelt source.
fn check_names(listing: &Listing, names: &[String], roles: &Roles, options: Options) -> Result<()> {
    let is_left = listing.has_way_out(names.len(), options.transpose);
    let is_entered = listing.has_way_out(names.len(), !options.transpose);
    let may_be_source = options.takes_any_sum() && !options.undirected;
    let is_doubtful =
        |state: usize| !is_left[state] || (may_be_source && state > 0 && !is_entered[state]);
    let failed = (0..names.len()).find(|&at| !is_left[at] && spelling::is_error(&names[at]));
    ask::check_twins(&names[..failed.unwrap_or(names.len())], roles, is_doubtful)?;
    let Some(name) = failed.map(|state| quoted(&names[state])) else { return Ok(()) };
    let fault = Message::from(format!("{name} is a formula without a value; mend it, or add "));
    Err(Error::invalid(fault.setting("columns", roles).and(" if it is a state")))
}
