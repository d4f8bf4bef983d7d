//! Matrix Market, the model checkers' files and `convert`, through the command line.

use std::io::Write;

use crate::common::Folder;
use flate2::Compression;
use flate2::write::GzEncoder;

const COORDINATES: &str = "%%MatrixMarket matrix coordinate real general\n";
const DRN: &str = "@type: DTMC\n@value_type: rational\n@parameters\n\n@reward_models\ntime cost \n\
    @nr_states\n3\n@nr_choices\n3\n@model\n\
    state 0 [0, 0] done \"all over\"\n\taction 0 [0, 0]\n\t\t0 : 1\n\
    state 1 [1, -2] init\n\taction 0 [0, 0]\n\t\t1 : 1/3\n\t\t2 : 2/3\n\
    state 2 [1, 5]\n\taction 0 [0, 0]\n\t\t0 : 0.5\n\t\t1 : 0.5\n";

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[track_caller]
fn as_csv(file: impl AsRef<[u8]>, flags: &str) -> String {
    Folder::new().with("model", file).text(&format!("convert model {flags}"))
}

#[track_caller]
fn refused(name: &str, file: &str, words: &[&str]) {
    Folder::new().with(name, file).fails(&format!("convert {name}"), 1, &[&[name], words].concat());
}

#[test]
fn every_kind_of_matrix_market_file_is_read() {
    let general = ",1,2\n1,0.75,0.25\n2,0,1\n";
    let loose = "% made by hand\n\n  2 2 4\r\n 2\t2  1.D0\n\n% more\n1 2 1/4\n2 1 0\n1 1 7.5E-1  ";
    assert_eq!(as_csv(format!("{COORDINATES}{loose}"), ""), general);
    let array = "%%MatrixMarket matrix array real general\n2 2\n";
    assert_eq!(as_csv(format!("{array}0.75\n0\n0.25\n1\n"), ""), general);
    assert_eq!(as_csv(format!("{array}0.75\n0.25\n0\n1\n"), "--transpose"), general);
    assert_eq!(
        as_csv(gzip(format!("{COORDINATES}2 2 2\n1 1 .75\n1 2 .25").as_bytes()), ""),
        general
    );

    let path = ",1,2,3\n1,0.5,0.5,0\n2,0.5,0,0.5\n3,0,1,0\n";
    for file in [
        "coordinate pattern symmetric\n3 3 3\n1 1\n2 1\n3 2\n",
        "Coordinate Integer Symmetric\n3 3 3\n1 1 4\n2 1 4\n3 2 4\n",
        "array integer symmetric\n3 3\n4\n4\n0\n0\n4\n0\n",
    ] {
        assert_eq!(as_csv(format!("%%MatrixMarket matrix {file}"), "--normalize"), path);
    }
}

#[test]
fn a_bad_matrix_market_file_is_refused_at_its_line() {
    let cases: [(&str, &[&str]); 10] = [
        ("2 2 2\n1 1 0.5\n1 3 0.5\n", &["line 4", "'3'", "out of range"]),
        ("2 2 1\n0 1 1\n", &["line 3", "'0'", "from 1"]),
        ("2 2 3\n1 1 0.5\n1 2 0.5\n", &["line 2", "truncated"]),
        ("2 2 1\n1 1 0.5\n1 2 0.5\n", &["line 2", "extra"]),
        ("2 2 2\n1 1 0.5\n1 2", &["line 4", "'1 2'"]),
        ("2 2 2\n1 2 0.5\n% again\n1 2 0.75\n", &["line 5", "duplicate"]),
        ("2 2 2\n1 1 1\n2 1 nan\n", &["line 4", "'nan'"]),
        ("2 2 2\n1 1 1\n2 1 0.5\n", &["line 4", "sums to 0.5"]),
        ("2 3 1\n1 1 1\n", &["line 2", "square"]),
        ("", &["sizes"]),
    ];
    for (body, words) in cases {
        refused("a.mtx", &format!("{COORDINATES}{body}"), words);
    }
    refused(
        "a.mtx",
        "%%MatrixMarket matrix coordinate complex general\n",
        &["line 1", "'complex'"],
    );
}

