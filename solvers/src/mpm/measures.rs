//! Totals over the particles, summed on the device.

use passflow::glam::{UVec2, Vec3, Vec4};
use passflow::{Buffer, Frame, Graph, Readback, Result, ops};

use super::Mpm;

/// Totals over an [`Mpm`] at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MpmMeasures {
    /// In J.
    pub kinetic_energy: f32,
    /// In gravity, in J, from the origin's height.
    pub potential_energy: f32,
    /// In J.
    pub elastic_energy: f32,
    /// In m³, with the gaps that have opened in it.
    pub volume: f32,
    /// In kg.
    pub mass: f32,
    /// In kg·m/s.
    pub momentum: Vec3,
    /// In m/s.
    pub top_speed: f32,
    /// Those of the last frame.
    pub substeps: u32,
    /// How many that needed, if it was more than a frame may take, or else zero.
    pub needed_substeps: u32,
}

/// The readbacks of [`Mpm::measure`].
#[derive(Clone, Copy, Debug)]
pub struct MpmReadback {
    totals: [Readback<Vec4>; 2],
    top_speed: Readback<f32>,
    substeps: Readback<UVec2>,
}

impl MpmReadback {
    /// The measures that `frame` sent back.
    ///
    /// # Errors
    /// If the frame is of another graph.
    pub fn read(&self, frame: &Frame) -> Result<MpmMeasures> {
        let [kinetic_energy, potential_energy, elastic_energy, volume] =
            frame.get(self.totals[0])?[0].into();
        let (momentum, [substeps, needed_substeps]) =
            (frame.get(self.totals[1])?[0], frame.get(self.substeps)?[0].into());
        Ok(MpmMeasures {
            kinetic_energy,
            potential_energy,
            elastic_energy,
            volume,
            mass: momentum.w,
            momentum: momentum.truncate(),
            top_speed: frame.get(self.top_speed)?[0],
            substeps,
            needed_substeps,
        })
    }
}

impl Mpm {
    /// Appends passes that sum its energies, volume and momentum, and send them to the host.
    pub fn measure(&self, g: &mut Graph) -> MpmReadback {
        g.scope("measure", |g| {
            let ([energies, momenta, _], speeds) = self.measure_each(g);
            let (totals, top_speed) =
                ([energies, momenta].map(|it| ops::sum(g, it)), ops::max_abs(g, speeds));
            MpmReadback {
                totals: totals.map(|it| g.readback(it)),
                top_speed: g.readback(top_speed),
                substeps: g.readback(self.continuum.substeps()),
            }
        })
    }

    /// Each particle's pressure and von Mises stress, in Pa, and its material's state, in `xyz` of a transient.
    pub fn stresses(&self, g: &mut Graph) -> Buffer<Vec4> {
        self.measure_each(g).0[2]
    }

    /// As in `measure.comp`.
    fn measure_each(&self, g: &mut Graph) -> ([Buffer<Vec4>; 3], Buffer<f32>) {
        let (names, len) = (["energies", "momenta", "fields"], self.positions.len());
        let (vectors, speeds) = (names.map(|it| g.transient(it, len)), g.transient("speeds", len));
        let pass =
            self.environment.bind(self.material_pass(g, "measure", include_str!("measure.comp")));
        (names.into_iter().zip(vectors).fold(pass, |pass, (name, it)| pass.write(name, it)))
            .read("positions", self.positions)
            .read("velocities", self.velocities)
            .read("deformations", self.deformations)
            .write("speeds", speeds)
            .over(len);
        (vectors, speeds)
    }
}
