// Pointer arithmetic, raw copies and comparisons, volatile access, and SIMD.
#![feature(portable_simd)]
use core::hint::{assert_unchecked, black_box, select_unpredictable};
use core::{mem, ptr};

fn digest<T: Copy + Into<u64>>(items: &[T]) -> u64 {
    items.iter().fold(0, |h, &item| mix(h, item.into()))
}

pub fn overlapping_and_disjoint_copies(x: u64) -> u64 {
    let mut words: [u16; 24] = core::array::from_fn(|i| i as u16 * 259);
    let (base, n) = (words.as_mut_ptr(), x as usize % 9);
    unsafe {
        ptr::copy(base, base.add(3), n);
        ptr::copy(base.add(9), base.add(7), n);
        ptr::copy_nonoverlapping(base.add(1), base.add(15), n);
        ptr::swap_nonoverlapping(base, base.add(12), n);
        ptr::swap(base.cast::<[u16; 3]>(), base.add(1).cast());
        base.add(20).write_bytes(x as u8, n / 2);
    }
    digest(&words)
}

pub fn unaligned_and_volatile_accesses(x: u64) -> u64 {
    let mut bytes = [0x5au8; 40];
    let (mut triple, mut flag, mut wide) = ([1u16, 2, 3], false, &bytes[..0] as *const [u8]);
    let at = bytes[x as usize % 9..].as_mut_ptr();
    unsafe {
        at.cast::<u128>().write_unaligned((x as u128) << 60 | 1);
        at.add(17).cast::<f64>().write_unaligned(at.add(3).cast::<u32>().read_unaligned() as f64);
        ptr::write_volatile(&mut triple, [x as u16, ptr::read_volatile(&triple)[2], 9]);
        ptr::write_volatile(&mut flag, x > 4);
        ptr::write_volatile(&mut wide, &[1, 2, 3][..]);
        ptr::write_volatile(&mut (), ptr::read_volatile(&()));
        mix(digest(&bytes), digest(&triple) ^ ptr::read_volatile(&flag) as u64 ^ ptr::read_volatile(&wide).len() as u64)
    }
}

pub fn pointer_distances_and_order(x: u64) -> u64 {
    let items = [[0u32; 3]; 8];
    let (a, b) = (&raw const items[x as usize % 8], &raw const items[3]);
    let (short, long) = (&raw const items[..2], &raw const items[..x as usize % 4]);
    let seen = unsafe {
        [
            a.offset_from(b) as u64,
            a.byte_offset_from(b) as u64,
            a.offset_from_unsigned(items.as_ptr()) as u64,
            a.cmp(&b) as u64,
            (b.offset(-2) == a) as u64,
            ptr::eq(short, long) as u64 + 2 * short.cmp(&long).is_lt() as u64 + 4 * ptr::addr_eq(short, long) as u64,
            b.cast::<u8>().add(1).align_offset(4) as u64,
        ]
    };
    digest(&seen)
}

pub fn byte_comparisons(x: u64) -> u64 {
    let (left, mut right) = ([0x80u8; 37], [0x80u8; 37]);
    right[x as usize % 37] = (x * 29) as u8;
    let n = (x / 2) as usize % 38;
    let words = |bytes: &[u8; 37]| [bytes[0] as u32, bytes[1] as u32, bytes[2] as u32];
    let seen = [left[..n].cmp(&right) as u8, (left == right) as u8, (left[n..] == right[n..]) as u8];
    digest(&seen) + (words(&left) == words(&right)) as u64
}

pub fn swaps_of_every_size(x: u64) -> u64 {
    let (mut a, mut b) = ((x as u8, &x), (2, &3));
    let (mut c, mut d) = ([x as u8; 35], [1; 35]);
    mem::swap(black_box(&mut a), &mut b);
    mem::swap(black_box(&mut c), &mut d);
    mem::swap(black_box(&mut ()), &mut ());
    let zeroed: (u16, Option<&u8>, [f32; 9]) = unsafe { mem::zeroed() };
    digest(&[a.0 as u64, *b.1, c[34] as u64, d[0] as u64, black_box(zeroed).1.is_none() as u64])
}

pub fn hints_change_nothing(x: u64) -> u64 {
    unsafe { assert_unchecked(x < 1 << 56) };
    core::hint::spin_loop();
    let pair = select_unpredictable(x % 2 == 0, (x, [1u8; 9]), (5, [2; 9]));
    select_unpredictable(x > 7, pair.0, 3) + pair.1[8] as u64 + *select_unpredictable(x > 2, &4, &x)
}

pub fn long_text_takes_the_vector_paths(x: u64) -> u64 {
    let mut bytes = *b"The quick brown fox jumps over the lazy dog, and then over a second, much lazier dog.";
    let needle = ["lazier", "fox!", "g.", "over a"][x as usize % 4];
    let found = unsafe { str::from_utf8_unchecked(&bytes) }.contains(black_box(needle));
    bytes[x as usize * 2 % 85] |= (x % 3 == 0) as u8 * 0x80;
    found as u64 + 2 * black_box(&bytes[..]).is_ascii() as u64
}

pub fn vectors_lane_by_lane(x: u64) -> u64 {
    use core::simd::{Select, prelude::*};
    let a = i16x4::from_array([x as i16, -7, i16::MAX, (x >> 3) as i16]);
    let b = (a.rotate_elements_left::<1>() ^ i16x4::splat(5)).saturating_add(a >> 2) * -a;
    let larger = a.simd_gt(b);
    let real = (larger.select(a, b).cast::<f32>() / f32x4::splat(3.0)).abs().simd_min(f32x4::splat(99.5));
    let picked = mask16x4::from_bitmask(x).select(real.cast::<i16>(), a.swap_bytes());
    let seen = [larger.to_bitmask(), larger.any() as u64, real.reduce_sum().to_bits() as u64, b.reduce_max() as u64];
    mix(digest(&seen), digest(picked.cast::<u16>().leading_zeros().as_array()))
}

pub fn slices_realigned(x: u64) -> u64 {
    #[repr(align(8))]
    struct Aligned([u8; 32]);
    let bytes = Aligned(core::array::from_fn(|i| i as u8));
    let (head, words, tail) = unsafe { bytes.0[x as usize % 13..].align_to::<u32>() };
    mix(mix(digest(head), digest(words)), digest(tail))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
