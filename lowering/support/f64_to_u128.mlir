// Rust's `as u128`: toward zero, clamped, and 0 for NaN.
mir.func private @__xmir_f64_to_u128(%value: f64) -> ui128 {
  %two_to_64 = mir.constant 0x43F0000000000000 : f64
  %is_large = mir.cmp ge %value, %two_to_64 : f64
  mir.cond_br %is_large, ^large, ^small
^small:
  %narrow = mir.float_to_int %value : f64 to ui64
  %widened = mir.int_cast %narrow : ui64 to ui128
  mir.return %widened : ui128
^large:
  %bits = mir.transmute %value : f64 to ui64
  %fraction_bits = mir.constant 52 : ui32
  %fraction_mask = mir.constant 0xFFFFFFFFFFFFF : ui64
  %implicit_one = mir.constant 0x10000000000000 : ui64
  %unit_exponent = mir.constant 1075 : ui64
  %fraction = mir.and %bits, %fraction_mask : ui64
  %significand = mir.or %fraction, %implicit_one : ui64
  %exponent = mir.shr %bits, %fraction_bits : ui64, ui32
  %shift = mir.sub %exponent, %unit_exponent : ui64
  %wide = mir.int_cast %significand : ui64 to ui128
  %exact = mir.shl %wide, %shift : ui128, ui64
  %two_to_128 = mir.constant 0x47F0000000000000 : f64
  %overflows = mir.cmp ge %value, %two_to_128 : f64
  %most = mir.constant 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : ui128
  %result = mir.select %overflows, %most, %exact : ui128
  mir.return %result : ui128
}
