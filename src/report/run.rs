//! One run of a request: what it has read, written and warned of.

use std::path::{Path, PathBuf};

use super::bounds::Bounds;
use super::filter::Filter;
use super::unit::Unit;
use super::what_if::WhatIf;
use crate::analysis::Question;
use crate::chain::Chain;
use crate::error::{Error, Result};
use crate::format::values::Part;
use crate::format::{Account, Declared, bytes_of, extension, is_picture};
use crate::host::{Event, Host, Output, STANDARD};
use crate::language::Parameters;
use crate::maze::Guest;
use crate::message::{Message, Remedy, Warning};
use crate::number::Quantity;
use crate::records::Estimate;

pub(super) struct Run {
    pub(super) host: Host,
    pub(super) read_as: Option<String>,
    pub(super) start_states: Option<Vec<String>>,
    pub(super) files: Vec<String>,
    pub(super) warnings: Vec<Warning>,
    /// The guests that the maze admits at once, if its file says.
    pub(super) capacity: Option<u32>,
    pub(super) unit: Unit,
    /// Whether a model's rules are to be followed for its rewards too.
    pub(super) wants_rewards: bool,
    /// Whether the command can answer for a decision process.
    pub(super) may_choose: bool,
    /// The process that the model is a chain of, with each state's choice.
    pub(super) followed: Option<(Chain, Vec<u32>)>,
    /// How sure the model's rates are, if they were fitted.
    pub(super) estimate: Option<Estimate>,
    /// The most by which taking a matrix as rates has changed an entry.
    pub(super) embedding_error: Option<Quantity>,
    /// The lines that are wanted of each table that has such columns.
    pub(super) filter: Filter,
    pub(super) what_if: WhatIf,
    /// Of the figures that are in a file, and not in the report.
    pub(super) bounds_of_files: Bounds,
    /// The files that it is going to write.
    outputs: Vec<PathBuf>,
}

