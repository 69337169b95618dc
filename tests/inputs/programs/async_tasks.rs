// Coroutines: `async` functions polled by hand, interleaved through a shared RefCell.
use core::cell::RefCell;
use core::future::{Future, poll_fn};
use core::pin::{Pin, pin};
use core::task::{Context, Poll, Waker};

async fn pause(mut polls: u8) {
    poll_fn(move |context| {
        context.waker().wake_by_ref();
        polls = polls.wrapping_sub(1);
        if polls == u8::MAX { Poll::Ready(()) } else { Poll::Pending }
    })
    .await
}

async fn worker(log: &RefCell<u64>, steps: [u8; 3]) -> u16 {
    let mut total = 0;
    for step in &steps {
        pause(step % 3).await;
        log.replace_with(|h| mix(*h, *step as u64));
        total += *step as u16;
    }
    total
}

pub fn case(x: u64) -> u64 {
    let log = RefCell::new(x);
    let [a, b, c, d, e, ..] = mix(5, x).to_le_bytes();
    let first = pin!(worker(&log, [a, b, c]));
    let second = pin!(async { worker(&log, [d, e, a]).await * 2 });
    let mut tasks: [Option<Pin<&mut dyn Future<Output = u16>>>; 2] = [Some(first), Some(second)];
    let mut context = Context::from_waker(Waker::noop());
    let mut results = 0;
    while tasks.iter().any(Option::is_some) {
        for slot in &mut tasks {
            if let Some(Poll::Ready(total)) = slot.as_mut().map(|task| task.as_mut().poll(&mut context)) {
                results = mix(results, total as u64);
                *slot = None;
            }
        }
    }
    mix(results, *log.borrow())
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
