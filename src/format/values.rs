//! Files that give values to a chain's states: rewards, and weights for the start.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;

use super::model_checker::explicit;
use super::rewards::Rewards;
use super::table::{self, Declared, Grid, Item, Values, whole_number};
use super::{Account, RewardTemplate, file, foreign, held, words};
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result};
use crate::host::{Host, InMemoryTable};
use crate::message::{Message, listed, quoted};
use crate::number::Number;

/// Which sheet, columns and lines of a file are meant.
#[derive(Clone, Debug, Default)]
pub(crate) struct Part {
    pub(crate) sheet: Option<String>,
    pub(crate) declared: Declared,
}

/// What a table is read for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Starts,
    OneReward,
    Rewards,
}

pub(crate) fn starts(
    host: &Host,
    path: &Path,
    part: &Part,
    chain: &Chain,
    account: &mut Account,
) -> Result<Vec<(usize, Number)>> {
    let columns = read(host, path, part, chain, Purpose::Starts, account);
    Ok(columns.map_err(|error| error.in_file(host.shown(path)))?.remove(0).values.fixed.per_state)
}

fn check_start(item: &Item) -> Result<()> {
    if item.to.is_some() {
        return Err(Error::invalid("these are transitions; give lines 'state,weight'"));
    }
    if item.value.is_negative() {
        let weight = item.value.shown();
        return Err(Error::invalid(format!("the weight {weight} is negative; use 0 or more")));
    }
    Ok(())
}

/// A file's only reward, or the one that its headings point to.
pub(super) fn reward(
    host: &Host,
    path: &Path,
    part: &Part,
    chain: &Chain,
    account: &mut Account,
) -> Result<Values<RewardTemplate>> {
    let columns = read(host, path, part, chain, Purpose::OneReward, account);
    Ok(columns.map_err(|error| error.in_file(host.shown(path)))?.remove(0))
}

/// The same with every column of a table that has several.
pub(crate) fn rewards(
    host: &Host,
    path: &Path,
    part: &Part,
    chain: &Chain,
    account: &mut Account,
) -> Result<Vec<Values<RewardTemplate>>> {
    read(host, path, part, chain, Purpose::Rewards, account)
        .map_err(|error| error.in_file(host.shown(path)))
}

/// At least one column of values, from a table or from a model checker's file of rewards.
fn read(
    host: &Host,
    path: &Path,
    part: &Part,
    chain: &Chain,
    purpose: Purpose,
    account: &mut Account,
) -> Result<Vec<Values<RewardTemplate>>> {
    let table = |grid, account: &mut Account| {
        let (file, has_actions) = (Some(host.shown(path).to_owned()), chain.choices.is_some());
        let declared = Declared { file, has_actions, ..part.declared.clone() };
        from_table(grid, &declared, chain, purpose, account)
    };
    let of_a_checker = |text: &str, account: &mut Account| {
        let reward = explicit::reward(text, &file::extension(path), chain)
            .filter(|_| purpose != Purpose::Starts)?;
        account.is("a model checker's rewards");
        Some(reward.map(|(values, heading)| {
            vec![Values { heading, is_best: true, values: values.into() }]
        }))
    };
    with_text_or_grid(host, path, part, account, of_a_checker, table)
}

/// What `read` makes of a table, be it a text, a sheet or a program's own.
pub(super) fn with_grid<T>(
    host: &Host,
    path: &Path,
    part: &Part,
    account: &mut Account,
    read: impl Fn(Grid, &mut Account) -> Result<T>,
) -> Result<T> {
    with_text_or_grid(host, path, part, account, |_, _| None, read)
}

/// A text is first offered to another reader.
fn with_text_or_grid<T>(
    host: &Host,
    path: &Path,
    part: &Part,
    account: &mut Account,
    other: impl FnOnce(&str, &mut Account) -> Option<Result<T>>,
    table: impl Fn(Grid, &mut Account) -> Result<T>,
) -> Result<T> {
    if let Some(InMemoryTable::Table { headings, columns }) = host.held(path) {
        return table(held::grid(headings, columns)?, account);
    }
    let sheet = part.sheet.as_deref();
    let bytes = file::read(host, path, account)?;
    foreign::refuse(&bytes)?;
    if bytes.starts_with(file::ZIP) {
        return table::in_workbook(&bytes, (sheet, Message::of("FILE#SHEET")), account, table);
    }
    if let Some(sheet) = sheet {
        return Err(Error::invalid(format!(
            "it is no workbook, so it has no sheet {}; leave that out",
            quoted(sheet)
        )));
    }
    let text = words::text_of(bytes, account)?;
    other(&text, account).unwrap_or_else(|| table(table::in_text(&text, None, account)?, account))
}

