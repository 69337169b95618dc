// The exact remainder, by long division of the significands. NVPTX's `frem` divides and multiplies back, which rounds.
mir.func private @__xmir_remainder_f64(%x: f64, %y: f64) -> f64 {
  %zero = mir.constant 0 : ui64
  %one = mir.constant 1 : ui64
  %spare_bits = mir.constant 11 : ui64
  %fraction_bits = mir.constant 52 : ui64
  %magnitude_mask = mir.constant 0x7FFFFFFFFFFFFFFF : ui64
  %infinity = mir.constant 0x7FF0000000000000 : ui64
  %x_bits = mir.transmute %x : f64 to ui64
  %y_bits = mir.transmute %y : f64 to ui64
  %a = mir.and %x_bits, %magnitude_mask : ui64
  %b = mir.and %y_bits, %magnitude_mask : ui64
  %x_not_finite = mir.cmp ge %a, %infinity : ui64
  %b_less_one = mir.sub %b, %one : ui64
  %y_zero_or_nan = mir.cmp ge %b_less_one, %infinity : ui64
  %invalid = mir.or %x_not_finite, %y_zero_or_nan : i1
  %nan = mir.constant 0x7FF8000000000000 : f64
  mir.cond_br %invalid, ^done(%nan : f64), ^compare
^compare:
  %smaller = mir.cmp lt %a, %b : ui64
  mir.cond_br %smaller, ^done(%x : f64), ^split
^split:
  // Each magnitude is a significand times 2^(scale - 1074). A subnormal's scale is 0.
  %a_exponent = mir.shr %a, %fraction_bits : ui64, ui64
  %b_exponent = mir.shr %b, %fraction_bits : ui64, ui64
  %a_scale = mir.intrinsic "saturating_sub"(%a_exponent, %one) : (ui64, ui64) -> ui64
  %b_scale = mir.intrinsic "saturating_sub"(%b_exponent, %one) : (ui64, ui64) -> ui64
  %a_field = mir.shl %a_scale, %fraction_bits : ui64, ui64
  %b_field = mir.shl %b_scale, %fraction_bits : ui64, ui64
  %dividend = mir.sub %a, %a_field : ui64
  %divisor = mir.sub %b, %b_field : ui64
  %gap = mir.sub %a_scale, %b_scale : ui64
  mir.br ^digits(%dividend, %gap : ui64, ui64)
^digits(%rest: ui64, %left: ui64):
  %is_last = mir.cmp le %left, %spare_bits : ui64
  %step = mir.select %is_last, %left, %spare_bits : ui64
  %shifted = mir.shl %rest, %step : ui64, ui64
  %reduced = mir.rem %shifted, %divisor : ui64
  %still_left = mir.sub %left, %step : ui64
  mir.cond_br %is_last, ^join, ^again
^again:
  mir.br ^digits(%reduced, %still_left : ui64, ui64) unroll 1
^join:
  // Raise the leading bit to the implicit one's place, as far as the scale allows.
  %narrow_zeros = mir.intrinsic "ctlz"(%reduced) : (ui64) -> ui32
  %zeros = mir.int_cast %narrow_zeros : ui32 to ui64
  %wanted = mir.sub %zeros, %spare_bits : ui64
  %is_subnormal = mir.cmp gt %wanted, %b_scale : ui64
  %raise = mir.select %is_subnormal, %b_scale, %wanted : ui64
  %significand = mir.shl %reduced, %raise : ui64, ui64
  %scale = mir.sub %b_scale, %raise : ui64
  %field = mir.shl %scale, %fraction_bits : ui64, ui64
  %joined = mir.add %field, %significand : ui64
  %is_zero = mir.cmp eq %reduced, %zero : ui64
  %magnitude = mir.select %is_zero, %zero, %joined : ui64
  %sign = mir.xor %x_bits, %a : ui64
  %bits = mir.or %magnitude, %sign : ui64
  %remainder = mir.transmute %bits : ui64 to f64
  mir.br ^done(%remainder : f64)
^done(%result: f64):
  mir.return %result : f64
}
