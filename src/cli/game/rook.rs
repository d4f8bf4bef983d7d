//! `hedgewalk game rook`.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::{Path, PathBuf};

use hedgewalk::game::rook::{self, Board, Cell, Move, Table};
use hedgewalk::game::{Measure, Verdict};
use hedgewalk::plot;
use serde_json::{Value, json};

use super::report::{self, Object, Reported};
use super::{MeasureName, PlayFlag, table};
use crate::cli::console::{printable, tell, with_progress};
use crate::cli::{Console, Failure, Outcome, output};

/// Large enough that few rows straddle two reads, and small enough to stay in the cache.
const BUFFER: usize = 256 << 10;

/// Move a rook left or up around obstacles; whoever cannot move loses
///
/// A board is rows of . for an open cell and # for an obstacle. The rook starts at the bottom
/// right. A and B, A first, take turns to move it any distance left or up, never onto or across
/// an obstacle.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  hedgewalk game rook board.txt
  hedgewalk game rook board.txt --from 3,5 --table grundy -o board.png
  hedgewalk game rook one.txt two.txt --misere")]
pub struct Args {
    /// The board, or - for standard input; several are played as a sum
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,

    /// Start here, counting from 1; give it once for all boards, or once for each
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true)]
    from: Vec<String>,

    #[command(flatten)]
    play: PlayFlag,

    /// Print each cell's outcome for the player to move, or its Grundy number in normal play
    #[arg(long, value_name = "KIND")]
    table: Option<MeasureName>,

    /// Draw the table (of outcomes, unless --table says otherwise) as .png or .svg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, console: &mut Console) -> Outcome {
    let (sources, play) = (args.sources()?, args.play.get());
    let measure = args.table.map(Measure::from).or(args.picture()?.map(|_| Measure::Outcome));
    if let ([source], None) = (&sources[..], measure) {
        let verdict = source.read(|text| rook::solve_stream(text, source.start, play))?;
        return Ok(print(console, args, &verdict, &[])?);
    }

    let boards = sources.iter().map(|source| source.read(|text| Board::read(text, source.start)));
    let boards = boards.collect::<Outcome<Vec<_>>>()?;
    let (verdict, tables) = with_progress("solving", |_| -> Outcome<_> {
        let tables = boards.iter().filter_map(|board| Some(Table::new(board, measure?, play)));
        let tables = tables.collect::<Result<Vec<_>, _>>()?;
        Ok((rook::solve(&boards, play)?, tables))
    })?;
    if let Some(path) = &args.output {
        with_progress("drawing", |_| plot::rook_table(&tables[0]).save(path))?;
    }
    let shown = if args.table.is_some() { &tables[..] } else { &[] };
    Ok(print(console, args, &verdict, shown)?)
}

impl Args {
    fn sources(&self) -> Outcome<Vec<Source<'_>>> {
        let starts = self.from.iter().map(|cell| cell.parse()).collect::<Result<Vec<Cell>, _>>()?;
        if starts.len() > 1 && starts.len() != self.files.len() {
            return Err(Failure::Usage(format!(
                "--from is given {} times; give it once, or once for each board ({})",
                starts.len(),
                self.files.len()
            )));
        }
        let source = |(index, path)| {
            let path = Some(PathBuf::as_path(path)).filter(|&path| path != Path::new("-"));
            Source { path, start: starts.get(index).or(starts.first()).copied() }
        };
        let sources: Vec<_> = self.files.iter().enumerate().map(source).collect();
        if sources.iter().filter(|source| source.path.is_none()).count() > 1 {
            let message = "standard input holds one board; give - once, and the others as files";
            return Err(Failure::Input(message.to_owned()));
        }
        Ok(sources)
    }

    /// Where to draw, checked before any long work.
    fn picture(&self) -> Outcome<Option<&Path>> {
        match self.output.as_deref() {
            Some(_) if self.files.len() > 1 => {
                Err(Failure::Usage("-o draws one board; give one file at a time".to_owned()))
            }
            Some(path) => output::check_picture(path).map(|()| Some(path)),
            None => Ok(None),
        }
    }
}

/// Where a board comes from, and where its rook starts.
struct Source<'a> {
    /// `None` is standard input.
    path: Option<&'a Path>,
    start: Option<Cell>,
}

impl Source<'_> {
    fn read<T>(&self, read: impl FnOnce(&mut dyn BufRead) -> hedgewalk::Result<T>) -> Outcome<T> {
        let input: Box<dyn Read> = match self.path {
            None => Box::new(io::stdin()),
            Some(path) => Box::new(File::open(path).map_err(|error| {
                Failure::Input(format!("{}: cannot read it: {error}", path.display()))
            })?),
        };
        let text = &mut BufReader::with_capacity(BUFFER, input);
        let result = if self.path.is_none() && io::stdin().is_terminal() {
            tell("note", "type or paste the board, then press Ctrl-D (on Windows, Ctrl-Z)");
            read(text)
        } else {
            with_progress("reading", |_| read(text))
        };
        Ok(result.map_err(|error| error.in_file(self.path.unwrap_or("standard input".as_ref())))?)
    }
}

fn print(
    console: &mut Console,
    args: &Args,
    verdict: &Verdict<Move>,
    tables: &[Table],
) -> io::Result<()> {
    let (boards, play, files) = (args.files.len(), args.play.get(), output::names(&args.output));
    if console.json {
        let mut object = Object::new(console);
        object.verdict(verdict)?;
        object.field("files", json!(files))?;
        match tables {
            [] => {}
            [table] => table::print_json(object.key("table")?, table)?,
            _ => report::print_list(object.key("tables")?, tables, table::print_json)?,
        }
        return object.finish();
    }
    report::print_text(console, verdict, boards, play)?;
    files.iter().try_for_each(|file| writeln!(console, "Wrote {}", printable(file)))?;
    for (number, table) in (1..).zip(tables) {
        let kind = if table.largest().is_some() { "Grundy numbers" } else { "Outcomes" };
        let of_board = if boards > 1 { format!(" of board {number} alone") } else { String::new() };
        let in_play = if table.play() == play { "" } else { " in normal play" };
        writeln!(console, "\n{kind}{of_board}{in_play}:")?;
        table::print_text(console, table)?;
    }
    Ok(())
}

impl Reported for Move {
    const PART: &str = "board";

    fn part(&self) -> usize {
        self.board()
    }

    fn text(&self) -> String {
        format!("to {}", self.to())
    }

    fn json(&self) -> Value {
        json!({ "board": self.board() + 1, "row": self.to().row(), "column": self.to().column() })
    }
}
