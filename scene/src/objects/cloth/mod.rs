//! `[cloth.NAME]`

mod keys;

use glam::Vec4;
pub(crate) use keys::ClothKeys;
use passflow_core::mesh::TriangleMesh;
use passflow_core::{Result, Store};
use passflow_graph::Graph;
use passflow_solvers::Environment;
use passflow_solvers::cloth::{Cloth, ClothMethod, ClothSettings};
use passflow_solvers::collision::{Deformable, Phase};
use passflow_vk::Gpu;

use super::script::Script;
use super::{Appearance, Field, Object, Probe, Query, Resolve, Snapshot};
use crate::Loaded;

pub(crate) struct ClothObject {
    cloth: Cloth,
    mesh: TriangleMesh,
    script: Script,
    stresses: Query<[Vec4; 2]>,
}

impl ClothObject {
    /// The object, and what the scene's author should know about it.
    pub fn new(
        store: &mut Store,
        keys: &ClothKeys,
        environment: &Environment,
        resolve: Resolve,
    ) -> Result<(Self, Vec<String>)> {
        let Loaded { mesh, repairs: mut notes } = keys.load(resolve)?;
        let custom = [&keys.forces[..], &keys.constraints];
        let script =
            Script::new(store, mesh.vertices(), (&keys.pins, &keys.attach), custom, resolve)?;
        let settings = keys.settings(resolve)?.pins(script.pins.clone());
        let cloth = Cloth::new(store, &mesh, &settings, environment)?;
        notes.extend(departures(&settings, &cloth));
        Ok((Self { cloth, mesh, script, stresses: Query::new() }, notes))
    }
}

/// Where the cloth does not do just what its settings say.
fn departures(settings: &ClothSettings, cloth: &Cloth) -> impl Iterator<Item = String> {
    let (fabric, substeps) = (&settings.fabric, cloth.substeps());
    let is_curved =
        [&fabric.weft, &fabric.warp, &fabric.shear].iter().any(|it| it.points().is_some());
    let straightened = (is_curved && settings.method != ClothMethod::Fem).then(|| {
        "only `fem` follows a curve; this method takes its stiffness near rest".to_owned()
    });
    let inviscid = (fabric.viscosity > 0.0 && settings.method == ClothMethod::Xpbd)
        .then(|| "`xpbd` has no `viscosity`; it has `damping`".to_owned());
    let raised = (settings.substeps.is_some_and(|asked| asked < substeps))
        .then(|| format!("`substeps` was raised to {substeps}, which stability needs"));
    [straightened, inviscid, raised].into_iter().flatten()
}

impl Object for ClothObject {
    fn prepare(&self, store: &mut Store, from: f32, to: f32) -> Result<()> {
        self.script.prepare(store, [from, to], |store, pin, from, to| {
            self.cloth.move_pin(store, pin, from, to)
        })
    }

    fn deformable(&self) -> Option<Deformable<'_>> {
        Some((&self.cloth).into())
    }

    fn script(&self) -> Option<&Script> {
        Some(&self.script)
    }

    fn extend(&self, g: &mut Graph, phase: Phase) {
        self.script.extend(g, self.cloth.vertices(), phase);
    }

    fn step(&self, g: &mut Graph) -> Probe {
        let cloth = &self.cloth;
        let loops = cloth.for_each_substep(g, |g| {
            let forces = cloth.begin(g);
            self.extend(g, Phase::Forces(forces));
            let solution = cloth.solve(g, forces);
            self.extend(g, Phase::Displacement(solution.displacement));
            cloth.finish(g, solution.displacement);
            solution.loops
        });
        match loops {
            Some(loops) => Probe::of_loops(loops.iterations, loops.linear_iterations),
            None => Probe::of_substeps(cloth.substeps()),
        }
    }

    fn measure(&self, g: &mut Graph) -> Probe {
        let gauge = self.cloth.measure(g);
        let quantities = &[
            "energy",
            "kinetic_energy",
            "potential_energy",
            "elastic_energy",
            "area",
            "mean_stretch",
        ];
        Probe::new(quantities, move |frame| {
            let it = gauge.read(frame)?;
            Ok([
                it.energy(),
                it.kinetic_energy,
                it.potential_energy,
                it.elastic_energy,
                it.area,
                it.mean_stretch,
            ])
        })
    }

    fn appearance(&self) -> Appearance<'_> {
        Appearance::of_surface(self.cloth.positions(), self.cloth.velocities(), &self.mesh)
    }

    fn fields(&self, gpu: &mut Gpu) -> Result<Vec<Field>> {
        let all = self.stresses.ask(gpu, |g| self.cloth.stresses(g))?;
        let field = |(at, name): (usize, _)| {
            Field::on_cells(name, all.iter().map(|it: &[Vec4; 2]| it[at].truncate().to_array()))
        };
        Ok([(0, "strain"), (1, "stress")].map(field).into())
    }

    fn snapshot(&self, gpu: &mut Gpu, _from: f32, _to: f32) -> Result<Snapshot<'_>> {
        Snapshot::of_surface(gpu, self.cloth.positions(), self.cloth.velocities(), &self.mesh)
    }
}
