//! A `.tra` file in either dialect, and the files that lie beside it.

use std::fs;
use std::path::{Path, PathBuf};

use super::checker::{Labels, UNNAMED, add_labels, add_reward, own_states};
use super::prism::{self, Section};
use super::{source, storm, text, values};
use crate::chain::Chain;
use crate::chain::builder::{Options, Warning};
use crate::error::Result;

/// Reads a `.tra` or `.pexp` file in either dialect, with its companions.
pub(super) fn read(
    text: &str,
    path: Option<&Path>,
    options: Options,
    warnings: &mut Vec<Warning>,
) -> Result<Chain> {
    let first = text::lines(text).find(|(_, line)| !line.starts_with('#'));
    let mut chain = match first.is_some_and(|(_, line)| line.starts_with(char::is_alphabetic)) {
        true => storm::read(text, options, warnings)?,
        false => prism::read(text, options, warnings)?,
    };
    let Some(path) = path.filter(|path| source::extension(path) != "pexp") else {
        return Ok(chain);
    };
    let endings = if source::is_gzip(path) { ["lab.gz", "lab"] } else { ["lab", "lab.gz"] };
    let candidates = endings.map(|ending| source::plain(path).with_extension(ending));
    if let Some(file) = candidates.iter().find(|file| file.is_file()) {
        let labels = labels(file, own_states(&chain)).map_err(|error| error.in_file(file))?;
        add_labels(&mut chain, labels);
    }
    // Rewards may never be asked for, so a bad file of them does not stop the work.
    for (file, name) in reward_files(path) {
        let added = values::reward(&file, None, &chain, warnings)
            .and_then(|(reward, own)| add_reward(&mut chain, &own.unwrap_or(name), reward));
        if let Err(error) = added {
            warnings.push(Warning::new(format!("left out {}", error.in_file(&file))));
        }
    }
    Ok(chain)
}

fn labels(file: &Path, states: usize) -> Result<Labels> {
    let text = text::decode(source::read(file)?)?;
    match text.trim_start().starts_with(storm::DECLARATION) {
        true => storm::labels(&text, states),
        false => prism::labels(Section::whole(&text), states),
    }
}

/// The reward files of `stem.tra`, such as `stem.srew`, `stem2.trew` and `stem.cost.trans.rew`,
/// each with the name that its own name suggests.
pub(super) fn reward_files(path: &Path) -> Vec<(PathBuf, String)> {
    const ENDINGS: [&str; 5] = [".srew", ".trew", ".state.rew", ".trans.rew", ".rew"];
    let plain = source::plain(path);
    let stem = plain.file_stem().unwrap_or_default().to_string_lossy();
    let folder = path.parent().filter(|folder| *folder != Path::new(""));
    let listed = fs::read_dir(folder.unwrap_or(Path::new("."))).into_iter().flatten().flatten();
    let companion = |entry: fs::DirEntry| {
        let file = entry.file_name().into_string().ok()?;
        let rest = file.strip_suffix(".gz").unwrap_or(&file).strip_prefix(&*stem)?;
        let middle = ENDINGS.iter().find_map(|ending| rest.strip_suffix(ending))?;
        let name = match middle.strip_prefix('.') {
            _ if middle.is_empty() => UNNAMED,
            Some(name) => name,
            None => text::integer(middle).map(|_| middle)?,
        };
        // `stem2.srew` is not ours if there is a `stem2.tra`.
        let mut longer_stems =
            (1..=middle.len()).filter(|&end| end == middle.len() || middle.as_bytes()[end] == b'.');
        let is_taken = longer_stems.any(|end| {
            let model = |ending| path.with_file_name(format!("{stem}{}{ending}", &middle[..end]));
            model(".tra").exists() || model(".tra.gz").exists()
        });
        let file = path.with_file_name(&file);
        (!is_taken && file.is_file()).then(|| (file, name.to_owned()))
    };
    let mut files: Vec<_> = listed.filter_map(companion).collect();
    files.sort();
    files.dedup_by_key(|(file, _)| source::plain(file));
    files
}
