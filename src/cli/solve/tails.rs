//! The flags of `solve` that ask about the distribution.

use hedgewalk::maze::Clock;
use hedgewalk::{Number, Quantity, Question};

use crate::cli::console::{tell, with_progress};
use crate::cli::model::only_for_mazes;
use crate::cli::question::Walker;
use crate::cli::{Failure, Outcome, time};

#[derive(clap::Args)]
#[command(next_help_heading = "Distribution")]
pub struct TailArgs {
    /// Also the chance of arriving within T steps, or for a maze a time: 90s, 10min, 1h, 2d, 3y
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    within: Option<String>,

    /// Also the steps by which these shares of all walks have arrived, such as 0.5,0.99
    #[arg(long, value_name = "Q,...", value_delimiter = ',', allow_hyphen_values = true)]
    quantiles: Vec<String>,

    /// Also the chance of being in each state after T steps
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    after: Option<String>,
}

/// Each figure with what asked for it, in words.
pub struct Tails<'a> {
    pub within: Option<(String, Quantity)>,
    pub quantiles: Vec<(&'a str, Quantity)>,
    /// The chance of each state, or of each cell of a maze.
    pub after: Option<(String, Vec<(usize, Quantity)>)>,
}

impl TailArgs {
    /// Whether `--after` is the only one of these flags given.
    pub fn is_only_after(&self) -> bool {
        self.after.is_some() && self.within.is_none() && self.quantiles.is_empty()
    }

    pub fn answer(
        &self,
        question: &Question,
        walker: &Walker,
        clock: Option<Clock>,
    ) -> Outcome<Tails<'_>> {
        let number = |flag: &str, text: &str| {
            text.parse::<Number>().map_err(|error| Failure::Input(format!("{flag}: {error}")))
        };
        let steps = |flag: &str, text: &str| match clock.unwrap_or_default().steps_in(text)? {
            Some(_) if clock.is_none() => Err(only_for_mazes(&format!("a time after {flag}"))),
            Some(steps) => Ok((time::in_steps(text, &steps), steps)),
            None if clock.is_some() && text.ends_with(char::is_alphabetic) => Err(Failure::Input(
                format!("{flag} {text} is no time; give steps, or a time in s, min, h, d or y"),
            )),
            None => Ok((format!("{text} steps"), number(flag, text)?)),
        };
        let mut tails = Tails { within: None, quantiles: Vec::new(), after: None };
        with_progress("finding the distribution", |_| -> Outcome {
            if self.within.is_some() || !self.quantiles.is_empty() {
                let mut distribution = question.distribution()?;
                if let Some(text) = &self.within {
                    let (words, steps) = steps("--within", text)?;
                    tails.within = Some((words, distribution.within(&steps)?));
                }
                for text in &self.quantiles {
                    tails
                        .quantiles
                        .push((text.trim(), distribution.quantile(&number("--quantiles", text)?)?));
                }
            }
            if let Some(text) = &self.after {
                let (words, steps) = steps("--after", text)?;
                let chances = question.after(&steps)?;
                let chances = match walker.guest() {
                    Some(guest) => guest.summed_by_cell(&chances),
                    None => chances.iter().cloned().enumerate().collect(),
                };
                tails.after = Some((words, chances));
            }
            Ok(())
        })?;
        for (share, steps) in &tails.quantiles {
            let doubt = (steps.to_f64() * steps.error_bound()).round();
            if steps.to_f64() < 1e12 && steps.error_bound() > 0.0 {
                tell(
                    "warning",
                    format!(
                        "the quantile {share} is not settled to the step: it is {steps:#} give or take {doubt}"
                    ),
                );
            }
        }
        Ok(tails)
    }
}
