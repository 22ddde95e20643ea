//! `[rigid.NAME]`

use std::sync::Arc;

use glam::Vec3;
use passflow_core::mesh::{Shape, Solid, TriangleMesh, bounds};
use passflow_core::{Error, Footprint, Pose, Result, keys, require};
use passflow_solvers::Form;
use passflow_solvers::rigid::{GroupSettings, Layout, RigidGroup, RigidSettings};
use serde::{Deserialize, Serialize};

use super::FilterKeys;
use super::placement::Placement;
use super::shape::ShapeKeys;
use super::solid::SolidKeys;
use super::{Entry, SolidKind};
use crate::world::WorldBuilder;
use crate::{Loaded, Mesh};

/// The triangles that an object's round bodies share, if it has no `resolution`.
const USUAL_TRIANGLES: usize = 500_000;

/// A group, the mesh that shows one of its bodies, and where they start.
type Bodies = (RigidGroup, TriangleMesh, Vec<Pose>);

keys! {
    pub(crate) struct RigidKeys as "a table, such as [rigid.NAME]" {
        placement as ..: Placement = Placement::default(),
        pub filter as ..: FilterKeys = FilterKeys::default(),
        /// A list of `{ shape, position, rotation }`, which make one body, in place of `mesh` or `shape`. Where they
        /// overlap, their mass counts twice.
        parts: Vec<PartKeys>,
        /// A list of places, each added to `position`, with a body at each. `rotation` turns each body.
        positions: Vec<Vec3>,
        /// `{ columns, rows }`, along x. This and the next three keys lay bodies out by their bounds:
        /// `position` is the middle of the base, and `rotation` turns the whole.
        wall: WallKeys,
        /// `{ around, rows }`: rings of bodies whose x runs along the ring.
        tower: TowerKeys,
        /// `{ rows }`: a triangle along x.
        pyramid: PyramidKeys,
        /// The bodies along x, y and z, such as `[1, 100, 1]`.
        grid: [u32; 3],
        /// Left between laid-out neighbours side by side, in m.
        gap: f32 = 0.0 => NonNegative,
        /// The most that each body is shifted at random along x and z, in m.
        jitter: f32 = 0.0 => NonNegative,
        /// Chooses those shifts.
        seed: u64 = 0,
        settings as ..: GroupSettings = GroupSettings::default(),
        solid as ..: SolidKeys = SolidKeys::default(),
        /// Of each body at the start, in degrees a second.
        angular_velocity: Vec3 = Vec3::ZERO => Finite,
        /// Vertices along the longest side of the mesh that shows a `shape`. By default it looks smooth,
        /// and is coarser for many bodies.
        resolution: usize,
        /// The steps in a frame. All rigid objects take the most that any gives.
        substeps: usize,
        /// The iterations of each solve. All take the most that any gives.
        iterations: usize,
        /// `true`, `false`, or a weight from 0 to 1. All take the least that any gives.
        shock_propagation: Weight,
        /// Whether bodies that have come to rest are left out of the solves. They are, unless any object says `false`.
        sleep: bool,
    }
    => Self::check_together
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(
    deny_unknown_fields,
    expecting = "a part: { shape = { box = [1, 1, 1] }, position = [x, y, z] }"
)]
struct PartKeys {
    shape: ShapeKeys,
    #[serde(default)]
    position: Vec3,
    #[serde(default)]
    rotation: Vec3,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ columns = C, rows = R }")]
struct WallKeys {
    columns: u32,
    rows: u32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ around = N, rows = R }")]
struct TowerKeys {
    around: u32,
    rows: u32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = "{ rows = R }")]
struct PyramidKeys {
    rows: u32,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(untagged, expecting = "give true, false, or a weight from 0 to 1")]
enum Weight {
    Switch(bool),
    Share(f32),
}

impl RigidKeys {
    fn check_together(&self) -> Result<()> {
        self.layout().and(Self::shared_settings([self].into_iter()).check())
    }

    /// All rigid objects are solved together. Of the values that they give, the most substeps and
    /// iterations hold, and the least shock propagation.
    pub fn shared_settings<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> RigidSettings {
        let usual = RigidSettings::default();
        let weights =
            all.clone().filter_map(|it| it.shock_propagation).map(|weight| match weight {
                Weight::Switch(is_on) => is_on.into(),
                Weight::Share(share) => share,
            });
        RigidSettings::default()
            .sleep(all.clone().all(|it| it.sleep != Some(false)))
            .substeps(all.clone().filter_map(|it| it.substeps).max().unwrap_or(usual.substeps))
            .iterations(all.filter_map(|it| it.iterations).max().unwrap_or(usual.iterations))
            .shock_propagation(weights.reduce(f32::min).unwrap_or(usual.shock_propagation))
    }

    pub fn adopt(&mut self, shared: &RigidSettings) {
        (self.substeps, self.iterations) = (Some(shared.substeps), Some(shared.iterations));
        self.sleep = Some(shared.sleep);
        self.shock_propagation = Some(Weight::Share(shared.shock_propagation));
    }

    fn layout(&self) -> Result<Option<Layout>> {
        let layouts = [
            self.wall.map(|WallKeys { columns, rows }| Layout::Wall { columns, rows }),
            self.tower.map(|TowerKeys { around, rows }| Layout::Tower { around, rows }),
            self.pyramid.map(|PyramidKeys { rows }| Layout::Pyramid { rows }),
            self.grid.map(Layout::Grid),
        ];
        if layouts.iter().flatten().count() + usize::from(self.positions.is_some()) > 1 {
            return Err(Error::input(
                "give only one of `positions`, `wall`, `tower`, `pyramid` and `grid`",
            ));
        }
        let layout = layouts.into_iter().flatten().next();
        require(
            layout.is_some() || self.gap == 0.0,
            "gap",
            "0 for bodies that no key lays out",
            self.gap,
        )?;
        Ok(layout)
    }

