//! Formatting that only `core` rebuilt from its source can do.
use core::fmt::{self, Write};

struct Hasher(u64);

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 = text.bytes().fold(self.0, |hash, byte| (hash ^ byte as u64).wrapping_mul(0x100_0000_01b3));
        Ok(())
    }
}

#[derive(Debug)]
#[allow(dead_code)]
struct Sample {
    name: &'static str,
    values: [Option<f32>; 2],
}

pub fn case(x: u64) -> u64 {
    let mut out = Hasher(0);
    let sample = Sample { name: "a\"b", values: [Some(x as f32 / 7.0), None] };
    write!(out, "{sample:#?} {:.3} {:e}", x as f64 / 3.0, x).unwrap();
    out.0
}
