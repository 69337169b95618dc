// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected an address space below 2^24, got 16777216}}
llvm.func @f(!llvm.ptr<16777216>)

// -----

// expected-error @+1 {{expected an array length below 2^63, got 9223372036854775808}}
llvm.func @f(!llvm.array<9223372036854775808 x i8>)

// -----

// expected-error @+1 {{expected an LLVM type, got index}}
llvm.func @f(!llvm.struct<(index)>)

// -----

// expected-error @+1 {{expected an LLVM type, got ui32}}
llvm.func @f(ui32)

// -----

// expected-error @+1 {{expected an LLVM type, got vector<2x2xi32>}}
llvm.func @f(vector<2x2xi32>)

// -----

// expected-error @+1 {{expected '...' only last, and at most one result}}
llvm.func @f(..., i32)

// -----

// expected-error @+1 {{expected '...' to come last}}
"llvm.func"() <{sym_name = "f", function_type = !llvm.func<void (..., i32)>}> ({}) : () -> ()

// -----

// expected-error @+1 {{expected a name that is not empty and holds no NUL}}
llvm.func @""()

// -----

// expected-error @+1 {{expected a declaration to be external, got internal}}
llvm.func internal @f()

// -----

// expected-error @+1 {{expected at most one of always_inline and no_inline}}
llvm.func @f() attributes {always_inline, no_inline}

// -----

// expected-error @+1 {{expected a kernel with fixed parameters and no result, got !llvm.func<i32 ()>}}
llvm.func @f() -> i32 attributes {nvvm.kernel}

// -----

// expected-error @+1 {{expected one to three positive numbers in nvvm.maxntid, got array<i32: 0>}}
llvm.func @f() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 0>}

// -----

// expected-error @+1 {{expected one to three positive numbers in nvvm.maxntid, got array<i32: 32, 0>}}
llvm.func @f() attributes {nvvm.kernel, nvvm.maxntid = array<i32: 32, 0>}

// -----

// expected-error @+1 {{expected an array of integers, got 4 : i64}}
llvm.func @f() attributes {nvvm.kernel, nvvm.maxntid = 4}

// -----

// expected-error @+1 {{expected an integer, got "two"}}
llvm.func @f() attributes {nvvm.kernel, nvvm.minctasm = "two"}

// -----

// expected-error @+1 {{expected a string or a pair of strings in passthrough, got 1 : i64}}
llvm.func @f() attributes {passthrough = [1]}

// -----

// expected-error @+1 {{expected the code of a visibility, got 9}}
llvm.func @f() attributes {visibility_ = 9}

// -----

// expected-error @+1 {{expected an attribute that suits a parameter of type i32, got llvm.noalias}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error @+1 {{expected an attribute that suits a parameter of type !llvm.ptr, got llvm.dereferenceable = 0 : i64}}
llvm.func @f(!llvm.ptr {llvm.dereferenceable = 0})

// -----

// expected-error @+1 {{expected an alignment that is a power of two up to 2^32, got 3}}
llvm.func @f(!llvm.ptr {llvm.align = 3})

// -----

// expected-error @+1 {{expected an attribute that suits a parameter of type !llvm.ptr, got llvm.byval = 3 : i64}}
llvm.func @f(!llvm.ptr {llvm.byval = 3})

// -----

