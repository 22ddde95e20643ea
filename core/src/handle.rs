//! Small `Copy` handles that stand for device memory.

use std::fmt;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::Element;

/// Identifies one store or graph, so that a handle used with the wrong one is caught.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Owner(u32);

impl Default for Owner {
    /// An owner that differs from every other.
    fn default() -> Self {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// An entry in one of an owner's tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id {
    /// Who made it.
    pub owner: Owner,
    /// Its place in the table.
    pub index: usize,
}

impl Id {
    /// The index, if `owner` made this entry.
    pub fn index_in(self, owner: Owner) -> Option<usize> {
        (self.owner == owner).then_some(self.index)
    }
}

/// A [`Buffer`] without its element type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RawBuffer {
    /// Which buffer.
    pub id: Id,
    /// How much of it the handle covers.
    pub bytes: u64,
}

/// An array of `T` on the device: a persistent buffer of a store, or a transient of a graph.
pub struct Buffer<T> {
    raw: RawBuffer,
    element: PhantomData<fn() -> T>,
}

impl<T: Element> Buffer<T> {
    #[doc(hidden)]
    pub fn new(id: Id, len: usize) -> Self {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        Self { raw: RawBuffer { id, bytes }, element: PhantomData }
    }

    #[doc(hidden)]
    pub fn raw(self) -> RawBuffer {
        self.raw
    }

    /// The number of elements.
    pub fn len(self) -> usize {
        (self.raw.bytes / size_of::<T>().max(1) as u64) as usize
    }

    /// Whether there are no elements.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The same memory seen as elements of another type: as many whole ones as fit.
    pub fn cast<U: Element>(self) -> Buffer<U> {
        Buffer { raw: self.raw, element: PhantomData }
    }
}

/// A small value, or a short array, that the host may change between runs of a program.
pub struct Param<T> {
    id: Id,
    element: PhantomData<fn() -> T>,
}

impl<T> Param<T> {
    pub(crate) fn new(id: Id) -> Self {
        Self { id, element: PhantomData }
    }

    #[doc(hidden)]
    pub fn id(self) -> Id {
        self.id
    }
}

// Deriving these would demand the same traits of `T`.
macro_rules! plain_handle {
    ($handle:ident, $key:ident) => {
        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<T> Copy for $handle<T> {}

        impl<T> PartialEq for $handle<T> {
            fn eq(&self, other: &Self) -> bool {
                self.$key == other.$key
            }
        }

        impl<T> Eq for $handle<T> {}

        impl<T> fmt::Debug for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($handle)).field(&self.$key).finish()
            }
        }
    };
}
plain_handle!(Buffer, raw);
plain_handle!(Param, id);
