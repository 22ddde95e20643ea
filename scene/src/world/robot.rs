//! A robot as a rigid object and its joints.

use glam::{Mat3, Quat, Vec3};
use indexmap::IndexMap;
use passflow_core::mesh::{Shape, TriangleMesh};
use passflow_core::{Error, Pose, Result, settings, suggest};
use passflow_solvers::rigid::{Command, Inertial, Joint, RigidGroup};
use passflow_solvers::{Collider, Form};
use urdf_rs::JointType;

use super::joints::{NamedJoint, WORLD};
use super::rigid::Blueprint;
use crate::formats::urdf::{self, Robot};

/// A link with no mass and no shape gets this share of the robot's mass, and one with no inertia that of a ball of this radius, in m.
const TOKEN_MASS: f32 = 1e-6;
const TOKEN_RADIUS: f32 = 1e-3;
/// With more triangles in all its copies, a robot is shown as it collides.
const MOST_TRIANGLES: usize = 500_000;

settings! {
    /// How a [`Robot`] starts in a world.
    pub struct RobotSettings {
        /// Of its root link, in m.
        position: Vec3 = Vec3::ZERO => Finite,
        /// Degrees about x, then y, then z, once the file's z axis has been turned to point against gravity.
        rotation: Vec3 = Vec3::ZERO => Finite,
        /// Whether its root link is welded to the world.
        fixed_base: bool = true,
        /// A table from a joint's name to its position at the start, in degrees or m. Any other starts at 0, or at its nearer limit.
        pose: IndexMap<String, f32> = IndexMap::new(),
        /// Whether motors keep that pose, within the file's efforts. If not, it is limp.
        hold: bool = true,
        /// The Coulomb coefficient of its links.
        friction: f32 = Collider::DEFAULT_FRICTION => NonNegative,
        /// Whether links that share no joint collide with each other.
        self_collision: bool = false,
    }
}

/// The links that fixed joints make one body of.
struct Body {
    /// That of the first, whose frame is the body's.
    pose: Pose,
    /// Each with its pose in that.
    links: Vec<(usize, Pose)>,
}

/// What a world adds for a robot.
pub(super) struct Assembled {
    pub blueprint: Blueprint,
    pub joints: Vec<NamedJoint>,
    pub notes: Vec<String>,
}

impl Robot {
    /// As the object `name`, of which there are so many `copies`. No other robot has its `family`.
    pub(super) fn assemble(
        &self,
        name: &str,
        settings: &RobotSettings,
        gravity: Vec3,
        (family, copies): (u32, usize),
    ) -> Result<Assembled> {
        settings.check()?;
        let upright = Quat::from_rotation_arc(Vec3::Z, (-gravity).normalize_or(Vec3::Y));
        let root = Pose::from_degrees(settings.position, settings.rotation)
            .carry(Pose { position: Vec3::ZERO, rotation: upright });
        let positions = self.positions(settings)?;
        let (bodies, body_of) = self.bodies(root, &positions);
        let mut notes = self.notes.clone();
        let drawn = self
            .links
            .iter()
            .flat_map(|it| &it.visuals)
            .map(|it| if let Form::Mesh(it) = &it.0 { it.triangles().len() } else { 0 });
        let has_visuals = copies == 1 || drawn.sum::<usize>() * copies <= MOST_TRIANGLES;
        let (mut groups, mut shown) = (Vec::new(), Vec::new());
        for body in &bodies {
            let blame = |error: Error| {
                error.at(format_args!("the link `{}`", self.links[body.links[0].0].name))
            };
            let group = self.group_of(body, &mut notes).map_err(blame)?;
            let group = group
                .poses([body.pose])
                .friction(settings.friction)
                .family(if settings.self_collision { 0 } else { family });
            group.check().map_err(blame)?;
            shown.push(self.surface_of(body, &group, has_visuals).map_err(blame)?);
            groups.push(group);
        }
        let side = |link: usize| format!("{name}[{}]", body_of[link]);
        let weld = NamedJoint {
            is_listed: false,
            ..NamedJoint::new(name, Joint::fixed(root.position), [WORLD.into(), side(0)])
        };
        let mut joints = Vec::from_iter(settings.fixed_base.then_some(weld));
        for (it, &position) in self.joints.iter().zip(&positions) {
            let Some(joint) = joint_of(it, bodies[body_of[it.child]].pose, position, settings.hold)
            else {
                continue;
            };
            joint
                .check()
                .map_err(|error| error.at(format_args!("the joint `{}`", it.given.name)))?;
            let leader =
                it.given.mimic.as_ref().map(|it| (format!("{name}.{}", it.joint), gearing(it)));
            joints.push(NamedJoint {
                leader,
                ..NamedJoint::new(
                    &format!("{name}.{}", it.given.name),
                    joint,
                    [it.parent, it.child].map(side),
                )
            });
        }

        let links = self.links.iter().map(|it| it.name.clone()).zip(body_of).collect();
        Ok(Assembled { blueprint: Blueprint { groups, shown, links }, joints, notes })
    }

