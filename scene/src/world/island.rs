//! Objects that step together, apart from all others.

use passflow_core::{Error, Lease, Result, Store};
use passflow_graph::{Frame, Graph, Readback};
use passflow_solvers::collision::Intersections;
use passflow_solvers::coupling::{Coupling, CouplingReport};
use passflow_solvers::rigid::RigidBodies;
use passflow_vk::Program;

use super::built_in::of_solves;
use super::metrics::Readings;
use super::parties::{parties, solvers};
use super::{Assembly, Named, Probe, loads};

/// The kinds of the scopes that hold what an island's objects meet by.
pub(crate) const COUPLING: &str = "coupling";
pub(crate) const CONTACT: &str = "contact";
const CHECK: &str = "check";

pub(crate) struct Island {
    /// The objects' indices, in order.
    pub members: Vec<usize>,
    /// The least of their names.
    pub name: String,
    pub coupling: Coupling,
    /// That of the coupling's buffers.
    pub scope: String,
    intersections: Option<Intersections>,
    /// Runs after one of its objects has jumped.
    pub(super) catch_up: Option<Program>,
    pub(super) graph: Graph,
    pub(super) readings: Readings,
    /// Whether it has still to run the current frame.
    pub(super) is_due: bool,
    /// Whether its lists have grown in that frame.
    pub(super) has_grown: bool,
    /// Whether the world had it before its first frame.
    pub(super) is_first: bool,
}

/// The name of something of this `kind` that belongs to the island `name`.
pub(crate) fn of_island(kind: &str, name: &str) -> String {
    format!("{kind}:{name}")
}

impl Island {
    /// Makes all that the `members` meet by. If that fails, none of it is left.
    pub(super) fn new(
        store: &mut Store,
        lease: &Lease,
        assembly: &Assembly,
        members: Vec<usize>,
    ) -> Result<Self> {
        let (objects, rigid) = assembly.select(&members);
        let name = objects.iter().map(|it| it.0.clone()).min().unwrap_or_default();
        let Assembly { contact, environment, .. } = assembly;
        let all = parties(&objects, rigid.as_deref());
        let scope = of_island(if all.exchange() { COUPLING } else { CONTACT }, &name);
        let coupling = store
            .within(&scope, |store| {
                Coupling::of_any(
                    store,
                    &all,
                    contact,
                    assembly.meets_itself || assembly.need_contact(&members),
                    environment,
                )
            })
            .inspect_err(|_| store.free_scope(lease, &scope))?;
        let bodies = Some(all.deformables());
        let intersections =
            bodies.filter(|it| assembly.options.check && !it.is_empty()).map(|it| {
                store.within(&of_island(CHECK, &name), |store| {
                    Intersections::within(store, &it, environment)
                })
            });
        let (catch_up, graph, readings) = Default::default();
        let [is_due, has_grown, is_first] = [false; 3];
        Ok(Self {
            members,
            name,
            coupling,
            scope,
            intersections,
            catch_up,
            graph,
            readings,
            is_due,
            has_grown,
            is_first,
        })
    }

    /// Follows the stiffness and the density of its objects.
    pub(crate) fn rescale(&self, store: &mut Store, assembly: &Assembly) -> Result<()> {
        let (objects, rigid) = assembly.select(&self.members);
        self.coupling.rescale(store, &parties(&objects, rigid.as_deref()))
    }

    pub(super) fn lacks_contact(&self, assembly: &Assembly) -> bool {
        self.coupling.is_idle() && assembly.need_contact(&self.members)
    }

    /// Whether its lone solid has passed through itself in this `frame`.
    pub(super) fn has_met_itself(&self, frame: &Frame) -> Result<bool> {
        let Some([before, after]) = self.readings.crossings else { return Ok(false) };
        Ok(frame.get(before)?[0] == 0 && frame.get(after)?[0] > 0)
    }

    pub(super) fn free(&self, store: &mut Store, lease: &Lease) {
        store.free_scope(lease, &self.scope);
        store.free_scope(lease, &of_island(CHECK, &self.name));
    }

    /// The passes to run once, after something else has moved its objects.
    pub(super) fn catch_up_graph(&self, assembly: &Assembly) -> Graph {
        let (mut graph, (objects, rigid)) = (Graph::new(), assembly.select(&self.members));
        let parties = parties(&objects, rigid.as_deref());
        parties.deformables().iter().for_each(|body| body.restart_in(&mut graph));
        self.coupling.catch_up(&mut graph, &parties);
        graph
    }

