//! Writing DRN, in exact fractions.

use std::collections::BTreeMap;
use std::io::{self, Write};

use crate::chain::{Chain, Reward};
use crate::format::model_checker::model::type_of;
use crate::format::model_checker::naming::{WrittenLabels, distinct, identifier};
use crate::format::probabilities::{self, totals};
use crate::message::Warning;
use crate::number::{Fraction, Number};

pub(in crate::format) fn write(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    let labels = WrittenLabels::of(
        chain,
        |name| name.replace(|c: char| c == '"' || c.is_control(), "_"),
        warnings,
    );
    let names = distinct(chain.rewards.iter().map(|(name, _)| &**name), identifier, warnings);
    let rewards = || chain.rewards.iter().map(|(_, reward)| reward);
    let in_states: Vec<_> =
        rewards().map(|reward| totals(reward.per_state.iter().cloned())).collect();
    let on_leaving: Vec<_> = rewards().map(|reward| on_leaving(chain, reward)).collect();
    let is_uneven = |(reward, means): (&Reward, &BTreeMap<usize, Number>)| {
        reward.per_transition.iter().any(|(from, _, value)| means.get(from) != Some(value))
    };
    if rewards().zip(&on_leaving).any(is_uneven) {
        warnings.push(Warning::new(
            "DRN has no rewards on single transitions; each state gets their mean, which gives \
             the same expected reward",
        ));
    }

    let count = chain.state_count();
    writeln!(out, "@type: {}", type_of(chain))?;
    writeln!(out, "@value_type: rational\n@parameters\n\n@reward_models")?;
    names.iter().try_for_each(|name| write!(out, "{name} "))?;
    writeln!(out, "\n@nr_states\n{count}\n@nr_choices\n{count}\n@model")?;
    let mut marks = labels.marks.iter().peekable();
    for state in 0..count {
        write!(out, "state {state}")?;
        let row = probabilities::exact(chain, state);
        if chain.has_rates {
            write!(out, " !{}", probabilities::sum(&row))?;
        }
        write!(out, "{}", bracket(&in_states, state))?;
        while let Some(&(_, label)) = marks.next_if(|&&(marked, _)| marked == state) {
            let name = &labels.names[label];
            let quote = if identifier(name) == *name { "" } else { "\"" };
            write!(out, " {quote}{name}{quote}")?;
        }
        writeln!(out, "\n\taction 0{}", bracket(&on_leaving, state))?;
        for (to, p) in row {
            writeln!(out, "\t\t{to} : {p}")?;
        }
    }
    Ok(())
}

/// What each state's transitions earn on average.
fn on_leaving(chain: &Chain, reward: &Reward) -> BTreeMap<usize, Number> {
    let values =
        totals(reward.per_transition.iter().map(|(from, to, value)| ((*from, *to), value.clone())));
    let mut sources: Vec<_> = values.keys().map(|&(from, _)| from).collect();
    sources.dedup();
    let mean = |from| {
        let earned = |(to, p): (usize, Fraction)| Some(p * values.get(&(from, to))?.to_fraction());
        let sum =
            chain.probabilities(from).filter_map(earned).fold(Fraction::ZERO, |sum, x| sum + x);
        (from, Number::from_fraction(sum))
    };
    sources.into_iter().map(mean).collect()
}

/// A state's value in each reward structure, if there are any.
fn bracket(structures: &[BTreeMap<usize, Number>], state: usize) -> String {
    let values =
        structures.iter().map(|values| values.get(&state).unwrap_or(&Number::ZERO).to_string());
    match structures {
        [] => String::new(),
        _ => format!(" [{}]", values.collect::<Vec<_>>().join(", ")),
    }
}
