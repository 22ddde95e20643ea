//! Constraint projection for position-based dynamics, with kinds of constraint written in GLSL.
//!
//! A kind is one kernel file, which includes `<passflow/constraint.glsl>` and defines the
//! constraint's value and gradients. [`Constraints`] holds any number of one kind, and projects them
//! by XPBD (Macklin, Müller and Chentanez 2016). `PointMasses` is the rest of a solver: gravity, pins
//! and colliders.

use std::ops::{Range, RangeInclusive};

use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Element, Error, ErrorKind, Kernel, Lists, Result, Store, choice};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use crate::loads::Reactions;
use crate::ops::colouring::colour;
use crate::ops::{self, expect_len, sum_terms};

/// Each constraint on a particle costs a colour, or a turn of a kernel's loop.
const MAX_USES: usize = 2000;

/// So many colours, each of up to so many constraints, are too little work to be worth a barrier each.
const FOR_ONE_GROUP: (RangeInclusive<usize>, usize) = (2..=64, 256);

/// Softer than this is no constraint at all, and dividing it by a squared step must stay finite.
const MAX_COMPLIANCE: f32 = 1e15;

choice! {
    /// How constraints that share a particle take turns.
    #[derive(Default)]
    pub enum Projection {
        /// Gauss-Seidel, by sets of constraints that share no particle. Each set is a dispatch, unless all are small.
        #[default]
        Coloured = "coloured" | "colored",
        /// All at once, in two dispatches. It needs several times the iterations.
        Jacobi = "jacobi",
    }
}

/// One constraint on `N` particles. It has `ROWS` equations, which are projected in turn, and
/// passes a `T` to its kernel.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Constraint<T, const N: usize, const ROWS: usize = 1> {
    particles: [u32; N],
    parameters: T,
    /// Each row's compliance, and the share of a correction that is made.
    softness: [Vec2; ROWS],
    may_repeat: bool,
}

impl<T, const N: usize, const ROWS: usize> Constraint<T, N, ROWS> {
    /// A constraint that does not give. Its particles must differ.
    pub fn new(particles: [u32; N], parameters: T) -> Self {
        Self { particles, parameters, softness: [Vec2::Y; ROWS], may_repeat: false }
    }

    /// The same, for a kernel that gives a repeated particle's whole gradient to its first place.
    pub(crate) fn with_repeats(particles: [u32; N], parameters: T) -> Self {
        Self { may_repeat: true, ..Self::new(particles, parameters) }
    }

    /// Makes each row a spring, whose energy is its value squared over twice its compliance.
    pub fn compliance(self, compliance: [f32; ROWS]) -> Self {
        let limited = |it: f32| if it > MAX_COMPLIANCE { MAX_COMPLIANCE } else { it };
        Self { softness: compliance.map(|it| Vec2::new(limited(it), 1.0)), ..self }
    }

    /// Gives each row the stiffness of classic PBD: the share of its error, from 0 to 1, that so
    /// many `iterations` remove. The material then depends on the step and the mesh.
    pub fn pbd_stiffness(self, stiffness: [f32; ROWS], iterations: usize) -> Self {
        let share = |whole: f32| 1.0 - (1.0 - whole).powf(1.0 / iterations as f32);
        Self { softness: stiffness.map(|it| Vec2::new(0.0, share(it))), ..self }
    }

    fn fault(&self, particle_count: usize) -> Option<&'static str> {
        let Self { particles, softness, .. } = self;
        if particles.iter().any(|&particle| particle as usize >= particle_count) {
            Some("names a particle that is not there")
        } else if !self.may_repeat && (0..N).any(|at| particles[..at].contains(&particles[at])) {
            Some("names a particle twice")
        } else if !softness.iter().all(|it| it.x >= 0.0 && (0.0..=1.0).contains(&it.y)) {
            Some("needs a compliance of zero or more, or a stiffness from 0 to 1")
        } else {
            None
        }
    }
}

