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
        None if is_prism_language(bytes) => Err(Error::invalid(
            "this is a model in the PRISM language, which is not read; export a dtmc or a ctmc with \
             `prism FILE -exportmodel model.all`, with -const NAME=VALUE for any open constant, and \
             give model.tra, with {rates} for a ctmc",
        )),
        None => Ok(()),
    }
}

/// Such a model begins with a keyword and has a module. Its comments may be in any code page.
fn is_prism_language(bytes: &[u8]) -> bool {
    const OPENINGS: &str = "const csg ctmc ctmdp dtmc formula global init label lts mdp module \
        nondeterministic observable observables player pomdp popta prob probabilistic pta rate \
        rewards smg stochastic system";
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let mut lines = text.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with(b"//")).unwrap_or(&[]);
    let word = first.split(|byte| byte.is_ascii_whitespace() || *byte == b'/').next();
    OPENINGS.split(' ').any(|keyword| word == Some(keyword.as_bytes()))
        && memchr::memmem::find(text, b"endmodule").is_some()
}
