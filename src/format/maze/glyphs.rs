//! What each character of a drawing stands for. Every style becomes the two that the readers know.

/// The characters of those two styles.
const INK: &[u8] = b"#.SE+-|^V<>";
/// Any one of these may take the place of `#`, of `.` among blocks, and of `+`.
const HEDGES: &str = "X*@%WO▓▒■⬛🟩🟫🧱🌳";
const PATHS: &str = "_-O0░·□⬜";
const POSTS: &str = "O*.·•";
/// Each pair of marks for a start and an exit, in the order of preference.
const MARKS: [[char; 2]; 4] = [['S', 'E'], ['A', 'B'], ['S', 'G'], ['S', 'F']];
/// Box-drawing characters by their arms: 1 up, 2 right, 4 down and 8 left.
const BOXES: [&str; 16] = [
    "",
    "╵╹",
    "╶╺",
    "└┗╚╰╘╙",
    "╷╻",
    "│┃║",
    "┌┏╔╭╒╓",
    "├┣╠╞╟",
    "╴╸",
    "┘┛╝╯╛╜",
    "─━═",
    "┴┻╩╧╨",
    "┐┓╗╮╕╖",
    "┤┫╣╡╢",
    "┬┳╦╤╥",
    "┼╋╬╪╫",
];
/// A box-drawing character stands in a sheet as this with its arms.
pub(super) const BOX: u8 = 0x80;

/// What a user says of a drawing, in place of what it suggests.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::format) struct Style {
    pub(in crate::format) wall: Option<char>,
    pub(in crate::format) cell_width: Option<usize>,
}

impl Style {
    pub(in crate::format) fn is_given(self) -> bool {
        self.wall.is_some() || self.cell_width.is_some()
    }
}

/// The characters of one drawing that stand for others.
#[derive(Debug, Default)]
pub(super) struct Legend {
    /// Each with what it becomes, and its role in words. One that becomes 0 is dropped.
    glyphs: Vec<(char, u8, &'static str)>,
    has_boxes: bool,
}

impl Legend {
    /// By the beginning of a text. A grid of digits is a drawing only if it `must_be` one.
    pub(super) fn of(text: &str, wall: Option<char>, must_be: bool) -> Self {
        let sample: String = text.chars().take(1 << 16).map(|c| c.to_ascii_uppercase()).collect();
        let count = |wanted: &str| sample.chars().filter(|&c| wanted.contains(c)).count();
        let commonest = |among: &str| {
            among.chars().rev().map(|c| (sample.matches(c).count(), c)).max_by_key(|&(n, _)| n)
        };
        let (blocks, thin, boxes) = (count("#█"), count("+-|"), count(&BOXES.concat()));
        let mut legend = Self { glyphs: Vec::new(), has_boxes: boxes > blocks + thin };
        let mut add = |glyph: char, meaning: u8, role| legend.glyphs.push((glyph, meaning, role));
        let post = POSTS.chars().find(|c| {
            count("+") == 0 && count("|") > 0 && sample.matches(&format!("{c}--")).count() > 1
        });
        let is_digits = must_be && count("01") > (blocks + thin).max(count(HEDGES)).max(boxes);
        let wall = wall.map(|c| c.to_ascii_uppercase()).filter(|&c| c != '#');
        if is_digits && wall.is_none_or(|wall| "01".contains(wall)) {
            // The first row is the outer wall, if it is one digit but for a gap or two.
            let first = sample.lines().find(|line| line.contains(['0', '1'])).unwrap_or("");
            let [zeros, ones] = ['0', '1'].map(|digit| first.matches(digit).count());
            let last = sample.lines().rfind(|line| line.contains(['0', '1'])).unwrap_or("");
            let mut sides =
                sample.lines().filter_map(|line| line.chars().find(|c| "01".contains(*c)));
            let is_zero = ones + last.matches('1').count() <= 2
                && zeros > 3
                && sides.by_ref().filter(|&c| c == '1').count() <= 2;
            let hedge = wall.unwrap_or(if is_zero { '0' } else { '1' });
            add(hedge, b'#', "hedge");
            add(if hedge == '0' { '1' } else { '0' }, b'.', "a path");
            ",;[](){} \t".chars().for_each(|separator| add(separator, 0, ""));
        } else if let (None, Some(post)) = (wall, post) {
            add(post, b'+', "a post");
        } else if wall.is_none() && count("_") >= 3 && count("|") >= 2 && count("_") > count("-#█")
        {
            add('_', b'_', "a wall below a cell");
        } else {
            let other = commonest(HEDGES)
                .filter(|&(n, _)| n >= 4 && 4 * n > count(".") && n > blocks + count("+|") + boxes);
            let hedge = wall.or(other.map(|(_, c)| c));
            hedge.into_iter().for_each(|hedge| add(hedge, b'#', "hedge"));
            let hedges = hedge.map_or(blocks, |hedge| sample.matches(hedge).count());
            let paths = if wall.is_some() { &format!("{PATHS}{HEDGES}#█1") } else { PATHS };
            let path = commonest(&paths.replace(hedge.unwrap_or('#'), "")).filter(|&(n, _)| {
                n >= 3
                    && 5 * n > hedges
                    && hedges > n / 5 + 3
                    && count("+|") == 0
                    && count(".") == 0
            });
            path.into_iter().for_each(|(_, path)| add(path, b'.', "a path"));
        }
        legend
    }

    /// Adds the marks that these lines use.
    pub(super) fn find_marks(&mut self, lines: &[&str]) {
        let has =
            |mark: char| lines.iter().any(|line| line.contains([mark, mark.to_ascii_lowercase()]));
        let fit = |marks: &[char; 2]| marks.iter().filter(|&&mark| has(mark)).count();
        let marks = MARKS.into_iter().rev().max_by_key(fit).unwrap_or(MARKS[0]);
        let meanings = marks.into_iter().zip([(b'S', "the start"), (b'E', "the exit")]);
        let others = meanings.filter(|&(mark, (usual, _))| {
            mark != char::from(usual) && has(mark) && !has(usual.into())
        });
        self.glyphs.extend(
            others.map(|(mark, (meaning, role))| (mark, meaning, role)).collect::<Vec<_>>(),
        );
    }

    /// A character as the readers see it: in upper case, and with look-alikes replaced.
    pub(super) fn plain(&self, character: char) -> Option<u8> {
        let character = character.to_ascii_uppercase();
        match self.glyphs.iter().find(|glyph| glyph.0 == character) {
            Some(&(_, meaning, _)) => Some(meaning),
            None if character == '█' => Some(b'#'),
            None if character.is_whitespace() => Some(b' '),
            None if character.is_ascii() => Some(character as u8).filter(|byte| INK.contains(byte)),
            None => BOXES
                .iter()
                .position(|kind| self.has_boxes && kind.contains(character))
                .map(|arms| BOX | arms as u8),
        }
    }

    /// Whether a character is hedge, a post or a dot, of which any drawing has some.
    pub(super) fn is_ink(&self, character: char) -> bool {
        matches!(self.plain(character), Some(b'#' | b'+' | b'.' | b'_' | BOX..))
    }

    /// As in `'X' for hedge`.
    pub(super) fn described(&self) -> impl Iterator<Item = String> {
        let glyphs = self.glyphs.iter().filter(|(_, meaning, _)| *meaning != 0);
        let boxes = self.has_boxes.then(|| "box-drawing characters".to_owned());
        boxes.into_iter().chain(glyphs.map(|(glyph, _, role)| format!("'{glyph}' for {role}")))
    }
}
