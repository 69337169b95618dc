// The f32 nearest to an unsigned 128-bit integer. Its top 64 bits are converted, with the lowest set if
// any bit was dropped, so that they round as the whole would. Scaling back is exact.
mir.func private @__xmir_u128_to_f32(%value: ui128) -> f32 {
  %word = mir.constant 64 : ui32
  %zeros = mir.intrinsic "ctlz"(%value) : (ui128) -> ui32
  %dropped = mir.intrinsic "saturating_sub"(%word, %zeros) : (ui32, ui32) -> ui32
  %top = mir.shr %value, %dropped : ui128, ui32
  %kept = mir.shl %top, %dropped : ui128, ui32
  %inexact = mir.cmp ne %kept, %value : ui128
  %sticky = mir.int_cast %inexact : i1 to ui64
  %narrow = mir.int_cast %top : ui128 to ui64
  %marked = mir.or %narrow, %sticky : ui64
  %rounded = mir.int_to_float %marked : ui64 to f32
  %bias = mir.constant 127 : ui32
  %fraction_bits = mir.constant 23 : ui32
  %exponent = mir.add %dropped, %bias : ui32
  %scale_bits = mir.shl %exponent, %fraction_bits : ui32, ui32
  %scale = mir.transmute %scale_bits : ui32 to f32
  %result = mir.mul %rounded, %scale : f32
  mir.return %result : f32
}
