//! From a path or a stream to a model.

use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

use super::kind::Source;
use super::table::Form;
use super::template::CHANGES_WITH_TIME;
use super::values::Part;
use super::{
    Account, Description, Format, Model, Records, file, held, maze, parameters, table, values,
};
use crate::chain::builder::{Options, weight_setters};
use crate::chain::{Chain, Reward};
use crate::error::{Error, Result};
use crate::host::{Host, InMemoryTable};
use crate::language::syntax::Definitions;
use crate::language::{Formulas, Parameters, Setting, Settings};
use crate::message::Warning;

/// Reads a model in any [`Format`], gzipped or not.
///
/// Rows are checked as by a [`ChainBuilder`](crate::ChainBuilder), whose options it shares. They
/// have no effect on a maze.
///
/// ```
/// use hedgewalk::format::Reader;
///
/// let counts = "from;to;count\nwell;well;18\nwell;ill;2\n";
/// let (model, warnings) = Reader::new().normalize(true).read_from(counts.as_bytes())?;
/// assert_eq!(model.into_chain()?.name(1), "ill");
/// assert!(warnings.is_empty());
/// # Ok::<(), hedgewalk::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    format: Option<Format>,
    part: Part,
    ride: Option<String>,
    style: maze::Style,
    options: Options,
    values: Option<String>,
}

impl Reader {
    /// A reader that tells the format by the content, and takes rows to sum to 1.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this format, whatever the content suggests.
    #[must_use]
    pub fn format(mut self, format: Format) -> Self {
        self.format = Some(format);
        self
    }

    /// Reads this sheet of a workbook, given by its name or its number from 1.
    #[must_use]
    pub fn sheet(mut self, sheet: impl Into<String>) -> Self {
        self.part.sheet = Some(sheet.into());
        self
    }

    weight_setters!();

    /// Each listed edge runs both ways, and each row is divided by its sum unless it holds rates.
    #[must_use]
    pub fn undirected(mut self, undirected: bool) -> Self {
        self.options.undirected = undirected;
        self
    }

    /// Whether the file holds observations: a log of `id,time,state`, walks, or counts of moves. The
    /// chain is then the likeliest one to have made them.
    ///
    /// ```
    /// let log = "id,time,state\nann,1,in\nann,2,in\nann,3,out\n";
    /// let (model, _) = hedgewalk::format::Reader::new().observed(true).read_from(log.as_bytes())?;
    /// assert_eq!(model.into_chain()?.transitions(0).last().unwrap().1.to_string(), "0.5");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    #[must_use]
    pub fn observed(mut self, observed: bool) -> Self {
        self.options.observed = observed;
        self
    }

    /// Says what a table's columns hold, as in `from=old,to=new,count=n`, so that nothing is guessed
    /// and the others are ignored. A column without a heading goes by its position from 1.
    ///
    /// ```
    /// use hedgewalk::format::Reader;
    ///
    /// let table = "arm,now,was,cases\nold,ill,well,9\nnew,well,well,3\nnew,ill,well,1\n";
    /// let reader = Reader::new().columns("from=was,to=now,count=cases").filter("arm=new");
    /// let chain = reader.read_from(table.as_bytes())?.0.into_chain()?;
    /// assert_eq!(chain.transitions(0).last().unwrap().1.to_string(), "0.25");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    #[must_use]
    pub fn columns(mut self, roles: impl Into<String>) -> Self {
        self.part.declared.columns = Some(roles.into());
        self
    }

    /// Keeps only the lines of a table that have these values, as in `arm=new,sex=f`.
    #[must_use]
    pub fn filter(mut self, values: impl Into<String>) -> Self {
        self.part.declared.filter = Some(values.into());
        self
    }

    /// Reads a log's dates in this format of `strftime`, such as `%m/%d/%Y`.
    #[must_use]
    pub fn dates(mut self, format: impl Into<String>) -> Self {
        self.part.declared.dates = Some(format.into());
        self
    }

    /// Takes just these words, which commas part, to say that nothing was observed.
    #[must_use]
    pub fn missing(mut self, words: impl Into<String>) -> Self {
        self.part.declared.missing = Some(words.into());
        self
    }

    /// Says what the lines of a log are. The file is then [observed](Reader::observed).
    #[must_use]
    pub fn records(mut self, records: Records) -> Self {
        self.part.declared.records = Some(records);
        self.observed(true)
    }

    /// Gives values to the names in a table's formulas, or to the constants of a model in the PRISM
    /// language, as in `n=200,p=1/3`.
    ///
    /// ```
    /// use hedgewalk::{Question, format::Reader};
    ///
    /// let rules = "dtmc const n;
    ///     module coin  run : [0..n];  [] run<n -> 1/2 : (run'=run+1) + 1/2 : (run'=0);  endmodule";
    /// let chain = Reader::new().set("n=10").read_from(rules.as_bytes())?.0.into_chain()?;
    /// let answer = Question::new(&chain).to(chain.select("run=n")?).exact().solve()?;
    /// assert_eq!(answer.expected_steps().to_string(), "2046");
    /// # Ok::<(), hedgewalk::Error>(())
    /// ```
    #[must_use]
    pub fn set(mut self, values: impl Into<String>) -> Self {
        self.values =
            Some(self.values.into_iter().chain([values.into()]).collect::<Vec<_>>().join(","));
        self
    }

