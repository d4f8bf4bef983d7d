//! A chain as PRISM's explicit files.

use std::io::{self, Write};
use std::path::Path;

use super::labels::{Labels, distinct, identifier};
use super::probabilities::{self, totals};
use crate::chain::Chain;
use crate::chain::builder::Warning;
use crate::error::Result;
use crate::file::Batch;
use crate::format::{sink, source, tra};

/// The ending of a file's name, and what writes it.
type Part<'a> = (String, Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>);

/// Writes all the parts as one `.pexp` file.
pub(super) fn write(
    out: &mut dyn Write,
    chain: &Chain,
    warnings: &mut Vec<Warning>,
) -> io::Result<()> {
    for (place, (_, write)) in parts(chain, warnings).into_iter().enumerate() {
        out.write_all(if place > 0 { b"\n" } else { b"" })?;
        write(out)?;
    }
    Ok(())
}

/// Writes `path`, which ends in `.tra`, and the other parts beside it.
pub(super) fn write_files(path: &Path, chain: &Chain, warnings: &mut Vec<Warning>) -> Result<()> {
    let (mut batch, mut files) = (Batch::default(), Vec::new());
    let gzip = if source::is_gzip(path) { ".gz" } else { "" };
    for (ending, write) in parts(chain, warnings) {
        let beside = source::plain(path).with_extension(ending + gzip);
        let file = if files.is_empty() { path.to_owned() } else { beside };
        batch.stage(&file, |out| sink::compressing(&file, out, write))?;
        files.push(file);
    }
    batch.commit()?;
    let others: Vec<_> = files[1..].iter().map(|file| file.display().to_string()).collect();
    warnings.push(Warning::note(format!("also wrote {}", others.join(", "))));
    for (stale, _) in tra::reward_files(path).iter().filter(|(file, _)| !files.contains(file)) {
        let stale = stale.display();
        warnings.push(Warning::new(format!(
            "{stale} is older, but will pass for this model's rewards"
        )));
    }
    Ok(())
}

fn parts<'a>(chain: &'a Chain, warnings: &mut Vec<Warning>) -> Vec<Part<'a>> {
    let labels = Labels::of(chain, identifier, warnings);
    let count = chain.state_count();
    let mut parts: Vec<Part> = vec![
        ("tra".into(), Box::new(move |out| write_transitions(out, chain))),
        ("sta".into(), Box::new(move |out| write_states(out, count))),
        ("lab".into(), Box::new(move |out| write_labels(out, &labels))),
    ];
    let names = distinct(chain.rewards.iter().map(|(name, _)| &**name), identifier, warnings);
    for (name, (_, reward)) in names.iter().zip(&chain.rewards) {
        let in_states = totals(reward.per_state.iter().cloned());
        let on_transitions =
            reward.per_transition.iter().map(|(from, to, value)| ((from, to), value.clone()));
        let on_transitions = totals(on_transitions);
        let infix = if names.len() > 1 { format!("{name}.") } else { String::new() };
        let mut add = |ending: &str, kind: &str, lines: Vec<String>| {
            let head = format!(
                "# Reward structure \"{name}\"\n# {kind} rewards\n{count} {}\n",
                lines.len()
            );
            let write = move |out: &mut dyn Write| {
                [head].iter().chain(&lines).try_for_each(|line| out.write_all(line.as_bytes()))
            };
            parts.push((format!("{infix}{ending}"), Box::new(write)));
        };
        if !in_states.is_empty() || on_transitions.is_empty() {
            add(
                "srew",
                "State",
                in_states.iter().map(|(state, value)| format!("{state} {value}\n")).collect(),
            );
        }
        if !on_transitions.is_empty() {
            let line = |((from, to), value): (&(_, _), _)| format!("{from} {to} {value}\n");
            add("trew", "Transition", on_transitions.iter().map(line).collect());
        }
    }
    parts
}

fn write_transitions(out: &mut dyn Write, chain: &Chain) -> io::Result<()> {
    writeln!(out, "# Transitions (DTMC)\n{} {}", chain.state_count(), probabilities::count(chain))?;
    for from in 0..chain.state_count() {
        for (to, p) in probabilities::plain(chain, from) {
            writeln!(out, "{from} {to} {p}")?;
        }
    }
    Ok(())
}

/// PRISM's properties speak of variables, so give it one that holds the state's number.
fn write_states(out: &mut dyn Write, count: usize) -> io::Result<()> {
    writeln!(out, "# States\n(s)")?;
    (0..count).try_for_each(|state| writeln!(out, "{state}:({state})"))
}

fn write_labels(out: &mut dyn Write, labels: &Labels) -> io::Result<()> {
    let declared =
        labels.names.iter().enumerate().map(|(label, name)| format!("{label}=\"{name}\""));
    writeln!(out, "# Labels\n{}", declared.collect::<Vec<_>>().join(" "))?;
    for marks in labels.marks.chunk_by(|one, other| one.0 == other.0) {
        write!(out, "{}:", marks[0].0)?;
        marks.iter().try_for_each(|(_, label)| write!(out, " {label}"))?;
        writeln!(out)?;
    }
    Ok(())
}
