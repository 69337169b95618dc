/// The prelude, for running a kernel natively. It shares no code with `cuda_device`.
///
/// Each thread is one of the system's, and a collective folds a list. Each launch prints a line of JSON: the lines at
/// which threads panic, a race or an unwritten read if there was one, and what changed. A thread that panics goes on,
/// so that the others need not wait for ever.
#[cfg(not(xmir))]
mod model {
    #![deny(clippy::all)]

    use super::{Number, native};
    use std::iter::FromIterator;
    use std::sync::{Barrier, Mutex};
    use std::{
        cell::Cell,
        collections::BTreeMap,
        marker::PhantomData,
        ops::{Index, Range},
        panic::Location,
    };

    /// Kernels keep only small whole numbers in narrow floats.
    #[derive(Clone, Copy, PartialEq, PartialOrd)]
    pub struct Narrow<const FORMAT: u8>(f32);
    impl<const FORMAT: u8> Narrow<FORMAT> {
        pub fn from_f32(value: f32) -> Self {
            Self(value)
        }
        pub fn to_f32(self) -> f32 {
            self.0
        }
    }
    pub type f16 = Narrow<0>;
    pub type bf16 = Narrow<1>;
    pub type f8e4m3 = Narrow<2>;
    pub type f8e5m2 = Narrow<3>;

    struct Group {
        barrier: Barrier,
        numbers: Mutex<Vec<u64>>,
    }
    #[derive(Clone, Copy, Default)]
    struct Place {
        block: usize,
        thread: usize,
        block_syncs: u32,
        warp_syncs: u32,
    }
    #[derive(Clone, Copy)]
    struct Member {
        blocks: usize,
        threads: usize,
        block: &'static Group,
        warp: &'static Group,
    }
    #[derive(Clone, Copy, PartialEq)]
    enum Access {
        Read,
        Write,
        Atomic,
        AtomicStore,
    }
    struct Element {
        number: Option<u64>,
        accesses: Vec<(Place, Access)>,
    }
    type Elements = &'static [Mutex<Element>];

    thread_local! {
        static PLACE: Cell<Place> = Cell::default();
        static MEMBER: Cell<Option<Member>> = Cell::default();
    }
    static SHARED: Mutex<BTreeMap<u32, Elements>> = Mutex::new(BTreeMap::new());
    static PANICS: Mutex<Vec<u32>> = Mutex::new(Vec::new());
    static MISTAKE: Mutex<&str> = Mutex::new("");

    fn member() -> Member {
        MEMBER.get().unwrap()
    }
    fn elements(numbers: Vec<Option<u64>>) -> Elements {
        Vec::from_iter(numbers.into_iter().map(|number| Mutex::new(Element { number, accesses: vec![] })))
            .leak()
    }
    #[track_caller]
    fn require(condition: bool) -> bool {
        if !condition {
            PANICS.lock().unwrap().push(Location::caller().line())
        }
        condition
    }
    fn access(element: &Mutex<Element>, kind: Access, change: &dyn Fn(u64) -> u64) -> u64 {
        let (mut element, now) = (element.lock().unwrap(), PLACE.get());
        for &(then, earlier) in &element.accesses {
            let in_warp = then.thread / 32 == now.thread / 32 && then.warp_syncs < now.warp_syncs;
            let is_ordered = then.block == now.block
                && (then.thread == now.thread || in_warp || then.block_syncs < now.block_syncs);
            let may_overlap = matches!(
                (earlier, kind),
                (Access::Read, Access::Read)
                    | (Access::Atomic | Access::AtomicStore, Access::Atomic | Access::AtomicStore)
            );
            if !is_ordered && !may_overlap {
                *MISTAKE.lock().unwrap() = "a race"
            }
        }
        if element.number.is_none() && matches!(kind, Access::Read | Access::Atomic) {
            *MISTAKE.lock().unwrap() = "an unwritten read"
        }
        let old = element.number.unwrap_or(0);
        element.number = Some(change(old));
        element.accesses.push((now, kind));
        old
    }

    #[derive(Clone, Copy)]
    pub struct View<T, const R: usize, const MUT: bool> {
        elements: Elements,
        origin: isize,
        shape: [usize; R],
        strides: [isize; R],
        element: PhantomData<T>,
    }
    pub type Tensor<T, const R: usize> = View<T, R, false>;
    pub type TensorMut<T, const R: usize> = View<T, R, true>;
    type Contents<const R: usize> = (u64, u64, u64, u64, i64, [(usize, isize); R]);

