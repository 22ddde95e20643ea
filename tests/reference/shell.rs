//! The step of a shell body over a floor, written plainly for one processor core.

use passflow::glam::{DMat3, DVec3};
use passflow::shell_body::{Layers, ShellBodySettings};

pub struct CpuShell {
    pub positions: Vec<DVec3>,
    previous: Vec<DVec3>,
    masses: Vec<f64>,
    /// Each particle's inverse mass, times the crowding of its links.
    mobilities: Vec<f64>,
    /// For each particle, the other end and the rest length of each link.
    links: Vec<Vec<(u32, f32)>>,
    settings: ShellBodySettings,
}

impl CpuShell {
    /// At rest. The settings' friction is taken as that of the pair.
    pub fn new(layers: &Layers, masses: &[f32], settings: &ShellBodySettings) -> Self {
        let positions: Vec<_> = layers.points().iter().map(|point| point.as_dvec3()).collect();
        let masses: Vec<_> = masses.iter().copied().map(f64::from).collect();
        let (mut links, mut mobilities) = (Vec::new(), Vec::new());
        for (particle, &own) in positions.iter().enumerate() {
            let (mut own_links, mut directions) = (Vec::new(), DMat3::ZERO);
            for other in layers.linked_to(particle) {
                let along = (positions[other] - own).normalize_or_zero();
                directions += DMat3::from_cols(along * along.x, along * along.y, along * along.z);
                own_links.push((other as u32, positions[other].distance(own) as f32));
            }
            let crowding = directions.to_cols_array().iter().map(|it| it * it).sum::<f64>().sqrt();
            mobilities.push(crowding.max(1.0) / masses[particle]);
            links.push(own_links);
        }
        Self {
            previous: positions.clone(),
            positions,
            masses,
            mobilities,
            links,
            settings: settings.clone(),
        }
    }

    /// One Verlet step of `h` seconds.
    pub fn step(&mut self, h: f64, gravity: DVec3) {
        let verlet = |(now, before): (&DVec3, &DVec3)| 2.0 * now - before + gravity * h * h;
        let mut next: Vec<_> = self.positions.iter().zip(&self.previous).map(verlet).collect();
        let mut floor_shifts = vec![DVec3::ZERO; next.len()];
        for _ in 0..self.settings.iterations {
            next = (0..next.len()).map(|particle| self.relaxed(&next, particle)).collect();
            for ((point, start), shift) in
                next.iter_mut().zip(&self.positions).zip(&mut floor_shifts)
            {
                let free = *point - *shift;
                let lift = (-free.y).max(0.0);
                let holding = (start - free).with_y(0.0);
                *shift =
                    holding.clamp_length_max(f64::from(self.settings.friction) * lift).with_y(lift);
                *point = free + *shift;
            }
        }
        self.previous = std::mem::replace(&mut self.positions, next);
    }

    fn relaxed(&self, points: &[DVec3], particle: usize) -> DVec3 {
        let impulse = |&(other, rest): &(u32, f32)| {
            let link = points[other as usize] - points[particle];
            let mobility = self.mobilities[particle] + self.mobilities[other as usize];
            link * ((link.length() - f64::from(rest)) / (link.length() * mobility))
        };
        let share = 1.3 * f64::from(self.settings.stiffness) / self.masses[particle];
        points[particle] + self.links[particle].iter().map(impulse).sum::<DVec3>() * share
    }
}
