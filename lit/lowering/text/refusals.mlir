// RUN: mir-opt %s -t llvm --split-input-file --verify-diagnostics

llvm.func @f()
// expected-error @+1 {{expected llvm.func or llvm.mlir.global, got 'builtin.module'}}
builtin.module {}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected an op of the llvm or nvvm dialect, got 'builtin.unrealized_conversion_cast'}}
  %r = builtin.unrealized_conversion_cast %a : i32 to i8
  llvm.return
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{the attribute 'access_groups' is not supported on 'llvm.add'}}
  %r = llvm.add %a, %a {access_groups = []} : i32
  llvm.return
}

// -----

// expected-error @+1 {{the attribute 'nvvm.blocksareclusters' is not supported on 'llvm.func'}}
llvm.func @f() attributes {nvvm.blocksareclusters}

// -----

// expected-error @+1 {{the parameter attribute 'nvvm.grid_constant' is not supported}}
llvm.func @f(!llvm.ptr {nvvm.grid_constant})

// -----

// expected-error @+1 {{expected a name that PTX allows (ASCII letters, digits, _ and $), got 'two words'}}
llvm.func @"two words"()

// -----

// expected-error @+1 {{PTX reserves the name 'WARP_SZ'}}
llvm.func @WARP_SZ()

// -----

// expected-error @+1 {{names that start with 'llvm.' are reserved for intrinsics}}
llvm.func @llvm.mine() {
  llvm.return
}

// -----

// expected-error @+1 {{shared memory cannot have an initial value}}
llvm.mlir.global @g(1 : i32) {addr_space = 3 : i32} : i32

// -----

// expected-error @+1 {{expected a global in address space 0, 1, 3 or 4, got 5}}
llvm.mlir.global @g() {addr_space = 5 : i32} : i32

// -----

// expected-error @+1 {{'llvm.udiv' cannot initialise a global}}
llvm.mlir.global @g() : i32 {
  %a = llvm.mlir.zero : i32
  %b = llvm.udiv %a, %a : i32
  llvm.return %b : i32
}

// -----

// expected-error @+1 {{expected the initialiser to return a value}}
llvm.mlir.global @g() : i32 {
  llvm.unreachable
}

// -----

// expected-error @+1 {{an initialiser can only insert into undef, poison or zero}}
llvm.mlir.global @g() : !llvm.array<2 x i8> {
  %a = llvm.mlir.zero : i8
  %b = llvm.mlir.constant("ab") : !llvm.array<2 x i8>
  %c = llvm.insertvalue %a, %b[0] : !llvm.array<2 x i8>
  llvm.return %c : !llvm.array<2 x i8>
}

// -----

llvm.func @f(%a: i32) {
  // expected-error @+1 {{expected PTX's constraints (b, c, h, r, l, q, f, d, n), got "Z"}}
  llvm.inline_asm "", "Z" %a : (i32) -> ()
  llvm.return
}

// -----

llvm.func @f() {
  // expected-error @+1 {{expected a syncscope among singlethread, block, cluster, device, got "agent"}}
  llvm.fence syncscope("agent") acquire
  llvm.return
}

// -----

// expected-error @+1 {{the attribute 'llvm.module_asm' is not supported on a module}}
builtin.module attributes {llvm.module_asm = [".global .u32 x;"]} {
  llvm.func @f()
}

// -----

// expected-error @+1 {{expected an address space that NVPTX has, got 9}}
llvm.func @unknown_space(%p: !llvm.ptr<9>) {
  llvm.return
}

// -----

// expected-error @below {{a constant can only insert into known lanes of undef, poison or zero}}
llvm.mlir.global @g() : vector<2xi32> {
  %one = llvm.mlir.constant(1 : i32) : i32
  %lanes = llvm.mlir.constant(dense<[1, 2]> : vector<2xi32>) : vector<2xi32>
  %changed = llvm.insertelement %one, %lanes[%one : i32] : vector<2xi32>
  llvm.return %changed : vector<2xi32>
}

// -----

// expected-error @below {{an initialiser can only insert into 16777216 elements}}
llvm.mlir.global @g() : !llvm.array<16777217 x i8> {
  %one = llvm.mlir.constant(1 : i8) : i8
  %zeros = llvm.mlir.zero : !llvm.array<16777217 x i8>
  %changed = llvm.insertvalue %one, %zeros[0] : !llvm.array<16777217 x i8>
  llvm.return %changed : !llvm.array<16777217 x i8>
}

// -----

// expected-error @below {{the attribute 'misspelt' is not supported on 'llvm.mlir.global'}}
llvm.mlir.global @g(1 : i32) {misspelt} : i32

// -----

// expected-error @below {{the parameter attribute 'noalias' is not supported}}
llvm.func @f(!llvm.ptr {noalias})

// -----

llvm.func @f() {
  // expected-error @below {{expected a dictionary in llvm.metadata}}
  llvm.return {llvm.metadata = []}
}

// -----

llvm.func @f() {
  // expected-error @below {{the metadata 'mmra' is not supported}}
  llvm.return {llvm.metadata = {mmra = []}}
}

// -----

llvm.func @f() {
  // expected-error @below {{expected a metadata node, got i32}}
  llvm.return {llvm.metadata = {noalias = [i32]}}
}
