//! Writing files whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// Files that belong together. None replaces an earlier file until all are written in full.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    staged: Vec<(NamedTempFile, PathBuf)>,
}

impl Batch {
    /// Writes the future contents of `path` to a temporary file beside it.
    pub(crate) fn stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        self.try_stage(path, write).map_err(|error| cannot_write(path, error))
    }

    fn try_stage(
        &mut self,
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let fill = |file: &fs::File| {
            let mut buffer = BufWriter::new(file);
            write(&mut buffer)?;
            buffer.flush()
        };
        let earlier = fs::metadata(path).ok();
        if let Some(earlier) = &earlier {
            // Opening it first respects its write protection, which a rename would not.
            let file = fs::OpenOptions::new().write(true).open(path)?;
            if !earlier.is_file() {
                return fill(&file); // a pipe or a device has no contents to replace
            }
        }
        // Replace what a symbolic link points to, not the link.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().unwrap_or(Path::new("."));
        let temporary = tempfile::Builder::new()
            .prefix(".hedgewalk-")
            .make_in(folder, |name| fs::File::create_new(name))?;
        if let Some(earlier) = earlier {
            temporary.as_file().set_permissions(earlier.permissions())?;
        }
        fill(temporary.as_file())?;
        temporary.as_file().sync_all()?;
        self.staged.push((temporary, path));
        Ok(())
    }

    /// Puts every staged file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        for (temporary, path) in self.staged {
            temporary.persist(&path).map_err(|failed| cannot_write(&path, failed.error))?;
        }
        Ok(())
    }
}

/// Replaces one file with what `write` produces, whole or not at all.
pub(crate) fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut batch = Batch::default();
    batch.stage(path, write)?;
    batch.commit()
}

fn cannot_write(path: &Path, error: io::Error) -> Error {
    Error::io("write it", error).in_file(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_every_earlier_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let (first, second) = (folder.path().join("a"), folder.path().join("b"));
        replace(&first, |out| out.write_all(b"old")).unwrap();

        let mut batch = Batch::default();
        batch.stage(&first, |out| out.write_all(b"new")).unwrap();
        let full = batch.stage(&second, |_| Err(io::ErrorKind::StorageFull.into()));
        assert_eq!(full.unwrap_err().file(), Some(second.as_path()));
        drop(batch);

        assert_eq!(fs::read(&first).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
