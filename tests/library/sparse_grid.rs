//! The parts that a solver of particles and grids is made from.

use passflow::glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use passflow::liquid::Region;
use passflow::mesh::Shape;
use passflow::sparse_grid::{Affine, SparseGrid};
use passflow::{Collider, CompileOptions, Environment, Graph, Kernel, Pose, Result};

use crate::devices;
use crate::evaluate;

const LIFT: &str = "#include <passflow/each_node.glsl>
    vec3 each_node(vec3 position, float mass, vec3 velocity) { return velocity + vec3(0, position.x, 0); }";
const GATHER: &str = "#include <passflow/each.glsl>\n#include <passflow/grid_to_particle.glsl>
    readonly buffer Positions { vec4 positions[]; }; writeonly buffer Found { mat4 found[][2]; };
    void each(uint i) {
        GridSample it = grid_to_particle(positions[i].xyz);
        found[i][0] = mat4(it.gradient), found[i][1] = mat4(vec4(it.velocity, 0), vec4(it.before, 0), vec4(0), vec4(0));
    }";

/// Clumps of them, and some that are alone, with unequal masses.
fn particles() -> Vec<Vec4> {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut spread = |size: f32| size * Vec3::from([(); 3].map(|()| rng.f32()));
    Vec::from_iter(
        (0..3000_u16).map(|it| {
            (spread(if it < 200 { 4.0 } else { 0.4 }) - 2.0).extend(1.0 + f32::from(it % 3))
        }),
    )
}

#[test]
fn an_affine_flow_and_its_changes_pass_through_the_grid_whole() -> Result<()> {
    let (mut gpu, points) = (devices::open()?, particles());
    let grid = SparseGrid::new(&mut gpu, Region::new([-2.0; 3], [2.0; 3]), 0.1)?;
    let (slope, change) = (
        Mat3::from_cols_array(&[0.1, 0.9, -0.3, 0.5, -0.7, 0.2, 0.4, 0.6, -0.8]),
        Mat3::from_diagonal(Vec3::splat(0.01)),
    );
    let [velocities, changes] = [slope, change].map(|it| Affine {
        values: gpu.upload(
            "values",
            &Vec::from_iter(points.iter().map(|at| (it * at.truncate()).extend(0.0))),
        ),
        gradients: gpu.upload(
            "gradients",
            &vec![[it.x_axis, it.y_axis, it.z_axis].map(|it| it.extend(0.0)); points.len()],
        ),
    });
    let (positions, mut graph) = (gpu.upload("positions", &points), Graph::new());
    let sums = grid.particles_to_grid(&mut graph, positions, velocities, Some(changes));
    let flow = sums.update(&mut graph, &Kernel::glsl("lift", LIFT), |g, it| g.pass(it));
    let found = graph.transient::<[Mat4; 2]>("found", points.len());
    flow.bind(graph.pass(&Kernel::glsl("gather", GATHER)))
        .read("positions", positions)
        .write("found", found)
        .over(points.len());
    let (found, mut program) =
        (graph.readback(found), gpu.compile_with(&graph, CompileOptions::default().check(true))?);

    let after = slope + change + Mat3::from_cols(Vec3::Y, Vec3::ZERO, Vec3::ZERO);
    for ([gradient, velocities], at) in gpu.run(&mut program)?.get(found)?.iter().zip(&points) {
        assert!(Mat3::from_mat4(*gradient).abs_diff_eq(after, 1e-3), "{gradient}");
        assert!(velocities.x_axis.truncate().abs_diff_eq(after * at.truncate(), 5e-5));
        assert!(velocities.y_axis.truncate().abs_diff_eq(slope * at.truncate(), 5e-5));
    }
    Ok(())
}

#[test]
fn the_sort_brings_each_cells_particles_together() -> Result<()> {
    let (mut gpu, points) = (devices::open()?, particles());
    let grid = SparseGrid::new(&mut gpu, Region::new([-2.0; 3], [2.0; 3]), 0.125)?;
    let positions = gpu.upload("positions", &points);
    let mut order = evaluate(&mut gpu, |g| grid.sort(g, positions))?;
    let cell = |&it: &u32| (points[it as usize].truncate() / 0.125 - 0.5).floor().as_ivec3();
    let cells = std::collections::HashSet::<_>::from_iter(order.iter().map(cell));
    assert_eq!(order.chunk_by(|a, b| cell(a) == cell(b)).count(), cells.len());
    order.sort_unstable();
    assert!(order.into_iter().eq(0..points.len() as u32));
    assert!(
        SparseGrid::new(&mut gpu, Region::new([0.0; 3], [1e3; 3]), 0.01)
            .unwrap_err()
            .to_string()
            .contains("too large")
    );
    Ok(())
}

#[test]
fn a_kernel_reads_the_nearest_colliders_distance_and_velocity() -> Result<()> {
    let text = "#include <passflow/colliders.glsl>\n#include <passflow/each.glsl>
        buffer Points { vec4 points[][2]; };
        void each(uint i) {
            ColliderSample it = nearest_collider(points[i][0].xyz, 2, 0.5);
            points[i][0] = vec4(it.normal, it.distance), points[i][1] = vec4(it.velocity, it.friction);
        }";
    let mut gpu = devices::open()?;
    let at = |x| Pose { position: Vec3::X * x, rotation: Quat::IDENTITY };
    let drum =
        Collider::new(Shape::Cylinder { radius: 1.0, height: 1.0 }).pose(at(10.0)).friction(0.2);
    let environment =
        Environment::new(&mut gpu, 0.5, Vec3::ZERO, &[Collider::new(Shape::Sphere(1.0)), drum])?;
    environment.move_collider(&mut gpu, 0, at(0.0), at(2.0))?;
    let points = gpu.upload(
        "points",
        &[[1.0, 1.5, 0.0], [10.0, 0.4, 0.0], [5.0, 0.0, 0.0]]
            .map(|it| [Vec3::from(it).extend(0.0); 2]),
    );
    let found = evaluate(&mut gpu, |g| {
        environment.pass(g, &Kernel::glsl("sample", text)).update("points", points).over(3);
        points
    })?;
    let wanted = [
        [0.0, 1.0, 0.0, 0.5],
        [4.0, 0.0, 0.0, 0.5],
        [0.0, 1.0, 0.0, -0.1],
        [0.0, 0.0, 0.0, 0.2],
        [0.0, 0.0, 0.0, 2.0],
        [0.0; 4],
    ];
    assert!(
        found
            .as_flattened()
            .iter()
            .zip(wanted)
            .all(|(it, wanted)| it.abs_diff_eq(wanted.into(), 1e-4)),
        "{found:?}"
    );
    Ok(())
}
