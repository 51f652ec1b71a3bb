//! What a device can do, by name: its extensions and features, and the SPIR-V that they allow.
//!
//! All names come from `features.txt`, whose head explains its form.

use std::ffi::{CStr, CString};

use ash::vk;
use rustc_hash::{FxHashMap, FxHashSet};
use shadewright_spirv::Capability;

use crate::{Error, Result};

const TABLE: &str = include_str!("features.txt");

/// The bits of `VkSubgroupFeatureFlags` from the lowest, spelt as in AmberScript and in the table's form.
const SUBGROUP_OPERATIONS: &str = "basic=GroupNonUniform vote=GroupNonUniformVote arithmetic=GroupNonUniformArithmetic \
    ballot=GroupNonUniformBallot shuffle=GroupNonUniformShuffle shuffleRelative=GroupNonUniformShuffleRelative \
    clustered=GroupNonUniformClustered quad=GroupNonUniformQuad partitioned=GroupNonUniformPartitionedEXT";
/// The bits of `VkShaderStageFlags` from the lowest, which is also the order of SPIR-V's execution models.
pub const SUBGROUP_STAGES: &str = "vertex tessellationControl tessellationEvaluation geometry fragment compute";

/// A version, an extension or a feature, with the SPIR-V capabilities and extensions that it allows.
#[derive(Clone)]
struct Name {
    name: &'static str,
    allows: Vec<&'static str>,
}

/// Reads words of the form `NAME` or `NAME=ALLOWED,ALLOWED`.
fn names(text: &'static str) -> Vec<Name> {
    let (mut names, mut list_goes_on) = (Vec::<Name>::new(), false);
    for word in text.split_whitespace() {
        let mut parts = word.split_terminator(['=', ',']);
        match names.last_mut().filter(|_| list_goes_on) {
            Some(last) => last.allows.extend(parts),
            None => names.push(Name { name: parts.next().unwrap_or(word), allows: parts.collect() }),
        }
        list_goes_on = word.ends_with(',');
    }
    names
}

/// Any structure of features: a header, then Booleans. None has as many as this has room for.
#[repr(C)]
struct Structure {
    kind: vk::StructureType,
    next: *mut Structure,
    values: [vk::Bool32; 64],
}

