//! The `fill` of a liquid or of material points.

use std::path::Path;

use glam::Vec3;
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::schema::Settings;
use passflow_core::{Error, Result, keys};
use passflow_solvers::liquid::{Fill, Region};

use super::Entry;
use super::placement::Placement;
use super::shape::{CapsuleKeys, ShapeKeys, TorusKeys};
use crate::Loaded;
use crate::world::WorldBuilder;

/// Vertices along a round shape, which leave its volume 0.1% short.
const RESOLUTION: usize = 48;

keys! {
    pub(super) struct FillKeys as "{ min, max }, a shape or a mesh" {
        min: Vec3,
        max: Vec3,
        placement as ..: Placement = Placement::default(),
        /// A shape may also stand by itself, as in `{ sphere = 0.1, position = [0, 1, 0] }`.
        cuboid as "box": Vec3,
        sphere: f32,
        capsule: CapsuleKeys,
        torus: TorusKeys,
        velocity: Vec3,
    }
}

impl FillKeys {
    /// It starts at `velocity` unless it has its own.
    fn load(&self, velocity: Vec3, entry: &Entry) -> Result<Loaded<Fill>> {
        self.check()?;
        let Self { cuboid, sphere, capsule, torus, .. } = *self;
        let Placement { ref mesh, shape, scale, fit, rotation, position } = self.placement;
        let bare = ShapeKeys { cuboid, sphere, capsule, torus, ..ShapeKeys::default() };
        let is_bare = cuboid.is_some() || sphere.is_some() || capsule.is_some() || torus.is_some();
        let forms = [self.min.is_some(), mesh.is_some(), shape.is_some(), is_bare];
        if forms.iter().filter(|&&given| given).count() != 1
            || self.min.is_some() != self.max.is_some()
        {
            return Err(Error::input("give `min` and `max`, or a `shape`, or a `mesh`"));
        }
        let loaded = match self.min.zip(self.max) {
            Some(_)
                if scale.or(fit).is_some() || rotation != Vec3::ZERO || position != Vec3::ZERO =>
            {
                return Err(Error::input(
                    "`min` and `max` are in world space, and cannot be placed",
                )
                .help("place a `shape = { box = [x, y, z] }` instead"));
            }
            Some((min, max)) => {
                Loaded { mesh: Fill::new(Region { min, max }), repairs: Vec::new() }
            }
            None => {
                let shape = shape.or(is_bare.then_some(bare));
                let placement = Placement { shape, ..self.placement.clone() };
                let load = |file: &Path| {
                    (placement.open_solid(file)?)
                        .try_map(|it| placement.place_surface(&it).map(Fill::from_mesh))
                };
                placement.geometry(entry, "fill", load, |shape| of_shape(shape, &placement))?
            }
        };
        loaded.try_map(|fill| Ok(fill.velocity(self.velocity.unwrap_or(velocity))))
    }
}

/// Those that give no velocity start at this `velocity`.
pub(super) fn load_all(
    all: &[FillKeys],
    velocity: Vec3,
    entry: &Entry,
    world: &mut WorldBuilder,
) -> Result<Vec<Fill>> {
    let load = |(index, fill): (usize, &FillKeys)| {
        let loaded = fill
            .load(velocity, entry)
            .map_err(|error| error.at(format_args!("fill {index}")).about("fill"))?;
        loaded.repairs.iter().for_each(|it| world.note(entry.name, it));
        Ok(loaded.mesh)
    };
    all.iter().enumerate().map(load).collect()
}

pub(super) fn require_domain(domain: Region, entry: &Entry) -> Result<()> {
    if domain == Region::default() && !entry.gives("domain") {
        return Err(Error::input("missing key `domain`")
            .help("add `domain = { min = [x, y, z], max = [x, y, z] }`"));
    }
    Ok(())
}

fn of_shape(shape: Shape, placement: &Placement) -> Result<Fill> {
    let mesh = placement.place_surface(&TriangleMesh::from_shape(shape, RESOLUTION)?)?;
    let (min, max) = mesh.bounds();
    let is_upright_box = matches!(shape, Shape::Box(_)) && placement.rotation == Vec3::ZERO;
    Ok(if is_upright_box { Fill::new(Region { min, max }) } else { Fill::from_mesh(mesh) })
}
