//! Properties in the PRISM language, answered by the queries of `analysis`.
//!
//! A property is compiled from the inside out. Each operator in it is answered when the compiler meets
//! it, and becomes a table of figures or a set of states. At the top only the start matters, and an
//! operator there is asked about that state alone.

mod figures;
mod path;
mod stopping;

mod chance;
mod decision;
mod filter;
mod reward;
mod threshold;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use self::decision::Aim;
pub(crate) use self::stopping::stopping_condition;
use crate::analysis::{LongRun, Question};
use crate::chain::{Best, Chain, INIT, Reward};
use crate::decision::Optimiser;
use crate::error::{Error, ErrorKind, Result};
use crate::host::Host;
use crate::language::syntax::{Earning, Expr, Kind, Measure, Operator, Property, Relation};
use crate::language::{
    Compiler, DEADLOCK, Oracle, RealTerm, Scope, Set, Space, Span, States, Term, Typed,
};
use crate::number::{Fraction, Quantity, Real, Wide};

/// What a property comes to at the start.
#[derive(Debug)]
pub(crate) enum Verdict {
    /// With several initial states, whether it holds in all.
    Truth(bool),
    Figure(Quantity),
    /// Over several initial states. They have one value if no bound tells them apart.
    Range {
        value: Option<Quantity>,
        min: Quantity,
        max: Quantity,
    },
}

/// A chain, and all that its properties may name.
pub(crate) struct Subject<'a> {
    pub(crate) chain: &'a Chain,
    pub(crate) scope: &'a Scope,
    pub(crate) states: &'a States,
    /// Of a model in the language, whose rewards are worked out when they are wanted.
    pub(crate) space: Option<&'a Space>,
    /// They are in the chain already, since it follows a strategy.
    pub(crate) has_its_rewards: bool,
    pub(crate) properties: &'a [Property],
    pub(crate) starts: Vec<usize>,
    pub(crate) host: &'a Host,
}

/// Answers properties in one kind of number, and keeps the work that they share.
pub(crate) struct Checker<'a> {
    subject: &'a Subject<'a>,
    is_exact: bool,
    /// Of a decision process.
    optimiser: Option<Optimiser<'a>>,
    long_run: OnceCell<LongRun>,
    rewards: RefCell<HashMap<usize, Rc<Reward>>>,
    /// The operators of one property, which may cite another many times.
    answered: RefCell<HashMap<(*const Expr, Option<usize>), Typed>>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(subject: &'a Subject<'a>, is_exact: bool) -> Self {
        let (long_run, rewards, answered) = Default::default();
        let optimiser =
            subject.chain.choices.as_deref().map(|own| Optimiser::new(own, is_exact, subject.host));
        Self { subject, is_exact, optimiser, long_run, rewards, answered }
    }

    /// What floating point leaves undecided is tried in exact arithmetic.
    pub(crate) fn check(&self, property: &Expr) -> Result<Verdict> {
        let verdict = match self.at_the_start(property) {
            Err(undecided) if undecided.kind() == ErrorKind::Unverified && !self.is_exact => {
                let exactly = Self::new(self.subject, true).at_the_start(property);
                self.subject.host.check_cancelled()?;
                exactly.map_err(|_| undecided)?
            }
            verdict => verdict?,
        };
        Ok(if self.is_exact { verdict } else { verdict.rounded() })
    }

    fn at_the_start(&self, property: &Expr) -> Result<Verdict> {
        let Subject { scope, starts, .. } = self.subject;
        let only = if let [only] = starts[..] { Some(only) } else { None };
        let term = Compiler::new(scope).asking(self).compile_for(only, property);
        self.answered.take();
        match term? {
            Typed::Truth(term) => Ok(Verdict::Truth(self.count(&term, starts)? == starts.len())),
            number => {
                let mut figures = self.figures(&number.real(&property.span)?, starts)?;
                if only.is_some() {
                    return Ok(Verdict::Figure(figures.remove(0)));
                }
                let [min, max] = [figures::least(&figures), figures::greatest(&figures)];
                Ok(Verdict::Range { value: figures::common(&min, &max), min, max })
            }
        }
    }

    /// In how many of some states a condition holds.
    fn count(&self, condition: &Term, among: &[usize]) -> Result<usize> {
        let states = self.subject.states;
        among.iter().try_fold(0, |count, &number| {
            let holds = condition.holds(states.get(number));
            Ok(count + usize::from(holds.map_err(|error| states.blame(number, error))?))
        })
    }

    fn figures(&self, term: &RealTerm, among: &[usize]) -> Result<Vec<Quantity>> {
        let states = self.subject.states;
        let figure =
            |&number: &usize| term.figure(states.get(number)).map_err(|e| states.blame(number, e));
        among.iter().map(figure).collect()
    }

    /// The states in which a condition holds.
    fn set(&self, condition: &Expr, compiler: &mut Compiler) -> Result<Set> {
        let term = compiler.compile_for(None, condition)?.truth(&condition.span)?;
        self.subject.states.satisfying(&term)
    }

    /// A walk from the `only` state that is wanted. A query about each state ignores its start.
    fn question(&self, only: Option<usize>) -> Question<'a> {
        let mut question =
            Question::new(self.subject.chain).from([only.unwrap_or(0)]).on(self.subject.host);
        question.is_exact = self.is_exact;
        question
    }

    /// The states that an operator's figures are of.
    fn wanted(&self, only: Option<usize>) -> std::ops::Range<usize> {
        only.map_or(0..self.subject.chain.state_count(), |only| only..only + 1)
    }

    fn certain(&self, is_one: bool) -> Quantity {
        if self.is_exact { Fraction::certain(is_one) } else { Wide::certain(is_one) }
    }

    fn operator(&self, operator: &Operator, span: &Span, compiler: &mut Compiler) -> Result<Typed> {
        if self.is_exact {
            self.subject.chain.check_exact()?;
        }
        let (only, aim) = (compiler.only, self.aim(operator)?);
        let figures = match (&operator.measure, &operator.threshold) {
            (Measure::Reward(structure, earning), threshold) => {
                let reward = self.reward(structure.as_ref(), span, compiler)?;
                let figures = match aim {
                    Some(aim) => self.best_rewards(aim, &reward, earning, compiler),
                    None => self.expected_reward(&reward, earning, compiler),
                }?;
                if let Some((relation, bound)) = threshold {
                    return threshold::compare(figures, *relation, &compiler.amount(bound)?, span);
                }
                figures
            }
            (Measure::Chance(path), threshold) | (Measure::LongRun(path), threshold) => {
                let event = match operator.measure {
                    Measure::LongRun(_) => path::Event::in_the_long_run(self.set(path, compiler)?),
                    _ => self.event(path, compiler)?,
                };
                if let Some((relation, bound)) = threshold {
                    return self.decide((event, aim), *relation, bound, span, compiler);
                }
                aim.map_or_else(
                    || self.chances(&event, only),
                    |aim| self.best_chances(aim, &event, only),
                )?
            }
        };
        Ok(Typed::Real(RealTerm::Figures(figures.into(), span.clone())))
    }

    /// In a decision process, a comparison is to hold under every strategy.
    fn aim(&self, operator: &Operator) -> Result<Option<Aim<'_, 'a>>> {
        let Some(optimiser) = &self.optimiser else { return Ok(None) };
        if matches!(operator.measure, Measure::LongRun(_) | Measure::Reward(_, Earning::LongRun)) {
            return Err(Error::invalid(decision::NO_LONG_RUN));
        }
        let best = match (operator.best, &operator.threshold) {
            (Some(best), _) => best,
            (None, Some((Relation::AtLeast | Relation::Greater, _))) => Best::Min,
            (None, Some(_)) => Best::Max,
            (None, None) => {
                return Err(Error::invalid(
                    "this is a decision process, so write min or max before =?, as in Pmax=? and Rmin=?",
                ));
            }
        };
        Ok(Some(Aim(optimiser, best)))
    }

    /// A label of the chain's, or the name of one of its states.
    fn members(&self, name: &str) -> Option<Vec<usize>> {
        let Subject { chain, space, .. } = self.subject;
        if name == INIT
            && (space.is_some() || chain.names.find(name, chain.state_count()).is_none())
        {
            return Some(self.subject.starts.clone());
        }
        let all = 0..chain.state_count();
        let labelled = chain.labels.iter().find(|(label, _)| label == name);
        labelled.map(|(_, states)| states.clone()).or_else(|| {
            let named = space.is_none().then(|| chain.named_states(name)).flatten();
            named.or_else(|| match name {
                DEADLOCK => {
                    Some(all.filter(|&state| chain.weights.span(state).is_empty()).collect())
                }
                "exit" if !chain.exits.is_empty() => Some(chain.exits.clone()),
                _ => None,
            })
        })
    }
}

