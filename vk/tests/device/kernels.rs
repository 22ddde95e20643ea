//! Kernels from text, files and SPIR-V.

use passflow_core::{Kernel, Result};
use passflow_graph::Graph;
use passflow_vk::Gpu;

use crate::each;
use crate::mistakes::refused;

/// What `kernel` leaves in its only block, `x`.
fn output(kernel: &Kernel, len: usize) -> Result<Vec<u32>> {
    let mut gpu = Gpu::open()?;
    let x = gpu.zeroed("x", len);
    let mut graph = Graph::new();
    graph.pass(kernel).update("x", x).over(len);
    gpu.run_once(&graph)?;
    gpu.read(x)
}

const PLAIN: &str = "#version 450
    layout(local_size_x_id = 7) in;
    layout(constant_id = 7) const uint GROUP = 1;
    layout(constant_id = 1) const bool DOUBLED = false;
    layout(set = 2, binding = 5) buffer X { uint x[]; };
    void main() { x[gl_GlobalInvocationID.x] = gl_LocalInvocationID.x * (DOUBLED ? 2 : 1); }";

#[test]
fn specialization_sets_constants_and_the_group_size() -> Result<()> {
    let kernel = Kernel::glsl("plain", PLAIN).specialize("GROUP", 3_u32);
    assert_eq!(output(&kernel, 6)?, [0, 1, 2, 0, 1, 2]);
    assert_eq!(output(&kernel.clone().specialize("DOUBLED", true), 3)?, [0, 2, 4]);
    refused(&["did you mean `GROUP`"], |_, g, _| {
        g.pass(&kernel.clone().specialize("GRUP", 1)).over(1)
    });
    refused(&["`GROUP` is not float"], |_, g, _| g.pass(&kernel.specialize("GROUP", 1.0)).over(1));
    Ok(())
}

#[test]
fn spirv_runs_and_damaged_spirv_is_refused() -> Result<()> {
    let compiler = shaderc::Compiler::new().unwrap();
    let built = compiler.compile_into_spirv(PLAIN, shaderc::ShaderKind::Compute, "k", "main", None);
    let words = built.unwrap().as_binary().to_vec();
    assert_eq!(
        output(&Kernel::spirv("k", words.clone()).specialize("GROUP", 2_u32), 4)?,
        [0, 1, 0, 1]
    );
    for cut in [0, 3, 40, words.len() - 1] {
        refused(&["k.spv"], |_, g, _| g.pass(&Kernel::spirv("k", &words[..cut])).over(1));
    }
    Ok(())
}

#[test]
fn a_file_includes_its_neighbours_and_errors_give_file_and_line() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "fill.comp",
        "\u{feff}#version 450\r\n#include \"passflow/each.glsl\"\r\n#include \"value.glsl\"\r\n\
         buffer X { uint x[]; };\r\nvoid each(uint i) { x[i] = VALUE; }\r\n",
    );
    let kernel = Kernel::file(folder.path().join("fill.comp"));
    let run = |_: &mut Gpu, g: &mut Graph, x| g.pass(&kernel).update("x", x).over(1);
    refused(&["fill.comp:3", "`value.glsl` is neither beside"], run);
    write("value.glsl", "// A comment.\nconst uint VALUE = undefined;\n");
    refused(&["body/fill: ", "value.glsl:2: error: 'undefined'"], run);
    write("value.glsl", "#include \"value.glsl\"\n");
    refused(&["value.glsl:1"], run);
    write("value.glsl", "const uint VALUE = 42;\n");
    assert_eq!(output(&kernel, 2)?, [42, 42]);
    refused(&["absent.comp: cannot be read"], |_, g, _| {
        g.pass(&Kernel::file("absent.comp")).over(1)
    });
    Ok(())
}

#[test]
fn blocks_that_cannot_be_bound_are_explained() {
    for (blocks, expected) in [
        ("buffer Pair { uint a; uint b; };", "`Pair` has several members and no instance name"),
        ("buffer List { uint count; uint items[]; } list;", "a block of its own"),
        ("buffer X { double x[]; };", "32-bit numbers"),
        ("uniform sampler2D image;", "`image` is not a single `buffer` or `uniform` block"),
        ("layout(push_constant) uniform C { vec3 wind; };", "`wind` is not a float"),
        ("\0", "NUL"),
    ] {
        refused(&["body/k: k.comp", expected], |_, g, _| g.pass(&each("k", blocks, "")).over(1));
    }
}
