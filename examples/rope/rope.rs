//! A rope: one kind of constraint, as a solver and as a scene's `[rope.NAME]`.

use passflow::constraints::{Constraint, Constraints, PointMassSettings, PointMasses, Projection};
use passflow::coupling::Parties;
use passflow::glam::Vec3;
use passflow::liquid::Region;
use passflow::scene::{Entry, Kind};
use passflow::world::{Field, FieldReader, Geometry, PointCloud, Probe, Solver, WorldBuilder};
use passflow::{Environment, Error, Graph, Kernel, Result, Store, ops};
use serde::{Deserialize, Serialize};

pub struct Rope {
    pub points: PointMasses,
    cloud: PointCloud,
}

impl Rope {
    /// Links each point of `path` to the next.
    pub fn new(
        store: &mut Store,
        path: &[Vec3],
        masses: &[f32],
        settings: &PointMassSettings,
        environment: &Environment,
    ) -> Result<Self> {
        let mut points = PointMasses::new(store, path, masses, settings, environment)?;
        let link = |(first, [a, b]): (u32, &[Vec3; 2])| -> Constraint<f32, 2> {
            Constraint::new([first, first + 1], a.distance(*b))
        };
        let links: Vec<_> = (0..).zip(path.array_windows()).map(link).collect();
        let kernel = Kernel::glsl("link", include_str!("link.comp"));
        points.add_constraints(Constraints::new(
            store,
            &kernel,
            path.len(),
            &links,
            Projection::Coloured,
        )?)?;

        let [min, max] =
            [Vec3::min, Vec3::max].map(|pick| path.iter().copied().fold(path[0], pick));
        let cloud = PointCloud::new(
            points.positions(),
            points.velocities(),
            settings.radius,
            Region { min, max },
        );
        Ok(Self { points, cloud })
    }
}

impl Solver for Rope {
    fn kind() -> &'static str {
        "rope"
    }

    fn geometry(&self) -> Geometry<'_> {
        Geometry::Points(self.cloud)
    }

    fn join<'a>(&'a self, name: &str, parties: Parties<'a>) -> Parties<'a> {
        self.points.join(name, parties)
    }

    fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        self.points.set_colliders(store, environment)
    }

    fn step(&self, g: &mut Graph) -> Probe {
        self.points.step(g);
        Probe::default()
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let velocities = self.points.velocities();
        let squares = ops::dot(g, velocities, velocities);
        let (squares, count) = (g.readback(squares), velocities.len() as f32);
        Probe::new(&["rms_speed"], move |frame| Ok([(frame.get(squares)?[0] / count).sqrt()]))
    }

    fn fields(&self, g: &mut Graph) -> FieldReader {
        let masses = g.readback(self.points.masses());
        Box::new(move |frame| {
            Ok(vec![Field::on_points("mass", frame.get(masses)?.iter().map(|&it| [it]))])
        })
    }
}

/// A straight rope.
#[derive(Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct RopeKeys {
    from: Vec3,
    to: Vec3,
    links: u16,
    /// In kg.
    mass: f32,
    radius: f32,
}

impl Default for RopeKeys {
    fn default() -> Self {
        Self { from: Vec3::ZERO, to: Vec3::X, links: 40, mass: 0.2, radius: 0.015 }
    }
}

impl Kind for RopeKeys {
    const NAME: &str = "rope";

    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let Self { from, to, links, mass, radius } = *self;
        if links == 0 {
            return Err(Error::input("a rope needs a link").about("links"));
        }
        let path =
            Vec::from_iter((0..=links).map(|at| from.lerp(to, f32::from(at) / f32::from(links))));
        let masses = vec![mass / path.len() as f32; path.len()];
        let settings = PointMassSettings::default().radius(radius);
        world
            .add(entry.name(), |store, it| Rope::new(store, &path, &masses, &settings, it))
            .map(drop)
    }
}
