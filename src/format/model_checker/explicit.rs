//! A `.tra` file in either dialect, and the files that lie beside it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use super::model::{self, Half, Labels, own_states};
use super::prism::{self, Section};
use super::storm;
use crate::chain::builder::Options;
use crate::chain::{Chain, Names, Reward};
use crate::error::{Error, Result};
use crate::format::probabilities::Decimals;
use crate::format::values::{self, Part};
use crate::format::{Account, file, words};
use crate::host::Host;
use crate::message::Warning;
use crate::number::Number;

/// The extensions of files of rewards.
const EXPLICIT: [&str; 3] = ["srew", "trew", "rew"];

/// Reads a `.tra` or `.pexp` file in either dialect, with the companions of its `path`.
pub(in crate::format) fn read(
    text: &str,
    host: &Host,
    path: Option<&Path>,
    options: Options,
    account: &mut Account,
) -> Result<Chain> {
    // Storm's files have a type, which may have been cut off, where PRISM's have counts.
    let mut lines = Section::whole(text).content().map(|(_, line)| line).take(3);
    let is_storms = lines.next().is_some_and(|first| {
        let is_transition = |line: &str| line.split_ascii_whitespace().count() == 3;
        first.starts_with(char::is_alphabetic) || (is_transition(first) && lines.all(is_transition))
    });
    let mut chain = if is_storms { storm::read } else { prism::read }(text, options, account)?;
    if let Some(path) = path.filter(|path| file::extension(path) != "pexp") {
        let endings = if file::is_gzip(path) { ["lab.gz", "lab"] } else { ["lab", "lab.gz"] };
        let candidates = endings.map(|ending| file::plain(path).with_extension(ending));
        if let Some(beside) = candidates.iter().find(|beside| host.has(beside)) {
            let labels = labels(host, beside, own_states(&chain));
            model::add_labels(&mut chain, labels.map_err(|error| error.in_file(beside))?);
        }
        let mut halves = Vec::new();
        for (beside, place) in reward_files(host, path) {
            let mut own = Account::default();
            let (reward, name) =
                match values::reward(host, &beside, &Part::default(), &chain, &mut own) {
                    Ok(read) => (Ok(read.values.fixed), read.heading),
                    Err(error) => (Err(error), reward_name(host, &beside)),
                };
            account.warnings.extend(own.warnings);
            halves.push(Half { name: name.unwrap_or(place.clone()), place, reward });
        }
        model::add_halves(&mut chain, halves, account)?;
    }
    model::describe(&chain, if is_storms { "Storm" } else { "PRISM" }, account);
    Ok(chain)
}

fn text_beside(host: &Host, path: &Path) -> Result<String> {
    let account = &mut Account::default();
    words::text_of(file::read(host, path, account)?, account)
}

/// The name in the heading of a file of rewards.
fn reward_name(host: &Host, path: &Path) -> Option<String> {
    Section::whole(&text_beside(host, path).ok()?).reward_name().map(str::to_owned)
}

fn labels(host: &Host, path: &Path, states: usize) -> Result<Labels> {
    let text = text_beside(host, path)?;
    match text.trim_start().starts_with(storm::DECLARATION) {
        true => storm::labels(&text, states),
        false => prism::labels(Section::whole(&text), states),
    }
}

/// The rewards in a text and the name that it gives them, if it is a model checker's.
pub(in crate::format) fn reward(
    text: &str,
    extension: &str,
    chain: &Chain,
) -> Option<Result<(Reward, Option<String>)>> {
    let section = Section::whole(text);
    if has_prism_counts(section, extension, chain) {
        let name = section.reward_name().map(str::to_owned);
        return Some(prism::reward(section, chain).map(|reward| (reward, name)));
    }
    let is_numeric = |(_, line): (usize, &str)| line.split_whitespace().all(Number::is_spelled);
    let is_storms = EXPLICIT.contains(&extension)
        && section.content().next().is_none_or(is_numeric)
        && chain.name(0) == "0"
        && !matches!(chain.names, Names::Listed(_));
    is_storms.then(|| Ok((prism::numbered_rewards(section.content(), chain)?, None)))
}

/// Whether the first line is PRISM's `states entries`, and not a state with its reward.
fn has_prism_counts(section: Section, extension: &str, chain: &Chain) -> bool {
    let Ok((counts, _)) = section.counts() else { return false };
    let (&[states, entries], false) = (&counts[..], section.is_rewards()) else {
        let of_a_process = chain
            .choices
            .as_ref()
            .map(|own| [own.state_count(), own.count(), section.entry_count()]);
        return section.is_rewards() || of_a_process.is_some_and(|own| counts == own);
    };
    let is_complete = entries == section.entry_count();
    if states == own_states(chain) {
        // As a state numbered from 0, the count of states would be out of range.
        return chain.name(0) == "0" || (EXPLICIT.contains(&extension) && is_complete);
    }
    // Another model's file is still PRISM's, and is then refused as such.
    let is_in_range = |(_, line): (usize, &str)| {
        line.split_whitespace().next().and_then(words::integer).is_some_and(|state| state < states)
    };
    matches!(extension, "srew" | "trew")
        && is_complete
        && section.content().skip(1).all(is_in_range)
}

