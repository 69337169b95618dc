// C's `memcmp`, which a GPU has no library for. Equal bytes are skipped 16 or 4 at a time where both sides are aligned.
mir.func private @__xmir_compare_bytes(%lhs: !mir.ptr<ui8>, %rhs: !mir.ptr<ui8>, %size: ui64) -> si32 {
  %zero = mir.constant 0 : ui64
  %one = mir.constant 1 : ui64
  %three = mir.constant 3 : ui64
  %four = mir.constant 4 : ui64
  %fifteen = mir.constant 15 : ui64
  %sixteen = mir.constant 16 : ui64
  %long = mir.constant 64 : ui64
  %equal = mir.constant 0 : si32
  %lhs_address = mir.expose_address %lhs : !mir.ptr<ui8> to ui64
  %rhs_address = mir.expose_address %rhs : !mir.ptr<ui8> to ui64
  %addresses = mir.or %lhs_address, %rhs_address : ui64
  %past_quad = mir.and %addresses, %fifteen : ui64
  %past_word = mir.and %addresses, %three : ui64
  %has_words = mir.cmp eq %past_word, %zero : ui64
  %is_aligned = mir.cmp eq %past_quad, %zero : ui64
  %is_long = mir.cmp ge %size, %long : ui64
  %has_quads = mir.and %is_aligned, %is_long : i1
  mir.cond_br %has_quads, ^test_quad(%zero : ui64), ^choose
^choose:
  mir.cond_br %has_words, ^test_word(%zero : ui64), ^test_byte(%zero : ui64)

^test_quad(%quad: ui64):
  %next_quad = mir.add unchecked %quad, %sixteen : ui64
  %quad_fits = mir.cmp le %next_quad, %size : ui64
  mir.cond_br %quad_fits, ^compare_quad, ^test_word(%quad : ui64)
^compare_quad:
  %left_quad_start = mir.offset %lhs, %quad : !mir.ptr<ui8>, ui64
  %right_quad_start = mir.offset %rhs, %quad : !mir.ptr<ui8>, ui64
  %left_quad_place = mir.ptr_cast %left_quad_start : !mir.ptr<ui8> to !mir.ptr<ui128>
  %right_quad_place = mir.ptr_cast %right_quad_start : !mir.ptr<ui8> to !mir.ptr<ui128>
  %left_quad = mir.load %left_quad_place : !mir.ptr<ui128>
  %right_quad = mir.load %right_quad_place : !mir.ptr<ui128>
  %same_quad = mir.cmp eq %left_quad, %right_quad : ui128
  mir.cond_br %same_quad, ^test_quad(%next_quad : ui64), ^test_word(%quad : ui64)

^test_word(%word: ui64):
  %next_word = mir.add unchecked %word, %four : ui64
  %word_fits = mir.cmp le %next_word, %size : ui64
  mir.cond_br %word_fits, ^compare_word, ^test_byte(%word : ui64)
^compare_word:
  %left_word_start = mir.offset %lhs, %word : !mir.ptr<ui8>, ui64
  %right_word_start = mir.offset %rhs, %word : !mir.ptr<ui8>, ui64
  %left_word_place = mir.ptr_cast %left_word_start : !mir.ptr<ui8> to !mir.ptr<ui32>
  %right_word_place = mir.ptr_cast %right_word_start : !mir.ptr<ui8> to !mir.ptr<ui32>
  %left_word = mir.load %left_word_place : !mir.ptr<ui32>
  %right_word = mir.load %right_word_place : !mir.ptr<ui32>
  %same_word = mir.cmp eq %left_word, %right_word : ui32
  mir.cond_br %same_word, ^test_word(%next_word : ui64), ^words_differ
^words_differ:
  // The first byte that differs is the lowest, and counts most once the bytes are swapped.
  %left_order = mir.intrinsic "bswap"(%left_word) : (ui32) -> ui32
  %right_order = mir.intrinsic "bswap"(%right_word) : (ui32) -> ui32
  %is_less = mir.cmp lt %left_order, %right_order : ui32
  %less = mir.constant -1 : si32
  %greater = mir.constant 1 : si32
  %sign = mir.select %is_less, %less, %greater : si32
  mir.br ^done(%sign : si32)

^test_byte(%i: ui64):
  %more = mir.cmp lt %i, %size : ui64
  mir.cond_br %more, ^compare_byte, ^done(%equal : si32)
^compare_byte:
  %left_place = mir.offset %lhs, %i : !mir.ptr<ui8>, ui64
  %right_place = mir.offset %rhs, %i : !mir.ptr<ui8>, ui64
  %left_byte = mir.load %left_place : !mir.ptr<ui8>
  %right_byte = mir.load %right_place : !mir.ptr<ui8>
  %left = mir.int_cast %left_byte : ui8 to si32
  %right = mir.int_cast %right_byte : ui8 to si32
  %difference = mir.sub %left, %right : si32
  %same = mir.cmp eq %left_byte, %right_byte : ui8
  %next = mir.add unchecked %i, %one : ui64
  mir.cond_br %same, ^test_byte(%next : ui64), ^done(%difference : si32)
^done(%result: si32):
  mir.return %result : si32
}
