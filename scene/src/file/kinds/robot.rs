//! `[robot.NAME]`

use std::path::PathBuf;

use glam::Vec3;
use indexmap::IndexMap;
use passflow_core::schema::Settings;
use passflow_core::{Error, Result, keys};

use super::motor::MotorKeys;
use super::{Entry, FilterKeys, Kind};
use crate::formats::urdf::Robot;
use crate::world::{RobotSettings, WorldBuilder};

keys! {
    pub(crate) struct RobotKeys as "a table, such as [robot.NAME]" {
        /// Its URDF file, relative to the scene file.
        urdf: PathBuf,
        /// A table from a package's name to its folder, for `package://` paths. By default that is sought above the file.
        packages: IndexMap<String, PathBuf> = IndexMap::new(),
        settings as ..: RobotSettings = RobotSettings::default(),
        pub filter as ..: FilterKeys = FilterKeys::default(),
        /// A table from a joint's name to [what drives it](#motors), in place of holding it.
        motors: IndexMap<String, MotorKeys> = IndexMap::new(),
        /// A table of `NAME = [x, y, z]`: points in world space at the start, which metrics.csv follows with the nearest link.
        probes: IndexMap<String, Vec3> = IndexMap::new(),
        /// The steps in a frame, if more are wanted than 240 a second. All rigid objects take the most that any gives.
        pub substeps: usize,
    }
    => Self::check_together
}

impl RobotKeys {
    fn check_together(&self) -> Result<()> {
        self.urdf()?;
        self.substeps.iter().try_for_each(|&it| {
            passflow_solvers::rigid::RigidSettings::default().substeps(it).check()
        })?;
        self.motors
            .iter()
            .try_for_each(|(name, it)| it.check().map_err(|error| error.at(name).about("motors")))
    }

    pub fn position(&self) -> Vec3 {
        self.settings.position
    }

    fn urdf(&self) -> Result<&PathBuf> {
        self.urdf.as_ref().ok_or_else(|| Error::input("missing key `urdf`"))
    }
}

impl Kind for RobotKeys {
    const NAME: &str = "robot";

    fn add(&self, entry: &Entry, world: &mut WorldBuilder) -> Result<()> {
        let folders = Vec::from_iter(self.packages.values().map(|it| entry.file("packages", it)));
        let packages = Vec::from_iter(
            self.packages.keys().zip(&folders).map(|(name, it)| (&name[..], it.as_path())),
        );
        let robot = Robot::load(entry.file("urdf", self.urdf()?), &packages)
            .map_err(|error| error.about("urdf"))?;
        world.add_robot(entry.name, &robot, &self.settings)?;
        for (name, motor) in &self.motors {
            let (_, unit) = robot.axis_named(name).map_err(|error| error.about("motors"))?;
            world.drive(&format!("{}.{name}", entry.name), |joint| motor.apply(joint, unit))?;
        }
        self.probes.iter().try_for_each(|(name, &point)| world.probe(entry.name, name, point))
    }
}
