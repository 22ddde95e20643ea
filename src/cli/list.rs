//! `passflow scenes` and `passflow devices`.

use crate::scene::Scene;
use crate::{DeviceInfo, Gpu, Result};
use passflow_scene::BUILT_IN_SCENES;
use serde_json::{Value, json};

use crate::cli::console::print;

pub fn scenes(name: Option<&str>) -> Result<()> {
    if let Some(name) = name {
        return print(Scene::built_in(name, &[])?.text());
    }
    BUILT_IN_SCENES.iter().try_for_each(|(name, text)| {
        let about = text.lines().next().unwrap_or_default().trim_start_matches("# ");
        print(format_args!("{name:<15} {about}\n"))
    })
}

pub fn devices(as_json: bool) -> Result<()> {
    let (devices, opened) = (Gpu::devices().unwrap_or_default(), Gpu::open());
    let is_default =
        |device: &DeviceInfo| opened.as_ref().is_ok_and(|gpu| gpu.info().index == device.index);
    if as_json {
        let describe = |device: &DeviceInfo| {
            json!({
                "index": device.index,
                "name": device.name,
                "kind": device.kind.to_string(),
                "driver": device.driver,
                "vulkan_version": device.vulkan_version,
                "memory_bytes": device.memory_bytes,
                "usable": device.unusable.is_none(),
                "unusable_because": device.unusable,
                "default": is_default(device),
            })
        };
        print(format_args!("{:#}\n", devices.iter().map(describe).collect::<Value>()))?;
    } else {
        for device in &devices {
            let DeviceInfo { index, name, kind, driver, vulkan_version, .. } = device;
            let remark = match &device.unusable {
                Some(why) => format!(" (unusable: {why})"),
                None if is_default(device) => " (default)".to_owned(),
                None => String::new(),
            };
            let memory = device.memory_bytes >> 20;
            print(format_args!(
                "{index}: {name}{remark}\n   {kind}, {memory} MiB, Vulkan {vulkan_version}, {driver}\n"
            ))?;
        }
    }
    opened.map(drop)
}