#[test]
fn a_file_of_many_pieces_keeps_its_entries_and_its_line_numbers() {
    let count = 80_000;
    let line = |state: usize| format!("{state} {} 1.000000000\n", state % count + 1);
    let lines: String = (1..=count).rev().map(line).collect();
    let file = format!("{COORDINATES}{count} {count} {count}\n{lines}");
    let edges: String =
        (1..=count).map(|state| format!("{state},{},1\n", state % count + 1)).collect();
    assert!(as_csv(&file, "") == format!("from,to,probability\n{edges}"));
    refused("a.mtx", &file.replace("\n7 8 1.", "\n7 8 l."), &["line 79996", "'l.000000000'"]);
}

#[test]
fn every_dialect_of_the_model_checkers_gives_the_same_chain() {
    for file in [
        "2 3\n0 1 0.25\n0 0 0.75 tick\n1 1 1\n",
        "# Transitions (DTMC)\n2 2\n- 0 -\n0 0 3/4\n0 1 1/4\n",
        "2 3\n0 0.75:0 0.25:1\n1 1:1\n",
        "dtmc\n0 0 0.75\n0 1 0.25\n1 1 1\n",
        "// old\n@type: DTMC\n@placeholders\n$0 : 1/4\n@reward_models\n \n@nr_states\n2\n@model\n\
         state 0 [1] init\n//[x=0]\naction go\n0 : 0.75\n1 : $0\nstate 1\naction 0\n1 : 1\n",
    ] {
        assert_eq!(as_csv(file, ""), ",0,1\n0,0.75,0.25\n1,0,1\n", "{file}");
    }
}

#[test]
fn other_kinds_of_model_are_refused_by_name() {
    let drn = |old, new| DRN.replacen(old, new, 1);
    for (file, name) in [
        ("2 1\n0 1 3.5\n", "--rates"),
        ("2 3 3\n0 0 1 1\n0 1 0 1\n1 0 1 1\n", "decision process"),
        ("2 2 2 1\n0 0 1 1 0\n1 0 1 1 0\n", "POMDP"),
        ("2 1\n0 1 [0.9,1]\n", "interval"),
        ("mdp\n0 0 1 1\n0 1 0 1\n1 0 1 1\n", "decision process"),
        (&drn("DTMC", "Markov Automaton"), "automaton"),
        (&drn("@parameters\n", "@parameters\np q"), "parametric"),
        (&drn("\t\t1 : 1/3", "\taction 1"), "decision process"),
    ] {
        refused("model", file, &[name]);
    }
}

#[test]
fn a_bad_file_of_a_model_checker_is_refused_at_its_line() {
    refused("a.tra", "2 2\n0 1 1\n1 2 1\n", &["line 3", "'2'", "out of range"]);
    refused("a.tra", "2 3\n0 1 1\n1 1 1\n", &["line 1", "truncated"]);
    refused("a.tra", "dtmc\n0 1 0.5\n0 1 0.75\n1 1 1\n", &["line 3", "duplicate"]);
    refused("a.drn", &DRN[..DRN.find("state 2").unwrap()], &["line 8", "truncated"]);
    refused("a.drn", &DRN[..DRN.find("\t\t0 : 0.5").unwrap()], &["line 20", "truncated"]);
    refused("a.drn", &DRN.replace("[1, 5]", "[1]"), &["line 19", "2 rewards"]);
    let folder = Folder::new().with("a.tra", "2 1\n0 1 1\n");
    let folder = folder.with("a.lab", "0=\"init\"\n0: 1\n");
    folder.fails("convert a.tra", 1, &["a.lab, line 2", "not declared"]);
    let folder = folder.with("a.lab", "#DECLARATION\nend end\n#END\n");
    folder.fails("convert a.tra", 1, &["a.lab, line 2", "duplicate label 'end'"]);
}

