//! The flags that say where a walk starts and ends.

use std::path::PathBuf;

use hedgewalk::maze::{Guest, Place, Route};
use hedgewalk::{Answer, Chain, Quantity, Question, format};

use super::model::{Model, ModelArgs};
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

/// Who walks. A guest's chain is built for its route, so it has the start and the target in it.
pub enum Walker {
    Chain(Chain),
    Guest(Guest),
}

impl Walker {
    pub fn chain(&self) -> &Chain {
        match self {
            Self::Chain(chain) => chain,
            Self::Guest(guest) => guest.chain(),
        }
    }

    pub fn guest(&self) -> Option<&Guest> {
        match self {
            Self::Chain(_) => None,
            Self::Guest(guest) => Some(guest),
        }
    }

    /// An answer in its user's terms: for a maze, cell by cell.
    pub fn retold(&self, answer: Answer) -> Answer {
        match self {
            Self::Chain(_) => answer,
            Self::Guest(guest) => guest.by_cell(answer),
        }
    }
}

impl QuestionArgs {
    pub fn walker(&self, flags: &ModelArgs, model: Model) -> Outcome<Walker> {
        Ok(match model {
            Model::Maze(maze, rule) => Walker::Guest(flags.guest(&maze, rule, &self.route()?)?),
            model => Walker::Chain(flags.chain(model)?),
        })
    }

    pub fn route(&self) -> Outcome<Route> {
        let places = |texts: &[String]| -> Outcome<Vec<Place>> {
            Ok(texts.iter().map(|text| Place::list(text)).collect::<Result<Vec<_>, _>>()?.concat())
        };
        Ok(Route::new().from(places(&self.from)?).to(places(&self.to)?).avoid(places(&self.avoid)?))
    }

    pub fn question<'a>(&self, walker: &'a Walker) -> Outcome<Question<'a>> {
        let question = match walker {
            Walker::Chain(chain) => self.among_states(chain)?,
            Walker::Guest(guest) => Question::new(guest.chain()),
        };
        Ok(match &self.starts {
            Some(file) => question.from_mix(format::read_starts(file, walker.chain())?),
            None => question,
        })
    }

    fn among_states<'a>(&self, chain: &'a Chain) -> Outcome<Question<'a>> {
        let states = |texts: &[String]| -> Outcome<Vec<usize>> {
            Ok(texts.iter().map(|text| chain.select(text)).collect::<Result<Vec<_>, _>>()?.concat())
        };
        let mut question = Question::new(chain).avoid(states(&self.avoid)?);
        if !self.from.is_empty() {
            question = question.from(states(&self.from)?);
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
