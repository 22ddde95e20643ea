//! WCSPH and PCISPH with few particles, against closed forms, experiments and brute force.

use passflow::glam::{DVec3, UVec2, Vec3, Vec3Swizzles, Vec4};
use passflow::liquid::{Fill, Region, Sampling, SphMethod, SphSettings};
use passflow::{Kernel, Result};

use crate::droplet::{self, Droplet, floating};
use crate::tank::{self, Tank, corner};
use crate::{assert_near, evaluate};

const METHODS: [&str; 2] = ["method = 'wcsph'", "method = 'pcisph'"];

/// Counts each particle's neighbours, and hashes them in any order.
const ROLL_CALL: &str = "#version 450
    #include <passflow/sph.glsl>
    writeonly buffer Rolls { uvec2 rolls[]; };
    uvec2 roll = uvec2(0);
    void meet(Neighbour other) {
        uint index = grid_points[other.place].index;
        roll += uvec2(1, index * index * 2654435761u + uint(dot(other.mirror + 1, vec3(1, 2, 4))));
    }
    void each_particle(uint index, uint place) { meet_neighbours(index, place); rolls[index] = roll; }";

/// The same by brute force, in a cube from -1 to 1.
fn roll_call(own: usize, points: &[Vec4], reach: f64) -> UVec2 {
    let mut roll = UVec2::ZERO;
    for (index, walls) in (0..points.len()).flat_map(|index| (0..27).map(move |it| (index, it))) {
        let sides = DVec3::from([1, 3, 9].map(|digit| f64::from(walls / digit % 3 - 1)));
        let mirror = 1.0 - 2.0 * sides.abs();
        let image = points[index].truncate().as_dvec3() * mirror + 2.0 * sides;
        if image.distance(points[own].truncate().as_dvec3()) < reach
            && (index, sides) != (own, DVec3::ZERO)
        {
            let name = ((index * index) as u32).wrapping_mul(2654435761);
            let hash = name.wrapping_add((mirror + 1.0).dot(DVec3::new(1.0, 2.0, 4.0)) as u32);
            roll = roll.wrapping_add(UVec2::new(1, hash));
        }
    }
    roll
}

#[test]
fn neighbours_are_those_of_brute_force_in_any_crowd_and_as_it_moves() -> Result<()> {
    let (whole, mut random) = (Region::new([-1.0; 3], [1.0; 3]), fastrand::Rng::with_seed(3));
    let liquid = floating(Fill::new(whole), 1.0, 0.25);
    let Droplet { gpu, sph, .. } = &mut Droplet::new(&liquid, &SphSettings::default(), 0.01)?;
    let (mut points, mut most) = (gpu.read(sph.liquid().positions())?, 0);
    let mut any = || Vec3::new(random.f32(), random.f32(), random.f32());
    // Scatter them, stir them within what the lists allow and then beyond it, and crowd a corner.
    for (kept, stir, bias) in [(0.0, 2.0, 1.0), (1.0, 0.025, 1.0), (1.0, 0.1, 1.0), (0.0, 2.0, 3.0)]
    {
        for point in &mut points {
            let moved = kept * point.truncate() + stir * (any().powf(bias) - 0.5);
            *point = moved.clamp(Vec3::NEG_ONE, Vec3::ONE).extend(point.w);
        }
        gpu.write(sph.liquid().positions(), &points)?;
        let rolls = evaluate(gpu, |g| {
            let (around, rolls) = (sph.begin(g), g.transient::<UVec2>("rolls", points.len()));
            around.over_particles(
                g.pass(&Kernel::glsl("roll call", ROLL_CALL)).write("rolls", rolls),
            );
            rolls
        })?;
        for (own, roll) in rolls.into_iter().enumerate() {
            assert_eq!(roll, roll_call(own, &points, 0.5), "particle {own}");
            most = most.max(roll.x);
        }
    }
    assert!(most > 500, "{most}");
    Ok(())
}