#[test]
fn claims_and_sizes_past_a_limit_are_refused() {
    let tiny = |spelling: &str| {
        (0..500).map(|state| format!("{state},end,{spelling}\n")).collect::<String>()
    };
    for file in [
        format!("{COORDINATES}50000000 50000000 1\n1 1 1\n"),
        format!("{COORDINATES}2 2 99999999999999999999999\n1 1 1\n"),
        "%%MatrixMarket matrix array real general\n1000000 1000000\n1\n".to_owned(),
        "50000000 1\n0 0 1\n".to_owned(),
        "dtmc\n0 4000000000 1\n".to_owned(),
        "dtmc\n0 40000000 1\n".to_owned(),
        DRN.replacen("\n3\n", "\n4000000000\n", 1),
        tiny("1e-99999/1"),
    ] {
        refused("model", &file, &["limit"]);
    }
    Folder::new().with("a.csv", tiny("1e-99999")).fails(
        "convert a.csv --substochastic",
        1,
        &["limit"],
    );
    Folder::new().with("a.gz", &gzip(DRN.as_bytes())[..50]).fails(
        "convert a.gz",
        1,
        &["truncated"],
    );
    let bomb = gzip(&vec![0; 1_000_000]).repeat(20);
    Folder::new().with("a.gz", bomb).fails("convert a.gz", 1, &["limit"]);
}

#[test]
fn labels_starts_and_rewards_survive_the_model_checkers_formats() {
    let folder = Folder::new().with("a.drn", DRN);
    assert_eq!(folder.text("convert a.drn --as drn"), DRN);
    for name in ["b.tra", "c.tra.gz", "d.pexp", "e.drn.gz"] {
        assert_eq!(folder.json(&format!("convert a.drn -o {name}"))["states"], 3);
        let again = folder.text(&format!("convert {name} --as drn"));
        let mut lines: Vec<_> = again.lines().filter(|line| line.starts_with("state")).collect();
        assert!(lines.remove(0).replace('_', " ").replace('"', "").ends_with("done all over"));
        assert_eq!(lines, ["state 1 [1, -2] init", "state 2 [1, 5]"]);
    }
}

#[test]
fn only_a_models_own_rewards_are_found_beside_it() {
    let folder = Folder::new()
        .with("a.tra", "dtmc\n0 0 0.5\n0 1 0.5\n1 1 1\n")
        .with("a.fuel.state.rew", "0 3\n")
        .with("a.fuel.trans.rew", "0 1 4\n")
        .with("a.broken.srew", "2 1\n5 1\n")
        .with("a2.tra", "")
        .with("a2.srew", "2 1\n0 9\n");
    let run = folder.run("convert a.tra --as drn");
    assert!(run.stdout.contains("\nfuel \n") && run.stdout.contains("[3] init\n\taction 0 [2]"));
    assert!(run.stderr.contains("left out a.broken.srew, line 2"), "{run:?}");
}

#[test]
fn a_format_without_marks_puts_the_start_first_and_says_what_it_loses() {
    let folder = Folder::new().with("a.drn", DRN);
    let run = folder.run("convert a.drn");
    assert_eq!(run.stdout, ",1,0,2\n1,1/3,0,2/3\n0,0,1,0\n2,0.5,0.5,0\n");
    assert!(run.stderr.contains("'done'") && run.stderr.contains("'time'"));
    let run = folder.run("convert a.drn --as mtx");
    assert!(run.stdout.contains("\n1 1 0.33333333333333333\n1 3 0.66666666666666666\n"));
    assert!(run.stderr.contains("'1' becomes 1"));
    let trap = Folder::new().with("a.csv", ",a,b\na,0,0.5\nb,0,1\n");
    assert!(trap.run("convert a.csv --substochastic").stderr.contains("--to 'exit'"));
}

