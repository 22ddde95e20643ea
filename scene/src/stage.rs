//! What a world's graphs are built from.

use passflow_core::{Error, ErrorKind, Lease, Result, Store};
use passflow_graph::{CompileOptions, Graph};
use passflow_solvers::Environment;
use passflow_solvers::collision::{CollisionSettings, Collisions, Intersections};
use passflow_solvers::coupling::Coupling;
use passflow_vk::Gpu;

use crate::Scene;
use crate::contact::{collisions, count_probe, deformables, step_together};
use crate::coupled::{parties, step_coupled};
use crate::metrics::Probes;
use crate::objects::{Named, Probe, SharedBodies};

/// The scopes of the buffers by which objects meet.
pub(crate) const COUPLING: &str = "coupling";
pub(crate) const CONTACT: &str = "contact";
const CHECK: &str = "check";

pub(crate) struct Stage {
    pub objects: Vec<Named>,
    pub meeting: Meeting,
    pub rigid: Option<SharedBodies>,
    intersections: Option<Intersections>,
    pub options: CompileOptions,
    contact: CollisionSettings,
    environment: Environment,
}

/// How a scene's solvers meet each other.
pub(crate) enum Meeting {
    /// There is one, or there are only liquids.
    Never,
    /// There are only deformable bodies, with no ties.
    Colliding(Box<Collisions>),
    Coupled(Box<Coupling>),
}

impl Stage {
    pub fn new(
        store: &mut Store,
        Scene { keys, source }: &Scene,
        (objects, rigid): (Vec<Named>, Option<SharedBodies>),
        environment: Environment,
        options: CompileOptions,
    ) -> Result<Self> {
        let (meeting, intersections, contact) = (Meeting::Never, None, keys.contact.settings());
        let mut stage =
            Self { objects, meeting, rigid, intersections, options, contact, environment };
        let met = stage.meet(store, keys.is_coupled(), keys.has_collisions());
        met.map(|()| stage).map_err(|error| source.blame(&["contact"], error))
    }

    /// Replaces all that was made, under `lease`, for the objects' meshes as they were.
    pub fn meet_again(&mut self, gpu: &mut Gpu, lease: &Lease) -> Result<()> {
        gpu.free_where(|_, it| {
            it.is_under(lease) && [COUPLING, CONTACT, CHECK].contains(&&*it.scope)
        });
        let is_coupled = matches!(self.meeting, Meeting::Coupled(_));
        self.meet(gpu, is_coupled, !matches!(self.meeting, Meeting::Never))?;
        let Meeting::Coupled(coupling) = &self.meeting else { return Ok(()) };
        let (mut graph, rigid) = (Graph::new(), self.rigid.as_ref().map(SharedBodies::get));
        coupling.catch_up(&mut graph, &parties(&self.objects, rigid.as_deref()));
        gpu.run_once(&graph)
    }

    fn meet(&mut self, store: &mut Store, is_coupled: bool, has_collisions: bool) -> Result<()> {
        let Self { objects, contact, environment, .. } = &*self;
        self.meeting = if is_coupled {
            let rigid = self.rigid.as_ref().map(SharedBodies::get);
            let parties = parties(objects, rigid.as_deref());
            Meeting::Coupled(
                store
                    .within(COUPLING, |store| Coupling::new(store, &parties, contact, environment))?
                    .into(),
            )
        } else if has_collisions {
            Meeting::Colliding(
                store
                    .within(CONTACT, |store| collisions(store, objects, contact, environment))?
                    .into(),
            )
        } else {
            Meeting::Never
        };
        let bodies =
            Some(deformables(&self.objects)).filter(|it| self.options.check && !it.is_empty());
        self.intersections =
            bodies.map(|it| store.within(CHECK, |store| Intersections::new(store, &it)));
        Ok(())
    }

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
            (Meeting::Colliding(it), _) => store.within(CONTACT, |store| it.grow(store, needed)),
            (Meeting::Never, Some(rigid)) => {
                store.within("rigid", |store| rigid.grow(store, needed))
            }
            (Meeting::Never, None) => Err(error),
        }
    }
}