/// Writes `path`, which ends in `.tra`, and PRISM's other files beside it.
pub(in crate::format) fn write(host: &Host, path: &Path, chain: &Chain) -> Result<Vec<Warning>> {
    let (decimals, mut warnings) = (RefCell::new(Decimals::default()), Vec::new());
    let gzip = if file::is_gzip(path) { ".gz" } else { "" };
    let mut outputs = Vec::new();
    for (ending, write) in prism::parts(chain, Some(&decimals), &mut warnings) {
        if let Some(other) = other_model(host, path, ending.split('.').next().unwrap_or("")) {
            let message = format!(
                "its rewards would replace those of {}; choose another name",
                other.display()
            );
            return Err(Error::invalid(message).in_file(path));
        }
        let beside = with_suffix(path, &(ending + gzip));
        outputs.push(file::output(if outputs.is_empty() { path } else { &beside }, write));
    }
    let files: Vec<_> = outputs.iter().map(|output| output.path.clone()).collect();
    let is_replaced = |old: &Path| files.iter().any(|new| file::plain(new) == file::plain(old));
    if let Some((old, _)) = reward_files(host, path).iter().find(|(old, _)| !is_replaced(old)) {
        let fault = format!("{} is older, but would pass for its rewards", old.display());
        return Err(Error::invalid(fault).advise("choose another name for {output}").in_file(path));
    }
    host.write(outputs)?;

    warnings.extend(decimals.borrow().warning("PRISM's .tra"));
    warnings.extend(chain.has_rates.then(|| {
        Warning::new(
            "a .tra cannot say that it holds rates; it needs {rates} to reopen, and PRISM takes \
             them for chances unless it is given -ctmc",
        )
    }));
    let others: Vec<_> = files[1..].iter().map(|file| file.display().to_string()).collect();
    warnings.push(Warning::note(format!("also wrote {}", others.join(", "))));
    Ok(warnings)
}

/// The file of the model's stem followed by `suffix`.
fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = file::plain(path).file_stem().unwrap_or_default().to_owned();
    name.push(suffix);
    path.with_file_name(name)
}

/// `stem2.srew` is not ours if there is a `stem2.tra`.
fn other_model(host: &Host, path: &Path, middle: &str) -> Option<PathBuf> {
    let ends =
        (1..=middle.len()).filter(|&end| end == middle.len() || middle.as_bytes()[end] == b'.');
    let models = ends
        .flat_map(|end| [".tra", ".tra.gz"].map(|ending| format!("{}{ending}", &middle[..end])));
    models.map(|suffix| with_suffix(path, &suffix)).find(|model| host.has(model))
}

/// The reward files of `stem.tra`, such as `stem.srew`, `stem2.trew` and `stem.cost.trans.rew`,
/// in the order of their numbers, each with the name that its own name suggests.
fn reward_files(host: &Host, path: &Path) -> Vec<(PathBuf, String)> {
    const ENDINGS: [&str; 5] = [".srew", ".trew", ".state.rew", ".trans.rew", ".rew"];
    let plain = file::plain(path);
    let stem = plain.file_stem().unwrap_or_default().to_string_lossy();
    let companion = |file: String| {
        let rest = file.strip_suffix(".gz").unwrap_or(&file).strip_prefix(&*stem)?;
        let middle = ENDINGS.iter().find_map(|ending| rest.strip_suffix(ending))?;
        let name = match middle.strip_prefix('.') {
            _ if middle.is_empty() => model::unnamed(0, 1),
            Some(name) => name.to_owned(),
            None => words::integer(middle).map(|_| middle.to_owned())?,
        };
        let beside = path.with_file_name(&file);
        (other_model(host, path, middle).is_none() && host.has(&beside)).then_some((beside, name))
    };
    let mut files: Vec<_> = host.names_beside(path).into_iter().filter_map(companion).collect();
    // Of a plain file and its gzipped twin, the one that is packed as the model is comes first.
    files.sort_by_key(|(beside, name)| {
        let is_unlike = file::is_gzip(beside) != file::is_gzip(path);
        (words::integer(name).unwrap_or(usize::MAX), file::plain(beside), is_unlike)
    });
    files.dedup_by_key(|(beside, _)| file::plain(beside));
    files
}
