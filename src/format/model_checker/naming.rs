//! The labels by which the model checkers' formats hold a chain's starts, exits and names.

use std::collections::HashSet;

use crate::chain::{Chain, INIT, Names};
use crate::format::{losses, words};
use crate::message::{Warning, and_more, quoted};

/// The most states that each get their name as a label.
const MOST_NAMED: usize = 1000;
const EXIT: &str = "exit";

pub(super) struct WrittenLabels {
    pub(super) names: Vec<String>,
    /// Each state with one of its labels, in order.
    pub(super) marks: Vec<(usize, usize)>,
}

impl WrittenLabels {
    /// `spell` turns a name into one that the format allows.
    pub(super) fn of(
        chain: &Chain,
        spell: fn(&str) -> String,
        warnings: &mut Vec<Warning>,
    ) -> Self {
        let mut starts: Vec<_> = chain.initial.iter().map(|&(state, _)| state).collect();
        if chain.initial.windows(2).any(|pair| pair[0].1 != pair[1].1) {
            warnings
                .push(Warning::new("the file cannot weight the initial states; they count alike"));
        }
        starts.extend(starts.is_empty().then_some(0));
        let mut sets = vec![(INIT.to_owned(), starts)];
        if !chain.exits.is_empty() {
            sets.push((EXIT.to_owned(), chain.exits.clone()));
            losses::target(chain, |_| EXIT.to_owned(), warnings);
        }
        sets.extend(chain.labels.iter().filter(|(name, _)| name != INIT).cloned());
        sets.extend(named_states(chain, warnings));

        let spell = |name: &str| if name == INIT { INIT.to_owned() } else { spell(name) };
        let names = distinct(sets.iter().map(|(name, _)| &**name), spell, warnings);
        let marks = sets
            .iter()
            .enumerate()
            .flat_map(|(label, (_, states))| states.iter().map(move |&state| (state, label)));
        let mut marks: Vec<_> = marks.collect();
        marks.sort_unstable();
        Self { names, marks }
    }
}

fn named_states(chain: &Chain, warnings: &mut Vec<Warning>) -> Vec<(String, Vec<usize>)> {
    if matches!(chain.names, Names::Numbered { first: 0 }) {
        return Vec::new();
    }
    let is_kept = |state: usize, name: &str| {
        words::integer(name) == Some(state) || (name == EXIT && chain.exits == [state])
    };
    let names = (0..chain.state_count()).map(|state| (state, chain.name(state)));
    let (mut sets, mut lost) = (Vec::new(), None);
    for (state, name) in names.filter(|(state, name)| !is_kept(*state, name)) {
        // A label that is a number would be taken for another state.
        if chain.state_count() > MOST_NAMED || words::integer(&name).is_some() {
            lost.get_or_insert((state, quoted(&name)));
        } else {
            sets.push((name.into_owned(), vec![state]));
        }
    }
    warnings.extend(lost.map(|(state, name)| {
        Warning::new(format!(
            "states are numbered from 0 in this format: {name} becomes {state}, and so on"
        ))
    }));
    sets
}

/// Names as the format allows them, and still different from each other.
pub(super) fn distinct<'a>(
    names: impl Iterator<Item = &'a str>,
    spell: impl Fn(&str) -> String,
    warnings: &mut Vec<Warning>,
) -> Vec<String> {
    let (mut taken, mut changed) = (HashSet::new(), Vec::new());
    let mut rename = |(place, name): (usize, &'a str)| {
        let mut spelled = spell(name);
        while !taken.insert(spelled.clone()) {
            spelled = format!("{spelled}_{place}");
        }
        changed.extend((spelled != name).then(|| (name, quoted(&spelled))));
        spelled
    };
    let spelled = names.enumerate().map(&mut rename).collect();
    if let Some((name, new)) = changed.first() {
        let (name, more) = (quoted(name), and_more(changed.len()));
        warnings
            .push(Warning::new(format!("to suit the format, {name} is written as {new}{more}")));
    }
    spelled
}

/// A name in ASCII letters, digits and underscores that does not start with a digit.
pub(super) fn identifier(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let joined = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    let is_valid = joined.starts_with(|c: char| !c.is_ascii_digit());
    if is_valid { joined } else { format!("_{joined}") }
}
