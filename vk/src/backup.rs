//! A copy of all that a run may change, so that the run can be undone.

use std::sync::Arc;

use ash::vk;
use passflow_core::Result;
use passflow_graph::plan::Barrier;

use crate::commands::{CommandPool, Slice};
use crate::device::Device;
use crate::memory::DeviceBuffer;

/// The buffers that a program changes, as one of its runs found them.
pub struct Backup {
    /// After a barrier, and with none.
    pub(crate) save: [vk::CommandBuffer; 2],
    restore: vk::CommandBuffer,
    device: Arc<Device>,
    _pool: CommandPool,
    _pairs: Vec<(Arc<DeviceBuffer>, DeviceBuffer)>,
}

impl Backup {
    pub(crate) fn new(
        device: &Arc<Device>,
        buffers: impl Iterator<Item = Arc<DeviceBuffer>>,
    ) -> Result<Self> {
        let with_copy = |it: Arc<DeviceBuffer>| {
            DeviceBuffer::local(device, "backup", it.bytes).map(|copy| (it, copy))
        };
        let pairs: Vec<_> =
            buffers.filter(|it| it.bytes > 0).map(with_copy).collect::<Result<_>>()?;
        let mut pool = CommandPool::new(device)?;
        let mut record = |from: usize, has_barrier: bool| {
            pool.record(|recorder| {
                if has_barrier {
                    recorder.barrier(&Barrier::full());
                }
                for (buffer, copy) in &pairs {
                    let whole = |raw| Slice { buffer: raw, offset: 0, bytes: buffer.bytes };
                    let both = [buffer.raw, copy.raw].map(whole);
                    recorder.copy(both[from], both[1 - from]);
                }
                Ok(())
            })
        };
        let (save, restore) = ([record(0, true)?, record(0, false)?], record(1, true)?);
        Ok(Self { save, restore, device: Arc::clone(device), _pool: pool, _pairs: pairs })
    }

    /// Puts back what the buffers held.
    ///
    /// # Errors
    /// If the device was lost.
    pub fn restore(&self) -> Result<()> {
        self.execute(self.restore)
    }

    pub(crate) fn execute(&self, commands: vk::CommandBuffer) -> Result<()> {
        // SAFETY: they are its own, and it keeps them and their buffers alive until the wait has ended.
        let done = unsafe { self.device.execute(&[commands], &[]) };
        done.map(drop).inspect_err(|_| self.device.drain())
    }
}
