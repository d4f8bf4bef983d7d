//! `hedgewalk sweep`.

use std::path::PathBuf;

use hedgewalk::plot;
use hedgewalk::study::{Sweep, SweepPoint, Verdict};
use serde_json::json;

use super::console::{quantity, to_digits, with_progress};
use super::simulate::{self, to_its_error};
use super::{Console, Failure, Outcome, count, output};

/// The corridor's expected steps against its length: a table, a Monte Carlo check and charts
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk sweep
  hedgewalk sweep --max 1000 --out charts")]
pub struct Args {
    /// The longest corridor. Up to 60 every length is solved, and beyond that a spread of them
    #[arg(long, value_name = "N", default_value = "60", allow_negative_numbers = true)]
    max: String,

    /// The folder for expected-steps.csv, .png and .svg
    #[arg(long, value_name = "DIR", default_value = "output")]
    out: PathBuf,

    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let longest = count::length("--max", &args.max)?;
    let sweep = with_progress("sweeping", |progress| Sweep::run(longest, args.seed, progress))?;
    let files = output::names(plot::save_sweep(&sweep, &args.out)?);
    if console.json {
        let points: Vec<_> = sweep.points().iter().map(point_json).collect();
        console.print_json(&json!({
            "seed": args.seed,
            "agrees": sweep.agrees(),
            "false_alarm_rate": sweep.false_alarm_rate(),
            "files": files,
            "points": points,
        }))?;
    } else {
        let header = ["n", "expected steps", "ratio", "simulated", "95% interval", "method"]
            .map(String::from);
        let rows: Vec<_> =
            std::iter::once(header.into()).chain(sweep.points().iter().map(row)).collect();
        console.print_table(0, &rows)?;
        writeln!(console, "\n{}\nWrote {}", summary(&sweep), files.join(", "))?;
    }
    match sweep.agrees() {
        true => Ok(()),
        false => Err(Failure::Disagreement("a simulation and the solver disagree".to_owned())),
    }
}

fn point_json(point: &SweepPoint) -> serde_json::Value {
    json!({
        "n": point.n,
        "expected_steps": quantity(&point.expected_steps),
        "growth_ratio": point.growth.map(|growth| growth.to_string()),
        "right_inlets": quantity(&point.right_inlets),
        "openrct2": quantity(&point.openrct2),
        "error_bounds": {
            "expected_steps": point.expected_steps.error_bound(),
            "right_inlets": point.right_inlets.error_bound(),
            "openrct2": point.openrct2.error_bound(),
        },
        "simulation": point.estimate.as_ref().map(simulate::json),
    })
}

fn row(point: &SweepPoint) -> Vec<String> {
    let growth = point.growth.map(|growth| format!("{growth:.6}")).unwrap_or_default();
    let mut row = vec![point.n.to_string(), to_digits(&point.expected_steps, 7), growth];
    if let Some(estimate) = &point.estimate {
        let shown = |figure| to_its_error(figure, estimate);
        let interval = estimate.interval();
        let note = match estimate.verdict {
            Verdict::Agrees => "",
            Verdict::Disagrees => " DISAGREES",
            _ => " (inconclusive)",
        };
        row.push(estimate.mean.as_ref().map(shown).unwrap_or_default());
        row.push(
            interval
                .as_ref()
                .map(|(low, high)| format!("{} to {}", shown(low), shown(high)))
                .unwrap_or_default(),
        );
        row.push(format!("{}{note}", estimate.sampling));
    }
    row
}

fn summary(sweep: &Sweep) -> String {
    let simulated: Vec<_> =
        sweep.points().iter().filter(|point| point.estimate.is_some()).collect();
    let agreeing =
        simulated.iter().flat_map(|point| &point.estimate).filter(|e| e.verdict == Verdict::Agrees);
    let mut summary = format!(
        "The ratio is the growth for each inlet. {} of {} simulated points agree with the solver.\n\
         Chance alone fails a whole sweep at most once in {:.0} runs.",
        agreeing.count(),
        simulated.len(),
        1.0 / sweep.false_alarm_rate()
    );
    if let Some(last) = simulated.last().filter(|_| simulated.len() < sweep.points().len()) {
        summary += &format!(
            "\nCorridors beyond n = {} are solved but not simulated: that would not finish in time.",
            last.n
        );
    }
    summary
}
