// LZ77 into tokens and back, with overlapping copies, rotations and slice comparisons.
use core::num::NonZeroU8;

#[derive(Clone, Copy)]
enum Token {
    Literal(u8),
    Repeat { back: NonZeroU8, length: u8 },
}

fn longest(data: &[u8], at: usize) -> Option<Token> {
    let shared = |from: usize| data[from..].iter().zip(&data[at..]).take_while(|(a, b)| a == b).count();
    let from = (at.saturating_sub(8)..at).max_by_key(|&from| shared(from))?;
    let length = shared(from) as u8;
    (length >= 2).then_some(Token::Repeat { back: NonZeroU8::new((at - from) as u8)?, length })
}

pub fn case(x: u64) -> u64 {
    let mut data = *b"abracadabra-abababab-cad";
    data.rotate_left(x as usize % 24);
    data.copy_within(2..9, (x / 3) as usize % 12);
    let (mut restored, mut at, mut h) = ([0; 24], 0, x);
    while at < data.len() {
        match longest(&data, at).unwrap_or(Token::Literal(data[at])) {
            Token::Literal(byte) => {
                restored[at] = byte;
                at += 1;
            }
            Token::Repeat { back, length } => {
                for _ in 0..length {
                    restored[at] = restored[at - usize::from(back.get())];
                    at += 1;
                }
            }
        }
        h = mix(h, at as u64);
    }
    let order = data[..12].cmp(&restored[12..]);
    mix(h, (restored == data) as u64 + 2 * restored.starts_with(b"ab") as u64 + 4 * (order as i8 + 1) as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
