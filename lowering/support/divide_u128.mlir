// The quotient of unsigned 128-bit integers. LLVM has none for NVPTX.
mir.func private @__xmir_divide_u128(%dividend: ui128, %divisor: ui128) -> ui128 {
  %zero = mir.constant 0 : ui128
  %one = mir.constant 1 : ui32
  %word = mir.constant 64 : ui32
  %smaller = mir.cmp lt %dividend, %divisor : ui128
  mir.cond_br %smaller, ^done(%zero : ui128), ^measure
^measure:
  %high = mir.shr %dividend, %word : ui128, ui32
  %fits = mir.cmp eq %high, %zero : ui128
  mir.cond_br %fits, ^narrow, ^align
^narrow:
  %a = mir.int_cast %dividend : ui128 to ui64
  %b = mir.int_cast %divisor : ui128 to ui64
  %short = mir.div %a, %b : ui64
  %widened = mir.int_cast %short : ui64 to ui128
  mir.br ^done(%widened : ui128)
^align:
  %divisor_zeros = mir.intrinsic "ctlz"(%divisor) : (ui128) -> ui32
  %dividend_zeros = mir.intrinsic "ctlz"(%dividend) : (ui128) -> ui32
  %gap = mir.sub %divisor_zeros, %dividend_zeros : ui32
  %aligned = mir.shl %divisor, %gap : ui128, ui32
  mir.br ^digit(%dividend, %aligned, %zero, %gap : ui128, ui128, ui128, ui32)
^digit(%rest: ui128, %trial: ui128, %quotient: ui128, %left: ui32):
  %goes = mir.cmp ge %rest, %trial : ui128
  %taken = mir.select %goes, %trial, %zero : ui128
  %next_rest = mir.sub %rest, %taken : ui128
  %next_trial = mir.shr %trial, %one : ui128, ui32
  %doubled = mir.shl %quotient, %one : ui128, ui32
  %bit = mir.int_cast %goes : i1 to ui128
  %next = mir.or %doubled, %bit : ui128
  %next_left, %finished = mir.sub_overflow %left, %one : ui32
  mir.cond_br %finished, ^done(%next : ui128), ^again
^again:
  mir.br ^digit(%next_rest, %next_trial, %next, %next_left : ui128, ui128, ui128, ui32) unroll 1
^done(%result: ui128):
  mir.return %result : ui128
}
