//! Flags become a request, and its report goes to the terminal. Nothing is decided here.

/// A request with some fields from the flags of the same names, and others as given.
macro_rules! request {
    ($kind:ident from $flags:ident $(.$group:ident)?: $($same:ident),*; $($field:ident = $value:expr),*) => {{
        let (mut request, _flags) = (report::$kind::default(), &$flags $(.$group)?);
        $(request.$same = _flags.$same.clone();)*
        $(request.$field = $value;)*
        request
    }};
}

#[cfg(target_os = "linux")]
mod allocator;
mod console;
mod count;
mod failure;
mod model;

mod fit;
mod game;
mod mazes;
mod plot;
mod shell;
mod walks;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::{Digits, Layout};
use failure::{Failure, Outcome};
use game::Game;
use plot::Plot;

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
    Sweep(mazes::Sweep),
    Solve(walks::Solve),
    Fit(fit::Fit),
    Trace(walks::Trace),
    Simulate(walks::Simulate),
    Formula(mazes::Formula),
    Stationary(walks::Stationary),
    #[command(subcommand)]
    Plot(Plot),
    Convert(walks::Convert),
    Rides(mazes::Rides),
    Hedges(mazes::Hedges),
    Design(mazes::Design),
    #[command(subcommand)]
    Game(Game),
    Completions(shell::Completions),
    Man(shell::Man),
}

pub fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    allocator::keep_freed_memory();
    let Err(failure) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    let (status, message) = failure.ending();
    if let Some(message) = message {
        console::tell("error", &message);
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
    let layout = match (cli.json, &cli.command) {
        (false, _) => Layout::Text(cli.digits),
        (true, Command::Game(_)) => Layout::JsonLine,
        (true, _) => Layout::Json,
    };
    let host = &console::host();
    let report = match cli.command {
        Command::Sweep(flags) => flags.request()?.run(host),
        Command::Solve(flags) => flags.request()?.run(host),
        Command::Fit(flags) => flags.request().run(host),
        Command::Trace(flags) => flags.request()?.run(host),
        Command::Simulate(flags) => flags.request()?.run(host),
        Command::Formula(flags) => flags.request()?.run(host),
        Command::Stationary(flags) => flags.request()?.run(host),
        Command::Plot(Plot::Distribution(flags)) => flags.request()?.run(host),
        Command::Plot(Plot::Heatmap(flags)) => flags.request()?.run(host),
        Command::Convert(flags) => flags.request(cli.json)?.run(host),
        Command::Rides(flags) => flags.request().run(host),
        Command::Hedges(flags) => flags.request()?.run(host),
        Command::Design(flags) => flags.request().run(host),
        Command::Game(Game::Rook(flags)) => flags.request().run(host),
        Command::Game(Game::Take(flags)) => flags.request().run(host),
        Command::Completions(flags) => return shell::completions(flags, Cli::command(), cli.json),
        Command::Man(_) => return shell::man(Cli::command(), cli.json),
    };
    console::hide_progress();
    let report = report?;
    console::print(&report, layout)?;
    if report.disagrees() { Err(Failure::Disagreement) } else { Ok(()) }
}
