// RUN: mir-opt %s --lower-to-llvm=device=cuda | filecheck %s --check-prefixes=CHECK,LOWERED
// RUN: mir-opt %s --lower-to-llvm=device=cuda --survey-waits | filecheck %s --check-prefixes=CHECK,SURVEYED
// Code for other hosts traps, so it needs no mark.
// RUN: mir-opt %s --lower-to-llvm | not grep xmir-may-wait
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};
use cuda_device::kernel;

// LOWERED-DAG: @counts({{.*}}"xmir-may-wait"
// SURVEYED-DAG: @counts({{.*}} attributes {nvvm.kernel, passthrough = [{{.}}"xmir-extents", "0:4:0"]]} {
#[kernel]
pub fn counts(cells: &[AtomicU32]) {
    cells[0].fetch_add(1, Relaxed);
}

// CHECK-DAG: @spins({{.*}}"xmir-may-wait"
#[kernel]
pub fn spins(cells: &[AtomicU32]) {
    while cells[0].load(Relaxed) == 0 {}
}

// Its only panic is for an ordering that it does not use.
// SURVEYED-DAG: @cannot_panic({{.*}} attributes {nvvm.kernel} {
#[kernel]
pub fn cannot_panic(cell: &AtomicU32) {
    while cell.load(Relaxed) == 0 {}
}

// CHECK-DAG: @never_waits({{.*}} attributes {nvvm.kernel, passthrough = [{{.}}"xmir-extents", "0:4:0"]]} {
#[kernel]
pub fn never_waits(x: &mut [u32]) {
    x[0] = 1;
}
