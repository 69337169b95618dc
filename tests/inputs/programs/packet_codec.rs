// Packed headers, unaligned reads, a CRC table and slice patterns.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Header {
    kind: u8,
    length: u32,
    stamp: [u16; 2],
    route: Route,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Route {
    from: u64,
    to: u64,
}

static CRC: [u16; 256] = {
    let (mut table, mut i) = ([0; 256], 0);
    while i < 256 * 8 {
        let crc = if i % 8 == 0 { (i as u16 / 8) << 8 } else { table[i / 8] };
        table[i / 8] = crc << 1 ^ if crc & 0x8000 != 0 { 0x1021 } else { 0 };
        i += 1;
    }
    table
};

fn varints(mut bytes: &[u8]) -> u64 {
    let mut h = 0;
    loop {
        (h, bytes) = match bytes {
            [small @ ..0x80, rest @ ..] => (mix(h, *small as u64), rest),
            [0x80..0xc0, middle @ .., last] => (mix(h, *last as u64), middle),
            [high, low, rest @ ..] => (mix(h, u16::from_be_bytes([*high, *low]) as u64), rest),
            [] | [_] => return h,
        };
    }
}

pub fn case(x: u64) -> u64 {
    let mut wire = [0u8; 40];
    let at = x as usize % 8;
    let route = Route { from: mix(1, x), to: !x };
    let header = wire[at..].as_mut_ptr().cast::<Header>();
    // SAFETY: a header is 25 bytes without padding, and needs no alignment.
    let read = unsafe {
        header.write(Header { kind: 7, length: x as u32, stamp: [1, 2], route });
        (*header).stamp[at % 2] ^= 0xbeef;
        (*header).route.to += 1;
        (&raw const (*header).length).read_unaligned() as u64 ^ (*header).route.from
    };
    let crc = wire.iter().fold(!0, |crc: u16, &b| crc << 8 ^ CRC[(crc >> 8) as usize ^ b as usize]);
    let [_, _, body @ .., _] = wire;
    mix(mix(read, crc as u64), varints(&body))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