// expected-error @+1 {{expected an attribute that suits a parameter of type i8, got llvm.range = #llvm.constant_range<i32,}}
llvm.func @f(i8 {llvm.range = #llvm.constant_range<i32, 0, 4>})

// -----

// expected-error @+1 {{expected two different i8 bounds, got 4 and 4}}
llvm.func @f(i8 {llvm.range = #llvm.constant_range<i8, 4, 4>})

// -----

// expected-error @+1 {{expected a known parameter attribute, got llvm.unheard_of}}
llvm.func @f(!llvm.ptr {llvm.unheard_of})

// -----

// expected-error @+1 {{expected an attribute that suits a result of type !llvm.ptr, got llvm.readonly}}
llvm.func @f() -> (!llvm.ptr {llvm.readonly})

// -----

// expected-error @+1 {{expected 1 entries in arg_attrs, got 2}}
llvm.func @f(i32) attributes {arg_attrs = [{}, {}]}

// -----

// expected-error @+1 {{expected entry block arguments of types (i32), got ()}}
"llvm.func"() <{sym_name = "f", function_type = !llvm.func<void (i32)>}> ({
  llvm.return
}) : () -> ()

// -----

// expected-error @+1 {{expected block arguments of LLVM types, got index}}
llvm.func @f() {
  llvm.return
^other(%index: index):
  llvm.return
}

// -----

// expected-error @+1 {{expected an LLVM type, got index}}
llvm.mlir.global @g() : index

// -----

// expected-error @+1 {{expected an address space below 2^24, got -1}}
llvm.mlir.global @g() {addr_space = -1 : i32} : i32

// -----

// expected-error @+1 {{expected a literal of type !llvm.array<2 x i8>, got "abc"}}
llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----

// expected-error @+1 {{expected a literal or one block without arguments as the initialiser}}
llvm.mlir.global @g(1 : i32) : i32 {
  %r = llvm.mlir.zero : i32
  llvm.return %r : i32
}

// -----

llvm.mlir.global @g() : i32 {
  // expected-error @+1 {{expected returned values of types (i32), got ()}}
  llvm.return
}

// -----

// expected-error @+1 {{expected to be inside an llvm.func or llvm.mlir.global}}
llvm.return

// -----

llvm.func @f() {
  // expected-error @+1 {{expected @missing to be a function or a global, got no such symbol}}
  %r = llvm.mlir.addressof @missing : !llvm.ptr
  llvm.return
}

// -----

llvm.mlir.global @g() {addr_space = 3 : i32} : i32
llvm.func @f() {
  // expected-error @+1 {{expected a result of type !llvm.ptr<3>, got !llvm.ptr}}
  %r = llvm.mlir.addressof @g : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a literal of type i8, got 300 : i32}}
  %r = llvm.mlir.constant(300 : i32) : i8
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a literal of type f32, got 1.000000e+00 : f64}}
  %r = llvm.mlir.constant(1.0 : f64) : f32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a literal of type vector<2xi32>, got dense<1> : vector<3xi32>}}
  %r = llvm.mlir.constant(dense<1> : vector<3xi32>) : vector<2xi32>
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected an LLVM type, got ui8}}
  %r = llvm.mlir.undef : ui8
  llvm.return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @+1 {{expected integers, got f32}}
  %r = llvm.add %f, %f : f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected floats, got i32}}
  %r = llvm.fadd %a, %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected one of none, nsw, nuw}}
  %r = llvm.add %a, %a overflow<exact> : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %b: i8) {
  // expected-error @+1 {{expected an operand of type i32, got i8}}
  %r = "llvm.add"(%a, %b) : (i32, i8) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected floats, got i32}}
  %r = llvm.fneg %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected an operand of type i8, got i32}}
  %r = "llvm.freeze"(%a) : (i32) -> i8
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected one of eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge}}
  %r = llvm.icmp "olt" %a, %a : i32
  llvm.return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @+1 {{expected integers or pointers, got f32}}
  %r = llvm.icmp "eq" %f, %f : f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected floats, got i32}}
  %r = llvm.fcmp "oeq" %a, %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected the code of a predicate, got 10}}
  %r = "llvm.icmp"(%a, %a) <{predicate = 10}> : (i32, i32) -> i1
  llvm.return
}

// -----

llvm.func @f(%a: i32, %b: i8) {
  // expected-error @+1 {{expected an operand of type i32, got i8}}
  %r = "llvm.icmp"(%a, %b) <{predicate = 0}> : (i32, i8) -> i1
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi32>) {
  // expected-error @+1 {{expected a result of type vector<2xi1>, got i1}}
  %r = "llvm.icmp"(%v, %v) <{predicate = 0}> : (vector<2xi32>, vector<2xi32>) -> i1
  llvm.return
}

// -----

llvm.func @f(%a: i32, %f: f32) {
  // expected-error @+1 {{expected a condition of type i1, got i32}}
  %r = llvm.select %a, %f, %f : i32, f32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %b: i8, %c: i1) {
  // expected-error @+1 {{expected an operand of type i32, got i8}}
  %r = "llvm.select"(%c, %a, %b) : (i1, i32, i8) -> i32
  llvm.return
}

