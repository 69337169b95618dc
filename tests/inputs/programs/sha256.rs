// SHA-256 of a message whose length crosses the padding boundaries, with constants computed at compile time.
const fn root_fraction(prime: u128, degree: u32) -> u32 {
    let target = prime << (32 * degree);
    let (mut low, mut high) = (0u128, 1 << 36);
    while high - low > 1 {
        let middle = (low + high) / 2;
        if middle.pow(degree) <= target { low = middle } else { high = middle }
    }
    low as u32
}

const fn roots<const N: usize>(degree: u32) -> [u32; N] {
    let (mut table, mut found, mut n) = ([0; N], 0, 2);
    while found < N {
        let mut d = 2;
        while n % d != 0 {
            d += 1;
        }
        if d == n {
            table[found] = root_fraction(n, degree);
            found += 1;
        }
        n += 1;
    }
    table
}

static ROUND: [u32; 64] = roots(3);

struct Sha256 {
    state: [u32; 8],
    block: [u8; 64],
    length: usize,
}

impl Sha256 {
    fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let used = self.length % 64;
            let (now, later) = bytes.split_at(bytes.len().min(64 - used));
            self.block[used..used + now.len()].copy_from_slice(now);
            self.length += now.len();
            if self.length % 64 == 0 {
                self.compress();
            }
            bytes = later;
        }
    }

    fn compress(&mut self) {
        let mut w = [0u32; 64];
        for (word, bytes) in w.iter_mut().zip(self.block.chunks_exact(4)) {
            *word = u32::from_be_bytes(bytes.try_into().unwrap());
        }
        for i in 16..64 {
            let s0 = w[i - 15].rotate_right(7) ^ w[i - 15].rotate_right(18) ^ w[i - 15] >> 3;
            let s1 = w[i - 2].rotate_right(17) ^ w[i - 2].rotate_right(19) ^ w[i - 2] >> 10;
            w[i] = w[i - 16].wrapping_add(s0).wrapping_add(w[i - 7]).wrapping_add(s1);
        }
        let mut v = self.state;
        for (k, w) in ROUND.iter().zip(w) {
            let [a, b, c, d, e, f, g, h] = v;
            let s1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
            let t1 = h.wrapping_add(s1).wrapping_add(e & f ^ !e & g).wrapping_add(*k).wrapping_add(w);
            let s0 = a.rotate_right(2) ^ a.rotate_right(13) ^ a.rotate_right(22);
            let t2 = s0.wrapping_add(a & b ^ a & c ^ b & c);
            v = [t1.wrapping_add(t2), a, b, c, d.wrapping_add(t1), e, f, g];
        }
        self.state.iter_mut().zip(v).for_each(|(s, v)| *s = s.wrapping_add(v));
    }
}

pub fn case(x: u64) -> u64 {
    let message: [u8; 70] = core::array::from_fn(|i| (x >> (i % 8 * 8)) as u8 ^ i as u8);
    let mut hash = Sha256 { state: const { roots(2) }, block: [0; 64], length: 0 };
    hash.update(&message[..(x % 71) as usize]);
    let bits = hash.length as u64 * 8;
    hash.update(&[0x80]);
    hash.update(&[0; 64][..(120 - hash.length % 64) % 64]);
    hash.update(&bits.to_be_bytes());
    (hash.state[0] as u64) << 32 | hash.state[7] as u64
}
