//! The step of a log, and whether its other intervals are only missed observations.

use foldhash::HashMap;

use crate::error::{Error, Result};
use crate::format::table::declared::Records;
use crate::format::table::times::{Interval, Time};
use crate::message::{Message, counted, grouped};

/// The most gaps that count as a few, as a share of all pairs.
const FEW: f64 = 0.25;
/// How far from a step that the user vouches for an interval may be, as a share of it.
const LEEWAY: f64 = 0.1;

/// Two successive observations of one subject.
#[derive(Clone, Copy)]
pub(super) struct Pair<'t> {
    pub(super) times: [&'t Time; 2],
    pub(super) lines: [u32; 2],
    /// A panel's headings have none.
    pub(super) states: Option<[u32; 2]>,
}

pub(super) struct Step {
    pub(super) interval: Interval,
    leeway: f64,
}

impl Step {
    /// The commonest interval of at least one pair. Of equally common ones it is that in months, or
    /// else the shortest. Pairs at other intervals are left out, so the log is refused if that
    /// could bias the chain.
    pub(super) fn of<'t>(
        pairs: impl Iterator<Item = Pair<'t>> + Clone,
        records: Option<Records>,
    ) -> Result<Self> {
        let mut counts = HashMap::<Interval, usize>::default();
        for Pair { times: [earlier, later], .. } in pairs.clone() {
            let (span, months) = later.since(earlier);
            months.into_iter().chain([span]).for_each(|own| *counts.entry(own).or_default() += 1);
        }
        let commonest =
            counts.into_iter().min_by_key(|&(interval, count)| (usize::MAX - count, interval));
        let mut interval = commonest.map_or(Interval::Number(0), |own| own.0);
        if interval.is_a_day()
            && pairs.clone().flat_map(|pair| pair.times).all(Time::is_on_a_weekday)
        {
            interval = Interval::Weekday;
        }
        let step = Self { interval, leeway: if records.is_some() { LEEWAY } else { 0.0 } };
        let gaps: Vec<_> = pairs.clone().filter(|pair| !step.parts(pair)).collect();
        let shorter = gaps.iter().find(|pair| step.count(pair) < 1.0);
        let Some(example) = shorter.or(gaps.first()) else { return Ok(step) };
        let total = pairs.clone().count();
        let are_missed = || {
            gaps.iter().all(|pair| step.count(pair).fract() == 0.0)
                && (gaps.len() == 1 || gaps.len() as f64 <= FEW * total as f64)
                && !step.favours_a_state(pairs.clone())
        };
        if shorter.is_none() && (records.is_some() || are_missed()) {
            return Ok(step);
        }
        let mut message = Message::from(format!(
            "the times are uneven: in {} of {}, as {}, the interval is not the commonest one of \
             {interval}, and leaving those out would bias the chain. Add ",
            grouped(gaps.len()),
            counted(total, "pair"),
            example.place(),
        ));
        if shorter.is_none() {
            message = message.then("{records=steps} if the log has that even step and a longer interval is only a missed observation, or ");
        }
        Err(Error::invalid(message.then(
            "{records=order} if each line is one step however long it took; the figures then count \
             lines, not time. For a time, add {records=events} if each line is a change at its own \
             time, or {records=visits} if changes between the lines go unseen",
        )))
    }

    /// The steps between the two, which are whole if they are nearly so.
    fn count(&self, pair: &Pair) -> f64 {
        pair.times[1].steps_since(pair.times[0], self.interval)
    }

    /// Whether the two are one step apart.
    #[inline]
    pub(super) fn parts(&self, pair: &Pair) -> bool {
        (self.count(pair) - 1.0).abs() <= self.leeway
    }

    /// Whether the gaps go with the states: no state is seen twice in a row, as in a log of changes,
    /// or one is mostly left or entered across a gap.
    fn favours_a_state<'t>(&self, pairs: impl Iterator<Item = Pair<'t>>) -> bool {
        let (mut left, mut entered) =
            (HashMap::<u32, i64>::default(), HashMap::<u32, i64>::default());
        let mut has_stayed = false;
        for pair in pairs {
            let Some([from, to]) = pair.states else { return false };
            let lead = if self.parts(&pair) { 1 } else { -1 };
            *left.entry(from).or_default() += lead;
            *entered.entry(to).or_default() += lead;
            has_stayed |= from == to;
        }
        !has_stayed || left.values().chain(entered.values()).any(|&lead| lead < 0)
    }
}

impl<'t> Pair<'t> {
    /// Of each time and the next, where no states go with them.
    pub(super) fn successive(
        times: &'t [Time],
        line: usize,
    ) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        let lines = [line as u32; 2];
        times.windows(2).map(move |two| Self { times: [&two[0], &two[1]], lines, states: None })
    }

    pub(super) fn place(&self) -> String {
        match self.lines {
            [from, to] if from == to => format!("in line {from}"),
            [from, to] => format!("from line {from} to line {to}"),
        }
    }
}
