// Dijkstra's algorithm on a grid, with a binary heap ordered by a derived Ord.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    cost: u32,
    at: (usize, usize),
}

struct Heap([Visit; 64], usize);

impl Heap {
    fn push(&mut self, visit: Visit) {
        let mut child = self.1;
        self.0[child] = visit;
        self.1 += 1;
        while child > 0 && self.0[child] < self.0[(child - 1) / 2] {
            self.0.swap(child, (child - 1) / 2);
            child = (child - 1) / 2;
        }
    }
}

impl Iterator for Heap {
    type Item = Visit;

    fn next(&mut self) -> Option<Visit> {
        self.1 = self.1.checked_sub(1)?;
        self.0.swap(0, self.1);
        let mut parent = 0;
        while let Some(child) = (2 * parent + 1..self.1.min(2 * parent + 3)).min_by_key(|&c| self.0[c])
            && self.0[child] < self.0[parent]
        {
            self.0.swap(child, parent);
            parent = child;
        }
        Some(self.0[self.1])
    }
}

pub fn case(x: u64) -> u64 {
    let mut best = [[u32::MAX; 4]; 4];
    let mut heap = Heap([Visit::default(); 64], 1);
    while let Some(Visit { cost, at: (row, column) }) = heap.next() {
        if cost >= best[row][column] {
            continue;
        }
        best[row][column] = cost;
        for (down, right) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
            if let (Some(r @ 0..4), Some(c @ 0..4)) = (row.checked_add_signed(down), column.checked_add_signed(right)) {
                heap.push(Visit { cost: cost + (mix(x, (r * 4 + c) as u64) % 9) as u32 + 1, at: (r, c) });
            }
        }
    }
    best.as_flattened().iter().fold(0, |h, &cost| mix(h, cost as u64))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
