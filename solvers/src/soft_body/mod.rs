//! Tetrahedral solids: finite elements stepped implicitly with multigrid, or position-based.

mod actuation;
mod cavities;
mod clamps;
mod colliding;
mod cut;
mod cut_hull;
mod cut_surface;
mod dangling;
mod element;
mod filling;
mod impacts;
mod material;
mod measures;
mod newton;
mod pin_jump;
mod position_based;
mod projective;
mod proportions;
mod quadrature;
mod rest;
mod settings;
mod stresses;
mod surface;
mod system;
mod turn;

use std::ops::Range;

pub use actuation::Muscle;
pub use element::TetElement;
use glam::Vec4;
pub use material::{Material, TetSelection};
pub use measures::{SoftBodyMeasures, SoftBodyReadback};
use passflow_core::mesh::{Embedded, Solid, TetMesh, TriangleMesh, embed, pieces};
use passflow_core::{Buffer, Error, Pose, Result, Store};
use passflow_graph::{Graph, Loop};
pub use settings::{SoftBodyMethod, SoftBodySettings};
pub use stresses::TetStress;
pub use surface::CarriedSurface;

use self::actuation::Actuation;
use self::clamps::Clamps;
use self::cut_hull::CutHull;
use self::filling::{Filling, Kind};
use self::impacts::Impacts;
use self::newton::Newton;
use self::projective::Projective;
use self::rest::Rest;
use self::system::{Body, System};
use crate::Environment;
use crate::collider_contact::Penalty;
use crate::collision::EdgeContact;
use crate::constraints::Constraints;
use crate::deformable::{Member, PositionBased, StepLimit};
use crate::environment::{Clock, MOST_IMPACT_STEPS};
use crate::implicit::{Energy, minimise};
use crate::linear::LinearSolver;
use crate::ops::{fill, zeros};
pub use crate::stepping::Integrator;
use crate::stepping::{InternalDamping, MaterialScale, Pins};

/// An elastic solid made of tetrahedra.
///
/// [`step`](Self::step) appends a whole frame. It is [`begin`](Self::begin),
/// [`solve`](Self::solve) and [`finish`](Self::finish) for each substep, and a graph may call
/// those itself, within [`for_each_substep`](Self::for_each_substep), to put passes between them.
/// The phases meet colliders by vertices alone, so among sharp ones `step` is that of
/// [`Collisions`](crate::collision::Collisions), whose `step_with` also takes passes.
pub struct SoftBody {
    body: Body,
    method: Method,
    /// None unless it chooses its own steps.
    impacts: Option<Impacts>,
    actuation: Option<Actuation>,
    surface: Option<CarriedSurface>,
    rest: Rest,
    cut_hull: Option<CutHull>,
    edges: Option<EdgeContact>,
    settings: SoftBodySettings,
    environment: Environment,
    /// The indices of the buffers that a cut replaces.
    made: Vec<Range<usize>>,
    /// Those of its method.
    made_for_method: Range<usize>,
    /// The vertices that it had when its method was last set up in full.
    built_for: usize,
    is_cut: bool,
}

enum Method {
    Newton(System, Newton),
    Projective(System, Projective),
    PositionBased(PositionBased, InternalDamping),
}

impl Method {
    fn new(
        store: &mut Store,
        rest: &Rest,
        body: &Body,
        settings: &SoftBodySettings,
        frame_time: f32,
    ) -> Result<Self> {
        if settings.is_position_based() {
            let constraints = position_based::constraints(store, rest, settings)?;
            let pieces = pieces(rest.shares.len(), rest.mesh.tets());
            let damping = InternalDamping::new(
                store,
                &pieces,
                settings.internal_damping,
                settings.rolling_friction,
            );
            return Ok(Self::PositionBased(constraints, damping));
        }
        let system = System::new(store, rest, body, settings)?;
        match settings.method {
            SoftBodyMethod::Newton => {
                Newton::new(store, rest, &system, settings).map(|it| Self::Newton(system, it))
            }
            _ => Projective::new(store, rest, &system, settings, frame_time, body.state.scale)
                .map(|it| Self::Projective(system, it)),
        }
    }
}

/// The loops of an implicit step, which a frame can be asked about.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SoftBodyLoops {
    /// The method's iterations. The value that it tests is the relative error.
    pub iterations: Loop,
    /// The linear solver's iterations, unless there is just one for each of the method's.
    pub linear_iterations: Option<Loop>,
}

/// What [`SoftBody::solve`] found.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SoftBodySolution {
    /// How far each vertex moves in the substep, in `xyz`, in m, in a transient.
    pub displacement: Buffer<Vec4>,
    /// The loops that found it. The position-based methods have none.
    pub loops: Option<SoftBodyLoops>,
}

