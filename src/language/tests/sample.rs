//! Random models, with their text and a plain interpreter.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use crate::number::Fraction;
use crate::testing::Dice;

/// A state is the values of the variables v0, v1 and so on.
pub(super) type Values = Vec<i64>;

/// A truth value is 0 or 1.
enum Node {
    Number(i64),
    Variable(usize),
    Binary(&'static str, Box<Node>, Box<Node>),
    Not(Box<Node>),
    Choice(Box<[Node; 3]>),
}

impl Node {
    fn number(dice: &mut Dice, variables: usize, depth: usize) -> Self {
        match dice.below(if depth == 0 { 2 } else { 6 }) {
            0 => Self::Number(dice.below(7) as i64 - 2),
            1 | 2 => Self::Variable(dice.below(variables)),
            3 => {
                let test = Self::truth(dice, variables, depth - 1);
                let [yes, no] = [(); 2].map(|()| Self::number(dice, variables, depth - 1));
                Self::Choice([test, yes, no].into())
            }
            _ => {
                let [left, right] = [(); 2].map(|()| Self::number(dice, variables, depth - 1));
                Self::Binary(
                    ["+", "-", "*", "min", "max", "third"][dice.below(6)],
                    left.into(),
                    right.into(),
                )
            }
        }
    }

    fn truth(dice: &mut Dice, variables: usize, depth: usize) -> Self {
        match dice.below(if depth == 0 { 1 } else { 5 }) {
            0 | 1 => {
                let [left, right] =
                    [depth.min(1), 0].map(|depth| Self::number(dice, variables, depth));
                Self::Binary(
                    ["=", "!=", "<", "<=", ">", ">="][dice.below(6)],
                    left.into(),
                    right.into(),
                )
            }
            2 => Self::Not(Self::truth(dice, variables, depth - 1).into()),
            _ => {
                let [left, right] = [(); 2].map(|()| Self::truth(dice, variables, depth - 1));
                Self::Binary(["&", "&", "|", "=>", "<=>"][dice.below(5)], left.into(), right.into())
            }
        }
    }

    fn value(&self, state: &Values) -> i64 {
        match self {
            Self::Number(number) => *number,
            Self::Variable(variable) => state[*variable],
            Self::Not(inner) => 1 - inner.value(state),
            Self::Choice(parts) => parts[2 - parts[0].value(state) as usize].value(state),
            Self::Binary(operator, left, right) => {
                let (a, b) = (left.value(state), right.value(state));
                match *operator {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "min" | "&" => a.min(b),
                    "max" | "|" => a.max(b),
                    "third" => (a + b).div_euclid(3),
                    "=" | "<=>" => (a == b).into(),
                    "!=" => (a != b).into(),
                    "<" => (a < b).into(),
                    "<=" | "=>" => (a <= b).into(),
                    ">" => (a > b).into(),
                    _ => (a >= b).into(),
                }
            }
        }
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Variable(variable) => write!(f, "v{variable}"),
            Self::Not(inner) => write!(f, "(!{inner})"),
            Self::Choice(parts) => write!(f, "({} ? {} : {})", parts[0], parts[1], parts[2]),
            Self::Binary("third", left, right) => write!(f, "floor(({left} + {right})/3)"),
            Self::Binary(name @ ("min" | "max"), left, right) => {
                write!(f, "{name}({left}, {right})")
            }
            Self::Binary(operator, left, right) => write!(f, "({left} {operator} {right})"),
        }
    }
}

struct Command {
    module: usize,
    /// 0 is none.
    action: usize,
    guard: Node,
    /// Each one's weight is its number modulo 3, plus 1 for the first. It sets variables modulo
    /// their sizes.
    branches: Vec<(Node, Vec<(usize, Node)>)>,
}

/// Module m has the variables 2m and 2m + 1, and the last variable is global.
pub(super) struct Sample {
    has_rates: bool,
    /// The least value of each variable, and how many it has.
    ranges: Vec<(i64, i64)>,
    commands: Vec<Command>,
    initial: Option<Node>,
    /// The action of each item, if any, and its guard and value.
    rewards: Vec<(Option<usize>, Node, Node)>,
}

/// The weight of each transition, and that times what it earns.
pub(super) type Row = BTreeMap<Values, (Fraction, Fraction)>;

impl Sample {
    pub(super) fn new(dice: &mut Dice, modules: usize, commands: usize, widest: usize) -> Self {
        let variables = 2 * modules + 1;
        let ranges = (0..variables).map(|at| {
            (dice.below(3) as i64 - 1, if at == 0 { widest } else { 1 + dice.below(3) } as i64)
        });
        let ranges = ranges.collect();
        let commands = (0..commands).map(|_| {
            let (module, action) = (dice.below(modules), dice.below(3));
            let mut written = vec![2 * module, 2 * module + 1];
            written.extend((action == 0).then_some(variables - 1));
            let branches = (0..1 + dice.below(3)).map(|_| {
                let chosen: Vec<_> = written.iter().filter(|_| dice.below(3) > 0).collect();
                let updates = chosen.into_iter().map(|&at| (at, Node::number(dice, variables, 2)));
                let updates = updates.collect();
                (Node::number(dice, variables, 1), updates)
            });
            let branches = branches.collect();
            Command { module, action, guard: Node::truth(dice, variables, 2), branches }
        });
        let commands: Vec<_> = commands.collect();
        let rewards = (0..4).map(|_| {
            let action = (dice.below(3) > 0).then(|| commands[dice.below(commands.len())].action);
            (action, Node::truth(dice, variables, 1), Node::number(dice, variables, 1))
        });
        let rewards = rewards.collect();
        let initial = (dice.below(3) == 0 || widest > 9).then(|| Node::truth(dice, variables, 2));
        Self { has_rates: dice.below(2) == 0, ranges, commands, initial, rewards }
    }