    impl<T: Number + native::Element, const R: usize, const MUT: bool> View<T, R, MUT> {
        fn at_first(given: Contents<R>) -> Vec<T> {
            native::filled((given.0, given.1, given.2, given.3, given.4))
        }
        pub fn new(given: Contents<R>) -> Self {
            let elements =
                elements(Self::at_first(given).into_iter().map(|value| Some(value.number())).collect());
            let origin = given
                .5
                .iter()
                .map(|&(extent, stride)| extent.saturating_sub(1) as isize * (-stride).max(0))
                .sum();
            Self {
                elements,
                origin,
                shape: given.5.map(|axis| axis.0),
                strides: given.5.map(|axis| axis.1),
                element: PhantomData,
            }
        }
        pub fn note_changes(&self, name: &str, given: Contents<R>, stores: &mut Vec<String>) {
            let after =
                Vec::from_iter(self.elements.iter().map(|one| T::make(one.lock().unwrap().number.unwrap())));
            native::note_changes(name, &Self::at_first(given), &after, stores)
        }
    }

    impl<T: Number, const R: usize, const MUT: bool> View<T, R, MUT> {
        pub fn shape(&self) -> [usize; R] {
            self.shape
        }
        pub fn len(&self) -> usize {
            self.shape.iter().product()
        }
        pub fn contains(&self, index: [usize; R]) -> bool {
            (0..R).all(|axis| index[axis] < self.shape[axis])
        }
        fn touch(&self, index: [usize; R], kind: Access, change: &dyn Fn(u64) -> u64) -> Option<T> {
            if !self.contains(index) {
                return None;
            }
            let position =
                self.origin + (0..R).map(|axis| index[axis] as isize * self.strides[axis]).sum::<isize>();
            Some(T::make(access(&self.elements[position as usize], kind, change)))
        }
        #[track_caller]
        fn must_touch(&self, index: [usize; R], kind: Access, change: &dyn Fn(u64) -> u64) -> T {
            require(self.contains(index));
            self.touch(index, kind, change).unwrap_or(T::make(0))
        }
        fn read(&self, index: [usize; R]) -> Option<T> {
            self.touch(index, Access::Read, &|old| old)
        }
        fn later(mut index: [usize; R], steps: usize) -> [usize; R] {
            index[R - 1] = index[R - 1].saturating_add(steps);
            index
        }
        pub fn load_or<const N: usize>(&self, index: [usize; R], outside: T) -> [T; N] {
            std::array::from_fn(|steps| self.read(Self::later(index, steps)).unwrap_or(outside))
        }
        #[track_caller]
        pub fn load<const N: usize>(&self, index: [usize; R]) -> [T; N] {
            require(self.contains(Self::later(index, N - 1)));
            self.load_or(index, T::make(0))
        }
        #[track_caller]
        pub fn narrow(mut self, axis: usize, range: Range<usize>) -> Self {
            let fits = require(range.start <= range.end && range.end <= self.shape[axis]);
            self.origin += range.start as isize * self.strides[axis];
            self.shape[axis] = if fits { range.len() } else { 0 };
            self
        }
        #[track_caller]
        pub fn slice(mut self, ranges: [Range<usize>; R]) -> Self {
            for (axis, range) in ranges.iter().enumerate() {
                self = self.narrow(axis, range.clone())
            }
            self
        }
        pub fn step_by(mut self, axis: usize, step: usize) -> Self {
            self.shape[axis] = (0..self.shape[axis]).step_by(step).count();
            self.strides[axis] *= step as isize;
            self
        }
        pub fn flip(mut self, axis: usize) -> Self {
            self.origin += (self.shape[axis] as isize - 1) * self.strides[axis];
            self.strides[axis] *= -1;
            self
        }
        pub fn permute(self, axes: [usize; R]) -> Self {
            Self {
                shape: axes.map(|axis| self.shape[axis]),
                strides: axes.map(|axis| self.strides[axis]),
                ..self
            }
        }
        pub fn transpose(self) -> Self {
            self.permute(std::array::from_fn(|axis| R - 1 - axis))
        }
        #[track_caller]
        fn without<const LESS: usize>(self, axis: usize, index: usize) -> View<T, LESS, MUT> {
            let Self { elements, origin, shape, strides, element } =
                self.narrow(axis, index..index.saturating_add(1));
            let kept: [usize; LESS] = std::array::from_fn(|other| other + (other >= axis) as usize);
            View {
                elements,
                origin,
                shape: kept.map(|k| shape[k] * shape[axis]),
                strides: kept.map(|k| strides[k]),
                element,
            }
        }
    }
    macro_rules! rows {
        ($($rank:literal $less:literal),*) => {$(impl<T: Number, const MUT: bool> View<T, $rank, MUT> {
            #[track_caller] pub fn row(self, index: usize) -> View<T, $less, MUT> { self.without(0, index) }
            #[track_caller] pub fn column(self, index: usize) -> View<T, $less, MUT> { self.without($less, index) }
        })*};
    }
    rows!(2 1, 3 2, 4 3);