    /// For bodies that have these bounds in their own frame.
    fn poses(&self, (low, high): (Vec3, Vec3)) -> Result<Vec<Pose>> {
        let whole = Pose::from_degrees(self.placement.position, self.placement.rotation);
        let mut poses: Vec<_> = match (self.layout()?, &self.positions) {
            (Some(layout), _) => (layout.poses(high - low, self.gap)?.into_iter())
                .map(|pose| Pose {
                    position: whole.apply(pose.apply(-low.midpoint(high))),
                    rotation: whole.rotation * pose.rotation,
                })
                .collect(),
            (None, Some(positions)) => {
                positions.iter().map(|at| Pose { position: whole.position + at, ..whole }).collect()
            }
            (None, None) => vec![whole],
        };
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut offset = || self.jitter * (2.0 * random.f32() - 1.0);
        poses.iter_mut().for_each(|pose| pose.position += Vec3::new(offset(), 0.0, offset()));
        Ok(poses)
    }

    fn of_form(&self, form: Form) -> Result<Loaded<Bodies>> {
        let mut repairs = Vec::new();
        let mesh = match form {
            Form::Mesh(shown) => {
                let group = RigidGroup::from_mesh(&shown).map_err(|error| error.about("mesh"))?;
                let note =
                    "it is too open to have an inside, so it is simulated as its solid convex hull";
                repairs.extend(
                    (shown.volume().is_none() && Solid::new(&shown).is_err()).then(|| note.into()),
                );
                let poses = self.poses(shown.bounds())?;
                (group, Arc::unwrap_or_clone(shown), poses)
            }
            Form::Shape(shape) => {
                let (group, half) =
                    (RigidGroup::new(shape)?, shape.sides().unwrap_or_default() / 2.0);
                let poses = self.poses((-half, half))?;
                (group, self.surface_of(shape, poses.len())?, poses)
            }
        };
        Ok(Loaded { mesh, repairs })
    }

    fn compound(&self, parts: &[PartKeys]) -> Result<Bodies> {
        if self.placement.mesh.is_some() || self.placement.shape.is_some() {
            return Err(Error::input("give only one of `mesh`, `shape` and `parts`"));
        }
        let scaled = |factor: f32| {
            let part = |it: &PartKeys| {
                Ok((
                    it.shape.shape()?.scaled(factor),
                    Pose::from_degrees(it.position * factor, it.rotation),
                ))
            };
            let parts = parts.iter().map(part).collect::<Result<Vec<_>>>()?;
            Ok((RigidGroup::compound(&parts)?, TriangleMesh::from_shapes(&parts)?))
        };
        let (low, high) = scaled(1.0).map(|it: (_, TriangleMesh)| it.1.bounds())?;
        let (group, shown) = scaled(self.placement.factor(high - low))?;
        self.poses(shown.bounds()).map(|poses| (group, shown, poses))
    }

    fn surface_of(&self, shape: Shape, bodies: usize) -> Result<TriangleMesh> {
        if let Some(resolution) = self.resolution {
            return TriangleMesh::from_shape(shape, resolution);
        }
        let smooth = shape.smooth_surface()?;
        let share = USUAL_TRIANGLES as f32 / (bodies * smooth.triangles().len()) as f32;
        if share >= 1.0 || matches!(shape, Shape::Box(_)) {
            return Ok(smooth);
        }
        let (low, high) = smooth.bounds();
        let (longest, shortest) = ((high - low).max_element(), (high - low).min_element());
        let cells =
            (longest / smooth.mean_edge_length() * share.sqrt()).max(4.0 * longest / shortest);
        TriangleMesh::from_shape(shape, 1 + cells.min(200.0) as usize)
    }
}

impl SolidKind for RigidKeys {
    const NAME: &str = "rigid";
    /// The bodies, and the mesh that shows one in its own frame.
    type Geometry = (RigidGroup, TriangleMesh);

    fn load(&self, entry: &Entry) -> Result<Loaded<Self::Geometry>> {
        let Loaded { mesh: (group, shown, poses), repairs } = match &self.parts {
            Some(parts) => Loaded {
                mesh: self.compound(parts).map_err(|it| it.about("parts"))?,
                repairs: Vec::new(),
            },
            None => self
                .placement
                .scaled_form(entry, Mesh::LONGEST_BODY)?
                .and_then(|it| self.of_form(it))?,
        };
        let mut settings = self.settings.clone();
        self.solid.spread_mass(group.volume().into(), &mut settings.density, "density", entry)?;
        let group = (group.poses(poses).settings(settings))
            .angular_velocity(self.angular_velocity.map(f32::to_radians));
        group.check()?;
        Ok(Loaded { mesh: (group, shown), repairs })
    }

    fn footprint(&self, geometry: Option<&Self::Geometry>) -> (&'static str, f64, Footprint) {
        let count =
            self.placement.count_triangles(geometry.map(|it| &it.1), self.resolution.unwrap_or(0));
        ("triangles", count, Footprint::of(count, [0.0, 0.0, 120.0]))
    }

    fn solid(&self) -> &SolidKeys {
        &self.solid
    }

    fn bounds((group, mesh): &Self::Geometry) -> Vec<(Vec3, Vec3)> {
        let placed =
            |pose: &Pose| bounds(&Vec::from_iter(mesh.vertices().iter().map(|&it| pose.apply(it))));
        group.starting_poses().iter().map(placed).collect()
    }

    fn add(
        &self,
        (group, shown): Self::Geometry,
        entry: &Entry,
        world: &mut WorldBuilder,
    ) -> Result<()> {
        world.add_rigid(entry.name, group, shown)
    }
}