/// Particles in the middle of a step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MovingParticles {
    /// Where each was at the step's start, in `xyz`, in m.
    pub positions: Buffer<Vec4>,
    /// How far each has moved since, in `xyz`, and its inverse mass in `w`: zero if it is pinned.
    /// Kept apart from the positions, a tiny step is not lost to rounding.
    pub displacement: Buffer<Vec4>,
    /// The step's length in s, in its first element.
    pub time_step: Buffer<f32>,
}

impl MovingParticles {
    /// From the fields of the same names.
    pub fn new(
        positions: Buffer<Vec4>,
        displacement: Buffer<Vec4>,
        time_step: Buffer<f32>,
    ) -> Self {
        Self { positions, displacement, time_step }
    }
}

type BindParameters = dyn Fn(PassBuilder) -> PassBuilder + Send + Sync;

/// Constraints of one kind, on the device.
///
/// In each step, [`restart`](Self::restart) them once and then [`project`](Self::project) them for
/// each iteration. Many short steps of one iteration, by [`project_once`](Self::project_once),
/// converge sooner than one step of many.
pub struct Constraints {
    kernel: Kernel,
    pub(crate) particle_count: usize,
    count: usize,
    particles: Buffer<u32>,
    bind_parameters: Box<BindParameters>,
    /// As in `constraint.glsl`.
    pub(crate) softness: Buffer<f32>,
    multipliers: Buffer<f32>,
    schedule: Schedule,
    creep: Option<Creep>,
}

/// As in `creep.comp`.
#[derive(Clone, Copy)]
struct Creep {
    crept: Buffer<f32>,
    ratio: f32,
    time: f32,
}

enum Schedule {
    Coloured(Vec<Range<usize>>),
    /// Where each colour starts, for a workgroup that takes them all.
    OneGroup(Buffer<u32>),
    /// For each particle, its places in `particles`.
    Jacobi {
        starts: Buffer<u32>,
        uses: Buffer<u32>,
    },
}

impl Constraints {
    /// Constraints of the kind that `kernel` defines, among `particle_count` particles.
    ///
    /// # Errors
    /// If a constraint names a particle twice or one that is not there, its compliance or
    /// stiffness is out of range, or a particle is in over 2,000 constraints.
    pub fn new<T: Element, const N: usize, const ROWS: usize>(
        store: &mut Store,
        kernel: &Kernel,
        particle_count: usize,
        constraints: &[Constraint<T, N, ROWS>],
        projection: Projection,
    ) -> Result<Self> {
        for (index, constraint) in constraints.iter().enumerate() {
            if let Some(fault) = constraint.fault(particle_count) {
                return Err(Error::input(format!("constraint {index} {fault}")).at(kernel.name()));
            }
        }
        let places = constraints.iter().flat_map(|constraint| constraint.particles).zip(0..);
        let uses: Lists<u32> = Lists::group(particle_count, places);
        if let Some(particle) = uses.iter().position(|uses| uses.len() > MAX_USES) {
            let message = format!("particle {particle} is in over {MAX_USES} constraints");
            return Err(Error::new(ErrorKind::Limit, message).at(kernel.name()));
        }

        let mut kernel = (kernel.clone())
            .define("CONSTRAINT_PARTICLES", N.to_string())
            .define("CONSTRAINT_ROWS", ROWS.to_string());
        let (ordered, schedule) = match projection {
            Projection::Coloured => by_colour(store, constraints, &uses),
            Projection::Jacobi => {
                kernel = kernel.define("PASSFLOW_JACOBI", "1");
                let starts = store.upload("constraint starts", &uses.starts);
                let uses = store.upload("constraint uses", &uses.items);
                (constraints.to_vec(), Schedule::Jacobi { starts, uses })
            }
        };
        let particles: Vec<_> = ordered.iter().flat_map(|it| it.particles).collect();
        let packed = |row: Vec2| if row.y < 1.0 { row.y - 1.0 } else { row.x };
        let softness: Vec<_> = ordered.iter().flat_map(|it| it.softness.map(packed)).collect();
        let parameters: Vec<_> = ordered.iter().map(|it| it.parameters).collect();
        let parameters = store.upload("constraint parameters", &parameters);
        Ok(Self {
            kernel,
            particle_count,
            count: constraints.len(),
            particles: store.upload("constrained particles", &particles),
            bind_parameters: Box::new(move |pass| pass.read("passflow_parameters", parameters)),
            softness: store.upload("constraint softness", &softness),
            multipliers: store.zeroed("constraint multipliers", softness.len()),
            schedule,
            creep: None,
        })
    }

