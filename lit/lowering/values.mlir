// How values move between registers and memory: alignment, volatility, and the width of a copy.
// RUN: mir-opt %s -t llvm --no-line-info | filecheck %s

mir.struct @Quad align 16 (!mir.array<f32, 4>)
mir.struct @Packed packed 1 (ui8, !mir.array<ui32, 2>)
mir.struct @Holder (ui64, ui8, !mir.array<ui16, 3>)
!pair = !mir.tuple<ui64, ui8, ui16>
!words = !mir.array<ui32, 2>
!quad = !mir.adt<@Quad>

// CHECK-LABEL: @scalars(
mir.func @scalars(%p: !mir.ptr<mut ui32>) {
  // CHECK: [[X:%.+]] = load i32, ptr %a0, align 4
  %x = mir.load %p : !mir.ptr<mut ui32>
  // CHECK-NEXT: store volatile i32 [[X]], ptr %a0, align 4
  mir.store volatile %x, %p : !mir.ptr<mut ui32>
  // CHECK-NEXT: [[Y:%.+]] = load volatile i32, ptr %a0, align 2
  %y = mir.load volatile align 2 %p : !mir.ptr<mut ui32>
  // CHECK-NEXT: store i32 [[Y]], ptr %a0, align 1
  mir.store align 1 %y, %p : !mir.ptr<mut ui32>
  mir.return
}

// A part is as aligned as its offset allows.
// CHECK-LABEL: @parts(
mir.func @parts(%source: !mir.ptr<!pair>, %target: !mir.ptr<mut !pair>) {
  // CHECK: load i64, ptr %a0, align 8
  // CHECK: load i8, ptr %{{.+}}, align 8
  // CHECK-NEXT: [[AT:%.+]] = getelementptr inbounds i8, ptr %a0, i32 10
  // CHECK-NEXT: [[LAST:%.+]] = load i16, ptr [[AT]], align 2
  // CHECK-NEXT: store i64 %{{.+}}, ptr %a1, align 8
  // CHECK: [[AT:%.+]] = getelementptr inbounds i8, ptr %a1, i32 10
  // CHECK-NEXT: store i16 [[LAST]], ptr [[AT]], align 2
  mir.copy %source to %target : !mir.ptr<!pair>, !mir.ptr<mut !pair>
  mir.return
}

// CHECK-LABEL: @in_memory(
mir.func @in_memory(%p: !mir.ptr<mut !words>, %q: !mir.ptr<mut !words>) {
  // CHECK: [[COPY:%.+]] = alloca [8 x i8], align 4
  // CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 [[COPY]], ptr align 2 %a0, i64 8, i1 false)
  %x = mir.load align 2 %p : !mir.ptr<mut !words>
  // CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 2 %a1, ptr align 4 [[COPY]], i64 8, i1 false)
  mir.store align 2 %x, %q : !mir.ptr<mut !words>
  // CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 %a1, ptr align 4 %a0, i64 8, i1 false)
  mir.copy %p to %q : !mir.ptr<mut !words>, !mir.ptr<mut !words>
  mir.return
}

// Only the user's side of a volatile copy is volatile.
// CHECK-LABEL: @volatile_words(
mir.func @volatile_words(%p: !mir.ptr<mut !words>) {
  // CHECK: [[COPY:%.+]] = alloca
  // CHECK-NEXT: [[WORD:%.+]] = load volatile i32, ptr %a0, align 4
  // CHECK-NEXT: store i32 [[WORD]], ptr [[COPY]], align 4
  // CHECK-NEXT: [[TO:%.+]] = getelementptr inbounds i8, ptr [[COPY]], i32 4
  // CHECK-NEXT: [[FROM:%.+]] = getelementptr inbounds i8, ptr %a0, i32 4
  // CHECK-NEXT: [[WORD:%.+]] = load volatile i32, ptr [[FROM]], align 4
  // CHECK-NEXT: store i32 [[WORD]], ptr [[TO]], align 4
  %x = mir.load volatile %p : !mir.ptr<mut !words>
  // CHECK-NEXT: [[WORD:%.+]] = load i32, ptr [[COPY]], align 4
  // CHECK-NEXT: store volatile i32 [[WORD]], ptr %a0, align 4
  // CHECK: store volatile i32
  // CHECK-NEXT: ret void
  mir.store volatile %x, %p : !mir.ptr<mut !words>
  mir.return
}

