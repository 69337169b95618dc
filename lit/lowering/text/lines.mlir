// RUN: mir-opt %s -t llvm | filecheck %s

// CHECK-LABEL: @located(
// CHECK-SAME: !dbg ![[FUNCTION:[0-9]+]] {
llvm.func @located(%x: i32) {
  // An op with no line of the user's keeps the last one, which at first is the function's.
  // CHECK: freeze i32 %a0, !dbg ![[START:[0-9]+]]
  %0 = llvm.freeze %x : i32 loc("/src/k.rs":0:0)
  // CHECK-NEXT: !dbg ![[OWN:[0-9]+]]
  %1 = llvm.freeze %x : i32 loc("/src/k.rs":4:65535)
  // CHECK-NEXT: !dbg ![[OWN]]
  %2 = llvm.freeze %x : i32 loc("/src/k.rs":2147483648:1)
  // PTX has no escapes in a file's name, and a column has 16 bits.
  // CHECK-NEXT: !dbg ![[OTHER:[0-9]+]]
  %3 = llvm.freeze %x : i32 loc("/other/\22\C3\A9\09.rs":1:65536)
  llvm.br ^next(%x : i32) loc("/src/k.rs":4:65535)
  // CHECK: phi i32 [ %a0, %b0 ]{{$}}
^next(%y: i32):
  llvm.return loc("/src/k.rs":4:65535)
} loc("/src/k.rs":3:1)

// CHECK: @second() convergent nounwind !dbg
llvm.func @second() {
  llvm.return loc("/src/k.rs":4:65535)
} loc("/src/k.rs":9:1)

// CHECK: @unlocated() convergent nounwind {
// CHECK: ret void{{$}}
llvm.func @unlocated() {
  llvm.return loc("/src/k.rs":20:1)
} loc("/src/k.rs":0:0)

// CHECK: !llvm.dbg.cu = !{![[UNIT:[0-9]+]]}
// CHECK-NEXT: !llvm.module.flags = !{![[FLAG:[0-9]+]]}
// CHECK-NEXT: ![[FILE:[0-9]+]] = !DIFile(filename: "k.rs", directory: "/src")
// CHECK-NEXT: ![[UNIT]] = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: ![[FILE]],
// CHECK-NEXT: ![[FLAG]] = !{i32 1, !"Debug Info Version", i32 3}
// CHECK: ![[FUNCTION]] = distinct !DISubprogram(name: "located", scope: ![[FILE]], file: ![[FILE]], line: 3,
// CHECK-NEXT: ![[START]] = !DILocation(line: 3, column: 1, scope: ![[FUNCTION]])
// CHECK-NEXT: ![[OWN]] = !DILocation(line: 4, column: 65535, scope: ![[FUNCTION]])
// CHECK-NEXT: ![[ODD:[0-9]+]] = !DIFile(filename: "???.rs", directory: "/other")
// CHECK-NEXT: ![[BLOCK:[0-9]+]] = !DILexicalBlockFile(scope: ![[FUNCTION]], file: ![[ODD]], discriminator: 0)
// CHECK-NEXT: ![[OTHER]] = !DILocation(line: 1, column: 0, scope: ![[BLOCK]])
// CHECK-NEXT: ![[SECOND:[0-9]+]] = distinct !DISubprogram(name: "second",
// CHECK: !DILocation(line: 4, column: 65535, scope: ![[SECOND]])
