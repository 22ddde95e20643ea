//! Bending that does not depend on the mesh.
//!
//! Each hinge's angle, spread over the two triangles beside it, is a curvature across its edge. A
//! triangle's three add up to a curvature tensor (Grinspun et al. 2006), and its energy is that of
//! a plate with no Poisson effect. An energy for each hinge alone would be stiffer in some
//! directions than others, and would twist a narrow strip.

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, Vec2, Vec3, Vec4};
use passflow_core::element;
use passflow_core::mesh::TriangleMesh;

use super::rest::Triangle;

/// A sliver turns so fast that it would be far stiffer than its neighbours. Its hinges are eased
/// where it is thinner than this share of the edge.
const SLIVER: f32 = 0.05;

/// As in `bend.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Bend {
    pub tips: [u32; 3],
    rest_angles: [f32; 3],
    stiffness: [Vec2; 3],
}
element!(Bend { tips, rest_angles, stiffness });

impl Bend {
    /// Its energy as three springs, by an LDLᵀ factorisation. Each has its stiffness, in N·m, and the
    /// weights of the angles that it acts on. One rest angle comes with each of those.
    pub fn springs(&self) -> [(f32, Vec4); 3] {
        let [a, b, c] = self.stiffness;
        let mut left = Mat3::from_cols_array(&[a.x, c.y, b.y, c.y, b.x, a.y, b.y, a.y, c.x]);
        [0, 1, 2].map(|side| {
            let (column, pivot) = (left.col(side), left.col(side)[side]);
            let is_void = pivot <= 1e-5 * self.stiffness[side].x;
            let weights = if is_void { Vec3::ZERO } else { column / pivot };
            left -= Mat3::from_cols(column * weights.x, column * weights.y, column * weights.z);
            (pivot.max(0.0), weights.extend(self.rest_angles[side]))
        })
    }
}

pub(super) struct Hinge {
    /// The two ends of the edge, then the two tips.
    pub vertices: [u32; 4],
    /// Those of the two tips.
    pub triangles: [usize; 2],
    pub rest_angle: f32,
    /// With these, in N·m, separate hinges yield to a moment along the threads as the plate does.
    pub stiffness: f32,
    /// With these, separate hinges are at least as stiff as the triangles' energy.
    pub stiffness_bound: f32,
    /// At least the length of its angle's gradient at each vertex, in 1/m.
    pub leverage: [f32; 4],
}

pub(super) struct Bending {
    pub bends: Vec<Bend>,
    /// As in `corner_forces.glsl`.
    pub twins: Vec<u32>,
    pub hinges: Vec<Hinge>,
}

