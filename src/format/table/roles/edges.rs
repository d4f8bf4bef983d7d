//! The roles in a list of transitions.

use std::collections::HashMap;

use super::Roles;
use super::ask::{self, Ask};
use crate::chain::builder::Options;
use crate::error::Result;
use crate::format::table::cells::GridRow;
use crate::format::table::declared::Role;
use crate::format::table::outline::frame::{Column, Frame};
use crate::format::table::spelling::{is_rest, roughly, whole_number};
use crate::format::table::times;
use crate::format::table::vocabulary::{self, Meaning, Meaning::*};
use crate::message::Message;

/// The source and the target, where the headings name them.
pub(in crate::format::table) fn headed_ends<'a>(frame: &Frame<'a>) -> Option<Roles<'a>> {
    let only = |meaning, name| match frame.headed(&[meaning])[..] {
        [only] => Some(only),
        ref several => {
            let plain = several.iter().find(|column| column.is_headed(name));
            let pairs_off =
                |own: &&Column| several.iter().all(|&other| frame.pair_off(**own, other));
            plain.or(several.iter().filter(pairs_off).find(|own| own.is_text())).copied()
        }
    };
    let partner = |end: Column| {
        let is_partner = |other: &&Column| vocabulary::are_partners(end.name(), other.name());
        frame.columns.iter().find(is_partner).copied().or_else(|| only(State, "state"))
    };
    let (from, to) = match (only(From, "from"), only(To, "to")) {
        (Some(from), Some(to)) => (from, to),
        (Some(from), None) if frame.headed(&[To]).is_empty() => (from, partner(from)?),
        (None, Some(to)) if frame.headed(&[From]).is_empty() => (partner(to)?, to),
        _ => return None,
    };
    Some(Roles::of([(Role::From, from), (Role::To, to)]))
}

/// The same by their places, in a table of two columns for states and one for a number.
pub(in crate::format::table) fn placed_ends<'a>(frame: &Frame<'a>) -> Option<Roles<'a>> {
    let mut columns = frame.past_index(3);
    let has_weight = columns.iter().any(|column| column.meaning.is_weight());
    // Beside a weight that is headed as such, any other columns that are headed are no states.
    columns.retain(|column| {
        !has_weight || matches!(column.meaning, From | To | State | Unknown | Index)
    });
    let (from, to) = match columns[..] {
        [from, to] if has_weight || (from.is_text() && to.is_text()) => (from, to),
        [from, to, last] if !has_weight && !last.is_text() && !last.meaning.is_end() => (from, to),
        _ => return None,
    };
    let may_be_state = |column: Column| {
        matches!(column.meaning, From | To | State | Unknown | Index) && column.may_be_names()
    };
    let is_reversed = from.meaning == To || to.meaning == From;
    let (from, to) = if is_reversed { (to, from) } else { (from, to) };
    let is_older_last =
        times::of_headings([from.name(), to.name()]).is_some_and(|two| two[1].value < two[0].value);
    (may_be_state(from) && may_be_state(to) && !is_older_last)
        .then(|| Roles::of([(Role::From, from), (Role::To, to)]))
}

/// The roles in a table that is known to be a list of edges.
pub(in crate::format::table) fn of<'a>(frame: &Frame<'a>, options: Options) -> Result<Roles<'a>> {
    let Some(ends) = headed_ends(frame).or_else(|| placed_ends(frame)) else {
        return Ask::new(frame, "no headings say which columns hold the source and the target")
            .roles("from=COLUMN,to=COLUMN,value=COLUMN", "with the heading or number of each")
            .refuse();
    };
    with_weights(frame, &ends, options)
}

