//! Material models that users write in GLSL.

use passflow::glam::{DMat3, DVec3, Mat3, Mat4, Vec3};
use passflow::material::MaterialModel;
use passflow::{Gpu, Graph, Kernel, Result};

use crate::pond::Pond;
use crate::{assert_near, devices, evaluate};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/materials");

/// It has the stress in its first three columns, and then the energy.
const PROBE: &str = "#include <passflow/each.glsl>\n#include <passflow/material.glsl>
    readonly buffer X { mat4 x[]; }; writeonly buffer Y { mat4 y[]; };
    void each(uint i) {
        y[i] = mat4(stress_of(mat3(x[i]), material_of(2, 3)));
        y[i][3].x = energy_of(mat3(x[i]), material_of(2, 3));
    }";

fn probe(gpu: &mut Gpu, model: &MaterialModel, deformations: &[Mat3]) -> Result<Vec<Mat4>> {
    let material = model.upload(gpu);
    let x = gpu.upload("x", &Vec::from_iter(deformations.iter().map(|&it| Mat4::from_mat3(it))));
    evaluate(gpu, |g: &mut Graph| {
        let y = g.transient("y", x.len());
        material
            .bind(g.pass(&material.fit(Kernel::glsl("probe", PROBE))))
            .read("x", x)
            .write("y", y)
            .over(x.len());
        y
    })
}

/// By central differences.
fn gradient(energy: impl Fn(DMat3) -> f64, f: DMat3) -> Mat3 {
    Mat3::from_cols_array(&std::array::from_fn(|at| {
        let step =
            DMat3::from_cols_array(&std::array::from_fn(|it| if it == at { 1e-6 } else { 0.0 }));
        ((energy(f + step) - energy(f - step)) / 2e-6) as f32
    }))
}

fn squares(f: DMat3) -> f64 {
    f.to_cols_array().iter().map(|it| it * it).sum()
}

fn deformations() -> Vec<Mat3> {
    let mut rng = fastrand::Rng::with_seed(1);
    let strained =
        |_| Mat3::IDENTITY + Mat3::from_cols_array(&[(); 9].map(|()| 0.5 * (rng.f32() - 0.5)));
    Vec::from_iter((0..20).map(strained).map(|it| Mat3::from_rotation_z(1.0) * it))
}

#[test]
fn the_stress_is_the_derivative_of_any_energy() -> Result<()> {
    let text = "#pragma parameter axis 0 1 0 // a comment
        struct Pair { vec3 a; int count; };
        void halve(vec3 v, out vec3 result) { result = v / 2; }
        float energy(mat3 f, Material m) {
            Pair pair = Pair(f * m.axis, 3);
            vec3 a = pair.a, b, unit = normalize(f[0]);
            halve(cross(a, f[2]), b);
            float sum = pow(length(a), 2.5) + pow(2, a.x) + distance(a, b) + dot(unit, m.axis) + sqrt(abs(determinant(f)));
            for (int k = 0; k < pair.count; k++) sum += sin(a[k]) * cos(b[k]) + (a[k] > 0 ? exp(a[k]) : tanh(a[k]));
            sum += dot(max(a, b) + min(a, 0.3) + clamp(b, -0.1, 0.1) + mix(a, b, a.yzx), vec3(1, 2, 3));
            return sum + m.mu * trace(inverse(transpose(f) * f)) + log2(dot(a, a)) + atan(a.y) + asin(unit.z) + inversesqrt(dot(b, b) + 1);
        }";
    let axis = DVec3::new(0.6, 0.0, 0.8);
    let energy = |f: DMat3| {
        let (a, unit) = (f * axis, f.x_axis.normalize());
        let b = a.cross(f.z_axis) / 2.0;
        let each =
            |k: usize| a[k].sin() * b[k].cos() + if a[k] > 0.0 { a[k].exp() } else { a[k].tanh() };
        let pieces = a.max(b)
            + a.min(DVec3::splat(0.3))
            + b.map(|it| it.clamp(-0.1, 0.1))
            + a
            + (b - a) * DVec3::new(a.y, a.z, a.x);
        a.length().powf(2.5)
            + a.x.exp2()
            + a.distance(b)
            + unit.dot(axis)
            + f.determinant().abs().sqrt()
            + (0..3).map(each).sum::<f64>()
            + pieces.dot(DVec3::new(1.0, 2.0, 3.0))
            + 2.0 * squares(f.inverse())
            + a.length_squared().log2()
            + a.y.atan()
            + unit.z.asin()
            + (b.length_squared() + 1.0).powf(-0.5)
    };
    let model = MaterialModel::glsl("all.glsl", text)?.parameter("axis", &[0.6, 0.0, 0.8])?;
    let all = deformations();
    for (found, f) in probe(&mut devices::open()?, &model, &all)?.into_iter().zip(all) {
        let wanted = gradient(energy, f.as_dmat3());
        assert!(Mat3::from_mat4(found).abs_diff_eq(wanted, 2e-3), "{found} is not {wanted}");
    }
    Ok(())
}

