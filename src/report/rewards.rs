//! The rewards that a request names, and what each comes to.

use super::json::{Named, distinct};
use super::page::{Facts, Style};
use super::run::Run;
use crate::chain::{Chain, Reward};
use crate::error::Result;
use crate::format::{Values, values};
use crate::maze::Guest;
use crate::number::Quantity;

/// The model's structures, and the columns of files.
#[derive(Debug)]
pub(super) struct Columns {
    pub(super) names: Vec<String>,
    /// The only one, or the one whose heading fits best in every file.
    pub(super) best: Option<usize>,
}

/// `text` is a structure's name or position, a list of those, or a file.
fn columns_of(run: &mut Run, text: &str, chain: &Chain) -> Result<Vec<Values<Reward>>> {
    let own = |name: &str, is_best| {
        let heading = Some(name.to_owned());
        Ok(Values { heading, is_best, values: chain.reward(name)?.clone() })
    };
    match own(text, true) {
        Ok(only) => Ok(vec![only]),
        Err(_) if run.host.has(text.as_ref()) || text.contains(['.', '/', '#']) => {
            run.read_values("rewards: ", text.as_ref(), |host, file, sheet, account| {
                values::rewards(host, file, sheet, chain, account)
            })
        }
        Err(_) if text.contains(',') => {
            let names = distinct(text.split(','));
            names.iter().map(|name| own(name, names.len() == 1)).collect()
        }
        Err(error) => Err(error),
    }
}

impl Columns {
    /// The columns of all the `texts`. Those with one heading add up.
    pub(super) fn read(
        run: &mut Run,
        texts: &[String],
        chain: &Chain,
        guest: Option<&Guest>,
    ) -> Result<(Self, Vec<Reward>)> {
        let (mut names, mut rewards, mut bests) = (Vec::new(), Vec::new(), Vec::new());
        for text in texts {
            let mut best = None;
            for Values { heading, is_best, values } in columns_of(run, text, chain)? {
                let name = heading.unwrap_or_else(|| "value".to_owned());
                let place = names.iter().position(|known| *known == name).unwrap_or(names.len());
                if place == names.len() {
                    names.push(name);
                    rewards.push(Reward::new());
                }
                rewards[place].add(guest.map(|guest| guest.any_heading(&values)).unwrap_or(values));
                best = best.or(is_best.then_some(place));
            }
            bests.push(best);
        }
        bests.dedup();
        let best = match bests[..] {
            _ if names.len() == 1 => Some(0),
            [agreed] => agreed,
            _ => None,
        };
        Ok((Self { names, best }, rewards))
    }

    /// Of a figure for each column: the best one's, and all by name if there are several.
    pub(super) fn split<T: Clone>(&self, figures: Vec<T>) -> (Option<T>, Option<Named<T>>) {
        let best = self.best.map(|best| figures[best].clone());
        (best, (figures.len() > 1).then(|| self.names.iter().cloned().zip(figures).collect()))
    }
}

/// A line for the one figure, or for each of several. `None` is an undefined one. Any standard
/// errors come in the same order.
pub(super) fn add_facts<'a>(
    facts: &mut Facts,
    (label, style): (&str, Style),
    best: &Option<Option<Quantity>>,
    all: &Option<Named<Option<Quantity>>>,
    mut errors: impl Iterator<Item = &'a Quantity>,
) {
    let mut shown = |figure: &Option<Quantity>| match figure {
        Some(figure) => style.about(figure, errors.next()),
        None => "undefined, since the walk may not end".to_owned(),
    };
    match all {
        Some(Named(all)) => {
            all.iter().for_each(|(name, sum)| facts.add(format!("{label}: {name}"), shown(sum)))
        }
        None => facts.maybe(label, best.as_ref().map(shown)),
    }
}
