//! The vertices of a deformable body, and the passes that open and close each of its steps.

use glam::{Vec3, Vec4};
use passflow_core::{Buffer, Error, Kernel, Param, Result, Store};
use passflow_graph::{Graph, PassBuilder, Readback};
use passflow_shaders::kernel;

use super::{Bdf, MaterialScale, Pins, Vertices, judge_step};
use crate::environment::{Clock, SharedMaterial};
use crate::ops::{expect_len, sum_terms};
use crate::settings::MAX_SUBSTEPS;

/// How a body's vertices start.
pub(crate) struct Start<'a> {
    pub positions: &'a [Vec3],
    pub masses: &'a [f32],
    pub velocity: Vec3,
    /// Drag on velocity, in 1/s.
    pub damping: f32,
    /// Whether steps are so short that their motion would be lost in rounding the positions.
    pub has_tiny_steps: bool,
    pub material: SharedMaterial,
}

pub(crate) struct State {
    pub clock: Clock,
    pub positions: Buffer<Vec4>,
    pub velocities: Buffer<Vec4>,
    pub masses: Buffer<f32>,
    pub pins: Pins,
    /// With tiny steps, what rounding has left out of each position. The next displacement starts
    /// from it.
    pub residues: Buffer<Vec4>,
    /// One for each vertex that position-based contact has pushed, until that is cleared.
    pub touched: Buffer<f32>,
    /// As `masses`, but zero for pinned vertices.
    pub free_masses: Buffer<f32>,
    /// Those, and the added mass of a liquid: the masses that its steps move.
    pub inertias: Buffer<f32>,
    /// The free masses on the host, as it was made.
    pub host_masses: Vec<f32>,
    /// All the masses then.
    made_masses: Vec<f32>,
    pub scale: MaterialScale,
    /// What that needs each of its clock's substeps to be cut into.
    pub division: usize,
    pub material: SharedMaterial,
    /// What a host's force adds to gravity.
    pub acceleration: Param<Vec4>,
    /// None if its steps are of first order.
    pub bdf: Option<Bdf>,
    damping: f32,
}

/// As `predict.comp` describes them.
#[derive(Clone, Copy)]
pub(crate) struct Prediction {
    pub loads: Buffer<Vec4>,
    pub coasting: Buffer<Vec4>,
    pub falling: Buffer<Vec4>,
}

impl State {
    pub fn new(store: &mut Store, clock: Clock, pins: Pins, start: &Start) -> Self {
        let positions: Vec<_> = start.positions.iter().map(|at| at.extend(0.0)).collect();
        let freedom = pins.holds.iter().map(|&is_held| f32::from(!is_held));
        let velocities: Vec<_> = freedom.map(|free| start.velocity.extend(0.0) * free).collect();
        let free_masses = free_masses(&pins, start.masses);
        Self {
            clock,
            positions: store.upload("positions", &positions),
            velocities: store.upload("velocities", &velocities),
            masses: store.upload("masses", start.masses),
            residues: store
                .zeroed("residues", if start.has_tiny_steps { positions.len() } else { 0 }),
            touched: store.zeroed("touched", positions.len()),
            free_masses: store.upload("free masses", &free_masses),
            inertias: store.upload("inertias", &free_masses),
            host_masses: free_masses,
            made_masses: start.masses.into(),
            division: 1,
            scale: MaterialScale::default(),
            pins,
            material: start.material.clone(),
            acceleration: store.param("acceleration", Vec4::ZERO),
            bdf: None,
            damping: start.damping,
        }
    }

    /// Gives its implicit steps the second order, if that `is_wanted`.
    pub fn with_bdf(self, store: &mut Store, is_wanted: bool) -> Self {
        Self { bdf: is_wanted.then(|| Bdf::new(store, self.masses.len())), ..self }
    }

    /// Adds a twin of each of the `origins`, as its pins have done. The `masses` are those of all.
    pub fn add_twins(&mut self, store: &mut Store, origins: &[u32], masses: &[f32]) -> Result<()> {
        for vectors in [&mut self.positions, &mut self.velocities, &mut self.residues] {
            *vectors =
                store.with_twins(*vectors, if vectors.is_empty() { &[] } else { origins })?;
        }
        (self.host_masses, self.made_masses) = (free_masses(&self.pins, masses), masses.into());
        self.masses = store.upload("masses", masses);
        self.bdf = self.bdf.map(|_| Bdf::new(store, masses.len()));
        self.touched = store.zeroed("touched", masses.len());
        self.free_masses = store.upload("free masses", &self.host_masses);
        self.inertias = store.upload("inertias", &self.host_masses);
        Ok(())
    }

