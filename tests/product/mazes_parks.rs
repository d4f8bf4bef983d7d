//! Saved parks, built here in each format round one small maze.

use std::io::Write;

use hedgewalk::Host;
use hedgewalk::report::{Rides, Solve};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, from_value, json, to_value};

/// One tile that is entered from below and left above, with a hedge between its left cells.
const DRAWING: &str = "+E+E+\n|   |\n+-+ +\n|   |\n+S+S+";
const MASK: u16 = 1 << 0 | 1 << 5 | 1 << 8 | 1 << 13 | 1 << 14;
const FLOOR: u8 = 14;

#[derive(Clone, Copy)]
enum Thing {
    Tile(u16),
    /// Its role, and the way that it faces.
    Hut(u8, u8),
}

/// A thing's x and y, height, ride, and flags.
type Element = ((usize, usize), u8, u8, u8, Thing);

/// Ride 3 works, though it has a ghost and a tile overhead. Ride 1 is scenery, and ride 7's
/// entrance faces nothing.
fn elements() -> Vec<Element> {
    vec![
        ((5, 5), FLOOR, 3, 0, Thing::Tile(MASK)),
        ((5, 6), FLOOR + 8, 3, 0, Thing::Tile(0)),
        ((6, 5), FLOOR - 2, 3, 0, Thing::Hut(0, 0)),
        ((4, 5), FLOOR, 3, 0, Thing::Hut(1, 2)),
        ((9, 9), FLOOR, 1, 0, Thing::Tile(u16::MAX)),
        ((20, 9), FLOOR, 7, 0, Thing::Tile(MASK)),
        ((30, 9), FLOOR, 7, 0, Thing::Hut(0, 0)),
    ]
}

const RIDES: [(u8, &str); 3] = [(1, ""), (3, "Café Maze"), (7, "Odd")];

fn map(elements: &[Element], side: usize, is_wide: bool) -> Vec<u8> {
    let (length, mut map) = (if is_wide { 16 } else { 8 }, Vec::new());
    for place in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
        for &(_, height, ride, flags, thing) in elements.iter().filter(|element| element.0 == place)
        {
            let (mut bytes, at) = (vec![0; length], if is_wide { 5 } else { 4 });
            (bytes[1], bytes[2]) = (flags, height);
            match thing {
                Thing::Tile(mask) => {
                    (bytes[0], bytes[at], bytes[if is_wide { 12 } else { 7 }]) =
                        (2 << 2, 101, ride);
                    bytes[if is_wide { 7 } else { 5 }..][..2].copy_from_slice(&mask.to_le_bytes());
                }
                Thing::Hut(role, way) => {
                    (bytes[0], bytes[at], bytes[if is_wide { 10 } else { 7 }]) =
                        (4 << 2 | way, role, ride);
                }
            }
            map.extend(bytes);
        }
        map.extend(&[0, 0x80, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0][..length]);
    }
    map
}

fn words(numbers: &[usize]) -> Vec<u8> {
    numbers.iter().flat_map(|&number| (number as u32).to_le_bytes()).collect()
}

fn park(elements: &[Element], version: usize, packing: usize, has_table: bool) -> Vec<u8> {
    let mut table = words(&[RIDES.len() + usize::from(!has_table), 0]);
    for (ride, name) in RIDES {
        let (empty, zeros) = (words(&[0, 0]), |count: usize| vec![0; count]);
        let station = [words(&[1, 76, 0, 0, FLOOR.into()]), zeros(64)].concat();
        let parts = [
            words(&[ride.into(), 20]),
            zeros(20),
            format!("{{RED}}{name}\0").into(),
            words(&[2]),
            empty.clone(),
            zeros(8),
            empty.clone(),
            empty.clone(),
            zeros(4),
            station,
            zeros(44),
            empty.clone(),
            words(&[12]),
            zeros(88),
            zeros(if version >= 55 { 168 } else { 160 }),
            empty.clone(),
            zeros(116),
            empty,
            zeros(40),
        ];
        table.extend(parts.concat());
    }
    let map = [words(&[40, 40, 0]), map(elements, 1001, true)].concat();
    let body = [&map[..], &table].concat();
    let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let hash = body
        .chunks(8)
        .fold(0xCBF29CE484222325, |hash, bytes| (hash ^ word(bytes)).wrapping_mul(0x100000001B3));
    let stored = match packing {
        1 => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            gzip.write_all(&body).unwrap();
            gzip.finish().unwrap()
        }
        _ => ruzstd::encoding::compress_to_vec(
            &body[..],
            ruzstd::encoding::CompressionLevel::Fastest,
        ),
    };
    let head = words(&[version, 0, 2, body.len(), 0, packing, stored.len(), 0]);
    let chunks = words(&[0x30, 0, 0, map.len(), 0, 0x32, map.len(), 0, table.len(), 0]);
    [b"PARK", &head[..], &hash.to_le_bytes(), &[0; 20], &chunks, &stored].concat()
}