    /// Lets `bind` give each of its passes the blocks that its kernel declares for itself. A [`Param`](passflow_core::Param)
    /// or a buffer among those can change between runs, with no compiling.
    #[must_use]
    pub fn binding(
        self,
        bind: impl Fn(PassBuilder) -> PassBuilder + Send + Sync + 'static,
    ) -> Self {
        let earlier = self.bind_parameters;
        Self { bind_parameters: Box::new(move |pass| bind(earlier(pass))), ..self }
    }

    /// Makes a mesh's worth of them as stiff as they should be, if a step has only one of these `iterations`.
    ///
    /// Summed over a mesh, one Gauss-Seidel sweep gives way as if each row's compliance were greater by half
    /// of h² Σ w |∇C|². So that much is taken off it, as far as it goes.
    pub(crate) fn of_material(self, iterations: usize) -> Self {
        match (iterations, &self.schedule) {
            (1, Schedule::Coloured(_) | Schedule::OneGroup(_)) => {
                Self { kernel: self.kernel.define("PASSFLOW_ONE_SWEEP", "1"), ..self }
            }
            _ => self,
        }
    }

    /// Makes each row viscoelastic: under a steady force it creeps on over `time`, in s, by `ratio`
    /// times what it gave at once. Unlike a dashpot on its own, that needs no more iterations.
    pub(crate) fn with_creep(self, store: &mut Store, ratio: f32, time: f32) -> Self {
        let creep = (ratio > 0.0).then(|| Creep {
            crept: store.zeroed("creep", self.multipliers.len()),
            ratio,
            time,
        });
        Self { creep, ..self }
    }

    /// Starts a step, by forgetting the forces of the last.
    pub fn restart(&self, g: &mut Graph, particles: MovingParticles) {
        let Some(Creep { crept, ratio, time }) = self.creep else {
            return ops::zero(g, self.multipliers);
        };
        g.pass(&kernel("constraints/creep"))
            .read("time_step", particles.time_step)
            .update("multipliers", self.multipliers)
            .update("crept", crept)
            .constant("ratio", ratio)
            .constant("time", time)
            .over(crept.len());
    }

    /// Appends one iteration, which changes the particles' displacement.
    pub fn project(&self, g: &mut Graph, particles: MovingParticles) {
        self.sweep(g, particles, &self.kernel);
    }

    /// Restarts and then projects, in fewer passes and bytes than the two take apart.
    pub fn project_once(&self, g: &mut Graph, particles: MovingParticles) {
        if self.creep.is_some() {
            self.restart(g, particles);
            return self.project(g, particles);
        }
        self.sweep(g, particles, &self.kernel.clone().define("PASSFLOW_RESTART", "1"));
    }

    fn sweep(&self, g: &mut Graph, particles: MovingParticles, kind: &Kernel) {
        let MovingParticles { positions, displacement, .. } = particles;
        for (name, buffer) in [("positions", positions), ("displacement", displacement)] {
            expect_len(g, self.kernel.name(), name, buffer.len(), self.particle_count);
        }
        match self.schedule {
            Schedule::Coloured(ref colours) => colours.iter().for_each(|colour| {
                let pass = self.bind(g.pass(kind), particles, colour.start);
                pass.update("passflow_displacement", displacement).over(colour.len());
            }),
            Schedule::OneGroup(starts) => {
                let kind = kind.clone().define("PASSFLOW_ONE_GROUP", "1");
                (self.bind(g.pass(&kind), particles, 0))
                    .read("passflow_starts", starts)
                    .update("passflow_displacement", displacement)
                    .over_groups(1);
            }
            Schedule::Jacobi { starts, uses } => {
                let shifts = g.transient::<Vec4>("shifts", uses.len());
                (self.bind(g.pass(kind), particles, 0))
                    .read("passflow_displacement", displacement)
                    .read("passflow_starts", starts)
                    .write("passflow_shifts", shifts)
                    .over(self.count);
                g.pass(&kernel("constraints/gather_shifts"))
                    .read("starts", starts)
                    .read("uses", uses)
                    .read("shifts", shifts)
                    .update("displacement", displacement)
                    .over(displacement.len());
            }
        }
    }

