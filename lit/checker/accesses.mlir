// Places and pointers. Where a kernel has two launches, the first is the nearest that is sound.
// RUN: mir-run %s --device check --verify-diagnostics

// launch: index 2
// launch: index 3
mir.func kernel @index(%i: ui64) {
  %slot = mir.alloca !mir.array<ui8, 2>
  // expected-error @below {{out-of-bounds index: the length is 2 but the index is 3}}
  %element = mir.index %slot[%i] : !mir.ptr<mut !mir.array<ui8, 2>> -> !mir.ptr<mut ui8>
  mir.return
}

// launch: assignment '[0; 8]' 2
// launch: assignment '[0; 8]' 0
// launch: assignment '[0; 8]' 1
mir.func kernel @assignment(%bytes: !mir.ptr<mut ui8>, %distance: ui64) {
  %later = mir.offset %bytes, %distance : !mir.ptr<mut ui8>, ui64
  %from = mir.ptr_cast %bytes : !mir.ptr<mut ui8> to !mir.ptr<mut ui16>
  %to = mir.ptr_cast %later : !mir.ptr<mut ui8> to !mir.ptr<mut ui16>
  // expected-error @below {{the source and target of an assignment of 2 bytes overlap}}
  mir.copy align 1 %from to %to : !mir.ptr<mut ui16>, !mir.ptr<mut ui16>
  mir.return
}

// An access of no bytes needs only an aligned address.
// launch: nothing 4
// launch: nothing 6
mir.func kernel @nothing(%address: ui64) {
  %place = mir.from_exposed %address : ui64 to !mir.ptr<!mir.array<ui32, 0>>
  // expected-error @below {{misaligned access: expected alignment 4, got 2}}
  %empty = mir.load %place : !mir.ptr<!mir.array<ui32, 0>>
  mir.return
}

// launch: address_space
mir.func kernel @address_space() {
  %slot = mir.alloca ui8
  %one = mir.constant 1 : ui8
  %local = mir.ptr_cast %slot : !mir.ptr<mut ui8> to !mir.ptr<mut ui8, local>
  mir.store %one, %local : !mir.ptr<mut ui8, local>
  %shared = mir.ptr_cast %slot : !mir.ptr<mut ui8> to !mir.ptr<mut ui8, shared>
  // expected-error @below {{expected a pointer to shared memory, got one to local memory}}
  mir.store %one, %shared : !mir.ptr<mut ui8, shared>
  mir.return
}

// launch: compare 1
// launch: compare 2
mir.func kernel @compare(%count: ui64) {
  %slot = mir.alloca ui16
  %bytes = mir.ptr_cast %slot : !mir.ptr<mut ui16> to !mir.ptr<mut ui8>
  %one = mir.constant 1 : ui8
  mir.store %one, %bytes : !mir.ptr<mut ui8>
  // expected-error @below {{read of uninitialised memory: offset 1 of the stack slot `slot`}}
  %order = mir.intrinsic "compare_bytes"(%bytes, %bytes, %count) : (!mir.ptr<mut ui8>, !mir.ptr<mut ui8>, ui64) -> si32
  mir.return
}

mir.static @FIXED : ui32 = dense<"0x01000000">

// A compare-and-swap needs writable memory, even if it would not write.
// launch: swap_in_a_constant
mir.func kernel @swap_in_a_constant() {
  %fixed = mir.address_of @FIXED : !mir.ptr<ui32>
  %place = mir.ptr_cast %fixed : !mir.ptr<ui32> to !mir.ptr<mut ui32>
  %zero = mir.constant 0 : ui32
  // expected-error @below {{write to read-only memory: the static `FIXED`}}
  %found, %won = mir.atomic_cmpxchg relaxed relaxed device %place, %zero, %zero : !mir.ptr<mut ui32>
  mir.return
}

// launch: distance '[0; 8]' 0 2
// launch: distance '[0; 8]' 2 0
mir.func kernel @distance(%bytes: !mir.ptr<ui8>, %from: ui64, %to: ui64) {
  %origin = mir.offset %bytes, %from : !mir.ptr<ui8>, ui64
  %end = mir.offset %bytes, %to : !mir.ptr<ui8>, ui64
  // expected-error @below {{`ptr_offset_from_unsigned` of a pointer that lies before its origin}}
  %count = mir.intrinsic "ptr_offset_from_unsigned"(%end, %origin) : (!mir.ptr<ui8>, !mir.ptr<ui8>) -> ui64
  mir.return
}

// launch: distance_in_elements '[0; 8]' 2
// launch: distance_in_elements '[0; 8]' 3
mir.func kernel @distance_in_elements(%bytes: !mir.ptr<ui8>, %to: ui64) {
  %later = mir.offset %bytes, %to : !mir.ptr<ui8>, ui64
  %origin = mir.ptr_cast %bytes : !mir.ptr<ui8> to !mir.ptr<ui16>
  %end = mir.ptr_cast %later : !mir.ptr<ui8> to !mir.ptr<ui16>
  // expected-error @below {{3 bytes are not a whole number of 2-byte elements}}
  %count = mir.intrinsic "ptr_offset_from"(%end, %origin) : (!mir.ptr<ui16>, !mir.ptr<ui16>) -> si64
  mir.return
}

mir.static mut shared @TILE : ui32
mir.static mut @MAILBOX : !mir.ptr<mut ui32> = zero

// The first block leaves the address of its tile in a static, and waits for the second to use it.
// launch: tile_of_another_block '[0]' --grid 2
mir.func kernel @tile_of_another_block(%done: !mir.ptr<mut ui32>) {
  %block = mir.intrinsic "special_register"["ctaid.x"]() : () -> ui32
  %mailbox = mir.address_of @MAILBOX : !mir.ptr<mut !mir.ptr<mut ui32>>
  mir.switch %block : ui32 [0: ^offer, default: ^take]
^offer:
  %tile = mir.address_of @TILE : !mir.ptr<mut ui32>
  mir.atomic_store release device %tile, %mailbox : !mir.ptr<mut !mir.ptr<mut ui32>>
  mir.br ^wait
^wait:
  %seen = mir.atomic_load relaxed device %done : !mir.ptr<mut ui32>
  mir.br ^wait
^take:
  %theirs = mir.atomic_load acquire device %mailbox : !mir.ptr<mut !mir.ptr<mut ui32>>
  // expected-error @below {{access to another block's shared memory, which is private: the shared static `TILE`}}
  mir.store %block, %theirs : !mir.ptr<mut ui32>
  mir.return
}

mir.static mut @COUNTER : ui32 = zero

// What one launch released into a static means nothing to the next, whatever their sizes.
// launch: count --block 2
// launch: count --block 40
// launch: count --block 2
mir.func kernel @count() {
  %counter = mir.address_of @COUNTER : !mir.ptr<mut ui32>
  %one = mir.constant 1 : ui32
  %old = mir.atomic_rmw add acq_rel device %counter, %one : !mir.ptr<mut ui32>, ui32
  mir.return
}
