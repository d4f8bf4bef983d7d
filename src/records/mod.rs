//! Rates from what was seen: dated events, irregular visits, or the matrix of one period.

mod history;
mod likelihood;

mod embedding;
mod events;
#[cfg(test)]
mod tests;
mod visits;

pub(crate) use embedding::embed;
pub(crate) use events::fit_events;
pub(crate) use history::{Basis, Estimate, History, Observation, UNSEEN};
pub(crate) use visits::fit_visits;