    /// The energy, in J, that compliant rows hold when they bear the forces of the last step, in a
    /// transient of one element. Stretch that is left over from too few iterations is not in it.
    pub fn energy(&self, g: &mut Graph, time_step: Buffer<f32>) -> Buffer<f32> {
        let (crept, ratio) = self.creep.map_or((self.multipliers, 0.0), |it| (it.crept, it.ratio));
        sum_terms(
            g,
            kernel("constraints/energy").specialize("RATIO", ratio),
            self.multipliers.len(),
            |pass| {
                pass.read("softness", self.softness)
                    .read("multipliers", self.multipliers)
                    .read("crept", crept)
                    .read("time_step", time_step)
            },
        )
    }

    /// Adds the forces of the last step to the `reactions`.
    pub(crate) fn react(
        &self,
        g: &mut Graph,
        positions: Buffer<Vec4>,
        time_step: Buffer<f32>,
        reactions: Reactions,
    ) {
        let crept = self.creep.map_or_else(|| ops::zeros(g, "no creep", 0), |it| it.crept);
        let pass =
            g.pass(&self.kernel.clone().define("PASSFLOW_REACTIONS", "1")).named("reactions");
        (reactions.bind((self.bind_parameters)(pass)))
            .read("passflow_particles", self.particles)
            .read("passflow_time_step", time_step)
            .read("passflow_positions", positions)
            .read("passflow_multipliers", self.multipliers)
            .read("passflow_crept", crept)
            .over(self.count);
    }

    /// What one step leaves for the next.
    pub(crate) fn history(&self) -> impl Iterator<Item = Buffer<u32>> {
        self.creep.into_iter().flat_map(|creep| [creep.crept.cast(), self.multipliers.cast()])
    }

    fn bind<'g>(
        &self,
        pass: PassBuilder<'g>,
        moving: MovingParticles,
        first: usize,
    ) -> PassBuilder<'g> {
        (self.bind_parameters)(pass)
            .read("passflow_particles", self.particles)
            .read("passflow_softness", self.softness)
            .read("passflow_time_step", moving.time_step)
            .read("passflow_positions", moving.positions)
            .update("passflow_multipliers", self.multipliers)
            .constant("passflow_first", first as u32)
    }
}

fn by_colour<T: Copy, const N: usize, const ROWS: usize>(
    store: &mut Store,
    constraints: &[Constraint<T, N, ROWS>],
    uses: &Lists<u32>,
) -> (Vec<Constraint<T, N, ROWS>>, Schedule) {
    let rivals = (0..).zip(constraints).map(|(own, constraint)| {
        let places = constraint.particles.iter().flat_map(|&particle| &uses[particle as usize]);
        places.map(|place| place / N as u32).filter(move |&other| other != own)
    });
    let colours = colour(&rivals.collect::<Lists<u32>>().sorted_unique());
    let count = colours.iter().max().map_or(0, |&last| last as usize + 1);
    let order = Lists::group(count, colours.into_iter().zip(0_usize..));
    let ranges = order.starts.windows(2).map(|ends| ends[0] as usize..ends[1] as usize);
    let ordered = order.items.iter().map(|&index| constraints[index]).collect();
    let (counts, most) = FOR_ONE_GROUP;
    match counts.contains(&count) && ranges.clone().all(|it| it.len() <= most) {
        true => (ordered, Schedule::OneGroup(store.upload("colour starts", &order.starts))),
        false => (ordered, Schedule::Coloured(ranges.collect())),
    }
}
