//! What only hand-written MIR can do. Each kernel is sound if `bad` is 0; if it is 1, the marked line is not.
// RUN: mir-run %s --device check --verify-diagnostics
#![feature(core_intrinsics, custom_mir)]
#![allow(internal_features)]
use core::intrinsics::mir::*;
use cuda_device::kernel;

fn first(a: u32, _b: u32) -> u32 {
    a
}

/// Two words, and a pointer to the one that `bad` chooses.
macro_rules! on_two_words {
    ($bad:expr, $function:ident) => {{
        let mut words = [1u32, 2];
        let start = words.as_mut_ptr();
        $function(start, unsafe { start.add(1 - $bad) })
    }};
}

// launch: write_to_a_moved_argument 0
// launch: write_to_a_moved_argument 1
#[kernel]
pub unsafe fn write_to_a_moved_argument(bad: usize) {
    fn callee(_moved: u32, other: *mut u32) {
        // expected-error @below {{aliasing violation: write of a running call's moved argument or destination}}
        unsafe { *other = 5 };
    }
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(moved: *mut u32, other: *mut u32) {
        mir! {
            // expected-note @below {{the protected tag is that of a moved argument or the destination of this call}}
            { Call(RET = callee(Move(*moved), other), ReturnTo(done), UnwindContinue()) }
            done = { Return() }
        }
    }
    on_two_words!(bad, caller);
}

// launch: read_of_the_destination 0
// launch: read_of_the_destination 1
#[kernel]
pub unsafe fn read_of_the_destination(bad: usize) {
    fn callee(other: *mut u32) -> u32 {
        // expected-error @below {{aliasing violation: read of a running call's moved argument or destination}}
        unsafe { *other }
    }
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(into: *mut u32, other: *mut u32) -> u32 {
        mir! {
            { Call(*into = callee(other), ReturnTo(done), UnwindUnreachable()) }
            done = { RET = *into; Return() }
        }
    }
    assert!(on_two_words!(bad, caller) == 2);
}

// launch: write_to_a_borrowed_destination 0
// launch: write_to_a_borrowed_destination 1
#[kernel]
pub unsafe fn write_to_a_borrowed_destination(bad: usize) {
    fn callee(pointers: (*mut u32, *mut u32), bad: usize) -> u32 {
        // expected-error @below {{aliasing violation: write of a running call's moved argument or destination}}
        unsafe { *if bad == 1 { pointers.0 } else { pointers.1 } = 3 };
        4
    }
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize) -> u32 {
        mir! {
            let other: u32;
            {
                let a = &raw mut RET;
                let b = &raw mut other;
                let both = (a, b);
                Call(RET = callee(both, bad), ReturnTo(done), UnwindUnreachable())
            }
            done = { Return() }
        }
    }
    assert!(caller(bad) == 4);
}

// launch: read_after_a_move 0
// launch: read_after_a_move 1
#[kernel]
pub unsafe fn read_after_a_move(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize, x: u32) -> u32 {
        mir! {
            { Call(RET = first(Move(x), 0u32), ReturnTo(back), UnwindUnreachable()) }
            back = { match bad { 0 => refill, _ => read } }
            refill = { x = 8; Goto(read) }
            // expected-error @below {{read of uninitialised memory at offset 0 of a stack slot, as `u32`}}
            read = { RET = x; Return() }
        }
    }
    assert!(caller(bad, 7) == 8);
}

// launch: one_local_moved_twice 0
// launch: one_local_moved_twice 1
#[kernel]
pub unsafe fn one_local_moved_twice(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize, x: u32, y: u32) -> u32 {
        mir! {
            { match bad { 0 => apart, _ => twice } }
            apart = { Call(RET = first(Move(x), Move(y)), ReturnTo(done), UnwindUnreachable()) }
            // expected-error @below {{aliasing violation: read of a running call's moved argument or destination}}
            twice = { Call(RET = first(Move(x), Move(x)), ReturnTo(done), UnwindUnreachable()) }
            done = { Return() }
        }
    }
    assert!(caller(bad, 7, 8) == 7);
}

// launch: moved_argument_as_the_destination 0
// launch: moved_argument_as_the_destination 1
#[kernel]
pub unsafe fn moved_argument_as_the_destination(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize, x: u32) -> u32 {
        mir! {
            { match bad { 0 => copied, _ => moved } }
            copied = { Call(x = first(x, x), ReturnTo(done), UnwindUnreachable()) }
            // expected-error @below {{aliasing violation: reborrow of a running call's moved argument or destination}}
            moved = { Call(x = first(Move(x), 0u32), ReturnTo(done), UnwindUnreachable()) }
            done = { RET = x; Return() }
        }
    }
    assert!(caller(bad, 7) == 7);
}

