//! `hedgewalk formula`.

use hedgewalk::maze::Rule;
use hedgewalk::study::{Formula, Term};
use serde_json::json;

use super::console::{quantity, with_progress};
use super::{Console, Outcome, model};

/// A corridor's expected steps as a closed form in n, with its proof
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk formula
  hedgewalk formula --inlets left,both --rule openrct2")]
pub struct Args {
    /// The corridor's inlets, one cell each: a list of left, right, both, none [default: left]
    #[arg(long, value_name = "PATTERN")]
    inlets: Option<String>,

    /// How guests choose their way: rct2 or openrct2
    #[arg(long, default_value_t)]
    rule: Rule,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let inlets = model::inlets(args.inlets.as_deref())?;
    let formula = with_progress("deriving", |_| Formula::derive(&inlets, args.rule))?;
    if console.json {
        let term = |Term { coefficient, base, power, .. }: &Term| json!({"coefficient": quantity(coefficient), "base": quantity(base), "power": power});
        let terms: Vec<_> = formula.terms().iter().map(term).collect();
        return console.print_json(
            &json!({"formula": formula.to_string(), "terms": terms, "proof": formula.proof()}),
        );
    }
    writeln!(console, "Expected steps: {formula}")?;
    writeln!(
        console,
        "for n repeats of the inlets {inlets} under the {} rule.\n\nProof",
        args.rule
    )?;
    for (number, step) in (1..).zip(formula.proof()) {
        writeln!(console, "{number}. {}", wrapped(step, 92).join("\n   "))?;
    }
    Ok(())
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
