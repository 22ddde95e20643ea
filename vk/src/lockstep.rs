//! Lets many parts of one shape share their dispatches.
//!
//! Parts whose plans have the same loops and branches are offered the same segments, and each skips
//! those that are not its turn. So one recording serves them all, in which the passes of a batch that
//! have one kernel are one instanced dispatch.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use passflow_core::{Kernel, KernelSource, Result};
use passflow_graph::plan::{Barrier, Command, Dispatch, Groups, Memory, Plan, Range, Work};
use passflow_graph::speculation::MOST_SEGMENTS;
use passflow_graph::{Issued, Reflect};

use crate::commands::Slice;
use crate::device::Device;
use crate::memory::DeviceBuffer;
use crate::part::Part;
use crate::pipeline::{Pipeline, Pipelines};
use crate::record::{Action, Recording, Segment, Size, Step};
use crate::shader::instancing::{FIRST_WORD, SIZES, instanced};
use crate::transfers::upload;

/// Fewer passes than this are not worth another pipeline.
const LEAST_INSTANCES: usize = 8;
/// The lengths of the arrays of descriptors that pipelines are made for.
const ARRAYS: [usize; 3] = [16, 48, 128];
/// Each workgroup of a larger dispatch takes several of its instance's in turn.
const MOST_GROUPS: usize = 2048;
/// The parts whose guesses make a round.
const FORECASTERS: usize = 4;

pub(crate) struct Lockstep {
    /// The parts' indices.
    pub members: Vec<usize>,
    pub recording: Recording,
    round: Vec<usize>,
    _table: DeviceBuffer,
}

/// Some commands of a batch, each with its part. Several are passes of one kernel.
type Bundle<'p> = Vec<(&'p Part, &'p Command)>;

impl Lockstep {
    /// One for each set of `parts` that is large enough.
    pub fn find(
        device: &Arc<Device>,
        pipelines: &mut Pipelines,
        parts: &[Part],
    ) -> Result<Vec<Self>> {
        let mut sets: Vec<Vec<usize>> = Vec::new();
        for (index, Part { plan, .. }) in parts.iter().enumerate() {
            let is_like = |it: &Plan| it.exits == plan.exits && it.decisions == plan.decisions;
            match sets.iter_mut().find(|set| is_like(&parts[set[0]].plan)) {
                Some(set) => set.push(index),
                None => sets.push(vec![index]),
            }
        }
        // A sanitized kernel numbers its invocations within one dispatch.
        let can_share =
            device.adapter.can_instance() && !parts.iter().any(|it| it.plan.options.check);
        sets.retain(|set| set.len() >= LEAST_INSTANCES && can_share);
        sets.into_iter().map(|set| Self::new(device, pipelines, parts, set)).collect()
    }

    fn new(
        device: &Arc<Device>,
        pipelines: &mut Pipelines,
        parts: &[Part],
        members: Vec<usize>,
    ) -> Result<Self> {
        let parts = Vec::from_iter(members.iter().map(|&index| &parts[index]));
        let count = parts[0].plan.segments.len();
        let of_segment = |at| bundles(&parts, |plan| plan.segments.get(at).unwrap_or(&plan.report));
        let segments = Vec::from_iter((0..=count).map(of_segment));
        let all = || segments.iter().flatten().flat_map(|(_, bundles)| bundles);
        let kernels = Vec::from_iter(all().filter_map(|it| instanced_kernel(it)));
        pipelines.prepare(&Vec::from_iter(indexmap::IndexSet::<_>::from_iter(&kernels)));

        let mut table = Table { alignment: device.limits().alignment, ..Table::default() };
        for (_, dispatch) in all().filter(|it| it.len() > 1).flat_map(|it| dispatches(it)) {
            table.add(&dispatch.constants);
            table.add(&[table.first_word(dispatch)]);
            if let Groups::Direct(groups) = dispatch.groups {
                table.add(&groups);
            }
        }
        let buffer = DeviceBuffer::local(device, "instances", table.bytes.len() as u64)?;
        upload(device, buffer.raw, 0, &table.bytes)?;
        let mut writer = Writer { recording: Recording::empty(device)?, pipelines, table, buffer };
        let segments = segments.into_iter().map(|batches| writer.segment(batches));
        let mut segments = segments.collect::<Result<Vec<_>>>()?;
        let Writer { mut recording, buffer, .. } = writer;
        (recording.report, recording.segments) = (segments.pop().filter(|_| count > 1), segments);
        Ok(Self { members, recording, round: Vec::with_capacity(MOST_SEGMENTS), _table: buffer })
    }

