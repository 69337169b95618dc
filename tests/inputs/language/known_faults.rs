// One function for each kind of wrong result that GPU compilers for Rust have shipped.
use core::cmp::Ordering;
use core::hint::black_box;
use core::mem::transmute;
use core::num::NonZeroU32;

#[inline(never)]
fn opaque<T>(value: T) -> T {
    value
}

pub fn negative_discriminant(x: u64) -> u64 {
    let order = opaque((x % 3).cmp(&1));
    let arm = match order {
        Ordering::Less => 10,
        Ordering::Equal => 20,
        Ordering::Greater => 30,
    };
    mix(arm, order as i64 as u64)
}

pub fn tag_width_sets_the_stride(x: u64) -> u64 {
    #[derive(Clone, Copy)]
    #[repr(u32)]
    enum Wide {
        A,
        B,
        C,
    }
    let all = opaque([Wide::C, Wide::A, Wide::B, Wide::C]);
    unsafe { all.as_ptr().add(x as usize % 4).read() as u64 }
}

pub fn niche_has_the_hosts_bytes(x: u64) -> u64 {
    let (mut number, mut reference) = (NonZeroU32::new(x as u32), Some(&x));
    if x % 2 == 0 {
        (*opaque(&mut number), *opaque(&mut reference)) = (None, None);
    }
    unsafe { transmute::<_, u32>(number) as u64 * 2 + transmute::<_, *const u64>(reference).is_null() as u64 }
}

pub fn fields_are_reordered_around_an_enum(x: u64) -> u64 {
    struct Mixed(u8, Option<u32>, u16, u64);
    let m = Mixed(x as u8, (x > 3).then_some(7), !x as u16, x * 3);
    let m = opaque(&m);
    [m.0 as u64, m.1.unwrap_or(1) as u64, m.2 as u64, m.3].into_iter().fold(0, mix)
}

pub fn packed_field_is_unaligned(x: u64) -> u64 {
    #[repr(C, packed)]
    struct Packed(u8, u32);
    let all = opaque([Packed(1, x as u32), Packed(2, !x as u32), Packed(3, 5)]);
    let one = &all[x as usize % 3];
    let field = &raw const one.1;
    mix(one.1 as u64 + unsafe { field.read_unaligned() } as u64, (field.addr() - all.as_ptr().addr()) as u64)
}

pub fn array_transmute(x: u64) -> u64 {
    let bytes = opaque([9, x as u8, 2, (x >> 8) as u8, 4]);
    let [_, rest @ ..] = bytes;
    u32::from_ne_bytes(rest) as u64
}

pub fn zero_sized_field_has_an_address(x: u64) -> u64 {
    let pair = (x, (), 5u8);
    let marker = opaque(&pair.1) as *const () as usize;
    [x, 2, 3].iter().map(|v| v * 2).sum::<u64>() + pair.0 + (marker - (&raw const pair).addr()) as u64
}

pub fn trailing_index_in_a_borrow(x: u64) -> u64 {
    struct Holder(u8, [u64; 4]);
    let holder = Holder(0, [5, 6, 7, 8]);
    let pointer = opaque(&raw const holder);
    *opaque(unsafe { &(*pointer).1[x as usize % 4] }) + holder.0 as u64
}

pub fn write_through_a_borrowed_element(x: u64) -> u64 {
    let mut array = [1, 2, 3];
    if let Some(element) = array.get_mut(x as usize % 4) {
        *element = x;
    }
    array.into_iter().fold(0, mix)
}

pub fn subslice_patterns(x: u64) -> u64 {
    let all = [(1, 2), (3, x), (5, 6), (7, 8), (9, 10)];
    match opaque(&all[..x as usize % 6]) {
        [_, middle @ .., (_, last)] => middle.iter().fold(*last, |h, (a, b)| mix(h, a + b)),
        short => short.len() as u64,
    }
}

pub fn loop_over_an_array_that_drops(x: u64) -> u64 {
    struct Count<'a>(&'a core::cell::Cell<u64>, u64);
    impl Drop for Count<'_> {
        fn drop(&mut self) {
            self.0.set(self.0.get() * 10 + self.1);
        }
    }
    let log = core::cell::Cell::new(0);
    for item in [1, 2, 3, 4].map(|id| Count(&log, id)) {
        if item.1 == x {
            break;
        }
        log.set(log.get() * 10);
    }
    log.get()
}

pub fn float_casts_saturate(x: u64) -> u64 {
    let v = black_box([300.0, -1.0, f32::NAN, 254.9][x as usize % 4]);
    mix(v as u8 as u64, v as i8 as u64)
}

pub fn unsigned_to_float(x: u64) -> u64 {
    mix(((200 + x) as u8 as f32).to_bits() as u64, (!x as f64).to_bits())
}

pub fn bool_is_zero_extended(x: u64) -> u64 {
    (opaque(x % 2 == 1) as i8 as i64 + (x > 3) as i64) as u64
}

