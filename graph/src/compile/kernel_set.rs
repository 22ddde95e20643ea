//! The distinct kernels of one graph.

use std::collections::HashMap;
use std::sync::Arc;

use passflow_core::{Interface, Kernel, Result};

use super::Reflect;

pub(super) struct KernelSet<'a> {
    reflect: &'a mut dyn Reflect,
    found: HashMap<Kernel, (usize, Arc<Interface>)>,
    pub list: Vec<Kernel>,
}

impl<'a> KernelSet<'a> {
    pub fn new(reflect: &'a mut dyn Reflect) -> Self {
        Self { reflect, found: HashMap::new(), list: Vec::new() }
    }

    /// The kernel's index in the list, and its interface.
    pub fn get(&mut self, kernel: &Kernel) -> Result<(usize, Arc<Interface>)> {
        if let Some(found) = self.found.get(kernel) {
            return Ok(found.clone());
        }
        let found = (self.list.len(), self.reflect.reflect(kernel)?);
        self.list.push(kernel.clone());
        self.found.insert(kernel.clone(), found.clone());
        Ok(found)
    }
}
