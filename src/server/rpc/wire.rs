//! LSP's framing, read with suspicion: no input ends the server or swallows the messages after it.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

const MAX_MESSAGE: u64 = 256 << 20;
const LENGTH: &str = "content-length:";

#[derive(Debug, PartialEq)]
pub(super) enum Incoming {
    Message(Value),
    /// It held text that is not Unicode, which now reads as U+FFFD.
    Mended(Value),
    Unreadable(String),
}

/// The next message, or `None` at the end of input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Incoming>> {
    let mut length = None;
    // A header may follow the remains of a refused message on the same line.
    let length = loop {
        let Some(line) = line_tail(input)? else { return Ok(None) };
        if let Some((_, value)) = line.rsplit_once(LENGTH) {
            length = Some(value.trim().to_owned());
        } else if let Some(length) = length.take_if(|_| line.trim().is_empty()) {
            break length;
        }
    };
    let Ok(length @ ..=MAX_MESSAGE) = length.parse::<u64>() else {
        let problem = format!("Content-Length {length:?} is not a size of at most 256 MiB");
        return Ok(Some(Incoming::Unreadable(problem)));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(match serde_json::from_slice(&body) {
        Ok(message) => Incoming::Message(message),
        Err(error) => serde_json::from_str(&mend(&body)).map_or_else(
            |_| Incoming::Unreadable(format!("the message is not JSON: {error}")),
            Incoming::Mended,
        ),
    }))
}

pub(super) fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

/// The end of the next line, in lower case. The line itself may be of any length.
fn line_tail(input: &mut impl BufRead) -> io::Result<Option<String>> {
    const KEPT: usize = 128;
    let mut tail = Vec::new();
    while tail.last() != Some(&b'\n') {
        tail.drain(..tail.len().saturating_sub(KEPT));
        if input.take(1 << 16).read_until(b'\n', &mut tail)? == 0 {
            return Ok(None);
        }
    }
    Ok(Some(String::from_utf8_lossy(&tail).to_ascii_lowercase()))
}

/// Replaces bytes that are not UTF-8, and escapes of half a surrogate pair, by U+FFFD.
fn mend(body: &[u8]) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let text = String::from_utf8_lossy(body);
    let (mut rest, mut mended) = (&*text, String::with_capacity(text.len()));
    while let Some(at) = rest.find('\\') {
        mended.push_str(&rest[..at]);
        rest = &rest[at..];
        let (length, lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (1 + usize::from(rest.starts_with("\\\\")), false),
        };
        mended.push_str(if lone { "\u{fffd}" } else { &rest[..length] });
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_mended() {
        let mended = mend(br#""\ud83d\ude00 \ud83d \\ud83d \ude00\n""#);
        assert_eq!(
            serde_json::from_str::<String>(&mended).unwrap(),
            "😀 \u{fffd} \\ud83d \u{fffd}\n"
        );
    }
}
