//! The end of a step, after Bridson, Fedkiw and Anderson (2002): impulses on whatever would still
//! cross, and then impact zones, which cannot fail.

use bytemuck::{Pod, Zeroable};
use glam::{IVec4, UVec4, Vec4};
use passflow_core::{Buffer, element};
use passflow_graph::{Graph, PassBuilder};
use passflow_shaders::kernel;

use super::Sweep;
use super::pressed::{Pressed, Totals};
use crate::ops::Sets;
use crate::ops::{axpy, copied, fill, zero, zeros};

const IMPULSE_ROUNDS: usize = 12;
/// Colliders can close on a solid until its faces have no room. After this many rounds the colliders give way, by
/// far less than a zone would lag behind them.
const FIRM_ROUNDS: f32 = 6.0;
/// Each round shifts the same pairs this often, which costs far less than finding them.
const SWEEPS: usize = 4;
/// The longest shift, in edge lengths.
const LONGEST_SHIFT: f32 = 256.0;
/// If zones are still growing after this many rounds, all the nodes become one.
const ZONE_ROUNDS: usize = 40;

/// As in `zone.glsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
struct Zone {
    sums: IVec4,
    up: UVec4,
    down: UVec4,
    heaviest: u32,
    widest: u32,
    padding: [u32; 2],
}
element!(Zone { sums, up, down, heaviest, widest });

/// Changes the sweep's paths so that no two features meet on the way. `push_out` keeps some paths
/// out of the colliders, and each round that it takes adds one to `rounds`.
pub(super) fn prevent_crossings(
    g: &mut Graph,
    sweep: Sweep,
    rounds: Buffer<f32>,
    push_out: &dyn Fn(&mut Graph, Buffer<Vec4>),
) {
    let one = g.transient("one", 1);
    fill(g, one, 1.0);
    let dangers = Pressed::new(g, sweep);
    let until_safe = |g: &mut Graph, are_zones: bool, respond: &dyn Fn(&mut Graph)| {
        let (name, cap) =
            if are_zones { ("zones", ZONE_ROUNDS) } else { ("impulses", IMPULSE_ROUNDS) };
        g.repeat_until(name, cap, |g| {
            sweep.lists.cover(g, sweep);
            dangers.find_dangers(g, sweep, are_zones);
            g.when("respond", dangers.count.is_nonzero(), |g| {
                respond(g);
                axpy(g, 1.0, one, rounds);
            });
            dangers.count.is_zero()
        });
    };
    let done = zeros::<f32>(g, "rounds done", 1);
    until_safe(g, false, &|g| {
        let totals = Totals::new(g, sweep, LONGEST_SHIFT);
        g.repeat("sweep", SWEEPS, |g| {
            dangers.project(g, sweep, totals, 0);
            totals.take(g.pass(&kernel("collision/shift")), sweep.paths);
            match sweep.surfaces.are_solid {
                true => g.when("", done.below(FIRM_ROUNDS), |g| push_out(g, sweep.paths)),
                false => push_out(g, sweep.paths),
            }
        });
        axpy(g, 1.0, one, done);
    });

    g.when("fail-safe", dangers.count.is_nonzero(), |g| {
        let (wanted, sets) = (copied(g, "wanted", sweep.paths), Sets::apart(g, sweep.paths.len()));
        until_safe(g, true, &|g| {
            dangers.for_each(g, sweep, "collision/join_pairs", |pass| {
                pass.update("parents", sets.parents)
            });
            move_zones(g, sweep, sets, wanted, push_out);
        });
        g.when("one zone", dangers.count.is_nonzero(), |g| {
            zero(g, sets.parents);
            move_zones(g, sweep, sets, wanted, push_out);
            sweep.lists.cover(g, sweep);
        });
    });
}

/// Gives the nodes of each set the mean of their `wanted` paths.
fn move_zones(
    g: &mut Graph,
    sweep: Sweep,
    sets: Sets,
    wanted: Buffer<Vec4>,
    push_out: &dyn Fn(&mut Graph, Buffer<Vec4>),
) {
    let ([roots, sizes], zones) = (sets.count(g), zeros::<Zone>(g, "zones", wanted.len()));
    let for_each_node = |g: &mut Graph, path, bind: &dyn Fn(PassBuilder) -> PassBuilder| {
        bind(g.pass(&kernel(path)))
            .read("nodes", sweep.surfaces.nodes)
            .read("roots", roots)
            .over(roots.len());
    };
    let follow = |g: &mut Graph| {
        for_each_node(g, "collision/move_zones", &|pass| {
            pass.read("wanted", wanted).read("zones", zones).write("paths", sweep.paths)
        });
    };
    for_each_node(g, "collision/survey_zones", &|pass| {
        pass.read("wanted", wanted).accumulate("zones", zones)
    });
    for_each_node(g, "collision/sum_zones", &|pass| {
        pass.read("wanted", wanted).read("sizes", sizes).update("zones", zones)
    });
    follow(g);
    let pushed = copied(g, "pushed", sweep.paths);
    push_out(g, pushed);
    for_each_node(g, "collision/push_zones", &|pass| {
        pass.read("paths", sweep.paths).read("pushed", pushed).accumulate("zones", zones)
    });
    follow(g);
}
