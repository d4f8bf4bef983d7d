//! Writes that fail or are cut short, sizes far past a limit, and names that look like layout.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use crate::common::Folder;

const EARLIER: &str = "earlier\n";

fn folder_with(files: &[&str]) -> Folder {
    files.iter().fold(Folder::new(), |folder, file| folder.with(file, EARLIER))
}

fn file_count(folder: &Folder) -> usize {
    fs::read_dir(folder.path("")).unwrap().count()
}

#[track_caller]
fn assert_cannot_write(command: &mut Command) {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(1), "{command:?}: {message}");
    assert!(message.contains("cannot write"), "{command:?}: {message}");
    assert_eq!(message.lines().count(), 1, "{command:?}: {message}");
}

#[test]
fn a_write_that_fails_part_way_leaves_the_earlier_files() {
    let sweep = ["expected-steps.csv", "expected-steps.png", "expected-steps.svg"];
    for (arguments, files) in [
        ("sweep --max 2 --out .", &sweep[..]),
        ("convert --corridor 200 -o a.csv.gz", &["a.csv.gz"]),
        ("convert --corridor 200 -o a.tra", &["a.tra", "a.lab", "a.sta"]),
        ("solve --corridor 200 -o a.csv", &["a.csv"]),
        ("plot heatmap --corridor 5 -o a.svg", &["a.svg"]),
        ("design --tiles 2x2 --iterations 100 -o a.png", &["a.png"]),
    ] {
        let folder = folder_with(files);
        // With the signal ignored, a cap on a file's size acts as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
        let shell = ["-c", &script, env!("CARGO_BIN_EXE_hedgewalk")];
        assert_cannot_write(Command::new("sh").args(shell).current_dir(folder.path("")));
        for file in files {
            assert_eq!(folder.read(file), EARLIER, "{arguments}");
        }
        assert_eq!(file_count(&folder), files.len(), "{arguments}");
    }
}

#[test]
fn a_full_standard_output_is_an_error() {
    for arguments in ["solve --corridor 2", "convert --corridor 2", "game take 5 --json"] {
        let full = File::options().write(true).open("/dev/full").unwrap();
        assert_cannot_write(Folder::new().command(arguments).stdout(full));
    }
}

#[test]
fn a_run_killed_while_it_writes_leaves_the_earlier_file() {
    let folder = folder_with(&["a.csv"]);
    let mut child = folder.command("convert --corridor 500000 -o a.csv").spawn().unwrap();
    while file_count(&folder) == 1 && child.try_wait().unwrap().is_none() {
        sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None, "it ended before it was killed");
    assert_eq!(folder.read("a.csv"), EARLIER);
}

#[test]
fn a_small_file_that_claims_a_huge_size_is_refused() {
    for text in [
        "%%MatrixMarket matrix coordinate real general\n99999999999 99999999999 1\n1 1 1\n",
        "99999999999 1\n0 0 1\n",
        "dtmc\n0 99999999999 1\n",
        "a,b,1e-99999999\na,a,1\n",
    ] {
        Folder::new().with("model", text).fails("solve model", 1, &["limit"]);
    }
}

/// Each of these would take many minutes if every part cost a pass over the others.
#[test]
fn lopsided_tables_are_read() {
    let each = |part: fn(usize) -> String| (0..100_000).map(part).collect::<String>();
    let (rows, notes) = (each(|n| format!("s{n},1\n")), ",7\n".repeat(100_000));
    let columns = each(|n| format!(",s{n},t{n}"));
    let folder = Folder::new()
        .with("rows.csv", format!(",a,b\na,,1\nb,,1\n{rows}\n{notes}"))
        .with("columns.csv", format!("{columns}\n{rows}"))
        .with("cell.csv", format!("a,b,1\nb,c,{}\n", "100 ".repeat(300_000)));
    assert_eq!(folder.json("solve rows.csv --from s9")["expected_steps"], "2");
    assert_eq!(folder.json("solve columns.csv --from s9")["expected_steps"], "1");
    folder.fails("solve cell.csv", 1, &["line 2", "limit"]);
}

#[test]
fn a_name_that_starts_like_a_code_fence_is_read_back() {
    let edges = "from,to,probability\n\"```a\",b,1\nb,b,1\n";
    assert_eq!(Folder::new().with("a.csv", edges).text("convert a.csv --as edges"), edges);
}

#[test]
fn a_state_that_takes_half_of_every_row_is_no_total() {
    let matrix = ",bet,fold,check\nbet,0.25,0.25,0.5\nfold,0,0.5,0.5\ncheck,0.5,0,0.5\n";
    let folder = Folder::new().with("a.csv", matrix);
    assert_eq!(folder.text("convert a.csv"), matrix);
    assert_eq!(folder.text("convert a.csv --normalize"), matrix);
}