/// Texts and then records, with the offsets of a name, a serial number, the floor and the capacity.
fn fill_rides(
    data: &mut [u8],
    texts: usize,
    records: usize,
    [name, serial, floor, capacity]: [usize; 4],
) {
    (0..255).for_each(|ride| data[records + 608 * ride] = 255);
    for (ride, text) in RIDES {
        let (record, text): (_, Vec<u8>) =
            (records + 608 * usize::from(ride), text.chars().map(|c| c as u8).collect());
        data[texts + 32 * usize::from(ride)..][..text.len()].copy_from_slice(&text);
        (data[record], data[record + name], data[record + name + 1]) = (20, ride, 0x80);
        (data[record + serial], data[record + floor], data[record + capacity]) = (2, FLOOR, 12);
    }
}

fn runs(data: &[u8]) -> Vec<u8> {
    let packed = |run: &[u8]| match run.len() > 1 && run.iter().all(|&byte| byte == run[0]) {
        true => vec![(257 - run.len()) as u8, run[0]],
        false => [&[run.len() as u8 - 1], run].concat(),
    };
    data.chunks(120).flat_map(packed).collect()
}

fn chunk(encoding: u8, data: &[u8]) -> Vec<u8> {
    let stored = match encoding {
        1 => runs(data),
        2 => {
            let (head, rest) = data.split_at(32);
            let coded =
                rest.chunks(8).zip(data.chunks(8)).flat_map(|(now, before)| match now == before {
                    true => vec![7],
                    false => now.iter().flat_map(|&byte| [0xFF, byte]).collect(),
                });
            runs(&head.iter().flat_map(|&byte| [0xFF, byte]).chain(coded).collect::<Vec<_>>())
        }
        _ => data
            .iter()
            .zip([1, 3, 5, 7].into_iter().cycle())
            .map(|(byte, bits)| byte.rotate_left(bits))
            .collect(),
    };
    [vec![encoding], words(&[stored.len()]), stored].concat()
}

fn rct2(elements: &[Element], is_scenario: bool) -> Vec<u8> {
    let (mut header, start) = ([0; 32], if is_scenario { 0 } else { 2_565_000 });
    header[0] = is_scenario.into();
    let mut state = vec![0; start + 483_816];
    fill_rides(&mut state, start + 0x21B4, start + 0xA1B8, [0x4A, 0x4E, 0x5A, 0xD0]);
    let others = |count: usize| chunk(1, &[1, 2, 3]).repeat(count);
    let [before, between] = if is_scenario { [3, 7] } else { [2, 0] }.map(others);
    [
        chunk(3, &header),
        before,
        chunk(2, &map(elements, 256, false)),
        between,
        chunk(1, &state),
        vec![0; 4],
    ]
    .concat()
}

fn sea(name: &str) -> Vec<u8> {
    let hash = |hash: u32, byte: u8| hash.wrapping_mul(33) ^ u32::from(byte);
    let (mut p, mut q, mut table) =
        (name.bytes().rev().fold(0, hash), name.bytes().fold(0, hash), Vec::new());
    for _ in 0..1024 {
        table.extend(p.rotate_right(3).to_le_bytes());
        (p, q) = (p.wrapping_add((q ^ 0xF7654321).rotate_left(25)), p.rotate_right(3));
    }
    let mask = |(i, byte): (usize, &u8)| {
        (byte.wrapping_sub(table[7 * i % 4096]) ^ table[3 * i % 4096])
            .wrapping_add(table[(7 * i + 1) % 4096])
    };
    rct2(&elements(), true).iter().enumerate().map(mask).collect()
}

