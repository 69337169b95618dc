// C's `memcmp`, which a GPU has no library for.
mir.func private @__xmir_compare_bytes(%lhs: !mir.ptr<ui8>, %rhs: !mir.ptr<ui8>, %size: ui64) -> si32 {
  %start = mir.constant 0 : ui64
  %one = mir.constant 1 : ui64
  %equal = mir.constant 0 : si32
  mir.br ^test(%start : ui64)
^test(%i: ui64):
  %more = mir.cmp lt %i, %size : ui64
  mir.cond_br %more, ^compare, ^done(%equal : si32)
^compare:
  %left_place = mir.offset %lhs, %i : !mir.ptr<ui8>, ui64
  %right_place = mir.offset %rhs, %i : !mir.ptr<ui8>, ui64
  %left_byte = mir.load %left_place : !mir.ptr<ui8>
  %right_byte = mir.load %right_place : !mir.ptr<ui8>
  %left = mir.int_cast %left_byte : ui8 to si32
  %right = mir.int_cast %right_byte : ui8 to si32
  %difference = mir.sub %left, %right : si32
  %same = mir.cmp eq %left_byte, %right_byte : ui8
  %next = mir.add unchecked %i, %one : ui64
  mir.cond_br %same, ^test(%next : ui64), ^done(%difference : si32)
^done(%result: si32):
  mir.return %result : si32
}
