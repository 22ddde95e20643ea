//! Probes that follow a point of a body.

use glam::{Quat, UVec4, Vec3, Vec4};
use passflow_core::mesh::{Embedded, Hierarchy, TriangleMesh, embed};
use passflow_core::{Buffer, Result};
use passflow_graph::{Frame, Graph, Readback};
use passflow_shaders::kernel;
use passflow_solvers::rigid::RigidBodies;
use passflow_solvers::soft_body::SoftBody;

use super::simulated::SolverObject;
use super::{Geometry, Probe};

/// Follows the `point` of a deformable `object` at rest. One of a sheet or a shell is the nearest on its surface.
pub(super) fn of_deformable(
    g: &mut Graph,
    name: &str,
    object: &SolverObject,
    point: Vec3,
) -> Option<Probe> {
    let (positions, Embedded { corners, weights }) =
        match (object.downcast::<SoftBody>(), object.geometry()) {
            (Some(body), _) => (body.positions(), embed(body.mesh(), &[point])[0]),
            (_, Geometry::Tets { positions, mesh, .. }) => (positions, embed(mesh, &[point])[0]),
            (_, Geometry::Surface { positions, mesh, .. }) => (positions, on_surface(mesh, point)?),
            (_, Geometry::Points(_)) => return None,
        };
    let corners = pick(g, positions, corners);
    Some(named(name, move |frame| {
        Ok(frame
            .get(corners)?
            .iter()
            .zip(weights.to_array())
            .map(|(at, weight)| at.truncate() * weight)
            .sum())
    }))
}

/// Follows the end of an `arm` from the centre of a rigid `body`, in its own axes.
pub(super) fn of_rigid(
    g: &mut Graph,
    name: &str,
    bodies: &RigidBodies,
    body: usize,
    arm: Vec3,
) -> Probe {
    let [centre, rotation] = [bodies.positions(), bodies.rotations().cast()]
        .map(|it| pick(g, it, UVec4::splat(body as u32)));
    named(name, move |frame| {
        Ok(frame.get(centre)?[0].truncate() + Quat::from_vec4(frame.get(rotation)?[0]) * arm)
    })
}

fn named(name: &str, read: impl Fn(&Frame) -> Result<Vec3> + Send + 'static) -> Probe {
    Probe::of_many(
        ["x", "y", "z"].map(|axis| format!("probe_{name}_{axis}")).into(),
        move |frame, values| {
            read(frame).map(|it| values.copy_from_slice(&it.as_dvec3().to_array()))
        },
    )
}

fn pick(g: &mut Graph, from: Buffer<Vec4>, indices: UVec4) -> Readback<Vec4> {
    let picked = g.transient("picked", 4);
    let pass = g.pass(&kernel("ops/pick")).read("from", from).write("picked", picked);
    ["x", "y", "z", "w"]
        .into_iter()
        .zip(indices.to_array())
        .fold(pass, |pass, (name, at)| pass.constant(name, at))
        .over(4);
    g.readback(picked)
}

fn on_surface(mesh: &TriangleMesh, point: Vec3) -> Option<Embedded> {
    let (face, foot) =
        Hierarchy::new(mesh.vertices(), mesh.triangles()).nearest(point, f32::INFINITY)?;
    let ([a, b, c], [first, second, third]) =
        (mesh.face(face).map(|it| (it - foot).as_dvec3()), mesh.triangles()[face]);
    let areas =
        glam::DVec4::new(b.cross(c).length(), c.cross(a).length(), a.cross(b).length(), 0.0);
    Some(Embedded {
        corners: UVec4::new(first, second, third, third),
        weights: (areas / areas.element_sum()).as_vec4(),
    })
}
