//! All the solids' triangles, as one set of particles sees them.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Param, Result, Store};
use passflow_graph::PassBuilder;

use super::patches::Patches;
use super::records::{MoverSolid, MoverTriangle, MoverVertex, SurfaceSample, SurfaceScale};
use super::surface_samples::{area_of, surface_samples};
use super::thickness::classify;
use super::{Particles, Parties, Wetness};
use crate::deformable::Deformable;
use crate::environment::{ContactMaterial, Filter, SharedMaterial, Side, mean_thickness};
use crate::ops::Bvh;
use crate::rigid::Shell;

/// In spacings, as `longest_jump` in `trace.comp`.
const LONGEST_JUMP: f32 = 16.0;
/// The tree is built as if each rigid body were this much smaller, so that none shares a branch.
const SHRINKING: f32 = 0.01;

/// The rigid bodies come first, each a solid and a mover. Then each deformable body is a solid.
pub(super) struct Mesh {
    pub vertices: Buffer<MoverVertex>,
    /// Where the particles last met the vertices.
    pub places: Buffer<Vec4>,
    pub solids: Buffer<MoverSolid>,
    pub materials: Param<ContactMaterial>,
    pub patches: Vec<Patches>,
    /// Only a liquid has any.
    pub surface_samples: Buffer<SurfaceSample>,
    /// Of each mover.
    pub owners: Vec<Side>,
    pub tree: Bvh,
    pub longest_jump: f32,
    /// A mask of all the solids'.
    pub thicknesses: u32,
    triangles: Buffer<MoverTriangle>,
    scale: Param<SurfaceScale>,
}

impl Mesh {
    pub fn new(
        store: &mut Store,
        parties: &Parties,
        particles: &Particles,
        filter: &Filter,
    ) -> Result<Self> {
        let (spacing, mut draft) = (particles.spacing(), Draft::default());
        (draft.liquid, draft.filter, draft.layer) =
            (particles.liquid, filter.clone(), particles.layer);
        parties.shells(store)?.iter().for_each(|shell| draft.add_rigid(shell));
        let bodies = parties.bodies.iter();
        let patches = bodies.map(|&(_, body)| draft.add_deformable(store, body, spacing)).collect();
        let thicknesses = draft.solids.iter().fold(0, |all, it| all | it.thickness);
        let (low, high) = (particles.bounds.min, particles.bounds.max);
        let groups = [&draft.rigid_centres].into_iter().chain(&draft.centres);
        Ok(Self {
            vertices: store.upload("vertices", &draft.vertices),
            places: store.upload("places", &draft.places),
            solids: store.upload("solids", &draft.solids),
            materials: SharedMaterial::table(store, &draft.materials),
            patches,
            surface_samples: store.upload("surface_samples", &draft.surface_samples),
            owners: draft.owners,
            tree: Bvh::of_groups(
                store,
                groups.filter(|it| !it.is_empty()).map(|it| (&it[..], false)),
            ),
            longest_jump: LONGEST_JUMP * spacing,
            triangles: store.upload("triangles", &draft.triangles),
            scale: store.param("scale", SurfaceScale { low, spacing, high, thicknesses }),
            thicknesses,
        })
    }

    pub fn triangle_count(&self) -> usize {
        self.triangles.len()
    }

    /// Binds the blocks of `mesh.glsl`.
    pub fn bind<'g>(&self, pass: PassBuilder<'g>, paths: Buffer<Vec4>) -> PassBuilder<'g> {
        pass.param("surface_scale", self.scale)
            .read("surface_triangles", self.triangles)
            .read("surface_vertices", self.vertices)
            .read("surface_places", self.places)
            .read("surface_paths", paths)
    }
}

#[derive(Default)]
struct Draft {
    liquid: Option<Wetness>,
    filter: Filter,
    /// That of the particles.
    layer: u32,
    materials: Vec<SharedMaterial>,
    surface_samples: Vec<SurfaceSample>,
    vertices: Vec<MoverVertex>,
    places: Vec<Vec4>,
    triangles: Vec<MoverTriangle>,
    solids: Vec<MoverSolid>,
    owners: Vec<Side>,
    /// Of the rigid bodies' triangles, and of each other body's.
    rigid_centres: Vec<Vec3>,
    centres: Vec<Vec<Vec3>>,
}

