//! The rook game's fast paths against a plain search, and its reader against pasted text.

use std::io::{self, BufReader};
use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::ErrorKind;
use crate::game::tree::{Tree, any_play, mex};
use crate::game::{Measure, Player};
use crate::testing::seeded;

/// A board as the rules describe it.
#[derive(Clone, Debug)]
struct Plain {
    open: Vec<Vec<bool>>,
    start: Cell,
}

impl Plain {
    fn text(&self) -> String {
        let line = |row: &Vec<bool>| row.iter().map(|&open| if open { '.' } else { '#' }).collect();
        self.open.iter().map(line).collect::<Vec<String>>().join("\n")
    }

    fn board(&self) -> Board {
        Board::read(self.text().as_bytes(), Some(self.start)).unwrap()
    }

    fn is_open(&self, cell: Cell) -> bool {
        cell.row > 0 && cell.column > 0 && self.open[cell.row - 1][cell.column - 1]
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        let row = |row| (1..=self.open[0].len()).map(move |column| Cell::new(row, column));
        (1..=self.open.len()).flat_map(row)
    }

    fn options(&self, from: Cell) -> Vec<Cell> {
        let slide = |(up, left): (usize, usize)| {
            let cells = (1..).map(move |k| Cell::new(from.row - k * up, from.column - k * left));
            cells.take_while(|&cell| self.is_open(cell))
        };
        [(0, 1), (1, 0)].into_iter().flat_map(slide).collect()
    }
}

fn plain(rows: RangeInclusive<usize>, columns: RangeInclusive<usize>) -> BoxedStrategy<Plain> {
    let share_open = prop_oneof![Just(0.7), Just(0.97), Just(1.0)];
    let boards = (rows, columns, share_open).prop_flat_map(|(rows, columns, share)| {
        let open = vec(vec(proptest::bool::weighted(share), columns), rows);
        let start = prop_oneof![Just((rows, columns)), (1..=rows, 1..=columns)];
        (open, start).prop_map(|(mut open, (row, column))| {
            open[row - 1][column - 1] = true;
            Plain { open, start: Cell::new(row, column) }
        })
    });
    boards.boxed()
}

/// Small, wide and tall boards, with sides on both sides of 64 and 128.
fn any_plain() -> impl Strategy<Value = Plain> {
    prop_oneof![
        plain(1..=8, 1..=8),
        plain(1..=6, 62..=66),
        plain(1..=4, 126..=135),
        plain(62..=135, 1..=4)
    ]
}

fn searched(plains: &[Plain], play: Play) -> (bool, Vec<RookMove>) {
    let mut tree = Tree::new(play, |index, cell| plains[index].options(cell));
    let start: Vec<_> = plains.iter().map(|plain| plain.start).collect();
    let moves = tree.winning_moves(&start).into_iter().map(|(board, to)| RookMove { board, to });
    let mut moves: Vec<_> = moves.collect();
    moves.sort();
    (tree.mover_wins(&start), moves)
}

fn summary(verdict: Result<Verdict<RookMove>>) -> (bool, Vec<RookMove>) {
    let verdict = verdict.unwrap();
    (verdict.winner() == Player::First, verdict.winning_moves().to_vec())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn one_board_agrees_with_the_search(plain in any_plain(), play in any_play(), piece in 1..300usize) {
        let (text, wanted) = (plain.text(), searched(std::slice::from_ref(&plain), play));
        let chosen = Some(plain.start).filter(|&start| Some(start) != plain.cells().last());
        let stream = BufReader::with_capacity(piece, text.as_bytes());
        prop_assert_eq!(&summary(solve_stream(stream, chosen, play)), &wanted);
        prop_assert_eq!(&summary(solve(&[plain.board()], play)), &wanted);
    }

    #[test]
    fn outcome_tables_agree_with_the_search(plain in any_plain(), play in any_play()) {
        let board = plain.board();
        let table = Table::new(&board, Measure::Outcome, play).unwrap();
        let mut tree = Tree::new(play, |_, cell| plain.options(cell));
        for cell in plain.cells() {
            let wanted = match plain.is_open(cell).then(|| tree.mover_wins(&[cell])) {
                None => Entry::Obstacle,
                Some(true) => Entry::Winning,
                Some(false) => Entry::Losing,
            };
            prop_assert_eq!(table.entry(cell), wanted, "at {}", cell);
        }
    }

    #[test]
    fn grundy_tables_obey_the_definition(
        plain in prop_oneof![12 => any_plain(), 1 => plain(65..=75, 65..=75)]
    ) {
        let board = plain.board();
        let table = Table::new(&board, Measure::Grundy, Play::Normal).unwrap();
        let number = |cell| match table.entry(cell) {
            Entry::Grundy(number) => u64::from(number),
            other => panic!("{other} at {cell}"),
        };
        for cell in plain.cells().filter(|&cell| plain.is_open(cell)) {
            let options: Vec<_> = plain.options(cell).into_iter().map(number).collect();
            prop_assert_eq!(number(cell), mex(&options), "at {}", cell);
        }
    }

    #[test]
    fn sums_agree_with_the_search(
        plains in prop_oneof![
            vec(plain(1..=6, 1..=6), 2),
            vec(plain(1..=3, 1..=3), 0..=4),
            (plain(1..=2, 62..=67), plain(1..=2, 1..=3)).prop_map(|(wide, small)| vec![wide, small]),
        ],
        play in any_play(),
    ) {
        let boards: Vec<_> = plains.iter().map(Plain::board).collect();
        prop_assert_eq!(summary(solve(&boards, play)), searched(&plains, play));
    }
}

