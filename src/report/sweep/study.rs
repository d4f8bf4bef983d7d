//! A model's sweep: its points answered side by side, and what they come to together.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use super::Sweep;
use super::plan::{Case, Plan, Value};
use super::point::{Answer, Asked, Point, Ranking, Values, WithBounds};
use crate::error::{Error, ErrorKind, Result};
use crate::host::Output;
use crate::message::{Message, Warning, counted, listed, quoted};
use crate::number::Quantity;
use crate::parallel;
use crate::report::bounds;
use crate::report::figure::{ByKey, Key};
use crate::report::run::Run;
use crate::report::solve::AllDraws;
use crate::study::{standings, summary};

/// So many errors and warnings of points are passed on. The JSON has every error.
const MOST_TOLD: usize = 5;
/// From so many draws on, a shortcut is worth preparing.
const MANY_DRAWS: usize = 50;

#[derive(Debug, Serialize)]
pub(in crate::report) struct Study {
    /// Each has its own bounds.
    #[serde(serialize_with = "bounds::left_out")]
    pub(super) points: Vec<Point>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) summary: Vec<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) seed: Option<u64>,
    /// Of the figures that any point has, and of those that were asked for.
    #[serde(skip)]
    pub(super) keys: Vec<Key>,
    #[serde(skip)]
    pub(super) asked: Vec<Key>,
    /// The cost and the effect.
    #[serde(skip)]
    pub(super) ratio: Option<[Key; 2]>,
}

/// Of one scenario's draws.
#[derive(Debug, Serialize)]
pub(super) struct Summary {
    pub(super) scenario: Option<String>,
    /// Those that have an answer.
    pub(super) draws: usize,
    pub(super) mean: ByKey,
    pub(super) standard_deviation: ByKey,
    pub(super) low: ByKey,
    pub(super) high: ByKey,
    #[serde(flatten)]
    pub(super) standing: Option<Ranking>,
}

impl Study {
    pub(super) fn new(request: &Sweep, run: &mut Run) -> Result<Self> {
        let (asked, solve) = (Asked::of(request)?, &request.solve);
        let files = solve.walk.inputs(&solve.model).chain(solve.reward.iter().map(Path::new));
        run.keep_streams(files.chain(request.properties.as_deref()))?;
        run.host = run.host.clone().sharing();
        let plan = Plan::new(request, run)?;
        let points = answer_all(&asked, &plan, run)?;

        let (mut keys, mut asked) = (Vec::new(), Vec::new());
        for figure in points.iter().flat_map(|point| &point.figures) {
            keys.extend((!keys.contains(&figure.key)).then(|| figure.key.clone()));
            asked.extend(
                (figure.is_asked && !asked.contains(&figure.key)).then(|| figure.key.clone()),
            );
        }
        let ratio = request.ratio.as_deref().map(|text| ratio_of(text, &keys)).transpose()?;
        let seed = request.draws.map(|_| request.seed);
        let mut study = Self { points, summary: Vec::new(), seed, keys, asked, ratio };
        if request.tornado {
            study.put_the_widest_first();
        } else if request.draws.is_some() {
            study.summary =
                parallel::map(0..plan.cases.len(), |case| study.summarise(case, plan.cases.len()));
        }
        study.rank(plan.scenarios.len());

        let failed = study.points.iter().filter(|point| point.answer.0.failure().is_some()).count();
        let left_out =
            if study.summary.is_empty() { "" } else { ", and the summary is of the others" };
        let all = counted(study.points.len(), "point");
        run.warn(
            (failed > 0)
                .then(|| Warning::new(format!("{failed} of {all} have no answer{left_out}"))),
        );
        if let Some(folder) = &request.out {
            let outputs = study.outputs(&plan, &solve.model.file_name(run), folder)?;
            run.host.make_folder(folder)?;
            run.write(outputs)?;
        }
        Ok(study)
    }

