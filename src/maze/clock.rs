//! From steps to time, by the game's clock.

use std::fmt;
use std::sync::OnceLock;

use crate::analysis::{Answer, Problem, Question};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::{Fraction, Number, Quantity, Wide};
use crate::transient::FirstSteps;

const SECOND: u64 = 40;
const GAME_YEAR: u64 = 131_072;
/// A step takes this many ticks over the guest's energy: 8 updates, one every 256 / energy ticks.
const STEP: u64 = 2048;

/// A unit of time: the short name, the long one, and a number of ticks.
type TimeUnit = (&'static str, &'static str, u64);

/// The game's units, with how many of each make its year.
const GAME_UNITS: [TimeUnit; 3] = [("d", "day", 245), ("mo", "month", 8), ("y", "year", 1)];
/// A year is 365.25 days.
pub(crate) const REAL_UNITS: [TimeUnit; 5] = [
    ("s", "second", SECOND),
    ("min", "minute", 60 * SECOND),
    ("h", "hour", 3600 * SECOND),
    ("d", "day", 86_400 * SECOND),
    ("y", "year", 31_557_600 * SECOND),
];

/// The energy of a new guest.
const FRESH: u64 = 96;
/// The ticks of each stage of a stay and the mean energy after it, as measured for a new guest with
/// food 100. The last energy is the floor.
const TIRING: [(u64, u64); 2] = [(25_000, 64), (18_000, 32)];
/// The fewest and the most ticks in a maze until a guest starts wanting to get out. That takes 23
/// rises of a counter, one every 512 ticks, and each guest's has its own phase.
const PATIENCE: [u64; 2] = [11_265, 11_776];
pub(crate) const PATIENCE_IN_WORDS: &str = "4.7 to 4.9 minutes";
const ENERGIES: std::ops::RangeInclusive<u64> = 32..=128;

/// How fast a guest walks. Times are estimates: jumps, turns and short steps are left out.
///
/// The default is a new guest, who starts with energy 96 and within 18 minutes has tired to 32.
///
/// ```
/// use hedgewalk::Question;
/// use hedgewalk::maze::{Clock, Corridor, Rule};
///
/// let chain = Corridor::new(20)?.chain(Rule::Rct2);
/// let stay = Clock::with_energy(32)?.mean_stay(&Question::new(&chain))?;
/// assert_eq!(stay.to_string(), "7.49 hours");
/// assert_eq!(stay.in_game(), "8.23 years");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    energy: Option<u64>,
}

/// An estimated length of time. It prints as real time at normal speed, as in `7.49 hours`.
#[derive(Clone, Debug, PartialEq)]
pub struct Stay {
    ticks: Quantity,
}

/// A part of a stay with one pace: the ticks and steps before it, and its steps a tick.
struct Stage {
    ticks: Fraction,
    steps: Fraction,
    pace: Fraction,
}

impl Stage {
    /// The ticks that the earlier steps have saved, by being quicker than its pace.
    fn saved(&self) -> Fraction {
        &self.steps / &self.pace - &self.ticks
    }
}

impl Clock {
    /// A guest whose energy stays the same.
    ///
    /// # Errors
    /// If the energy is not from 32 to 128.
    pub fn with_energy(energy: u64) -> Result<Self> {
        match ENERGIES.contains(&energy) {
            true => Ok(Self { energy: Some(energy) }),
            false => Err(Error::invalid(format!("no guest has energy {energy}; use 32 to 128"))),
        }
    }

    /// The energy, if it stays the same.
    pub fn energy(&self) -> Option<u64> {
        self.energy
    }

    /// How long these steps take. Guests tire, so the mean steps take less than the
    /// [mean stay](Clock::mean_stay).
    pub fn stay(&self, steps: &Quantity) -> Stay {
        let stage = self.stage(|next| steps.to_f64() < next.steps.to_f64().value());
        let [ticks, before, pace] = [stage.ticks, stage.steps, stage.pace].map(Quantity::exact);
        Stay { ticks: steps.to_rounded().minus(&before).over(&pace).plus(&ticks) }
    }

    /// The mean of the times that the walks take; infinite if the target may be missed.
    ///
    /// # Errors
    /// As [`Question::solve`].
    pub fn mean_stay(&self, question: &Question) -> Result<Stay> {
        Ok(self.steps_and_stay(&question.bare())?.1)
    }

