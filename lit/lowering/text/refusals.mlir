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