fn rct1(edition: i32) -> Vec<u8> {
    let (mut data, map) = (vec![0; 2_065_676], map(&elements(), 128, false));
    data[0x10..][..map.len()].copy_from_slice(&map);
    fill_rides(&mut data, 0x19B89C, 0x1A38A0, [0x22, 0x26, 0x32, 0x80]);
    for group in data[0x60018..0x1F8354].as_chunks_mut::<4>().0.iter_mut().filter(|_| edition < 0) {
        *group = u32::from_le_bytes(*group).rotate_right(9).to_le_bytes();
        group[1] = group[1].rotate_left(3);
        *group = group.map(|byte| byte ^ 0x9C);
    }
    let packed = runs(&data);
    let add = |sum: u32, &byte: &u8| {
        ((sum & !0xFF) | u32::from((sum as u8).wrapping_add(byte))).rotate_left(3)
    };
    let sum = packed.iter().fold(0, add).wrapping_add_signed(edition);
    [packed, sum.to_le_bytes().into()].concat()
}

fn solve(name: &str, file: impl AsRef<[u8]>, mut keys: Value) -> Result<Value, String> {
    (keys["file"], keys["exact"]) = (name.into(), true.into());
    let report = from_value::<Solve>(keys).unwrap().run(&Host::in_memory().with_file(name, file));
    report.map(|report| to_value(report).unwrap()).map_err(|error| error.to_string())
}

fn rides(name: &str, file: impl AsRef<[u8]>) -> Result<Value, String> {
    let report = from_value::<Rides>(json!({"file": name}))
        .unwrap()
        .run(&Host::in_memory().with_file(name, file));
    report.map(|report| to_value(report).unwrap()).map_err(|error| error.to_string())
}

fn as_drawn(rule: &str) -> Value {
    solve("maze.txt", DRAWING, json!({"rule": rule})).unwrap()["expected_steps"].clone()
}

#[test]
fn every_format_gives_the_maze_that_was_built_whatever_its_other_rides() {
    let haunted = [elements(), vec![((5, 4), FLOOR, 3, 0x10, Thing::Tile(0))]].concat();
    for (name, file, rule) in [
        ("gzip.park", park(&haunted, 30, 1, true), "openrct2"),
        ("zstd.park", park(&haunted, 57, 2, true), "openrct2"),
        ("game.sv6", rct2(&haunted, false), "rct2"),
        ("scenario.sc6", rct2(&haunted, true), "rct2"),
        ("Classic.sea", sea("Classic.sea"), "rct2"),
        ("game.sv4", rct1(108_156), "rct2"),
        ("loopy.sc4", rct1(-120_001), "rct2"),
    ] {
        let report = solve(name, &file, json!({"ride": "CAFÉ maze"})).unwrap();
        assert_eq!(
            (&report["expected_steps"], &report["rule"]),
            (&as_drawn(rule), &json!(rule)),
            "{name}"
        );
        let figure = |key: &str| report[key].as_str().unwrap().parse::<f64>().unwrap();
        assert!(
            (figure("guests_per_hour") * figure("estimated_seconds") - 12.0 * 3600.0).abs() < 1e-6
        );

        let list = rides(name, &file).unwrap();
        let facts = |ride: &Value| {
            json!([ride["ride"], ride["name"], ride["tiles"], ride["expected_steps"].is_string()])
        };
        let facts: Vec<_> = list["rides"].as_array().unwrap().iter().map(facts).collect();
        assert_eq!(
            json!(facts),
            json!([[1, "Maze 2", 1, false], [3, "Café Maze", 1, true], [7, "Odd", 1, false]]),
            "{name}"
        );
        assert!(list["warnings"].to_string().contains("faces none"), "{name}");
    }
}

#[test]
fn an_exit_that_faces_away_still_takes_guests() {
    let mut elements = elements();
    elements[3].4 = Thing::Hut(1, 1);
    elements.truncate(5);
    let report = solve("a.sv6", rct2(&elements, false), json!({})).unwrap();
    assert_eq!(report["expected_steps"], as_drawn("rct2"));
    elements.remove(3);
    assert_eq!(
        rides("a.sv6", rct2(&elements, false)).unwrap()["rides"][1]["expected_steps"],
        "inf"
    );
}

