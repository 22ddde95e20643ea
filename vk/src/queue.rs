//! The device's queue, and waiting for it.

use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ash::vk;
use passflow_core::{Error, ErrorKind, Result};

use crate::DeviceKind;
use crate::device::Device;
use crate::error::Doing;

pub(crate) struct Queue {
    pub raw: vk::Queue,
    /// Not signalled, and not in use, while the queue is not locked. It is null until the first
    /// submission, since a driver that only compiles kernels has no fences.
    pub fence: vk::Fence,
    pub timeout: Duration,
}

impl Queue {
    /// A CPU may well take many minutes over what a GPU does in one.
    pub fn usual_timeout(kind: DeviceKind) -> Duration {
        Duration::from_secs(if kind == DeviceKind::Software { 24 * 3600 } else { 300 })
    }
}

impl Device {
    /// Submits `awaited` and then `ahead`, and waits for the first. Returns how long that took.
    ///
    /// # Safety
    /// All must be recorded. They and what they use must stay alive, and untouched by the host,
    /// until they have been waited for. After an error, that takes [`drain`](Self::drain).
    pub unsafe fn execute(
        &self,
        awaited: &[vk::CommandBuffer],
        ahead: &[vk::CommandBuffer],
    ) -> Result<Duration> {
        self.require_answering()?;
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        if queue.fence == vk::Fence::null() {
            // SAFETY: a fence needs nothing but the device.
            let fence = unsafe { self.raw.create_fence(&Default::default(), None) };
            queue.fence = fence.doing("submitting work")?;
        }
        let submit = |commands, fence| {
            let submission = vk::SubmitInfo::default().command_buffers(commands);
            // SAFETY: the lock gives us the queue and the fence, and the caller vouches for the rest.
            unsafe { self.raw.queue_submit(queue.raw, &[submission], fence) }
                .doing("submitting work")
        };
        self.faults.use_queue().doing("submitting work")?;
        submit(awaited, queue.fence)?;
        let rest = if ahead.is_empty() { Ok(()) } else { submit(ahead, vk::Fence::null()) };
        let start = Instant::now();
        self.await_fence(&queue).and(rest)?;
        self.faults.use_queue().doing("running a program").map(|()| start.elapsed())
    }

    /// Waits for all that has been submitted, as far as the device still answers.
    pub fn drain(&self) {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let is_running = !self.is_hung() && queue.fence != vk::Fence::null();
        // SAFETY: the lock gives us the queue and the fence.
        if is_running && unsafe { self.raw.queue_submit(queue.raw, &[], queue.fence) }.is_ok() {
            self.await_fence(&queue).ok();
        }
    }

    /// Whether some work may still be running. Then nothing that it uses may be destroyed.
    pub fn is_hung(&self) -> bool {
        self.hung.load(Relaxed)
    }

    pub fn require_answering(&self) -> Result<()> {
        let timeout = || self.queue.lock().unwrap_or_else(PoisonError::into_inner).timeout;
        if self.is_hung() { Err(hung(timeout())) } else { Ok(()) }
    }

    fn await_fence(&self, queue: &Queue) -> Result<()> {
        let timeout = u64::try_from(queue.timeout.as_nanos()).unwrap_or(u64::MAX);
        // SAFETY: the fence has been submitted, and is reset only once it has been signalled.
        let waited = unsafe {
            (self.raw.wait_for_fences(&[queue.fence], true, timeout))
                .and_then(|()| self.raw.reset_fences(&[queue.fence]))
        };
        if waited == Err(vk::Result::TIMEOUT) {
            self.hung.store(true, Relaxed);
            return Err(hung(queue.timeout));
        }
        waited.doing("running a program")
    }
}

fn hung(timeout: Duration) -> Error {
    Error::new(ErrorKind::Device, format!("the device has not answered within {timeout:?}")).help(
        "look for a kernel that never ends, or raise PASSFLOW_TIMEOUT; then open the device again",
    )
}
