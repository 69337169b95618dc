// RUN: mir-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{expected a type of the mir dialect, got i32}}
mir.struct @S (i32)

// -----

// expected-error @+1 {{expected a struct, enum or union named @Missing, got none}}
mir.struct @S (!mir.ptr<!mir.adt<@Missing>>)

// -----

// expected-error @+1 {{!mir.adt<@S> contains itself, so it has no size}}
mir.struct @S (!mir.array<!mir.adt<@S>, 1>)

// -----

// expected-error @+1 {{expected a sized type, got !mir.str}}
mir.struct @S (!mir.str, ui8)

// -----

// expected-error @+1 {{expected a type smaller than 2^61 bytes}}
mir.struct @S (!mir.array<ui64, 288230376151711744>)

// -----

// expected-error @+1 {{expected an alignment that is a power of two up to 2^29, got 3}}
mir.struct @S align 3 (ui8)

// -----

// expected-error @+1 {{expected an alignment beside the size, got none}}
mir.struct @S size 1 (ui8 at 0)

// -----

// expected-error @+1 {{expected a size that is a multiple of the alignment, got 6}}
mir.struct @S size 6 align 4 (ui32 at 0)

// -----

// expected-error @+1 {{expected the field at offset 1 to be aligned to 4}}
mir.struct @S size 8 align 4 (ui32 at 1)

// -----

// expected-error @+1 {{expected the field at offset 4 to end by byte 4}}
mir.struct @S size 4 align 4 (ui32 at 4)

// -----

// expected-error @+1 {{expected fields that do not overlap, got two at offset 2}}
mir.struct @S size 4 align 4 (ui32 at 0, ui8 at 2)

// -----

// expected-error @+1 {{expected offsets on all fields if the size is given}}
mir.struct @S (ui8 at 0)

// -----

// expected-error @+1 {{expected a field, as `type` or `name: type`}}
mir.struct @S (name)

// -----

// expected-error @+1 {{expected an offset on every field or on none}}
mir.struct @S (!mir.tuple<ui8 at 0, ui8>)

// -----

// expected-error @+1 {{expected at most one result, got 2}}
mir.struct @S (!mir.fn<() -> (ui8, ui8)>)

// -----

// expected-error @+1 {{expected a tag only on an enum, and of integer type, got f32}}
mir.enum @E size 4 align 4 tag f32 at 0 [A, B]

// -----

// expected-error @+1 {{expected the tag to end by byte 4}}
mir.enum @E size 4 align 4 tag ui8 at 4 [A untagged]

// -----

// expected-error @+1 {{expected a value that the tag can hold, got 256}}
mir.enum @E size 1 align 1 tag ui8 at 0 [A = 255, B]

// -----

// expected-error @+1 {{expected variants that the tag tells apart, got two alike}}
mir.enum @E size 1 align 1 [A, B]

// -----

// expected-error @+1 {{expected distinct discriminants, got two alike}}
mir.enum @E [A = 1, B = 1 tag 2]

// -----

// expected-note @+1 {{see the first definition here}}
mir.struct @S ()
// expected-error @+1 {{redefinition of symbol named 'S'}}
mir.union @S (ui8)

// -----

// expected-error @+1 {{expected types nested at most 128 deep}}
mir.struct @S (!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<!mir.tuple<>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>>)
