//! Each kernel is sound if `bad` is 0. If it is 1, the marked line has undefined behaviour.
// RUN: mir-run %s --device check --verify-diagnostics
#![allow(invalid_reference_casting, static_mut_refs, unused_assignments)]
use core::cell::Cell;
use core::marker::PhantomPinned;
use cuda_device::kernel;

// launch: read_after_a_foreign_write 0
// launch: read_after_a_foreign_write 1
#[kernel]
pub unsafe fn read_after_a_foreign_write(bad: usize) {
    let mut x = [0u32; 2];
    let root = &raw mut x;
    // expected-note @below {{the pointer's tag is that of a mutable reference, made here}}
    let r = unsafe { &mut (*root)[1] };
    unsafe { (*root)[bad] = 1 }; // expected-note {{it became Disabled by this write}}
    let _y = *r; // expected-error {{aliasing violation: read through a tag that is Disabled}}
}

// launch: write_after_a_foreign_read 0
// launch: write_after_a_foreign_read 1
#[kernel]
pub unsafe fn write_after_a_foreign_read(bad: usize) {
    let mut x = 0u32;
    let root = &raw mut x;
    let r = unsafe { &mut *root };
    if bad == 1 {
        *r = 1;
    }
    let _y = unsafe { *root }; // expected-note {{it became Frozen by this read}}
    *r = 2; // expected-error {{aliasing violation: write through a tag that is Frozen}}
}

// launch: two_mutable_arguments 0
// launch: two_mutable_arguments 1
#[kernel]
pub unsafe fn two_mutable_arguments(bad: usize) {
    fn both(a: &mut u32, b: &mut u32) {
        // expected-error @below {{this write would invalidate a Reserved reference that is protected}}
        *a = 1;
        *b = 2;
    }
    let mut x = [0u32; 2];
    let p = x.as_mut_ptr();
    unsafe { both(&mut *p, &mut *p.add(1 - bad)) };
}

// launch: write_under_a_shared_argument 0
// launch: write_under_a_shared_argument 1
#[kernel]
pub unsafe fn write_under_a_shared_argument(bad: usize) {
    fn poke(_guard: &u32, p: *mut u32) {
        // expected-error @below {{this write would invalidate a Frozen reference that is protected}}
        unsafe { *p = 1 };
    }
    let mut x = [0u32; 2];
    let p = x.as_mut_ptr();
    unsafe { poke(&*p, p.add(1 - bad)) };
}

// launch: reference_in_a_field_is_protected 0
// launch: reference_in_a_field_is_protected 1
#[kernel]
pub unsafe fn reference_in_a_field_is_protected(bad: usize) {
    fn poke(_guard: (u8, Option<[&u32; 1]>), p: *mut u32) {
        // expected-error @below {{this write would invalidate a Frozen reference that is protected}}
        unsafe { *p = 1 };
    }
    let mut x = 0u32;
    let p = &raw mut x;
    unsafe { poke((0, if bad == 1 { Some([&*p]) } else { None }), p) };
}

// launch: write_beside_a_cell 0
// launch: write_beside_a_cell 1
#[kernel]
pub unsafe fn write_beside_a_cell(bad: usize) {
    #[repr(C)]
    struct Mixed(Cell<u32>, u32);
    let x = Mixed(Cell::new(0), 0);
    let p = (&x as *const Mixed).cast::<u32>().cast_mut();
    unsafe { *p.add(bad) = 1 }; // expected-error {{aliasing violation: write through a tag that is Frozen}}
}

// launch: only_pinned_data_may_be_aliased 0
// launch: only_pinned_data_may_be_aliased 1
#[kernel]
pub unsafe fn only_pinned_data_may_be_aliased(bad: usize) {
    fn both<T>(a: &mut (u32, T), b: &mut (u32, T)) {
        // expected-error @below {{this write would invalidate a Reserved reference that is protected}}
        a.0 = 1;
        b.0 = 2;
    }
    let (plain, pinned) = (&mut (0u32, ()) as *mut _, &mut (0u32, PhantomPinned) as *mut _);
    unsafe { if bad == 1 { both(&mut *plain, &mut *plain) } else { both(&mut *pinned, &mut *pinned) } };
}

// launch: lazy_bytes 0
// launch: lazy_bytes 1
#[kernel]
pub unsafe fn lazy_bytes(bad: usize) {
    let mut x = [0u32; 3];
    let root = &raw mut x;
    let first = unsafe { &mut (*root)[0] } as *mut u32;
    unsafe { (*root)[2] = 1 };
    // expected-error @below {{aliasing violation: write through a tag that is Disabled}}
    unsafe { *first.add(1 + bad) = 2 };
}

// launch: two_phase_borrow 0
// launch: two_phase_borrow 1
#[kernel]
pub unsafe fn two_phase_borrow(bad: usize) {
    struct Count(u32);
    impl Count {
        // expected-error @below {{aliasing violation: reborrow through a tag that is Disabled}}
        fn add(&mut self, n: u32) {
            self.0 += n;
        }
    }
    let mut count = Count(1);
    let p = &raw mut count.0;
    count.add(unsafe { if bad == 1 { p.replace(2) } else { p.read() } });
}

