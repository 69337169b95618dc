// `write!` into a buffer on the stack: padding, radices and a nested Display.
use core::fmt::{self, Write};

struct Buffer {
    bytes: [u8; 96],
    used: usize,
}

impl Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let room = self.bytes.get_mut(self.used..self.used + text.len()).ok_or(fmt::Error)?;
        room.copy_from_slice(text.as_bytes());
        self.used += text.len();
        Ok(())
    }
}

struct Point {
    x: i8,
    y: Option<u16>,
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.y {
            Some(y) => write!(f, "({:+}, {y:b})", self.x),
            None => f.pad("far"),
        }
    }
}

pub fn case(x: u64) -> u64 {
    let mut out = Buffer { bytes: [0; 96], used: 0 };
    let point = Point { x: x as i8, y: u16::try_from(x).ok() };
    let fits = write!(out, "{x:>6}|{:#06x}|{point:5}|{:-^7}", x as u16, "é").is_ok();
    out.bytes[..out.used].iter().fold(fits as u64, |h, &b| mix(h, b as u64))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
