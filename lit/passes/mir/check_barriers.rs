// RUN: mir-opt %s --mir-check-barriers --verify-diagnostics -o /dev/null
use cuda_device::atomic::{AtomicOrdering::Relaxed, DeviceAtomicU32};
use cuda_device::cooperative_groups::{block_reduce, ops::Sum, this_thread_block};
use cuda_device::{cluster, grid, kernel, thread, warp};

#[kernel]
pub fn early_return(n: u32) {
    let own = thread::threadIdx_x(); // expected-note {{because this value may differ between them}}
    let i = thread::blockIdx_x() * 64 + own;
    // expected-note @below {{threads may go different ways here}}
    if i >= n {
        return;
    }
    // expected-warning @below {{possibly divergent barrier: it needs the whole block, and some threads may not reach it}}
    thread::sync_threads();
}

#[kernel]
pub fn own_trips(n: u32) {
    let first = thread::threadIdx_x(); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    for _ in (first..n).step_by(64) {
        thread::sync_threads(); // expected-warning {{divergent barrier}}
    }
}

#[inline(never)]
fn helper() {
    thread::sync_threads(); // expected-warning {{divergent barrier}}
}

#[kernel]
pub fn in_a_helper(tickets: &DeviceAtomicU32) {
    helper();
    let ticket = tickets.fetch_add(1, Relaxed); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    if ticket == 0 {
        helper();
    }
}

#[inline(never)]
fn count_positive(x: &[f32], at: u32, count: &mut u32) {
    if x[at as usize] > 0.0 {
        *count += 1;
    }
}

#[kernel]
pub fn through_memory(x: &[f32], out: &mut f32) {
    let mut count = 0;
    count_positive(x, thread::threadIdx_y(), &mut count); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    if count > 0 {
        // expected-warning @below {{divergent barrier}}
        *out = block_reduce::<f32, Sum, 4>(&this_thread_block(), 1.0, core::ptr::null_mut());
    }
}

#[inline(never)]
fn waits() {
    thread::sync_threads(); // expected-warning {{divergent barrier}}
}

#[kernel]
pub fn through_a_pointer() {
    let choices: [fn(); 2] = [waits, || {}];
    let lane = warp::lane_id(); // expected-note {{this value}}
    choices[lane as usize % 2](); // expected-note {{different ways}}
}

#[kernel]
pub fn some_blocks() {
    let block = thread::blockIdx_x(); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    if block == 0 {
        thread::sync_threads();
        cluster::cluster_sync(); // expected-warning {{it needs the whole cluster}}
    }
}

#[kernel]
pub fn some_clusters() {
    let own = cluster::cluster_idx(); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    if own == 0 {
        cluster::cluster_sync();
        grid::sync(); // expected-warning {{it needs the whole grid}}
    }
}

#[kernel]
pub fn in_a_closure(n: u32) {
    let own = thread::threadIdx_x(); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    (own..n).for_each(|i| {
        warp::reduce_sum_f32(i as f32); // expected-warning {{divergent warp collective}}
    });
}

#[kernel]
pub fn some_lanes(n: u32, out: &mut u32) {
    let own = thread::threadIdx_x(); // expected-note {{this value}}
    // expected-note @below {{different ways}}
    if own < n {
        // expected-warning @below {{possibly divergent warp collective: it needs the whole warp}}
        *out = warp::shuffle_down(own, 1);
    }
}
