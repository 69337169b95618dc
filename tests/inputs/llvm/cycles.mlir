// @self points to itself; @ping and @pong to each other. The kernel counts the identities that hold.
llvm.mlir.global internal constant @self() {addr_space = 1 : i32} : !llvm.ptr {
  %self = llvm.mlir.addressof @self : !llvm.ptr<1>
  %p = llvm.addrspacecast %self : !llvm.ptr<1> to !llvm.ptr
  llvm.return %p : !llvm.ptr
}

llvm.mlir.global private unnamed_addr constant @ping() {alignment = 8 : i64} : !llvm.ptr {
  %pong = llvm.mlir.addressof @pong : !llvm.ptr
  %p = llvm.getelementptr %pong[8] : (!llvm.ptr) -> !llvm.ptr, i8
  llvm.return %p : !llvm.ptr
}

!pong = !llvm.struct<packed (i64, ptr, i8)>
llvm.mlir.global internal constant @pong() {alignment = 8 : i64} : !pong {
  %zero = llvm.mlir.zero : !pong
  %ping = llvm.mlir.addressof @ping : !llvm.ptr
  %value = llvm.insertvalue %ping, %zero[1] : !pong
  llvm.return %value : !pong
}

llvm.func @k(%out: !llvm.ptr) attributes {nvvm.kernel} {
  %global = llvm.mlir.addressof @self : !llvm.ptr<1>
  %self = llvm.addrspacecast %global : !llvm.ptr<1> to !llvm.ptr
  %again = llvm.load %self : !llvm.ptr -> !llvm.ptr
  %first = llvm.icmp "eq" %self, %again : !llvm.ptr
  %ping = llvm.mlir.addressof @ping : !llvm.ptr
  %in_pong = llvm.load %ping : !llvm.ptr -> !llvm.ptr
  %back = llvm.load %in_pong : !llvm.ptr -> !llvm.ptr
  %second = llvm.icmp "eq" %ping, %back : !llvm.ptr
  %a = llvm.zext %first : i1 to i32
  %b = llvm.zext %second : i1 to i32
  %count = llvm.add %a, %b : i32
  llvm.store %count, %out : i32, !llvm.ptr
  llvm.return
}
