//! Numbering the names of states, subjects and times.

use foldhash::HashMap;

/// Texts, numbered as they first come.
#[derive(Default)]
pub(super) struct Numbering<'a> {
    /// A short text is its own key, so that finding it need not touch the file again.
    short: HashMap<[u8; 12], u32>,
    long: HashMap<&'a str, u32>,
    pub(super) texts: Vec<&'a str>,
}

impl<'a> Numbering<'a> {
    #[inline]
    pub(super) fn of(&mut self, text: &'a str) -> u32 {
        let mut key = [text.len() as u8; 12];
        let add = || {
            self.texts.push(text);
            self.texts.len() as u32 - 1
        };
        if text.len() >= key.len() {
            return *self.long.entry(text).or_insert_with(add);
        }
        key[..text.len()].copy_from_slice(text.as_bytes());
        *self.short.entry(key).or_insert_with(add)
    }
}
