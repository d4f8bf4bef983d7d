//! The flags that say where a walk starts and ends.

use std::path::PathBuf;

use hedgewalk::{Chain, Quantity, Question, format};

use super::{Outcome, console};

#[derive(clap::Args)]
#[command(next_help_heading = "Walk")]
pub struct QuestionArgs {
    /// Start here, or in one of these with equal chance: states, labels, or a maze's ROW,COL
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    pub from: Vec<String>,

    /// Start in a weighted mix of states, from a table of state,weight
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    pub starts: Option<PathBuf>,

    /// The target [default: the exit, or else every closed class]
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    pub to: Vec<String>,

    /// Count the walk as failed once it is in one of these
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    pub avoid: Vec<String>,
}

impl QuestionArgs {
    pub fn question<'a>(&self, chain: &'a Chain) -> Outcome<Question<'a>> {
        let states = |texts: &[String]| -> Outcome<Vec<usize>> {
            Ok(texts.iter().map(|text| chain.select(text)).collect::<Result<Vec<_>, _>>()?.concat())
        };
        let mut question = Question::new(chain).avoid(states(&self.avoid)?);
        if !self.from.is_empty() {
            question = question.from(states(&self.from)?);
        }
        if let Some(file) = &self.starts {
            question = question.from_mix(format::read_starts(file, chain)?);
        }
        if !self.to.is_empty() {
            question = question.to(states(&self.to)?);
        }
        Ok(question)
    }

    /// Warns if no start was named and the model's own is in the target. Says whether it did.
    pub fn warn_of_finished_start(&self, expected_steps: &Quantity) -> bool {
        let is_finished = self.from.is_empty() && self.starts.is_none() && expected_steps.is_zero();
        if is_finished {
            console::tell(
                "warning",
                "the default start is in the target; choose another with --from",
            );
        }
        is_finished
    }
}