    /// The expected steps and the mean stay, from one solve.
    pub(crate) fn steps_and_stay(&self, question: &Question) -> Result<(Quantity, Stay)> {
        let (problem, answer) = question.solved(&[])?;
        let stay = match answer.trap() {
            Some(_) => None,
            None => self.of_arrivals(&answer, &self.first_steps(&problem, &answer)?),
        };
        Ok((answer.expected_steps, stay.unwrap_or(Stay::ENDLESS)))
    }

    /// The steps until a new guest has tired, or until any other wants to get out.
    pub(crate) fn first_steps<'a>(
        &self,
        problem: &'a Problem,
        answer: &Answer,
    ) -> Result<FirstSteps<'a>> {
        let times = if self.energy.is_some() { self.patience()[1] + 1 } else { Self::lags().len() };
        problem
            .first_steps(times, answer.reach_probability().to_wide().unwrap_or(Wide::ONE) * 1e-24)
    }

    /// For a new guest who leaves after each number of steps, the ticks that are never saved.
    fn lags() -> &'static [Wide] {
        static LAGS: OnceLock<Vec<Wide>> = OnceLock::new();
        LAGS.get_or_init(|| {
            let clock = Self::default();
            let last = clock.stage(|_| false);
            let saved = last.saved();
            let steps = (0u64..).map(Fraction::from).take_while(|steps| *steps < last.steps);
            let lags = steps.map(|steps| clock.ticks(&steps) - steps / &last.pace + &saved);
            lags.map(|lag| Wide::from(&lag)).collect()
        })
    }

    /// The mean stay of those who arrive, if any can.
    ///
    /// A walk of t steps takes t / pace − saved + lag(t), at the last stage's pace. The lag is what
    /// a guest who leaves early never gets to save, so it is 0 once all have tired.
    pub(crate) fn of_arrivals(&self, answer: &Answer, first_steps: &FirstSteps) -> Option<Stay> {
        let mean = answer.steps_given_reached()?;
        if self.energy.is_some() || mean.is_zero() {
            return Some(self.stay(mean));
        }
        let last = self.stage(|_| false);
        let reach = answer.reach_probability();
        let ever = reach.to_wide().unwrap_or(Wide::ONE);
        let (lag, doubt) = first_steps.mean_of(Self::lags());

        let saved = Wide::from(&last.saved());
        let lag = lag / ever;
        let at_last_pace = mean.to_wide().unwrap_or(Wide::ZERO) / Wide::from(&last.pace);
        let error = at_last_pace * mean.error_bound()
            + lag * reach.error_bound()
            + doubt / ever
            + (at_last_pace + lag + saved) * (4.0 * f64::EPSILON);
        Some(Stay { ticks: Quantity::within(at_last_pace + lag - saved, error * 1.01) })
    }

    fn ticks(&self, steps: &Fraction) -> Fraction {
        let stage = self.stage(|next| *steps < next.steps);
        (steps - stage.steps) / stage.pace + stage.ticks
    }

    /// The whole steps that fit in a real time such as `90s`, `10min`, `1.5h`, `2d` or `3y`, or in
    /// a game time such as `10game-days`, `2 game months` or `3gy`. `None` if the text ends in no
    /// unit of time.
    ///
    /// # Errors
    /// If what stands before the unit is not a number of at least 0.
    pub fn steps_in(&self, time: &str) -> Result<Option<Number>> {
        let Some(ticks) = ticks_in(time)? else { return Ok(None) };
        let stage = self.stage(|next| ticks < next.ticks);
        let steps = (ticks - stage.ticks) * stage.pace + stage.steps;
        Ok(Some(Number::from_fraction(steps.floor().into())))
    }

    /// The fewest and the most whole steps that a guest takes before wanting to get out.
    pub(crate) fn patience(&self) -> [usize; 2] {
        PATIENCE.map(|ticks| (ticks * self.energy.unwrap_or(FRESH) / STEP) as usize)
    }

    /// Whether a time is given in the game's own units.
    pub(crate) fn is_game_time(time: &str) -> bool {
        amount_and_unit(time).1.starts_with('g')
    }

    /// About how many steps a stay lasts.
    #[cfg(feature = "plot")]
    pub(crate) fn steps_of(&self, stay: &Stay) -> Quantity {
        let stage = self.stage(|next| stay.ticks.to_f64() < next.ticks.to_f64().value());
        let [ticks, before, pace] = [stage.ticks, stage.steps, stage.pace].map(Quantity::exact);
        stay.ticks.minus(&ticks).times(&pace).plus(&before)
    }

    /// The stage that comes before the first one that `is_later`, or else the last.
    fn stage(&self, is_later: impl Fn(&Stage) -> bool) -> Stage {
        let pace = |energy: u64| Fraction::from(energy) / Fraction::from(STEP);
        let first = self.energy.unwrap_or(FRESH);
        let mut stage = Stage { ticks: Fraction::ZERO, steps: Fraction::ZERO, pace: pace(first) };
        for (length, energy) in TIRING.into_iter().filter(|_| self.energy.is_none()) {
            let length = Fraction::from(length);
            let steps = &stage.steps + &length * &stage.pace;
            let next = Stage { ticks: &stage.ticks + length, steps, pace: pace(energy) };
            if is_later(&next) {
                break;
            }
            stage = next;
        }
        stage
    }
}

