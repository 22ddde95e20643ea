//! Ties buffers and parameters to the life of whatever they were made for.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::Id;

/// The back end's memory for one buffer.
pub type Resident = Arc<dyn Any + Send + Sync>;

type Residents = Mutex<HashMap<Id, Resident>>;

/// Frees the buffers and parameters that were made [`under`](crate::Store::under) it when it is
/// dropped. Keep one beside a solver that should not last as long as its device.
#[derive(Debug, Default)]
pub struct Lease(Arc<Residents>);

/// The lease of one buffer or parameter, which may have ended.
#[derive(Clone, Debug)]
pub(crate) struct Holder(Weak<Residents>);

impl Holder {
    pub fn of(lease: &Lease) -> Self {
        Self(Arc::downgrade(&lease.0))
    }

    pub fn is(&self, lease: &Lease) -> bool {
        std::ptr::eq(self.0.as_ptr(), Arc::as_ptr(&lease.0))
    }

    pub fn is_alive(&self) -> bool {
        self.0.strong_count() > 0
    }

    pub fn with_residents<R>(
        &self,
        use_them: impl FnOnce(&mut HashMap<Id, Resident>) -> R,
    ) -> Option<R> {
        Some(use_them(&mut self.0.upgrade()?.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

/// While it lives, all that a store makes belongs to one lease.
#[must_use]
pub struct Loan {
    _holder: Arc<Holder>,
}

/// Says who holds what a store makes: the innermost loan, or else the store itself.
#[derive(Debug, Default)]
pub(crate) struct Loans {
    own: Lease,
    /// Those that no loan shares have ended. They are used again, so that a frame allocates nothing.
    open: Vec<Arc<Holder>>,
    /// Each lease that has had a loan.
    known: Vec<Holder>,
}

impl Loans {
    pub fn open(&mut self, lease: &Lease) -> Loan {
        let ended = self.open.iter().position(|it| Arc::strong_count(it) == 1);
        let mut holder = ended.map_or_else(|| Holder::of(lease).into(), |at| self.open.remove(at));
        *Arc::make_mut(&mut holder) = Holder::of(lease);
        if !self.known.iter().any(|known| known.is(lease)) {
            self.known.push(Holder::of(lease));
        }
        self.open.push(holder.clone());
        Loan { _holder: holder }
    }

    /// Whether a lease has been dropped since this was last asked.
    pub fn take_ended(&mut self) -> bool {
        self.known.extract_if(.., |known| !known.is_alive()).count() > 0
    }

    pub fn holder(&self) -> Holder {
        let innermost = self.open.iter().rev().find(|it| Arc::strong_count(it) > 1);
        innermost.map_or_else(|| Holder::of(&self.own), |it| Holder::clone(it))
    }
}
