//! Turning bytes into text, for every reader. The libraries tell the encoding and decode it.

use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

/// A whole text, with lines that end in LF or CRLF, and the encoding that it had.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<(String, &'static Encoding)> {
    /// The detector is slow once it is past the ASCII, and this much more tells it enough.
    const SAMPLE: usize = 1 << 16;
    let end = bytes.len().min(Encoding::ascii_valid_up_to(&bytes) + SAMPLE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    let (decoded, encoding, is_damaged) = detector.guess(None, Utf8Detection::Allow).decode(&bytes);
    // DOS ends a file with Ctrl-Z.
    let text = decoded.trim_end_matches('\x1a');
    if text.contains('\0') {
        return Err(unreadable());
    }
    if is_damaged {
        let line = text.split('\u{fffd}').next().unwrap_or("").split('\n').count();
        return Err(unreadable().at_line(line));
    }
    let ends_a_line = |at: usize| !matches!(text.as_bytes().get(at + 1), Some(b'\n' | b'\r'));
    match memchr::memchr_iter(b'\r', text.as_bytes()).any(ends_a_line) {
        true => Ok((text.replace("\r\n", "\n").replace('\r', "\n"), encoding)),
        false => Ok((text.to_owned(), encoding)),
    }
}

/// A text that may be too long to hold, as UTF-8. Only UTF-16 with its mark is changed.
pub(crate) fn stream(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes)
}

pub(crate) fn unreadable() -> Error {
    Error::invalid("this is not text in a known encoding, or it is damaged; save it as UTF-8")
}
