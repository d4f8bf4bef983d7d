//! Drawings as people save and paste them give the clean drawing's maze, or a message with its
//! line.

use hedgewalk::Question;
use hedgewalk::format::{Model, Reader};
use hedgewalk::maze::Maze;

const BLOCKS: &str = "#####\n#S..#\n##.##\n#E..#\n#####\n";
const WALLS: &str = "+-+S+\n|   |\n+ +v+\n|#   \n+-+-+\n";

fn read(file: impl AsRef<[u8]>) -> hedgewalk::Result<(Maze, String)> {
    let (model, warnings) = Reader::new().read_from(file.as_ref())?;
    let Model::Maze(maze) = model else { panic!("this was read as a chain") };
    Ok((maze, warnings.iter().map(ToString::to_string).collect()))
}

fn steps(drawing: &str) -> String {
    let chain = Model::Maze(read(drawing).unwrap().0).into_chain().unwrap();
    Question::new(&chain).exact().solve().unwrap().expected_steps().to_string()
}

#[test]
fn saving_and_pasting_change_nothing() {
    for clean in [BLOCKS, WALLS, "# ###\n#    \n#####\n"] {
        let each_line = |edit: fn(&str) -> String| clean.lines().map(edit).collect::<String>();
        let texts = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\n\n"),
            clean.replace(' ', "\u{a0}"),
            clean.to_lowercase(),
            clean.trim_end().to_owned(),
            format!("\u{feff}\n  \n{clean}\n\n"),
            format!("```text\n{clean}```\n"),
            format!("My 2nd maze\n\n{clean}"),
            each_line(|line| format!("   {line}  \n")),
            each_line(|line| format!("\t{}\n", line.trim_end())),
        ];
        let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in texts.map(String::into_bytes).into_iter().chain([utf16]) {
            let shown = String::from_utf8_lossy(&file).into_owned();
            assert_eq!(read(file).expect(&shown).0, read(clean).unwrap().0, "{shown}");
        }
    }
}

#[test]
fn blocks_may_have_spaces_for_paths_or_between_cells() {
    let separated =
        |by: &str| BLOCKS.replace("", by).replace(&format!("\n{by}"), "\n").trim_start().to_owned();
    for drawing in
        [BLOCKS.replace('.', " "), BLOCKS.replace('#', "█"), separated(" "), separated("\t")]
    {
        assert_eq!(read(&drawing).unwrap().0.to_string(), BLOCKS, "{drawing}");
    }
}

#[test]
fn spaces_around_an_outline_are_no_cells() {
    let dotted = "  ###\n###E#\n#...#\n###S#\n  ###\n";
    assert_eq!(read(dotted.replace('.', " ")).unwrap(), read(dotted).unwrap());
    assert_eq!(
        steps("  # #\n### #\n#   #\n### #\n  # #\n"),
        steps("### #\n### #\n#   #\n### #\n### #\n")
    );
}

#[test]
fn cells_may_have_any_width() {
    let wide = [
        "+--+S +\n|     |\n+  +vv+\n|##\n+--+--+\n",
        "+---+-S-+\n|       |\n+   + v +\n| #\n+ - +---+\n",
        "+-----+SSSSS+\n|        .  |\n+     +--V--+\n|#####\n+-----+-----+\n",
    ];
    for drawing in wide {
        assert_eq!(read(drawing).unwrap().0, read(WALLS).unwrap().0, "{drawing}");
    }
}

#[test]
fn a_plain_door_is_never_a_way_back_and_the_step_out_counts() {
    for corridor in [
        "+-+-+-+\nS     E\n+-+-+-+",
        "+-+-+-+\n\n+-+-+-+",
        "+-+-+-+\n<     <\n+-+-+-+",
        "###\n...\n###",
    ] {
        assert_eq!(steps(corridor), "3", "{corridor}");
    }
    // One inlet on the left: in the corridor's own terms, n = 1 and a last step out.
    assert_eq!(steps("  +E+\n  | |\n+-+ +\n|   |\n+-+ +\n  | |\n  +S+"), "33/5");
}

