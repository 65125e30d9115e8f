//! Writing RLE, and rewrapping RLE that is already written.

use std::io::{self, Write};
use std::ops::Range;

use super::{Header, split};
use crate::pattern::Pattern;
use crate::pattern::lines::is_blank;
use crate::pattern::write::hash_comments;

const LINE_LENGTH: usize = 70;

pub(in crate::pattern) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let universe = &pattern.universe;
    let (left, top, width, height) =
        universe.bounds().map_or((0, 0, 0, 0), |b| (b.x, b.y, b.width, b.height));
    // Golly looks for this line before all others.
    match universe.generation() {
        0 if (left, top) == (0, 0) && universe.rule().grid().is_none() => {}
        0 => writeln!(out, "#CXRLE Pos={left},{top}")?,
        generation => writeln!(out, "#CXRLE Pos={left},{top} Gen={generation}")?,
    }
    hash_comments(pattern, out)?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", universe.rule())?;
    let mut wrapper = Wrapper { out, line: Vec::new() };
    let (mut column, mut row) = (left, top);
    for (x, y, length) in universe.runs() {
        if y != row {
            wrapper.run(y.abs_diff(row), b'$')?;
            (column, row) = (left, y);
        }
        wrapper.run(x.abs_diff(column), b'b')?;
        wrapper.run(length, b'o')?;
        column = x.saturating_add_unsigned(length);
    }
    wrapper.run(1, b'!')?;
    wrapper.end_line()
}

/// Breaks lines between runs.
struct Wrapper<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
}

impl Wrapper<'_> {
    fn run(&mut self, count: u64, tag: u8) -> io::Result<()> {
        match count {
            0 => Ok(()),
            1 => self.token(&[tag]),
            2..=9 => self.token(&[b'0' + count as u8, tag]),
            _ => self.token(format!("{count}{}", char::from(tag)).as_bytes()),
        }
    }

    fn token(&mut self, token: &[u8]) -> io::Result<()> {
        if self.line.len() + token.len() > LINE_LENGTH {
            self.end_line()?;
        }
        self.line.extend_from_slice(token);
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }
}

/// The span of the header and the runs of RLE that has no errors, and a tidy text for it.
///
/// It works on the text and not the cells, so the letters that mark some cells stay, as does the
/// rule's spelling. `size` goes into a header that has none. Comments among the runs move above.
pub(crate) fn rewrap(text: &str, size: (u64, u64)) -> io::Result<(Range<usize>, String)> {
    let (preamble, lines) = split(text);
    let mut span = preamble.header.as_ref().map(|header| header.line.span());
    let (mut comments, mut body) = (String::new(), Vec::new());
    let mut wrapper = Wrapper { out: &mut body, line: Vec::new() };
    let mut token = String::new();
    for line in lines {
        let is_comment = line.text.starts_with('#');
        let close = line.text.find('!').filter(|_| !is_comment);
        let end = close.map_or(line.span().end, |at| line.start + at + 1);
        span = Some(span.map_or(line.start, |span| span.start)..end);
        if is_comment {
            comments.extend([line.text, "\n"]);
            continue;
        }
        for character in line.text[..close.unwrap_or(line.text.len())].chars() {
            token.extend(Some(character).filter(|&c| !is_blank(c)));
            if !character.is_ascii_digit() && !is_blank(character) {
                wrapper.token(token.as_bytes())?;
                token.clear();
            }
        }
        if close.is_some() {
            break;
        }
    }
    wrapper.token(b"!")?;
    wrapper.end_line()?;
    let header = match &preamble.header {
        Some(Header { line, problems, .. }) if !problems.is_empty() => line.text.to_owned(),
        header => {
            let (width, height) = header.as_ref().and_then(|header| header.size).unwrap_or(size);
            let rule = header.as_ref().and_then(|header| header.rule);
            let rule = rule.map_or(String::new(), |rule| format!(", rule = {}", rule.text));
            format!("x = {width}, y = {height}{rule}")
        }
    };
    let body = String::from_utf8_lossy(&body);
    Ok((span.unwrap_or(0..0), format!("{comments}{header}\n{}", body.trim_end())))
}
