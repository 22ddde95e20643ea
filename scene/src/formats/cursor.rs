//! Reads words and numbers from a file's bytes, and says where it is wrong.

use std::str::FromStr;

use glam::Vec3;
use passflow_core::{Error, Result};

use super::bytes::{Encoding, Scalar, whole};

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub name: &'a str,
    /// Of what `value`, and the methods that take a `Scalar`, read.
    pub encoding: Encoding,
    bytes: &'a [u8],
    at: usize,
    /// The start of the last thing read.
    last: usize,
    is_binary: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, encoding: Encoding::Text, bytes, at: 0, last: 0, is_binary: false }
    }

    /// The same, at the byte `at`.
    pub fn from(self, at: usize) -> Self {
        let at = at.min(self.bytes.len());
        Self { at, last: at, ..self }
    }

    /// An error at the last thing read.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::input(message).at(self.position_in_file())
    }

    /// Puts any error at the last thing read.
    pub fn place<T>(&self, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.position_in_file()))
    }

    fn position_in_file(&self) -> String {
        if self.is_binary {
            format!("{}: byte {}", self.name, self.last)
        } else {
            let before = &self.bytes[..self.last];
            let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
            format!("{}:{}", self.name, count(b'\n').max(count(b'\r')) + 1)
        }
    }

    /// Moves to the next word, past blank lines and `#` comments. False at the end of the file.
    pub fn skip_blank(&mut self) -> bool {
        loop {
            self.take_while(|byte| byte.is_ascii_whitespace());
            match self.bytes.get(self.at) {
                Some(b'#') => self.skip_line(),
                next => return next.is_some(),
            }
        }
    }

    /// Moves past the end of this line.
    pub fn skip_line(&mut self) {
        self.take_while(|byte| !b"\r\n".contains(&byte));
        for end in [b'\r', b'\n'] {
            self.at += usize::from(self.bytes.get(self.at) == Some(&end));
        }
    }

    /// The rest of this line.
    pub fn line(&mut self) -> &'a [u8] {
        self.last = self.at;
        let line = self.take_while(|byte| !b"\r\n".contains(&byte));
        self.skip_line();
        line
    }

    /// The first byte of the next word.
    pub fn next_byte(&mut self) -> Option<u8> {
        self.skip_blank().then(|| self.bytes[self.at])
    }

    /// Moves past the next word if it is `keyword`, in any letter case.
    pub fn take_if(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let is_next = ahead.word().eq_ignore_ascii_case(keyword.as_bytes());
        if is_next {
            *self = ahead;
        }
        is_next
    }

    pub fn expect(&mut self, keyword: &str) -> Result<()> {
        let word = self.word();
        if word.eq_ignore_ascii_case(keyword.as_bytes()) {
            Ok(())
        } else {
            Err(self.unexpected(word, &format!("`{keyword}`")))
        }
    }

    /// The next word of this line; empty if there is none.
    pub fn word_in_line(&mut self) -> &'a [u8] {
        self.take_while(|byte| b" \t".contains(&byte));
        self.last = self.at;
        self.take_while(|byte| !byte.is_ascii_whitespace() && byte != b'#')
    }

    /// The next word, on any line; empty at the end of the file.
    pub fn word(&mut self) -> &'a [u8] {
        self.skip_blank();
        self.word_in_line()
    }

    /// The next word of this line as a number, which errors call `what`.
    pub fn number_in_line<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let word = self.word_in_line();
        self.parse(word, what)
    }

    pub fn number<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.skip_blank();
        self.number_in_line(what)
    }

    pub fn parse<T: FromStr>(&self, word: &[u8], what: &str) -> Result<T> {
        let text = str::from_utf8(word).unwrap_or_default();
        // Fortran writes the exponent of a double with a D.
        let parsed = text.parse().or_else(|_| text.replace(['D', 'd'], "e").parse());
        parsed.map_err(|_| self.unexpected(word, what))
    }

    pub fn unexpected(&self, word: &[u8], what: &str) -> Error {
        let found = match word {
            [] if self.at == self.bytes.len() => "the end of the file".to_owned(),
            [] => "the end of the line".to_owned(),
            _ => format!("`{}`", word[..word.len().min(40)].escape_ascii()),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    /// Moves from a line of text to the values after it.
    pub fn start_data(&mut self) {
        if self.encoding != Encoding::Text {
            self.skip_line();
        }
    }

    /// The next `count` bytes.
    pub fn take(&mut self, count: usize, what: &str) -> Result<&'a [u8]> {
        (self.last, self.is_binary) = (self.at, true);
        let bytes = self.bytes[self.at..].get(..count);
        self.at = self.bytes.len().min(self.at.saturating_add(count));
        bytes.ok_or_else(|| self.unexpected(&[], what))
    }

    /// Moves on to the byte `at`.
    pub fn skip_to(&mut self, at: u64, what: &str) -> Result<()> {
        self.take((at as usize).checked_sub(self.at).unwrap_or(usize::MAX), what).map(drop)
    }

    /// The next number, which in a binary file is a `scalar`.
    pub fn value(&mut self, scalar: Scalar, what: &str) -> Result<f64> {
        match self.encoding {
            Encoding::Text => self.number(what),
            encoding => Ok(scalar.decode(self.take(scalar.size(), what)?, encoding)),
        }
    }

    /// The same, if it is whole and not negative.
    pub fn whole(&mut self, scalar: Scalar, what: &str) -> Result<u64> {
        if self.encoding == Encoding::Text {
            return self.number(what);
        }
        let value = self.value(scalar, what)?;
        whole(value).ok_or_else(|| self.error(format!("expected {what}, but found {value}")))
    }

    /// The same, if it is a plausible number of `what`.
    pub fn count(&mut self, scalar: Scalar, what: &str) -> Result<usize> {
        let count = self.whole(scalar, "a count")?;
        self.plausible(count, what)
    }

    pub fn next_coordinate(&mut self, scalar: Scalar) -> Result<f32> {
        self.value(scalar, "a coordinate").and_then(|value| self.coordinate(value))
    }

    pub fn position(&mut self, scalar: Scalar) -> Result<Vec3> {
        Ok(Vec3::new(
            self.next_coordinate(scalar)?,
            self.next_coordinate(scalar)?,
            self.next_coordinate(scalar)?,
        ))
    }

    /// Moves past the next occurrence of `marker`.
    pub fn skip_past(&mut self, marker: &[u8]) -> Result<()> {
        let found = self.bytes[self.at..].windows(marker.len()).position(|window| window == marker);
        let missing = || self.error(format!("`{}` never comes", marker.escape_ascii()));
        self.at += found.ok_or_else(missing)? + marker.len();
        Ok(())
    }

    /// Refuses a count that the rest of the file could not hold, before anything is allocated.
    pub fn plausible(&self, count: u64, what: &str) -> Result<usize> {
        let left = self.bytes.len() - self.at;
        if count > left as u64 / 2 + 1 {
            return Err(
                self.error(format!("{count} {what} are promised, but {left} bytes are left"))
            );
        }
        Ok(count as usize)
    }

    /// Refuses a coordinate that is a NaN, or too large for `f32`.
    pub fn coordinate(&self, value: f64) -> Result<f32> {
        let narrow = Some(value as f32).filter(|narrow| narrow.is_finite());
        narrow.ok_or_else(|| self.error(format!("the coordinate {value:e} is not a finite f32")))
    }

    fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a [u8] {
        let rest = &self.bytes[self.at..];
        let taken = &rest[..rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len())];
        self.at += taken.len();
        taken
    }
}
