//! Text for the user, in which a remedy stays data for each front end to spell.

use std::borrow::Cow;
use std::fmt;

/// What a message proposes to change or to ask. It prints as the command line spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy<'a> {
    /// A field of the request, such as `normalize`.
    Setting(&'static str),
    /// A field with the value to give it, such as `format` and `edges`.
    SettingTo(&'static str, &'a str),
    /// Another command, such as `stationary`.
    Command(&'static str),
}

impl fmt::Display for Remedy<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Setting(name) => write!(f, "--{}", name.replace('_', "-")),
            Self::SettingTo(name, value) => {
                write!(f, "{} {}", Self::Setting(name), for_a_shell(value))
            }
            Self::Command(name) => write!(f, "`hedgewalk {name}`"),
        }
    }
}

/// A value as one word of a command, which may be pasted as it is.
fn for_a_shell(value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "=,:.-_/%+".contains(c);
    if !value.is_empty() && value.chars().all(is_plain) {
        return value.to_owned();
    }
    format!("'{}'", value.replace('\'', r"'\''"))
}

/// Plain text, with each remedy after the offset at which it stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Message {
    text: String,
    remedies: Vec<(usize, Mention)>,
}

/// A remedy that owns its value.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Mention {
    Fixed(Remedy<'static>),
    SettingTo(&'static str, String),
}

impl Mention {
    fn remedy(&self) -> Remedy<'_> {
        match self {
            Self::Fixed(remedy) => *remedy,
            Self::SettingTo(name, value) => Remedy::SettingTo(name, value),
        }
    }
}

impl Message {
    /// Our own words, in which `{normalize}`, `{format=edges}` and `{!stationary}` are remedies.
    pub(crate) fn of(words: &'static str) -> Self {
        Self::default().then(words)
    }

    /// Goes on in such words. They are static, so no user's text can pass for a remedy.
    pub(crate) fn then(mut self, mut words: &'static str) -> Self {
        while let Some((before, rest)) = words.split_once('{')
            && let Some((inside, after)) = rest.split_once('}')
        {
            self =
                self.and(before).naming(match (inside.strip_prefix('!'), inside.split_once('=')) {
                    (Some(command), _) => Remedy::Command(command),
                    (_, Some((name, value))) => Remedy::SettingTo(name, value),
                    _ => Remedy::Setting(inside),
                });
            words = after;
        }
        self.and(words)
    }

    /// Goes on in plain text.
    pub(crate) fn and(mut self, text: impl AsRef<str>) -> Self {
        self.text.push_str(text.as_ref());
        self
    }

    pub(crate) fn naming(mut self, remedy: Remedy<'static>) -> Self {
        self.remedies.push((self.text.len(), Mention::Fixed(remedy)));
        self
    }

    /// Goes on with a setting whose value comes from the user's file.
    pub(crate) fn setting(mut self, name: &'static str, value: impl ToString) -> Self {
        self.remedies.push((self.text.len(), Mention::SettingTo(name, value.to_string())));
        self
    }

    pub(crate) fn joined(mut self, other: &Self) -> Self {
        let shifted = other.remedies.iter().map(|(at, own)| (self.text.len() + at, own.clone()));
        self.remedies.extend(shifted);
        self.and(&other.text)
    }

    pub(crate) fn remedies(&self) -> impl Iterator<Item = Remedy<'_>> {
        self.remedies.iter().map(|(_, mention)| mention.remedy())
    }

    pub(crate) fn spelled(&self, spell: impl Fn(Remedy) -> String) -> String {
        let mut text = self.text.clone();
        for (at, mention) in self.remedies.iter().rev() {
            text.insert_str(*at, &spell(mention.remedy()));
        }
        text
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, remedies: Vec::new() }
    }
}

impl From<&'static str> for Message {
    fn from(words: &'static str) -> Self {
        Self::of(words)
    }
}

/// A remark about input that was read, or output that was written, all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    message: Message,
    is_note: bool,
}

impl Warning {
    pub(crate) fn new(message: impl Into<Message>) -> Self {
        Self { message: message.into(), is_note: false }
    }

    pub(crate) fn note(message: impl Into<Message>) -> Self {
        Self { message: message.into(), is_note: true }
    }

    /// Adds a remedy, in the words of [`Message::of`].
    pub(crate) fn advise(self, words: &'static str) -> Self {
        Self { message: self.message.and("; ").then(words), ..self }
    }

    /// After the name of what it is about.
    pub(crate) fn about(self, subject: &str) -> Self {
        Self { message: Message::from(format!("{subject}: ")).joined(&self.message), ..self }
    }

    /// Whether this only says how the input was understood, with nothing changed or lost.
    pub fn is_note(&self) -> bool {
        self.is_note
    }

    /// Its text on one line that is safe to print, with each remedy as `spell` words it.
    pub fn spelled(&self, spell: impl Fn(Remedy) -> String) -> String {
        printable(&self.message.spelled(spell))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(|remedy| remedy.to_string()))
    }
}

/// A user's text in quotes, cut short enough for a one-line message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("'{}…'", &text[..cut]),
        None => format!("'{text}'"),
    }
}

/// The known name that `name` is most likely a misspelling of, if about half of it matches.
pub(crate) fn nearest<'a>(
    name: &str,
    known: impl Iterator<Item = Cow<'a, str>>,
) -> Option<Cow<'a, str>> {
    let comparable = |text: &str| text.chars().take(40).collect::<String>().to_lowercase();
    let name = comparable(name);
    let distances = known.map(|known| (strsim::osa_distance(&name, &comparable(&known)), known));
    let (distance, near) = distances.min_by_key(|&(distance, _)| distance)?;
    (2 * distance <= name.chars().count().max(near.chars().count()) + 1).then_some(near)
}

/// A user's text with everything that could steer a terminal spelled out instead.
pub(crate) fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// A count with its thousands set apart: `10,000,000`.
pub(crate) fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// As in `1 state` and `2,000 states`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// What follows the first of `count` like things: nothing, or ` (and 2 more)`.
pub(crate) fn and_more(count: usize) -> String {
    match count {
        0 | 1 => String::new(),
        _ => format!(" (and {} more)", grouped(count - 1)),
    }
}

/// As in `a, b and c`. Of a long list, only the beginning is spelled out.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let mut shown: Vec<_> = items.by_ref().take(MOST).collect();
    shown.extend(Some(items.count()).filter(|&n| n > 0).map(|n| format!("{} more", grouped(n))));
    match shown.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_front_end_spells_the_remedies_and_a_users_text_stays_text() {
        let message =
            Message::from("{to}".to_owned()).then(": {all_states}, {format=mtx}, {!plot}");
        let warning = Warning::new(message);
        assert_eq!(warning.to_string(), "{to}: --all-states, --format mtx, `hedgewalk plot`");
        assert_eq!(warning.spelled(|_| "it".to_owned()), "{to}: it, it, it");
    }

    #[test]
    fn a_value_from_a_file_is_one_word_to_a_shell() {
        let shown = |value| Remedy::SettingTo("where", value).to_string();
        assert_eq!(shown("arm=new"), "--where arm=new");
        assert_eq!(shown("arm=it's $(x)"), r"--where 'arm=it'\''s $(x)'");
    }

    #[test]
    fn thousands_are_set_apart() {
        let counts = [999, 1000, 12_345_678].map(grouped);
        assert_eq!(counts, ["999", "1,000", "12,345,678"]);
    }
}
