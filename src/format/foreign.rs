//! Files that people may take for supported ones.

use crate::error::{Error, Result};

/// Refuses such a file by its name, with what to do about it.
pub(super) fn refuse(bytes: &[u8]) -> Result<()> {
    const UNPACK: &str = "unpack it, or use gzip";
    const FOREIGN: [(&[u8], &str, &str); 7] = [
        (b"\xfd7zXZ\0", "compressed with xz", UNPACK),
        (b"BZh91AY", "compressed with bzip2", UNPACK),
        (b"\x28\xb5\x2f\xfd", "compressed with zstd", UNPACK),
        (b"\xd0\xcf\x11\xe0", "an .xls or encrypted workbook", "save it as plain .xlsx or CSV"),
        (b"\x93NUMPY", "a binary NumPy array", "write it with numpy.savetxt"),
        (b"MATLAB 5", "a binary MATLAB file", "write it with writematrix"),
        (b"%PDF-", "a PDF document", "copy the table into a CSV file"),
    ];
    match FOREIGN.iter().find(|(magic, ..)| bytes.starts_with(magic)) {
        Some((_, what, remedy)) => Err(Error::invalid(format!("this is {what}; {remedy}"))),
        None => Ok(()),
    }
}
