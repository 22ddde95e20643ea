//! Adds a new kind of constraint with one GLSL file: a cord that lifts a curtain's lower corners.

use passflow::cloth::{Cloth, ClothMethod, ClothSettings};
use passflow::constraints::{Constraint, Constraints, Projection};
use passflow::glam::{Vec2, Vec3};
use passflow::mesh::{Shape, TriangleMesh};
use passflow::{Environment, Gpu, Graph, Kernel, Result};

const SIDE: u32 = 11;
const CORD_LENGTH: f32 = 1.6;

fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let environment = Environment::new(&mut gpu, 1.0 / 30.0, Environment::EARTH_GRAVITY, &[])?;
    let mesh = TriangleMesh::from_shape(Shape::Sheet(Vec2::ONE), SIDE as usize)?;
    let rail = (0..SIDE).collect();
    let settings = ClothSettings::default().method(ClothMethod::Xpbd).damping(6.0).pins(vec![rail]);
    let mut cloth = Cloth::new(&mut gpu, &mesh, &settings, &environment)?;

    let threaded = [SIDE * (SIDE - 1), SIDE / 2, SIDE * SIDE - 1];
    let cord: Constraint<f32, 3> = Constraint::new(threaded, CORD_LENGTH).compliance([0.01]);
    let kernel = Kernel::glsl("cord", include_str!("cord.comp"));
    let count = mesh.vertices().len();
    cloth.add_constraints(Constraints::new(
        &mut gpu,
        &kernel,
        count,
        &[cord],
        Projection::Coloured,
    )?)?;

    let mut graph = Graph::new();
    cloth.step(&mut graph);
    let mut program = gpu.compile(&graph)?;
    for _ in 0..45 {
        gpu.run(&mut program)?;
    }
    let positions = gpu.read(cloth.positions())?;
    let [left, ring, right]: [Vec3; 3] =
        threaded.map(|vertex| positions[vertex as usize].truncate());
    let length = left.distance(ring) + ring.distance(right);
    println!("the corners hang at {left:.2} and {right:.2}, on {length:.3} m of cord");
    assert!((length - CORD_LENGTH).abs() < 0.01);
    Ok(())
}
