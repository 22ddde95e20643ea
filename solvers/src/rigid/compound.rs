//! Bodies that collide as several convex parts.

use std::f32::consts::{PI, TAU};

use glam::{Mat3, Quat, Vec3};
use parry3d_f64::transformation::vhacd::{VHACD, VHACDParameters};
use passflow_core::mesh::{Shape, Solid, TriangleMesh};
use passflow_core::{Pose, Result, require};

use super::hull::{Hull, moments};
use super::outline::{Matter, Outline};
use super::surface::coarse_surface;
use super::{Inertial, RigidGroup};
use crate::Form;

/// A manifold numbers a part in 16 bits.
const MOST_PARTS: usize = 10_000;

/// A mesh is concave if its hull holds this many times its volume.
const CONCAVE: f64 = 1.01;
/// As V-HACD measures it: a part's hull may add this share of the whole hull's volume.
const CONCAVITY: f64 = 0.001;
const PART_VERTICES: usize = 32;

const LINK_VERTICES: usize = 64;
/// The side of a link that has no shape, in m.
const SPECK: f32 = 1e-3;

/// Around a torus or a cup. Each strays by under 1% of the radius.
const SEGMENTS: u32 = 24;

#[derive(Debug)]
pub(super) struct Compound {
    /// None of them is a compound.
    pub parts: Vec<(Outline, Pose)>,
    /// At unit density. Its thickness is that of the thickest part.
    pub matter: Matter,
    /// What other solvers meet.
    pub surface: TriangleMesh,
    /// The centre of its convex hull.
    pub hull_centre: Vec3,
}

impl Compound {
    /// Where `shapes` overlap, their matter counts twice.
    pub fn of_shapes(shapes: &[(Shape, Pose)]) -> Result<Self> {
        let (mut parts, mut matters) = (Vec::new(), Vec::new());
        for &(shape, pose) in shapes {
            let outline = Outline::of_shape(shape)?;
            matters.push((Matter::of(&outline, 1.0), pose));
            let Outline::Compound(inner) = outline else {
                parts.push((outline, pose));
                continue;
            };
            let placed = |own: Pose| Pose {
                position: pose.apply(own.position),
                rotation: pose.rotation * own.rotation,
            };
            parts.extend(inner.parts.iter().map(|(part, own)| (part.clone(), placed(*own))));
        }
        require(
            (1..=MOST_PARTS).contains(&parts.len()),
            "parts",
            "from 1 to 10,000 convex pieces",
            parts.len(),
        )?;
        let whole =
            Inertial::sum(matters.into_iter().map(|(it, pose)| Inertial::of(it).placed(pose)));
        Self::new(
            parts,
            (whole.mass, whole.centre, whole.inertia),
            TriangleMesh::from_shapes(shapes)?,
        )
    }

    /// Each mesh among the `pieces` is its hull. With no `inertial` they are as dense as water.
    pub fn of_link(pieces: &[(Form, Pose)], inertial: Option<Inertial>) -> Result<Self> {
        let (mut parts, mut surfaces) = (Vec::new(), Vec::new());
        for (form, pose) in pieces {
            let outline = match form {
                Form::Shape(shape) => Outline::of_shape(*shape)?,
                Form::Mesh(mesh) => {
                    Outline::Hull(Hull::with_at_most(mesh.vertices(), LINK_VERTICES)?.into())
                }
            };
            surfaces.push((coarse_surface(&outline)?, *pose));
            parts.push((outline, *pose));
        }
        let filled = parts.iter().map(|(it, pose)| {
            Inertial::of(Matter::of(it, RigidGroup::DEFAULT_DENSITY)).placed(*pose)
        });
        let Inertial { mass, centre, inertia } = inertial.unwrap_or_else(|| Inertial::sum(filled));
        if !parts.is_empty() {
            return Self::new(parts, (mass, centre, inertia), TriangleMesh::joined(surfaces)?);
        }
        // Other solvers need a surface, and tolerances a thickness.
        let (speck, gyration) =
            (Shape::Box(Vec3::splat(SPECK)), (inertia.diagonal().element_sum() / mass).sqrt());
        let bare = Self::new(
            parts,
            (mass, centre, inertia),
            TriangleMesh::from_shapes(&[(speck, Pose::at(centre))])?,
        )?;
        Ok(Self { matter: Matter { thickness: gyration, radius: gyration, ..bare.matter }, ..bare })
    }

    /// A ring of capsules.
    pub fn torus(radius: f32, tube: f32) -> Result<Self> {
        let half_turn = PI / SEGMENTS as f32;
        // Their ends lie as far outside the circle as their middles lie inside.
        let middle = 2.0 * radius / (1.0 + half_turn.cos().recip());
        let capsule =
            Outline::Block { half_sides: Vec3::Y * middle * half_turn.tan(), rounding: tube };
        let part = |turn: Quat| {
            let rotation = turn * Quat::from_rotation_x(PI / 2.0);
            (capsule.clone(), Pose { position: turn * Vec3::X * middle, rotation })
        };
        let (volume, [large, small]) =
            (TAU * PI * radius * tube * tube, [radius, tube].map(|it| it * it));
        let moments = Vec3::splat(large / 2.0 + 0.625 * small).with_y(large + 0.75 * small);
        let surface = TriangleMesh::from_shape(
            Shape::Torus { radius, tube },
            5 + (2.0 * radius / tube).min(50.0) as usize * 2,
        )?;
        Self::new(
            turns().map(part).collect(),
            (volume, Vec3::ZERO, Mat3::from_diagonal(volume * moments)),
            surface,
        )
    }

