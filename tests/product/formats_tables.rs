//! Tables as people save them give the clean file's chain, or a message that names the cause.

use hedgewalk::format::{Format, Reader, write_chain_to};
use hedgewalk::{ErrorKind, Result};
use rust_xlsxwriter::{Workbook, Worksheet};

const CLEAN: &str = ",new,on hold,done\nnew,0.25,0.5,0.25\non hold,0.5,0,0.5\ndone,0,0,1\n";
const NUMBERED: &str = ",1,2,3\n1,0.25,0.5,0.25\n2,0.5,0,0.5\n3,0,0,1\n";

/// The chain as a clean matrix, and the warnings.
fn read(reader: &Reader, file: impl AsRef<[u8]>) -> Result<(String, String)> {
    let (model, warnings) = reader.read_from(file.as_ref())?;
    let mut matrix = Vec::new();
    write_chain_to(&mut matrix, &model.into_chain().unwrap(), Format::Matrix)?;
    let warnings: Vec<_> = warnings.iter().map(ToString::to_string).collect();
    Ok((String::from_utf8(matrix).unwrap(), warnings.join("\n")))
}

#[track_caller]
fn all_give(reader: &Reader, clean: &str, files: &[&str]) {
    let outcome = |file| read(reader, file).map(|(matrix, _)| matrix).map_err(|e| e.to_string());
    let wrong: Vec<_> = files
        .iter()
        .map(|file| (file, outcome(file)))
        .filter(|(_, got)| got.as_deref() != Ok(clean))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn all_fail(cases: &[(&str, &[&str])]) {
    let outcome = |file: &str| read(&Reader::new(), file).map_err(|error| error.to_string());
    let is_wrong = |(file, words): &&(&str, &[&str])| {
        !outcome(file).is_err_and(|message| words.iter().all(|word| message.contains(word)))
    };
    let wrong: Vec<_> =
        cases.iter().filter(is_wrong).map(|(file, _)| (file, outcome(file))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn spreadsheet_exports_give_the_clean_matrix() {
    all_give(
        &Reader::new(),
        CLEAN,
        &[
            ";new;on hold;done\r\nnew;0,25;0,5;0,25\r\non hold;0,5;0;0,5\r\ndone;0;0;1\r\n",
            "sep=|\n|new|on hold|done\nnew|1/4|1/2|1/4\non hold|1/2||1/2\ndone|||1",
            "\tnew\ton hold\tdone\rnew\t25 %\t50\u{a0}%\t25%\ron hold\t50%\t-\t50%\rdone\t–\t-\t100%\r",
            ",new,on hold,done\nnew,\"0,25\",\"0,5\",\"0,25\"\non hold,\"0,5\",0,\"0,5\"\ndone,0,0,1",
            "Tickets,,,\nYear,2024,,\n,,,\nFrom \\ To,new,on hold,done\nnew,25,50,25\n,,,\non hold,50,,50\ndone,,,100\n,,,\nSource: desk,,,\nChecked,2025,,",
            ",,,,,\n,,,new,on hold,done\n,,new,.25,.5,.25\n,,on hold,.5,0,.5\n,,done,0,0,1",
            ",,To,,\n,,new,on hold,done\nFrom,new,.25,.5,.25\n,on hold,.5,0,.5\n,done,0,0,1",
            ",done,new,on hold,Total\nnew,.25,.25,.5,1\non hold,.5,.5,0,1\ndone,1,0,0,1\nTotal,1.75,.75,.5,3",
            ",new,on hold,done,\nnew,.25,.5,.25,1\non hold,.5,0,.5,1\ndone,0,0,1,1\n,.75,.5,1.75,3",
            ",new,on hold,done,comment\nnew,.25,.5,.25,guess\non hold,.5,0,.5,\ndone,0,0,1,final",
            ",new,on hold,done\n,(%),(%),(%)\nnew,25,50,25\non hold,50,0,50\ndone,0,0,100",
            ",new,on hold,done\nnew,.25,.5,.25\non hold,.5,0,.5\n",
            ",new,on hold,done\nnew,.25,.5,.25\non hold,.5,,.5\ndone\n",
            " , \"NEW\" , On Hold , Done \n new , .25 , .5 , .25\n on hold , .5 , 0 , .5\n done , 0 , 0 , 1",
            ",to new,to on hold,to done\nfrom new,.25,.5,.25\nfrom on hold,.5,0,.5\nfrom done,0,0,1",
            "new,on hold,done,state\n.25,.5,.25,new\n.5,0,.5,on hold\n0,0,1,done",
            "done,on hold,new,\n.25,.5,.25,new\n.5,0,.5,on hold\n1,0,0,done",
            "new,on hold,done\n.25,.5,.25\n.5,,.5\n,,1",
            "new,on hold,done,note\n.25,.5,.25,x\n.5,0,.5,y\n0,0,1,z",
            "new,on hold,done,Sum\n.25,.5,.25,1\n.5,0,.5,1\n0,0,1,1",
            "new,.25,.5,.25\non hold,.5,0,.5\ndone,0,0,1",
            "| | new | on hold | done |\n|--|---|---|---|\n| new | .25 | .5 | .25 |\n| on hold | .5 | 0 | .5 |\n| done | 0 | 0 | 1 |",
        ],
    );
}

#[test]
fn pandas_r_and_numpy_exports_give_the_clean_matrix() {
    all_give(
        &Reader::new(),
        CLEAN,
        &[
            ",Unnamed: 0,new,on hold,done\n0,new,0.25,0.5,0.25\n1,on hold,0.5,0.0,0.5\n2,done,0.0,0.0,1.0",
            ",new,on hold,done\n0,0.25,0.5,0.25\n1,0.5,0.0,0.5\n2,0.0,0.0,1.0",
            ",0,1,2\nnew,0.25,0.5,0.25\non hold,0.5,0.0,0.5\ndone,0.0,0.0,1.0",
            "to        new  on hold  done\nfrom\nnew      0.25      0.5  0.25\non hold  0.50      0.0  0.50\ndone     0.00      0.0  1.00",
            "\"\",\"new\",\"on.hold\",\"done\"\n\"new\",0.25,0.5,0.25\n\"on hold\",0.5,0,0.5\n\"done\",0,0,1",
            "\"\";\"V1\";\"V2\";\"V3\"\n\"new\";0,25;0,5;0,25\n\"on hold\";0,5;0;0,5\n\"done\";0;0;1",
            "\"new\" \"on hold\" \"done\"\n\"new\" 0,25 0,5 0,25\n\"on hold\" 0,5 0 0,5\n\"done\" 0 0 1",
            "new\ton hold\tdone\nnew\t0.25\t0.5\t0.25\non hold\t0.5\t0\t0.5\ndone\t0\t0\t1",
            "\"new\" \"on hold\" \"done\"\n\"1\" 0.25 0.5 0.25\n\"2\" 0.5 0 0.5\n\"3\" 0 0 1",
            "# fitted in 2024\n# new,on hold,done\n2.5e-01,5e-01,2.5e-01\n5e-01,0e+00,5e-01\n0,0,1\n# end",
        ],
    );
    all_give(
        &Reader::new(),
        NUMBERED,
        &[
            "0.25 0.5 0.25\n0.5 0 0.5\n0 0 1",
            "0,25 0,5 0,25\n0,5 0 0,5\n0 0 1",
            "0,25;0,5;0,25\n0,5;;0,5\n;;1",
            "Table 1\n\n0.25\t0.5\t0.25\n0.5\t0\t0.5\n0\t0\t1\n\nSee page 12",
            "# a chain\n0.25 0.5 0.25\n0.5 0 0.5\n0 0 1",
            "[[0.25 0.5  0.25]\n [0.5  0.   0.5 ]\n [0.   0.   1.  ]]",
            "array([[0.25, 0.5 , 0.25],\n       [0.5 , 0.  , 0.5 ],\n       [0.  , 0.  , 1.  ]])",
            "[[0.25, 0.5, 0.25], [0.5, 0, 0.5], [0, 0, 1]]",
            "1,2,3\n0.25,0.5,0.25\n0.5,0,0.5\n0,0,1",
            "1,0.25,0.5,0.25\n2,0.5,0,0.5\n3,0,0,1",
            "state,3,2,1\n1,0.25,0.5,0.25\n2,0.5,0,0.5\n3,1,0,0",
            "\"\",\"X1\",\"X2\",\"X3\"\n\"1\",0.25,0.5,0.25\n\"2\",0.5,0,0.5\n\"3\",0,0,1",
            "\"V1\" \"V2\" \"V3\"\n\"1\" 0.25 0.5 0.25\n\"2\" 0.5 0 0.5\n\"3\" 0 0 1",
            "     [,1] [,2] [,3]\n[1,] 0.25  0.5 0.25\n[2,] 0.50  0.0 0.50\n[3,] 0.00  0.0 1.00",
            "1 2 3\n1 0.25 0.5 0.25\n2 0.5 0 0.5\n3 0 0 1",
            "1 1 .25\n1 2 .5\n1 3 .25\n2 1 .5\n2 3 .5",
            "1.0e+00 1.0e+00 .25\n1.0e+00 2.0e+00 .5\n1.0e+00 3.0e+00 .25\n2.0e+00 1.0e+00 .5\n2.0e+00 3.0e+00 .5",
            "i,j,x\n1,1.0,.25\n1,2.0,.5\n1,3.0,.25\n2,1.0,.5\n2,3.0,.5",
            "0,1,2\n1,1,.25\n1,2,.5\n1,3,.25\n2,1,.5\n2,3,.5",
        ],
    );
}

#[test]
fn edge_lists_are_read_whatever_their_columns() {
    let edges = [
        ("new", "new", ".25"),
        ("new", "on hold", ".5"),
        ("new", "done", ".25"),
        ("on hold", "new", ".5"),
        ("on hold", "done", ".5"),
    ];
    let layouts = [
        ("", "F,T,P", ""),
        ("p;from;to\n", "P;F;T", ""),
        ("", "N,F,T,P", ""),
        ("Tickets 2024\n\nsource,target,weight\n", "F,T,P", "Total,,2\n\nAs of May\n"),
        ("To,From,Chance\n", "T,F,P", ""),
        ("nextState\tstate\tp\n", "T\tF\tP", ""),
        ("Var1,Var2,Freq\n", "F,T,P", ""),
        (",,0\n", "F,T,P", ""),
        ("from,to,0\n", "F,T,P", ""),
        (",level_0,level_1,0\n", "N,F,T,P", ""),
        ("id,from_state,note,to_state,count,probability\n", "N,F,fine,T,7,P", ""),
        ("\"from\" \"to\" \"p\"\n", "\"N\" \"F\" \"T\" P", ""),
        ("# from, to, p\n", "F, T, P", "# end"),
        ("   from  to  probability\n", "N  F   T   P", ""),
    ];
    let files = layouts.map(|(above, layout, below)| {
        let line = |(index, (from, to, p)): (usize, &(&str, &str, &str))| {
            layout
                .replace('N', &index.to_string())
                .replace('F', from)
                .replace('T', to)
                .replace('P', p)
                + "\n"
        };
        format!("{above}{}{below}", edges.iter().enumerate().map(line).collect::<String>())
    });
    all_give(&Reader::new(), CLEAN, &files.each_ref().map(String::as_str));
    let unweighted = "from,to\na,b\na,c\nb,c";
    all_give(
        &Reader::new().normalize(true),
        ",a,b,c\na,0,0.5,0.5\nb,0,0,1\nc,0,0,1\n",
        &[unweighted],
    );
}

#[test]
fn states_may_have_names_that_look_like_something_else() {
    for names in [
        "start,middle,end",
        "source,target,p",
        "#1,#2,#3",
        "0,1,2+",
        "A,A+,a",
        "All,Some,Total",
        "0.5,1.5,2.5",
    ] {
        let [a, b, c] = names.split(',').collect::<Vec<_>>()[..] else { unreachable!() };
        let file = format!(",{names}\n{a},0,1,0\n{b},0.5,0,0.5\n{c},0,0,1\n");
        let chain = Reader::new().read_from(file.as_bytes()).unwrap().0.into_chain().unwrap();
        assert_eq!([0, 1, 2].map(|state| chain.name(state)), [a, b, c]);
        assert_eq!(chain.transition_count(), 4, "{names}");
    }
    let clean = ",start,middle,end\nstart,0,1,0\nmiddle,0,0,1\nend,0,0,1\n";
    all_give(&Reader::new(), clean, &["start,middle,end\n0,1,0\n0,0,1\n0,0,1"]);
}

#[test]
fn every_encoding_gives_the_same_names() {
    let text = ",café,€\ncafé,0.5,0.5\n€,0,1\n";
    let utf16 = |bom: &str, bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("{bom}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let files = [
        format!("\u{feff}{text}").into_bytes(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        b",caf\xe9,\x80\ncaf\xe9,0.5,0.5\n\x80,0,1\n".to_vec(),
    ];
    for file in files {
        assert_eq!(read(&Reader::new(), file).unwrap().0, text);
    }
}

#[test]
fn thousands_are_read_only_where_another_number_shows_the_decimal_mark() {
    let reader = Reader::new().normalize(true);
    all_give(
        &reader,
        ",a,b\na,0.75,0.25\nb,0,1\n",
        &[
            ",a,b\na,\"1,500\",500.0\nb,0,1",
            ";a;b\na;1.500;500,0\nb;0;1",
            ";a;b\na;1\u{202f}500;500\nb;0;1",
            ";a;b\na;1'500;500\nb;0;1",
            ";a;b\na;1,500;0,500\nb;0;1",
            ",a,b\na,\"1,500,000\",\"500,000\"\nb,0,1",
        ],
    );
    for file in [",a,b\na,\"1,500\",500\nb,0,1", ";a;b\na;1.500;500\nb;0;1"] {
        assert!(read(&reader, file).unwrap_err().to_string().contains("ambiguous"));
    }
}

#[test]
fn a_table_with_two_readings_needs_its_format() {
    let file = "0,1,0\n0,0,1\n1,0,0\n";
    all_fail(&[(file, &["3x3", "--format"])]);
    all_give(&Reader::new().format(Format::Matrix), ",1,2,3\n1,0,1,0\n2,0,0,1\n3,1,0,0\n", &[file]);
    all_give(&Reader::new().format(Format::Edges), ",0,1\n0,1,0\n1,0,1\n", &[file]);
    all_give(&Reader::new(), ",1,2\n1,0.5,0.5\n2,0,1\n", &["1,1,0.5\n1,2,0.5\n2,2,1"]);
}

#[test]
fn faults_are_named_with_their_line_and_value() {
    all_fail(&[
        (",a,b\n\na,0.5,half\nb,0,1", &["line 3", "'half'"]),
        (",a,b\na,x,y\nb,0,1", &["line 2", "'x'"]),
        (",a,b\na,1.5,−0.5\nb,0,1", &["line 2", "-0.5", "negative"]),
        (",a,b\na,-2,2\nb,0,1", &["line 2", "--rates"]),
        (",a,a\na,0.5,0.5\na,0,1", &["line 1", "duplicate label 'a'"]),
        (",a,b\na,0.5,0.5\nb,0,1\na,0,1", &["line 4", "duplicate label 'a'"]),
        (",a,b\na,.5,.5\nb,0,1\n\n,a,b\na,.1,.9\nb,0,1", &["line 6", "duplicate"]),
        (",good,bad\ngodo,0.5,0.5\nbad,0,1", &["line 2", "'godo'", "'good'"]),
        (",a,b\nx,0.5,0.5\ny,0,1", &["line 2", "'x'", "'a'"]),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,0", &["line 4", "truncated"]),
        (",a,b\na,0,5,0,5\nb,0,1", &["line 2", "decimal comma"]),
        (",a,b\n\"a,0.5,0.5\nb,0,1", &["line 2", "never closed"]),
        ("0.5 0.5 0\n0.5 0.5\n0 0 1", &["line 2", "2 cells"]),
        ("0.5,0.5,0,0\n0,0.5,0.5,0\n0,0,.5,.5", &["line 3", "square"]),
        ("from,to,p\na,b,0.5\na,c,0.5\na,b,0.25", &["line 4", "duplicate", "'a' to 'b'"]),
        ("from,to,p\na,b,1\nb,c,0,5\nb,a,0,5", &["line 3", "decimal comma"]),
        ("from,to,p\na,b,1\nb,c", &["line 3", "truncated"]),
        ("from,to,p\na,b,1\nb", &["line 3", "truncated"]),
        ("from,to,p\na,b,1\nb,c,NaN", &["line 3", "'NaN'"]),
        ("from,to,p\na,b,abc", &["line 2", "'abc'"]),
        ("from,to,p\na,b,1/0", &["line 2", "'1/0'"]),
        ("from,to,p\nx,a,abc\na,b,1", &["line 2", "'abc'"]),
        ("from,to,p\nx,y,\na,b,1", &["line 2", "no value"]),
        ("from,to,p\na,b,1\n\nb,c,oops", &["line 4", "'oops'"]),
        ("a,b,one\nb,c,1", &["line 1", "'one'"]),
        ("from,to,2023,2024\na,b,1,1", &["ambiguous", "--columns from=from,to=to,value=2023"]),
        ("from,to,p\na,b,1e-100001", &["line 2", "limit"]),
        (".5;a;a\n.5;a;b", &["ambiguous", "--columns"]),
        ("from,to,p\nwell,ill,1\nill,Well,1", &["'Well'", "--columns"]),
        ("just words", &["no table"]),
        (" \n", &["empty"]),
    ]);
}

#[test]
fn whatever_is_skipped_or_assumed_is_said() {
    for (file, words) in [
        (",a,b\na,0.5,0.5", "'b' has a column but no row"),
        (",a,All\na,1,7", "'All' was skipped"),
        ("Model 2\n0.5 0.5\n0 1", "line 1"),
        (",b\na,1\nb,1", "'a' has a row but no column"),
        (",a,b\na,0.5,0.5\nb,0,1\n\nChecked,2025", "line 5"),
        (",a,b\na,50,50\nb,0,100", "percentages"),
    ] {
        let (_, warnings) = read(&Reader::new(), file).unwrap();
        assert!(warnings.contains(words), "{file}: {warnings}");
    }
    assert_eq!(read(&Reader::new(), CLEAN).unwrap().1, "");
}

/// A sheet with a CSV's cells, from C3 on.
fn sheet(name: &str, csv: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, line) in (2..).zip(csv.lines()) {
        for (column, cell) in (2..).zip(line.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    sheet
}

fn workbook(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    sheets.into_iter().for_each(|sheet| workbook.push_worksheet(sheet));
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_is_read_from_its_only_table_or_the_sheet_asked_for() {
    let one = workbook([sheet("Cover", "Tickets"), sheet("Rates", CLEAN)]);
    assert_eq!(read(&Reader::new(), one).unwrap(), (CLEAN.into(), "reading sheet 'Rates'".into()));

    let two = workbook([sheet("May", CLEAN), sheet("June", NUMBERED)]);
    let failure = |reader, file: &[u8]| read(&reader, file).unwrap_err().to_string();
    assert!(failure(Reader::new(), &two).contains("--sheet among 'May', 'June'"));
    assert!(failure(Reader::new().sheet("July"), &two).contains("no sheet 'July'"));
    for name in ["june", "2"] {
        assert_eq!(read(&Reader::new().sheet(name), &two).unwrap().0, NUMBERED);
    }

    let faulty = workbook([sheet("May", &CLEAN.replace("0.25", "0.2")), sheet("June", CLEAN)]);
    assert!(failure(Reader::new(), &faulty).starts_with("line 4: in sheet 'May'"));
    assert!(failure(Reader::new(), &two[..two.len() / 2]).contains("no readable .xlsx"));
    assert!(failure(Reader::new().sheet("May"), CLEAN.as_bytes()).contains("--sheet applies only"));
}

#[test]
fn a_cell_in_the_far_corner_costs_nothing() {
    let mut far = sheet("Rates", CLEAN);
    far.write(1_048_575, 16_383, "stray").unwrap();
    assert_eq!(read(&Reader::new(), workbook([far])).unwrap().0, CLEAN);
}

#[test]
fn a_workbook_that_claims_to_expand_too_far_is_refused() {
    let mut bytes = workbook([sheet("Rates", CLEAN)]);
    let directory = bytes.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
    bytes[directory + 24..][..4].copy_from_slice(&3_000_000_000u32.to_le_bytes());
    assert_eq!(read(&Reader::new(), bytes).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn totals_never_become_a_state_without_a_word() {
    let counts = Reader::new().normalize(true);
    all_give(
        &counts,
        CLEAN,
        &[
            ",new,on hold,done,Grand Total\nnew,1,2,1,4\non hold,3,,3,6\ndone,,,,\nGrand Total,4,2,4,10",
            ",new,on hold,done,Total\nnew,1,2,1,4\non hold,3,0,3,6\ndone,0,0,2,2\nTotal,4,2,6,",
            "from,to,n\nnew,new,1\nnew,on hold,2\nnew,done,1\nnew,Total,4\non hold,new,3\non hold,done,3\non hold,Total,6",
        ],
    );
    let error = read(&counts, ",a,b,Total\na,1,2,7\nb,3,4,7\nTotal,4,6,10").unwrap_err();
    assert!(error.to_string().contains("'Total' may be a state"), "{error}");
    let (matrix, _) = read(&Reader::new(), "from,to,p\nbet,fold,0.5\nbet,check,0.5").unwrap();
    assert!(matrix.contains("check"), "{matrix}");
}

#[test]
fn headings_choose_among_readings() {
    let counts = Reader::new().normalize(true);
    let (matrix, _) = read(&counts, "from,to,customers,cost\na,a,3,1\na,b,1,9").unwrap();
    assert!(matrix.contains("a,0.75,0.25"), "{matrix}");
    let turned = "To \\ From,a,b\na,3,0\nb,1,2";
    assert!(read(&counts, turned).unwrap_err().to_string().contains("--transpose"));
    assert_eq!(read(&counts.transpose(true), turned).unwrap().1, "");
}

#[test]
fn a_sheet_may_name_a_source_once_but_not_leave_a_formula_uncalculated() {
    let workbook = |result: &str| {
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet.write_row(0, 0, ["from", "to", "count"]).unwrap();
        sheet.merge_range(1, 0, 2, 0, "a", &rust_xlsxwriter::Format::new()).unwrap();
        sheet.write_column(1, 1, ["a", "b"]).unwrap().write(1, 2, 3).unwrap();
        sheet.write_formula(2, 2, "=2-1").unwrap().set_formula_result(2, 2, result);
        read(&Reader::new().normalize(true), workbook.save_to_buffer().unwrap())
    };
    assert_eq!(workbook("1").unwrap().0, ",a,b\na,0.75,0.25\nb,0,1\n");
    assert!(workbook("0").unwrap_err().to_string().contains("line 3: '=formula'"));
}
