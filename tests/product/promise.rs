//! Files and flags that could give a wrong number without a word, or lose something.

use crate::common::{Folder, relative_error};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::{Value, json};

const COIN: &str = "toss,toss,1/2\ntoss,heads,1/2\n";

fn solved(file: impl AsRef<[u8]>, flags: &str) -> Value {
    Folder::new().with("model", file).json(&format!("solve model --exact {flags}"))
}

#[track_caller]
fn mentions(value: &Value, words: &str) {
    assert!(value.to_string().contains(words), "no '{words}' in {value}");
}

#[test]
fn a_total_is_dropped_only_if_it_is_the_total() {
    for name in ["all", "check", "Total", "sum"] {
        let file = format!(",a,b,{name}\na,1,2,4\nb,3,1,1\n{name},2,2,9\n");
        let folder = Folder::new().with("m.csv", file);
        let is_plain = ["Total", "sum"].contains(&name);
        if is_plain {
            folder.fails("stationary m.csv --normalize", 1, &["--format matrix"]);
        }
        let format = if is_plain { "--format matrix" } else { "" };
        let report = folder.json(&format!("stationary m.csv --normalize {format}"));
        assert!(report["classes"][0]["distribution"][name].is_string(), "{report}");
    }
    let report = solved(",a,b,All\na,3,1,4\nb,0,2,2\nAll,3,3,6\n", "--normalize");
    assert_eq!(report["expected_steps"], "4");
    mentions(&report["read_as"], "All");
}

#[test]
fn a_border_that_a_guest_can_walk_is_open() {
    let (spaces, dots) = ("S ## \n  #  \n    E\n", "S.##.\n..#..\n....E\n");
    assert_eq!(solved(spaces, "")["expected_steps"], solved(dots, "")["expected_steps"]);
    let outline = "  ###\n###E#\n#S..#\n#####\n";
    assert_eq!(solved(outline, "")["expected_steps"], "3");
}

#[test]
fn a_matrix_is_the_same_however_it_was_pasted_or_published() {
    for file in [
        "P = np.array([[0.5, 0.25, 0.25],\n [0.5, 0, 0.5],\n [0, 0, 1]])",
        "[[0.5  0.25 0.25]\n [0.5  0.   0.5 ]\n [0.   0.   1.  ]]",
        "P = [1/2 1/4 1/4; 1/2 0 1/2; 0 0 1];",
        "\\begin{pmatrix} \\frac{1}{2} & \\frac14 & 0.25 \\\\ 1/2 & 0 & \\tfrac{1}{2} \\\\ 0 & 0 & 1 \\end{pmatrix}",
        ",a,b,c\na,C,0.25,0.25\nb,0.5,0,C\nc,0,0,1",
        ",a,b,c\na,50,25,25\n,(3.1),(1.2),(0.9)\nb,50,0,50\n,(2.0),(0.0),(2.0)",
        ",Issuers,a,b,c\na,1200,50,25,25\nb,340,50,0,50",
        "from,to,p\n0.0,0,1/2\n0.0,1,1/4\n0.0,home,1/4\n1.0,0,1/2\n1.0,home,1/2",
        "a,a,1/4\na,a,1/4\na,b,1/4\na,c,1/4\nb,a,1/2\nb,c,1/2",
    ] {
        assert_eq!(solved(file, "")["expected_steps"], "10/3", "{file}");
    }
    let single =
        solved(",a,b,c\na,0.33333334326744080,0.33333334326744080,0.33333334326744080", "");
    assert_eq!(single["expected_steps"], "3/2");
}

#[test]
fn repeated_edges_add_up_and_their_rewards_are_averaged() {
    let doors = "from,to,probability,cost\nin,out,1/4,2\nin,in,1/2,3\nin,in,1/4,6\n";
    assert_eq!(solved(doors, "--reward model")["expected_reward"], "14");
    Folder::new().with("m", "a,b,0.5\na,b,0.5\na,c,0.5\n").fails(
        "solve m",
        1,
        &["line 2", "duplicate"],
    );
}

