//! SwiGLU, `silu(gate) * value`, and its gradients.
use cuda_device::{DisjointSlice, kernel, thread};

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[kernel]
pub fn forward(gate: &[f32], value: &[f32], mut out: DisjointSlice<f32>) {
    let index = thread::index_1d();
    let i = index.get();
    if let Some(out) = out.get_mut(index) {
        *out = gate[i] * sigmoid(gate[i]) * value[i];
    }
}

#[kernel]
pub fn backward(
    gate: &[f32],
    value: &[f32],
    d_out: &[f32],
    mut d_gate: DisjointSlice<f32>,
    mut d_value: DisjointSlice<f32>,
) {
    let i = thread::index_1d().get();
    if let (Some(d_gate), Some(d_value)) = (d_gate.get_mut(thread::index_1d()), d_value.get_mut(thread::index_1d())) {
        let open = sigmoid(gate[i]);
        *d_gate = d_out[i] * value[i] * open * (1.0 + gate[i] * (1.0 - open));
        *d_value = d_out[i] * gate[i] * open;
    }
}