/// A file that a request names, and what is to be written there.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Table(&'a Path),
    Picture(&'a Path),
    Maze(&'a Path),
}

impl Run {
    pub(super) fn new(host: &Host) -> Result<Self> {
        host.check_cancelled().map(|()| Self::on(host.clone().guarding_inputs()))
    }

    fn on(host: Host) -> Self {
        Self {
            host,
            read_as: None,
            start_states: None,
            files: Vec::new(),
            warnings: Vec::new(),
            capacity: None,
            unit: Unit::Steps,
            wants_rewards: false,
            may_choose: false,
            followed: None,
            estimate: None,
            embedding_error: None,
            filter: Filter::default(),
            what_if: WhatIf::default(),
            bounds_of_files: Bounds::default(),
            outputs: Vec::new(),
        }
    }

    /// A silent run on the same model, with other parameters.
    pub(super) fn at(&self, parameters: Parameters) -> Self {
        let silent = self.host.clone().on_event(|_| ());
        Self {
            filter: self.filter.clone(),
            what_if: self.what_if.at(parameters),
            ..Self::on(silent)
        }
    }

    /// Takes over what such a run has found out about the files, and the `warnings` of all of them.
    pub(super) fn adopt(&mut self, other: Self, mut warnings: Vec<Warning>) {
        let said = self.read_as.clone().unwrap_or_default();
        let parts = other.read_as.iter().flat_map(|line| line.split("; "));
        parts.filter(|part| !said.contains(part)).for_each(|part| self.took(part.to_owned()));
        (self.unit, self.filter) = (other.unit, other.filter);
        self.what_if.parameters = other.what_if.parameters;
        self.what_if.mentioned = other.what_if.mentioned;
        warnings.retain(|warning| !self.warnings.contains(warning));
        self.warn(warnings);
    }

    /// Once all files are read, refuses settings that none of them had a use for.
    pub(super) fn check_settings(&self) -> Result<()> {
        self.filter.check().and_then(|()| self.what_if.check())
    }

    /// Keeps those of some inputs that could be read only once.
    pub(super) fn keep_streams<'a>(
        &mut self,
        inputs: impl IntoIterator<Item = &'a Path>,
    ) -> Result<()> {
        for input in inputs {
            let is_kept = self.host.held(input).is_some() || self.host.file(input).is_some();
            if self.host.has(input) && !is_kept && self.host.length_on_disk(input).is_none() {
                self.host = self.host.clone().with_file(input, bytes_of(&self.host, input)?);
            }
        }
        Ok(())
    }

    pub(super) fn stage(&self, name: &str) {
        self.host.tell(Event::Stage(name));
    }

    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            self.host.tell(Event::Warning(&warning));
            self.warnings.push(warning);
        }
    }

    /// Adds to the line that says what was read.
    pub(super) fn took(&mut self, what: String) {
        self.read_as =
            Some(self.read_as.take().map_or(what.clone(), |line| format!("{line}; {what}")));
    }

    /// Names the starts of a walk: its states, or a guest's cells.
    pub(super) fn starts(&mut self, question: &Question, guest: Option<&Guest>) -> Result<()> {
        let states = question.starts()?.into_iter().map(|(state, _)| state);
        let mut states: Vec<_> =
            states.map(|state| guest.map_or(state, |guest| guest.cell_state(state))).collect();
        states.dedup();
        self.name_starts(question.chain, &states);
        Ok(())
    }

    /// Only the first hundred.
    pub(super) fn name_starts(&mut self, chain: &Chain, states: &[usize]) {
        let names = states.iter().take(100).map(|&state| chain.name(state).into_owned());
        self.start_states = Some(names.collect());
    }

    /// Reads a file, and passes on the reader's account after `prefix`.
    pub(super) fn read<T>(
        &mut self,
        prefix: &str,
        read: impl FnOnce(&Host, &mut Account) -> Result<T>,
    ) -> Result<T> {
        self.stage("reading");
        let mut account = Account::default();
        let contents = read(&self.host, &mut account).map_err(|error| account.explained(error))?;
        self.check_outputs()?;
        self.took(format!("{prefix}{account}"));
        self.capacity = self.capacity.or(account.capacity);
        self.estimate = account.estimate.take().or(self.estimate.take());
        self.filter.note(&account);
        self.warn(account.warnings);
        Ok(contents)
    }

    /// As [`Run::read`], for a file of values whose name may go on with `#SHEET`, with
    /// `#ROLE=HEADING,...`, or with both.
    pub(super) fn read_values<T>(
        &mut self,
        prefix: &str,
        name: &Path,
        read: impl FnOnce(&Host, &Path, &Part, &mut Account) -> Result<T>,
    ) -> Result<T> {
        let text = name.to_str().filter(|_| !self.host.has(name)).unwrap_or_default();
        let mut cuts =
            text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
        let (file, rest) = cuts.find(|(file, _)| self.host.has(file)).unwrap_or((name, None));
        let (sheet, columns) = match rest.map(|rest| rest.rsplit_once('#').unwrap_or(("", rest))) {
            Some((sheet, columns)) if columns.contains("value=") => (Some(sheet), Some(columns)),
            _ => (rest, None),
        };
        let part = Part {
            sheet: sheet.filter(|sheet| !sheet.is_empty()).map(str::to_owned),
            declared: Declared {
                columns: columns.map(str::to_owned),
                filter: self.filter.text.clone(),
                parameters: self.what_if.names(),
                ..Declared::default()
            },
        };
        self.read(prefix, |host, account| read(host, file, &part, account))
    }

    /// Refuses a bad name before the work, not after it. A stream that is named twice is kept.
    pub(super) fn prepare<'a>(
        &mut self,
        inputs: impl IntoIterator<Item = &'a Path>,
        outputs: impl IntoIterator<Item = Wanted<'a>>,
    ) -> Result<()> {
        let inputs: Vec<_> = inputs.into_iter().filter(|input| self.host.has(input)).collect();
        let outputs = outputs.into_iter().map(|wanted| self.checked(wanted));
        self.outputs = outputs.collect::<Result<_>>()?;
        self.check_outputs()?;
        let repeated = (0..inputs.len()).filter(|&at| inputs[..at].contains(&inputs[at]));
        self.keep_streams(repeated.map(|at| inputs[at]))
    }

    /// The host refuses such outputs when they are written, but by then the work is done.
    fn check_outputs(&self) -> Result<()> {
        self.host.check_outputs(&self.outputs.iter().map(PathBuf::as_path).collect::<Vec<_>>())
    }

    fn checked(&self, wanted: Wanted) -> Result<PathBuf> {
        let (Wanted::Table(file) | Wanted::Picture(file) | Wanted::Maze(file)) = wanted;
        let fault = match wanted {
            _ if file == Path::new(STANDARD) => "standard output holds the report; name a file",
            // Under a name such as `table.xlsx`, CSV would be a file that nothing opens.
            Wanted::Table(_) if !["", "csv", "txt"].contains(&&*extension(file)) => {
                "tables are written as CSV; name it .csv"
            }
            Wanted::Picture(_) if !cfg!(feature = "plot") => "this build draws no pictures",
            Wanted::Picture(_) if !is_picture(file) => "end a picture's name in .png or .svg",
            _ if !self.host.has_folder_for(file) => "there is no such folder; create it first",
            _ => return Ok(file.to_owned()),
        };
        Err(Error::invalid(fault).in_file(file))
    }

    /// Writes all of a request's files, or none.
    pub(super) fn write(&mut self, outputs: Vec<Output>) -> Result<()> {
        self.check_settings()?;
        self.stage("writing");
        let paths = outputs.iter().map(|output| &output.path).filter(|path| !self.host.keeps(path));
        self.files.extend(paths.map(|path| path.display().to_string()));
        self.host.write(outputs)
    }
}

/// What a picture's title calls a file.
pub(super) fn short_name(host: &Host, file: &Path) -> String {
    let name = host.shown(file).file_name().map_or(file, Path::new);
    name.display().to_string()
}

/// Fails if one of these settings was given, since it would have no effect.
pub(super) fn refuse(settings: &[(&'static str, bool)], applies_to: &'static str) -> Result<()> {
    let Some(&(name, _)) = settings.iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
    Err(Error::usage(named(name).and(" applies to ").then(applies_to)))
}

/// A message that begins with a setting.
pub(super) fn named(setting: &'static str) -> Message {
    Message::default().naming(Remedy::Setting(setting))
}

/// All that the texts of a setting stand for, each of which may be a list.
pub(super) fn each<T>(texts: &[String], list: impl Fn(&str) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let lists = texts.iter().map(|text| list(text)).collect::<Result<Vec<_>>>()?;
    Ok(lists.into_iter().flatten().collect())
}
