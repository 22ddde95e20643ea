//! `[cloth.NAME]`

use std::path::{Path, PathBuf};

use glam::Vec3;
use passflow_core::mesh::TriangleMesh;
use passflow_core::schema::Settings;
use passflow_core::{Footprint, Result, choice, keys};
use passflow_solvers::cloth::{Cloth, ClothMethod, ClothSettings, Curve, Fabric, Integrator};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::body::costliness;
use super::placement::Placement;
use super::solid::SolidKeys;
use super::{BodyKeys, Entry, SolidKind};
use crate::file::values::to_table;
use crate::formats::{read_curve, surface_of};
use crate::world::WorldBuilder;
use crate::{Loaded, Mesh};

keys! {
    pub(crate) struct ClothKeys as "a table, such as [cloth.NAME]" {
        placement as ..: Placement = Placement::default(),
        /// Vertices along the longest side of a `shape`.
        resolution: usize = 41,
        /// A preset, which sets the defaults of `weft`, `warp`, `shear`, `area_density` and `bending`.
        fabric: Preset = Preset::Cotton => AnyVariant,
        /// How it resists stretching along its weft: a stiffness in N/m, a list of `[strain, stress]`
        /// points, or a CSV file of them.
        weft: CurveKey,
        /// The same along its warp.
        warp: CurveKey,
        /// The same for a change of the angle between the two.
        shear: CurveKey,
        pub settings as ..: ClothSettings = ClothSettings::default(),
        pub body as ..: BodyKeys = BodyKeys::default(),
    }
}

choice! {
    enum Preset {
        Silk = "silk",
        Cotton = "cotton",
        Denim = "denim",
        Knit = "knit",
    }
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(
    untagged,
    expecting = "expected a stiffness in N/m, a list of [strain, stress] points, or a CSV file"
)]
enum CurveKey {
    Stiffness(f32),
    Points(Vec<[f32; 2]>),
    File(PathBuf),
}

impl ClothKeys {
    /// Gives a cloth's `table` the defaults that it leaves out, some of which depend on its `fabric`.
    pub fn fill_in(table: &mut Table) -> Result<()> {
        let mut defaults = Self::default();
        // A wrong name is refused later, with its line.
        let named = table.get("fabric").and_then(|name| name.clone().try_into().ok());
        let fabric = match named.unwrap_or(defaults.fabric) {
            Preset::Silk => Fabric::silk(),
            Preset::Cotton => Fabric::cotton(),
            Preset::Denim => Fabric::denim(),
            Preset::Knit => Fabric::knit(),
        };
        [defaults.weft, defaults.warp, defaults.shear] =
            [&fabric.weft, &fabric.warp, &fabric.shear]
                .map(|curve| Some(CurveKey::Stiffness(curve.stiffness())));
        (defaults.settings.fabric, defaults.body.self_collision) = (fabric, Some(true));
        to_table(&defaults)?.into_iter().for_each(|(key, it)| _ = table.entry(key).or_insert(it));
        Ok(())
    }

    pub fn check_in(&self, entry: &Entry) -> Result<()> {
        self.check().and(self.with_curves(entry)?.0.check())
    }

    /// Its settings, and how any files were read.
    fn with_curves(&self, entry: &Entry) -> Result<(ClothSettings, Vec<String>)> {
        let (mut settings, mut readings) = (self.settings.clone(), Vec::new());
        let Fabric { weft, warp, shear, .. } = &mut settings.fabric;
        for (key, given, curve) in
            [("weft", &self.weft, weft), ("warp", &self.warp, warp), ("shear", &self.shear, shear)]
        {
            *curve = match given {
                None => continue,
                Some(CurveKey::Stiffness(stiffness)) => Ok(Curve::linear(*stiffness)),
                Some(CurveKey::Points(points)) => Curve::from_points(points),
                Some(CurveKey::File(file)) => {
                    read_curve(&entry.file(key, file)).map(|(curve, reading)| {
                        readings.push(format!("its {key} has {reading}"));
                        curve
                    })
                }
            }
            .map_err(|error| error.about(key))?;
        }
        Ok((settings, readings))
    }
}

impl SolidKind for ClothKeys {
    const NAME: &str = "cloth";
    type Geometry = TriangleMesh;

    fn load(&self, entry: &Entry) -> Result<Loaded<TriangleMesh>> {
        let placement = &self.placement;
        let load = |file: &Path| placement.open(file, Mesh::LONGEST_BODY)?.and_then(surface_of);
        let generate = |shape| TriangleMesh::from_shape(shape, self.resolution);
        placement
            .geometry(entry, "mesh", load, generate)?
            .try_map(|it| placement.place_surface(&it))
    }

    fn footprint(&self, mesh: Option<&TriangleMesh>) -> (&'static str, f64, Footprint) {
        let count = self.placement.count_triangles(mesh, self.resolution);
        let is_implicit = self.settings.method != ClothMethod::Xpbd
            && self.settings.integrator != Integrator::Explicit;
        let each = if is_implicit { [200.0, 1450.0, 650.0] } else { [64.0, 360.0, 600.0] };
        let contact =
            Footprint::of(count * f64::from(self.body.may_meet_itself()), [128.0, 600.0, 0.0]);
        ("triangles", count, Footprint::of(count, each).and(contact))
    }

    fn solid(&self) -> &SolidKeys {
        &self.body.solid
    }

    fn bounds(mesh: &TriangleMesh) -> Vec<(Vec3, Vec3)> {
        vec![mesh.bounds()]
    }

    fn add(&self, mesh: TriangleMesh, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let (pins, script) = self.body.script(mesh.vertices())?;
        let (settings, readings) = self.with_curves(entry)?;
        let mut settings = settings.pins(pins).self_collision(self.body.may_meet_itself());
        self.body.solid.spread_mass(
            mesh.area(),
            &mut settings.fabric.area_density,
            "area_density",
            entry,
        )?;
        let cloth = world.add(entry.name, |store, it| Cloth::new(store, &mesh, &settings, it))?;
        self.body.add_script(script, entry, world)?;
        readings
            .into_iter()
            .chain(departures(&settings, &world[cloth]))
            .for_each(|it| world.note(entry.name, &it));
        Ok(())
    }
}

/// Where the cloth does not do just what its settings say.
fn departures(settings: &ClothSettings, cloth: &Cloth) -> impl Iterator<Item = String> + use<> {
    let (fabric, substeps) = (&settings.fabric, cloth.substeps());
    let is_curved =
        [&fabric.weft, &fabric.warp, &fabric.shear].iter().any(|it| it.points().is_some());
    let straightened = (is_curved && settings.method != ClothMethod::Fem).then(|| {
        "only `fem` follows a curve; this method takes its stiffness near rest".to_owned()
    });
    let inviscid = (fabric.viscosity > 0.0 && settings.method == ClothMethod::Xpbd)
        .then(|| "`xpbd` has no `viscosity`; it has `damping`".to_owned());
    let raised = (settings.substeps.is_some_and(|asked| asked < substeps))
        .then(|| format!("`substeps` was raised to {substeps}, which stability needs"));
    let costly = costliness(settings.substeps, substeps, "fem")
        .filter(|_| settings.method == ClothMethod::Xpbd);
    [straightened, inviscid, raised, costly].into_iter().flatten()
}
