//! The backward pass of the layer `state[t] = gate[t] * state[t - 1] + input[t]`, which starts from zero.
use cuda_device::prelude::*;

#[kernel]
pub fn recurrence_gradient(
    gates: Tensor<f32, 3>,
    states: Tensor<f32, 3>,
    d_states: Tensor<f32, 3>,
    d_gates: TensorMut<f32, 3>,
    d_inputs: TensorMut<f32, 3>,
) {
    let [batch, steps, channels] = gates.shape();
    let (c, b) = (grid::x(), grid::y());
    if c >= channels || b >= batch {
        return;
    }
    let mut from_later = 0.0;
    for t in (0..steps).rev() {
        let gradient = d_states[[b, t, c]] + from_later;
        let previous = if t > 0 { states[[b, t - 1, c]] } else { 0.0 };
        d_gates.set([b, t, c], gradient * previous);
        d_inputs.set([b, t, c], gradient);
        from_later = gradient * gates[[b, t, c]];
    }
}