impl SoftBody {
    /// A body whose rest shape, and starting place, is `mesh`.
    ///
    /// # Errors
    /// If a setting is out of range, a pin names a vertex that the mesh lacks, or a material holds no tet.
    pub fn new(
        store: &mut Store,
        mesh: &TetMesh,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let matters = settings.matter().spread(&settings.materials, mesh)?;
        let appendages = settings.appendages_of(mesh);
        let element = settings.element_for(
            (mesh, appendages),
            &matters,
            mesh.vertices(),
            environment.gravity,
        );
        settings.require_room(store, mesh, element)?;
        let (parts, matters) = element.divide(mesh, matters)?;
        let held = element.with_midpoints(&parts, &settings.pins);
        let pins = Pins::through(store, mesh.vertices(), &settings.pins, parts.vertices(), held)?;
        let rest = Rest::new(element, (parts, appendages), matters, Vec::new(), &pins.holds);
        let mut body = Self::at_rest(store, rest, None, pins, settings, environment)?;
        body.fit_edges(store).map(|()| body)
    }

    /// A body that fills `surface`, as [`TetMesh::from_surface`] does, and carries it along. Its
    /// mass is that of the surface's own volume. Pins name vertices of the surface, and hold the
    /// tets that carry those. Unless its `element` is linear, a beam or a plate gets a few flat prisms instead, and any
    /// other body that is thin, in whole or in part, coarse tets that cover it.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`TetMesh::from_surface`].
    pub fn from_surface(
        store: &mut Store,
        surface: &TriangleMesh,
        resolution: Option<usize>,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        settings.check()?;
        let solid = Solid::new(surface)?;
        let clamps = Clamps::new(&solid, &settings.pins);
        let filling = Filling::new(&solid, resolution, &clamps, settings.element)?;
        let fullness = (solid.volume / filling.volume()) as f32;
        let Filling { kind, mesh, cut_cells, appendages } = filling;
        let matters = settings.matter().spread(&settings.materials, &mesh)?;
        let (element, appendages) = match kind {
            Kind::Covering => (TetElement::Quadratic, appendages),
            _ => {
                let (own, points) = (settings.appendages_of(&mesh), surface.vertices());
                (settings.element_for((&mesh, own), &matters, points, environment.gravity), own)
            }
        };
        settings.require_room(store, &mesh, element)?;
        let (mesh, mut matters) = element.divide(&mesh, matters)?;
        let embedded = embed(&mesh, surface.vertices());
        let held = (kind != Kind::Lattice).then(|| clamps.held(&mesh, &embedded));
        let carriers = |vertex: u32| match &held {
            Some(held) => held[vertex as usize].to_vec(),
            None => embedded[vertex as usize].corners.to_array().into(),
        };
        let pins =
            Pins::through(store, surface.vertices(), &settings.pins, mesh.vertices(), carriers)?;
        let velocity = |point: &Embedded| {
            let freedom = point.corners.to_array().map(|at| f32::from(!pins.holds[at as usize]));
            settings.velocity.extend(0.0) * point.weights.dot(freedom.into())
        };
        let velocities: Vec<_> = embedded.iter().map(velocity).collect();
        for matter in &mut matters {
            matter.density *= fullness;
            matter.young_modulus *= fullness;
        }
        let rest = Rest::new(element, (mesh, appendages), matters, cut_cells, &pins.holds);
        let covered = (kind == Kind::Covering).then_some(&solid);
        let body = Self::at_rest(store, rest, covered, pins, settings, environment)?;
        let (tets, carrier) = ((body.mesh(), &embedded[..]), (&body.body.state, body.rest.spacing));
        let (mut surface, made) = store.noting(|store| {
            Ok(CarriedSurface::new(store, solid, tets, &velocities, carrier, environment))
        })?;
        surface.in_place_of = (kind != Kind::Lattice).then_some(resolution);
        let made = [body.made, vec![made]].concat();
        let mut body = Self { surface: Some(surface), made, ..body };
        body.fit_edges(store).map(|()| body)
    }

    /// The position of each of the tets' vertices in `xyz`, in m.
    pub fn positions(&self) -> Buffer<Vec4> {
        self.body.state.positions
    }

    /// The velocity of each in `xyz`, in m/s.
    pub fn velocities(&self) -> Buffer<Vec4> {
        self.body.state.velocities
    }

    /// The mass of each, in kg, for kernels to read.
    pub fn masses(&self) -> Buffer<f32> {
        self.body.state.masses
    }

    /// The kind of tet that it has.
    pub fn element(&self) -> TetElement {
        self.rest.element
    }

    /// Its tets at rest, with the vertices that cuts have added. Quadratic ones come
    /// [`refined`](TetMesh::refined), so that each is eight in a row.
    pub fn mesh(&self) -> &TetMesh {
        &self.rest.mesh
    }

