//! Turns a pass's size into group counts that every device accepts.

use bytemuck::{Pod, Zeroable};
use passflow_core::{Error, ErrorKind, Interface, Kernel, Result};

use crate::pass::Size;

/// The groups along one axis that Vulkan guarantees. Longer dispatches fold into rows on every
/// device, so that a graph which runs on one runs on all.
const MAX_GROUPS: u32 = 65_535;

/// Leaves room for the surplus of the last row in a 32-bit index.
const MAX_INVOCATIONS: u64 = 1 << 31;

/// What `passflow/index.glsl` reads. It starts with the arguments of an indirect dispatch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DispatchRecord {
    pub groups: [u32; 3],
    pub count: u32,
    pub group_size: u32,
    padding: [u32; 3],
}

/// The record for a pass of `size`; for a counted list, when it is full.
pub(super) fn measure(
    size: Size,
    kernel: &Kernel,
    interface: &Interface,
) -> Result<DispatchRecord> {
    let group_size = interface.group_size;
    let too_large = |message: String| Error::new(ErrorKind::Limit, message);
    let count = match size {
        Size::Invocations(count) | Size::Counted { capacity: count, .. } => count as u64,
        Size::Groups(groups) => (groups as u64).saturating_mul(group_size.into()),
        Size::Grid(grid) if grid.iter().any(|&groups| groups > MAX_GROUPS) => {
            return Err(too_large(format!("{grid:?} is over {MAX_GROUPS} groups along an axis")));
        }
        Size::Grid(grid) => grid.map(u64::from).iter().product::<u64>() * u64::from(group_size),
    };
    if count > MAX_INVOCATIONS {
        return Err(too_large(format!(
            "{count} invocations are over the {MAX_INVOCATIONS} allowed"
        )));
    }
    let count = count as u32;
    let groups = match size {
        Size::Grid(grid) => grid,
        _ => fold(count.div_ceil(group_size)),
    };
    let folded = groups[1] > 1 && !matches!(size, Size::Grid(_));
    if folded && interface.slot(Interface::DISPATCH_SLOT).is_none() {
        let file = kernel.file_name();
        let message = format!("{count} invocations need over {MAX_GROUPS} groups of {file}");
        let help = "include <passflow/each.glsl> or <passflow/index.glsl>, which index any number";
        return Err(too_large(message).help(help));
    }
    Ok(DispatchRecord { groups, count, group_size, padding: [0; 3] })
}

/// Rows of equal length, which leaves fewer surplus groups than there are rows.
fn fold(groups: u32) -> [u32; 3] {
    let rows = groups.div_ceil(MAX_GROUPS).max(1);
    [groups.div_ceil(rows), rows, 1]
}