    /// The charts are drawn while the table is written.
    #[allow(unused_variables, reason = "a build without charts has only the table")]
    fn outputs(&self, plan: &Plan, model: &str, folder: &Path) -> Result<Vec<Output<'static>>> {
        let table = || vec![self.table(&folder.join("sweep.csv")).rendered()];
        #[cfg(feature = "plot")]
        let charts =
            || Vec::from_iter(self.charts(plan, model, folder).into_iter().map(Output::rendered));
        #[cfg(not(feature = "plot"))]
        let charts = Vec::new;
        let (charts, table) = rayon::join(charts, table);
        let outputs = table.into_iter().chain(charts);
        outputs
            .map(|own| {
                own.map(|(path, bytes)| Output::new(&path, move |out| out.write_all(&bytes)))
            })
            .collect()
    }

    pub(super) fn failures(&self) -> Vec<&Error> {
        self.points.iter().filter_map(|point| point.answer.0.failure()).take(MOST_TOLD).collect()
    }

    /// In a tornado, the points that have one value of one parameter: one, or two scenarios.
    pub(super) fn points_an_end(&self) -> usize {
        if self.ratio.is_some() { 2 } else { 1 }
    }

    /// What a tornado shows of such points: the first figure, or the second scenario's added cost for
    /// each added unit.
    pub(super) fn swung(&self, points: &[Point]) -> Option<Quantity> {
        let Some(keys) = &self.ratio else {
            return points[0].figure(self.asked.first().or(self.keys.first())?).cloned();
        };
        let [cost, effect] =
            keys.each_ref().map(|key| Some(points[1].figure(key)?.minus(points[0].figure(key)?)));
        let effect =
            effect.filter(|own| !own.is_zero() && !own.is_infinite() && own.error_bound() < 0.1)?;
        Some(cost?.over(&effect))
    }

    /// After the base, each parameter has its low and then its high.
    fn put_the_widest_first(&mut self) {
        let each = self.points_an_end();
        let mut pairs = Vec::new();
        while self.points.len() > each {
            pairs.push(self.points.split_off(self.points.len() - 2 * each));
        }
        let width = |pair: &Vec<Point>| {
            let [low, high] = [0, each].map(|end| self.swung(&pair[end..]));
            Some(
                low?.to_wide()
                    .zip(high?.to_wide())
                    .map_or(f64::INFINITY, |(low, high)| (high - low).abs().log10()),
            )
        };
        pairs.reverse();
        pairs.sort_by(|a, b| width(b).unwrap_or(f64::MIN).total_cmp(&width(a).unwrap_or(f64::MIN)));
        self.points.extend(pairs.into_iter().flatten());
    }

    /// The points of one of so many cases.
    pub(super) fn of_case(&self, case: usize, cases: usize) -> impl Iterator<Item = &Point> {
        self.points[case..].iter().step_by(cases)
    }

    fn summarise(&self, case: usize, cases: usize) -> Summary {
        let mut columns = [(); 4].map(|()| ByKey(Vec::new()));
        for key in &self.keys {
            let figures: Vec<_> =
                self.of_case(case, cases).filter_map(|point| point.figure(key)).collect();
            let found = (!figures.is_empty()).then(|| summary(&figures)).into_iter().flatten();
            columns
                .iter_mut()
                .zip(found)
                .for_each(|(column, figure)| column.0.push((key.clone(), figure)));
        }
        let [mean, standard_deviation, low, high] = columns;
        let draws = self.of_case(case, cases).filter(|point| !point.figures.is_empty()).count();
        Summary {
            scenario: self.points[case].scenario.clone(),
            draws,
            mean,
            standard_deviation,
            low,
            high,
            standing: None,
        }
    }

    /// Each run of so many points has the scenarios for the same other values. None of a run is ranked
    /// unless all can be.
    fn rank(&mut self, scenarios: usize) {
        let Some(keys) = &self.ratio else { return };
        let groups = self.points.chunks_mut(scenarios * 256);
        parallel::map(groups, |groups| {
            for group in groups.chunks_mut(scenarios) {
                let ranks =
                    ranked(group.iter().map(|point| keys.each_ref().map(|key| point.figure(key))));
                group.iter_mut().zip(ranks).for_each(|(point, rank)| point.standing = Some(rank));
            }
        });
        let ranks =
            ranked(self.summary.iter().map(|own| keys.each_ref().map(|key| own.mean.get(key))));
        self.summary.iter_mut().zip(ranks).for_each(|(own, rank)| own.standing = Some(rank));
    }
}

fn ranked<'a>(strategies: impl Iterator<Item = [Option<&'a Quantity>; 2]>) -> Vec<Ranking> {
    let finite = |figure: Option<&Quantity>| figure.filter(|own| !own.is_infinite()).cloned();
    let all: Option<Vec<_>> =
        strategies.map(|[cost, effect]| Some([finite(cost)?, finite(effect)?])).collect();
    standings(&all.unwrap_or_default()).into_iter().map(Ranking::from).collect()
}

/// From `cost/qaly`. Each is the name of a reward or a property, or a key.
fn ratio_of(text: &str, keys: &[Key]) -> Result<[Key; 2]> {
    let find =
        |part: &str| keys.iter().find(|key| key.name().eq_ignore_ascii_case(part.trim())).cloned();
    let mut cuts =
        text.match_indices('/').map(|(at, _)| Some([find(&text[..at])?, find(&text[at + 1..])?]));
    cuts.find_map(|found| found).ok_or_else(|| {
        let known = listed(keys.iter().map(|key| quoted(key.name())));
        Error::invalid(
            Message::of("{ratio} takes two figures, as in cost/qaly; there are ").and(known),
        )
    })
}