    /// The surface that it was made from, if it was, until it is cut.
    pub fn surface(&self) -> Option<&CarriedSurface> {
        self.surface.as_ref()
    }

    /// The number of substeps in a frame.
    pub fn substeps(&self) -> usize {
        self.body.state.substeps()
    }

    /// The solver of an implicit step's linear systems, through which a smoother can be replaced.
    pub fn linear_solver(&mut self) -> Option<&mut LinearSolver<Vec4>> {
        match &mut self.method {
            Method::Newton(system, _) | Method::Projective(system, _) => {
                Some(&mut system.equations.solver)
            }
            Method::PositionBased(..) => None,
        }
    }

    /// Adds constraints on its vertices to the iterations, in the graphs built from now on.
    ///
    /// # Errors
    /// If the method is not position-based, or they are among another number of particles.
    pub fn add_constraints(&mut self, constraints: Constraints) -> Result<()> {
        let Method::PositionBased(method, _) = &mut self.method else {
            return Err(Error::input("only a position-based soft body takes constraints"));
        };
        method.add(constraints, &self.body.state)
    }

    /// Makes a pin move from one pose to another during each run that follows. A pose turns the
    /// pin's vertices about their centre, and then shifts them from where they started.
    ///
    /// # Errors
    /// If there is no such pin, or a pose is not finite.
    pub fn move_pin(&self, store: &mut Store, index: usize, from: Pose, to: Pose) -> Result<()> {
        self.body.state.pins.travels.set(store, index, from, to)
    }

    /// Meets the colliders of another `environment`, in the graphs built from now on.
    ///
    /// # Errors
    /// If `store` is not its own.
    pub fn set_colliders(&mut self, store: &mut Store, environment: &Environment) -> Result<()> {
        let could_touch = self.body.contact.can_touch();
        self.environment = environment.clone();
        let ((), made) = store.noting(|store| {
            self.body.contact.set_colliders(store, environment)?;
            self.surface
                .iter_mut()
                .try_for_each(|it| it.contact.set_colliders(store, environment))?;
            // Contact changes the shape of its matrix's blocks.
            if matches!(self.method, Method::Projective(..))
                && self.body.contact.can_touch() != could_touch
            {
                self.remake_method(store)?;
            }
            Ok(())
        })?;
        self.made.push(made);
        self.fit_edges(store)
    }

    /// Changes its material for the runs that follow, but for its [`moduli`](crate::collision::Deformable::moduli).
    #[doc(hidden)]
    pub fn rescale(&mut self, store: &mut Store, scale: MaterialScale) -> Result<()> {
        let Self { rest, body, settings, environment, .. } = self;
        let needed = match scale.frequency() {
            ..=1.0 => 0,
            frequency => Body::substeps(rest, settings, environment, frequency),
        };
        body.state.rescale(store, scale, needed as f32)?;
        body.frequencies.rescale(store, scale.frequency());
        let frame_time = environment.frame_time;
        self.impacts.iter().try_for_each(|it| it.tune(store, frame_time, scale.frequency()))?;
        match &self.method {
            Method::Projective(_, it) => it.tune(store, rest, frame_time, scale),
            _ => Ok(()),
        }
    }

    /// Appends one frame.
    pub fn step(&self, g: &mut Graph) -> Option<SoftBodyLoops> {
        if let Some(edges) = &self.edges {
            let [iterations, linear] = edges.step(g, self.into())?;
            return Some(SoftBodyLoops { iterations, linear_iterations: Some(linear) });
        }
        self.for_each_substep(g, |g| {
            let forces = self.begin(g);
            let solution = self.solve(g, forces);
            self.finish(g, solution.displacement);
            solution.loops
        })
    }

    /// Repeats the passes of `substep` for a whole frame, and then ends the frame. They must
    /// include those of [`begin`](Self::begin) once.
    pub fn for_each_substep<R>(&self, g: &mut Graph, substep: impl FnOnce(&mut Graph) -> R) -> R {
        let state = &self.body.state;
        let result = match self.rebounds_from_colliders() {
            true => state.clock.replay(g, "step", MOST_IMPACT_STEPS, substep),
            false => state.clock.repeat(g, substep),
        };
        self.damp(g);
        self.surface.iter().for_each(|surface| surface.follow(g, state));
        self.cut_hull.iter().for_each(|it| fill(g, it.places.is_stale, 1));
        result
    }

    /// Starts a substep. Returns the external force on each vertex, in N, in a transient: so far
    /// its weight. Passes may add to it.
    pub fn begin(&self, g: &mut Graph) -> Buffer<Vec4> {
        let state = &self.body.state;
        if !self.rebounds_from_colliders() {
            return state.begin(g);
        }
        let (rate, clashes) = (zeros(g, "rate", 1), zeros(g, "clashes", 1));
        self.limit_step(g, StepLimit { rate, clashes, body: 0 });
        state.clock.tick_at_rate(g, rate, None);
        state.weigh(g, None)
    }

