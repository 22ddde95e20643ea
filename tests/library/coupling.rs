//! Solvers that push each other both ways, in small scenes.

use passflow::Result;
use passflow::collision::CollisionSettings;
use passflow::scene::{Scene, World};

use crate::assert_near;
use crate::clash::FLOOR;
use crate::devices;
use crate::encounter::{CLOTH, Encounter, FLIP, Kind, PCISPH, SOFT, XPBD_CLOTH};
use crate::pond::{self, Pond, Pool, gallows};
use crate::tank::corner;

const POOL: Pool = Pool { water: [0.36, 0.12, 0.28], spacing: 0.015, block: [0.22, 0.1, 0.16] };

#[test]
fn a_box_floats_at_its_draught() -> Result<()> {
    for (method, density, frames) in
        [("flip", 250.0, 90), ("flip", 750.0, 90), ("pcisph", 500.0, 60)]
    {
        let spacing = if method == "flip" { POOL.spacing } else { 0.02 };
        let error = Pool { spacing, ..POOL }.draught_error(method, density, frames)?;
        assert!(error.abs() < 0.05, "{method} {density}: {error}");
    }
    Ok(())
}

#[test]
fn a_box_three_cells_across_floats_at_its_draught_and_a_sunk_one_reaches_the_floor() -> Result<()> {
    let pool = Pool { water: [0.36, 0.16, 0.36], spacing: 0.02, block: [0.12, 0.08, 0.12] };
    let error = pool.draught_error("flip", 800.0, 90)?;
    assert!(error.abs() < 0.05, "{error}");
    let mut sunk = Pool { water: [0.24, 0.1, 0.24], ..pool }.with_block("pcisph", 4000.0, 0.04)?;
    sunk.run(40)?;
    assert!(sunk.centre("block")?.y < 0.0405, "{}", sunk.centre("block")?);
    Ok(())
}

#[test]
fn a_still_pool_with_a_body_over_it_stays_still_in_its_tank() -> Result<()> {
    let water = corner([0.6, 1.0, 0.6], [0.6, 0.2, 0.6], 0.04);
    let mut pond = Pond::new(&format!(
        "[rigid.stone]\nshape.sphere = 0.05\nposition = [0.3, 0.9, 0.3]\n[liquid.water]\n{water}"
    ))?;
    let start = pond.get("water.energy");
    pond.run(3)?;
    assert_near(pond.get("water.energy"), start, 1e-4);
    Ok(())
}

#[test]
fn a_light_box_leaves_the_floor_and_a_heavy_one_stays() -> Result<()> {
    let pool = Pool { water: [0.36, 0.16, 0.28], spacing: 0.02, block: [0.16, 0.08, 0.12] };
    for method in ["flip", "pcisph"] {
        let mut light = pool.with_block(method, 400.0, 0.0)?;
        light.run(40)?;
        assert!(light.centre("block")?.y > 0.1, "{method}");
    }
    let mut heavy = Pool { spacing: 0.01, ..pool }.with_block("flip", 2000.0, 0.0)?;
    heavy.run(10)?;
    assert_near(heavy.centre("block")?.y, 0.04, 0.01);
    assert_near(heavy.get("block.load_y"), 9810.0 * 0.16 * 0.08 * 0.12, 0.1);
    Ok(())
}

#[test]
fn a_tank_holds_what_starts_in_it_unless_told_not_to() -> Result<()> {
    let height = |keys: &str, x: f32| -> Result<f64> {
        let tank = corner([0.2; 3], [0.2, 0.08, 0.2], 0.02);
        let stone = format!("shape.sphere = 0.04\ndensity = 3000\nposition = [0.1, {x}, 0.1]");
        let mut pond = Pond::new(&format!("[rigid.stone]\n{stone}\n[liquid.water]\n{tank}{keys}"))?;
        pond.run(30)?;
        Ok(pond.centre("stone")?.y)
    };
    assert_near(height("", 0.25)?, 0.04, 0.05);
    assert!(height("holds_solids = false", 0.25)? < -0.1 && height("", 0.03)? < -0.1);
    Ok(())
}

#[test]
fn a_hammocks_pins_carry_the_ball() -> Result<()> {
    assert_near(pond::hammock_load(9, 100, "")?, 1.0, 0.02);
    Ok(())
}

#[test]
fn a_cloth_bowl_holds_water() -> Result<()> {
    let [leak, depth] = pond::bowl_leak(9, 0.016, 50, ["", ""])?;
    assert!(leak < 0.01 && depth > 0.05, "{leak} {depth}");
    Ok(())
}

#[test]
fn a_tied_body_loads_its_holder_with_its_weight() -> Result<()> {
    assert_near(
        pond::hanging_load("soft_body", 60, "resolution = 5\nyoung_modulus = 5e4")?,
        1.0,
        0.02,
    );
    Ok(())
}