/// The first point that has an answer speaks for all in the run's account.
fn answer_all(asked: &Asked, plan: &Plan, run: &mut Run) -> Result<Vec<Point>> {
    run.stage("sweeping");
    let names: Arc<[String]> = plan.names().into_iter().map(str::to_owned).collect();
    let values = parallel::map(&plan.cases, |case| plan.values(case, run));
    let quick = parallel::map(&plan.cases, |case| by_shortcut(asked, plan, case, run));
    run.host.check_cancelled()?;
    let count = plan.cases.len() * plan.draw_count();
    let answer = |place: usize, own: &mut Option<Run>| {
        let (draw, case) = (place / plan.cases.len(), place % plan.cases.len());
        let answer = match quick[case].as_ref().filter(|_| draw > 0).and_then(|own| own.of(draw)) {
            Some(totals) => Ok(Answer::Quick(totals)),
            None => asked.answer(own.insert(run.at(plan.parameters(&plan.cases[case], draw)))),
        };
        let values = values[case]
            .iter()
            .map(|own| own.clone().unwrap_or_else(|at| Value::Drawn(plan.drawn[at].1[draw])));
        let (varied, end) = plan.cases[case].varied.clone().unzip();
        let answer = answer.unwrap_or_else(|error| Answer::Failure { error });
        Point {
            scenario: plan.cases[case].scenario.clone(),
            draw: (!plan.drawn.is_empty()).then_some(draw + 1),
            varied,
            end,
            parameters: Values(Arc::clone(&names), values.collect()),
            figures: answer.figures(),
            answer: WithBounds(answer),
            standing: None,
        }
    };

    let done = AtomicUsize::new(0);
    let a_task = (count / 256).clamp(1, 256);
    let parts = parallel::map((0..count).step_by(a_task), |first| {
        let mut part = Part::default();
        for place in first..count.min(first + a_task) {
            run.host.check_cancelled()?;
            let mut own = None;
            let point = answer(place, &mut own);
            part.add(point, own)?;
        }
        run.host.progress(
            (done.fetch_add(a_task, Ordering::Relaxed) + a_task).min(count) as f64 / count as f64,
        );
        Ok(part)
    });
    let mut whole = Part::default();
    parts.into_iter().try_for_each(|part: Result<Part>| part.map(|part| whole.append(part)))?;
    whole.finish(run)
}

/// All draws of a case at once, if the question allows.
fn by_shortcut(asked: &Asked, plan: &Plan, case: &Case, run: &Run) -> Option<Arc<AllDraws>> {
    let Asked::Solve(request) = Some(asked).filter(|_| plan.draw_count() >= MANY_DRAWS)? else {
        return None;
    };
    let names: Vec<_> = plan.drawn_in(case).map(Option::unwrap_or_default).collect();
    let shortcut = request.shortcut(&mut run.at(plan.parameters(case, 0)), &names)?;
    let inputs: Vec<_> = plan.drawn.iter().map(|(_, values)| &values[..]).collect();
    Some(shortcut.for_all(&inputs, &run.host).into())
}

/// Some points in a row, with what their runs had to say.
#[derive(Default)]
struct Part {
    points: Vec<Point>,
    first_run: Option<Run>,
    warnings: Vec<Warning>,
}

impl Part {
    /// A fault of the request is the same at every point, and ends the sweep.
    fn add(&mut self, mut point: Point, run: Option<Run>) -> Result<()> {
        let name = point.answer.0.failure().map(|_| format!("at {}: ", point.name()));
        if let Answer::Failure { error } = &mut point.answer.0 {
            if matches!(error.kind(), ErrorKind::Usage | ErrorKind::Cancelled | ErrorKind::Io) {
                return Err(error.duplicate());
            }
            *error = error
                .duplicate()
                .reworded(|fault| Message::from(name.unwrap_or_default()).joined(&fault));
        } else if let Some(mut run) = run {
            self.tell(std::mem::take(&mut run.warnings));
            self.first_run.get_or_insert(run);
        }
        self.points.push(point);
        Ok(())
    }

    fn tell(&mut self, warnings: Vec<Warning>) {
        for warning in warnings {
            if self.warnings.len() < MOST_TOLD && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    fn append(&mut self, mut other: Self) {
        self.points.append(&mut other.points);
        self.first_run = self.first_run.take().or(other.first_run);
        self.tell(other.warnings);
    }

    fn finish(self, run: &mut Run) -> Result<Vec<Point>> {
        match self.first_run.filter(|_| self.points.iter().any(|point| !point.figures.is_empty())) {
            Some(first) => run.adopt(first, self.warnings),
            None => {
                let failure = self.points[0].answer.0.failure();
                return Err(failure.map_or_else(
                    || Error::invalid("the answers have no figure to sweep"),
                    Error::duplicate,
                ));
            }
        }
        Ok(self.points)
    }
}
