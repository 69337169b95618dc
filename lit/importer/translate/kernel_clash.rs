// RUN: mir-opt %s --verify-diagnostics
pub mod first {
    #[cuda_device::kernel]
    pub fn step() {} // expected-note {{`first::step` is here}}

    #[cuda_device::kernel]
    pub fn other() {}
}

pub mod second {
    #[cuda_device::kernel]
    pub fn step() {} // expected-error {{`second::step` and `first::step` would both have the symbol `step`}}
}
