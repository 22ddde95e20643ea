//! The one solver of a world's rigid objects and their joints.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use passflow_core::{Error, Result, Store, suggest};
use passflow_solvers::Environment;
use passflow_solvers::rigid::{Mount, RigidBodies, RigidSettings};

use super::Named;
use super::joints::{NamedJoint, WORLD};
use super::rigid::Blueprint;

/// The solver, which the world steps and grows, and each object measures its part of.
#[derive(Clone)]
pub(crate) struct SharedBodies(Arc<RwLock<RigidBodies>>);

impl SharedBodies {
    pub fn new(bodies: RigidBodies) -> Self {
        Self(Arc::new(RwLock::new(bodies)))
    }

    pub fn get(&self) -> RwLockReadGuard<'_, RigidBodies> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get_mut(&self) -> RwLockWriteGuard<'_, RigidBodies> {
        self.0.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What it is made from. Its groups go object by object, and within each copy by copy. Its joints go copy by copy.
pub(super) struct Makings<'a> {
    pub objects: Vec<(&'a str, &'a Blueprint)>,
    /// Each with its index in the environment.
    pub colliders: Vec<(&'a str, usize)>,
    pub joints: &'a [NamedJoint],
    pub copies: usize,
}

/// One side of a joint in the first copy, and how many bodies on it is in each later one.
type Side = (Mount, usize);

impl<'a> Makings<'a> {
    /// Of one copy of a running world's `objects`.
    pub fn of(objects: &'a [Named], joints: &'a [NamedJoint]) -> Self {
        let named = || objects.iter().map(|(name, it)| (&name[..], it));
        Self {
            objects: named()
                .filter_map(|(name, it)| Some((name, &it.as_rigid()?.blueprint)))
                .collect(),
            colliders: named()
                .filter_map(|(name, it)| Some((name, it.as_collider()?.index)))
                .collect(),
            joints,
            copies: 1,
        }
    }

    pub fn make(
        &self,
        store: &mut Store,
        settings: &RigidSettings,
        environment: &Environment,
    ) -> Result<RigidBodies> {
        let mut groups = Vec::new();
        for (_, Blueprint { groups: own, .. }) in &self.objects {
            let first = groups.len();
            groups.extend(own.iter().cloned());
            groups.extend(
                (1..self.copies).flat_map(|copy| {
                    own.iter().zip(first..).map(move |(it, at)| it.copied(at, copy))
                }),
            );
        }
        let numbers =
            HashMap::<_, usize>::from_iter(self.joints.iter().map(|it| &it.name).zip(0..));
        let sides =
            self.joints.iter().map(|it| self.sides(&it.bodies)).collect::<Result<Vec<_>>>()?;
        let mut joints = Vec::new();
        for copy in 0..self.copies {
            for (it, sides) in self.joints.iter().zip(&sides) {
                let leader = it
                    .leader
                    .iter()
                    .filter_map(|(name, gearing)| Some((numbers.get(name)?, gearing)));
                let joint = leader.fold(it.joint, |joint, (at, &[multiplier, offset])| {
                    joint.mimic(copy * self.joints.len() + at, multiplier, offset)
                });
                let in_copy = |(mount, stride): Side| {
                    if let Mount::Body(at) = mount {
                        Mount::Body(at + copy * stride)
                    } else {
                        mount
                    }
                };
                joints.push((joint, sides.map(in_copy)));
            }
        }
        store.within("rigid", |store| {
            RigidBodies::jointed(store, &groups, &joints, settings, environment)
        })
    }

    /// Finds the two that a joint names.
    pub fn sides(&self, [first, second]: &[String; 2]) -> Result<[Side; 2]> {
        let sides = [self.side(first), self.side(second)]
            .map(|it| it.map_err(|error| error.about("bodies")));
        let sides = [sides[0].clone()?, sides[1].clone()?];
        let fault = match sides.map(|it| it.0) {
            [Mount::Body(a), Mount::Body(b)] if a == b => "are one body",
            [Mount::Body(_), _] | [_, Mount::Body(_)] => return Ok(sides),
            _ => "are both fixed, and a joint needs a rigid body",
        };
        Err(Error::input(format!("`{first}` and `{second}` {fault}")).about("bodies"))
    }

    fn side(&self, text: &str) -> Result<Side> {
        if let Some(&(_, index)) = self.colliders.iter().find(|it| it.0 == text) {
            return Ok((Mount::Collider(index), 0));
        }
        let mut first = 0;
        let whole = self.objects.iter().position(|it| it.0 == text);
        for (at, (name, blueprint)) in self.objects.iter().enumerate() {
            if let Some(rest) = text
                .strip_prefix(name)
                .filter(|it| whole.map_or(it.starts_with(['[', '.']), |it| it == at))
            {
                return Ok((
                    Mount::Body(first + blueprint.body_named(name, rest)?),
                    blueprint.count(),
                ));
            }
            first += self.copies * blueprint.count();
        }
        let known = self
            .objects
            .iter()
            .map(|it| it.0)
            .chain(self.colliders.iter().map(|it| it.0))
            .chain([WORLD]);
        match text.eq_ignore_ascii_case(WORLD) {
            true => Ok((Mount::World, 0)),
            false => Err(Error::input(format!("there is no rigid object or collider `{text}`"))
                .help(suggest(text, known))),
        }
    }
}
