//! UTF-8, searching, counting, sorting and C strings: all of it reaches functions of `core` without MIR.
use core::ffi::CStr;
use core::num::NonZeroI16;

fn mix(hash: u64, value: usize) -> u64 {
    (hash ^ value as u64).wrapping_mul(0x100_0000_01b3).rotate_left(17)
}

const EDGES: [u8; 16] = *b"\0a\x7f\x80\x8f\x90\x9f\xa0\xbf\xc1\xc2\xe0\xed\xf0\xf4\xf5";
const TEXT: &str = "abaabaab, über abab; 世界 aaab 🦀 abaab and a tail that is long enough for word-sized scans";

fn utf8(x: u64) -> u64 {
    let mut bytes: [u8; 5] = core::array::from_fn(|i| EDGES[(x >> (4 * i)) as usize % 16]);
    let mut hash = match core::str::from_utf8(&bytes) {
        Ok(text) => text.chars().count() as u64,
        Err(error) => mix(error.valid_up_to() as u64, error.error_len().unwrap_or(9)),
    };
    for chunk in bytes.utf8_chunks() {
        hash = mix(mix(hash, chunk.valid().len()), chunk.invalid().len());
    }
    hash = mix(hash, CStr::from_bytes_until_nul(&bytes).map_or(7, |c| c.to_str().map_or(8, str::len)));
    hash = mix(hash, CStr::from_bytes_with_nul(&bytes).map_or(7, |c| c.count_bytes()));
    mix(hash, str::from_utf8_mut(&mut bytes).map_or(6, |text| text.split_at_mut(0).1.len()))
}

fn search(x: u64) -> u64 {
    let text = TEXT.get(x as usize % 12..).unwrap_or(TEXT);
    let needle = ["", "a", "ab", "aab", "abaab", "世界", "🦀 a", "absent"][(x >> 8) as usize % 8];
    let found = [text.find(needle), text.rfind(needle), text.find('🦀'), text.rfind('ü'), text.find('#')];
    let hash = found.into_iter().fold(text.chars().count() as u64, |hash, at| mix(hash, at.unwrap_or(999)));
    let hash = text.split(needle).fold(hash, |hash, part| mix(hash, part.len()));
    text.rmatch_indices(needle).fold(hash, |hash, (at, _)| mix(hash, at))
}

fn numbers(x: u64) -> u64 {
    let mut keys: [u16; 40] = core::array::from_fn(|i| (mix(x, i) >> 20) as u16);
    keys.sort_unstable();
    let text = ["0", "-12", "+7", "", "40000", "4294967296", "1x", "32767"][x as usize % 8];
    let hash = mix(text.parse::<u32>().map_or(1, u64::from), keys[x as usize % 40].into());
    mix(hash, text.parse::<NonZeroI16>().map_or_else(|error| *error.kind() as usize, |n| n.get() as usize))
}

pub fn case(x: u64) -> u64 {
    utf8(x) ^ search(x >> 20) ^ numbers(x >> 40)
}
