//! Splits keys into commands. Nothing is evaluated here, so a loop that runs zero times can be
//! skipped, and a command that is half typed can be edited.

use super::fault::Fault;

pub(super) const ESCAPE: char = '\x1b';

#[derive(Debug)]
pub(super) struct Command {
    pub(super) arguments: [Option<Argument>; 2],
    pub(super) action: Action,
}

#[derive(Debug)]
pub(super) struct Argument {
    pub(super) negative: bool,
    pub(super) value: Value,
}

#[derive(Debug)]
pub(super) enum Value {
    Number(i64),
    Variable(char),
    /// The counter of the loop at this depth, where 1 is the innermost.
    Counter(i64),
    Expression(String),
}

#[derive(Debug)]
pub(super) enum Action {
    /// A command of one key. Every line end is `'\n'`.
    Key(char),
    /// `d`, `f`, `r` or `m`, and the selection's letter.
    Select(char, char),
    Increment(char),
    BeginLoop,
    BeginMacro(char),
    End,
    Call(char),
    Line(String),
    Comment,
}

/// Why the text does not start with a whole command.
#[derive(Debug)]
pub(super) enum Stop {
    NeedsKey,
    NeedsLineEnd,
    Bad(Fault),
}

/// The first command of `text`, and its length. With `whole`, the end of `text` ends a line.
pub(super) fn command(text: &str, whole: bool) -> Result<(Command, usize), Stop> {
    let mut scanner = Scanner { rest: text, whole };
    let first = scanner.argument()?;
    let second = if scanner.eat(',') { scanner.argument()? } else { None };
    let action = match scanner.key()? {
        key @ ('d' | 'f' | 'r' | 'm') => Action::Select(key, scanner.key()?),
        '+' => Action::Increment(scanner.variable()?),
        '<' if first.is_some() || second.is_some() => Action::BeginLoop,
        '<' => Action::BeginMacro(scanner.macro_name()?),
        '>' => Action::End,
        ESCAPE => Action::Call(scanner.macro_name()?),
        ';' | ':' => Action::Line(scanner.line()?.to_owned()),
        '!' | '#' => scanner.line().map(|_| Action::Comment)?,
        key => Action::Key(key),
    };
    Ok((Command { arguments: [first, second], action }, text.len() - scanner.rest.len()))
}

struct Scanner<'a> {
    rest: &'a str,
    whole: bool,
}

impl<'a> Scanner<'a> {
    fn eat(&mut self, key: char) -> bool {
        self.rest.strip_prefix(key).map(|rest| self.rest = rest).is_some()
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    fn key(&mut self) -> Result<char, Stop> {
        let key = self.rest.chars().next().ok_or(Stop::NeedsKey)?;
        self.take(key.len_utf8());
        if key == '\r' {
            self.eat('\n');
            return Ok('\n');
        }
        Ok(key)
    }

    fn letter(&mut self, fits: fn(&char) -> bool, expected: &'static str) -> Result<char, Stop> {
        let key = self.key()?;
        if fits(&key) { Ok(key) } else { Err(Stop::Bad(Fault::expected(expected, Some(key)))) }
    }

    fn variable(&mut self) -> Result<char, Stop> {
        self.letter(char::is_ascii_alphabetic, "the letter of a variable")
    }

    fn macro_name(&mut self) -> Result<char, Stop> {
        self.letter(char::is_ascii_lowercase, "the lower-case letter of a macro")
    }

    fn line(&mut self) -> Result<&'a str, Stop> {
        match self.rest.find(['\n', '\r']) {
            Some(length) => {
                let line = self.take(length);
                self.key().map(|_| line)
            }
            None if self.whole => Ok(self.take(self.rest.len())),
            None => Err(Stop::NeedsLineEnd),
        }
    }

    fn argument(&mut self) -> Result<Option<Argument>, Stop> {
        let negative = self.eat('-');
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let value = if digits > 0 {
            // The next key is needed first, or the rest of a long number would be a new command.
            if digits == self.rest.len() {
                return Err(Stop::NeedsKey);
            }
            let number = self.take(digits).parse().map_err(|_| Stop::Bad(Fault::Overflow))?;
            if self.eat('%') { Value::Counter(number) } else { Value::Number(number) }
        } else if self.eat('%') {
            Value::Counter(1)
        } else if self.eat('$') {
            Value::Variable(self.variable()?)
        } else if self.rest.starts_with('(') {
            Value::Expression(self.parenthesised()?.to_owned())
        } else if negative {
            Value::Number(1)
        } else {
            return Ok(None);
        };
        Ok(Some(Argument { negative, value }))
    }

    fn parenthesised(&mut self) -> Result<&'a str, Stop> {
        let mut depth = 0_usize;
        for (index, byte) in self.rest.bytes().enumerate() {
            match byte {
                b'(' => depth += 1,
                b')' if depth == 1 => return Ok(self.take(index + 1)),
                b')' => depth -= 1,
                b'\n' | b'\r' => return Err(Stop::Bad(Fault::expected("`)`", None))),
                _ => {}
            }
        }
        Err(Stop::NeedsKey)
    }
}
