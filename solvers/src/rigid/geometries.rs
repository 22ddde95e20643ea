//! The shapes and the matter of the groups and the colliders, on the device.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Quat, UVec2, Vec3, Vec4};
use passflow_core::mesh::Shape;
use passflow_core::{Buffer, Pose, Result, Store, element};

use super::RigidGroup;
use super::group::GroupSettings;
use super::outline::{Matter, Outline};
use crate::environment::{Collider, Form as ColliderForm};

/// The corners that stand for the rim of a cylinder or a cone.
const RIM_CORNERS: u32 = 12;

/// As in `geometry.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Geometry {
    half_sides: Vec3,
    kind: u32,
    diagonal: Vec3,
    mass: f32,
    off_diagonal: Vec3,
    rounding: f32,
    vertices: UVec2,
    facets: UVec2,
    thickness: f32,
    damping: f32,
    rolling_friction: f32,
    part: u32,
    rotation: Quat,
    centre: Vec3,
    padding: u32,
}
element!(Geometry {
    half_sides,
    kind,
    diagonal,
    mass,
    off_diagonal,
    rounding,
    vertices,
    facets,
    thickness,
    damping,
    rolling_friction,
    part,
    rotation,
    centre
});

impl Geometry {
    fn with_matter(self, Matter { mass, inertia, thickness, .. }: Matter) -> Self {
        let off_diagonal = Vec3::new(inertia.y_axis.z, inertia.z_axis.x, inertia.x_axis.y);
        Self { diagonal: inertia.diagonal(), mass, off_diagonal, thickness, ..self }
    }
}

/// As in `geometry.glsl`.
enum Kind {
    Block,
    Hull,
    Cylinder,
    Cone,
    HalfSpace,
    Triangles,
}

/// As in `convex.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Facet {
    normal: Vec3,
    offset: f32,
    corners: UVec2,
    padding: UVec2,
}
element!(Facet { normal, offset, corners });

pub(super) struct Geometries {
    pub geometries: Buffer<Geometry>,
    /// For each body, then for each collider.
    pub geometry_of: Buffer<u32>,
    /// As in `parts.glsl`.
    pub parts: Buffer<UVec2>,
    pub facets: Buffer<Facet>,
    pub corners: Buffer<Vec4>,
    on_host: Vec<Geometry>,
}

impl Geometries {
    /// Also returns the parts, and the matter of each group.
    pub fn new(
        store: &mut Store,
        groups: &[RigidGroup],
        colliders: &[Collider],
    ) -> Result<(Self, Vec<UVec2>, Vec<Matter>)> {
        let (mut tables, mut geometries, mut matters) = (Tables::default(), Vec::new(), Vec::new());
        let (mut of_parts, mut parts, mut bodies) = (Vec::new(), Vec::new(), 0..0);
        let mut owns: Vec<Range<usize>> = Vec::new();
        for group in groups {
            let mut own = geometries.len()..geometries.len() + 1;
            if let Some(original) = group.original {
                if matches!(group.outline, Outline::Compound(_)) {
                    own = owns[original].clone();
                }
                geometries.push(geometries[original]);
                matters.push(matters[original]);
            } else {
                group.check()?;
                let GroupSettings { density, damping, rolling_friction, .. } = group.settings;
                let matter = Matter::of(&group.outline, density);
                if let Outline::Compound(compound) = &group.outline {
                    let first = groups.len() + colliders.len() + of_parts.len();
                    own = first..first + compound.parts.len();
                    for (part, (outline, pose)) in (0..).zip(&compound.parts) {
                        let pose = Pose { position: pose.position - matter.centre, ..*pose };
                        of_parts.push(Geometry { part, ..tables.add(outline, pose) });
                    }
                }
                let geometry =
                    tables.add(&group.outline, Pose::at(-matter.centre)).with_matter(matter);
                geometries.push(Geometry { damping, rolling_friction, ..geometry });
                matters.push(matter);
            }
            owns.push(own.clone());
            bodies = bodies.end..bodies.end + group.poses.len() as u32;
            store.require_room(
                "the parts of rigid bodies",
                64.0 * (bodies.len() * own.len()) as f64,
                0.0,
            )?;
            parts.extend(
                bodies
                    .clone()
                    .flat_map(|body| own.clone().map(move |it| UVec2::new(body, it as u32))),
            );
        }
        for collider in colliders {
            geometries.push(tables.add_collider(collider)?);
        }
        geometries.extend(of_parts);
        let counts = groups.iter().map(|it| it.poses.len()).chain(colliders.iter().map(|_| 1));
        let geometry_of = (0_u32..).zip(counts).flat_map(|(geometry, count)| vec![geometry; count]);
        let geometries = Self {
            geometries: store.upload("geometries", &geometries),
            geometry_of: store.upload("geometries of bodies", &geometry_of.collect::<Vec<_>>()),
            parts: store.upload("parts of bodies", &parts),
            facets: store.upload("facets", &tables.facets),
            corners: store.upload("corners", &tables.corners),
            on_host: geometries,
        };
        Ok((geometries, parts, matters))
    }