// -----

llvm.func @f(%b: i8) {
  // expected-error @+1 {{expected a cast from an integer to an integer that is narrower, got i8 to i32}}
  %r = llvm.trunc %b : i8 to i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a cast from a float to a float that is wider, got i32 to f64}}
  %r = llvm.fpext %a : i32 to f64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected a cast from a pointer to a pointer in another address space, got !llvm.ptr to !llvm.ptr}}
  %r = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi32>) {
  // expected-error @+1 {{expected as many lanes on both sides, got vector<2xi32> to i64}}
  %r = llvm.zext %v : vector<2xi32> to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected numbers or vectors of one width, got !llvm.ptr to i64}}
  %r = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error @+1 {{expected a position inside !llvm.struct<(i32, f32)>, got 2}}
  %r = llvm.extractvalue %s[2] : !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error @+1 {{expected a position, got none}}
  %r = llvm.extractvalue %s[] : !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.struct<(i32, f32)>) {
  // expected-error @+1 {{expected a result of type i32, got f32}}
  %r = "llvm.extractvalue"(%s) <{position = array<i64: 0>}> : (!llvm.struct<(i32, f32)>) -> f32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %s: !llvm.struct<(i32, f32)>) {
  // expected-error @+1 {{expected a value of type f32, got i32}}
  %r = "llvm.insertvalue"(%s, %a) <{position = array<i64: 1>}> : (!llvm.struct<(i32, f32)>, i32) -> !llvm.struct<(i32, f32)>
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a vector, got i32}}
  %r = llvm.extractelement %a[%a : i32] : i32
  llvm.return
}

// -----

llvm.func @f(%f: f32, %v: vector<2xi32>) {
  // expected-error @+1 {{expected an integer index, got f32}}
  %r = llvm.extractelement %v[%f : f32] : vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%a: i32, %f: f32, %v: vector<2xi32>) {
  // expected-error @+1 {{expected an element of type i32, got f32}}
  %r = "llvm.insertelement"(%v, %f, %a) : (vector<2xi32>, f32, i32) -> vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%v: vector<2xi32>) {
  // expected-error @+1 {{expected lanes from -1 to 3, got [0, 4]}}
  %r = llvm.shufflevector %v, %v [0, 4] : vector<2xi32>
  llvm.return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @+1 {{expected an integer count, got f32}}
  %r = llvm.alloca %f x i8 : (f32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected an LLVM element type, got index}}
  %r = llvm.alloca %a x index : (i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a pointer, got i64}}
  %r = llvm.alloca %a x i8 : (i32) -> i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected a result of type !llvm.ptr, got !llvm.ptr<1>}}
  %r = llvm.getelementptr %p[0] : (!llvm.ptr) -> !llvm.ptr<1>, i8
  llvm.return
}

// -----

llvm.func @f(%f: f32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an integer index, got f32}}
  %r = llvm.getelementptr %p[%f] : (!llvm.ptr, f32) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected an aggregate to index into, got i8}}
  %r = llvm.getelementptr %p[0, 0] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected a constant index into !llvm.struct<(i32)>}}
  %r = llvm.getelementptr %p[0, %a] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i32)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected an integer that fits i32, got 4294967296}}
  %r = llvm.getelementptr %p[4294967296] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected 0 dynamic indices, got 1}}
  %r = "llvm.getelementptr"(%p, %a) <{elem_type = i8, rawConstantIndices = array<i32: 1>}> : (!llvm.ptr, i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a pointer, got i32}}
  %r = llvm.load %a : i32 -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected an alignment that is a power of two up to 2^32, got 0}}
  %r = llvm.load %p {alignment = 0} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected an ordering among unordered, monotonic, acquire, seq_cst, got release}}
  %r = llvm.load %p atomic release {alignment = 4} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected an alignment on an atomic access}}
  %r = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected a syncscope only on an atomic access}}
  %r = llvm.load %p {syncscope = "block"} : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an ordering among unordered, monotonic, release, seq_cst, got acquire}}
  llvm.store %a, %p atomic acquire {alignment = 4} : i32, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %x: i24) {
  // expected-error @+1 {{expected a pointer or a number of 8, 16, 32, 64 or 128 bits, got i24}}
  llvm.store %x, %p atomic release {alignment = 4} : i24, !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an ordering among monotonic, acquire, release, acq_rel, seq_cst, got unordered}}
  %r = llvm.atomicrmw add %p, %a unordered : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%f: f32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an integer for add, got f32}}
  %r = llvm.atomicrmw add %p, %f monotonic : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected floats for fadd, got i32}}
  %r = llvm.atomicrmw fadd %p, %a monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected a range of address spaces in llvm.noalias_addrspace, got array<i32: 6, 5>}}
  %r = llvm.atomicrmw add %p, %a monotonic {llvm.noalias_addrspace = array<i32: 6, 5>} : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%f: f32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an integer or a pointer, got f32}}
  %r = llvm.cmpxchg %p, %f, %f seq_cst seq_cst : !llvm.ptr, f32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an ordering among monotonic, acquire, seq_cst, got release}}
  %r = llvm.cmpxchg %p, %a, %a seq_cst release : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected an ordering among acquire, release, acq_rel, seq_cst, got monotonic}}
  llvm.fence monotonic
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected @missing to be an llvm.func, got no such symbol}}
  llvm.call @missing() : () -> ()
  llvm.return
}