    impl<T: Number, const R: usize> Tensor<T, R> {
        pub fn get(&self, index: [usize; R]) -> Option<T> {
            self.read(index)
        }
    }
    impl<T: Number> Tensor<T, 1> {
        pub fn iter(self) -> impl DoubleEndedIterator<Item = T> {
            (0..self.len()).map(move |index| self[[index]])
        }
    }
    impl<T: Number, const R: usize> Index<[usize; R]> for Tensor<T, R> {
        type Output = T;
        fn index(&self, index: [usize; R]) -> &T {
            Box::leak(Box::new(self.must_touch(index, Access::Read, &|old| old)))
        }
    }
    macro_rules! atomics {
        ($($name:ident |$old:ident, $new:ident| $result:expr;)*) => {$(
            #[track_caller]
            pub fn $name(&self, index: [usize; R], $new: T) -> T where T: PartialOrd {
                self.atomic_update(index, |$old| $result)
            }
        )*};
    }
    impl<T: Number, const R: usize> TensorMut<T, R> {
        pub fn try_get(&self, index: [usize; R]) -> Option<T> {
            self.read(index)
        }
        #[track_caller]
        pub fn get(&self, index: [usize; R]) -> T {
            self.must_touch(index, Access::Read, &|old| old)
        }
        #[track_caller]
        pub fn set(&self, index: [usize; R], value: T) {
            self.must_touch(index, Access::Write, &|_| value.number());
        }
        #[track_caller]
        pub fn update(&self, index: [usize; R], change: impl Fn(T) -> T) {
            self.set(index, change(self.get(index)))
        }
        pub fn store_clipped<const N: usize>(&self, index: [usize; R], values: [T; N]) {
            for (steps, value) in values.iter().enumerate() {
                self.touch(Self::later(index, steps), Access::Write, &|_| value.number());
            }
        }
        #[track_caller]
        pub fn store<const N: usize>(&self, index: [usize; R], values: [T; N]) {
            if require(self.contains(Self::later(index, N - 1))) {
                self.store_clipped(index, values)
            }
        }
        #[track_caller]
        pub fn atomic_update(&self, index: [usize; R], change: impl Fn(T) -> T) -> T {
            self.must_touch(index, Access::Atomic, &|old| change(T::make(old)).number())
        }
        #[track_caller]
        pub fn atomic_compare_exchange(&self, index: [usize; R], current: T, new: T) -> Result<T, T> {
            let old =
                self.atomic_update(index, |old| if old.number() == current.number() { new } else { old });
            if old.number() == current.number() { Ok(old) } else { Err(old) }
        }
        #[track_caller]
        pub fn atomic_load(&self, index: [usize; R]) -> T {
            self.atomic_update(index, |old| old)
        }
        #[track_caller]
        pub fn atomic_store(&self, index: [usize; R], value: T) {
            self.must_touch(index, Access::AtomicStore, &|_| value.number());
        }
        atomics! {
            atomic_add |old, new| T::make(old.number() + new.number());
            atomic_sub |old, new| T::make(old.number() - new.number());
            atomic_and |old, new| T::make(old.number() & new.number());
            atomic_or |old, new| T::make(old.number() | new.number());
            atomic_xor |old, new| T::make(old.number() ^ new.number());
            atomic_min |old, new| if new < old { new } else { old };
            atomic_max |old, new| if new > old { new } else { old };
            atomic_exchange |old, new| new;
        }
    }

    pub fn shared_array<T, const R: usize>(line: u32, shape: [usize; R]) -> TensorMut<T, R> {
        let elements = *SHARED
            .lock()
            .unwrap()
            .entry(line)
            .or_insert_with(|| elements(vec![None; shape.iter().product()]));
        let strides = std::array::from_fn(|axis| shape[axis + 1..].iter().product::<usize>() as isize);
        View { elements, origin: 0, shape, strides, element: PhantomData }
    }
    #[macro_export]
    macro_rules! shared {
        ($type:ty; $($extent:expr),*) => { shared_array::<$type, _>(line!(), [$($extent),*]) };
    }