#[test]
fn advice_fits_what_the_file_looks_like() {
    let log = "id,time,state\n1,0,well\n1,1,ill\n1,2,well\n2,0,well\n2,1,well\n2,2,dead\n";
    for (file, likeness) in [
        (log, "observed"),
        ("from,to,rate\nup,down,0.02\ndown,up,3.5\ndown,dead,0.01\n", "rates"),
        ("1,1,1,1,1\n1,0,0,0,1\n1,0,1,0,1\n1,0,0,0,1\n1,1,1,1,1\n", "maze"),
        ("from,to\nhall,den\nhall,attic\nden,yard\n", "doors"),
    ] {
        let run = Folder::new().with("m", file).run("solve m");
        assert!(run.status == Some(1) && run.stderr.contains(likeness), "{run:?}");
        assert!(
            !run.stderr.contains("--normalize") && !run.stderr.contains("--transpose"),
            "{run:?}"
        );
    }
    Folder::new().with("m", log).fails("solve m --normalize", 1, &["observed"]);
    let rates = "from,to,rate\nup,down,2\ndown,up,3\ndown,dead,1\n";
    Folder::new().with("m", rates).fails("solve m --normalize", 1, &["--rates"]);
    assert_eq!(solved(rates, "--columns from=from,to=to,count=rate")["expected_steps"], "8");
}

fn workbook(fill: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["from", "to", "probability"]).unwrap();
    sheet.write_row(1, 0, ["a", "a"]).unwrap().write(1, 2, 0.5).unwrap();
    sheet.write_row(2, 0, ["a", "b"]).unwrap().write(2, 2, 0.5).unwrap();
    fill(sheet);
    book.save_to_buffer().unwrap()
}

#[test]
fn a_workbooks_cells_mean_what_they_show() {
    let failed =
        workbook(|sheet| _ = sheet.write(2, 1, Formula::new("NA()").set_result("#N/A")).unwrap());
    Folder::new().with("m.xlsx", failed).fails("solve m.xlsx", 1, &["#N/A", "B3"]);
    let numbered = workbook(|sheet| _ = sheet.write(2, 1, 1.125).unwrap());
    assert_eq!(solved(numbered, "")["absorption"], json!({"1.125": "1"}));
    let (day, style) =
        (ExcelDateTime::from_ymd(2024, 1, 31).unwrap(), Format::new().set_num_format("d mmm yyyy"));
    let dated = workbook(|sheet| _ = sheet.write_with_format(2, 1, &day, &style).unwrap());
    assert_eq!(solved(dated, "")["absorption"], json!({"2024-01-31": "1"}));
    for (residue, steps) in [(2f64.powi(-55), "inf"), (-(2f64.powi(-55)), "2")] {
        let book = workbook(|sheet| {
            _ = sheet.write_row(3, 0, ["a", "c"]).unwrap().write(3, 2, residue).unwrap()
        });
        let flag = if residue > 0.0 { "--columns from=from,to=to,value=probability" } else { "" };
        if residue > 0.0 {
            Folder::new().with("m", &book).fails("solve m --to b", 1, &["C4", flag]);
        }
        let report = solved(book, &format!("--to b {flag}"));
        assert_eq!(report["expected_steps"], steps);
        mentions(&report["warnings"], "C4");
    }
}

#[test]
fn what_is_floored_or_unearned_is_noted() {
    let folder = Folder::new().with("m", COIN).with("r.csv", "state,value\ntoss,1\nheads,5\n");
    for flag in ["--after 1.5", "--within 1.5"] {
        mentions(&folder.json(&format!("solve m {flag}"))["warnings"], "whole");
    }
    mentions(&folder.json("solve m --reward r.csv")["warnings"], "not earned");
    mentions(&folder.json("solve m --from heads")["warnings"], "return time");
    assert_eq!(folder.json("solve m --after 2")["warnings"], json!([]));
}

#[test]
fn the_time_is_the_mean_of_the_stays() {
    let folder = Folder::new();
    let swept = folder.json("sweep --min 13 --max 13 --no-simulation");
    for report in [&folder.json("solve --corridor 13"), &swept["points"][0]] {
        assert!(relative_error(&report["estimated_seconds"], "1403.4776960897723") < 1e-12);
        assert!(report["error_bounds"]["estimated_seconds"].as_f64().unwrap() < 1e-10);
    }
}