// -----

llvm.func @g(i8)
llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected arguments of types (i8), got (i32)}}
  llvm.call @g(%a) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @g() -> i8
llvm.func @f() {
  // expected-error @+1 {{expected results of types (i8), got ()}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @g() attributes {nvvm.kernel}
llvm.func @f() {
  // expected-error @+1 {{expected a function that is not a kernel, got @g}}
  llvm.call @g() : () -> ()
  llvm.return
}

// -----

llvm.func @g(...)
llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected vararg(!llvm.func<void (...)>) on a call to @g}}
  llvm.call @g(%a) : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a pointer, got i32}}
  llvm.call %a() : i32, () -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a callee}}
  "llvm.call"() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // expected-error @+1 {{expected no operand bundles}}
  "llvm.call"(%p) <{op_bundle_sizes = array<i32: 1>}> : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a name that starts with 'llvm.', got "ctpop"}}
  llvm.call_intrinsic "ctpop"() : () -> ()
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected constraints for 1 outputs and 1 inputs, got "r"}}
  %r = llvm.inline_asm "", "r" %a : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected operand numbers below 1, got $7}}
  llvm.inline_asm "add.u32 $7, $$9;", "r" %a : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%f: f32) {
  // expected-error @+1 {{expected 3 operands, got 1}}
  %r = llvm.intr.fma(%f) : (f32) -> f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected floats, got i32}}
  %r = llvm.intr.sqrt(%a) : (i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %b: i8) {
  // expected-error @+1 {{expected operands of types (i32, i32), got (i32, i8)}}
  %r = llvm.intr.smax(%a, %b) : (i32, i8) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a result of type !llvm.struct<(i32, i1)>, got i32}}
  %r = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected a value of type i8, got i32}}
  "llvm.intr.memset"(%p, %a, %a) <{isVolatile = false}> : (!llvm.ptr, i32, i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%f: f32, %p: !llvm.ptr) {
  // expected-error @+1 {{expected an integer length, got f32}}
  "llvm.intr.memcpy"(%p, %p, %f) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, f32) -> ()
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a pointer, got i32}}
  llvm.intr.lifetime.start %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a condition of type i1, got i32}}
  llvm.intr.assume %a : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected branch operands of types (), got (i32)}}
  llvm.br ^next(%a : i32)
^next:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected #llvm.loop_unroll, got 4 : i64}}
  llvm.br ^next {loop_annotation = #llvm.loop_annotation<unroll = 4>}
^next:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a count below 2^31, got 4294967296}}
  llvm.br ^next {loop_annotation = #llvm.loop_annotation<unroll = <count = 4294967296>>}
^next:
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error @+1 {{expected 2 branch weights, got 1}}
  llvm.cond_br %c weights([1]), ^next, ^next
^next:
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a condition of type i1, got i32}}
  "llvm.cond_br"(%a)[^next, ^next] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error @+1 {{expected segment sizes that share out the operands, got [1, 0]}}
  "llvm.cond_br"(%c)[^next, ^next] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1) -> ()