fn from_table(
    grid: Grid,
    declared: &Declared,
    chain: &Chain,
    purpose: Purpose,
    account: &mut Account,
) -> Result<Vec<Values<RewardTemplate>>> {
    let index = Index::of(chain);
    let collect = |items: Vec<Item>| {
        let mut rewards = Rewards::new(chain);
        let mut formulas = Vec::new();
        for item in items {
            for &formula in &item.formulas {
                formulas.push((
                    formula.clone(),
                    earners(&item, &index).map_err(|error| error.at_line(item.line))?,
                ));
            }
            let checked = if purpose == Purpose::Starts { check_start(&item) } else { Ok(()) };
            checked
                .and_then(|()| add(&item, &index, &mut rewards))
                .map_err(|error| error.at_line(item.line))?;
        }
        Ok(RewardTemplate { fixed: rewards.finish(false)?, formulas })
    };
    let is_state = |name: &str| index.find(name).is_some();
    let several = purpose != Purpose::Starts;
    let mut columns =
        table::columns_of_values(grid, declared, several, &is_state, account, collect)?;
    if purpose == Purpose::Starts {
        let starts = &mut columns[0].values.fixed.per_state;
        starts.retain(|(_, weight)| !weight.is_zero());
        if starts.is_empty() {
            return Err(Error::invalid("every weight is 0; give some start a positive one"));
        }
    } else if purpose == Purpose::OneReward {
        let headings =
            listed(columns.iter().map(|own| quoted(own.heading.as_deref().unwrap_or(""))));
        let best = columns.into_iter().find(|column| column.is_best).ok_or_else(|| {
            Error::invalid(format!("this is ambiguous: each of {headings} may hold the reward"))
                .advise("name one with {columns}, as in state=A,value=B")
        })?;
        // A column's heading does not rename the model's reward.
        return Ok(vec![Values { heading: None, ..best }]);
    }
    Ok(columns)
}

/// The reward that an item would be with the value 1.
fn earners(item: &Item, index: &Index) -> Result<Reward> {
    let mut rewards = Rewards::new(index.chain);
    add(
        &Item { value: Number::ONE, formulas: Vec::new(), weight: None, ..*item },
        index,
        &mut rewards,
    )?;
    let reward = rewards.finish(false)?;
    match reward
        .per_transition
        .iter()
        .any(|&(from, to, _)| index.chain.repeats.contains_key(&(from, to)))
    {
        true => {
            Err(Error::invalid("the model repeats this transition, so its reward must be a number"))
        }
        false => Ok(reward),
    }
}

fn add(item: &Item, index: &Index, rewards: &mut Rewards) -> Result<()> {
    let states = |name| index.find(name).ok_or_else(|| index.chain.unknown_state(name));
    let to = item.to.map(states).transpose()?;
    states(item.from)?.iter().try_for_each(|&from| match (item.action, to.as_deref()) {
        (None, None) => rewards.in_state(from, item.value.clone()),
        (None, Some(&[to])) => {
            rewards.on_transition((from, to), item.value.clone(), item.weight.clone())
        }
        (Some(action), None | Some([_])) => {
            let to = to.as_deref().map(|to| to[0]);
            rewards.of_choice((from, index.chain.choice(from, action)?, to), item.value.clone())
        }
        (_, Some([])) => Ok(()),
        (_, Some(_)) => Err(Error::invalid("a transition's target must be a single state")),
    })
}

/// A chain's names and labels, for looking many up.
pub(super) struct Index<'a> {
    chain: &'a Chain,
    names: HashMap<Cow<'a, str>, usize>,
    labels: HashMap<&'a str, &'a [usize]>,
}

impl<'a> Index<'a> {
    pub(super) fn of(chain: &'a Chain) -> Self {
        let listed = if let Names::Numbered { .. } = chain.names { 0 } else { chain.state_count() };
        let names = (0..listed).map(|state| (chain.name(state), state)).collect();
        let labels = chain.labels.iter().map(|(name, states)| (&**name, &**states)).collect();
        Self { chain, names, labels }
    }

    pub(super) fn find(&self, name: &str) -> Option<Cow<'a, [usize]>> {
        let state = |name: &str| match self.names.is_empty() {
            true => self.chain.names.find(name, self.chain.state_count()),
            false => self.names.get(name).copied(),
        };
        let whole = || state(&whole_number(name)?.to_string());
        let found = state(name).or_else(whole).map(|state| vec![state].into());
        let label = || self.labels.get(name).or_else(|| self.labels.get(&*format!("{name}_")));
        found.or_else(|| label().map(|&states| states.into()))
    }
}
