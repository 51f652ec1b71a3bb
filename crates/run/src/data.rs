//! Buffers and images by the names that a shader gives them, for callers that hold arrays in memory.
//!
//! Where `buffer_array` converts whatever numbers a file has, this is strict: an array must have the type and the shape
//! of its member. What is given can be taken back after a run, in the same form.

use serde_json::Value;
use shadewright_ir::Type;
use shadewright_source::limits::run::{DESCRIPTORS, RESOURCE_BYTES};

use crate::array::{size_of, type_name};
use crate::error::{input, within};
use crate::json::{self, member_names, scalar_of};
use crate::layout::{Layout, Types};
use crate::{Array, Binding, BindingKind, Error, Job, Pictures, Resource, Result, Shader, Slot};

/// The contents of a buffer, a member or an image.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    /// Numbers, lists and objects, as [`Shader::bytes_from_json`] takes them.
    Json(Value),
    /// The numbers of a scalar, a vector, a matrix (by columns) or arrays of one, without padding; or a picture.
    Array(Array),
    /// Some of a structure's members. In an array of structures, each is an array with the value of every element.
    Members(Vec<(String, Data)>),
    /// A whole buffer, as it is laid out.
    Bytes(Vec<u8>),
}

/// What a name stands for.
struct Named {
    /// `None` for the push constants.
    slot: Option<Slot>,
    /// Its place in an array of descriptors.
    element: usize,
    /// The member of the block, unless the whole is meant.
    member: Option<u32>,
}

/// An array, a matrix or a vector that encloses a [`Part`].
#[derive(Clone, Copy)]
struct Axis {
    /// `None` for an array of any length.
    length: Option<usize>,
    stride: usize,
    /// Where the first element of it starts.
    start: usize,
}

/// A value in a block, or the same member of every element of some arrays.
#[derive(Clone)]
struct Part<'a> {
    types: &'a Types,
    /// What messages call it.
    path: String,
    layout: Layout,
    start: usize,
    /// The outermost first.
    axes: Vec<Axis>,
}

