//! A host's changes to where objects are and how they move.

use std::ops::Range;

use glam::{DMat3, DVec3, Mat3, Vec3, Vec4};
use passflow_core::{Buffer, Error, Pose, Result, require_finite, require_pose};
use passflow_solvers::coupling::Parties;
use passflow_vk::Gpu;

use super::{Course, Geometry, World};

/// An object, and which of its bodies if it is rigid.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub object: usize,
    /// Among its own, and among all rigid bodies.
    pub body: Option<[usize; 2]>,
}

/// Something that can be pushed as a whole: a rigid body, a robot, or the free points of a solver.
struct Masses {
    velocities: Buffer<Vec4>,
    /// Where it starts in that, and its spin's buffer, if it is rigid.
    rigid: Option<(usize, Buffer<Vec4>)>,
    /// Each with its mass, which is zero for one that is pinned.
    points: Vec<(Vec3, f32)>,
    /// Besides that of the points, in the world's axes.
    inertia: Mat3,
}

/// The mass of some points, and their centre of mass.
fn centre_of(points: impl Iterator<Item = (Vec3, f32)>) -> (f64, Vec3) {
    let add = |(total, moment), (at, mass): (Vec3, f32)| {
        (total + f64::from(mass), moment + at.as_dvec3() * f64::from(mass))
    };
    let (total, moment) = points.fold((0.0, DVec3::ZERO), add);
    (total, (moment / total).as_vec3())
}

impl World {
    /// Puts `target` at `pose` at once. It keeps its velocity, and pushes nothing on the way.
    ///
    /// A target is an object's name, `"NAME[3]"` for one of several rigid bodies, or `"NAME.LINK"` for a robot's link.
    /// Joints pull a body that has been moved alone back to the others. A robot's own name moves it whole, with its root to the
    /// `pose`. With `@7` after it, any name here or in a setter is of that copy alone, and otherwise of all.
    ///
    /// A deformable body gets its starting shape back, turned about its centre of mass, which goes to the pose's position.
    /// A collider stays there until it is moved again.
    ///
    /// # Errors
    /// If there is no such target, it is made of particles, it has pins, or the pose is not valid.
    pub fn set_pose(&mut self, gpu: &mut Gpu, target: &str, pose: Pose) -> Result<()> {
        require_pose("position", pose)?;
        self.change_copies(target, |world, target, copy| world.place(gpu, (target, copy), pose))
    }

    fn place(&mut self, gpu: &mut Gpu, (target, copy): (&str, usize), pose: Pose) -> Result<()> {
        let (index, moved) = self.moved_by(target, copy)?;
        let object = &*self.assembly.objects[index].1;
        if object.as_collider().is_some() {
            self.steer_collider(target, pose)?;
            return self.collider(target)?.set_course(gpu, Course::staying_at(pose));
        }
        if let Some((moved, bodies)) = moved.zip(self.rigid_bodies()) {
            let mut centres = gpu.read_range(bodies.positions(), moved.clone())?;
            let mut rotations = gpu.read_range(bodies.rotations(), moved.clone())?;
            let centre = pose.apply(bodies.centre_of_mass(bodies.group_of(moved.start))?);
            let (from, turn) = (centres[0], pose.rotation * rotations[0].inverse());
            centres
                .iter_mut()
                .for_each(|it| *it = (centre + turn * (*it - from).truncate()).extend(0.0));
            rotations.iter_mut().for_each(|it| *it = turn * *it);
            // Exactly, and even if its state had been lost.
            (centres[0], rotations[0]) = (centre.extend(0.0), pose.rotation);
            gpu.write_range(bodies.positions(), moved.start, &centres)?;
            gpu.write_range(bodies.rotations(), moved.start, &rotations)?;
        } else {
            self.place_deformable(gpu, index, pose).map_err(|error| error.at(target))?;
        }
        self.release();
        self.sweeps[index].now = None;
        let island = self.island_of(index).and_then(|it| self.islands[it].catch_up.as_mut());
        island.map_or(Ok(()), |program| gpu.run(program).map(drop))
    }

