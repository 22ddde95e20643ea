//! A free body that a force field presses into an oval, so that no pin stiffens it.

use passflow::glam::{Vec3, Vec4};
use passflow::mesh::TriangleMesh;
use passflow::soft_body::{Integrator, SoftBody, SoftBodySettings};
use passflow::{Environment, Graph, Kernel, Result};

use crate::devices;

/// Each kilogram is pulled with this times x along x, and pushed with this times z along z, in 1/s².
pub const SQUEEZE: f32 = 10.0;

const FORCE: &str = "
    #version 450
    #include <passflow/each.glsl>
    readonly buffer Rest { vec4 rest[]; };
    readonly buffer Masses { float masses[]; };
    buffer Forces { vec4 forces[]; };
    layout(push_constant) uniform Constants { float rate; };
    void each(uint i) { forces[i] += rate * masses[i] * rest[i] * vec4(1, 0, -1, 0); }";

/// Its elastic energy at rest, in J, if it would ring at about 10 Hz. Its Poisson's ratio is 0.3.
pub fn squeezed_energy(surface: &TriangleMesh, young: f32) -> Result<f64> {
    let gpu = &mut devices::open()?;
    let environment = Environment::new(gpu, 0.05, Vec3::ZERO, &[])?;
    let settings = SoftBodySettings::default().young_modulus(young).poisson_ratio(0.3);
    let settings = settings.integrator(Integrator::Euler);
    let body = SoftBody::from_surface(gpu, surface, None, &settings, &environment)?;
    let places = Vec::from_iter(body.mesh().vertices().iter().map(|it| it.extend(0.0)));
    let (rest, mut graph) = (gpu.upload("rest", &places), Graph::new());
    body.for_each_substep(&mut graph, |g| {
        let forces = body.begin(g);
        g.pass(&Kernel::glsl("squeeze", FORCE))
            .read("rest", rest)
            .read("masses", body.masses())
            .update("forces", forces)
            .constant("rate", SQUEEZE)
            .over(forces.len());
        let solution = body.solve(g, forces);
        body.finish(g, solution.displacement);
    });
    let mut program = gpu.compile(&graph)?;
    (0..4).try_for_each(|_| gpu.run(&mut program).map(drop))?;
    // By Clapeyron's theorem it is half the forces' work.
    let (now, masses) = (gpu.read(body.positions())?, gpu.read(body.masses())?);
    let work = |((now, rest), mass): ((&Vec4, &Vec4), f32)| {
        f64::from(SQUEEZE * mass * ((now.x - rest.x) * rest.x - (now.z - rest.z) * rest.z))
    };
    Ok(now.iter().zip(&places).zip(masses).map(work).sum::<f64>() / 2.0)
}
