//! `hedgewalk game`: who wins, and by which moves.

mod report;
mod rook;
mod table;
mod take;

use hedgewalk::game::{Measure, Play};

use super::{Console, Outcome};

/// Who wins the rook game or a subtraction game, and by which moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk game rook board.txt --table outcome
  hedgewalk game take 100 --moves 2,5,7")]
pub struct Args {
    #[command(subcommand)]
    game: Game,
}

#[derive(clap::Subcommand)]
enum Game {
    Rook(rook::Args),
    Take(take::Args),
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    match args.game {
        Game::Rook(args) => rook::run(&args, console),
        Game::Take(args) => take::run(&args, console),
    }
}

#[derive(clap::Args)]
struct PlayFlag {
    /// Misère play: a player who cannot move wins
    #[arg(long)]
    misere: bool,
}

impl PlayFlag {
    fn get(&self) -> Play {
        if self.misere { Play::Misere } else { Play::Normal }
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MeasureName {
    Outcome,
    Grundy,
}

impl From<MeasureName> for Measure {
    fn from(name: MeasureName) -> Self {
        match name {
            MeasureName::Outcome => Self::Outcome,
            MeasureName::Grundy => Self::Grundy,
        }
    }
}
