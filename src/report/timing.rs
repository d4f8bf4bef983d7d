//! A walk by a guest's clock: what a park's owner asks.

use serde::Serialize;

use super::json::Times;
use super::page::Style;
use crate::analysis::{Answer, Problem};
use crate::error::Result;
use crate::maze::{Clock, Stay};
use crate::number::Quantity;

#[derive(Debug, Serialize)]
pub(super) struct Timing {
    energy: Option<u64>,
    #[serde(flatten)]
    times: Times,
    /// The share of guests who are still inside when even the most patient wants to get out.
    complaining: Quantity,
    /// The same for the least patient.
    complaining_at_most: Quantity,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) guests_per_hour: Option<Quantity>,
    #[serde(skip)]
    pub(super) capacity: Option<u32>,
    #[serde(skip)]
    pub(super) clock: Clock,
    /// The mean stay of those who arrive.
    #[serde(skip)]
    pub(super) stay: Option<Stay>,
}

impl Timing {
    pub(super) fn new(
        clock: Clock,
        capacity: Option<u32>,
        problem: &Problem,
        answer: &Answer,
    ) -> Result<Self> {
        let first_steps = clock.first_steps(problem, answer)?;
        let stay = clock.of_arrivals(answer, &first_steps);
        let [least, most] = clock.patience();
        let mut timing = Self {
            energy: clock.energy(),
            complaining: first_steps.survival(most)?,
            complaining_at_most: first_steps.survival(least)?,
            clock,
            stay,
            ..Self::endless(capacity)
        };
        if let Some(stay) = timing.stay.as_ref().filter(|_| answer.trap().is_none()) {
            let in_an_hour = |capacity: u32| {
                Quantity::exact((3600 * u64::from(capacity)).into()).over(&stay.seconds())
            };
            timing.guests_per_hour = capacity.filter(|_| !stay.seconds().is_zero()).map(in_an_hour);
            timing.times = stay.into();
        }
        Ok(timing)
    }

    /// The share who complain, as roughly as the clock warrants.
    pub(super) fn complaints(&self, style: Style) -> String {
        let rough = |share: &Quantity| match share.to_f64() < 1e-3 && !share.is_zero() {
            true => "under 0.1%".to_owned(),
            false => style.rough().brief_chance(share),
        };
        let [least, most] = [&self.complaining, &self.complaining_at_most].map(rough);
        if least == most { least } else { format!("{least} to {most}") }
    }

    /// Of a maze that fills up with guests who never leave.
    pub(super) fn endless(capacity: Option<u32>) -> Self {
        let [none, all] = [0.0, 1.0].map(|share: f64| Quantity::rounded(share.into(), 0.0));
        let (times, guests_per_hour) = ((&Stay::ENDLESS).into(), capacity.map(|_| none));
        Self {
            energy: None,
            times,
            complaining: all.clone(),
            complaining_at_most: all,
            guests_per_hour,
            capacity,
            clock: Clock::default(),
            stay: None,
        }
    }
}
