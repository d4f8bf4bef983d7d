//! The rewards that a request names, and what each comes to.

use super::json::{Named, distinct};
use super::page::{Facts, Style};
use super::run::Run;
use crate::chain::{Chain, Reward};
use crate::error::{Error, Result};
use crate::format::{CHANGES_WITH_TIME, RewardTemplate, Values, values};
use crate::language::{Formula, Formulas};
use crate::maze::Guest;
use crate::number::Quantity;

/// The model's structures, and the columns of files.
pub(super) struct Columns {
    pub(super) names: Vec<String>,
    /// The only one, or the one whose heading fits best in every file.
    pub(super) best: Option<usize>,
    /// If any has a formula.
    parametric: Option<Parametric>,
}

struct Parametric {
    templates: Vec<RewardTemplate>,
    compiled: Vec<Vec<Formula>>,
    values: Formulas,
}

impl Parametric {
    fn new(run: &mut Run, templates: Vec<RewardTemplate>) -> Result<Self> {
        let formulas = templates.iter().flat_map(|template| &template.formulas);
        run.what_if.mentioned.extend(formulas.flat_map(|(formula, _)| formula.names()));
        let values = run.what_if.formulas()?;
        let compiled =
            templates.iter().map(|template| template.compile(&values)).collect::<Result<_>>()?;
        Ok(Self { templates, compiled, values })
    }

    fn at(&self, step: usize) -> Result<Vec<Reward>> {
        let each = self.templates.iter().zip(&self.compiled);
        each.map(|(template, compiled)| template.reward(compiled, &self.values, step)).collect()
    }
}

/// `text` is a structure's name or position, a list of those, or a file.
fn columns_of(run: &mut Run, text: &str, chain: &Chain) -> Result<Vec<Values<RewardTemplate>>> {
    let own = |name: &str, is_best| {
        let heading = Some(name.to_owned());
        Ok(Values { heading, is_best, values: chain.reward(name)?.clone().into() })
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
        let (mut names, mut templates, mut bests) = (Vec::new(), Vec::new(), Vec::new());
        let followed = run.followed.take();
        let skeleton =
            followed.as_ref().map(|(process, _)| process.clone()).or(run.what_if.skeleton.take());
        for text in texts {
            let mut best = None;
            for Values { heading, is_best, values } in
                columns_of(run, text, skeleton.as_ref().unwrap_or(chain))?
            {
                let strategy = followed
                    .as_ref()
                    .and_then(|(process, picks)| Some((process.choices.as_deref()?, picks)));
                let values = strategy
                    .map(|(choices, picks)| values.following(choices, picks))
                    .unwrap_or(values);
                let name = heading.unwrap_or_else(|| "value".to_owned());
                let place = names.iter().position(|known| *known == name).unwrap_or(names.len());
                if place == names.len() {
                    names.push(name);
                    templates.push(RewardTemplate::default());
                }
                templates[place].add(
                    guest.map(|guest| values.map(|own| guest.any_heading(own))).unwrap_or(values),
                );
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
        if skeleton.is_none() && templates.iter().all(|template| template.formulas.is_empty()) {
            let rewards = templates.into_iter().map(|template| template.fixed).collect();
            return Ok((Self { names, best, parametric: None }, rewards));
        }
        let parametric = Parametric::new(run, templates)?;
        let mut rewards = parametric.at(0)?;
        for reward in &mut rewards {
            reward
                .per_transition
                .retain(|&(from, to, _)| chain.weights.columns(from).contains(&(to as u32)));
        }
        let columns = Self { names, best, parametric: Some(parametric) };
        match columns.change_with_time() {
            true if chain.has_rates => Err(Error::invalid(
                "step counts steps, but these are rates; take it out of the rewards",
            )),
            true if !run.what_if.may_change || chain.choices.is_some() => {
                Err(Error::invalid(CHANGES_WITH_TIME))
            }
            _ => Ok((columns, rewards)),
        }
    }

    pub(super) fn change_with_time(&self) -> bool {
        let mut formulas = self.parametric.iter().flat_map(|own| &own.compiled).flatten();
        formulas.any(|formula| formula.changes_with_time)
    }

    /// The rewards of a step, given those of the `first`.
    pub(super) fn at(&self, step: usize, first: &[Reward]) -> Result<Vec<Reward>> {
        self.parametric.as_ref().map_or_else(|| Ok(first.to_vec()), |own| own.at(step))
    }

    pub(super) fn templates(&self, first: &[Reward]) -> Vec<RewardTemplate> {
        let plain = || first.iter().cloned().map(RewardTemplate::from).collect();
        self.parametric.as_ref().map_or_else(plain, |own| own.templates.clone())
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
