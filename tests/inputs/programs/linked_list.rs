// An intrusive doubly linked list of raw pointers, used as a least-recently-used cache.
use core::mem::offset_of;
use core::ptr::NonNull;

#[derive(Clone, Copy, Default)]
struct Link {
    previous: Option<NonNull<Link>>,
    next: Option<NonNull<Link>>,
}

#[derive(Clone, Copy, Default)]
struct Page {
    hits: u8,
    link: Link,
    number: u32,
}

unsafe fn move_to_front(head: &mut Option<NonNull<Link>>, node: NonNull<Link>) {
    if *head == Some(node) {
        return;
    }
    // SAFETY: the caller passes nodes that are all alive.
    unsafe {
        let Link { previous, next } = node.replace(Link { previous: None, next: *head });
        if let Some(previous) = previous {
            (*previous.as_ptr()).next = next;
        }
        if let Some(next) = next {
            (*next.as_ptr()).previous = previous;
        }
        if let Some(mut old) = head.replace(node) {
            old.as_mut().previous = Some(node);
        }
    }
}

pub fn case(x: u64) -> u64 {
    let mut pages = [Page::default(); 6];
    let base = pages.as_mut_ptr();
    let mut head = None;
    // SAFETY: every pointer comes from `base`, and stays inside `pages`.
    unsafe {
        for (time, choice) in mix(2, x).to_be_bytes().into_iter().enumerate() {
            let page = base.add(choice as usize % 6);
            (*page).hits += 1;
            (*page).number = time as u32;
            move_to_front(&mut head, NonNull::new_unchecked(&raw mut (*page).link));
        }
        core::iter::successors(head, |link| link.as_ref().next).fold(x, |h, link| {
            let page = link.as_ptr().byte_sub(offset_of!(Page, link)).cast::<Page>();
            mix(mix(h, page.offset_from(base) as u64), (*page).hits as u64 * 10 + (*page).number as u64)
        })
    }
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
