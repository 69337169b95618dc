// Constants and statics: their pointers, padding, niches and interior mutability.
use core::any::{TypeId, type_name};
use core::ffi::CStr;
use core::hint::black_box;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicU32, Ordering};

static NUMBERS: [u32; 4] = [10, 20, 30, 40];

pub fn pairs_that_hold_pointers(x: u64) -> u64 {
    const TAIL: Option<&[u32]> = Some(NUMBERS.split_at(1).1);
    const NO_TEXT: Option<&str> = None;
    const EITHER: Result<&u32, usize> = Ok(&NUMBERS[3]);
    const CALL: (fn(u32) -> u32, u8) = (u32::reverse_bits, 3);
    const OBJECT: &dyn Fn(u64) -> u64 = &|v| v + 1;
    let (tail, text, either, call, object) =
        (black_box(TAIL), black_box(NO_TEXT), black_box(EITHER), black_box(CALL), black_box(OBJECT));
    let seen = [tail.unwrap()[x as usize % 3], text.is_none() as u32, *either.unwrap(), call.0(call.1 as u32)];
    seen.into_iter().map(u64::from).fold(object(x), mix)
}

pub fn pointers_outside_any_object(x: u64) -> u64 {
    const DANGLING: NonNull<u64> = NonNull::dangling();
    const BEFORE: *const u32 = NUMBERS.as_ptr().wrapping_sub(5);
    const END: *const u32 = NUMBERS.as_ptr_range().end;
    const NULL_SLICE: *const [u8] = ptr::slice_from_raw_parts(ptr::null(), 9);
    let back = unsafe { *black_box(BEFORE).wrapping_add(5 + x as usize % 4) + *black_box(END).sub(1) };
    (black_box(DANGLING).addr().get() + black_box(NULL_SLICE).len()) as u64 + back as u64
}

pub fn unaligned_pointer_in_a_static(x: u64) -> u64 {
    #[repr(C, packed)]
    struct Packed(u8, &'static u32, u16, fn(u64) -> u32);
    static ALL: [Packed; 2] = [Packed(1, &NUMBERS[1], 2, u64::count_ones), Packed(3, &7, 4, u64::count_zeros)];
    let one = &black_box(&ALL)[x as usize % 2];
    (one.0 as u32 + *{ one.1 } + one.2 as u32 + { one.3 }(x)) as u64
}

pub fn partly_uninitialised(x: u64) -> u64 {
    const SOME: [MaybeUninit<u16>; 3] = [MaybeUninit::new(5), MaybeUninit::uninit(), MaybeUninit::new(6)];
    const HALF: (MaybeUninit<u32>, u32) = (MaybeUninit::uninit(), 8);
    const NONE: Option<[u64; 3]> = None;
    let mut some = black_box(SOME);
    some[1].write(x as u16);
    let picked = unsafe { some[x as usize % 3].assume_init() };
    picked as u64 + black_box(HALF).1 as u64 + black_box(NONE).map_or(100, |a| a[0])
}

pub fn constant_is_fresh_at_each_use(x: u64) -> u64 {
    const START: [u64; 5] = [1, 2, 3, 4, 5];
    (0..3).fold(0, |h, _| {
        let mut copy = START;
        *black_box(&mut copy[x as usize % 5]) += x;
        copy.into_iter().fold(h, mix)
    })
}

pub fn statics_that_change(x: u64) -> u64 {
    static SHARED: AtomicU32 = AtomicU32::new(6);
    static THROUGH: &AtomicU32 = &SHARED;
    static mut NESTED: &mut [u16] = &mut [3, 4, 5];
    // Other threads run this too, so every order must give the same result.
    THROUGH.fetch_or(1, Ordering::Relaxed);
    SHARED.load(Ordering::Relaxed) as u64 + unsafe { (*&raw const *NESTED)[x as usize % 3] } as u64
}

pub fn zero_sized_and_zeroed_statics(x: u64) -> u64 {
    static NOTHING: [u64; 0] = [];
    static ZEROS: [u8; 100_000] = [0; 100_000];
    (black_box(&NOTHING).as_ptr().addr() % 8) as u64 + black_box(&ZEROS)[x as usize % 100_000] as u64 + x
}

pub fn types_at_run_time(x: u64) -> u64 {
    let ids = black_box([TypeId::of::<u64>(), TypeId::of::<usize>(), TypeId::of::<u64>()]);
    let same = ids[x as usize % 3] == ids[0];
    let drops = core::mem::needs_drop::<core::cell::Ref<u8>>();
    type_name::<Option<[i8; 3]>>().bytes().map(u64::from).fold(same as u64 + 2 * drops as u64, mix)
}

pub fn c_strings(x: u64) -> u64 {
    let text: &CStr = black_box(c"héllo");
    let rest = unsafe { CStr::from_ptr(text.as_ptr().add(x as usize % 7)) };
    rest.to_bytes_with_nul().iter().fold(text.count_bytes() as u64, |h, &b| mix(h, b as u64))
}

pub fn const_generics_and_associated_constants(x: u64) -> u64 {
    struct Table<const N: usize, const C: char, const FLIP: bool>;
    impl<const N: usize, const C: char, const FLIP: bool> Table<N, C, FLIP> {
        const ROW: &[i128] = &[if FLIP { -(C as i128) << 90 } else { C as i128 }; N];
    }
    let rows = [Table::<2, 'é', true>::ROW, Table::<0, 'a', true>::ROW, Table::<3, '🦀', false>::ROW];
    rows[x as usize % 3].iter().fold(1, |h, v| mix(h, (v >> 64 ^ v) as u64))
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
