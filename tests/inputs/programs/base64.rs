// Base64 both ways, through a custom iterator, with errors as values.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

struct Regroup<I, const FROM: u32, const TO: u32> {
    source: core::iter::Fuse<I>,
    bits: u32,
    count: u32,
}

impl<I: Iterator<Item = u8>, const FROM: u32, const TO: u32> Iterator for Regroup<I, FROM, TO> {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        while self.count < TO {
            self.bits = self.bits << FROM | self.source.next()? as u32;
            self.count += FROM;
        }
        self.count -= TO;
        Some((self.bits >> self.count & !(!0 << TO)) as u8)
    }
}

fn regroup<const FROM: u32, const TO: u32>(source: impl IntoIterator<Item = u8>) -> impl Iterator<Item = u8> {
    Regroup::<_, FROM, TO> { source: source.into_iter().fuse(), bits: 0, count: 0 }
}

fn value(digit: u8) -> Result<u8, char> {
    Ok(match digit {
        b'A'..=b'Z' => digit - b'A',
        b'a'..=b'z' => digit - b'a' + 26,
        b'0'..=b'9' => digit - b'0' + 52,
        b'+' => 62,
        b'/' => 63,
        other => return Err(other.into()),
    })
}

pub fn case(x: u64) -> u64 {
    let plain = mix(9, x).to_le_bytes();
    let mut text = [b'='; 8];
    for (slot, sextet) in text.iter_mut().zip(regroup::<8, 6>(plain.into_iter().take(x as usize % 8))) {
        *slot = DIGITS[sextet as usize];
    }
    let total: Result<u32, char> = text.iter().map(|&digit| value(digit).map(u32::from)).sum();
    let same = regroup::<6, 8>(text.iter().map_while(|&digit| value(digit).ok())).eq(plain[..6].iter().copied());
    mix(u64::from_le_bytes(text), total.unwrap_or_else(u32::from) as u64 * 2 + same as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