#[test]
fn a_column_rests_under_hydrostatic_pressure() -> Result<()> {
    for (method, allowed) in METHODS.into_iter().zip([0.01, 0.001]) {
        let rest = tank::resting_column(0.12, 0.04, 2.0, method)?;
        assert!(rest.compression < allowed && rest.pressure_error < 0.05, "{rest:?}");
        assert!(rest.drift < 0.004 && rest.speed < 0.03, "{rest:?}");
    }
    Ok(())
}

#[test]
fn a_dropped_block_gains_no_energy_and_stays_in_its_tank() -> Result<()> {
    for keys in
        [METHODS[0], METHODS[1], "method = 'pcisph'\nair_ghosts = true\nnegative_pressure = true"]
    {
        assert!(tank::dropped_block(0.05, 0.6, keys)? < 1.01, "{keys}");
    }
    Ok(())
}

#[test]
fn air_ghosts_keep_a_cube_from_rounding_off() -> Result<()> {
    let cube = |has_air| {
        droplet::cube(6, Sampling::Poisson, SphSettings::default().air_ghosts(has_air), 1)
    };
    let ([moved, density], [moved_without, _]) = (cube(true)?, cube(false)?);
    assert!(moved < 0.5 && moved_without > 2.0 * moved, "{moved} and {moved_without}");
    assert_near(density, 1.0, 0.02);
    Ok(())
}

/// So small a drop is 15% slow, and the long checks show that larger ones converge.
#[test]
fn a_drop_rings_at_rayleighs_period() -> Result<()> {
    assert_near(droplet::drop_period(4.5, SphSettings::default())?, 1.0, 0.2);
    Ok(())
}

#[test]
fn viscosity_stills_a_duct_at_the_rate_of_the_closed_form() -> Result<()> {
    assert_near(
        droplet::shear_decay(6, SphSettings::default().method(SphMethod::Wcsph))?,
        1.0,
        0.1,
    );
    Ok(())
}

#[test]
fn a_piston_lifts_the_water_that_it_displaces() -> Result<()> {
    let solids = "[collider.piston]\nshape = { box = [0.1, 0.7, 0.2] }\nposition = [-0.05, 0, 0]\n\
        keyframes = [{ time = 0.4, position = [0.05, 0, 0] }]\n\
        [collider.floor]\nshape = { plane = [0, 1, 0] }\nposition = [0, 0.04, 0]";
    let water = corner([0.3, 0.3, 0.08], [0.3, 0.14, 0.08], 0.02);
    let mut tank = Tank::new(solids, &format!("{water}damping = 8\n{}", METHODS[1]))?;
    tank.run(45)?;
    assert!(tank.positions()?.iter().all(|at| at.x > 0.1 && at.y > 0.04));
    assert_near(2.0 * (tank.centre()?.y - 0.04), 0.15, 0.05);
    assert_eq!(tank.get("escaped"), 0.0);
    Ok(())
}

#[test]
fn a_thin_cup_holds_what_is_poured_while_a_drain_takes_the_rest() -> Result<()> {
    let cup = "[collider.cup]\nshape = { cup = { radius = 0.1, height = 0.2, wall = 0.002 } }\nposition = [0.15, 0.15, 0.15]";
    let keys = "method = 'wcsph'\ndomain = { min = [0, 0, 0], max = [0.4, 0.4, 0.3] }\nparticle_spacing = 0.02\n\
        emitters = [{ position = [0.15, 0.2, 0.15], radius = 0.03, velocity = [0, -1, 0], stop = 0.2 },\n\
        { position = [0.35, 0.2, 0.15], radius = 0.03, velocity = [0, -1, 0], stop = 0.2 }]\n\
        drains = [{ min = [0, 0, 0], max = [0.4, 0.02, 0.3] }]";
    let mut tank = Tank::new(cup, keys)?;
    tank.world.program().check_hazards()?;
    tank.run(24)?;
    assert!(tank.get("drained") > 50.0 && tank.get("particles") == tank.get("drained"));
    assert!(tank.positions()?.iter().all(|at| at.y > 0.05 && (at.xz() - 0.15).length() < 0.1));
    Ok(())
}

