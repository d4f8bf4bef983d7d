//! The flags that say where a walk starts and ends.

use std::path::PathBuf;

use hedgewalk::maze::{Guest, Place, Route};
use hedgewalk::{Answer, Chain, Quantity, Question};

use super::model::{Model, ModelArgs, read_beside, refuse};
use super::{Outcome, console};

#[derive(clap::Args)]
#[command(next_help_heading = "Walk")]
pub struct QuestionArgs {
    #[command(flatten)]
    route: RouteArgs,

    /// Start in a weighted mix of states, from a table of state,weight (of a workbook: FILE#SHEET)
    #[arg(long, value_name = "FILE", conflicts_with = "from")]
    starts: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct RouteArgs {
    /// Start here, or in one of these with equal chance: states, labels, or a maze's ROW,COL
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    from: Vec<String>,

    /// The target [default: the exit, or else every closed class]
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    to: Vec<String>,

    /// Count the walk as failed once it is in one of these
    #[arg(long, value_name = "S,...", allow_hyphen_values = true)]
    avoid: Vec<String>,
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

    fn into_chain(self) -> Chain {
        match self {
            Self::Chain(chain) => chain,
            Self::Guest(guest) => guest.into_chain(),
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
        self.route.walker(flags, model, || self.in_maze())
    }

    /// A file of starts takes the place of a maze's entrance, as `--from` does.
    pub fn in_maze(&self) -> Outcome<Route> {
        let route = self.route.in_maze()?;
        Ok(if self.starts.is_some() { route.anywhere() } else { route })
    }

    pub fn question<'a>(&self, walker: &'a Walker) -> Outcome<Question<'a>> {
        let question = match walker {
            Walker::Chain(chain) => self.route.among_states(chain)?,
            Walker::Guest(guest) => Question::new(guest.chain()),
        };
        Ok(match &self.starts {
            Some(file) => question.from_mix(read_beside(file, |reader, file| {
                reader.read_starts(file, walker.chain())
            })?),
            None => question,
        })
    }

    /// Warns if no start was named and the model's own is in the target. Says whether it did.
    pub fn warn_of_finished_start(&self, expected_steps: &Quantity) -> bool {
        self.starts.is_none() && self.route.warn_of_finished_start(expected_steps)
    }
}

impl RouteArgs {
    fn walker(
        &self,
        flags: &ModelArgs,
        model: Model,
        route: impl Fn() -> Outcome<Route>,
    ) -> Outcome<Walker> {
        let guest = |maze, rule| Ok(Walker::Guest(flags.guest(&maze, rule, &route()?)?));
        match model {
            Model::Maze(maze, rule) => guest(maze, rule),
            Model::Corridor(corridor, rule) if self.names_a_cell() => guest(corridor.maze()?, rule),
            Model::Corridor(corridor, rule) => Ok(Walker::Chain(corridor.chain(rule))),
            Model::Chain(chain) => Ok(Walker::Chain(chain)),
        }
    }

    /// The model's chain, for a command that asks about no walk. Only a maze's depends on a route.
    pub fn chain(&self, flags: &ModelArgs, model: Model) -> Outcome<Chain> {
        let walker = self.walker(flags, model, || self.in_maze())?;
        if walker.guest().is_none() {
            self.refuse("the cells of a maze here, not to the states of a chain")?;
        }
        Ok(walker.into_chain())
    }

    pub fn refuse(&self, applies_to: &str) -> Outcome {
        let flags = [("--from", &self.from), ("--to", &self.to), ("--avoid", &self.avoid)];
        refuse(&flags.map(|(flag, values)| (flag, !values.is_empty())), applies_to)
    }

    pub fn in_maze(&self) -> Outcome<Route> {
        let places = |texts: &[String]| -> Outcome<Vec<Place>> {
            Ok(texts.iter().map(|text| Place::list(text)).collect::<Result<Vec<_>, _>>()?.concat())
        };
        Ok(Route::new().from(places(&self.from)?).to(places(&self.to)?).avoid(places(&self.avoid)?))
    }

    fn names_a_cell(&self) -> bool {
        let texts = self.from.iter().chain(&self.to).chain(&self.avoid);
        texts.flat_map(|text| Place::list(text)).flatten().any(|place| place != Place::Exit)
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

    /// Warns if there is no `--from` and the walk takes no step. Says whether it did.
    pub fn warn_of_finished_start(&self, expected_steps: &Quantity) -> bool {
        let is_finished = self.from.is_empty() && expected_steps.is_zero();
        if is_finished {
            console::tell(
                "warning",
                "the default start is in the target; choose another with --from",
            );
        }
        is_finished
    }
}