    /// Gives its members one round. That of the hindmost is in it, so the run goes on.
    pub fn choose_round(&mut self, parts: &mut [Part]) {
        let Self { members, round, .. } = self;
        members.sort_unstable_by_key(|&it| (parts[it].speculation.place(), it));
        let running =
            members.partition_point(|&it| !parts[it].speculation.has_ended(&parts[it].plan));
        let forecasters =
            || members[..running].iter().step_by(running.div_ceil(FORECASTERS).max(1));
        for &index in forecasters() {
            let Part { speculation, plan, .. } = &mut parts[index];
            speculation.choose_round(plan);
        }
        let mut wishes = [&[][..]; FORECASTERS];
        wishes
            .iter_mut()
            .zip(forecasters())
            .for_each(|(wish, &it)| *wish = parts[it].speculation.round().awaited());
        // The earliest segment goes first, so those who have left a loop wait for the others.
        round.clear();
        while let Some(&next) =
            wishes.iter().filter_map(|it| it.first()).min().filter(|_| round.len() < MOST_SEGMENTS)
        {
            round.push(next);
            wishes.iter_mut().for_each(|it| *it = it.strip_prefix(&[next]).unwrap_or(it));
        }
        members.iter().for_each(|&index| parts[index].speculation.impose_round(round));
    }
}

/// The batches of one segment of all the `parts`, each with the barrier that covers theirs.
fn bundles<'p>(
    parts: &[&'p Part],
    segment: impl Fn(&'p Plan) -> &'p Vec<Command>,
) -> Vec<(Barrier, Vec<Bundle<'p>>)> {
    let mut batches: Vec<(Barrier, IndexMap<_, Bundle>)> = Vec::new();
    for &part in parts {
        let own = segment(&part.plan).chunk_by(|_, next| next.work().is_some());
        for (level, commands) in own.enumerate() {
            // An instance reads its own size, which a barrier for an indirect dispatch would not cover.
            batches
                .resize_with(batches.len().max(level + 1), || (Barrier::full(), IndexMap::new()));
            for command in commands {
                let key = match command {
                    Command::Barrier(barrier) => {
                        batches[level].0.after |= barrier.after;
                        continue;
                    }
                    Command::Work { work: Work::Dispatch(it), .. } => {
                        Some(Arc::as_ptr(&part.linkage.pipelines[it.kernel]))
                    }
                    Command::Work { .. } => None,
                };
                batches[level].1.entry(key).or_default().push((part, command));
            }
        }
    }
    let split = |alike: Bundle<'p>| {
        let each = if instanced_kernel(&alike).is_some() {
            alike.len().div_ceil(alike.len().div_ceil(ARRAYS[2]))
        } else {
            1
        };
        Vec::from_iter(alike.chunks(each).map(<[_]>::to_vec))
    };
    batches
        .into_iter()
        .map(|(barrier, all)| (barrier, all.into_values().flat_map(split).collect()))
        .collect()
}

fn dispatches<'p>(
    bundle: &Bundle<'p>,
) -> impl Iterator<Item = (&'p Part, &'p Dispatch<Memory>)> + Clone {
    bundle.iter().filter_map(|&(part, command)| match command.work()? {
        Work::Dispatch(dispatch) => Some((part, dispatch)),
        Work::Copy { .. } => None,
    })
}

/// Unless the passes are too few, or have no GLSL to wrap.
fn instanced_kernel(bundle: &Bundle) -> Option<Kernel> {
    let (part, dispatch) = dispatches(bundle).next().filter(|_| bundle.len() >= LEAST_INSTANCES)?;
    let (kernel, pipeline) =
        (&part.plan.kernels[dispatch.kernel], &part.linkage.pipelines[dispatch.kernel]);
    let count = ARRAYS.into_iter().find(|&it| it >= bundle.len()).unwrap_or(ARRAYS[2]);
    (!matches!(kernel.source(), KernelSource::Spirv(_)))
        .then(|| instanced(kernel, count, pipeline.shares_memory))
}