    /// The number of the joint `name`, which must be a hinge or a slide, and the radians or metres in one of a scene's units for it.
    pub(crate) fn axis_named(&self, name: &str) -> Result<(usize, f32)> {
        let all = self.joints.iter().enumerate().filter(|it| has_axis(it.1));
        let missing = || {
            Error::input(format!("the robot has no revolute or prismatic joint `{name}`"))
                .help(suggest(name, all.clone().map(|it| &it.1.given.name[..])))
        };
        let (at, joint) = all.clone().find(|it| it.1.given.name == name).ok_or_else(missing)?;
        Ok((
            at,
            if joint.given.joint_type == JointType::Prismatic { 1.0 } else { 1_f32.to_radians() },
        ))
    }

    /// Of each joint at the start.
    fn positions(&self, settings: &RobotSettings) -> Result<Vec<f32>> {
        let nearest = |joint: &urdf::Joint, position: f32| {
            limits_of(joint).map_or(position, |[lower, upper]| position.clamp(lower, upper))
        };
        let mut all = Vec::from_iter(self.joints.iter().map(|it| nearest(it, 0.0)));
        for (name, &given) in &settings.pose {
            let (at, unit) = self.axis_named(name).map_err(|error| error.about("pose"))?;
            all[at] = nearest(&self.joints[at], given * unit);
            if !given.is_finite() || (all[at] - given * unit).abs() > 1e-4 {
                return Err(Error::input(format!(
                    "`{name}` cannot be at {given}: the nearest within its limits is {}",
                    all[at] / unit
                ))
                .about("pose"));
            }
        }
        let given = all.clone();
        for (at, joint) in
            self.joints.iter().enumerate().filter(|it| has_axis(it.1) && it.1.given.mimic.is_some())
        {
            all[at] = self.geared(at, &given, 0)?;
            if settings.pose.contains_key(&joint.given.name) && (all[at] - given[at]).abs() > 1e-4 {
                return Err(Error::input(format!(
                    "`{}` mimics another joint, so give that one's position",
                    joint.given.name
                ))
                .about("pose"));
            }
        }
        Ok(all)
    }

    /// The position of a `joint` that so many mimics have led to.
    fn geared(&self, joint: usize, positions: &[f32], depth: usize) -> Result<f32> {
        let urdf_rs::Joint { name, mimic: Some(mimic), .. } = &self.joints[joint].given else {
            return Ok(positions[joint]);
        };
        if depth > self.joints.len().min(100) {
            return Err(Error::input(format!("the joint `{name}` mimics itself")));
        }
        let (leader, _) = self
            .axis_named(&mimic.joint)
            .map_err(|error| error.at(format_args!("the joint `{name}`")))?;
        let [multiplier, offset] = gearing(mimic);
        Ok(multiplier * self.geared(leader, positions, depth + 1)? + offset)
    }

    /// Also returns the body of each link.
    fn bodies(&self, root: Pose, positions: &[f32]) -> (Vec<Body>, Vec<usize>) {
        let (mut bodies, mut places) = (
            vec![Body { pose: root, links: vec![(0, Pose::IDENTITY)] }],
            vec![(0, Pose::IDENTITY)],
        );
        for (link, at) in
            self.links.iter().enumerate().filter_map(|(link, it)| Some((link, it.joint?)))
        {
            let (joint, position) = (&self.joints[at], positions[at]);
            let (mut body, mut pose) = places[joint.parent];
            pose = pose.carry(joint.origin);
            if joint.given.joint_type != JointType::Fixed {
                let moved = match joint.given.joint_type {
                    JointType::Prismatic => Pose::at(joint.axis * position),
                    _ => Pose {
                        position: Vec3::ZERO,
                        rotation: Quat::from_scaled_axis(joint.axis * position),
                    },
                };
                bodies.push(Body {
                    pose: bodies[body].pose.carry(pose).carry(moved),
                    links: Vec::new(),
                });
                (body, pose) = (bodies.len() - 1, Pose::IDENTITY);
            }
            bodies[body].links.push((link, pose));
            places.push((body, pose));
        }
        (bodies, places.into_iter().map(|it| it.0).collect())
    }

    fn pieces(&self, body: &Body, of: fn(&urdf::Link) -> &[(Form, Pose)]) -> Vec<(Form, Pose)> {
        let of_link = |&(link, pose): &(usize, Pose)| {
            of(&self.links[link]).iter().map(move |it| (it.0.clone(), pose.carry(it.1)))
        };
        body.links.iter().flat_map(of_link).collect()
    }

