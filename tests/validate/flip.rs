//! FLIP and APIC at full size, against experiments and theory.

use passflow::Result;

use crate::reference_rows;
use crate::tank::{self, G, Tank, corner};

const METHODS: [&str; 2] = ["method = 'flip'", "method = 'apic'"];

#[test]
#[ignore = "long"]
fn a_dam_break_settles_to_its_depth_at_any_cell_size() -> Result<()> {
    for method in METHODS {
        for cell in [0.015, 0.02, 0.03] {
            let keys = format!("{method}\ncell_size = {cell}");
            let depth = tank::settled_depth([0.6, 0.6, 0.3], [0.24, 0.36, 0.3], 0.01, 8, &keys)?;
            println!("{method}, cells of {cell} m: {depth:.4} of the true depth");
            assert!((depth - 1.0).abs() < 0.03);
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_hundred_and_fifty_thousand_particles_settle_on_two_grids() -> Result<()> {
    for (cells, is_on) in [(50, true), (50, false), (100, true), (100, false)] {
        let keys = format!("cell_size = {}\nconserve_volume = {is_on}", 1.0 / f64::from(cells));
        let depth = tank::settled_depth([1.0; 3], [0.3, 0.5, 1.0], 0.01, 6, &keys)?;
        println!("{cells}³, correction {is_on}: {depth:.3} of the true depth");
        assert!(!is_on || (depth - 1.0).abs() < 0.03);
    }
    Ok(())
}

/// The least and the greatest error of the front, over all the measurements up to T = 3.
pub fn front_errors(across: usize, keys: &str) -> Result<[f64; 2]> {
    let rows = reference_rows("dambreak_martin_moyce_1952.csv");
    let points = rows.iter().map(|row| [1, 2].map(|at| row[at].parse::<f64>().unwrap()));
    let (times, measured): (Vec<_>, Vec<_>) =
        points.filter(|it| it[0] <= 3.0).map(|[t, z]| (t, z)).unzip();
    let fronts = tank::dam_break_fronts(across, 6.0, &times, keys)?;
    let errors = fronts.iter().zip(measured).map(|(front, measured)| front / measured - 1.0);
    Ok([f64::min, f64::max].map(|pick| errors.clone().reduce(pick).unwrap()))
}

#[test]
#[ignore = "long"]
fn the_front_follows_martin_and_moyce() -> Result<()> {
    for method in METHODS {
        for across in [12, 20, 40, 80] {
            let errors = front_errors(across, method)?;
            println!(
                "{method}, {across} particles across: the front is off by {:.1?}%",
                errors.map(|it| 100.0 * it)
            );
            assert!(errors.iter().all(|error| error.abs() < 0.1));
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn water_reaches_kleefsmans_gauges_in_time() -> Result<()> {
    const WET: f64 = 0.01;
    let rows = reference_rows("dambreak_kleefsman_spheric2.csv");
    let measured = [11, 10].map(|column| {
        let wet = rows.iter().find(|row| row[column].parse::<f64>().unwrap() > WET);
        wet.unwrap()[0].parse::<f64>().unwrap()
    });
    for method in METHODS {
        let mut tank = Tank::new(
            "fps = 200\n[collider.box]\nshape = { box = [0.161, 0.161, 0.403] }\nposition = [0.744, 0.0805, 0.5]",
            &format!(
                "{method}\ndomain = {{ min = [0, 0, 0], max = [3.22, 1, 1] }}\nparticle_spacing = 0.015\nsurface = true\n\
                 fill = [{{ min = [1.992, 0, 0], max = [3.22, 0.55, 1] }}]\n\
                 height_probes = {{ near = [1.488, 0.5], far = [0.992, 0.5] }}\n\
                 pressure_probes = {{ low = [0.8245, 0.021, 0.526] }}"
            ),
        )?;
        let (mut arrivals, mut peak) = ([f64::NAN; 2], (0.0, 0.0));
        for _ in 0..120 {
            tank.run(1)?;
            for (arrival, gauge) in arrivals.iter_mut().zip(["height_near", "height_far"]) {
                if tank.get(gauge) > WET {
                    *arrival = arrival.min(tank.world.time());
                }
            }
            if tank.get("pressure_low") > peak.0 {
                peak = (tank.get("pressure_low"), tank.world.time());
            }
        }
        println!(
            "{method}: water arrives at {arrivals:?} s, against {measured:?}; P1 peaks at {peak:.3?}"
        );
        tank.picture("kleefsman")?;
        assert!(arrivals.iter().zip(measured).all(|(at, measured)| (at - measured).abs() < 0.06));
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn still_water_stays_still() -> Result<()> {
    let ball = "[collider.ball]\nshape = { sphere = 0.1 }\nposition = [0.25, 0.45, 0.15]";
    for (name, rest, keys) in [
        ("flip", "", ""),
        ("apic", "", METHODS[1]),
        ("odd cells", "", "cell_size = 0.0173"),
        ("around a ball", ball, ""),
    ] {
        let probes = "pressure_probes = { floor = [0.2, 0, 0.1], middle = [0.1, 0.25, 0.1] }";
        let mut tank = Tank::new(
            rest,
            &format!("{}{probes}\n{keys}", corner([0.51, 0.7, 0.3], [0.51, 0.5, 0.3], 0.01)),
        )?;
        tank.run(300)?;
        let shares = [("pressure_floor", 0.5), ("pressure_middle", 0.25)]
            .map(|(it, depth)| tank.get(it) / (1e3 * G * depth));
        let mean_speed = tank.mean_speed();
        println!(
            "{name}: speeds of {mean_speed:.1e} m/s and at most {:.1e}; {shares:.4?} of the pressure",
            tank.get("top_speed")
        );
        assert!(mean_speed < 2e-3 && shares.iter().all(|share| (share - 1.0).abs() < 0.02));
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn water_sloshes_at_its_natural_period() -> Result<()> {
    for method in METHODS {
        let period = tank::sloshing_period(0.01, 5, method)?;
        println!("{method}: {period:.4} of the period");
        assert!((period - 1.0).abs() < 0.03);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn the_pressure_takes_few_iterations_on_any_grid() -> Result<()> {
    for cells in [32, 64, 128] {
        let most = tank::pressure_iterations(cells, cells / 4)?;
        println!("{cells}³: at most {most} iterations");
        assert!(most <= 15.0);
    }
    Ok(())
}
