//! `BUFFER` and `IMAGE`.

use shadewright_source::limits::run::{RESOURCE_BYTES, SCRIPT_KIBIBYTES};

use super::data::Structure;
use super::parser::Parser;
use super::words::{Words, unexpected};
use crate::error::{input, within};
use crate::{Format, Image, Resource, Result};

pub struct Buffer {
    pub name: String,
    pub ty: Structure,
    /// For when a pipeline gives it its size.
    pub levels: u32,
    pub samples: u32,
    pub is_attached: bool,
}

impl Buffer {
    pub fn image(&self, size: [u32; 3], is_volume: bool) -> Result<Image> {
        let format = self.ty.format.filter(|format| format.size() == self.ty.stride());
        let format = format.ok_or_else(|| input!("the type of `{}` is not one that a texel can have", self.name))?;
        let most_levels = size.iter().max().and_then(|size| size.checked_ilog2()).map_or(0, |top| top + 1);
        if !(1..=most_levels).contains(&self.levels) || !self.samples.is_power_of_two() || self.samples > 64 {
            return Err(input!(
                "`{}` cannot have that size with {} levels and {} samples",
                self.name,
                self.levels,
                self.samples
            ));
        }
        Ok(Image { format, size, levels: self.levels, samples: self.samples, is_volume })
    }
}

/// The bytes that a script's buffers have taken so far.
#[derive(Default)]
pub struct Allowance {
    bytes_taken: u64,
}

impl Allowance {
    pub fn take(&mut self, resource: &Resource) -> Result<()> {
        self.bytes_taken += resource.bytes.len() as u64;
        within(SCRIPT_KIBIBYTES, self.bytes_taken >> 10).map(drop)
    }
}

/// What a declaration says about its size.
#[derive(Default)]
struct Extent {
    count: Option<u64>,
    size: Option<[u32; 3]>,
    is_volume: bool,
}

impl Parser<'_> {
    pub fn buffer(&mut self) -> Result<()> {
        let name = self.words.word("a name")?;
        let is_format = self.words.choice("DATA_TYPE FORMAT")? == 1;
        let ty = self.words.word("a type")?;
        let ty = match is_format {
            true => Structure::of_format(Format::from_name(ty).ok_or_else(|| unexpected(ty, "an image format"))?),
            false => {
                let is_std140 = !self.words.accept("STD430") && self.words.accept("STD140");
                self.data_type(ty, is_std140, [None; 2])?
            }
        };
        let (mut buffer, mut extent) =
            (Buffer { name: name.into(), ty, levels: 1, samples: 1, is_attached: false }, Extent::default());
        let initializer = loop {
            match self.words.next() {
                Some("MIP_LEVELS") => buffer.levels = self.words.number()?,
                Some("SAMPLES") => buffer.samples = self.words.number()?,
                Some("SIZE") => extent.count = Some(self.words.number()?),
                Some(dimensions @ ("DIM_1D" | "DIM_2D" | "DIM_3D")) => extent.is_volume = dimensions == "DIM_3D",
                Some("WIDTH") => extent.size.get_or_insert([1; 3])[0] = self.words.number()?,
                Some("HEIGHT") => extent.size.get_or_insert([1; 3])[1] = self.words.number()?,
                Some("DEPTH") => extent.size.get_or_insert([1; 3])[2] = self.words.number()?,
                other => break other,
            }
        };
        let mut resource = match (extent.size, extent.count) {
            (Some(size), _) => Resource::blank(buffer.image(size, extent.is_volume)?)?,
            (_, count) => Resource::zeros(count.unwrap_or(0).saturating_mul(buffer.ty.stride() as u64))?,
        };
        match initializer {
            Some(initializer) => self.initialize(initializer, &buffer, &mut resource)?,
            None if is_format || extent.size.is_some() => {}
            None => return Err(input!("expected DATA, FILL, SERIES_FROM or FILE before the end of the line")),
        }
        self.allowance.take(&resource)?;
        self.buffers.add(name, self.script.buffers.len())?;
        self.script.buffers.push(buffer);
        self.script.resources.push(resource);
        Ok(())
    }

    fn initialize(&mut self, initializer: &str, buffer: &Buffer, resource: &mut Resource) -> Result<()> {
        let (ty, bytes) = (&buffer.ty, &mut resource.bytes);
        match initializer {
            "DATA" => {
                let mut values = Vec::new();
                for field in ty.fields_from(0) {
                    let Some(word) = self.words.next_in_block()? else { break };
                    values.push(field.parse(word)?);
                }
                store(ty, &values, bytes)?;
            }
            "FILL" | "SERIES_FROM" if bytes.is_empty() => return Err(input!("{initializer} needs a size before it")),
            "FILL" => {
                let word = self.words.word("a value")?;
                let values = ty
                    .fields_from(0)
                    .take(ty.field_count())
                    .map(|field| field.parse(word))
                    .collect::<Result<Vec<_>>>()?;
                ty.fields_in(bytes.len())
                    .zip(values.iter().cycle())
                    .for_each(|(field, &bits)| field.write(bytes, bits));
            }
            "SERIES_FROM" => {
                let (first, step): (f64, f64) = (self.words.number()?, self.words.named("INC_BY")?);
                ty.fields_in(bytes.len())
                    .enumerate()
                    .for_each(|(index, field)| field.write(bytes, field.of_f64(first + step * index as f64)));
            }
            "FILE" => match (self.words.choice("TEXT BINARY PNG")?, self.read_file()?, ty.format) {
                (0, file, _) => {
                    let text = shadewright_source::decode(&file);
                    let mut words = Words::new(&text);
                    let values =
                        ty.fields_from(0).map_while(|field| words.next_anywhere().map(|word| field.parse(word)));
                    store(ty, &values.collect::<Result<Vec<_>>>()?, bytes)?;
                }
                (1, file, _) if bytes.is_empty() || file.len() == bytes.len() => *bytes = file,
                (1, file, _) => {
                    return Err(input!("the file has {} bytes, but the buffer has {}", file.len(), bytes.len()));
                }
                (_, file, format) => {
                    *resource = Resource::from_png(
                        &file,
                        format.ok_or_else(|| input!("a PNG file needs a buffer with a FORMAT"))?,
                    )?
                }
            },
            _ => return Err(unexpected(initializer, "DATA, FILL, SERIES_FROM or FILE")),
        }
        Ok(())
    }
}

/// Writes values to the start of `bytes`. If it is empty, they give it its size.
fn store(ty: &Structure, values: &[u64], bytes: &mut Vec<u8>) -> Result<()> {
    let size = within(RESOURCE_BYTES, values.len().div_ceil(ty.field_count()) as u64 * ty.stride() as u64)?;
    if !values.len().is_multiple_of(ty.field_count()) {
        return Err(input!("{} values do not make whole elements of {}", values.len(), ty.field_count()));
    } else if size > bytes.len() && !bytes.is_empty() {
        return Err(input!("{} values are more than the size allows", values.len()));
    }
    bytes.resize(size.max(bytes.len()), 0);
    ty.fields_from(0).zip(values).for_each(|(field, &bits)| field.write(bytes, bits));
    Ok(())
}