    /// Gives `target` the velocity of a rigid motion: `linear` at its centre of mass, in m/s, and
    /// `angular` about that, in rad/s. Pinned points keep theirs.
    ///
    /// # Errors
    /// If there is no such target, it is a collider, or a velocity is not finite.
    pub fn set_velocity(
        &mut self,
        gpu: &mut Gpu,
        target: &str,
        linear: Vec3,
        angular: Vec3,
    ) -> Result<()> {
        require_finite("linear", linear).and(require_finite("angular", angular))?;
        self.change_copies(target, |world, target, copy| {
            world.masses(gpu, (target, copy))?.change_motion(gpu, 0.0, linear, angular)?;
            let solver = world.assembly.objects[world.moved_by(target, copy)?.0].1.as_solver();
            solver.and_then(|it| it.deformable()).map_or(Ok(()), |it| it.restart(gpu))
        })
    }

    /// Gives `target` an `impulse`, in N·s, at a `point` in space. A body that is not rigid takes it as
    /// a whole, with the momentum and the angular momentum that a rigid one would.
    ///
    /// # Errors
    /// As for [`set_velocity`](Self::set_velocity).
    pub fn apply_impulse(
        &mut self,
        gpu: &mut Gpu,
        target: &str,
        impulse: Vec3,
        point: Vec3,
    ) -> Result<()> {
        require_finite("impulse", impulse).and(require_finite("point", point))?;
        self.change_copies(target, |world, target, copy| {
            world.masses(gpu, (target, copy))?.strike(gpu, impulse, point)
        })
    }

    /// Finds `NAME`, `NAME[BODY]` or `NAME.LINK`, in one of its own copies.
    pub(super) fn target(&self, text: &str, copy: usize) -> Result<Target> {
        let is_name = |&end: &usize| self.assembly.index_of(&text[..end]).is_some();
        let ends = [text.len()].into_iter().chain(text.rmatch_indices(['[', '.']).map(|it| it.0));
        let (name, rest) =
            text.split_at(ends.clone().find(is_name).or(text.rfind('[')).unwrap_or(text.len()));
        let (found, object) = (self.object(name)?, self.assembly.index_of(name).unwrap_or(0));
        let Some(rigid) = found.as_rigid() else {
            let several = || {
                Error::input(format!("`{name}` is one body, so there is no `{text}`"))
                    .help(format!("name it as `{name}`"))
            };
            return ["", "[0]"]
                .contains(&rest)
                .then_some(Target { object, body: None })
                .ok_or_else(several);
        };
        let body = rigid.blueprint.body_named(name, rest)?;
        Ok(Target {
            object,
            body: Some([body, rigid.bodies().start + copy * rigid.blueprint.count() + body]),
        })
    }

    /// The object of a target, and the rigid bodies that move with it: one, or all of a robot that is named alone.
    fn moved_by(&self, text: &str, copy: usize) -> Result<(usize, Option<Range<usize>>)> {
        let rigid = self.object(text).ok().and_then(|it| it.as_rigid());
        let robot = rigid.filter(|it| !it.blueprint.links.is_empty());
        if robot.is_some() && self.assembly.joints.iter().any(|it| !it.is_listed && it.name == text)
        {
            return Err(Error::input(format!(
                "`{text}` has a fixed base, so it cannot move as a whole"
            )));
        }
        let Target { object, body } =
            self.target(&robot.map_or(text.into(), |_| format!("{text}[0]")), copy)?;
        let count = robot.map_or(1, |it| it.blueprint.count());
        Ok((object, body.map(|[_, first]| first..first + count)))
    }

    fn place_deformable(&self, gpu: &mut Gpu, index: usize, pose: Pose) -> Result<()> {
        let solver = self.assembly.objects[index].1.as_solver();
        let Some((solver, body)) = solver.and_then(|it| Some((it, it.deformable()?))) else {
            return Err(Error::input(
                "only a rigid body, a deformable one or a collider has a pose",
            ));
        };
        let ([positions, _], rest, masses) = body.particles();
        if masses.contains(&0.0) {
            return Err(
                Error::input("its pins hold it in place").help("move those with `move_pin`")
            );
        }
        let (_, centre) = centre_of(rest.iter().copied().zip(masses.iter().copied()));
        let placed = |rest: &[Vec3]| {
            Vec::from_iter(rest.iter().map(|&it| pose.apply(it - centre).extend(0.0)))
        };
        if let Geometry::Surface { positions, mesh, .. } = solver.geometry() {
            gpu.write_range(positions, 0, &placed(mesh.vertices()))?;
        }
        body.restart(gpu).and(gpu.write_range(positions, 0, &placed(rest)))
    }

