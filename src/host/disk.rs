//! Writing files to a disk, all of them whole or none at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A file that is to be written.
pub(crate) struct Output<'a> {
    pub(crate) path: PathBuf,
    pub(super) write: Box<Writer<'a>>,
}

type Writer<'a> = dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a;

impl<'a> Output<'a> {
    pub(crate) fn new(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()> + 'a,
    ) -> Self {
        Self { path: path.to_owned(), write: Box::new(write) }
    }

    /// Its path and its contents, which can go to another thread.
    pub(crate) fn rendered(self) -> Result<(PathBuf, Vec<u8>)> {
        let mut bytes = Vec::new();
        (self.write)(&mut bytes).map_err(|error| cannot_write(&self.path, error))?;
        Ok((self.path, bytes))
    }
}

/// How an output gets to its place.
enum Destination {
    /// A device, a pipe or an open descriptor has no contents to replace, and is written through.
    Stream(Box<dyn Write>),
    /// A file is written in full beside this place, and then takes it.
    File(PathBuf, NamedTempFile),
}

/// Files are made ready first and replaced last, since a stream cannot be taken back.
pub(super) fn write(outputs: Vec<Output>, is_standard: impl Fn(&Path) -> bool) -> Result<()> {
    let (mut streams, mut staged) = (Vec::new(), Vec::new());
    for Output { path, write } in outputs {
        let failed = |error| cannot_write(&path, error);
        if is_standard(&path) {
            streams.push(("standard output".into(), write, Box::new(io::stdout()) as _));
            continue;
        }
        match destination(&path).map_err(failed)? {
            Destination::Stream(stream) => streams.push((path, write, stream)),
            Destination::File(place, temporary) => {
                let file = temporary.as_file();
                fill(file, write).and_then(|()| file.sync_all()).map_err(failed)?;
                staged.push((path, place, temporary));
            }
        }
    }
    for (path, write, stream) in streams {
        fill(stream, write).map_err(|error| cannot_write(&path, error))?;
    }
    staged.into_iter().try_for_each(|(path, place, temporary)| {
        replace(&place, temporary).map_err(|error| cannot_write(&path, error))
    })
}

fn fill(stream: impl Write, write: Box<Writer>) -> io::Result<()> {
    let mut buffer = BufWriter::new(stream);
    write(&mut buffer)?;
    buffer.flush()
}

fn destination(path: &Path) -> io::Result<Destination> {
    let (place, earlier) = (behind_links(path), fs::metadata(path).ok());
    if let Some(earlier) = &earlier {
        // Opened anew, a file that the shell has redirected to would get a second offset.
        let own = earlier.is_file().then(|| Handle::from_path(path).ok()).flatten();
        if own.is_some() && own == Handle::stdout().ok() {
            return Ok(Destination::Stream(Box::new(io::stdout())));
        } else if own.is_some() && own == Handle::stderr().ok() {
            return Ok(Destination::Stream(Box::new(io::stderr())));
        }
        // Opening it also respects its write protection, which a rename would not.
        let file = File::options().append(true).open(path)?;
        if !earlier.is_file() || is_descriptor(&place) {
            return Ok(Destination::Stream(Box::new(file)));
        }
    }
    let temporary = tempfile::Builder::new()
        .prefix(".hedgewalk-")
        .make_in(folder_of(&place), |name| File::create_new(name))?;
    if let Some(earlier) = earlier {
        temporary.as_file().set_permissions(earlier.permissions())?;
    }
    Ok(Destination::File(place, temporary))
}

fn replace(place: &Path, temporary: NamedTempFile) -> io::Result<()> {
    // A rename would leave the file's other names with the old contents.
    #[cfg(unix)]
    if fs::metadata(place).is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1) {
        return fs::copy(temporary.path(), place).map(drop);
    }
    temporary.persist(place).map(drop).map_err(|failed| failed.error)
}

/// Where symbolic links lead, even if nothing is there yet. They stop at an open descriptor.
fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let in_real_folder = |path: &Path| match (fs::canonicalize(folder_of(path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path.to_owned(),
    };
    let next = |link: &PathBuf| {
        let target = fs::read_link(link).ok().filter(|_| !is_descriptor(link))?;
        Some(in_real_folder(&folder_of(link).join(target)))
    };
    let places = std::iter::successors(Some(in_real_folder(path)), next);
    places.take(MOST_LINKS).last().unwrap_or_default()
}

/// As in `/dev/fd/3`, which on Linux is `/proc/1234/fd/3`.
fn is_descriptor(place: &Path) -> bool {
    folder_of(place).ends_with("fd") && (place.starts_with("/proc") || place.starts_with("/dev"))
}

pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    // Comparing opens them, which would wait for ever on a pipe.
    let are_files = one.is_file() && other.is_file();
    behind_links(one) == behind_links(other)
        || (are_files && same_file::is_same_file(one, other).unwrap_or(false))
}

/// Whether an input and an output are one plain file. `None` is the standard stream, which the
/// shell may have redirected to a file.
pub(super) fn is_read_and_written(input: Option<&Path>, output: Option<&Path>) -> bool {
    let input = plain_file(input, Handle::stdin);
    input.is_some() && input == plain_file(output, Handle::stdout)
}

fn plain_file(path: Option<&Path>, standard: fn() -> io::Result<Handle>) -> Option<Handle> {
    let handle = match path {
        Some(path) => path.is_file().then(|| Handle::from_path(path))?.ok()?,
        None => standard().ok()?,
    };
    handle.as_file().metadata().ok()?.is_file().then_some(handle)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::io("write it", error).in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_every_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (folder.path().join("a"), folder.path().join("b"));
        fs::write(&first, "old").unwrap();
        let outputs = vec![
            Output::new(&first, |out| out.write_all(b"new")),
            Output::new(&second, |_| Err(io::ErrorKind::StorageFull.into())),
        ];
        assert_eq!(write(outputs, |_| false).unwrap_err().file(), Some(second.as_path()));
        assert_eq!(fs::read(&first).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
