//! Files that give values to a chain's states: rewards, and weights for the start.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::prism::{self, Section};
use super::table::{Frame, Grid, Item, List, is_total, whole_number};
use super::{csv, detect, source, text, tra, xlsx};
use crate::chain::builder::shown;
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result, quoted};
use crate::number::Number;

/// Reads rewards for `chain`: a table `state,value` or `from,to,value`, PRISM's `.srew` or
/// `.trew`, or Storm's `.rew`. In a table, a label stands for each of its states.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("costs.csv");
/// let chain = hedgewalk::Chain::from_edges([("ill", "ill", 0.5), ("ill", "well", 0.5)])?;
/// std::fs::write(&path, "state;cost\nill;12,50\n")?;
/// let costs = hedgewalk::format::read_reward(&path, &chain)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file cannot be read, is malformed, lists something twice, or names a state or a
/// transition that the chain lacks.
pub fn read_reward(path: impl AsRef<Path>, chain: &Chain) -> Result<Reward> {
    let path = path.as_ref();
    reward_with_name(path, chain).map(|(reward, _)| reward).map_err(|error| error.in_file(path))
}

/// Reads a table `state,weight` of starts. The weights need not sum to 1, and zeros are left out.
///
/// # Errors
/// If the file cannot be read, is malformed, lists a state twice or one that the chain lacks, or
/// has a negative weight or no positive one.
pub fn read_starts(path: impl AsRef<Path>, chain: &Chain) -> Result<Vec<(usize, Number)>> {
    let path = path.as_ref();
    let starts = |grid: &Grid| {
        let mut starts = from_table(grid, chain, check_start)?.per_state;
        starts.retain(|(_, weight)| !weight.is_zero());
        match starts.is_empty() {
            true => Err(Error::invalid("every weight is 0; give some start a positive one")),
            false => Ok(starts),
        }
    };
    let read = source::read(path)
        .and_then(|bytes| with_grid(bytes, starts, |text| starts(&csv::grid(text)?)));
    read.map_err(|error| error.in_file(path))
}

fn check_start(item: &Item) -> Result<()> {
    if item.to.is_some() {
        return Err(Error::invalid("these are transitions; give lines 'state,weight'"));
    }
    if item.value.is_negative() {
        let weight = shown(&item.value);
        return Err(Error::invalid(format!("the weight {weight} is negative; use 0 or more")));
    }
    Ok(())
}

/// A file's rewards, and the name that it gives them.
pub(super) fn reward_with_name(path: &Path, chain: &Chain) -> Result<(Reward, Option<String>)> {
    let table = |grid: &Grid| Ok((from_table(grid, chain, |_| Ok(()))?, None));
    with_grid(source::read(path)?, table, |text| {
        let (section, extension) = (Section::whole(text), source::extension(path));
        let is_explicit = ["srew", "trew", "rew"].contains(&extension.as_str());
        let is_from_zero = chain.name(0) == "0";
        let mut lines = text::lines(text).filter(|(_, line)| !line.starts_with('#')).peekable();
        let is_numeric =
            lines.peek().is_none_or(|(_, line)| line.split_whitespace().all(Number::is_spelled));
        // As a state numbered from 0, PRISM's count of states is out of range, which gives it away.
        let has_counts = section.counts().is_ok_and(|(counts, _)| {
            let is_above = |(_, line): (usize, &str)| {
                line.split_whitespace()
                    .next()
                    .and_then(text::integer)
                    .is_some_and(|state| state < counts[0])
            };
            let fits_lines = counts[1] == section.entry_count();
            counts.len() == 2
                && match counts[0] == tra::own_states(chain) {
                    true if is_explicit || is_from_zero => is_from_zero || fits_lines,
                    _ => {
                        extension != "rew"
                            && is_explicit
                            && fits_lines
                            && lines.clone().skip(1).all(is_above)
                    }
                }
        });
        if has_counts || (section.is_rewards() && section.counts().is_ok()) {
            Ok((prism::reward(section, chain)?, section.reward_name().map(str::to_owned)))
        } else if is_explicit
            && is_numeric
            && is_from_zero
            && !matches!(chain.names, Names::Listed(_))
        {
            Ok((prism::numbered_rewards(lines, chain)?, None))
        } else {
            table(&csv::grid(text)?)
        }
    })
}

