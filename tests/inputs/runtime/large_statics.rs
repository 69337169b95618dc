//! Statics that are large, and mostly zeros.
use core::mem::MaybeUninit;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

const N: usize = if cfg!(huge) { 50_000_000 } else { 300_000 };

#[repr(C)]
struct Pool {
    head: u32,
    data: [[f32; 2]; N / 2],
    tail: (u8, [u16; 2]),
}

static mut ZEROS: [u32; N] = [0; N];
static mut UNINITIALISED: MaybeUninit<[u32; N]> = MaybeUninit::uninit();
static COUNTS: [AtomicU32; N] = [const { AtomicU32::new(0) }; N];
static mut POOL: Pool = Pool { head: 7, data: [[0.0; 2]; N / 2], tail: (8, [0, 0x109]) };

#[cuda_device::kernel]
pub fn plain(last: usize, out: &mut [u32; 7]) {
    let i = N - 1 - last;
    unsafe {
        let slot = (&raw mut UNINITIALISED).cast::<u32>().add(i);
        slot.write_volatile(4);
        ZEROS[i] += 1;
        COUNTS[i].fetch_add(2, Relaxed);
        POOL.data[i / 2][1] += 3.0;
        POOL.head += 1;
        let (byte, halves) = POOL.tail;
        let float = POOL.data[i / 2][1] as u32;
        *out = [ZEROS[i], COUNTS[i].load(Relaxed), float, slot.read_volatile(), POOL.head, byte as u32, halves[1] as u32];
    }
}

impl Pool {
    const fn new(head: u32) -> Self {
        Self { head, data: [[0.0; 2]; N / 2], tail: (0, [0, 3]) }
    }
}

static mut MADE: (Pool, Option<bool>) = (Pool::new(5), None);
static mut ZEROED: [(f32, AtomicU32); N / 2] = unsafe { core::mem::zeroed() };
static mut RAW: MaybeUninit<[u32; N]> = MaybeUninit::zeroed();
static mut SLOTS: [Option<u32>; N / 2] = [None; N / 2];

#[cuda_device::kernel]
pub fn constructed(i: usize, out: &mut [u32; 6]) {
    unsafe {
        let (pool, flag) = &*core::hint::black_box(&raw const MADE);
        let raw = *(&raw const RAW).cast::<u32>().add(i);
        let nones = [flag.is_none(), SLOTS[i].is_none()].map(u32::from);
        *out = [pool.head, pool.tail.1[1] as u32, ZEROED[i].1.load(Relaxed), raw, nones[0], nones[1]];
    }
}

/// Those that rustc must evaluate.
#[cfg(not(huge))]
mod evaluated {
    use super::N;

    enum Mode {
        _Off,
        On,
    }

    static TABLE: [u32; N] = {
        let mut table = [0; N];
        table[1] = 11;
        table[N / 2] = 12;
        table
    };
    static ONES: [u32; N] = [1; N];
    static MODES: (Mode, [u32; N]) = (Mode::On, [0; N]);
    static POINTING: ([u32; N], &[u32]) = ([0; N], TABLE.split_at(1).1);

    #[cuda_device::kernel]
    pub fn evaluated(zero: usize, out: &mut [u32; 6]) {
        let modes = core::hint::black_box(&MODES);
        let pointing = core::hint::black_box(&POINTING);
        let is_on = matches!(modes.0, Mode::On) as u32;
        *out = [TABLE[zero + 1], TABLE[zero + N / 2], TABLE[zero + N - 1], ONES[zero + 5], is_on, pointing.1[zero]];
    }
}
