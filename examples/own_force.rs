//! Adds a force between two phases of the soft body's step: a spring to a point that we can move.

use passflow::glam::{Vec3, Vec4};
use passflow::mesh::{Shape, TetMesh};
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::{Environment, Gpu, Graph, Kernel, Result};

const ATTRACT: &str = "
    #version 450
    #include <passflow/each.glsl>
    uniform Anchor { vec3 anchor; };
    readonly buffer Positions { vec4 positions[]; };
    readonly buffer Masses { float masses[]; };
    buffer Forces { vec4 forces[]; };
    void each(uint i) { forces[i].xyz += 50 * masses[i] * (anchor - positions[i].xyz); }";

fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let environment = Environment::new(&mut gpu, 1.0 / 30.0, Environment::EARTH_GRAVITY, &[])?;
    let mesh = TetMesh::from_shape(Shape::Sphere(0.1), 5)?;
    let body =
        SoftBody::new(&mut gpu, &mesh, &SoftBodySettings::default().damping(12.0), &environment)?;
    let anchor = gpu.param("anchor", Vec3::ZERO);

    let mut graph = Graph::new();
    body.for_each_substep(&mut graph, |g| {
        let forces = body.begin(g);
        g.pass(&Kernel::glsl("attract", ATTRACT))
            .param("anchor", anchor)
            .read("positions", body.positions())
            .read("masses", body.masses())
            .update("forces", forces)
            .over(forces.len());
        let solution = body.solve(g, forces);
        body.finish(g, solution.displacement);
    });
    let mut program = gpu.compile(&graph)?;

    gpu.set(anchor, Vec3::X);
    for _ in 0..60 {
        gpu.run(&mut program)?;
    }
    let positions = gpu.read(body.positions())?;
    let centre = positions.iter().sum::<Vec4>().truncate() / positions.len() as f32;
    println!("the ball hangs at {centre:.3}");
    assert!(centre.abs_diff_eq(Vec3::new(1.0, -9.81 / 50.0, 0.0), 5e-3));
    Ok(())
}
