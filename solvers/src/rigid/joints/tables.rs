//! The joints in the order and the form that the kernels have them in.

use bytemuck::Zeroable;
use glam::{Quat, UVec2, Vec2, Vec3};
use passflow_core::mesh::bounds;
use passflow_core::{Error, Pose, Result};

use super::forest::{Edge, Forest, Tree};
use super::joint::UNLIMITED;
use super::records::{Articulation, FLOATING, LONE, MIMIC, NONE, Record};
use super::{Command, Joint, JointKind, Mount};

/// A contact or a loop yields at least this share of what its whole articulation would.
const LEAST_YIELD: f32 = 1e-4;

/// About the turns of loops that a round of a solve takes for each link, and for each link between a closure and the root.
const WORK_OF_LINK: usize = 75;
const WORK_OF_PATH: usize = 45;
/// In one dispatch. Mesa 22 ends loops at 65,535.
pub(super) const MOST_WORK: usize = 60_000;

/// A body, as it starts.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    /// Of its centre of mass.
    pub pose: Pose,
    pub mass: f32,
    pub radius: f32,
    pub family: u32,
}

#[derive(Default)]
pub(super) struct Tables {
    pub records: Vec<Record>,
    pub articulations: Vec<Articulation>,
    /// For each of the user's joints, its number among the records.
    pub slots: Vec<usize>,
    /// As in `body.glsl`.
    pub link_of: Vec<u32>,
    pub families: Vec<u32>,
    /// The most that an articulation takes in a round.
    pub work: usize,
}

impl Tables {
    pub fn new(
        joints: &[(Joint, [Mount; 2])],
        bodies: &[Start],
        colliders: &[Pose],
    ) -> Result<Self> {
        let edge = |(index, (joint, mounts)): (usize, &(Joint, _))| {
            let edge = joint.check().and_then(|()| edge_of(*mounts, bodies.len(), colliders.len()));
            edge.map_err(|error| error.at(format_args!("joint {index}")))
        };
        let edges = joints.iter().enumerate().map(edge).collect::<Result<Vec<_>>>()?;
        let forest = Forest::new(bodies.len(), &edges, |at| rank(&joints[at].0));
        let record = |index: usize| record_of(&joints[index].0, joints[index].1, bodies, colliders);
        let mut tables = Self {
            slots: vec![0; joints.len()],
            link_of: vec![0; bodies.len()],
            ..Self::default()
        };
        for (at, link) in forest.links.iter().enumerate() {
            let floating =
                || Record { kind: FLOATING, sides: UVec2::new(NONE, link.body as u32), ..blank() };
            tables.records.push(Record {
                body: link.body as u32,
                parent: link.parent.map_or(NONE, |it| it as u32),
                after: link.after as u32,
                ..link.joint.map_or_else(floating, record)
            });
            link.joint.iter().for_each(|&it| tables.slots[it] = at);
            tables.link_of[link.body] = at as u32 + 1;
            tables.families.push(bodies[link.body].family);
        }
        for tree in &forest.trees {
            let first = tables.records.len();
            for &joint in &tree.closures {
                tables.slots[joint] = tables.records.len();
                tables.records.push(record(joint));
            }
            let own = forest.links[tree.links.clone()]
                .iter()
                .filter_map(|it| it.joint)
                .chain(tree.closures.iter().copied());
            for follower in own {
                tables.add_mimic(joints, follower, tree)?;
            }
            tables.close(&forest, tree, first, bodies)?;
        }
        Ok(tables)
    }

    fn add_mimic(
        &mut self,
        joints: &[(Joint, [Mount; 2])],
        follower: usize,
        tree: &Tree,
    ) -> Result<()> {
        let Some((leader, multiplier, start)) = joints[follower].0.leader else { return Ok(()) };
        let is_geared = |it: usize| {
            joints.get(it).is_some_and(|it| it.0.has_one_axis())
                && tree.links.contains(&self.slots[it])
        };
        if leader == follower || !is_geared(leader) || !is_geared(follower) {
            return Err(Error::input(format!("joint {follower} cannot mimic joint {leader}")));
        }
        let sides = [leader, follower].map(|it| self.slots[it] as u32).into();
        self.records.push(Record { kind: MIMIC, sides, multiplier, start, ..blank() });
        Ok(())
    }

