//! MODEL: the flags that say which chain or maze a command is about.

use std::io;
use std::path::{Path, PathBuf};

use hedgewalk::format::{self, Format, Reader};
use hedgewalk::maze::{Corridor, Guest, Inlets, Maze, Route, Rule};
use hedgewalk::{Chain, Warning};

use super::{Failure, Outcome, console, count};

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// A maze (a drawing, .td4, .td6, .td7) or a chain (CSV, .xlsx, Matrix Market, PRISM, Storm,
    /// DRN); - for standard input. Or give --corridor
    #[arg(value_name = "MODEL", required_unless_present = "corridor", conflicts_with = "corridor")]
    #[arg(help_heading = None::<&str>)]
    file: Option<PathBuf>,

    /// The file's format, where its content does not tell: matrix, edges, mtx, prism, storm, drn,
    /// maze, td6
    #[arg(long)]
    format: Option<Format>,

    /// The workbook's sheet, by name or by number from 1
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The columns sum to 1, not the rows
    #[arg(long)]
    transpose: bool,

    /// The entries are counts or weights: divide each row by its sum
    #[arg(long, conflicts_with = "substochastic")]
    normalize: bool,

    /// What a row lacks of 1 leads to a state named exit
    #[arg(long)]
    substochastic: bool,

    /// The corridor with N repeats of the inlet pattern
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    corridor: Option<String>,

    /// The corridor's inlets, one cell each: a list of left, right, both, none [default: left]
    #[arg(long, value_name = "PATTERN")]
    inlets: Option<String>,

    /// How guests choose their way: rct2 or openrct2 [default: rct2]
    #[arg(long)]
    rule: Option<Rule>,
}

/// What the flags describe.
pub enum Model {
    Corridor(Corridor, Rule),
    Maze(Maze, Rule),
    Chain(Chain),
}

impl ModelArgs {
    pub fn load(&self) -> Outcome<Model> {
        match &self.file {
            Some(file) => self.read(file),
            None => self.corridor(),
        }
    }

    /// The guest of a maze that these flags named. Says which openings it uses.
    pub fn guest(&self, maze: &Maze, rule: Rule, route: &Route) -> Outcome<Guest> {
        let guest = Guest::new(maze, rule, route).map_err(|error| match &self.file {
            Some(file) => error.in_file(shown_name(file)),
            None => error,
        })?;
        tell_all(guest.note());
        Ok(guest)
    }

    pub fn refuse_rule(&self, applies_to: &str) -> Outcome {
        refuse(&[("--rule", self.rule.is_some())], applies_to)
    }

    fn for_chains(&self) -> [(&str, bool); 4] {
        [
            ("--sheet", self.sheet.is_some()),
            ("--transpose", self.transpose),
            ("--normalize", self.normalize),
            ("--substochastic", self.substochastic),
        ]
    }

    fn corridor(&self) -> Outcome<Model> {
        refuse(&[("--format", self.format.is_some())], "a file, not to a corridor")?;
        refuse(&self.for_chains(), "a file that holds a chain, not to a corridor")?;
        let n = count::length("--corridor", self.corridor.as_deref().unwrap_or_default())?;
        let corridor = Corridor::with_inlets(n, inlets(self.inlets.as_deref())?)?;
        Ok(Model::Corridor(corridor, self.rule.unwrap_or_default()))
    }

    fn read(&self, file: &Path) -> Outcome<Model> {
        refuse(&[("--inlets", self.inlets.is_some())], "--corridor, not to a file")?;
        let mut reader = Reader::new()
            .transpose(self.transpose)
            .normalize(self.normalize)
            .substochastic(self.substochastic);
        if let Some(format) = self.format {
            reader = reader.format(format);
        }
        if let Some(sheet) = &self.sheet {
            reader = reader.sheet(sheet);
        }
        let (model, warnings) = console::with_progress("reading", |_| match file.to_str() {
            Some("-") => reader.read_from(io::stdin()).map_err(|e| e.in_file(shown_name(file))),
            _ => reader.read(file),
        })?;
        let model = if let format::Model::Maze(maze) = model {
            refuse(&self.for_chains(), "a file that holds a chain, not to a maze")?;
            Model::Maze(maze, self.rule.unwrap_or_default())
        } else {
            self.refuse_rule("a maze or a corridor, not to a chain")?;
            Model::Chain(model.into_chain()?)
        };
        tell_all(&warnings);
        Ok(model)
    }
}

impl Model {
    /// The maze, which `purpose` cannot do without.
    pub fn into_maze(self, purpose: &str) -> Outcome<(Maze, Rule)> {
        match self {
            Self::Corridor(corridor, rule) => Ok((corridor.maze()?, rule)),
            Self::Maze(maze, rule) => Ok((maze, rule)),
            Self::Chain(_) => Err(Failure::Input(format!(
                "{purpose} needs a maze, but this is a chain; give a drawing, a design or --corridor"
            ))),
        }
    }

    pub fn mirrored(self) -> Outcome<Self> {
        match self {
            Self::Corridor(corridor, rule) => Ok(Self::Corridor(corridor.mirrored(), rule)),
            Self::Maze(maze, rule) => Ok(Self::Maze(maze.mirrored(), rule)),
            Self::Chain(_) => Err(only_for_mazes("--mirror")),
        }
    }
}

/// Reads a file of values, named `FILE` or `FILE#SHEET`, and passes on the reader's remarks.
pub fn read_beside<T>(
    name: &Path,
    read: impl FnOnce(&Reader, &Path) -> hedgewalk::Result<(T, Vec<Warning>)>,
) -> Outcome<T> {
    let text = name.to_str().filter(|_| !name.exists()).unwrap_or_default();
    let mut cuts = text.match_indices('#').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    let (values, warnings) = match cuts.find(|(file, _)| file.is_file()) {
        Some((file, sheet)) => read(&Reader::new().sheet(sheet), file)?,
        None => read(&Reader::new(), name)?,
    };
    tell_all(&warnings);
    Ok(values)
}

fn shown_name(file: &Path) -> &Path {
    if file == Path::new("-") { Path::new("standard input") } else { file }
}

pub fn only_for_mazes(flag: &str) -> Failure {
    Failure::Usage(format!("{flag} applies to a maze or a corridor, not to a chain"))
}

/// Fails if one of these flags was given, since it would have no effect.
pub fn refuse(flags: &[(&str, bool)], applies_to: &str) -> Outcome {
    match flags.iter().find(|(_, given)| *given) {
        Some((flag, _)) => Err(Failure::Usage(format!("{flag} applies to {applies_to}"))),
        None => Ok(()),
    }
}

pub fn tell_all<'a>(warnings: impl IntoIterator<Item = &'a Warning>) {
    for warning in warnings {
        console::tell(if warning.is_note() { "note" } else { "warning" }, warning);
    }
}

/// The value of `--inlets`. A wrong one is bad input, not bad usage.
pub fn inlets(pattern: Option<&str>) -> Outcome<Inlets> {
    Ok(pattern.map(str::parse).transpose()?.unwrap_or_default())
}
