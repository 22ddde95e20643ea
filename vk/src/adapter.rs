//! Lists physical devices and chooses one.

use std::fmt;

use ash::vk;
use passflow_core::{Error, ErrorKind, Result};

use crate::error::{Doing, no_device};
use crate::instance::{Instance, those_offered};

/// The largest workgroup of a wide kernel. Vulkan guarantees only half of it.
const WIDE_GROUP: u32 = 256;
/// The most bytes that it shares. Likewise.
const WIDE_SHARED: u32 = 32 << 10;

/// What sort of hardware a device is, from the most preferred to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DeviceKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the host's memory.
    Integrated,
    /// A GPU seen from a virtual machine.
    Virtual,
    /// None of the others.
    Other,
    /// A driver that runs on the CPU, such as lavapipe.
    Software,
}

impl fmt::Display for DeviceKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One Vulkan device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place in the list of devices.
    pub index: usize,
    /// Its name.
    pub name: String,
    /// What sort of hardware it is.
    pub kind: DeviceKind,
    /// The driver's name and version.
    pub driver: String,
    /// The Vulkan version that it supports, such as `1.3.230`.
    pub vulkan_version: String,
    /// The size of the largest heap of its own memory, in bytes.
    pub memory_bytes: u64,
    /// Why passflow cannot use it, if it cannot.
    pub unusable: Option<String>,
}

pub(crate) struct Adapter {
    pub raw: vk::PhysicalDevice,
    pub info: DeviceInfo,
    pub properties: vk::PhysicalDeviceProperties,
    pub features: vk::PhysicalDeviceFeatures,
    pub memory: vk::PhysicalDeviceMemoryProperties,
    pub extensions: Vec<vk::ExtensionProperties>,
    /// What its kernels may do within a subgroup.
    pub subgroup_operations: vk::SubgroupFeatureFlags,
    /// Whether a kernel may ask that infinities, NaNs and signed zeros be kept.
    pub preserves_non_finite: bool,
    /// Whether it can confine accesses to the range that is bound, and bind nothing at all.
    pub has_strict_bounds: bool,
    pub queue_family: u32,
    /// The valid bits of that family's timestamps.
    pub timestamp_bits: u32,
}

impl Adapter {
    /// Whether a kernel can take its blocks from long arrays of descriptors.
    pub fn can_instance(&self) -> bool {
        let limits = &self.properties.limits;
        let most = (limits.max_per_stage_descriptor_storage_buffers)
            .min(limits.max_descriptor_set_storage_buffers)
            .min(limits.max_per_stage_resources);
        self.features.shader_storage_buffer_array_dynamic_indexing == vk::TRUE && most >= 1 << 14
    }

    pub fn suits_wide_kernels(&self) -> bool {
        let limits = &self.properties.limits;
        let most =
            limits.max_compute_work_group_invocations.min(limits.max_compute_work_group_size[0]);
        self.info.kind != DeviceKind::Software
            && most >= WIDE_GROUP
            && limits.max_compute_shared_memory_size >= WIDE_SHARED
    }
}

pub(crate) fn adapters(instance: &Instance) -> Result<Vec<Adapter>> {
    // SAFETY: the instance is alive.
    let devices = match unsafe { instance.raw.enumerate_physical_devices() } {
        // The loader's answer when its drivers find no hardware.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        other => other.doing("listing devices")?,
    };
    Ok(devices.into_iter().enumerate().map(|(index, raw)| describe(instance, index, raw)).collect())
}

