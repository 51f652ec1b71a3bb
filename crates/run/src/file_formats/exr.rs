//! OpenEXR files of one layer: its channels `R`, `G`, `B` and `A`, or its only channel whatever that is called.

use std::io::Cursor;

use exr::meta::MetaData;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, ReadChannels, ReadLayers, WritableImage};
use shadewright_eval::Scalar;
use shadewright_source::limits::run::RESOURCE_BYTES;

use super::Reason;
use crate::Array;
use crate::error::within;

const CHANNELS: [&str; 4] = ["R", "G", "B", "A"];

pub fn read(file: &[u8]) -> Result<Array, Reason> {
    // The library sets aside memory for whatever size a header claims.
    let headers = MetaData::read_from_buffered(file, false)?.headers;
    let [header] = &headers[..] else {
        return Err(format!("it has {} parts, where one is needed", headers.len()).into());
    };
    let claimed = [header.layer_size.width(), header.layer_size.height(), header.channels.bytes_per_pixel];
    within(RESOURCE_BYTES, claimed.iter().fold(1, |size, &factor| u64::saturating_mul(size, factor as u64)))?;

    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels();
    let layer = reader.first_valid_layer().all_attributes().non_parallel().from_buffered(Cursor::new(file))?.layer_data;
    let all = &layer.channel_data.list;
    let named = |name: &str| all.iter().find(|channel| channel.name == *name);
    let chosen: Vec<_> = match (&all[..], named("Y"), named("A")) {
        ([only], ..) => vec![only],
        ([_, _], Some(grey), Some(alpha)) => vec![grey, grey, grey, alpha],
        _ => CHANNELS.into_iter().map_while(named).collect(),
    };
    if chosen.len() < all.len().min(2) {
        let names: Vec<_> = all.iter().map(|channel| channel.name.to_string()).collect();
        return Err(format!("its channels are {}, where R, G, B and A are needed", names.join(", ")).into());
    }
    let is_integer = |channel: &&AnyChannel<_>| matches!(channel.sample_data, FlatSamples::U32(_));
    let scalar = match (chosen.iter().all(is_integer), chosen.iter().any(is_integer)) {
        (true, _) => Scalar::U32,
        (false, true) => return Err("it has both integer and float channels".into()),
        (false, false) => Scalar::F32,
    };
    let bits = |channel: &AnyChannel<FlatSamples>, index: usize| match &channel.sample_data {
        FlatSamples::F16(samples) => samples[index].to_f32().to_bits(),
        FlatSamples::F32(samples) => samples[index].to_bits(),
        FlatSamples::U32(samples) => samples[index],
    };
    let mut array = Array::zeros(vec![layer.size.height(), layer.size.width(), chosen.len()], scalar)?;
    array.fill((0..layer.size.area()).flat_map(|index| chosen.iter().map(move |it| bits(it, index).into())));
    Ok(array)
}

pub fn write(array: &Array, width: usize, height: usize) -> Result<Vec<u8>, Reason> {
    let channel = |(index, name): (usize, &str)| {
        let words = array.bits().skip(index).step_by(CHANNELS.len()).map(|bits| bits as u32);
        let samples = match array.scalar {
            Scalar::U32 => FlatSamples::U32(words.collect()),
            _ => FlatSamples::F32(words.map(f32::from_bits).collect()),
        };
        AnyChannel::new(name, samples)
    };
    let channels = AnyChannels::sort(CHANNELS.into_iter().enumerate().map(channel).collect());
    let mut file = Cursor::new(Vec::new());
    Image::from_channels((width, height), channels).write().non_parallel().to_buffered(&mut file)?;
    Ok(file.into_inner())
}
