//! A walk on each line: a move, a panel's row or a path, perhaps with counts of how it ended.

use std::collections::BTreeSet;

use super::about_lines;
use super::missing::Missing;
use super::step::{Pair, Step};
use super::tally::Tally;
use crate::error::{Error, Result};
use crate::format::Account;
use crate::format::table::cells::{GridRow, has_mark};
use crate::format::table::declared::{Records, Role};
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::outline::leftovers;
use crate::format::table::roles::Roles;
use crate::format::table::spelling::{self, Spelling};
use crate::format::table::times;
use crate::format::table::vocabulary::{self, Meaning};
use crate::message::{counted, quoted};

/// Keeps every sum of counts within 64 bits.
const MOST_MOVES: u64 = 1 << 60;
/// The ending of the walks that no column of endings counts.
const OTHER: &str = "(other)";

/// The states of a line. `None` is one that was not observed.
type Walk<'a> = Vec<Option<&'a str>>;

/// Where a line has its states.
enum StateCells {
    /// In these columns. `None` is a step that has none.
    Steps(Vec<Option<usize>>),
    /// In one column, parted by a `mark`. It spills over as far as the line passes its `last` column.
    Path { place: usize, mark: Option<char>, last: usize },
}

pub(super) fn tally<'a>(
    frame: &Frame<'a>,
    roles: &Roles<'a>,
    account: &mut Account,
) -> Result<Tally<'a>> {
    check_dated_moves(frame, roles)?;
    let layout = StateCells::of(frame, roles, account)?;
    let texts = frame.body.iter().flat_map(|&row| layout.cells(row)).flatten();
    let missing = Missing::among(texts, frame.grid)?;
    let walks = || frame.body.iter().map(|&row| (row, layout.walk(row, &missing)));
    let (endings, total) = (roles.all(Role::Endings), roles.get(Role::Count));
    let start = if endings.is_empty() { None } else { start(walks(), &endings)? };
    let spelling =
        frame.grid.spelling(endings.iter().chain(&total).flat_map(|&own| frame.sample(own)));

    let mut tally = Tally::default();
    let mut moves = 0;
    let (mut broken, mut idle) = (Vec::new(), Vec::new());
    let states: Vec<_> = endings.iter().map(|column| tally.ending(ending(column))).collect();
    for (row, mut walk) in walks() {
        if matches!(walk[..], [Some(only)] if vocabulary::is_plainly_total(only)) {
            account.left_out(format!("line {} (the total)", row.line()));
            continue;
        } else if walk.len() < 2
            && row.width() == 1
            && leftovers::pieces(row).len() > 1
            && has_mark(row.first().1)
        {
            return Err(leftovers::other_separator(frame.grid, row));
        }
        broken.extend(walk.contains(&None).then(|| row.line()));
        walk.splice(..0, start.map(Some));
        let walk: Vec<_> = walk.into_iter().map(|text| Some(tally.state(text?))).collect();
        let before = moves;
        let length = walk.len() as u64 + 1;
        let most = (MOST_MOVES - before) / length / (endings.len() as u64 + 1);
        let count = |column| layout.count(row, column, &spelling, most);
        let mut rest = total.map_or(Ok(u64::from(endings.is_empty())), count)?;
        for (&column, &state) in endings.iter().zip(&states) {
            let own = count(column)?;
            if total.is_some() && own > rest {
                let fault =
                    format!("its endings count more walks than {}", total.unwrap_or(column));
                return Err(Error::invalid(fault)
                    .advise("correct it, or leave the count out of {columns}")
                    .at_line(row.line()));
            }
            rest = rest.saturating_sub(own);
            tally.walked(walk.iter().copied().chain([Some(state)]), own);
            moves += own * length;
        }
        let other = (!endings.is_empty() && rest > 0).then(|| tally.ending(OTHER));
        if walk.len() > 1 || other.is_some() {
            tally.walked(walk.iter().copied().chain(other.map(Some)), rest);
            moves += rest * length;
        }
        idle.extend((moves == before).then(|| row.line()));
    }
    // An ending that no walk had is still one, with the chance 0.
    states.into_iter().for_each(|state| tally.seen(state, usize::MAX, 1));

    let lines = frame.body.len();
    let noun = if roles.get(Role::To).is_some() { "move" } else { "walk" };
    account.is(match endings.is_empty() {
        true => format!("{}, one on each line", counted(lines, noun)),
        false => format!("{} with counts of their endings", counted(lines, "path")),
    });
    let why = if endings.is_empty() {
        "has no move, and is left out"
    } else {
        "has only counts of 0, and is left out; each ending needs a column of its own"
    };
    account.warnings.extend(about_lines(&idle, why));
    account.warnings.extend(about_lines(
        &broken,
        "has a gap where a state is missing; no move is counted across it",
    ));
    Ok(tally)
}

/// Moves with a time are steps only if they were seen at an even step. Changes are not.
fn check_dated_moves(frame: &Frame, roles: &Roles) -> Result<()> {
    let declared = &frame.grid.declared;
    let is_unsaid = !roles.are_declared && declared.records.is_none();
    let time =
        roles.spares(frame).into_iter().find(|own| is_unsaid && own.meaning == Meaning::Time);
    let (Some(time), Some(from), Some(to)) = (time, roles.get(Role::From), roles.get(Role::To))
    else {
        return Ok(());
    };
    let texts = Vec::from_iter(frame.cells(time).collect::<BTreeSet<_>>());
    let times = times::read(frame.grid, &texts, declared.dates.as_deref(), &mut Account::default());
    let mut times = times.unwrap_or_default();
    times.sort_by(|one, other| one.value.total_cmp(&other.value));
    let has_stays = frame.body.iter().any(|row| row.get(from.place) == row.get(to.place));
    if has_stays && Step::of(Pair::successive(&times, 0), None).is_ok() {
        return Ok(());
    }
    let doubt = format!("this is ambiguous: the moves may be changes at uneven times under {time}");
    Err(Error::invalid(doubt).at_line(frame.first_line()).advise(
        "add {records=steps} if each spans one even step, or {records=order} to count each as a \
         step however long it took",
    ))
}

