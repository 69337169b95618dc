//! The softmax loss of each row of logits against its label, with one block for each row.
use cuda_device::prelude::*;

const THREADS: usize = 256;

#[kernel]
pub fn cross_entropy(logits: &[f32], labels: &[u32], losses: &mut [f32], classes: usize) {
    let partial = shared!(f32; THREADS);
    let (sample, t) = (block::x(), thread::x());
    let row = &logits[sample * classes..(sample + 1) * classes];
    let combine = |value: f32, op: fn(f32, f32) -> f32| {
        partial.set([t], value);
        block::sync();
        let mut half = THREADS / 2;
        while half > 0 {
            if t < half {
                partial.set([t], op(partial.get([t]), partial.get([t + half])));
            }
            block::sync();
            half /= 2;
        }
        let result = partial.get([0]);
        // All must have read it before the next call writes there.
        block::sync();
        result
    };

    let mine = row.iter().skip(t).step_by(THREADS);
    let highest = combine(mine.clone().copied().fold(f32::NEG_INFINITY, f32::max), f32::max);
    let total = combine(mine.map(|logit| (logit - highest).exp()).sum(), |a, b| a + b);
    if t == 0 {
        losses[sample] = total.ln() + highest - row[labels[sample] as usize];
    }
}
