//! Searching bytes, validating UTF-8, and C strings.

use core::ffi::{CStr, FromBytesWithNulError};
use core::str;

#[xmir::replaces(core::slice::memchr::memchr_aligned)]
pub fn first_position(byte: u8, bytes: &[u8]) -> Option<usize> {
    bytes.iter().position(|&other| other == byte)
}

#[xmir::replaces(core::slice::memchr::memrchr)]
pub fn last_position(byte: u8, bytes: &[u8]) -> Option<usize> {
    bytes.iter().rposition(|&other| other == byte)
}

#[xmir::replaces(core::str::count::char_count_general_case)]
pub fn count_characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xC0 != 0x80).count()
}

#[xmir::replaces(core::str::count::do_count_chars)]
pub fn count_characters_of_str(text: &str) -> usize {
    count_characters(text.as_bytes())
}

#[xmir::replaces(core::slice::<impl [T]>::align_to_offsets::gcd)]
pub fn greatest_common_divisor(mut a: usize, mut b: usize) -> usize {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

pub struct Utf8Error {
    valid_up_to: usize,
    error_len: Option<u8>,
}

/// Follows the table of well-formed byte sequences in chapter 3 of the Unicode standard.
fn validate(bytes: &[u8]) -> Result<(), Utf8Error> {
    let mut start = 0;
    while let Some(&first) = bytes.get(start) {
        let error = |error_len| Err(Utf8Error { valid_up_to: start, error_len });
        let (length, mut low, mut high) = match first {
            ..0x80 => (1, 0, 0),
            0xC2..=0xDF => (2, 0x80, 0xBF),
            0xE0 => (3, 0xA0, 0xBF),
            0xED => (3, 0x80, 0x9F),
            0xE1..=0xEF => (3, 0x80, 0xBF),
            0xF0 => (4, 0x90, 0xBF),
            0xF1..=0xF3 => (4, 0x80, 0xBF),
            0xF4 => (4, 0x80, 0x8F),
            _ => return error(Some(1)),
        };
        for accepted in 1..length {
            match bytes.get(start + accepted) {
                None => return error(None),
                Some(&byte) if byte < low || byte > high => return error(Some(accepted as u8)),
                Some(_) => (low, high) = (0x80, 0xBF),
            }
        }
        start += length;
    }
    Ok(())
}

#[xmir::replaces(core::str::converts::from_utf8)]
#[xmir::replaces(core::str::<impl str>::from_utf8)]
pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    validate(bytes).map(|()| unsafe { str::from_utf8_unchecked(bytes) })
}

#[xmir::replaces(core::str::converts::from_utf8_mut)]
#[xmir::replaces(core::str::<impl str>::from_utf8_mut)]
pub fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
    validate(bytes)?;
    Ok(unsafe { str::from_utf8_unchecked_mut(bytes) })
}

#[xmir::replaces(core::str::<impl str>::split_at_mut_unchecked)]
pub unsafe fn split_at_mut(text: &mut str, middle: usize) -> (&mut str, &mut str) {
    unsafe {
        let (before, after) = text.as_bytes_mut().split_at_mut_unchecked(middle);
        (str::from_utf8_unchecked_mut(before), str::from_utf8_unchecked_mut(after))
    }
}

pub struct Utf8Chunks<'a> {
    rest: &'a [u8],
}

pub struct Utf8Chunk<'a> {
    valid: &'a str,
    invalid: &'a [u8],
}

#[xmir::replaces(<core::str::lossy::Utf8Chunks<'_> as core::iter::traits::iterator::Iterator>::next)]
pub fn next_chunk<'a>(chunks: &mut Utf8Chunks<'a>) -> Option<Utf8Chunk<'a>> {
    let bytes = Some(chunks.rest).filter(|bytes| !bytes.is_empty())?;
    let error = validate(bytes).err().unwrap_or(Utf8Error { valid_up_to: bytes.len(), error_len: None });
    let (valid, rest) = bytes.split_at(error.valid_up_to);
    let (invalid, rest) = rest.split_at(error.error_len.map_or(rest.len(), usize::from));
    chunks.rest = rest;
    Some(Utf8Chunk { valid: unsafe { str::from_utf8_unchecked(valid) }, invalid })
}

pub struct StrSearcher<'a> {
    haystack: &'a str,
    needle: &'a str,
    state: SearchState,
}

enum SearchState {
    Empty(EmptySearch),
    TwoWay(TwoWaySearch),
}

struct EmptySearch {
    position: usize,
    end: usize,
    matches_forwards: bool,
    matches_backwards: bool,
    finished: bool,
}

struct TwoWaySearch {
    split: usize,
    split_backwards: usize,
    period: usize,
    byte_set: u64,
    position: usize,
    end: usize,
    memory: usize,
    memory_backwards: usize,
}

/// With the needle split at its far end and a period of 1, `core`'s two-way search tries each position in turn.
#[xmir::replaces(core::str::pattern::StrSearcher::<'_, '_>::new)]
pub fn new_searcher<'a>(haystack: &'a str, needle: &'a str) -> StrSearcher<'a> {
    let (position, end) = (0, haystack.len());
    let state = match needle.len() {
        0 => SearchState::Empty(EmptySearch {
            position,
            end,
            matches_forwards: true,
            matches_backwards: true,
            finished: false,
        }),
        split => SearchState::TwoWay(TwoWaySearch {
            split,
            split_backwards: 0,
            period: 1,
            byte_set: u64::MAX,
            position,
            end,
            memory: usize::MAX,
            memory_backwards: usize::MAX,
        }),
    };
    StrSearcher { haystack, needle, state }
}

pub struct NoNul(());

#[xmir::replaces(core::ffi::c_str::CStr::from_bytes_until_nul)]
pub fn c_str_until_nul(bytes: &[u8]) -> Result<&CStr, NoNul> {
    let nul = first_position(0, bytes).ok_or(NoNul(()))?;
    Ok(unsafe { CStr::from_bytes_with_nul_unchecked(&bytes[..nul + 1]) })
}

#[xmir::replaces(core::ffi::c_str::CStr::from_bytes_with_nul)]
pub fn c_str_with_nul(bytes: &[u8]) -> Result<&CStr, FromBytesWithNulError> {
    match first_position(0, bytes) {
        Some(nul) if nul + 1 == bytes.len() => Ok(unsafe { CStr::from_bytes_with_nul_unchecked(bytes) }),
        Some(position) => Err(FromBytesWithNulError::InteriorNul { position }),
        None => Err(FromBytesWithNulError::NotNulTerminated),
    }
}

#[xmir::replaces(core::ffi::c_str::CStr::to_str)]
pub fn c_str_to_str(text: &CStr) -> Result<&str, Utf8Error> {
    from_utf8(text.to_bytes())
}
