//! What `ptx_asm!` expands to when an `in("C")` operand supplies part of its text.

/// Writes `piece`, without a final NUL, at `length`, and gives the new length.
pub const fn append(text: &mut [u8], length: usize, piece: &[u8]) -> usize {
    let piece = without_nul(piece);
    text.split_at_mut(length).1.split_at_mut(piece.len()).0.copy_from_slice(piece);
    length + piece.len()
}

const fn without_nul(piece: &[u8]) -> &[u8] {
    match piece {
        [text @ .., 0] => text,
        text => text,
    }
}

pub const fn joined_length(pieces: &[&[u8]]) -> usize {
    match pieces {
        [] => 0,
        [first, rest @ ..] => without_nul(first).len() + joined_length(rest),
    }
}

pub const fn joined<const LENGTH: usize>(mut pieces: &[&[u8]]) -> [u8; LENGTH] {
    let (mut text, mut length) = ([0; LENGTH], 0);
    while let [first, rest @ ..] = pieces {
        length = append(&mut text, length, first);
        pieces = rest;
    }
    text
}

#[doc(hidden)]
#[macro_export]
macro_rules! __join_ptx {
    ($($piece:expr),*) => {{
        const __PIECES: &[&[u8]] = &[$($piece),*];
        const __TEXT: [u8; $crate::ptx::joined_length(__PIECES)] = $crate::ptx::joined(__PIECES);
        match ::core::str::from_utf8(&__TEXT) {
            Ok(text) => text,
            Err(_) => panic!("expected PTX to be UTF-8"),
        }
    }};
}