/// The `ends` with the column of their weights, if there is one and no other is in doubt.
pub(super) fn with_weights<'a>(
    frame: &Frame<'a>,
    ends: &Roles<'a>,
    options: Options,
) -> Result<Roles<'a>> {
    let list = List { frame, ends, options };
    let actions = action_column(frame)
        .filter(|&own| options.check_for_choices().is_ok() && !frame.fixes([list.source()], own));
    let Some(weight) = list.weight()? else {
        if actions.is_some() {
            return Ok(ends.with(Role::Action, actions));
        }
        return list.check_unweighted().map(|()| ends.clone());
    };
    let roles = list.counts_behind(weight)?.map_or_else(
        || ends.with(Role::Value, [weight]),
        |counts| ends.with(Role::Count, [counts]),
    );
    let are_chances = list.sums_to_one(weight, None);
    // Actions only label the transitions of a chain if each state's chances sum to 1, and no action's do.
    let is_chain = |actions| {
        are_chances
            && weight.meaning != Count
            && !(options.normalize || options.substochastic)
            && !list.sums_to_one(weight, Some(actions))
    };
    if let Some(actions) = actions.filter(|&own| !is_chain(own)) {
        return Ok(roles.with(Role::Action, [actions]));
    } else if !are_chances {
        list.check_spares(&roles)?;
    }
    if roles.get(Role::Value).is_some() && !options.observed {
        list.check_heading(weight, are_chances)?;
    }
    Ok(roles)
}

/// Any other heading, such as `strategy`, more likely sets whole models apart.
pub(super) fn action_column<'a>(frame: &Frame<'a>) -> Option<Column<'a>> {
    let is_action = |column: &&Column| {
        ["action", "choice", "decision"].iter().any(|name| column.is_headed(name))
    };
    frame.columns.iter().find(is_action).copied()
}

struct List<'f, 'a> {
    frame: &'f Frame<'a>,
    ends: &'f Roles<'a>,
    options: Options,
}

