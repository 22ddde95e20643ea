//! Stacks whose bodies rest on several others: walls, towers and arches.

use passflow::Result;
use passflow::glam::Vec3;
use passflow::scene::Scene;

use crate::assert_near;
use crate::yard::{self, FLOOR, G, Yard, cubes};

#[test]
fn a_tall_tower_that_is_dropped_lands_where_it_was_and_weighs_what_it_should() -> Result<()> {
    for (around, rows, keys) in
        [(16, 40, "friction = 0.25\nrestitution = 0.15"), (12, 50, "gap = 0.03\njitter = 0.01")]
    {
        let mut yard = Yard::new(&format!(
            "{FLOOR}[rigid.a]\nshape.box = [1, 0.5, 0.5]\nmass = 1\nposition = [0, 0.02, 0]\n\
             tower = {{ around = {around}, rows = {rows} }}\n{keys}"
        ))?;
        let shifts = yard.shifts("a", 40)?;
        assert!(shifts.iter().all(|shift| shift.distance(Vec3::Y * -0.02) < 0.002), "{keys}");
        assert_near(-yard.get("floor.force_y"), f64::from(around * rows) * G, 0.01);
    }
    Ok(())
}

#[test]
fn a_bonded_wall_tips_as_one_block_once_its_centre_passes_its_edge() -> Result<()> {
    for rows in [12, 30] {
        assert!(yard::tilted_wall(3, rows, -1.0)?.drift_and_sink("a", 40)?.0 < 0.1);
        // Housner's (1963) rocking block. Steps move by their last velocity, which gains half of one.
        let height = 0.25 * rows as f64;
        let rate = (1.5 * G / height.hypot(0.5)).sqrt();
        let angle = 2.0_f64.to_radians() * ((rate * 60.5 / 60.0).cosh() - 1.0);
        let drift = yard::tilted_wall(3, rows, 2.0)?.drift_and_sink("a", 60)?.0;
        assert_near(drift, 1e3 * (height - 0.125) * angle, 0.1);
    }
    Ok(())
}

#[test]
fn a_column_that_leans_on_a_wall_does_not_creep_into_it() -> Result<()> {
    let wall = "[collider.wall]\nshape.plane = [-1, 0, 0]\nposition = [1.4, 0, 0]\n";
    let positions = "positions = [[0, 0.5, 0], [0.3, 1.5, 0], [0.6, 2.5, 0], [0.9, 3.5, 0]]";
    let mut yard = Yard::new(&format!("{FLOOR}{wall}{}", cubes("a", 1.0, positions)))?;
    let (drift, _) = yard.drift_and_sink("a", 40)?;
    assert!(drift < 0.002, "{drift} mm");
    Ok(())
}

#[test]
fn a_wall_falls_to_the_same_bits_among_too_many_bodies_for_one_workgroup() -> Result<()> {
    let wall = "[rigid.a]\nshape.box = [1, 0.5, 0.5]\nwall = { columns = 3, rows = 10 }\nrotation = [8, 0, 0]\n";
    let fall = |others: &str| -> Result<_> {
        let balls = format!(
            "[rigid.b]\nshape.sphere = 0.1\ngrid = {others}\ngap = 0.1\nposition = [50, 9, 0]"
        );
        Yard::new(&format!("{FLOOR}{wall}{balls}"))?.shifts("a", 8)
    };
    assert_eq!(fall("[1, 1, 1]")?, fall("[32, 1, 32]")?);
    Ok(())
}

#[test]
fn a_heavy_slab_stands_on_several_light_piers() -> Result<()> {
    let slab = "[rigid.b]\nshape.box = [3, 0.5, 3]\nmass = 1000\nposition = [0.1, 3.25, 0]";
    let mut yard = Yard::new(&format!("{FLOOR}{}{slab}", cubes("a", 1.0, "grid = [2, 3, 2]")))?;
    assert!(yard.shifts("b", 20)?[0].length() < 1e-5);
    assert_near(-yard.get("floor.force_y"), 1012.0 * G, 0.01);
    Ok(())
}

#[test]
fn a_round_arch_stands_only_if_it_is_as_thick_as_heyman_says() -> Result<()> {
    // The least is 0.107 of the radius (Heyman 1969).
    for (thickness, sinks) in [(0.125, -1.0..1.0), (0.08, 100.0..1e4)] {
        let (folder, mut text) = (tempfile::tempdir().unwrap(), format!("{FLOOR}friction = 0.8\n"));
        let (mesh, (sin, cos)) = (folder.path().join("stone.obj"), 6_f64.to_radians().sin_cos());
        let corner = |at: u8| {
            let [x, y, z] = [1, 2, 4].map(|bit| if at & bit == 0 { -1.0 } else { 1.0 });
            let radius = 1.0 + y * thickness / 2.0;
            format!("v {} {} {}\n", x * radius * sin, radius * cos, z / 4.0)
        };
        let faces = "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n";
        std::fs::write(&mesh, String::from_iter((0..8).map(corner)) + faces).unwrap();
        for stone in 0..15 {
            let keys = format!("friction = 0.8\nrotation = [0, 0, {}]", 12 * stone - 84);
            text += &format!("[rigid.{stone}]\nmesh = {mesh:?}\n{keys}\n");
        }
        let mut yard = Yard::new(&text)?;
        let height = |yard: &Yard| yard.get("7.potential_energy");
        let before = height(&yard);
        yard.run(60)?;
        let sink = 1e3 * (1.0 - height(&yard) / before);
        assert!(sinks.contains(&sink), "the keystone sinks {sink} mm");
    }
    Ok(())
}

#[test]
fn a_struck_wall_falls_with_no_gain_of_energy() -> Result<()> {
    let wall = "[rigid.a]\nshape = { box = [1, 0.5, 0.5] }\nwall = { columns = 4, rows = 10 }\n";
    let ball =
        "[rigid.b]\nshape = { sphere = 0.7 }\nposition = [0, 1.5, 2]\nvelocity = [0, 0, -15]";
    let mut yard = Yard::new(&format!("{FLOOR}{wall}{ball}"))?;
    let standing = yard.get("a.potential_energy");
    let (rise, left) = (yard.energy_rise(100)?, yard.get("a.potential_energy") / standing);
    assert!(rise < 1e-3 && left < 0.8, "{rise} {left}");
    Ok(())
}

#[test]
fn a_blow_from_the_side_does_not_lift_a_tower() -> Result<()> {
    let mut yard = Yard::of(Scene::built_in("tower", &[])?)?;
    let standing = yard.get("bricks.potential_energy");
    yard.run(53)?;
    assert!(yard.get("bricks.kinetic_energy") > 0.01 * standing);
    assert_near(yard.get("bricks.potential_energy"), standing, 0.003);
    Ok(())
}
