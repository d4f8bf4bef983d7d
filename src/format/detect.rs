//! Telling a file's format from its content.

use super::words::{integer, integers, lines};
use super::{Format, matrix_market, maze};
use crate::error::{Error, Result};

/// Refuses by name the files that people may take for supported ones.
pub(super) fn refuse_foreign(bytes: &[u8]) -> Result<()> {
    const UNPACK: &str = "unpack it, or use gzip";
    const FOREIGN: [(&[u8], &str, &str); 7] = [
        (b"\xfd7zXZ\0", "compressed with xz", UNPACK),
        (b"BZh91AY", "compressed with bzip2", UNPACK),
        (b"\x28\xb5\x2f\xfd", "compressed with zstd", UNPACK),
        (b"\xd0\xcf\x11\xe0", "an .xls or encrypted workbook", "save it as plain .xlsx or CSV"),
        (b"\x93NUMPY", "a binary NumPy array", "write it with numpy.savetxt"),
        (b"MATLAB 5", "a binary MATLAB file", "write it with writematrix"),
        (b"%PDF-", "a PDF document", "copy the table into a CSV file"),
    ];
    match FOREIGN.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        Some((_, what, remedy)) => Err(Error::invalid(format!("this is {what}; {remedy}"))),
        None if is_prism_language(bytes) => Err(Error::invalid(
            "this is a model in the PRISM language, which is not read; export a dtmc or a ctmc with \
             `prism FILE -exportmodel model.all`, with -const NAME=VALUE for any open constant, and \
             give model.tra, with {rates} for a ctmc",
        )),
        None => Ok(()),
    }
}

/// Such a model begins with a keyword and has a module. Its comments may be in any code page.
fn is_prism_language(bytes: &[u8]) -> bool {
    const OPENINGS: &str = "const csg ctmc ctmdp dtmc formula global init label lts mdp module \
        nondeterministic observable observables player pomdp popta prob probabilistic pta rate \
        rewards smg stochastic system";
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"//")).unwrap_or(&[]);
    let word = first.split(|byte| byte.is_ascii_whitespace() || *byte == b'/').next();
    OPENINGS.split(' ').any(|keyword| word == Some(keyword.as_bytes()))
        && memchr::memmem::find(text, b"endmodule").is_some()
}

/// The format of a text. The extension only decides whose error a broken file gets.
pub(super) fn format(text: &str, extension: &str) -> Format {
    let is_remark = |line: &str| line.starts_with('#') || line.starts_with("//");
    let mut content = lines(text).map(|(_, line)| line).filter(|line| !is_remark(line));
    let (first, second) = (content.next().unwrap_or(""), content.next().unwrap_or(""));
    let mut remarks = lines(text).map(|(_, line)| line).take_while(|line| is_remark(line));
    let is_one_word = first.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_model_type = ["dtmc", "ctmc", "mdp", "ma", "pomdp"].contains(&&*first.to_lowercase());

    if matrix_market::has_banner(first.as_bytes()) {
        Format::MatrixMarket
    } else if ["@type", "@value_type", "@parameters"].iter().any(|key| first.starts_with(key)) {
        Format::Drn
    } else if is_model_type && (is_transition(second) || extension == "tra") {
        Format::Storm
    } else if are_prism_counts(first, second)
        || (remarks.any(|line| line.starts_with("# Transitions (")) && integers(first).is_some())
    {
        Format::Prism
    } else if first.starts_with("digraph") && text.trim_end().ends_with('}') {
        Format::Dot
    } else if maze::is_drawing(text) {
        Format::Drawing
    } else {
        match extension {
            _ if first.contains([',', ';']) => Format::Table,
            "tra" if is_one_word => Format::Storm,
            "tra" | "pexp" => Format::Prism,
            "drn" => Format::Drn,
            "mtx" if first.starts_with('%') || integers(first).is_some() => Format::MatrixMarket,
            _ => Format::Table,
        }
    }
}

fn is_transition(line: &str) -> bool {
    let words: Vec<_> = line.split_ascii_whitespace().take(3).collect();
    matches!(words[..], [from, to, _] if integer(from).is_some() && integer(to).is_some())
}

/// Whether these are PRISM's counts and first transition, rather than two rows of a table.
fn are_prism_counts(first: &str, second: &str) -> bool {
    let Some(counts) = integers(first) else { return false };
    let words: Vec<_> = second.split_ascii_whitespace().take(8).collect();
    let [source, next, ..] = words[..] else { return false };
    // A table's header may be a cell short too, but it goes on with its own first name.
    let is_source = source == "-" || integer(source).is_some_and(|state| state < counts[0]);
    let is_longer = words.len() > counts.len() && integer(next).is_some();
    (2..=4).contains(&counts.len())
        && is_source
        && (is_longer || next.contains(':'))
        && !counts.iter().skip(1).any(|&name| counts.len() > 2 && integer(source) == Some(name))
}
