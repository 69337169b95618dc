// Enums with every kind of tag and niche, unions, and packed, over-aligned, empty and uninhabited types.
use core::convert::Infallible;
use core::hint::black_box;
use core::mem::{MaybeUninit, discriminant, transmute};
use core::num::{NonZero, NonZeroI8};

#[inline(never)]
fn opaque<T>(value: T) -> T {
    value
}

pub fn wide_tags(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(i128)]
    enum Huge {
        Low = i128::MIN,
        Minus = -1,
        High = 1 << 100,
    }
    #[derive(Clone, Copy)]
    #[repr(u64)]
    enum Top {
        Max = u64::MAX,
        Half = 1 << 63,
    }
    let huge = opaque([Some(Huge::Low), Some(Huge::Minus), Some(Huge::High), None][x as usize % 4]);
    let top = opaque([Some(Top::Max), Some(Top::Half), None][x as usize % 3]);
    mix(huge.map_or(9, |h| (h as i128 >> 70) as u64), top.map_or(1, |t| t as u64))
}

pub fn niche_that_wraps(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(u8)]
    enum High {
        A = 253,
        B = 254,
    }
    #[derive(Clone, Copy)]
    enum Outer {
        P,
        Q,
        Inner(High),
        R,
        S,
    }
    let all = [Outer::P, Outer::Q, Outer::Inner(High::A), Outer::Inner(High::B), Outer::R, Outer::S];
    let one = opaque(all[x as usize % 6]);
    let arm = match one {
        Outer::P => 1,
        Outer::Q => 2,
        Outer::Inner(high) => high as u64,
        Outer::R => 3,
        Outer::S => 4,
    };
    mix(arm, unsafe { transmute::<_, u8>(one) } as u64)
}

pub fn niches_in_niches(x: u64) -> u64 {
    type Deep = Option<Result<Option<core::cmp::Ordering>, ()>>;
    let all: [Deep; 4] = [None, Some(Err(())), Some(Ok(None)), Some(Ok(Some(x.cmp(&9))))];
    let wide = opaque(NonZero::new((x as u128 % 3) << 100));
    let signed = opaque(NonZeroI8::new((x as i8).wrapping_sub(2)));
    let seen = match opaque(all[x as usize % 4]) {
        None => 5,
        Some(Err(())) => 6,
        Some(Ok(order)) => order.map_or(7, |order| order as u64),
    };
    [wide.map_or(1, |w| (w.get() >> 90) as u64), signed.map_or(0, |s| s.get() as u64)].into_iter().fold(seen, mix)
}

pub fn pair_whose_second_half_differs_by_variant(x: u64) -> u64 {
    enum Either<'a> {
        Number(u64),
        Pointer(&'a u64),
        Real(f64),
    }
    let either = match x % 3 {
        0 => Either::Number(!x),
        1 => Either::Pointer(&x),
        _ => Either::Real(x as f64),
    };
    let small: Result<bool, u8> = if x & 4 == 0 { Ok(x & 8 == 0) } else { Err(x as u8 | 0x82) };
    let seen = match opaque(either) {
        Either::Number(n) => n,
        Either::Pointer(p) => *p + 1,
        Either::Real(r) => r.to_bits(),
    };
    mix(seen, opaque(small).map_or_else(u64::from, u64::from))
}

pub fn uninhabited_variants(x: u64) -> u64 {
    #[allow(dead_code)]
    enum Mostly {
        Never(Infallible),
        Heavy(u64, Infallible),
        Only(u16),
    }
    #[allow(dead_code)]
    #[repr(u8)]
    enum Single {
        It = 77,
    }
    let Mostly::Only(n) = opaque(Mostly::Only(x as u16));
    let Ok(m) = opaque(Ok::<u32, Infallible>(x as u32));
    let nothing: Option<(u64, Infallible)> = opaque(None);
    let empty: &[Infallible] = opaque(&[]);
    #[allow(enum_intrinsics_non_enums)]
    let same = discriminant(&nothing) == discriminant(&None) && discriminant(&x) == discriminant(&3);
    n as u64 + m as u64 + nothing.map_or(1, |(n, _)| n) + empty.len() as u64 + opaque(Single::It) as u64 + same as u64
}

