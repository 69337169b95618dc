//! `write!` of strings and integers.
use core::fmt::{self, Write};

struct Hasher(u64);

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ byte as u64).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

struct Point(i16, u8);

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char(f.fill())?;
        write!(f, "({}, {:?})", self.0, self.1)
    }
}

#[derive(Debug)]
enum Colour {
    Red,
    Green,
}

pub fn case(x: u64) -> u64 {
    let mut out = Hasher(0);
    let (small, width, wide) = (x as i8, x as usize % 9, (x as i64 as i128) << 60);
    write!(out, "plain").unwrap();
    write!(out, "{x} {small} {wide} {small:+} {small:06} {small:#010b} {x:#x} {wide:X} {small:o}").unwrap();
    write!(out, "{small:<5}|{small:é^8}|{:>width$}|{:*^7.width$}|{:3}", x % 2 == 0, "größer", 'ß').unwrap();
    let colour = if x % 3 == 0 { Colour::Red } else { Colour::Green };
    writeln!(out, "{1} {0:#>3} {colour:?} {x:#06x?}", Point(x as i16, x as u8), format_args!("<{width}>")).unwrap();
    out.0
}
