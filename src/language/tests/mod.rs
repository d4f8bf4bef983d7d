//! Random models against a plain interpreter, and damaged texts against a panic.

mod sample;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use self::sample::{Row, Sample, Values};
use super::syntax::{Model, Properties};
use super::{Settings, Source};
use crate::chain::Chain;
use crate::check::{Checker, Subject};
use crate::error::{ErrorKind, Result};
use crate::host::{Event, Host};
use crate::number::Fraction;
use crate::testing::Dice;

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

const PLANT: &str = include_str!("../../../examples/plant.sm");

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
