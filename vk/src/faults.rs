//! Failures that tests ask for. Without the `fault-injection` feature there are none.

use std::sync::{Mutex, MutexGuard, PoisonError};

use ash::vk;

#[derive(Default)]
pub(crate) struct Faults(Mutex<Countdowns>);

/// How many more calls of each kind succeed.
#[derive(Default)]
struct Countdowns {
    queue_calls: Option<u64>,
    allocations: Option<u64>,
}

impl Faults {
    pub fn from_environment() -> Self {
        let count = |name| {
            let setting = std::env::var(name).ok();
            setting.filter(|_| cfg!(feature = "fault-injection"))?.parse().ok()
        };
        Self(Mutex::new(Countdowns {
            queue_calls: count("PASSFLOW_LOSE_DEVICE_AFTER"),
            allocations: count("PASSFLOW_FAIL_ALLOCATION_AFTER"),
        }))
    }

    /// Comes with each submission and each wait. A lost device stays lost.
    pub fn use_queue(&self) -> Result<(), vk::Result> {
        if let Some(left) = &mut self.countdowns().queue_calls {
            *left = left.checked_sub(1).ok_or(vk::Result::ERROR_DEVICE_LOST)?;
        }
        Ok(())
    }

    /// Comes before each Vulkan object that takes memory. It fails only once.
    pub fn allocate(&self) -> Result<(), vk::Result> {
        let allocations = &mut self.countdowns().allocations;
        if let Some(left) = allocations.take() {
            *allocations = Some(left.checked_sub(1).ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?);
        }
        Ok(())
    }

    fn countdowns(&self) -> MutexGuard<'_, Countdowns> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(feature = "fault-injection")]
#[doc(hidden)]
impl crate::Gpu {
    /// Loses the device after that many more submissions and waits.
    pub fn lose_device_after(&self, calls: Option<u64>) {
        self.device.faults.countdowns().queue_calls = calls;
    }

    /// Runs out of memory once, after that many more allocations.
    pub fn fail_allocation_after(&self, allocations: Option<u64>) {
        self.device.faults.countdowns().allocations = allocations;
    }

    /// Whether many parts of one shape share their dispatches on it.
    pub fn can_instance(&self) -> bool {
        self.device.adapter.can_instance()
    }

    /// Counts the owners of Vulkan objects, each of which holds the device.
    pub fn live_objects(&self) -> usize {
        std::sync::Arc::strong_count(&self.device) - 2 * usize::from(self.downloads.bytes() > 0)
    }
}