#[test]
fn names_stay_text() {
    let edges = "from,to,p\n=1+1,\"say \"\"\\N\"\" &lt;\",0.5\n=1+1,-1,0.5\n";
    assert!(as_csv(edges, "--as edges").contains("\n'=1+1,-1,0.5\n"));
    assert!(
        as_csv(edges, "--as dot").contains(r#"1 [label="say \"\\N\" &amp;lt;", peripheries=2];"#)
    );
}

#[test]
fn flags_that_do_not_apply_are_refused_and_nothing_is_written() {
    let folder = Folder::new().with("a.csv", "a,b,1\n");
    folder.fails("convert a.csv --rule rct2", 2, &["--rule applies to a maze"]);
    folder.fails("convert a.csv --inlets left", 2, &["--inlets"]);
    folder.fails("convert --corridor 2 --transpose", 2, &["--transpose applies to a file"]);
    folder.fails("convert a.csv --format xml", 2, &["matrix, edges"]);
    folder.fails("convert a.csv --json", 2, &["-o FILE"]);
    folder.fails("convert a.csv -o b.xlsx", 1, &[".csv"]);
    folder.fails("convert a.csv -o b.xyz", 1, &["extension"]);
    folder.fails("convert b.csv -o c.csv", 1, &["b.csv: cannot read it"]);
    std::fs::create_dir(folder.path("b.lab")).unwrap();
    folder.fails("convert a.csv -o b.tra", 1, &["b.lab: cannot write it"]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 2);
    assert!(
        folder
            .run_with_input("convert -", "a,b,x\nb,c,1")
            .stderr
            .contains("standard input, line 1")
    );
}

#[test]
fn an_exported_corridor_has_the_same_exact_answer() {
    let folder = Folder::new();
    for corridor in ["--corridor 3", "--corridor 30 --inlets both,right --rule openrct2"] {
        let expected = folder.json(&format!("solve {corridor} --exact"));
        for name in ["a.csv", "a.mtx", "a.tra", "a.drn.gz"] {
            folder.text(&format!("convert {corridor} -o {name}"));
            let again = folder.json(&format!("solve {name} --exact"));
            for key in ["expected_steps", "variance", "transient_states"] {
                assert_eq!(again[key], expected[key], "{corridor} as {name}");
            }
        }
    }
}

#[test]
fn a_reward_that_cannot_be_read_whole_is_refused_when_it_is_asked_for() {
    let transitions = "# Transitions (CTMC)\n2 3\n0 1 2 a\n0 1 3 b\n1 1 1\n";
    let in_states = "# Reward structure \"cost\"\n# State rewards\n2 1\n0 5\n";
    let on_actions = "# Reward structure \"cost\"\n# Transition rewards\n2 1\n0 1 10\n";
    let time = "# Reward structure \"time\"\n# State rewards\n2 1\n0 1\n";
    let folder = Folder::new()
        .with("a.tra", transitions)
        .with("a1.srew", in_states)
        .with("a1.trew", on_actions)
        .with("a2.srew", time)
        .with("a.pexp", [transitions, in_states, on_actions, time].join("\n"))
        .with("mean.csv", "from,to,cost\n0,1,4\n");
    for model in ["a.tra", "a.pexp"] {
        for reward in ["cost", "1", "time,cost"] {
            folder.fails(&format!("solve {model} --reward {reward}"), 1, &["'cost' could not be"]);
        }
        let answer = folder.json(&format!("solve {model} --reward time --exact"));
        assert_eq!(answer["expected_reward"], "1/5");
        assert!(!folder.text(&format!("convert {model} --as drn")).contains("cost"));
    }
    let answer = folder.json("solve a.tra --reward a1.srew --reward mean.csv --exact");
    assert_eq!(answer["expected_reward"], "5");
    // A half that is cut off before its heading still belongs to the other.
    folder.with("a1.trew", "2").fails("solve a.tra --reward cost", 1, &["'cost' could not be"]);
}

#[test]
fn a_storm_file_that_may_be_truncated_is_refused() {
    refused("a.tra", "dtmc\n0 1 0.5\n0 2 0.5\n1 2 1\n", &["state 2", "truncated"]);
    let folder = Folder::new().with("a.tra", "0 0 0.5\n0 1 0.5\n");
    folder.fails("solve a.tra", 1, &["truncated", "--format edges"]);
    assert_eq!(folder.json("solve a.tra --format edges --exact")["expected_steps"], "2");
}

#[test]
fn a_tra_says_how_its_rates_load_and_takes_on_no_older_rewards() {
    let folder = Folder::new().with("m.csv", "from,to,rate\nup,down,3\n").with("m.drn", DRN);
    folder.fails("convert m.csv --rates -o rates.tra", 0, &["--rates", "-ctmc"]);
    for output in ["a.tra", "a.tra", "a.tra.gz"] {
        folder.text(&format!("convert m.drn -o {output}"));
    }
    let before = folder.read("a.tra");
    folder.fails("convert m.csv --rates -o a.tra", 1, &["a1.srew is older", "--output"]);
    assert_eq!(folder.read("a.tra"), before);
}
