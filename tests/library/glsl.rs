//! The include library against the CPU.

use passflow::glam::{Mat3, Mat4, Quat, Vec3, Vec4};
use passflow::{Kernel, Result};

use crate::devices;
use crate::evaluate;

/// Runs `body`, which sets `mat4 y[3]` from `mat3 a`, for each of `inputs`.
fn apply(body: &str, inputs: &[Mat3]) -> Result<Vec<[Mat4; 3]>> {
    let includes = ["each", "svd", "quaternion", "distance", "fixed_point"];
    let includes = includes.map(|name| format!("#include <passflow/{name}.glsl>\n")).concat();
    let text = format!(
        "#version 450\n{includes} readonly buffer X {{ mat4 x[]; }}; writeonly buffer Y {{ mat4 all[][3]; }};
        void each(uint i) {{ mat3 a = mat3(x[i]); mat4 y[3]; {body}; for (int k = 0; k < 3; k++) all[i][k] = y[k]; }}"
    );
    let mut gpu = devices::open()?;
    let x = gpu.upload("x", &inputs.iter().map(|&a| Mat4::from_mat3(a)).collect::<Vec<_>>());
    evaluate(&mut gpu, |g| {
        let y = g.transient("y", x.len());
        g.pass(&Kernel::glsl("apply", text)).read("x", x).write("all", y).over(x.len());
        y
    })
}

fn rotations(count: usize, seed: u64) -> Vec<Mat3> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let rotation =
        |_| Quat::from_vec4(Vec4::from_array([(); 4].map(|()| rng.f32() - 0.5)).normalize());
    (0..count).map(rotation).map(Mat3::from_quat).collect()
}

#[test]
fn the_svd_holds_for_flat_inverted_and_repeated_values() -> Result<()> {
    let values = [
        [3.0, 2.0, 1.0],
        [2.0, 1.0, -0.5],
        [1.0; 3],
        [1.0, 1.0, -1.0],
        [5.0, 1.0, 0.0],
        [1.0, 0.0, 0.0],
        [0.0; 3],
    ];
    let values = || values.into_iter().map(Vec3::from).cycle();
    let frames = rotations(700, 1).into_iter().zip(rotations(700, 2));
    let inputs: Vec<_> =
        frames.zip(values()).map(|((u, v), sigma)| u * Mat3::from_diagonal(sigma) * v).collect();
    let body = "Svd s = svd(a); y = mat4[](mat4(s.u), mat4(diagonal_matrix(s.sigma)), mat4(s.v))";
    for ((parts, a), expected) in apply(body, &inputs)?.into_iter().zip(inputs).zip(values()) {
        let [u, sigma, v] = parts.map(Mat3::from_mat4);
        assert!((u * sigma * v.transpose()).abs_diff_eq(a, 1e-4), "{a}");
        assert!(sigma.abs_diff_eq(Mat3::from_diagonal(expected), 1e-4), "{sigma}");
        for turn in [u, v] {
            assert!(
                (turn * turn.transpose()).abs_diff_eq(Mat3::IDENTITY, 1e-4)
                    && turn.determinant() > 0.0
            );
        }
    }
    Ok(())
}

#[test]
fn quaternions_and_the_positive_part_match_the_cpu() -> Result<()> {
    let turns = rotations(200, 3);
    let body = "vec4 q = quaternion_from_matrix(a);
        mat3 indefinite = a * diagonal_matrix(vec3(2, -1, 0.5)) * transpose(a);
        mat3 back = quaternion_to_matrix(quaternion_inverse(q));
        y = mat4[](mat4(back), mat4(positive_part(indefinite)), mat4(cofactor(2 * a)))";
    for (results, a) in apply(body, &turns)?.into_iter().zip(turns) {
        let positive = a * Mat3::from_diagonal(Vec3::new(2.0, 0.0, 0.5)) * a.transpose();
        for (result, expected) in results.into_iter().zip([a.transpose(), positive, a * 4.0]) {
            assert!(Mat3::from_mat4(result).abs_diff_eq(expected, 1e-5), "{result}");
        }
    }
    Ok(())
}

#[test]
fn distances_and_fixed_point_match_closed_forms() -> Result<()> {
    let body = "y[0] = mat4(sphere_distance(a[0], 2), box_distance(a[0], vec3(1, 2.5, 1)),
            capsule_distance(a[0], 1, 9), box_distance(a[0], vec3(9, 5, 9)));
        y[1] = y[2] = mat4(from_fixed(to_fixed(a[0].x, 8) + to_fixed(-0.125, 8), 8))";
    let [fields, fixed, _] =
        apply(body, &[Mat3::from_cols(Vec3::new(3.0, -4.0, 0.0), Vec3::Y, Vec3::Z)])?[0];
    let expected = [
        [0.6, -0.8, 0.0, 3.0],
        [0.8, -0.6, 0.0, 2.5],
        [1.0, 0.0, 0.0, 2.0],
        [0.0, -1.0, 0.0, -1.0],
    ];
    assert!(fields.abs_diff_eq(Mat4::from_cols_array_2d(&expected), 1e-6), "{fields}");
    assert_eq!(fixed.x_axis.x, 2.875);
    Ok(())
}