    fn masses(&self, gpu: &mut Gpu, (target, copy): (&str, usize)) -> Result<Masses> {
        let (object, moved) = self.moved_by(target, copy)?;
        let object = &*self.assembly.objects[object].1;
        if let Some((moved, bodies)) = moved.zip(self.rigid_bodies()) {
            let groups = moved.clone().map(|it| bodies.group_of(it));
            let axes =
                gpu.read_range(bodies.rotations(), moved.clone())?.into_iter().map(Mat3::from_quat);
            let centres =
                gpu.read_range(bodies.positions(), moved.clone())?.into_iter().zip(groups.clone());
            return Ok(Masses {
                velocities: bodies.velocities(),
                rigid: Some((moved.start, bodies.angular_velocities())),
                points: centres
                    .map(|(it, group)| Ok((it.truncate(), bodies.mass(group)?)))
                    .collect::<Result<_>>()?,
                inertia: axes
                    .zip(groups)
                    .map(|(it, group)| it * bodies.inertia(group) * it.transpose())
                    .sum(),
            });
        }
        let party = object.as_solver().map_or_else(Parties::new, |it| it.join("", Parties::new()));
        let ([positions, velocities], masses) =
            match (party.deformables().first(), party.first_particles()) {
                (Some(body), _) => {
                    let (buffers, _, masses) = body.particles();
                    (buffers, masses)
                }
                (_, Some((buffers, mass, count))) => {
                    let count = count.map(|it| gpu.read_range(it, 0..1)).transpose()?;
                    (buffers, vec![mass; count.map_or(buffers[0].len(), |it| it[0] as usize)])
                }
                _ => {
                    return Err(Error::input(format!(
                        "`{target}` has no mass that the world knows of"
                    )));
                }
            };
        let points = gpu.read(positions)?.into_iter().map(Vec4::truncate).zip(masses).collect();
        Ok(Masses { velocities, rigid: None, points, inertia: Mat3::ZERO })
    }
}

impl Masses {
    fn strike(&self, gpu: &mut Gpu, impulse: Vec3, point: Vec3) -> Result<()> {
        let (mass, centre) = centre_of(self.points.iter().copied());
        let of_point = |&(at, mass): &(Vec3, f32)| {
            let arm = (at - centre).as_dvec3();
            let outer = DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
            (DMat3::IDENTITY * arm.length_squared() - outer) * f64::from(mass)
        };
        let inertia = self.points.iter().map(of_point).sum::<DMat3>() + self.inertia.as_dmat3();
        // Points on a line have no inertia about it, and take no spin about it.
        let squared = inertia * inertia;
        let damped = squared + DMat3::IDENTITY * (1e-12 * squared.diagonal().element_sum());
        let spin = inertia * damped.inverse() * (point - centre).cross(impulse).as_dvec3();
        let spin = if spin.is_finite() { spin.as_vec3() } else { Vec3::ZERO };
        self.change_motion(gpu, 1.0, impulse / mass as f32, spin)
    }

    /// Keeps a share of its velocities, and adds those of a rigid motion.
    fn change_motion(&self, gpu: &mut Gpu, kept: f32, linear: Vec3, angular: Vec3) -> Result<()> {
        let (first, (_, centre)) =
            (self.rigid.map_or(0, |it| it.0), centre_of(self.points.iter().copied()));
        let changed = |old: Vec4, added: Vec3| (kept * old.truncate() + added).extend(old.w);
        let mut velocities = gpu.read_range(self.velocities, first..first + self.points.len())?;
        for (velocity, (at, _)) in
            velocities.iter_mut().zip(&self.points).filter(|(_, it)| it.1 > 0.0)
        {
            *velocity = changed(*velocity, linear + angular.cross(at - centre));
        }
        if let Some((_, spins)) = self.rigid {
            let old = gpu.read_range(spins, first..first + self.points.len())?;
            gpu.write_range(
                spins,
                first,
                &Vec::from_iter(old.into_iter().map(|it| changed(it, angular))),
            )?;
        }
        gpu.write_range(self.velocities, first, &velocities)
    }
}
