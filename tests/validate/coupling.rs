//! Coupled solvers against Archimedes, statics and the conservation of momentum.

use passflow::Result;
use passflow::cloth::{ClothMethod, Integrator};
use passflow::collision::CollisionSettings;
use passflow::liquid::{FlipMethod, SphMethod};
use passflow::soft_body::SoftBodyMethod;

use crate::encounter::{CLOTH, Encounter, FLIP, Kind, PCISPH, SOFT, XPBD_CLOTH};
use crate::pond::{self, Pool};

const POOL: Pool = Pool { water: [0.45, 0.15, 0.35], spacing: 0.0125, block: [0.24, 0.08, 0.2] };

#[test]
#[ignore = "long"]
fn boxes_float_at_their_draught_or_sink() -> Result<()> {
    for method in ["flip", "apic", "pcisph", "wcsph"] {
        for density in [250.0, 500.0, 750.0] {
            let error = POOL.draught_error(method, density, 120)?;
            println!("{method}, density {density}: {:+.1}% of the height", 100.0 * error);
            assert!(error.abs() < 0.05);
        }
        let mut pond = POOL.with_block(method, 2000.0, 0.15)?;
        pond.run(75)?;
        let gap = pond.centre("block")?.y - 0.04;
        println!("{method}, density 2000: {:.1} mm from the floor", 1e3 * gap);
        assert!(gap < 0.001);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_hammock_carries_a_ball() -> Result<()> {
    // The force is read from the stretch.
    for (keys, most) in
        [("", 0.02), ("method = 'xpbd'", 0.1), ("method = 'xpbd'\nsubsteps = 200", 0.02)]
    {
        let share = pond::hammock_load(31, 200, keys)?;
        println!("hammock {keys}: the pins carry {share:.4} of the weight");
        assert!((share - 1.0).abs() < most);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_cloth_bowl_holds_water() -> Result<()> {
    for cloth in ["method = 'fem'", "method = 'xpbd'"] {
        for liquid in ["method = 'flip'", "method = 'pcisph'"] {
            let [leak, depth] = pond::bowl_leak(21, 0.008, 150, [cloth, liquid])?;
            println!("bowl, {cloth}, {liquid}: {:.2}% lost, {depth:.3} m deep", 100.0 * leak);
            assert!(leak < 0.01);
        }
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn a_tied_body_loads_its_holder_with_its_weight() -> Result<()> {
    for (kind, keys) in [
        ("soft_body", "young_modulus = 5e4"),
        ("soft_body", "young_modulus = 1e7"),
        ("soft_body", "method = 'xpbd'"),
        ("shell_body", "shells = 3"),
    ] {
        let share = pond::hanging_load(kind, 120, &format!("resolution = 11\n{keys}"))?;
        println!("{kind}, {keys}: the beam carries {share:.4} of its weight");
        assert!((share - 1.0).abs() < 0.02);
    }
    Ok(())
}

#[test]
#[ignore = "long"]
fn every_pair_keeps_its_momentum() -> Result<()> {
    let explicit = Kind::Cloth(ClothMethod::Springs, Integrator::Explicit);
    let deformables =
        [SOFT, Kind::Soft(SoftBodyMethod::Xpbd), Kind::Shell, CLOTH, XPBD_CLOTH, explicit];
    let liquids = [FLIP, Kind::Flip(FlipMethod::Apic), PCISPH, Kind::Sph(SphMethod::Wcsph)];
    let solids = || deformables.into_iter().chain([Kind::Rigid]);
    let wet = liquids.into_iter().flat_map(|liquid| solids().map(move |solid| [liquid, solid]));
    let mut worst = 0.0_f64;
    for pair in deformables.map(|it| [Kind::Rigid, it]).into_iter().chain(wet) {
        let books = Encounter::new(pair, 8, CollisionSettings::default())?.run(14)?;
        println!("{pair:?}: {books:.4?}");
        assert!(books.handed_on > 0.05 && books.energy < 1.1);
        worst = worst.max(books.error);
    }
    assert!(worst < 0.01);
    Ok(())
}
