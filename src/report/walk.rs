//! Where a request's walk starts and ends.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::model::{Model, Subject};
use super::run::{Run, Wanted, each, refuse};
use crate::analysis::{Figures, Question, sum};
use crate::chain::Chain;
use crate::error::Result;
use crate::format::values;
use crate::maze::{Guest, Place, Route};
use crate::message::Warning;
use crate::number::{Fraction, Quantity, Real, Wide};

/// A walk's ends. Each item is a state, a label, a condition or a maze's `ROW,COL`, or a list of those.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(feature = "clap", command(next_help_heading = "The walk's ends"))]
#[serde(default)]
#[non_exhaustive]
pub struct Walk {
    /// Start here, or in one of these with equal chance: states, labels, conditions on a model's
    /// variables, or a maze's ROW,COL.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S,...", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub from: Vec<String>,
    /// The target. By default it is the exit, or else every closed class.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S,...", allow_hyphen_values = true))]
    #[cfg_attr(feature = "clap", arg(help_heading = None::<&str>))]
    pub to: Vec<String>,
    /// Count the walk as failed once it is in one of these.
    #[cfg_attr(feature = "clap", arg(long, value_name = "S,...", allow_hyphen_values = true))]
    pub avoid: Vec<String>,
    /// Start in a weighted mix of states, from a table of state,weight. A workbook's sheet is
    /// FILE#SHEET.
    #[cfg_attr(feature = "clap", arg(long, value_name = "FILE", conflicts_with = "from"))]
    pub starts: Option<PathBuf>,
}

/// Who walks. A guest's chain is built for its route, so it has the start and the target in it.
pub(super) enum Walker {
    Chain(Chain),
    Guest(Guest),
}

impl Walker {
    pub(super) fn chain(&self) -> &Chain {
        match self {
            Self::Chain(chain) => chain,
            Self::Guest(guest) => guest.chain(),
        }
    }

    pub(super) fn into_chain(self) -> Chain {
        match self {
            Self::Chain(chain) => chain,
            Self::Guest(guest) => guest.into_chain(),
        }
    }

    pub(super) fn guest(&self) -> Option<&Guest> {
        match self {
            Self::Chain(_) => None,
            Self::Guest(guest) => Some(guest),
        }
    }

    /// Each state with its chance, or each cell's state with the chance of all its headings.
    pub(super) fn summed(&self, chances: Figures) -> Vec<(usize, Quantity)> {
        match self {
            Self::Chain(_) => chances.into_iter().enumerate().collect(),
            Self::Guest(guest) => guest.summed_by_cell(&chances),
        }
    }

    /// Whether each state is among those that some texts stand for.
    pub(super) fn selected(&self, texts: &[String]) -> Result<Vec<bool>> {
        let mut is_selected = vec![false; self.chain().state_count()];
        each(texts, |text| self.chain().select(text))?
            .into_iter()
            .for_each(|at| is_selected[at] = true);
        Ok(is_selected)
    }

    /// Whether a state is one that a report lists, and not just a heading in a cell.
    pub(super) fn is_listed(&self, state: usize) -> bool {
        self.guest().is_none_or(|guest| guest.cell_state(state) == state)
    }
}

/// The sum of the chances of the states that are `inside` a set, or of those that are not.
pub(super) fn share_in(chances: &[(usize, Quantity)], set: &[bool], inside: bool) -> Quantity {
    let none =
        if chances[0].1.is_exact() { Fraction::certain(false) } else { Wide::certain(false) };
    sum(chances
        .iter()
        .filter(|(state, _)| set[*state] == inside)
        .map(|(_, chance)| chance)
        .chain([&none]))
}

impl Walk {
    /// The files that it and the model are read from.
    pub(super) fn inputs<'a>(&'a self, model: &'a Model) -> impl Iterator<Item = &'a Path> {
        model
            .file
            .iter()
            .chain(&model.parameters)
            .chain(&model.follow)
            .chain(&model.allow)
            .chain(&self.starts)
            .map(PathBuf::as_path)
    }

    pub(super) fn walker(&self, run: &mut Run, model: &Model, subject: Subject) -> Result<Walker> {
        let mut guest =
            |maze, rule| Ok(Walker::Guest(model.guest(run, &maze, rule, &self.route()?)?));
        match subject {
            Subject::Maze(maze, rule) => guest(maze, rule),
            Subject::Corridor(corridor, rule) if self.names_a_cell() => {
                guest(corridor.maze()?, rule)
            }
            Subject::Corridor(corridor, rule) => Ok(Walker::Chain(corridor.chain(rule))),
            Subject::Chain(chain) => Ok(Walker::Chain(chain)),
        }
    }

