//! Scan, compaction, sorting and the neighbour grid against the CPU.

use passflow::glam::{UVec2, Vec3, Vec4};
use passflow::ops::{self, NeighbourGrid};
use passflow::{Kernel, Result};

use crate::devices;
use crate::evaluate;
use crate::ops::SIZES;

fn random(len: usize, below: u32) -> Vec<u32> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    (0..len).map(|_| rng.u32(..below)).collect()
}

#[test]
fn scan_and_compact_match_the_cpu() -> Result<()> {
    let mut gpu = devices::open()?;
    for len in SIZES {
        let counts = random(len, 3);
        let x = gpu.upload("x", &counts);
        let before = counts.iter().scan(0, |sum, count| Some(std::mem::replace(sum, *sum + count)));
        assert!(evaluate(&mut gpu, |g| ops::scan(g, x).before)?.into_iter().eq(before), "{len}");
        assert_eq!(evaluate(&mut gpu, |g| ops::scan(g, x).total)?, [counts.iter().sum::<u32>()]);

        let kept: Vec<u32> =
            (0..).zip(&counts).filter(|(_, count)| **count > 0).map(|(i, _)| i).collect();
        assert_eq!(evaluate(&mut gpu, |g| ops::compact(g, x).count)?, [kept.len() as u32]);
        assert!(evaluate(&mut gpu, |g| ops::compact(g, x).indices)?[..kept.len()] == kept, "{len}");
    }
    Ok(())
}

#[test]
fn the_sort_is_stable_on_any_number_of_bits() -> Result<()> {
    let mut gpu = devices::open()?;
    let all_bits = SIZES.into_iter().chain([255, 257]).map(|len| (len, 32));
    for (len, bits) in all_bits.chain([(100_003, 1), (100_003, 10)]) {
        let keys = random(len, u32::MAX);
        let mut order: Vec<u32> = (0..len as u32).collect();
        let (x, values) = (gpu.upload("keys", &keys), gpu.upload("values", &order));
        order.sort_by_key(|&i| keys[i as usize] << (32 - bits));
        let sorted = evaluate(&mut gpu, |g| {
            let (sorted_keys, sorted_values) = ops::sort(g, x, values, bits);
            ops::copy(g, sorted_keys, x);
            sorted_values
        })?;
        assert!(sorted == order, "{len}, {bits}");
        assert!(gpu.read(x)?.into_iter().eq(order.iter().map(|&i| keys[i as usize])));
    }
    Ok(())
}

const CENSUS: &str = "
    #version 450
    #include <passflow/each.glsl>
    #include <passflow/neighbours.glsl>
    readonly buffer Centres { vec4 centres[]; };
    writeonly buffer Found { uvec2 found[]; };
    uvec2 tally = uvec2(0);
    void visit(uint index, vec3 offset) { tally += uvec2(1, index * index); }
    void each(uint i) { visit_neighbours(centres[i].xyz); found[i] = tally; }";

#[test]
fn neighbours_equal_brute_force() -> Result<()> {
    let mut gpu = devices::open()?;
    for (len, side) in
        SIZES.map(|len| (len, (len as f32).cbrt() as i32 + 1)).into_iter().chain([(600, 1)])
    {
        // Eighths, so that no distance is within rounding of the radius.
        let mut rng = fastrand::Rng::with_seed(5);
        let mut point = |_| {
            Vec3::from_array([(); 3].map(|()| rng.i32(-4 * side..4 * side) as f32 / 8.0))
                .extend(0.0)
        };
        let points: Vec<Vec4> = (0..len).map(&mut point).collect();
        let centres = &points[..len.min(100)];
        let (all, some) = (gpu.upload("points", &points), gpu.upload("centres", centres));
        let found = evaluate(&mut gpu, |g| {
            let (grid, found) =
                (NeighbourGrid::build(g, all, 1.3), g.transient::<UVec2>("found", some.len()));
            grid.bind(g.pass(&Kernel::glsl("census", CENSUS)))
                .read("centres", some)
                .write("found", found)
                .over(some.len());
            found
        })?;
        for (centre, found) in centres.iter().zip(found) {
            let near =
                (0_u32..).zip(&points).filter(|(_, point)| point.distance_squared(*centre) <= 1.69);
            let tally =
                |sum: UVec2, (i, _): (u32, _)| sum.wrapping_add(UVec2::new(1, i.wrapping_mul(i)));
            assert_eq!(found, near.fold(UVec2::ZERO, tally), "{len}");
        }
    }
    Ok(())
}
