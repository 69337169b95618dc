// Rules that only the generic form can break, and rules that an op has from its base.
// RUN: mir-opt %s --split-input-file --verify-diagnostics -o %t

llvm.func @f(%x: i32, %s: !llvm.struct<(i32)>) {
  // expected-error @below {{expected a result of type !llvm.struct<(i32)>, got i32}}
  %r = "llvm.insertvalue"(%s, %x) <{position = array<i64: 0>}> : (!llvm.struct<(i32)>, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @below {{expected a position inside !llvm.struct<(i32)>, got 1}}
  %r = "llvm.extractvalue"(%s) <{position = array<i64: 1>}> : (!llvm.struct<(i32)>) -> i32
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @below {{expected a position inside !llvm.struct<(i32)>, got -1}}
  %r = "llvm.extractvalue"(%s) <{position = array<i64: -1>}> : (!llvm.struct<(i32)>) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %v: vector<2xi32>) {
  // expected-error @below {{expected a result of type vector<2xi32>, got i32}}
  %r = "llvm.insertelement"(%v, %x, %x) : (vector<2xi32>, i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %real: f32, %v: vector<2xi32>) {
  // expected-error @below {{expected an element of type i32, got f32}}
  %r = "llvm.insertelement"(%v, %real, %x) : (vector<2xi32>, f32, i32) -> vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi32>, %w: vector<3xi32>) {
  // expected-error @below {{expected an operand of type vector<2xi32>, got vector<3xi32>}}
  %r = "llvm.shufflevector"(%v, %w) <{mask = array<i32: 0>}> : (vector<2xi32>, vector<3xi32>) -> vector<1xi32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi32>) {
  // expected-error @below {{expected a result of type vector<1xi32>, got i32}}
  %r = "llvm.shufflevector"(%v, %v) <{mask = array<i32: 0>}> : (vector<2xi32>, vector<2xi32>) -> i32
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi32>) {
  // expected-error @below {{expected lanes from -1 to 3, got [-2]}}
  %r = llvm.shufflevector %v, %v [-2] : vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected an operand of type f32, got i32}}
  %r = "llvm.fneg"(%x) : (i32) -> f32
  llvm.return
}

// -----

llvm.func @f(%real: f32) {
  // expected-error @below {{expected a result of type i1, got i32}}
  %r = "llvm.fcmp"(%real, %real) <{predicate = 1 : i64}> : (f32, f32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %byte: i8, %bit: i1) {
  // expected-error @below {{expected an operand of type i32, got i8}}
  %r = "llvm.select"(%bit, %byte, %x) : (i1, i8, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{that is wider, got i32 to i32}}
  %r = llvm.zext %x : i32 to i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{that is narrower, got i32 to i32}}
  %r = llvm.trunc %x : i32 to i32
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32)>) {
  // expected-error @below {{expected numbers or vectors of one width}}
  %r = llvm.bitcast %s : !llvm.struct<(i32)> to !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected a literal of type i8, got 256}}
  %r = llvm.mlir.constant(256 : i32) : i8
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected a literal of type i8, got -129}}
  %r = llvm.mlir.constant(-129 : i32) : i8
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected a literal of type f32, got 1}}
  %r = llvm.mlir.constant(1 : i32) : f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected a literal of type i32, got dense}}
  %r = llvm.mlir.constant(dense<1> : vector<1xi32>) : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected a literal of type i32, got unit}}
  %r = llvm.mlir.constant(unit) : i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %odd: i24) {
  // expected-error @below {{128 bits, got i24}}
  %r = llvm.atomicrmw add %p, %odd monotonic : !llvm.ptr, i24
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected an integer for add, got !llvm.ptr}}
  %r = llvm.atomicrmw add %p, %p monotonic : !llvm.ptr, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %v: vector<2xi32>) {
  // expected-error @below {{expected an integer for xchg, got vector<2xi32>}}
  %r = llvm.atomicrmw xchg %p, %v monotonic : !llvm.ptr, vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a result of type i32, got i8}}
  %r = "llvm.atomicrmw"(%p, %x) <{bin_op = 1 : i64, ordering = 2 : i64}> : (!llvm.ptr, i32) -> i8
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected a pointer, got i32}}
  %r = llvm.cmpxchg %x, %x, %x monotonic monotonic : i32, i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{among monotonic, acquire, release, acq_rel, seq_cst, got unordered}}
  %r = llvm.cmpxchg %p, %x, %x unordered monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %odd: i24) {
  // expected-error @below {{128 bits, got i24}}
  %r = llvm.cmpxchg %p, %odd, %odd monotonic monotonic : !llvm.ptr, i24
  llvm.return
}

