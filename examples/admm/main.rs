//! A soft body of our own, by ADMM (Overby et al. 2017), on the public multigrid solver.
//!
//! Each tet keeps a copy z of its deformation gradient and a dual u. A local step moves z toward a
//! rotation, and a global step moves the vertices toward all the copies.

use passflow::bytemuck::{Pod, Zeroable};
use passflow::glam::{IVec4, Mat3, Mat4, UVec4, Vec3, Vec4};
use passflow::linear::{LinearMethod, LinearSolver, SparseMatrix, Stop};
use passflow::mesh::{Shape, TetMesh};
use passflow::{Gpu, Graph, Kernel, Result, element, ops};

const YOUNG_MODULUS: f32 = 1e6;
const DENSITY: f32 = 1000.0;
const STEP: f32 = 0.1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "passflow::bytemuck")]
#[repr(C)]
struct Tet {
    corners: UVec4,
    /// Each corner's shape gradient, with the tet's volume times Young's modulus in `w`.
    gradients: [Vec4; 4],
}
element!(Tet { corners, gradients });

fn tet(mesh: &TetMesh, corners: [u32; 4]) -> Tet {
    let [a, b, c, d] = corners.map(|corner| mesh.vertices()[corner as usize]);
    let edges = Mat3::from_cols(b - a, c - a, d - a);
    let gradients =
        [Vec3::NEG_ONE, Vec3::X, Vec3::Y, Vec3::Z].map(|it| edges.inverse().transpose() * it);
    let weight = YOUNG_MODULUS * edges.determinant() / 6.0;
    Tet { corners: corners.into(), gradients: gradients.map(|gradient| gradient.extend(weight)) }
}

fn main() -> Result<()> {
    let mesh = TetMesh::from_shape(Shape::Box(Vec3::new(0.1, 1.0, 0.1)), 21)?;
    let tets: Vec<Tet> = mesh.tets().iter().map(|&corners| tet(&mesh, corners)).collect();
    let (count, is_free) =
        (mesh.vertices().len(), |vertex: u32| mesh.vertices()[vertex as usize].y < 0.499);

    // The global matrix is M / h² plus a Laplacian. A pinned vertex keeps only its diagonal.
    let (mut inertias, mut entries) = (vec![0.0_f32; count], Vec::new());
    for tet in &tets {
        let corners = tet.corners.to_array().into_iter().zip(tet.gradients);
        for (i, a) in corners.clone() {
            let inertia = DENSITY * a.w / YOUNG_MODULUS / (4.0 * STEP * STEP);
            inertias[i as usize] += if is_free(i) { inertia } else { 0.0 };
            entries.push((i, i, inertia));
            let coupled = corners.clone().filter(|&(j, _)| is_free(i) && is_free(j));
            entries.extend(coupled.map(|(j, b)| (i, j, a.w * a.truncate().dot(b.truncate()))));
        }
    }
    let mut gpu = Gpu::open()?;
    let matrix = SparseMatrix::<Vec4>::from_triplets(&mut gpu, count, &entries)?;
    let method = LinearMethod::MultigridCg;
    let solver =
        LinearSolver::new(&mut gpu, &matrix, mesh.vertices(), method, &Default::default())?;
    let mut set_up = Graph::new();
    solver.refresh(&mut set_up);
    gpu.run_once(&set_up)?;

    let rest: Vec<Vec4> = mesh.vertices().iter().map(|vertex| vertex.extend(0.0)).collect();
    let (x, last) = (gpu.upload("x", &rest), gpu.upload("last x", &rest));
    let (tets, inertias) = (gpu.upload("tets", &tets), gpu.upload("inertias", &inertias));
    let duals = gpu.zeroed::<Mat4>("duals", tets.len());
    let local = Kernel::glsl("local", include_str!("local.comp"));
    let global = Kernel::glsl("global", include_str!("global.comp"));

    let mut graph = Graph::new();
    let coasting = ops::zeros::<Vec4>(&mut graph, "coasting", count);
    ops::axpy(&mut graph, 2.0, x, coasting);
    ops::axpy(&mut graph, -1.0, last, coasting);
    ops::copy(&mut graph, x, last);
    graph.repeat("admm", 8, |g| {
        let (pulls, rhs) = (ops::zeros::<IVec4>(g, "pulls", count), g.transient("rhs", count));
        g.pass(&local)
            .read("tets", tets)
            .read("x", x)
            .update("duals", duals)
            .accumulate("pulls", pulls)
            .over(tets.len());
        g.pass(&global)
            .read("inertias", inertias)
            .read("coasting", coasting)
            .read("x", x)
            .read("pulls", pulls)
            .write("rhs", rhs)
            .constant("fall", 9.81 * STEP * STEP)
            .over(count);
        let change = solver.solve(g, rhs, Stop::after(2)).x;
        ops::axpy(g, 1.0, change, x);
    });
    let mut program = gpu.compile(&graph)?;
    for _ in 0..10 {
        gpu.run(&mut program)?;
    }

    let (sag, exact) = (-0.5 - gpu.read(x)?[0].y, DENSITY * 9.81 / (2.0 * YOUNG_MODULUS));
    println!("the bar sags {:.2} mm; theory says {:.2}", 1e3 * sag, 1e3 * exact);
    assert!((sag / exact - 1.0).abs() < 0.03);
    Ok(())
}
