// This file is written as it prints, so both forms must lead back to its own text.
// RUN: grep -v -e '^//' -e '^$' %s > %t.expected
// RUN: mir-opt %s | grep -v '^$' | diff %t.expected -
// RUN: mir-opt %s --mlir-print-op-generic | mir-opt - | grep -v '^$' | diff %t.expected -

builtin.module {
  llvm.mlir.global private unnamed_addr constant @text("hi\00") : !llvm.array<3 x i8>
  llvm.mlir.global external @dynamic() {addr_space = 3 : i32, alignment = 16 : i64} : !llvm.array<0 x i8>
  llvm.mlir.global internal @tile() {addr_space = 3 : i32} : !llvm.array<4 x array<2 x f32>>
  llvm.mlir.global weak_odr hidden @table(dense<[[1, 2], [3, 4]]> : tensor<2x2xi16>) {addr_space = 4 : i32, externally_initialized} : !llvm.array<2 x array<2 x i16>>
  llvm.mlir.global internal @half(5.000000e-01 : f64) {addr_space = 1 : i32} : f64
  llvm.mlir.global internal constant @pointers() {alignment = 8 : i64} : !llvm.struct<packed (ptr, array<2 x i8>, ptr)> {
    %half = llvm.mlir.addressof @half : !llvm.ptr<1>
    %generic = llvm.addrspacecast %half : !llvm.ptr<1> to !llvm.ptr
    %inside = llvm.getelementptr %generic[1] : (!llvm.ptr) -> !llvm.ptr, i32
    %function = llvm.mlir.addressof @helper : !llvm.ptr
    %empty = llvm.mlir.zero : !llvm.struct<packed (ptr, array<2 x i8>, ptr)>
    %some = llvm.insertvalue %inside, %empty[0] : !llvm.struct<packed (ptr, array<2 x i8>, ptr)>
    %all = llvm.insertvalue %function, %some[2] : !llvm.struct<packed (ptr, array<2 x i8>, ptr)>
    llvm.return %all : !llvm.struct<packed (ptr, array<2 x i8>, ptr)>
  }
  llvm.func @variadic(!llvm.ptr {llvm.nonnull}, ...) -> i32
  llvm.func internal @helper(%pair: !llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.struct<"pair", (i32, f32)>}, %x: i8 {llvm.signext}) -> (i8 {llvm.noundef}) attributes {convergent, no_inline, passthrough = ["cold", ["key", "value"]]} {
    llvm.return %x : i8
  }
  llvm.func @constants() {
    %int = llvm.mlir.constant(-170141183460469231731687303715884105728 : i128) : i128
    %zero = llvm.mlir.constant(0 : i32) : i32
    %flag = llvm.mlir.constant(true) : i1
    %nan = llvm.mlir.constant(0x7FC00123 : f32) : f32
    %lanes = llvm.mlir.constant(dense<[1.000000e+00, 2.000000e+00]> : vector<2xf16>) : vector<2xf16>
    %undef = llvm.mlir.undef : i32
    %poison = llvm.mlir.poison : vector<2xi32>
    %null = llvm.mlir.zero : !llvm.ptr<3>
    llvm.return
  }
  llvm.func @arithmetic(%a: i32, %f: f32, %p: !llvm.ptr) {
    %add = llvm.add %a, %a overflow<nsw, nuw> : i32
    %sub = llvm.sub %a, %a overflow<nuw> : i32
    %mul = llvm.mul %a, %a : i32
    %shl = llvm.shl %a, %a overflow<nsw> : i32
    %udiv = llvm.udiv exact %a, %a : i32
    %sdiv = llvm.sdiv %a, %a : i32
    %urem = llvm.urem %a, %a : i32
    %srem = llvm.srem %a, %a : i32
    %lshr = llvm.lshr exact %a, %a : i32
    %ashr = llvm.ashr %a, %a : i32
    %and = llvm.and %a, %a : i32
    %or = llvm.or disjoint %a, %a : i32
    %xor = llvm.xor %a, %a : i32
    %fadd = llvm.fadd %f, %f {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
    %fsub = llvm.fsub %f, %f : f32
    %fmul = llvm.fmul %f, %f {fastmathFlags = #llvm.fastmath<fast>} : f32
    %fdiv = llvm.fdiv %f, %f : f32
    %frem = llvm.frem %f, %f : f32
    %fneg = llvm.fneg %f : f32
    %freeze = llvm.freeze %a : i32
    %icmp = llvm.icmp "ult" %p, %p : !llvm.ptr
    %fcmp = llvm.fcmp "une" %f, %f : f32
    %select = llvm.select %icmp, %f, %f : i1, f32
    llvm.return
  }
  llvm.func @casts(%a: i32, %f: f32, %p: !llvm.ptr) {
    %trunc = llvm.trunc %a overflow<nuw> : i32 to i8
    %zext = llvm.zext nneg %a : i32 to i64
    %sext = llvm.sext %a : i32 to i64
    %fptrunc = llvm.fptrunc %f : f32 to f16
    %fpext = llvm.fpext %f : f32 to f64
    %fptoui = llvm.fptoui %f : f32 to i8
    %fptosi = llvm.fptosi %f : f32 to i64
    %uitofp = llvm.uitofp %a : i32 to f64
    %sitofp = llvm.sitofp %a : i32 to f32
    %ptrtoint = llvm.ptrtoint %p : !llvm.ptr to i64
    %inttoptr = llvm.inttoptr %a : i32 to !llvm.ptr<3>
    %space = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
    %bits = llvm.bitcast %f : f32 to vector<2xi16>
    llvm.return
  }
  llvm.func @aggregates(%s: !llvm.struct<(i32, array<2 x f32>)>, %v: vector<2xf32>, %i: i32) {
    %member = llvm.extractvalue %s[1, 0] : !llvm.struct<(i32, array<2 x f32>)>
    %changed = llvm.insertvalue %i, %s[0] : !llvm.struct<(i32, array<2 x f32>)>
    %lane = llvm.extractelement %v[%i : i32] : vector<2xf32>
    %other = llvm.insertelement %member, %v[%i : i32] : vector<2xf32>
    %mixed = llvm.shufflevector %v, %other [0, 3, -1] : vector<2xf32>
    llvm.return
  }
  llvm.func @memory(%p: !llvm.ptr, %i: i32, %byte: i8) {
    %slot = llvm.alloca %i x !llvm.array<4 x i8> {alignment = 4 : i64} : (i32) -> !llvm.ptr
    %field = llvm.getelementptr inbounds|nuw %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, f32)>
    %plain = llvm.load %p invariant {nontemporal} : !llvm.ptr -> i32
    %atomic = llvm.load volatile %p atomic syncscope("block") acquire {alignment = 4 : i64} : !llvm.ptr -> i32
    llvm.store %i, %p : i32, !llvm.ptr
    llvm.store volatile %i, %p atomic seq_cst {alignment = 4 : i64} : i32, !llvm.ptr
    %old = llvm.atomicrmw volatile _and %p, %i syncscope("device") monotonic {llvm.noalias_addrspace = array<i32: 5, 6>} : !llvm.ptr, i32
    %pair = llvm.cmpxchg weak %p, %i, %old acq_rel acquire {alignment = 4 : i64} : !llvm.ptr, i32
    llvm.fence syncscope("cluster") release
    llvm.intr.lifetime.start %slot : !llvm.ptr
    "llvm.intr.memcpy"(%slot, %p, %i) <{arg_attrs = [{llvm.align = 4 : i64}, {}, {}], isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    "llvm.intr.memmove"(%p, %p, %i) <{isVolatile = true}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
    "llvm.intr.memset"(%p, %byte, %i) <{isVolatile = false}> : (!llvm.ptr, i8, i32) -> ()
    llvm.intr.lifetime.end %slot : !llvm.ptr
    llvm.return
  }
  llvm.func @calls(%p: !llvm.ptr, %byte: i8, %i: i32) {
    %direct = llvm.call @helper(%p, %byte) {convergent} : (!llvm.ptr {llvm.align = 8 : i64, llvm.byval = !llvm.struct<"pair", (i32, f32)>}, i8 {llvm.signext}) -> (i8 {llvm.noundef})
    llvm.call %p(%i) : !llvm.ptr, (i32) -> ()
    %many = llvm.call @variadic(%p, %i) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
    %bits = llvm.call_intrinsic "llvm.ctpop"(%i) : (i32) -> i32
    %pure = llvm.inline_asm "brev.b32 $0, $1;", "=r,r" %i : (i32) -> i32
    llvm.inline_asm has_side_effects asm_dialect = att "membar.gl;", "~{memory}" : () -> ()
    llvm.return
  }
  llvm.func @control(%c: i1, %i: i32) attributes {always_inline} {
    llvm.intr.assume %c : i1
    llvm.br ^loop(%i : i32)
  ^loop(%n: i32):
    llvm.cond_br %c weights([1, 20]), ^loop(%n : i32), ^choose {loop_annotation = #llvm.loop_annotation<unroll = <count = 4 : i32>>}
  ^choose:
    llvm.switch %n : i32, ^fail [
      -1: ^done(%i : i32),
      7: ^done(%n : i32)
    ]
  ^done(%result: i32):
    llvm.return
  ^fail:
    llvm.intr.trap
    llvm.unreachable
  }
  llvm.func @intrinsics(%a: i32, %f: f32) {
    %fabs = llvm.intr.fabs(%f) : (f32) -> f32
    %sqrt = llvm.intr.sqrt(%f) : (f32) -> f32
    %floor = llvm.intr.floor(%f) : (f32) -> f32
    %ceil = llvm.intr.ceil(%f) : (f32) -> f32
    %trunc = llvm.intr.trunc(%f) : (f32) -> f32
    %round = llvm.intr.round(%f) : (f32) -> f32
    %roundeven = llvm.intr.roundeven(%f) : (f32) -> f32
    %rint = llvm.intr.rint(%f) : (f32) -> f32
    %nearbyint = llvm.intr.nearbyint(%f) : (f32) -> f32
    %sin = llvm.intr.sin(%f) : (f32) -> f32
    %cos = llvm.intr.cos(%f) : (f32) -> f32
    %exp = llvm.intr.exp(%f) : (f32) -> f32
    %exp2 = llvm.intr.exp2(%f) : (f32) -> f32
    %log = llvm.intr.log(%f) : (f32) -> f32
    %log2 = llvm.intr.log2(%f) : (f32) -> f32
    %log10 = llvm.intr.log10(%f) : (f32) -> f32
    %copysign = llvm.intr.copysign(%f, %f) : (f32, f32) -> f32
    %minnum = llvm.intr.minnum(%f, %f) : (f32, f32) -> f32
    %maxnum = llvm.intr.maxnum(%f, %f) : (f32, f32) -> f32
    %minimum = llvm.intr.minimum(%f, %f) : (f32, f32) -> f32
    %maximum = llvm.intr.maximum(%f, %f) : (f32, f32) -> f32
    %pow = llvm.intr.pow(%f, %f) : (f32, f32) -> f32
    %fma = llvm.intr.fma(%f, %f, %f) : (f32, f32, f32) -> f32
    %fmuladd = llvm.intr.fmuladd(%f, %f, %f) : (f32, f32, f32) -> f32
    %ctpop = llvm.intr.ctpop(%a) : (i32) -> i32
    %bswap = llvm.intr.bswap(%a) : (i32) -> i32
    %bitreverse = llvm.intr.bitreverse(%a) : (i32) -> i32
    %smin = llvm.intr.smin(%a, %a) : (i32, i32) -> i32
    %smax = llvm.intr.smax(%a, %a) : (i32, i32) -> i32
    %umin = llvm.intr.umin(%a, %a) : (i32, i32) -> i32
    %umax = llvm.intr.umax(%a, %a) : (i32, i32) -> i32
    %sadd_sat = llvm.intr.sadd.sat(%a, %a) : (i32, i32) -> i32
    %uadd_sat = llvm.intr.uadd.sat(%a, %a) : (i32, i32) -> i32
    %ssub_sat = llvm.intr.ssub.sat(%a, %a) : (i32, i32) -> i32
    %usub_sat = llvm.intr.usub.sat(%a, %a) : (i32, i32) -> i32
    %fshl = llvm.intr.fshl(%a, %a, %a) : (i32, i32, i32) -> i32
    %fshr = llvm.intr.fshr(%a, %a, %a) : (i32, i32, i32) -> i32
    %sadd_with_overflow = "llvm.intr.sadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %ssub_with_overflow = "llvm.intr.ssub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %smul_with_overflow = "llvm.intr.smul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %uadd_with_overflow = "llvm.intr.uadd.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %usub_with_overflow = "llvm.intr.usub.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %umul_with_overflow = "llvm.intr.umul.with.overflow"(%a, %a) : (i32, i32) -> !llvm.struct<(i32, i1)>
    %ctlz = "llvm.intr.ctlz"(%a) <{is_zero_poison = false}> : (i32) -> i32
    %cttz = "llvm.intr.cttz"(%a) <{is_zero_poison = false}> : (i32) -> i32
    %abs = "llvm.intr.abs"(%a) <{is_int_min_poison = false}> : (i32) -> i32
    llvm.return
  }
  llvm.func @kernel(%p: !llvm.ptr {llvm.dereferenceable = 4 : i64, llvm.noalias, llvm.readonly}, %a: i32, %c: i1) attributes {nvvm.cluster_dim = array<i32: 2, 1, 1>, nvvm.kernel, nvvm.maxntid = array<i32: 128, 2>, nvvm.minctasm = 2 : i32} {
    nvvm.barrier0
    nvvm.barrier
    nvvm.barrier id = %a number_of_threads = %a
    nvvm.bar.warp.sync %a : i32
    %shuffled = nvvm.shfl.sync down %a, %a, %a, %a : i32 -> i32
    %checked = nvvm.shfl.sync bfly %a, %a, %a, %a {return_value_and_is_valid} : i32 -> !llvm.struct<(i32, i1)>
    %ballot = nvvm.vote.sync ballot %a, %c -> i32
    %peers = nvvm.match.sync all %a, %a : i32 -> !llvm.struct<(i32, i1)>
    %sum = nvvm.redux.sync umax %a, %a : i32 -> i32
    %bounded = nvvm.read.ptx.sreg.tid.x range <i32, 0, 128> : i32
    %tid_x = nvvm.read.ptx.sreg.tid.x : i32
    %tid_y = nvvm.read.ptx.sreg.tid.y : i32
    %tid_z = nvvm.read.ptx.sreg.tid.z : i32
    %ntid_x = nvvm.read.ptx.sreg.ntid.x : i32
    %ntid_y = nvvm.read.ptx.sreg.ntid.y : i32
    %ntid_z = nvvm.read.ptx.sreg.ntid.z : i32
    %ctaid_x = nvvm.read.ptx.sreg.ctaid.x : i32
    %ctaid_y = nvvm.read.ptx.sreg.ctaid.y : i32
    %ctaid_z = nvvm.read.ptx.sreg.ctaid.z : i32
    %nctaid_x = nvvm.read.ptx.sreg.nctaid.x : i32
    %nctaid_y = nvvm.read.ptx.sreg.nctaid.y : i32
    %nctaid_z = nvvm.read.ptx.sreg.nctaid.z : i32
    %clusterid_x = nvvm.read.ptx.sreg.clusterid.x : i32
    %clusterid_y = nvvm.read.ptx.sreg.clusterid.y : i32
    %clusterid_z = nvvm.read.ptx.sreg.clusterid.z : i32
    %nclusterid_x = nvvm.read.ptx.sreg.nclusterid.x : i32
    %nclusterid_y = nvvm.read.ptx.sreg.nclusterid.y : i32
    %nclusterid_z = nvvm.read.ptx.sreg.nclusterid.z : i32
    %cluster_ctaid_x = nvvm.read.ptx.sreg.cluster.ctaid.x : i32
    %cluster_ctaid_y = nvvm.read.ptx.sreg.cluster.ctaid.y : i32
    %cluster_ctaid_z = nvvm.read.ptx.sreg.cluster.ctaid.z : i32
    %cluster_nctaid_x = nvvm.read.ptx.sreg.cluster.nctaid.x : i32
    %cluster_nctaid_y = nvvm.read.ptx.sreg.cluster.nctaid.y : i32
    %cluster_nctaid_z = nvvm.read.ptx.sreg.cluster.nctaid.z : i32
    %lanemask_eq = nvvm.read.ptx.sreg.lanemask.eq : i32
    %lanemask_lt = nvvm.read.ptx.sreg.lanemask.lt : i32
    %lanemask_le = nvvm.read.ptx.sreg.lanemask.le : i32
    %lanemask_gt = nvvm.read.ptx.sreg.lanemask.gt : i32
    %lanemask_ge = nvvm.read.ptx.sreg.lanemask.ge : i32
    %cluster_ctarank = nvvm.read.ptx.sreg.cluster.ctarank : i32
    %cluster_nctarank = nvvm.read.ptx.sreg.cluster.nctarank : i32
    %laneid = nvvm.read.ptx.sreg.laneid : i32
    %warpsize = nvvm.read.ptx.sreg.warpsize : i32
    %warpid = nvvm.read.ptx.sreg.warpid : i32
    %nwarpid = nvvm.read.ptx.sreg.nwarpid : i32
    %smid = nvvm.read.ptx.sreg.smid : i32
    %nsmid = nvvm.read.ptx.sreg.nsmid : i32
    %gridid = nvvm.read.ptx.sreg.gridid : i32
    %clock = nvvm.read.ptx.sreg.clock : i32
    %clock64 = nvvm.read.ptx.sreg.clock64 : i64
    %globaltimer = nvvm.read.ptx.sreg.globaltimer : i64
    nvvm.exit
    llvm.return
  }
}
