//! Loading the driver, and opening a device with all that it can do.

use std::cell::Cell;

use ash::vk;
use shadewright_spirv::Version;

use super::features::Features;
use crate::{Error, Format, Result};

const HOW_TO_GET_ONE: &str =
    "install your GPU's Vulkan driver, or Mesa's software one (`apt install libvulkan1 mesa-vulkan-drivers`)";

/// An open device, with the facts that the checks before each command need.
pub struct Context {
    /// Keeps the loader in memory.
    entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub limits: vk::PhysicalDeviceLimits,
    pub can_draw: bool,
    pub features: Features,
    /// What a stage gets unless it asks for another.
    pub subgroup_size: u32,
    pub subgroup_control: vk::PhysicalDeviceSubgroupSizeControlProperties<'static>,
    pub float_controls: vk::PhysicalDeviceFloatControlsProperties<'static>,
    pub newest_spirv: Version,
    /// A command never finished, so nothing may be destroyed or waited for.
    pub is_hung: Cell<bool>,
}

fn no_driver(reason: impl std::fmt::Display) -> Error {
    Error::Vulkan(format!("there is no Vulkan driver ({reason}); {HOW_TO_GET_ONE}"))
}

impl Context {
    pub fn new(features: &[String], extensions: &[String]) -> Result<Context> {
        // SAFETY: loading the system's Vulkan loader runs its initialisers, which is what asking for Vulkan means.
        let entry = unsafe { ash::Entry::load() }.map_err(no_driver)?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides drivers that do not conform in full, such as MoltenVK, unless it is asked for them.
        // SAFETY: it takes no handle.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.map_err(no_driver)?;
        let portability = [vk::KHR_PORTABILITY_ENUMERATION_NAME.as_ptr()];
        if offered.iter().any(|it| it.extension_name_as_c_str() == Ok(vk::KHR_PORTABILITY_ENUMERATION_NAME)) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&portability);
        }
        // SAFETY: `info` points only to locals, and names an extension only if that is offered.
        let instance = unsafe { entry.create_instance(&info, None) }.map_err(no_driver)?;
        // The last `Entry` unloads the loader, so one must outlive the instance.
        Context::open(entry.clone(), instance.clone(), features, extensions).inspect_err(|_| {
            // SAFETY: no device was opened, and nothing else holds the instance.
            unsafe { instance.destroy_instance(None) };
        })
    }

    fn open(entry: ash::Entry, instance: ash::Instance, wanted: &[String], extensions: &[String]) -> Result<Context> {
        let Candidate { physical, family, can_draw, properties } = choose(&instance)?;
        let has_1_3 = properties.api_version >= vk::API_VERSION_1_3;
        let subgroups: vk::PhysicalDeviceSubgroupProperties = further_properties(&instance, physical);
        let mut features = Features::of(&instance, physical, has_1_3, &subgroups, extensions)?;
        wanted.iter().try_for_each(|name| features.require(name))?;
        let subgroup_control = match features.has("subgroupSizeControl") {
            true => further_properties(&instance, physical),
            false => Default::default(),
        };
        let device = features.open(&instance, physical, family)?;
        Ok(Context {
            float_controls: further_properties(&instance, physical),
            entry,
            instance,
            physical,
            device,
            family,
            limits: properties.limits,
            can_draw,
            features,
            subgroup_size: subgroups.subgroup_size,
            subgroup_control,
            newest_spirv: if has_1_3 { Version::V1_6 } else { Version::V1_5 },
            is_hung: Cell::new(false),
        })
    }

    pub fn format_properties(&self, format: Format) -> vk::FormatProperties {
        // SAFETY: a query, of a device that is this instance's.
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format.raw()) }
    }

    /// Whether images of `format` can be used in a way.
    pub fn has_tiled(&self, format: Format, feature: vk::FormatFeatureFlags) -> bool {
        self.format_properties(format).optimal_tiling_features.contains(feature)
    }

    /// Memory that meets `requirements` and has `flags`, and if there is such, the `preferred` ones too.
    pub fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
        preferred: vk::MemoryPropertyFlags,
        is_addressed: bool,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: a query, of a device that is this instance's.
        let properties = unsafe { self.instance.get_physical_device_memory_properties(self.physical) };
        let fits = |&(index, kind): &(u32, &vk::MemoryType)| {
            requirements.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(flags)
        };
        let (index, _) = (0..)
            .zip(properties.memory_types_as_slice())
            .filter(fits)
            .min_by_key(|(_, kind)| !kind.property_flags.contains(preferred))
            .ok_or(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)?;
        let addressed =
            if is_addressed { vk::MemoryAllocateFlags::DEVICE_ADDRESS } else { vk::MemoryAllocateFlags::empty() };
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(addressed);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(requirements.size)
            .memory_type_index(index)
            .push_next(&mut addressed);
        // SAFETY: the type of memory is one of the device's, and an address is asked for only with that feature on.
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }
}

fn further_properties<T: vk::ExtendsPhysicalDeviceProperties2 + Default>(
    instance: &ash::Instance,
    physical: vk::PhysicalDevice,
) -> T {
    let mut properties = T::default();
    let mut all = vk::PhysicalDeviceProperties2::default().push_next(&mut properties);
    // SAFETY: the device is this instance's and has Vulkan 1.2, and the chain is two live locals.
    unsafe { instance.get_physical_device_properties2(physical, &mut all) };
    properties
}

/// A device, with a queue family that computes and, if any does, draws.
struct Candidate {
    physical: vk::PhysicalDevice,
    family: u32,
    can_draw: bool,
    properties: vk::PhysicalDeviceProperties,
}

fn candidate(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Option<Candidate> {
    // SAFETY: a query, of a device that is this instance's.
    let properties = unsafe { instance.get_physical_device_properties(physical) };
    // SAFETY: a query, of a device that is this instance's.
    let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
    let (family, can_draw) = (0..)
        .zip(families)
        .filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE))
        .map(|(index, family)| (index, family.queue_flags.contains(vk::QueueFlags::GRAPHICS)))
        .min_by_key(|&(_, can_draw)| !can_draw)?;
    Some(Candidate { physical, family, can_draw, properties })
}

fn choose(instance: &ash::Instance) -> Result<Candidate> {
    use vk::PhysicalDeviceType as Kind;
    // SAFETY: the instance is live.
    let devices = unsafe { instance.enumerate_physical_devices() }.map_err(no_driver)?;
    let ranks = [Kind::DISCRETE_GPU, Kind::INTEGRATED_GPU, Kind::VIRTUAL_GPU];
    let rank = |it: &Candidate| ranks.iter().position(|&kind| kind == it.properties.device_type).unwrap_or(ranks.len());
    let is_too_old = |it: &Candidate| it.properties.api_version < vk::API_VERSION_1_2;
    let candidates = devices.into_iter().filter_map(|physical| candidate(instance, physical));
    let best = candidates.min_by_key(|it| (is_too_old(it), rank(it))).ok_or_else(|| no_driver("no device computes"))?;
    if is_too_old(&best) {
        let name = best.properties.device_name_as_c_str().unwrap_or_default().to_string_lossy();
        let minor = vk::api_version_minor(best.properties.api_version);
        return Err(Error::Vulkan(format!("the device {name} is too old: it has Vulkan 1.{minor}, and 1.2 is needed")));
    }
    Ok(best)
}

impl Drop for Context {
    fn drop(&mut self) {
        if self.is_hung.get() {
            // The driver's threads are still running its code.
            return std::mem::forget(self.entry.clone());
        }
        // SAFETY: every object of the device is gone, it is idle, and nothing uses either handle afterwards.
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
