//! A matrix or a table in LaTeX.

use super::grid::{Grid, Separator};
use crate::error::{Error, Result};
use crate::format::Account;
use crate::message::Warning;

/// `None` if the text is not LaTeX.
pub(super) fn grid(text: &str, account: &mut Account) -> Option<Result<Grid>> {
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with(['%', '`']);
    let first = text.lines().map(str::trim).find(is_content)?;
    if first.contains([',', ';', '\t'])
        && !first.starts_with(['\\', '$'])
        && !first.ends_with("\\\\")
    {
        return None;
    }
    let is_bare = first.contains('&') && first.ends_with("\\\\");
    if !is_bare && body(text).is_none() {
        return None;
    }
    let text = &text.lines().map(without_comment).collect::<Vec<_>>().join("\n");
    let (start, closing) = body(text).unwrap_or((0, ""));
    let length = match closing {
        "" => Some(text.len()),
        "}" => text[start..].rfind('}'),
        _ => text[start..].find(closing),
    };
    let Some(length) = length else {
        return Some(Err(Error::invalid("the LaTeX matrix has no end; it is truncated")));
    };
    if body(&text[start + length..]).is_some() {
        account.warn(Warning::new("there are several matrices, and only the first was read"));
        account.left_out("all later matrices");
    }
    account.took("pasted from LaTeX");
    let mut line = 1 + text[..start].matches('\n').count();
    let rows = text[start..start + length].replace("\\cr", "\\\\").replace("\\&", "\0");
    let rows = rows.split("\\\\").map(|row| {
        line += row.matches('\n').count();
        // A row's end may carry its height, as in `\\[2pt]`.
        let row =
            row.strip_prefix('[').and_then(|row| row.split_once(']')).map_or(row, |(_, row)| row);
        (line, row.split('&').map(plain).collect())
    });
    Some(Grid::pasted(Separator::Mark(b'&'), rows))
}

fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('%').filter(|&(at, _)| !line[..at].ends_with('\\'));
    marks.next().map_or(line.trim_start_matches("```"), |(at, _)| &line[..at])
}

/// Where the cells of the first matrix begin, and what ends them.
fn body(text: &str) -> Option<(usize, &'static str)> {
    if let Some((_, rest)) = text.split_once("\\bordermatrix") {
        return Some((text.len() - rest.trim_start().strip_prefix('{')?.len(), "}"));
    }
    text.match_indices("\\begin{").take(100).find_map(|(at, mark)| {
        let (name, rest) = text[at + mark.len()..].split_once('}')?;
        let rest = match name {
            "array" | "tabular" => argument(rest.trim_start()).1,
            _ if name.contains("matrix") => rest,
            _ => return None,
        };
        Some((text.len() - rest.len(), "\\end{"))
    })
}

/// A command's argument, which is a group in braces or one character, and what follows it.
fn argument(text: &str) -> (&str, &str) {
    let Some(inside) = text.strip_prefix('{') else {
        return text.split_at(text.chars().next().map_or(0, char::len_utf8));
    };
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    });
    end.map_or((inside, ""), |end| (&inside[..end], &inside[end + 1..]))
}

/// A cell without its markup, and with its fractions and powers of ten as they are typed.
fn plain(cell: &str) -> String {
    let (mut plain, mut rest) = (String::new(), cell);
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let command;
        (command, rest) = after.split_at(after.bytes().take_while(u8::is_ascii_alphabetic).count());
        match command {
            "frac" | "tfrac" | "dfrac" | "nicefrac" | "sfrac" | "cfrac" => {
                let (top, after) = argument(rest.trim_start());
                let (bottom, after) = argument(after.trim_start());
                // A mixed number is no fraction of its digits.
                let gap =
                    if plain.trim_end().ends_with(|c: char| c.is_ascii_digit()) { "+" } else { "" };
                (plain, rest) = (format!("{plain}{gap}{}/{}", top.trim(), bottom.trim()), after);
            }
            "over" => (plain, rest) = (format!("{}/", plain.trim_end()), rest.trim_start()),
            "times" | "cdot" => {
                (plain, rest) = (format!("{}×", plain.trim_end()), rest.trim_start())
            }
            "cline" | "phantom" => rest = argument(rest).1,
            "hline" | "toprule" | "midrule" | "bottomrule" | "displaystyle" | "bf" | "rm" => {}
            _ if command.starts_with("text") || command.starts_with("math") => {}
            "" => rest = rest.strip_prefix([',', ';', '!']).unwrap_or(rest),
            _ => plain += command,
        }
    }
    let plain =
        (plain + rest).replace(['{', '}', '$'], "").replace(['~', '\n'], " ").replace('\0', "&");
    let plain = plain.trim().replace("×10^", "e");
    plain.strip_prefix("10^").map_or(plain.clone(), |power| format!("1e{power}"))
}
