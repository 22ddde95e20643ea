//! Rigid stacks at full size, for 10 s at 60 Hz with the default settings.

use passflow::Result;
use passflow::glam::Vec3Swizzles;
use passflow::scene::Scene;

use crate::pallet::{self, Pallet};
use crate::real_file;
use crate::yard::{self, FLOOR, Yard, cubes};

const FRAMES: usize = 600;

#[test]
#[ignore = "long"]
fn tall_heavy_and_wide_stacks_stand() -> Result<()> {
    for seed in 0..3 {
        let placed = |keys| format!("{keys}\njitter = 0.01\nseed = {seed}");
        let under = cubes("under", 1.0, "position = [0, 0.5, 0]");
        for (name, stack, limit) in [
            ("column of 100", cubes("top", 1.0, &placed("grid = [1, 100, 1]")), 5.0),
            (
                "1000 kg on 1 kg",
                under + &cubes("top", 1000.0, &placed("position = [0, 1.5, 0]")),
                1.0,
            ),
            (
                "pyramid of 210",
                cubes("top", 1.0, &placed("pyramid = { rows = 20 }\ngap = 0.03")),
                2.0,
            ),
        ] {
            let [on, off] = [true, false].map(|is_on| {
                Yard::new(&format!("{FLOOR}{stack}shock_propagation = {is_on}"))?
                    .drift_and_sink("top", FRAMES)
            });
            let ((drift, sink), off) = (on?, off?);
            println!("{name}: drift {drift:.4} mm, sink {sink:.4} mm; off: {off:.1?}");
            assert!(drift < limit && sink.abs() < limit);
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_wall_and_a_tower_stand_until_a_ball_hits_them() -> Result<()> {
    let tower = "tower = { around = 16, rows = 40 }\nfriction = 0.25\nrestitution = 0.15";
    for (name, layout) in [("wall", "wall = { columns = 10, rows = 20 }"), ("tower", tower)] {
        let bricks =
            format!("{FLOOR}[rigid.bricks]\nshape = {{ box = [1, 0.5, 0.5] }}\n{layout}\n");
        let moved = Yard::new(&bricks)?
            .shifts("bricks", FRAMES)?
            .iter()
            .map(|it| 1e3 * it.length())
            .fold(0.0, f32::max);
        // It rakes the tower's side. Over the holes of a square hit, the tower may arch or fall.
        let ball = "[rigid.ball]\nshape = { sphere = 1.2 }\ndensity = 2000\nposition = [1.5, 3, 12]\nvelocity = [0, 2, -20]";
        let mut yard = Yard::new(&format!("{bricks}{ball}"))?;
        let standing = yard.get("bricks.potential_energy");
        let rise = yard.energy_rise(FRAMES)?;
        let [left, moving] =
            ["potential", "kinetic"].map(|it| yard.get(&format!("bricks.{it}_energy")) / standing);
        println!(
            "{name}: moves {moved:.3} mm; struck, energy rises {rise:.1e}, {left:.2} of its height is left, {moving:.0e} moves"
        );
        yard.picture(name)?;
        assert!(moved < 1.0 && rise < 1e-3 && left < 0.5 && moving < 1e-3);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_silo_holds_five_thousand_balls() -> Result<()> {
    let mut yard = Yard::of(Scene::built_in("silo", &[])?)?;
    let (first, mut rise) = (yard.get("balls.energy"), 0.0_f64);
    // The columns buckle as they land, and a ball may go over the rim. No centre is ever inside the wall or the base.
    for _ in 0..FRAMES / 2 {
        let before = yard.get("balls.energy");
        yard.run(2)?;
        rise = rise.max(yard.get("balls.energy") / before - 1.0);
        for at in yard.poses("balls")?.iter().map(|it| it.position) {
            let radius = at.xz().length();
            assert!(radius < 2.05 && at.y > 0.15 || radius > 2.2 || at.y > 4.98, "{at}");
        }
    }
    let (poses, overlap) = (yard.poses("balls")?, yard.get("balls.overlap"));
    let moving = yard.get("balls.kinetic_energy") / first;
    println!(
        "{} balls: energy rises {rise:.1e}, {moving:.1e} still moves, overlap {:.2} mm",
        poses.len(),
        1e3 * overlap
    );
    yard.picture("silo")?;
    assert!(
        poses.iter().filter(|it| it.position.xz().length() < 1.96 && it.position.y > 0.24).count()
            > 5030
    );
    assert!(poses.len() >= 5000 && rise < 1e-2 && moving < 1e-4 && overlap < 0.01);
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_deep_heap_stops() -> Result<()> {
    let wall = |(index, [x, z]): (usize, [f32; 2])| {
        format!(
            "[collider.{index}]\nshape.plane = [{x}, 0, {z}]\nposition = [{}, 0, {}]\n",
            -0.3 * x,
            -0.3 * z
        )
    };
    let walls = String::from_iter(
        [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].into_iter().enumerate().map(wall),
    );
    let balls = "[rigid.a]\nshape.sphere = 0.05\ngrid = [4, 40, 4]\ngap = 0.03\njitter = 0.014";
    for (seed, rolling) in (0..8).flat_map(|seed| [(seed, 0.0), (seed, 0.002)]) {
        let keys = format!("seed = {seed}\nrolling_friction = {rolling}");
        let mut yard = Yard::new(&format!("{FLOOR}{walls}{balls}\n{keys}"))?;
        yard.run(420)?;
        let before = yard.poses("a")?;
        yard.run(120)?;
        let (mut sink, mut rollers) = (0.0_f32, 0);
        for (now, then) in yard.poses("a")?.iter().zip(before) {
            let shift = 1e3 * (now.position - then.position);
            sink = sink.max(shift.y.abs());
            if shift.length() > 0.1 {
                // With no rolling friction, nothing stops a loose ball that rolls in a pocket.
                let turn = (now.rotation * then.rotation.inverse()).to_scaled_axis().length();
                assert!(rolling == 0.0 && 50.0 * turn > 0.9 * shift.length(), "{keys}: {shift}");
                rollers += 1;
            }
        }
        let overlap = 1e3 * yard.get("a.overlap");
        println!(
            "640 balls with a rolling friction of {rolling}, from 7 s to 9 s: none sinks over {sink:.4} mm, {rollers} roll, and they overlap {overlap:.2} mm"
        );
        assert!(sink < 0.02 && rollers <= 4 && overlap < 2.0, "{keys}");
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn what_should_topple_topples_and_a_rider_stays() -> Result<()> {
    for loads in [
        [(1, 1.0), (1, 2.0)],
        [(1, 1.0), (1, 100.0)],
        [(1, 500.0), (1, 1000.0)],
        [(1, 1.0), (5, 1.0)],
        [(2, 100.0), (6, 100.0)],
    ] {
        let ratios = yard::see_saw(loads, "", 12)?;
        // A tall load hinges, and the plank then turns faster than under a rigid one.
        let most =
            yard::see_saw(loads, "shock_propagation = 0\nsubsteps = 40\niterations = 100", 12)?[11];
        println!(
            "see-saw with {loads:?}: {:.3} of the closed form at 0.2 s, and {most:.3} in small steps",
            ratios[11]
        );
        assert!((ratios[11] / most - 1.0).abs() < 0.01);
    }
    // These do not hinge, and are too tall for small steps to converge.
    let ratios = yard::see_saw([(19, 10.0), (20, 10.0)], "", 12)?;
    println!("see-saw with 19 and 20 boxes: {ratios:.3?} of the closed form");
    // They gain only 0.6% of gravity's acceleration, and the sweeps may leave 0.1%.
    assert!(ratios.iter().all(|it| (it - 1.0).abs() < 0.1));
    for (count, step) in [
        (6, 0.16),
        (6, 0.18),
        (10, 0.095),
        (10, 0.11),
        (20, 0.048),
        (20, 0.055),
        (30, 0.032),
        (30, 0.04),
    ] {
        let (beyond, (_, sink)) = (
            step * count as f32 / 2.0 - 0.5,
            yard::leaning(count, step)?.drift_and_sink("a", FRAMES)?,
        );
        println!("{count} boxes, centred {beyond:+.3} m past the edge: the top sinks {sink:.2} mm");
        assert!(if beyond > 0.0 { sink > 1000.0 } else { sink < 1.0 });
    }
    for (rows, degrees) in [(12, -0.5), (12, 0.5), (30, -0.5), (30, 0.5)] {
        let mut wall = yard::tilted_wall(6, rows, degrees)?;
        let standing = wall.poses("a")?.last().map_or(0.0, |it| it.position.y);
        let rise = wall.energy_rise(360)?;
        let share = wall.poses("a")?.last().map_or(0.0, |it| it.position.y) / standing;
        println!(
            "{rows} rows, {degrees:+}° from tipping: the top keeps {share:.4} of its height, and energy rises {rise:.1e}"
        );
        assert!(rise < 1e-2 && if degrees > 0.0 { share < 0.3 } else { share > 0.9999 });
    }
    for layout in ["grid = [1, 10, 1]", "pyramid = { rows = 8 }"] {
        let slip = yard::ride(layout, FRAMES)?;
        println!("{layout} on a platform slips {slip:.3} mm");
        assert!(slip < 1.0);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn random_loads_on_moving_planks_have_their_true_motion_at_once() -> Result<()> {
    for (kind, has_wall) in [("columns", false), ("a wall and columns", true)] {
        let pallet = |seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let [speed, edge] =
                if random.bool() { [1.0, 9.0] } else { [0.0, 2.0 * random.f64() - 1.0] };
            let mut block = || {
                [100_f64.powf(random.f64()), [0.05, 0.2, 0.5, 0.5, 1.0][random.usize(..5)], speed]
            };
            let [[mass, friction, _], ground, first, second] = [(); 4].map(|()| block());
            let (rows, lean) = ([(); 2].map(|()| random.u8(1..=8)), 0.05 * random.f64());
            let pallet = Pallet::new(mass, speed, edge, [ground[1], friction])
                .column(-3.0, rows[0], lean, first);
            if has_wall {
                pallet.wall(2.5, rows[1], second)
            } else {
                pallet.column(3.0, rows[1], 0.0, second)
            }
        };
        let errors = pallet::errors(&Vec::from_iter((0..100).map(pallet)))?;
        let mut errors = Vec::from_iter(errors.into_iter().zip(0..));
        errors.sort_by(|a, b| a.0.total_cmp(&b.0));
        println!(
            "100 planks under {kind}: errors of {:.4} in the median, {:.4} in the 90th, and at most, with their seeds, {:.3?}",
            errors[50].0,
            errors[89].0,
            &errors[95..]
        );
        assert!(errors[89].0 < 0.05);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn friction_and_bounces_follow_their_closed_forms() -> Result<()> {
    for friction in [0.2, 0.5, 0.9] {
        let (held, sliding) =
            (yard::slide(friction, -1.0, FRAMES)?.0, yard::slide(friction, 1.0, FRAMES)?.1);
        println!(
            "friction {friction}: slips {held:.1e} m under its angle, and has {sliding:.4} of Coulomb's acceleration over it"
        );
        assert!(held < 1e-4 && (sliding - 1.0).abs() < 0.02);
    }
    for (restitution, height) in [(0.3, 0.2), (0.5, 1.0), (0.9, 1.37), (1.0, 5.0)] {
        let ratio = yard::bounce("{ sphere = 0.1 }", restitution, height)?;
        println!("a bounce of {restitution} from {height} m reaches {ratio:.3} of its height");
        assert!((ratio - 1.0).abs() < 0.05);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn real_hulls_come_to_rest_on_a_real_mesh() -> Result<()> {
    let mut text = format!("{FLOOR}[collider.cow]\nmesh = {:?}\nfit = 3\n", real_file("spot.obj"));
    for (level, file) in
        ["spot.obj", "bunny_closed_10k.obj", "torus_solid_header.stl"].into_iter().enumerate()
    {
        let keys = format!(
            "fit = 0.5\ngrid = [3, 2, 3]\ngap = 0.2\njitter = 0.05\nposition = [0, {}, 0]",
            2 + 2 * level
        );
        text += &format!("[rigid.hull{level}]\nmesh = {:?}\n{keys}\n", real_file(file));
    }
    let mut yard = Yard::new(&text)?;
    let (first, rise) = (yard.total("energy"), yard.energy_rise(FRAMES)?);
    let (moving, overlap) = (yard.total("kinetic_energy") / first, yard.total("overlap"));
    println!(
        "54 hulls: energy rises {rise:.1e}, {moving:.1e} still moves, overlap {:.3} mm",
        1e3 * overlap
    );
    yard.picture("hulls")?;
    assert!(rise < 1e-3 && moving < 1e-2 && overlap < 1e-3);
    Ok(())
}