fn steps_of_ride_3(elements: &[Element]) -> Value {
    let keys = json!({"ride": "3", "rule": "openrct2"});
    solve("a.sv6", rct2(elements, false), keys).unwrap()["expected_steps"].clone()
}

#[test]
fn the_hedges_in_the_doorways_are_cleared() {
    let (entrance, exit) = (1 << 9 | 1 << 10 | 1 << 11 | 1 << 12, 1 << 1 | 1 << 2 | 1 << 4);
    for hedges in [entrance, exit, entrance | exit] {
        let mut elements = elements();
        elements[0].4 = Thing::Tile(MASK | hedges);
        assert_eq!(steps_of_ride_3(&elements), "21/5", "{hedges:b}");
    }
}

#[test]
fn guests_go_by_the_first_track_or_exit_of_any_ride() {
    let (entrance, exit) = (((6, 5), FLOOR, 3, 0, Thing::Hut(0, 0)), Thing::Hut(1, 2));
    let tile = |x, ride, mask| ((x, 5), FLOOR, ride, 0, Thing::Tile(mask));
    let exit = |x, ride| ((x, 5), FLOOR, ride, 0, exit);
    // The masks of the combs of one tile, left and right, and of the left one of two tiles.
    let (left, right, near, far) = (0x6121, 0x2161, 0x6123, 0x7121);
    for (elements, steps) in [
        (vec![tile(5, 1, right), tile(5, 3, left), exit(4, 3)], "11/3"),
        (vec![tile(5, 3, left), tile(5, 1, right), exit(4, 3)], "21/5"),
        (vec![tile(5, 3, left), exit(4, 1)], "21/5"),
        (vec![tile(5, 3, near), tile(4, 1, far), exit(3, 3)], "197/15"),
        (vec![tile(5, 3, near), tile(4, 1, far), exit(4, 7), exit(3, 1)], "197/15"),
        (vec![tile(5, 3, left), exit(4, 7), tile(4, 3, far), exit(3, 3)], "21/5"),
    ] {
        assert_eq!(steps_of_ride_3(&[elements, vec![entrance]].concat()), steps);
    }
}

#[test]
fn a_park_that_leaves_a_doubt_says_what_to_do() {
    let file = rct2(&elements(), true);
    let refusal = |keys| solve("a.sc6", &file, keys).unwrap_err();
    assert!(refusal(json!({})).contains("3 'Café Maze' and 7 'Odd'; choose one with --ride"));
    assert!(refusal(json!({"ride": "9"})).contains("no maze '9'"));
    assert!(rides("renamed.sea", sea("Classic.sea")).unwrap_err().contains("rename it back"));

    let mut file = park(&elements(), 99, 1, false);
    let report = solve("a.park", &file, json!({"ride": "3"})).unwrap();
    assert_eq!(report["expected_steps"], as_drawn("openrct2"));
    assert!(
        ["version 99", "no names"]
            .iter()
            .all(|words| report["warnings"].to_string().contains(words))
    );
    file[36] ^= 1;
    assert!(rides("a.park", &file).unwrap_err().contains("checksum"));
    file[19] = 0x7F;
    assert!(rides("a.park", &file).unwrap_err().contains("limit"));
}

#[test]
fn a_damaged_park_gives_an_answer_or_an_error() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (name, whole) in [("a.sc6", rct2(&elements(), true)), ("a.sv4", rct1(108_156))] {
        assert!(rides(name, &whole[..whole.len() / 2]).unwrap_err().contains("truncated"));
        let mut read = 0;
        for _ in 0..100 {
            let mut file = whole.clone();
            (0..3).for_each(|_| {
                file[random.next_u64() as usize % whole.len()] = random.next_u64() as u8
            });
            read += usize::from(rides(name, file).is_ok());
        }
        assert!((1..100).contains(&read), "{name}: {read}");
    }
}

#[test]
fn the_park_that_the_page_is_tested_on_is_the_one_built_here() {
    let (kept, built) =
        (include_bytes!("../../web/tests/mazes.park"), park(&elements(), 57, 2, true));
    assert_eq!(rides("mazes.park", kept).unwrap(), rides("mazes.park", built).unwrap());
}
