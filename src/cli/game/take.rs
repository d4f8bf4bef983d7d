//! `hedgewalk game take`.

use std::io;

use hedgewalk::game::take::{self, Move, Moves, Period, Pile, Solution};
use hedgewalk::game::{Measure, Play};
use serde_json::{Value, json};

use super::report::{self, Object, Reported};
use super::{MeasureName, PlayFlag};
use crate::cli::console::with_progress;
use crate::cli::{Console, Outcome};

/// Take objects from a pile; whoever cannot move loses (the 01 game and every subtraction game)
///
/// A and B, A first, take turns to remove one of the allowed amounts from one pile.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk game take 10
  hedgewalk game take 7 11 1e100 --moves 2,5,7 --misere
  hedgewalk game take --moves 4,6,11,14 --period grundy")]
pub struct Args {
    /// The number of objects, in digits or as 1e100; several piles are played as a sum
    #[arg(value_name = "PILE", required_unless_present = "period", allow_negative_numbers = true)]
    piles: Vec<String>,

    /// What may be taken: numbers and ranges, as in 1..3,7, or squares
    #[arg(long, value_name = "SET", default_value = "1,2", allow_hyphen_values = true)]
    moves: String,

    #[command(flatten)]
    play: PlayFlag,

    /// Find the least period and preperiod of one pile's outcomes or Grundy numbers
    #[arg(long, value_name = "KIND")]
    period: Option<MeasureName>,
}

pub fn run(args: &Args, console: &mut Console) -> Outcome {
    let (moves, play) = (args.moves.parse::<Moves>()?, args.play.get());
    let piles = args.piles.iter().map(|pile| pile.parse()).collect::<Result<Vec<Pile>, _>>()?;
    let (asked, solution) = with_progress("solving", |_| -> Outcome<_> {
        let asked = args.period.map(|name| take::period(&moves, name.into(), play)).transpose()?;
        let solution = (!piles.is_empty()).then(|| take::solve(&piles, &moves, play));
        Ok((asked, solution.transpose()?))
    })?;
    if console.json {
        print_json(console, solution.as_ref(), asked)?;
    } else {
        print_text(console, solution.as_ref(), asked, piles.len(), play)?;
    }
    Ok(())
}

fn print_json(
    console: &mut Console,
    solution: Option<&Solution>,
    asked: Option<Period>,
) -> io::Result<()> {
    let mut object = Object::new(console);
    if let Some(solution) = solution {
        object.verdict(solution.verdict())?;
    }
    let period = asked.or(solution.and_then(Solution::period));
    let numbers = period.map(|p| json!({ "preperiod": p.preperiod(), "length": p.length() }));
    object.field("period", json!(numbers))?;
    object.field("period_of", json!(period.map(|period| names(period).0)))?;
    object.finish()
}

fn print_text(
    console: &mut Console,
    solution: Option<&Solution>,
    asked: Option<Period>,
    piles: usize,
    play: Play,
) -> io::Result<()> {
    if let Some(solution) = solution {
        report::print_text(console, solution.verdict(), piles, play)?;
        if solution.verdict().grundy_number().is_none() {
            writeln!(console, "Grundy number: 2 or more; they show no period within the limit")?;
        }
    }
    let used = solution.and_then(Solution::period).filter(|&used| Some(used) != asked);
    for period in asked.into_iter().chain(used) {
        let (values, length, preperiod) = (names(period).1, period.length(), period.preperiod());
        let is_of_other_play = play == Play::Misere && period.measure() == Measure::Grundy;
        let of_play = if is_of_other_play { " in normal play" } else { "" };
        writeln!(
            console,
            "Proved period of the {values}{of_play}: {length}, with preperiod {preperiod}"
        )?;
    }
    Ok(())
}

/// What repeats, as JSON and as text name it.
fn names(period: Period) -> (&'static str, &'static str) {
    match period.measure() {
        Measure::Grundy => ("grundy", "Grundy numbers"),
        _ => ("outcome", "outcomes"),
    }
}

impl Reported for Move {
    const PART: &str = "pile";

    fn part(&self) -> usize {
        self.pile()
    }

    fn text(&self) -> String {
        format!("take {}", self.take())
    }

    fn json(&self) -> Value {
        json!({ "pile": self.pile() + 1, "take": self.take() })
    }
}
