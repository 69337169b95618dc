// A signal filter built from long chains of iterator adaptors.
pub fn case(x: u64) -> u64 {
    let mut samples = [0i32; 24];
    let noise = core::iter::successors(Some(x), |&s| Some(mix(s, 1))).map(|s| s as i8 as i32);
    samples.iter_mut().zip(noise).for_each(|(slot, s)| *slot = s);

    let smooth = samples.windows(3).map(|w| w.iter().zip([1, 2, 1]).map(|(s, k)| s * k).sum::<i32>() / 4);
    let peaks = smooth.clone().enumerate().filter(|&(_, s)| s > 10).step_by(2).map(|(i, _)| i as u64);
    let running = smooth.rev().skip_while(|s| *s < 0).scan(0, |total, s| {
        *total += s;
        (*total < 300).then_some(*total as u64)
    });
    let blocks = samples.rchunks(5).flat_map(|c| [c.iter().min(), c.iter().max()]).flatten().map(|&s| s as u64);
    let runs = samples.chunk_by(|a, b| a.signum() == b.signum()).map(|run| run.len() as u64);
    let cycled = samples.iter().copied().cycle().skip(20).take(9).map_while(|s| u8::try_from(s + 90).ok());
    let bounded = samples.iter().try_fold(0i8, |sum, &s| sum.checked_add(s as i8));
    let last = samples.iter().rposition(|s| s % 5 == 0).map(|at| at as u64);
    let h = peaks.chain(running).chain(blocks).chain(runs).chain(last).fold(x, mix);
    cycled.map(u64::from).chain(bounded.map(|sum| sum as u64)).fold(h, mix)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
