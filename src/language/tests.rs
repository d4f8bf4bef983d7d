//! Random models against a plain interpreter, and damaged texts against a panic.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::syntax::{Model, Properties};
use super::{Settings, Source};
use crate::chain::Chain;
use crate::check::{Checker, Subject};
use crate::error::{ErrorKind, Result};
use crate::host::{Event, Host};
use crate::number::Fraction;
use crate::testing::Dice;

/// A state is the values of the variables v0, v1 and so on.
type Values = Vec<i64>;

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
struct Sample {
    has_rates: bool,
    /// The least value of each variable, and how many it has.
    ranges: Vec<(i64, i64)>,
    commands: Vec<Command>,
    initial: Option<Node>,
    /// The action of each item, if any, and its guard and value.
    rewards: Vec<(Option<usize>, Node, Node)>,
}

/// The weight of each transition, and that times what it earns.
type Row = BTreeMap<Values, (Fraction, Fraction)>;

impl Sample {
    fn new(dice: &mut Dice, modules: usize, commands: usize, widest: usize) -> Self {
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

    fn text(&self) -> String {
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

    fn starts(&self) -> Vec<Values> {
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

    fn earned(&self, earner: Option<usize>, state: &Values) -> Fraction {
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

    fn reachable(&self) -> BTreeMap<Values, Row> {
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

fn chain_of(text: &str) -> Result<Chain> {
    let model = Model::parse(&Source::of_file(text.to_owned(), None))?;
    Ok(model.chain(&Settings::default(), &Host::disk())?.0)
}

/// From a name, in which the global comes first.
fn values_of(chain: &Chain, state: usize) -> Values {
    let name = chain.name(state);
    let pairs = name.trim_matches(['(', ')']).split(',');
    let mut values: Values =
        pairs.map(|pair| pair.split_once('=').unwrap().1.parse().unwrap()).collect();
    values.rotate_left(1);
    values
}

/// Gives the number of states.
fn assert_agrees(sample: &Sample) -> usize {
    let (text, plain) = (sample.text(), sample.reachable());
    if plain.is_empty() {
        assert!(chain_of(&text).unwrap_err().to_string().contains("no state satisfies"));
        return 0;
    }
    let chain = chain_of(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let values: Vec<_> = (0..chain.state_count()).map(|state| values_of(&chain, state)).collect();
    let mut rows = vec![Row::new(); values.len()];
    for (from, to, weight) in chain.weights.entries() {
        rows[from].insert(values[to].clone(), (weight.to_fraction(), Fraction::ZERO));
    }
    let reward = chain.reward("1").unwrap();
    for (from, to, value) in &reward.per_transition {
        let entry = rows[*from].get_mut(&values[*to]).unwrap();
        entry.1 += &entry.0 * value.to_fraction();
    }
    let mut in_state = vec![Fraction::ZERO; values.len()];
    reward.per_state.iter().for_each(|(state, value)| in_state[*state] += value.to_fraction());
    assert!(
        values.iter().zip(in_state).all(|(state, own)| own == sample.earned(None, state)),
        "{text}"
    );

    let starts: BTreeSet<_> =
        chain.initial.iter().map(|(state, _)| values[*state].clone()).collect();
    assert_eq!(starts, sample.starts().into_iter().collect(), "{text}");
    assert_eq!(values.len(), plain.len(), "{text}");
    assert_eq!(values.into_iter().zip(rows).collect::<BTreeMap<_, _>>(), plain, "{text}");
    plain.len()
}

#[test]
fn small_models_are_those_of_a_plain_interpreter() {
    let dice = &mut Dice::new(1);
    let sizes =
        (0..400).map(|case| assert_agrees(&Sample::new(dice, 1 + case % 3, 2 + case % 9, 4)));
    assert!(sizes.filter(|&states| states > 5).count() > 100);
}

#[test]
fn so_are_those_with_wide_ranges_many_commands_and_states_for_all_threads() {
    let dice = &mut Dice::new(2);
    let sizes = [(2, 8, 700), (2, 8, 700), (2, 8, 300), (1, 150, 4), (1, 70, 300)].map(
        |(modules, commands, widest)| assert_agrees(&Sample::new(dice, modules, commands, widest)),
    );
    assert!(sizes.iter().any(|&states| states > 4000), "{sizes:?}");
}

#[test]
fn states_have_the_same_numbers_with_any_threads() {
    let text = "dtmc module m x : [0..40]; y : [0..40]; z : [0..40];
        [] true -> 1/2 : (x'=mod(x+y+1, 41)) + 1/3 : (y'=mod(y+z+1, 41)) + 1/6 : (z'=mod(z+x+1, 41));
        endmodule";
    let [one, five] = [1, 5].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let chain = pool.install(|| chain_of(text)).unwrap();
        (0..chain.state_count()).map(|state| chain.name(state).into_owned()).collect::<Vec<_>>()
    });
    assert!(one.len() > 60_000 && one == five);
}

/// With a few of its words taken out, doubled, or replaced by awkward ones.
fn damaged(dice: &mut Dice, text: &str) -> String {
    const AWKWARD: &str = "( ) [ ] { } ; : , ' \" ? ! - ^ / * = => .. -> /* // 0 -1 1e400 1e-400 0.5 \
        9223372036854775807 99999999999999999999 1e99999999 true pow( mod( log( floor( exp( ln( sqrt( \
        min( int bool init endinit module const formula P R S F G U X C filter( é \u{202e} \n";
    let awkward: Vec<_> = AWKWARD.split(' ').collect();
    let mut words: Vec<_> = text.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
    for _ in 0..1 + dice.below(2) {
        let (at, other) = (dice.below(words.len()), words[dice.below(words.len())]);
        match dice.below(4) {
            0 => words[at] = "",
            1 => words[at] = other,
            2 => words[at] = awkward[dice.below(awkward.len())],
            _ => words.insert(at, awkward[dice.below(awkward.len())]),
        }
    }
    words.concat()
}

const PLANT: &str = include_str!("../../examples/plant.sm");

#[test]
fn a_damaged_model_is_read_or_refused_at_its_place() {
    let dice = &mut Dice::new(3);
    let samples =
        [PLANT.to_owned(), Sample::new(dice, 2, 4, 3).text(), Sample::new(dice, 1, 3, 3).text()];
    let mut refused = 0;
    for case in 0..3000 {
        let text = damaged(dice, &samples[case % 3]);
        let host = Host::disk().memory(1_000_000);
        let model = Model::parse(&Source::of_file(text.clone(), None));
        if let Err(error) = model.and_then(|model| model.chain(&Settings::default(), &host)) {
            let is_of_the_whole =
                error.kind() == ErrorKind::Limit || error.to_string().contains("mdp");
            assert!(error.line().is_some() || is_of_the_whole, "{error}\n{text}");
            refused += 1;
        }
    }
    assert!((1500..2900).contains(&refused), "{refused}");
}

#[test]
fn a_damaged_property_is_answered_or_refused() {
    const PROPERTIES: [&str; 4] = [
        r#"filter(avg, P=? [ pumps>1 U[1,2.5] !power ] * 2^pumps, "init" | pumps=1) / log(8, 2)"#,
        r#"P>=0.5 [ X R{"cost"}<10 [ C<=3 ] ] => S<0.1 [ "down" ] & !first"#,
        "floor(sqrt(2) * exp(pumps - 1) / (R{1}=? [ I=2 ] + 1)) - mod(pow(pumps, 3), 5)",
        r#"P=? [ G<=10 !"down" {pumps=2}{max} ] > (first ? ln(3) : round(-2.5))"#,
    ];
    let model = Model::parse(&Source::of_file(PLANT.to_owned(), None)).unwrap();
    let program = super::Program::new(&model, &Default::default(), &Default::default()).unwrap();
    let host = &Host::disk();
    let (space, rows) = super::Space::explore(program, None, false, host).unwrap();
    let (chain, scope, states) =
        (&space.chain(rows).unwrap(), &space.program.scope, &*space.states);
    let subject = Subject {
        has_its_rewards: false,
        chain,
        scope,
        states,
        space: Some(&space),
        properties: &[],
        starts: vec![0],
        host,
    };
    let (checker, dice) = (Checker::new(&subject, false), &mut Dice::new(4));
    let mut answered = 0;
    for case in 0..2000 {
        let mut file = Properties::default();
        _ = file.read(&Source::of_setting(&damaged(dice, PROPERTIES[case % 4])));
        let exprs = file.properties.iter().filter_map(|property| property.expr.as_ref().ok());
        answered += exprs.filter(|expr| checker.check(expr).is_ok()).count();
    }
    assert!((50..1500).contains(&answered), "{answered}");
}

#[test]
fn a_shape_that_serves_again_gives_what_a_new_search_does() {
    const COMMANDS: &str = "const double p = P; const n = N;
        module a x : [0..n]; y : [0..30];
        [] x<n -> p : (x'=x+1) + (1-p)/2 : (x'=max(x-1, 0)) + (1-p)/2 : (y'=max(y-1, 0));
        [go] y<30 -> p/(1+z) : (y'=y+1) + 1-p/(1+z) : true;
        endmodule
        module b z : [0..2];
        [go] true -> exp(-p) : (z'=mod(z+1, 3)) + 1-exp(-p) : (z'=0);
        endmodule
        rewards [go] true : p; endrewards";
    for kind in ["dtmc", "ctmc", "mdp"] {
        let shared = Host::disk().sharing();
        let searches = Arc::new(AtomicUsize::new(0));
        let count = Arc::clone(&searches);
        let shared = shared.on_event(move |event| {
            count.fetch_add(usize::from(matches!(event, Event::States(1))), Relaxed);
        });
        let points = [
            ("0.3", 20, 1),
            ("0.5", 20, 1),
            ("1/7", 20, 1),
            ("1", 20, 2),
            ("0.3", 21, 3),
            ("0.4", 21, 3),
        ];
        for (p, n, so_far) in points {
            let text = format!("{kind} {}", COMMANDS.replace('P', p).replace('N', &n.to_string()));
            let model = Model::parse(&Source::of_file(text, None)).unwrap();
            let [again, fresh] = [&shared, &Host::disk()].map(|host| {
                let (chain, _) = model.chain(&Settings::default(), host).unwrap();
                let names = Vec::from_iter((0..chain.state_count()).map(|state| chain.name(state)));
                format!(
                    "{:?}",
                    (&chain.weights, &chain.choices, &chain.rewards, chain.is_rounded, names)
                )
            });
            assert!(again == fresh, "{kind} at p={p}");
            assert_eq!(searches.load(Relaxed), so_far, "{kind} at p={p}");
        }
    }
}