impl Bending {
    pub fn new(
        mesh: &TriangleMesh,
        triangles: &[Triangle],
        rigidity: f32,
        pinned: &[bool],
    ) -> Self {
        let sides = mesh.sides();
        let twins = sides.twins();
        let tip = |side: usize| mesh.triangles()[side / 3][side % 3];
        let height = |side: usize| 1.0 / triangles[side / 3].gradients()[side % 3].length();
        let is_clamp =
            |side: usize| mesh.triangles()[side / 3].iter().all(|&it| pinned[it as usize]);
        let point = |vertex: u32| mesh.vertices()[vertex as usize];
        let vertices =
            |side: usize, twin| [sides.ends[side][0], sides.ends[side][1], tip(side), tip(twin)];
        let curvature_per_angle = |side: usize, twin: usize| {
            let length = 2.0 * triangles[side / 3].area / height(side);
            let easing = (height(side).min(height(twin)) / (SLIVER * length)).min(1.0);
            // A wholly pinned triangle cannot curve, so the clamp is right at its edge.
            2.0 * easing / (height(side) + if is_clamp(twin) { 0.0 } else { height(twin) })
        };

        // For each side, its triangle's share in the hinge's stiffness and in the bound.
        let (mut bends, mut shares) = (Vec::new(), Vec::new());
        for (first, triangle) in (0..).step_by(3).zip(triangles) {
            let own = [first, first + 1, first + 2];
            let across = own.map(|side| twins[side].unwrap_or(side));
            let factors =
                own.map(|side| twins[side].map_or(0.0, |twin| curvature_per_angle(side, twin)));
            let plate = if is_clamp(first) { 0.0 } else { rigidity * triangle.area };
            let coupling = coupling(triangle, own.map(|side| twins[side].is_none()));
            let factors = Vec3::from(factors);
            let stiffness =
                Mat3::from_diagonal(factors) * coupling * Mat3::from_diagonal(factors) * plate;
            // Hinges that turn separately can also twist the plate, which makes it this much softer.
            let share = |it: Vec2| (it * it).length_squared() / it.length_squared().powi(2) / 2.0;
            let softness: f32 = triangle.gradients().map(share).iter().sum();
            shares.extend((0..3).map(|side| {
                let alone = plate * factors[side] * factors[side];
                (alone * softness, alone * coupling.col(side).abs().element_sum())
            }));
            bends.push(Bend {
                tips: across.map(tip),
                rest_angles: [0, 1, 2].map(|at| angle(vertices(own[at], across[at]).map(point))),
                stiffness: [0, 1, 2].map(|at| {
                    Vec2::new(stiffness.col(at)[at], stiffness.col((at + 1) % 3)[(at + 2) % 3])
                }),
            });
        }

        let pairs = twins.iter().enumerate().filter_map(|(side, &twin)| Some((side, twin?)));
        let hinge = |(side, twin): (usize, usize)| {
            let [own, other] = [side, twin].map(|side| triangles[side / 3].gradients());
            let at_ends = [1, 2].map(|step| {
                let mirrored = if sides.agree(side, twin) { 3 - step } else { step };
                own[(side + step) % 3].dot(own[side % 3]).abs() * height(side)
                    + other[(twin + mirrored) % 3].dot(other[twin % 3]).abs() * height(twin)
            });
            Hinge {
                vertices: vertices(side, twin),
                triangles: [side / 3, twin / 3],
                rest_angle: bends[side / 3].rest_angles[side % 3],
                stiffness: shares[side].0 + shares[twin].0,
                stiffness_bound: shares[side].1 + shares[twin].1,
                leverage: [at_ends[0], at_ends[1], 1.0 / height(side), 1.0 / height(twin)],
            }
        };
        let hinges = pairs
            .filter(|&(side, twin)| side < twin && tip(side) != tip(twin))
            .map(hinge)
            .collect();
        let code = |(side, twin): (usize, &Option<usize>)| {
            let twin = twin.unwrap_or(side);
            2 * twin as u32 + u32::from(!sides.agree(side, twin))
        };
        Self { twins: twins.iter().enumerate().map(code).collect(), bends, hinges }
    }
}

/// The squared norm of the curvature tensor, as a form in the curvatures across the three sides.
/// Across a side that `is_free`, the curvature is whatever leaves no moment there.
fn coupling(triangle: &Triangle, is_free: [bool; 3]) -> Mat3 {
    let across = triangle.gradients().map(glam::Vec2::normalize);
    let mut form = Mat3::from_cols_array_2d(&across.map(|a| across.map(|b| a.dot(b).powi(2))));
    for side in (0..3).filter(|&side| is_free[side]) {
        let column = form.col(side);
        let scaled = column / column[side].max(1e-4);
        form -= Mat3::from_cols(column * scaled.x, column * scaled.y, column * scaled.z);
    }
    form
}

/// As `hinge_angle` in `hinge.glsl`.
fn angle([start, end, own_tip, other_tip]: [Vec3; 4]) -> f32 {
    let [edge, own_tip, other_tip] = [end, own_tip, other_tip].map(|at| (at - start).as_dvec3());
    let normal = edge.cross(own_tip);
    (edge.length() * normal.dot(other_tip)).atan2(normal.dot(other_tip.cross(edge))) as f32
}
