//! What `solve` found, under the keys of its JSON.

use serde::Serialize;

use super::Solve;
use super::best::Chosen;
use super::by_parameter::ByParameter;
use super::earned::Earned;
use super::maze::Comparison;
use super::sampling::StandardErrors;
use super::sensitivity::Sensitivity;
use super::tables::States;
use super::tails::Tails;
use crate::analysis::{Answer, Ending};
use crate::chain::Chain;
use crate::number::Quantity;
use crate::report::figure::{Figure, FigureList};
use crate::report::json::{Keyed, Named};
use crate::report::square::Square;
use crate::report::timing::Timing;
use crate::report::unit::Unit;

#[derive(Debug, Default, Serialize)]
pub(in crate::report) struct Findings {
    /// A chain without a target has none, nor one whose mean is past a limit.
    #[serde(flatten)]
    pub(super) passage: Option<Passage>,
    #[serde(flatten)]
    pub(super) earned: Earned,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) per_state: Option<States>,
    /// Whether the text shows them, which it need not if a file does.
    #[serde(skip)]
    pub(super) shows_states: bool,
    #[serde(flatten)]
    pub(super) tails: Tails,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) matrix: Option<Named<Named>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) fundamental: Option<Square>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(serialize_with = "crate::report::bounds::without_zeros")]
    pub(super) standard_errors: Option<StandardErrors>,
    #[serde(flatten)]
    pub(super) sensitivity: Option<Sensitivity>,
    #[serde(flatten)]
    pub(super) by_parameter: Option<ByParameter>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) removal: Option<Named>,
    #[serde(flatten)]
    pub(super) chosen: Option<Chosen>,
}

impl Findings {
    /// The rewards come first. The mean, or else the chance, is what was asked for if nothing else was.
    pub(in crate::report) fn figures(&self) -> Vec<Figure> {
        /// More endings or states are a table, and no figures.
        const MOST_NAMED: usize = 20;
        let named = |figures: &'_ Named| figures.0.len() <= MOST_NAMED;
        let mut list = FigureList::default();
        self.chosen.iter().for_each(|chosen| chosen.add_figures(&mut list));
        self.earned.add_figures(&mut list);
        let Tails { within, beyond, quantiles, after, .. } = &self.tails;
        list.add("within", within.as_ref(), true);
        list.add("beyond", beyond.as_ref(), false);
        for (key, figures) in
            [("quantiles", quantiles), ("after", after), ("removal", &self.removal)]
        {
            list.add_each(
                key,
                figures.iter().filter(|own| named(own)).flat_map(Named::pairs),
                key != "removal",
            );
        }
        if let Some(own) = &self.passage {
            let (is_all, can_miss) =
                (list.0.iter().all(|own| !own.is_asked), own.mean.1.is_infinite());
            list.add(own.mean.0, Some(&own.mean.1), is_all && !can_miss);
            list.add("standard_deviation", own.standard_deviation.as_ref(), false);
            list.add("reach_probability", Some(&own.reach_probability), is_all && can_miss);
            list.add(own.mean_of_arrivals.0, own.mean_of_arrivals.1.as_ref(), false);
        }
        list.0
    }
}

/// The figures of the walk to the target.
#[derive(Debug, Serialize)]
pub(super) struct Passage {
    #[serde(flatten)]
    pub(super) mean: Keyed,
    pub(super) variance: Option<Quantity>,
    pub(super) standard_deviation: Option<Quantity>,
    pub(super) reach_probability: Quantity,
    #[serde(flatten)]
    pub(super) mean_of_arrivals: Keyed<Option<Quantity>>,
    pub(super) absorption: Named,
    #[serde(flatten)]
    pub(super) timing: Option<Timing>,
    #[serde(flatten)]
    pub(super) comparison: Option<Comparison>,
    trap: Option<String>,
    pub(super) starts: usize,
    transient_states: usize,
    #[serde(skip)]
    pub(super) for_text: ForText,
}

#[derive(Debug)]
pub(super) struct ForText {
    /// The number of states in each ending.
    pub(super) sizes: Vec<usize>,
    /// Which ending is the likeliest trap.
    pub(super) trap: Option<usize>,
    pub(super) first_start: String,
    pub(super) has_even_starts: bool,
    pub(super) shows_variance: bool,
    /// The endings that a walk can arrive in, if they are the target only by default.
    pub(super) default_targets: Vec<usize>,
}

impl Passage {
    pub(super) fn new(
        request: &Solve,
        chain: &Chain,
        answer: &Answer,
        timing: Option<Timing>,
        comparison: Option<Comparison>,
    ) -> Self {
        let name = |state: usize| chain.name(state).into_owned();
        let (unit, endings, starts) =
            (Unit::of(chain.has_rates), answer.endings(), answer.starts());
        let is_default = request.walk.to.is_empty() && chain.exits.is_empty();
        let is_arrival = |&at: &usize| endings[at].is_target && !endings[at].probability.is_zero();
        let trap = answer.trap().map(|trap| trap.state);
        let absorption = |ending: &Ending| (name(ending.state), ending.probability.clone());
        Self {
            mean: unit.mean(answer.expected_steps().clone()),
            variance: answer.variance().cloned(),
            standard_deviation: answer.standard_deviation(),
            reach_probability: answer.reach_probability().clone(),
            mean_of_arrivals: unit.mean_of_arrivals(answer.steps_given_reached().cloned()),
            absorption: endings.iter().map(absorption).collect(),
            timing,
            comparison,
            trap: trap.map(name),
            starts: starts.len(),
            transient_states: answer.transient_states(),
            for_text: ForText {
                sizes: endings.iter().map(|ending| ending.size).collect(),
                trap: endings.iter().position(|ending| Some(ending.state) == trap),
                first_start: name(starts[0].0),
                has_even_starts: starts.iter().all(|(_, weight)| *weight == starts[0].1),
                shows_variance: request.variance,
                default_targets: (0..endings.len())
                    .filter(|at| is_default && is_arrival(at))
                    .collect(),
            },
        }
    }
}
