//! The shapes and the matter of the groups and the colliders, on the device.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Mat3, UVec2, Vec3, Vec4};
use passflow_core::mesh::Shape;
use passflow_core::{Buffer, Result, Store, element};

use super::RigidGroup;
use super::group::{GroupSettings, Outline};
use crate::environment::{Collider, Form as ColliderForm};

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
    padding: [u32; 2],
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
    damping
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

/// One body of a group, in its own frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Matter {
    pub mass: f32,
    pub centre: Vec3,
    /// About the centre.
    pub inertia: Mat3,
    /// As in `geometry.glsl`.
    pub thickness: f32,
    /// Of the ball about the centre that holds it.
    pub radius: f32,
}

impl Matter {
    pub(super) fn of(outline: &Outline, density: f32) -> Self {
        let radius = match *outline {
            Outline::Block { half_sides, rounding } => half_sides.length() + rounding,
            Outline::Hull(ref hull) => {
                let corners = hull.facets.iter().flat_map(|facet| &facet.corners);
                corners.map(|corner| corner.length()).fold(0.0, f32::max)
            }
        };
        let block = |volume: f32, moments: Vec3, inradius: f32| Self {
            mass: density * volume,
            centre: Vec3::ZERO,
            inertia: Mat3::from_diagonal(density * moments),
            thickness: 2.0 * inradius,
            radius,
        };
        match *outline {
            Outline::Block { half_sides, rounding: 0.0 } => {
                let (volume, squares) =
                    (8.0 * half_sides.element_product(), half_sides * half_sides);
                let moments =
                    Vec3::new(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
                block(volume, volume * moments / 3.0, half_sides.min_element())
            }
            Outline::Block { half_sides: Vec3 { y: half, .. }, rounding: radius } => {
                let square = radius * radius;
                let (tube, caps) = (2.0 * PI * square * half, 4.0 / 3.0 * PI * square * radius);
                let along = (tube / 2.0 + 0.4 * caps) * square;
                let across = tube * (square / 4.0 + half * half / 3.0)
                    + caps * (0.4 * square + half * half + 0.75 * half * radius);
                block(tube + caps, Vec3::new(across, along, across), radius)
            }
            Outline::Hull(ref hull) => Self {
                mass: density * hull.volume as f32,
                centre: hull.centre,
                inertia: (hull.inertia * f64::from(density)).as_mat3(),
                thickness: (hull.facets.iter())
                    .map(|facet| 2.0 * facet.normal.dot(facet.corners[0]))
                    .fold(f32::MAX, f32::min),
                radius,
            },
        }
    }
}

pub(super) struct Geometries {
    pub geometries: Buffer<Geometry>,
    /// For each body, then for each collider.
    pub geometry_of: Buffer<u32>,
    pub facets: Buffer<Facet>,
    pub corners: Buffer<Vec4>,
    on_host: Vec<Geometry>,
}

impl Geometries {
    /// Also returns the matter of each group.
    pub fn new(
        store: &mut Store,
        groups: &[RigidGroup],
        colliders: &[Collider],
    ) -> Result<(Self, Vec<Matter>)> {
        let (mut tables, mut geometries, mut matters) = (Tables::default(), Vec::new(), Vec::new());
        for group in groups {
            group.check()?;
            let GroupSettings { density, damping, .. } = group.settings;
            let matter = Matter::of(&group.outline, density);
            let geometry = tables.add(&group.outline, matter);
            geometries.push(Geometry { damping, ..geometry });
            matters.push(matter);
        }
        geometries.extend(colliders.iter().map(|collider| tables.add_collider(collider)));
        let counts = groups.iter().map(|it| it.poses.len()).chain(colliders.iter().map(|_| 1));
        let geometry_of = (0_u32..).zip(counts).flat_map(|(geometry, count)| vec![geometry; count]);
        let geometries = Self {
            geometries: store.upload("geometries", &geometries),
            geometry_of: store.upload("geometries of bodies", &geometry_of.collect::<Vec<_>>()),
            facets: store.upload("facets", &tables.facets),
            corners: store.upload("corners", &tables.corners),
            on_host: geometries,
        };
        Ok((geometries, matters))
    }

    pub fn set_matter(&mut self, store: &mut Store, group: usize, matter: Matter) -> Result<()> {
        self.on_host[group] = self.on_host[group].with_matter(matter);
        store.write(self.geometries, &self.on_host)
    }
}

#[derive(Default)]
struct Tables {
    facets: Vec<Facet>,
    corners: Vec<Vec4>,
}

impl Tables {
    fn add(&mut self, outline: &Outline, matter: Matter) -> Geometry {
        let first_facet = self.facets.len() as u32;
        let (kind, half_sides, rounding, vertices) = match *outline {
            Outline::Block { half_sides, rounding } => {
                self.add_block(half_sides);
                (Kind::Block, half_sides, rounding, UVec2::ZERO)
            }
            Outline::Hull(ref hull) => {
                hull.facets.iter().for_each(|facet| self.add_facet(facet.normal, &facet.corners));
                let half_sides =
                    hull.vertices.iter().fold(Vec3::ZERO, |most, it| most.max(it.abs()));
                (Kind::Hull, half_sides, 0.0, self.add_corners(&hull.vertices))
            }
        };
        Geometry {
            half_sides,
            kind: kind as u32,
            rounding,
            vertices,
            facets: UVec2::new(first_facet, self.facets.len() as u32),
            ..Geometry::zeroed()
        }
        .with_matter(matter)
    }

    /// A contact's tolerances come from its body alone, so a collider has no thickness to count.
    fn add_collider(&mut self, collider: &Collider) -> Geometry {
        let sheet =
            |kind: Kind| Geometry { kind: kind as u32, facets: UVec2::Y, ..Geometry::zeroed() };
        let geometry = match *collider.parts().0 {
            ColliderForm::Shape(Shape::Plane(normal)) => {
                Geometry { half_sides: normal.normalize(), ..sheet(Kind::HalfSpace) }
            }
            ColliderForm::Shape(shape) => match Outline::block(shape) {
                Some(block) => self.add(&block, Matter::of(&block, 0.0)),
                None => sheet(Kind::Triangles),
            },
            ColliderForm::Mesh(_) => sheet(Kind::Triangles),
        };
        Geometry { thickness: f32::MAX, ..geometry }
    }

    fn add_block(&mut self, half_sides: Vec3) {
        match half_sides {
            Vec3::ZERO => self.add_facet(Vec3::ZERO, &[Vec3::ZERO]),
            Vec3 { x: 0.0, .. } => self.add_facet(Vec3::ZERO, &[-half_sides, half_sides]),
            _ => {
                for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                    let (normal, u) = (Vec3::AXES[axis] * sign, Vec3::AXES[(axis + 1) % 3]);
                    let v = normal.cross(u);
                    let corners =
                        [u + v, v - u, -u - v, u - v].map(|it| (normal + it) * half_sides);
                    self.add_facet(normal, &corners);
                }
            }
        }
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
