//! What to ask of a chain.

use super::query::{
    Accrual, After, EachState, FundamentalMatrix, LongRunShares, Needs, Query, Summary,
};
use super::{
    Accounting, Accrued, Answer, Distribution, Figures, Fundamental, Problem, Trace, trace,
};
use crate::chain::{Chain, Reward, Walk, walk};
use crate::error::Result;
use crate::host::Host;
use crate::number::{Fraction, Number, Quantity, Real, Wide};
use crate::solve::Method;

/// A walk on a chain: where it starts, where it should get to, and what to find out about it.
///
/// Unless told otherwise, it starts where the chain's source says, or else in state 0. Its target
/// is the model's exit, or else every closed class.
///
/// ```
/// use hedgewalk::{Chain, Question};
///
/// let chain = Chain::from_edges([("a", "a", 0.5), ("a", "won", 0.2), ("a", "lost", 0.3)])?;
/// let answer = Question::new(&chain).to(chain.select("won")?).exact().solve()?;
/// assert_eq!(answer.reach_probability().to_string(), "2/5");
/// assert!(answer.expected_steps().is_infinite());
/// assert_eq!(answer.steps_given_reached().unwrap().to_string(), "2");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Question<'a> {
    pub(crate) chain: &'a Chain,
    from: Option<Vec<(usize, Number)>>,
    pub(super) to: Option<Vec<usize>>,
    pub(super) avoid: Vec<usize>,
    pub(crate) rewards: Vec<Reward>,
    pub(super) method: Method,
    pub(crate) is_exact: bool,
    pub(crate) all_states: bool,
    pub(crate) host: Host,
}

impl<'a> Question<'a> {
    /// The chain's default question, in floating point.
    pub fn new(chain: &'a Chain) -> Self {
        Self {
            chain,
            from: None,
            to: None,
            avoid: Vec::new(),
            rewards: Vec::new(),
            method: Method::default(),
            is_exact: false,
            all_states: false,
            host: Host::disk(),
        }
    }

    /// Starts in one of these states, each equally likely.
    pub fn from(self, states: impl IntoIterator<Item = usize>) -> Self {
        let distinct: std::collections::BTreeSet<usize> = states.into_iter().collect();
        self.from_mix(distinct.into_iter().map(|state| (state, Number::ONE)))
    }

    /// Starts in one of these states, with chances in proportion to their weights.
    #[allow(clippy::wrong_self_convention, reason = "a setter, named to match `from`")]
    pub fn from_mix(self, weights: impl IntoIterator<Item = (usize, Number)>) -> Self {
        Self { from: Some(weights.into_iter().collect()), ..self }
    }

    /// Makes these states the target.
    pub fn to(self, states: impl IntoIterator<Item = usize>) -> Self {
        Self { to: Some(states.into_iter().collect()), ..self }
    }

    /// Ends the walk as a failure in these states, unless they are in the target.
    pub fn avoid(self, states: impl IntoIterator<Item = usize>) -> Self {
        Self { avoid: states.into_iter().collect(), ..self }
    }

    /// Also finds the expected reward until the target.
    pub fn reward(self, reward: Reward) -> Self {
        Self { rewards: vec![reward], ..self }
    }

    /// Also finds the figures of every state.
    pub fn all_states(self) -> Self {
        Self { all_states: true, ..self }
    }

    /// Answers in exact fractions, wherever the answer is one.
    pub fn exact(self) -> Self {
        Self { is_exact: true, ..self }
    }

    /// Chooses the floating method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Works on this host, which can cancel the work and limit its memory.
    pub fn on(self, host: &Host) -> Self {
        Self { host: host.clone(), ..self }
    }