// launch: only_a_shared_tag_is_exposed 0
// launch: only_a_shared_tag_is_exposed 1
#[kernel]
pub unsafe fn only_a_shared_tag_is_exposed(bad: usize) {
    let mut x = 0u32;
    let address = if bad == 1 { &x as *const u32 as usize } else { &mut x as *mut u32 as usize };
    // expected-error @below {{write through a pointer cast from an integer, but no exposed tag allows it}}
    unsafe { *(address as *mut u32) = 1 };
}

// launch: static_written_under_an_argument 0
// launch: static_written_under_an_argument 1
#[kernel]
pub unsafe fn static_written_under_an_argument(bad: usize) {
    static mut S: u32 = 0;
    fn set(r: &mut u32, directly: bool) {
        *r = 1;
        if directly {
            // expected-error @below {{this write would invalidate a Unique reference that is protected}}
            unsafe { S = 2 };
        }
    }
    unsafe { set(&mut S, bad == 1) };
    unsafe { S = 3 };
}

// launch: static_passed_on_after_a_write 0
// launch: static_passed_on_after_a_write 1
#[kernel]
pub unsafe fn static_passed_on_after_a_write(bad: usize) {
    static mut S: [u32; 2] = [0; 2];
    fn ignore(_: &u32) {}
    let shared = unsafe { &S[1] };
    unsafe { S[bad] = 1 }; // expected-note {{it became Disabled by this write}}
    ignore(shared); // expected-error {{aliasing violation: reborrow through a tag that is Disabled}}
}

// launch: static_after_the_local_is_overwritten 0
// launch: static_after_the_local_is_overwritten 1
#[kernel]
pub unsafe fn static_after_the_local_is_overwritten(bad: usize) {
    static mut S: u32 = 0;
    let mut shared = unsafe { &S };
    let p = if bad == 1 { (shared as *const u32).cast_mut() } else { &raw mut S };
    shared = &5;
    unsafe { *p = *shared }; // expected-error {{aliasing violation: write through a tag that is Frozen}}
}

// launch: static_after_the_frame_has_returned 0
// launch: static_after_the_frame_has_returned 1
#[kernel]
pub unsafe fn static_after_the_frame_has_returned(bad: usize) {
    static mut S: u32 = 0;
    fn pointer(by_reference: bool) -> *mut u32 {
        let shared = unsafe { &S }; // expected-note {{the pointer's tag is that of a shared reference, made here}}
        if by_reference { (shared as *const u32).cast_mut() } else { &raw mut S }
    }
    unsafe { *pointer(bad == 1) = 1 }; // expected-error {{aliasing violation: write through a tag that is Frozen}}
}

// launch: static_through_a_mutable_reborrow_of_shared 0
// launch: static_through_a_mutable_reborrow_of_shared 1
#[kernel]
pub unsafe fn static_through_a_mutable_reborrow_of_shared(bad: usize) {
    static mut S: u32 = 0;
    let p = if bad == 1 { unsafe { &S as *const u32 as *mut u32 } } else { &raw mut S };
    let r = unsafe { &mut *p };
    *r = 1; // expected-error {{aliasing violation: write through a tag that is Frozen}}
}

// launch: static_moved_reference_is_a_child 0
// launch: static_moved_reference_is_a_child 1
#[kernel]
pub unsafe fn static_moved_reference_is_a_child(bad: usize) {
    static mut S: u32 = 0;
    let first = unsafe { &mut S };
    let p = first as *mut u32;
    let moved = first;
    if bad == 1 {
        unsafe { *p = 1 };
    }
    *moved = 2; // expected-error {{aliasing violation: write through a tag that is Disabled}}
    unsafe { *p = 3 };
}

// launch: static_passed_reference_is_a_child 0
// launch: static_passed_reference_is_a_child 1
#[kernel]
pub unsafe fn static_passed_reference_is_a_child(bad: usize) {
    static mut S: u32 = 0;
    fn write(r: &mut u32, p: *mut u32, through_parent: bool) {
        if through_parent {
            // expected-error @below {{this write would invalidate a Reserved reference that is protected}}
            unsafe { *p = 1 };
        }
        *r = 2;
    }
    let first = unsafe { &mut S };
    let p = first as *mut u32;
    write(first, p, bad == 1);
    unsafe { *p = 3 };
}

// launch: static_dead_reference_blocks_nothing 0
// launch: static_dead_reference_blocks_nothing 1
#[kernel]
pub unsafe fn static_dead_reference_blocks_nothing(bad: usize) {
    static mut S: u32 = 0;
    let r = unsafe { &mut S };
    *r = 1;
    unsafe { S = 2 };
    if bad == 1 {
        *r = 3; // expected-error {{aliasing violation: write through a tag that is Disabled}}
    }
}

// launch: protected_from_an_integer 0
// launch: protected_from_an_integer 1
#[kernel]
pub unsafe fn protected_from_an_integer(bad: usize) {
    fn poke(_guard: &u32, address: usize) {
        // expected-error @below {{this write would invalidate a Frozen reference that is protected}}
        unsafe { *(address as *mut u32) = 1 };
    }
    let mut x = [0u32; 2];
    let p = x.as_mut_ptr();
    unsafe { poke(&*p, p.add(1 - bad) as usize) };
}
