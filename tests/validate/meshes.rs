//! Every real mesh, by each method that suits it.

use std::time::Instant;

use passflow::glam::Vec3;
use passflow::mesh::{Mesh, load_mesh};
use passflow::{Error, Result};

use crate::manifest::real_meshes;
use crate::yard::{FLOOR, Yard};

const SOLIDS: [(&str, &str); 8] = [
    ("soft_body", "method = 'newton'"),
    ("soft_body", "method = 'projective'"),
    ("soft_body", "method = 'xpbd'"),
    ("soft_body", "method = 'shape_matching'"),
    ("shell_body", ""),
    ("rigid", ""),
    ("cloth", "method = 'xpbd'\nself_collision = false"),
    ("collider", ""),
];

const SHEETS: [(&str, &str); 5] = [
    ("cloth", "method = 'fem'\nself_collision = false"),
    ("cloth", "method = 'springs'\nself_collision = false"),
    ("cloth", "method = 'xpbd'\nself_collision = false"),
    ("rigid", ""),
    ("collider", ""),
];

const BALL: &str =
    "[rigid.ball]\nshape = { sphere = 0.1 }\nposition = [0.5, 1.1, 0.2]\nvelocity = [0, -20, 0]";

/// It starts 1 m long and just over a floor, and lands in its second frame.
#[test]
#[ignore = "long"]
fn every_real_mesh_lands_on_a_floor_by_each_method() {
    let load = |(path, _)| (load_mesh(&path).unwrap().mesh, path);
    let (mut meshes, mut failures): (Vec<_>, _) =
        (real_meshes().into_iter().map(load).collect(), 0);
    meshes.sort_by_key(|(mesh, _)| mesh.vertices().len());
    for (mesh, path) in meshes {
        let [low, high] = [Vec3::min, Vec3::max]
            .map(|pick| mesh.vertices().iter().copied().reduce(pick).unwrap());
        let position = (Vec3::Y * 0.004 - low / (high - low).max_element()).to_array();
        let is_open = matches!(&mesh, Mesh::Surface(it) if it.volume().is_none());
        let frames = if mesh.vertices().len() < 10_000 { 5 } else { 2 };
        print!("{:?}, in s:", path.file_name().unwrap());
        for (kind, keys) in if is_open { &SHEETS[..] } else { &SOLIDS } {
            let (start, ball) = (Instant::now(), if *kind == "collider" { BALL } else { "" });
            let text = format!(
                "{FLOOR}[{kind}.it]\nmesh = {path:?}\nfit = 1\nposition = {position:?}\n{keys}\n{ball}"
            );
            match land(&text, frames) {
                Ok(()) => print!(" {:.0}", start.elapsed().as_secs_f32()),
                Err(error) => {
                    println!("\n  as {kind} {keys:?}: {error}");
                    failures += 1;
                }
            }
        }
        println!();
    }
    assert_eq!(failures, 0);
}

/// Fails if in `frames` a point moves further than it could fall, or goes through the floor.
fn land(text: &str, frames: usize) -> Result<()> {
    let mut yard = Yard::new(text)?;
    let before = yard.world.positions(&mut yard.gpu, "it")?;
    yard.run(frames)?;
    let after = yard.world.positions(&mut yard.gpu, "it")?;
    let moved =
        before.iter().zip(&after).map(|(then, now)| then.distance(*now)).fold(0.0, f32::max);
    // A hull may be simplified by a hundredth of its size.
    let lowest = after.iter().map(|at| at.y).fold(f32::MAX, f32::min);
    if moved < 0.08 && lowest > -0.012 {
        Ok(())
    } else {
        Err(Error::input(format!("it moved {moved} m, down to {lowest}")))
    }
}
