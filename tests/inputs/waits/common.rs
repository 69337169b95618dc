/// Defines kernels in which `count` victims, from the thread `first` on, read `x[0]`, and others wait for them.
/// `cells` start as zeros. If `x` is `[1]`, every thread's body gives 1. If it is empty, the victims panic.
macro_rules! kernels {
    ($($(#[$attribute:meta])* fn $name:ident(|$one:ident, $cells:pat_param| $body:expr);)*) => {$(
        #[kernel]
        $(#[$attribute])*
        #[allow(unused_unsafe)]
        pub fn $name(x: &[u32], first: u32, count: u32, $cells: &[AtomicU32], mut out: DisjointSlice<u32>) {
            let $one = || if (first..first + count).contains(&id()) { x[0] } else { 1 };
            let result = unsafe { $body };
            if let Some(out) = out.get_mut(thread::index_1d()) {
                *out = result;
            }
        }
    )*};
}

#[inline(always)]
fn tid() -> u32 {
    thread::threadIdx_x()
}

#[inline(always)]
fn id() -> u32 {
    thread::blockIdx_x() * thread::blockDim_x() + tid()
}

/// Thread 0 hands its value to all the others, who get it by `wait`.
#[inline(always)]
fn hand_over(value: u32, cell: &AtomicU32, wait: impl FnOnce(&AtomicU32) -> u32) -> u32 {
    if id() == 0 {
        cell.store(value, Release);
        return value;
    }
    wait(cell)
}

#[inline(always)]
fn until_set(mut poll: impl FnMut() -> u32) -> u32 {
    loop {
        match poll() {
            0 => {}
            value => return value,
        }
    }
}
