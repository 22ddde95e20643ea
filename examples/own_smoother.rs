//! Puts a smoother of our own, Jacobi with heavy-ball momentum, into a soft body's V-cycle.

use passflow::glam::{Vec3, Vec4};
use passflow::linear::{InverseDiagonal, Smoother, SparseMatrix, Sweep};
use passflow::mesh::{Shape, TetMesh};
use passflow::soft_body::{SoftBody, SoftBodySettings};
use passflow::{Buffer, Environment, Gpu, Graph, Kernel, Result, ops};

const STEP: &str = "
    #version 450
    #include <passflow/each.glsl>
    readonly buffer Correction { vec4 correction[]; };
    buffer Momentum { vec4 momentum[]; };
    buffer X { vec4 x[]; };
    void each(uint i) {
        momentum[i] = 0.2 * momentum[i] + 0.5 * correction[i];
        x[i] += momentum[i];
    }";

struct HeavyBall {
    matrix: SparseMatrix<Vec4>,
    diagonal: InverseDiagonal<Vec4>,
}

impl Smoother<Vec4> for HeavyBall {
    fn refresh(&self, g: &mut Graph) {
        self.diagonal.refresh(g);
    }

    // It treats all rows alike, so it is its own mirror image and can ignore the sweep.
    fn smooth(
        &self,
        g: &mut Graph,
        rhs: Buffer<Vec4>,
        guess: Option<Buffer<Vec4>>,
        _: Sweep,
    ) -> Buffer<Vec4> {
        let x = guess.unwrap_or_else(|| ops::zeros(g, "x", rhs.len()));
        let momentum = ops::zeros::<Vec4>(g, "momentum", rhs.len());
        g.repeat("heavy ball", 3, |g| {
            let residual = self.matrix.residual(g, rhs, x);
            let correction = self.diagonal.apply(g, residual);
            g.pass(&Kernel::glsl("step", STEP))
                .read("correction", correction)
                .update("momentum", momentum)
                .update("x", x)
                .over(x.len());
        });
        x
    }
}

fn main() -> Result<()> {
    let mut gpu = Gpu::open()?;
    let mesh = TetMesh::from_shape(Shape::Box(Vec3::new(1.0, 0.2, 0.2)), 21)?;
    let clamp = (0..).zip(mesh.vertices()).filter(|(_, vertex)| vertex.x < -0.49).map(|(i, _)| i);
    let settings = SoftBodySettings::default().pins(vec![clamp.collect()]).tolerance(1e-4);
    let environment = Environment::new(&mut gpu, 0.1, Environment::EARTH_GRAVITY, &[])?;

    let built_in = SoftBody::new(&mut gpu, &mesh, &settings, &environment)?;
    let mut ours = SoftBody::new(&mut gpu, &mesh, &settings, &environment)?;
    let solver = ours.linear_solver().expect("the default method is implicit");
    let matrix = solver.matrix().clone();
    let smoother = HeavyBall { diagonal: InverseDiagonal::new(&mut gpu, &matrix), matrix };
    if let Some(multigrid) = solver.multigrid() {
        multigrid.set_smoother(0, smoother)?;
    }

    let mut graph = Graph::new();
    graph.scope("built in", |g| built_in.step(g));
    graph.scope("ours", |g| ours.step(g));
    gpu.run_once(&graph)?;
    let tips = [gpu.read(built_in.positions())?[20].y, gpu.read(ours.positions())?[20].y];
    println!("the tip is at {} with the built-in smoother, and at {} with ours", tips[0], tips[1]);
    assert!(tips[0] < -0.15 && (tips[0] - tips[1]).abs() < 1e-4);
    Ok(())
}