    fn gather(group: &Group, rank: usize, number: u64) -> Vec<u64> {
        group.numbers.lock().unwrap()[rank] = number;
        group.barrier.wait();
        let numbers = group.numbers.lock().unwrap().clone();
        group.barrier.wait();
        numbers
    }
    fn fold<T: Number>(numbers: &[u64], first: T, combine: impl Fn(T, T) -> T) -> T {
        numbers.iter().fold(first, |left, &right| combine(left, T::make(right)))
    }
    macro_rules! collectives {
        ($rank:expr) => {
            pub fn share_of(range: Range<usize>) -> impl Iterator<Item = usize> {
                range.skip($rank).step_by(size())
            }
            pub fn reduce<T: Number>(value: T, combine: impl Fn(T, T) -> T) -> T {
                let all = of_all(value.number());
                fold(&all[1..], T::make(all[0]), combine)
            }
            pub fn inclusive_scan<T: Number>(value: T, combine: impl Fn(T, T) -> T) -> T {
                let all = of_all(value.number());
                fold(&all[1..$rank + 1], T::make(all[0]), combine)
            }
            pub fn exclusive_scan<T: Number>(value: T, first: T, combine: impl Fn(T, T) -> T) -> T {
                fold(&of_all(value.number())[..$rank], first, combine)
            }
            #[track_caller]
            pub fn broadcast<T: Number>(value: T, source: usize) -> T {
                require(source < size());
                T::make(of_all(value.number())[source % size()])
            }
            pub fn any(predicate: bool) -> bool {
                of_all(predicate as u64).contains(&1)
            }
            pub fn all(predicate: bool) -> bool {
                !of_all(predicate as u64).contains(&0)
            }
        };
    }
    pub mod thread {
        pub fn rank() -> usize {
            super::PLACE.get().thread
        }
    }
    pub mod warp {
        use super::*;
        pub fn lane() -> usize {
            thread::rank() % 32
        }
        pub fn rank() -> usize {
            thread::rank() / 32
        }
        pub fn size() -> usize {
            (block::size() - 32 * rank()).min(32)
        }
        fn of_all(number: u64) -> Vec<u64> {
            gather(member().warp, lane(), number)
        }
        pub fn sync() {
            of_all(0);
            PLACE.set(Place { warp_syncs: PLACE.get().warp_syncs + 1, ..PLACE.get() })
        }
        collectives!(lane());
        pub fn ballot(predicate: bool) -> u32 {
            of_all(predicate as u64).iter().rev().fold(0, |bits, &bit| 2 * bits + bit as u32)
        }
        fn from<T: Number>(value: T, source: usize) -> T {
            of_all(value.number()).get(source).map_or(value, |&n| T::make(n))
        }
        pub fn from_below<T: Number>(value: T, distance: usize) -> T {
            from(value, lane().wrapping_sub(distance))
        }
        pub fn from_above<T: Number>(value: T, distance: usize) -> T {
            from(value, lane() + distance)
        }
        pub fn from_xor<T: Number>(value: T, bits: usize) -> T {
            from(value, lane() ^ bits)
        }
    }
    pub mod block {
        use super::*;
        pub fn rank() -> usize {
            PLACE.get().block
        }
        pub fn size() -> usize {
            member().threads
        }
        fn of_all(number: u64) -> Vec<u64> {
            PLACE.set(Place { block_syncs: PLACE.get().block_syncs + 1, ..PLACE.get() });
            gather(member().block, thread::rank(), number)
        }
        pub fn sync() {
            of_all(0);
        }
        collectives!(thread::rank());
    }
    pub mod grid {
        use super::*;
        pub fn rank() -> usize {
            block::rank() * block::size() + thread::rank()
        }
        pub fn share_of(range: Range<usize>) -> impl Iterator<Item = usize> {
            range.skip(rank()).step_by(member().blocks * block::size())
        }
    }

    pub fn run_threads(grid: [usize; 3], shape: [usize; 3], kernel: &(dyn Fn() + Sync)) {
        let (blocks, threads): (usize, usize) = (grid.iter().product(), shape.iter().product());
        let group = |size| {
            &*Box::leak(Box::new(Group { barrier: Barrier::new(size), numbers: Mutex::new(vec![0; size]) }))
        };
        let block = group(threads);
        let warps = Vec::from_iter((0..threads).step_by(32).map(|first| group((threads - first).min(32))));
        for rank in 0..blocks {
            SHARED.lock().unwrap().clear();
            std::thread::scope(|scope| {
                for thread in 0..threads {
                    let member = Member { blocks, threads, block, warp: warps[thread / 32] };
                    scope.spawn(move || {
                        PLACE.set(Place { block: rank, thread, ..Place::default() });
                        MEMBER.set(Some(member));
                        kernel()
                    });
                }
            });
        }
    }

    pub fn report(stores: Vec<String>) {
        let panics = std::mem::take(&mut *PANICS.lock().unwrap());
        let mistake = std::mem::take(&mut *MISTAKE.lock().unwrap());
        println!("[{panics:?}, {mistake:?}, {{{}}}]", stores.join(", "));
    }
}
