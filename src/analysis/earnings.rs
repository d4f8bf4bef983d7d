//! A reward as what each state brings. Gains and losses are kept apart to the end, so that the bound
//! shows how far they cancel.

use crate::chain::{Chain, Reward};
use crate::error::{Error, Result};
use crate::message::quoted;
use crate::number::{Number, Quantity, Real, compounded, relative_bound};

/// The gains or the losses in each state, for one step or one unit of time.
pub(super) struct Earnings<T> {
    pub(super) in_state: Vec<T>,
    /// The mean of what its transitions bring.
    pub(super) on_leaving: Vec<T>,
    /// Of either, and of their sum.
    pub(super) bound: f64,
}

impl<T: Real> Earnings<T> {
    /// The gains, and the losses if there are any. A state that `rests` may have a reward on a
    /// transition that it lacks.
    pub(super) fn of(
        chain: &Chain,
        reward: &Reward,
        rests: impl Fn(usize) -> bool,
    ) -> Result<(Self, Option<Self>)> {
        if T::IS_EXACT {
            reward.check_exact()?;
        }
        let in_states = reward.per_state.iter().map(|(_, value)| value);
        let mut values = in_states.chain(reward.per_transition.iter().map(|(.., value)| value));
        let part = |is_negative| Self::signed(chain, reward, &rests, is_negative);
        Ok((part(false)?, values.any(Number::is_negative).then(|| part(true)).transpose()?))
    }

    fn signed(
        chain: &Chain,
        reward: &Reward,
        rests: impl Fn(usize) -> bool,
        is_negative: bool,
    ) -> Result<Self> {
        let count = chain.state_count();
        let (mut in_state, mut on_leaving) = (vec![T::zero(); count], vec![T::zero(); count]);
        let mut terms = vec![0u32; count];
        let size = |value: &Number| match value.is_negative() == is_negative {
            true => T::from_number(value).magnitude(),
            false => T::zero(),
        };
        for (state, value) in &reward.per_state {
            in_state[chain.check_state(*state)?].increase(&size(value));
            terms[*state] += 1;
        }
        for (from, to, value) in &reward.per_transition {
            let (from, to) = (chain.check_state(*from)?, chain.check_state(*to)?);
            match chain.weights.columns(from).binary_search(&(to as u32)) {
                Ok(at) => {
                    let weight = T::from_number(&chain.weights.values(from)[at]);
                    on_leaving[from].increase(&weight.times(&size(value)));
                    terms[from] += 1;
                }
                Err(_) if value.is_zero() || rests(from) => {}
                Err(_) => {
                    let (from, to) = (quoted(&chain.name(from)), quoted(&chain.name(to)));
                    return Err(Error::invalid(format!(
                        "there is a reward from {from} to {to}, but no such transition; take it out"
                    )));
                }
            }
        }
        let earning = on_leaving.iter_mut().enumerate().filter(|(_, sum)| !sum.is_zero());
        earning
            .filter(|_| !chain.has_rates)
            .for_each(|(state, sum)| *sum = sum.over(&chain.total(state)));
        let roundings = Number::ROUNDINGS + 2.0 + f64::from(terms.into_iter().max().unwrap_or(0));
        Ok(Self {
            in_state,
            on_leaving,
            bound: compounded(chain.row_bound(), relative_bound(roundings)),
        })
    }

    /// The most that any state brings.
    pub(super) fn greatest(&self) -> T {
        let incomes = (0..self.in_state.len()).map(|state| self.income(state));
        incomes.fold(T::zero(), |most, own| if own > most { own } else { most })
    }

    pub(super) fn income(&self, state: usize) -> T {
        T::sum([&self.in_state[state], &self.on_leaving[state]])
    }
}

/// What a walk earns in all. A figure is `None` if it is undefined, since losses go on for ever.
#[derive(Clone, Debug)]
pub struct Accrued {
    pub(crate) total: Option<Quantity>,
    pub(crate) per_state: Vec<Option<Quantity>>,
    pub(super) has_cancelled: bool,
}

/// Gains or losses: from the start, and from each state if that is wanted.
pub(super) type Totals = (Quantity, Vec<Quantity>);

impl Accrued {
    /// From the question's start.
    pub fn total(&self) -> Option<&Quantity> {
        self.total.as_ref()
    }

    /// From each of the chain's states, or nothing unless all states were asked for.
    pub fn per_state(&self) -> &[Option<Quantity>] {
        &self.per_state
    }

    /// The gains less the losses, where `totals` adds up each.
    pub(super) fn of<T: Real>(
        chain: &Chain,
        reward: &Reward,
        rests: impl Fn(usize) -> bool,
        totals: impl Fn(&Earnings<T>) -> Result<Totals>,
    ) -> Result<Self> {
        let (gains, losses) = Earnings::of(chain, reward, rests)?;
        Ok(Self::net(totals(&gains)?, losses.as_ref().map(totals).transpose()?))
    }

    fn net((total, per_state): Totals, losses: Option<Totals>) -> Self {
        let mut has_cancelled = false;
        let mut net = |gains: Quantity, losses: Option<&Quantity>| match losses {
            Some(losses) if losses.is_infinite() => None,
            Some(losses) if !losses.is_zero() && !gains.is_infinite() => {
                let net = gains.minus(losses);
                has_cancelled |= net.has_cancelled(&gains.plus(losses));
                Some(net)
            }
            _ => Some(gains),
        };
        let total = net(total, losses.as_ref().map(|losses| &losses.0));
        let each =
            |(state, gains)| net(gains, losses.as_ref().map(|losses: &Totals| &losses.1[state]));
        let per_state = per_state.into_iter().enumerate().map(each).collect();
        Self { total, per_state, has_cancelled }
    }

    pub(super) fn to_rounded(&self) -> Self {
        let rounded = |figure: &Option<Quantity>| figure.as_ref().map(Quantity::to_rounded);
        let per_state = self.per_state.iter().map(rounded).collect();
        Self { total: rounded(&self.total), per_state, has_cancelled: false }
    }
}
