//! A verdict as text or JSON, in the same shape for both games.

use std::io;

use hedgewalk::game::{Play, Player, Verdict};
use serde_json::{Value, json};

use crate::cli::Console;

/// How a report speaks of a game's move.
pub trait Reported {
    /// What the game is a sum of, such as "pile".
    const PART: &str;

    /// The index of the board or pile that it is made on.
    fn part(&self) -> usize;

    fn text(&self) -> String;

    fn json(&self) -> Value;
}

/// The winner, the winning moves and any Grundy numbers of a sum of `parts` games.
pub fn print_text<M: Reported>(
    console: &mut Console,
    verdict: &Verdict<M>,
    parts: usize,
    play: Play,
) -> io::Result<()> {
    let (in_play, of_play) = match play {
        Play::Misere => (" in misère play", " in normal play"),
        _ => ("", ""),
    };
    match (verdict.winner(), verdict.winning_moves()) {
        (Player::First, []) => writeln!(console, "A wins{in_play}, by having no move.")?,
        (Player::First, _) => writeln!(console, "A wins{in_play}.")?,
        (Player::Second, _) => writeln!(console, "B wins{in_play}.\nWinning moves: none")?,
    }
    for moves in verdict.winning_moves().chunk_by(|one, next| one.part() == next.part()) {
        let place = match parts {
            1 => String::new(),
            _ => format!(" on {} {}", M::PART, moves[0].part() + 1),
        };
        let moves: Vec<_> = moves.iter().map(M::text).collect();
        writeln!(console, "Winning moves{place}: {}", moves.join(", "))?;
    }
    if let (Some(sum), Some(numbers)) = (verdict.grundy_number(), verdict.grundy_numbers()) {
        write!(console, "Grundy number{of_play}: {sum}")?;
        if parts > 1 {
            let numbers: Vec<_> = numbers.iter().map(u64::to_string).collect();
            write!(console, " = {}", numbers.join(" xor "))?;
        }
        writeln!(console)?;
    }
    Ok(())
}

/// A JSON object that is written as it goes, since moves and tables can number millions.
pub struct Object<'a> {
    console: &'a mut Console,
    is_empty: bool,
}

impl<'a> Object<'a> {
    pub fn new(console: &'a mut Console) -> Self {
        Self { console, is_empty: true }
    }

    /// Writes a key. Its value is for the caller to write.
    pub fn key(&mut self, key: &str) -> io::Result<&mut Console> {
        let before = if std::mem::take(&mut self.is_empty) { '{' } else { ',' };
        write!(self.console, "{before}\n  \"{key}\": ")?;
        Ok(self.console)
    }

    pub fn field(&mut self, key: &str, value: Value) -> io::Result<()> {
        write!(self.key(key)?, "{value}")
    }

    pub fn verdict<M: Reported>(&mut self, verdict: &Verdict<M>) -> io::Result<()> {
        let winner = if verdict.winner() == Player::First { "first" } else { "second" };
        self.field("winner", json!(winner))?;
        print_list(self.key("winning_moves")?, verdict.winning_moves(), |console, step| {
            write!(console, "{}", step.json())
        })?;
        self.field("grundy", json!(verdict.grundy_number()))?;
        self.field("grundy_numbers", json!(verdict.grundy_numbers()))
    }

    pub fn finish(self) -> io::Result<()> {
        writeln!(self.console, "\n}}")
    }
}

/// A JSON list with one item a line.
pub fn print_list<T>(
    console: &mut Console,
    items: impl IntoIterator<Item = T>,
    mut print: impl FnMut(&mut Console, T) -> io::Result<()>,
) -> io::Result<()> {
    let (mut before, mut end) = ("[", "[]");
    for item in items {
        write!(console, "{before}\n    ")?;
        print(console, item)?;
        (before, end) = (",", "\n  ]");
    }
    write!(console, "{end}")
}