#[test]
fn what_is_written_lies_within_its_own_bound() {
    let stiff = "a,a,1\na,out,1\nb,c,1\nc,b,1e9\nc,d,3\nd,c,7e8\nd,a,1\n";
    let folder = Folder::new().with("m", format!("from,to,weight\n{stiff}"));
    let bound =
        folder.json("solve m --normalize --fundamental float.csv")["error_bounds"]["fundamental"]
            .clone();
    folder.text("solve m --normalize --exact --fundamental exact.csv");
    let (float, exact) = (folder.read("float.csv"), folder.read("exact.csv"));
    let cells = float.split([',', '\n']).zip(exact.split([',', '\n']));
    let figures: Vec<_> =
        cells.filter(|(float, _)| float.parse::<f64>().is_ok_and(|x| x > 0.0)).collect();
    assert_eq!(figures.len(), 13);
    for (float, exact) in figures {
        assert!(relative_error(&float.into(), exact) <= bound.as_f64().unwrap());
    }
}

#[test]
fn prisms_files_have_only_what_it_loads_and_come_back_exact() {
    let folder = Folder::new().with("m", "a,a,1/3\na,b,1/7\na,c,11/21\n");
    folder.text("convert m -o out.tra");
    for name in ["out.tra", "out.lab", "out.sta"] {
        assert!(!folder.read(name).contains(['#', '/']), "{name}");
    }
    assert_eq!(folder.json("solve out.tra --to b --exact")["reach_probability"], "3/14");
    mentions(&folder.json("convert m -o out.drn.gz")["warnings"], "unpack");
}

#[test]
fn unnamed_rewards_go_by_position_and_storms_archive_opens() {
    let model = "# Transitions (DTMC)\n2 3\n0 0 1/2\n0 1 1/2\n1 1 1\n\
                 # Reward structure\n# State rewards\n2 1\n0 1\n# Reward structure\n# State rewards\n2 1\n0 10\n";
    assert_eq!(
        [1, 2].map(|n| solved(model, &format!("--reward {n}"))["expected_reward"].clone()),
        ["2", "20"]
    );

    let folder = Folder::new().with("m", COIN);
    let (drn, mut header) = (folder.text("convert m --as drn"), tar::Header::new_ustar());
    header.set_size(drn.len() as u64);
    let mut archive =
        tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    archive.append_data(&mut header, "model.drn", drn.as_bytes()).unwrap();
    assert_eq!(solved(archive.into_inner().unwrap().finish().unwrap(), "")["expected_steps"], "2");
}

#[test]
fn outputs_replace_nothing_unless_all_can_be_written() {
    let folder = Folder::new().with("m.csv", COIN).with("kept.csv", "kept");
    std::fs::create_dir(folder.path("folder.csv")).unwrap();
    folder.fails("solve m.csv -o kept.csv --fundamental folder.csv", 1, &["folder.csv"]);
    folder.fails("solve m.csv -o kept.csv --fundamental ./kept.csv", 2, &["one file"]);
    folder.fails("solve m.csv -o m.csv", 1, &["input"]);
    assert_eq!([folder.read("kept.csv"), folder.read("m.csv")], ["kept", COIN]);
}

#[cfg(target_os = "linux")]
#[test]
fn streams_and_links_are_read_once_and_written_through() {
    let folder = Folder::new().with("m.csv", COIN).with("log", "earlier\n").with("real.csv", "");
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    assert!(folder.command("solve m.csv -o /dev/stdout").stdout(log).status().unwrap().success());
    assert!(
        folder.read("log").starts_with("earlier\nstate,")
            && folder.read("log").contains("Expected steps")
    );

    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.text("solve m.csv -o link.csv");
    assert!(folder.path("link.csv").is_symlink() && folder.read("real.csv").starts_with("state,"));

    let folder = folder.with("maze.txt", "#E\n..\n#S");
    let run = folder
        .run_with_input("solve maze.txt --starts /dev/stdin --json", "state,weight\n\"2,1\",1\n");
    let (report, plain): (Value, _) =
        (serde_json::from_str(&run.stdout).unwrap(), folder.json("solve maze.txt --from 2,1"));
    assert_eq!(report["other_rule_expected_steps"], plain["other_rule_expected_steps"]);
}