/// All that one device has.
#[derive(Default)]
pub struct Features {
    /// Whether each name that we know is on.
    is_on: FxHashMap<&'static str, bool>,
    /// For each capability and extension of SPIR-V that the table has, the names that allow it, and whether each is on.
    allowed_by: FxHashMap<&'static str, Vec<(&'static str, bool)>>,
    extensions: Vec<CString>,
    /// Linked to one another, so never moved or grown.
    chain: Box<[Structure]>,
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
        // SAFETY: `physical` is one of this instance's devices.
        let offered = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let offered: Vec<_> = offered.iter().flat_map(|extension| extension.extension_name_as_c_str()).collect();
        let find = |name: &str| offered.iter().find(|offered| offered.to_bytes() == name.as_bytes()).copied();
        let mut features = Features::default();
        for name in extensions {
            let found = find(name).ok_or_else(|| Error::Vulkan(format!("the device lacks the extension {name}")))?;
            features.extensions.push(found.into());
        }
        let table = names(&TABLE[TABLE.find("\nVK_").expect("the table has rows")..]);
        // For each row that is on and has a structure: the structure's place in the chain, and its members.
        let (mut chain, mut structures, mut places) = (Vec::new(), Vec::new(), FxHashMap::default());
        for row in table.chunk_by(|_, next| !next.name.starts_with("VK_")) {
            let name = row[0].name;
            let is_on = name.strip_prefix("VK_VERSION_").map_or(find(name).is_some(), |it| has_1_3 || it != "1_3");
            features.extensions.extend(find(name).map(CString::from));
            features.note(&row[0], is_on);
            let [_, kind, members @ ..] = row else { continue };
            if !is_on {
                members.iter().for_each(|member| features.note(member, false));
                continue;
            }
            // An extension's structure may not stand beside that of a version which took its features over.
            let is_taken_over = |(_, earlier): &(usize, &[Name])| {
                earlier.iter().any(|it| it.name == members[0].name && it.allows == members[0].allows)
            };
            if !structures.iter().any(is_taken_over) {
                let kind = vk::StructureType::from_raw(kind.name.parse().expect("a row's second word is a number"));
                let place = *places.entry(kind).or_insert_with(|| {
                    chain.push(Structure { kind, next: std::ptr::null_mut(), values: [0; 64] });
                    chain.len() - 1
                });
                structures.push((place, members));
            }
        }
        features.extensions.sort();
        features.extensions.dedup();
        features.chain = chain.into();
        // SAFETY: the chain starts with a `VkPhysicalDeviceFeatures2`, and each structure has room for its members.
        unsafe { (instance.fp_v1_1().get_physical_device_features2)(physical, features.link()) };
        for (place, members) in structures {
            for (index, member) in members.iter().enumerate() {
                features.note(member, features.chain[place].values[index] != vk::FALSE);
                features.chain[place].values[index] &= vk::Bool32::from(!is_unwanted(member.name));
            }
        }
        let (operations, stages) = (subgroups.supported_operations.as_raw(), subgroups.supported_stages.as_raw());
        for (words, bits) in [(SUBGROUP_OPERATIONS, operations), (SUBGROUP_STAGES, stages)] {
            names(words).iter().enumerate().for_each(|(bit, name)| features.note(name, bits >> bit & 1 == 1));
        }
        Ok(features)
    }

    fn note(&mut self, name: &Name, is_on: bool) {
        *self.is_on.entry(name.name).or_default() |= is_on;
        for allowed in &name.allows {
            // A capability may have several spellings, of which this is the grammar's first.
            let allowed = Capability::from_name(allowed).map_or(*allowed, Capability::name);
            self.allowed_by.entry(allowed).or_default().push((name.name, is_on));
        }
    }

    /// Chains the structures, and gives the first. The pointers hold until `self.chain` is next borrowed.
    fn link(&mut self) -> *mut vk::PhysicalDeviceFeatures2<'static> {
        let (count, first) = (self.chain.len(), self.chain.as_mut_ptr());
        for index in 1..count {
            // SAFETY: both indices are below the chain's length.
            unsafe { (*first.add(index - 1)).next = first.add(index) };
        }
        first.cast()
    }

    /// Opens the device with all of these on.
    pub fn open(&mut self, instance: &ash::Instance, physical: vk::PhysicalDevice, family: u32) -> Result<ash::Device> {
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let names: Vec<_> = self.extensions.iter().map(|name| name.as_ptr()).collect();
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);
        info.p_next = self.link().cast();
        // SAFETY: the names and the chain are ours until the call returns, and hold only what the device offered.
        Ok(unsafe { instance.create_device(physical, &info, None) }?)
    }

    pub fn has(&self, name: &str) -> bool {
        self.is_on.get(name) == Some(&true)
    }

    pub fn has_extension(&self, name: &CStr) -> bool {
        self.extensions.iter().any(|extension| **extension == *name)
    }

    /// Fails unless a feature is on. AmberScript puts the name of its structure and a dot before some.
    pub fn require(&self, name: &str) -> Result<()> {
        match self.is_on.get(name.split_once('.').map_or(name, |(_, member)| member)) {
            Some(true) => Ok(()),
            Some(false) => Err(Error::Vulkan(format!("the device lacks the feature {name}"))),
            None => Err(Error::Vulkan(format!("`{name}` is not a feature that Shadewright can turn on"))),
        }
    }

    /// Fails unless something that is on allows a capability or an extension of SPIR-V. `kind` says which it is.
    pub fn allow(&self, kind: &str, name: &str) -> Result<()> {
        let reason = match self.allowed_by.get(name) {
            Some(ways) if ways.iter().any(|&(_, is_on)| is_on) => return Ok(()),
            Some(ways) => {
                let mut seen = FxHashSet::default();
                let names: Vec<_> = ways.iter().map(|&(name, _)| name).filter(|&name| seen.insert(name)).collect();
                format!("but the device lacks {}", names.join(" or "))
            }
            None => "which Shadewright cannot turn on for Vulkan".into(),
        };
        Err(Error::Vulkan(format!("the shader has the {kind} {name}, {reason}")))
    }
}