/// `None` if the text ends in no unit of time.
fn ticks_in(time: &str) -> Result<Option<Fraction>> {
    let (amount, unit) = amount_and_unit(time.trim());
    let in_game = unit.strip_prefix("game").or(unit.strip_prefix('g'));
    let (unit, units) = in_game.map_or((&*unit, &REAL_UNITS[..]), |unit| (unit, &GAME_UNITS[..]));
    let singular = unit.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(unit);
    let is_meant = |short: &str, long: &str| {
        singular == short || (singular.len() >= 3 && long.starts_with(singular))
    };
    let ticks = match units.iter().find(|(short, long, _)| is_meant(short, long)) {
        Some(&(.., parts)) if in_game.is_some() => {
            Fraction::from(GAME_YEAR) / Fraction::from(parts)
        }
        Some(&(.., ticks)) => Fraction::from(ticks),
        None => return Ok(None),
    };
    let is_sane = |amount: &Number| !amount.is_negative() && amount.bulk() <= 1_000_000;
    let amount = amount.trim().parse().ok().filter(is_sane).ok_or_else(|| {
        Error::invalid(format!(
            "{} is no time; write it like 90s, 10min, 1h, 2d or 3y",
            quoted(time)
        ))
    })?;
    Ok(Some(amount.to_fraction() * ticks))
}

/// What stands before the letters at the end, and those letters alone, in lower case.
fn amount_and_unit(time: &str) -> (&str, String) {
    let amount = time.trim_end_matches(|c: char| c.is_alphabetic() || " -_".contains(c));
    (amount, time[amount.len()..].to_lowercase().replace([' ', '-', '_'], ""))
}

#[cfg(feature = "plot")]
impl Stay {
    /// One of a unit of real time.
    pub(crate) fn of_unit((.., ticks): TimeUnit) -> Self {
        Self { ticks: Quantity::exact(ticks.into()) }
    }

    pub(crate) fn times(&self, factor: Wide) -> Self {
        Self { ticks: self.ticks.times(&Quantity::rounded(factor, 0.0)) }
    }
}

impl Stay {
    pub(crate) const ENDLESS: Self = Self { ticks: Quantity::INFINITE };

    /// A time as [`Clock::steps_in`] reads it.
    pub(crate) fn parse(time: &str) -> Result<Option<Self>> {
        Ok(ticks_in(time)?.map(|ticks| Self { ticks: Quantity::exact(ticks) }))
    }

    /// In real seconds, at the game's normal speed.
    pub fn seconds(&self) -> Quantity {
        self.in_units(SECOND, 1)
    }

    /// In the game's years, which have eight months and 245 days.
    pub fn game_years(&self) -> Quantity {
        self.in_units(GAME_YEAR, 1)
    }

    /// In the game's days, months or years, as in `8.23 years`.
    pub fn in_game(&self) -> String {
        worded(GAME_UNITS.map(|(_, name, parts)| (name, self.in_units(GAME_YEAR, parts))))
    }

