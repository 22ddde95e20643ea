//! Meshes around particles.

use std::collections::HashSet;

use passflow::glam::{UVec3, Vec3, Vec4};
use passflow::liquid::{Region, Surfacer};
use passflow::mesh::TriangleMesh;
use passflow::{ErrorKind, Gpu, Graph, Result};

use crate::assert_near;
use crate::devices;

const SPACING: f32 = 0.04;
const VELOCITY: Vec4 = Vec4::new(3.0, -1.0, 0.5, 0.0);

/// A lattice over the unit cube.
fn lattice() -> impl Iterator<Item = Vec3> {
    (0..25 * 25 * 25).map(|at| ((UVec3::new(at, at / 25, at / 625) % 25).as_vec3() + 0.5) * SPACING)
}

/// The mesh and its normals. It must be watertight, and move as the particles do.
fn mesh_of(gpu: &mut Gpu, points: &[Vec3]) -> Result<(TriangleMesh, Vec<Vec4>)> {
    let unused = [Vec4::splat(0.1); 100];
    let positions = gpu.upload(
        "positions",
        &points.iter().map(|at| at.extend(0.0)).chain(unused).collect::<Vec<_>>(),
    );
    let (velocities, count) = (
        gpu.upload("velocities", &vec![VELOCITY; positions.len()]),
        gpu.upload("count", &[points.len() as u32]),
    );
    let mut surfacer = Surfacer::new(gpu, Region::new(Vec3::ZERO, Vec3::ONE), SPACING)?;
    loop {
        let mut graph = Graph::new();
        surfacer.extract(&mut graph, positions, velocities, count);
        match gpu.run_once(&graph).map_err(|error| (error.kind(), error)) {
            Err((ErrorKind::Overflow { needed, .. }, _)) => surfacer.grow(gpu, needed)?,
            other => break other.map_err(|(_, error)| error)?,
        }
    }
    let surface = surfacer.surface();
    let (count, mut triangles) =
        (gpu.read(surface.vertex_count)?[0] as usize, gpu.read(surface.triangles)?);
    triangles.truncate(gpu.read(surface.triangle_count)?[0] as usize);
    let edges: HashSet<_> =
        triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
    assert!(
        edges.len() == 3 * triangles.len() && edges.iter().all(|&(a, b)| edges.contains(&(b, a)))
    );
    assert!(gpu.read(surface.velocities)?[..count].iter().all(|it| it.abs_diff_eq(VELOCITY, 0.1)));
    let vertices = gpu.read(surface.positions)?[..count].iter().map(|at| at.truncate()).collect();
    Ok((TriangleMesh::new(vertices, triangles)?, gpu.read(surface.normals)?))
}

#[test]
fn a_ball_has_its_volume_and_outward_normals() -> Result<()> {
    let points: Vec<_> = lattice().filter(|at| at.distance(Vec3::splat(0.5)) < 0.33).collect();
    let (mesh, normals) = mesh_of(&mut devices::open()?, &points)?;
    assert_near(mesh.volume().unwrap(), points.len() as f32 * SPACING.powi(3), 0.08);
    assert!(
        mesh.vertices()
            .iter()
            .zip(normals)
            .all(|(at, normal)| (at - 0.5).normalize().dot(normal.truncate()) > 0.95)
    );
    Ok(())
}

#[test]
fn a_jumbled_pool_is_flat_and_meets_the_walls() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(3);
    let jumble =
        |at: Vec3| at + (Vec3::new(random.f32(), random.f32(), random.f32()) - 0.5) * SPACING;
    let points: Vec<_> = lattice().filter(|at| at.y < 0.4).map(jumble).collect();
    let (mesh, _) = mesh_of(&mut devices::open()?, &points)?;
    let is_top = |at: &&Vec3| (at.with_y(0.5) - 0.5).abs().max_element() < 0.4 && at.y > 0.1;
    let top = Vec::from_iter(mesh.vertices().iter().filter(is_top));
    assert!(top.len() > 100 && top.iter().all(|at| (at.y - 0.4).abs() < 0.35 * SPACING));
    assert_near(mesh.volume().unwrap(), 0.4, 0.02);
    Ok(())
}

#[test]
fn a_sheet_one_particle_thick_stays_whole_and_a_cloud_is_watertight() -> Result<()> {
    let mut gpu = devices::open()?;
    let slope = |at: Vec3| ((at - 0.5) * 1.3 + 0.5).with_y(0.3 + 0.4 * at.x);
    let sheet: Vec<_> = lattice()
        .filter(|at| (at - 0.5).abs().max_element() < 0.25 && at.y < 0.28)
        .map(slope)
        .collect();
    let (mesh, _) = mesh_of(&mut gpu, &sheet)?;
    assert_eq!(
        mesh.vertices().len() - mesh.triangles().len() / 2,
        2,
        "it is not one piece without holes"
    );
    assert!(mesh.volume().unwrap() / mesh.area() < f64::from(SPACING));

    let mut random = fastrand::Rng::with_seed(5);
    let cloud: Vec<_> = lattice().filter(|_| random.f32() < 0.15).collect();
    assert!(mesh_of(&mut gpu, &cloud)?.0.volume().unwrap() > 0.05);
    Ok(())
}