/// The words that instances read in place of push constants and sizes.
#[derive(Default)]
struct Table {
    bytes: Vec<u8>,
    offsets: HashMap<Vec<u32>, u64>,
    alignment: u64,
}

impl Table {
    fn add(&mut self, words: &[u32]) {
        self.offsets.entry(words.into()).or_insert_with(|| {
            let offset = self.bytes.len().next_multiple_of(self.alignment as usize);
            self.bytes.resize(offset, 0);
            self.bytes.extend(bytemuck::cast_slice(words));
            offset as u64
        });
    }

    /// Where its group counts are in a binding, which must start at a multiple of the alignment.
    fn first_word(&self, dispatch: &Dispatch<Memory>) -> u32 {
        match dispatch.groups {
            Groups::Direct(_) => 0,
            Groups::Indirect(range) => (range.offset % self.alignment / 4) as u32,
        }
    }
}

struct Writer<'a> {
    recording: Recording,
    pipelines: &'a mut Pipelines,
    table: Table,
    buffer: DeviceBuffer,
}

impl Writer<'_> {
    fn segment(&mut self, batches: Vec<(Barrier, Vec<Bundle>)>) -> Result<Segment> {
        let (mut steps, mut issued) = (Vec::new(), Issued::default());
        for (barrier, bundles) in batches {
            steps.push(Step::Barrier(barrier));
            issued.barriers += 1;
            for bundle in bundles {
                // A user's kernel that cannot be wrapped still runs, one pass at a time.
                let pipeline =
                    instanced_kernel(&bundle).and_then(|it| self.pipelines.get(&it).ok());
                for &(part, command) in &bundle[..if pipeline.is_some() { 1 } else { bundle.len() }]
                {
                    steps.push(match (&pipeline, command) {
                        (Some(pipeline), Command::Work { path, .. }) => Step::Work(
                            Arc::clone(&part.linkage.labels[*path]),
                            self.instances(pipeline, &bundle)?,
                        ),
                        _ => part.linkage.step(command, &mut self.recording.descriptors)?,
                    });
                    issued.count(Issued::by(std::slice::from_ref(command)));
                }
            }
        }
        issued.submissions = u64::from(!steps.is_empty());
        self.recording.segment(steps, issued, None)
    }

    fn instances(&mut self, pipeline: &Arc<Pipeline>, bundle: &Bundle) -> Result<Action> {
        let in_table = |words: &[u32]| Slice {
            buffer: self.buffer.raw,
            offset: self.table.offsets[words],
            bytes: 4 * words.len() as u64,
        };
        let block = |name: Option<&str>, (part, dispatch): (&Part, &Dispatch<Memory>)| match (
            name,
            dispatch.groups,
        ) {
            (None, _) => in_table(&dispatch.constants),
            (Some(FIRST_WORD), _) => in_table(&[self.table.first_word(dispatch)]),
            (Some(SIZES), Groups::Direct(groups)) => in_table(&groups),
            (Some(SIZES), Groups::Indirect(Range { memory, offset, bytes })) => {
                let before = offset % self.table.alignment;
                part.linkage.memory.slice(Range {
                    memory,
                    offset: offset - before,
                    bytes: before + bytes,
                })
            }
            (Some(name), _) => {
                let slots = &part.linkage.pipelines[dispatch.kernel].interface.slots;
                let binding = slots.iter().position(|it| it.name == name).unwrap_or_default();
                part.linkage.memory.slice(dispatch.bindings[binding].0)
            }
        };
        let mut slices = Vec::new();
        for (binding, &(_, length)) in pipeline.bindings.iter().enumerate() {
            let name = pipeline.interface.slots.get(binding).map(|it| &it.name[..]);
            // Every descriptor must be valid, though no workgroup takes the surplus ones.
            slices
                .extend(dispatches(bundle).cycle().take(length as usize).map(|it| block(name, it)));
        }
        let most = dispatches(bundle).map(|(_, it)| it.most_groups).max().unwrap_or(1);
        Ok(Action::Dispatch {
            set: self.recording.descriptors.set(pipeline, slices)?,
            pipeline: Arc::clone(pipeline),
            constants: Box::default(),
            size: Size::Direct([
                most.clamp(1, (MOST_GROUPS / bundle.len()) as u32),
                1,
                bundle.len() as u32,
            ]),
        })
    }
}
