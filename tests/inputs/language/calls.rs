// Closures, function pointers, trait objects, drop glue, coroutines and callers' locations.
use core::cell::{Cell, Ref, RefCell};
use core::hint::black_box;
use core::mem::ManuallyDrop;
use core::num::Wrapping;
use core::panic::Location;
use core::pin::{Pin, pin};
use core::ptr::NonNull;
use core::task::{Context, Poll, Waker};

trait Shape {
    fn area(&self) -> u64;

    #[track_caller]
    fn line(&self) -> u32 {
        Location::caller().line()
    }

    fn grow(self: Pin<&mut Self>, _: (), by: [u8; 3]) -> (u8, u64, u8) {
        (by[0], self.area(), by[2])
    }
}

impl Shape for u8 {
    fn area(&self) -> u64 {
        *self as u64
    }
}

struct Logged<'a>(&'a Cell<u64>, u64);

impl Shape for Logged<'_> {
    fn area(&self) -> u64 {
        self.1
    }
}

impl Drop for Logged<'_> {
    fn drop(&mut self) {
        self.0.set(mix(self.0.get(), self.1));
    }
}

pub fn closures_as_function_pointers(x: u64) -> u64 {
    let table: [fn((), u8, (u16, u64), [u32; 5]) -> (u64, bool); 2] =
        [|(), a, (b, c), d| (a as u64 + b as u64 + c + d[4] as u64, true), |_, a, _, d| (a as u64 * d[0] as u64, false)];
    let nothing: unsafe fn() = || ();
    unsafe { black_box(nothing)() };
    let (value, flag) = black_box(table)[x as usize % 2]((), x as u8, (3, x), [9; 5]);
    value * 2 + flag as u64
}

pub fn constructors_as_functions(x: u64) -> u64 {
    struct Own(u64, u8);
    let (some, wrap, own): (fn(u64) -> _, fn(u64) -> _, fn(u64, u8) -> _) = black_box((Some, Wrapping, Own));
    let Own(a, b) = own(x, 2);
    let unit: fn(()) -> Result<(), u8> = black_box(Ok);
    some(x).map(Err::<(), u64>).unwrap().unwrap_err() + wrap(a).0 + b as u64 + unit(()).is_ok() as u64
}

pub fn every_closure_trait_through_every_route(x: u64) -> u64 {
    fn once(f: impl FnOnce(u64, u8) -> u64) -> u64 {
        f(1, 2)
    }
    fn plain(a: u64, b: u8) -> u64 {
        a + b as u64
    }
    let log = Cell::new(x);
    let owned = Logged(&log, 5);
    let mut count = 0;
    let mut counting = |a, b| {
        count += a + b as u64;
        count
    };
    let pointer: fn(u64, u8) -> u64 = black_box(plain);
    let (shared, item): (&dyn Fn(u64, u8) -> u64, &dyn Fn(u64, u8) -> u64) = black_box((&pointer, &plain));
    let results = [
        once(&mut counting as &mut dyn FnMut(u64, u8) -> u64),
        once(counting),
        once(pointer),
        once(shared),
        once(item),
        once(move |a, _| owned.area() + a),
    ];
    results.into_iter().fold(log.get(), mix)
}

pub fn function_pointers_as_data(x: u64) -> u64 {
    extern "C" fn double(v: i8, w: f32) -> f32 {
        v as f32 * w
    }
    static TABLE: [Option<extern "C" fn(i8, f32) -> f32>; 2] = [None, Some(double)];
    let erased = black_box(double as *const ());
    let restored: extern "C" fn(i8, f32) -> f32 = unsafe { core::mem::transmute(erased) };
    let general: for<'a> fn(&'a u64) -> &'a u64 = |v| v;
    let narrowed: Option<fn(&'static u64) -> &'static u64> = black_box(Some(general));
    TABLE[x as usize % 2].map_or(restored(-3, 1.5), |f| f(x as i8, 2.0)).to_bits() as u64 + narrowed.unwrap()(&4)
}

pub fn smart_pointers_unsize(x: u64) -> u64 {
    let (mut byte, cell) = (x as u8, RefCell::new([x, 2, 3]));
    let pinned: Pin<&mut dyn Shape> = Pin::<&mut u8>::new(&mut byte);
    let (a, b, c) = black_box(pinned).grow((), [1, 2, 3]);
    let raw: NonNull<dyn Shape> = NonNull::from(&byte);
    let borrowed: Ref<[u64]> = cell.borrow();
    let whole: &RefCell<[u64]> = &cell;
    let held: Cell<&(dyn Shape + Sync)> = Cell::new(&byte);
    let relaxed: &dyn Shape = held.get();
    let seen = [unsafe { raw.as_ref() }.area(), borrowed[0], whole.borrow().len() as u64, relaxed.area()];
    seen.into_iter().fold(a as u64 + b + c as u64, mix)
}