impl<'a> Part<'a> {
    fn member(&self, index: u32, path: String) -> Part<'a> {
        let (offset, layout) = self.types.member(self.layout, index);
        Part { types: self.types, path, layout, start: self.start + offset as usize, axes: self.axes.clone() }
    }

    /// Steps into arrays, matrices and vectors, and into each structure of one member whose name is not `wanted`.
    fn innermost(mut self, wanted: Option<&str>) -> Part<'a> {
        let module = &self.types.module;
        loop {
            let length = module.member_count(self.layout.ty).map(|count| count as usize);
            match module.ty(self.layout.ty) {
                Type::Struct { members: [_] } if wanted != Some(&member_names(module, self.layout.ty)[0]) => {}
                Type::Struct { .. } => return self,
                ty if length.is_some() || matches!(ty, Type::RuntimeArray { .. }) => {
                    let stride = self.types.stride(self.layout) as usize;
                    self.axes.push(Axis { length, stride, start: self.start });
                }
                _ => return self,
            }
            self = self.member(0, self.path.clone());
        }
    }

    /// The names of its members, if it is a structure.
    fn names(&self) -> Option<Vec<String>> {
        let module = &self.types.module;
        matches!(module.ty(self.layout.ty), Type::Struct { .. }).then(|| member_names(module, self.layout.ty))
    }

    /// The same form as `data`, with what `visit` gives for each array and each JSON value in it.
    fn map(self, data: &Data, visit: &mut dyn FnMut(Part, &Data) -> Result<Data>) -> Result<Data> {
        let path = &self.path.clone();
        match data {
            Data::Json(_) if !self.axes.is_empty() => Err(input!("`{path}` needs an array, as it is in an array")),
            Data::Json(_) => visit(self, data),
            Data::Array(_) => visit(self.innermost(None), data),
            Data::Bytes(_) => Err(input!("`{path}` cannot be given as bytes, which are only for a whole buffer")),
            Data::Members(given) => {
                let structure = self.innermost(given.first().map(|(name, _)| &**name));
                let names = structure.names().ok_or_else(|| input!("`{path}` has no members"))?;
                let member = |(name, data): &(String, Data)| {
                    let index = names.iter().position(|known| known == name);
                    let index =
                        index.ok_or_else(|| input!("`{path}` has no member `{name}`, only {}", names.join(", ")))?;
                    Ok((name.clone(), structure.member(index as u32, format!("{path}.{name}")).map(data, visit)?))
                };
                given.iter().map(member).collect::<Result<_>>().map(Data::Members)
            }
        }
    }

    /// The length of each axis when the part holds `array`. The array's last axes must be the part's inner ones, and the
    /// others together make the outermost. A flat array only needs the right count.
    fn lengths_for(&self, array: &Array) -> Result<Vec<usize>> {
        let (path, scalar) = (&self.path, scalar_of(&self.types.module, self.layout.ty));
        if let Some(names) = self.names() {
            return Err(input!("`{path}` is a structure; give an array for each of {}", names.join(", ")));
        } else if scalar != array.scalar {
            return Err(input!("`{path}` holds {}, but the array is of {}", type_name(scalar), array.type_name()));
        }
        let fixed = self.axes.iter().filter_map(|axis| axis.length).fold(1, usize::saturating_mul);
        let count = array.bits().len();
        let lengths: Vec<_> = self.axes.iter().map(|axis| axis.length.unwrap_or(count / fixed.max(1))).collect();
        let is_shaped = array.shape.len() == 1 || array.shape.ends_with(lengths.get(1..).unwrap_or_default());
        if is_shaped && lengths.iter().copied().fold(1, usize::saturating_mul) == count {
            return Ok(lengths);
        }
        let wanted = self.axes.iter().map(|axis| axis.length.map_or("N".into(), |length| length.to_string()));
        let (wanted, given) = (Vec::from_iter(wanted), Vec::from_iter(array.shape.iter().map(usize::to_string)));
        Err(input!("`{path}` has the shape ({}), but the array has ({})", wanted.join(", "), given.join(", ")))
    }

    /// Calls `visit` with the place of each stretch of numbers that lie side by side, in order.
    fn each_stretch(&self, lengths: &[usize], visit: &mut dyn FnMut(std::ops::Range<usize>)) {
        fn walk(start: usize, axes: &[(usize, usize)], visit: &mut dyn FnMut(usize)) {
            let Some((&(length, stride), inner)) = axes.split_first() else { return visit(start) };
            (0..length).for_each(|index| walk(start + index * stride, inner, visit));
        }
        let mut axes: Vec<_> = lengths.iter().zip(&self.axes).map(|(&length, axis)| (length, axis.stride)).collect();
        let mut size = size_of(scalar_of(&self.types.module, self.layout.ty));
        while let Some((length, _)) = axes.pop_if(|&mut (_, stride)| stride == size) {
            size *= length;
        }
        walk(self.start, &axes, &mut |start| visit(start..start + size));
    }

    /// Stores an array. `elements` is the length that earlier members have given the array of any length.
    fn write(&self, array: &Array, bytes: &mut Vec<u8>, elements: &mut Option<usize>) -> Result<()> {
        let lengths = self.lengths_for(array)?;
        if let Some((axis, &length)) = self.axes.iter().zip(&lengths).find(|(axis, _)| axis.length.is_none()) {
            let before = *elements.get_or_insert(length);
            if before != length {
                return Err(input!(
                    "the length of `{}` is {length}, but that of the member before it is {before}",
                    self.path
                ));
            }
            let end = axis.start as u64 + length as u64 * axis.stride as u64;
            bytes.resize(within(RESOURCE_BYTES, end)?.max(bytes.len()), 0);
        }
        let mut rest = &array.bytes[..];
        self.each_stretch(&lengths, &mut |place| {
            let numbers = rest.split_off(..place.len()).unwrap_or_default();
            bytes.get_mut(place).into_iter().for_each(|place| place.copy_from_slice(numbers));
        });
        Ok(())
    }

    fn read(&self, given: &Array, bytes: &[u8]) -> Result<Array> {
        let mut numbers = Vec::with_capacity(given.bytes.len());
        self.each_stretch(&self.lengths_for(given)?, &mut |place| numbers.extend(bytes.get(place).unwrap_or_default()));
        Array::new(given.type_name(), given.shape.clone(), numbers)
    }
}

/// Puts a name in front of a message about its data.
fn about(name: &str) -> impl Fn(Error) -> Error {
    move |error| if let Error::Input(message) = error { input!("`{name}`: {message}") } else { error }
}

impl Shader {
    fn named(&self, name: &str) -> Result<Named> {
        let indexed = name.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let (name, element) = indexed.and_then(|(name, index)| Some((name, index.parse().ok()?))).unwrap_or((name, 0));
        let module = self.module();
        let position = |ty| module.members(ty).iter().position(|it| it.name == name).map(|index| index as u32);
        let is_called = |id| module.name(id).is_some_and(|it| it == name);
        let slot = match (self.slot_named(name), self.push_constant_variable()) {
            (Err(_), Some(variable)) if is_called(variable) || is_called(module.pointee(variable).into()) => {
                return Ok(Named { slot: None, element, member: None });
            }
            (Err(error), Some(variable)) => {
                return Ok(Named {
                    slot: None,
                    element,
                    member: Some(position(module.pointee(variable)).ok_or(error)?),
                });
            }
            (slot, _) => slot?,
        };
        let binding = self.binding(slot).ok_or_else(|| input!("the shader declares nothing at {slot}"))?;
        if element >= binding.count.map_or(DESCRIPTORS.most, |count| count as usize) {
            return Err(input!("{binding} has no element {element}"));
        }
        let is_whole = !binding.kind.is_buffer() || binding.name == name || is_called(binding.ty.into());
        Ok(Named { slot: Some(slot), element, member: if is_whole { None } else { position(binding.ty) } })
    }

