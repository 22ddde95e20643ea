//! What a world's graphs are built from.

use passflow_core::{Error, ErrorKind, Result};
use passflow_graph::{CompileOptions, Graph};
use passflow_solvers::collision::{Collisions, Intersections};
use passflow_vk::Gpu;

use crate::contact::{count_probe, deformables, step_together};
use crate::metrics::Probes;
use crate::objects::{Appearance, Named, Probe, SharedBodies};

pub(crate) struct Stage {
    pub objects: Vec<Named>,
    pub collisions: Option<Collisions>,
    pub rigid: Option<SharedBodies>,
    pub intersections: Option<Intersections>,
    pub options: CompileOptions,
}

/// The solvers that still have a frame to run.
#[derive(Clone, Copy)]
pub(crate) struct Due {
    colliding: bool,
    rigid: bool,
    /// Those that meet only colliders.
    lone: bool,
}

impl Due {
    pub const ALL: Self = Self { colliding: true, rigid: true, lone: true };
}

impl Stage {
    pub fn frame_graph(&self, due: Due) -> (Graph, Probes) {
        let (mut graph, objects) = (Graph::new(), &self.objects);
        let mut steps = match &self.collisions {
            Some(collisions) if due.colliding => step_together(&mut graph, collisions, objects),
            _ => objects[..self.colliding()].iter().map(|_| Vec::new()).collect(),
        };
        for (name, object) in objects[steps.len()..].iter().filter(|_| due.lone) {
            steps.push(vec![graph.scope(name, |g| object.step(g))]);
        }
        if let Some(rigid) = self.rigid.as_ref().filter(|_| due.rigid) {
            graph.scope("rigid", |g| rigid.get().step(g));
        }
        let mut probes = self.measure(&mut graph);
        probes.iter_mut().zip(steps).for_each(|(probes, step)| probes.extend(step));
        (graph, Probes::new(objects, probes))
    }

    /// Returns the probes of each object.
    pub fn measure(&self, g: &mut Graph) -> Vec<Vec<Probe>> {
        let crossings = self.intersections.as_ref().map(|it| it.count(g));
        let of_object = |(index, (name, object)): (usize, &Named)| {
            let crossings = crossings.filter(|_| object.deformable().is_some());
            let crossings = crossings.map(|counts| count_probe(&["intersections"], counts, index));
            [g.scope(name, |g| object.measure(g))].into_iter().chain(crossings).collect()
        };
        self.objects.iter().enumerate().map(of_object).collect()
    }

    /// Makes room for the contacts, if that is why a run failed with `error`.
    pub fn grow(&mut self, gpu: &mut Gpu, error: Error) -> Result<Due> {
        let ErrorKind::Overflow { needed, .. } = error.kind() else { return Err(error) };
        let rigid = self.rigid.as_ref().map(|it| it.grow_if_waiting(gpu)).transpose()?.flatten();
        // A run reports its first list that overflowed, and the rigid bodies' comes last.
        let colliding = rigid != Some(needed);
        if colliding {
            let collisions = self.collisions.as_mut().ok_or(error)?;
            gpu.within("contact", |store| collisions.grow(store, needed))?;
        }
        Ok(Due { colliding, rigid: rigid.is_some(), lone: false })
    }

    /// Whether a frame of what is `due` lacks any solver.
    pub fn leaves_out(&self, due: Due) -> bool {
        let is_lone = |(_, object): &Named| {
            !matches!(
                object.appearance(),
                Appearance::Bodies(..) | Appearance::Rigid { .. } | Appearance::Plane(_)
            )
        };
        (self.collisions.is_some() && !due.colliding)
            || (self.rigid.is_some() && !due.rigid)
            || (self.objects[self.colliding()..].iter().any(is_lone) && !due.lone)
    }

    /// How many of the first objects collide with each other.
    fn colliding(&self) -> usize {
        if self.collisions.is_some() { deformables(&self.objects).len() } else { 0 }
    }
}