#[test]
fn a_mirror_keeps_its_entrance() {
    for (drawing, mirror) in
        [("+-+-+\n\n+-+-+", "+-+-+\n    S\n+-+-+\n"), ("#.#\n..#\n###", "#.#\n#..\n###\n")]
    {
        assert_eq!(read(drawing).unwrap().0.mirrored().to_string(), mirror);
    }
}

#[test]
fn what_is_likely_a_slip_is_warned_of() {
    assert!(read("+-+-+\n|S E\n+-+-+").unwrap().1.contains("gap right of 1,2"));
    assert!(read("+E+E+\n| | |\n+ + +\n|   |\n+S+S+").unwrap().1.contains("splits a doorway"));
    assert!(read("+-+-+\n|S  |\n+-  +\n|E  |\n+-+-+").unwrap().1.contains("line 3: a post"));
    assert!(read("S.E.S").unwrap().1.contains("2 starts"));
}

#[test]
fn a_drawing_that_can_be_read_in_two_ways_asks_for_the_width_of_its_cells() {
    for (drawing, width, meant) in [
        ("+-+-+\n|S  |\n+-+  \n|E  |\n+-+-+", 1, "+-+-+\n|S  |\n+-+ +\n|E  |\n+-+-+"),
        ("+--+--+\n|S    |\n+--+\n|E    |\n+--+--+", 2, "+-+-+\n|S  |\n+-+ +\n|E  |\n+-+-+"),
        ("#   #\nS   E\n#   #", 1, "#...#\nS...E\n#...#"),
        ("#   #\nS   E\n#   #", 2, "#.#\nS.E\n#.#"),
        ("########\n##S..E##\n########", 2, "####\n#SE#\n####"),
    ] {
        let refusal = read(drawing).expect_err(drawing).to_string();
        assert!(refusal.contains(&format!("--cell-width {width}")), "{refusal}");
        let (model, _) = Reader::new().cell_width(width).read_from(drawing.as_bytes()).unwrap();
        assert!(matches!(model, Model::Maze(maze) if maze == read(meant).unwrap().0), "{drawing}");
    }
}

#[test]
fn a_broken_drawing_is_refused_at_its_line() {
    let broken = [
        ("#####\n#S.x#\n#..E#\n#####", 2, "'x'"),
        ("#####\n#S.\n#..E#\n#####", 2, "missing"),
        ("#####\n#S.E#\n#####\n\n###\n#.#\n###", 4, "empty line"),
        ("#####\n#S\tE#\n#####", 2, "tab"),
        ("+--+--+\n|S    |\n+--+ +\n|E    |\n+--+--+", 3, "out of line"),
        ("+--+--+\n|S   |\n+--+  +\n|E    |\n+--+--+", 2, "in place of a cell"),
        ("+--+--+\n|S    |\n+- +  +\n|E    |\n+--+--+", 3, "in place of a wall"),
        ("+-+-+\n|S  |\n+-+ +\n|E  |", 4, "wall below"),
        ("+-+-+\n|S  |\n|E  |\n+-+-+", 4, "alternate"),
        ("+-+-+\n| S |\n+-+E+", 2, "inner wall"),
        ("+S+S+S+\n|     |\n+-+-+E+", 1, "3 marks"),
    ];
    for (drawing, line, words) in broken {
        let error = read(drawing).expect_err(drawing);
        assert!(
            error.line() == Some(line) && error.to_string().contains(words),
            "{drawing}\n{error}"
        );
    }
}

#[test]
fn a_table_under_a_banner_is_no_drawing() {
    let table = "########\n# coin #\n########\n########\n0.5,0.5\n0,1\n";
    assert!(matches!(Reader::new().read_from(table.as_bytes()), Ok((Model::Chain(_), _))));
}
