//! `hedgewalk plot heatmap`.

use std::path::PathBuf;

use hedgewalk::plot::{Shading, heatmap};
use serde_json::json;

use crate::cli::console::{bound, quantity, with_progress};
use crate::cli::model::ModelArgs;
use crate::cli::question::RouteArgs;
use crate::cli::{Console, Outcome, output};

/// A maze or corridor from above, each cell coloured by its expected visits or steps left
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk plot heatmap maze.td6 -o heatmap.png
  hedgewalk plot heatmap --corridor 12 --show steps -o steps.svg")]
pub struct Args {
    /// The picture to write, as .png or .svg
    #[arg(short, long, value_name = "FILE", default_value = "heatmap.png")]
    output: PathBuf,

    /// What the colours show
    #[arg(long, value_enum, default_value_t = Show::Visits)]
    show: Show,

    #[command(flatten, next_help_heading = "Walk")]
    route: RouteArgs,

    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Show {
    /// The expected visits to each cell
    Visits,
    /// The expected steps left for a guest who is put down in each cell
    Steps,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    output::check_picture(&args.output)?;
    let (maze, rule) = args.model.load()?.into_maze("a heat map")?;
    let guest = args.model.guest(&maze, rule, &args.route.in_maze()?)?;
    let shading = match args.show {
        Show::Visits => Shading::Visits,
        Show::Steps => Shading::StepsLeft,
    };
    let (picture, answer) = with_progress("solving", |_| heatmap(&guest, shading))?;
    with_progress("drawing", |_| picture.save(&args.output))?;

    let (file, steps) = (args.output.display().to_string(), answer.expected_steps());
    args.route.warn_of_finished_start(steps);
    let trap = answer.trap().map(|trap| guest.chain().name(trap.state).into_owned());
    if console.json {
        return console.print_json(&json!({
            "expected_steps": quantity(steps),
            "trap": trap,
            "error_bounds": {"expected_steps": bound(steps.error_bound())},
            "files": [file],
        }));
    }
    let steps = trap
        .map_or(steps.to_string(), |trap| format!("inf, since the walk can be trapped in {trap}"));
    console.print_facts(&[("Expected steps", steps), ("Wrote", file)])
}