^next:
  llvm.return
}

// -----

llvm.func @f(%w: i128) {
  // expected-error @+1 {{expected an integer of at most 64 bits, got i128}}
  llvm.switch %w : i128, ^next []
^next:
  llvm.return
}

// -----

llvm.func @f(%b: i8) {
  // expected-error @+1 {{expected a case value that fits i8, got 256}}
  llvm.switch %b : i8, ^next [256: ^next]
^next:
  llvm.return
}

// -----

llvm.func @f(%b: i8) {
  // expected-error @+1 {{expected 2 different case values, got [-1, -1]}}
  llvm.switch %b : i8, ^next [-1: ^next, 255: ^next]
^next:
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a result of type i64, got i32}}
  %r = nvvm.read.ptx.sreg.clock64 : i32
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a range of i32, got #llvm.constant_range<i64, 0, 4>}}
  %r = nvvm.read.ptx.sreg.tid.x range <i64, 0, 4> : i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected no operands, an id, or an id and a number of threads}}
  nvvm.barrier number_of_threads = %a
  llvm.return
}

// -----

llvm.func @f(%b: i8) {
  // expected-error @+1 {{expected a mask of type i32, got i8}}
  nvvm.bar.warp.sync %b : i8
  llvm.return
}

// -----

llvm.func @f(%a: i32, %b: i8) {
  // expected-error @+1 {{expected a value of type i32 or f32, got i8}}
  %r = nvvm.shfl.sync up %a, %b, %a, %a : i8 -> i8
  llvm.return
}

// -----

llvm.func @f(%a: i32, %f: f32) {
  // expected-error @+1 {{expected a result of type f32, got i32}}
  %r = nvvm.shfl.sync up %a, %f, %a, %a : f32 -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %c: i1) {
  // expected-error @+1 {{expected a result of type i1, got i32}}
  %r = nvvm.vote.sync any %a, %c -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %f: f32) {
  // expected-error @+1 {{expected a value of type i32 or i64, got f32}}
  %r = nvvm.match.sync any %a, %f : f32 -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected a result of type !llvm.struct<(i32, i1)>, got i32}}
  %r = nvvm.match.sync all %a, %a : i32 -> i32
  llvm.return
}

// -----

llvm.func @f(%a: i32, %f: f32) {
  // expected-error @+1 {{expected operands and a result of types (i32, i32, i32), got (f32, i32, f32)}}
  %r = nvvm.redux.sync add %f, %a : f32 -> f32
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected neither abs nor nan on a reduction of integers}}
  %r = nvvm.redux.sync add %a, %a {abs = true} : i32 -> i32
  llvm.return
}

// -----

// expected-error @below {{expected an integer type, got f32}}
llvm.func @f(i32 {llvm.range = #llvm.constant_range<f32, 0, 4>})

// -----

llvm.func @f(%c: i1) {
  // expected-error @below {{expected the sizes of 1 bundles, got []}}
  "llvm.intr.assume"(%c) <{op_bundle_sizes = array<i32>, op_bundle_tags = ["align"]}> : (i1) -> ()
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error @below {{expected the sizes of 1 bundles, got [-1]}}
  "llvm.intr.assume"(%c) <{op_bundle_sizes = array<i32: -1>, op_bundle_tags = ["align"]}> : (i1) -> ()
  llvm.return
}

// -----

llvm.func @f(%c: i1) {
  // expected-error @below {{expected 3 operands, got 1}}
  "llvm.intr.assume"(%c) <{op_bundle_sizes = array<i32: 2>, op_bundle_tags = ["align"]}> : (i1) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  nvvm.barrier0
  // expected-error @below {{expected to be the only op of an llvm.func}}
  "llvm.unread"() <{reason = "why", words = [], lines = [], definitions = []}> : () -> ()
}

// -----

// expected-error @below {{expected `sym_name` once, got it as a property and as an attribute}}
"llvm.mlir.global"() <{linkage = #llvm.linkage<external>, sym_name = "g", value = 1 : i32, global_type = i32}> ({
}) {sym_name} : () -> ()