    /// In units of which `parts` last `ticks`.
    fn in_units(&self, ticks: u64, parts: u64) -> Quantity {
        self.ticks.times(&Quantity::exact(Fraction::from(parts) / Fraction::from(ticks)))
    }
}

impl fmt::Display for Stay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&worded(REAL_UNITS.map(|(_, name, ticks)| (name, self.in_units(ticks, 1)))))
    }
}

/// Three digits, in the largest unit of which there is at least one.
fn worded<const N: usize>(amounts: [(&str, Quantity); N]) -> String {
    let (name, amount) =
        amounts.iter().rfind(|(_, amount)| amount.to_f64() >= 1.0).unwrap_or(&amounts[0]);
    let digits = format!("{amount:.3}");
    match digits.parse::<f64>() {
        Ok(1.0) => format!("1 {name}"),
        Ok(short @ 1e3..1e6) => format!("{} {name}s", crate::message::grouped(short as u64)),
        _ => format!("{digits} {name}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stay(clock: Clock, steps: u64) -> Stay {
        clock.stay(&Quantity::exact(steps.into()))
    }

    #[test]
    fn a_steady_guest_keeps_the_games_pace() {
        for (energy, steps_a_year) in [(128, 8192), (96, 6144), (64, 4096), (32, 2048)] {
            let year = stay(Clock::with_energy(energy).unwrap(), steps_a_year);
            assert_eq!(
                (year.in_game(), year.to_string()),
                ("1 year".into(), "54.6 minutes".into())
            );
        }
    }

    #[test]
    fn a_new_guest_starts_briskly_and_ends_at_the_slowest_pace() {
        assert_eq!(stay(Clock::default(), 15).to_string(), "8 seconds");
        assert_eq!(stay(Clock::default(), 2_048_000_000_000).in_game(), "1e9 years");
    }

    /// The mean of the time by its definition, from each step's chance of arriving.
    #[test]
    fn the_mean_stay_is_the_mean_of_the_times() {
        for (n, avoided) in [(1, None), (8, None), (12, None), (6, Some("inlet(3)"))] {
            let chain = crate::maze::Corridor::new(n).unwrap().chain(crate::maze::Rule::Rct2);
            let question = Question::new(&chain)
                .avoid(avoided.iter().flat_map(|name| chain.select(name).unwrap()));
            let (mut before, mut ticks) = (0.0, 0.0);
            let trace = question.trace(&40_000.into(), &Number::ONE).unwrap();
            for (steps, row) in trace.rows.iter().enumerate() {
                let by_now = row[chain.exits[0]].to_f64();
                ticks += (by_now - before) * Clock::default().ticks(&steps.into()).to_f64().value();
                before = by_now;
            }
            let (problem, answer) = question.solved(&[]).unwrap();
            let first_steps = Clock::default().first_steps(&problem, &answer).unwrap();
            let stay = Clock::default().of_arrivals(&answer, &first_steps).unwrap();
            assert!(
                (stay.ticks.to_f64() / (ticks / before) - 1.0).abs() < 1e-7,
                "{n}: {stay:?}, {ticks}"
            );
            assert!(stay.ticks.error_bound() < 1e-10);
        }
    }

    #[test]
    fn the_steps_in_a_time_are_the_most_that_fit() {
        for clock in [Clock::default(), Clock::with_energy(77).unwrap()] {
            for (time, seconds) in
                [("0s", 0.0), ("90 s", 90.0), ("12min", 720.0), ("1.5 Hours", 5400.0)]
            {
                let steps = clock.steps_in(time).unwrap().unwrap().to_f64() as u64;
                assert!(stay(clock, steps).seconds().to_f64() <= seconds + 1e-9);
                assert!(stay(clock, steps + 1).seconds().to_f64() > seconds);
            }
            for year in ["1gy", "8 game months", "245game-days", "3276.8s"] {
                assert_eq!(clock.steps_in(year).unwrap(), clock.steps_in("1 Game Year").unwrap());
            }
            for no_time in ["1000", "1e9", "10m", "5ms"] {
                assert_eq!(clock.steps_in(no_time).unwrap(), None);
            }
            assert!(clock.steps_in("-1h").is_err());
        }
    }
}
