//! A command's flags are its request, and its report goes to the terminal. Nothing is decided here.

#[cfg(target_os = "linux")]
mod allocator;
mod console;
mod failure;
mod shell;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use hedgewalk::{ErrorKind, report};

use console::{Digits, Layout};
use failure::{Failure, Outcome};

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: allocator::Allocator =
    allocator::Allocator { on_refusal: allocator::exit_with_error };

/// How long until a random walk gets out? Exact answers for mazes and Markov chains.
#[derive(Parser)]
#[command(version, max_term_width = 100)]
#[command(after_help = "Examples:
  hedgewalk sweep
  hedgewalk solve --corridor 200
  hedgewalk solve maze.txt --quantiles 0.5,0.99

Exit status: 0 done, 1 bad input or a limit, 2 usage, 3 simulation and solver disagree.")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the result as one JSON object
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,

    /// Significant digits in text, or all that the error bound justifies [default: 6]
    #[arg(long, global = true, help_heading = "Everywhere", value_name = "N|all")]
    digits: Option<Digits>,

    /// Use this many threads [default: one a core]
    #[arg(long, global = true, help_heading = "Everywhere", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Sweep(Box<report::Sweep>),
    Solve(report::Solve),
    Check(report::Check),
    Fit(report::Fit),
    Trace(report::Trace),
    Simulate(report::Simulate),
    Formula(report::Formula),
    Stationary(report::Stationary),
    #[command(subcommand)]
    Plot(Plot),
    Convert(report::Convert),
    Rides(report::Rides),
    Hedges(report::Hedges),
    Design(report::Design),
    #[command(subcommand)]
    Game(Game),
    Completions(shell::Completions),
    Man(shell::Man),
}

/// Draw a chart, as PNG or SVG
#[derive(Subcommand)]
#[command(after_help = "Examples:
  hedgewalk plot distribution --corridor 10 -o distribution.png
  hedgewalk plot heatmap maze.txt -o heatmap.svg")]
enum Plot {
    Distribution(report::Distribution),
    Heatmap(report::Heatmap),
}

/// Who wins the rook game, Nim or a subtraction game, and by which moves
#[derive(Subcommand)]
#[command(after_help = "Examples:
  hedgewalk game rook board.txt --table outcome
  hedgewalk game take 100 --moves 2,5,7")]
enum Game {
    Rook(report::Rook),
    Take(report::Take),
}

impl Command {
    /// The files that it reads first.
    fn inputs(&self) -> &[PathBuf] {
        match self {
            Self::Solve(report::Solve { model, .. })
            | Self::Check(report::Check { model, .. })
            | Self::Fit(report::Fit { model, .. })
            | Self::Trace(report::Trace { model, .. })
            | Self::Simulate(report::Simulate { model, .. })
            | Self::Stationary(report::Stationary { model, .. })
            | Self::Plot(Plot::Distribution(report::Distribution { model, .. }))
            | Self::Plot(Plot::Heatmap(report::Heatmap { model, .. }))
            | Self::Convert(report::Convert { model, .. })
            | Self::Hedges(report::Hedges { model, .. }) => model.file.as_slice(),
            Self::Sweep(sweep) => sweep.solve.model.file.as_slice(),
            Self::Game(Game::Rook(rook)) => &rook.files,
            _ => &[],
        }
    }
}

pub fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    allocator::keep_freed_memory();
    let Err(failure) = parse().and_then(run) else { return ExitCode::SUCCESS };
    let (status, message) = failure.ending();
    if let Some(message) = message {
        console::tell("error", &message);
    }
    ExitCode::from(status)
}

/// A value that the library calls bad input, such as a corridor of no length, is no bad usage.
fn parse() -> Outcome<Cli> {
    Cli::try_parse().map_err(|error| {
        match error.source().and_then(|cause| cause.downcast_ref::<hedgewalk::Error>()) {
            Some(cause) if cause.kind() != ErrorKind::Usage => Failure::Input(cause.to_string()),
            _ => error.exit(),
        }
    })
}

fn run(cli: Cli) -> Outcome {
    let threads = cli.threads.map_or(0, usize::from);
    // With this thread in the pool, short pieces of work need not wait for another to wake.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| {
        Failure::Input(format!("cannot start threads: {error}; lower --threads"))
    })?;
    let layout = match (cli.json, &cli.command) {
        (false, _) => Layout::Text(cli.digits),
        (true, Command::Game(_)) => Layout::JsonLine,
        (true, _) => Layout::Json,
    };
    console::expect_input(cli.command.inputs());
    if let Command::Convert(request) = &cli.command
        && request.output.as_deref().is_none_or(console::is_standard)
    {
        if cli.json {
            return Err(Failure::Usage("--json needs standard output; add -o FILE".to_owned()));
        }
        console::hide_progress();
    }
    let host = &console::host();
    let report = match cli.command {
        Command::Sweep(request) => request.run(host),
        Command::Solve(request) => request.run(host),
        Command::Check(request) => request.run(host),
        Command::Fit(request) => request.run(host),
        Command::Trace(request) => request.run(host),
        Command::Simulate(request) => request.run(host),
        Command::Formula(request) => request.run(host),
        Command::Stationary(request) => request.run(host),
        Command::Plot(Plot::Distribution(request)) => request.run(host),
        Command::Plot(Plot::Heatmap(request)) => request.run(host),
        Command::Convert(request) => request.run(host),
        Command::Rides(request) => request.run(host),
        Command::Hedges(request) => request.run(host),
        Command::Design(request) => request.run(host),
        Command::Game(Game::Rook(request)) => request.run(host),
        Command::Game(Game::Take(request)) => request.run(host),
        Command::Completions(flags) => return shell::completions(flags, Cli::command(), cli.json),
        Command::Man(_) => return shell::man(Cli::command(), cli.json),
    };
    console::hide_progress();
    // The process is about to end, which frees a large report sooner than dropping it would.
    let report = std::mem::ManuallyDrop::new(report?);
    console::print(&report, layout)?;
    match report.failures().split_last() {
        Some((last, others)) => {
            others.iter().for_each(|error| console::tell("error", error));
            Err(Failure::Input(last.to_string()))
        }
        None if report.disagrees() => Err(Failure::Disagreement),
        None => Ok(()),
    }
}