impl Draft {
    fn add_rigid(&mut self, shell: &Shell) {
        for (body, pose) in shell.poses.iter().enumerate() {
            let (mover, triangles) = (self.owners.len() as u32, shell.triangles.iter().copied());
            let places = shell.points.iter().map(|&it| pose.apply(it));
            let centres =
                self.add_solid(places, triangles, Some(shell.matter.thickness), &shell.material);
            self.rigid_centres.extend(centres.iter().map(|&it| pose.position.lerp(it, SHRINKING)));
            self.vertices.extend(shell.points.iter().map(|&arm| MoverVertex {
                arm,
                mover,
                ..MoverVertex::default()
            }));
            self.owners.push(Side::Solid(shell.material.clone(), body));
        }
    }

    fn add_deformable(&mut self, store: &mut Store, body: Deformable, spacing: f32) -> Patches {
        let (hull, masses) = (body.0.boundary(), &body.0.state().host_masses);
        let firsts = [self.owners.len(), self.vertices.len(), self.solids.len()];
        let (patches, order) = Patches::new(store, &hull, masses, spacing, firsts);
        let mut numbers = vec![0; order.len()];
        (0..).zip(&order).for_each(|(number, &point)| numbers[point as usize] = number);
        let triangles = hull.triangles.iter().map(|it| it.map(|at| numbers[at as usize]));
        let places = order.iter().map(|&point| hull.points[point as usize]);
        let thickness = hull.is_solid.then(|| thickness_of(&hull.points, &hull.triangles));
        let centres = self.add_solid(places, triangles, thickness, &body.0.state().material);
        self.centres.push(centres);
        self.vertices.resize(self.places.len(), MoverVertex::default());
        self.owners.resize(firsts[0] + patches.len(), Side::Solid(body.material(), 0));
        patches
    }

    /// One with no `thickness` is cloth, and one that the particles pass through has no triangles.
    /// Returns its triangles' centres.
    fn add_solid(
        &mut self,
        places: impl Iterator<Item = Vec3>,
        triangles: impl Iterator<Item = [u32; 3]>,
        thickness: Option<f32>,
        material: &SharedMaterial,
    ) -> Vec<Vec3> {
        let (first, solid) = (self.places.len() as u32, self.solids.len() as u32);
        self.places.extend(places.map(|it| it.extend(0.0)));
        let first_triangle = self.triangles.len();
        let add = |corners: [u32; 3]| {
            let corners = corners.map(|at| first + at);
            self.triangles.push(MoverTriangle { corners: corners.into(), solid });
            corners.map(|at| self.places[at as usize].truncate())
        };
        let is_met = !self.filter.ignores(self.layer, material.get().layer);
        let corners: Vec<_> = triangles.filter(|_| is_met).map(add).collect();
        if self.materials.last() != Some(material) {
            self.materials.push(material.clone());
        }
        let (row, liquid) = (self.materials.len() as u32 - 1, self.liquid.filter(|_| is_met));
        let least = liquid.map_or(0.0, |it| it.least_thickness);
        self.solids.push(MoverSolid {
            thickness: classify(thickness.unwrap_or(0.0), least),
            material: row,
            is_closed: thickness.is_some().into(),
        });
        if let Some((liquid, _)) = liquid.zip(thickness) {
            self.surface_samples.extend(surface_samples(&corners, first_triangle, liquid.spacing));
        }
        corners.iter().map(|[a, b, c]| (a + b + c) / 3.0).collect()
    }
}

fn thickness_of(points: &[Vec3], triangles: &[[u32; 3]]) -> f32 {
    let faces = triangles.iter().map(|it| it.map(|at| points[at as usize] - points[0]));
    let volume = faces.clone().map(|[a, b, c]| f64::from(a.dot(b.cross(c))) / 6.0).sum();
    mean_thickness(volume, faces.map(|it| f64::from(area_of(&it))).sum())
}
