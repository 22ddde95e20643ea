//! Position-based solids: a constraint on each tet.

use glam::Vec4;
use passflow_core::{Kernel, Result, Store};
use passflow_shaders::kernel;

use super::material::Matter;
use super::proportions::Proportions;
use super::quadrature::Point;
use super::rest::{Rest, Tet};
use super::{SoftBodyMethod, SoftBodySettings, TetElement};
use crate::constraints::{Constraint, Constraints};
use crate::deformable::PositionBased;

/// Creep takes this many times as long as sound takes to cross the body's radius. That damps most at
/// about the frequency of a bounce.
const CREEP_CROSSINGS: f32 = 4.0;

/// The default substeps in a second, if sound is `speedup` times as fast as it was made to be.
pub(super) fn substep_rate(rest: &Rest, settings: &SoftBodySettings, speedup: f32) -> f32 {
    let squared_speed =
        |(tet, matter): (&Tet, &Matter)| (2.0 * tet.lame_mu + tet.lame_lambda) / matter.density;
    let speed = rest.tets.iter().zip(&rest.matters).map(squared_speed).fold(0.0, f32::max).sqrt();
    let proportions =
        rest.proportions.unwrap_or_else(|| Proportions::new(&rest.mesh, None, &rest.matters));
    let speed = (speedup * speed).min(proportions.rigid_speed());
    // One over its side, for a sixth of a cube. A sliver counts for little, having little volume.
    let fineness =
        |tet: &Tet| (0..4).map(|it| tet.gradient(it).length_squared() / 6.0).sum::<f32>().sqrt();
    let (weighted, volume) = (rest.tets.iter()).fold((0.0, 0.0), |(sum, volume), it| {
        (sum + f64::from(it.volume * fineness(it)), volume + f64::from(it.volume))
    });
    let frequency = speed * (weighted / volume) as f32 / (1.0 - settings.creep).sqrt();
    // A quadratic tet's rows are stiffer than those of its parts.
    let factor = if rest.element == TetElement::Quadratic { 1.2 } else { 1.0 };
    PositionBased::rate(factor * frequency, settings.projection)
}

pub(super) fn constraints(
    store: &mut Store,
    rest: &Rest,
    settings: &SoftBodySettings,
) -> Result<PositionBased> {
    let is_strain = settings.method == SoftBodyMethod::Xpbd;
    let kernel = kernel(if is_strain { "soft_body/strain" } else { "soft_body/match_shape" });
    let of_elements = match (rest.element, is_strain) {
        (TetElement::Linear, true) => of_elements::<4, 6, 3>,
        (TetElement::Linear, false) => of_elements::<4, 2, 3>,
        (TetElement::Quadratic, true) => of_elements::<10, 25, 7>,
        (TetElement::Quadratic, false) => of_elements::<10, 9, 7>,
    };
    let usual = PositionBased::usual_iterations(settings.projection);
    let iterations = settings.iterations.unwrap_or(usual);
    let time = CREEP_CROSSINGS * rest.radius * rest.mean(|it| it.density / it.young_modulus).sqrt();
    let constraints = of_elements(store, kernel, rest, settings)?
        .of_material(iterations)
        .with_creep(store, settings.creep / (1.0 - settings.creep), time);
    Ok(PositionBased { constraints: vec![constraints], iterations })
}

/// With the rows of `strain_rows.glsl`.
fn of_elements<const NODES: usize, const ROWS: usize, const PARAMETERS: usize>(
    store: &mut Store,
    kernel: Kernel,
    rest: &Rest,
    settings: &SoftBodySettings,
) -> Result<Constraints> {
    // The five rows of `strain.comp` leave the trace to the volume.
    let (shape_rows, trace_share) =
        if settings.method == SoftBodyMethod::Xpbd { (5, 2.0 / 3.0) } else { (1, 0.0) };
    let compliance = |tet: Tet, row: usize| {
        let modulus = match row % (shape_rows + 1) < shape_rows && row < ROWS - 1 {
            true => 2.0 * tet.lame_mu,
            false => tet.lame_lambda + trace_share * tet.lame_mu,
        };
        (1.0 - settings.creep) / (modulus * tet.volume)
    };
    let constraint = |index: usize| {
        let (points, places) = match rest.element {
            TetElement::Linear => ([rest.tets[index]; 5], [Vec4::ZERO; 5]),
            TetElement::Quadratic => {
                let all = Point::all_of(rest, index);
                (all.map(|it| it.tet), all.map(|it| it.barycentric))
            }
        };
        let (nodes, shapes) = (rest.nodes(index), points[0].gradients().map(|it| it.extend(0.0)));
        let parameters: [Vec4; PARAMETERS] =
            std::array::from_fn(|at| *shapes.get(at).unwrap_or_else(|| &places[at - 3]));
        Constraint::<_, NODES, ROWS>::new(std::array::from_fn(|node| nodes[node]), parameters)
            .compliance(std::array::from_fn(|row| compliance(points[row / (shape_rows + 1)], row)))
    };
    let all = Vec::from_iter((0..rest.elements()).map(constraint));
    Constraints::new(
        store,
        &rest.element.shape(kernel),
        rest.shares.len(),
        &all,
        settings.projection,
    )
}