// -----

llvm.func @f(%x: i32, %byte: i8, %p: !llvm.ptr) {
  // expected-error @below {{expected an operand of type i32, got i8}}
  %r = "llvm.cmpxchg"(%p, %byte, %x) <{success_ordering = 2 : i64, failure_ordering = 2 : i64}> : (!llvm.ptr, i8, i32) -> !llvm.struct<(i32, i1)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a result of type !llvm.struct<(i32, i1)>, got i32}}
  %r = "llvm.cmpxchg"(%p, %x, %x) <{success_ordering = 2 : i64, failure_ordering = 2 : i64}> : (!llvm.ptr, i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected a pointer, got i32}}
  llvm.store %x, %x : i32, i32
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a range of address spaces}}
  llvm.store %x, %p {llvm.noalias_addrspace = array<i32: 5, 5>} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a range of address spaces}}
  llvm.store %x, %p {llvm.noalias_addrspace = array<i32: 5>} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a range of address spaces}}
  llvm.store %x, %p {llvm.noalias_addrspace = array<i32: 0, 16777217>} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{up to 2^32, got 8589934592}}
  %r = llvm.alloca %x x i8 {alignment = 8589934592 : i64} : (i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected a pointer, got i32}}
  %r = llvm.getelementptr %x[1] : (i32) -> i32, i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected an LLVM element type, got index}}
  %r = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, index
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected a position inside !llvm.struct<(i32)>, got 1}}
  %r = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{suits a parameter of type i32, got llvm.nonnull}}
  llvm.call %p(%x) : !llvm.ptr, (i32 {llvm.nonnull}) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{suits a result of type i32, got llvm.nonnull}}
  %r = llvm.call_intrinsic "llvm.any"() : () -> (i32 {llvm.nonnull})
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected arguments of types (i8), got (i32)}}
  llvm.call %p(%x) vararg(!llvm.func<void (i8, ...)>) : !llvm.ptr, (i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected no operand bundles}}
  "llvm.call"(%p, %x) <{op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 1, 1>}> : (!llvm.ptr, i32) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected the code of}}
  "llvm.inline_asm"() <{asm_string = "", constraints = "", asm_dialect = 7 : i64}> : () -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected operand numbers below 1, got $1}}
  llvm.inline_asm "$1", "r" %x : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected operand numbers below 1, got $0000000000}}
  llvm.inline_asm "$0000000000", "r" %x : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @below {{expected constraints for 1 outputs and 0 inputs}}
  %r = llvm.inline_asm "", "=*m" : () -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{suits a parameter of type i32, got llvm.nonnull}}
  %r = "llvm.intr.ctpop"(%x) <{arg_attrs = [{llvm.nonnull}]}> : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{suits a result of type i32, got llvm.returned}}
  %r = "llvm.intr.ctpop"(%x) <{res_attrs = [{llvm.returned}]}> : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%real: f32) {
  // expected-error @below {{expected integers, got f32}}
  %r = llvm.intr.ctpop(%real) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected 3 operands, got 1}}
  "llvm.intr.memcpy"(%p) <{isVolatile = false}> : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a pointer, got i32}}
  "llvm.intr.memcpy"(%x, %p, %x) <{isVolatile = false}> : (i32, !llvm.ptr, i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32, %p: !llvm.ptr) {
  // expected-error @below {{expected a pointer, got i32}}
  "llvm.intr.memcpy"(%p, %x, %x) <{isVolatile = false}> : (!llvm.ptr, i32, i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected 1 operands, got 2}}
  "llvm.intr.lifetime.start"(%p, %p) : (!llvm.ptr, !llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @f(%real: f32) {
  // expected-error @below {{expected an integer of at most 64 bits, got f32}}
  "llvm.switch"(%real) [^next] <{case_operand_segments = array<i32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (f32) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected case values of type i32, got i8}}
  "llvm.switch"(%x) [^next, ^next] <{case_values = dense<1> : vector<1xi8>, case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected branch operands of types (), got (i32)}}
  llvm.switch %x : i32, ^next(%x : i32) []
^next:
  llvm.return
}

// -----

