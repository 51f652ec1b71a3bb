//! Loading the driver, and opening a device with all that it can do.

use std::cell::Cell;
use std::ffi::{CStr, CString};

use ash::vk;
use shadewright_spirv::Version;

use crate::{Error, Format, Result};

const HOW_TO_GET_ONE: &str =
    "install your GPU's Vulkan driver, or Mesa's software one (`apt install libvulkan1 mesa-vulkan-drivers`)";

/// The members of `VkPhysicalDeviceFeatures`, in order.
const CORE_FEATURES: &str = "robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader \
    tessellationShader sampleRateShading dualSrcBlend logicOp multiDrawIndirect drawIndirectFirstInstance depthClamp \
    depthBiasClamp fillModeNonSolid depthBounds wideLines largePoints alphaToOne multiViewport samplerAnisotropy \
    textureCompressionETC2 textureCompressionASTC_LDR textureCompressionBC occlusionQueryPrecise pipelineStatisticsQuery \
    vertexPipelineStoresAndAtomics fragmentStoresAndAtomics shaderTessellationAndGeometryPointSize shaderImageGatherExtended \
    shaderStorageImageExtendedFormats shaderStorageImageMultisample shaderStorageImageReadWithoutFormat \
    shaderStorageImageWriteWithoutFormat shaderUniformBufferArrayDynamicIndexing shaderSampledImageArrayDynamicIndexing \
    shaderStorageBufferArrayDynamicIndexing shaderStorageImageArrayDynamicIndexing shaderClipDistance shaderCullDistance \
    shaderFloat64 shaderInt64 shaderInt16 shaderResourceResidency shaderResourceMinLod sparseBinding sparseResidencyBuffer \
    sparseResidencyImage2D sparseResidencyImage3D sparseResidency2Samples sparseResidency4Samples sparseResidency8Samples \
    sparseResidency16Samples sparseResidencyAliased variableMultisampleRate inheritedQueries";

/// Extensions that shaders may need, each with its structure of features. They are on wherever they exist.
const EXTENSIONS: [(&CStr, vk::StructureType); 12] = [
    (vk::EXT_SHADER_ATOMIC_FLOAT_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT),
    (vk::EXT_SHADER_ATOMIC_FLOAT2_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),
    (vk::EXT_SHADER_IMAGE_ATOMIC_INT64_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT),
    (vk::EXT_DEPTH_CLAMP_ZERO_ONE_NAME, vk::StructureType::PHYSICAL_DEVICE_DEPTH_CLAMP_ZERO_ONE_FEATURES_EXT),
    (vk::KHR_COOPERATIVE_MATRIX_NAME, vk::StructureType::PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR),
    // A driver that offers this one requires it.
    (vk::KHR_PORTABILITY_SUBSET_NAME, vk::StructureType::PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR),
    (vk::KHR_SHADER_CLOCK_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_CLOCK_FEATURES_KHR),
    (vk::KHR_SHADER_EXPECT_ASSUME_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_EXPECT_ASSUME_FEATURES_KHR),
    (vk::KHR_SHADER_FLOAT_CONTROLS2_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR),
    (
        vk::KHR_SHADER_MAXIMAL_RECONVERGENCE_NAME,
        vk::StructureType::PHYSICAL_DEVICE_SHADER_MAXIMAL_RECONVERGENCE_FEATURES_KHR,
    ),
    (vk::KHR_SHADER_SUBGROUP_ROTATE_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_SUBGROUP_ROTATE_FEATURES_KHR),
    (
        vk::KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_NAME,
        vk::StructureType::PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR,
    ),
];

/// The same, for what a Vulkan 1.3 device has without asking.
const BEFORE_1_3: [(&CStr, vk::StructureType); 5] = [
    (
        vk::EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_NAME,
        vk::StructureType::PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
    ),
    (vk::KHR_MAINTENANCE4_NAME, vk::StructureType::PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES),
    (vk::KHR_SHADER_INTEGER_DOT_PRODUCT_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES),
    (vk::KHR_SHADER_TERMINATE_INVOCATION_NAME, vk::StructureType::PHYSICAL_DEVICE_SHADER_TERMINATE_INVOCATION_FEATURES),
    (
        vk::KHR_ZERO_INITIALIZE_WORKGROUP_MEMORY_NAME,
        vk::StructureType::PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES,
    ),
];

/// Any structure of features: a header, then Booleans. None has as many as this has room for.
#[repr(C)]
struct Features {
    kind: vk::StructureType,
    next: *mut Features,
    values: [vk::Bool32; 64],
}

pub struct Context {
    /// Keeps the loader in memory.
    entry: ash::Entry,
    pub instance: ash::Instance,
    pub physical: vk::PhysicalDevice,
    pub device: ash::Device,
    pub family: u32,
    pub limits: vk::PhysicalDeviceLimits,
    pub subgroup_sizes: [u32; 2],
    pub has_addresses: bool,
    pub newest_spirv: Version,
    /// A command never finished, so nothing may be destroyed or waited for.
    pub is_hung: Cell<bool>,
}

fn no_driver(reason: impl std::fmt::Display) -> Error {
    Error::Vulkan(format!("there is no Vulkan driver ({reason}); {HOW_TO_GET_ONE}"))
}