fn open_board(rows: usize, columns: usize) -> Board {
    format!("{}\n", ".".repeat(columns)).repeat(rows).parse().unwrap()
}

#[test]
fn long_thin_boards_are_two_heaps_of_nim() {
    let boards = [open_board(200_000, 3), open_board(2, 300_000)];
    let verdict = solve(&boards, Play::Normal).unwrap();
    assert_eq!(verdict.grundy_numbers(), Some(&[199_999 ^ 2, 1 ^ 299_999][..]));
}

#[test]
fn a_misere_sum_past_the_limit_is_refused() {
    let boards = [open_board(100, 100), open_board(100, 101)];
    assert_eq!(solve(&boards, Play::Misere).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn pasted_forms_are_the_same_board() {
    let wanted: Board = ".#.\n...\n".parse().unwrap();
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let forms: [Vec<u8>; 9] = [
        ".#.\n...".into(),
        ". # .\r\n. . .\r\n".into(),
        ".#.\r...\r".into(),
        "\n \n\t.\t#\t.\n    .  . . \n\n\n".into(),
        "\u{feff}2 3\n.#.\n...\n".into(),
        "\u{feff}.\u{a0}#\u{a0}.\n...\n".into(),
        " 2x3\n\n.#.\n\n...\n".into(),
        utf16("\u{feff}2 3\r\n.#.\r\n...", u16::to_le_bytes),
        utf16("\u{feff}.#.\r\n...\r\n", u16::to_be_bytes),
    ];
    for form in forms {
        for piece in [1, 2, 3, 100] {
            let board = Board::read(BufReader::with_capacity(piece, &form[..]), None);
            assert_eq!(board.unwrap(), wanted, "{form:?}");
        }
    }
}

#[test]
fn faults_name_their_line() {
    for (text, line, words) in [
        ("...\r\n..\r\n...", Some(2), "2 wide, but the first is 3"),
        ("\n..\n.x\n", Some(3), "'x' in column 2"),
        ("..\n\n..\n", Some(3), "blank line"),
        ("..\n2\n", Some(2), "'2' in column 1"),
        ("\n3\n...\n...\n", Some(2), "gives 3 rows, but the board has 2"),
        ("1 2\n..\n..\n", Some(3), "more than the 1"),
        ("3 2\n...\n...\n", Some(2), "3 wide, but line 1 gives 2"),
        ("0 1 0\n", Some(1), "neither a size"),
        (".\0#\0\n\0", Some(1), "save it as UTF-8"),
        ("2\0\n\0", Some(1), "save it as UTF-8"),
        (" \n", None, "empty"),
        ("..\n.#\n", None, "(2,2) is an obstacle"),
    ] {
        let streamed = solve_stream(text.as_bytes(), None, Play::Normal).unwrap_err();
        for error in [streamed, text.parse::<Board>().unwrap_err()] {
            assert_eq!(error.line(), line, "{error}");
            assert!(error.to_string().contains(words), "{error}");
        }
    }
}

#[test]
fn a_start_outside_the_board_is_refused() {
    for start in ["0,1", "1,0", "3,1", "(1, 3)"] {
        let error = solve_stream(&b"..\n.."[..], Some(start.parse().unwrap()), Play::Normal);
        assert!(error.unwrap_err().to_string().contains("outside"), "{start}");
    }
}

#[test]
fn an_endless_line_meets_the_limit() {
    let error = solve_stream(BufReader::new(io::repeat(b'.')), None, Play::Normal).unwrap_err();
    assert_eq!((error.kind(), error.line()), (ErrorKind::Limit, Some(1)));
}
