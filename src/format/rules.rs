//! Files in the PRISM language: models, and their properties.

use std::path::Path;

use super::{Account, file, words};
use crate::chain::builder::Options;
use crate::error::{Error, Result};
use crate::host::Host;
use crate::language::Source;
use crate::language::syntax::{Model, ModelType, Properties};

/// Such a model begins with a keyword and has a module.
pub(super) fn is_model(text: &str, extension: &str) -> bool {
    const OPENINGS: &str = "const csg ctmc ctmdp dtmc formula global idtmc imdp init ipomdp label lts ma \
        mdp module nondeterministic observable observables player pomdp popta prob probabilistic pta \
        rate rewards smg stochastic system tptg";
    let mut rest = text.trim_start();
    while let Some(end) =
        rest.strip_prefix("//").map(|_| "\n").or(rest.strip_prefix("/*").map(|_| "*/"))
    {
        rest = rest.split_once(end).map_or("", |(_, after)| after.trim_start());
    }
    let word = rest.split(|c: char| c.is_whitespace() || c == '/').next().unwrap_or("");
    let has_opening = OPENINGS.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word));
    let has_module = || rest.contains("endmodule") || rest.contains("\nmodule ");
    match matches!(extension, "prism" | "pm" | "sm" | "nm") {
        true => has_module() || (has_opening && rest.contains(';')),
        false => has_opening && has_module(),
    }
}

pub(super) fn read(
    text: String,
    shown: Option<&Path>,
    options: Options,
    account: &mut Account,
) -> Result<Model> {
    // Only comments have letters that a code page could change.
    account.code_page = None;
    let model = Model::parse(&Source::of_file(text, shown))?;
    let Options { transpose, substochastic, undirected, observed, rates, normalize, .. } = options;
    if transpose || substochastic || undirected || observed {
        return Err(Error::usage(
            "this model is written as rules; {!solve} and {!check} take it without {transpose}, {substochastic}, {undirected} and {observed}",
        ));
    }
    let kind = match model.kind {
        ModelType::Ctmc if normalize => {
            return Err(Error::invalid("a ctmc has rates; leave out {normalize}"));
        }
        ModelType::Ctmc => "a ctmc",
        _ if rates => {
            return Err(Error::invalid(
                "only a ctmc has rates; begin the model with ctmc, or leave out {rates}",
            ));
        }
        ModelType::Dtmc => "a dtmc",
        ModelType::Mdp => "an mdp",
    };
    account.is(format!("{kind} in the PRISM language"));
    Ok(model)
}

pub(crate) fn read_properties(
    host: &Host,
    path: &Path,
    account: &mut Account,
) -> Result<Properties> {
    let shown = host.shown(path);
    let text = file::read(host, path, account).and_then(|bytes| words::text_of(bytes, account));
    account.code_page = None;
    let mut file = Properties::default();
    text.and_then(|text| file.read(&Source::of_file(text, Some(shown))))
        .map_err(|error| error.in_file(shown))?;
    account.is(match file.properties.len() {
        1 => "1 property".to_owned(),
        count => format!("{count} properties"),
    });
    Ok(file)
}
