//! One step of an LSTM. A sample's row holds its input and then its last hidden state.
use cuda_device::prelude::*;

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + (-x).exp())
}

#[kernel]
pub fn lstm_cell(
    x: &[f32],
    weights: &[f32],
    bias: &[f32],
    cells: &mut [f32],
    hidden: &mut [f32],
    batch: usize,
    features: usize,
    units: usize,
) {
    let (unit, sample) = (grid::x(), grid::y());
    if unit >= units || sample >= batch {
        return;
    }
    let mut gates: [f32; 4] = core::array::from_fn(|g| bias[g * units + unit]);
    let inputs = &x[sample * features..(sample + 1) * features];
    for (input, row) in inputs.iter().zip(weights.chunks(4 * units)) {
        for (g, gate) in gates.iter_mut().enumerate() {
            *gate += input * row[g * units + unit];
        }
    }
    let [admit, keep, candidate, show] = gates;
    let at = sample * units + unit;
    let cell = sigmoid(keep) * cells[at] + sigmoid(admit) * candidate.tanh();
    cells[at] = cell;
    hidden[at] = sigmoid(show) * cell.tanh();
}
