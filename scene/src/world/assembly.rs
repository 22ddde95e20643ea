//! What a world's graphs are built from.

use std::collections::BTreeSet;
use std::sync::RwLockReadGuard;

use passflow_core::Result;
use passflow_graph::CompileOptions;
use passflow_solvers::Environment;
use passflow_solvers::collision::CollisionSettings;
use passflow_solvers::rigid::{RigidBodies, RigidSettings};
use petgraph::unionfind::UnionFind;

use super::filter::Layers;
use super::joints::NamedJoint;
use super::parties::parties;
use super::{Named, SharedBodies};

pub(crate) struct Assembly {
    pub objects: Vec<Named>,
    pub rigid: Option<SharedBodies>,
    pub(super) joints: Vec<NamedJoint>,
    /// Those within that solver.
    pub(super) copies: usize,
    pub(super) rigid_settings: RigidSettings,
    pub options: CompileOptions,
    pub(super) contact: CollisionSettings,
    pub(super) meets_itself: bool,
    /// The bodies that have met themselves, or come near a collider that is too sharp for their vertices.
    pub needing_contact: BTreeSet<String>,
    pub environment: Environment,
    /// Whether each frame finds which copies within that solver have failed.
    pub(super) finds_failures: bool,
    /// How often a collider has been added or removed.
    pub(super) collider_changes: usize,
    pub(super) layers: Layers,
}

impl Assembly {
    /// The objects with these indices, and the rigid bodies if they are among them.
    pub fn select(
        &self,
        members: &[usize],
    ) -> (Vec<&Named>, Option<RwLockReadGuard<'_, RigidBodies>>) {
        let objects = Vec::from_iter(members.iter().map(|&index| &self.objects[index]));
        let rigid =
            self.rigid.as_ref().filter(|_| objects.iter().any(|it| it.1.as_rigid().is_some()));
        (objects, rigid.map(SharedBodies::get))
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.objects.iter().position(|it| it.0 == name)
    }

    /// Whether the objects at two indices pass through each other.
    pub fn ignores(&self, a: usize, b: usize) -> bool {
        let [a, b] = [a, b].map(|index| self.layers.of(&self.objects[index].0));
        self.environment.ignores(a, b)
    }

    /// Whether any of these objects is one of those.
    pub fn need_contact(&self, members: &[usize]) -> bool {
        members.iter().any(|&it| self.needing_contact.contains(&self.objects[it].0))
    }

    /// Whether two of its solvers could meet.
    pub fn has_several_parties(&self) -> bool {
        let solvers = self.objects.iter().filter_map(|it| it.1.as_solver());
        solvers.filter(|it| it.is_party()).take(2).count() + usize::from(self.rigid.is_some()) > 1
    }

    /// Refuses at once what would fail when two objects met.
    pub(super) fn check(&self) -> Result<()> {
        let all = parties(&Vec::from_iter(&self.objects), None);
        self.contact.check().and(all.check_apart(|a, b| self.environment.ignores(a, b)))
    }

    /// The sets that step together wherever they are: the rigid bodies, objects that are tied, and mixtures.
    pub fn bonds(&self) -> UnionFind<usize> {
        let mut sets = self.mixtures();
        let first_rigid = self.objects.iter().position(|it| it.1.as_rigid().is_some());
        for (index, (_, object)) in self.objects.iter().enumerate() {
            let ties = object.as_solver().into_iter().flat_map(|it| &it.script.ties);
            let holders = ties.filter_map(|(holder, _)| self.index_of(holder));
            holders
                .chain(object.as_rigid().and(first_rigid))
                .for_each(|it| _ = sets.union(index, it));
        }
        sets
    }

    /// The sets of liquids that meet.
    pub fn mixtures(&self) -> UnionFind<usize> {
        let mut sets = UnionFind::new(self.objects.len());
        let liquids =
            parties(&Vec::from_iter(self.objects.iter().filter(|it| it.1.is_liquid())), None);
        for names in liquids.mixtures(|a, b| self.environment.ignores(a, b)) {
            let members = Vec::from_iter(names.iter().filter_map(|it| self.index_of(it)));
            members.windows(2).for_each(|pair| _ = sets.union(pair[0], pair[1]));
        }
        sets
    }

    /// The simulated objects of each of the `sets`, in order.
    pub fn groups(&self, sets: UnionFind<usize>) -> Vec<Vec<usize>> {
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for (index, (label, (_, it))) in
            sets.into_labeling().into_iter().zip(&self.objects).enumerate()
        {
            if it.as_solver().is_some() || it.as_rigid().is_some() {
                groups.entry(label).or_default().push(index);
            }
        }
        groups.into_values().collect()
    }
}
