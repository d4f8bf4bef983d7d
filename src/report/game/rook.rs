//! `game rook`.

use std::fmt;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, Serializer};

use super::verdict::{self, Decision, WinningMove};
use crate::error::{Error, Result};
use crate::game::rook::{self, Board, Cell, Entry, Table};
use crate::game::{Measure, Play};
use crate::host::STANDARD;
use crate::message::{Message, grouped, printable};
use crate::report::page::Page;
use crate::report::run::{Run, Wanted, short_name};

/// Move a rook left or up around obstacles; whoever cannot move loses.
///
/// A board is rows of . for an open cell and # for an obstacle. The rook starts at the bottom
/// right. A and B, A first, take turns to move it any distance left or up, never onto or across an
/// obstacle.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
#[cfg_attr(
    feature = "clap",
    command(after_help = "Examples:
  hedgewalk game rook board.txt
  hedgewalk game rook board.txt --from 3,5 --table grundy -o board.png
  hedgewalk game rook one.txt two.txt --misere")
)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rook {
    /// The board, or - for standard input. Several are played as a sum.
    #[cfg_attr(feature = "clap", arg(value_name = "FILE", default_value = "-"))]
    pub files: Vec<PathBuf>,
    /// Start here, counting from 1. Give it once for all boards, or once for each.
    #[cfg_attr(feature = "clap", arg(long, value_name = "ROW,COL", allow_hyphen_values = true))]
    pub from: Vec<String>,
    /// Misère play, in which a player who cannot move wins.
    #[cfg_attr(feature = "clap", arg(long))]
    pub misere: bool,
    /// Also each cell's outcome for the player to move, or its Grundy number in normal play.
    #[cfg_attr(feature = "clap", arg(long, value_name = "KIND"))]
    pub table: Option<Measure>,
    /// Draw the table as .png or .svg. It shows outcomes, unless `--table` says otherwise.
    #[cfg_attr(feature = "clap", arg(short, long, value_name = "FILE"))]
    pub output: Option<PathBuf>,
}

#[derive(Debug, Serialize)]
pub(in crate::report) struct Findings {
    #[serde(flatten)]
    decision: Decision,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Table>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<Table>,
    #[serde(skip)]
    play: Play,
}

impl Rook {
    pub(in crate::report) fn find(&self, run: &mut Run) -> Result<Findings> {
        let (sources, play) = (self.sources()?, verdict::play(self.misere));
        run.prepare(
            self.files.iter().map(PathBuf::as_path),
            self.output.as_deref().map(Wanted::Picture),
        )?;
        let measure = self.table.or(self.output.as_ref().map(|_| Measure::Outcome));
        let (verdict, mut tables) = if let (&[(file, start)], None) = (&sources[..], measure) {
            (read(run, file, |text| rook::measure_and_solve(text, start, play))?, Vec::new())
        } else {
            let sized = |board: Board| (Cell::new(board.rows(), board.columns()), board);
            let boards = sources
                .iter()
                .map(|&(file, start)| read(run, file, |text| Board::read(text, start).map(sized)));
            let boards = boards.collect::<Result<Vec<_>>>()?;
            run.stage("solving");
            let tables = boards.iter().filter_map(|board| Some(Table::new(board, measure?, play)));
            let tables = tables.collect::<Result<Vec<_>>>()?;
            (rook::solve(&boards, play)?, tables)
        };
        if let [table] = &mut tables[..] {
            table.name = Some(short_name(&run.host, &self.files[0]));
        }
        #[cfg(feature = "plot")]
        if let Some(file) = &self.output {
            run.write(vec![crate::plot::rook_table(&tables[0]).output(file)])?;
        }
        tables.retain(|_| self.table.is_some());
        let decision = Decision::new(&verdict, sources.len(), |step| WinningMove::Rook {
            board: step.board() + 1,
            row: step.to().row(),
            column: step.to().column(),
        });
        Ok(Findings { decision, table: tables.pop_if(|_| sources.len() == 1), tables, play })
    }