    /// The guest of a model that must be a maze for this `purpose`, and may be drawn as `picture`.
    pub(super) fn guest(
        &self,
        run: &mut Run,
        model: &Model,
        picture: Option<&Path>,
        purpose: &'static str,
    ) -> Result<Guest> {
        self.refuse_starts()?;
        run.prepare(self.inputs(model), picture.map(Wanted::Picture))?;
        let subject = model.load(run)?;
        let name = model.title(run, &subject);
        let (maze, rule) = subject.into_maze(purpose)?;
        let mut guest = model.guest(run, &maze, rule, &self.route()?)?;
        guest.maze_name = name;
        run.starts(&guest.question(), Some(&guest))?;
        Ok(guest)
    }

    pub(super) fn question<'a>(&self, run: &mut Run, walker: &'a Walker) -> Result<Question<'a>> {
        let chain = walker.chain();
        let mut question = Question::new(chain).on(&run.host);
        if walker.guest().is_none() {
            question = question.avoid(each(&self.avoid, |text| chain.select(text))?);
            if !self.from.is_empty() {
                question = question.from(each(&self.from, |text| chain.select(text))?);
            }
            if !self.to.is_empty() {
                question = question.to(each(&self.to, |text| chain.select(text))?);
            }
        }
        if let Some(file) = &self.starts {
            refuse(&[("starts", !self.from.is_empty())], "a walk without {from}")?;
            question = question.from_mix(run.read_values(
                "starts: ",
                file,
                |host, file, part, account| values::starts(host, file, part, chain, account),
            )?);
        }
        if !chain.undecided.is_empty() {
            question.walk()?.check_decided()?;
        }
        question.check_rounding(None)?;
        run.starts(&question, walker.guest()).map(|()| question)
    }

    /// The model's chain, for a command that asks about no walk. Only a maze's depends on a route.
    pub(super) fn chain(&self, run: &mut Run, model: &Model, subject: Subject) -> Result<Chain> {
        self.refuse_starts()?;
        run.check_settings()?;
        match self.walker(run, model, subject)? {
            Walker::Guest(guest) => Ok(guest.into_chain()),
            Walker::Chain(chain) => {
                self.refuse("the cells of a maze here, not to the states of a chain")?;
                if !chain.undecided.is_empty() {
                    Question::new(&chain).walk()?.check_decided()?;
                }
                Question::new(&chain).on(&run.host).check_rounding(None)?;
                Ok(chain)
            }
        }
    }

    pub(super) fn refuse(&self, applies_to: &'static str) -> Result<()> {
        let settings = [("from", &self.from), ("to", &self.to), ("avoid", &self.avoid)];
        refuse(&settings.map(|(name, values)| (name, !values.is_empty())), applies_to)?;
        self.refuse_starts()
    }

    pub(super) fn refuse_starts(&self) -> Result<()> {
        refuse(&[("starts", self.starts.is_some())], "other commands, such as {!solve}")
    }

    /// A file of starts takes the place of a maze's entrance, as `from` does.
    pub(super) fn route(&self) -> Result<Route> {
        let places = |texts| each(texts, Place::list);
        let route = Route::new()
            .from(places(&self.from)?)
            .to(places(&self.to)?)
            .avoid(places(&self.avoid)?);
        Ok(if self.starts.is_some() { route.anywhere() } else { route })
    }

    fn names_a_cell(&self) -> bool {
        let texts = self.from.iter().chain(&self.to).chain(&self.avoid);
        texts.flat_map(|text| Place::list(text)).flatten().any(|place| place != Place::Exit)
    }

    pub(super) fn has_default_start(&self) -> bool {
        self.from.is_empty() && self.starts.is_none()
    }

    /// A remark if the walk takes no step.
    pub(super) fn finished(&self, expected_steps: &Quantity) -> Option<Warning> {
        let warning = match self.has_default_start() {
            true => Warning::new("the default start is in the target; choose another with {from}"),
            false => Warning::note("the start is in the target, so the walk takes no step"),
        };
        expected_steps.is_zero().then(|| warning.advise("{!stationary} gives the mean return time"))
    }
}