#[cfg(target_os = "linux")]
#[test]
fn no_output_replaces_an_input_under_any_name() {
    let mut book = Workbook::new();
    book.add_worksheet().write(0, 0, "toss").unwrap().write(0, 1, 3).unwrap();
    let book = book.save_to_buffer().unwrap();
    let folder = Folder::new().with("m.csv", COIN).with("maze.txt", "#S.E#").with("book", book);
    let folder = folder.with("board.svg", "..\n..").with("a.srew", "2 1\n0 1\n");
    let folder = folder.with("a.tra", "2 2\n0 1 1\n1 1 1\n").with("a.lab", "0=\"init\"\n0: 0\n");
    for (link, file) in [("soft.csv", "m.csv"), ("twin.lab", "a.lab"), ("rewards.csv", "a.srew")] {
        std::os::unix::fs::symlink(file, folder.path(link)).unwrap();
    }
    std::fs::hard_link(folder.path("m.csv"), folder.path("hard.csv")).unwrap();
    let files = ["m.csv", "maze.txt", "book", "board.svg", "a.tra", "a.lab", "a.srew"];
    let contents = || files.map(|name| std::fs::read(folder.path(name)).unwrap());
    let before = contents();
    for command in [
        "convert m.csv -o m.csv",
        "convert m.csv -o soft.csv",
        "convert hard.csv -o ./m.csv",
        "convert maze.txt -o maze.txt --mirror",
        "convert a.tra -o a.tra",
        "convert a.tra -o a.lab --as csv",
        "convert a.tra -o twin.tra",
        "solve a.tra -o rewards.csv",
        "solve m.csv --reward book#1 -o book",
        "trace m.csv --until 2 -o soft.csv",
        "stationary m.csv --passage-times -o hard.csv",
        "game rook board.svg -o board.svg",
        "convert - -o m.csv",
        "solve /dev/stdin --fundamental hard.csv",
    ] {
        let input = std::fs::File::open(folder.path("m.csv")).unwrap();
        let output = folder.command(command).stdin(input).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(1) && said.contains("be lost"), "{command}: {said}");
    }
    let appended = std::fs::File::options().append(true).open(folder.path("m.csv")).unwrap();
    assert_eq!(folder.command("convert m.csv").stdout(appended).status().unwrap().code(), Some(1));
    assert!(contents() == before && !folder.path("twin.tra").exists());
}

#[test]
fn text_that_cannot_be_read_is_to_be_saved_as_utf8() {
    let unmarked: Vec<_> = COIN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cut = [b"\xff\xfe", &unmarked[..unmarked.len() - 1]].concat();
    let folder = Folder::new().with("unmarked.csv", unmarked).with("cut.csv", cut);
    folder.fails("solve unmarked.csv", 1, &["save it as UTF-8"]);
    folder.fails("solve cut.csv", 1, &["line 2", "save it as UTF-8"]);
}

#[test]
fn a_code_page_keeps_its_currency_or_is_named_beside_the_fault() {
    let folder = Folder::new().with("m.csv", COIN).with("bad.csv", b"caf\xe9,caf\xe9,2x\n");
    let folder = folder.with("pounds.csv", b"state,cost\r\ntoss,\"\xa35,034.50\"\r\n");
    let folder = folder.with("yen.csv", b"state,cost\r\ntoss,\xa5100\r\nheads,\xa50\r\n");
    for (file, cost) in [("pounds.csv", "10069"), ("yen.csv", "200")] {
        let answer = folder.json(&format!("solve m.csv --reward {file} --exact"));
        assert_eq!(answer["expected_reward"], cost);
    }
    folder.fails("solve bad.csv", 1, &["windows-1252, save it as UTF-8"]);
}
