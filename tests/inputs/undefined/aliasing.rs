//! Each kernel is sound if `bad` is 0. If it is 1, the marked line has undefined behaviour.
#![allow(invalid_reference_casting, static_mut_refs, unused_assignments)]
use core::cell::Cell;
use core::marker::PhantomPinned;
use cuda_device::kernel;

#[kernel]
pub unsafe fn read_after_a_foreign_write(bad: usize) {
    let mut x = [0u32; 2];
    let root = &raw mut x;
    let r = unsafe { &mut (*root)[1] }; // NOTE: a mutable reference, made here
    unsafe { (*root)[bad] = 1 }; // NOTE: it became Disabled by this write
    let _y = *r; // UB: read through a tag that is Disabled
}

#[kernel]
pub unsafe fn write_after_a_foreign_read(bad: usize) {
    let mut x = 0u32;
    let root = &raw mut x;
    let r = unsafe { &mut *root };
    if bad == 1 {
        *r = 1;
    }
    let _y = unsafe { *root }; // NOTE: it became Frozen by this read
    *r = 2; // UB: write through a tag that is Frozen
}

#[kernel]
pub unsafe fn two_mutable_arguments(bad: usize) {
    fn both(a: &mut u32, b: &mut u32) {
        *a = 1; // UB: conflicted|protected
        *b = 2;
    }
    let mut x = [0u32; 2];
    let p = x.as_mut_ptr();
    unsafe { both(&mut *p, &mut *p.add(1 - bad)) };
}

#[kernel]
pub unsafe fn write_under_a_shared_argument(bad: usize) {
    fn poke(_guard: &u32, p: *mut u32) {
        unsafe { *p = 1 }; // UB: would invalidate a Frozen reference that is protected
    }
    let mut x = [0u32; 2];
    let p = x.as_mut_ptr();
    unsafe { poke(&*p, p.add(1 - bad)) };
}

#[kernel]
pub unsafe fn reference_in_a_field_is_protected(bad: usize) {
    fn poke(_guard: (u8, Option<[&u32; 1]>), p: *mut u32) {
        unsafe { *p = 1 }; // UB: protected
    }
    let mut x = 0u32;
    let p = &raw mut x;
    unsafe { poke((0, if bad == 1 { Some([&*p]) } else { None }), p) };
}

#[kernel]
pub unsafe fn write_beside_a_cell(bad: usize) {
    #[repr(C)]
    struct Mixed(Cell<u32>, u32);
    let x = Mixed(Cell::new(0), 0);
    let p = (&x as *const Mixed).cast::<u32>().cast_mut();
    unsafe { *p.add(bad) = 1 }; // UB: write through a tag that is Frozen
}

#[kernel]
pub unsafe fn only_pinned_data_may_be_aliased(bad: usize) {
    fn both<T>(a: &mut (u32, T), b: &mut (u32, T)) {
        a.0 = 1; // UB: conflicted|protected
        b.0 = 2;
    }
    let (plain, pinned) = (&mut (0u32, ()) as *mut _, &mut (0u32, PhantomPinned) as *mut _);
    unsafe { if bad == 1 { both(&mut *plain, &mut *plain) } else { both(&mut *pinned, &mut *pinned) } };
}

#[kernel]
pub unsafe fn lazy_bytes(bad: usize) {
    let mut x = [0u32; 3];
    let root = &raw mut x;
    let first = unsafe { &mut (*root)[0] } as *mut u32;
    unsafe { (*root)[2] = 1 };
    unsafe { *first.add(1 + bad) = 2 }; // UB: write through a tag that is Disabled
}

#[kernel]
pub unsafe fn two_phase_borrow(bad: usize) {
    struct Count(u32);
    impl Count {
        fn add(&mut self, n: u32) { // UB: reborrow through a tag that is Disabled
            self.0 += n;
        }
    }
    let mut count = Count(1);
    let p = &raw mut count.0;
    count.add(unsafe { if bad == 1 { p.replace(2) } else { p.read() } });
}

#[kernel]
pub unsafe fn only_a_shared_tag_is_exposed(bad: usize) {
    let mut x = 0u32;
    let address = if bad == 1 { &x as *const u32 as usize } else { &mut x as *mut u32 as usize };
    unsafe { *(address as *mut u32) = 1 }; // UB: no exposed tag allows it
}

#[kernel]
pub unsafe fn static_written_under_an_argument(bad: usize) {
    static mut S: u32 = 0;
    fn set(r: &mut u32, directly: bool) {
        *r = 1;
        if directly {
            unsafe { S = 2 }; // UB: would invalidate a Unique reference that is protected
        }
    }
    unsafe { set(&mut S, bad == 1) };
    unsafe { S = 3 };
}

#[kernel]
pub unsafe fn static_passed_on_after_a_write(bad: usize) {
    static mut S: [u32; 2] = [0; 2];
    fn ignore(_: &u32) {}
    let shared = unsafe { &S[1] };
    unsafe { S[bad] = 1 }; // NOTE: it became Disabled by this write
    ignore(shared); // UB: reborrow through a tag that is Disabled
}

#[kernel]
pub unsafe fn static_after_the_local_is_overwritten(bad: usize) {
    static mut S: u32 = 0;
    let mut shared = unsafe { &S };
    let p = if bad == 1 { (shared as *const u32).cast_mut() } else { &raw mut S };
    shared = &5;
    unsafe { *p = *shared }; // UB: write through a tag that is Frozen
}

#[kernel]
pub unsafe fn static_after_the_frame_has_returned(bad: usize) {
    static mut S: u32 = 0;
    fn pointer(by_reference: bool) -> *mut u32 {
        let shared = unsafe { &S }; // NOTE: a shared reference, made here
        if by_reference { (shared as *const u32).cast_mut() } else { &raw mut S }
    }
    unsafe { *pointer(bad == 1) = 1 }; // UB: write through a tag that is Frozen
}

#[kernel]
pub unsafe fn static_through_a_mutable_reborrow_of_shared(bad: usize) {
    static mut S: u32 = 0;
    let p = if bad == 1 { unsafe { &S as *const u32 as *mut u32 } } else { &raw mut S };
    let r = unsafe { &mut *p };
    *r = 1; // UB: write through a tag that is Frozen
}

#[kernel]
pub unsafe fn static_moved_reference_is_a_child(bad: usize) {
    static mut S: u32 = 0;
    let first = unsafe { &mut S };
    let p = first as *mut u32;
    let moved = first;
    if bad == 1 {
        unsafe { *p = 1 };
    }
    *moved = 2; // UB: write through a tag that is Disabled
    unsafe { *p = 3 };
}

#[kernel]
pub unsafe fn static_passed_reference_is_a_child(bad: usize) {
    static mut S: u32 = 0;
    fn write(r: &mut u32, p: *mut u32, through_parent: bool) {
        if through_parent {
            unsafe { *p = 1 }; // UB: protected
        }
        *r = 2;
    }
    let first = unsafe { &mut S };
    let p = first as *mut u32;
    write(first, p, bad == 1);
    unsafe { *p = 3 };
}

#[kernel]
pub unsafe fn static_dead_reference_blocks_nothing(bad: usize) {
    static mut S: u32 = 0;
    let r = unsafe { &mut S };
    *r = 1;
    unsafe { S = 2 };
    if bad == 1 {
        *r = 3; // UB: write through a tag that is Disabled
    }
}