fn ending<'a>(column: &Column<'a>) -> &'a str {
    const UNHEADED: [&str; 6] =
        ["ending 2", "ending 3", "ending 4", "ending 5", "ending 6", "ending 7"];
    column.heading.unwrap_or(UNHEADED[column.place.clamp(1, UNHEADED.len()) - 1])
}

/// The state to put before each path, unless all begin with it already.
fn start<'a>(
    walks: impl Iterator<Item = (GridRow<'a>, Walk<'a>)>,
    endings: &[Column],
) -> Result<Option<&'static str>> {
    let (mut is_taken, mut is_given) = (false, true);
    for (row, walk) in walks {
        if let Some(column) = endings.iter().find(|column| walk.contains(&Some(ending(column)))) {
            let fault =
                format!("{column} is both a state and a column of counts; rename the column");
            return Err(Error::invalid(fault).at_line(row.line()));
        }
        is_taken |= walk.contains(&Some("start"));
        is_given &= walk.iter().rposition(|&state| state == Some("start")) == Some(0);
    }
    Ok((!is_given).then_some(if is_taken { "(start)" } else { "start" }))
}

impl StateCells {
    fn of(frame: &Frame, roles: &Roles, account: &mut Account) -> Result<Self> {
        let Some(path) = roles.get(Role::Path) else {
            let columns = [Role::From, Role::To, Role::Steps].map(|role| roles.all(role)).concat();
            let mut places: Vec<_> = columns.iter().map(|column| Some(column.place)).collect();
            let records = frame.grid.declared.records;
            let times = times::of_headings(columns.iter().map(Column::name));
            // A panel's headings may skip a time, as a log's lines may.
            if let Some(times) =
                times.filter(|_| !roles.are_declared && records != Some(Records::Order))
            {
                let pairs = Pair::successive(&times, frame.first_line());
                let step = Step::of(pairs.clone(), records)?;
                for (at, _) in pairs.enumerate().rev().filter(|(_, pair)| !step.parts(pair)) {
                    places.insert(at + 1, None);
                }
                account.took(format!("with a column for each step of {}", step.interval));
            }
            return Ok(Self::Steps(places));
        };
        let is_headed = !path.name().starts_with(|c: char| c.is_ascii_digit());
        let headed = frame.headings().last().map(|own| own.0).filter(|_| is_headed);
        let last = headed.or(roles.columns().map(|column| column.place).max());
        let last = last.unwrap_or(0).max(path.place);
        let spread = Self::Path { place: path.place, mark: None, last };
        let has = |&mark: &char| frame.cells(path).any(|text| text.contains([mark, '→']));
        let is_spread = frame.body.iter().any(|&row| spread.spill(row) > 0);
        let mark = ['>', ','].into_iter().find(has).or((!is_spread).then_some(' '));
        Ok(Self::Path { place: path.place, mark, last })
    }

    /// The cells that a path takes beyond its own, as one with commas does.
    fn spill(&self, row: GridRow) -> usize {
        let Self::Path { place, last, .. } = *self else { return 0 };
        let names = (place + 1..)
            .take_while(|&at| row.get(at).is_some_and(|text| !spelling::is_number(text)));
        row.last_column()
            .saturating_sub(last)
            .max(names.count().min((row.width() - 1).saturating_sub(last)))
    }

    fn cells<'a>(&self, row: GridRow<'a>) -> Walk<'a> {
        let (place, mark) = match *self {
            Self::Steps(ref places) => {
                return places.iter().map(|&place| row.get(place?)).collect();
            }
            Self::Path { place, mark, .. } => (place, mark),
        };
        let cells = (place..=place + self.spill(row)).map(|at| row.get(at));
        let Some(mark) = mark else { return cells.collect() };
        // The arrow `->` leaves its shaft behind.
        let bare =
            |text: &'a str| text.strip_suffix('-').filter(|_| mark == '>').unwrap_or(text).trim();
        let parts = cells.flatten().flat_map(|text| text.split([mark, '→']));
        parts.map(bare).filter(|text| !text.is_empty()).map(Some).collect()
    }

    /// From the first state that was observed to the last.
    fn walk<'a>(&self, row: GridRow<'a>, missing: &Missing) -> Walk<'a> {
        let mut walk: Walk = self.cells(row).into_iter().map(|cell| missing.seen(cell)).collect();
        walk.truncate(walk.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
        walk.drain(..walk.iter().position(Option::is_some).unwrap_or(0));
        walk
    }

    /// The walks that a cell counts, of which there may be so many at `most`.
    fn count(&self, row: GridRow, column: Column, spelling: &Spelling, most: u64) -> Result<u64> {
        let is_shifted = matches!(*self, Self::Path { place, .. } if place < column.place);
        let place = column.place + if is_shifted { self.spill(row) } else { 0 };
        let Some(text) = row.get(place) else { return Ok(0) };
        let count = row.number(place, spelling)?.to_fraction().try_into().ok();
        count.filter(|&count| count <= most).ok_or_else(|| {
            let fault =
                Error::invalid(format!("{} under {column} is no count of walks", quoted(text)));
            row.fault(
                place,
                fault.advise("correct it, or name the columns that have those with {columns}"),
            )
        })
    }
}
