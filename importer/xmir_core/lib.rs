//! Our own versions of the functions whose MIR the shipped `core` lacks.
#![no_std]
