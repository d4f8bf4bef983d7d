//! `hedgewalk design`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hedgewalk::format::{Format, write_maze};
use hedgewalk::maze::{Clock, Guest, Route, Rule};
use hedgewalk::plot::{Picture, Shading, heatmap};
use hedgewalk::study::Search;
use serde_json::json;

use super::console::{bound, quantity, with_progress};
use super::{Console, Failure, Outcome, count, output, time};

/// Search for the slowest maze that guests can still finish, on a plot of tiles
///
/// A tile holds 2 x 2 cells. All walls are two-way, and the entrance and the exit stand outside
/// the plot.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk design --tiles 4x4 --seconds 30 -o slow.td6
  hedgewalk design --tiles 10x1 --iterations 100000 --seed 1 -o slow.txt -o slow.png")]
pub struct Args {
    /// The plot's rows and columns of tiles, such as 4x4
    #[arg(long, value_name = "RxC", allow_hyphen_values = true)]
    tiles: String,

    /// Search for this long
    #[arg(long, value_name = "S", default_value_t = 10.0, allow_negative_numbers = true)]
    seconds: f64,

    /// Try this many changes instead. The same seed then gives the same maze, on any number of cores
    #[arg(long, value_name = "N", conflicts_with = "seconds", value_parser = count::parse::<u64>)]
    iterations: Option<u64>,

    /// The seed of the random numbers
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// How guests choose their way: rct2 or openrct2
    #[arg(long, default_value_t)]
    rule: Rule,

    /// Write the maze as a design (.td6, .td7), a drawing (.txt) or a heat map (.png, .svg). May
    /// be repeated [default: print the drawing]
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let search = search(&args)?;
    let formats = args.output.iter().map(|file| format_of(file)).collect::<Outcome<Vec<_>>>()?;
    let design = with_progress("searching", |progress| search.run(progress))?;
    for (file, format) in args.output.iter().zip(formats) {
        match format {
            Some(format) => write_maze(file, &design.maze, format)?,
            None => {
                let guest = Guest::new(&design.maze, args.rule, &Route::new())?;
                heatmap(&guest, Shading::Visits)?.0.save(file)?;
            }
        }
    }

    let files = output::names(&args.output);
    let steps = &design.expected_steps;
    if console.json {
        return console.print_json(&json!({
            "expected_steps": quantity(steps),
            "rule": args.rule.to_string(),
            "seed": args.seed,
            "iterations": design.iterations,
            "drawing": design.maze.to_string(),
            "files": files,
            "error_bounds": {"expected_steps": bound(steps.error_bound())},
        }));
    }
    let mut facts = vec![
        ("Expected steps", steps.to_string()),
        ("Estimated time", time::estimate(Clock::default(), steps)),
        (
            "Searched",
            format!("{} iterations, seed {}, {} rule", design.iterations, args.seed, args.rule),
        ),
    ];
    facts.extend((!files.is_empty()).then(|| ("Wrote", files.join(", "))));
    console.print_facts(&facts)?;
    if files.is_empty() {
        write!(console, "\n{}", design.maze)?;
    }
    Ok(())
}

fn search(Args { tiles, seconds, iterations, seed, rule, .. }: &Args) -> Outcome<Search> {
    let side = |text: &str| {
        let is_number = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| text.parse().unwrap_or(usize::MAX))
    };
    let sides = tiles.split_once(['x', 'X', '×']);
    let (rows, columns) = sides
        .and_then(|(rows, columns)| side(rows.trim()).zip(side(columns.trim())))
        .ok_or_else(|| {
            Failure::Input(format!("--tiles {tiles} is no plot; write rows x columns, as in 4x4"))
        })?;
    let search = Search::new(rows, columns)?.rule(*rule).seed(*seed);
    match (iterations, Duration::try_from_secs_f64(*seconds)) {
        (Some(iterations), _) => Ok(search.iterations(*iterations)),
        (None, Ok(duration)) => Ok(search.duration(duration)),
        (None, Err(_)) => Err(Failure::Input(format!(
            "--seconds {seconds:?} is no time to search for; use a number such as 30"
        ))),
    }
}

/// A file's format, or `None` for a picture.
fn format_of(file: &Path) -> Outcome<Option<Format>> {
    let format = Format::of_path(file)
        .filter(|format| matches!(format, Format::Drawing | Format::Td6 | Format::Td7));
    let remedy = "the extension names no format for a maze; use .td6, .td7, .txt, .png or .svg";
    output::check(file, format.is_some() || Picture::can_save_as(file), remedy)?;
    Ok(format)
}
