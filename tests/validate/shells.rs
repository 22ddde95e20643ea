//! Thin, curved solids that are given as surfaces.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use passflow::Result;
use passflow::glam::{Quat, Vec3};
use passflow::mesh::TriangleMesh;

use crate::squeeze::{SQUEEZE, squeezed_energy};

const RADIUS: f32 = 0.1;

/// The lower half of a hollow ball.
fn bowl(wall: f32) -> Result<TriangleMesh> {
    let (around, up) = (96, 24);
    let on_meridian = |radius: f32, step: u32| {
        Quat::from_rotation_z(FRAC_PI_2 * step as f32 / up as f32) * Vec3::NEG_Y * radius
    };
    let [outer, inner] = [1.0, -1.0].map(|side| RADIUS + side * wall / 2.0);
    let meridian = (1..=up).map(|it| on_meridian(outer, it));
    let meridian = meridian.chain((1..=up).rev().map(|it| on_meridian(inner, it)));
    let ring =
        |at| (0..around).map(move |it| Quat::from_rotation_y(TAU * it as f32 / around as f32) * at);
    let poles = [outer, inner].map(|it| on_meridian(it, 0));
    let (first_pole, last_ring) = (2 * up * around, (2 * up - 1) * around);
    let next = |at: u32| at - at % around + (at + 1) % around;
    let quad = |at| [[at, next(at), next(at) + around], [at, next(at) + around, at + around]];
    let caps =
        |at| [[first_pole, next(at), at], [first_pole + 1, last_ring + at, last_ring + next(at)]];
    let triangles = (0..last_ring).flat_map(quad).chain((0..around).flat_map(caps));
    TriangleMesh::new(meridian.flat_map(ring).chain(poles).collect(), triangles.collect())
}

#[test]
#[ignore = "long"]
fn thin_bowls_are_squeezed_as_rayleigh_says() -> Result<()> {
    for slenderness in [50.0_f32, 100.0] {
        let (wall, young) = (RADIUS / slenderness, 2e4 * slenderness.powi(2));
        // Both are of his inextensional mode with two waves.
        let force = 1e3 * wall * SQUEEZE * PI * RADIUS.powi(3);
        let stiffness = 3.5 * PI * young * wall.powi(3) / (1.3 * RADIUS * RADIUS);
        let ratio =
            squeezed_energy(&bowl(wall)?, young)? / f64::from(force * force / stiffness / 2.0);
        println!("a bowl of {slenderness} walls in radius yields {ratio:.3} of Rayleigh's");
        assert!((ratio - 1.0).abs() < 0.1);
    }
    Ok(())
}