#[test]
fn an_energy_a_stress_and_principal_stretches_give_one_material_even_inside_out() -> Result<()> {
    let energy = |f: DMat3| {
        squares(f) - 3.0 - 2.0 * f.determinant().ln() + 1.5 * f.determinant().ln().powi(2)
    };
    let of_stretches = "float j = log(s.x * s.y * s.z); return m.mu * (dot(s, s) / 2 - j) + m.lambda / 2 * j * j; }";
    let mut all = deformations();
    all.extend([
        Mat3::IDENTITY,
        Mat3::from_diagonal(Vec3::new(1.2, 1.2, 0.8)),
        Mat3::from_diagonal(Vec3::new(1.0, 1.0, -0.5)),
    ]);
    let mut gpu = devices::open()?;
    for text in [
        format!("float energy(vec3 s, Material m) {{ {of_stretches}"),
        format!("float energy(mat3 f, Material m) {{ vec3 s = svd(f).sigma; {of_stretches}"),
        "/* float energy(mat3 f) */ mat3 stress(mat3 f, Material m) { return m.mu * f + (m.lambda * log(determinant(f)) - m.mu) * transpose(inverse(f)); }".into(),
    ] {
        let mut found = probe(&mut gpu, &MaterialModel::glsl("model.glsl", &text)?, &all)?;
        let inverted = found.pop().unwrap();
        assert!(inverted.is_finite() && inverted.z_axis.z < 0.0, "{inverted}");
        for (found, f) in found.into_iter().zip(&all) {
            assert!(Mat3::from_mat4(found).abs_diff_eq(gradient(energy, f.as_dmat3()), 1e-4), "{text}: {found}");
            assert!((f64::from(found.w_axis.x) - energy(f.as_dmat3())).abs() < 1e-3, "{text}: {found}");
        }
    }
    Ok(())
}

#[test]
fn sand_that_is_sheared_steadily_has_the_friction_of_its_inertial_number() -> Result<()> {
    const SHEAR: &str = "#include <passflow/each.glsl>\n#include <passflow/material.glsl>
        writeonly buffer Friction { float friction[]; };
        void each(uint i) {
            Material m = material_of(1e5, 0);
            m.time_step = 1e-3;
            vec3 strain = vec3(-0.01);
            for (float state = 0, step = 0; step < 200; step++) {
                strain = log(return_map(exp(strain + vec3(1, -1, 0) * pow(10.0, i) * m.time_step / 2), state, m));
            }
            friction[i] = (strain.x - strain.y) / 0.02;
        }";
    let mut gpu = devices::open()?;
    let sand = passflow::mpm::material("sand")?.upload(&mut gpu);
    let found = evaluate(&mut gpu, |g: &mut Graph| {
        let (friction, kernel) =
            (g.transient::<f32>("friction", 4), sand.fit(Kernel::glsl("shear", SHEAR)));
        sand.bind(g.pass(&kernel)).write("friction", friction).over(4);
        friction
    })?;
    for (rate, found) in [1.0, 10.0, 100.0, 1000.0].into_iter().zip(found) {
        let inertial_number = rate * 0.001 / (2000.0_f64 / 2650.0).sqrt();
        assert_near(
            found,
            30_f64.to_radians().tan() + 0.26 / (0.279 / inertial_number + 1.0),
            0.002,
        );
    }
    Ok(())
}

