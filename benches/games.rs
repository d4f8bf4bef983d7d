//! The games' fast paths beside their plain versions: both times, and their ratio.
//!
//! Each pair starts from the same input and must give the same answer. Words after `--` pick
//! the rows to run, as in `cargo bench --bench games -- rook`.

use std::collections::HashMap;
use std::fmt::Debug;
use std::fs::{self, File};
use std::hint::black_box;
use std::io::{self, BufRead, BufReader};
use std::time::{Duration, Instant};

use hedgewalk::game::rook::{self, Board, Cell, Entry, Table};
use hedgewalk::game::{Measure, Play, Player, take};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// Each version runs again until this much time has gone, and its best time counts.
const PATIENCE: Duration = Duration::from_secs(1);
const LONG_PERIOD: [usize; 5] = [16, 25, 53, 62, 78];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let groups: [(&str, fn()); 6] = [
        ("rook winner", rook_winner),
        ("rook grundy", rook_grundy),
        ("rook misere", rook_misere),
        ("take period", take_period),
        ("take ranges", take_ranges),
        ("take squares", take_squares),
    ];
    println!("{:<72}{:>12}{:>12}{:>10}", "", "fast, ms", "plain, ms", "ratio");
    for (name, run) in groups {
        if words.iter().all(|word| name.contains(word)) {
            println!("{name}");
            run();
        }
    }
}

/// The answer, and the best time in milliseconds.
fn timed<T>(work: impl Fn() -> T) -> (T, f64) {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let answer = black_box(work());
        best = best.min(start.elapsed());
        if began.elapsed() > PATIENCE {
            return (answer, best.as_secs_f64() * 1e3);
        }
    }
}

fn compare<T: PartialEq + Debug>(case: &str, fast: impl Fn() -> T, plain: impl Fn() -> T) {
    let ((answer, fast), (wanted, plain)) = (timed(fast), timed(plain));
    assert_eq!(answer, wanted, "{case}");
    println!("  {case:<70}{fast:>12.3}{plain:>12.3}{:>9.1}×", plain / fast);
}

fn alone<T>(case: &str, work: impl Fn() -> T) {
    println!("  {case:<70}{:>12.3}", timed(work).1);
}

/// The text of a square board whose start is open.
fn board_text(side: usize, percent_obstacles: u64) -> Vec<u8> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text = Vec::with_capacity(side * (side + 1));
    for _ in 0..side {
        text.extend(
            (0..side).map(|_| b".#"[usize::from(random.next_u64() % 100 < percent_obstacles)]),
        );
        text.push(b'\n');
    }
    text[side * (side + 1) - 2] = b'.';
    text
}

fn rook_winner() {
    const SIDE: usize = 20_000;
    let text = board_text(SIDE, 30);
    let fast = |text: &mut dyn BufRead| {
        rook::solve_stream(text, None, Play::Normal).unwrap().winner() == Player::First
    };
    compare(
        "20000×20000, 30% obstacles, from memory; branch-free scalar flags",
        || fast(&mut &text[..]),
        || scalar_flags(&text[..], SIDE),
    );
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let open = || BufReader::with_capacity(256 << 10, File::open(&file).unwrap());
    compare("the same, from a file", || fast(&mut open()), || scalar_flags(open(), SIDE));
    alone("reading that file and nothing more", || io::copy(&mut open(), &mut io::sink()).unwrap());
}

/// One flag for the row and one for each column. It is told the width, and checks nothing.
fn scalar_flags(mut text: impl BufRead, width: usize) -> bool {
    let (mut columns, mut losing) = (vec![false; width], false);
    let mut solve_row = |row: &[u8]| {
        let mut in_row = false;
        for (&cell, in_column) in row.iter().zip(&mut columns) {
            let open = cell == b'.';
            let candidate = open & !*in_column;
            losing = candidate & !in_row;
            in_row = (in_row | candidate) & open;
            *in_column = (*in_column | losing) & open;
        }
    };
    let mut straddling = vec![0; width + 1];
    loop {
        match text.fill_buf().unwrap() {
            [] => return !losing,
            buffer if buffer.len() > width => {
                solve_row(buffer);
                text.consume(width + 1);
            }
            _ => {
                text.read_exact(&mut straddling).unwrap();
                solve_row(&straddling);
            }
        }
    }
}