    /// Ends the articulation of a `tree`, whose closures are the records from `first` on.
    fn close(
        &mut self,
        forest: &Forest,
        tree: &Tree,
        first: usize,
        bodies: &[Start],
    ) -> Result<()> {
        let (links, closures) = (&forest.links[tree.links.clone()], first..self.records.len());
        for at in tree.links.clone().chain(closures.clone()) {
            self.records[at].articulation = self.articulations.len() as u32;
        }
        let depth = |side: u32| {
            self.link_of.get(side as usize).map_or(0, |&it| forest.links[it as usize - 1].depth)
        };
        let path = |it: &Record| match it.kind {
            MIMIC => it.sides.to_array().map(|at| 2 * forest.links[at as usize].depth),
            _ => it.sides.to_array().map(depth),
        };
        let paths: usize = self.records[closures.clone()].iter().flat_map(path).sum();
        let work = WORK_OF_LINK * links.len() + WORK_OF_PATH * paths;
        if work > MOST_WORK {
            let message = format!(
                "{} bodies that are joined in {} loops are too many for one mechanism",
                links.len(),
                closures.len()
            );
            return Err(Error::input(message).help("use fewer joints, or cloth for a net"));
        }
        self.work = self.work.max(work);
        let mut own = tree.links.clone().chain(closures.clone());
        if links.len() == 1 && own.all(|at| self.records[at].strengths == Vec2::splat(UNLIMITED)) {
            self.link_of[links[0].body] |= LONE;
        }
        let starts = || links.iter().map(|it| &bodies[it.body]);
        let (low, high) = bounds(&Vec::from_iter(starts().map(|it| it.pose.position)));
        let size = starts().map(|it| it.radius).fold(low.distance(high), f32::max);
        let mass: f32 = starts().map(|it| it.mass).sum();
        self.articulations.push(Articulation {
            links: UVec2::new(tree.links.start as u32, tree.links.end as u32),
            closures: UVec2::new(closures.start as u32, closures.end as u32),
            least_mobility: LEAST_YIELD / (mass * Vec2::new(1.0, size * size)),
            mass,
            padding: 0,
        });
        Ok(())
    }
}

fn edge_of(mounts: [Mount; 2], bodies: usize, colliders: usize) -> Result<Edge> {
    let fault = match mounts {
        [Mount::Body(it), _] | [_, Mount::Body(it)] if it >= bodies => {
            format!("there is no body {it}")
        }
        [Mount::Collider(it), _] | [_, Mount::Collider(it)] if it >= colliders => {
            format!("there is no collider {it}")
        }
        [Mount::Body(first), Mount::Body(second)] if first == second => {
            "it joins a body to itself".into()
        }
        [Mount::Body(first), Mount::Body(second)] => return Ok((Some(first), second)),
        [Mount::Body(it), _] | [_, Mount::Body(it)] => return Ok((None, it)),
        _ => "neither of its sides is a rigid body".into(),
    };
    Err(Error::input(fault).about("bodies"))
}

fn rank(joint: &Joint) -> u8 {
    let is_driven = joint.command != Command::Off || joint.leader.is_some();
    4 * u8::from(joint.kind == JointKind::Fixed)
        + 2 * u8::from(is_driven)
        + u8::from(joint.kind != JointKind::Distance)
}

fn blank() -> Record {
    let unlimited = Vec2::new(-UNLIMITED, UNLIMITED);
    Record {
        rotations: [Quat::IDENTITY; 2],
        body: NONE,
        parent: NONE,
        limits: unlimited,
        twist_limits: unlimited,
        strengths: Vec2::splat(UNLIMITED),
        ..Record::zeroed()
    }
}

/// A side that is fixed comes first, so that a position is always a body's.
fn record_of(
    joint: &Joint,
    mut mounts: [Mount; 2],
    bodies: &[Start],
    colliders: &[Pose],
) -> Record {
    let mut anchors = joint.anchors;
    if !matches!(mounts[1], Mount::Body(_)) {
        mounts.reverse();
        anchors.reverse();
    }
    let sides = mounts.map(|it| match it {
        Mount::World => (NONE, Pose::IDENTITY),
        Mount::Body(at) => (at as u32, bodies[at].pose),
        Mount::Collider(at) => ((bodies.len() + at) as u32, colliders[at]),
    });
    let frame = Quat::from_rotation_arc(Vec3::X, joint.axis.normalize());
    let local =
        |side: usize| sides[side].1.rotation.inverse() * (anchors[side] - sides[side].1.position);
    let within = |it: Option<[f32; 2]>| {
        it.map_or(blank().limits, |it| it.map(|it| it.clamp(-UNLIMITED, UNLIMITED)).into())
    };
    let (free_rows, limits) = match joint.kind {
        JointKind::Revolute => (0b001_000, within(joint.limits)),
        JointKind::Ball => (0b111_000, within(joint.limits).with_x(-UNLIMITED)),
        JointKind::Prismatic => (0b000_001, within(joint.limits)),
        JointKind::Fixed => (0, Vec2::ZERO),
        // Its length cannot pass through zero, so a rope needs no limit there.
        JointKind::Distance if joint.has_free_length() => (
            0b111_111,
            within(
                joint
                    .limits
                    .map(|[lower, upper]| [if lower > 0.0 { lower } else { -UNLIMITED }, upper]),
            ),
        ),
        JointKind::Distance => (0b111_110, Vec2::splat(joint.start)),
    };
    Record {
        rotations: sides.map(|it| (it.1.rotation.inverse() * frame).normalize()),
        anchors: [0, 1].map(|side| local(side).extend(0.0)),
        sides: sides.map(|it| it.0).into(),
        kind: joint.kind as u32,
        free_rows,
        limits,
        twist_limits: within(joint.twist_limits),
        start: joint.start,
        friction: joint.friction,
        damping: joint.damping,
        stiffness: joint.stiffness,
        rest: joint.rest.unwrap_or(joint.start),
        max_speed: joint.max_speed,
        gains: joint.gains.into(),
        strengths: joint.strengths.into(),
        collides: joint.collides.into(),
        ..blank()
    }
}
