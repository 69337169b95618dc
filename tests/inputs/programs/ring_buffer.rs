// A single-producer queue and counters built on core's atomics, `UnsafeCell` and `OnceCell`.
use core::cell::{LazyCell, OnceCell, UnsafeCell};
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use core::sync::atomic::{AtomicBool, AtomicI16, AtomicPtr, AtomicU8, AtomicUsize, compiler_fence, fence};

#[derive(Default)]
struct Queue {
    slots: [UnsafeCell<i16>; 3],
    head: AtomicUsize,
    tail: AtomicUsize,
    busy: AtomicBool,
}

impl Queue {
    fn push(&self, value: i16) -> bool {
        while self.busy.compare_exchange_weak(false, true, Acquire, Relaxed).is_err() {
            core::hint::spin_loop();
        }
        let room = |tail| (tail - self.head.load(Acquire) < 3).then_some(tail + 1);
        let claimed = self.tail.fetch_update(AcqRel, Acquire, room);
        // SAFETY: the lock is held.
        let pushed = claimed.map(|at| unsafe { self.slots[at % 3].get().write_volatile(value) }).is_ok();
        compiler_fence(SeqCst);
        self.busy.store(false, Release);
        pushed
    }

    fn pop(&self) -> Option<i16> {
        fence(Acquire);
        let ready = self.head.load(Relaxed) != self.tail.load(Relaxed);
        // SAFETY: there is one thread.
        ready.then(|| unsafe { self.slots[self.head.fetch_add(1, Release) % 3].get().read_volatile() })
    }
}

pub fn case(x: u64) -> u64 {
    let (queue, lowest, flags) = (Queue::default(), AtomicI16::new(0), AtomicU8::new(0xf0));
    let (first, salt) = (OnceCell::new(), LazyCell::new(|| mix(8, x)));
    for i in 0..10 {
        let r = mix(*salt, i);
        if r % 3 != 0 && queue.push(r as i16) {
            flags.fetch_nand(r as u8, Relaxed);
        } else if let Some(value) = queue.pop() {
            flags.fetch_max(lowest.fetch_min(value, SeqCst) as u8, Relaxed);
            first.get_or_init(|| value);
        }
    }
    let mut pair = [x, !x];
    let chosen = AtomicPtr::new(pair.as_mut_ptr());
    chosen.fetch_ptr_add(x as usize % 2, Relaxed);
    // SAFETY: it points into `pair`.
    let h = unsafe { *chosen.swap(core::ptr::null_mut(), SeqCst) };
    mix(mix(mix(h, lowest.into_inner() as u64), flags.into_inner() as u64), first.into_inner().unwrap_or(1) as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