pub fn rotate_reduces_its_amount(x: u64) -> u64 {
    mix(0x0123_4567_89ab_cdef_u64.rotate_left(60 + x as u32 % 99), 0xfedc_ba98_u64.rotate_right(x as u32 | 64))
}

pub fn shift_into_the_sign_bit(x: u64) -> u64 {
    (opaque(-((x & 1) as i32)) << 31) as i64 as u64
}

pub fn bit_count_is_a_u32(x: u64) -> u64 {
    let counts = opaque([x.count_ones(), (x as u8).leading_zeros(), (x as u128).trailing_zeros()]);
    counts.into_iter().map(u64::from).fold(0, mix)
}

pub fn overflow_flags(x: u64) -> u64 {
    let flags = [
        u32::MAX.overflowing_add(x as u32).1,
        i32::MAX.overflowing_add(x as i32 - 2).1,
        (x as u8).overflowing_sub(4).1,
        i64::MIN.overflowing_mul(x as i64 - 2).1,
    ];
    flags.into_iter().fold(0, |bits, flag| bits * 2 + flag as u64)
}

pub fn saturating_sub_at_the_16_bit_minimum(x: u64) -> u64 {
    let (min, v) = (black_box(i16::MIN), (x as i16).wrapping_sub(3));
    mix(v.saturating_sub(min) as u64, min.saturating_sub(v) as u64)
}

pub fn wide_product(x: u64) -> u64 {
    (opaque(!(x as u128)).wrapping_mul((x as u128) << 61 | 7) >> 50) as u64
}

pub fn switch_on_128_bits(x: u64) -> u64 {
    match opaque([u128::MAX, u64::MAX as u128, 1 << 64, 0][x as usize % 4]) {
        u128::MAX => 1,
        0x1_0000_0000_0000_0000 => 2,
        0 => 3,
        _ => 4,
    }
}

pub fn nan_is_unequal_to_itself(x: u64) -> u64 {
    let v = 0.0 / (x % 2) as f32;
    (v != v) as u64 + 2 * (v == v) as u64 + 4 * (v >= 0.0) as u64
}

pub fn min_and_max_skip_nan(x: u64) -> u64 {
    let v = 0.0 / (x % 2) as f64;
    mix(1f64.max(v).to_bits(), v.min(-2.0).to_bits())
}

pub fn multiply_and_add_round_twice(x: u64) -> u64 {
    let a = 1.0 + (x % 100) as f32 / 4097.0;
    let mut total = -opaque(a * a);
    total += a * a;
    total.to_bits() as u64
}

pub fn remainder_is_exact(x: u64) -> u64 {
    mix((1e22 % (3.0 + x as f64)).to_bits(), (1e22 % (3.0 + x as f32)).to_bits() as u64)
}

pub fn constant_fields_lie_at_their_offsets(x: u64) -> u64 {
    #[repr(C)]
    struct Padded(u8, u64);
    const PADDED: Padded = Padded(7, 0x1122_3344_5566_7788);
    const TRIPLE: (u8, u64, u16) = (1, 2, 3);
    let (padded, triple) = (opaque(PADDED), opaque(TRIPLE));
    [padded.0 as u64, padded.1, triple.0 as u64, triple.1, triple.2 as u64].into_iter().fold(x, mix)
}

pub fn promoted_reference(x: u64) -> u64 {
    *opaque((x % 2 == 0).then_some(&x)).unwrap_or(&77)
}

pub fn static_keeps_its_bytes_and_alignment(x: u64) -> u64 {
    #[repr(align(256))]
    struct Aligned([u16; 3]);
    static TABLE: Aligned = Aligned([11, 22, 33]);
    TABLE.0[x as usize % 3] as u64 + (black_box(&raw const TABLE).addr() % 256) as u64
}

pub fn pointer_inside_a_static(x: u64) -> u64 {
    static TARGET: [u32; 3] = [4, 5, 6];
    static POINTERS: [&u32; 2] = [&TARGET[2], &TARGET[0]];
    *POINTERS[x as usize % 2] as u64
}

pub fn static_holds_its_own_address(x: u64) -> u64 {
    struct Ring(&'static Ring, u64);
    static RING: Ring = Ring(&RING, 42);
    let last = (0..x % 5).fold(&RING, |ring, _| black_box(ring).0);
    last.1 + core::ptr::eq(last, &RING) as u64
}

pub fn return_slot_is_aligned(x: u64) -> u64 {
    struct Seven(f32, f32, f32, f32, f32, f32, f32);
    let v = x as f32;
    let pad = black_box([1u8; 3]);
    let Seven(a, b, c, d, e, f, g) = opaque(Seven(v, 1.0, v + 2.0, 3.0, -v, 5.0, v * v));
    [a, b, c, d, e, f, g].into_iter().fold(pad[2] as u64, |h, v| mix(h, v.to_bits() as u64))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