    /// Takes up a `scale`, at which a frame has at least the substeps `needed`.
    pub fn rescale(&mut self, store: &mut Store, scale: MaterialScale, needed: f32) -> Result<()> {
        let division = (needed / self.clock.substeps as f32).ceil().max(1.0);
        if division * self.clock.substeps as f32 > MAX_SUBSTEPS as f32 {
            let rule = format!("a frame would need {needed:.1e} substeps, and 100,000 are allowed");
            return Err(Error::input(rule));
        }
        let scaled = |masses: &[f32]| Vec::from_iter(masses.iter().map(|it| it * scale.density));
        store.write(self.masses, &scaled(&self.made_masses))?;
        store.write(self.free_masses, &scaled(&self.host_masses))?;
        store.write(self.inertias, &scaled(&self.host_masses))?;
        (self.scale, self.division) = (scale, division as usize);
        self.clock.division.map_or(Ok(()), |it| store.write(it, &[division as u32]))
    }

    /// Those that it takes in a calm frame, when it is alone.
    pub fn substeps(&self) -> usize {
        self.clock.substeps * self.division
    }

    /// That of all its free vertices, in kg.
    pub fn free_mass(&self) -> f32 {
        self.host_masses.iter().map(|&it| f64::from(it)).sum::<f64>() as f32 * self.scale.density
    }

    /// Its material, as a table of one.
    pub fn materials(&self) -> &[SharedMaterial] {
        std::slice::from_ref(&self.material)
    }

    /// Where a substep starts from.
    pub fn start(&self) -> (&Clock, Buffer<Vec4>) {
        (&self.clock, self.positions)
    }

    pub fn vertices(&self) -> Vertices {
        let Self { clock, positions, velocities, free_masses, .. } = *self;
        Vertices { clock, positions, velocities, masses: free_masses }
    }

    /// Starts a substep, and returns each vertex's weight.
    pub fn begin(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.begin_by(g, self.clock, None)
    }

    /// The same, by its own `clock` with other substeps, and with any `loads` of other solvers.
    pub fn begin_by(
        &self,
        g: &mut Graph,
        clock: Clock,
        loads: Option<Buffer<Vec4>>,
    ) -> Buffer<Vec4> {
        clock.tick(g);
        self.weigh(g, loads)
    }

    /// The same, once its clock has been moved on.
    pub fn weigh(&self, g: &mut Graph, loads: Option<Buffer<Vec4>>) -> Buffer<Vec4> {
        let (forces, weigh) =
            (g.transient("external forces", self.masses.len()), kernel("stepping/weigh"));
        let pass = match loads {
            Some(loads) => g.pass(&weigh.define("LOADS", "1")).read("loads", loads),
            None => g.pass(&weigh),
        };
        pass.param("applied", self.acceleration)
            .read("clock", self.clock.state)
            .read("masses", self.masses)
            .write("forces", forces)
            .over(forces.len());
        forces
    }

