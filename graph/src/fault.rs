//! The first NaN or infinity of a checked run.

use bytemuck::{Pod, Zeroable};
use passflow_core::{Error, ErrorKind, Layout, Result};

use crate::plan::Plan;

/// One search of a buffer, after a pass that writes it.
#[derive(Clone, Debug)]
pub struct Inspection {
    pub(crate) path: usize,
    pub(crate) buffer: String,
    pub(crate) element: Layout,
}

/// As in `inspect.comp`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FaultRecord {
    is_sealed: u32,
    /// Counted from 1.
    inspection: u32,
    earliest: u32,
}

impl FaultRecord {
    pub fn check(self, plan: &Plan) -> Result<()> {
        let Some(index) = self.inspection.checked_sub(1) else { return Ok(()) };
        let Inspection { path, buffer, element } = &plan.mail.inspections[index as usize];
        let (byte, is_nan) = (!self.earliest as usize / 2 * 4, !self.earliest % 2 == 1);
        let scalar = element.scalars.iter().find(|scalar| scalar.offset == byte % element.size);
        let field = scalar.and_then(|scalar| scalar.field.as_ref());
        let message = format!(
            "wrote {} to element {} of `{buffer}`{}",
            if is_nan { "a NaN" } else { "an infinity" },
            byte / element.size,
            field.map(|field| format!(", in `{field}`")).unwrap_or_default(),
        );
        let help = "look for a division by zero, an overflow, or a read of something never written";
        Err(Error::new(ErrorKind::Simulation, message).at(&plan.paths[*path]).help(help))
    }
}
