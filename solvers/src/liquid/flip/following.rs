//! A grid that follows its liquid through the domain.

use glam::Vec3;
use passflow_core::{Result, Store, require};

use super::{Flip, MacGrid};
use crate::liquid::window::Lattice;
use crate::liquid::{LiquidSettings, Region, Window};

/// The frames that a new window should last.
const FORESIGHT: f32 = 6.0;

/// The boxes around some particles and around their velocities.
type Swarm = [Region; 2];

/// The window for liquids with these `swarms`, in frames of this `time`.
pub(super) fn choose(
    lattice: Lattice,
    present: Option<Window>,
    swarms: impl Iterator<Item = Swarm> + Clone,
    (time, gravity): (f32, Vec3),
) -> Window {
    let reached = |frames: f32| {
        let (time, fall) = (frames * time, gravity * (frames * time).powi(2) / 2.0);
        let of_swarm = |[space, velocities]: Swarm| {
            let [low, high] = [velocities.min, velocities.max].map(|it| it * time + fall);
            Region::new(space.min + low.min(Vec3::ZERO), space.max + high.max(Vec3::ZERO))
        };
        swarms.clone().map(of_swarm).reduce(Region::union)
    };
    let nowhere = Region::new(lattice.domain.min, lattice.domain.min);
    let [soon, later] = [1.0, FORESIGHT].map(|it| reached(it).unwrap_or(nowhere));
    lattice.choose(present, soon, later)
}

impl LiquidSettings {
    pub(in crate::liquid) fn filled(&self) -> impl Iterator<Item = Swarm> + Clone {
        self.fills.iter().map(|it| [it.bounds, Region::new(it.velocity, it.velocity)])
    }

    pub(in crate::liquid) fn pouring(&self) -> impl Iterator<Item = Swarm> + Clone {
        self.emitters.iter().map(|it| [it.bounds(), Region::new(it.velocity, it.velocity)])
    }
}

/// What a world needs.
#[doc(hidden)]
impl Flip {
    /// The part of its domain that its grid covers, if that follows the liquid.
    pub fn window(&self) -> Option<Window> {
        self.settings.follows.then_some(self.window)
    }

    pub fn covers_domain(&self) -> bool {
        self.window == self.lattice.whole
    }

    /// Whether particles in this `space` are clear of the sides of the grid that are no walls.
    pub fn has_room_for(&self, space: Region) -> bool {
        self.window.holds(self.lattice.around(space.grown(-self.lattice.cell_size)))
    }

    /// The window for a frame of this `time` of some `liquids` that meet, whose particles are in the `swarms`.
    /// It is none unless they all follow them.
    pub fn window_for<'a>(
        liquids: impl Iterator<Item = &'a Self> + Clone,
        swarms: impl Iterator<Item = Swarm> + Clone,
        time: f32,
        gravity: Vec3,
    ) -> Option<Window> {
        let first =
            liquids.clone().next().filter(|_| liquids.clone().all(|it| it.settings.follows))?;
        let pouring = liquids.flat_map(|it| it.liquid.settings.pouring());
        Some(choose(first.lattice, Some(first.window), swarms.chain(pouring), (time, gravity)))
    }

    /// Moves its grid to that `window`, or over the whole domain, in the graphs built from now on.
    pub fn set_window(&mut self, store: &mut Store, window: Option<Window>) -> Result<()> {
        let Lattice { domain, cell_size, whole } = self.lattice;
        let window = window.unwrap_or(whole);
        require(
            whole.holds(window) && window.low.cmplt(window.high).all(),
            "window",
            "in the domain",
            window,
        )?;
        (self.grid, self.window) = (MacGrid::over(store, domain, cell_size, window)?, window);
        store.free(self.pressures)?;
        self.pressures = store.zeroed("pressures", self.grid.slots());
        self.solids.set_colliders(store, &self.grid, &self.liquid)
    }
}
