//! The flags of `solve` that ask about the distribution.

use hedgewalk::{Figures, Number, Quantity, Question};

use crate::cli::console::{tell, with_progress};
use crate::cli::{Failure, Outcome};

#[derive(clap::Args)]
#[command(next_help_heading = "Distribution")]
pub struct TailArgs {
    /// Also the chance of arriving within T steps
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    within: Option<String>,

    /// Also the steps by which these shares of all walks have arrived, such as 0.5,0.99
    #[arg(long, value_name = "Q,...", value_delimiter = ',', allow_hyphen_values = true)]
    quantiles: Vec<String>,

    /// Also the chance of being in each state after T steps
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    after: Option<String>,
}

/// Each figure with the text that asked for it.
pub struct Tails<'a> {
    pub within: Option<(&'a str, Quantity)>,
    pub quantiles: Vec<(&'a str, Quantity)>,
    pub after: Option<(&'a str, Figures)>,
}

impl TailArgs {
    /// Whether only `--after` is given, which needs no target.
    pub fn is_only_after(&self) -> bool {
        self.after.is_some() && self.within.is_none() && self.quantiles.is_empty()
    }

    pub fn answer(&self, question: &Question) -> Outcome<Tails<'_>> {
        let number = |flag: &str, text: &str| {
            text.parse::<Number>().map_err(|error| Failure::Input(format!("{flag}: {error}")))
        };
        let mut tails = Tails { within: None, quantiles: Vec::new(), after: None };
        with_progress("finding the distribution", |_| -> Outcome {
            if self.within.is_some() || !self.quantiles.is_empty() {
                let mut distribution = question.distribution()?;
                if let Some(text) = &self.within {
                    tails.within = Some((text, distribution.within(&number("--within", text)?)?));
                }
                for text in &self.quantiles {
                    tails
                        .quantiles
                        .push((text.trim(), distribution.quantile(&number("--quantiles", text)?)?));
                }
            }
            if let Some(text) = &self.after {
                tails.after = Some((text, question.after(&number("--after", text)?)?));
            }
            Ok(())
        })?;
        for (share, steps) in &tails.quantiles {
            let doubt = (steps.to_f64() * steps.error_bound()).round();
            if steps.to_f64() < 1e12 && steps.error_bound() > 0.0 {
                tell(
                    "warning",
                    format!(
                        "the quantile {share} ties within the rounding error: it is {steps:#} give or take {doubt}"
                    ),
                );
            }
        }
        Ok(tails)
    }
}
