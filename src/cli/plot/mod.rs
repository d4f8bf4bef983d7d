//! `hedgewalk plot`.

mod distribution;
mod heatmap;

use super::{Console, Outcome};

/// Draw a chart, as PNG or SVG
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk plot distribution --corridor 10 -o distribution.png
  hedgewalk plot heatmap maze.txt -o heatmap.svg")]
pub struct Args {
    #[command(subcommand)]
    chart: Chart,
}

#[derive(clap::Subcommand)]
enum Chart {
    Distribution(distribution::Args),
    Heatmap(heatmap::Args),
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    match args.chart {
        Chart::Distribution(args) => distribution::run(args, console),
        Chart::Heatmap(args) => heatmap::run(args, console),
    }
}