fn has_extension(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

impl Context {
    pub fn new(features: &[String], extensions: &[String]) -> Result<Context> {
        let entry = unsafe { ash::Entry::load() }.map_err(no_driver)?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides drivers that do not conform in full, such as MoltenVK, unless it is asked for them.
        let offered = unsafe { entry.enumerate_instance_extension_properties(None) }.map_err(no_driver)?;
        let portability = [vk::KHR_PORTABILITY_ENUMERATION_NAME.as_ptr()];
        if has_extension(&offered, vk::KHR_PORTABILITY_ENUMERATION_NAME) {
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR).enabled_extension_names(&portability);
        }
        let instance = unsafe { entry.create_instance(&info, None) }.map_err(no_driver)?;
        // The last `Entry` unloads the loader, so one must outlive the instance.
        Context::open(entry.clone(), instance.clone(), features, extensions)
            .inspect_err(|_| unsafe { instance.destroy_instance(None) })
    }

    fn open(entry: ash::Entry, instance: ash::Instance, features: &[String], extensions: &[String]) -> Result<Context> {
        let (physical, family, properties) = choose(&instance)?;
        let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let is_offered = |name: &CStr| has_extension(&offered, name);
        let mut names: Vec<CString> =
            extensions.iter().map(|name| CString::new(name.as_str()).unwrap_or_default()).collect();
        if let Some(missing) = names.iter().find(|name| !is_offered(name)) {
            return Err(Error::Vulkan(format!("the device lacks the extension {}", missing.to_string_lossy())));
        }
        let has_1_3 = properties.api_version >= vk::API_VERSION_1_3;
        let optional =
            EXTENSIONS.iter().chain(BEFORE_1_3.iter().filter(|_| !has_1_3)).filter(|extension| is_offered(extension.0));
        names.extend(optional.clone().map(|extension| extension.0.to_owned()));
        names.sort();
        names.dedup();

        let core = [
            vk::StructureType::PHYSICAL_DEVICE_FEATURES_2,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
            vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
        ];
        let kinds = core
            .into_iter()
            .chain(has_1_3.then_some(vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES))
            .chain(optional.map(|extension| extension.1));
        let mut chain: Vec<Features> =
            kinds.map(|kind| Features { kind, next: std::ptr::null_mut(), values: [0; 64] }).collect();
        let first = chain.as_mut_ptr();
        let (core_values, has_addresses) = unsafe {
            (1..chain.len()).for_each(|index| (*first.add(index - 1)).next = first.add(index));
            (instance.fp_v1_1().get_physical_device_features2)(physical, first.cast());
            ((*first).values, (*first.add(2).cast::<vk::PhysicalDeviceVulkan12Features>()).buffer_device_address != 0)
        };
        // A dotted name belongs to a later structure, all of whose features are on if they exist.
        let has = |name: &String| {
            name.contains('.')
                || CORE_FEATURES.split(' ').zip(core_values).any(|(known, value)| known == name && value != 0)
        };
        if let Some(missing) = features.iter().find(|name| !has(name)) {
            return Err(Error::Vulkan(format!("the device lacks the feature {missing}")));
        }

        let mut control = vk::PhysicalDeviceSubgroupSizeControlProperties::default();
        if has_1_3 {
            unsafe {
                instance.get_physical_device_properties2(
                    physical,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut control),
                )
            };
        }
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let names: Vec<_> = names.iter().map(|name| name.as_ptr()).collect();
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
        info.p_next = first.cast();
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        let subgroup_sizes = [control.min_subgroup_size, control.max_subgroup_size];
        Ok(Context {
            entry,
            instance,
            physical,
            device,
            family,
            limits: properties.limits,
            subgroup_sizes,
            has_addresses,
            newest_spirv: if has_1_3 { Version::V1_6 } else { Version::V1_5 },
            is_hung: Cell::new(false),
        })
    }

    pub fn format_properties(&self, format: Format) -> vk::FormatProperties {
        unsafe { self.instance.get_physical_device_format_properties(self.physical, format.raw()) }
    }

    /// Memory that meets `requirements` and has `flags`, and if there is such, the `preferred` ones too.
    pub fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
        preferred: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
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
            if self.has_addresses { vk::MemoryAllocateFlags::DEVICE_ADDRESS } else { vk::MemoryAllocateFlags::empty() };
        let mut addressed = vk::MemoryAllocateFlagsInfo::default().flags(addressed);
        let info = vk::MemoryAllocateInfo::default()
            .allocation_size(requirements.size)
            .memory_type_index(index)
            .push_next(&mut addressed);
        Ok(unsafe { self.device.allocate_memory(&info, None) }?)
    }
}

/// The device to use, with a queue family that computes and, if any does, draws.
fn choose(instance: &ash::Instance) -> Result<(vk::PhysicalDevice, u32, vk::PhysicalDeviceProperties)> {
    let candidates =
        unsafe { instance.enumerate_physical_devices() }.map_err(no_driver)?.into_iter().filter_map(|physical| {
            let properties = unsafe { instance.get_physical_device_properties(physical) };
            let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
            let computing =
                (0..).zip(families).filter(|(_, family)| family.queue_flags.contains(vk::QueueFlags::COMPUTE));
            let (family, _) =
                computing.min_by_key(|(_, family)| !family.queue_flags.contains(vk::QueueFlags::GRAPHICS))?;
            (properties.api_version >= vk::API_VERSION_1_2).then_some((physical, family, properties))
        });
    let ranks = [vk::PhysicalDeviceType::DISCRETE_GPU, vk::PhysicalDeviceType::INTEGRATED_GPU];
    let best = candidates.min_by_key(|(.., properties)| {
        ranks.iter().position(|&kind| kind == properties.device_type).unwrap_or(ranks.len())
    });
    best.ok_or_else(|| no_driver("no device has Vulkan 1.2"))
}

impl Drop for Context {
    fn drop(&mut self) {
        if self.is_hung.get() {
            // The driver's threads are still running its code.
            return std::mem::forget(self.entry.clone());
        }
        unsafe {
            self.device.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
