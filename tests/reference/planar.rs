//! One step of upright boxes that stand on each other in a plane, by Gauss-Seidel run to the end.

use passflow::glam::{DVec2, DVec3};

#[derive(Clone, Copy)]
pub struct Block {
    /// The middle of its lower side.
    pub foot: DVec2,
    pub sides: DVec2,
    /// Infinite for the ground.
    pub mass: f64,
    pub friction: f64,
    /// Along x.
    pub speed: f64,
}

impl Block {
    pub fn centre(&self) -> DVec2 {
        self.foot + DVec2::Y * self.sides.y / 2.0
    }

    /// Along x and y, and in turning.
    pub fn inertia(&self) -> DVec3 {
        self.mass * DVec3::new(1.0, 1.0, self.sides.length_squared() / 12.0)
    }
}

struct Point {
    blocks: [usize; 2],
    /// The normal's and the tangent's rows of the Jacobian, for each side.
    rows: [[DVec3; 2]; 2],
    friction: f64,
    impulses: [f64; 2],
}

fn points_between(blocks: &[Block], pair: [usize; 2]) -> Vec<Point> {
    let [upper, lower] = pair.map(|it| blocks[it]);
    let end = |sense: f64| [upper, lower].map(|it| it.foot.x + sense * it.sides.x / 2.0);
    let ([a, b], [c, d]) = (end(-1.0), end(1.0));
    let touches = (lower.foot.y + lower.sides.y - upper.foot.y).abs() < 1e-9 && a.max(b) < c.min(d);
    let point = |x| Point {
        blocks: pair,
        rows: [DVec2::Y, DVec2::X].map(|way| {
            [(upper, way), (lower, -way)].map(|(it, way)| {
                way.extend((DVec2::new(x, upper.foot.y) - it.centre()).perp_dot(way))
            })
        }),
        friction: (upper.friction * lower.friction).sqrt(),
        impulses: [0.0; 2],
    };
    if touches { vec![point(a.max(b)), point(c.min(d))] } else { Vec::new() }
}

/// Each block's velocity and spin, after a step in which gravity adds a speed of `fall`.
pub fn step(blocks: &[Block], fall: f64) -> Vec<DVec3> {
    let pairs = (0..blocks.len()).flat_map(|upper| (0..upper).map(move |lower| [upper, lower]));
    let mut points = Vec::from_iter(pairs.flat_map(|it| points_between(blocks, it)));
    let mobilities = Vec::from_iter(blocks.iter().map(|it| it.inertia().recip()));
    let falling =
        |it: &Block| DVec3::new(it.speed, if it.mass.is_finite() { -fall } else { 0.0 }, 0.0);
    let mut motions = Vec::from_iter(blocks.iter().map(falling));
    for _ in 0..5_000_000 {
        let mut largest = 0.0_f64;
        for Point { blocks: [a, b], rows, friction, impulses } in &mut points {
            for (row, &[first, second]) in rows.iter().enumerate() {
                let responses = [mobilities[*a] * first, mobilities[*b] * second];
                let softness = first.dot(responses[0]) + second.dot(responses[1]);
                let free =
                    impulses[row] - (first.dot(motions[*a]) + second.dot(motions[*b])) / softness;
                let most = *friction * impulses[0];
                let next = if row == 0 { free.max(0.0) } else { free.clamp(-most, most) };
                let change = next - std::mem::replace(&mut impulses[row], next);
                motions[*a] += change * responses[0];
                motions[*b] += change * responses[1];
                largest = largest.max(change.abs() * softness);
            }
        }
        if largest < 1e-7 * fall {
            return motions;
        }
    }
    panic!("the reference has not converged");
}
