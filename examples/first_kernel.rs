//! Squares some numbers with a GLSL kernel.

use passflow::{Gpu, Graph, Kernel, Result};

const SQUARE: &str = "
    #version 450
    #include <passflow/each.glsl>
    readonly buffer X { float x[]; };
    writeonly buffer Y { float y[]; };
    void each(uint i) { y[i] = x[i] * x[i]; }";

fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let x = gpu.upload("x", &[1.0_f32, 2.0, 3.0]);

    let mut graph = Graph::new();
    let y = graph.transient::<f32>("y", x.len());
    graph.pass(&Kernel::glsl("square", SQUARE)).read("x", x).write("y", y).over(x.len());
    let result = graph.readback(y);

    let mut program = gpu.compile(&graph)?;
    let squares = gpu.run(&mut program)?.get(result)?;
    println!("{squares:?}");
    assert_eq!(squares, [1.0, 4.0, 9.0]);
    Ok(())
}