impl<'a> List<'_, 'a> {
    /// The column of the states that the lines leave.
    fn source(&self) -> Option<Column<'a>> {
        self.ends.get(if self.options.transpose { Role::To } else { Role::From })
    }

    /// As the user would name a column of weights.
    fn with(&self, weight: Column<'a>) -> Roles<'a> {
        let are_counts = self.options.observed || (weight.meaning == Count && !self.options.rates);
        self.ends.with(if are_counts { Role::Count } else { Role::Value }, [weight])
    }

    fn weight(&self) -> Result<Option<Column<'a>>> {
        let preferred: &[&[Meaning]] = match self.options {
            Options { observed: true, .. } => &[&[Count], &[Value], &[Chance, Rate]],
            Options { rates: true, .. } => &[&[Rate], &[MeanTime], &[Value, Count, Chance]],
            _ => &[&[Chance], &[Rate, Count, Value], &[MeanTime]],
        };
        let mut tiers = preferred.iter().map(|meanings| self.frame.headed(meanings));
        match &tiers.find(|columns| !columns.is_empty()).unwrap_or_default()[..] {
            [] => Ok(self.placed_weight()),
            &[only] => Ok(Some(only)),
            several => Ask::among(self.frame, several, "weights", |own| self.with(own)).refuse(),
        }
    }

    /// Observed moves may come again and again, so a third column counts them only if none does.
    fn placed_weight(&self) -> Option<Column<'a>> {
        let [_, _, last] = self.frame.past_index(3)[..] else { return None };
        let may_count = || {
            !last.is_text()
                && !self.ends.are_repeated(self.frame)
                && !ask::is_flag(self.frame, last)
        };
        (last.meaning == Unknown && !self.ends.has(last) && (!self.options.observed || may_count()))
            .then_some(last)
    }

    /// For each source, and each of its texts in the column that sets lines `apart`.
    fn sums(&self, column: Column, apart: Option<Column>) -> HashMap<[&'a str; 2], f64> {
        let mut sums = HashMap::new();
        let keys = [self.source(), apart];
        for &row in &self.frame.body {
            let number = row.get(column.place).and_then(roughly);
            *sums.entry(keys.map(|key| text(row, key))).or_default() += number.unwrap_or(0.0);
        }
        sums
    }

    /// Then no line is one too many, whatever the other columns say.
    fn sums_to_one(&self, weight: Column, apart: Option<Column>) -> bool {
        let sums = self.sums(weight, apart);
        let all_near =
            |whole: f64| sums.values().all(|sum| *sum == 0.0 || (sum / whole - 1.0).abs() <= 0.02);
        (all_near(1.0) || all_near(100.0)) && !self.frame.cells(weight).any(is_rest)
    }

    /// The counts of which the `chances` are the rounded shares, and so the better of the two.
    fn counts_behind(&self, chances: Column<'a>) -> Result<Option<Column<'a>>> {
        if chances.meaning != Chance || self.options.rates || self.options.observed {
            return Ok(None);
        }
        for spare in self.ends.with(Role::Value, [chances]).spares(self.frame) {
            let is_headed = spare.meaning == Count;
            if !is_headed && (spare.meaning == Index || !self.frame.is_whole(spare)) {
                continue;
            }
            let is_source = self.are_shares(chances, spare);
            if is_source && is_headed {
                return Ok(Some(spare));
            } else if is_source || (is_headed && self.tells_apart(spare, false)) {
                return Ask::new(self.frame, format!("{spare} or {chances} may hold the weights"))
                    .roles(self.ends.with(Role::Count, [spare]), "for the counts")
                    .roles(self.with(chances), "for the chances")
                    .refuse();
            }
        }
        Ok(None)
    }

    /// Whether each chance is its count's share, to within a unit in its last place.
    fn are_shares(&self, chances: Column, counts: Column) -> bool {
        let totals = self.sums(counts, None);
        let is_percent = self.frame.cells(chances).any(|text| roughly(text) > Some(1.0));
        let columns = [self.source(), Some(chances), Some(counts)];
        self.frame.body.iter().all(|&row| {
            let [from, chance, count] = columns.map(|column| text(row, column));
            let places = chance.rsplit_once(['.', ',']).map_or("", |(_, places)| places);
            let unit = 0.1f64.powi(places.bytes().take_while(u8::is_ascii_digit).count() as i32);
            let unit =
                if is_percent || chance.ends_with('%') { unit / 100.0 } else { unit.min(0.1) };
            let whole = if is_percent { 100.0 } else { 1.0 };
            let share = roughly(count).unwrap_or(0.0) / totals[&[from, ""]].max(f64::MIN_POSITIVE);
            roughly(chance).is_some_and(|own| (own / whole - share).abs() <= 0.51 * unit + 1e-12)
        })
    }

    /// Whether a column differs between two lines of one source, or of one `edge`.
    fn tells_apart(&self, column: Column, edge: bool) -> bool {
        !self.frame.fixes(if edge { self.ends.keys() } else { [self.source(), None] }, column)
    }

    /// Lines that belong to different chains must not be added up.
    fn check_spares(&self, roles: &Roles<'a>) -> Result<()> {
        let named = roles.weight().map_or(roles.clone(), |weight| self.with(weight));
        let mut spares = roles.spares(self.frame);
        let chances = roles.get(Role::Value).filter(|own| own.meaning == Chance);
        let parts_chains = |spare| chances.is_some_and(|own| self.sums_to_one(own, Some(spare)));
        spares
            .retain(|&own| own.meaning != Index && (!own.meaning.is_number() || parts_chains(own)));
        spares.sort_by_key(|spare| (spare.meaning != Group, spare.meaning == Id));
        if let Some(&flag) = spares.iter().find(|&&spare| ask::is_flag(self.frame, spare)) {
            return ask::about_a_flag(self.frame, flag, &named);
        }
        let parts = spares
            .into_iter()
            .find(|&own| self.tells_apart(own, own.meaning != Group) || parts_chains(own));
        parts.map_or(Ok(()), |spare| {
            Ask::new(self.frame, format!("{spare} may set the lines of several chains apart"))
                .lines(spare)
                .roles(named, "to add them all up")
                .refuse()
        })
    }

    /// Without weights each line counts once, unless another column says otherwise.
    fn check_unweighted(&self) -> Result<()> {
        let Self { frame, ends, options } = *self;
        let mut spares = if options.observed { ends.spares(frame) } else { ends.others(frame) };
        spares.retain(|own| own.meaning != Index && !own.is_empty());
        let is_flag = |own: &&Column| {
            frame.varies(**own)
                && ask::is_flag(frame, **own)
                && (own.meaning != Group || !options.observed)
        };
        if let Some(&flag) = spares.iter().find(is_flag) {
            return ask::about_a_flag(frame, flag, ends);
        }
        for spare in spares {
            let may_count = || match spare.meaning {
                Unknown | Total => frame.is_whole(spare),
                // Counting by groups keeps the name of the column that was counted.
                Id => {
                    frame.is_whole(spare)
                        && ends.columns().all(|end| end.place < spare.place)
                        && !self.ends.are_repeated(self.frame)
                }
                _ => false,
            };
            if options.observed && spare.meaning == State {
                return Ask::new(frame, format!("{spare} may hold the states"))
                    .roles(ends, "if each line is a move")
                    .roles("id=COLUMN,time=COLUMN,state=COLUMN", "if it is an observation")
                    .refuse();
            } else if may_count() || !(options.observed || spare.is_text() || spare.meaning == Id) {
                let mut ask = Ask::new(frame, format!("{spare} may hold the weights"))
                    .roles(self.with(spare), "if it does");
                if matches!(spare.meaning, Time | Amount) {
                    ask = ask.roles(ends.with(Role::Mean, [spare]), "if it holds mean times");
                }
                return ask.roles(ends, "if each line counts once").refuse();
            }
        }
        if options.observed { Ok(()) } else { self.check_spares(ends) }
    }

    /// Rates and mean times are not taken for chances, nor the one for the other.
    fn check_heading(&self, weight: Column<'a>, are_chances: bool) -> Result<()> {
        let as_values = self.ends.with(Role::Value, [weight]);
        let [from, to] = self.ends.end_places();
        let loops = self.frame.body.iter().filter(|row| row.get(from) == row.get(to));
        let loops = || loops.clone().map(|&row| text(row, Some(weight)));
        let is_generator = || loops().any(|text| roughly(text).is_some_and(|own| own < 0.0));
        // A `roll_rate` is a chance, and shows it by staying put in a state that it can also leave.
        let stays =
            || loops().any(|text| whole_number(text).is_none_or(|own| (2..100).contains(&own)));
        let has_rest = || self.frame.cells(weight).any(is_rest);
        match weight.meaning {
            MeanTime => {
                Ask::new(self.frame, format!("{weight} is headed as mean times, not as rates"))
                    .roles(self.ends.with(Role::Mean, [weight]), "to take 1 over each as a rate")
                    .or(
                        Message::of("{rates} ").setting("columns", as_values),
                        "if they are rates already",
                    )
                    .refuse()
            }
            Rate if !(self.options.rates
                || is_generator()
                || ((are_chances || has_rest()) && stays())) =>
            {
                let instead = match self.options {
                    Options { substochastic: true, .. } => {
                        "in place of {substochastic} if they are"
                    }
                    Options { normalize: true, undirected: false, .. } => {
                        "in place of {normalize} if they are"
                    }
                    _ => "if they are",
                };
                Ask::new(self.frame, format!("the entries under {weight} are headed as rates"))
                    .or(Message::of("{rates}"), instead)
                    .roles(as_values, "if they belong to steps")
                    .refuse()
            }
            _ => Ok(()),
        }
    }
}

fn text<'a>(row: GridRow<'a>, column: Option<Column>) -> &'a str {
    column.and_then(|column| row.get(column.place)).unwrap_or("")
}