// launch: destination_is_found_before_the_call 0
// launch: destination_is_found_before_the_call 1
#[kernel]
pub unsafe fn destination_is_found_before_the_call(bad: usize) {
    fn redirect(pointer: *mut *mut u32, to: *mut u32) -> u32 {
        unsafe { *pointer = to };
        9
    }
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(into: *mut u32, other: *mut u32) {
        mir! {
            {
                let pointer = &raw mut into;
                // expected-error @below {{reborrow through a null pointer}}
                Call(*into = redirect(pointer, other), ReturnTo(done), UnwindUnreachable())
            }
            done = { Return() }
        }
    }
    let (mut a, mut b) = (0, 0);
    caller(if bad == 1 { core::ptr::null_mut() } else { &raw mut a }, &raw mut b);
    assert!((a, b) == (9, 0));
}

// launch: scalar_without_storage 0
// launch: scalar_without_storage 1
#[kernel]
pub unsafe fn scalar_without_storage(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn body(bad: usize) {
        mir! {
            let x: u32;
            { StorageLive(x); match bad { 0 => write, _ => end } }
            end = { StorageDead(x); Goto(write) }
            // expected-error @below {{write through a dangling pointer: a stack slot is dead}}
            write = { x = 1; Return() }
        }
    }
    body(bad);
}

// launch: storage_that_begins_again 0
// launch: storage_that_begins_again 1
#[kernel]
pub unsafe fn storage_that_begins_again(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn body(bad: usize) -> u32 {
        mir! {
            let x: u32;
            { StorageLive(x); x = 1; match bad { 0 => read, _ => again } }
            again = { StorageLive(x); Goto(read) }
            // expected-error @below {{read of uninitialised memory at offset 0 of a stack slot, as `u32`}}
            read = { RET = x; Return() }
        }
    }
    assert!(body(bad) == 1);
}

// launch: array_assigned_to_itself 0
// launch: array_assigned_to_itself 1
#[kernel]
pub unsafe fn array_assigned_to_itself(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn assign(into: *mut [u8; 3], from: *mut [u8; 3]) {
        mir! {
            { *into = *from; Return() } // expected-error {{the source and target of an assignment overlap}}
        }
    }
    let mut rows = [[1u8; 3]; 2];
    let start = rows.as_mut_ptr();
    assign(start, unsafe { start.add(1 - bad) });
}

// launch: aggregate_built_from_its_own_place 0
// launch: aggregate_built_from_its_own_place 1
#[kernel]
pub unsafe fn aggregate_built_from_its_own_place(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn build(into: *mut [u32; 2], from: *mut u32) {
        mir! {
            { *into = [0, *from]; Return() } // expected-error {{the source and target of an assignment overlap}}
        }
    }
    let mut words = [1u32; 3];
    let start = words.as_mut_ptr();
    build(start.cast(), unsafe { start.add(2 - 2 * bad) });
}

// launch: variant_that_its_niche_contradicts 0
// launch: variant_that_its_niche_contradicts 1
#[kernel]
pub unsafe fn variant_that_its_niche_contradicts(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn make_some(option: *mut Option<bool>) {
        mir! {
            // expected-error @below {{invalid value: `core::option::Option<bool>` is set to `Some`, but its fields select another variant}}
            { SetDiscriminant(*option, 1); Return() }
        }
    }
    let mut option = if bad == 1 { None } else { Some(true) };
    make_some(&raw mut option);
}

// launch: reference_stored_through_a_pointer 0
// launch: reference_stored_through_a_pointer 1
#[kernel]
pub unsafe fn reference_stored_through_a_pointer(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn body<'a>(bad: usize, parent: &'a mut u32, slot: *mut &'a mut u32) {
        mir! {
            let child: *mut u32;
            {
                *slot = parent;
                let raw = CastPtrToPtr::<_, *mut *mut u32>(slot);
                child = *raw;
                match bad { 0 => last, _ => between }
            }
            between = { *parent = 1; Goto(last) }
            // expected-error @below {{aliasing violation: write through a tag that is Disabled}}
            last = { *child = 2; Return() }
        }
    }
    let (mut x, mut slot) = (0, core::mem::MaybeUninit::uninit());
    body(bad, &mut x, slot.as_mut_ptr());
}