#[test]
fn mistakes_in_a_model_are_named() -> Result<()> {
    let mut gpu = devices::open()?;
    for (text, wanted) in [
        ("float density(mat3 f) { return 0; }", "own.glsl: it has no energy and no stress"),
        ("\n#pragma parameter k stiff", "own.glsl: line 2: the pragma needs"),
        ("#pragma parameter mu 1", "there is a `mu` already"),
        ("\nfloat energy(mat3 f, Material m) { return m.k; }", "own.glsl:2"),
        (
            "float energy(mat3 f, Material m) { return smoothstep(0, 1, f[0].x); }",
            "`SmoothStep`, which cannot be differentiated",
        ),
        (
            "float kept; float energy(mat3 f, Material m) { kept = f[0].x; return kept; }",
            "writes the global `kept`",
        ),
    ] {
        let error = MaterialModel::glsl("own.glsl", text)
            .and_then(|it| probe(&mut gpu, &it, &[Mat3::IDENTITY]));
        let error = error.unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
    let fibres = || MaterialModel::file(format!("{EXAMPLES}/fibres.glsl"));
    assert!(
        fibres()?
            .parameter("cord", &[1.0])
            .unwrap_err()
            .to_string()
            .contains("did you mean `cords`")
    );
    assert!(
        fibres()?.parameter("cords", &[1.0]).unwrap_err().to_string().contains("3 finite numbers")
    );
    Ok(())
}

#[test]
fn a_neo_hookean_energy_moves_as_the_built_in_material_does() -> Result<()> {
    for element in ["linear", "quadratic"] {
        let beam = format!(
            "[soft_body.beam]\nshape.box = [1, 0.2, 0.2]\nresolution = 6\nyoung_modulus = 3e5\nelement = '{element}'\n\
             pins = [{{ min = [-1, -1, -1], max = [-0.499, 1, 1] }}]\n"
        );
        let (mut built_in, mut own) = (
            Pond::new(&beam)?,
            Pond::new(&format!("{beam}material = '{EXAMPLES}/neo_hookean.glsl'"))?,
        );
        built_in.run(12).and(own.run(12))?;
        assert!(built_in.middle("beam")?.y < -0.05);
        for metric in ["beam.potential_energy", "beam.elastic_energy"] {
            assert_near(own.get(metric), built_in.get(metric), 0.002);
        }
    }
    Ok(())
}

#[test]
fn cords_bear_a_hanging_bar_by_a_parameter_that_changes() -> Result<()> {
    let mut pond = Pond::on(
        Gpu::open()?,
        &format!(
            "fps = 10\n[soft_body.bar]\nshape.box = [0.2, 1, 0.2]\nresolution = 11\nelement = 'quadratic'\npoisson_ratio = 0.4\ndamping = 30\n\
         pins = [{{ min = [-1, 0.499, -1], max = [1, 1, 1] }}]\nmaterial = '{EXAMPLES}/fibres.glsl'\nparameters.cords = [0, 1, 0]\n"
        ),
    )?;
    let kernels = pond.gpu.kernel_count();
    for cords in [1e7, 4e6] {
        pond.world.set_parameter(&mut pond.gpu, "bar", "cord_modulus", &[cords])?;
        pond.run(8)?;
        // The centre of a hanging bar sinks by ρ g L² / 3E.
        assert_near(
            -pond.get("bar.potential_energy") / (40.0 * 9.81),
            9810.0 / (3.0 * (cords + 1e6)),
            0.03,
        );
        assert!(pond.get("bar.iterations") < 5.0);
    }
    assert_eq!(pond.gpu.kernel_count(), kernels);
    Ok(())
}