impl Oracle for Checker<'_> {
    fn label(&self, name: &Span, compiler: &mut Compiler) -> Option<Result<Typed>> {
        if let Some(members) = self.members(name.text()) {
            return Some(Ok(Typed::Truth(Term::Member(self.subject.states.set_of(&members)))));
        }
        let cited =
            self.subject.properties.iter().find(|property| property.is_called(name.text()))?;
        Some(match &cited.expr {
            Ok(expr) => compiler.expand(name, expr),
            Err(error) => Err(error.duplicate()),
        })
    }

    fn label_names(&self) -> Vec<String> {
        const MOST_STATES: usize = 100_000;
        let Subject { chain, space, properties, .. } = self.subject;
        let states = 0..if space.is_none() { chain.state_count().min(MOST_STATES) } else { 0 };
        (chain.labels.iter().map(|(label, _)| label.clone()))
            .chain(properties.iter().filter_map(|own| Some(own.name.as_ref()?.text().to_owned())))
            .chain(states.map(|state| chain.name(state).into_owned()))
            .collect()
    }

    fn answer(&self, expr: &Expr, compiler: &mut Compiler) -> Result<Typed> {
        let key = (std::ptr::from_ref(expr), compiler.only);
        if let Some(known) = self.answered.borrow().get(&key) {
            return Ok(known.clone());
        }
        let term = match &expr.kind {
            Kind::Filter(filter) => self.filter(filter, &expr.span, compiler),
            Kind::Operator(operator) => self.operator(operator, &expr.span, compiler),
            _ => unreachable!("the compiler knows the rest"),
        };
        let term = term.map_err(|error: Error| expr.span.mark(error))?;
        self.answered.borrow_mut().insert(key, term.clone());
        Ok(term)
    }
}

impl Verdict {
    /// Whole numbers, such as counts, stay as they are.
    fn rounded(self) -> Self {
        let round = |figure: Quantity| match figure.as_fraction().is_some_and(Fraction::is_int) {
            true => figure,
            false => figure.to_rounded(),
        };
        match self {
            Self::Truth(_) => self,
            Self::Figure(figure) => Self::Figure(round(figure)),
            Self::Range { value, min, max } => {
                Self::Range { value: value.map(round), min: round(min), max: round(max) }
            }
        }
    }
}