fn describe(instance: &Instance, index: usize, raw: vk::PhysicalDevice) -> Adapter {
    // SAFETY: `raw` comes from this instance, and these are queries.
    let (properties, features, memory, extensions, families) = unsafe {
        (
            instance.raw.get_physical_device_properties(raw),
            instance.raw.get_physical_device_features(raw),
            instance.raw.get_physical_device_memory_properties(raw),
            instance.raw.enumerate_device_extension_properties(raw).unwrap_or_default(),
            instance.raw.get_physical_device_queue_family_properties(raw),
        )
    };
    let family_with = |flags| families.iter().position(|family| family.queue_flags.contains(flags));
    let queue_family = family_with(vk::QueueFlags::COMPUTE | vk::QueueFlags::GRAPHICS)
        .or_else(|| family_with(vk::QueueFlags::COMPUTE));
    let version = properties.api_version;
    let unusable = if version < vk::API_VERSION_1_1 {
        Some("it does not support Vulkan 1.1".to_owned())
    } else {
        queue_family.is_none().then(|| "it has no compute queue".to_owned())
    };
    let parts = [vk::api_version_major, vk::api_version_minor, vk::api_version_patch];
    let info = DeviceInfo {
        index,
        name: properties.device_name_as_c_str().unwrap_or_default().to_string_lossy().into_owned(),
        kind: match properties.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => DeviceKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => DeviceKind::Integrated,
            vk::PhysicalDeviceType::VIRTUAL_GPU => DeviceKind::Virtual,
            vk::PhysicalDeviceType::CPU => DeviceKind::Software,
            _ => DeviceKind::Other,
        },
        driver: driver(instance, raw, &properties),
        vulkan_version: parts.map(|part| part(version).to_string()).join("."),
        memory_bytes: own_memory(memory.memory_heaps_as_slice()),
        unusable,
    };
    let timestamp_bits = queue_family.map_or(0, |family| families[family].timestamp_valid_bits);
    let queue_family = queue_family.unwrap_or(0) as u32;
    let (subgroup_operations, preserves_non_finite) = match info.unusable {
        None => arithmetic(instance, raw, version.min(instance.version)),
        Some(_) => Default::default(),
    };
    let has_strict_bounds =
        info.unusable.is_none() && has_strict_bounds(instance, raw, &extensions);
    Adapter {
        has_strict_bounds,
        raw,
        info,
        properties,
        features,
        memory,
        extensions,
        subgroup_operations,
        preserves_non_finite,
        queue_family,
        timestamp_bits,
    }
}

fn has_strict_bounds(
    instance: &Instance,
    raw: vk::PhysicalDevice,
    extensions: &[vk::ExtensionProperties],
) -> bool {
    let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
    if !those_offered(&[ash::ext::robustness2::NAME], extensions).is_empty() {
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut robustness);
        // SAFETY: the device supports Vulkan 1.1, and the extension that has this structure.
        unsafe { instance.raw.get_physical_device_features2(raw, &mut chain) };
    }
    robustness.robust_buffer_access2 == vk::TRUE && robustness.null_descriptor == vk::TRUE
}

/// Beside a discrete card, the largest heap of all is often the system's.
fn own_memory(heaps: &[vk::MemoryHeap]) -> u64 {
    let own = heaps.iter().filter(|heap| heap.flags.contains(vk::MemoryHeapFlags::DEVICE_LOCAL));
    own.map(|heap| heap.size).max().unwrap_or(0)
}

/// The subgroup operations of its kernels, and whether they can keep infinities and NaNs.
fn arithmetic(
    instance: &Instance,
    raw: vk::PhysicalDevice,
    version: u32,
) -> (vk::SubgroupFeatureFlags, bool) {
    let mut subgroups = vk::PhysicalDeviceSubgroupProperties::default();
    let mut floats = vk::PhysicalDeviceFloatControlsProperties::default();
    let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut subgroups);
    if version >= vk::API_VERSION_1_2 {
        chain = chain.push_next(&mut floats);
    }
    // SAFETY: the device supports Vulkan 1.1, and 1.2 if the chain has a structure of that.
    unsafe { instance.raw.get_physical_device_properties2(raw, &mut chain) };
    let in_kernels = subgroups.supported_stages.contains(vk::ShaderStageFlags::COMPUTE);
    let operations = if in_kernels { subgroups.supported_operations } else { Default::default() };
    (operations, floats.shader_signed_zero_inf_nan_preserve_float32 == vk::TRUE)
}

