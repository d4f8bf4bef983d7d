//! Steps as time, for mazes and corridors.

use hedgewalk::maze::Clock;
use hedgewalk::{Number, Quantity};

/// How long some steps take, in real and in game time, and at what pace.
pub fn estimate(clock: Clock, steps: &Quantity) -> String {
    let stay = clock.stay(steps);
    let pace = match clock.energy() {
        Some(energy) => format!("at energy {energy}"),
        None => "for a new guest".to_owned(),
    };
    format!("{stay}, or {} in the game, {pace}", stay.in_game())
}

/// A time as typed, with the steps that fit in it if they are few enough to read.
pub fn in_steps(time: &str, steps: &Number) -> String {
    match steps.to_f64() {
        few @ ..1e15 => format!("{time} ({few} steps)"),
        many @ ..f64::MAX => format!("{time} ({many:.3e} steps)"),
        _ => time.to_owned(),
    }
}
