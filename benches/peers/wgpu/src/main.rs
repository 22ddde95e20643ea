//! Prints the host's median time for a frame, in ms, and the least count over the passes run.
//!
//! All the dispatches share one compute pass and one bind group, which is wgpu's cheapest way.

use std::error::Error;
use std::time::Instant;

const PASSES: u32 = 1000;
const GROUPS: u32 = 16;
const FRAMES: u32 = 40;
const BYTES: u64 = 4 * 64 * GROUPS as u64;
const COUNT: &str = "
    @group(0) @binding(0) var<storage, read_write> counts: array<u32>;
    @compute @workgroup_size(64)
    fn main(@builtin(global_invocation_id) id: vec3<u32>) { counts[id.x] += 1u; }";

fn main() -> Result<(), Box<dyn Error>> {
    let instance = wgpu::Instance::default();
    let adapter = wgpu::util::initialize_adapter_from_env_or_default(&instance, None);
    let adapter = pollster::block_on(adapter)?;
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: BYTES,
            usage,
            mapped_at_creation: false,
        })
    };
    let counts = buffer(wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
    let pipeline = pipeline(&device);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry { binding: 0, resource: counts.as_entire_binding() }],
    });

    let mut times = Vec::new();
    for _ in 0..FRAMES {
        let start = Instant::now();
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        (0..PASSES).for_each(|_| pass.dispatch_workgroups(GROUPS, 1, 1));
        drop(pass);
        queue.submit([encoder.finish()]);
        times.push(start.elapsed());
        device.poll(wgpu::PollType::wait_indefinitely())?;
    }
    times.sort_unstable();

    let seen = buffer(wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(&counts, 0, &seen, 0, BYTES);
    queue.submit([encoder.finish()]);
    seen.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let view = seen.get_mapped_range(..)?;
    let least = bytemuck::cast_slice::<u8, u32>(&view).iter().copied().min().unwrap_or_default();
    let share = f64::from(least) / f64::from(PASSES * FRAMES);
    println!("{} {share}", 1e3 * times[times.len() / 2].as_secs_f64());
    Ok(())
}

fn pipeline(device: &wgpu::Device) -> wgpu::ComputePipeline {
    let source = wgpu::ShaderSource::Wgsl(COUNT.into());
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    })
}