fn rook_grundy() {
    const SIDE: usize = 2000;
    for (case, percent) in [("open", 0), ("30% obstacles", 30)] {
        let text = board_text(SIDE, percent);
        let fast = || {
            let board = Board::read(&text[..], None).unwrap();
            Table::new(&board, Measure::Grundy, Play::Normal).unwrap().entry(Cell::new(SIDE, SIDE))
        };
        let plain = || Entry::Grundy(grundy_by_definition(&text, SIDE));
        compare(&format!("2000×2000, {case}; the definition"), fast, plain);
    }
}

/// The last cell's number, from looking at every move of every cell.
fn grundy_by_definition(text: &[u8], side: usize) -> u32 {
    // The numbers since the last obstacle, and for each number the last cell that saw it.
    let (mut columns, mut seen_by) = (vec![Vec::new(); side], vec![usize::MAX; 2 * side]);
    for (index, line) in text.chunks(side + 1).enumerate() {
        let mut row = Vec::new();
        for (cell, (&byte, column)) in (index * side..).zip(line.iter().zip(&mut columns)) {
            if byte == b'#' {
                row.clear();
                column.clear();
                continue;
            }
            row.iter().chain(&*column).for_each(|&number: &u32| seen_by[number as usize] = cell);
            let number = seen_by.iter().position(|&by| by != cell).unwrap() as u32;
            row.push(number);
            column.push(number);
        }
    }
    *columns[side - 1].last().unwrap()
}

fn rook_misere() {
    let fast = |side| {
        let board = Board::read(&board_text(side, 0)[..], None).unwrap();
        rook::solve(&[board.clone(), board], Play::Misere).unwrap().winner() == Player::First
    };
    let plain = || misere_search([29; 4], &mut HashMap::new());
    compare("two open 30×30 boards; memoised search", || fast(30), plain);
    alone("two open 100×100 boards, the limit", || fast(100));
}

/// Whether the mover wins, given each rook's distances from the top and from the left.
fn misere_search(position: [u8; 4], known: &mut HashMap<[u8; 4], bool>) -> bool {
    if let Some(&wins) = known.get(&position) {
        return wins;
    }
    let mut moves = (0..4).flat_map(|axis| (0..position[axis]).map(move |to| (axis, to)));
    let wins = position == [0; 4]
        || moves.any(|(axis, to)| {
            let mut next = position;
            next[axis] = to;
            !misere_search(next, known)
        });
    known.insert(position, wins);
    wins
}

fn take_period() {
    let moves = LONG_PERIOD.map(|take| take.to_string()).join(",").parse().unwrap();
    let fast = || take::period(&moves, Measure::Outcome, Play::Normal).unwrap().length();
    let case = format!("outcomes of {moves}: {}; a table of them all", fast());
    compare(&case, fast, || period_by_table(black_box(&LONG_PERIOD)));
}

/// When the first window of outcomes comes back. It does only if the preperiod is 0.
fn period_by_table(takes: &[usize]) -> u64 {
    let (width, mut losing) = (takes[takes.len() - 1], Vec::<bool>::new());
    loop {
        let pile = losing.len();
        if pile > width && losing[pile - width..] == losing[..width] {
            return (pile - width) as u64;
        }
        losing.push(!takes.iter().any(|&take| take <= pile && losing[pile - take]));
    }
}

fn take_ranges() {
    compare_piles("5..2000", 200_000, (5..=2000).collect());
    compare_piles("1..2000,4001", 200_000, (1..=2000).chain([4001]).collect());
}

fn take_squares() {
    compare_piles("squares", 1_000_000, (1..=1000).map(|root| root * root).collect());
    alone("moves squares, pile 10000000, the limit", || grundy_of_pile("squares", 10_000_000));
}

fn compare_piles(moves: &str, pile: usize, takes: Vec<usize>) {
    let plain = || {
        let (mut table, mut seen_by) = (Vec::<u16>::new(), vec![usize::MAX; takes.len() + 1]);
        for size in 0..=pile {
            for take in takes.iter().take_while(|&&take| take <= size) {
                seen_by[usize::from(table[size - take])] = size;
            }
            table.push(seen_by.iter().position(|&by| by != size).unwrap() as u16);
        }
        u64::from(table[pile])
    };
    let case = format!("moves {moves}, pile {pile}; the definition");
    compare(&case, || grundy_of_pile(moves, pile), plain);
}

fn grundy_of_pile(moves: &str, pile: usize) -> u64 {
    let solution = take::solve(&[(pile as u64).into()], &moves.parse().unwrap(), Play::Normal);
    solution.unwrap().verdict().grundy_number().unwrap()
}