pub fn enum_inside_a_packed_struct(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(C, packed)]
    struct Packed(u8, Option<u64>, [u32; 3], (u16, &'static str));
    let mut all = [Packed(0, None, [1, 2, 3], (4, "abc")); 3];
    let one = &mut opaque(&mut all)[x as usize % 3];
    one.1 = (x > 5).then_some(x);
    one.2[(x / 3) as usize % 3] = 99;
    one.3.1 = &one.3.1[1..];
    all.iter().fold(0, |h, &Packed(_, option, [first, rest @ ..], (n, text))| {
        [option.unwrap_or(8), first as u64, rest[1] as u64, n as u64, text.len() as u64].into_iter().fold(h, mix)
    })
}

pub fn niche_inside_a_packed_struct(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(C, packed)]
    struct Packed(u8, NonZero<u32>);
    let all = opaque([None, NonZero::new(x as u32).map(|n| Packed(1, n)), None]);
    all[x as usize % 3].map_or(0, |Packed(a, n)| a as u64 + n.get() as u64)
}

pub fn over_aligned_locals_and_arguments(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(align(128))]
    struct Line(u8);
    #[inline(never)]
    fn misalignment(_: u8, line: Line, empty: [Line; 0]) -> u64 {
        (black_box(&raw const line).addr() % 128 + black_box(&raw const empty).addr() % 128) as u64 + line.0 as u64
    }
    misalignment(1, opaque(Line(x as u8)), [])
}

pub fn unions_keep_all_their_bytes(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(C)]
    union Overlay {
        flag: bool,
        padded: (u8, u32),
        whole: u64,
        real: f32,
    }
    #[derive(Clone, Copy)]
    union Byte {
        flag: bool,
        raw: u8,
    }
    let mut overlay = opaque(Overlay { whole: mix(1, x) });
    overlay.flag = x > 3;
    let pointer = opaque(MaybeUninit::new(&x));
    unsafe { [opaque(overlay).whole, opaque(Byte { raw: x as u8 }).raw as u64, **pointer.assume_init_ref()] }
        .into_iter()
        .fold(0, mix)
}

pub fn zero_sized_collections(x: u64) -> u64 {
    let units = [(); usize::MAX];
    let some = &opaque(&units)[..x as usize % 7];
    let [_, rest @ ..] = [[0u64; 0]; 3];
    (some.iter().count() + some.chunks(2).len() + rest.len() + opaque(&units[..]).len() % 1000) as u64
}

pub fn floats_keep_their_bits_in_transit(x: u64) -> u64 {
    let signalling = f32::from_bits(0x7f80_0001 + x as u32 % 64);
    let (single, double) = opaque((Some(signalling), [f64::from_bits(0xfff0_0000_0000_0001)]));
    mix((-single.unwrap()).to_bits() as u64, double[0].abs().to_bits())
}

pub fn large_values_move_whole(x: u64) -> u64 {
    let mut grid = opaque([[x as u16; 24]; 20]);
    grid[3][x as usize % 24] = 7;
    let copy = grid;
    grid[3] = grid[x as usize % 20];
    grid = opaque(grid);
    (grid[5], grid[3]) = (grid[3], copy[3]);
    [3, 5, 19].into_iter().flat_map(|row| grid[row]).fold(0, |h, v| h * 3 % 1_000_003 + v as u64)
}

pub fn assignment_reads_before_it_writes(x: u64) -> u64 {
    let mut triple = (x, 2u64, [3u64, 4, 5]);
    let mut pair = (x as u32, 7u32);
    for _ in 0..black_box(3) {
        triple = (triple.1, triple.2[0], [triple.2[2], triple.0, triple.2[1]]);
        triple = opaque(triple);
        pair = (pair.1, pair.0 / 2);
        black_box(&mut pair);
    }
    [triple.0, triple.1, triple.2[0], triple.2[1], pair.0 as u64, pair.1 as u64].into_iter().fold(0, mix)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
