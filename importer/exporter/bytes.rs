//! The bytes of a constant or a static, with long runs of zeros left out.

#![deny(clippy::all)]

use crate::json::Json;

/// The bytes are read in blocks of this many.
pub const BLOCK: usize = 64;
/// A shorter run of zeros is written out.
const SHORTEST_GAP: usize = 1 << 16;
/// Past this many ranges, further padding counts as zeros. Only `check` could tell the difference.
const MOST_UNINITIALISED: usize = 1 << 16;

/// Takes the blocks in order, and makes the keys of `Bytes` in `../schema.py`, but for its relocations.
#[derive(Default)]
pub struct Bytes {
    size: usize,
    /// Each with its offset. All other bytes are zeros.
    pieces: Vec<(usize, Vec<u8>)>,
    uninitialised: Vec<(usize, usize)>,
}

fn hexadecimal(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    bytes.iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

impl Bytes {
    pub fn push_zeros(&mut self, count: usize) {
        self.size += count;
    }

    /// `initialised` has a bit for each byte.
    pub fn push(&mut self, block: &[u8], initialised: u64) {
        let start = self.size;
        self.size += block.len();
        if initialised == 0 {
            return self.leave_uninitialised(start, self.size);
        }
        let mut defined = [0; BLOCK];
        defined[..block.len()].copy_from_slice(block);
        let mut missing = !initialised & (u64::MAX >> (BLOCK - block.len()));
        while missing != 0 {
            let index = missing.trailing_zeros() as usize;
            defined[index] = 0;
            self.leave_uninitialised(start + index, start + index + 1);
            missing &= missing - 1;
        }
        if defined != [0; BLOCK] {
            self.write(start, &defined[..block.len()]);
        }
    }

    fn leave_uninitialised(&mut self, start: usize, end: usize) {
        let has_room = self.uninitialised.len() < MOST_UNINITIALISED;
        match self.uninitialised.last_mut() {
            Some(last) if last.1 == start => last.1 = end,
            _ if has_room => self.uninitialised.push((start, end)),
            _ => {}
        }
    }

    fn write(&mut self, start: usize, data: &[u8]) {
        match self.pieces.last_mut() {
            Some((offset, piece)) if start - (*offset + piece.len()) < SHORTEST_GAP => {
                piece.resize(start - *offset, 0);
                piece.extend_from_slice(data);
            }
            _ => self.pieces.push((start, data.to_vec())),
        }
    }

    pub fn finish(self) -> Json {
        let written: usize = self.pieces.iter().map(|(_, piece)| piece.len()).sum();
        let row = object! { "uninitialized": self.uninitialised };
        if self.size - written >= SHORTEST_GAP {
            let pieces: Vec<_> =
                self.pieces.iter().map(|(offset, piece)| (offset, hexadecimal(piece))).collect();
            return row.and(object! { "data": "", "size": self.size, "pieces": pieces });
        }
        let mut data = vec![0; self.size];
        for (offset, piece) in &self.pieces {
            data[*offset..][..piece.len()].copy_from_slice(piece);
        }
        row.and(object! { "data": hexadecimal(&data) })
    }
}
