//! `stationary`: the long run.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::figure::{Figure, FigureList};
use super::json::Named;
use super::model::Model;
use super::page::{Facts, Page};
use super::rewards::{Columns, add_facts};
use super::run::{Run, Wanted, refuse};
use super::square::Square;
use super::walk::{Walk, Walker, share_in};
use crate::analysis::query::PassageTimes;
use crate::analysis::{ClosedClass, Figures, LongRun, Problem, Question};
use crate::error::Result;
use crate::message::{Message, Warning, counted, quoted};
use crate::number::Quantity;

/// The most states that the text lists beside a share or a reward.
const MOST_BESIDE_A_FIGURE: usize = 40;

/// The long run: each closed class's period, distribution and mean return times.
///
/// With `--from` or `--starts`, it also gives the long run of a walk from there. `--to` and
/// `--avoid` apply only to the chain of a maze.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk stationary weather.csv
  hedgewalk stationary weather.csv --exact --json
  hedgewalk stationary weather.csv --passage-times -o times.csv
  hedgewalk stationary pumps.csv --rates --in both,one
  hedgewalk stationary weather.csv --reward takings.csv")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Stationary {
    /// Answer in exact fractions.
    #[cfg_attr(feature = "clap", arg(long))]
    pub exact: bool,
    /// Also the share of time in these states, and outside them.
    #[cfg_attr(
        feature = "clap",
        arg(long = "in", value_name = "S,...", allow_hyphen_values = true)
    )]
    #[serde(rename = "in")]
    pub inside: Vec<String>,
    /// Also the mean reward a step or a unit of time: the model's rewards, or a file. It may be
    /// repeated, and columns with one heading add up.
    #[cfg_attr(feature = "clap", arg(long, value_name = "NAME,...|FILE"))]
    #[serde(deserialize_with = "super::json::one_or_several")]
    pub reward: Vec<String>,
    /// Also the mean time from every state to every other, for up to 1,500 states.
    #[cfg_attr(feature = "clap", arg(long))]
    pub passage_times: bool,
    /// Write the passage times to this CSV file.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
    /// Where the walk starts and ends.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub walk: Walk,
    /// The chain or maze.
    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(flatten)]
    pub model: Model,
}

#[derive(Debug, Serialize)]
pub(super) struct Findings {
    #[serde(serialize_with = "super::bounds::by_inner_keys")]
    classes: Vec<Class>,
    /// Of the states of all classes, in their order.
    return_times: Named,
    transient_states: usize,
    #[serde(flatten)]
    pub(super) of_walk: OfWalk,
    #[serde(skip_serializing_if = "Option::is_none")]
    passage_times: Option<Square>,
}

/// The long run of one walk, which with several classes depends on its start.
#[derive(Debug, Default, Serialize)]
pub(super) struct OfWalk {
    #[serde(skip_serializing_if = "Option::is_none")]
    long_run: Option<Named>,
    #[serde(skip_serializing_if = "Option::is_none")]
    share_in: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    share_out: Option<Quantity>,
    #[serde(skip_serializing_if = "Option::is_none")]
    long_run_reward: Option<Option<Quantity>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    long_run_rewards: Option<Named<Option<Quantity>>>,
    #[serde(skip)]
    set: String,
}

#[derive(Debug, Serialize)]
struct Class {
    period: usize,
    distribution: Named,
}

impl Stationary {
    pub(super) fn find(&self, run: &mut Run) -> Result<Findings> {
        refuse(
            &[("output", self.output.is_some() && !self.passage_times)],
            "{passage_times}; add that",
        )?;
        let inputs = self.walk.inputs(&self.model).chain(self.reward.iter().map(Path::new));
        run.prepare(inputs, self.output.iter().map(|file| Wanted::Table(file)))?;
        run.wants_rewards = !self.reward.is_empty();
        let subject = self.model.load(run)?;
        let walker = self.walk.walker(run, &self.model, subject)?;
        if walker.guest().is_none() {
            let ends = [("to", !self.walk.to.is_empty()), ("avoid", !self.walk.avoid.is_empty())];
            refuse(&ends, "the cells of a maze here; {in} gives the share of some states")?;
        }
        let chain = walker.chain();
        let mut whole = Question::new(chain).from([0]).on(&run.host);
        whole.is_exact = self.exact;
        let rows = Problem::new(&whole, &[])?.ask(&self.passage_times.then_some(PassageTimes))?;
        let (long_run, of_walk) = self.solve(run, &walker, &whole)?;
        let passage_times = rows.map(|rows| Square::new(chain, 0..rows.len(), rows));
        run.write(
            self.output.iter().zip(&passage_times).map(|(file, own)| own.output(file)).collect(),
        )?;
        let named = |class: &ClosedClass, column: &Figures| -> Named {
            let names = class.states.iter().map(|&state| chain.name(state).into_owned());
            names.zip(column.iter().cloned()).collect()
        };
        // A sweep has no use for the name of every state.
        let classes = long_run.classes().iter().filter(|_| !run.what_if.is_a_point);
        let return_times: Named =
            classes.clone().flat_map(|class| named(class, &class.return_times).0).collect();
        let class = |class: &ClosedClass| Class {
            period: class.period,
            distribution: named(class, &class.distribution),
        };
        let transient_states = chain.state_count() - return_times.0.len();
        Ok(Findings {
            classes: classes.map(class).collect(),
            return_times,
            transient_states,
            of_walk,
            passage_times,
        })
    }