    /// Starts a pass of a `kernel` that includes `slopes.glsl`.
    pub fn pass_with_slopes<'g>(&self, g: &'g mut Graph, kernel: Kernel) -> PassBuilder<'g> {
        match &self.bdf {
            Some(bdf) => bdf.bind(g.pass(&kernel.define("BDF2", "1"))),
            None => g.pass(&kernel),
        }
    }

    /// Opens an implicit step.
    pub fn predict(&self, g: &mut Graph, forces: Buffer<Vec4>) -> Prediction {
        let len = self.masses.len();
        expect_len(g, "solve", "forces", forces.len(), len);
        let [loads, coasting, falling] =
            ["loads", "displacement", "free fall"].map(|name| g.transient(name, len));
        (self.pass_with_slopes(g, kernel("stepping/predict")))
            .read("clock", self.clock.state)
            .read("free_masses", self.inertias)
            .read("velocities", self.velocities)
            .read("forces", forces)
            .write("loads", loads)
            .write("coasting", coasting)
            .write("falling", falling)
            .constant("damping", self.damping)
            .over(len);
        Prediction { loads, coasting, falling }
    }

    /// Opens a tiny step: moves each vertex alone, under `forces` and against any `springs` that
    /// tie it to where it is. The result has the inverse masses in `w`.
    pub fn integrate(
        &self,
        g: &mut Graph,
        forces: Buffer<Vec4>,
        springs: Option<Buffer<f32>>,
    ) -> Buffer<Vec4> {
        expect_len(g, "solve", "forces", forces.len(), self.masses.len());
        let (kernel, displacement) = (
            kernel("stepping/integrate").define("MAT3_BLOCKS", "1"),
            g.transient("displacement", forces.len()),
        );
        let pass = match springs {
            Some(springs) => g.pass(&kernel.define("SPRINGS", "1")).read("springs", springs),
            None => g.pass(&kernel),
        };
        pass.read("clock", self.clock.state)
            .read("free_masses", self.inertias)
            .read("velocities", self.velocities)
            .read("residues", self.residues)
            .read("forces", forces)
            .write("displacement", displacement)
            .constant("damping", self.damping)
            .over(forces.len());
        self.move_pins(g, displacement);
        displacement
    }

    /// Sets the pinned vertices' `displacement`. Returns what that changed, if there are any.
    pub fn move_pins(&self, g: &mut Graph, displacement: Buffer<Vec4>) -> Option<Buffer<Vec4>> {
        let Self { pins, clock, positions, .. } = self;
        (!pins.is_empty()).then(|| pins.displace(g, clock, *positions, displacement))
    }

    pub fn finish(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        let is_rough = judge_step(g, &[(self, displacement)]);
        self.finish_judged(g, displacement, is_rough);
    }

    /// The same, if it lacks BDF2.
    pub(super) fn finish_first_order(&self, g: &mut Graph, displacement: Buffer<Vec4>) {
        expect_len(g, "finish", "displacement", displacement.len(), self.masses.len());
        let kernel = kernel("stepping/move");
        let pass = match self.residues.is_empty() {
            true => g.pass(&kernel),
            false => g.pass(&kernel.define("RESIDUES", "1")).update("residues", self.residues),
        };
        pass.read("clock", self.clock.state)
            .read("displacement", displacement)
            .update("positions", self.positions)
            .update("velocities", self.velocities)
            .over(displacement.len());
    }

    /// Moves the vertices by `shifts`, as if they had done so in the step that `clock` shows.
    pub fn nudge(&self, g: &mut Graph, clock: &Clock, shifts: Buffer<Vec4>) {
        g.pass(&kernel("stepping/nudge"))
            .read("clock", clock.state)
            .read("shifts", shifts)
            .update("positions", self.positions)
            .update("velocities", self.velocities)
            .over(shifts.len());
    }

    /// What one step leaves for the next.
    pub fn history(&self) -> impl Iterator<Item = Buffer<u32>> {
        let own = [self.positions, self.velocities, self.residues].map(Buffer::cast);
        own.into_iter()
            .chain([self.clock.state.cast()])
            .chain(self.bdf.iter().flat_map(Bdf::buffers))
    }

    /// One element: the sum of `vectors` times the masses, and the sum of those in `w`.
    pub fn weighted_sum(&self, g: &mut Graph, vectors: Buffer<Vec4>) -> Buffer<Vec4> {
        sum_terms(g, kernel("stepping/weighted_sum"), vectors.len(), |pass| {
            pass.read("masses", self.masses).read("vectors", vectors)
        })
    }

    /// Sends back the kinetic energy and then the potential energy, in J.
    pub fn measure(&self, g: &mut Graph) -> Readback<Vec4> {
        let sums = sum_terms(g, kernel("stepping/measure_particles"), self.masses.len(), |pass| {
            pass.param("timing", self.clock.timing)
                .read("masses", self.masses)
                .read("positions", self.positions)
                .read("velocities", self.velocities)
        });
        g.readback(sums)
    }
}

fn free_masses(pins: &Pins, masses: &[f32]) -> Vec<f32> {
    pins.holds
        .iter()
        .zip(masses)
        .map(|(&is_held, &mass)| if is_held { 0.0 } else { mass })
        .collect()
}