fn with_grid<T>(
    bytes: Vec<u8>,
    sheet: impl Fn(&Grid) -> Result<T>,
    text: impl FnOnce(&str) -> Result<T>,
) -> Result<T> {
    detect::refuse_foreign(&bytes)?;
    match bytes.starts_with(source::ZIP) {
        true => xlsx::read(&bytes, None, &mut Vec::new(), |grid, _| sheet(grid)),
        false => text(&text::decode(bytes)?),
    }
}

fn from_table(grid: &Grid, chain: &Chain, check: impl Fn(&Item) -> Result<()>) -> Result<Reward> {
    let (mut frame, index) = (Frame::of(grid)?, Index::of(chain));
    let list = List::of_values(&frame, |name| index.find(name).is_some())?;
    list.restore(&mut frame, |name| index.find(name).is_some());
    let mut rewards = Rewards::new(chain);
    let states = |name| index.find(name).ok_or_else(|| chain.unknown_state(name));
    list.for_each(&frame, |item| {
        if index.find(item.from).is_none() && is_total(item.from) {
            return Ok(());
        }
        check(&item)?;
        let to = match item.to.map(states).transpose()?.as_deref() {
            None => None,
            Some(&[to]) => Some(to),
            Some(_) => return Err(Error::invalid("a transition's target must be a single state")),
        };
        states(item.from)?.iter().try_for_each(|&from| rewards.add(from, to, item.value.clone()))
    })?;
    Ok(rewards.finish())
}

/// A chain's names and labels, for looking many up.
struct Index<'a> {
    chain: &'a Chain,
    names: HashMap<Cow<'a, str>, usize>,
    labels: HashMap<&'a str, &'a [usize]>,
}

impl<'a> Index<'a> {
    fn of(chain: &'a Chain) -> Self {
        let listed = if let Names::Numbered { .. } = chain.names { 0 } else { chain.state_count() };
        let names = (0..listed).map(|state| (chain.name(state), state)).collect();
        let labels = chain.labels.iter().map(|(name, states)| (&**name, &**states)).collect();
        Self { chain, names, labels }
    }

    fn find(&self, name: &str) -> Option<Cow<'a, [usize]>> {
        let state = |name: &str| match self.names.is_empty() {
            true => self.chain.names.find(name, self.chain.state_count()),
            false => self.names.get(name).copied(),
        };
        let whole = || state(&whole_number(name)?.to_string());
        let found = state(name).or_else(whole).map(|state| vec![state].into());
        found.or_else(|| self.labels.get(name).map(|&states| states.into()))
    }
}

/// Rewards as they are read, held against the chain.
pub(super) struct Rewards<'a> {
    chain: &'a Chain,
    seen: HashSet<(usize, Option<usize>)>,
    reward: Reward,
}

impl<'a> Rewards<'a> {
    pub(super) fn new(chain: &'a Chain) -> Self {
        Self { chain, seen: HashSet::new(), reward: Reward::new() }
    }

    pub(super) fn add(&mut self, from: usize, to: Option<usize>, value: Number) -> Result<()> {
        let name = |state| quoted(&self.chain.name(state));
        let subject = || match to {
            Some(to) => format!("transition from {} to {}", name(from), name(to)),
            None => format!("state {}", name(from)),
        };
        if !self.seen.insert((from, to)) {
            return Err(Error::invalid(format!("duplicate value for the {}; keep one", subject())));
        }
        let targets = self.chain.weights.columns(from);
        match to {
            None => self.reward.per_state.push((from, value)),
            Some(to) if targets.binary_search(&(to as u32)).is_ok() => {
                self.reward.per_transition.push((from, to, value));
            }
            Some(to) if value.is_zero() || (targets.is_empty() && to == from) => {}
            Some(_) => {
                let message = format!("the model has no {}; remove this reward", subject());
                return Err(Error::invalid(message));
            }
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Reward {
        self.reward
    }
}
