//! Flags in, text or JSON out. One file a subcommand, and no mathematics.

#[cfg(target_os = "linux")]
mod allocator;
mod console;
mod count;
mod failure;
mod model;
mod output;
mod question;
mod time;

mod convert;
mod design;
mod formula;
mod game;
mod plot;
mod shell;
mod simulate;
mod solve;
mod stationary;
mod sweep;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::Console;
use failure::{Failure, Outcome};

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

    /// Use this many threads [default: one a core]
    #[arg(long, global = true, help_heading = "Everywhere", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Sweep(sweep::Args),
    Solve(solve::Args),
    Simulate(simulate::Args),
    Formula(formula::Args),
    Stationary(stationary::Args),
    Plot(plot::Args),
    Convert(convert::Args),
    Design(design::Args),
    Game(game::Args),
    Completions(shell::Completions),
    Man(shell::Man),
}

pub fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    allocator::keep_freed_memory();
    let Err(failure) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    let (status, message) = failure.ending();
    if let Some(message) = message {
        console::tell("error", message);
    }
    ExitCode::from(status)
}

fn run(cli: Cli) -> Outcome {
    let threads = cli.threads.map_or(0, usize::from);
    // With this thread in the pool, short pieces of work need not wait for another to wake.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread();
    pool.build_global().map_err(|error| {
        Failure::Input(format!("cannot start threads: {error}; lower --threads"))
    })?;
    let console = &mut Console::new(cli.json);
    let outcome = match cli.command {
        Command::Sweep(args) => sweep::run(args, console),
        Command::Solve(args) => solve::run(args, console),
        Command::Simulate(args) => simulate::run(args, console),
        Command::Formula(args) => formula::run(args, console),
        Command::Stationary(args) => stationary::run(args, console),
        Command::Plot(args) => plot::run(args, console),
        Command::Design(args) => design::run(args, console),
        Command::Convert(args) => convert::run(args, console),
        Command::Game(args) => game::run(args, console),
        Command::Completions(args) => shell::completions(args, Cli::command(), console),
        Command::Man(_) => shell::man(Cli::command(), console),
    };
    let flushed = console.flush();
    outcome.and(flushed)
}
