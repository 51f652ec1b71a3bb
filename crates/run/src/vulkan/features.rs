//! What a device can do, by name: its extensions and features, and the SPIR-V capabilities that they allow.

use std::ffi::{CStr, CString};

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::Capability;

use crate::{Error, Result};

const TABLE: &str = include_str!("features.txt");

/// The bits of `VkSubgroupFeatureFlags` and of `VkShaderStageFlags`, spelt as in AmberScript and in the table's form.
const SUBGROUP_OPERATIONS: &str = "basic=GroupNonUniform vote=GroupNonUniformVote arithmetic=GroupNonUniformArithmetic \
    ballot=GroupNonUniformBallot shuffle=GroupNonUniformShuffle shuffleRelative=GroupNonUniformShuffleRelative \
    clustered=GroupNonUniformClustered quad=GroupNonUniformQuad";
const SUBGROUP_STAGES: &str = "vertex tessellationControl tessellationEvaluation geometry fragment compute";

/// Any structure of features: a header, then Booleans. None has as many as this has room for.
#[repr(C)]
struct Structure {
    kind: vk::StructureType,
    next: *mut Structure,
    values: [vk::Bool32; 64],
}

#[derive(Default)]
pub struct Features {
    /// Whether each name that we know is on.
    names: FxHashMap<&'static str, bool>,
    /// For each capability that the table has, the names that allow it.
    capabilities: Vec<(&'static str, &'static str)>,
    extensions: Vec<CString>,
    /// Linked to one another, so never moved or grown.
    chain: Box<[Structure]>,
}

/// Each row's words.
fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    let starts: Vec<usize> = TABLE.match_indices("\nVK_").map(|found| found.0).chain([TABLE.len()]).collect();
    (1..starts.len()).map(move |row| TABLE[starts[row - 1]..starts[row]].split_whitespace().collect())
}

fn name_of(word: &str) -> &str {
    word.split_once('=').map_or(word, |parts| parts.0)
}

/// Features that no job can use, and that some devices cannot have together with robust buffer access.
fn is_unwanted(name: &str) -> bool {
    name.ends_with("UpdateAfterBind") || name.ends_with("CaptureReplay")
}

impl Features {
    /// All that the device has, and the `extensions` that are asked for besides.
    pub fn of(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        has_1_3: bool,
        subgroups: &vk::PhysicalDeviceSubgroupProperties,
        extensions: &[String],
    ) -> Result<Features> {
        let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let offered: Vec<_> = offered.iter().flat_map(|extension| extension.extension_name_as_c_str()).collect();
        let find = |name: &str| offered.iter().find(|offered| offered.to_bytes() == name.as_bytes()).copied();
        let mut features = Features::default();
        for name in extensions {
            let found = find(name).ok_or_else(|| Error::Vulkan(format!("the device lacks the extension {name}")))?;
            features.extensions.push(found.into());
        }
        let (mut chain, mut members, mut chained) = (Vec::new(), Vec::new(), FxHashSet::default());
        for row in rows() {
            let name = name_of(row[0]);
            let is_on = name.strip_prefix("VK_VERSION_").map_or(find(name).is_some(), |it| has_1_3 || it != "1_3");
            features.extensions.extend(find(name).map(CString::from));
            features.note(row[0], is_on);
            let [_, kind, ref words @ ..] = row[..] else { continue };
            words.iter().for_each(|word| features.note(word, false));
            // An extension's structure may not stand beside that of a version which took its features over.
            if is_on && !chained.contains(words[0]) {
                let kind = vk::StructureType::from_raw(kind.parse().expect("the table's second words are numbers"));
                chain.push(Structure { kind, next: std::ptr::null_mut(), values: [0; 64] });
                chained.extend(words.iter().copied());
                members.push(words.to_vec());
            }
        }
        features.extensions.sort();
        features.extensions.dedup();
        features.chain = chain.into();
        unsafe { (instance.fp_v1_1().get_physical_device_features2)(physical, features.link()) };
        for (structure, words) in features.chain.iter_mut().zip(members) {
            for (value, name) in structure.values.iter_mut().zip(words.into_iter().map(name_of)) {
                features.names.insert(name, *value != vk::FALSE);
                *value &= vk::Bool32::from(!is_unwanted(name));
            }
        }
        let (operations, stages) = (subgroups.supported_operations.as_raw(), subgroups.supported_stages.as_raw());
        for (words, bits) in [(SUBGROUP_OPERATIONS, operations), (SUBGROUP_STAGES, stages)] {
            words.split(' ').enumerate().for_each(|(bit, word)| features.note(word, bits >> bit & 1 == 1));
        }
        Ok(features)
    }

    fn note(&mut self, word: &'static str, is_on: bool) {
        self.names.insert(name_of(word), is_on);
        if let Some((name, capabilities)) = word.split_once('=') {
            self.capabilities.extend(capabilities.split(',').map(|capability| (capability, name)));
        }
    }

    /// Chains the structures, and gives the first. The pointers hold until `self.chain` is next borrowed.
    fn link(&mut self) -> *mut vk::PhysicalDeviceFeatures2<'static> {
        let (count, first) = (self.chain.len(), self.chain.as_mut_ptr());
        (1..count).for_each(|index| unsafe { (*first.add(index - 1)).next = first.add(index) });
        first.cast()
    }

    /// Opens the device with all of these on.
    pub fn open(&mut self, instance: &ash::Instance, physical: vk::PhysicalDevice, family: u32) -> Result<ash::Device> {
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let names: Vec<_> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
        info.p_next = self.link().cast();
        Ok(unsafe { instance.create_device(physical, &info, None) }?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.get(name) == Some(&true)
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| **extension == *name)
    }

    /// Fails unless a feature is on. AmberScript puts the name of its structure and a dot before some.
    pub fn require(&self, name: &str) -> Result<()> {
        match self.names.get(name.split_once('.').map_or(name, |parts| parts.1)) {
            Some(true) => Ok(()),
            Some(false) => Err(Error::Vulkan(format!("the device lacks the feature {name}"))),
            None => Err(Error::Vulkan(format!("`{name}` is not a feature that Shadewright can turn on"))),
        }
    }

    /// Fails if a capability needs something that the device lacks.
    pub fn allow(&self, capability: Capability) -> Result<()> {
        let rows = self.capabilities.iter().filter(|row| Capability::from_name(row.0) == Some(capability));
        let mut names: Vec<_> = rows.map(|row| row.1).collect();
        if names.is_empty() || names.iter().any(|name| self.has(name)) {
            return Ok(());
        }
        names.dedup();
        let names = names.join(" or ");
        Err(Error::Vulkan(format!("the shader has the capability {capability}, but the device lacks {names}")))
    }
}
