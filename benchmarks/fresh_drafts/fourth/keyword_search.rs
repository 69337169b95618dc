//! Where the first of any keywords ends in each line of text, or -1, by an automaton's table of moves.
use cuda_device::prelude::*;

#[kernel]
pub fn keyword_search(
    text: &[u8],
    starts: &[u32],
    moves: &[[u16; 256]],
    accepting: &[u8],
    mut ends: DisjointSlice<i32>,
) {
    let Some((end, index)) = ends.get_mut_indexed() else { return };
    let i = index.get();
    let line = &text[starts[i] as usize..starts[i + 1] as usize];
    let mut state = 0;
    let found = line.iter().position(|&byte| {
        state = usize::from(moves[state][usize::from(byte)]);
        accepting[state] != 0
    });
    *end = found.map_or(-1, |at| at as i32);
}
