//! The manual's examples, run against the real binary so that they cannot go stale.
//!
//! In a `console` block, `$ cat NAME` makes a file of the lines that follow, or checks it if a
//! command has written it. `$ hedgewalk ...` must print the lines that follow, where `...` stands
//! for any lines. One page's blocks share a folder, which holds a copy of the example inputs.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::Folder;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(root().join(folder)).unwrap().map(|entry| entry.unwrap().path())
}

/// Each command of a page, with the lines shown under it.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let mut examples: Vec<(&str, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match line.strip_prefix("$ ") {
                Some(command) => examples.push((command, Vec::new())),
                None => examples.last_mut().unwrap().1.push(line),
            }
        }
    }
    examples
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        (["...", rest @ ..], _) => (0..=printed.len()).any(|skip| matches(rest, &printed[skip..])),
        ([line, shown @ ..], [other, printed @ ..]) => {
            line.trim_end() == other.trim_end() && matches(shown, printed)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let (mut commands, mut stale) = (0, Vec::new());
    for page in files_in("docs").chain([root().join("README.md")]) {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), Folder::new());
        fs::create_dir(folder.path("examples")).unwrap();
        for input in files_in("examples") {
            fs::copy(&input, folder.path("examples").join(input.file_name().unwrap())).unwrap();
        }
        for (command, shown) in examples(&text) {
            let printed = match command.split_once(' ').unwrap() {
                ("cat", name) if folder.path(name).exists() => folder.read(name),
                ("cat", name) => {
                    fs::write(folder.path(name), shown.join("\n") + "\n").unwrap();
                    continue;
                }
                ("hedgewalk", arguments) => {
                    let run = folder.run(&arguments.replace('"', "'"));
                    let text = run.stderr + &run.stdout;
                    // Windows puts a backslash between a folder and its file.
                    let line = |line: &str| match line.starts_with("Wrote") {
                        true => line.replace('\\', "/") + "\n",
                        false => format!("{line}\n"),
                    };
                    text.lines().map(line).collect()
                }
                _ => panic!("{}: cannot run {command}", page.display()),
            };
            commands += 1;
            if !matches(&shown, &printed.lines().collect::<Vec<_>>()) {
                stale.push(format!("{}\n$ {command}\n{printed}", page.display()));
            }
        }
    }
    assert!(stale.is_empty(), "these print something else now:\n\n{}", stale.join("\n"));
    assert!(commands > 20);
}

#[test]
fn every_subcommand_has_an_example_and_a_place_in_the_man_page() {
    let folder = Folder::new();
    let man = folder.text("man");
    let mut pending = vec![String::new()];
    while let Some(command) = pending.pop() {
        let help = folder.text(&format!("{command} --help"));
        assert!(help.contains(&format!("Examples:\n  hedgewalk{command}")), "{command}");
        assert!(man.contains(&command.to_uppercase()), "{command}");
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        pending.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
    }
}