fn driver(
    instance: &Instance,
    raw: vk::PhysicalDevice,
    properties: &vk::PhysicalDeviceProperties,
) -> String {
    if properties.api_version.min(instance.version) < vk::API_VERSION_1_2 {
        return format!("version {:#x}", properties.driver_version);
    }
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut chain = vk::PhysicalDeviceProperties2::default().push_next(&mut driver);
    // SAFETY: the instance and the device both support Vulkan 1.2, which has this structure.
    unsafe { instance.raw.get_physical_device_properties2(raw, &mut chain) };
    let parts = [driver.driver_name_as_c_str(), driver.driver_info_as_c_str()];
    parts.map(|part| part.unwrap_or_default().to_string_lossy()).join(" ")
}

/// The index of the best usable device among those that `wanted` (an index, or part of a name)
/// matches.
pub(crate) fn choose(devices: &[DeviceInfo], wanted: Option<&str>) -> Result<usize> {
    let matches = |device: &&DeviceInfo| match wanted.map(|text| (text, text.parse::<usize>())) {
        None => true,
        Some((_, Ok(index))) if index < 100 => device.index == index,
        Some((text, _)) => device.name.to_lowercase().contains(&text.to_lowercase()),
    };
    let rank = |d: &&DeviceInfo| (d.unusable.is_some(), d.kind, u64::MAX - d.memory_bytes);
    match (devices.iter().filter(matches).min_by_key(rank), wanted) {
        (Some(DeviceInfo { index, unusable: None, .. }), _) => Ok(*index),
        (Some(DeviceInfo { name, unusable: Some(why), .. }), _) => {
            Err(no_device(format!("{name} cannot be used: {why}")))
        }
        (None, Some(wanted)) if !devices.is_empty() => {
            let listed: Vec<_> =
                devices.iter().map(|d| format!("{}: {}", d.index, d.name)).collect();
            let error = Error::new(ErrorKind::Device, format!("no device matches `{wanted}`"));
            Err(error.help(format!("the devices are {}", listed.join("; "))))
        }
        (None, _) => Err(no_device("no Vulkan device was found")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn devices() -> Vec<DeviceInfo> {
        let listed = [
            ("llvmpipe", DeviceKind::Software, None),
            ("Old Card", DeviceKind::Discrete, Some("it has no compute queue")),
            ("Iris", DeviceKind::Integrated, None),
            ("RTX 4090", DeviceKind::Discrete, None),
        ];
        let info = |(index, (name, kind, unusable)): (usize, (&str, _, Option<&str>))| DeviceInfo {
            index,
            name: name.into(),
            kind,
            driver: String::new(),
            vulkan_version: String::new(),
            memory_bytes: 1,
            unusable: unusable.map(Into::into),
        };
        listed.into_iter().enumerate().map(info).collect()
    }

    #[test]
    fn prefers_a_usable_discrete_device() {
        assert_eq!(choose(&devices(), None).unwrap(), 3);
        assert_eq!(choose(&devices()[..3], None).unwrap(), 2);
    }

    #[test]
    fn a_cards_memory_is_not_the_systems() {
        let card = vk::MemoryHeap { size: 8, flags: vk::MemoryHeapFlags::DEVICE_LOCAL };
        assert_eq!(own_memory(&[card, vk::MemoryHeap::default().size(64)]), 8);
    }

    #[test]
    fn finds_a_device_by_index_or_name() {
        assert_eq!(choose(&devices(), Some("0")).unwrap(), 0);
        assert_eq!(choose(&devices(), Some("iris")).unwrap(), 2);
        assert_eq!(choose(&devices(), Some("4090")).unwrap(), 3);
    }

    #[test]
    fn says_why_none_will_do() {
        let message = |devices: &[_], wanted| choose(devices, wanted).unwrap_err().to_string();
        assert!(message(&devices(), Some("old")).contains("no compute queue"));
        assert!(message(&devices(), Some("7")).contains("2: Iris"));
        assert!(message(&[], None).contains("mesa-vulkan-drivers"));
    }
}
