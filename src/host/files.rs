//! A host's files, on a disk or in memory.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::disk::{self, Output};
use super::{Host, InMemoryTable, Parts};
use crate::error::{Error, Result};

/// The name of standard input and output.
pub(crate) const STANDARD: &str = "-";

type Contents = BTreeMap<PathBuf, Arc<[u8]>>;

#[derive(Clone, Default)]
pub(super) struct Files {
    /// These are read in place of any file of the same name.
    given: Contents,
    pub(super) held: BTreeMap<PathBuf, Arc<InMemoryTable>>,
    /// What has been written, if there is no disk or if one file is `kept` off it.
    pub(super) written: Option<Arc<Mutex<Contents>>>,
    kept: Option<PathBuf>,
    pub(super) has_standard_streams: bool,
    /// The files that one run has read, which it must not write.
    inputs: Option<Arc<Mutex<Vec<PathBuf>>>>,
}

impl Host {
    /// With these bytes as the contents of the file `name`.
    pub fn with_file(self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) -> Self {
        self.with(|parts| _ = parts.files.given.insert(key(name.as_ref()), bytes.as_ref().into()))
    }

    /// What is written to the file `name` stays in memory, beside a disk for all others.
    #[doc(hidden)]
    pub fn keeping(self, name: impl AsRef<Path>) -> Self {
        self.with(|Parts { files, .. }| {
            (files.written, files.kept) = (Some(Arc::default()), Some(key(name.as_ref())))
        })
    }

    /// The host of one run, which remembers what it reads.
    pub(crate) fn guarding_inputs(self) -> Self {
        self.with(|parts| parts.files.inputs = Some(Arc::default()))
    }

    fn inputs(&self) -> Option<MutexGuard<'_, Vec<PathBuf>>> {
        Some(self.0.files.inputs.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn keeps(&self, path: &Path) -> bool {
        self.0.files.kept.as_ref().is_some_and(|kept| *kept == key(path))
    }

    /// The contents of a file in memory: the last that were written, or else those given.
    pub fn file(&self, name: impl AsRef<Path>) -> Option<Arc<[u8]>> {
        let name = key(name.as_ref());
        let written = self.written().and_then(|written| written.get(&name).cloned());
        written.or_else(|| self.0.files.given.get(&name).cloned())
    }

    fn written(&self) -> Option<MutexGuard<'_, Contents>> {
        Some(self.0.files.written.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn has_disk(&self) -> bool {
        self.0.files.written.is_none() || self.0.files.kept.is_some()
    }

    fn is_standard(&self, path: &Path) -> bool {
        self.0.files.has_standard_streams && path == Path::new(STANDARD)
    }

    /// What messages call an input.
    pub(crate) fn shown<'a>(&self, path: &'a Path) -> &'a Path {
        if self.is_standard(path) { Path::new("standard input") } else { path }
    }

