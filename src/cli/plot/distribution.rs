//! `hedgewalk plot distribution`.

use std::path::{Path, PathBuf};

use hedgewalk::study::{Bin, Profile, Simulation};
use hedgewalk::{Quantity, format, plot};
use serde_json::json;

use crate::cli::console::{bound, quantity, with_progress};
use crate::cli::model::ModelArgs;
use crate::cli::question::QuestionArgs;
use crate::cli::{Console, Outcome, count, output};

/// The chance of having arrived by each step and its density, with mean, median and 99% point
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk plot distribution --corridor 200 -o distribution.png
  hedgewalk plot distribution loans.csv --walks 100000 --csv data.csv -o loans.svg")]
pub struct Args {
    /// The picture to write, as .png or .svg
    #[arg(short, long, value_name = "FILE", default_value = "distribution.png")]
    output: PathBuf,

    /// Also write the chart's data to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Lay a histogram of this many simulated walks over the density
    #[arg(long, value_name = "W", value_parser = count::parse::<u64>)]
    walks: Option<u64>,

    /// The seed of the random numbers [default: 0]
    #[arg(long, requires = "walks")]
    seed: Option<u64>,

    #[command(flatten)]
    question: QuestionArgs,

    #[command(flatten)]
    model: ModelArgs,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    output::check_picture(&args.output)?;
    args.csv.as_deref().map(output::check_table).transpose()?;
    let walker = args.question.walker(&args.model, args.model.load()?)?;
    let question = args.question.question(&walker)?;
    let simulation =
        args.walks.map(|walks| Simulation::new().walks(walks).seed(args.seed.unwrap_or(0)));
    let profile = with_progress("solving", |progress| {
        Profile::new(&question, simulation.as_ref(), progress)
    })?;
    args.question.warn_of_finished_start(&profile.mean);
    plot::distribution(&profile).save(&args.output)?;
    if let Some(file) = &args.csv {
        write_csv(file, &profile)?;
    }
    print(&profile, &output::names(args.csv.iter().chain([&args.output])), console)
}

fn print(profile: &Profile, files: &[String], console: &mut Console) -> Outcome {
    let Profile { reach_probability, mean, median, ninety_nine, .. } = profile;
    if console.json {
        return console.print_json(&json!({
            "reach_probability": quantity(reach_probability),
            "steps_given_reached": quantity(mean),
            "quantiles": {"0.5": quantity(median), "0.99": quantity(ninety_nine)},
            "error_bounds": {
                "reach_probability": bound(reach_probability.error_bound()),
                "steps_given_reached": bound(mean.error_bound()),
                "quantiles": bound(median.error_bound().max(ninety_nine.error_bound())),
            },
            "files": files,
        }));
    }
    let mut facts = match profile.is_sure {
        true => vec![("Expected steps", mean.to_string())],
        false => vec![
            ("Chance of arriving", reach_probability.to_string()),
            ("Steps if it arrives", mean.to_string()),
        ],
    };
    facts.extend([
        ("Median", median.to_string()),
        ("99% within", ninety_nine.to_string()),
        ("Wrote", files.join(", ")),
    ]);
    console.print_facts(&facts)
}

fn write_csv(file: &Path, profile: &Profile) -> Outcome {
    let header = ["steps", "cumulative", "density", "simulated_density"];
    let row = |bin: &Bin| {
        let figures = [&bin.last_step, &bin.cumulative, &bin.density]
            .into_iter()
            .chain(&bin.simulated_density);
        figures.map(Quantity::to_string).collect::<Vec<_>>()
    };
    let columns = row(&profile.bins[0]).len();
    Ok(format::write_table(file, &header[..columns], profile.bins.iter().map(row))?)
}