    /// A disc, and staves around it.
    pub fn cup(radius: f32, height: f32, wall: f32) -> Result<Self> {
        let (top, half_turn) = (height / 2.0, PI / SEGMENTS as f32);
        let corner = |bits: usize| {
            let pick = |bit: usize, both: [f32; 2]| both[bits >> bit & 1];
            let level =
                Vec3::new(pick(0, [radius - wall, radius]), pick(1, [wall / 2.0 - top, top]), 0.0);
            Quat::from_rotation_y(pick(2, [-half_turn, half_turn])) * level
        };
        let stave = Outline::Hull(Hull::new(&Vec::from_iter((0..8).map(corner)))?.into());
        let staves =
            turns().map(|rotation| (stave.clone(), Pose { position: Vec3::ZERO, rotation }));
        let base = (
            Outline::Round { radius, height: wall, is_cone: false },
            Pose::at(Vec3::Y * (wall / 2.0 - top)),
        );

        let [whole, hollow] =
            [(radius, height), (radius - wall, height - wall)].map(|(radius, height)| {
                Matter::of(&Outline::Round { radius, height, is_cone: false }, 1.0)
            });
        let (volume, moment) = (whole.mass - hollow.mass, hollow.mass * wall / 2.0);
        let shift = Vec3::new(1.0, 0.0, 1.0) * (moment * wall / 2.0 + moment * moment / volume);
        let inertia = whole.inertia - hollow.inertia - Mat3::from_diagonal(shift);
        let surface = TriangleMesh::from_shape(
            Shape::Cup { radius, height, wall },
            9 + (4.0 * height / radius).min(50.0) as usize,
        )?;
        Self::new(
            staves.chain([base]).collect(),
            (volume, Vec3::NEG_Y * moment / volume, inertia),
            surface,
        )
    }

    /// By V-HACD (Mamou 2016), if the `mesh` has an inside that does not fill its `hull`.
    pub fn decomposed(mesh: &TriangleMesh, hull: &Hull) -> Option<Self> {
        let solid = Solid::new(mesh).ok().filter(|it| hull.volume > CONCAVE * it.volume)?;
        let points =
            Vec::from_iter(mesh.vertices().iter().map(|&it| (it - hull.centre).as_dvec3()));
        let (volume, centre, inertia) = moments(&Vec::from_iter(
            solid.closed.iter().map(|it| it.map(|at| points[at as usize])),
        ));
        let points = Vec::from_iter(points.iter().map(|it| it.to_array().into()));
        let settings = VHACDParameters { concavity: CONCAVITY, ..VHACDParameters::default() };
        let pieces = VHACD::decompose(&settings, &points, &solid.closed, true);
        let placed = |it: &parry3d_f64::math::Vector| {
            Vec3::from(it.to_array().map(|it| it as f32)) + hull.centre
        };
        let exact = pieces.compute_primitive_intersections(&points, &solid.closed);
        let hulls = exact.iter().zip(pieces.voxel_parts()).filter(|it| !it.0.is_empty());
        let hulls = hulls.filter_map(|(points, voxels)| {
            let mut points = Vec::from_iter(points.iter().map(placed));
            Hull::with_at_most(&points, PART_VERTICES).ok().or_else(|| {
                // Its share of the surface is flat. Its voxels stand out of that, so it takes its depth from points inside.
                let middle = points.iter().sum::<Vec3>() / points.len() as f32;
                let ways = [1.0, -1.0, 0.1, -0.1]
                    .map(|it| Vec3::AXES.map(|axis| axis * it * voxels.scale as f32));
                points.extend(
                    ways.as_flattened().iter().map(|it| middle + it).filter(|&it| solid.holds(it)),
                );
                Hull::with_at_most(&points, PART_VERTICES).ok()
            })
        });
        let parts = Vec::from_iter(hulls.map(|it| (Outline::Hull(it.into()), Pose::IDENTITY)));
        let matter = (volume as f32, centre.as_vec3() + hull.centre, inertia.as_mat3());
        Self::new(parts, matter, solid.surface).ok().filter(|it| !it.parts.is_empty())
    }

    fn new(
        parts: Vec<(Outline, Pose)>,
        (mass, centre, inertia): (f32, Vec3, Mat3),
        surface: TriangleMesh,
    ) -> Result<Self> {
        let thickness = parts.iter().map(|it| Matter::of(&it.0, 1.0).thickness).fold(0.0, f32::max);
        let radius = surface.vertices().iter().map(|it| it.distance(centre)).fold(0.0, f32::max);
        let (matter, hull_centre) = (
            Matter { mass, centre, inertia, thickness, radius },
            Hull::with_at_most(surface.vertices(), 4)?.centre,
        );
        Ok(Self { parts, matter, surface, hull_centre })
    }
}

fn turns() -> impl Iterator<Item = Quat> {
    (0..SEGMENTS).map(|at| Quat::from_rotation_y(TAU * at as f32 / SEGMENTS as f32))
}
