// Backtracking with bit masks, reporting each solution to a `dyn FnMut` that may stop the search.
use core::ops::ControlFlow;

fn place(board: &mut [u8], row: usize, attacked: [u32; 3], found: &mut dyn FnMut(&[u8]) -> ControlFlow<u8>) -> ControlFlow<u8> {
    if row == board.len() {
        return found(board);
    }
    let [columns, rising, falling] = attacked;
    let mut free = !(columns | rising | falling) & ((1 << board.len()) - 1);
    while free != 0 {
        let bit = free & free.wrapping_neg();
        free ^= bit;
        board[row] = bit.trailing_zeros() as u8;
        place(board, row + 1, [columns | bit, (rising | bit) << 1, (falling | bit) >> 1], found)?;
    }
    ControlFlow::Continue(())
}

pub fn case(x: u64) -> u64 {
    let (mut h, mut wanted) = (x, x % 7);
    let end = place(&mut [0; 6][..3 + x as usize % 4], 0, [0; 3], &mut |board| {
        h = board.iter().fold(h, |h, &column| mix(h, column as u64));
        wanted = wanted.wrapping_sub(1);
        if wanted == 0 { ControlFlow::Break(board[0]) } else { ControlFlow::Continue(()) }
    });
    mix(h, end.break_value().map_or(99, u64::from))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
