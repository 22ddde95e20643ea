//! WCSPH and PCISPH at full size, against experiments and theory.

use passflow::Result;
use passflow::liquid::{Sampling, SphMethod, SphSettings};

use crate::flip::front_errors;
use crate::{droplet, tank};

const METHODS: [&str; 2] = ["method = 'wcsph'", "method = 'pcisph'"];

fn both() -> [SphSettings; 2] {
    [SphMethod::Wcsph, SphMethod::Pcisph].map(|method| SphSettings::default().method(method))
}

#[test]
#[ignore = "long"]
fn a_column_of_eight_thousand_particles_rests() -> Result<()> {
    for (method, allowed) in METHODS.into_iter().zip([0.01, 0.001]) {
        let rest = tank::resting_column(0.4, 0.02, 5.0, method)?;
        println!("{method}: {rest:.5?}");
        assert!(rest.compression < allowed && rest.pressure_error < 0.05);
        assert!(rest.drift < 0.004 && rest.speed < 0.01);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn the_front_follows_martin_and_moyce_in_any_tank() -> Result<()> {
    for method in METHODS {
        for across in [12, 20, 40] {
            let errors = front_errors(across, method)?;
            println!(
                "{method}, {across} particles across: the front is off by {:.1?}%",
                errors.map(|it| 100.0 * it)
            );
            assert!(errors.iter().all(|error| error.abs() < 0.1));
        }
        let front = |length| tank::dam_break_fronts(12, length, &[2.9], method).map(|it| it[0]);
        let ratio = front(20.0)? / front(4.5)?;
        println!("{method}: {ratio:.5} times as far in a tank of 20 widths as in one of 4.5");
        assert!((ratio - 1.0).abs() < 0.005);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_weightless_cube_keeps_its_corners_with_air_ghosts() -> Result<()> {
    for settings in both() {
        for (sampling, has_air) in [Sampling::Lattice, Sampling::Poisson]
            .into_iter()
            .flat_map(|it| [(it, true), (it, false)])
        {
            let [moved, density] =
                droplet::cube(16, sampling, settings.clone().air_ghosts(has_air), 2)?;
            println!(
                "{:?}, {sampling:?}, air {has_air}: a corner moves {moved:.2} spacings; the surface has {density:.4} of the density",
                settings.method
            );
            assert!((moved < 1.0) == has_air && (density - 1.0).abs() < 0.02);
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_dropped_block_gains_no_energy() -> Result<()> {
    for method in METHODS {
        let ghostly = format!("{method}\nair_ghosts = true\nnegative_pressure = true");
        for (spacing, keys) in [(0.04, method), (0.02, method), (0.01, method), (0.02, &ghostly)] {
            let most = tank::dropped_block(spacing, 1.5, keys)?;
            println!("{keys:?}, {spacing} m: at most {most:.4} of its energy");
            assert!(most < 1.01);
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn surface_tension_and_viscosity_have_their_true_strength() -> Result<()> {
    for settings in both() {
        let periods =
            [6.0, 10.0].map(|radius| droplet::drop_period(radius, settings.clone()).unwrap());
        let decay = droplet::shear_decay(12, settings.clone())?;
        println!(
            "{:?}: {periods:.3?} of Rayleigh's period, and {decay:.3} of the decay",
            settings.method
        );
        assert!(
            (periods[1] - 1.0).abs() < 0.7 * (periods[0] - 1.0).abs().min(0.12)
                && (decay - 1.0).abs() < 0.05
        );
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_stream_clings_to_a_ball_with_air_ghosts() -> Result<()> {
    for method in ["pcisph", "wcsph"] {
        let ghosts = "air_ghosts = true\nnegative_pressure = true";
        let [plain, _] = crate::syrup::stream_on_ball(&format!("method = '{method}'"))?;
        let [radius, speed] =
            crate::syrup::stream_on_ball(&format!("method = '{method}'\n{ghosts}"))?;
        println!(
            "{method}: under a ball of 18 mm it is {:.0} mm from the axis, or {:.0} mm with no ghosts; {speed:.2} of a fall's speed",
            1e3 * radius,
            1e3 * plain
        );
        assert!(radius < 0.6 * plain);
    }
    Ok(())
}
