//! The answer of `solve` as JSON.

use hedgewalk::maze::Clock;
use hedgewalk::{Chain, PerState, Quantity};
use serde_json::{Map, Value, json};

use super::{Comparison, Report, Tails};
use crate::cli::console::{bound, quantity};

/// A JSON object of figures, with the loosest error bound under each key.
#[derive(Default)]
struct Object {
    figures: Map<String, Value>,
    bounds: Map<String, Value>,
}

impl Object {
    fn put(&mut self, key: &str, value: impl Into<Value>, error_bound: f64) {
        self.figures.insert(key.to_owned(), value.into());
        self.bounds.insert(key.to_owned(), bound(error_bound));
    }

    fn figure(&mut self, key: &str, figure: Option<&Quantity>) {
        match figure {
            Some(figure) => self.put(key, quantity(figure), figure.error_bound()),
            None => _ = self.figures.insert(key.to_owned(), Value::Null),
        }
    }

    fn named<'a>(
        &mut self,
        key: &str,
        figures: impl Iterator<Item = (String, &'a Quantity)> + Clone,
    ) {
        let loosest = figures.clone().map(|(_, figure)| figure.error_bound()).fold(0.0, f64::max);
        self.put(
            key,
            figures.map(|(name, figure)| (name, quantity(figure))).collect::<Map<_, _>>(),
            loosest,
        );
    }

    fn tails(&mut self, chain: &Chain, Tails { within, quantiles, after }: &Tails) {
        if let Some((_, chance)) = within {
            self.figure("within", Some(chance));
        }
        if !quantiles.is_empty() {
            self.named(
                "quantiles",
                quantiles.iter().map(|(share, steps)| (share.to_string(), steps)),
            );
        }
        if let Some((_, chances)) = after {
            self.named(
                "after",
                chances.iter().map(|(state, chance)| (chain.name(*state).into_owned(), chance)),
            );
        }
    }

    /// The times are estimates, so they have no error bound.
    fn maze(&mut self, comparison: &Comparison, clock: Clock, steps: &Quantity) {
        self.figure("other_rule_expected_steps", comparison.other_steps.as_ref());
        let stay = clock.stay(steps);
        let facts = [
            ("rule", comparison.rule.to_string().into()),
            ("other_rule", comparison.other_rule.to_string().into()),
            ("shortest_path", comparison.shortest_path.into()),
            ("energy", clock.energy().into()),
            ("estimated_seconds", quantity(&stay.seconds())),
            ("estimated_game_years", quantity(&stay.game_years())),
        ];
        self.figures.extend(facts.map(|(key, value)| (key.to_owned(), value)));
    }

    fn finish(mut self) -> Value {
        self.figures.insert("error_bounds".to_owned(), self.bounds.into());
        self.figures.into()
    }
}

/// For a chain that has no target.
pub(super) fn tails_alone(chain: &Chain, tails: &Tails) -> Value {
    let mut object = Object::default();
    object.tails(chain, tails);
    object.finish()
}

pub(super) fn object(report: &Report) -> Value {
    let Report { chain, answer, .. } = report;
    let name = |state: usize| chain.name(state).into_owned();
    let mut object = Object::default();
    object.figure("expected_steps", Some(answer.expected_steps()));
    object.figure("variance", answer.variance());
    object.figure("standard_deviation", answer.standard_deviation().as_ref());
    object.figure("reach_probability", Some(answer.reach_probability()));
    object.figure("steps_given_reached", answer.steps_given_reached());
    if report.has_reward {
        object.figure("expected_reward", answer.expected_reward());
    }
    object.named(
        "absorption",
        answer.endings().iter().map(|ending| (name(ending.state), &ending.probability)),
    );
    object.tails(chain, &report.tails);
    if let Some(table) = answer.per_state() {
        let columns = [&table.expected_steps, &table.reach_probability, &table.visits];
        let columns = columns.into_iter().chain(table.endings.iter().flatten());
        let loosest = columns.map(|column| column.error_bound()).fold(0.0, f64::max);
        object.put("per_state", per_state(report, table), loosest);
    }
    if let Some((comparison, clock)) = report.comparison.as_ref().zip(report.clock) {
        object.maze(comparison, clock, answer.expected_steps());
    }
    let figures = &mut object.figures;
    figures.insert("trap".to_owned(), answer.trap().map(|trap| name(trap.state)).into());
    figures.insert("starts".to_owned(), answer.starts().len().into());
    figures.insert("transient_states".to_owned(), answer.transient_states().into());
    figures.insert("files".to_owned(), report.files.clone().into());
    object.finish()
}

fn per_state(Report { chain, answer, .. }: &Report, table: &PerState) -> Vec<Value> {
    let row = |(row, &state): (usize, &usize)| {
        let mut object = json!({
            "state": chain.name(state),
            "expected_steps": quantity(&table.expected_steps[row]),
            "reach_probability": quantity(&table.reach_probability[row]),
            "visits": quantity(&table.visits[row]),
        });
        if let Some(columns) = table.endings.as_ref().filter(|columns| columns.len() > 1) {
            let names = answer.endings().iter().map(|ending| chain.name(ending.state).into_owned());
            object["absorption"] = names
                .zip(columns.iter().map(|column| quantity(&column[row])))
                .collect::<Map<_, _>>()
                .into();
        }
        object
    };
    table.states.iter().enumerate().map(row).collect()
}
