// A recursive-descent calculator over text, with errors passed up by `?`.
use core::iter::Peekable;
use core::str::CharIndices;

enum Error {
    Unexpected(usize, char),
    End,
    Number(core::num::ParseIntError),
    Arithmetic,
}

impl From<core::num::ParseIntError> for Error {
    fn from(error: core::num::ParseIntError) -> Self {
        Error::Number(error)
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: Peekable<CharIndices<'a>>,
}

impl Parser<'_> {
    fn take(&mut self, any_of: &[char]) -> Option<char> {
        while self.rest.next_if(|(_, c)| c.is_whitespace()).is_some() {}
        self.rest.next_if(|(_, c)| any_of.contains(c)).map(|(_, c)| c)
    }

    fn atom(&mut self) -> Result<i32, Error> {
        match self.take(&['(', '-']) {
            Some('-') => self.atom()?.checked_neg().ok_or(Error::Arithmetic),
            Some(_) => {
                let inner = self.sum()?;
                self.take(&[')']).map(|_| inner).ok_or(Error::End)
            }
            None => {
                let (start, first) = self.rest.next().ok_or(Error::End)?;
                if !first.is_ascii_digit() {
                    return Err(Error::Unexpected(start, first));
                }
                let more = core::iter::from_fn(|| self.rest.next_if(|(_, c)| c.is_ascii_digit())).count();
                Ok(self.text[start..=start + more].parse()?)
            }
        }
    }

    fn product(&mut self) -> Result<i32, Error> {
        let mut value = self.atom()?;
        while let Some(op) = self.take(&['×', '/']) {
            let apply = if op == '×' { i32::checked_mul } else { i32::checked_div };
            value = apply(value, self.atom()?).ok_or(Error::Arithmetic)?;
        }
        Ok(value)
    }

    fn sum(&mut self) -> Result<i32, Error> {
        let mut value = self.product()?;
        while let Some(op) = self.take(&['+', '-']) {
            value += if op == '+' { self.product()? } else { -self.product()? };
        }
        Ok(value)
    }
}

pub fn case(x: u64) -> u64 {
    let texts = ["1 + 2×3", "(40 - 2) / -(3+4)", "7/(2-2)", "99999999999", "2 × é", "((5)", "65536×65536", "-8 - -9"];
    let text = texts[x as usize % texts.len()];
    match (Parser { text, rest: text.char_indices().peekable() }).sum() {
        Ok(value) => value as u64,
        Err(Error::Unexpected(at, c)) => mix(at as u64, c as u64),
        Err(Error::Number(error)) => 1000 + error.kind().clone() as u64,
        Err(Error::End) => 2000,
        Err(Error::Arithmetic) => 3000,
    }
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
