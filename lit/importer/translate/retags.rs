// RUN: mir-opt %s -O0 --mlir-print-debuginfo=false | filecheck %s
// Optimised MIR no longer says where references were copied, so it gets no retags.
// RUN: mir-opt %s | filecheck %s --check-prefix=OPTIMISED
// OPTIMISED-NOT: mir.retag
use cuda_device::kernel;

// CHECK-LABEL: @arguments_are_protected(
// CHECK-NEXT: mir.retag protect %a : !mir.ref<mut ui32>
// CHECK-NEXT: mir.retag protect %b : !mir.adt<@"Option<&u32>">
// CHECK-NEXT: mir.return
#[kernel]
pub fn arguments_are_protected(a: &mut u32, b: Option<&u32>, raw: *mut u32) {}

// CHECK-LABEL: @copies_and_results_get_fresh_tags(
// CHECK: %[[COPY:.*]] = mir.retag %
// CHECK: %[[RESULT:.*]] = mir.call
// CHECK-NEXT: mir.retag %[[RESULT]] :
#[kernel]
pub fn copies_and_results_get_fresh_tags(a: &u32) {
    let copy = a;
    core::convert::identity(copy);
}

// CHECK-LABEL: @a_nested_dereference_is_no_copy(
// CHECK: mir.retag protect
// CHECK-NOT: mir.retag
// CHECK: mir.return
#[kernel]
pub fn a_nested_dereference_is_no_copy(a: &mut &mut u32) {
    **a = 1;
}

// CHECK-LABEL: @slots_have_storage_markers(
// CHECK: mir.storage_live %local
// CHECK: mir.borrow %local
// CHECK: mir.storage_dead %local
#[kernel]
pub fn slots_have_storage_markers() {
    let local = 1u32;
    let _reference = &local;
}