    /// Where each board comes from, and where its rook starts.
    fn sources(&self) -> Result<Vec<(&Path, Option<Cell>)>> {
        let starts = self.from.iter().map(|cell| cell.parse()).collect::<Result<Vec<Cell>>>()?;
        let (given, boards) = (starts.len(), self.files.len());
        if boards == 0 {
            return Err(Error::usage("there is no board; give at least one file"));
        } else if given > 1 && given != boards {
            let fault =
                format!(" is given {given} times; give it once, or once for each board ({boards})");
            return Err(Error::usage(Message::of("{from}").and(fault)));
        } else if self.files.iter().filter(|file| *file == Path::new(STANDARD)).count() > 1 {
            return Err(Error::invalid(
                "standard input holds one board; give - once, and the others as files",
            ));
        } else if self.output.is_some() && boards > 1 {
            return Err(Error::usage("{output} draws one board; give one file at a time"));
        }
        let start = |index: usize| starts.get(index).or(starts.first()).copied();
        Ok(self.files.iter().enumerate().map(|(index, file)| (&**file, start(index))).collect())
    }
}

/// `read` gives the bottom-right cell, and what it made of the text.
fn read<T>(
    run: &mut Run,
    file: &Path,
    read: impl FnOnce(&mut dyn BufRead) -> Result<(Cell, T)>,
) -> Result<T> {
    run.stage("reading");
    let input = run.host.open(file).map_err(|error| Error::io("read it", error));
    let board = input.and_then(|input| read(&mut BufReader::new(input)));
    let (corner, board) = board.map_err(|error| error.in_file(run.host.shown(file)))?;
    run.took(format!("a board of {} × {} cells", grouped(corner.row()), grouped(corner.column())));
    Ok(board)
}

impl Findings {
    pub(in crate::report) fn write(&self, page: &mut Page) -> fmt::Result {
        self.decision.write(page, self.play)?;
        page.read_as.iter().try_for_each(|line| writeln!(page.out, "Read as {line}"))?;
        page.files.iter().try_for_each(|file| writeln!(page.out, "Wrote {}", printable(file)))?;
        for (number, table) in (1..).zip(self.table.iter().chain(&self.tables)) {
            let measure =
                if table.largest().is_some() { Measure::Grundy } else { Measure::Outcome };
            let (kind, in_play) = verdict::entries(measure, self.play);
            let of_board =
                self.table.as_ref().map_or(format!(" of board {number} alone"), |_| String::new());
            writeln!(page, "\n{kind}{of_board}{in_play}:")?;
            write_table(table, page)?;
        }
        Ok(())
    }
}

/// The common entries are spelled only once, since formatting costs more than solving.
fn write_table(table: &Table, page: &mut Page) -> fmt::Result {
    let largest = table.largest().unwrap_or(0);
    let spell = |entry: Entry| format!(" {entry:>0$}", largest.to_string().len());
    let [obstacle, losing, winning] = [Entry::Obstacle, Entry::Losing, Entry::Winning].map(spell);
    let numbers: Vec<_> = (0..=largest).take(1 << 16).map(Entry::Grundy).map(spell).collect();
    let mut line = String::new();
    (1..=table.board().rows()).try_for_each(|row| {
        line.clear();
        for entry in TableRow(table, row).entries() {
            match entry {
                Entry::Obstacle => line += &obstacle,
                Entry::Losing => line += &losing,
                Entry::Winning => line += &winning,
                Entry::Grundy(number) if (number as usize) < numbers.len() => {
                    line += &numbers[number as usize]
                }
                Entry::Grundy(_) => line += &spell(entry),
            }
        }
        writeln!(page, "{}", &line[1..])
    })
}

struct TableRow<'a>(&'a Table, usize);

impl TableRow<'_> {
    fn entries(&self) -> impl Iterator<Item = Entry> {
        (1..=self.0.board().columns()).map(|column| self.0.entry(Cell::new(self.1, column)))
    }
}

/// Row by row, since it can have 10⁹ cells.
impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((1..=self.board().rows()).map(|row| TableRow(self, row)))
    }
}

impl Serialize for TableRow<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.entries())
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Obstacle => serializer.serialize_none(),
            Self::Losing => serializer.serialize_str("L"),
            Self::Winning => serializer.serialize_str("W"),
            Self::Grundy(number) => serializer.serialize_u32(number),
        }
    }
}
