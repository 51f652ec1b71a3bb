//! Qualcomm's image processing. A compiler decorates the textures and samplers itself, from how they are used.

use shadewright_lift::Form::Template;
use shadewright_lift::Row;
use shadewright_spirv::Op;

use crate::features::Feature;

const FIRST: Feature = Feature::vulkan("GL_QCOM_image_processing");
const SECOND: Feature = Feature::vulkan("GL_QCOM_image_processing GL_QCOM_image_processing2");

#[rustfmt::skip]
pub fn look_up(op: Op) -> Option<(Row, Feature)> {
    let (template, feature) = match op {
        Op::ImageSampleWeightedQCOM => ("textureWeightedQCOM({0}, {1}, {2})", FIRST),
        Op::ImageBoxFilterQCOM => ("textureBoxFilterQCOM({0}, {1}, {2})", FIRST),
        Op::ImageBlockMatchSADQCOM => ("textureBlockMatchSADQCOM({0}, {1u}, {2}, {3u}, {4u})", FIRST),
        Op::ImageBlockMatchSSDQCOM => ("textureBlockMatchSSDQCOM({0}, {1u}, {2}, {3u}, {4u})", FIRST),
        Op::ImageBlockMatchWindowSADQCOM => ("textureBlockMatchWindowSADQCOM({0}, {1u}, {2}, {3u}, {4u})", SECOND),
        Op::ImageBlockMatchWindowSSDQCOM => ("textureBlockMatchWindowSSDQCOM({0}, {1u}, {2}, {3u}, {4u})", SECOND),
        Op::ImageBlockMatchGatherSADQCOM => ("textureBlockMatchGatherSADQCOM({0}, {1u}, {2}, {3u}, {4u})", SECOND),
        Op::ImageBlockMatchGatherSSDQCOM => ("textureBlockMatchGatherSSDQCOM({0}, {1u}, {2}, {3u}, {4u})", SECOND),
        _ => return None,
    };
    Some((Template(template).row(), feature))
}