// Sixteen words are spelled out, and more take a loop. A word has eight bytes at most.
// CHECK-LABEL: @volatile_loop(
mir.func @volatile_loop(%short: !mir.ptr<!mir.array<ui128, 8>>, %long: !mir.ptr<!mir.array<ui16, 17>>) {
  // CHECK-COUNT-16: load volatile i64
  %0 = mir.load volatile %short : !mir.ptr<!mir.array<ui128, 8>>
  // CHECK: [[I:%.+]] = phi i64 [ 0, %b0 ]
  // CHECK-NEXT: [[TO:%.+]] = getelementptr inbounds i16, ptr %{{.+}}, i64 [[I]]
  // CHECK-NEXT: [[FROM:%.+]] = getelementptr inbounds i16, ptr %a1, i64 [[I]]
  // CHECK-NEXT: [[WORD:%.+]] = load volatile i16, ptr [[FROM]], align 2
  // CHECK-NEXT: store i16 [[WORD]], ptr [[TO]], align 2
  // CHECK-NEXT: [[NEXT:%.+]] = add nuw i64 [[I]], 1
  // CHECK-NEXT: icmp ult i64 [[NEXT]], 17
  %1 = mir.load volatile %long : !mir.ptr<!mir.array<ui16, 17>>
  mir.return
}

// CHECK-LABEL: @as_a_vector(
mir.func @as_a_vector(%source: !mir.ptr<!quad>, %target: !mir.ptr<mut !quad>) {
  // CHECK: [[LANES:%.+]] = load <4 x float>, ptr %a0, align 16
  // CHECK-NEXT: store <4 x float> [[LANES]], ptr %a1, align 16
  mir.copy %source to %target : !mir.ptr<!quad>, !mir.ptr<mut !quad>
  // CHECK-NEXT: load volatile <4 x float>, ptr %a0, align 16
  %0 = mir.load volatile %source : !mir.ptr<!quad>
  mir.return
}

// What is returned at once goes straight to the result.
// CHECK-LABEL: @returned(
// CHECK-NEXT: b0:
// CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 %a0, ptr align 4 %a1, i64 8, i1 false)
mir.func @returned(%p: !mir.ptr<!words>) -> !words {
  %x = mir.load %p : !mir.ptr<!words>
  mir.return %x : !words
}

// CHECK-LABEL: @returned_unaligned(
// CHECK: ptr align 2 %a1, i64 8
mir.func @returned_unaligned(%p: !mir.ptr<!words>) -> !words {
  %x = mir.load align 2 %p : !mir.ptr<!words>
  mir.return %x : !words
}

// CHECK-LABEL: @returned_volatile(
// CHECK: load volatile i32, ptr %a1
mir.func @returned_volatile(%p: !mir.ptr<!words>) -> !words {
  %x = mir.load volatile %p : !mir.ptr<!words>
  mir.return %x : !words
}

// A field in memory is used where it lies, unless packing has misaligned it.
// CHECK-LABEL: @fields_in_memory(
mir.func @fields_in_memory(%holder: !mir.adt<@Holder>, %packed: !mir.adt<@Packed>, %array: !words) {
  // CHECK: [[COPY:%.+]] = alloca [8 x i8], align 4
  // CHECK-NEXT: [[SAME:%.+]] = getelementptr inbounds i8, ptr %a0, i32 10
  %0 = mir.extract %holder[2] : !mir.adt<@Holder> -> !mir.array<ui16, 3>
  // CHECK-NEXT: [[AT:%.+]] = getelementptr inbounds i8, ptr %a1, i32 1
  // CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 [[COPY]], ptr{{( align 1)?}} [[AT]], i64 8, i1 false)
  %1 = mir.extract %packed[1] : !mir.adt<@Packed> -> !words
  // CHECK-NEXT: load i32, ptr %a2, align 4
  %2 = mir.extract %array[0] : !words -> ui32
  mir.return
}

!nested = !mir.tuple<ui32, !mir.tuple<ui8, ui16>>
// CHECK-LABEL: @nested_parts(i32 %a0, i8 %a1, i16 %a2)
// CHECK: ret i16 %a2
mir.func @nested_parts(%first: ui32, %inner: !mir.tuple<ui8, ui16>) -> ui16 {
  %whole = mir.aggregate (%first, %inner) : (ui32, !mir.tuple<ui8, ui16>) -> !nested
  %again = mir.extract %whole[1] : !nested -> !mir.tuple<ui8, ui16>
  %last = mir.extract %again[1] : !mir.tuple<ui8, ui16> -> ui16
  mir.return %last : ui16
}