    /// The part of a block that `data` is for.
    fn part(&self, name: &str, named: &Named, data: &Data) -> Result<Part<'_>> {
        let layout = self.block(named.slot)?;
        let block = Part { types: &self.types, path: name.into(), layout, start: 0, axes: Vec::new() };
        Ok(match (named.member, data) {
            (Some(index), _) => block.member(index, name.into()),
            (None, Data::Json(value)) if self.stands_for_only_member(layout, value) => block.member(0, name.into()),
            (None, _) => block,
        })
    }

    fn image_binding(&self, named: &Named) -> Option<&Binding> {
        self.binding(named.slot?).filter(|binding| !binding.kind.is_buffer())
    }

    /// Gives `job` what `name` stands for: anything that [`Shader::slot_named`] knows, the push constants, or a member
    /// of those. `NAME[N]` is one of an array of descriptors. What no call gives of a block is zero.
    pub fn give(&self, job: &mut Job, name: &str, data: &Data, pictures: Pictures) -> Result<()> {
        let named = self.named(name)?;
        let given = named.slot.and_then(|slot| job.bindings.get(&slot)).map_or(0, Vec::len);
        if named.element > given {
            return Err(input!("`{name}` must come after the elements before it"));
        }
        if let Some(binding) = self.image_binding(&named) {
            let image = match data {
                _ if binding.kind == BindingKind::Sampler => Err(input!("it is a sampler, which holds no data")),
                _ if named.element < given => Err(input!("it was given before")),
                Data::Array(array) => self.texture(binding, array, pictures.may_round),
                _ => Err(input!("an image needs an array, of the shape (height, width, channels)")),
            };
            job.bind(binding.slot, image.and_then(|it| pictures.arrange(binding, it)).map_err(about(name))?, None);
            return Ok(());
        }
        let least = self.least_bytes(named.slot)?;
        let bytes = match named.slot {
            None => &mut job.push_constants,
            Some(slot) => {
                let index = job.resource_in(slot, named.element);
                let index = index.unwrap_or_else(|| job.bind(slot, Resource::default(), None));
                &mut job.resources[index].bytes
            }
        };
        if let (Data::Bytes(whole), None) = (data, named.member) {
            whole.clone_into(bytes);
            return Ok(());
        }
        bytes.resize(least.max(bytes.len()), 0);
        let mut elements = None;
        let write = &mut |part: Part, data: &Data| {
            match data {
                Data::Array(array) => part.write(array, bytes, &mut elements),
                Data::Json(value) => {
                    json::write(part.types, part.layout, part.start, value, bytes).map_err(about(&part.path))
                }
                Data::Members(_) | Data::Bytes(_) => Ok(()),
            }
            .map(|()| Data::Json(Value::Null))
        };
        self.part(name, &named, data)?.map(data, write).map(drop)
    }

    /// What `name` now holds, in the form of what was [given](Shader::give) for it. A storage image has the type of its
    /// format, so that nothing is rounded.
    pub fn take(&self, job: &Job, name: &str, given: Data, pictures: Pictures) -> Result<Data> {
        let named = self.named(name)?;
        let resource = named.slot.map(|slot| job.resource_in(slot, named.element).and_then(|it| job.resources.get(it)));
        let resource = resource.map(|it| it.ok_or_else(|| input!("`{name}` was not given"))).transpose()?;
        let bytes = resource.map_or(&job.push_constants, |it| &it.bytes);
        match (self.image_binding(&named).map(|it| it.kind).zip(resource), &given) {
            (Some((BindingKind::StorageImage | BindingKind::StorageTexelBuffer, image)), Data::Array(before)) => {
                let mut after = pictures.to_array(image)?;
                if after.bits().len() == before.bits().len() {
                    after.shape.clone_from(&before.shape);
                }
                Ok(Data::Array(after))
            }
            (Some(_), _) => Ok(given),
            (None, Data::Bytes(_)) => Ok(Data::Bytes(bytes.clone())),
            (None, _) => self.part(name, &named, &given)?.map(&given, &mut |part, data| match data {
                Data::Array(array) => part.read(array, bytes).map(Data::Array),
                _ => Ok(Data::Json(json::read(part.types, part.layout, bytes.get(part.start..).unwrap_or_default()))),
            }),
        }
    }
}
