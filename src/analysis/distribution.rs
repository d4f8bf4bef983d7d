//! The distribution of the time that a walk takes.

use super::query::{Quantiles, Within, WithinAndBeyond};
use super::{Problem, Question};
use crate::error::Result;
use crate::number::{Number, Quantity};

/// The distribution of the steps T to the target, or with rates of the time. With rates its figures
/// are no fractions, and are always floating.
///
/// Its figures share the factors, but each follows the walk anew, so none depends on the others.
/// For many times, [`Question::trace`] is quicker, and for many shares [`Quantiles`].
///
/// ```
/// use hedgewalk::Question;
/// use hedgewalk::maze::{Corridor, Rule};
///
/// let chain = Corridor::new(200)?.chain(Rule::Rct2);
/// let distribution = Question::new(&chain).distribution()?;
/// assert_eq!(format!("{:.5}", distribution.quantile(&"0.5".parse()?)?), "2.3597e30");
/// assert_eq!(format!("{:.5}", distribution.within(&"1e30".parse()?)?), "0.25453");
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Debug)]
pub struct Distribution<'a> {
    problem: Problem<'a>,
}

impl<'a> Distribution<'a> {
    pub(super) fn new(question: &Question<'a>) -> Result<Self> {
        let problem = question.pose(&[&Quantiles(Vec::new())])?;
        problem.absorbing()?;
        Ok(Self { problem })
    }

    /// P(T ≤ `steps`). A tiny chance is as accurate as a large one.
    ///
    /// # Errors
    /// If `steps` is negative, or no method can vouch for four digits within its limit of work.
    pub fn within(&self, steps: &Number) -> Result<Quantity> {
        self.problem.ask(&Within(steps.clone()))
    }

    /// P(T > `steps`), which includes the walks that never arrive. It is no difference from 1, so a
    /// tiny chance is as accurate as a large one, unless its bound says otherwise.
    ///
    /// # Errors
    /// As [`Distribution::within`].
    pub fn beyond(&self, steps: &Number) -> Result<Quantity> {
        let [_, beyond] = self.problem.ask(&WithinAndBeyond(steps.clone()))?;
        Ok(beyond)
    }

    /// The least t with P(T ≤ t) ≥ `share`; infinite if there is none.
    ///
    /// A tie within the rounding error is settled in exact arithmetic where that is affordable.
    /// Otherwise the result's error bound covers every candidate. With rates, t is real.
    ///
    /// # Errors
    /// If `share` is not from 0 to 1, or no method can vouch for four digits within its limit of
    /// work.
    pub fn quantile(&self, share: &Number) -> Result<Quantity> {
        Ok(self.problem.ask(&Quantiles(vec![share.clone()]))?.remove(0))
    }
}