    pub(crate) fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        if let Some(mut inputs) =
            self.inputs().filter(|inputs| !inputs.iter().any(|own| own == path))
        {
            inputs.push(path.to_owned());
        }
        Ok(match self.file(path) {
            Some(bytes) => Box::new(Cursor::new(bytes)),
            None if self.is_standard(path) => Box::new(io::stdin()),
            None if self.has_disk() => Box::new(fs::File::open(path)?),
            None => return Err(io::ErrorKind::NotFound.into()),
        })
    }

    /// The length of a plain file on the disk, which unlike a stream can be opened again.
    pub(crate) fn length_on_disk(&self, path: &Path) -> Option<u64> {
        let is_on_disk = self.has_disk() && !self.is_standard(path) && self.file(path).is_none();
        let metadata = is_on_disk.then(|| fs::metadata(path).ok())??;
        metadata.is_file().then_some(metadata.len())
    }

    /// Whether there is something to read by this name.
    pub(crate) fn has(&self, path: &Path) -> bool {
        let is_on_disk = || fs::metadata(path).is_ok_and(|metadata| !metadata.is_dir());
        let is_in_memory = self.file(path).is_some() || self.held(path).is_some();
        self.is_standard(path) || is_in_memory || (self.has_disk() && is_on_disk())
    }

    /// The names of the files in the same folder.
    pub(crate) fn names_beside(&self, path: &Path) -> Vec<String> {
        let mut paths: Vec<_> = self.0.files.given.keys().cloned().collect();
        paths.extend(self.written().iter().flat_map(|written| written.keys().cloned()));
        paths.retain(|other| other.parent() == key(path).parent());
        if self.has_disk() {
            let entries = fs::read_dir(disk::folder_of(path)).into_iter().flatten().flatten();
            paths.extend(entries.map(|entry| entry.path()));
        }
        paths.iter().filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }

    pub(crate) fn make_folder(&self, folder: &Path) -> Result<()> {
        let made = if self.has_disk() { fs::create_dir_all(folder) } else { Ok(()) };
        made.map_err(|error| Error::io("make this folder", error).in_file(folder))
    }

    /// Whether a file of this name has a folder to go in.
    pub(crate) fn has_folder_for(&self, path: &Path) -> bool {
        !self.has_disk() || disk::folder_of(path).is_dir()
    }

    /// Whether two names are those of one file, which need not exist yet.
    fn is_same_file(&self, one: &Path, other: &Path) -> bool {
        key(one) == key(other) || (self.has_disk() && disk::is_same_file(one, other))
    }

    /// Whether writing `output` would change what `input` holds. A device or a pipe holds nothing.
    fn would_change(&self, output: &Path, input: &Path) -> bool {
        if !self.has_disk() {
            return key(output) == key(input) && output != Path::new(STANDARD);
        }
        let [input, output] = [input, output].map(|path| (!self.is_standard(path)).then_some(path));
        disk::is_read_and_written(input, output)
    }

    /// Fails if two of these outputs would be written to one file, or one to a file that was read.
    pub(crate) fn check_outputs(&self, paths: &[&Path]) -> Result<()> {
        let inputs = self.inputs().map(|inputs| inputs.clone()).unwrap_or_default();
        for (at, path) in paths.iter().enumerate() {
            let lost = inputs.iter().find(|input| self.would_change(path, input));
            if let Some(input) = lost.filter(|_| !self.keeps(path)) {
                let output =
                    if self.is_standard(path) { Path::new("standard output") } else { path };
                let input = self.shown(input).display();
                let fault =
                    format!("this input, read as {input}, would be lost; name another file");
                return Err(Error::invalid(fault).in_file(output));
            }
            if let Some(earlier) = paths[..at].iter().find(|other| self.is_same_file(other, path)) {
                let (one, other) = (earlier.display(), path.display());
                return Err(Error::usage(format!(
                    "{one} and {other} are one file, but two outputs need a file each"
                )));
            }
        }
        Ok(())
    }

    /// Writes files that belong together. None replaces an earlier file unless all can be written.
    pub(crate) fn write(&self, outputs: Vec<Output>) -> Result<()> {
        self.check_outputs(&outputs.iter().map(|output| &*output.path).collect::<Vec<_>>())?;
        self.check_cancelled()?;
        let (on_disk, in_memory): (_, Vec<_>) =
            outputs.into_iter().partition(|output| self.has_disk() && !self.keeps(&output.path));
        let mut files = Vec::new();
        for Output { path, write } in in_memory {
            let mut bytes = Vec::new();
            write(&mut bytes).map_err(|error| disk::cannot_write(&path, error))?;
            files.push((key(&path), bytes.into()));
        }
        if self.has_disk() {
            disk::write(on_disk, |path| self.is_standard(path))?;
        }
        self.written().iter_mut().for_each(|written| written.extend(files.drain(..)));
        Ok(())
    }
}

/// In memory, `./a` is `a`.
pub(super) fn key(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}
