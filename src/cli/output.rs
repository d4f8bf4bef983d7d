//! The files that a command is to write. A bad name is refused before the work, not after it.

use std::path::Path;

use hedgewalk::plot::Picture;

use super::{Failure, Outcome};

pub fn check_picture(file: &Path) -> Outcome {
    check(file, Picture::can_save_as(file), "end a picture's name in .png or .svg")
}

/// Under a name such as `table.xlsx`, CSV would be a file that nothing opens.
pub fn check_table(file: &Path) -> Outcome {
    let name = file.to_string_lossy().to_lowercase();
    let extension = Path::new(name.trim_end_matches(".gz")).extension();
    let fits = extension.is_none_or(|extension| extension == "csv" || extension == "txt");
    check(file, fits, "tables are written as CSV; name it .csv")
}

/// Fails with `remedy` unless the name `fits` what is to be written.
pub fn check(file: &Path, fits: bool, remedy: &str) -> Outcome {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty());
    let fault = if file == Path::new("-") {
        "standard output holds the report; name a file"
    } else if !fits {
        remedy
    } else if folder.is_some_and(|folder| !folder.is_dir()) {
        "there is no such folder; create it first"
    } else {
        return Ok(());
    };
    Err(Failure::Input(format!("{}: {fault}", file.display())))
}

/// The files as a report names them.
pub fn names(files: impl IntoIterator<Item: AsRef<Path>>) -> Vec<String> {
    files.into_iter().map(|file| file.as_ref().display().to_string()).collect()
}