    /// The question about the `whole` chain has no walk in it.
    fn solve(&self, run: &mut Run, walker: &Walker, whole: &Question) -> Result<(LongRun, OfWalk)> {
        let (chain, has_start) = (walker.chain(), !self.walk.has_default_start());
        let is_inside = walker.selected(&self.inside)?;
        let rewards = (!self.reward.is_empty())
            .then(|| Columns::read(run, &self.reward, chain, walker.guest()));
        let rewards = rewards.transpose()?;
        let is_asked = has_start || !self.inside.is_empty() || rewards.is_some();
        let question = is_asked.then(|| self.walk.question(run, walker)).transpose()?;

        run.stage("solving");
        let long_run = LongRun::of(whole)?;
        let Some(mut question) = question else { return Ok((long_run, OfWalk::default())) };
        if !has_start && long_run.classes().len() > 1 {
            let start = quoted(&chain.name(question.starts()?[0].0));
            let note = format!("there are several closed classes, and the walk starts in {start}");
            run.warn([
                Warning::note(Message::from(note)).advise("choose another start with {from}")
            ]);
        }
        question.is_exact = self.exact;
        let (shares, mut found) = (long_run.shares(&question)?, OfWalk::default());
        if let Some((columns, rewards)) = rewards {
            let means = rewards.iter().map(|own| Ok(long_run.mean(&question, own, false)?.total));
            (found.long_run_reward, found.long_run_rewards) =
                columns.split(means.collect::<Result<_>>()?);
        }
        let shares = walker.summed(shares);
        if !self.inside.is_empty() {
            found.share_in = Some(share_in(&shares, &is_inside, true));
            found.share_out = Some(share_in(&shares, &is_inside, false));
            found.set = self.inside.join(",");
        }
        let named =
            shares.into_iter().map(|(state, share)| (chain.name(state).into_owned(), share));
        found.long_run = (has_start && !run.what_if.is_a_point).then(|| named.collect());
        Ok((long_run, found))
    }
}

impl OfWalk {
    pub(super) fn figures(&self) -> Vec<Figure> {
        let mut list = FigureList::default();
        list.add("share_in", self.share_in.as_ref(), true);
        list.add("share_out", self.share_out.as_ref(), false);
        list.add_rewards(
            ["long_run_reward", "long_run_rewards"],
            &self.long_run_reward,
            &self.long_run_rewards,
        );
        list.0
    }
}

impl Findings {
    pub(super) fn write(&self, page: &mut Page) -> fmt::Result {
        let (style, mut return_times) = (page.style, self.return_times.figures());
        let OfWalk { long_run, share_in, share_out, long_run_reward, long_run_rewards, set } =
            &self.of_walk;
        // A long table would bury the figure that was asked for.
        let has_figure =
            share_in.is_some() || long_run_reward.is_some() || long_run_rewards.is_some();
        let is_long = has_figure && self.return_times.0.len() > MOST_BESIDE_A_FIGURE;
        for (number, Class { period, distribution }) in
            (1..).zip(&self.classes).filter(|_| !is_long)
        {
            let period = style.unit.choose(format!(", with period {period}"), String::new());
            writeln!(page, "Closed class {number} of {}{period}", self.classes.len())?;
            let back = style.unit.choose("mean steps to return", "mean time between entries");
            let mut rows = vec![["state", "long-run share", back].map(String::from).into()];
            rows.extend(distribution.0.iter().zip(&mut return_times).map(
                |((name, share), steps)| {
                    vec![name.clone(), style.brief_chance(share), style.brief(steps)]
                },
            ));
            page.table(1, &rows)?;
            writeln!(page)?;
        }
        if let Some(Named(shares)) =
            long_run.as_ref().filter(|_| !is_long && self.classes.len() > 1)
        {
            let mut rows = vec![["from the start", "long-run share"].map(String::from).into()];
            let possible = shares.iter().filter(|(_, share)| !share.is_zero());
            rows.extend(
                possible.map(|(name, share)| vec![name.clone(), style.brief_chance(share)]),
            );
            page.table(1, &rows)?;
            writeln!(page)?;
        }
        if let Some(passages) = self.passage_times.as_ref().filter(|_| page.files.is_empty()) {
            passages.write(page.style.unit.choose("Mean steps", "Mean time"), page)?;
        }
        let mut facts = Facts::default();
        facts.maybe(format!("Share in {set}"), share_in.as_ref().map(|share| style.chance(share)));
        facts.maybe("Share elsewhere", share_out.as_ref().map(|share| style.chance(share)));
        let label = style.unit.choose("Reward a step", "Reward a unit of time");
        add_facts(
            &mut facts,
            (label, style),
            long_run_reward,
            long_run_rewards,
            std::iter::empty(),
        );
        let recurrent = counted(self.return_times.0.len(), "state");
        facts.maybe("Recurrent", is_long.then(|| format!("{recurrent}, which the JSON lists")));
        let transient = Some(self.transient_states).filter(|&count| count > 0);
        let no_share =
            |count| format!("{}, with no share of the long run", counted(count, "state"));
        facts.maybe("Transient", transient.map(no_share));
        page.summary(facts)
    }
}
