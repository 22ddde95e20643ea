//! Each mistake in a graph is refused with the pass, the buffer and the cause.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Kernel, element};
use passflow_graph::Graph;
use passflow_vk::Gpu;

use crate::{each, increment, successor};

/// Asserts that the graph, built in a scope called `body`, is refused with all of `expected`.
#[track_caller]
pub fn refused(expected: &[&str], build: impl FnOnce(&mut Gpu, &mut Graph, Buffer<u32>)) {
    let mut gpu = Gpu::open().unwrap();
    let (mut graph, counts) = (Graph::new(), gpu.zeroed("counts", 8));
    graph.scope("body", |g| build(&mut gpu, g, counts));
    let message = gpu.compile(&graph).unwrap_err().to_string();
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

#[test]
fn wrong_names() {
    let kernel = each("k", "buffer P { uint positions[]; };", "positions[i] = 0;");
    refused(&["body/k: k.comp has no block `position`", "did you mean `positions`"], |_, g, x| {
        g.pass(&kernel).update("position", x).over(8);
    });
    refused(&["body/successor", "needs the block `y`"], |_, g, x| {
        g.pass(&successor()).read("x", x).over(8);
    });
    refused(&["`x` is given twice"], |_, g, x| {
        g.pass(&increment()).update("x", x).update("x", x).over(8);
    });
}

#[test]
fn wrong_access() {
    refused(&["body/increment: `counts` (bound as `x`)", "`read`", "`update`"], |_, g, x| {
        g.pass(&increment()).read("x", x).over(8);
    });
    refused(&["`counts` is written, and bound as both `x` and `y`"], |_, g, x| {
        g.pass(&successor()).read("x", x).write("y", x).over(8);
    });
}

#[test]
fn wrong_strides_and_types() {
    let kernel = each("k", "buffer P { vec3 points[]; };", "points[i] *= 2;");
    refused(&["body/k: `points` holds 12-byte", "16-byte stride", "use Vec4"], |gpu, g, _| {
        g.pass(&kernel).update("points", gpu.zeroed::<Vec3>("points", 8)).over(8);
    });
    refused(&["has float at byte 0, where increment.comp has uint"], |_, g, x| {
        g.pass(&increment()).update("x", x.cast::<f32>()).over(8);
    });
    let fixed = each("k", "buffer P { uint x[9]; };", "x[i] = 0;");
    refused(&["holds 8 elements, but k.comp has 9"], |_, g, x| {
        g.pass(&fixed).update("x", x).over(8)
    });
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Settings {
    step: f32,
    gravity: Vec3,
}
element!(Settings { step, gravity });

#[test]
fn wrong_parameter_layouts() {
    let with = |members: &str| each("k", &format!("uniform S {{ {members} }} settings;"), "");
    refused(&["body/k: `settings` has nothing at byte 16", "float `gravity`"], |gpu, g, _| {
        let settings = gpu.param("settings", Settings::default());
        g.pass(&with("float step; vec3 gravity;")).param("settings", settings).over(1);
    });
    refused(&["has float `step` at byte 0, where k.comp has float `gravity`"], |gpu, g, _| {
        let settings = gpu.param("settings", Settings::default());
        g.pass(&with("vec3 gravity; float step;")).param("settings", settings).over(1);
    });
}

#[test]
fn wrong_constants() {
    let kernel = each("k", "layout(push_constant) uniform C { float omega; };", "");
    refused(&["needs the constant `omega`"], |_, g, _| g.pass(&kernel).over(1));
    refused(&["`omega` is given as uint, but is float"], |_, g, _| {
        g.pass(&kernel).constant("omega", 1_u32).over(1);
    });
}

#[test]
fn transients_that_hold_nothing() {
    refused(&["body/increment: the transient `t` is read before it is written"], |_, g, _| {
        let t = g.transient::<u32>("t", 8);
        g.pass(&increment()).update("x", t).over(8);
    });
    refused(&["body/readback: the transient `t` is read before"], |_, g, x| {
        let t = g.transient::<u32>("t", 8);
        g.when("maybe", x.is_zero(), |g| g.pass(&successor()).read("x", x).write("y", t).over(8));
        g.readback(t);
    });
    refused(&["`t` is used after its loop"], |_, g, x| {
        let mut escaped = x;
        g.repeat("twice", 2, |g| escaped = g.transient("t", 8));
        g.pass(&successor()).read("x", x).write("y", escaped).over(8);
    });
}

#[test]
fn wrong_regions() {
    refused(&["body/swap: `counts` is 32 bytes, but `short` is 4"], |gpu, g, x| {
        g.swap(x, gpu.zeroed("short", 1));
    });
    refused(&["body/solve: a loop's cap"], |_, g, x| {
        _ = g.repeat_until("solve", 0, |_| x.is_zero())
    });
    refused(&["inside a loop"], |_, g, x| g.repeat("r", 2, |g| _ = g.readback(x)));
    refused(&["body/r: the graph unrolls to more than"], |_, g, _| {
        g.repeat("r", usize::MAX, |_| {})
    });
}

#[test]
fn limits_of_the_device() {
    refused(&["body/k: `huge`", "this device binds at most"], |gpu, g, _| {
        let kernel = each("k", "buffer H { vec4 huge[]; };", "");
        g.pass(&kernel).update("huge", gpu.zeroed::<Vec4>("huge", 1 << 29)).over(1);
    });
    let plain = |text: &str| Kernel::glsl("k", format!("#version 450\n{text} void main() {{}}"));
    refused(&["body/k", "over 65535 groups", "each.glsl"], |_, g, _| {
        g.pass(&plain("")).over(70_000)
    });
    refused(&["body/k", "along an axis"], |_, g, _| g.pass(&plain("")).over_grid([1, 70_000, 1]));
    refused(&["body/k: k.comp: the workgroup size is 65536"], |_, g, _| {
        g.pass(&plain("layout(local_size_x = 256, local_size_y = 256) in;")).over(1);
    });
    refused(&["body/k: k.comp: the shared memory in bytes is 1600000"], |_, g, _| {
        g.pass(&plain("shared vec4 tile[100000];")).over(1);
    });
}