llvm.func @f(%bit: i1) {
  // expected-error @below {{expected segment sizes that share out the operands}}
  "llvm.cond_br"(%bit) [^next, ^next] <{operandSegmentSizes = array<i32: 1, -1, 1>}> : (i1) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%byte: i8) {
  // expected-error @below {{expected operands of types (i32), got (i8)}}
  "nvvm.barrier"(%byte) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected no operands, an id, or an id and a number of threads}}
  "nvvm.barrier"(%x, %x, %x) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i32, i32, i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%x: i32, %byte: i8) {
  // expected-error @below {{expected operands of types (i32, i32, i32, i32)}}
  %r = "nvvm.shfl.sync"(%x, %x, %byte, %x) <{kind = #nvvm<shfl_kind up>}> : (i32, i32, i8, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%x: i32) {
  // expected-error @below {{expected operands of types (i32, i1)}}
  %r = "nvvm.vote.sync"(%x, %x) <{kind = #nvvm<vote_sync_kind any>}> : (i32, i32) -> i1
  llvm.return
}

// -----

llvm.func @f(%x: i32, %byte: i8) {
  // expected-error @below {{expected a mask of type i32, got i8}}
  %r = "nvvm.match.sync"(%byte, %x) <{kind = #nvvm<match_sync_kind any>}> : (i8, i32) -> i32
  llvm.return
}

// -----

// expected-error @below {{expected the code of}}
"llvm.func"() <{sym_name = "f", function_type = !llvm.func<void ()>, unnamed_addr = 9 : i64}> ({}) : () -> ()

// -----

// expected-error @below {{up to 2^32, got 3}}
llvm.mlir.global @g(1 : i32) {alignment = 3 : i64} : i32

// -----

// expected-error @below {{expected a name that is not empty and holds no NUL}}
llvm.func @"a\00b"()

// -----

// expected-error @below {{a pair of strings in passthrough}}
llvm.func @f() attributes {passthrough = [["a", "b", "c"]]}

// -----

// expected-error @below {{a pair of strings in passthrough}}
llvm.func @f() attributes {passthrough = [["a", 1]]}

// -----

// expected-error @below {{expected a kernel with fixed parameters and no result}}
llvm.func @f(...) attributes {nvvm.kernel}

// -----

// expected-error @below {{expected one to three positive numbers}}
llvm.func @f() attributes {nvvm.maxntid = array<i32: 1, 1, 1, 1>}

// -----

// expected-error @below {{expected one to three positive numbers}}
llvm.func @f() attributes {nvvm.maxntid = array<i32>}

// -----

// expected-error @below {{expected one to three positive numbers}}
llvm.func @f() attributes {nvvm.maxnreg = 2147483648 : i64}

// -----

// expected-error @below {{expected an array of integers}}
llvm.func @f() attributes {nvvm.maxntid = array<f32: 1.0>}

// -----

// expected-error @below {{expected a literal or one block without arguments}}
llvm.mlir.global @g() : i32 {
^entry(%x: i32):
  llvm.return %x : i32
}

// -----

// expected-error @below {{suits a parameter of type i32, got llvm.align}}
llvm.func @f(i32 {llvm.align = 4 : i64})

// -----

// expected-error @below {{suits a parameter of type i32, got llvm.dereferenceable}}
llvm.func @f(i32 {llvm.dereferenceable = 4 : i64})

// -----

// expected-error @below {{suits a parameter of type i32, got llvm.byval}}
llvm.func @f(i32 {llvm.byval = i8})

// -----

// expected-error @below {{suits a parameter of type f32, got llvm.range}}
llvm.func @f(f32 {llvm.range = #llvm.constant_range<i32, 0, 4>})

// -----

// expected-error @below {{suits a parameter of type !llvm.ptr, got llvm.captures}}
llvm.func @f(!llvm.ptr {llvm.captures = "everything"})

// -----

// expected-error @below {{suits a parameter of type !llvm.ptr, got llvm.initializes}}
llvm.func @f(!llvm.ptr {llvm.initializes = array<i64: 0>})

// -----

// expected-error @below {{suits a parameter of type i32, got llvm.initializes}}
llvm.func @f(i32 {llvm.initializes = array<i64: 0, 4>})

// -----

// expected-error @below {{suits a parameter of type f32, got llvm.signext}}
llvm.func @f(f32 {llvm.signext})

// -----

// expected-error @below {{suits a parameter of type !llvm.ptr, got llvm.noalias}}
llvm.func @f(!llvm.ptr {llvm.noalias = 1 : i64})

// -----

// expected-error @below {{suits a parameter of type !llvm.ptr, got llvm.dereferenceable}}
llvm.func @f(!llvm.ptr {llvm.dereferenceable = 9223372036854775808 : ui64})

// -----

// expected-error @below {{expected an address space below 2^24, got 16777216}}
llvm.mlir.global @g() {addr_space = 16777216 : i32} : i32

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @below {{expected an aggregate to index into, got i8}}
  %r = llvm.getelementptr %p[0, 1, 0] : (!llvm.ptr) -> !llvm.ptr, !llvm.array<2 x i8>
  llvm.return
}
