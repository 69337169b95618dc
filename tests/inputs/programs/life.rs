// Conway's Game of Life on a torus, double-buffered, until the board repeats.
#[derive(Clone, Copy, PartialEq, Default)]
enum Cell {
    #[default]
    Dead,
    Alive,
}

type Board = [[Cell; 5]; 5];

fn advance(from: &Board, to: &mut Board) {
    for (r, row) in to.iter_mut().enumerate() {
        for (c, cell) in row.iter_mut().enumerate() {
            let mut near = 0;
            for offset in 0..9 {
                near += from[(r + 4 + offset / 3) % 5][(c + 4 + offset % 3) % 5] as u8;
            }
            *cell = match (from[r][c], near) {
                (_, 3) | (Cell::Alive, 4) => Cell::Alive,
                _ => Cell::Dead,
            };
        }
    }
}

pub fn case(x: u64) -> u64 {
    let (mut now, mut next) = (Board::default(), Board::default());
    let mut seed = mix(6, x);
    now.as_flattened_mut().fill_with(|| {
        seed >>= 1;
        if seed & 1 == 1 { Cell::Alive } else { Cell::Dead }
    });
    let generations = 'run: {
        for generation in 0..3 {
            advance(&now, &mut next);
            if now == next {
                break 'run generation;
            }
            core::mem::swap(&mut now, &mut next);
        }
        99
    };
    now.iter().flatten().fold(generations, |bits, &cell| bits << 1 | cell as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