    pub(super) fn text(&self) -> String {
        let declared = |at: usize| {
            let (low, size) = self.ranges[at];
            format!("v{at} : [{low}..{}];\n", low + size - 1)
        };
        let action = |action: usize| ["[]", "[a]", "[b]"][action];
        let mut text = format!("{}\nglobal ", if self.has_rates { "ctmc" } else { "dtmc" });
        text += &declared(self.ranges.len() - 1);
        for module in 0..self.ranges.len() / 2 {
            text +=
                &format!("module m{module}\n{}{}", declared(2 * module), declared(2 * module + 1));
            for command in self.commands.iter().filter(|command| command.module == module) {
                let branches = self.written_branches(command).join(" + ");
                text += &format!("{} {} -> {branches};\n", action(command.action), command.guard);
            }
            text += "endmodule\n";
        }
        text.extend(self.initial.iter().map(|initial| format!("init {initial} endinit\n")));
        let items = self.rewards.iter().map(|(earner, guard, value)| {
            format!("{} {guard} : {value}/7;\n", earner.map_or("", action))
        });
        text + "rewards\n" + &items.collect::<String>() + "endrewards\n"
    }

    fn written_branches(&self, command: &Command) -> Vec<String> {
        let weights = command.branches.iter().enumerate();
        let weights: Vec<_> = weights
            .map(|(at, own)| format!("(mod({}, 3) + {})", own.0, u8::from(at == 0)))
            .collect();
        let total = if self.has_rates { "10".to_owned() } else { weights.join(" + ") };
        let branches = command.branches.iter().zip(&weights).map(|((_, updates), weight)| {
            let updates = updates.iter().map(|(at, value)| {
                format!("(v{at}'={} + mod({value}, {}))", self.ranges[*at].0, self.ranges[*at].1)
            });
            let updates = updates.reduce(|a, b| a + " & " + &b).unwrap_or("true".into());
            format!("{weight}/({total}) : {updates}")
        });
        branches.collect()
    }

    pub(super) fn starts(&self) -> Vec<Values> {
        let mut states = vec![Vec::new()];
        for &(low, size) in &self.ranges {
            let values = low..low + if self.initial.is_some() { size } else { 1 };
            let longer = states
                .iter()
                .flat_map(|state| values.clone().map(|value| [&state[..], &[value]].concat()));
            states = longer.collect();
        }
        states.retain(|state| self.initial.iter().all(|initial| initial.value(state) == 1));
        states
    }

    /// Each is a command of each module that knows its action.
    fn choices(&self, state: &Values) -> Vec<Vec<&Command>> {
        let enabled = || self.commands.iter().filter(|command| command.guard.value(state) == 1);
        let mut choices: Vec<_> =
            enabled().filter(|own| own.action == 0).map(|own| vec![own]).collect();
        for action in [1, 2] {
            let modules: BTreeSet<_> = self
                .commands
                .iter()
                .filter(|own| own.action == action)
                .map(|own| own.module)
                .collect();
            let mut joint = vec![Vec::new(); modules.len().min(1)];
            for module in modules {
                let own = || enabled().filter(|own| own.action == action && own.module == module);
                joint = joint
                    .iter()
                    .flat_map(|others| own().map(|own| [&others[..], &[own]].concat()))
                    .collect();
            }
            choices.extend(joint);
        }
        choices
    }

    pub(super) fn earned(&self, earner: Option<usize>, state: &Values) -> Fraction {
        let items = self.rewards.iter().filter(|item| item.0 == earner && item.1.value(state) == 1);
        Fraction::from(items.map(|item| item.2.value(state)).sum::<i64>()) / Fraction::from(7)
    }

    fn row(&self, state: &Values) -> Row {
        let mut row = Row::new();
        for choice in self.choices(state) {
            let mut outcomes = vec![(state.clone(), Fraction::ONE)];
            for command in &choice {
                outcomes = outcomes
                    .iter()
                    .flat_map(|so_far| self.outcomes(command, state, so_far))
                    .collect();
            }
            let earned = self.earned(Some(choice[0].action), state);
            for (target, weight) in outcomes.into_iter().filter(|(_, weight)| !weight.is_zero()) {
                let entry = row.entry(target).or_default();
                entry.1 += &weight * &earned;
                entry.0 += weight;
            }
        }
        if row.is_empty() {
            row.insert(state.clone(), (Fraction::ONE, Fraction::ZERO));
        }
        row
    }

    fn outcomes(
        &self,
        command: &Command,
        old: &Values,
        so_far: &(Values, Fraction),
    ) -> Vec<(Values, Fraction)> {
        let weights = command.branches.iter().enumerate();
        let weights: Vec<_> =
            weights.map(|(at, own)| own.0.value(old).rem_euclid(3) + i64::from(at == 0)).collect();
        let total = if self.has_rates { 10 } else { weights.iter().sum() };
        let outcomes = command.branches.iter().zip(weights).map(|((_, updates), weight)| {
            let mut target = so_far.0.clone();
            for (at, value) in updates {
                target[*at] = self.ranges[*at].0 + value.value(old).rem_euclid(self.ranges[*at].1);
            }
            (target, &so_far.1 * Fraction::from(weight) / Fraction::from(total))
        });
        outcomes.collect()
    }

    pub(super) fn reachable(&self) -> BTreeMap<Values, Row> {
        let (mut rows, mut pending) = (BTreeMap::new(), self.starts());
        while let Some(state) = pending.pop() {
            rows.entry(state).or_insert_with_key(|state| {
                let row = self.row(state);
                pending.extend(row.keys().cloned());
                row
            });
        }
        rows
    }
}