    /// Of any body.
    pub fn most_parts(&self) -> usize {
        self.on_host.iter().map(|it| it.part as usize + 1).max().unwrap_or(1)
    }

    /// It takes effect with the next upload.
    pub fn set_matter(&mut self, group: usize, matter: Matter) {
        self.on_host[group] = self.on_host[group].with_matter(matter);
    }

    pub fn upload(&self, store: &mut Store) -> Result<()> {
        store.write(self.geometries, &self.on_host)
    }
}

#[derive(Default)]
struct Tables {
    facets: Vec<Facet>,
    corners: Vec<Vec4>,
}

impl Tables {
    /// At a `pose` about the centre of its body, and at unit density.
    fn add(&mut self, outline: &Outline, pose: Pose) -> Geometry {
        let (matter, mut centre) = (Matter::of(outline, 1.0), pose.position);
        let (first_facet, mut is_box) = (self.facets.len() as u32, false);
        let (kind, half_sides, rounding, vertices) = match *outline {
            Outline::Block { half_sides, rounding } => {
                match half_sides {
                    Vec3::ZERO => self.add_facet(Vec3::ZERO, &[Vec3::ZERO]),
                    Vec3 { x: 0.0, .. } => self.add_facet(Vec3::ZERO, &[-half_sides, half_sides]),
                    _ => is_box = true,
                }
                (Kind::Block, half_sides, rounding, UVec2::ZERO)
            }
            Outline::Round { radius, height, is_cone } => {
                let half_sides = Vec3::new(radius, height / 2.0, radius);
                let side = self.add_round(half_sides, is_cone);
                (if is_cone { Kind::Cone } else { Kind::Cylinder }, half_sides, 0.0, side)
            }
            Outline::Compound(_) => (Kind::Block, Vec3::ZERO, 0.0, UVec2::ZERO),
            Outline::Hull(ref hull) => {
                centre = pose.apply(hull.centre);
                hull.facets.iter().for_each(|facet| self.add_facet(facet.normal, &facet.corners));
                let half_sides =
                    hull.vertices.iter().fold(Vec3::ZERO, |most, it| most.max(it.abs()));
                (Kind::Hull, half_sides, 0.0, self.add_corners(&hull.vertices))
            }
        };
        // `convex.glsl` works out a box's.
        let facets = if is_box { [0, 6] } else { [first_facet, self.facets.len() as u32] };
        Geometry {
            half_sides,
            kind: kind as u32,
            rounding,
            vertices,
            centre,
            rotation: pose.rotation,
            facets: facets.into(),
            ..Geometry::zeroed()
        }
        .with_matter(matter)
    }

    /// A contact's tolerances come from its body alone, so a collider has no thickness to count.
    fn add_collider(&mut self, collider: &Collider) -> Result<Geometry> {
        let sheet =
            |kind: Kind| Geometry { kind: kind as u32, facets: UVec2::Y, ..Geometry::zeroed() };
        let geometry = match *collider.parts().0 {
            ColliderForm::Shape(Shape::Plane(normal)) => {
                Geometry { half_sides: normal.normalize(), ..sheet(Kind::HalfSpace) }
            }
            ColliderForm::Shape(
                shape @ (Shape::Box(_) | Shape::Sphere(_) | Shape::Capsule { .. }),
            ) => self.add(&Outline::of_shape(shape)?, Pose::IDENTITY),
            ColliderForm::Shape(
                Shape::Sheet(_)
                | Shape::Torus { .. }
                | Shape::Cup { .. }
                | Shape::Cylinder { .. }
                | Shape::Cone { .. },
            )
            | ColliderForm::Mesh(_) => sheet(Kind::Triangles),
        };
        Ok(Geometry { thickness: f32::MAX, rotation: Quat::IDENTITY, ..geometry })
    }

    /// Adds its flat ends. Returns the corners of the line along its side that faces x.
    fn add_round(&mut self, half_sides: Vec3, is_cone: bool) -> UVec2 {
        for &level in &[-1.0, 1.0][..2 - usize::from(is_cone)] {
            let turn = |at| Quat::from_rotation_y(level * TAU * at as f32 / RIM_CORNERS as f32);
            let corners =
                (0..RIM_CORNERS).map(|at| turn(at) * Vec3::new(1.0, level, 0.0) * half_sides);
            self.add_facet(Vec3::Y * level, &Vec::from_iter(corners));
        }
        self.add_corners(
            &[Vec3::new(1.0, -1.0, 0.0), Vec3::new(f32::from(!is_cone), 1.0, 0.0)]
                .map(|it| it * half_sides),
        )
    }

    fn add_facet(&mut self, normal: Vec3, corners: &[Vec3]) {
        let offset = corners.iter().map(|corner| corner.dot(normal)).fold(0.0, f32::max);
        let corners = self.add_corners(corners);
        self.facets.push(Facet { normal, offset, corners, padding: UVec2::ZERO });
    }

    /// Returns their range.
    fn add_corners(&mut self, corners: &[Vec3]) -> UVec2 {
        let first = self.corners.len() as u32;
        self.corners.extend(corners.iter().map(|corner| corner.extend(0.0)));
        UVec2::new(first, self.corners.len() as u32)
    }
}
