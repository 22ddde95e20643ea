//! The device memory behind the store's buffers, and transfers to and from it.

use std::collections::HashMap;
use std::sync::Arc;

use ash::vk;
use passflow_core::{BufferInfo, Contents, Edit, Id, Resident, Result, Span, Store};
use passflow_graph::plan::Barrier;

use crate::commands::{CommandPool, Recorder, Slice};
use crate::device::Device;
use crate::memory::DeviceBuffer;

/// Transfers pass through mapped memory in pieces of this size, however large they are.
const STAGING_BYTES: usize = 16 << 20;

/// The Vulkan buffers for `ids`, holding what the store says that they hold. Programs share them, so that
/// no command buffer outlives what it refers to.
pub(crate) fn realise(
    device: &Arc<Device>,
    store: &mut Store,
    ids: &[Id],
) -> Result<HashMap<Id, Arc<DeviceBuffer>>> {
    let (mut buffers, mut uploads) = (HashMap::new(), Uploads::new(device));
    for &id in ids {
        let allocate =
            |it: &BufferInfo| Ok(Arc::new(DeviceBuffer::local(device, &it.name, it.bytes)?) as _);
        let buffer = device_buffer(store.resident(id, allocate)?);
        store.info(id)?.pending.iter().try_for_each(|it| uploads.fill(buffer.raw, it))?;
        buffers.insert(id, buffer);
    }
    uploads.submit()?;
    for &id in ids {
        store.info_mut(id)?.pending = None;
    }
    Ok(buffers)
}

fn device_buffer(resident: Resident) -> Arc<DeviceBuffer> {
    resident.downcast().expect("only `realise` allocates")
}

/// Copies `bytes` into `buffer`, from the byte `first` on.
pub(crate) fn upload(
    device: &Arc<Device>,
    buffer: vk::Buffer,
    first: u64,
    bytes: &[u8],
) -> Result<()> {
    let mut uploads = Uploads::new(device);
    uploads.write(buffer, first as usize, bytes)?;
    uploads.submit()
}

enum Transfer {
    Zero(vk::Buffer),
    Copy { from: vk::Buffer, to: vk::Buffer, spans: Vec<Span> },
}

/// Transfers that share a submission, since a world has hundreds of small buffers and each wait is costly on a GPU.
/// Their buffers must outlive it.
struct Uploads<'d> {
    device: &'d Arc<Device>,
    transfers: Vec<Transfer>,
    staging: Vec<DeviceBuffer>,
}

impl<'d> Uploads<'d> {
    fn new(device: &'d Arc<Device>) -> Self {
        Self { device, transfers: Vec::new(), staging: Vec::new() }
    }

    fn fill(&mut self, to: vk::Buffer, contents: &Contents) -> Result<()> {
        match contents {
            Contents::Zeros => self.transfers.push(Transfer::Zero(to)),
            Contents::Bytes(bytes) => self.write(to, 0, bytes)?,
            Contents::Edited { base, bytes, edits } => {
                let (from, bytes) = (device_buffer(base.clone()).raw, *bytes as usize);
                let spans = vec![Span { from: 0, to: 0, bytes }];
                self.transfers.extend((bytes > 0).then_some(Transfer::Copy { from, to, spans }));
                for Edit { source, spans } in edits {
                    let from = source.as_ref().map_or(Ok(to), |it| self.stage(it))?;
                    self.transfers.push(Transfer::Copy { from, to, spans: spans.clone() });
                }
            }
        }
        Ok(())
    }

    fn write(&mut self, to: vk::Buffer, first: usize, bytes: &[u8]) -> Result<()> {
        for (offset, piece) in (first..).step_by(STAGING_BYTES).zip(bytes.chunks(STAGING_BYTES)) {
            let (from, span) =
                (self.stage(piece)?, Span { from: 0, to: offset, bytes: piece.len() });
            self.transfers.push(Transfer::Copy { from, to, spans: vec![span] });
        }
        Ok(())
    }

    /// A mapped buffer that holds `bytes`.
    fn stage(&mut self, bytes: &[u8]) -> Result<vk::Buffer> {
        if self.staging.iter().map(|it| it.bytes as usize).sum::<usize>() + bytes.len()
            > STAGING_BYTES
        {
            self.submit()?;
        }
        let mut staging = DeviceBuffer::for_upload(self.device, "staging", bytes.len() as u64)?;
        staging.mapped_mut()[..bytes.len()].copy_from_slice(bytes);
        Ok(self.staging.push_mut(staging).raw)
    }

    fn submit(&mut self) -> Result<()> {
        if !self.transfers.is_empty() {
            run(self.device, &mut CommandPool::new(self.device)?, |commands| {
                for transfer in self.transfers.drain(..) {
                    commands.barrier(&Barrier::full());
                    match transfer {
                        Transfer::Zero(buffer) => commands.zero(buffer),
                        Transfer::Copy { from, to, spans } => commands.copy_spans(from, to, &spans),
                    }
                }
            })?;
        }
        self.staging.clear();
        Ok(())
    }
}

/// The mapped memory and the commands that reads pass through. They are kept, since making them can take longer than
/// the copy.
#[derive(Default)]
pub(crate) struct Downloads(Option<(DeviceBuffer, CommandPool)>);

impl Downloads {
    pub fn bytes(&self) -> u64 {
        self.0.as_ref().map_or(0, |(staging, _)| staging.bytes)
    }

    /// Fills `bytes` from `buffer`, from the byte `first` on.
    pub fn fetch(
        &mut self,
        device: &Arc<Device>,
        buffer: vk::Buffer,
        first: u64,
        bytes: &mut [u8],
    ) -> Result<()> {
        let size = bytes.len().next_power_of_two().min(STAGING_BYTES) as u64;
        let (staging, pool) = match self.0.take().filter(|(staging, _)| staging.bytes >= size) {
            Some(kept) => self.0.insert(kept),
            None => self.0.insert((
                DeviceBuffer::for_download(device, "staging", size)?,
                CommandPool::new(device)?,
            )),
        };
        for (offset, piece) in (first..).step_by(STAGING_BYTES).zip(bytes.chunks_mut(STAGING_BYTES))
        {
            let from = Slice { buffer, offset, bytes: piece.len() as u64 };
            run(device, pool, |commands| {
                commands.barrier(&Barrier::full());
                commands.copy(from, Slice { buffer: staging.raw, offset: 0, ..from });
                commands.barrier(&Barrier::to_host());
            })?;
            piece.copy_from_slice(&staging.mapped()[..piece.len()]);
        }
        Ok(())
    }
}

/// Runs a few commands, and waits for them. Nothing else may use the `pool`.
fn run(
    device: &Device,
    pool: &mut CommandPool,
    commands: impl FnOnce(&mut Recorder),
) -> Result<()> {
    device.require_answering()?;
    // SAFETY: its last commands were waited for here.
    unsafe { pool.reset() }?;
    let recorded = pool.record(|recorder| {
        commands(recorder);
        Ok(())
    })?;
    // SAFETY: the commands were just recorded, and the pool and buffers outlive the wait.
    unsafe { device.execute(&[recorded], &[]) }.map(drop).inspect_err(|_| device.drain())
}