    /// Poses the question for these [queries](crate::query), which then share their work.
    ///
    /// # Errors
    /// If a state does not exist, or the answers hang on what a rounded row lacks.
    pub fn pose(&self, queries: &[&dyn Needs]) -> Result<Problem<'a>> {
        self.check_rounding(None)?;
        Problem::new(self, queries)
    }

    /// Evaluates one query.
    ///
    /// # Errors
    /// As [`Question::pose`] and [`Problem::ask`].
    pub fn ask<Q: Query>(&self, query: &Q) -> Result<Q::Output> {
        self.pose(&[query])?.ask(query)
    }

    /// How long the walk takes, how likely it is to arrive, and where it ends.
    ///
    /// # Errors
    /// If a state does not exist, there is no target to ask about, the answer hangs on what a
    /// rounded row lacks, the work is past a limit, or [`Method::Inverse`] cannot vouch for its
    /// result.
    pub fn solve(&self) -> Result<Answer> {
        self.ask(&self.summary())
    }

    /// (I − P)⁻¹ over all transient states: the expected visits to each from each.
    ///
    /// # Errors
    /// As [`Question::solve`], and if there are more than 5,000 transient states, or 400 for
    /// an exact answer.
    pub fn fundamental_matrix(&self) -> Result<Fundamental> {
        self.ask(&FundamentalMatrix)
    }

    /// The distribution of the steps, to ask for chances and quantiles.
    ///
    /// # Errors
    /// As [`Question::solve`].
    pub fn distribution(&self) -> Result<Distribution<'a>> {
        Distribution::new(self)
    }

    /// The chance of being in each of the chain's states after this many steps, or with rates at
    /// this time. A walk stays in a target or avoided state, but the chain need not have one.
    ///
    /// # Errors
    /// If `steps` is negative, or no method can vouch for the chances within its limit of work.
    pub fn after(&self, steps: &Number) -> Result<Figures> {
        Problem::new(self, &[])?.ask(&After(steps.clone()))
    }

    /// Where the walk is at the times 0, `every`, twice that and so on, and at `until`. It takes one
    /// pass over the time.
    ///
    /// # Errors
    /// As [`Question::after`], and if `every` is not positive or the table is past a limit.
    pub fn trace(&self, until: &Number, every: &Number) -> Result<Trace> {
        Trace::new(self, until, every, trace::cohort)
    }

    /// At the same times, each state's chance of having got from there to the target.
    ///
    /// # Errors
    /// As [`Question::trace`], and if there is no target.
    pub fn trace_arrivals(&self, until: &Number, every: &Number) -> Result<Trace> {
        let trace = Trace::new(self, until, every, trace::arrivals)?;
        self.checked_deadline(until)?;
        Ok(trace)
    }

    /// What a reward comes to with a horizon or a discount. Every state earns, absorbing ones too,
    /// unless the walk stops there: in a target that is named or the model's own, or when avoided.
    ///
    /// # Errors
    /// If the horizon or the discount is negative, the reward names a transition that the chain
    /// lacks, or the work is past a limit.
    pub fn accrued(&self, reward: &Reward, accounting: &Accounting) -> Result<Accrued> {
        let query = Accrual(std::slice::from_ref(reward), accounting);
        let problem = Problem::new(self, &[])?;
        let accrued =
            if self.all_states { problem.ask(&EachState(query)) } else { problem.ask(&query) };
        Ok(accrued?.remove(0))
    }

    /// The long-run share of time in each of the chain's states. Only the start matters to it.
    ///
    /// # Errors
    /// As [`LongRun::new`](crate::LongRun::new).
    pub fn long_run(&self) -> Result<Figures> {
        Problem::new(self, &[])?.ask(&LongRunShares)
    }

    pub(crate) fn summary(&self) -> Summary<'_> {
        Summary { rewards: &self.rewards, all_states: self.all_states }
    }

    /// The usual figures, with the problem for some `later` queries. The caller has dealt with rounding.
    pub(crate) fn solved(&self, later: &[&dyn Needs]) -> Result<(Problem<'a>, Answer)> {
        let summary = self.summary();
        let problem = Problem::new(self, &[&[&summary as &dyn Needs], later].concat())?;
        let answer = problem.ask(&summary)?;
        Ok((problem, answer))
    }

    /// Whether chances at given times are to be fractions. With rates they cannot be.
    pub(crate) fn has_exact_times(&self) -> bool {
        self.is_exact && !self.chain.has_rates
    }

    pub(super) fn check_exact(&self) -> Result<()> {
        if self.is_exact { self.chain.check_exact() } else { Ok(()) }
    }

    /// 1 or 0, in the question's kind of number.
    pub(crate) fn certain(&self, is_one: bool) -> Quantity {
        if self.is_exact { Fraction::certain(is_one) } else { Wide::certain(is_one) }
    }

    /// The same walk and arithmetic, on another chain with the same states.
    pub(crate) fn of<'b>(&self, chain: &'b Chain) -> Question<'b> {
        let Self { from, to, avoid, host, .. } = self.bare();
        Question {
            from,
            to,
            avoid,
            host,
            method: self.method,
            is_exact: self.is_exact,
            ..Question::new(chain)
        }
    }

    /// The same walk, with nothing asked beyond the usual and by the default method.
    pub(crate) fn bare(&self) -> Self {
        Self {
            from: self.from.clone(),
            to: self.to.clone(),
            avoid: self.avoid.clone(),
            host: self.host.clone(),
            ..Self::new(self.chain)
        }
    }

    pub(crate) fn starts(&self) -> Result<Vec<(usize, Number)>> {
        walk::starts(self.chain, self.from.as_deref())
    }

    pub(crate) fn walk(&self) -> Result<Walk<'a>> {
        Walk::new(self.chain, self.from.as_deref(), self.to.as_deref(), &self.avoid)
    }
}
