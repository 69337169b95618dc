// A vector in uninitialised inline storage, which drops exactly what it holds.
use core::cell::Cell;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::{ptr, slice};

struct ArrayVec<T, const N: usize> {
    items: [MaybeUninit<T>; N],
    len: usize,
}

impl<T, const N: usize> ArrayVec<T, N> {
    fn insert(&mut self, at: usize, item: T) -> Result<(), T> {
        if self.len == N {
            return Err(item);
        }
        assert!(at <= self.len);
        // SAFETY: there is room for one more item, and `at` is within the initialised part.
        unsafe {
            let gap = self.items.as_mut_ptr().add(at).cast::<T>();
            ptr::copy(gap, gap.add(1), self.len - at);
            gap.write(item);
        }
        self.len += 1;
        Ok(())
    }

    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        // SAFETY: the item was initialised, and is no longer counted.
        Some(unsafe { self.items[self.len].assume_init_read() })
    }
}

impl<T, const N: usize> Deref for ArrayVec<T, N> {
    type Target = [T];
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { slice::from_raw_parts(self.items.as_ptr().cast(), self.len) }
    }
}

impl<T, const N: usize> DerefMut for ArrayVec<T, N> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { slice::from_raw_parts_mut(self.items.as_mut_ptr().cast(), self.len) }
    }
}

impl<T, const N: usize> Drop for ArrayVec<T, N> {
    fn drop(&mut self) {
        // SAFETY: nothing uses the items afterwards.
        unsafe { ptr::drop_in_place(&mut **self) }
    }
}

struct Logged<'a>(u8, &'a Cell<u64>);

impl Drop for Logged<'_> {
    fn drop(&mut self) {
        self.1.update(|h| mix(h, self.0 as u64));
    }
}

pub fn case(x: u64) -> u64 {
    let log = Cell::new(x);
    let mut items = ArrayVec::<_, 5> { items: [const { MaybeUninit::uninit() }; 5], len: 0 };
    for (id, choice) in (0..).zip(mix(7, x).to_le_bytes()) {
        match choice % 5 {
            0 => drop(items.pop()),
            1 => items.reverse(),
            _ => _ = items.insert(choice as usize % (items.len() + 1), Logged(id, &log)),
        }
    }
    drop(items);
    log.get()
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
