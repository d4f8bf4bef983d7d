//! A reward structure, as what each state and each transition of a chain earns.

use std::ops::Range;

use super::explore::choices::Choices;
use super::explore::pool::{Memo, Pool, Pooled};
use super::state::State;
use super::syntax::{Earner, RewardItem};
use super::{Compiler, RealTerm, Space, Span, Term};
use crate::chain::{Chain, Reward};
use crate::error::Result;
use crate::host::Host;
use crate::parallel;

const STATES_A_TASK: usize = 1 << 15;

struct Item {
    /// `None` if it is earned in a state.
    action: Option<usize>,
    guard: Term,
    value: RealTerm,
    span: Span,
}

impl Space {
    /// The structure at this place among the program's, for the chain of this space.
    pub(crate) fn reward(&self, structure: usize, chain: &Chain, host: &Host) -> Result<Reward> {
        let mut compiler = Compiler::new(&self.program.scope);
        let items = self.program.rewards[structure].items.iter();
        let items = items.map(|item| self.item(item, &mut compiler)).collect::<Result<Vec<_>>>()?;
        let count = self.states.count();
        let parts = parallel::map((0..count).step_by(STATES_A_TASK), |first| {
            host.check_cancelled()?;
            Tally::new(self, &items).of(first..count.min(first + STATES_A_TASK), chain)
        });
        let mut reward = Reward::new();
        parts.into_iter().try_for_each(|part| part.map(|part| reward.add(part)))?;
        Ok(reward)
    }

    fn item(&self, item: &RewardItem, compiler: &mut Compiler) -> Result<Item> {
        let names = || self.program.actions.iter().map(|action| action.name.as_str());
        let action = match &item.earner {
            Earner::State => None,
            Earner::Action(None) => Some(0),
            Earner::Action(Some(name)) => match names().position(|known| known == name.text()) {
                None => return Err(name.unknown("action", name.text(), names().skip(1))),
                place => place,
            },
        };
        let (guard, value) = (compiler.truth(&item.guard)?, compiler.real(&item.value)?);
        Ok(Item { action, guard, value, span: item.value.span.clone() })
    }
}

/// The items of a structure, with the values that each has had.
struct Items<'a>(Vec<(&'a Item, Memo<Pooled>)>);

impl Items<'_> {
    /// Those that match add up.
    fn sum(&mut self, action: Option<usize>, state: State, pool: &mut Pool) -> Result<Pooled> {
        let mut sum = Pooled::ZERO;
        for (item, memo) in self.0.iter_mut().filter(|(item, _)| item.action == action) {
            if item.guard.holds(state)? {
                let value = memo.get(state.words, || {
                    pool.add(&item.value.value(state)?).map_err(|error| item.span.mark(error))
                })?;
                sum = pool.plus(sum, value).map_err(|error| item.span.mark(error))?;
            }
        }
        Ok(sum)
    }

    /// Whether some choice of this state may earn.
    fn may_pay_an_action(&self, state: State) -> bool {
        let mut items = self.0.iter().map(|(item, _)| item);
        items.any(|item| item.action.is_some() && item.guard.holds(state).unwrap_or(true))
    }
}

struct Tally<'a> {
    space: &'a Space,
    items: Items<'a>,
    choices: Choices<'a>,
    /// What each choice of a state earns.
    earnings: Vec<Pooled>,
    /// Each of its outcomes' target, weight and earnings.
    outcomes: Vec<(usize, Pooled, Pooled)>,
    reward: Reward,
}

impl<'a> Tally<'a> {
    fn new(space: &'a Space, items: &'a [Item]) -> Self {
        let items =
            Items(items.iter().map(|item| (item, Memo::new(item.value.fields()))).collect());
        let (earnings, outcomes, reward) = Default::default();
        Self { space, items, choices: space.choices(), earnings, outcomes, reward }
    }

    fn of(mut self, numbers: Range<usize>, chain: &Chain) -> Result<Reward> {
        let states = &self.space.states;
        for number in numbers {
            self.add(states.get(number), chain).map_err(|error| states.blame(number, error))?;
        }
        self.reward.is_rounded = self.choices.weights.pool.is_rounded;
        Ok(self.reward)
    }

    fn add(&mut self, state: State, chain: &Chain) -> Result<()> {
        let pool = &mut self.choices.weights.pool;
        let in_state = self.items.sum(None, state, pool)?;
        if in_state != Pooled::ZERO {
            self.reward.per_state.push((state.number, pool.get(in_state).clone()));
        }
        if !self.items.may_pay_an_action(state) || self.space.stops_in(state) {
            return Ok(());
        }
        if let Some(choices) = &chain.choices {
            for choice in choices.of(state.number) {
                let Some(command) =
                    self.space.program.commands.get(choices.actions[choice] as usize)
                else {
                    continue;
                };
                let earned = self.items.sum(Some(command.action), state, pool)?;
                self.reward.per_choice.extend(
                    (earned != Pooled::ZERO)
                        .then(|| (state.number, choice, pool.get(earned).clone())),
                );
            }
            return Ok(());
        }
        self.choices.clear();
        self.choices.expand(state)?;
        let pool = &mut self.choices.weights.pool;
        self.earnings.clear();
        for choice in &self.choices.list {
            self.earnings.push(self.items.sum(Some(choice.action), state, pool)?);
        }
        match self.earnings[..] {
            [first, ref others @ ..] if others.iter().any(|&other| other != first) => {
                self.average(state)
            }
            [] | [Pooled::ZERO, ..] => Ok(()),
            [alike, ..] => {
                let row = chain.weights.row(state.number);
                let earned = row.map(|(to, _)| (state.number, to, pool.get(alike).clone()));
                self.reward.per_transition.extend(earned);
                Ok(())
            }
        }
    }

    /// A transition earns the mean of the choices that make it up, by their weights in it.
    fn average(&mut self, state: State) -> Result<()> {
        self.outcomes.clear();
        for (choice, &earned) in self.choices.list.iter().zip(&self.earnings) {
            for outcome in choice.outcomes.clone() {
                let target = self.space.number_of(self.choices.target(outcome));
                self.outcomes.push((target, self.choices.chances[outcome], earned));
            }
        }
        self.outcomes.sort_unstable_by_key(|&(target, ..)| target);
        let pool = &mut self.choices.weights.pool;
        for parts in self.outcomes.chunk_by(|a, b| a.0 == b.0) {
            let (target, _, mut mean) = parts[0];
            if parts.len() > 1 {
                let (mut total, mut all_weights) = (Pooled::ZERO, Pooled::ZERO);
                for &(_, weight, earned) in parts {
                    let part = pool.times(weight, earned)?;
                    total = pool.plus(total, part)?;
                    all_weights = pool.plus(all_weights, weight)?;
                }
                mean = pool.over(total, all_weights)?;
            }
            if mean != Pooled::ZERO {
                self.reward.per_transition.push((state.number, target, pool.get(mean).clone()));
            }
        }
        Ok(())
    }
}
