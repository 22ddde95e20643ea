//! A world's joints by their names, and the commands to their motors.

use passflow_core::{Error, Result, Store, suggest};
use passflow_solvers::rigid::{Command, Joint, JointReading};
use passflow_vk::Gpu;

use super::{Control, World};

/// The name of the side that never moves.
pub(crate) const WORLD: &str = "world";

#[derive(Clone)]
pub(crate) struct NamedJoint {
    pub name: String,
    pub joint: Joint,
    pub bodies: [String; 2],
    /// The joint that it mimics, and the multiplier and the offset.
    pub leader: Option<(String, [f32; 2])>,
    /// Whether hosts and files know of it.
    pub is_listed: bool,
    pub script: Option<MotorScript>,
}

/// The course of a motor's command, from a scene.
#[derive(Clone)]
pub(crate) struct MotorScript {
    pub kind: fn(f32) -> Command,
    pub control: Control,
    /// What its values are multiplied by.
    pub unit: f32,
}

impl MotorScript {
    pub fn at(&self, time: f32) -> Command {
        let mut value = 0.0;
        let keep = |values: &[f32]| {
            value = values[0];
            Ok(())
        };
        self.control.apply(time, keep).map_or(Command::Off, |()| (self.kind)(value * self.unit))
    }

    /// The command that asks the most, which the steps are chosen for.
    pub fn greatest(&self) -> Command {
        (self.kind)(
            self.unit
                * self
                    .control
                    .values()
                    .map(|it| it[0])
                    .max_by(|a, b| a.abs().total_cmp(&b.abs()))
                    .unwrap_or(0.0),
        )
    }

    /// The value that a frame between two times starts with. A loop's jump is no ramp.
    fn start_of(&self, from: f32, to: f32) -> f32 {
        let ends = self.control.values().next().zip(self.control.values().last());
        let jump = ends.filter(|_| self.control.wraps(from, to)).map(|it| it.0[0] - it.1[0]);
        self.at(from).value() + self.unit * jump.unwrap_or(0.0)
    }
}

impl NamedJoint {
    pub fn new(name: &str, joint: Joint, bodies: [String; 2]) -> Self {
        Self { name: name.into(), joint, bodies, leader: None, is_listed: true, script: None }
    }
}

impl World {
    /// The names of the joints of one copy. A robot's are `ROBOT.JOINT`, in its file's order.
    pub fn joint_names(&self) -> impl Iterator<Item = &str> {
        self.listed_joints().map(|at| &self.assembly.joints[at].name[..])
    }

    /// Reads those joints from the device, copy after copy.
    ///
    /// # Errors
    /// If the device was lost.
    pub fn joints(&self, gpu: &mut Gpu) -> Result<Vec<JointReading>> {
        let (mut all, joints) = (Vec::new(), &self.assembly.joints);
        for bodies in self.worlds().filter_map(Self::rigid_bodies) {
            let readings = bodies.read_joints(gpu)?.into_iter().zip(joints.iter().cycle());
            all.extend(readings.filter(|it| it.1.is_listed).map(|it| it.0));
        }
        Ok(all)
    }

    /// Gives the motor of the `joint` a `command`, with no compiling. It then no longer follows its keyframes.
    ///
    /// # Errors
    /// If there is no such joint, it cannot have a motor, or the value is not finite.
    pub fn set_motor(&mut self, store: &mut Store, joint: &str, command: Command) -> Result<()> {
        let is_known = |name: &str| self.joint_names().any(|it| it == name);
        let (name, copies) = self.copies_named(joint, is_known(joint))?;
        let found = self.listed_joints().find(|&at| self.assembly.joints[at].name == name);
        let at = found.ok_or_else(|| {
            Error::input(format!("there is no joint `{name}`"))
                .help(suggest(name, self.joint_names()))
        })?;
        copies.into_iter().try_for_each(|copy| self.command(store, (copy, at), command))
    }

    /// The same for all the joints of all the copies, in the order of [`joints`](Self::joints).
    ///
    /// # Errors
    /// If there are more or fewer `commands`, or as for [`set_motor`](Self::set_motor).
    pub fn set_motors(&mut self, store: &mut Store, commands: &[Command]) -> Result<()> {
        let (listed, copies) = (Vec::from_iter(self.listed_joints()), self.copy_count());
        if commands.len() != copies * listed.len() {
            let message = format!(
                "there are {} commands for {copies} copies of {} joints",
                commands.len(),
                listed.len()
            );
            return Err(Error::input(message));
        }
        let places = (0..copies).flat_map(|copy| listed.iter().map(move |&at| (copy, at)));
        places.zip(commands).try_for_each(|(place, &command)| self.command(store, place, command))
    }

    fn listed_joints(&self) -> impl Iterator<Item = usize> {
        (0..self.assembly.joints.len()).filter(|&at| self.assembly.joints[at].is_listed)
    }

    fn command(
        &mut self,
        store: &mut Store,
        (copy, at): (usize, usize),
        command: Command,
    ) -> Result<()> {
        let (world, copy) = self.world_of(copy);
        let (Some(bodies), joints) = (&world.assembly.rigid, &world.assembly.joints) else {
            return Ok(());
        };
        let index = copy * joints.len() + at;
        bodies
            .get()
            .set_motor(store, index, command)
            .map_err(|error| error.at(&joints[at].name))?;
        world.commands.resize(world.commands.len().max(index + 1), None);
        world.commands[index] = Some(command);
        Ok(())
    }

    /// Gives new motors the commands that a host has given the old ones.
    pub(crate) fn repeat_commands(&self, store: &mut Store) -> Result<()> {
        let Some(bodies) = self.rigid_bodies() else { return Ok(()) };
        let mut given = self.commands.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?)));
        given.try_for_each(|(at, command)| bodies.set_motor(store, at, command))
    }

    /// Sets the parameters for a frame that runs between two times, in s.
    pub(crate) fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.objects().try_for_each(|it| it.prepare(store, from, to))?;
        let (Some(bodies), joints) = (self.rigid_bodies(), &self.assembly.joints) else {
            return Ok(());
        };
        for (at, script) in
            joints.iter().enumerate().filter_map(|(at, it)| Some((at, it.script.as_ref()?)))
        {
            let (from, to) = (script.start_of(from, to), script.at(to));
            let copies = (at..bodies.joint_count()).step_by(joints.len());
            let mut scripted =
                copies.filter(|&it| self.commands.get(it).is_none_or(Option::is_none));
            scripted.try_for_each(|it| bodies.ramp_motor(store, it, from, to))?;
        }
        Ok(())
    }
}
