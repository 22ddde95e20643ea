//! The Vulkan buffers behind a plan's ranges.

use std::collections::HashMap;
use std::sync::Arc;

use passflow_core::{Id, Result};
use passflow_graph::plan::{Memory, Plan, Range};

use crate::commands::Slice;
use crate::device::Device;
use crate::memory::DeviceBuffer;
use crate::transfers::upload;

pub(crate) struct ProgramMemory {
    persistent: HashMap<Id, Arc<DeviceBuffer>>,
    arenas: Vec<DeviceBuffer>,
    table: DeviceBuffer,
    pub inbox: DeviceBuffer,
    pub outbox: DeviceBuffer,
}

impl ProgramMemory {
    pub fn new(
        device: &Arc<Device>,
        plan: &Plan,
        persistent: HashMap<Id, Arc<DeviceBuffer>>,
    ) -> Result<Self> {
        let arena = |&bytes| DeviceBuffer::local(device, "transients", bytes);
        // An empty range may be bound at the table's very end, and needs a byte there.
        let table = DeviceBuffer::local(device, "pass sizes", plan.table.len() as u64 + 1)?;
        upload(device, table.raw, 0, &plan.table)?;
        Ok(Self {
            persistent,
            arenas: plan.arenas.iter().map(arena).collect::<Result<_>>()?,
            table,
            inbox: DeviceBuffer::for_upload(device, "parameters", plan.mail.inbox_bytes)?,
            outbox: DeviceBuffer::for_download(device, "readbacks", plan.mail.outbox_bytes)?,
        })
    }

    pub fn device_bytes(&self) -> u64 {
        self.arenas.iter().map(|arena| arena.bytes).sum::<u64>() + self.table.bytes
    }

    pub fn persistent(&self, id: Id) -> Arc<DeviceBuffer> {
        Arc::clone(&self.persistent[&id])
    }

    pub fn slice(&self, Range { memory, offset, bytes }: Range<Memory>) -> Slice {
        let buffer = match memory {
            Memory::Persistent(id) => self.persistent[&id].raw,
            Memory::Arena(index) => self.arenas[index].raw,
            Memory::Table => self.table.raw,
            Memory::Inbox => self.inbox.raw,
            Memory::Outbox => self.outbox.raw,
        };
        Slice { buffer, offset, bytes }
    }
}