pub fn upcasts_through_a_diamond(x: u64) -> u64 {
    trait Base {
        fn base(&self) -> u64;
    }
    trait Left: Base {
        fn left(&self) -> u64 {
            self.base() + 1
        }
    }
    trait Right<T>: Base {
        fn right(&self) -> u64 {
            self.base() * size_of::<T>() as u64
        }
    }
    trait Both: Left + Right<u16> + Right<u64> {}
    impl Base for u64 {
        fn base(&self) -> u64 {
            *self
        }
    }
    impl Left for u64 {}
    impl<T> Right<T> for u64 {}
    impl Both for u64 {}
    let both: &dyn Both = black_box(&x);
    let (narrow, wide): (&dyn Right<u16>, *const dyn Right<u64>) = black_box((both, both as *const dyn Both));
    let seen = [(both as &dyn Left).left(), narrow.right(), unsafe { &*wide }.right(), (narrow as &dyn Base).base()];
    seen.into_iter().fold(0, mix)
}

pub fn drops_of_unsized_values(x: u64) -> u64 {
    struct Tail<'a, T: ?Sized>(Logged<'a>, T);
    let log = Cell::new(x);
    let mut one = ManuallyDrop::new(Logged(&log, 1));
    let mut many = ManuallyDrop::new([2, 3, 4].map(|id| Logged(&log, id)));
    let mut tail = ManuallyDrop::new(Tail(Logged(&log, 5), Logged(&log, 6)));
    let mut plain = ManuallyDrop::new(Tail(Logged(&log, 7), 8u8));
    unsafe {
        core::ptr::drop_in_place(black_box(&mut *one as &mut dyn Shape));
        core::ptr::drop_in_place(black_box(&mut many[..x as usize % 4]));
        core::ptr::drop_in_place::<Tail<dyn Shape>>(black_box(&mut *tail));
        core::ptr::drop_in_place::<Tail<dyn Shape>>(black_box(&mut *plain));
    }
    log.get()
}

pub fn partial_moves_and_drop_flags(x: u64) -> u64 {
    let log = Cell::new(0);
    {
        let late;
        let array = [1, 2, 3, 4].map(|id| Logged(&log, id));
        let either = if x & 1 == 0 { Ok((Logged(&log, 5), Logged(&log, 6))) } else { Err(Logged(&log, 7)) };
        if x & 2 == 0 {
            late = Logged(&log, 8);
            black_box(&late);
        }
        if x & 4 == 0 {
            let [_, middle @ .., _] = array;
            drop(middle);
        }
        if let Ok((_, second)) = either {
            drop(second);
        }
    }
    log.get()
}

pub fn callers_locations(x: u64) -> u64 {
    #[track_caller]
    fn inner() -> &'static Location<'static> {
        Location::caller()
    }
    #[track_caller]
    #[inline(never)]
    fn outer(pass_on: bool) -> &'static Location<'static> {
        if pass_on { inner() } else { (|| inner())() }
    }
    macro_rules! in_macro {
        () => {
            inner()
        };
    }
    let pointer: fn() -> _ = black_box(inner);
    let all = [outer(x % 2 == 0), in_macro!(), pointer(), const { Location::caller() }];
    let shape: &dyn Shape = black_box(&1u8);
    all.iter().fold(shape.line() as u64, |h, at| mix(h, (at.line() * 1000 + at.column()) as u64))
}

pub fn mutual_recursion(x: u64) -> u64 {
    fn down(n: u64, trail: &[u64; 2]) -> u64 {
        if n == 0 { trail[0] } else { across(n - 1, &[trail[1], mix(trail[0], n)]) ^ trail[1] }
    }
    fn across(n: u64, trail: &[u64; 2]) -> u64 {
        down(n, trail).rotate_left(3) + (n % 3 == 0 && down(n / 4, trail) & 1 == 0) as u64
    }
    down(x % 12, &[x, 1])
}

pub fn owners_of_the_heap_that_own_nothing(x: u64) -> u64 {
    let text = black_box(std::borrow::Cow::Borrowed(&"borrowed"[x as usize % 8..]));
    text.len() as u64 + black_box(None::<Box<u8>>).is_none() as u64 + black_box(Vec::<u8>::new()).len() as u64
}

pub fn clone_shims(x: u64) -> u64 {
    struct Counted(u64);
    impl Clone for Counted {
        fn clone(&self) -> Self {
            Counted(self.0 + 1)
        }
    }
    let captured = Counted(x);
    let closure = move || {
        let whole = &captured;
        whole.0
    };
    let tuple = (Counted(1), [Counted(2), Counted(3)], 4u8).clone();
    closure.clone().clone()() + tuple.0.0 * 10 + tuple.1[1].0 * 100
}

pub fn async_closure_dropped_while_suspended(x: u64) -> u64 {
    let log = Cell::new(x);
    let owned = Logged(&log, 1);
    let job = async move |wait: bool| {
        let held = Logged(owned.0, owned.area() + 1);
        if wait {
            core::future::pending::<()>().await;
        }
        held.1
    };
    let first = pin!(job(x % 2 == 0)).poll(&mut Context::from_waker(Waker::noop()));
    drop(job);
    mix(log.get(), (first == Poll::Ready(2)) as u64)
}

fn mix(h: u64, v: u64) -> u64 {
    (h ^ v).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
}