    fn group_of(&self, body: &Body, notes: &mut Vec<String>) -> Result<RigidGroup> {
        let pieces = self.pieces(body, |it| &it.collisions);
        let mut inertials = Vec::from_iter(
            body.links
                .iter()
                .filter_map(|&(link, pose)| Some(self.links[link].inertial?.placed(pose))),
        );
        if inertials.is_empty() && !pieces.is_empty() {
            notes.push(format!(
                "the link `{}` has no mass, so it is as dense as water",
                self.links[body.links[0].0].name
            ));
            return RigidGroup::link(&pieces, None);
        }
        if inertials.is_empty() {
            let whole: f32 = self.links.iter().filter_map(|it| it.inertial).map(|it| it.mass).sum();
            inertials.push(Inertial {
                mass: TOKEN_MASS * whole.max(1e-3),
                centre: Vec3::ZERO,
                inertia: Mat3::ZERO,
            });
        }
        let mut whole = Inertial::sum(inertials.into_iter());
        // A point mass or a thin rod has no inertia about some axis.
        let (trace, token) =
            (whole.inertia.diagonal().element_sum(), 0.4 * whole.mass * TOKEN_RADIUS.powi(2));
        if trace < token || (whole.inertia * trace.recip()).determinant() < 1e-6 {
            whole.inertia += Mat3::IDENTITY * token.max(1e-5 * trace);
        }
        RigidGroup::link(&pieces, Some(whole))
    }

    fn surface_of(
        &self,
        body: &Body,
        group: &RigidGroup,
        has_visuals: bool,
    ) -> Result<TriangleMesh> {
        let pieces = self
            .pieces(body, |it| if it.visuals.is_empty() { &it.collisions } else { &it.visuals });
        if let Some(surface) = group.surface().filter(|_| pieces.is_empty() || !has_visuals) {
            return Ok(surface.clone());
        }
        let mesh = |(form, pose): (Form, Pose)| match form {
            Form::Shape(shape) => Shape::smooth_surface(shape).map(|it| (it, pose)),
            Form::Mesh(mesh) => Ok((std::sync::Arc::unwrap_or_clone(mesh), pose)),
        };
        TriangleMesh::joined(pieces.into_iter().map(mesh).collect::<Result<Vec<_>>>()?)
    }
}

fn has_axis(joint: &urdf::Joint) -> bool {
    matches!(
        joint.given.joint_type,
        JointType::Revolute | JointType::Continuous | JointType::Prismatic
    )
}

/// Exporters write zeros for limits that they were not given.
fn limits_of(joint: &urdf::Joint) -> Option<[f32; 2]> {
    let urdf_rs::Joint { joint_type, limit, mimic, .. } = &joint.given;
    let is_limited = matches!(joint_type, JointType::Revolute | JointType::Prismatic)
        && mimic.is_none()
        && limit.lower < limit.upper;
    is_limited.then_some([limit.lower as f32, limit.upper as f32])
}

fn gearing(mimic: &urdf_rs::Mimic) -> [f32; 2] {
    [mimic.multiplier.unwrap_or(1.0), mimic.offset.unwrap_or(0.0)].map(|it| it as f32)
}

/// With its child at this `pose` and `position`. A fixed or a floating one is none.
fn joint_of(it: &urdf::Joint, pose: Pose, position: f32, is_held: bool) -> Option<Joint> {
    let (given, axis) = (&it.given, pose.rotation * it.axis.normalize_or(Vec3::X));
    let joint = match given.joint_type {
        JointType::Revolute | JointType::Continuous => Joint::revolute(pose.position, axis),
        JointType::Prismatic => Joint::prismatic(pose.position, axis),
        JointType::Spherical => Joint::ball(pose.position, axis),
        JointType::Fixed | JointType::Floating | JointType::Planar => return None,
    };
    let mut joint = given
        .dynamics
        .iter()
        .fold(joint, |joint, it| joint.damping(it.damping as f32).friction(it.friction as f32));
    if !has_axis(it) {
        return Some(joint);
    }
    let bound = |it: f64| Some(it as f32).filter(|it| it.is_normal() && *it > 0.0);
    joint = limits_of(it)
        .into_iter()
        .fold(joint.starting_at(position), |joint, [lower, upper]| joint.limits(lower, upper));
    joint = bound(given.limit.effort).into_iter().fold(joint, Joint::max_force);
    joint = bound(given.limit.velocity).into_iter().fold(joint, Joint::max_speed);
    Some(if is_held && given.mimic.is_none() {
        joint.motor(Command::Target(position))
    } else {
        joint
    })
}
