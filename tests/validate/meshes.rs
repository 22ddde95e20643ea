//! Every real mesh, by each method that suits it.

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

/// It starts 1 m long and just over a floor, and lands in its second frame.
#[test]
#[ignore = "long"]
fn every_real_mesh_lands_on_a_floor_by_each_method() {
    let mut failures = Vec::new();
    for (path, _) in real_meshes() {
        let mesh = load_mesh(&path).unwrap().mesh;
        let corner = |pick: fn(_, _) -> _| mesh.vertices().iter().copied().reduce(pick).unwrap();
        let (low, high) = (corner(passflow::glam::Vec3::min), corner(passflow::glam::Vec3::max));
        let position =
            (passflow::glam::Vec3::Y * 0.006 - low / (high - low).max_element()).to_array();
        let is_open = matches!(&mesh, Mesh::Surface(it) if it.volume().is_none());
        let start = std::time::Instant::now();
        for (kind, keys) in if is_open { &SHEETS[..] } else { &SOLIDS } {
            let ball = if *kind == "collider" {
                "[rigid.ball]\nshape = { sphere = 0.1 }\nposition = [0.5, 1.1, 0.2]\nvelocity = [0, -12, 0]"
            } else {
                ""
            };
            let text = format!(
                "{FLOOR}[{kind}.it]\nmesh = {path:?}\nfit = 1\nposition = {position:?}\n{keys}\n{ball}"
            );
            failures.extend(
                land(&text).err().map(|error| format!("{path:?} as {kind} {keys:?}: {error}")),
            );
        }
        println!(
            "{:?}: {:.0} s, {} failures so far",
            path.file_name().unwrap(),
            start.elapsed().as_secs_f32(),
            failures.len()
        );
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Fails if in five frames a point moves further than it could fall, or goes through the floor.
fn land(text: &str) -> Result<()> {
    let mut yard = Yard::new(text)?;
    let before = yard.world.positions(&mut yard.gpu, "it")?;
    yard.run(5)?;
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
