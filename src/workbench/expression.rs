//! Integer arithmetic: `+ - * / %`, parentheses and variables.

use super::fault::{Fault, Result};
use super::limits::MAX_EXPRESSION_DEPTH;

/// `variable` gives the value of a name. A `%` where a value belongs is looked up as the name `%`.
pub(super) fn evaluate(text: &str, variable: impl FnMut(&str) -> Result<i64>) -> Result<i64> {
    let mut parser = Parser { rest: text, variable, depth: 0 };
    let value = parser.sum()?;
    match parser.peek() {
        None => Ok(value),
        found => Err(Fault::expected("an operator", found)),
    }
}

struct Parser<'a, F> {
    rest: &'a str,
    variable: F,
    depth: usize,
}

impl<'a, F: FnMut(&str) -> Result<i64>> Parser<'a, F> {
    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    /// Takes the next character if it is one of the ASCII `choices`.
    fn eat(&mut self, choices: &str) -> Option<char> {
        self.peek().filter(|&next| choices.contains(next)).inspect(|_| self.rest = &self.rest[1..])
    }

    fn word(&mut self, fits: fn(&u8) -> bool) -> &'a str {
        let word;
        (word, self.rest) = self.rest.split_at(self.rest.bytes().take_while(fits).count());
        word
    }

    fn sum(&mut self) -> Result<i64> {
        self.chain("+-", Self::product)
    }

    fn product(&mut self) -> Result<i64> {
        self.chain("*/%", Self::operand)
    }

    fn chain(&mut self, operators: &str, part: fn(&mut Self) -> Result<i64>) -> Result<i64> {
        let mut left = part(self)?;
        while let Some(operator) = self.eat(operators) {
            left = match (operator, part(self)?) {
                ('+', right) => left.checked_add(right),
                ('-', right) => left.checked_sub(right),
                ('*', right) => left.checked_mul(right),
                (_, 0) => return Err(Fault::DivisionByZero),
                ('/', right) => left.checked_div(right),
                (_, right) => left.checked_rem(right),
            }
            .ok_or(Fault::Overflow)?;
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<i64> {
        let mut negative = false;
        while let Some(sign) = self.eat("+-") {
            negative ^= sign == '-';
        }
        let value = if self.eat("(").is_some() {
            self.parenthesised()?
        } else if self.eat("%").is_some() {
            (self.variable)("%")?
        } else if self.peek().is_some_and(|next| next.is_ascii_digit()) {
            self.word(u8::is_ascii_digit).parse().map_err(|_| Fault::Overflow)?
        } else {
            self.eat("$");
            match self.word(u8::is_ascii_alphabetic) {
                "" => return Err(Fault::expected("a number, a variable or `(`", self.peek())),
                name => (self.variable)(name)?,
            }
        };
        if negative { value.checked_neg().ok_or(Fault::Overflow) } else { Ok(value) }
    }

    fn parenthesised(&mut self) -> Result<i64> {
        if self.depth == MAX_EXPRESSION_DEPTH {
            return Err(Fault::ExpressionDepth);
        }
        self.depth += 1;
        let value = self.sum()?;
        self.depth -= 1;
        self.eat(")").map(|_| value).ok_or_else(|| Fault::expected("`)`", self.peek()))
    }
}
