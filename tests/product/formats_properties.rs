//! Whatever is written can be read back, and no damage to a file makes a reader panic.

use std::io::Write;

use hedgewalk::format::{Format, Reader, write_chain_to};
use hedgewalk::report::Solve;
use hedgewalk::{Chain, ChainBuilder, Host};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

const FORMATS: [Format; 5] =
    [Format::Matrix, Format::Edges, Format::MatrixMarket, Format::Prism, Format::Drn];

/// Valid files in the forms that are read but not written.
const SAMPLES: [&str; 9] = [
    "Title\n\nfrom \\ to;a;b;Total\na;50%;0,5;1\nb;;1;1\nTotal;0,5;1,5;2\n",
    "# a b\n5e-01 0.5\n0 1\n",
    "      a  b c\na    0.5  0.5\nb c  0.0  1.0\n",
    ",to,from,p\n0,b,a,1\n1,a,b,1\n\nnote\n",
    "%%MatrixMarket matrix array real symmetric\n2 2\n0.5\n0.5\n0.5\n",
    "dtmc\n0 0 0.5\n0 1 0.5\n1 1 1\n",
    "2 2\n- 1 -\n0 1:1\n1 1:0\n\n# Labels\n0=\"init\"\n0: 0\n\n# Transition rewards\n2 1\n0 1 -2\n",
    "@type: DTMC\n@placeholders\n$p : 1\n@reward_models\nr\n@nr_states\n1\n@model\nstate 0 [1] \"a b\"\naction 0 [2]\n0 : $p\n",
    "state,value\n0,1\n1,2\n",
];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() }
}

fn written(chain: &Chain, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_chain_to(&mut bytes, chain, format).unwrap();
    bytes
}

/// The probabilities from state to state, without names.
fn transitions(chain: &Chain) -> Vec<String> {
    let drn = String::from_utf8(written(chain, Format::Drn)).unwrap();
    drn.lines().filter(|line| line.starts_with('\t')).map(str::to_owned).collect()
}

/// Chains with awkward names, and with probabilities that are seldom short decimals.
fn any_chain() -> impl Strategy<Value = Chain> {
    let name = "[a-c1-3=+@'\"#;,|é%(\\[.-]([a-c0-3 \n\t,;\"]{0,3}[a-c1])?";
    let weight = select(vec!["0", "0", "1", "2", "7", "0.1", "1/3", "1e-30"]);
    let parts = (prop::collection::btree_set(name, 1..6), prop::collection::vec(weight, 25));
    parts.prop_map(|(names, weights)| {
        let mut builder = ChainBuilder::new().normalize(true);
        let pairs = names.iter().flat_map(|from| names.iter().map(move |to| (from, to)));
        for ((from, to), weight) in pairs.zip(weights) {
            builder.edge(from, to, weight.parse().unwrap());
        }
        builder.build().unwrap().0
    })
}

fn any_file() -> impl Strategy<Value = Vec<u8>> {
    prop_oneof![
        (any_chain(), select(&FORMATS)).prop_map(|(chain, format)| written(&chain, format)),
        select(&SAMPLES).prop_map(Vec::from),
    ]
}

/// A few places where some bytes give way to something that means a lot to a reader.
fn any_damage() -> impl Strategy<Value = Vec<(Index, usize, &'static str)>> {
    let pieces = "|\n|\n\n|\r| |  |\t|,|;|\"|#|%|-|0|1|.|/|:|[|]|e9|é|\u{a0}|\u{c}|\0|99999999999999999999|Total";
    let length = prop_oneof![4 => 0..3usize, 1 => 0..200usize];
    prop::collection::vec(
        (any::<Index>(), length, select(pieces.split('|').collect::<Vec<_>>())),
        1..5,
    )
}

fn damaged(mut file: Vec<u8>, damage: &[(Index, usize, &str)]) -> Vec<u8> {
    for (place, length, piece) in damage {
        let start = place.index(file.len() + 1);
        file.splice(start..file.len().min(start + length), piece.bytes());
    }
    file
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn every_format_gives_the_same_probabilities_back(chain in any_chain(), format in select(&FORMATS)) {
        let file = written(&chain, format);
        let again = Reader::new().read_from(&file[..]);
        prop_assert!(again.is_ok(), "{again:?} for {}", String::from_utf8_lossy(&file));
        let again = again.unwrap().0.into_chain().unwrap();
        // An edge list numbers the states as it meets them, so compare by name.
        let sorted = |chain| {
            let text = String::from_utf8(written(chain, Format::Edges)).unwrap();
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            lines.sort();
            lines
        };
        match format {
            Format::Edges => prop_assert_eq!(sorted(&again), sorted(&chain)),
            Format::Matrix => prop_assert_eq!(written(&again, format), file),
            _ => prop_assert_eq!(transitions(&again), transitions(&chain)),
        }
    }

    #[test]
    fn a_damaged_file_of_values_is_read_or_named(file in any_file(), damage in any_damage(), ending in select(&[".csv", ".srew"])) {
        let chain = ChainBuilder::numbered(2).build().unwrap().0;
        let mut values = tempfile::Builder::new().suffix(ending).tempfile().unwrap();
        values.write_all(&damaged(file, &damage)).unwrap();
        let request: Solve = serde_json::from_value(json!({"file": "m.tra", "starts": values.path()})).unwrap();
        let host = Host::system().with_file("m.tra", "2 2\n0 1 1\n1 1 1\n");
        let errors = [Reader::new().read_reward(&values, &chain).err(), request.run(&host).err()];
        prop_assert!(errors.iter().flatten().all(|error| error.file() == Some(values.path())));
    }

    #[test]
    fn a_damaged_workbook_is_refused_or_unchanged(damage in any_damage()) {
        let mut workbook = rust_xlsxwriter::Workbook::new();
        workbook.add_worksheet().write_row_matrix(0, 0, [[0.25, 0.75], [0.0, 1.0]]).unwrap();
        let file = damaged(workbook.save_to_buffer().unwrap(), &damage);
        if let Ok((model, _)) = Reader::new().read_from(&file[..]) {
            prop_assert_eq!(written(&model.into_chain().unwrap(), Format::Matrix), b",1,2\n1,0.25,0.75\n2,0,1\n");
        }
    }
}

proptest! {
    #![proptest_config(seeded(10_000))]

    #[test]
    fn a_damaged_file_gives_a_valid_chain_or_a_short_message(
        file in any_file(),
        damage in any_damage(),
        format in prop::option::weighted(0.2, select(&FORMATS)),
        option in 0..5,
    ) {
        let reader = Reader::new().transpose(option == 0).normalize(option == 1).substochastic(option == 2);
        match format.into_iter().fold(reader, Reader::format).read_from(&damaged(file, &damage)[..]).and_then(|(model, _)| model.into_chain()) {
            Ok(chain) => {
                let drn = written(&chain, Format::Drn);
                prop_assert!(Reader::new().read_from(&drn[..]).is_ok_and(|(_, said)| said.is_empty()));
            }
            Err(error) => prop_assert!(error.to_string().chars().count() < 400, "{error}"),
        }
    }
}
