//! Liquids that meet. Each keeps its own particles, and a frame packs them all into one liquid, steps that and
//! unpacks them.

use glam::{Vec2, Vec4};
use passflow_core::{Buffer, Error, Kernel, Result, Store};
use passflow_graph::{Graph, Loop, PassBuilder};
use passflow_shaders::kernel;

use super::joining::AnyLiquid;
use super::sources::Sources;
use super::{Flip, Liquid, Sph};
use crate::coupling::{LiquidSolver, MixedSolver, Mixture, ParticleSolver};
use crate::ops::{copy, zero, zeros};

/// One of the liquids in a mixture.
#[derive(Clone)]
pub(super) struct Member {
    pub liquid: Liquid,
    /// One element, as in `phases.glsl`.
    phase: Buffer<Vec2>,
    /// What else its solver holds for each particle.
    carried: Vec<Buffer<u32>>,
}

pub(super) enum AnyMixture {
    Flip { liquid: Box<Liquid>, gradients: Option<Buffer<[Vec4; 3]>>, excess: Buffer<Vec4> },
    Sph(Box<Sph>),
}

/// Refuses liquids that cannot be mixed.
pub(super) fn check_mixing(first: AnyLiquid, second: AnyLiquid) -> Result<()> {
    let (one, two) = (first.liquid(), second.liquid());
    let cell_size = |it: AnyLiquid| it.flip().map(|it| it.grid().cell_size());
    let differences = [
        ("domain", one.domain() != two.domain()),
        ("method", one.is_on_grid != two.is_on_grid),
        ("particle_spacing", !one.is_on_grid && one.spacing != two.spacing),
        ("cell_size", cell_size(first) != cell_size(second)),
        ("ignore", one.environment.layer != two.environment.layer),
    ];
    differences.into_iter().find(|it| it.1).map_or(Ok(()), |(key, _)| {
        let error = Error::input(format!("liquids that meet must be alike in `{key}`"));
        Err(error
            .help("make them so, keep their boxes apart, or let one `ignore` the other")
            .about(key))
    })
}

impl AnyMixture {
    pub fn new(store: &mut Store, members: &[AnyLiquid]) -> Result<Self> {
        let (liquid, sphs) = (
            Liquid::of_members(store, members),
            Vec::from_iter(members.iter().filter_map(|it| it.sph())),
        );
        if !sphs.is_empty() {
            return Sph::of_mixture(store, &sphs, liquid).map(Box::new).map(Self::Sph);
        }
        let is_affine = members.iter().any(|it| !it.carried().is_empty());
        Ok(Self::Flip {
            gradients: is_affine.then(|| store.zeroed("mixed gradients", liquid.positions.len())),
            excess: store.zeroed("mixed excess", 1),
            liquid: Box::new(liquid),
        })
    }
}

impl Mixture for AnyMixture {
    fn solver(&self, members: &[&dyn LiquidSolver]) -> Box<dyn MixedSolver + '_> {
        Box::new(match self {
            Self::Sph(sph) => Mixed::Sph(sph),
            Self::Flip { liquid, gradients, excess } => Mixed::Flip(Box::new(Flip::of_mixture(
                &flips(members),
                liquid,
                *gradients,
                *excess,
            ))),
        })
    }
}

fn flips<'a>(members: &[&'a dyn LiquidSolver]) -> Vec<&'a Flip> {
    members.iter().filter_map(|&it| AnyLiquid::from(it).flip()).collect()
}

/// The solver of a mixture.
enum Mixed<'a> {
    Flip(Box<Flip>),
    Sph(&'a Sph),
}

impl Mixed<'_> {
    fn as_liquid(&self) -> AnyLiquid<'_> {
        match self {
            Self::Flip(it) => AnyLiquid::Flip(it),
            Self::Sph(it) => AnyLiquid::Sph(it),
        }
    }
}

impl MixedSolver for Mixed<'_> {
    fn as_party(&self) -> ParticleSolver<'_> {
        self.as_liquid().into()
    }

    fn start_frame(&self, g: &mut Graph) {
        let own = self.as_liquid();
        own.liquid().pack(g, &own.carried());
    }

    fn step(&self, g: &mut Graph) -> Vec<Loop> {
        match self {
            Self::Flip(it) => it.step(g).all(),
            Self::Sph(it) => Vec::from_iter(it.step(g).pressure),
        }
    }

    fn end_frame(&self, g: &mut Graph, members: &[&dyn LiquidSolver]) {
        let own = self.as_liquid();
        own.liquid().unpack(g, &own.carried());
        own.flip().into_iter().for_each(|it| it.report_to(g, &flips(members)));
    }
}

