#loc0_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":2125:15 at "stored.rs":10:25))
#loc1_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":2125:9 at "stored.rs":10:25))
#loc2_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":2127:21 at "stored.rs":10:25))
#loc3_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":2126:19 at "stored.rs":10:25))
#loc4_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":2126:25 at "stored.rs":10:25))
#loc5_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":2126:31 at "stored.rs":10:25))
#loc6_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":1042:15 at "stored.rs":10:34))
#loc7_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":1042:9 at "stored.rs":10:34))
#loc8_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":1044:21 at "stored.rs":10:34))
#loc9_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":1043:18 at "stored.rs":10:34))
#loc10_line10 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/option.rs":1046:5 at "stored.rs":10:34))
#loc11_line5 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/bool.rs":66:12 at "stored.rs":5:18))
#loc12_line5 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/bool.rs":66:38 at "stored.rs":5:18))
#loc13_line5 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/bool.rs":67:5 at "stored.rs":5:18))
#loc14_line5 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/bool.rs":66:24 at "stored.rs":5:18))
#loc15_line5 = loc(callsite("stored.rs":5:27 at #loc14_line5))
#loc16_line5 = loc(callsite("stored.rs":5:26 at #loc14_line5))
#loc17_line5 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/bool.rs":66:19 at "stored.rs":5:18))
#loc18_line5 = loc(callsite("/rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/bool.rs":66:9 at "stored.rs":5:18))
builtin.module attributes {mir.version = 1 : i64, source.file = "stored.rs"} {
  mir.enum @"Option<&u32>" size 8 align 8 tag ui64 at 0 [None = 0, Some(!mir.ref<ui32> at 0) = 1 untagged]
  mir.enum @"Option<u32>" size 8 align 4 tag ui32 at 0 [None = 0, Some(ui32 at 4) = 1]
  mir.static private @stored_PRIMES_9d77a3a5 : !mir.array<ui32, 4> = dense<"0x02000000030000000500000007000000"> attributes {source_name = "stored::PRIMES"} loc("stored.rs":1:1)
  mir.func kernel @look_up(%index: ui64, %out: !mir.ref<mut ui32>) attributes {parameter_names = ["index", "out"], reference_param_validity = [#mir.reference_param_validity<argument = 1, nonnull, align = 4, dereferenceable = 4, noalias>]} {
    %0 = mir.call @stored_prime_79379542(%index) : (ui64) -> !mir.adt<@"Option<&u32>"> loc("stored.rs":10:12)
    %1 = mir.discriminant %0 : !mir.adt<@"Option<&u32>"> -> si64 loc(#loc0_line10)
    mir.switch %1 : si64 [0: ^bb1, 1: ^bb2, default: ^bb7] loc(#loc1_line10)
  ^bb1:
    %2 = mir.aggregate variant 0 () : () -> !mir.adt<@"Option<u32>"> loc(#loc2_line10)
    mir.br ^bb3(%2 : !mir.adt<@"Option<u32>">) loc(#loc2_line10)
  ^bb2:
    %3 = mir.extract variant 1 %0[0] : !mir.adt<@"Option<&u32>"> -> !mir.ref<ui32> loc(#loc3_line10)
    %4 = mir.load %3 : !mir.ref<ui32> loc(#loc3_line10)
    %5 = mir.aggregate variant 1 (%4) : (ui32) -> !mir.adt<@"Option<u32>"> loc(#loc4_line10)
    mir.br ^bb3(%5 : !mir.adt<@"Option<u32>">) loc(#loc5_line10)
  ^bb3(%6: !mir.adt<@"Option<u32>">):
    %7 = mir.discriminant %6 : !mir.adt<@"Option<u32>"> -> si64 loc(#loc6_line10)
    mir.switch %7 : si64 [0: ^bb4, 1: ^bb5, default: ^bb7] loc(#loc7_line10)
  ^bb4:
    %8 = mir.constant 1 : ui32 loc(#loc8_line10)
    mir.br ^bb6(%8 : ui32) loc(#loc8_line10)
  ^bb5:
    %9 = mir.extract variant 1 %6[0] : !mir.adt<@"Option<u32>"> -> ui32 loc(#loc9_line10)
    mir.br ^bb6(%9 : ui32) loc(#loc10_line10)
  ^bb6(%10: ui32):
    mir.store %10, %out : !mir.ref<mut ui32> loc("stored.rs":10:5)
    mir.return loc("stored.rs":11:2)
  ^bb7:
    mir.unreachable
  } loc("stored.rs":9:1)
  mir.func private @stored_prime_79379542(%index: ui64) -> !mir.adt<@"Option<&u32>"> attributes {source_name = "stored::prime", inline_intent = #mir.inline_intent<never>} {
    mir.switch %index : ui64 [9: ^bb1, default: ^bb2] loc(#loc11_line5)
  ^bb1:
    %0 = mir.aggregate variant 0 () : () -> !mir.adt<@"Option<&u32>"> loc(#loc12_line5)
    mir.br ^bb3(%0 : !mir.adt<@"Option<&u32>">) loc(#loc13_line5)
  ^bb2:
    %1 = mir.address_of @stored_PRIMES_9d77a3a5 : !mir.ref<!mir.array<ui32, 4>> loc(#loc15_line5)
    %2 = mir.constant 4 : ui64 loc(#loc15_line5)
    %3 = mir.cmp lt %index, %2 : ui64 loc(#loc15_line5)
    mir.assert %3, "index out of bounds" loc(#loc15_line5)
    %4 = mir.index %1[%index] : !mir.ref<!mir.array<ui32, 4>> -> !mir.ptr<ui32> loc(#loc16_line5)
    %5 = mir.borrow %4 : !mir.ptr<ui32> to !mir.ref<ui32> loc(#loc16_line5)
    %6 = mir.aggregate variant 1 (%5) : (!mir.ref<ui32>) -> !mir.adt<@"Option<&u32>"> loc(#loc17_line5)
    mir.br ^bb3(%6 : !mir.adt<@"Option<&u32>">) loc(#loc18_line5)
  ^bb3(%7: !mir.adt<@"Option<&u32>">):
    mir.return %7 : !mir.adt<@"Option<&u32>"> loc("stored.rs":6:2)
  } loc("stored.rs":4:1)
} loc("stored.rs":1:1)
