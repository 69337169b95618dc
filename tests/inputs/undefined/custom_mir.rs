//! What only hand-written MIR can do. Each kernel is sound if `bad` is 0; if it is 1, the marked line is not.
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

#[kernel]
pub unsafe fn write_to_a_moved_argument(bad: usize) {
    fn callee(_moved: u32, other: *mut u32) {
        unsafe { *other = 5 }; // UB: write of a running call's moved argument
    }
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(moved: *mut u32, other: *mut u32) {
        mir! {
            { Call(RET = callee(Move(*moved), other), ReturnTo(done), UnwindContinue()) } // NOTE: this call
            done = { Return() }
        }
    }
    on_two_words!(bad, caller);
}

#[kernel]
pub unsafe fn read_of_the_destination(bad: usize) {
    fn callee(other: *mut u32) -> u32 {
        unsafe { *other } // UB: read of a running call's moved argument or destination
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

#[kernel]
pub unsafe fn write_to_a_borrowed_destination(bad: usize) {
    fn callee(pointers: (*mut u32, *mut u32), bad: usize) -> u32 {
        unsafe { *if bad == 1 { pointers.0 } else { pointers.1 } = 3 }; // UB: write of a running call's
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

#[kernel]
pub unsafe fn read_after_a_move(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize, x: u32) -> u32 {
        mir! {
            { Call(RET = first(Move(x), 0u32), ReturnTo(back), UnwindUnreachable()) }
            back = { match bad { 0 => refill, _ => read } }
            refill = { x = 8; Goto(read) }
            read = { RET = x; Return() } // UB: read of uninitialised memory
        }
    }
    assert!(caller(bad, 7) == 8);
}

#[kernel]
pub unsafe fn one_local_moved_twice(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize, x: u32, y: u32) -> u32 {
        mir! {
            { match bad { 0 => apart, _ => twice } }
            apart = { Call(RET = first(Move(x), Move(y)), ReturnTo(done), UnwindUnreachable()) }
            twice = { Call(RET = first(Move(x), Move(x)), ReturnTo(done), UnwindUnreachable()) } // UB: moved argument
            done = { Return() }
        }
    }
    assert!(caller(bad, 7, 8) == 7);
}

#[kernel]
pub unsafe fn moved_argument_as_the_destination(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn caller(bad: usize, x: u32) -> u32 {
        mir! {
            { match bad { 0 => copied, _ => moved } }
            copied = { Call(x = first(x, x), ReturnTo(done), UnwindUnreachable()) }
            moved = { Call(x = first(Move(x), 0u32), ReturnTo(done), UnwindUnreachable()) } // UB: moved argument
            done = { RET = x; Return() }
        }
    }
    assert!(caller(bad, 7) == 7);
}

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
                Call(*into = redirect(pointer, other), ReturnTo(done), UnwindUnreachable()) // UB: null pointer
            }
            done = { Return() }
        }
    }
    let (mut a, mut b) = (0, 0);
    caller(if bad == 1 { core::ptr::null_mut() } else { &raw mut a }, &raw mut b);
    assert!((a, b) == (9, 0));
}

#[kernel]
pub unsafe fn scalar_without_storage(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn body(bad: usize) {
        mir! {
            let x: u32;
            { StorageLive(x); match bad { 0 => write, _ => end } }
            end = { StorageDead(x); Goto(write) }
            write = { x = 1; Return() } // UB: is dead
        }
    }
    body(bad);
}

#[kernel]
pub unsafe fn storage_that_begins_again(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn body(bad: usize) -> u32 {
        mir! {
            let x: u32;
            { StorageLive(x); x = 1; match bad { 0 => read, _ => again } }
            again = { StorageLive(x); Goto(read) }
            read = { RET = x; Return() } // UB: read of uninitialised memory
        }
    }
    assert!(body(bad) == 1);
}

#[kernel]
pub unsafe fn array_assigned_to_itself(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn assign(into: *mut [u8; 3], from: *mut [u8; 3]) {
        mir! {
            { *into = *from; Return() } // UB: assignment overlap
        }
    }
    let mut rows = [[1u8; 3]; 2];
    let start = rows.as_mut_ptr();
    assign(start, unsafe { start.add(1 - bad) });
}

#[kernel]
pub unsafe fn aggregate_built_from_its_own_place(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn build(into: *mut [u32; 2], from: *mut u32) {
        mir! {
            { *into = [0, *from]; Return() } // UB: assignment overlap
        }
    }
    let mut words = [1u32; 3];
    let start = words.as_mut_ptr();
    build(start.cast(), unsafe { start.add(2 - 2 * bad) });
}

#[kernel]
pub unsafe fn variant_that_its_niche_contradicts(bad: usize) {
    #[custom_mir(dialect = "runtime", phase = "optimized")]
    fn make_some(option: *mut Option<bool>) {
        mir! {
            { SetDiscriminant(*option, 1); Return() } // UB: is set to `Some`
        }
    }
    let mut option = if bad == 1 { None } else { Some(true) };
    make_some(&raw mut option);
}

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
            last = { *child = 2; Return() } // UB: write through a tag that is Disabled
        }
    }
    let (mut x, mut slot) = (0, core::mem::MaybeUninit::uninit());
    body(bad, &mut x, slot.as_mut_ptr());
}
