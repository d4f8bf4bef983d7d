//! Writing PRISM's files: separate ones as its release 4.10 loads them, or one exact `.pexp`.

use std::cell::RefCell;
use std::io::{self, Write};

use crate::chain::{Chain, Reward};
use crate::format::model_checker::model::type_of;
use crate::format::model_checker::naming::{self, WrittenLabels, distinct};
use crate::format::probabilities::{self, Decimals, totals};
use crate::message::{Warning, and_more, quoted};
use crate::number::Number;

/// No label or reward may be called like a word of PRISM's language.
const KEYWORDS: &str = "A bool C clock const csg ctmc ctmdp double dtmc E endinit endinvariant \
    endmodule endobservables endplayer endrewards endsystem F false filter formula func G global I \
    init int invariant label lts max mdp min module nondeterministic observable observables of P \
    player Pmax Pmaxmax Pmaxmin Pmin Pminmax Pminmin pomdp popta prob probabilistic pta R rate \
    rewards Rmax Rmaxmax Rmaxmin Rmin Rminmax Rminmin S smg stochastic system true U W X";

/// What follows the model's stem in a file's name, and what writes the file.
type Part<'a> = (String, Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>);

/// Writes all the parts as one `.pexp` file.
pub(in crate::format) fn write(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    for (place, (_, write)) in parts(chain, None, warnings).into_iter().enumerate() {
        out.write_all(if place > 0 { b"\n" } else { b"" })?;
        write(out)?;
    }
    Ok(())
}

/// The `.tra` part, and then the others. Separate files are in `decimals`, and only those of
/// rewards have headings: PRISM 4.10 reads no fraction, and takes any other first line for data.
pub(in crate::format::model_checker) fn parts<'a>(
    chain: &'a Chain,
    decimals: Option<&'a RefCell<Decimals>>,
    warnings: &mut Vec<Warning>,
) -> Vec<Part<'a>> {
    let (labels, count) = (WrittenLabels::of(chain, identifier, warnings), chain.state_count());
    let heading = move |out: &mut dyn Write, words: &str| match decimals {
        Some(_) => Ok(()),
        None => writeln!(out, "# {words}"),
    };
    let transitions = move |out: &mut dyn Write| {
        heading(out, &format!("Transitions ({})", type_of(chain)))?;
        writeln!(out, "{count} {}", probabilities::count(chain))?;
        (0..count).try_for_each(|from| {
            let row = match decimals {
                Some(decimals) => decimals.borrow_mut().row(chain, from),
                None => probabilities::plain(chain, from),
            };
            row.iter().try_for_each(|(to, p)| writeln!(out, "{from} {to} {p}"))
        })
    };
    // PRISM's properties speak of variables, so give it one that holds the state's number.
    let states = move |out: &mut dyn Write| {
        heading(out, "States")?;
        writeln!(out, "(s)")?;
        (0..count).try_for_each(|state| writeln!(out, "{state}:({state})"))
    };
    let labels =
        move |out: &mut dyn Write| heading(out, "Labels").and_then(|()| write_labels(out, &labels));
    let mut parts: Vec<Part> = vec![
        (".tra".into(), Box::new(transitions)),
        (".sta".into(), Box::new(states)),
        (".lab".into(), Box::new(labels)),
    ];

    // PRISM pairs the halves of its structures by position, so it needs the empty ones too.
    let names = distinct(chain.rewards.iter().map(|(name, _)| &**name), identifier, warnings);
    for (position, (name, (_, reward))) in (1..).zip(names.iter().zip(&chain.rewards)) {
        let number = if names.len() > 1 { format!("{position}") } else { String::new() };
        let mut halves = halves(reward);
        if decimals.is_some() {
            round(&mut halves, name, warnings);
        }
        for ((ending, kind), entries) in
            [("srew", "State"), ("trew", "Transition")].into_iter().zip(halves)
        {
            let head = format!("# Reward structure \"{name}\"\n# {kind} rewards");
            let write = move |out: &mut dyn Write| {
                writeln!(out, "{head}\n{count} {}", entries.len())?;
                entries.iter().try_for_each(|(place, value)| writeln!(out, "{place} {value}"))
            };
            parts.push((format!("{number}.{ending}"), Box::new(write)));
        }
    }
    parts
}

/// The values in states and on transitions, each after the numbers of its state or states.
fn halves(reward: &Reward) -> [Vec<(String, Number)>; 2] {
    let in_states = totals(reward.per_state.iter().cloned()).into_iter();
    let on_transitions =
        totals(reward.per_transition.iter().map(|(from, to, value)| ((from, to), value.clone())));
    [
        in_states.map(|(state, value)| (state.to_string(), value)).collect(),
        on_transitions
            .into_iter()
            .map(|((from, to), value)| (format!("{from} {to}"), value))
            .collect(),
    ]
}

fn round(halves: &mut [Vec<(String, Number)>], name: &str, warnings: &mut Vec<Warning>) {
    let values = halves.iter_mut().flatten().map(|(_, value)| value);
    let fractions: Vec<_> = values.filter(|value| !value.is_decimal()).collect();
    if let Some(first) = fractions.first() {
        let (first, more, name) = (first.shown(), and_more(fractions.len()), quoted(name));
        warnings.push(Warning::new(format!(
            "PRISM reads no fractions, so {first}{more} in the reward {name} is rounded to 17 \
             digits; .pexp and .drn keep it exact"
        )));
    }
    fractions.into_iter().for_each(|value| *value = probabilities::rounded(value.to_wide()));
}

fn write_labels(out: &mut dyn Write, labels: &WrittenLabels) -> io::Result<()> {
    let declared =
        labels.names.iter().enumerate().map(|(label, name)| format!("{label}=\"{name}\""));
    writeln!(out, "{}", declared.collect::<Vec<_>>().join(" "))?;
    for marks in labels.marks.chunk_by(|one, other| one.0 == other.0) {
        write!(out, "{}:", marks[0].0)?;
        marks.iter().try_for_each(|(_, label)| write!(out, " {label}"))?;
        writeln!(out)?;
    }
    Ok(())
}

fn identifier(name: &str) -> String {
    let name = naming::identifier(name);
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}
