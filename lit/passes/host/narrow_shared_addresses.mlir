// RUN: mir-opt %s --host-narrow-shared-addresses | filecheck %s

// CHECK-LABEL: llvm.func @there_and_back
// CHECK-NEXT: %[[WORD:.*]] = llvm.ptrtoint %p : !llvm.ptr<3> to i64
// CHECK-NEXT: %[[ADDRESS:.*]] = llvm.call @xmir.to_shared_address(%[[WORD]])
// CHECK-NEXT: %[[NARROW:.*]] = llvm.trunc %[[ADDRESS]] : i64 to i32
// CHECK-NEXT: %[[WIDE:.*]] = llvm.zext %[[NARROW]] : i32 to i64
// CHECK-NEXT: %[[BACK:.*]] = llvm.call @xmir.from_shared_address(%[[WIDE]])
// CHECK-NEXT: %[[Q:.*]] = llvm.inttoptr %[[BACK]] : i64 to !llvm.ptr<7>
// CHECK-NEXT: llvm.return %[[Q]]
llvm.func @there_and_back(%p: !llvm.ptr<3>) -> !llvm.ptr<7> {
  %address = llvm.ptrtoint %p : !llvm.ptr<3> to i32
  %q = llvm.inttoptr %address : i32 to !llvm.ptr<7>
  llvm.return %q : !llvm.ptr<7>
}

// A near miss: pointers to other memory.
// CHECK-LABEL: llvm.func @generic
// CHECK-NEXT: %address = llvm.ptrtoint %p
// CHECK-NEXT: %q = llvm.inttoptr %address
llvm.func @generic(%p: !llvm.ptr) -> !llvm.ptr<1> {
  %address = llvm.ptrtoint %p : !llvm.ptr to i64
  %q = llvm.inttoptr %address : i64 to !llvm.ptr<1>
  llvm.return %q : !llvm.ptr<1>
}