#[test]
fn each_particle_that_is_poured_and_drained_falls_freely() -> Result<()> {
    // Half of the ball's ghosts are outside the domain, and take no part.
    let ball = "fps = 240\n[collider.ball]\nshape.sphere = 0.05\nposition = [0, 0.2, 0]";
    let mut tank = Tank::new(
        ball,
        "method = 'pcisph'\nparticle_spacing = 0.01\ndomain = { min = [0, 0, 0], max = [0.3, 0.4, 0.3] }\n\
         emitters = [{ position = [0.2, 0.3, 0.2], velocity = [0, -0.1, 0], radius = 0.005 }]\n\
         drains = [{ min = [0, 0, 0], max = [1, 0.2, 1] }]",
    )?;
    for _ in 0..150 {
        tank.run(1)?;
        let (mass, speed) = (1e3 * tank.get("volume"), 0.1);
        let poured = mass * (tank::G * 0.3 + speed * speed / 2.0);
        assert!((tank.get("energy") - poured).abs() <= 0.02 * poured);
        assert!(tank.positions()?.len() <= 2);
    }
    assert!(tank.get("drained") >= 4.0);
    Ok(())
}

#[test]
fn a_stream_that_backs_up_into_its_emitter_does_not_burst() -> Result<()> {
    let [_, speed] = crate::syrup::stream_on_ball("method = 'wcsph'")?;
    assert!(speed < 1.1, "{speed}");
    Ok(())
}

#[test]
fn a_spring_under_water_adds_little_more_than_its_own_energy() -> Result<()> {
    let spring =
        "emitters = [{ position = [0.1, 0.03, 0.075], radius = 0.04, velocity = [0, 1, 0] }]";
    let pool = corner([0.2, 0.4, 0.15], [0.2, 0.15, 0.15], 0.025);
    let mut tank = Tank::new("", &format!("{pool}{spring}\n{}", METHODS[1]))?;
    for _ in 0..8 {
        tank.run(1)?;
        assert!(tank.mean_speed() < 0.8 && tank.get("escaped") == 0.0, "{}", tank.mean_speed());
        assert!(tank.get("largest_density_error") < 1.0 && tank.get("capped_steps") == 0.0);
    }
    Ok(())
}

#[test]
fn particles_that_a_press_leaves_no_room_are_counted_and_stay_in_the_domain() -> Result<()> {
    let press = "[collider.press]\nshape = { plane = [0, -1, 0] }\nposition = [0, 0.05, 0]\n\
        keyframes = [{ time = 0.1, position = [0, -0.02, 0] }]";
    let mut tank =
        Tank::new(press, &format!("{}{}", corner([0.1; 3], [0.04; 3], 0.02), METHODS[0]))?;
    tank.run(8)?;
    assert!(tank.get("escaped") >= 8.0);
    assert!(tank.positions()?.iter().all(|at| at.min_element() > 0.0 && at.max_element() < 0.1));
    Ok(())
}

#[test]
fn what_cannot_be_stable_is_refused_and_idle_keys_are_noted() -> Result<()> {
    let with = |keys| {
        Tank::new("", &format!("{}{}\n{keys}", corner([0.2; 3], [0.1; 3], 0.02), METHODS[0]))
    };
    for (keys, expected) in [
        ("max_substeps = 4", "SPH needs 17 substeps in a frame to be stable, and may take 4"),
        ("reference_speed = 1e9", "and may take 100000"),
        ("compression = 0", "`compression` must be from"),
        ("xsph = 2", "`xsph` must be from 0 to 1"),
    ] {
        let message = with(keys).err().expect(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    assert!(with("cfl = 1")?.world.notes()[0].contains("`cfl` does nothing to SPH"));
    Ok(())
}

#[test]
fn two_runs_give_the_same_particles() -> Result<()> {
    let keys =
        format!("{}{}\nair_ghosts = true", corner([0.5, 0.4, 0.2], [0.2; 3], 0.025), METHODS[1]);
    let run = || -> Result<_> {
        let mut tank = Tank::new("", &format!("{keys}\nvelocity = [1, 0, 0]"))?;
        tank.run(3)?;
        tank.positions()
    };
    assert!(run()? == run()?);
    Ok(())
}
