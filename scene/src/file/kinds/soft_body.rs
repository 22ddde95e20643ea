//! `[soft_body.NAME]`

use std::path::{Path, PathBuf};

use glam::Vec3;
use indexmap::IndexMap;
use passflow_core::mesh::{Shape, Solid, TetMesh, bounds};
use passflow_core::{Error, Footprint, Result, keys};
use passflow_solvers::soft_body::{SoftBody, SoftBodySettings};

use super::body::costliness;
use super::custom::Parameter;
use super::materials::{self, MaterialKeys, MuscleKeys};
use super::placement::Placement;
use super::solid::SolidKeys;
use super::{BodyKeys, Entry, SolidKind, model};
use crate::formats::solid_of;
use crate::world::{CutKeys, WorldBuilder, require_cuttable};
use crate::{Loaded, Mesh};

/// The default `resolution` of a primitive's own grid of tets.
const GRID_RESOLUTION: usize = 12;

keys! {
    pub(crate) struct SoftBodyKeys as "a table, such as [soft_body.NAME]" {
        placement as ..: Placement = Placement::default(),
        /// Vertices along the longest side of a `shape`, by default 12; or of the tets that fill a
        /// surface, which by default are about 8,000.
        resolution: usize,
        pub settings as ..: SoftBodySettings = SoftBodySettings::default(),
        pub body as ..: BodyKeys = BodyKeys::default(),
        /// A list of `{ tag }` (the mesh's [element tags](meshes.md#tags)) or `{ min, max }` (a box in
        /// world space at the start), each with any of `young_modulus`, `poisson_ratio` and `density`.
        /// Where they overlap, the later one counts.
        materials: Vec<MaterialKeys> = Vec::new(),
        /// A GLSL file with [its material model](materials.md), in place of the stable Neo-Hookean one.
        material: PathBuf,
        /// A table of values for that model's parameters.
        parameters: IndexMap<String, Parameter> = IndexMap::new(),
        /// A list of `{ name, direction, contraction }`, each with a `tag` or with `min` and `max`:
        /// [fibres that shorten](materials.md#actuation).
        muscles: Vec<MuscleKeys> = Vec::new(),
        /// A list of `{ time, position, normal }`: planes that [cut](soft-body.md#cutting) it where it
        /// is at that time, in s.
        cuts: Vec<CutKeys> = Vec::new(),
    }
    => Self::check_lists
}

impl SoftBodyKeys {
    fn check_lists(&self) -> Result<()> {
        if self.body.solid.mass.is_some() && self.materials.iter().any(MaterialKeys::has_density) {
            return Err(Error::input("give `mass`, or `materials` with a `density`, not both")
                .about("mass"));
        }
        if self.material.is_none() && !self.parameters.is_empty() {
            return Err(Error::input("`parameters` are those of a `material`, and it has none")
                .about("parameters"));
        }
        CutKeys::check(&self.cuts).and(self.with_materials()?.check())
    }

    fn with_materials(&self) -> Result<SoftBodySettings> {
        Ok(self
            .settings
            .clone()
            .materials(materials::resolve(&self.materials)?)
            .muscles(materials::muscles(&self.muscles)?))
    }
}

/// Or else its surface is filled.
fn is_gridded(shape: Shape) -> bool {
    match shape {
        Shape::Torus { .. } | Shape::Cup { .. } | Shape::Cylinder { .. } | Shape::Cone { .. } => {
            false
        }
        Shape::Box(_)
        | Shape::Sphere(_)
        | Shape::Capsule { .. }
        | Shape::Sheet(_)
        | Shape::Plane(_) => true,
    }
}

impl SolidKind for SoftBodyKeys {
    const NAME: &str = "soft_body";
    type Geometry = Mesh;

    fn load(&self, entry: &Entry) -> Result<Loaded<Mesh>> {
        let placement = &self.placement;
        let load = |file: &Path| {
            placement.open(file, Mesh::LONGEST_BODY)?.and_then(|mesh| match mesh {
                Mesh::Tets(_) => Ok(Loaded { mesh, repairs: Vec::new() }),
                Mesh::Surface(_) => solid_of(mesh, file)?.try_map(|it| Ok(Mesh::Surface(it))),
            })
        };
        let generate = |shape| match is_gridded(shape) {
            true => TetMesh::from_shape(shape, self.resolution.unwrap_or(GRID_RESOLUTION))
                .map(Mesh::Tets),
            false => shape.smooth_surface().map(Mesh::Surface),
        };
        placement.geometry(entry, "mesh", load, generate)?.and_then(|mesh| {
            match mesh {
                Mesh::Tets(mesh) => placement.place_tets(&mesh)?.try_map(|it| Ok(Mesh::Tets(it))),
                Mesh::Surface(mesh) => placement
                    .place_surface(&mesh)
                    .map(|it| Loaded { mesh: Mesh::Surface(it), repairs: Vec::new() }),
            }
            .map_err(|error| if placement.mesh.is_some() { error.about("mesh") } else { error })
        })
    }

    fn footprint(&self, mesh: Option<&Mesh>) -> (&'static str, f64, Footprint) {
        let shape =
            self.placement.shape.and_then(|it| it.shape().ok()).filter(|&it| is_gridded(it));
        let count = match (mesh, self.resolution) {
            (Some(Mesh::Tets(mesh)), _) => mesh.tets().len() as f64,
            (Some(Mesh::Surface(mesh)), Some(resolution)) => {
                TetMesh::count_filling(mesh, resolution)
            }
            (None, Some(resolution)) => shape.map_or(0.0, |it| it.count_tets(resolution)),
            (_, None) => 0.0,
        };
        ("tets", count, self.settings.footprint(count, None))
    }

    fn solid(&self) -> &SolidKeys {
        &self.body.solid
    }

    fn bounds(mesh: &Mesh) -> Vec<(Vec3, Vec3)> {
        vec![bounds(mesh.vertices())]
    }

    fn add(&self, mesh: Mesh, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let (pins, script) = self.body.script(mesh.vertices())?;
        let mut settings =
            self.with_materials()?.pins(pins).self_collision(self.body.may_meet_itself());
        if let Some(path) = &self.material {
            settings.model =
                Some(model::with_parameters(model::from_file(path, entry)?, &self.parameters)?);
        }
        if self.body.solid.mass.is_some() {
            let volume = match &mesh {
                Mesh::Tets(mesh) => mesh.volume(),
                Mesh::Surface(mesh) => Solid::new(mesh)?.volume,
            };
            self.body.solid.spread_mass(volume, &mut settings.density, "density", entry)?;
        }
        let body = world.add(entry.name, |store, environment| match &mesh {
            Mesh::Tets(mesh) => SoftBody::new(store, mesh, &settings, environment),
            Mesh::Surface(mesh) => {
                SoftBody::from_surface(store, mesh, self.resolution, &settings, environment)
            }
        })?;
        if !self.cuts.is_empty() {
            require_cuttable(&world[body], &script).map_err(|error| error.about("cuts"))?;
        }
        let costly = costliness(settings.substeps, world[body].substeps(), "newton");
        costly.iter().for_each(|it| world.note(entry.name, it));
        self.body.add_script(script, entry, world)?;
        world.cuts.extend(self.cuts.iter().map(|&cut| (entry.name.to_owned(), cut)));
        world.meets_itself |= self.body.self_collision == Some(true);
        Ok(())
    }
}
