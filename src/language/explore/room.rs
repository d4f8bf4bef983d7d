//! Refusing a model that has no end, or is too large.

use crate::chain::builder::check_size;
use crate::error::{Error, ErrorKind, Result};
use crate::host::Host;
use crate::language::States;
use crate::language::limits::MOST_UNBOUNDED_STATES;
use crate::language::state::Variable;
use crate::message::{Message, grouped, quoted};

/// Fails if the states so far are past a limit, or if there is no memory to solve for them.
pub(super) fn check(states: &States, transitions: usize, host: &Host) -> Result<()> {
    /// What a solve takes at the least, besides the chain.
    const BYTES_A_STATE: usize = 80;
    const BYTES_A_TRANSITION: usize = 24;

    host.check_cancelled()?;
    let is_unbounded = states.layout.variables.iter().any(|own| own.field.is_unbounded());
    let fits = if is_unbounded && states.count() > MOST_UNBOUNDED_STATES {
        let most = grouped(MOST_UNBOUNDED_STATES);
        Err(Error::limit(format!(
            "that is past the limit of {most} for a model with an unbounded int"
        )))
    } else {
        let bytes =
            states.count() * (BYTES_A_STATE + 8 * states.width) + transitions * BYTES_A_TRANSITION;
        check_size(states.count().max(1), transitions)
            .and_then(|()| host.ensure_room(bytes as f64, "going on"))
    };
    fits.map_err(
        |error| if error.kind() == ErrorKind::Limit { explained(error, states) } else { error },
    )
}

fn explained(error: Error, states: &States) -> Error {
    let so_far =
        Message::from(format!("the model has {} states so far: ", grouped(states.count())));
    let remedy = match growing(states) {
        Some((variable, [low, high])) => format!(
            "; the variable {} keeps growing, and is now from {} to {}, so give it a narrower range",
            quoted(&variable.name),
            low,
            high
        ),
        None => "; make its constants or its ranges smaller".to_owned(),
    };
    error.reworded(|fault| so_far.joined(&fault).and(remedy))
}

/// The variable whose values have spread most in the later half of the states, with those values.
fn growing(states: &States) -> Option<(&Variable, [i64; 2])> {
    const SAMPLES: usize = 100_000;
    let spread = |variable: &Variable, count: usize| {
        let samples = (0..count).rev().step_by(count.div_ceil(SAMPLES).max(1)).chain([0]);
        let values = samples.map(|number| variable.field.get(states.get(number).words));
        values.fold([i64::MAX, i64::MIN], |[low, high], value| [low.min(value), high.max(value)])
    };
    let growths = states.layout.variables.iter().map(|variable| {
        let [earlier, all] =
            [states.count() / 2, states.count()].map(|count| spread(variable, count));
        (all[1].abs_diff(all[0]).saturating_sub(earlier[1].abs_diff(earlier[0])), variable, all)
    });
    let (growth, variable, values) = growths.max_by_key(|&(growth, ..)| growth)?;
    (growth > 0).then_some((variable, values))
}
