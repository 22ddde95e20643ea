//! What a world's graphs are built from.

use passflow_core::{Error, ErrorKind, Result, Store};
use passflow_graph::{CompileOptions, Graph};
use passflow_solvers::collision::{Collisions, Intersections};
use passflow_solvers::coupling::Coupling;

use crate::contact::{count_probe, step_together};
use crate::coupled::step_coupled;
use crate::metrics::Probes;
use crate::objects::{Named, Probe, SharedBodies};

/// The scope of a coupling's buffers.
pub(crate) const COUPLING: &str = "coupling";

pub(crate) struct Stage {
    pub objects: Vec<Named>,
    pub meeting: Meeting,
    pub rigid: Option<SharedBodies>,
    pub intersections: Option<Intersections>,
    pub options: CompileOptions,
}

/// How a scene's solvers meet each other.
#[derive(Default)]
pub(crate) enum Meeting {
    /// There is one, or there are only liquids.
    #[default]
    Never,
    /// There are only deformable bodies, with no ties.
    Colliding(Box<Collisions>),
    Coupled(Box<Coupling>),
}

impl Stage {
    pub fn frame_graph(&self) -> (Graph, Probes) {
        let (mut graph, objects) = (Graph::new(), &self.objects);
        let steps = self.step(&mut graph);
        let mut probes = self.measure(&mut graph);
        probes.iter_mut().zip(steps).for_each(|(probes, step)| probes.extend(step));
        (graph, Probes::new(objects, probes))
    }

    /// Returns the probes of the first objects.
    fn step(&self, g: &mut Graph) -> Vec<Vec<Probe>> {
        let (objects, rigid) = (&self.objects, self.rigid.as_ref().map(SharedBodies::get));
        match &self.meeting {
            Meeting::Coupled(coupling) => step_coupled(g, coupling, objects, rigid.as_deref()),
            Meeting::Colliding(collisions) => step_together(g, collisions, objects),
            Meeting::Never => {
                rigid.iter().for_each(|bodies| g.scope("rigid", |g| bodies.step(g)));
                objects
                    .iter()
                    .map(|(name, object)| vec![g.scope(name, |g| object.step(g))])
                    .collect()
            }
        }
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
    pub fn grow(&mut self, store: &mut Store, error: Error) -> Result<()> {
        let ErrorKind::Overflow { needed, .. } = error.kind() else { return Err(error) };
        let mut rigid = self.rigid.as_ref().map(SharedBodies::get_mut);
        match (&mut self.meeting, rigid.as_deref_mut()) {
            (Meeting::Coupled(it), rigid) => {
                store.within(COUPLING, |store| it.grow(store, rigid, error))
            }
            (Meeting::Colliding(it), _) => store.within("contact", |store| it.grow(store, needed)),
            (Meeting::Never, Some(rigid)) => {
                store.within("rigid", |store| rigid.grow(store, needed))
            }
            (Meeting::Never, None) => Err(error),
        }
    }
}
