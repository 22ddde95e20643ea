//! `[shell_body.NAME]`

use glam::Vec3;
use passflow_core::mesh::{Solid, TriangleMesh};
use passflow_core::{Footprint, Result, keys};
use passflow_solvers::shell_body::{ShellBody, ShellBodySettings};

use super::placement::Placement;
use super::solid::SolidKeys;
use super::{BodyKeys, Entry, SolidKind};
use crate::Loaded;
use crate::world::WorldBuilder;

keys! {
    pub(crate) struct ShellBodyKeys as "a table, such as [shell_body.NAME]" {
        placement as ..: Placement = Placement::default(),
        /// Vertices along the longest side of a `shape`.
        resolution: usize = 16,
        settings as ..: ShellBodySettings = ShellBodySettings::default(),
        pub body as ..: BodyKeys = BodyKeys::default(),
    }
}

impl SolidKind for ShellBodyKeys {
    const NAME: &str = "shell_body";
    type Geometry = TriangleMesh;

    fn load(&self, entry: &Entry) -> Result<Loaded<TriangleMesh>> {
        let placement = &self.placement;
        let generate = |shape| TriangleMesh::from_shape(shape, self.resolution);
        (placement.geometry(entry, "mesh", |file| placement.open_solid(file), generate)?)
            .try_map(|mesh| placement.place_surface(&mesh))
    }

    fn footprint(&self, mesh: Option<&TriangleMesh>) -> (&'static str, f64, Footprint) {
        let count = self.placement.count_triangles(mesh, self.resolution);
        ("triangles", count, Footprint::of(count, [128.0, 770.0, 550.0]))
    }

    fn solid(&self) -> &SolidKeys {
        &self.body.solid
    }

    fn bounds(mesh: &TriangleMesh) -> Vec<(Vec3, Vec3)> {
        vec![mesh.bounds()]
    }

    fn add(&self, mesh: TriangleMesh, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let (pins, script) = self.body.script(mesh.vertices())?;
        let mut settings =
            self.settings.clone().pins(pins).self_collision(self.body.may_meet_itself());
        if self.body.solid.mass.is_some() {
            self.body.solid.spread_mass(
                Solid::new(&mesh)?.volume,
                &mut settings.density,
                "density",
                entry,
            )?;
        }
        world.add(entry.name, |store, it| ShellBody::new(store, &mesh, &settings, it))?;
        self.body.add_script(script, entry, world)?;
        world.meets_itself |= self.body.self_collision == Some(true);
        Ok(())
    }
}
