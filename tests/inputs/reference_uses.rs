//! Accesses that the facts about reference parameters must not weaken.
use core::ptr::{read_volatile, write_volatile};
use cuda_device::{kernel, ptx_asm, thread};

fn read_twice<T>(from: &T, to: &mut [T; 2]) {
    *to = unsafe { [read_volatile(from), read_volatile(from)] };
}

fn write_twice<T: Copy>(from: &T, to: &mut T) {
    unsafe { write_volatile(to, *from) };
    unsafe { write_volatile(to, *from) };
}

macro_rules! volatile {
    ($read:ident, $write:ident, $type:ty) => {
        #[kernel]
        pub fn $read(from: &$type, to: &mut [$type; 2]) {
            read_twice(from, to)
        }

        #[kernel]
        pub fn $write(from: &$type, to: &mut $type) {
            write_twice(from, to)
        }
    };
}
volatile!(read_pair, write_pair, (u32, u32));
volatile!(read_short, write_short, [u32; 3]);
volatile!(read_long, write_long, [u32; 100]);
volatile!(read_vector, write_vector, cuda_device::vector::F32x4);

/// Thread 0 waits for thread 1.
#[kernel]
pub unsafe fn wait_for_array(flags: *mut [u32; 2]) {
    if thread::threadIdx_x() == 0 {
        while unsafe { flags.read_volatile() }[1] == 0 {}
    } else {
        unsafe { flags.write_volatile([0, 1]) };
    }
    thread::sync_threads();
}

#[kernel]
pub fn ptx_atomic_by_pointer(counter: &u32, other: &u32) {
    unsafe { ptx_asm!("red.add.u32 [%0], %1;", in("l") &raw const *counter, in("r") *other, clobber("memory")) };
}

#[kernel]
pub fn ptx_atomic_by_integer(counter: &u32, other: &u32) {
    let address = &raw const *counter as u64;
    unsafe { ptx_asm!("st.release.gpu.u32 [%0], %1;", in("l") address, in("r") *other, clobber("memory")) };
}

#[kernel]
pub fn ptx_registers_only(out: &mut u32, other: &u32) {
    unsafe { ptx_asm!("brev.b32 %0, %1;", out("=r") *out, in("r") *other, options(register_only)) };
}
