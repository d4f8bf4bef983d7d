//! From a path or a stream to a model.

use std::io::Read;
use std::path::Path;

use super::{
    Format, csv, detect, drn, matrix_market, maze, source, table, text, tra, values, xlsx,
};
use crate::chain::builder::{Options, Warning};
use crate::chain::{Chain, Reward};
use crate::error::{Error, Result};
use crate::maze::{Guest, Maze, Route, Rule};
use crate::number::Number;

/// What a file describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Model {
    /// A Markov chain, with whatever labels, initial states and rewards came with it.
    Chain(Chain),
    /// A maze, from a drawing or a design.
    Maze(Maze),
}

impl Model {
    /// The Markov chain that the model stands for. A maze's is that of a [`Guest`] who follows
    /// the original rule from the entrance to the exit.
    ///
    /// # Errors
    /// If a maze has no entrance or no exit.
    pub fn into_chain(self) -> Result<Chain> {
        match self {
            Self::Chain(chain) => Ok(chain),
            Self::Maze(maze) => {
                Guest::new(&maze, Rule::default(), &Route::new()).map(Guest::into_chain)
            }
        }
    }
}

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
    sheet: Option<String>,
    options: Options,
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
        self.sheet = Some(sheet.into());
        self
    }

    /// See [`ChainBuilder::transpose`](crate::ChainBuilder::transpose).
    #[must_use]
    pub fn transpose(mut self, transpose: bool) -> Self {
        self.options.transpose = transpose;
        self
    }

    /// See [`ChainBuilder::normalize`](crate::ChainBuilder::normalize).
    #[must_use]
    pub fn normalize(mut self, normalize: bool) -> Self {
        self.options.normalize = normalize;
        self
    }

    /// See [`ChainBuilder::substochastic`](crate::ChainBuilder::substochastic).
    #[must_use]
    pub fn substochastic(mut self, substochastic: bool) -> Self {
        self.options.substochastic = substochastic;
        self
    }

    /// Reads a file, and for a `.tra` file the labels and rewards beside it.
    ///
    /// # Errors
    /// If the file cannot be read, is past a limit, is no valid model, or can be read in two ways.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<(Model, Vec<Warning>)> {
        let path = path.as_ref();
        let read = source::read(path).and_then(|bytes| self.parse(bytes, Some(path)));
        read.map_err(|error| error.in_file(path))
    }

    /// Reads a stream, such as standard input or a slice of bytes, to its end.
    ///
    /// # Errors
    /// As [`Reader::read`].
    pub fn read_from(&self, stream: impl Read) -> Result<(Model, Vec<Warning>)> {
        self.parse(source::read_stream(stream)?, None)
    }

    /// Reads rewards for `chain`: a table `state,value` or `from,to,value`, PRISM's `.srew` or
    /// `.trew`, or Storm's `.rew`. In a table, a label stands for each of its states. Of the
    /// reader's options, only the sheet applies.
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
        let (path, mut warnings) = (path.as_ref(), Vec::new());
        let read = values::reward(path, self.sheet.as_deref(), chain, &mut warnings);
        Ok((read.map_err(|error| error.in_file(path))?.0, warnings))
    }

    /// Reads a table `state,weight` of starts. The weights need not sum to 1, and zeros are left
    /// out. Of the reader's options, only the sheet applies.
    ///
    /// # Errors
    /// If the file cannot be read, is malformed, lists a state twice or one that the chain lacks,
    /// or has a negative weight or no positive one.
    #[allow(clippy::type_complexity, reason = "a list and its warnings, as from the other methods")]
    pub fn read_starts(
        &self,
        path: impl AsRef<Path>,
        chain: &Chain,
    ) -> Result<(Vec<(usize, Number)>, Vec<Warning>)> {
        let (path, mut warnings) = (path.as_ref(), Vec::new());
        let read = values::starts(path, self.sheet.as_deref(), chain, &mut warnings);
        Ok((read.map_err(|error| error.in_file(path))?, warnings))
    }

    fn parse(&self, bytes: Vec<u8>, path: Option<&Path>) -> Result<(Model, Vec<Warning>)> {
        let mut warnings = Vec::new();
        let model = self.model(bytes, path, &mut warnings)?;
        Ok((model, warnings))
    }

    fn model(
        &self,
        bytes: Vec<u8>,
        path: Option<&Path>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Model> {
        let Self { format, ref sheet, options } = *self;
        let extension = path.map(source::extension).unwrap_or_default();
        detect::refuse_foreign(&bytes)?;
        maze::refuse_park(&bytes, &extension)?;
        if bytes.starts_with(source::ZIP) {
            return match format.unwrap_or(Format::Table) {
                layout @ (Format::Table | Format::Matrix | Format::Edges) => {
                    xlsx::read(&bytes, (sheet.as_deref(), "--sheet"), warnings, |grid, warnings| {
                        table::chain(grid, layout, options, warnings)
                    })
                    .map(Model::Chain)
                }
                other => Err(Error::invalid(format!("this is a workbook; drop --format {other}"))),
            };
        }
        if sheet.is_some() {
            return Err(Error::invalid("--sheet applies only to an .xlsx workbook; leave it out"));
        }
        let is_named_design = matches!(format, Some(Format::Td4 | Format::Td6 | Format::Td7));
        if is_named_design || maze::is_design(&bytes, &extension) {
            return match format.filter(|format| !format.is_for_mazes()) {
                None => maze::read_design(&bytes, warnings).map(Model::Maze),
                Some(other) => {
                    Err(Error::invalid(format!("this is a track design; drop --format {other}")))
                }
            };
        }
        // These are the largest files, and need no decoding.
        if matches!(format, None | Some(Format::MatrixMarket)) && matrix_market::is_plain(&bytes) {
            return matrix_market::read(&bytes, options, warnings).map(Model::Chain);
        }
        let text = text::decode(bytes)?;
        if text.trim_start().is_empty() {
            return Err(Error::invalid(
                "it is empty; give a maze, a matrix or a list of transitions",
            ));
        }
        let chain = match format.unwrap_or_else(|| detect::format(&text, &extension)) {
            layout @ (Format::Table | Format::Matrix | Format::Edges) => {
                table::chain(&csv::grid(&text)?, layout, options, warnings)
            }
            Format::MatrixMarket => matrix_market::read(text.as_bytes(), options, warnings),
            Format::Prism | Format::Storm => tra::read(&text, path, options, warnings),
            Format::Drn => drn::read(&text, options, warnings),
            Format::Dot => Err(Error::invalid(
                "Graphviz DOT is written but not read; give the table that it was drawn from",
            )),
            Format::Drawing | Format::Td4 | Format::Td6 | Format::Td7 => {
                return maze::read_drawing(&text, warnings).map(Model::Maze);
            }
        };
        chain.map(Model::Chain)
    }
}
