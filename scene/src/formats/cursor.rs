//! Reads words and numbers from a file's bytes, and says where it is wrong.

use std::str::FromStr;

use passflow_core::{Error, Result};

pub(super) struct Cursor<'a> {
    name: &'a str,
    bytes: &'a [u8],
    at: usize,
    /// The start of the last thing read.
    last: usize,
    is_binary: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(name: &'a str, bytes: &'a [u8]) -> Self {
        Self { name, bytes, at: 0, last: 0, is_binary: false }
    }

    /// An error at the last thing read.
    pub fn error(&self, message: impl Into<String>) -> Error {
        let place = if self.is_binary {
            format!("{}: byte {}", self.name, self.last)
        } else {
            let before = &self.bytes[..self.last];
            let count = |end: u8| before.iter().filter(|&&byte| byte == end).count();
            format!("{}:{}", self.name, count(b'\n').max(count(b'\r')) + 1)
        };
        Error::input(message).at(place)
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
        str::from_utf8(word)
            .ok()
            .and_then(|text| text.parse().ok())
            .ok_or_else(|| self.unexpected(word, what))
    }

    pub fn unexpected(&self, word: &[u8], what: &str) -> Error {
        let found = match word {
            [] if self.at == self.bytes.len() => "the end of the file".to_owned(),
            [] => "the end of the line".to_owned(),
            _ => format!("`{}`", word[..word.len().min(40)].escape_ascii()),
        };
        self.error(format!("expected {what}, but found {found}"))
    }

    pub fn binary<const N: usize>(&mut self, what: &str) -> Result<[u8; N]> {
        (self.last, self.is_binary) = (self.at, true);
        let bytes = self.bytes[self.at..].first_chunk().copied();
        self.at = self.bytes.len().min(self.at + N);
        bytes.ok_or_else(|| self.unexpected(&[], what))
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
        if count > left as u64 / 2 {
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