// CHECK-LABEL: @transmutes(
mir.func @transmutes(%words: !words, %bytes: !mir.array<ui8, 8>, %wide: ui64, %p: !mir.ptr<ui8>, %real: f64) {
  // CHECK: [[ALIGNED:%.+]] = alloca [8 x i8], align 4
  // CHECK-NEXT: [[SPILLED:%.+]] = alloca [8 x i8], align 8
  // Bytes that are aligned enough stay where they are.
  %0 = mir.transmute %words : !words to !mir.array<f32, 2>
  // CHECK-NEXT: @llvm.memcpy.p0.p0.i64(ptr align 4 [[ALIGNED]], ptr{{( align 1)?}} %a1, i64 8, i1 false)
  %1 = mir.transmute %bytes : !mir.array<ui8, 8> to !words
  // CHECK-NEXT: store i64 %a2, ptr [[SPILLED]], align 8
  %2 = mir.transmute %wide : ui64 to !words
  // CHECK-NEXT: [[ADDRESS:%.+]] = ptrtoint ptr %a3 to i64
  // CHECK-NEXT: bitcast i64 [[ADDRESS]] to double
  %3 = mir.transmute %p : !mir.ptr<ui8> to f64
  // CHECK-NEXT: [[BITS:%.+]] = bitcast double %a4 to i64
  // CHECK-NEXT: inttoptr i64 [[BITS]] to ptr
  %4 = mir.transmute %real : f64 to !mir.ptr<ui8>
  mir.return
}

!row = !mir.ptr<mut !mir.array<ui32, 3>>
// CHECK-LABEL: @fills(
mir.func @fills(%row: !row, %empty: !mir.ptr<mut !mir.array<ui32, 0>>) {
  %zero = mir.constant 0 : ui32
  %one = mir.constant 1 : ui32
  %any = mir.undef : ui32
  // CHECK-NEXT: b0:
  mir.fill %any, %row : ui32, !row
  mir.fill %one, %empty : ui32, !mir.ptr<mut !mir.array<ui32, 0>>
  // CHECK-NEXT: @llvm.memset.p0.i64(ptr align 4 %a0, i8 0, i64 12, i1 false)
  mir.fill %zero, %row : ui32, !row
  // CHECK: [[I:%.+]] = phi i64 [ 0, %b0 ]
  // CHECK-NEXT: [[AT:%.+]] = getelementptr inbounds [4 x i8], ptr %a0, i64 [[I]]
  // CHECK-NEXT: store i32 1, ptr [[AT]], align 4
  // CHECK: icmp ult i64 %{{.+}}, 3
  mir.fill %one, %row : ui32, !row
  mir.return
}

// CHECK-LABEL: @spaces(
mir.func @spaces(%global: !mir.ptr<ui8, global>, %constant: !mir.ptr<ui8, constant>, %local: !mir.ptr<ui8, local>) {
  // CHECK: load i8, ptr addrspace(1)
  %0 = mir.load %global : !mir.ptr<ui8, global>
  // CHECK: load i8, ptr addrspace(4)
  %1 = mir.load %constant : !mir.ptr<ui8, constant>
  // CHECK: load i8, ptr addrspace(5)
  %2 = mir.load %local : !mir.ptr<ui8, local>
  mir.return
}

// CHECK-LABEL: @volatile_unaligned(
// CHECK-COUNT-4: load volatile i16, ptr %{{.+}}, align 2
mir.func @volatile_unaligned(%p: !mir.ptr<!words>) {
  %x = mir.load volatile align 2 %p : !mir.ptr<!words>
  mir.return
}

// Only some of the parts coincide, so the value goes through memory.
// CHECK-LABEL: @transmute_in_part(
// CHECK: [[SLOT:%.+]] = alloca [8 x i8], align 4
// CHECK-NEXT: store i32 %a0, ptr [[SLOT]]
// CHECK: load i16,
mir.func @transmute_in_part(%x: !mir.tuple<ui32, ui32>) {
  %0 = mir.transmute %x : !mir.tuple<ui32, ui32> to !mir.tuple<ui32, ui16, ui16>
  mir.return
}