    /// The graph of a frame, and what reads it.
    pub(super) fn frame(&self, assembly: &Assembly) -> (Graph, Readings) {
        let (mut graph, (objects, rigid)) = (Graph::new(), assembly.select(&self.members));
        let (steps, crossings) =
            self.step(&mut graph, &objects, rigid.as_deref(), assembly.has_several_parties());
        let collider_loads = graph.scope("collider loads", |g| {
            self.coupling.collider_loads(
                g,
                &parties(&objects, rigid.as_deref()),
                &assembly.environment,
            )
        });
        let failures = rigid
            .as_ref()
            .filter(|_| assembly.finds_failures)
            .map(|it| it.find_failures(&mut graph));
        drop(rigid);
        let mut readings = Readings::of(&mut graph, &objects);
        (readings.crossings, readings.collider_loads) = (crossings, collider_loads);
        readings.failures = failures;
        self.count_intersections(&mut graph, &objects, &mut readings);
        for ((index, object), steps) in objects.iter().enumerate().zip(steps) {
            steps.into_iter().for_each(|probe| readings.add(index, &object.0, probe));
        }
        (graph, readings)
    }

    /// Appends a frame, and returns what reads how it went for each object. If they `may_meet` others
    /// later, they report now what they would then.
    fn step(
        &self,
        g: &mut Graph,
        objects: &[&Named],
        rigid: Option<&RigidBodies>,
        may_meet: bool,
    ) -> (Vec<Vec<Probe>>, Option<[Readback<u32>; 2]>) {
        let deformable = Vec::from_iter(
            solvers(objects.iter().copied()).filter(|it| it.1.deformable().is_some()),
        );
        let extend = |g: &mut Graph, index: usize, phase| deformable[index].1.extend(g, phase);
        let CouplingReport { collisions, stepped, loops, crossings, .. } =
            self.coupling.step_with(g, &parties(objects, rigid), extend);
        let (mut indices, mut solves) = (0.., stepped.into_iter());
        let of_object = |(name, object): &&Named| {
            let Some(solver) = object.as_solver() else {
                let bodies =
                    object.as_rigid().zip(rigid).map(|(it, all)| all.bodies_among(it.groups_of(0)));
                let load = bodies.filter(|_| may_meet).map(|at| {
                    let load = (!self.coupling.is_idle())
                        .then(|| g.scope(name, |g| self.coupling.load_on(g, at)));
                    let read = move |frame: &Frame| {
                        load.map_or(Ok([0.0; 3]), |it| Ok(frame.get(it)?[0].truncate().into()))
                    };
                    Probe::new(&["load_x", "load_y", "load_z"], read)
                });
                return Vec::from_iter(load);
            };
            if let Some(body) = solver.deformable() {
                let (index, usual) = (indices.next().unwrap_or(0), self.coupling.substeps(body));
                let loops = if body.is_implicit() { loops.clone() } else { Vec::new() };
                let has_contact = may_meet || collisions.is_some();
                let division = collisions.map(|it| it.division).or(self.coupling.division(g, body));
                let newton = Vec::from_iter(loops.iter().map(|it| it[0]));
                let substeps = Probe::new(&["substeps"], move |frame| {
                    let runs = newton.iter().map(|&it| Ok(frame.outcome(it)?.runs as f32));
                    Ok([match (!newton.is_empty(), division) {
                        (true, _) => runs.sum::<Result<_>>()?,
                        (false, Some(it)) => usual as f32 * frame.get(it)?[0] as f32,
                        (false, None) => usual as f32,
                    }])
                });
                let none = || Probe::new(&["contacts"], |_| Ok([0.0]));
                let contacts = collisions
                    .map_or_else(none, |it| Probe::of_count("contacts", it.contacts, index));
                let substeps = (has_contact || loops.is_empty()).then_some(substeps);
                let loops = (!loops.is_empty()).then(|| Probe::of_loops(loops));
                let pins = g.scope(name, |g| loads::of_pins(g, body));
                let all = [loops, substeps, has_contact.then_some(contacts), pins];
                return all.into_iter().flatten().collect();
            }
            match solver.joins_as_particles().then(|| solves.next()).flatten().flatten() {
                Some(solves) => Vec::from_iter(object.is_liquid().then(|| of_solves(solves))),
                None => vec![g.scope(name, |g| solver.step(g))],
            }
        };
        (objects.iter().map(of_object).collect(), crossings)
    }

    pub(super) fn count_intersections(&self, g: &mut Graph, objects: &[&Named], to: &mut Readings) {
        let Some(counts) = self.intersections.as_ref().map(|it| it.count(g)) else { return };
        let is_deformable = |it: &Named| it.1.as_solver().and_then(|it| it.deformable()).is_some();
        let bodies = objects.iter().enumerate().filter(|(_, it)| is_deformable(it));
        for (body, (index, object)) in bodies.enumerate() {
            to.add(index, &object.0, Probe::of_count("intersections", counts, body));
        }
    }

    /// Makes room for the contacts, if that is why a run failed with `error`.
    pub(super) fn grow(
        &mut self,
        store: &mut Store,
        rigid: Option<&mut RigidBodies>,
        error: Error,
    ) -> Result<()> {
        self.has_grown = true;
        store.within(&self.scope, |store| self.coupling.grow(store, rigid, error))
    }
}
