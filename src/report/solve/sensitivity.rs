//! Which transition matters most to the figure that was asked for.

use std::fmt;
use std::iter::once;

use serde::{Serialize, Serializer};

use super::earned::Rewards;
use crate::analysis::Problem;
use crate::analysis::query::{self, Effect, Measure};
use crate::chain::Names;
use crate::error::{Error, Result};
use crate::message::Warning;
use crate::number::{Quantity, Wide};
use crate::report::page::Page;
use crate::report::run::Run;

/// The most transitions that the text lists.
const MOST_LISTED: usize = 20;

#[derive(Debug, Serialize)]
pub(super) struct Sensitivity {
    #[serde(serialize_with = "crate::report::bounds::without_zeros")]
    sensitivity: Effects,
    /// The figure's key.
    sensitivity_of: &'static str,
    #[serde(skip)]
    figure: String,
}

#[derive(Debug)]
struct Effects(Vec<Effect>, Names);

impl Sensitivity {
    pub(super) fn new(run: &mut Run, problem: &Problem, rewards: Option<&Rewards>) -> Result<Self> {
        let can_miss = problem.absorbing()?.can_miss();
        let (measure, key, figure) = match rewards {
            Some(_) if can_miss => {
                return Err(Error::invalid(
                    "the walk can miss the target, so its reward has no {sensitivity}; add its other \
                     endings to {to} and leave out any {avoid}, or leave out {reward}",
                ));
            }
            Some(Rewards { columns, rewards, .. }) => {
                let best = columns.best.unwrap_or(0);
                let name = if rewards.len() > 1 { &columns.names[best] } else { "reward" };
                let key =
                    if columns.best.is_some() { "expected_reward" } else { "expected_rewards" };
                (Measure::Reward(&rewards[best]), key, format!("expected {name}"))
            }
            None if can_miss => {
                (Measure::Arrival, "reach_probability", "chance of arriving".into())
            }
            None => (Measure::Time, run.unit.mean(()).0, run.unit.mean_label(true).to_lowercase()),
        };
        run.stage("finding what matters");
        let effects = problem.ask(&query::Sensitivity(measure))?;
        let doubt = effects.iter().map(|own| own.elasticity.1).fold(Wide::ZERO, Wide::max);
        run.warn((doubt > 1e-4.into()).then(|| {
            let doubt = Quantity::rounded(doubt * 1.1, 0.0);
            Warning::new(format!(
                "some elasticities are known only to within {doubt:.2}, and so is their order"
            ))
        }));
        let sensitivity = Effects(effects, problem.question.chain.names.clone());
        Ok(Self { sensitivity, sensitivity_of: key, figure })
    }

    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let (style, Effects(effects, names)) = (page.style, &self.sensitivity);
        let (entry, payer) = style.unit.choose(("chance", " at the cost of staying"), ("rate", ""));
        writeln!(
            page,
            "\nAn elasticity is the change of the {}, in percent, if a {entry} grows by 1% of itself{payer}.",
            self.figure
        )?;
        let shown = |(figure, error): &(Quantity, Wide)| match figure.is_zero() && !error.is_zero()
        {
            true => format!("0 ± {:.2}", Quantity::rounded(*error * 1.1, 0.0)),
            false => style.brief(figure),
        };
        let line = |own: &Effect| {
            let [from, to] = [own.from, own.to].map(|state| names.of(state).into_owned());
            vec![from, to, shown(&own.elasticity), shown(&own.derivative)]
        };
        let header = ["from", "to", "elasticity", "derivative"].map(String::from).into();
        let lines = effects.iter().take(MOST_LISTED).map(line);
        page.table(2, &once(header).chain(lines).collect::<Vec<_>>())?;
        page.more(effects.len().saturating_sub(MOST_LISTED), "lesser transition")
    }
}

impl Serialize for Effects {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Entry<'a> {
            from: std::borrow::Cow<'a, str>,
            to: std::borrow::Cow<'a, str>,
            derivative: &'a Quantity,
            elasticity: &'a Quantity,
            derivative_error: Quantity,
            elasticity_error: Quantity,
        }
        serializer.collect_seq(self.0.iter().map(|effect| Entry {
            from: self.1.of(effect.from),
            to: self.1.of(effect.to),
            derivative: effect.derivative(),
            elasticity: effect.elasticity(),
            derivative_error: effect.derivative_error(),
            elasticity_error: effect.elasticity_error(),
        }))
    }
}