impl Liquid {
    /// It has the density of the lightest, and the most viscosity, drag and damping that any has.
    fn of_members(store: &mut Store, members: &[AnyLiquid]) -> Self {
        let mut mixed = members[0].liquid().clone();
        let (all, settings) = (members.iter().map(|it| &it.liquid().settings), &mut mixed.settings);
        let viscosity = all.clone().map(|it| it.kinematic_viscosity()).fold(0.0, f32::max);
        for it in all.skip(1) {
            settings.density = settings.density.min(it.density);
            settings.wall_drag = settings.wall_drag.max(it.wall_drag);
            settings.damping = settings.damping.max(it.damping);
            settings.fills.extend(it.fills.iter().cloned());
            settings.emitters.extend(&it.emitters);
            settings.drains.extend(&it.drains);
        }
        settings.viscosity = viscosity * settings.density;
        let member = |it: &AnyLiquid| {
            let own = &it.liquid().settings;
            let phase = Vec2::new(
                own.density / settings.density,
                own.kinematic_viscosity() / viscosity.max(f32::MIN_POSITIVE),
            );
            Member {
                liquid: it.liquid().clone(),
                phase: store.upload("phase", &[phase]),
                carried: it.carried(),
            }
        };
        mixed.members = members.iter().map(member).collect();
        let capacity = members.iter().map(|it| it.liquid().positions.len()).sum();
        mixed.positions = store.zeroed("mixed positions", capacity);
        mixed.velocities = store.zeroed("mixed velocities", capacity);
        mixed.phases = store.zeroed("phases", capacity);
        mixed.count = store.zeroed("mixed count", 1);
        // These only tell the solver where liquid is poured.
        mixed.sources = Sources::new(store, &mixed.settings, mixed.spacing);
        mixed
    }

    /// The same, among the colliders that an `other` now meets.
    pub(super) fn with_colliders_of(&self, other: &Self) -> Self {
        let mut own = self.clone();
        (own.environment, own.thicknesses) = (other.environment.clone(), other.thicknesses.clone());
        own.thicknesses_on_device = other.thicknesses_on_device;
        own
    }

    /// Reads the pressure probes by the solver's `probe` pass, and lets the drains and the emitters act. `carried`
    /// is what else the solver holds for each particle.
    pub(super) fn finish(
        &self,
        g: &mut Graph,
        carried: &[Buffer<u32>],
        probe: impl Fn(&mut Graph) -> PassBuilder,
    ) {
        let finish = |g: &mut Graph, liquid: &Self, carried: &[Buffer<u32>]| {
            liquid.probes.read(g, &probe);
            liquid.sources.drain(g, liquid, carried.iter().copied());
            liquid.sources.emit(g, liquid);
        };
        g.scope("finish", |g| {
            if self.members.is_empty() {
                return finish(g, self, carried);
            }
            let changes = self.sources.change_the_count();
            changes.then(|| self.unpack(g, carried));
            self.members.iter().for_each(|it| finish(g, &it.liquid, &it.carried));
            changes.then(|| self.pack(g, carried));
        });
    }

    fn pack(&self, g: &mut Graph, carried: &[Buffer<u32>]) {
        g.scope("pack", |g| {
            // A member may lack one of these.
            carried.iter().for_each(|&it| zero(g, it));
            zero(g, self.count);
            for member in &self.members {
                let phases = (member.phase.cast(), self.phases.cast());
                let pairs = self.pairs(member, carried).chain([phases]);
                self.transfer(
                    g,
                    &kernel("liquid/pack"),
                    member,
                    self.count,
                    pairs.map(|(own, mixed)| [own, mixed, mixed]),
                );
            }
        });
    }

    fn unpack(&self, g: &mut Graph, carried: &[Buffer<u32>]) {
        g.scope("unpack", |g| {
            let (unpack, offset) =
                (kernel("liquid/pack").define("UNPACKS", "1"), zeros(g, "offset", 1));
            for member in &self.members {
                self.transfer(
                    g,
                    &unpack,
                    member,
                    offset,
                    self.pairs(member, carried).map(|(own, mixed)| [mixed, own, mixed]),
                );
            }
            // The mixture steps by the first one's clock.
            for Member { liquid, .. } in &self.members[1..] {
                copy(g, self.clock.state, liquid.clock.state);
                copy(g, self.substeps, liquid.substeps);
            }
        });
    }

    /// Each of a `member`'s buffers, with the mixture's.
    fn pairs(
        &self,
        member: &Member,
        carried: &[Buffer<u32>],
    ) -> impl Iterator<Item = (Buffer<u32>, Buffer<u32>)> {
        let motion = |it: &Self| [it.positions.cast(), it.velocities.cast()];
        let own = motion(&member.liquid).into_iter().chain(member.carried.iter().copied());
        own.zip(motion(self).into_iter().chain(carried.iter().copied()))
    }

    /// Makes some `copies`, each from a buffer and to one, of which the third is the mixture's. Then adds the
    /// `member`'s particles to the `offset`.
    fn transfer(
        &self,
        g: &mut Graph,
        kernel: &Kernel,
        member: &Member,
        offset: Buffer<u32>,
        copies: impl Iterator<Item = [Buffer<u32>; 3]>,
    ) {
        for [from, to, mixed] in copies {
            let pass = g.pass(kernel).read("offset", offset).read("from", from).update("to", to);
            member.liquid.over_particles(
                pass.constant("words", (mixed.len() / self.positions.len()) as u32),
            );
        }
        let add = passflow_shaders::kernel("liquid/add_count");
        g.pass(&add).read("count", member.liquid.count).update("total", offset).over(1);
    }
}