#[test]
fn a_tie_drags_both_its_ends() -> Result<()> {
    ["newton", "xpbd"].into_iter().try_for_each(tug_and_barge)
}

fn tug_and_barge(method: &str) -> Result<()> {
    let block = format!("shape.box = [0.1, 0.1, 0.1]\nresolution = 3\nmethod = '{method}'");
    let mut pond = Pond::new(&format!(
        "gravity = [0, 0, 0]\n[soft_body.tug]\n{block}\nvelocity = [1, 0, 0]\n\
         [soft_body.barge]\n{block}\nposition = [-0.12, 0, 0]\n\
         attach = [{{ to = 'tug', min = [-0.08, -1, -1], max = [1, 1, 1] }}]"
    ))?;
    pond.run(12)?;
    for (name, start) in [("tug", 0.0), ("barge", -0.12)] {
        let points = pond.positions(name)?;
        let centre = points.iter().map(|at| at.x).sum::<f32>() / points.len() as f32;
        assert_near(centre - start, 0.1, 0.03);
    }
    Ok(())
}

#[test]
fn each_coupling_keeps_momentum_and_has_its_barriers() -> Result<()> {
    let pairs = [
        [Kind::Rigid, SOFT],
        [Kind::Rigid, XPBD_CLOTH],
        [FLIP, Kind::Rigid],
        [FLIP, SOFT],
        [PCISPH, Kind::Rigid],
        [PCISPH, CLOTH],
    ];
    for pair in pairs {
        let mut encounter = Encounter::new(pair, 4, CollisionSettings::default())?;
        encounter.program.check_hazards()?;
        let books = encounter.run(9)?;
        assert!(
            books.handed_on > 0.05 && books.error < 0.01 && books.energy < 1.1,
            "{pair:?}: {books:?}"
        );
    }
    Ok(())
}

#[test]
fn passes_of_different_solvers_share_batches() -> Result<()> {
    let block = "shape.box = [0.1, 0.1, 0.1]\nresolution = 3";
    let pond = Pond::new(&format!(
        "[rigid.stone]\n{block}\n[soft_body.jelly]\n{block}\nposition = [0, 0.2, 0]\n\
         [cloth.rag]\nshape.sheet = [0.2, 0.2]\nresolution = 4\nposition = [0, 0.4, 0]"
    ))?;
    let listing = pond.world.program().to_text();
    let has = |batch: &str, scope: &str| batch.contains(&format!("{scope}/"));
    let batches: Vec<_> =
        listing.split("  batch\n").filter_map(|it| it.split("barrier").next()).collect();
    for [first, second] in [["jelly", "rag"], ["jelly", "rigid"]] {
        assert!(batches.iter().any(|it| has(it, first) && has(it, second)), "{first}, {second}");
    }
    Ok(())
}

#[test]
fn lists_that_overflow_change_no_bit() -> Result<()> {
    let settings = CollisionSettings::default();
    let mut roomy = Encounter::new([Kind::Rigid, CLOTH], 4, settings.clone())?;
    let mut cramped = Encounter::new([Kind::Rigid, CLOTH], 4, settings.capacity(2))?;
    roomy.run(6)?;
    assert!(cramped.run(6)?.error < 0.01 && cramped.growths > 0 && roomy.growths == 0);
    assert_eq!(roomy.motions()?, cramped.motions()?);
    Ok(())
}

#[test]
fn what_cannot_be_coupled_is_refused_by_name() -> Result<()> {
    let (mut gpu, tank) = (devices::open()?, corner([0.2; 3], [0.1; 3], 0.02));
    let tied = gallows("soft_body", "resolution = 3");
    for (text, wanted) in [
        (
            format!("[liquid.oil]\n{tank}[liquid.water]\n{tank}method = 'pcisph'"),
            "`oil` and `water` could meet: liquids that meet must be alike in `method`",
        ),
        (tied.replace("to = 'beam'", "to = 'bean'"), "did you mean `beam`"),
        (tied.replace("to = 'beam'", "to = 'load'"), "itself"),
        (tied.replace("to = 'beam'", "to = 'left'"), "`left`"),
        (
            tied.replace("to = 'beam'", "to = 'water'") + &format!("[liquid.water]\n{tank}"),
            "`water`",
        ),
        (tied.replace("0.999", "1.5"), "no vertex"),
        (tied.replace("min = [-1, 0.999, -1], max = [1, 2, 1]", "vertices = [999]"), "999"),
        (format!("{FLOOR}[rigid.a]\nshape.sphere = 1\nattach = []"), "attach"),
    ] {
        let error = Scene::parse(&text, &[]).and_then(|scene| World::new(&mut gpu, &scene)).err();
        let message = error.expect(wanted).to_string();
        assert!(message.contains(wanted), "{message}");
    }
    Ok(())
}