    /// Reads this maze of a saved park, given by its number or by its name in any letter case.
    #[must_use]
    pub fn ride(mut self, ride: impl Into<String>) -> Self {
        self.ride = Some(ride.into());
        self
    }

    /// Reads a drawing in which this character is hedge.
    #[must_use]
    pub fn wall(mut self, wall: char) -> Self {
        self.style.wall = Some(wall);
        self
    }

    /// Reads a drawing whose cells are this many characters wide, not counting any thin wall.
    #[must_use]
    pub fn cell_width(mut self, width: usize) -> Self {
        self.style.cell_width = Some(width);
        self
    }

    /// Reads a file, and for a `.tra` file the labels and rewards beside it.
    ///
    /// # Errors
    /// If the file cannot be read, is past a limit, is no valid model, or can be read in two ways.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<(Model, Vec<Warning>)> {
        let path = path.as_ref();
        self.model(Some(path), |reader, account| {
            reader.description_in(&Host::disk(), path, account)
        })
    }

    /// Reads a stream, such as standard input or a slice of bytes, to its end.
    ///
    /// # Errors
    /// As [`Reader::read`].
    pub fn read_from(&self, stream: impl Read) -> Result<(Model, Vec<Warning>)> {
        self.model(None, |reader, account| {
            let bytes = file::read_stream(stream, account)?;
            let description = reader.source(&Host::disk(), None)?.read(bytes, account)?;
            reader.checked(description, account)
        })
    }

    /// Reads rewards for `chain`: a table `state,value` or `from,to,value`, PRISM's `.srew` or
    /// `.trew`, or Storm's `.rew`. In a table, a label stands for each of its states. Of the
    /// reader's options, only the sheet, the columns, the filter and what is set apply.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("costs.csv");
    /// let chain = hedgewalk::Chain::from_edges([("ill", "ill", 0.5), ("ill", "well", 0.5)])?;
    /// std::fs::write(&path, "state;cost\nill;12,50\n")?;
    /// let (costs, warnings) = hedgewalk::format::Reader::new().read_reward(&path, &chain)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be read, is malformed, lists something twice, or names a state or a
    /// transition that the chain lacks.
    pub fn read_reward(
        &self,
        path: impl AsRef<Path>,
        chain: &Chain,
    ) -> Result<(Reward, Vec<Warning>)> {
        let parameters = self.parameters()?;
        let Self { part, .. } = self.clone().knowing(parameters.name_set(), None);
        accounted(|account| {
            let template =
                values::reward(&Host::disk(), path.as_ref(), &part, chain, account)?.values;
            let values = Formulas::new(&Definitions::default(), &parameters)?;
            let compiled = template.compile(&values)?;
            match compiled.iter().any(|formula| formula.changes_with_time) {
                true => Err(Error::invalid(CHANGES_WITH_TIME)),
                false => template.reward(&compiled, &values, 0),
            }
        })
    }

    fn parameters(&self) -> Result<Parameters> {
        let settings = self.values.as_deref().map(Setting::parse).transpose()?.unwrap_or_default();
        let lookups = parameters::lookups(&Host::disk());
        Ok(Parameters { settings: Setting::single(settings)?, lookups, ..Parameters::default() })
    }

    /// For a table whose formulas may use these names.
    pub(crate) fn knowing(mut self, names: BTreeSet<String>, file: Option<&Path>) -> Self {
        self.part.declared.parameters = names;
        self.part.declared.file = file.map(Path::to_owned);
        self
    }

    /// What `describe` finds, with the values that have been set.
    fn model(
        &self,
        file: Option<&Path>,
        describe: impl FnOnce(&Self, &mut Account) -> Result<Description>,
    ) -> Result<(Model, Vec<Warning>)> {
        let parameters = self.parameters()?;
        let reader = self.clone().knowing(parameters.name_set(), file);
        accounted(|account| match describe(&reader, account)? {
            Description::Rules(rules) => {
                let settings = Settings {
                    parameters,
                    normalizes: self.options.normalize,
                    skips_rewards: false,
                };
                let (chain, warning) = rules.chain(&settings, &Host::disk())?;
                account.warnings.extend(warning);
                chain.without_choices().map(Model::Chain)
            }
            Description::Template(template) => {
                parameters.check_used(template.names())?;
                let compiled = template
                    .compile(&Formulas::new(&Definitions::default(), &parameters)?.into())?;
                match compiled.changes_with_time() {
                    true => Err(Error::invalid(CHANGES_WITH_TIME)),
                    false => compiled.chain(0, account)?.without_choices().map(Model::Chain),
                }
            }
            Description::Chain(chain) => {
                parameters.check_used(BTreeSet::new())?;
                chain.without_choices().map(Model::Chain)
            }
            Description::Maze(maze) => {
                parameters.check_used(BTreeSet::new()).map(|()| Model::Maze(maze))
            }
        })
    }

    pub(crate) fn description_in(
        &self,
        host: &Host,
        path: &Path,
        account: &mut Account,
    ) -> Result<Description> {
        let model = match host.held(path) {
            Some(table) => self.in_memory(table, account).map(Description::Chain),
            None => file::read(host, path, account)
                .and_then(|bytes| self.source(host, Some(path))?.read(bytes, account)),
        };
        model
            .and_then(|model| self.checked(model, account))
            .map_err(|error| error.in_file(host.shown(path)))
    }

    /// The settings about a table that have no setter of their own.
    pub(crate) fn declared(&mut self) -> &mut table::Declared {
        &mut self.part.declared
    }

    /// The options with all that they imply, unless some settings contradict each other.
    fn options(&self) -> Result<Options> {
        let Options { normalize, observed, rates, substochastic, undirected, .. } = self.options;
        if observed && rates {
            return Err(Error::usage(
                "{observed} fits the chances of a step, not {rates}: states seen at intervals hide \
                 the jumps between them; leave out {rates}, since {records=events} and {records=visits} give rates by themselves",
            ));
        } else if observed && (substochastic || undirected) {
            return Err(Error::usage(
                "{observed} counts the moves as they were seen; leave out {substochastic} and {undirected}",
            ));
        }
        if !observed && (self.part.declared.dates.is_some() || self.part.declared.missing.is_some())
        {
            return Err(Error::usage(
                "{dates} and {missing} apply to observations; add {observed}",
            ));
        } else if self.part.declared.columns.is_some()
            && !matches!(self.format, None | Some(Format::Table | Format::Edges))
        {
            return Err(Error::usage("{columns} applies to a list; leave out {format}"));
        }
        Ok(Options { normalize: normalize || observed || (undirected && !rates), ..self.options })
    }

    /// Holds an observed chain to being counts. A table with formulas is no chain yet.
    fn checked(&self, model: Description, account: &mut Account) -> Result<Description> {
        if let Some(template) = account.template.take() {
            return Ok(Description::Template(template.into()));
        }
        if self.part.declared.records.is_some_and(Records::give_rates) {
            return account.estimate.as_ref().map(|_| model).ok_or_else(|| {
                Error::invalid("rates take a log with a time and a state on each line; name those with {columns}, as in id=A,time=B,state=C")
            });
        }
        if let Description::Chain(chain) = &model
            && self.options.observed
        {
            table::check_counts(chain, account)?;
        }
        Ok(model)
    }

    fn in_memory(&self, table: &InMemoryTable, account: &mut Account) -> Result<Chain> {
        let options = self.options()?;
        if self.part.sheet.is_some() || self.ride.is_some() || self.style.is_given() {
            return Err(Error::usage("{sheet}, {ride}, {wall} and {cell_width} apply to a file"));
        }
        match (table, self.format.unwrap_or(Format::Table).table_form()) {
            (
                InMemoryTable::Matrix { count, rows, columns, values },
                Some(form @ (Form::Either | Form::Matrix)),
            ) => {
                self.part.declared.refuse_columns()?;
                let options = Options { may_ask: form != Form::Matrix, ..options };
                held::matrix(*count, [rows, columns], values, options, account)
            }
            (
                InMemoryTable::Chain { names, choices, rows, columns, values, labels, rewards },
                Some(_),
            ) => {
                self.part.declared.refuse_columns()?;
                let mut chain =
                    held::chain(names, choices, [rows, columns], values, options, account)?;
                chain.labels.extend_from_slice(labels);
                for (name, values) in rewards {
                    chain.rewards.push((name.clone(), held::reward(&chain, values)?));
                }
                Ok(chain)
            }
            (InMemoryTable::Table { headings, columns }, Some(form)) => {
                let grid = held::grid(headings, columns)?;
                table::chain(grid, form, options, &self.part.declared, account)
            }
            _ => Err(Error::usage("it is not in that format; leave out {format}")),
        }
    }

    /// All that a format needs besides the bytes, unless some settings contradict each other.
    fn source<'a>(&'a self, host: &'a Host, path: Option<&'a Path>) -> Result<Source<'a>> {
        let options = self.options()?;
        let mut format = self.format;
        if self.style.is_given() && *format.get_or_insert(Format::Drawing) != Format::Drawing {
            return Err(Error::usage(
                "{wall} and {cell_width} apply to a drawing; leave out {format}",
            ));
        } else if !(1..=1000).contains(&self.style.cell_width.unwrap_or(1)) {
            return Err(Error::limit("{cell_width} must be from 1 to the limit of 1,000"));
        }
        Ok(Source {
            host,
            path,
            extension: path.map(file::extension).unwrap_or_default(),
            format,
            sheet: self.part.sheet.as_deref(),
            ride: self.ride.as_deref(),
            declared: &self.part.declared,
            style: self.style,
            options,
        })
    }
}

fn accounted<T>(read: impl FnOnce(&mut Account) -> Result<T>) -> Result<(T, Vec<Warning>)> {
    let mut account = Account::default();
    let contents = read(&mut account)?;
    match account.unmatched.pop() {
        Some((_, fault)) => Err(Error::invalid(fault)),
        None => Ok((contents, account.warnings)),
    }
}