    /// Finds where the substep takes each vertex, under the external `forces`.
    pub fn solve(&self, g: &mut Graph, forces: Buffer<Vec4>) -> SoftBodySolution {
        let body = &self.body;
        match &self.method {
            Method::Projective(system, projective) if !projective.starts_with_cg => {
                let problem = body.pose_problem(g, forces, true, Penalty::PROJECTIVE);
                let loops = projective.minimise(g, body, system, problem);
                SoftBodySolution { displacement: problem.displacement, loops: Some(loops) }
            }
            Method::Newton(..) | Method::Projective(..) => self.solve_by_cg(g, forces),
            Method::PositionBased(method, _) => {
                let displacement = body.state.integrate(g, forces, None);
                method.project(g, &body.state, &body.contact, displacement, |_| ());
                SoftBodySolution { displacement, loops: None }
            }
        }
    }

    /// Ends a substep: moves the vertices by `displacement`, and sets their velocities from it.
    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        self.body.state.finish(g, displacement);
    }

    fn solve_by_cg(&self, g: &mut Graph, forces: Buffer<Vec4>) -> SoftBodySolution {
        let step = self.pose(g, forces, true).expect("its method is implicit");
        let displacement = step.unknowns().displacement;
        let [iterations, linear] = minimise(g, &mut [step], &[]);
        let loops = SoftBodyLoops { iterations, linear_iterations: Some(linear) };
        SoftBodySolution { displacement, loops: Some(loops) }
    }

    /// Opens a step for Newton's method, unless it is position-based.
    fn pose(
        &self,
        g: &mut Graph,
        forces: Buffer<Vec4>,
        is_alone: bool,
    ) -> Option<Box<dyn Energy + '_>> {
        let body = &self.body;
        let (Method::Newton(system, newton)
        | Method::Projective(system, Projective { shared: newton, .. })) = &self.method
        else {
            return None;
        };
        self.actuation.iter().for_each(|it| it.apply(g, body.quadrature));
        let problem = body.pose_problem(g, forces, is_alone, Penalty::SOLID);
        if let Method::Projective(_, it) = &self.method {
            it.forget_matrix(g);
        }
        Some(newton.pose(g, body, system, problem))
    }

    fn rebounds_from_colliders(&self) -> bool {
        self.may_rebound() && self.body.contact.can_touch()
    }

    fn damp(&self, g: &mut Graph) {
        if let Method::PositionBased(_, damping) = &self.method {
            damping.apply(g, &self.body.state);
        }
    }

    fn fit_edges(&mut self, store: &mut Store) -> Result<()> {
        let edges = EdgeContact::new(store, (&*self).into(), &self.environment)?;
        EdgeContact::replace(store, &mut self.edges, edges);
        Ok(())
    }

    fn remake_method(&mut self, store: &mut Store) -> Result<()> {
        let Self { rest, body, settings, environment, .. } = self;
        store.free_where(|index, _| self.made_for_method.contains(&index));
        (self.method, self.made_for_method) = store
            .noting(|store| Method::new(store, rest, body, settings, environment.frame_time))?;
        self.built_for = rest.shares.len();
        Ok(())
    }

    fn at_rest(
        store: &mut Store,
        rest: Rest,
        covered: Option<&Solid>,
        pins: Pins,
        settings: &SoftBodySettings,
        environment: &Environment,
    ) -> Result<Self> {
        let clock =
            Clock::new(store, environment, Body::substeps(&rest, settings, environment, 1.0));
        let may_need_more = settings.is_position_based() || settings.is_second_order();
        let clock = if may_need_more && settings.substeps.is_none() {
            clock.divisible(store)
        } else {
            clock
        };
        let may_rebound = settings.is_second_order() && settings.substeps.is_none();
        let impacts =
            may_rebound.then(|| Impacts::new(store, &rest, environment.frame_time)).transpose()?;
        let (body, made) = store.noting(|store| {
            Body::new(store, (&rest, covered), (clock, pins), settings, environment)
        })?;
        let (method, made_for_method) = store
            .noting(|store| Method::new(store, &rest, &body, settings, environment.frame_time))?;
        let (settings, environment, built_for) =
            (settings.clone(), environment.clone(), rest.shares.len());
        Ok(Self {
            body,
            method,
            impacts,
            actuation: Actuation::new(store, &rest, &settings)?,
            surface: None,
            rest,
            cut_hull: None,
            edges: None,
            settings,
            environment,
            made: vec![made, made_for_method.clone()],
            made_for_method,
            built_for,
            is_cut: false,
        })
    }
}
